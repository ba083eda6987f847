"""Light and dark colours. The series are Okabe and Ito's, which colour-blind readers can tell apart."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

MODES = {"system": "As the System", "light": "Light", "dark": "Dark"}
_DARK_BOX = "#565e69"


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str  # behind plots and tables
    stripe: str
    text: str
    muted: str
    accent: str
    point: str
    selected: str  # selected rows, in every plot
    alarm: str  # outliers and errors
    series: tuple[str, ...]
    tint: float = 1.0  # how many times as opaque a band must be to show on this paper

    def band(self, colour: str, opacity: float) -> QColor:
        return faded(colour, opacity * self.tint)

    def line(self, index: int) -> str:
        return self.series[index % len(self.series)]


LIGHT = Colours(
    window="#f2f3f5",
    paper="#ffffff",
    stripe="#f6f8fa",
    text="#1c2128",
    muted="#4a535e",
    accent="#0072b2",
    point="#47617a",
    selected="#e69f00",
    alarm="#c24400",
    series=("#0072b2", "#d55e00", "#009e73", "#b8569a", "#b07a00", "#3a9fd8", "#5b3fa8", "#3d3d3d"),
)
DARK = Colours(
    window="#262a30",
    paper="#181b1f",
    stripe="#1e2227",
    text="#e4e7eb",
    muted="#b4bcc6",
    accent="#56b4e9",
    point="#9fb6cc",
    selected="#f0e442",
    alarm="#ff8a4c",
    series=("#56b4e9", "#ff8a4c", "#2fc79b", "#e695c2", "#e6b422", "#a5d8f7", "#b09cf5", "#d8d8d8"),
    tint=1.7,
)


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


class Theme(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.mode = "system"
        self.colours = LIGHT
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def set_mode(self, mode: str) -> None:
        self.mode = mode
        self._apply()

    @contextlib.contextmanager
    def on_paper(self) -> Iterator[None]:
        """Plots are drawn on white inside this block, for export."""
        shown = self.colours
        self._use(LIGHT)
        try:
            yield
        finally:
            self._use(shown)

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = DARK if self.mode == "dark" or (self.mode == "system" and system_is_dark) else LIGHT
        palette = _palette(colours)
        QApplication.setPalette(palette)
        if colours is DARK:  # Fusion outlines a box in black, so only its fill can show it
            palette.setColor(QPalette.ColorRole.Base, QColor(_DARK_BOX))
        QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]  # the stub wants bytes
        self._use(colours)

    def _use(self, colours: Colours) -> None:
        if colours is not self.colours:
            self.colours = colours
            self.changed.emit()


def _palette(colours: Colours) -> QPalette:
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, colours.text),
        ((role.Base, role.ToolTipBase, role.HighlightedText), colours.paper),
        ((role.AlternateBase,), colours.stripe),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.BrightText,), colours.alarm),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(colours.muted, 0.6))
    return palette
