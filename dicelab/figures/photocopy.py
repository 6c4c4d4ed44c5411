"""Drawing in black and white alone, so that a photocopier loses nothing, however it is set.

Every line becomes black, and wide enough to copy. A fill becomes hatching, whose pattern stands for its hue
and whose density for its depth. The hatching is made of real lines, because programs disagree about pattern
brushes, and some lose clip paths.
"""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from dicelab.figures.drawing import pen
from dicelab.figures.palette import MONO

_BLACK, _WHITE = QColor("black"), QColor("white")
_SOLID_COLOURS = {QColor(colour).rgba() for colour in (MONO.text, MONO.muted, MONO.accent)}
# The directions of the lines that stand for each of the series' hues, in degrees.
_DIRECTIONS = ((45,), (45, 135), (135,), (0,), (90,), (0, 90))
_HUES = [QColor(colour).hue() for colour in MONO.series]
_LEAST_CHROMA = 0.12
# Depths run from 0 for white to 1 for black.
_PALEST_HATCHED, _PALEST_DOTTED, _PALEST_SOLID = 0.1, 0.2, 0.6
# In 96ths of an inch.
_THINNEST_LINE, _DOT, _TEXT_MARGIN, _SPREAD = 0.9, 1.4, 3.0, 0.5
_NARROWEST_HATCHED, _SMALLEST_HATCHED = 2.5, 9.0
_SMALLEST_CELL, _CELL_GAP, _POINTS_OF_A_BOX = 16.0, 1.5, 5


def _depth(colour: QColor) -> float:
    return colour.alphaF() * (1 - 0.3 * colour.redF() - 0.59 * colour.greenF() - 0.11 * colour.blueF())


def _is_white(colour: QColor) -> bool:
    return colour.rgb() == _WHITE.rgb()


def _spans(shape: QPainterPath, degrees: float, pitch: float) -> tuple[NDArray[np.float64], complex]:
    """Return where parallel lines lie inside the shape, and their direction.

    Each row has a start and an end along the direction, and the line's distance from the origin.
    """
    direction = complex(math.cos(math.radians(degrees)), -math.sin(math.radians(degrees)))
    rings = [np.array([complex(p.x(), p.y()) for p in ring.toList()]) for ring in shape.toSubpathPolygons()]
    start = np.concatenate(rings) / direction
    end = np.concatenate([np.roll(ring, -1) for ring in rings]) / direction
    first, last = np.sort(np.ceil(np.array([start.imag, end.imag]) / pitch).astype(int), axis=0)
    edge = np.repeat(np.arange(len(start)), last - first)
    level = pitch * (first[edge] + np.arange(len(edge)) - np.searchsorted(edge, edge))
    step = (end - start)[edge]
    along = start.real[edge] + (level - start.imag[edge]) * step.real / step.imag
    order = np.lexsort((along, level))
    return np.column_stack([along[order].reshape(-1, 2), level[order][::2]]), direction


def _hatching(shape: QPainterPath, colour: QColor, is_grey: bool) -> QPainterPath:
    """Return lines for a colour, or for a grey the short strokes that make dots."""
    hue = min(range(len(_HUES)), key=lambda index: abs((_HUES[index] - colour.hue() + 180) % 360 - 180))
    directions = (45,) if is_grey else _DIRECTIONS[hue]
    pitch = float(np.clip(1.3 / _depth(colour), 3.6, 11)) * math.sqrt(len(directions))
    lines = QPainterPath()
    for degrees in directions:
        spans, direction = _spans(shape, degrees, pitch)
        for start, end, level in spans.tolist():
            dots = range(math.ceil(start / pitch), math.ceil((end - _DOT) / pitch))
            for ends in [(k * pitch, k * pitch + _DOT) for k in dots] if is_grey else [(start, end)]:
                begins, stops = (complex(along, level) * direction for along in ends)
                lines.moveTo(begins.real, begins.imag)
                lines.lineTo(stops.real, stops.imag)
    return lines


class Photocopy:
    """The shapes of one page in black and white. It remembers the fills, to keep text legible on them."""

    def __init__(self) -> None:
        self._fills: list[tuple[QPainterPath, QColor | None]] = []

    def draw(self, painter: QPainter, shape: QPainterPath, stroke: QPen, fill: QColor | None) -> None:
        is_stroked = stroke.style() != Qt.PenStyle.NoPen
        is_edged = fill is not None and self._fill(painter, shape, fill)
        if is_edged and (not is_stroked or _is_white(stroke.color())):
            painter.strokePath(shape, pen(_BLACK, _THINNEST_LINE))
        elif is_stroked:
            stroke.setColor(_WHITE if _is_white(stroke.color()) else _BLACK)
            stroke.setWidthF(max(stroke.widthF(), _THINNEST_LINE))
            painter.strokePath(shape, stroke)

    def _fill(self, painter: QPainter, shape: QPainterPath, colour: QColor) -> bool:
        """Fill the shape, and return whether it needs an edge to show where it ends."""
        depth, is_opaque, bounds = _depth(colour), colour.alpha() == 255, shape.boundingRect()
        is_grey = colour.saturationF() * colour.valueF() < _LEAST_CHROMA
        is_shadow_or_shine = not is_opaque and (colour.rgb() == _BLACK.rgb() or _is_white(colour))
        if is_shadow_or_shine or not colour.alpha() or bounds.isEmpty():
            return False
        is_blank = depth < (_PALEST_DOTTED if is_grey else _PALEST_HATCHED)
        narrow, long = sorted((bounds.width(), bounds.height()))
        is_sliver = not is_blank and is_opaque and (narrow < _NARROWEST_HATCHED or long < _SMALLEST_HATCHED)
        is_solid = is_sliver or colour.rgba() in _SOLID_COLOURS or (is_grey and depth > _PALEST_SOLID)
        is_cell = shape.elementCount() == _POINTS_OF_A_BOX and narrow >= max(_SMALLEST_CELL, long / 3)
        if is_solid and is_cell:
            # Black cells that touch could not be counted.
            painter.fillRect(bounds.adjusted(_CELL_GAP, _CELL_GAP, -_CELL_GAP, -_CELL_GAP), _BLACK)
        elif is_solid or is_opaque:
            painter.fillPath(shape, _BLACK if is_solid else _WHITE)
        if not (is_solid or is_blank):
            painter.strokePath(
                _hatching(shape, colour, is_grey), pen(_BLACK, _DOT if is_grey else _THINNEST_LINE)
            )
        if is_opaque or not is_blank:
            self._fills.append((shape, _BLACK if is_solid else _WHITE if is_blank else None))
        # Thin dots are a range behind the data, whose edges the chart draws itself.
        return not (is_solid or _is_white(colour) or (is_grey and not is_opaque and not is_blank))

    def prepare_for_text(self, painter: QPainter, outline: QPainterPath) -> QColor:
        """Prepare the ground beneath the outline of a text, and return the ink that shows there."""
        bounds = outline.boundingRect()
        beneath = (fill for fill in reversed(self._fills) if fill[0].contains(bounds.center()))
        shape, ground = next(beneath, (outline, _WHITE))
        if ground is _BLACK:
            # Toner spreads, and would close thin white letters.
            painter.strokePath(outline, pen(_WHITE, _SPREAD))
            return _WHITE
        if ground is None:
            clearing = QPainterPath()
            clearing.addRoundedRect(bounds.adjusted(*[-_TEXT_MARGIN] * 2, *[_TEXT_MARGIN] * 2), 2, 2)
            painter.fillPath(clearing, _WHITE)
            if not shape.contains(clearing):
                painter.strokePath(shape, pen(_BLACK, _THINNEST_LINE))
        return _BLACK
