"""The page sets a pair of dice against standard ones: as tables of every sum, until they are rolled.

It is about the set in hand if that is a pair, and otherwise about Sicherman's.
"""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox

from dicelab.core import limits
from dicelab.core.text import abridged, counted, one_in
from dicelab.figures.page import SQUARE_PAGE
from dicelab.figures.sets import solid_of, sum_grid, sums_chart
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.runner import Moment
from dicelab.gui.tabs.sets.draft import LISTED_PAIR, Draft, MatchPage
from dicelab.gui.widgets.basics import described, disclosure, label, panel, row, shrinkable, whole_box
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.workbench import Workbench
from dicelab.sets.dice_set import DiceSet, preset_sets
from dicelab.sets.duels import Rounds, duels
from dicelab.sets.sicherman import Pair, pair_name, sicherman_pairs, standard_pair, sums_finding
from dicelab.shapes.colours import PRESETS

_EXAMPLE = "This is an example, as the set on the left is no pair to compare."
_BACK_TO_THE_TABLES = "Reset brings back the tables."


def is_pair(dice_set: DiceSet) -> bool:
    """Return whether the set is two dice whose sums the page can show."""
    return len(dice_set.dice) == 2 and max(map(len, dice_set.dice)) <= limits.MAX_SICHERMAN_SIDES


def _pair_for(dice_set: DiceSet) -> DiceSet:
    return dice_set if is_pair(dice_set) else preset_sets()["sicherman"]


class SumsPage(MatchPage):
    question = "Do these two dice make each sum as often as standard dice do?"

    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft, workbench.sums_runs, "Sums")
        self._pairs: tuple[Pair, ...] = ()
        self._verdict = self._ties = ""
        self._sides = whole_box("Sides", "The faces of each die", 2, limits.MAX_SICHERMAN_SIDES, 6, "d")
        self._sides.valueChanged.connect(self._seek)
        self._choice = shrinkable(
            described(QComboBox(maxVisibleItems=20), "Pair", "All pairs with these sums")
        )
        self._choice.setPlaceholderText("Choose one")
        self._choice.activated.connect(lambda index: self._choose(self._pairs[index]))
        self._count, self._factors = label(), described(label(wrap=True), "Factors", "")
        self._meaning = label(style="muted", wrap=True)
        self._algebra = panel(
            disclosure("The algebra", "Why the sums are the same", self._factors, self._meaning)
        )
        self._choosing = panel(row(label("Sides"), self._sides, self._count, (self._choice, 1)))
        self._tables = [
            FigureCard(heading, FigureView(workbench), page=SQUARE_PAGE)
            for heading in ("This pair", "Standard dice")
        ]
        self._outcomes = panel(row(*((table, 1) for table in self._tables)))
        self._rolled = panel(row((self.tray, 1), (self.chart, 1)))
        self._rolled.hide()
        self.arrange(self._choosing, (self._outcomes, 1), (self._rolled, 1), self._algebra)
        self._listing = LatestJob(self)
        self._listing.answered.connect(self._list_pairs)
        self._seeking = LatestJob(self)
        self._seeking.answered.connect(lambda pairs: self._choose(pairs[0]))
        # Pairs that are found late must not replace a set that was chosen meanwhile.
        draft.changed.connect(self._seeking.forget)
        workbench.look_changed.connect(self.refresh)

    def _seek(self, sides: int) -> None:
        self._seeking.request(sides, once(partial(sicherman_pairs, sides)))

    def _choose(self, pair: Pair) -> None:
        published = preset_sets()["sicherman"]
        listed = replace(pair.as_set(), credit=LISTED_PAIR)
        if pair.is_standard:
            listed = replace(listed, name=f"Two d{len(pair.dice[0])}")
        self.draft.choose(published if pair.dice == published.dice else listed)

    def show_set(self, dice_set: DiceSet) -> None:
        shown = _pair_for(dice_set)
        sides = max(len(shown.dice[0]), 2)
        with QSignalBlocker(self._sides):
            self._sides.setValue(sides)
        self._listing.request(shown, once(lambda: (shown, sicherman_pairs(sides))))
        self._fit_controls()
        standard = standard_pair(shown.dice)
        name = f"Standard {pair_name(standard)}"
        self._tables[0].heading.setText(shown.name)
        self._tables[0].view.show_figure(sum_grid(shown.name, shown.dice, shown.names))
        self._tables[1].view.show_figure(sum_grid(name, standard, [f"d{len(die)}" for die in standard]))
        self._verdict = sums_finding(shown.dice, "These dice" if shown is dice_set else shown.name)
        tie, usual = (duels(DiceSet(dice)).tie(0, 1) for dice in (shown.dice, standard))
        ties = f"They can still tie: {one_in(tie)}, against {one_in(usual)} for standard dice."
        self._ties = ties if tie else "They never tie."
        hands = ((shown.name, shown, ""), (name, DiceSet(standard), PRESETS["Gold"].body))
        self.open(
            [shown.dice, standard],
            [(name, [solid_of(pair, die, colour) for die in (0, 1)]) for name, pair, colour in hands],
        )

    def _fit_controls(self) -> None:
        is_plain = self.workbench.hides_answer or self.workbench.hides_controls
        self._choosing.setHidden(is_plain)
        self._algebra.setHidden(is_plain or self._choice.currentIndex() < 0)

    def _list_pairs(self, found: tuple[DiceSet, tuple[Pair, ...]]) -> None:
        shown, pairs = found
        self._pairs = pairs
        faces = sorted(tuple(sorted(die)) for die in shown.dice)
        place = next((at for at, pair in enumerate(pairs) if sorted(pair.dice) == faces), -1)
        self._count.setText(f"{counted(len(pairs), 'pair')} with the sums of {pair_name(pairs[0].dice)}")
        self._choice.clear()
        for pair in pairs:
            text = "  and  ".join(abridged(" ".join(map(str, die)), 36) for die in pair.dice)
            self._choice.addItem("The standard pair" if pair.is_standard else text)
        self._choice.setCurrentIndex(place)
        self._factors.setText(pairs[place].factorisation)
        self._meaning.setText(abridged(pairs[place].factor_meanings, 280))
        self._fit_controls()

    def show_moment(self, moment: Moment) -> None:
        is_rolled = moment.state.n > 0
        self._outcomes.setHidden(is_rolled)
        self._rolled.setVisible(is_rolled)
        super().show_moment(moment)

    def show_rounds(self, rounds: Rounds) -> None:
        shown = _pair_for(self.draft.dice_set)
        seen = "" if is_pair(self.draft.dice_set) else _EXAMPLE
        if rounds.n:
            total = max(map(len, shown.dice)) + 1
            own, usual = (tally[total] for tally in rounds.totals)
            seen = (
                f"Of {counted(rounds.n, 'round')}, {own:,} had the sum {total} with this pair, "
                f"and {usual:,} with standard dice."
            )
        self.say(self._verdict, f"{seen} {_BACK_TO_THE_TABLES if rounds.n else self._ties}".strip())
        self.ask(SumsPage.question, seen)
        self.chart.view.show_figure(sums_chart(shown.name, shown.dice, rounds))
