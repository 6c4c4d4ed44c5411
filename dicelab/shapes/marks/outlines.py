"""Outlines as polygons, and the opening of the files that they come from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen

from dicelab.core.errors import DiceError, FileError, LimitError, cause_of
from dicelab.core.marks import OUTLINE_UNITS
from dicelab.shapes.geometry import Points

Point = tuple[float, float]
Outline = tuple[Points, ...]

_CURVE_STEP = np.radians(13)


class PolygonPen(BasePen):  # type: ignore[misc]
    """A pen that draws curves as straight pieces that turn by a small angle."""

    def __init__(self, glyphs: Any = None) -> None:
        super().__init__(glyphs)
        self._contours: list[list[Any]] = []

    @property
    def outline(self) -> Outline:
        return tuple(np.array(contour, dtype=float) for contour in self._contours if len(contour) > 2)

    def _moveTo(self, point: Point) -> None:
        self._contours.append([point])

    def _lineTo(self, point: Point) -> None:
        self._contours[-1].append(point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        start = self._contours[-1][-1]
        legs = np.diff([complex(*point) for point in (start, first, second, end)])
        legs = legs[legs != 0]
        turning = np.abs(np.angle(legs[1:] / legs[:-1])).sum()
        t = np.linspace(0, 1, int(turning / _CURVE_STEP) + 2)[1:, None]
        s = 1 - t
        self._contours[-1].extend(s**3 * start + 3 * s * s * t * first + 3 * s * t * t * second + t**3 * end)


def in_unit_square(outline: Outline) -> Outline:
    """Return the outline centred on the origin, with a longer side of 1."""
    points = np.concatenate(outline)
    low, high = points.min(axis=0), points.max(axis=0)
    return tuple((contour - (low + high) / 2) / ((high - low).max() or 1) for contour in outline)


def outline_to_text(outline: Outline) -> str:
    numbers = (np.rint(contour * OUTLINE_UNITS).astype(int).ravel().tolist() for contour in outline)
    return "".join(f"M{' '.join(map(str, contour))}Z" for contour in numbers)


@lru_cache(maxsize=256)
def outline_from_text(text: str) -> Outline:
    contours = text.replace("M", "").split("Z")[:-1]
    return tuple(np.array(c.split(), dtype=float).reshape(-1, 2) / OUTLINE_UNITS for c in contours)


def checked_file(kind: str, name: str, most_bytes: int) -> Path:
    path = Path(name)
    if path.stat().st_size > most_bytes:
        raise LimitError(f"The {kind} {name} is over the limit of {most_bytes:,} bytes.")
    if not path.is_file():
        raise FileError(f"The {kind} {name} is not an ordinary file.")
    return path


@contextmanager
def reported_as_unreadable(kind: str, name: str) -> Iterator[None]:
    try:
        yield
    except DiceError:
        raise
    except (OSError, ValueError) as error:
        cause = cause_of(error)
        raise FileError(f"Cannot read the {kind} {name}: {cause}. Choose another.") from error
