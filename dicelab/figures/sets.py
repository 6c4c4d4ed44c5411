"""The tables, charts and arrows of a set of dice."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import permutations

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.text import counted, exact, listed, ordinal, percent, signed
from dicelab.figures.charts.chart import Chart, level_steps
from dicelab.figures.charts.grid import Grid, OutcomeGrid, Shading, Side
from dicelab.figures.charts.layers import (
    SYMBOLS,
    Axis,
    Floats,
    Layer,
    LayerForm,
    Scale,
    Style,
    bar_axis,
    layer,
)
from dicelab.figures.charts.plot import legend_height, paint_legend
from dicelab.figures.die.tray import Toss, Tray
from dicelab.figures.drawing import BODY, CENTRE, LARGE, fill_with, font, pen, text_width, write, write_name
from dicelab.figures.palette import Palette
from dicelab.sets.balance import TIE_RULES, Balance
from dicelab.sets.dice_set import DiceSet, Faces
from dicelab.sets.duels import Circle, Duels, Hand, Rounds, arrows_of, ways_to_total
from dicelab.sets.orders import Seating
from dicelab.sets.sicherman import pair_name, standard_pair
from dicelab.shapes.colours import PRESETS, Colours, colours_of
from dicelab.shapes.dice import standard_die
from dicelab.store.tables import Table

_LONGEST_FRACTION = 7
NO_TIE_DICE = "No-tie dice"
# What the rules are called on show. The exported numbers keep the headings that scripts rely on.
RULE_NAMES = (*TIE_RULES[:2], NO_TIE_DICE, *TIE_RULES[3:])

_ARROWHEAD, _LABEL_REACH = 11, 60
_MOST_FACES_LISTED = 60

NamedHands = Sequence[tuple[str, Sequence[Die | None]]]


def _cell_text(share: Fraction, word: str = "", as_fraction: bool = True) -> str:
    """Return a chance for a cell of a `Grid`: as a fraction if that is short, and else as a percentage."""
    forms = ([exact(share)] if as_fraction and len(exact(share)) <= _LONGEST_FRACTION else []) + [
        percent(share),
        f"{round(100 * share)}%",
    ]
    return "\t".join(([f"{word} {forms[0]}"] if word else []) + forms)


def _shades(leads: Floats) -> Floats:
    """Return a shade for each lead, so that even a small one shows."""
    return np.asarray(0.8 * np.sign(leads) * np.sqrt(np.abs(leads) / (np.abs(leads).max() or 1)))


def _copies_note(duels: Duels) -> str:
    return ", with two of each die" if duels.copies == 2 else ""


def _faces_note(dice_set: DiceSet, used: Sequence[int] = ()) -> str:
    """Return the faces, without which a printed question cannot be answered, unless they are too many."""
    dice = {dice_set.names[die]: dice_set.dice[die] for die in used or range(len(dice_set.dice))}
    if sum(map(len, dice.values())) > _MOST_FACES_LISTED:
        return ""
    return " ".join(f"{name} has {', '.join(map(str, faces))}." for name, faces in dice.items())


def _unfilled(grid: Grid, dice_set: DiceSet, question: str) -> Grid:
    """Return the grid with a form of it that is left for a class to fill in."""
    empty = replace(
        grid,
        title=question,
        caption=_faces_note(dice_set),
        shades=grid.shades * 0,
        texts=lambda _row, _column: ["?"],
        numbers=lambda: [("die", *grid.columns), *((row, *[""] * len(grid.columns)) for row in grid.rows)],
    )
    return replace(grid, worksheet=lambda: empty)


def duel_grid(duels: Duels) -> Grid:
    """Return the table of wins, in which no die meets itself."""
    names, count = duels.dice_set.names, len(duels.wins)
    pairs = list(permutations(range(count), 2))

    def chances(i: int, j: int) -> tuple[Fraction, ...]:
        return duels.wins[i][j], duels.tie(i, j), duels.wins[j][i]

    def numbers() -> Table:
        rows = ((names[i], names[j], *map(exact, chances(i, j))) for i, j in pairs)
        return [("die", "against", "win", "tie", "loss"), *rows]

    # Fractions are hard to compare unless they are all simple.
    are_short = all(len(exact(duels.wins[i][j])) <= 3 for i, j in pairs)

    def texts(i: int, j: int) -> list[str]:
        win, tie, _ = chances(i, j)
        return [_cell_text(win, "", are_short)] + ([_cell_text(tie, "tie", are_short)] if tie else [])

    edges = np.array([[float(duels.edge(i, j)) for j in range(count)] for i in range(count)])
    grid = Grid(
        f"{duels.dice_set.name}: the chance to win{_copies_note(duels)}",
        "How often the die on the left beats the die above. It is ahead where the number is bold.",
        "against",
        names,
        names,
        np.where(np.eye(count), np.nan, _shades(edges)),
        texts,
        numbers,
    )
    return _unfilled(
        grid, duels.dice_set, f"How often does the die on the left beat the die above{_copies_note(duels)}?"
    )


def duel_outcomes(duels: Duels, i: int, j: int) -> OutcomeGrid | None:
    """Return every outcome of one duel, or None if they are too many to draw."""
    dice, names = duels.dice_set.dice, duels.dice_set.names
    sides, values = [], []
    for die in (i, j):
        ways = ways_to_total((dice[die],) * duels.copies)
        if len(ways) > limits.MAX_SET_FACES:
            return None
        # A single die shows each of its faces, so that the cells can be counted.
        values.append(sorted(dice[die]) if duels.copies == 1 else list(ways))
        chances = () if duels.copies == 1 else list(ways.values())
        sides.append(Side(" + ".join([names[die]] * duels.copies), list(map(str, values[-1])), chances))
    leads = np.subtract.outer(values[0], values[1])
    ends = {
        Shading.SOLID: (f"{names[i]}\t{names[i][:1]}", f"{names[i]} wins", duels.wins[i][j]),
        Shading.CORNERED: (f"{names[j]}\t{names[j][:1]}", f"{names[j]} wins", duels.wins[j][i]),
        Shading.PLAIN: ("tie\t=", "Tie", duels.tie(i, j)),
    }
    shadings = np.select([leads > 0, leads < 0], [Shading.SOLID, Shading.CORNERED], Shading.PLAIN)
    return OutcomeGrid(
        f"{duels.dice_set.name}: every outcome of {names[i]} against {names[j]}{_copies_note(duels)}",
        duels.pair_finding(i, j),
        sides[0],
        sides[1],
        lambda row, column: ends[shadings[row, column]][0],
        shadings,
        {shading: f"{words} {percent(share)}" for shading, (_, words, share) in ends.items() if share},
        dice=(_colours(duels.dice_set, i), _colours(duels.dice_set, j)),
        task="Write in each cell which die wins",
    )


def place_grid(dice_set: DiceSet, seating: Seating) -> Grid:
    places, count = seating.places, len(seating.dice)
    are_short = all(len(exact(chance)) <= _LONGEST_FRACTION for row in places for chance in row)
    headings = [ordinal(place + 1) for place in range(count)]
    excess = np.array([[float(chance * count - 1) for chance in row] for row in places])
    key = f"A bold number is above the fair 1/{count}." if excess.max() > 0 else f"1/{count} is fair."
    grid = Grid(
        f"{dice_set.name}: the chance of each place",
        key if seating.tie_free else f"{key} A shared place does not count.",
        "",
        headings,
        dice_set.names,
        _shades(excess),
        lambda die, place: [_cell_text(places[die][place], "", are_short)],
        lambda: [
            ("die", *headings),
            *((n, *map(exact, row)) for n, row in zip(dice_set.names, places, strict=True)),
        ],
    )
    return _unfilled(grid, dice_set, "How often does each die take each place?")


def sum_grid(name: str, pair: Hand, names: Sequence[str]) -> OutcomeGrid:
    """Return every sum of two dice. It marks their ties, and the sum that standard dice make most often."""
    first, second = map(sorted, pair)
    sums, usual = np.add.outer(first, second), max(map(len, pair)) + 1
    marked = {Shading.SOLID: (f"Sum {usual}", sums == usual)}
    # A cell can bear only one mark.
    if not ((ties := np.equal.outer(first, second)) & (sums == usual)).any():
        marked[Shading.CORNERED] = ("Tie", ties)
    return OutcomeGrid(
        f"{name}: every sum",
        "Each cell is as likely as any other.",
        Side(names[0], list(map(str, first))),
        Side(names[1], list(map(str, second))),
        lambda i, j: str(sums[i, j]),
        np.select([cells for _, cells in marked.values()], list(marked), Shading.PLAIN),
        {one: f"{words}: {cells.sum():,} of {sums.size:,}" for one, (words, cells) in marked.items()},
        task=f"{name}: write each sum in its cell",
    )


def _colours(dice_set: DiceSet, index: int) -> Colours:
    """Return a die's colours on every page. Some sets, such as Grime's, name their dice by them."""
    name = dice_set.names[index]
    is_colour = name.isalpha() and QColor.isValidColorName(name)
    body = QColor(name).name() if is_colour else list(PRESETS.values())[index % len(PRESETS)].body
    return colours_of(standard_die("d6").coloured(body))


@lru_cache(maxsize=16)
def solid_of(dice_set: DiceSet, index: int, body: str = "") -> Die | None:
    """Return a die of the set to throw, or None if it has too many faces for any solid."""
    try:
        return dice_set.as_die(index).coloured(body or _colours(dice_set, index).body)
    except DiceError:
        return None


def hands_tray(hands: NamedHands, thrown: Sequence[Faces], variation: int) -> Tray:
    """Return a tray with each named hand of dice, showing the faces that were `thrown`, if any."""
    trays = []
    for seat, (name, dice) in enumerate(hands):
        faces = thrown[seat] if thrown else [die.values[-1] if die else 0 for die in dice]
        first, *rest = (
            Toss(die or standard_die("d6"), (face,) if die else (), variation + 7919 * seat + 104_729 * place)
            for place, (die, face) in enumerate(zip(dice, faces, strict=True))
        )
        trays.append(Tray(first, str(sum(faces)) if thrown else "", name=name, added=tuple(rest)))
    return replace(trays[0], beside=tuple(trays[1:]))


def _tally_chart(
    title: str,
    rounds: Rounds,
    x: Axis,
    layers: Sequence[Layer],
    table: Table,
    question: str,
    faces: str,
) -> Chart:
    """Return a chart of counts, of which the last layer and the table's last column are the answer."""

    def chart(title: str, layers: Sequence[Layer], table: Table) -> Chart:
        top = 1.15 * max(float(one.y.max()) for one in layers)
        y = (
            Axis("Rounds", 0, max(top, 2.2))
            if rounds.n
            else Axis("Share of rounds", 0, top or 1, Scale.SHARE)
        )
        caption = f"{counted(rounds.n, 'round')}, seed {rounds.seed}. {faces}".strip()
        return Chart(title, caption, x, y, tuple(layers), lambda: table, labels_bars=len(x.names or ()) <= 6)

    return replace(
        chart(title, layers, table),
        worksheet=lambda: chart(question, layers[:-1], [row[:-1] for row in table]),
    )


def score_chart(duels: Duels, players: Sequence[int], rounds: Rounds) -> Chart:
    """Return how the rounds of each player against the last have ended, and how they should."""
    *rivals, mine = players
    names, ends = duels.dice_set.names, []
    # With a friend, the bars have room only for the dice's names.
    you, me = ("You: ", "Me: ") if len(rivals) == 1 else ("", "")
    for rival, (won, tied, lost) in zip(rivals, rounds.scores, strict=True):
        ends.append((you + names[rival], f"{names[rival]} beats {names[mine]}", won, duels.wins[rival][mine]))
        if tie := duels.tie(rival, mine):
            ends.append(("Tie", f"{names[rival]} ties with {names[mine]}", tied, tie))
        ends.append((me + names[mine], f"{names[mine]} beats {names[rival]}", lost, duels.wins[mine][rival]))
    (winners, results, counts, chances), x = zip(*ends, strict=True), range(len(ends))
    layers = (
        layer("So far", Style(LayerForm.BARS, "muted"), x, counts),
        layer(
            "Expected",
            Style(LayerForm.POINTS, "contrast", "d"),
            x,
            [float(c) * (rounds.n or 1) for c in chances],
        ),
    )
    table: Table = [("result", "rounds", "chance"), *zip(results, counts, map(exact, chances), strict=True)]
    duel = f"{listed([names[rival] for rival in rivals])} against my {names[mine]}"
    title = f"{duels.dice_set.name}: {duel}{_copies_note(duels)}"
    axis = bar_axis("Who won", winners)
    question = f"{title}. Who will win more often?"
    return _tally_chart(title, rounds, axis, layers, table, question, _faces_note(duels.dice_set, players))


def sums_chart(name: str, pair: Hand, rounds: Rounds) -> Chart:
    """Return the sums that a pair and standard dice have made, against what standard dice should."""
    standard, usual = pair_name(pair), ways_to_total(standard_pair(pair))
    totals = sorted(usual | ways_to_total(pair))
    x, outcomes = np.arange(len(totals), dtype=float), sum(usual.values())
    counts = [[tally[total] for total in totals] for tally in rounds.totals]
    chances = [Fraction(usual.get(total, 0), outcomes) for total in totals]
    expected = np.array(chances, dtype=float) * (rounds.n or 1)
    layers = (
        replace(layer(name, Style(LayerForm.BARS, "accent"), x - 0.21, counts[0]), pitch=0.5),
        replace(
            layer(f"Standard {standard}", Style(LayerForm.BARS, "contrast"), x + 0.21, counts[1]), pitch=0.5
        ),
        layer(f"Fair {standard}", Style(LayerForm.DASHES, "text"), *level_steps(x, expected)),
    )
    table: Table = [
        ("sum", name, standard, f"chance with {standard}"),
        *zip(totals, *counts, map(exact, chances), strict=True),
    ]
    axis, question = (
        bar_axis("Sum", list(map(str, totals))),
        "Can you tell the two pairs apart by their sums?",
    )
    return _tally_chart(
        f"{name} against {standard}: the sums",
        rounds,
        axis,
        layers,
        table,
        question,
        _faces_note(DiceSet(pair)),
    )


def balance_chart(balance: Balance) -> Chart:
    x = [contest.modifier for contest in balance.contests]
    wins = np.array([[np.nan if w is None else float(w) for w in c.wins] for c in balance.contests]).T
    layers = []
    for index, (rule, y) in enumerate(zip(RULE_NAMES, wins, strict=True)):
        known = np.isfinite(y)
        layers += [
            layer("", Style(LayerForm.LINE, index), x, y),
            layer(rule, Style(LayerForm.POINTS, index, SYMBOLS[index]), np.array(x)[known], y[known]),
        ]

    def numbers() -> Table:
        rows: list[tuple[str | int, ...]] = [
            (c.modifier, *("" if share is None else exact(share) for share in (*c.wins, c.tie, c.rerolls)))
            for c in balance.contests
        ]
        return [("modifier", *(rule.lower() for rule in TIE_RULES), "tie", "rerolls saved"), *rows]

    low, high = float(np.nanmin(wins)), float(np.nanmax(wins))
    return Chart(
        f"{balance.attacker} against {balance.defender}: the attacker's chance under each rule for ties",
        balance.finding,
        Axis("Modifier to the attacker", x[0] - 0.3, x[-1] + 0.3, names={m: signed(m) for m in x}),
        Axis("Attacker wins", low - 0.03, high + 0.03, Scale.SHARE),
        tuple(layers),
        numbers,
    )


@dataclass(frozen=True, eq=False)
class Arrows:
    """Who beats whom, on a ring in the order of `circle`. Arrows that are reversed in `before` are marked."""

    duels: Duels
    circle: Circle
    before: Duels | None = None
    is_question: bool = False

    def without_answer(self) -> "Arrows":
        """Return the ring alone, for a class to draw the arrows in."""
        undecided = replace(self.duels, wins=tuple((Fraction(),) * len(row) for row in self.duels.wins))
        return Arrows(undecided, (), is_question=True)

    @property
    def title(self) -> str:
        return f"{self.duels.dice_set.name}: who beats whom{_copies_note(self.duels)}"

    @property
    def caption(self) -> str:
        if self.is_question:
            return f"Draw an arrow from each die to those that it beats. {_faces_note(self.duels.dice_set)}"
        return f"An arrow points from the winner. {self.duels.finding(self.circle)}"

    def table(self) -> Table:
        names, wins = self.duels.dice_set.names, self.duels.wins
        return [
            ("die", "beats", "chance"),
            *((names[i], names[j], exact(wins[i][j])) for i, j in self.duels.arrows),
        ]

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        duels, names, picked = self.duels, self.duels.dice_set.names, arrows_of(self.circle)
        turned = [(i, j) for i, j in duels.arrows if self.before and self.before.edge(i, j) < 0]
        legend = [("Beats", Style(LayerForm.THREADS, "muted"))]
        legend += (
            [("The circle", Style(LayerForm.LINE, "accent"))]
            if any(arrow not in turned for arrow in picked)
            else []
        )
        legend += [("Reversed by doubling", Style(LayerForm.DASHES, "contrast"))] if turned else []
        paint_legend(painter, box, legend, palette)
        box = box.adjusted(0, legend_height(legend, box.width()) + 4, 0, -2)
        bold = font(LARGE if max(map(len, names)) <= 3 else BODY, bold=True)
        node = min(
            max(max(text_width(name, bold) for name in names) / 2 + 5, 20),
            40,
            min(box.width(), box.height()) * 0.7 / len(names),
        )
        radius = min(box.width(), box.height()) / 2 - node - 2
        if len(names) > 4 and self.circle:
            # The chances stand outside the ring, which many dice fill to the sides.
            radius = min(radius, (box.width() / 2 - _LABEL_REACH) / math.cos(math.pi / len(names)))
        ring = [*self.circle, *(die for die in range(len(names)) if die not in self.circle)]
        angles = {die: 2 * math.pi * place / len(ring) for place, die in enumerate(ring)}
        at = {die: box.center() + QPointF(math.sin(a), -math.cos(a)) * radius for die, a in angles.items()}
        for arrow in sorted(duels.arrows, key=picked.__contains__):
            colour = (
                palette.contrast if arrow in turned else palette.accent if arrow in picked else palette.muted
            )
            line = QLineF(at[arrow[0]], at[arrow[1]])
            _paint_arrow(painter, line, node + 3, colour, 3 if arrow in picked else 1, arrow in turned)
        for i, j in picked:
            if QLineF(at[i], at[j]).length() > 2 * node + 40:
                middle = (at[i] + at[j]) / 2
                outwards = QLineF(box.center(), middle).unitVector()
                spot = middle + QPointF(34 * outwards.dx(), 16 * outwards.dy())
                label = QRectF(spot.x() - 30, spot.y() - 9, 60, 18)
                write(painter, label, percent(duels.wins[i][j]), palette.text, font(LARGE), CENTRE)
        for die, centre in at.items():
            painter.setPen(pen(palette.accent if die in self.circle else palette.faint, 1.5))
            painter.setBrush(QColor(palette.accent_wash if die in self.circle else palette.surface))
            painter.drawEllipse(centre, node, node)
            label = QRectF(centre.x() - node + 2, centre.y() - 10, 2 * node - 4, 20)
            write_name(painter, label, names[die], palette.text, bold, CENTRE)


def _paint_arrow(
    painter: QPainter, line: QLineF, clearance: float, colour: str, width: float, dashed: bool
) -> None:
    along = (line.p2() - line.p1()) / max(line.length(), 1)
    aside, head = QPointF(-along.y(), along.x()), _ARROWHEAD + 1.5 * width
    tip = line.p2() - along * clearance
    painter.setPen(pen(colour, width, dashed))
    painter.drawLine(QLineF(line.p1() + along * clearance, tip - along * (head - 1)))
    fill_with(painter, colour)
    painter.drawPolygon([tip, *(tip - along * head + aside * (side * head / 2.8) for side in (1, -1))])
