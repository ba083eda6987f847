"""Puts copying and exporting into the menus, and on every plot and table of results."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gui.export.figure_dialog import FigureDialog, copy_figure
from gui.export.results import result_tables
from gui.export.sheets import Wanted, as_shown, copy_for_reading, copy_sheet, export_sheet
from gui.frame import Frame
from gui.late import late_gui
from gui.plots.grid import figure_of
from gui.plots.plot import Plot
from gui.plots.style_dialog import StyleDialog
from gui.widgets.enabling import enable_when
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import menu_text

_SECTION = 4
_FIGURE_TIP = "Save as PNG, SVG or PDF, on white and at the size you choose."
_STYLE_TIP = "Titles, units, limits, log axes, error bars and fonts."
_TABLE_TIP = "Save as CSV or as an Excel workbook, with every digit."
_COPY_TIP = "For pasting into a spreadsheet, with every digit."


def install(frame: Frame) -> None:
    _Exports(frame)


class _Exports(QObject):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._frame, session, menus = frame, frame.session, frame.menus
        figures = menus.submenu("File", _SECTION, "Export &Figure", _FIGURE_TIP)
        figures.aboutToShow.connect(lambda: self._list_plots(figures, self._export_figure, _FIGURE_TIP))
        tables = menus.submenu("File", _SECTION, "Export &Table", _TABLE_TIP)
        tables.aboutToShow.connect(lambda: self._list_tables(tables, export_sheet, "…", _TABLE_TIP))
        tip = "The model shown as text, LaTeX, Python, R or a spreadsheet formula."
        model = menus.add("File", _SECTION, "Export &Model…", tip, self._export_model, "Ctrl+E")
        enable_when(lambda: session.model is not None, session.jobs.changed, model)
        enable_when(lambda: session.model is not None, session.model_changed, model)

        tip = "Copy the plot or the table of results that you clicked last."
        self._copy = menus.add("Edit", 1, "&Copy", tip, self._copy_focused, QKeySequence.StandardKey.Copy)
        self._copy.setEnabled(False)
        copies = menus.submenu("Edit", 1, "Copy &Table", _COPY_TIP)
        copies.aboutToShow.connect(lambda: self._list_tables(copies, copy_sheet, "", _COPY_TIP))
        session.plot_menu_wanted.connect(self._offer_for_plot)
        session.table_menu_wanted.connect(self._offer_for_table)
        session.style_wanted.connect(_style)
        session.export_wanted.connect(self._export)
        session.copy_wanted.connect(lambda view: copy_for_reading(frame, view))
        styles = menus.submenu("View", 5, "Plot &Style", _STYLE_TIP)
        styles.aboutToShow.connect(lambda: self._list_plots(styles, _style, _STYLE_TIP))
        self._focused: QWidget | None = None
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)

    def _list_plots(self, menu: QMenu, act: Callable[[Plot], None], tip: str) -> None:
        menu.clear()
        in_sight = filter(QWidget.isVisible, self._frame.findChildren(Plot))
        for name, plot in {plot.accessibleName(): plot for plot in in_sight}.items():
            _add(menu, f"{name}…", tip, partial(act, plot))
        if menu.isEmpty():
            menu.addAction("No Plot Is in Sight").setEnabled(False)

    def _list_tables(self, menu: QMenu, act: Callable[[Frame, Wanted], None], dots: str, tip: str) -> None:
        menu.clear()
        for name, wanted in result_tables(self._frame.session).items():
            if wanted:
                _add(menu, name + dots, tip, partial(act, self._frame, wanted))
            else:
                menu.addAction(name + dots).setEnabled(False)
        menu.addSeparator()
        for view in filter(QWidget.isVisible, self._frame.findChildren(SheetView)):
            if len(view.cells.sheet):
                shown = as_shown(view, only_selected=False)
                _add(menu, f"As Shown: {shown.title}{dots}", tip, partial(act, self._frame, shown))

    def _export_model(self) -> None:
        late_gui.export.model_dialog.ModelDialog(self._frame).open()

    def _export_figure(self, plot: Plot) -> None:
        FigureDialog(self._frame, figure_of(plot)).open()

    def _export(self, shown: Plot | SheetView) -> None:
        if isinstance(shown, Plot):
            self._export_figure(shown)
        else:
            export_sheet(self._frame, as_shown(shown, only_selected=False))

    def _offer_for_plot(self, plot: Plot, place: QPoint) -> None:
        menu = _popup(plot)
        _add(menu, "Style…", _STYLE_TIP, partial(_style, plot))
        _add(
            menu,
            "Copy Figure",
            "Copy as a picture, on white.",
            partial(copy_figure, self._frame, figure_of(plot)),
        )
        _add(menu, "Export Figure…", _FIGURE_TIP, partial(self._export_figure, plot))
        menu.addSeparator()
        _add(menu, "Show the Whole Plot", "End any zoom.", plot.show_whole)
        menu.popup(place)

    def _offer_for_table(self, view: SheetView, place: QPoint) -> None:
        menu, frame, whole = _popup(view), self._frame, as_shown(view, only_selected=False)
        if view.selectionModel().hasSelection():
            _add(menu, "Copy Selected Rows", _COPY_TIP, partial(copy_sheet, frame, as_shown(view, True)))
        _add(menu, "Copy Table", _COPY_TIP, partial(copy_sheet, frame, whole))
        _add(menu, "Export Table…", _TABLE_TIP, partial(export_sheet, frame, whole))
        menu.popup(place)

    def _follow_focus(self, _: QWidget | None, widget: QWidget | None) -> None:
        if widget is None or widget.inherits("QMenuBar") or widget.inherits("QMenu"):
            return
        self._focused = widget
        self._copy.setEnabled(isinstance(widget, SheetView | Plot))  # anything else keeps its own Ctrl+C

    def _copy_focused(self) -> None:
        if isinstance(self._focused, Plot):
            copy_figure(self._frame, figure_of(self._focused))
        elif isinstance(self._focused, SheetView):
            copy_sheet(self._frame, as_shown(self._focused, only_selected=True))


def _style(plot: Plot) -> None:
    StyleDialog(plot).show()


def _popup(parent: QWidget) -> QMenu:
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def _add(menu: QMenu, text: str, tip: str, slot: Callable[[], object]) -> None:
    action = menu.addAction(menu_text(text))
    action.setToolTip(tip)
    action.triggered.connect(lambda: slot())
