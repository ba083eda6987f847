"""The named curves, as pictures to choose from."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from analysis.curves.named import CURVES, NamedCurve, sketch_of
from gui.curves.feature import Curves
from gui.session import Session
from gui.widgets.form_dialog import FormDialog
from gui.widgets.sketch import paint_sketch
from gui.widgets.text import Label, described, tooltip

_PICTURE = QSize(64, 30)
_SHARPNESS = 2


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


class GalleryDialog(FormDialog):
    def __init__(self, curves: Curves) -> None:
        super().__init__(curves.frame, "Named Curve", "Fit")
        self._curves = curves
        self.gallery = Gallery(curves.session)
        self.about = Label(wrapped=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.about.setFixedHeight(7 * self.fontMetrics().lineSpacing())
        cell = self.gallery.gridSize()
        self.gallery.setMinimumSize(6 * cell.width() + 24, 5 * cell.height() + 6)
        self.form.addRow(self.gallery)
        self.form.addRow(self.about)
        self.gallery.currentRowChanged.connect(lambda: self.about.setText(description(self.gallery.curve)))
        self.gallery.chosen.connect(self.apply)
        self.gallery.setCurrentRow(
            next((i for i, each in enumerate(CURVES) if each.name == curves.options.name), 0)
        )

    def apply(self) -> None:
        self.accept()
        self._curves.use_named(self.gallery.curve.name)
