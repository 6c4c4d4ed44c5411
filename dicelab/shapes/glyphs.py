"""The outlines of a mark's characters, as polygons."""

import io
from functools import cache, lru_cache
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

from dicelab.core.resources import resource
from dicelab.shapes.polyhedron import Points

Point = tuple[float, float]
Outline = tuple[Points, ...]

_CURVE_STEPS = np.linspace(0, 1, 5)[1:, None]


class _PolygonPen(BasePen):  # type: ignore[misc]
    def __init__(self, glyphs: Any) -> None:
        super().__init__(glyphs)
        self.contours: list[list[Any]] = []

    def _moveTo(self, point: Point) -> None:
        self.contours.append([point])

    def _lineTo(self, point: Point) -> None:
        self.contours[-1].append(point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        t, s = _CURVE_STEPS, 1 - _CURVE_STEPS
        start = self.contours[-1][-1]
        self.contours[-1].extend(s**3 * start + 3 * s * s * t * first + 3 * s * t * t * second + t**3 * end)


@cache
def _font() -> TTFont:
    return TTFont(io.BytesIO(resource("fonts/SourceSans3-Semibold.ttf").read_bytes()), lazy=True)


@cache
def _glyph(character: str) -> tuple[Outline, float]:
    font = _font()
    glyphs = font.getGlyphSet()
    glyph = glyphs[font.getBestCmap().get(ord(character), ".notdef")]
    pen = _PolygonPen(glyphs)
    glyph.draw(pen)
    return tuple(np.array(contour, dtype=float) for contour in pen.contours), glyph.width


@lru_cache(maxsize=4096)
def outline(text: str) -> Outline:
    """Closed contours (k, 2) to fill by the non-zero rule. A digit is 1 high, y points up, and the text
    is centred on the origin, not counting a full stop at its end."""
    contours: list[Points] = []
    advance, centred = 0.0, 0
    for position, character in enumerate(text):
        glyph, width = _glyph(character)
        contours += [contour + np.array([advance, 0]) for contour in glyph]
        advance += width
        if character != "." or position < len(text) - 1 or not centred:
            centred = len(contours)
    if not contours:
        return ()
    across, zero = np.concatenate(contours[:centred])[:, 0], np.concatenate(_glyph("0")[0])[:, 1]
    middle = np.array([across.min() + across.max(), zero.min() + zero.max()]) / 2
    return tuple((contour - middle) / np.ptp(zero) for contour in contours)
