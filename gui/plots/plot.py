"""The base of every plot: theme, framing, layers and the mouse.

Click picks, dragging brushes (or pans, where there is nothing to brush), the middle button pans, the wheel
zooms, and a double click or Home shows the whole again.
"""

import contextlib
import html
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QFontMetrics, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QRubberBand, QToolTip

from analysis.project.style import Look, PlotStyle
from gui.plots.axis import Axis
from gui.plots.densities import Points
from gui.plots.layers import Bands, Layer, Lines
from gui.plots.lettering import Lettering
from gui.plots.marks import Band, Line, Numbers, Span
from gui.plots.scale import Scale
from gui.session import Session
from gui.turns import turns
from gui.widgets.text import tooltip

Keys = Qt.KeyboardModifier
SomeLayer = TypeVar("SomeLayer", bound=Layer)
REACH = 8  # pixels within which the pointer touches a thing
_PANS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}


class Plot(pg.PlotWidget):
    """Call `set_frame` first, then the `show_` methods. A named layer is replaced by each call."""

    clicked = Signal(QPointF, Keys)  # in the plot's own coordinates
    brushed = Signal(QRectF, Keys)
    idle_options: tuple[str, ...] = ("x_scale", "y_scale", "points", "bands")  # of a `Look`, for this plot

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(enableMenu=False, axisItems={side: Axis(side) for side in ("bottom", "left")})
        self.session = session
        self.box: pg.ViewBox = self.plotItem.vb
        self.lettering = Lettering(self.box)
        self.brushable = False
        self.describe: Callable[[QPointF], str] = lambda _: ""  # names what the pointer is over
        self._layers: dict[str, Layer] = {}
        self._labels = ("", "", "")
        self._look: object = None
        self._limits: object = None
        self.names_y = True  # in a row of plots, only the first does
        self.scales = (Scale(), Scale())
        self._frame: tuple[Span, Span] | None = None
        self._zoomed = False
        self._pressed: QPoint | None = None
        self._rubber = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())
        self._redraw_soon = QTimer(self, singleShot=True, interval=30)
        self._redraw_soon.timeout.connect(self._redraw_in_turn)

        self.setAccessibleName(name)
        self.setAccessibleDescription("Arrow keys pan, + and − zoom, and Home shows the whole plot.")
        self.setMinimumSize(80, 60)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 6, 8, 2)
        self.box.disableAutoRange()
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
        self.box.sigRangeChangedManually.connect(self._keep_zoom)
        self.box.sigResized.connect(self._resized)
        session.theme.changed.connect(self._apply_look)
        session.document.changed.connect(self._apply_look)
        session.recommending.changed.connect(self._forget_zoom)
        self._apply_look()

    @property
    def plot_style(self) -> PlotStyle:
        return self.session.project.style if self.session.project else PlotStyle()

    @property
    def look_key(self) -> str:
        return " | ".join([self.accessibleName(), *self._labels[:2]])

    @property
    def look(self) -> Look:
        return self.plot_style.look_of(self.look_key)

    def set_scales(self, x: Scale, y: Scale) -> None:
        """They number the axes. What is drawn must be given as positions on them."""
        if (x, y) != self.scales:
            self._forget_zoom()
        self.scales = (x, y)
        for side, scale in zip(("bottom", "left"), self.scales, strict=True):
            self.getAxis(side).use_scale(scale)

    def set_labels(self, x: str, y: str, title: str = "") -> None:
        """Plain text. New axes end any zoom."""
        if (x, y) != self._labels[:2]:
            self._forget_zoom()
        self._labels = (x, y, title)
        self._apply_look()

    def set_frame(self, x: Span, y: Span) -> None:
        """The range to show, unless the user has zoomed."""
        self._frame = (x, y)
        self._apply_frame()

    def clear_frame(self) -> None:
        """For a plot with nothing to show."""
        self._frame = None
        self._apply_frame()

    def show_whole(self) -> None:
        self._forget_zoom()
        self._apply_frame()

    def layer(self, name: str, kind: type[SomeLayer], z: float) -> SomeLayer:
        if not isinstance(layer := self._layers.get(name), kind):
            layer = self._layers[name] = kind(self.box, z)
        return layer

    def show_lines(self, lines: Sequence[Line], name: str = "lines", z: float = 20) -> None:
        layer = self.layer(name, Lines, z)
        layer.lines = lines
        layer.draw()

    def show_bands(self, bands: Sequence[Band]) -> None:
        layer = self.layer("bands", Bands, 0)
        layer.bands = bands
        layer.draw()

    def show_points(
        self,
        x: Numbers,
        y: Numbers,
        colour: str | QColor,
        name: str = "points",
        *,
        z: float = 10,
        size: float = 6,
        symbol: str = "o",
        hollow: bool = False,
        shade: Numbers | None = None,
        chosen: Numbers | None = None,
    ) -> None:
        layer = self.layer(name, Points, z)
        layer.x, layer.y, layer.colour = x, y, QColor(colour)
        layer.chosen = np.ones(len(x), dtype=bool) if chosen is None else chosen
        layer.size, layer.symbol, layer.hollow, layer.shade = size, symbol, hollow, shade
        layer.draw()
        self._note_thinning()

    def show_legend(self, lines: Sequence[Line]) -> None:
        self.lettering.legend = [line for line in lines if line.label]
        self.lettering.update()

    def draw_layers(self) -> None:
        """Fit the layers to the present size and zoom."""
        self._redraw_soon.stop()
        for layer in self._layers.values():
            layer.draw()
        self._note_thinning()

    @contextlib.contextmanager
    def as_outlines(self) -> Iterator[None]:
        """For an export: whole paths and true shapes, without the screen's short cuts. Draw again after."""
        for layer in self._layers.values():
            layer.for_screen = False
        self.draw_layers()
        legend, bands = self.lettering.legend, self.layer("bands", Bands, 0).bands
        swatches = [Line(each.x, each.low, each.colour, 9, label=each.label) for each in bands if each.label]
        self.lettering.legend = [*legend, *swatches]
        try:
            yield
        finally:
            self.lettering.legend = legend
            for layer in self._layers.values():
                layer.for_screen = True

    def pixels_between(self, point: QPointF, x: Numbers, y: Numbers) -> Numbers:
        """The larger of the horizontal and vertical distances on the screen."""
        width, height = self.box.viewPixelSize()
        return np.maximum(abs(x - point.x()) / width, abs(y - point.y()) / height)  # type: ignore[no-any-return]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position().toPoint()
        if event.button() == Qt.MouseButton.MiddleButton or (
            self._pressed is not None and not self.brushable
        ):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if self._pressed is not None and self.brushable:
            self._rubber.setGeometry(QRect(self._pressed, position).normalized())
            self._rubber.setVisible(self._is_drag(self._pressed, position))
            return
        super().mouseMoveEvent(event)
        if not event.buttons():
            QToolTip.showText(
                event.globalPosition().toPoint(), tooltip(self.describe(self._at(position))), self
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed, position = self._pressed, None, event.position().toPoint()
        self._rubber.hide()
        if pressed is None:
            return
        if not self._is_drag(pressed, position):
            self.clicked.emit(self._at(position), event.modifiers())
        elif self.brushable:
            self.brushed.emit(QRectF(self._at(pressed), self._at(position)).normalized(), event.modifiers())

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.show_whole()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.session.plot_menu_wanted.emit(self, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, view = Qt.Key(event.key()), self.box.viewRect()
        if key == Qt.Key.Key_Home:
            self.show_whole()
        elif key in _PANS:
            self.box.translateBy(x=_PANS[key][0] * view.width() / 10, y=_PANS[key][1] * view.height() / 10)
            self._keep_zoom()
        elif key in _ZOOMS:
            self.box.scaleBy((_ZOOMS[key], _ZOOMS[key]))
            self._keep_zoom()
        else:
            event.ignore()

    @staticmethod
    def _is_drag(start: QPoint, end: QPoint) -> bool:
        return (end - start).manhattanLength() >= QApplication.startDragDistance()

    def _at(self, position: QPoint) -> QPointF:
        return QPointF(self.box.mapSceneToView(self.mapToScene(position)))

    def _redraw_in_turn(self) -> None:
        turns().add(self, self.draw_layers)

    def _keep_zoom(self) -> None:
        self._zoomed = True
        self._redraw_soon.start()

    def _forget_zoom(self) -> None:
        self._zoomed = False

    def _resized(self) -> None:
        self._apply_frame()
        self._redraw_soon.start()

    def _apply_frame(self) -> None:
        for side in ("left", "bottom"):
            self.getAxis(side).number_up_to(np.inf if self._frame else -np.inf)
        if self._zoomed or not self._frame:
            return
        look = self.look
        left, right = _limited(self._frame[0], self.scales[0], look.x_from, look.x_to)
        y = _limited(self._frame[1], self.scales[1], look.y_from, look.y_to)
        margin, before = self.lettering.margin, self.box.viewRange()
        self.getAxis("bottom").number_up_to(right if margin else np.inf)
        right += (right - left) * margin / max(self.box.width() - margin, 1)
        self.box.setRange(xRange=(left, right), yRange=y, padding=0)
        if self.box.viewRange() != before:
            self._redraw_soon.start()

    def _note_thinning(self) -> None:
        thinned = any(layer.thinned for layer in self._layers.values())
        self.lettering.note = "Shading shows density" if thinned else ""
        self.lettering.update()

    def _apply_look(self) -> None:
        colours, style, look = self.session.theme.colours, self.plot_style, self.look
        if (limits := (look.x_from, look.x_to, look.y_from, look.y_to)) != self._limits:
            self._limits = limits
            self._forget_zoom()
        applied = (colours, style.label_size, style.tick_size, self._labels, self.names_y, look)
        if applied == self._look:
            return
        self._look = applied
        family = look.font or self.fontInfo().family()  # a real name, which an exported SVG needs
        label_size = look.text_size or style.label_size
        tick_size = label_size - 1 if look.text_size else style.tick_size

        def styled(text: str) -> str | None:
            font = f"font-family: '{family}'; font-size: {label_size}pt; color: {colours.text}"
            return f'<span style="{font}">{html.escape(text)}</span>' if text else None

        x = _titled(look.x_label or self._labels[0], look.x_unit)
        y = _titled(look.y_label or self._labels[1] * self.names_y, look.y_unit)
        self.setBackground(colours.paper)
        for side, label in (("bottom", x), ("left", y)):
            axis = self.getAxis(side)
            axis.setPen(colours.muted)
            axis.setTextPen(colours.text)
            axis.setStyle(tickFont=QFont(family, tick_size), tickLength=4, maxTickLevel=1)
            axis.setLabel(styled(label))
        # Left to itself, the axis leaves a line's height unused.
        sizes = [tick_size, label_size][: 1 + bool(x)]
        self.getAxis("bottom").setHeight(
            5 + sum(QFontMetrics(QFont(family, size)).height() for size in sizes)
        )
        self.plotItem.setTitle(styled(look.title or self._labels[2]))
        self.plotItem.titleLabel.setMinimumWidth(0)
        self._apply_frame()
        self.lettering.font, self.lettering.colours = QFont(family, tick_size), colours
        self.lettering.update()


def _titled(label: str, unit: str | None) -> str:
    label = label if len(label) < 90 else label[:87] + "…"
    return f"{label} ({unit})" if label and unit else label


def _limited(span: Span, scale: Scale, low: float | None, high: float | None) -> Span:
    """The user's limits, where they leave a range and the scale has a place for them."""

    def placed(limit: float | None, end: float) -> float:
        if limit is None or (scale.logarithmic and limit <= 0):
            return end
        return float(scale.positions(np.array(limit)))

    limited = (placed(low, span[0]), placed(high, span[1]))
    return limited if limited[0] < limited[1] else span
