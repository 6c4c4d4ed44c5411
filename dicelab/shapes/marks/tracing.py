"""The edge of an area in a picture, as polygons with sharp corners. All lengths are in pixels."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator
from manifold3d import CrossSection
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import LimitError
from dicelab.shapes.marks.outlines import Outline

# Points are complex numbers here.
_Path = NDArray[np.complex128]

# Pixels blunt a corner over about this length of each side, and leave a bevel of less than the second.
_BLUNTED, _LONGEST_BEVEL = 1.5, 4
_FINEST_TOLERANCE, _COARSEST_TOLERANCE = 0.25, 1.0
# These are shares of the drawing's size, and far finer than any printer.
_TOLERANCE, _NOISY_TOLERANCE, _SPECK = 1 / 1200, 1 / 400, 1 / 500
_MOST_EDGE_PIXELS = 500_000


class _Line(NamedTuple):
    point: complex
    direction: complex

    def distances(self, points: _Path) -> NDArray[np.float64]:
        return np.abs(((points - self.point) / self.direction).imag)


def _check_detail(count: int, most: int = limits.MAX_LOGO_POINTS) -> None:
    if count > most:
        raise LimitError(f"Its outline has over {limits.MAX_LOGO_POINTS:,} corners. Simplify it.")


def _bends(path: _Path, tolerance: float) -> list[int]:
    """Return the positions that Douglas and Peucker's method keeps of a closed path, with both ends."""
    far, last = int(np.abs(path - path[0]).argmax()), len(path) - 1
    kept, waiting = [0, far, last], [(0, far), (far, last)]
    while waiting:
        start, end = waiting.pop()
        chord = _Line(path[start], np.exp(1j * np.angle(path[end] - path[start])))
        distances = chord.distances(path[start:end])
        if distances.max() > tolerance:
            kept.append(bend := start + int(distances.argmax()))
            waiting += [(start, bend), (bend, end)]
    return sorted(kept)


def _fitted(side: _Path) -> tuple[_Line, float]:
    """Return the line along a side, without its blunted ends, and how far the side strays from it."""
    inner = side[(np.abs(side - side[0]) >= _BLUNTED) & (np.abs(side - side[-1]) >= _BLUNTED)]
    inner = inner if len(inner) > 2 else side
    direction = np.exp(0.5j * np.angle(((inner - inner.mean()) ** 2).sum()))
    line = _Line(inner.mean(), direction if ((side[-1] - side[0]) / direction).real > 0 else -direction)
    return line, float(line.distances(inner).max())


def _sides(path: _Path, tolerance: float) -> list[_Path]:
    """Split a closed path into straight sides, starting at a point that cannot lie inside one."""
    path = np.roll(path[:-1], -int(np.abs(path[:-1] - path.mean()).argmax()))
    path = np.append(path, path[0])
    sides: list[_Path] = []
    for start, end in pairwise(_bends(path, tolerance)):
        sides.append(path[start : end + 1])
        if len(sides) > 1 and min(abs(side[-1] - side[0]) for side in sides[-2:]) >= _LONGEST_BEVEL:
            joined = np.concatenate([sides[-2], sides[-1][1:]])
            goes_on = abs(joined[-1] - joined[0]) > max(abs(side[-1] - side[0]) for side in sides[-2:])
            if goes_on and _fitted(joined)[1] <= 0.6 * tolerance:
                sides[-2:] = [joined]
    return sides


def _corner(before: _Line, after: _Line, between: _Path, tolerance: float) -> list[complex]:
    """Return where two sides meet, if pixels could have blunted that into the points between them."""
    turn = after.direction / before.direction
    if abs(turn.imag) > 0.05 and np.abs(np.diff(between)).sum() < 1.5 * _LONGEST_BEVEL:
        along = ((after.point - before.point) / after.direction).imag / (1 / turn).imag
        meeting = before.point + along * before.direction
        # The sharper a tip is, the more of it is too thin to show.
        reach = (0.6 + tolerance) / max(np.cos(np.angle(turn) / 2), 0.1)
        if np.abs(between - meeting).min() <= reach:
            return [meeting]
    return list(between)


def _polygon(path: _Path, tolerance: float) -> _Path:
    sides = _sides(path, tolerance)
    starts = np.array([side[0] for side in sides] * 2)
    lines = {n: _fitted(side)[0] for n, side in enumerate(sides) if abs(side[-1] - side[0]) >= _LONGEST_BEVEL}
    if len(lines) < 3:
        return starts[: len(sides)]
    corners = []
    for before, after in pairwise([*lines, min(lines) + len(sides)]):
        between = starts[before + 1 : after + 1]
        corners += _corner(lines[before], lines[after % len(sides)], between, tolerance)
    return np.array(corners)


def traced(field: NDArray[Any], is_noisy: bool, is_jagged: bool) -> Outline:
    """Return the outline of where a picture's field is above 0, with y up.

    The edges of a picture that `is_noisy` waver. One that `is_jagged` has stairs for slopes.
    """
    inside = field > 0
    if not inside.any():
        return ()
    _check_detail(int(np.diff(inside, axis=0).sum() + np.diff(inside, axis=1).sum()), _MOST_EDGE_PIXELS)
    size = max(np.ptp(np.flatnonzero(inside.any(axis=axis))) + 1 for axis in (0, 1))
    share = _NOISY_TOLERANCE if is_noisy else _TOLERANCE
    tolerance = float(np.clip(share * size, _FINEST_TOLERANCE, _COARSEST_TOLERANCE))
    tolerance = _COARSEST_TOLERANCE if is_jagged else tolerance
    # A mirrored rim closes each contour exactly at the picture's edge.
    rimmed = -np.abs(np.pad(field, 1, "edge"))
    rimmed[1:-1, 1:-1] = field
    contours: Any = contour_generator(z=rimmed, line_type="Separate").lines(0)
    paths = [contour @ (1, -1j) for contour in contours]
    paths = [path for path in paths if abs((path[:-1].conj() @ path[1:]).imag) / 2 > (_SPECK * size) ** 2]
    _check_detail(3 * len(paths))
    polygons, count = [], 0
    for path in paths:
        # A thin line keeps its width, which is about twice its area over its perimeter.
        width = abs((path[:-1].conj() @ path[1:]).imag) / np.abs(np.diff(path)).sum()
        polygon = _polygon(path, min(tolerance, max(width / 4, _FINEST_TOLERANCE)))
        _check_detail(count := count + len(polygon))
        polygons.append(np.column_stack([polygon.real, polygon.imag]))
    return tuple(map(np.asarray, CrossSection.even_odd(polygons).to_polygons()))
