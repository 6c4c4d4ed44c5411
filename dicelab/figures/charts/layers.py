"""The parts of a chart, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
SYMBOLS = ("o", "s", "t1", "d", "t", "p")
_BARS_WITH_GAPS = 64

_SLACK = 1e-9


class LayerForm(Enum):
    BARS = auto()
    BAND = auto()
    """Level across each bar."""
    AREA = auto()
    LINE = auto()
    DASHES = auto()
    """Only ever what a fair die gives."""
    DOTTED = auto()
    """Only ever a limit or a threshold."""
    THREADS = auto()
    POINTS = auto()
    DOTS = auto()
    """Stacked, one unit apart."""
    NOTES = auto()


FILLS = (LayerForm.BARS, LayerForm.BAND, LayerForm.AREA)
STROKES = (LayerForm.LINE, LayerForm.DASHES, LayerForm.DOTTED, LayerForm.THREADS)


@dataclass(frozen=True)
class Style:
    """The look of a layer. `colour` is a palette role, and `symbol` one of pyqtgraph's."""

    form: LayerForm
    colour: str | int
    symbol: str = ""
    is_pale: bool = False
    is_hollow: bool = False
    """Hollow bars and dots are pale inside a rim of their colour."""


@dataclass(frozen=True, eq=False)
class Layer:
    """One set of marks. NaN breaks a line, a fill runs from `base` to `y`, and a label enters the legend.

    Notes and dots have `texts`, one each. Stacks of dots stand `pitch` apart, and bars are that much as wide.
    """

    label: str
    style: Style
    x: Floats
    y: Floats
    base: Floats | None = None
    texts: tuple[str, ...] = ()
    pitch: float = 1.0


def layer(label: str, style: Style, x: ArrayLike, y: ArrayLike, base: ArrayLike | None = None) -> Layer:
    floor = None if base is None else np.asarray(base, dtype=float)
    return Layer(label, style, np.asarray(x, dtype=float), np.asarray(y, dtype=float), floor)


def bar_width(bars: Layer) -> float:
    if bars.style.form is LayerForm.BAND or len(bars.x) > _BARS_WITH_GAPS:
        return bars.pitch
    return bars.pitch * (0.5 if len(bars.x) <= 3 else 0.72)


class Scale(Enum):
    COUNT = auto()
    SHARE = auto()
    DECIMAL = auto()
    LOG = auto()
    """Positions are the base-10 logarithms of the values."""


@dataclass(frozen=True)
class Axis:
    """An axis of a chart. `names` fixes the ticks, as position → text; as many are shown as fit."""

    label: str
    low: float
    high: float
    scale: Scale = Scale.COUNT
    names: Mapping[float, str] | None = None


def bar_axis(label: str, marks: Sequence[str]) -> Axis:
    """Return an axis with a mark at each whole position from 0, and room for a bar there."""
    return Axis(label, -0.5, len(marks) - 0.5, names={float(at): mark for at, mark in enumerate(marks)})


def _cut_line(points: Floats, low: Floats, high: Floats) -> Floats:
    """Return the parts of a line (n, 2) that lie in a box, with NaN between them (Liang and Barsky, 1984)."""
    start, step = points[:-1], np.diff(points, axis=0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        to_low, to_high = (low - start) / step, (high - start) / step
    enters = np.minimum(to_low, to_high).max(axis=1).clip(min=0)
    leaves = np.maximum(to_low, to_high).min(axis=1).clip(max=1)
    seen = np.flatnonzero(enters < leaves)
    if not len(seen):
        return points[:0]
    goes_on = np.append((np.diff(seen) == 1) & (leaves[seen[:-1]] == 1), False)
    ends = (start[seen] + step[seen] * share[seen, None] for share in (enters, leaves))
    pieces = np.stack([*ends, np.full((len(seen), 2), np.nan)], axis=1)
    return np.asarray(pieces[np.column_stack([np.ones(len(seen), bool), ~goes_on, ~goes_on])][:-1])


def clipped(layer: Layer, x: Axis, y: Axis) -> Layer:
    """Cut the data at the ends of the axes. Clip paths would do it too, but some programs lose them."""
    if layer.style.form in FILLS:
        base = None if layer.base is None else layer.base.clip(y.low, y.high)
        return replace(layer, y=layer.y.clip(y.low, y.high), base=base)
    slack = _SLACK * np.array([x.high - x.low, y.high - y.low])
    low, high = np.subtract((x.low, y.low), slack), np.add((x.high, y.high), slack)
    points = np.column_stack([layer.x, layer.y])
    outside = ((points < low) | (points > high)).any(axis=1)
    if not outside.any():
        return layer
    if layer.style.form in STROKES:
        points = _cut_line(np.where(np.isfinite(points), points, np.nan), low, high)
        return replace(layer, x=points[:, 0], y=points[:, 1])
    texts = tuple(text for text, is_out in zip(layer.texts, outside, strict=False) if not is_out)
    return replace(layer, x=layer.x[~outside], y=layer.y[~outside], texts=texts)
