"""A chart as a value, and the histogram that many subjects share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import shiboken6
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from dicelab.core.statistics import chance_band
from dicelab.core.text import approximate, percent, percents
from dicelab.figures.charts.layers import Axis, Floats, Layer, LayerForm, Scale, Style, layer
from dicelab.figures.drawing import SMALL, font
from dicelab.figures.palette import Palette
from dicelab.store.tables import Table

if TYPE_CHECKING:
    from dicelab.figures.charts.plot import Entries

FAIR, FAIR_RANGE, TRUE = "Fair", "Usual range if fair", "With its bias"
MOST_WITH_CAPS = 30
MOST_WITH_POINTS = 40
_MOST_UNCROPPED = 60
_NEGLIGIBLE = 1e-4


@dataclass(frozen=True, eq=False)
class Chart:
    """A chart. Layers with one label are one series, and the first of them stands for it in the legend.

    `describe` gives the words for an x position under the pointer. The `hidden` series are not drawn.
    `worksheet` makes the same chart as a question, with nothing in it that tells the answer.
    """

    title: str
    caption: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    rows: Callable[[], Table]
    describe: Callable[[float], str] | None = None
    hidden: Collection[str] = ()
    labels_bars: bool = False
    worksheet: "Callable[[], Chart] | None" = None

    @property
    def series(self) -> dict[str, Style]:
        styles: dict[str, Style] = {}
        for one in self.layers:
            styles.setdefault(one.label, one.style)
        return {label: style for label, style in styles.items() if label}

    @property
    def legend(self) -> "Entries":
        return [(label, style) for label, style in self.series.items() if label not in self.hidden]

    @property
    def has_bars(self) -> bool:
        return any(layer.style.form is LayerForm.BARS for layer in self.layers)

    @property
    def drawn_layers(self) -> list[Layer]:
        return [self._numbered(layer) for layer in self.layers if layer.label not in self.hidden]

    def _numbered(self, layer: Layer) -> Layer:
        if not (self.labels_bars and layer.style.form is LayerForm.BARS and layer.y.any()):
            return layer
        heights = layer.y.tolist()
        texts = percents(heights) if self.y.scale is Scale.SHARE else [f"{y:,.0f}" for y in heights]
        return replace(layer, texts=tuple(text if y else "" for text, y in zip(texts, heights, strict=True)))

    def renamed(self, x: str, y: str, series: Mapping[str, str]) -> "Chart":
        """Return the chart with other words on its axes and in its legend. What is hidden is dropped."""
        shown = (layer for layer in self.layers if layer.label not in self.hidden)
        layers = tuple(replace(layer, label=series.get(layer.label, layer.label)) for layer in shown)
        return replace(self, x=replace(self.x, label=x), y=replace(self.y, label=y), layers=layers, hidden=())

    def without_answer(self) -> "Chart | None":
        """Return the `worksheet`, if there is one, with this chart's choice of series and numbers."""
        asked = self.worksheet() if self.worksheet else None
        return asked and replace(asked, hidden=self.hidden, labels_bars=self.labels_bars)

    def table(self) -> Table:
        return self.rows()

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        # This loads pyqtgraph, which the window opens without.
        from dicelab.figures.charts.plot import Plot, paint_legend

        box = box.adjusted(0, paint_legend(painter, box, self.legend, palette), 0, 0)
        # An export takes the axes' labels to be in the painter's font.
        painter.setFont(font(SMALL))
        plot = Plot()
        try:
            # A widget takes its size only once shown.
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.resize(box.size().toSize())
            plot.show_layers(self.drawn_layers, self.x, self.y, palette)
            plot.show()
            plot.render_to(painter, box)
        finally:
            plot.close()
            shiboken6.delete(plot)


def level_steps(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return a line that is level across each bar."""
    if np.ptp(y) == 0:
        return np.array([x[0] - 0.5, x[-1] + 0.5]), y[[0, -1]]
    return (x[:, None] + (-0.5, 0.5)).ravel(), np.repeat(y, 2)


def whiskers(x: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    cap, gap = 0.12 if len(x) <= MOST_WITH_CAPS else 0, np.full(len(x), np.nan)
    across = (x, x, gap, x - cap, x + cap, gap, x - cap, x + cap, gap)
    up = (low, high, gap, low, low, gap, high, high, gap)
    return np.column_stack(across).ravel(), np.column_stack(up).ravel()


def worth_showing(counts: Floats, *chances: Floats) -> slice:
    """Return the values to show, without the far tails of a sum, where nothing has landed or is likely to."""
    if len(counts) <= _MOST_UNCROPPED:
        return slice(None)
    likely = np.any([chance > chance.max() * _NEGLIGIBLE for chance in chances], axis=0)
    shown = np.flatnonzero(likely | (counts > 0))
    return slice(shown[0], shown[-1] + 1)


def count_chart(
    title: str,
    caption: str,
    *,
    values: Sequence[int],
    counts: Sequence[int],
    marks: Sequence[str] = (),
    fair: ArrayLike,
    true: ArrayLike | None = None,
    x_label: str = "Value",
    unit: str = "rolls",
    shares: bool = False,
    colour: str = "accent",
    least_top: float = 0.0,
    secret: bool = False,
    has_range: bool = True,
) -> Chart:
    """Return counts as bars, against what the die should give and what a fair one could.

    The `marks` stand for the values. Shares are shown also before the first count, when there is no scale.
    Without `true`, the die is taken to be fair, unless its probabilities are a `secret`.
    """
    total, marks = sum(counts), marks or list(map(str, values))
    all_fair = np.asarray(fair, dtype=float)
    all_true = all_fair if true is None else np.asarray(true, dtype=float)
    part = worth_showing(np.array(counts, dtype=float), all_fair, all_true)
    shares = shares or not total
    per_share, per_count = (1.0, 1 / max(total, 1)) if shares else (float(total), 1.0)
    x = np.arange(len(values), dtype=float)[part]
    low, high = (edge * per_count for edge in chance_band(total, all_fair[part]))
    edges = np.hstack([level_steps(x, low), [[np.nan]] * 2, level_steps(x, high)])
    layers = [
        layer("Observed", Style(LayerForm.BARS, colour), x, np.array(counts)[part] * per_count),
        layer(FAIR, Style(LayerForm.DASHES, "text"), *level_steps(x, all_fair[part] * per_share)),
    ]
    if total and has_range:
        layers += [
            layer(FAIR_RANGE, Style(LayerForm.BAND, "faint"), x, high, low),
            layer(FAIR_RANGE, Style(LayerForm.THREADS, "faint"), *edges),
        ]
    if true is not None and not secret:
        y = all_true[part] * per_share
        if len(x) <= MOST_WITH_POINTS:
            layers.append(layer(TRUE, Style(LayerForm.POINTS, "contrast", "d"), x, y))
        else:
            layers.append(layer(TRUE, Style(LayerForm.LINE, "contrast"), *level_steps(x, y)))

    def rows() -> Table:
        columns = zip(values, counts, all_true.tolist(), all_fair.tolist(), marks, strict=True)
        body = [(v, c, c / total if total else "", "" if secret else t, f, m) for v, c, t, f, m in columns]
        return [(x_label.lower(), "count", "share", "true probability", "fair probability", "mark"), *body]

    def describe(position: float) -> str:
        index = round(position)
        if not x[0] <= index <= x[-1]:
            return ""
        seen = f"{counts[index]:,} of {total:,} ({percent(counts[index] / total)})" if total else "none yet"
        chances = {"if fair": all_fair} | ({} if secret or true is None else {"with this die": all_true})
        expected = (
            f"{approximate(total * chance[index]) if total else percent(chance[index])} {name}"
            for name, chance in chances.items()
        )
        return f"{x_label} {marks[index]}: {seen}. Expected: {', '.join(expected)}."

    top = max(least_top, (1.08 if total else 1.6) * max(float(np.nanmax(shown.y)) for shown in layers))
    top = min(top, 1.08) if shares else max(top, 2.2)
    return Chart(
        title,
        caption,
        Axis(x_label, x[0] - 0.5, x[-1] + 0.5, names={i: marks[int(i)] for i in x.tolist()}),
        Axis(f"Share of {unit}", 0, top, Scale.SHARE) if shares else Axis(unit.capitalize(), 0, top),
        tuple(layers),
        rows,
        describe,
    )
