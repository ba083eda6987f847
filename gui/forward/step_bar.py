"""The step slider, with play."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSlider, QToolButton, QWidget

from gui.selection import Selection
from gui.widgets.text import Label, described

_FRAME_MS = 120
_MOST_FRAMES = 120


class StepBar(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self.play = described(QToolButton(), "Play", "Add the rows step by step (F8).")
        self.play.setText("Play")
        self.play.setCheckable(True)
        self.play.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 16)
        tip = "The number of rows in the subset. The fit and the ranking follow it."
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Step", tip)
        self.slider.setMinimumWidth(60)
        self.caption = Label(elided=True)
        self.caption.setMinimumWidth(40)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.play)
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.caption, 1)
        self._player = QTimer(self, interval=_FRAME_MS)
        self._player.timeout.connect(self._advance)
        self.play.toggled.connect(self._set_playing)
        self.slider.sliderPressed.connect(lambda: self.play.setChecked(False))
        self.slider.valueChanged.connect(self._choose)
        selection.step_changed.connect(self._show_step)
        self.set_steps(0, 0)

    def set_steps(self, first: int, last: int) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(first, last)
        self.slider.setPageStep(max((last - first) // 10, 1))
        self.setEnabled(last > first)
        self._show_step()

    def move_by(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)

    def _choose(self, step: int) -> None:
        self._selection.set_step(None if step == self.slider.maximum() else step)

    def _show_step(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(self._selection.step or self.slider.maximum())

    def _set_playing(self, playing: bool) -> None:
        self.play.setText("Pause" if playing else "Play")
        if not playing:
            self._player.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(self.slider.minimum())
        self._player.start()

    def _advance(self) -> None:
        self.move_by((self.slider.maximum() - self.slider.minimum()) // _MOST_FRAMES + 1)
        if self.slider.value() == self.slider.maximum():
            self.play.setChecked(False)
