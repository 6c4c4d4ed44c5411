"""The charts of unbiasing, the card to print, and the square that shows why the method works for a coin."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dicelab.core.die import Die, disguised
from dicelab.core.rolling import unit_of
from dicelab.core.text import abridged, approximate, exact, listed, log10, percent, plural_of
from dicelab.figures.charts.chart import Chart, count_chart
from dicelab.figures.charts.layers import Axis, Layer, LayerForm, Scale, Style, layer
from dicelab.figures.drawing import BODY, CENTRE, LARGE, SMALL, font, pen, text_width, write, write_wrapped
from dicelab.figures.page import Page
from dicelab.figures.palette import Palette
from dicelab.figures.questions import invitation
from dicelab.shapes.dice import die_title
from dicelab.store.tables import Table
from dicelab.unbias.cost import Speed, Yield
from dicelab.unbias.methods import METHODS, VON_NEUMANN
from dicelab.unbias.quick import CARDS, Card
from dicelab.unbias.race import RaceSeries
from dicelab.unbias.von_neumann import TrialSeries

HOW_MANY_ACCEPTED = "What share of the trials will be accepted in the long run?"
HOW_MANY_ROLLS = "How many rolls will each fair result take, on average?"

_CURVES: tuple[tuple[str | int, str], ...] = (("accent", "o"), (2, "s"), (3, "t1"))
_LIMIT_LABEL = "Least possible"
_MOST_SIDES_CHARTED, _TOP_POWER = 20, 10

CARD_PAGE = Page(2970, 2100, dpi=254, margin=48)
_CARD_WIDTH, _CARD_HEIGHT, _GAP, _ROW, _ROW_HEADING = 370, 428, 14, 26, 82
_PLACES = {
    2: ("lower", "higher"),
    3: ("lowest", "middle", "highest"),
    4: ("lowest", "2nd lowest", "2nd highest", "highest"),
    5: ("lowest", "2nd lowest", "middle", "2nd highest", "highest"),
}
_EXAMPLES = {3: (4, 6, 1), 5: (5, 2, 6, 1, 3)}
_COSTED_SIDES = (6, 10, 20)
_LARGEST_DENOMINATOR = 20
_KEY_LINE, _LABEL_ROOM = 21, 40


def input_histogram(series: TrialSeries | RaceSeries, is_secret: bool = False) -> Chart:
    die = disguised(series.die) if is_secret else series.die
    chart = count_chart(
        f"{die_title(die)}: the rolls that go in",
        series.caption,
        values=die.values,
        marks=die.marks,
        counts=series.input_counts,
        fair=np.full(die.sides, 1 / die.sides),
        true=np.array(die.probabilities, dtype=float) if len(set(die.probabilities)) > 1 else None,
        unit=plural_of(unit_of(die, 1)),
        shares=True,
        colour="muted",
        secret=is_secret,
        has_range=False,
    )
    return replace(chart, worksheet=lambda: input_histogram(series, is_secret=True))


def output_histogram(series: TrialSeries | RaceSeries, top: float, lane: int = 0) -> Chart:
    """Chart the results. `top` is the height of another chart's axis, so the two can be compared by eye."""
    if isinstance(series, TrialSeries):
        method, counts = VON_NEUMANN, series.counts
        values, marks = series.die.values, series.die.marks
    else:
        method, counts = series.lanes[lane].method, series.lanes[lane].counts
        values, marks = tuple(series.result_marks), tuple(series.result_marks.values())
    chart = count_chart(
        f"{die_title(series.die)}: the results of {METHODS[method].phrase}",
        series.caption,
        values=values,
        marks=marks,
        counts=counts,
        fair=np.full(len(values), 1 / len(values)),
        unit="results",
        shares=True,
        least_top=top,
    )

    def worksheet() -> Chart:
        secret = replace(series, die=disguised(series.die))
        return output_histogram(secret, input_histogram(series, is_secret=True).y.high, lane)

    return replace(chart, worksheet=worksheet)


def _heights(one: Yield) -> list[float]:
    slowest = one.von_neumann.rolls_per_result
    return [log10(slowest) if slowest else math.inf, *map(math.log10, one[1:])]


def _is_charted(one: Yield) -> bool:
    return 2 <= one.von_neumann.sides <= _MOST_SIDES_CHARTED and _heights(one)[0] < _TOP_POWER


def cost_chart(fair: Sequence[Yield], current: Yield, speed: Speed) -> Chart:
    """Chart rolls per result by every method, up to the d20. Dice that would dwarf the rest go in a note."""
    charted = [one for one in fair if _is_charted(one)]
    x = [one.von_neumann.sides for one in charted]
    *curves, limit = np.array([_heights(one) for one in charted]).T
    layers = []
    for method, curve, look in zip(METHODS.values(), curves, _CURVES, strict=True):
        layers += [
            layer(method.title, Style(LayerForm.POINTS, *look), x, curve),
            layer(method.title, Style(LayerForm.LINE, look[0]), x, curve),
        ]
    layers.append(layer(_LIMIT_LABEL, Style(LayerForm.DOTTED, "text"), x, limit))
    own = current.von_neumann
    if _is_charted(current):
        layers.append(
            layer(own.name, Style(LayerForm.POINTS, "contrast", "d"), [own.sides], _heights(current)[:1])
        )
    beyond = {one.von_neumann.name: one.von_neumann for one in (*fair, current) if not _is_charted(one)}
    prices = {name: cost.rolls_per_result for name, cost in beyond.items()}
    lines = (f"{abridged(name, 20)}: {approximate(p, 2) if p else '∞'} rolls" for name, p in prices.items())
    note = "\n".join(["Far above this chart:", *lines])
    corner = (np.array([2.0]), np.array([_TOP_POWER - 0.1]))
    layers.append(Layer("", Style(LayerForm.NOTES, "accent"), *corner, texts=(note,)))

    def rows() -> Table:
        heading = ("die", "sides", "share discarded", "rolls per result", f"wait at {speed.name}")
        table: list[Sequence[str | int | float]] = [(*heading, "quick", "thrifty", "least possible")]
        for one in (*fair, current):
            cost, others = one.von_neumann, (one.quick, one.thrifty, one.limit)
            rolls = exact(cost.rolls_per_result) if cost.rolls_per_result else "never"
            table.append((cost.name, cost.sides, exact(cost.discard), rolls, cost.wait_text(speed), *others))
        return table

    def describe(position: float) -> str:
        one = min(charted, key=lambda one: abs(one.von_neumann.sides - position))
        prices = (
            f"{method.title} {text}" for method, text in zip(METHODS.values(), one.texts[1:], strict=False)
        )
        return f"{one.von_neumann.name}, in rolls for each result: {', '.join(prices)}"

    across = Axis("Sides of the die", 1.2, _MOST_SIDES_CHARTED + 0.6)
    up = Axis("Rolls per result", -0.3, _TOP_POWER, Scale.LOG)

    def worksheet() -> Chart:
        blank: Table = [("sides", "rolls per result"), *((sides, "") for sides in x)]
        return Chart(
            "How many rolls does one fair result take?",
            "",
            across,
            up,
            (invitation(across, up),),
            lambda: blank,
        )

    return Chart(
        "What a fair result costs",
        "The average number of rolls for one result from a fair die, by each method.",
        across,
        up,
        tuple(layers),
        rows,
        describe,
        worksheet=worksheet,
    )


def _rules(card: Card) -> tuple[str, ...]:
    return (
        f"Roll one die exactly {card.rolls} times, and keep the order.",
        f"If any number comes twice, discard all {card.rolls} and start again. Rerolling just the repeat "
        "is biased.",
        f"Otherwise take the row for the first roll's place among all {card.rolls}, and the column for the "
        f"second roll's place among the last {card.rolls - 1}.",
    )


def _example(card: Card) -> str:
    rolls = _EXAMPLES[card.rolls]
    row, column = card.places(rolls)
    first, second = _PLACES[card.rolls][row], _PLACES[card.rolls - 1][column]
    return (
        f"Example: {', '.join(map(str, rolls))}. The {rolls[0]} is the {first} of all, and the {rolls[1]} "
        f"the {second} of the rest, so the result is {card.result(rolls)}."
    )


def _cost(card: Card) -> str:
    costs = ((sides, card.rolls_per_result([Fraction(1, sides)] * sides) or 0) for sides in _COSTED_SIDES)
    prices = listed([f"{approximate(cost)} with a d{sides}" for sides, cost in costs])
    return f"Rolls per result: {prices}; more if it is biased. The die needs {card.rolls} or more values."


@dataclass(frozen=True)
class LookupCard:
    title: str = "Fair results from any die"
    caption: str = "Exact whatever the bias, so long as the rolls are independent and the die stays the same."

    def without_answer(self) -> "LookupCard":
        return self

    def table(self) -> Table:
        rows = (
            (card.rolls, first, second, card.entry(row, column))
            for card in CARDS
            for row, first in enumerate(_PLACES[card.rolls])
            for column, second in enumerate(_PLACES[card.rolls - 1])
        )
        return [("rolls", "first roll, among all", "second roll, among the rest", "result"), *rows]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        whole = len(CARDS) * (_CARD_WIDTH + _GAP) - _GAP + 2
        zoom = min(box.width() / whole, box.height() / (_CARD_HEIGHT + 2))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(box.center().x() - zoom * whole / 2, box.top())
        painter.scale(zoom, zoom)
        for index, card in enumerate(CARDS):
            _paint_card(
                painter, QRectF(1 + index * (_CARD_WIDTH + _GAP), 1, _CARD_WIDTH, _CARD_HEIGHT), card, palette
            )
        painter.restore()


def _paint_card(painter: QPainter, box: QRectF, card: Card, palette: Palette) -> None:
    painter.setPen(pen(palette.faint, dashed=True))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 8, 8)
    rest = box.adjusted(14, 10, -14, -10)
    heading = f"A fair d{card.to} from {card.rolls} rolls of any die"
    rest.setTop(rest.top() + write_wrapped(painter, rest, heading, palette.text, font(LARGE, bold=True)) + 4)
    for number, rule in enumerate(_rules(card), start=1):
        write_wrapped(painter, rest, str(number), palette.accent, font(BODY, bold=True))
        rest.setTop(
            rest.top() + write_wrapped(painter, rest.adjusted(16, 0, 0, 0), rule, palette.text, font()) + 2
        )
    grid = QRectF(rest.left(), rest.top() + 2, rest.width(), 44 + 5 * _ROW)
    _paint_grid(painter, grid, card, palette)
    rest.setTop(grid.bottom() + 8)
    for text, colour in ((_example(card), palette.text), (_cost(card), palette.muted)):
        rest.setTop(rest.top() + write_wrapped(painter, rest, text, colour, font(SMALL)) + 3)


def _paint_grid(painter: QPainter, grid: QRectF, card: Card, palette: Palette) -> None:
    cells, bold = grid.adjusted(_ROW_HEADING - 8, 44, 0, 0), font(SMALL, bold=True)
    width, height = cells.width() / (card.rolls - 1), cells.height() / card.rolls
    write(
        painter,
        QRectF(cells.left(), grid.top(), cells.width(), 22),
        "Second roll",
        palette.text,
        bold,
        CENTRE,
    )
    write(painter, QRectF(grid.left(), grid.top() + 22, _ROW_HEADING, 22), "First roll", palette.text, bold)
    for column, name in enumerate(_PLACES[card.rolls - 1]):
        heading = QRectF(cells.left() + column * width - 2, grid.top() + 22, width + 4, 22)
        write(painter, heading, name, palette.muted, font(SMALL - 1), CENTRE)
    for row, name in enumerate(_PLACES[card.rolls]):
        top = cells.top() + row * height
        write(painter, QRectF(grid.left(), top, _ROW_HEADING, height), name, palette.muted)
        for column in range(card.rolls - 1):
            cell = QRectF(cells.left() + column * width, top, width, height)
            painter.fillRect(cell.adjusted(1, 1, -1, -1), QColor(palette.accent_wash))
            write(painter, cell, str(card.entry(row, column)), palette.text, font(LARGE, bold=True), CENTRE)


@dataclass(frozen=True)
class _TossPair:
    """Two tosses, with their part of the unit square: the first runs across, and the second down."""

    name: str
    area: QRectF
    chances: tuple[Fraction, Fraction]
    result: str

    @property
    def chance(self) -> Fraction:
        return self.chances[0] * self.chances[1]


@dataclass(frozen=True)
class CoinSquare:
    """The square shows every pair of tosses. If it `is_blank`, its parts are equal and have no numbers."""

    die: Die
    is_blank: bool = False

    def without_answer(self) -> "CoinSquare":
        return CoinSquare(self.die.with_weights((1, 1)), is_blank=True)

    @property
    def title(self) -> str:
        if self.is_blank:
            return "What is the chance of each pair of tosses?"
        return f"{die_title(self.die)}: every pair of tosses, with its chance as an area"

    @property
    def caption(self) -> str:
        if self.is_blank:
            return "Not to scale"
        first, second = (pair.name for pair in self.pairs if pair.result)
        return f"{first} and {second} are the same rectangle, turned, whatever the bias."

    @property
    def _sides(self) -> list[tuple[str, Fraction, Fraction]]:
        """Return each side's mark, where its strip starts, and its chance. Heads come first."""
        (tails, heads), (_, chance) = self.die.marks, self.die.probabilities
        return [(heads, Fraction(0), chance), (tails, chance, 1 - chance)]

    @property
    def pairs(self) -> list[_TossPair]:
        space = "" if max(map(len, self.die.marks)) == 1 and not self.die.has_numbers else ", "
        return [
            _TossPair(
                first + space + second,
                QRectF(*map(float, (x, y, p, q))),
                (p, q),
                first if first != second else "",
            )
            for (first, x, p), (second, y, q) in product(self._sides, repeat=2)
        ]

    def _number(self, chance: Fraction) -> str:
        if self.is_blank:
            return "____"
        is_simple = self.die.probabilities[0].denominator <= _LARGEST_DENOMINATOR
        return exact(chance) if is_simple else percent(chance)

    def working(self, pair: _TossPair) -> str:
        return f"{' × '.join(map(self._number, pair.chances))} = {self._number(pair.chance)}"

    def table(self) -> Table:
        rows = (
            (pair.name, "" if self.is_blank else exact(pair.chance), pair.result or "discarded")
            for pair in self.pairs
        )
        return [("tosses", "probability", "result"), *rows]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        lines = sorted(self.pairs, key=lambda pair: not pair.result)
        bold = font(BODY + 1, bold=True)
        name = max(text_width(pair.name, bold) for pair in lines) + 12
        working = max(text_width(self.working(pair), bold) for pair in lines) + 12
        key = name + working + 76
        beside = min(box.width() - key - 16, box.height()) - _LABEL_ROOM
        above = min(box.width(), box.height() - 4 * _KEY_LINE - 8) - _LABEL_ROOM
        side = max(beside, above, 20)
        if beside > above:
            left = box.center().x() - (side + _LABEL_ROOM + key + 16) / 2
            square = QRectF(left + _LABEL_ROOM, box.top() + _LABEL_ROOM - 1, side, side)
            line = QRectF(square.right() + 16, square.center().y() - 2 * _KEY_LINE, key, _KEY_LINE)
        else:
            square = QRectF(box.center().x() - (side - _LABEL_ROOM) / 2, box.top() + _LABEL_ROOM, side, side)
            line = QRectF(box.center().x() - key / 2, square.bottom() + 8, key, _KEY_LINE)
        self._paint_square(painter, square, palette)
        self._paint_edges(painter, square, palette)
        for pair in lines:
            ink, typeface = (palette.accent, bold) if pair.result else (palette.muted, font(BODY + 1))
            write(painter, line, pair.name, ink, typeface)
            write(painter, line.adjusted(name, 0, 0, 0), self.working(pair), ink, typeface)
            fate = f"gives {pair.result}" if pair.result else "discarded"
            write(painter, line.adjusted(name + working, 0, 0, 0), fate, ink, typeface)
            line.translate(0, _KEY_LINE)

    def _paint_square(self, painter: QPainter, square: QRectF, palette: Palette) -> None:
        for pair in self.pairs:
            area, side = pair.area, square.width()
            cell = QRectF(square.topLeft() + area.topLeft() * side, area.size() * side)
            painter.setPen(pen(palette.surface, 2))
            is_filled = pair.result and not self.is_blank
            painter.setBrush(QColor(palette.accent if is_filled else palette.line))
            painter.drawRect(cell)
            ink = palette.on_accent if is_filled else palette.text
            texts = [(pair.name, font(LARGE, bold=True)), (self._number(pair.chance), font(BODY))]
            fitting = [text for text in texts if text_width(*text) + 4 < cell.width()][
                : int(cell.height() // 19)
            ]
            for index, (text, typeface) in enumerate(fitting):
                top = cell.center().y() + 19 * (index - len(fitting) / 2)
                write(painter, QRectF(cell.left(), top, cell.width(), 19), text, ink, typeface, CENTRE)

    def _paint_edges(self, painter: QPainter, square: QRectF, palette: Palette) -> None:
        """Label the sides along the top, and then turned along the left."""
        side = square.width()
        for toss in ("First toss", "Second toss"):
            painter.save()
            is_turned = toss != "First toss"
            painter.translate(square.bottomLeft() if is_turned else square.topLeft())
            painter.rotate(-90 if is_turned else 0)
            write(painter, QRectF(0, -_LABEL_ROOM, side, 18), toss, palette.muted, font(SMALL), CENTRE)
            for mark, start, chance in self._sides:
                text, typeface = f"{mark}  {self._number(chance)}", font(BODY, bold=True)
                middle, width = float(start + chance / 2), text_width(text, typeface) + 2
                middle = side * (1 - middle if is_turned else middle)
                place = QRectF(min(max(middle - width / 2, 0), side - width), -21, width, 19)
                write(painter, place, text, palette.text, typeface, CENTRE)
            painter.restore()
