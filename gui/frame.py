"""The window's frame: the places into which features put their panels, views and actions."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from gui.centre import Centre, Question
from gui.menus import Menus
from gui.session import Session
from gui.widgets.enabling import enable_when
from gui.widgets.pages import Page

LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
_COMFORTABLE = QSize(1600, 960)


class Frame(QMainWindow):
    open_wanted = Signal(str)  # a path, or example:NAME
    project_wanted = Signal(object)  # open this ready-made project
    reread_wanted = Signal()  # let the user change how the data file is read
    leaving = Signal()  # the window is certain to close, and its jobs are about to be stopped
    closing = Signal()  # they have stopped

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.settings = settings
        self.session = Session(self)
        self.menus = Menus(self)
        self.close_guards: list[Callable[[], bool]] = []  # any of them may keep the window open
        self.centre = Centre()
        self._view_menus = {q: self.menus.submenu("View", 0, q.title, q.tip) for q in Question}
        self._panel_menu = self.menus.submenu("View", 0, "P&anels", "Show or hide the panels at the sides.")
        self._docks: dict[str, QDockWidget] = {}
        self._first_layout = QByteArray()
        self.setCentralWidget(self.centre)
        self.setWindowTitle("ForwardFit")
        self.session.view_wanted.connect(self.reveal)
        self.session.kind_changed.connect(self.centre.follow)
        self.session.document.opened.connect(self.centre.start_over)

    def add_dock(self, title: str, panel: QWidget, side: Qt.DockWidgetArea) -> None:
        dock = self._docks[title] = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        self.addDockWidget(side, dock)
        dock.toggleViewAction().setToolTip(f"Show or hide the {title} panel.")
        self._panel_menu.addAction(dock.toggleViewAction())

    def add_view(
        self,
        question: Question | None,
        title: str,
        tip: str,
        make: Callable[[Session], QWidget],
        *,
        applies: Callable[[], bool] = lambda: True,
        expert: bool = False,
    ) -> None:
        """`make` is called when the view is first shown, so it can import what it needs then.

        With no question, the view is one of trajectories, and stands below the answer.
        """
        page = Page(title, tip, lambda: make(self.session), applies, expert)
        if question is None:
            self.centre.trajectories.add(page)
            return
        is_new = all(each.title != title for each in self.centre.pages[question].pages)
        self.centre.add(question, page)
        if is_new:
            action = self._view_menus[question].addAction(title, lambda: self.reveal(title))
            action.setToolTip(tip)
            enable_when(lambda: title in self.centre.titles, self.session.kind_changed, action)

    def reveal(self, title: str) -> QWidget:
        """Bring a view or a panel to the front."""
        if dock := self._docks.get(title):
            dock.show()
            dock.raise_()
            return dock.widget() or dock
        return self.centre.reveal(title)

    def arrange(self) -> None:
        """Size the parts as they were left, or else to suit a small laptop."""
        self.resize(self.screen().availableSize().boundedTo(_COMFORTABLE))
        if self.size() != _COMFORTABLE and not self.settings.contains("geometry"):
            self.setWindowState(Qt.WindowState.WindowMaximized)
        docks = list(self._docks.values())
        widths = [250 if self.dockWidgetArea(dock) == LEFT else 290 for dock in docks]
        self.resizeDocks(docks, widths, Qt.Orientation.Horizontal)
        self.resizeDocks(docks, [300] * len(docks), Qt.Orientation.Vertical)
        self._first_layout = self.saveState()
        self.menus.add(
            "View", 0, "&Reset Panels", "Put the panels back where they began.", self._reset_panels
        )
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("panels", self.restoreState),
            ("centre", self.centre.splitter.restoreState),
        ):
            if isinstance(saved := self.settings.value(key), QByteArray):
                restore(saved)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(may_close() for may_close in self.close_guards):
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("panels", self.saveState())
        self.settings.setValue("centre", self.centre.splitter.saveState())
        self.hide()  # a kernel that is being compiled cannot be interrupted
        self.leaving.emit()
        self.session.jobs.shut_down()
        self.closing.emit()

    def _reset_panels(self) -> None:
        self.restoreState(self._first_layout)
