"""A mean or a chance, against a number that is swept, or in a table for two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from dicelab.core.errors import DiceError
from dicelab.core.text import approximate, listed, whole_text
from dicelab.figures.charts.chart import Chart
from dicelab.figures.charts.grid import Grid
from dicelab.figures.charts.layers import SYMBOLS, Axis, Floats, Layer, LayerForm, Scale, Style, layer
from dicelab.figures.odds import COLOURS, colour_of, symbol_of
from dicelab.figures.questions import invitation
from dicelab.odds.exact import SweepGrid
from dicelab.odds.worksheet.shares import ResultKind, Shares, Swept, one_line, share_text
from dicelab.store.tables import Cell, Table

_MOST_WITH_POINTS = 40
_PALEST_SHADE = 0.06
_ANY_NUMBER = "a number"


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    style: Style
    x: tuple[int, ...]
    y: Floats
    is_chance: bool

    def text(self, index: int) -> str:
        y = float(self.y[index])
        return share_text(min(y, 1)) if self.is_chance else approximate(round(y, 12), 4)


def _curves_of(swept: Swept, is_alone: bool) -> list[Curve]:
    first, kind = swept.first, swept.kind
    if kind is not ResultKind.WORDS:
        y = np.array([one.mean if kind is ResultKind.NUMBERS else one.yes for one in swept.shares])
        style = Style(LayerForm.POINTS, colour_of(first), symbol_of(first))
        return [Curve(first.label, style, swept.values, y, kind is ResultKind.YES_OR_NO)]
    chances = [
        one.words | ({_ANY_NUMBER: one.chances.sum()} if len(one.values) else {}) for one in swept.shares
    ]
    words = dict.fromkeys(word for one in sorted(chances, key=len, reverse=True) for word in one)
    return [
        Curve(
            one_line(word) if is_alone else f"{first.label}: {one_line(word)}",
            Style(
                LayerForm.POINTS,
                COLOURS[index % 6] if is_alone else colour_of(first),
                SYMBOLS[(index + index // 6) % 6],
            ),
            swept.values,
            np.array([one.get(word, 0) for one in chances]),
            True,
        )
        for index, word in enumerate(words)
    ]


def curves_of(sweeps: Sequence[Swept]) -> list[Curve]:
    curves = [curve for swept in sweeps for curve in _curves_of(swept, len(sweeps) == 1)]
    if len({curve.is_chance for curve in curves}) > 1:
        raise DiceError("A mean and a chance cannot share one chart. Draw these sweeps apart.")
    return curves


def _layers(curve: Curve) -> list[Layer]:
    style = curve.style
    if len(curve.x) > _MOST_WITH_POINTS:
        return [layer(curve.label, Style(LayerForm.LINE, style.colour, style.symbol), curve.x, curve.y)]
    points = layer(curve.label, style, curve.x, curve.y)
    return [points, layer(curve.label, Style(LayerForm.LINE, style.colour), curve.x, curve.y)]


def sweep_chart(sweeps: Sequence[Swept]) -> Chart:
    curves, over = curves_of(sweeps), listed(list(dict.fromkeys(swept.over for swept in sweeps)), "or")
    values = sorted({value for swept in sweeps for value in swept.values})
    is_chance = curves[0].is_chance
    what = "Chance" if is_chance else "Mean"

    def rows() -> Table:
        columns = [dict(zip(curve.x, curve.y.tolist(), strict=True)) for curve in curves]
        body: list[tuple[Cell, ...]] = [(value, *(one.get(value, "") for one in columns)) for value in values]
        return [(over, *(f"{what.lower()} of {curve.label}" for curve in curves)), *body]

    def describe(position: float) -> str:
        value = min(values, key=lambda value: abs(value - position))
        parts = (f"{one.text(one.x.index(value))} for {one.label}" for one in curves if value in one.x)
        return f"{over} = {whole_text(value)}: {'; '.join(parts)}"

    def caption(one: Shares) -> str:
        text = one_line(one.source.expression, 200)
        return text if one.label == one_line(text) else f"{one.label}: {text}"

    low, high = min(0, *(float(c.y.min()) for c in curves)), max(0, *(float(c.y.max()) for c in curves))
    margin, spare = max((values[-1] - values[0]) / 40, 0.3), 0.08 * (high - low) or 1
    names = (
        {float(value): whole_text(value) for value in values} if len(values) <= _MOST_WITH_POINTS else None
    )
    chart = Chart(
        f"{listed([swept.first.name for swept in sweeps])}, by {over}",
        " · ".join(caption(swept.first) for swept in sweeps),
        Axis(over, values[0] - margin, values[-1] + margin, names=names),
        Axis(what, low - spare if low else 0, high + spare, Scale.SHARE if is_chance else Scale.DECIMAL),
        tuple(part for curve in curves for part in _layers(curve)),
        rows,
        describe,
    )
    named = listed([f"“{swept.first.name}”" for swept in sweeps], most=4)
    # Numbers on the axis of a mean would tell how large it is.
    up = Axis(what, 0, 1, Scale.SHARE, None if is_chance else {0.0: "low", 1.0: "high"})
    blank = replace(
        chart,
        title=f"How does the {what.lower()} of {named} change with {over}?",
        y=up,
        layers=(invitation(chart.x, up),),
        rows=lambda: [(over, "your prediction"), *((value, "") for value in values)],
        describe=None,
    )
    return replace(chart, worksheet=lambda: blank)


def _lead(first: Curve, second: Curve, over: str) -> str:
    """Which of two curves is higher, if that changes at most once."""
    signs = np.where(np.isclose(first.y, second.y, rtol=1e-9, atol=0), 0, np.sign(first.y - second.y))
    leads = [(x, first if sign > 0 else second) for x, sign in zip(first.x, signs, strict=True) if sign]
    if not leads:
        return "The two are equal throughout."
    changes = [(before, after) for before, after in pairwise(leads) if before[1] is not after[1]]
    if not changes:
        return f"“{leads[0][1].label}” is {'higher throughout' if signs.all() else 'never lower'}."
    if len(changes) > 1:
        return ""
    _, (x, late) = changes[0]
    return f"“{leads[0][1].label}” leads at first, and “{late.label}” overtakes it at {over} {whole_text(x)}."


def sweep_finding(curves: Sequence[Curve], over: str) -> tuple[str, str]:
    def course(curve: Curve) -> str:
        return f"from {curve.text(0)} to {curve.text(-1)}"

    first, *rest = curves
    reach = f"As {over} goes from {whole_text(first.x[0])} to {whole_text(first.x[-1])}"
    sentence = (
        f"{reach}, the {'chance' if first.is_chance else 'mean'} of “{first.label}” goes {course(first)}."
    )
    if not rest:
        return sentence, ""
    others = f"{listed([f'“{one.label}” goes {course(one)}' for one in rest], most=4)}."
    return sentence, f"{others} {_lead(first, rest[0], over)}".strip() if len(rest) == 1 else others


def _cell_text(number: Fraction, is_mean: bool) -> str:
    """Return a cell's number, and after a tab a shorter form of it."""
    if is_mean:
        short = whole_text(round(number)) if abs(number) >= 10 else approximate(number, 2)
        return f"{approximate(number, 4)}\t{short}"
    forms = []
    for step in (Fraction(1, 10), Fraction(1)):
        rounded = math.floor(100 * number / step + Fraction(1, 2)) * step
        # Rounding must not make a chance look like none, or like a certainty.
        shown = min(max(rounded, step), 100 - step) if 0 < number < 1 else rounded
        forms.append(f"{'<' * (shown > rounded)}{'>' * (shown < rounded)}{float(shown):g}%")
    return "\t".join(forms)


def shaded_table(grid: SweepGrid, name: str = "", title: str = "") -> Grid:
    """Return the table with this `title`. Without one it is the first, with any others in small print."""
    name, (down, across) = name or one_line(grid.expression), grid.names
    title, *others = [title] if title else grid.tables
    numbers = np.array(grid.tables[title], dtype=float)
    lowest, highest = np.take(grid.texts(title), [numbers.argmin(), numbers.argmax()])
    small_print = {other.removeprefix("Chance of "): grid.texts(other) for other in others}

    def lines(row: int, column: int) -> list[str]:
        rest = (f"{word} {cells[row][column]}" for word, cells in small_print.items())
        return [_cell_text(grid.tables[title][row][column], title == "Mean"), *rest]

    def rows(cells: Sequence[Sequence[Cell]]) -> Table:
        body = ((value, *row) for value, row in zip(grid.down, cells, strict=True))
        return [(f"{down} (down), {across} (across)", *grid.across), *body]

    blank = Grid(
        f"{name}: how does the {title[0].lower()}{title[1:]} change with {down} and {across}?",
        one_line(grid.expression, 200),
        across,
        list(map(whole_text, grid.across)),
        list(map(whole_text, grid.down)),
        np.zeros_like(numbers),
        lambda _row, _column: [""],
        lambda: rows([[""] * len(grid.across)] * len(grid.down)),
        down=down,
    )
    return replace(
        blank,
        title=f"{name}: the {title[0].lower()}{title[1:]}, by {down} and {across}",
        caption=f"Shaded from {lowest} to {highest} · {blank.caption}",
        shades=_PALEST_SHADE + (1 - _PALEST_SHADE) * (numbers - numbers.min()) / (np.ptp(numbers) or 1),
        texts=lines,
        numbers=lambda: rows(numbers.tolist()),
        worksheet=lambda: blank,
    )


def grid_finding(grid: SweepGrid, name: str, title: str) -> str:
    """Return a sentence on the lowest and the highest cell of one of the tables."""
    numbers, texts = np.array(grid.tables[title], dtype=float), grid.texts(title)

    def cell(index: np.intp) -> str:
        row, column = divmod(int(index), len(grid.across))
        values = zip(grid.names, (grid.down[row], grid.across[column]), strict=True)
        return f"{texts[row][column]} ({', '.join(f'{one} {whole_text(value)}' for one, value in values)})"

    subject = f"{name}: the {title[0].lower()}{title[1:]}"
    if not np.ptp(numbers):
        return f"{subject} is {texts[0][0]} throughout."
    return f"{subject} goes from {cell(numbers.argmin())} to {cell(numbers.argmax())}."
