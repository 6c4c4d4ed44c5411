"""Pictures of the trials of unbiasing: listed, in a lane for each method, and acted out."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import permutations
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFont, QPainter

from dicelab.core.die import Die, disguised
from dicelab.core.text import approximate, counted, exact, listed, percent, percents, plural_of
from dicelab.figures.die.tray import MOST_DICE, Toss, paint_dice, paint_floor
from dicelab.figures.drawing import (
    BODY,
    CENTRE,
    LEFT,
    RIGHT,
    SMALL,
    fill_with,
    font,
    pen,
    text_width,
    write,
)
from dicelab.figures.palette import Palette
from dicelab.figures.rolls import CHIP_GAP, CHIP_HEIGHT, Chip, Role, chip_width, paint_chips
from dicelab.shapes.bias import shave_of
from dicelab.shapes.dice import die_title
from dicelab.store.tables import Table
from dicelab.unbias.methods import METHODS, QUICK, THRIFTY, VON_NEUMANN, fair_results
from dicelab.unbias.race import Fate, Lane, RaceSeries
from dicelab.unbias.von_neumann import Trial, TrialSeries, every_trial

_ROW = 25
_TABLE_COLUMN = 150
_LONGEST_FRACTION = 9
_TOTALS_HEIGHT, _TILE_HEIGHT, _RESULTS_HEIGHT, _LABEL_WIDTH, _GAP = 44, 43, 26, 74, 14
# The shares of an acted trial's time at which its dice have landed, and at which it leaves to be counted.
_LANDED, LEAVING = 0.5, 0.72
_TIMES = {2: "twice", 3: "three times", 4: "four times", 5: "five times", 6: "six times"}
_UNFINISHED = ("not yet", "…")
# Smaller cells would blur into a tint, and a thinner strip would not show.
_SMALLEST_CELL, _THINNEST_STRIP = 4, 2
_WIDE_LANE = 860


def trial_chips(trial: Trial, room: int, die: Die) -> list[Chip]:
    """Return a trial in at most `room` chips. What is left out is never the result, nor every repeat."""
    repeats = trial.repeats
    chips = [
        (die.mark_of(value), Role.REPEAT if value in repeats else Role.SPENT if repeats else Role.PLAIN)
        for value in trial.rolls
    ]
    if trial.result is not None:
        chips[0] = (die.mark_of(trial.result), Role.RESULT)
    chips += [("", Role.AWAITED)] * (trial.sides - len(chips))
    if trial.sides <= room:
        return chips
    commonest = next(iter(repeats), None)
    pair = [position for position, value in enumerate(trial.rolls) if value == commonest][:2]
    for leading in range(room - 1, -1, -1):
        kept = sorted({*range(leading), *pair})
        shortened: list[Chip] = []
        for previous, position in zip([-1, *kept], [*kept, trial.sides], strict=True):
            shortened += [("…", Role.GAP)] * (position > previous + 1) + chips[position : position + 1]
        if len(shortened) <= room:
            break
    return shortened


def reasons(trial: Trial, die: Die) -> list[str]:
    """Return the wordings of why a trial is accepted or discarded, the fullest first."""
    if not trial.repeats:
        return [f"{'They' if die.sides == 2 else 'All'} differ, so take the first", "Take the first"]
    marks: dict[str, list[str]] = {}
    for value, times in trial.repeats.items():
        marks.setdefault(_TIMES.get(times, f"{times} times"), []).append(die.mark_of(value))
    (often, commonest), *others = marks.items()
    first = f"{listed(commonest)} came {often}{' each' if len(commonest) > 1 else ''}"
    fullest = [first, *(f"{listed(some)} {times}" for times, some in others)]
    if len(trial.repeats) == 1:
        return [first, f"{commonest[0]} {often}"]
    return [
        ", ".join(fullest),
        f"{listed([die.mark_of(value) for value in trial.repeats])} repeat",
        "Repeats",
    ]


def _first_to_fit(wordings: Iterable[str], width: float, typeface: QFont) -> str:
    return next((words for words in wordings if text_width(words, typeface) <= width), "")


def _verdict_cells(trial: Trial) -> tuple[str, int | str]:
    if trial.result is not None:
        return "accepted", trial.result
    return "discarded" if trial.is_complete else "unfinished", ""


def _highlight(painter: QPainter, row: QRectF, palette: Palette) -> None:
    fill_with(painter, palette.accent_wash)
    painter.drawRoundedRect(row.adjusted(0, 0.5, 0, -0.5), 5, 5)


@dataclass(frozen=True)
class TrialTable:
    """Every trial of a d2 or d3 with its probability. The accepted ones, all equally likely, are marked."""

    die: Die

    @property
    def title(self) -> str:
        return f"{die_title(self.die)}: all {self.die.sides**self.die.sides} possible trials"

    @property
    def caption(self) -> str:
        return f"✓ marks the accepted trials · {self.die.weights_text}"

    def table(self) -> Table:
        rolls = (f"roll {position + 1}" for position in range(self.die.sides))
        body = [(*trial.rolls, exact(p), *_verdict_cells(trial)) for trial, p in every_trial(self.die)]
        return [(*rolls, "probability", "verdict", "result"), *body]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        trials = every_trial(self.die)
        columns = 1 if self.die.sides == 2 else 3
        rows = len(trials) // columns
        # A roomy page enlarges the table, where it would otherwise leave it small in a corner.
        zoom = min(max(min(box.width() / (columns * _TABLE_COLUMN), box.height() / (rows * _ROW)), 1), 2)
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(zoom, zoom)
        box = QRectF(0, 0, box.width() / zoom, box.height() / zoom)
        width, height = (box.width() + 8) / columns, min(box.height() / rows, 1.8 * _ROW)
        as_fractions = max(len(exact(p)) for _, p in trials) <= _LONGEST_FRACTION
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, (trial, chance) in enumerate(trials):
            row = QRectF(
                box.left() + index // rows * width, box.top() + index % rows * height, width - 8, height
            )
            accepted = trial.result is not None
            if accepted:
                _highlight(painter, row, palette)
            row.adjust(4, 0, -6, 0)
            chips = trial_chips(trial, trial.sides, self.die)
            row.setLeft(paint_chips(painter, row, chips, chip_width(self.die.marks), palette) + 2)
            ink, typeface = palette.accent if accepted else palette.muted, font(BODY, bold=accepted)
            text = exact(chance) if as_fractions else approximate(chance)
            write(painter, row.adjusted(3, 0, 6, 0), f"{text} ✓" if accepted else text, ink, typeface)
        painter.restore()


@dataclass(frozen=True)
class AcceptedOrders:
    """An accepted trial for each result, as the product of its rolls' chances, which is always the same."""

    die: Die

    @property
    def title(self) -> str:
        return f"{die_title(self.die)}: an accepted trial for each result"

    @property
    def caption(self) -> str:
        return f"Each result comes first in {math.factorial(self.die.sides - 1):,} equally likely orders."

    @property
    def _orders(self) -> list[tuple[int, ...]]:
        values = self.die.values
        return [values[first:] + values[:first] for first in range(len(values))]

    def _chance(self, order: Sequence[int]) -> Fraction:
        return math.prod(map(self.die.probability_of, order), start=Fraction(1))

    def table(self) -> Table:
        rolls = (f"roll {position + 1}" for position in range(self.die.sides))
        body: Table = [(*order, exact(self._chance(order)), order[0]) for order in self._orders]
        return [(*rolls, "probability", "result"), *body]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        die, bold = self.die, font(BODY, bold=True)
        is_simple = all(chance.denominator < 100 for chance in die.probabilities)
        number = exact if is_simple else approximate
        factors = {value: number(die.probability_of(value)) for value in die.values}
        product, chip = f" = {percent(self._chance(die.values))}", round(chip_width(die.marks))
        left = die.sides * (chip + CHIP_GAP) + 2 * _GAP
        working = text_width(" × ".join(factors.values()), font(BODY))
        width = left + working + text_width(product, bold) + _GAP
        zoom = min(box.width() / width, box.height() / (die.sides * (_ROW + 3)), 2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(box.center())
        painter.scale(zoom, zoom)
        for index, order in enumerate(self._orders):
            row = QRectF(-width / 2, (index - die.sides / 2) * (_ROW + 3), width, _ROW + 1)
            _highlight(painter, row, palette)
            chips = trial_chips(Trial(index + 1, die.sides, order), die.sides, die)
            paint_chips(painter, row.adjusted(5, 0, 0, 0), chips, chip, palette)
            text = " × ".join(factors[value] for value in order)
            write(painter, row.adjusted(left, 0, 0, 0), text, palette.text, font(BODY))
            write(painter, row.adjusted(left + working, 0, 0, 0), product, palette.accent, bold)
        painter.restore()


def _paint_strip(painter: QPainter, field: QRectF, share: float, palette: Palette) -> None:
    painter.fillRect(field, QColor(palette.line))
    if share > 0:
        area = field.width() * field.height() * min(share, 1)
        width = max(area / field.height(), min(math.sqrt(area), _THINNEST_STRIP))
        painter.fillRect(QRectF(field.left(), field.top(), width, area / width), QColor(palette.accent))


def _paint_share(painter: QPainter, field: QRectF, kept: int, lost: int, palette: Palette) -> None:
    """Divide the field as `kept` to `lost`, with a cell for each while they fit, and then for each 1%."""
    total = kept + lost
    if not total:
        painter.setPen(pen(palette.faint, dashed=True))
        painter.setBrush(QColor(palette.surface))
        painter.drawRect(field)
        return
    rows = max(round(math.sqrt(total * field.height() / field.width())), 1)
    width, height = field.width() / math.ceil(total / rows), field.height() / rows
    if min(width, height) < _SMALLEST_CELL or (rows > 1 and field.height() < CHIP_HEIGHT):
        if field.height() < 2 * CHIP_HEIGHT:
            _paint_strip(painter, field, kept / total, palette)
            return
        width, height = field.width() / 20, (field.height() - SMALL) / 5
        for index in range(100):
            cell = QRectF(index // 5 * width, index % 5 * height, width - 2, height - 2)
            _paint_strip(painter, cell.translated(field.topLeft()), 100 * kept / total - index, palette)
        key = field.adjusted(0, 5 * height, -2, 2)
        write(painter, key, f"Each box is 1% of the {total:,} trials", palette.muted, align=RIGHT)
        return
    side = min(width, height)
    gap = min(side / 5, 3)
    for index in range(total):
        across, down = divmod(index, rows)
        cell = QRectF(field.left() + across * width, field.top() + down * height, width - gap, height - gap)
        painter.fillRect(cell, QColor(palette.accent if index < kept else palette.line))
        if side >= CHIP_HEIGHT:
            sign, ink = ("✓", palette.on_accent) if index < kept else ("×", palette.muted)
            write(painter, cell, sign, ink, font(min(round(side / 2), 30), bold=True), CENTRE)


class _Tile(NamedTuple):
    """Rolls that met one fate together, with the wordings of a note on it, the fullest first."""

    chips: list[Chip]
    fate: Fate
    notes: Sequence[str]


def _trial_tile(trial: Trial, die: Die) -> _Tile:
    chips = trial_chips(trial, MOST_DICE, die)
    if trial.result is not None:
        return _Tile(chips, Fate.USED, _result_notes(die.mark_of(trial.result)))
    if trial.is_complete:
        return _Tile(chips, Fate.DISCARDED, [*reasons(trial, die), "×"])
    return _Tile(chips, Fate.WAITING, _UNFINISHED)


def _result_notes(mark: str) -> list[str]:
    return [f"✓ result {mark}", f"✓ {mark}", "✓"]


def _paint_tiles(painter: QPainter, room: QRectF, tiles: Iterable[_Tile], die: Die, palette: Palette) -> None:
    """Paint as many tiles as fit, in reading order. One that is wider than the room loses its end."""
    width, left, top = round(chip_width(die.marks)), room.left(), room.top()
    across = max(int((room.width() + CHIP_GAP) // (width + CHIP_GAP)), 2)
    for chips, fate, notes in tiles:
        shown = chips if len(chips) <= across else [*chips[: across - 1], ("…", Role.GAP)]
        run = QRectF(left, top, len(shown) * (width + CHIP_GAP) - CHIP_GAP, CHIP_HEIGHT)
        if run.right() > room.right() and left > room.left():
            run.moveTo(room.left(), top := top + _TILE_HEIGHT)
            if top + _TILE_HEIGHT > room.bottom() + 1:
                return
        paint_chips(painter, run, shown, width, palette)
        is_used = fate is Fate.USED
        ink, typeface = palette.accent if is_used else palette.muted, font(SMALL, bold=is_used)
        painter.setPen(pen(ink, 2 if is_used else 1, dashed=fate is Fate.WAITING))
        painter.drawLine(QLineF(run.left() + 2, run.bottom() + 4, run.right() - 2, run.bottom() + 4))
        below = QRectF(max(run.left() - 3, room.left()), run.bottom() + 5, run.width() + 6, 17)
        write(painter, below, _first_to_fit(notes, below.width(), typeface), ink, typeface, CENTRE)
        left = run.right() + _GAP


def _paint_results(painter: QPainter, row: QRectF, marks: Sequence[str], palette: Palette) -> None:
    """Paint the results, which are given oldest first, with the newest on the left as in the Roller."""
    write(painter, row, "Results" if marks else "No results yet", palette.muted)
    if marks:
        chips = ((mark, Role.RESULT) for mark in reversed(marks))
        paint_chips(painter, row.adjusted(_LABEL_WIDTH, 0, 0, 0), chips, chip_width(marks), palette)


@dataclass(frozen=True)
class Lanes:
    """A lane for each method: the rolls used and discarded, and the last groups of them, newest first."""

    series: RaceSeries

    @property
    def title(self) -> str:
        lanes = self.series.lanes
        by = METHODS[lanes[0].method].phrase if len(lanes) == 1 else "each method"
        return f"{die_title(self.series.die)}: the last {plural_of(self.series.unit)}, as {by} takes them"

    @property
    def caption(self) -> str:
        return self.series.caption

    def without_answer(self) -> "Lanes":
        return Lanes(replace(self.series, die=disguised(self.series.die)))

    def table(self) -> Table:
        rows = ((x.method, x.rolls, x.used, x.discarded, x.waiting, x.results) for x in self.series.lanes)
        return [("method", "rolls", "used", "discarded", "waiting", "results"), *rows]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        lanes = self.series.lanes
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if len(lanes) == 1:
            results = QRectF(box.left(), box.bottom() - _RESULTS_HEIGHT, box.width(), _RESULTS_HEIGHT)
            names = self.series.result_marks
            marks = [names[result] for result in lanes[0].latest_results]
            _paint_results(painter, results, marks, palette)
            box = box.adjusted(0, 0, 0, -_RESULTS_HEIGHT)
        height = box.height() / len(lanes)
        for index, lane in enumerate(lanes):
            room = QRectF(box.left(), box.top() + index * height, box.width() - 1, height)
            self._paint_totals(painter, room, lane, palette)
            room.setTop(room.top() + _TOTALS_HEIGHT)
            _paint_tiles(painter, room, self.tiles(lane), self.series.die, palette)

    def _paint_totals(self, painter: QPainter, room: QRectF, lane: Lane, palette: Palette) -> None:
        row = QRectF(room.left(), room.top(), room.width(), 22)
        bold = font(20 if room.width() > _WIDE_LANE else BODY, bold=True)
        field = QRectF(row.left(), row.bottom(), row.width(), 16)
        _paint_share(painter, field, lane.used, lane.discarded, palette)
        discarded = f"{lane.discarded:,} discarded"
        write(painter, row, discarded, palette.muted, bold, RIGHT)
        row.setRight(row.right() - text_width(discarded, bold) - 14)
        used = f"✓ {counted(lane.used, self.series.unit)} used"
        if len(self.series.lanes) == 1:
            write(painter, row, used, palette.accent, bold)
            return
        write(painter, row, used, palette.accent, bold, RIGHT)
        price = f", one for every {lane.price} {plural_of(self.series.unit)}" if lane.results else ""
        row.setRight(row.right() - text_width(used, bold) - 14)
        write(painter, row, f"{lane.title}: {counted(lane.results, 'result')}{price}", palette.text, bold)

    def tiles(self, lane: Lane) -> Iterator[_Tile]:
        die, tape, marks = self.series.die, self.series.tape, self.series.result_marks
        first = lane.rolls - len(tape)
        for start, stop, fate, result in reversed(lane.groups):
            rolls = tape[max(start - first, 0) : stop - first]
            chips = [(die.mark_of(roll), Role.PLAIN) for roll in rolls]
            if lane.method == THRIFTY and rolls:
                pooled = f"✓ all pooled: {counted(lane.results, 'result')}"
                yield _Tile(chips[::-1], fate, [f"{pooled} so far", pooled, "✓"])
            elif lane.method == VON_NEUMANN and start >= first:
                yield _trial_tile(Trial(start // die.sides + 1, die.sides, rolls), die)
            elif lane.method == QUICK:
                chips = [("…", Role.GAP)] * (start < first) + chips
                yield _Tile(chips, fate, _UNFINISHED if result is None else _result_notes(marks[result]))


@dataclass(frozen=True)
class Reorderings:
    """Every order of a few rolls, with the fair d6 that a method makes of it."""

    method: str
    rolls: tuple[int, ...] = (1, 1, 2, 3)
    to: int = 6
    caption: str = "These orders are equally likely, whatever the bias, and each result gets as many of them."

    @property
    def title(self) -> str:
        return f"A fair d{self.to} from every order of the same rolls, by {METHODS[self.method].phrase}"

    def _outcomes(self) -> list[tuple[tuple[int, ...], list[int]]]:
        orders = sorted(set(permutations(self.rolls)))
        return [(order, fair_results(order, max(order), self.to, self.method)) for order in orders]

    def table(self) -> Table:
        headings = (f"roll {position + 1}" for position in range(len(self.rolls)))
        return [(*headings, "result"), *((*order, *results) for order, results in self._outcomes())]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        outcomes = sorted(self._outcomes(), key=lambda outcome: outcome[1])
        columns = len(outcomes) // self.to
        zoom = min(box.width() / (columns * 160), box.height() / (self.to * 30), 2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(box.topLeft())
        painter.scale(zoom, zoom)
        width, height = box.width() / zoom / columns, min(box.height() / zoom / self.to, 50)
        for index, (order, results) in enumerate(outcomes):
            down, across = divmod(index, columns)
            row = QRectF(across * width, down * height, width - 6, height - 4)
            _highlight(painter, row, palette)
            chips = [*((str(roll), Role.PLAIN) for roll in order), ("→", Role.GAP)]
            chips += [(str(result), Role.RESULT) for result in results]
            margin = (row.width() - len(chips) * (CHIP_HEIGHT + CHIP_GAP)) / 2
            paint_chips(painter, row.adjusted(margin, 0, 0, 0), chips, CHIP_HEIGHT, palette)
        painter.restore()


@dataclass(frozen=True, eq=False)
class TrialShares:
    """The shares of trials accepted and discarded, as areas, above the latest trials as they came.

    Until `progress` reaches 1, the newest is being acted out, and is not counted.
    """

    series: TrialSeries
    progress: float = 1.0
    shows_dice: bool = True
    is_rushing: bool = False

    @property
    def title(self) -> str:
        return f"{die_title(self.series.die)}: von Neumann's trials, accepted and discarded"

    @property
    def caption(self) -> str:
        return self.series.caption

    def table(self) -> Table:
        rolls = (f"roll {position + 1}" for position in range(self.series.die.sides))
        body = [(trial.number, *_verdict_cells(trial), *trial.rolls) for trial in self.series.latest]
        return [("trial", "verdict", "result", *rolls), *body]

    def without_answer(self) -> "TrialShares":
        return replace(self, series=replace(self.series, die=disguised(shave_of(self.series.die).whole)))

    @cached_property
    def newest(self) -> Trial | None:
        return next((trial for trial in reversed(self.series.latest) if trial.is_complete), None)

    @cached_property
    def toss(self) -> Toss:
        return _toss(self.series.die, self.newest, self.series.seed)

    @property
    def _under_way(self) -> Trial | None:
        return self.newest if self.progress < 1 else None

    @property
    def counts(self) -> tuple[int, int]:
        """Return how many trials are shown as accepted, and how many as discarded."""
        accepted, discarded = self.series.accepted, self.series.discarded
        if not (trial := self._under_way):
            return accepted, discarded
        return (accepted, discarded - 1) if trial.repeats else (accepted - 1, discarded)

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        die, rest = self.series.die, QRectF(box)

        def band(height: float) -> QRectF:
            rest.setTop(rest.top() + height)
            return QRectF(rest.left(), rest.top() - height, rest.width(), height)

        tray = band(0.34 * box.height() if self.shows_dice else 0)
        self._paint_counts(painter, band(min(0.12 * box.height(), 44)), palette)
        lines = min(max(int((rest.height() - _RESULTS_HEIGHT) / 2.4 // _TILE_HEIGHT), 1), 3)
        field = band(max(rest.height() - lines * _TILE_HEIGHT - _RESULTS_HEIGHT, 20)).adjusted(0, 0, 0, -8)
        _paint_share(painter, field, *self.counts, palette)
        latest = band(lines * _TILE_HEIGHT)
        trials = [trial for trial in reversed(self.series.latest) if trial != self._under_way]
        label = QRectF(latest.left(), latest.top(), _LABEL_WIDTH, CHIP_HEIGHT)
        write(painter, label, "Latest trials" if trials else "", palette.muted)
        latest.setLeft(label.right())
        _paint_tiles(painter, latest, (_trial_tile(trial, die) for trial in trials), die, palette)
        self._paint_accepted(painter, band(_RESULTS_HEIGHT), palette)
        if self.shows_dice:
            self._paint_tray(painter, tray, palette)
        if (trial := self._under_way) and self.progress > LEAVING:
            start = QPointF(tray.left() + 0.25 * tray.width(), tray.center().y())
            way = QEasingCurve(QEasingCurve.Type.InOutQuad).valueForProgress(
                (self.progress - LEAVING) / (1 - LEAVING)
            )
            row = QRectF(start + (label.topRight() - start) * way, QSizeF(latest.width(), CHIP_HEIGHT))
            paint_chips(painter, row, trial_chips(trial, MOST_DICE, die), chip_width(die.marks), palette)

    def _paint_counts(self, painter: QPainter, line: QRectF, palette: Palette) -> None:
        """Write each count above its own end of the field, as large as both can be."""
        total = sum(self.counts)
        short = [f"{n:,} {fate}" for n, fate in zip(self.counts, ("accepted", "discarded"), strict=True)]
        shares = percents([Fraction(count, total or 1) for count in self.counts])
        full = [f"{words} ({share})" if total else words for words, share in zip(short, shares, strict=True)]
        fitting = (
            (texts, font(size, bold=True))
            for texts in (full, short)
            for size in (24, 20, 17, BODY)
            if text_width("    ".join(texts), font(size, bold=True)) < line.width()
        )
        (accepted, discarded), typeface = next(fitting, (short, font(SMALL)))
        write(painter, line, accepted, palette.accent, typeface, LEFT)
        write(painter, line, discarded, palette.muted, typeface, RIGHT)

    def _paint_accepted(self, painter: QPainter, row: QRectF, palette: Palette) -> None:
        """Paint the results. The last one's trial goes beside them, as a die's latest may all be discards."""
        die = self.series.die
        trials = [trial for trial in self.series.latest_accepted if trial != self._under_way]
        if trials and die.sides > 2:
            width = round(chip_width(die.marks))
            chips = trial_chips(trials[-1], max(int(row.width() / 2 // (width + CHIP_GAP)), 2), die)
            last = row.adjusted(row.width() - len(chips) * (width + CHIP_GAP), 0, 0, 0)
            paint_chips(painter, last, chips, width, palette)
            row.setRight(last.left() - 6)
            write(painter, row, "Last accepted", palette.muted, align=RIGHT)
            row.setRight(row.right() - text_width("Last accepted", font(SMALL)) - _GAP)
        marks = [die.mark_of(trial.rolls[0]) for trial in trials]
        _paint_results(painter, row, marks, palette)

    @property
    def verdict(self) -> tuple[str, list[str]]:
        """Return what becomes of the newest trial, and the wordings of why."""
        die, trial = self.series.die, self.newest
        if trial is None or self.is_rushing:
            return "", ["Too fast to watch"] if self.is_rushing else ["Press +1 or Space"]
        return "Discard" if trial.repeats else f"Accept: {die.mark_of(trial.rolls[0])}", reasons(trial, die)

    def _paint_tray(self, painter: QPainter, tray: QRectF, palette: Palette) -> None:
        paint_floor(painter, tray, palette)
        die, trial = self.series.die, self.newest
        room = QRectF(tray.left() + 8, tray.top() + 6, 0.68 * tray.width(), tray.height() - 12)
        painter.save()
        if self.progress < _LANDED:
            painter.setClipRect(tray)
        if trial and die.sides > MOST_DICE and not self.is_rushing:
            chip = round(chip_width(die.marks))
            chips = trial_chips(trial, int(room.width() // (chip + CHIP_GAP)), die)
            paint_chips(
                painter, room, chips[: math.ceil(len(chips) * self.progress / _LANDED)], chip, palette
            )
        elif not self.is_rushing:
            painter.setOpacity(1 if trial else 0.55)
            paint_dice(painter, room, self.toss, min(self.progress / _LANDED, 1), palette, in_a_row=True)
        painter.restore()
        if self.progress >= _LANDED:
            verdict, wordings = self.verdict
            left = tray.left() if self.is_rushing else room.right()
            line = QRectF(left, tray.center().y() - (30 if verdict else 48), tray.right() - left - 4, 38)
            ink = palette.muted if trial and trial.repeats else palette.accent
            write(painter, line, verdict, ink, font(30 if line.width() > 140 else 22, bold=True), CENTRE)
            reason = _first_to_fit(wordings, line.width(), font(BODY))
            write(painter, line.translated(0, 29), reason, palette.muted, font(BODY), CENTRE)


@lru_cache(maxsize=2)
def _toss(die: Die, trial: Trial | None, seed: int) -> Toss:
    """Return the trial's toss, which is cached from one frame to the next."""
    return Toss(die, trial.rolls, seed + trial.number) if trial else Toss(die, die.values[::-1])
