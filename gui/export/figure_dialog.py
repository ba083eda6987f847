"""Choosing a figure's size, with a preview."""

from dataclasses import astuple, dataclass

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QHBoxLayout, QLabel, QSpinBox

from analysis.work import Work
from gui.export import delivery
from gui.export.drawing import Drawing
from gui.export.figures import KINDS, image_of, pixels_of, record, write_figure
from gui.frame import Frame
from gui.plots.grid import Figure
from gui.widgets.form_dialog import FormDialog
from gui.widgets.text import Label, described

_PREVIEW = QSize(660, 400)
_JOURNAL_SIZES = {"One column": (85, 65), "One and a half": (120, 85), "Two columns": (170, 100)}  # mm
_KEYS = ("figure/width", "figure/height", "figure/resolution")


@dataclass(frozen=True)
class FigureSize:
    width_mm: int = 170  # two columns of a journal
    height_mm: int = 100
    dots_per_inch: int = 300

    @classmethod
    def last_used(cls, settings: QSettings) -> "FigureSize":
        defaults = zip(_KEYS, astuple(cls()), strict=True)
        return cls(*(int(str(settings.value(key, default))) for key, default in defaults))

    def remember(self, settings: QSettings) -> None:
        for key, value in zip(_KEYS, astuple(self), strict=True):
            settings.setValue(key, value)


def copy_figure(frame: Frame, plot: Figure) -> None:
    size = FigureSize.last_used(frame.settings)
    drawing = record(plot, size.width_mm, size.height_mm)
    delivery.to_clipboard(frame, drawing.title, image_of, drawing, size.dots_per_inch)


class FigureDialog(FormDialog):
    def __init__(self, frame: Frame, plot: Figure) -> None:
        super().__init__(frame, "Export Figure", "Save…")
        self._frame, self._plot = frame, plot
        self._soon = QTimer(self, singleShot=True, interval=120)
        self._soon.timeout.connect(self._show_preview)
        self._row = QHBoxLayout()
        self._journal = described(QComboBox(), "Journal width", "Text keeps its size in points at any width.")
        self._journal.addItems([*_JOURNAL_SIZES, "Other size"])
        self._journal.activated.connect(self._take_journal_size)
        self._row.addWidget(self._journal)
        size = FigureSize.last_used(frame.settings)
        self._boxes = [
            self._add_box("Width", "The printed width.", " mm", 50, 600, size.width_mm),
            self._add_box("Height", "The printed height.", " mm", 35, 600, size.height_mm),
            self._add_box(
                "Resolution", "For PNG. SVG and PDF need none.", " dpi", 50, 1200, size.dots_per_inch
            ),
        ]
        self._preview = described(QLabel(), "Preview", "The figure as it will be saved.")
        self._preview.setFixedSize(_PREVIEW)
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pixels = Label(muted=True)
        self.form.addRow(self._row)
        self.form.addRow(self._preview)
        self.form.addRow(self._pixels)
        copy = self.buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        described(copy, "Copy", "Copy as a picture, to paste into a document.").clicked.connect(self._copy)
        plot.destroyed.connect(self.reject)
        self._show_preview()

    def apply(self) -> None:
        size, drawing = self._size, self._drawing()
        size.remember(self._frame.settings)
        self.accept()
        delivery.to_file(self._frame, drawing.title, KINDS, write_figure, drawing, size.dots_per_inch)

    def _copy(self) -> None:
        self._size.remember(self._frame.settings)
        self.accept()
        copy_figure(self._frame, self._plot)

    def _take_journal_size(self) -> None:
        for box, value in zip(self._boxes, _JOURNAL_SIZES.get(self._journal.currentText(), ()), strict=False):
            box.setValue(value)

    @property
    def _size(self) -> FigureSize:
        return FigureSize(*(box.value() for box in self._boxes))

    def _drawing(self) -> Drawing:
        return record(self._plot, self._size.width_mm, self._size.height_mm)

    def _add_box(self, name: str, tip: str, unit: str, least: int, most: int, value: int) -> QSpinBox:
        box = described(QSpinBox(suffix=unit, minimum=least, maximum=most, singleStep=5), name, tip)
        box.setValue(value)
        box.valueChanged.connect(lambda: self._soon.start())
        self._row.addWidget(Label(name))
        self._row.addWidget(box, 1)
        return box

    def _show_preview(self) -> None:
        drawing, ratio = self._drawing(), self.devicePixelRatioF()
        widths = [width for width, _ in _JOURNAL_SIZES.values()]
        self._journal.setCurrentIndex([*widths, self._size.width_mm].index(self._size.width_mm))
        width, height = drawing.inches
        fitting = min(_PREVIEW.width() / width, _PREVIEW.height() / height, drawing.pixels_per_inch)
        picture = QPixmap.fromImage(image_of(drawing, fitting * ratio, Work()))
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)
        pixels = pixels_of(drawing, self._size.dots_per_inch)
        self._pixels.setText(
            f"As PNG: {pixels.width():,} × {pixels.height():,} pixels. Or choose SVG or PDF next."
        )
