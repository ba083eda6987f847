"""The named curves, as pictures to choose from, and a line for a formula."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from analysis.curves.fit import CurveFit
from analysis.curves.formula import read_formula
from analysis.curves.named import CURVES, NamedCurve, sketch_of
from analysis.data.table import Table
from gui.curves.editing import curve_of, use_formula, use_named
from gui.session import Session
from gui.widgets.expression_edit import ExpressionEdit
from gui.widgets.form_dialog import FormDialog
from gui.widgets.sketch import paint_sketch
from gui.widgets.text import Label, described, tooltip

_PICTURE = QSize(64, 30)
_SHARPNESS = 2
_FORMULA_TIP = (
    "Put each parameter in braces, and press Enter. "
    "{k=0.5} gives a start, {k:=0.5} fixes it, and {k>0} bounds it."
)


def description(curve: NamedCurve) -> str:
    meanings = [f"{name}: {meaning.words}" for name, meaning in curve.meanings.items()]
    derived = ["Also gives: " + ", ".join(each.name for each in curve.derived)] * bool(curve.derived)
    return "\n".join([curve.text(), *meanings, *derived])


class Gallery(QListWidget):
    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        described(self, "Named curves", "Choose the shape that your data should follow.")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setIconSize(_PICTURE)
        metrics = self.fontMetrics()
        cell = QSize(
            metrics.horizontalAdvance("Exponential approach") + 4,
            _PICTURE.height() + 2 * metrics.height() + 10,
        )
        self.setGridSize(cell)
        for curve in CURVES:
            item = QListWidgetItem(curve.title, self)
            item.setToolTip(tooltip(description(curve)))
            item.setSizeHint(cell - QSize(2, 2))
        self._paint()
        session.theme.changed.connect(self._paint)
        self.itemActivated.connect(self.choose_current)

    @property
    def curve(self) -> NamedCurve:
        return CURVES[max(self.currentRow(), 0)]

    def choose_current(self) -> None:
        self.chosen.emit(self.curve.name)

    def _paint(self) -> None:
        for row, curve in enumerate(CURVES):
            picture = QPixmap(_PICTURE * _SHARPNESS)
            picture.setDevicePixelRatio(_SHARPNESS)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                area = QRectF(2, 2, _PICTURE.width() - 4, _PICTURE.height() - 4)
                paint_sketch(painter, area, sketch_of(curve), self._session.theme.colours.accent)
            self.item(row).setIcon(QIcon(picture))


class FormulaEdit(ExpressionEdit):
    def read(self, text: str, table: Table) -> None:
        read_formula(text, table)


class CurveDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        introduction = "Click the shape that your data should follow. No starting values are needed."
        super().__init__(parent, "Fit a Curve", "Fit the Formula", introduction)
        self._session = session
        self.gallery = Gallery(session)
        self.about = Label(wrapped=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.about.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.formula = FormulaEdit(session, "Formula", _FORMULA_TIP, "{a}*exp(-{k}*x)", self.error)
        cell = self.gallery.gridSize()
        self.gallery.setMinimumSize(6 * cell.width() + 24, 5 * cell.height() + 6)
        self.form.addRow(self.gallery)
        self.form.addRow(self.about)
        self.form.addRow("Or type a formula", self.formula)
        self.gallery.currentRowChanged.connect(self._describe)
        self.gallery.setMouseTracking(True)
        self.gallery.itemEntered.connect(self.gallery.setCurrentItem)
        self.gallery.itemClicked.connect(self.gallery.choose_current)
        self.gallery.chosen.connect(self._use_named)
        options, fit = curve_of(session), session.fitting.complete
        self.gallery.setCurrentRow(next((i for i, each in enumerate(CURVES) if each.name == options.name), 0))
        self.formula.setText(fit.setup.formula.text if isinstance(fit, CurveFit) else options.formula or "")

    def apply(self) -> None:
        use_formula(self._session, self.formula.expression)
        self._finish()

    def _describe(self) -> None:
        self.about.setText(description(self.gallery.curve).replace("\n", ";  ").replace(";  ", "\n", 1))

    def _use_named(self, name: str) -> None:
        if self.isVisible():  # a click may also count as an activation
            use_named(self._session, name)
            self._finish()

    def _finish(self) -> None:
        self.accept()
        self._session.view_wanted.emit("Fit")
