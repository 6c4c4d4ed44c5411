"""The pyqtgraph plot that draws a chart's axes and layers, on screen and for export alike.

The legend is a wrapping row above the plot, where it can never cover the data.
"""

import html
import math
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsObject, QGraphicsScene, QWidget

from dicelab.core.text import approximate, displayed, power_of_ten
from dicelab.figures.charts.layers import (
    FILLS,
    STROKES,
    Axis,
    Floats,
    Layer,
    LayerForm,
    Scale,
    Style,
    bar_width,
    clipped,
)
from dicelab.figures.drawing import CENTRE, SMALL, fill_with, font, pen, text_width, with_alpha, write
from dicelab.figures.palette import LIGHT, Palette

_LABEL_ROOM = 26
_TICK_ROOM = 22
_LARGE_NUMBERS = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))

Entries = Sequence[tuple[str, Style]]

_SYMBOL_SIZE = 9
_PALE = 0.32
_LEGEND_ROW, _SWATCH, _GAP = 20, 18, 12

_NOTE_LINE = 17
_SMALLEST_DOT, _LARGEST_DOT = 2.0, 30.0

_SYMBOLS_ALONG_A_LINE = 4

# In black and white, a line's colour becomes its width and its dashes. None is like DASHES or DOTTED.
_DASH_DOT, _DASH_DOT_DOT = (7, 1.5, 1, 1.5), (6, 1.5, 1, 1.5, 1, 1.5)
_MONO_LINES: dict[str | int, tuple[float, Sequence[float]]] = {
    "accent": (2.6, ()),
    "contrast": (1.8, _DASH_DOT),
    0: (2.6, ()),
    1: (1.8, _DASH_DOT),
    2: (1.1, ()),
    3: (1.8, _DASH_DOT_DOT),
    4: (2.8, _DASH_DOT),
    5: (1.1, (12, 2, 2, 2)),
}
# A longer swatch shows a whole pattern, and a rim of paper keeps a line apart from hatching.
_MONO_SWATCH, _HALO = 32, 3.4


def round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def _tick_text(position: float, axis: Axis) -> str:
    if axis.scale is Scale.SHARE:
        return f"{approximate(100 * position, 6)}%"
    if axis.scale is Scale.DECIMAL:
        return approximate(round(position, 9), 6)
    if axis.scale is Scale.LOG:
        if axis.low <= -5 or axis.high >= 15:
            return power_of_ten(round(position))
        number = 10 ** round(position)
        large = (f"{number // size:,} {name}" for size, name in _LARGE_NUMBERS if number >= size)
        return next(large, f"{number:,}")
    for size, name in _LARGE_NUMBERS:
        if position and axis.high >= 2 * size:
            return f"{approximate(position / size, 4)} {name}"
    return f"{round(position):,}"


def _named_ticks(names: Mapping[float, str], pixels_per_unit: float, upright: bool) -> dict[float, str]:
    """Return all the names if they fit, and otherwise every 2nd, 5th, 10th or so."""
    positions = list(names)
    room = SMALL - 2 if upright else text_width(max(names.values(), key=len), font(SMALL)) + 4
    closest = min((b - a for a, b in pairwise(positions)), default=math.inf) * pixels_per_unit
    if closest >= room:
        return dict(names)
    stride = round(round_step((room + 8) / closest))
    leading = (
        i for i, p in enumerate(positions[:stride]) if names[p].isdigit() and int(names[p]) % stride == 0
    )
    return {position: names[position] for position in positions[next(leading, 0) :: stride]}


def ticks(axis: Axis, pixels: float, upright: bool) -> dict[float, str]:
    span, pixels = axis.high - axis.low, max(pixels, 1)
    if axis.names:
        return _named_ticks(axis.names, pixels / span, upright)
    room = (
        _TICK_ROOM + pixels / 20
        if upright
        else text_width(_tick_text(math.floor(axis.high), axis), font(SMALL))
        + 20
        + (24 if axis.scale is Scale.DECIMAL else 0)
    )
    step = round_step(span * min(room / pixels, 0.4))
    step = step if axis.scale in (Scale.SHARE, Scale.DECIMAL) else max(step, 1)
    steps = range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)
    return {k * step: _tick_text(k * step, axis) for k in steps}


class _AxisItem(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, orientation: str) -> None:
        self.zoom, self._label = 1.0, ""
        self._axis = Axis("", 0, 1)
        self._ticks: dict[float, str] = {}
        super().__init__(orientation, maxTickLength=4)
        self._upright = orientation == "left"
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font(SMALL), hideOverlappingLabels=False, tickAlpha=255, maxTextLevel=0)
        self.setStyle(textFillLimits=[(0, 1.0)], autoExpandTextSpace=False, tickTextOffset=4)
        self.label.setFont(font(SMALL))
        if not self._upright:
            self.setHeight(_LABEL_ROOM + 18)

    def set_palette(self, palette: Palette) -> None:
        if self._upright:
            # Black lines across the plot would pass for data, so there the axis has ticks.
            self.setGrid(False if palette.is_mono else 255)
        self.setZValue(1000 if palette.is_mono else -1000)
        self.setPen(pen(palette.grid if self._upright else palette.faint, cosmetic=True))
        self.setTickPen(pen(palette.grid if self._upright else palette.faint, cosmetic=True))
        self.setTextPen(pen(palette.muted))

    def set_axis(self, axis: Axis, pixels: float) -> None:
        fits = text_width(axis.label, font(SMALL)) < pixels
        if self._label != (label := axis.label if fits else axis.label.partition(" of ")[0]):
            self._label = label
            self.setLabel(html.escape(displayed(label)))
            # pyqtgraph centres a label only when the axis is resized.
            self.resizeEvent()
        self._axis = axis
        if self._upright:
            widest = max((text_width(t, font(SMALL)) for t in ticks(axis, pixels, True).values()), default=0)
            # In steps, so that the plot does not shiver as the numbers grow.
            width = _LABEL_ROOM + 16 * math.ceil((widest + 6) / 16)
            if width != self.fixedWidth:
                self.setWidth(width)
        self.picture = None
        self.update()

    def boundingRect(self) -> QRectF:
        """Add room for the labels at the two ends, which pyqtgraph drops when there is a grid."""
        return QRectF(super().boundingRect()).adjusted(0, -12, 0, 12)

    def tickValues(self, _low: float, _high: float, size: float) -> list[tuple[float, list[float]]]:
        self._ticks = ticks(self._axis, size / self.zoom, self._upright)
        return [(1.0, list(self._ticks))]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        return [displayed(self._ticks[value]) for value in values]


def _stroke_of(style: Style, palette: Palette, pixel_ratio: float = 1.0) -> QPen:
    """Return a style's pen. Cosmetic pens count device pixels, so a dense screen needs its `pixel_ratio`."""
    width = {LayerForm.LINE: 1.8, LayerForm.DASHES: 1.4, LayerForm.DOTTED: 1.8}.get(
        style.form, 1.0
    ) * pixel_ratio
    stroke = pen(palette.colour(style.colour), width, dashed=style.form is LayerForm.DASHES, cosmetic=True)
    if style.form is LayerForm.DOTTED:
        stroke.setDashPattern([1, 1.5])
    elif palette.is_mono and style.form is LayerForm.DASHES:
        stroke.setWidthF(2 * pixel_ratio)
    elif palette.is_mono and style.form is LayerForm.LINE:
        width, dashes = _MONO_LINES.get(style.colour, (1.6, ()))
        stroke.setWidthF(width * pixel_ratio)
        stroke.setDashPattern(dashes)
    return stroke


def _mono_fill(style: Style, palette: Palette) -> QColor:
    """Return the colour that `photocopy` turns into solid symbols, hatched bars or a thinly filled range."""
    colour = palette.colour(style.colour)
    if style.form is LayerForm.BARS:
        # Grey would become dots, which mean a range.
        colour = palette.series[2] if style.colour in ("muted", "faint") else colour
        return _mixed(colour, palette.surface, 0.22 if style.is_pale or style.is_hollow else 0.42)
    if style.form in FILLS:
        return with_alpha(colour, 0.7 if style.colour == "faint" else 0.2)
    return QColor(palette.text)


def _mixed(ink: str, paper: str, share: float) -> QColor:
    parts = (QColor.red, QColor.green, QColor.blue)
    return QColor(*(round(share * part(QColor(ink)) + (1 - share) * part(QColor(paper))) for part in parts))


def _fill_of(style: Style, palette: Palette) -> QColor:
    if palette.is_mono:
        return _mono_fill(style, palette)
    if style.is_pale or style.is_hollow:
        return _mixed(palette.colour(style.colour), palette.surface, _PALE)
    if style.form not in (LayerForm.BAND, LayerForm.AREA):
        return QColor(palette.colour(style.colour))
    return with_alpha(palette.colour(style.colour), 0.3 if style.colour == "faint" else 0.18)


def _paint_dot(painter: QPainter, at: QPointF, radius: float, style: Style, palette: Palette) -> None:
    """Paint a dot. In black and white the first series' is solid, another's a ring, and a picked one both."""
    if style.is_hollow and not palette.is_mono:
        rim = min(1.5, radius / 2)
        painter.setPen(pen(palette.colour(style.colour), rim))
        painter.setBrush(_fill_of(style, palette))
        painter.drawEllipse(at, radius - rim / 2, radius - rim / 2)
        return
    is_ring = palette.is_mono and style.colour not in ("accent", 0)
    if is_ring:
        painter.setPen(pen(palette.text, 1.2))
        painter.setBrush(QColor(palette.surface))
        painter.drawEllipse(at, radius - 0.4, radius - 0.4)
    if not is_ring or style.colour == "text":
        fill_with(painter, _fill_of(style, palette))
        painter.drawEllipse(at, *[0.4 * radius if is_ring else radius] * 2)


def entry_places(entries: Entries, width: float, swatch: float = _SWATCH) -> list[QRectF]:
    places, x, y = [], 0.0, 0.0
    for label, _ in entries:
        needed = min(swatch + 5 + text_width(label, font(SMALL)), width)
        if x and x + needed > width:
            x, y = 0.0, y + _LEGEND_ROW
        places.append(QRectF(x, y, needed, _LEGEND_ROW))
        x += needed + _GAP
    return places


def legend_height(entries: Entries, width: float) -> int:
    return round(entry_places(entries, width)[-1].bottom()) if entries else 0


def paint_legend(
    painter: QPainter, box: QRectF, entries: Entries, palette: Palette, hidden: Collection[str] = ()
) -> int:
    """Paint the legend at the top of the box, and return its height."""
    swatch = _MONO_SWATCH if palette.is_mono else _SWATCH
    places = entry_places(entries, box.width(), swatch)
    height = round(places[-1].bottom()) if places else 0
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for (label, style), place in zip(entries, places, strict=True):
        place.translate(box.topLeft())
        painter.setOpacity(0.35 if label in hidden else 1)
        line = _stroke_of(style, palette)
        line.setCosmetic(False)
        left, middle = place.left(), place.center().y()
        if style.form in FILLS:
            reach = 7 if palette.is_mono else 5
            painter.fillRect(
                QRectF(left + 2, middle - reach, swatch - 4, 2 * reach), _fill_of(style, palette)
            )
            if style.is_hollow:
                painter.setPen(pen(palette.colour(style.colour), 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(left + 2, middle - reach, swatch - 4, 2 * reach))
            if style.form is LayerForm.BAND or (palette.is_mono and style.form is LayerForm.AREA):
                painter.setPen(line)
                painter.drawLines(
                    [QLineF(left + 2, y, left + swatch - 2, y) for y in (middle - reach, middle + reach)]
                )
        elif style.form is LayerForm.DOTS:
            _paint_dot(painter, QPointF(left + swatch / 2, middle), 5, style, palette)
        elif style.form in STROKES:
            painter.setPen(line)
            painter.drawLine(QLineF(left, middle, left + swatch, middle))
        if style.symbol:
            at = QTransform(_SYMBOL_SIZE, 0, 0, _SYMBOL_SIZE, left + swatch / 2, middle)
            fill_with(painter, _fill_of(style, palette))
            painter.drawPath(at.map(Symbols[style.symbol]))
        write(painter, place.adjusted(swatch + 5, 0, 0, 0), label, palette.text)
        if label in hidden:
            painter.drawLine(QLineF(left + swatch + 5, middle, place.right(), middle))
    painter.setOpacity(1)
    return height


class _Overlay(QGraphicsObject):
    """The marks whose size depends on the plot's own: stacked dots, notes, and the numbers on bars."""

    def __init__(self, view: Any) -> None:
        super().__init__(view)
        self.setZValue(1000)
        # The view is never asked, because Qt wants the bounds once more while it destroys the view.
        self._box = QRectF()
        view.sigResized.connect(self._fit)
        self._layers: Sequence[Layer] = ()
        self._x = self._y = Axis("", 0, 1)
        self._palette = LIGHT

    def _fit(self, view: Any) -> None:
        self.prepareGeometryChange()
        self._box = QRectF(view.rect())

    def show_layers(self, layers: Sequence[Layer], x: Axis, y: Axis, palette: Palette) -> None:
        self.update()
        self._layers, self._x, self._y, self._palette = layers, x, y, palette

    def boundingRect(self) -> QRectF:
        return self._box.adjusted(0, -_NOTE_LINE, 0, 0)

    @property
    def _units(self) -> Floats:
        """Return the pixels to a unit of each axis."""
        spans = (self._x.high - self._x.low, self._y.high - self._y.low)
        return np.divide([self._box.width(), self._box.height()], spans, dtype=float)

    def _pixels(self, x: Floats, y: Floats) -> list[list[float]]:
        pixels: list[list[float]] = (
            np.column_stack([x - self._x.low, self._y.high - y]) * self._units
        ).tolist()
        return pixels

    def _dot_size(self, dots: Layer) -> float:
        return float(np.clip(0.92 * (self._units * (dots.pitch, 1)).min(), _SMALLEST_DOT, _LARGEST_DOT))

    def dot_at(self, place: QPointF) -> int | None:
        """Return which of all the dots with texts is at a place, or close to it."""
        layers = [layer for layer in self._layers if layer.style.form is LayerForm.DOTS and layer.texts]
        if not layers:
            return None
        ways = np.vstack([np.column_stack([dots.x - place.x(), dots.y - place.y()]) for dots in layers])
        away = np.hypot(*(ways * self._units).T)
        return int(away.argmin()) if away.min() <= max(self._dot_size(layers[0]), 10) else None

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layer in self._layers:
            if layer.style.form is LayerForm.DOTS:
                self._paint_dots(painter, layer)
            elif layer.style.form is LayerForm.NOTES:
                self._paint_notes(painter, layer)
            elif layer.style.form is LayerForm.BARS and layer.texts:
                self._paint_numbers(painter, layer)

    def _paint_dots(self, painter: QPainter, dots: Layer) -> None:
        radius = self._dot_size(dots) / 2
        for x, y in self._pixels(dots.x, dots.y):
            _paint_dot(painter, QPointF(x, y), radius, dots.style, self._palette)

    def _paint_notes(self, painter: QPainter, notes: Layer) -> None:
        """Paint each note from its place, with its lines running down from there."""
        colour = self._palette.colour(notes.style.colour)
        for (x, y), note in zip(self._pixels(notes.x, notes.y), notes.texts, strict=True):
            for index, line in enumerate(note.splitlines()):
                write(
                    painter,
                    QRectF(x, y + index * _NOTE_LINE, self._box.width() - x, _NOTE_LINE),
                    line,
                    colour,
                    font(SMALL, True),
                )

    def _paint_numbers(self, painter: QPainter, bars: Layer) -> None:
        """Paint a number in the foot of each bar, or else clear of any symbol, but only if all fit."""
        room, floor = self._units[0], self._box.height()
        fitting = (font(size, bold=True) for size in (SMALL + 2, SMALL, SMALL - 2))
        # Bars side by side are numbered alike, or not at all.
        longest = max(
            (text for one in self._layers if one.style.form is LayerForm.BARS for text in one.texts), key=len
        )
        typeface = next((one for one in fitting if text_width(longest, one) < room * bar_width(bars)), None)
        if typeface is None:
            return
        points = (one for one in self._layers if one.style.form is LayerForm.POINTS)
        symbols = sorted((at for one in points for at in self._pixels(one.x, one.y)), key=lambda at: -at[1])
        reach = _SYMBOL_SIZE / 2 + 1
        for (x, top), text in zip(self._pixels(bars.x, bars.y), bars.texts, strict=True):
            foot, beside = floor - 2, (text_width(text, typeface) + _SYMBOL_SIZE) / 2
            # The number rises past each symbol in its way, and then past the bar's top if it lies across it.
            for y in [*(y for across, y in symbols if abs(across - x) < beside), math.inf]:
                foot = foot if foot - top > _NOTE_LINE + 2 else min(foot, top)
                foot = y - reach if -reach < foot - y < _NOTE_LINE + reach - 2 else foot
            is_inside, box = foot > top, QRectF(x - room / 2, foot - _NOTE_LINE, room, _NOTE_LINE)
            is_pale = bars.style.is_pale or bars.style.is_hollow
            ink = self._palette.on_accent if is_inside and not is_pale else self._palette.text
            write(painter, box, text, ink, typeface, CENTRE)


def _new_items(style: Style, palette: Palette, pixel_ratio: float, zoom: float) -> list[Any]:
    items, bare = [], pg.mkPen(None)
    if style.form in (LayerForm.BARS, LayerForm.BAND):
        items.append(pg.BarGraphItem(x=[0], height=[0], width=1, pen=bare, brush=_fill_of(style, palette)))
        if style.is_hollow or (palette.is_mono and style.form is LayerForm.BARS):
            ink = palette.text if palette.is_mono else palette.colour(style.colour)
            edge = pen(ink, 1.2 * pixel_ratio * zoom, cosmetic=True)
            items.append(
                pg.BarGraphItem(x=[0], height=[0], width=1, pen=edge, brush=pg.mkBrush(None), name="edge")
            )
    elif style.form is LayerForm.AREA:
        fill = _fill_of(style, palette)
        edge = pen(palette.text, 1, cosmetic=True) if palette.is_mono else bare
        items.append(pg.PlotCurveItem(pen=edge, brush=fill, fillLevel="enclosed", antialias=True))
    elif style.form in STROKES:
        stroke = _stroke_of(style, palette, pixel_ratio * zoom)
        items.append(pg.PlotCurveItem(pen=stroke, antialias=True, connect="finite"))
        if palette.is_mono and style.form is not LayerForm.THREADS:
            halo = pen(palette.surface, stroke.widthF() + _HALO, cosmetic=True)
            items.append(pg.PlotCurveItem(pen=halo, antialias=True, connect="finite", name="halo"))
    if style.symbol:
        rim = pen(palette.surface, 1.5 if palette.is_mono else zoom, cosmetic=True)
        size = zoom * (_SYMBOL_SIZE + (2 if style.form is LayerForm.POINTS else 0) + 2 * palette.is_mono)
        items.append(
            pg.ScatterPlotItem(symbol=style.symbol, size=size, pen=rim, brush=_fill_of(style, palette))
        )
    return items


def _height_of(item: Any, style: Style, depth: int, palette: Palette, has_bars: bool) -> float:
    """Return an item's place in the pile. Halos lie above all hatching, and below all lines and edges."""
    if style.form in (LayerForm.BAND, LayerForm.AREA):
        # A line shows well among thin dots, which a halo would only shave into grey specks.
        return 0.75 if palette.is_mono and style.colour == "faint" and not has_bars else 0
    if palette.is_mono and style.form is LayerForm.BARS and item.name() != "edge":
        return 0.25
    return 0.5 if item.name() == "halo" else depth


def _update_item(item: Any, layer: Layer) -> None:
    x, y = layer.x, layer.y
    base = np.zeros(len(x)) if layer.base is None else layer.base
    if isinstance(item, pg.BarGraphItem):
        item.setOpts(x=x, y0=base, height=y - base, width=bar_width(layer))
    elif layer.style.form is LayerForm.AREA:
        item.setData(np.r_[x, x[::-1], x[:1]], np.r_[y, base[::-1], y[:1]])
    elif isinstance(item, pg.PlotCurveItem):
        item.setData(x, y, connect="finite")
    else:
        x, y = x[np.isfinite(y)], y[np.isfinite(y)]
        if layer.style.form is not LayerForm.POINTS and len(x):
            spots = np.searchsorted(x, np.linspace(x[0], x[-1], _SYMBOLS_ALONG_A_LINE + 1)[1:] - 1e-9)
            x, y = x[spots], y[spots]
        item.setData(x, y)


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """The view that draws a chart. Items are kept from one chart to the next while their styles last."""

    _zoom = 1.0

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=None)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        # Items change their bounds without telling Qt, whose index would then keep them after they are gone.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._x, self._y = _AxisItem("bottom"), _AxisItem("left")
        self._view = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self._view.disableAutoRange()
        self._view.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        layout = pg.GraphicsLayout()
        layout.setContentsMargins(0, 10, 14, 0)
        layout.setSpacing(0)
        for item, row, column in ((self._y, 0, 0), (self._view, 0, 1), (self._x, 1, 1)):
            layout.addItem(item, row, column)
        for axis in (self._x, self._y):
            axis.linkToView(self._view)
        self.setCentralItem(layout)
        self.overlay = _Overlay(self._view)
        self._column = pg.BarGraphItem(x=[0], height=[0], width=1, pen=pg.mkPen(None), brush=pg.mkBrush(None))
        self._view.addItem(self._column, ignoreBounds=True)
        self._column.setZValue(-1)
        self._column.hide()
        self._look: tuple[Palette, float, float, list[Style]] | None = None
        self._items: list[list[Any]] = []

    def resizeEvent(self, _event: QResizeEvent | None = None) -> None:
        if not self.closed:
            self.setRange(QRectF(0, 0, self.width() / self._zoom, self.height() / self._zoom), padding=0)

    def updateMatrix(self, _propagate: bool = True) -> None:
        self.setSceneRect(self.range)
        self.setTransform(QTransform.fromScale(self._zoom, self._zoom))
        self.sigDeviceTransformChanged.emit(self)

    def set_zoom(self, zoom: float) -> None:
        """Draw text and lines so many times as large."""
        if zoom != self._zoom:
            self._zoom = self._x.zoom = self._y.zoom = zoom
            self.resizeEvent()

    def show_layers(
        self, layers: Sequence[Layer], x: Axis, y: Axis, palette: Palette, pixel_ratio: float = 1.0
    ) -> None:
        """Show the layers in order, but bands and areas first."""
        look = (palette, pixel_ratio, self._zoom, [layer.style for layer in layers])
        if look != self._look:
            self._look = look
            for item in (item for items in self._items for item in items):
                self._view.removeItem(item)
            self._items = [_new_items(layer.style, palette, pixel_ratio, self._zoom) for layer in layers]
            has_bars = any(layer.style.form is LayerForm.BARS for layer in layers)
            for depth, (layer, items) in enumerate(zip(layers, self._items, strict=True), start=1):
                for item in items:
                    self._view.addItem(item, ignoreBounds=True)
                    item.setZValue(_height_of(item, layer.style, depth, palette, has_bars))
            self._x.set_palette(palette)
            self._y.set_palette(palette)
            self._column.setOpts(brush=QColor(palette.accent_wash))
            self.setBackground(palette.surface)
        layers = [clipped(layer, x, y) for layer in layers]
        for layer, items in zip(layers, self._items, strict=True):
            for item in items:
                _update_item(item, layer)
        self._x.set_axis(x, self.width() / self._zoom)
        self._y.set_axis(y, self.height() / self._zoom - self._x.fixedHeight)
        self._view.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
        self.overlay.show_layers(layers, x, y, palette)

    def mark_column(self, position: float | None, y: Axis) -> None:
        self._column.setVisible(position is not None)
        self._column.setOpts(x=[position or 0], y0=[y.low], height=[y.high - y.low])

    def place_of(self, pixel: QPoint) -> QPointF | None:
        """Return a pixel's place in the chart's own units, if it is above the x axis or on it."""
        at = self.mapToScene(pixel)
        area = self._view.sceneBoundingRect().adjusted(0, 0, 0, self._x.fixedHeight / 2)
        return QPointF(self._view.mapSceneToView(at)) if area.contains(at) else None

    def pixel_of(self, x: float, y: float) -> QPoint:
        return QPoint(self.mapFromScene(self._view.mapViewToScene(QPointF(x, y))))

    def render_to(self, painter: QPainter, box: QRectF) -> None:
        self.centralWidget.layout.activate()
        for item in (item for items in self._items for item in items):
            # Otherwise symbols are stamped from a cache of screen pixels.
            item.setExportMode(True, {"antialias": True, "resolutionScale": 1.0})
        self.scene().prepareForPaint()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # Without a legend, the axes' labels would take the title's type.
        painter.setFont(font(SMALL))
        self.scene().render(painter, box, QRectF(self.rect()), Qt.AspectRatioMode.IgnoreAspectRatio)
