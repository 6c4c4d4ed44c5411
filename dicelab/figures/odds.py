"""The figures of odds: bars for a distribution, a large number for yes or no, and their tables."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dicelab.core.text import abridged, counted, listed, whole_text
from dicelab.figures.charts.chart import Chart, level_steps
from dicelab.figures.charts.layers import (
    SYMBOLS,
    Axis,
    Floats,
    Layer,
    LayerForm,
    Scale,
    Style,
    bar_width,
    layer,
)
from dicelab.figures.charts.plot import round_step
from dicelab.figures.drawing import BODY, CENTRE, LARGE, LEFT, RIGHT, Figure, font, pen, text_width, write
from dicelab.figures.palette import Palette
from dicelab.figures.questions import Cover, invitation
from dicelab.odds.exact import Odds
from dicelab.odds.simulate import Sample
from dicelab.odds.worksheet.findings import chance_question
from dicelab.odds.worksheet.shares import ResultKind, Shares, View, one_line, share_text
from dicelab.store.tables import Cell, Table

COLOURS = ("accent", 1, 2, 3, 4, 5)

# Of all the fractions together. Beyond that they take long to write, and no spreadsheet would hold them.
_MOST_BITS = 20_000_000

_WIDEST, _TALLEST_ROW = 620, 104
_MOST_CELLS = 40

_MOST_BARS, _MOST_WITH_POINTS, _MOST_NAMED, _MOST_NUMBERED = 240, 45, 60, 10
_FEWEST_SIMULATED_BARS = 40
_LONGEST_WORD = 18
_TICKS_BESIDE_WORDS = 6
# So many times the chance that each bar would have if all were equal.
_ROOM_TO_GUESS = 3
# The peak of a sum of dice falls only with the square root of the number of its bars.
_ROOM_FOR_A_BELL = 0.8
_HEADROOM = 1.1


def colour_of(shares: Shares) -> str | int:
    return COLOURS[shares.place % len(COLOURS)]


def symbol_of(shares: Shares) -> str:
    return SYMBOLS[shares.place % len(SYMBOLS)]


def _rows(one: Shares) -> Iterator[tuple[Cell, ...]]:
    source, chances = one.source, [*one.chances.tolist(), *one.words.values()]
    values: list[Cell] = [*one.values.tolist(), *one.words]
    fractions = at_least = at_most = [""] * len(values)
    if one.kind is ResultKind.YES_OR_NO:
        values = ["yes" if value else "no" for value in values]
    elif one.kind is ResultKind.NUMBERS:
        at_least = one.chances[::-1].cumsum()[::-1].clip(max=1).tolist()
        at_most = one.chances.cumsum().clip(max=1).tolist()
    if isinstance(source, Odds) and len(values) * source.distribution.bits <= _MOST_BITS:
        fractions = [str(mpq(weight, source.distribution.total)) for weight in source.distribution.weights]
    name = source.expression if one.is_exact else f"{source.expression}, simulated"
    return ((name, *row) for row in zip(values, chances, at_least, at_most, fractions, strict=True))


def odds_table(series: Sequence[Shares]) -> Table:
    headings = ("expression", "value", "probability", "at least", "at most", "as a fraction")
    return [headings, *(row for one in series for row in _rows(one))]


@dataclass(frozen=True)
class YesChance:
    """`number` is "55%", and `gloss` "or 11 in 20". The bar has so many `cells` where they can be counted."""

    shares: Shares
    number: str
    gloss: str
    cells: int

    @classmethod
    def of(cls, shares: Shares) -> "YesChance":
        number, _, gloss = shares.verdict.partition(", ")
        return cls(shares, number, gloss, shares.out_of if 0 < shares.out_of <= _MOST_CELLS else 1)


@dataclass(frozen=True)
class YesChances:
    """`rolled` is a simulation of the question at the place `lead`.

    One that stands alone is very large and has no name beside it, unless it `is_named`.
    """

    verdicts: tuple[YesChance, ...]
    rolled: YesChance | None
    lead: int
    is_named: bool = False

    @classmethod
    def of(
        cls, series: Sequence[Shares], rolled: Shares | None = None, is_named: bool = False
    ) -> "YesChances":
        verdicts = tuple(map(YesChance.of, sorted(series, key=lambda one: one.place)))
        return cls(verdicts, YesChance.of(rolled) if rolled else None, series[0].place, is_named)

    @property
    def title(self) -> str:
        return f"The chance of {listed([one.shares.name for one in self.verdicts])}"

    @property
    def _series(self) -> list[Shares]:
        return [one.shares for one in (*self.verdicts, self.rolled) if one]

    @property
    def caption(self) -> str:
        sources = (one.source for one in self._series)
        return " · ".join(
            one_line(s.caption if isinstance(s, Sample) else s.expression, 200) for s in sources
        )

    def without_answer(self) -> Figure:
        """Return the simulated rolls alone, or without any a cover."""
        if self.rolled:
            return YesChances((self.rolled,), None, self.lead)
        return Cover(chance_question([one.shares for one in self.verdicts]), words=self.title)

    def table(self) -> Table:
        return odds_table(self._series)

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        side = max(box.width() - _WIDEST, 24) / 2
        box = box.adjusted(side, 0, -side, 0)
        if len(self.verdicts) == 1 and not self.is_named:
            self._paint_alone(painter, box, palette)
            return
        height = min(box.height() / len(self.verdicts), _TALLEST_ROW)
        row = QRectF(box.left(), box.center().y() - height * len(self.verdicts) / 2, box.width(), height)
        for verdict in self.verdicts:
            self._paint_row(painter, row, verdict, palette)
            row.translate(0, height)

    def _paint_alone(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        (verdict,) = self.verdicts
        fitting = 100 * box.width() / text_width(verdict.number, font(100, bold=True))
        size = max(round(min(box.height() - 110, 0.36 * box.height(), 132, fitting)), BODY)
        line = QRectF(box.left(), box.center().y() - (1.1 * size + 104) / 2, box.width(), 1.1 * size)
        write(
            painter, line, verdict.number, palette.colour(colour_of(verdict.shares)), font(size, True), CENTRE
        )
        line = QRectF(box.left(), line.bottom(), box.width(), 32)
        write(painter, line, verdict.gloss, palette.text, font(24), CENTRE)
        self._paint_bar(painter, QRectF(box.left(), line.bottom() + 22, box.width(), 22), verdict, palette)

    def _paint_row(self, painter: QPainter, row: QRectF, verdict: YesChance, palette: Palette) -> None:
        line = QRectF(row.left(), row.top(), row.width(), 0.5 * row.height())
        large, colour = (
            font(max(round(0.38 * row.height()), BODY), True),
            palette.colour(colour_of(verdict.shares)),
        )
        gloss = text_width(f"  {verdict.gloss}", font(BODY))
        write(painter, line, verdict.gloss, palette.muted, font(BODY), RIGHT)
        write(painter, line.adjusted(0, 0, -gloss, 0), verdict.number, colour, large, RIGHT)
        taken = gloss + text_width(verdict.number, large) + 12
        write(painter, line.adjusted(0, 0, -taken, 0), verdict.shares.name, palette.text, font(LARGE), LEFT)
        self._paint_bar(
            painter, QRectF(row.left(), line.bottom(), row.width(), row.height() / 7), verdict, palette
        )

    def _paint_bar(self, painter: QPainter, bar: QRectF, verdict: YesChance, palette: Palette) -> None:
        shares, colour = verdict.shares, QColor(palette.colour(colour_of(verdict.shares)))
        painter.setPen(Qt.PenStyle.NoPen)
        width, gap = bar.width() / verdict.cells, 3 if verdict.cells > 1 else 0
        for cell in range(verdict.cells):
            painter.setBrush(
                colour if cell + 0.5 < shares.yes * verdict.cells and gap else QColor(palette.line)
            )
            painter.drawRoundedRect(
                QRectF(bar.left() + cell * width, bar.top(), width - gap, bar.height()), 3, 3
            )
        if not gap and shares.yes:
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(bar.left(), bar.top(), width * shares.yes, bar.height()), 3, 3)
        if self.rolled and shares.place == self.lead:
            x = bar.left() + bar.width() * self.rolled.shares.yes
            painter.setPen(pen(palette.text, 2))
            painter.drawLine(QLineF(x, bar.top() - 4, x, bar.bottom() + 4))
            words = f"{self.rolled.gloss}: {self.rolled.number.removeprefix('about ')}"
            room = min(text_width(words, font(BODY)) + 2, bar.width())
            left = min(max(x - room / 2, bar.left()), bar.right() - room)
            write(painter, QRectF(left, bar.bottom() + 4, room, 20), words, palette.text, font(BODY))


def _most_bars(lead: Shares) -> int:
    """A few rolls spread over many bars would show only noise."""
    if isinstance(lead.source, Sample):
        return min(max(math.isqrt(lead.source.n), _FEWEST_SIMULATED_BARS), _MOST_BARS)
    return _MOST_BARS


@dataclass(frozen=True, eq=False)
class Bins:
    """The bars: first those for the `width` numbers from each of `starts` on, and then one for each word."""

    starts: NDArray[np.int64]
    width: int
    words: tuple[str, ...]

    @classmethod
    def of(cls, series: Sequence[Shares], rolled: Shares | None = None) -> "Bins":
        words = tuple(dict.fromkeys(word for one in series for word in one.words))
        least_width = max((one.width for one in (*series, rolled) if one), default=1)
        likely = np.concatenate([np.arange(0), *(one.likely for one in series)])
        if not len(likely):
            return cls(np.arange(1, 1 if words else 7), 1, words)
        low, step = int(likely.min()), max(int(np.gcd.reduce(likely - likely.min())), least_width)
        spans = [
            (likely, _MOST_BARS),
            *((one.likely, _most_bars(one)) for one in series[:1] if len(one.likely)),
        ]
        pitch = step * math.ceil(
            round_step(max((int(np.ptp(span)) // step + 1) / most for span, most in spans))
        )
        if not series[0].is_exact:
            # The lowest roll is an accident, so the bars start at round numbers.
            low -= low % pitch // step * step
        return cls(
            np.arange(low, int(likely.max()) + 1, pitch), pitch if pitch > step else least_width, words
        )

    @property
    def _word_gap(self) -> int:
        """Beside many numbers, words stand apart, so that there is room to write them."""
        return max(math.ceil(len(self.starts) / _TICKS_BESIDE_WORDS), 1) if len(self.starts) > 12 else 1

    @property
    def x(self) -> Floats:
        words = len(self.starts) - 1 + self._word_gap * np.arange(1, len(self.words) + 1)
        return np.append(np.arange(len(self.starts), dtype=float), words)

    @property
    def axis(self) -> Axis:
        values, gap = self.starts.tolist(), self._word_gap if self.words else 1
        if self.words:
            values = values[: len(values) - gap // 2 : gap]
        elif len(values) > _MOST_NAMED:
            step = math.ceil(round_step((values[-1] - values[0]) / 10))
            values = range(-(-values[0] // step) * step, values[-1] + 1, step)
        places = np.interp(values, self.starts, np.arange(len(self.starts))).tolist() if values else []
        names = dict(zip(places, map(whole_text, values), strict=True))
        for place, word in zip(self.x[len(self.starts) :].tolist(), self.words, strict=True):
            names[place] = abridged(word, _LONGEST_WORD)
        return Axis("Result", -0.5, self.x[-1] + gap / 2, names=names)

    def heights(self, one: Shares, view: View) -> Floats:
        below, ends = (
            np.append(0, one.chances.cumsum()),
            np.searchsorted(one.values, self.starts + self.width),
        )
        before = below[np.searchsorted(one.values, self.starts)]
        if view is View.AT_MOST:
            return np.asarray(below[np.searchsorted(one.values, self.starts, side="right")])
        numbers = (below[ends] if view is View.EXACTLY else below[-1]) - before
        return np.append(numbers, [one.words.get(word, 0) for word in self.words])

    def name_of(self, bar: int, view: View) -> str:
        if bar >= len(self.starts):
            return self.words[bar - len(self.starts)]
        start = int(self.starts[bar])
        if view is not View.EXACTLY:
            return view.of_target(start)
        return whole_text(start) + (f" to {whole_text(start + self.width - 1)}" if self.width > 1 else "")


class Frame(NamedTuple):
    """The axes of a chart: its bars, and a `top` that it reaches however low they are."""

    bins: Bins
    top: float = 0.0

    @classmethod
    def to_predict(cls, series: Sequence[Shares], rolled: Shares | None, view: View) -> "Frame":
        """Return axes that give no answer away, and yet have room for it, so that a sketch lines up."""
        # The usual axis leaves out unlikely results, and so tells where the likely ones are.
        bins = Bins.of(
            [one if _is_endless(one) else replace(one, likely=one.values) for one in series], rolled
        )
        if view is not View.EXACTLY and not bins.words:
            return cls(bins, _HEADROOM)
        room = max(_ROOM_TO_GUESS / len(bins.x), _ROOM_FOR_A_BELL / math.sqrt(len(bins.x)))
        # The current die's weights may be the very question, so they must not move the axis.
        peaks = [bins.heights(one, View.EXACTLY).max() for one in series if not one.source.program.die]
        return cls(bins, min(max(room, round_step(_HEADROOM * max([room / 10, *peaks]))), _HEADROOM))


def _is_endless(one: Shares) -> bool:
    """Return whether fair dice give it a tail, whose listed end is arbitrary."""
    return isinstance(one.source, Odds) and bool(one.source.tail) and not one.source.program.die


def _line_over(one: Shares, bins: Bins, y: Floats, view: View) -> list[Layer]:
    """It ends where its own chances fade."""
    likely, x = one.likely, bins.x
    reach = (bins.starts + bins.width > likely[0]) & (bins.starts <= likely[-1]) | (view is not View.EXACTLY)
    x, y = x[reach], y[reach]
    if len(bins.starts) <= _MOST_WITH_POINTS:
        return [
            layer(one.label, Style(LayerForm.POINTS, colour_of(one), symbol_of(one)), x[y > 0], y[y > 0]),
            layer(one.label, Style(LayerForm.THREADS, colour_of(one)), x, np.where(y > 0, y, np.nan)),
        ]
    # Values that cannot come are at zero, and not bridged.
    line = level_steps(x, y) if len(x) == 1 or (view is View.EXACTLY and not y.all()) else (x, y)
    return [layer(one.label, Style(LayerForm.LINE, colour_of(one), symbol_of(one)), *line)]


def _side_by_side(series: Sequence[Shares], bins: Bins) -> list[Layer]:
    """Words have no order for a line to follow, so every expression has bars."""
    layers, places = [], sorted(one.place for one in series)
    for one in sorted(series, key=lambda one: one.place):
        y = bins.heights(one, View.EXACTLY)
        bars = replace(
            layer(one.label, Style(LayerForm.BARS, colour_of(one)), bins.x, y), pitch=1.1 / len(series)
        )
        bars = replace(bars, x=bars.x + (places.index(one.place) - (len(series) - 1) / 2) * bar_width(bars))
        tops = layer(
            one.label, Style(LayerForm.POINTS, colour_of(one), symbol_of(one)), bars.x[y > 0], y[y > 0]
        )
        # The symbols come first to stand in the legend, and again to be drawn in front.
        layers += [tops, bars, tops]
    return layers


def _rolled_over(bars: Layer, rolled: Shares, y: Floats) -> Layer:
    assert isinstance(rolled.source, Sample)
    name, style = counted(rolled.source.n, "simulated roll"), Style(LayerForm.LINE, "text")
    if len(bars.x) > _MOST_WITH_POINTS:
        return layer(name, style, *level_steps(bars.x, y))
    half, x = bar_width(bars) / 2 * 1.15, bars.x[y > 0]
    return layer(
        name, style, (x[:, None] + (-half, half, np.nan)).ravel(), (y[y > 0, None] * (1, 1, np.nan)).ravel()
    )


def _with_target(lead: Shares, bars: Layer, bins: Bins, view: View, target: int, top: float) -> list[Layer]:
    """The bars that miss it are pale."""
    misses = ~view.meets(bins.starts, target)
    name = f"{view.of_target(target)}: {lead.chance_text(view.meets(lead.values, target))}"
    edge = (~misses if view is View.AT_MOST else misses).sum() - 0.5
    return [
        replace(bars, y=np.where(misses, 0, bars.y)),
        replace(bars, style=replace(bars.style, is_pale=True), y=np.where(misses, bars.y, 0)),
        layer(name, Style(LayerForm.DOTTED, "text"), [edge, edge], [0, top]),
        layer(name, Style(LayerForm.POINTS, "text", "t"), [edge], [top]),
    ]


def _caption(series: Sequence[Shares], rolled: Shares | None) -> str:
    def part(one: Shares) -> str:
        text = one_line(one.source.expression, 160)
        is_named = one.name != one_line(text)
        return f"{f'{one.name} ({text})' if is_named else text}: {abridged(one.summary, 160)}"

    samples = (one.source for one in (*series, rolled) if one and isinstance(one.source, Sample))
    return " · ".join([*map(part, series), *(one_line(sample.caption, 200) for sample in samples)])


def distribution_chart(
    series: Sequence[Shares],
    rolled: Shares | None = None,
    view: View = View.EXACTLY,
    target: int | None = None,
    frame: Frame | None = None,
) -> Chart:
    """The first of the series has the bars, and `rolled` is laid over them. Words have only one view."""
    bins, least_top = frame or Frame(Bins.of(series, rolled))
    view, target = (View.EXACTLY, None) if bins.words else (view, target)
    heights = [bins.heights(one, view) for one in series]
    seen = bins.heights(rolled, view) if rolled else np.zeros(1)
    top = max(least_top, *(_HEADROOM * min(float(y.max()), 1) for y in (*heights, seen))) or 1
    layers: list[Layer] = []
    if bins.words and len(series) > 1:
        layers = _side_by_side(series, bins)
    elif series:
        layers = [layer(series[0].label, Style(LayerForm.BARS, colour_of(series[0])), bins.x, heights[0])]
        if target is not None:
            layers = _with_target(series[0], layers[0], bins, view, target, top)
        for one, y in zip(series[1:], heights[1:], strict=True):
            layers += _line_over(one, bins, y, view) if len(one.values) else []
    if rolled and series:
        bars = next(one for one in layers if one.style == Style(LayerForm.BARS, colour_of(series[0])))
        layers.append(_rolled_over(bars, rolled, seen))
    bar_at = {round(x): bar for bar, x in enumerate(bins.x.tolist())}

    def describe(position: float) -> str:
        if not series or (bar := bar_at.get(round(position))) is None:
            return ""
        pairs = zip(series, heights, strict=True)
        shares = [f"{share_text(min(y[bar], 1))} for {one.label}" for one, y in pairs]
        shares += [f"{share_text(min(seen[bar], 1))} of the simulated rolls"] if rolled else []
        return f"{bins.name_of(bar, view)}: {'; '.join(shares)}"

    per_bar = f", per {bins.width:,} values" if bins.width > 1 else ""
    up = {View.EXACTLY: per_bar, View.AT_LEAST: " of this or more", View.AT_MOST: " of this or less"}[view]
    return Chart(
        f"The odds of {listed([one.name for one in sorted(series, key=lambda one: one.place)])}",
        _caption(series, rolled),
        bins.axis,
        Axis(f"Chance{up}", 0, top, Scale.SHARE),
        tuple(layers),
        lambda: odds_table([*series, *filter(None, [rolled])]),
        describe,
        labels_bars=len(bins.x) <= _MOST_NUMBERED and (len(series) == 1 or bool(bins.words)),
        worksheet=lambda: _to_guess(series, rolled, view, target),
    )


def _to_guess(series: Sequence[Shares], rolled: Shares | None, view: View, target: int | None) -> Chart:
    """Chart the simulated rolls alone. Without any, the axes stand empty, for a prediction to be drawn."""
    if not series:
        return distribution_chart([], None, view)
    frame = Frame.to_predict(series, rolled, view)
    if rolled:
        seen = distribution_chart([rolled], None, view, frame=frame)
        y = replace(seen.y, label=seen.y.label.replace("Chance", "Share of rolls"))
        return replace(seen, title=chance_question(series, view, target), y=y, describe=None)
    empty, bins = distribution_chart([], None, view, frame=frame), frame.bins
    results = [bins.name_of(bar, view) for bar in range(len(bins.x))]
    # Bars of no height put the expressions in the legend.
    names = (layer(one.name, Style(LayerForm.BARS, colour_of(one)), bins.x[:1], [0]) for one in series)
    return replace(
        empty,
        title=chance_question(series, view, target),
        layers=(*names, invitation(empty.x, empty.y)),
        rows=lambda: [("result", "your prediction"), *((result, "") for result in results)],
    )


def _as_series(odds: Sequence[Odds], sample: Sample | None) -> tuple[list[Shares], Shares | None]:
    series = [Shares.of(one, place=place) for place, one in enumerate(odds)]
    if sample is None:
        return series, None
    if own := next((one for one in series if one.source.expression == sample.expression), None):
        return [own, *(one for one in series if one is not own)], Shares.of(sample) if sample.n else None
    return [Shares.of(sample, place=len(series)), *series], None


def odds_picture(odds: Sequence[Odds], sample: Sample | None = None) -> Figure:
    """Large numbers if all are questions of yes or no, and otherwise a chart."""
    series, rolled = _as_series(odds, sample)
    if series and all(one.kind is ResultKind.YES_OR_NO and len(one.values) for one in series):
        return YesChances.of(series, rolled)
    return distribution_chart(series, rolled)
