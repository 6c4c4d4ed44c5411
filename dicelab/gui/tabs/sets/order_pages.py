"""Three pages are about turn order: they check a set, compare other ways, and search for fair sets."""

import math
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QProgressBar

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.sampling import new_seed
from dicelab.core.text import listed, ordinal, percent
from dicelab.figures.charts.grid import Grid
from dicelab.figures.die.tray import Tray
from dicelab.figures.sets import WAYS_KEY, hands_tray, place_grid, solid_of, ways_chart
from dicelab.gui.jobs import Job, LatestJob, once
from dicelab.gui.tabs.sets.draft import Draft, SetPage
from dicelab.gui.widgets.answers import AnswerLabel, Covered
from dicelab.gui.widgets.basics import (
    STRETCH,
    Notice,
    button,
    card,
    described,
    keep_room,
    label,
    row,
    whole_box,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.offers import ListQuestion
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import LazyRows, TextTable
from dicelab.gui.widgets.transport import SpaceKey, TrayView
from dicelab.gui.workbench import Workbench
from dicelab.importing.entrants import entrants_in
from dicelab.library.set_questions import seating
from dicelab.sets.balance import MOST_PLAYERS_COMPARED, WAY_HEADINGS, Way, ways_to_order
from dicelab.sets.dice_set import DiceSet
from dicelab.sets.orders import CHECK_HEADINGS, MOST_DICE_FOR_SUBSETS, seat, subset_rows
from dicelab.sets.search import Search, can_list_all, search

_ENOUGH_SETS = 10
_TOO_MANY_PLAYERS = (
    "A search for five or more players is unlikely ever to succeed. "
    "For five, choose “Go First, 5 players” on the left."
)
_FAIR_ORDER_EXPLAINED = (
    "Each player rolls one die of the set. Nobody ever ties, and every order is equally likely."
)
_MOST_PLAYERS_FOUND = 4

_REROLLS = "Players who tie roll again among themselves. “Dice rolled” is the average, with those rerolls."
_NO_DIE_IS_LARGE_ENOUGH = (
    "No ordinary die is large enough to prevent ties: two rolls of a d60 tie 1 time in 60."
)
_MOST_IN_THE_TRAY = 6
_TRY_A_GO_FIRST_SET = "For dice that make every order equally likely, choose a Go First set on the left."


class _Checks(NamedTuple):
    finding: str
    places: Grid
    rows: list[tuple[str, ...]]
    is_fair: bool


def _tray_of(dice_set: DiceSet, rolls: list[tuple[str, str, int]]) -> Tray:
    """Return the highest rolls in the order of the dice, so that each player keeps a place and a colour."""
    seats = sorted((dice_set.names.index(die), who, value) for who, die, value in rolls[:_MOST_IN_THE_TRAY])
    hands = [(who, [solid_of(dice_set, die)]) for die, who, _ in seats]
    return hands_tray(hands, [(value,) for _, _, value in seats], new_seed())


class TiesPage(SetPage[_Checks]):
    question = "Each player rolls one of these dice. Can they tie, and is the order fair?"

    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft)
        self._key = AnswerLabel(workbench, style="muted")
        self._places = FigureCard("The chance of each place", FigureView(workbench), below=(self._key,))
        self._groups = label(style="heading", wrap=True)
        self._table = TextTable(workbench, "Groups", text_columns=range(len(CHECK_HEADINGS)))
        self._players = described(QLineEdit(), "Players", "Names, with commas between them")
        self._players.setPlaceholderText("Names, with commas between them")
        self._players.returnPressed.connect(self._seat)
        self._order, self._notice = described(label(style="figure", wrap=True), "Order", ""), Notice()
        self._question = ListQuestion()
        self._question.answered.connect(self._seat)
        roll = button("Roll for order", "Give each player a die of the set, and roll", self._seat, "primary")
        SpaceKey(roll, workbench, roll.click, lambda _amount: "Roll for order")
        self._tray = FigureCard("Tray", TrayView(workbench))
        self._tray.hide()
        self._subsets = card(self._groups, (Covered(workbench, self._table), 1))
        self._to_groups = button(
            "Groups", "Put the tray away, and check each group of players", self._put_away, "quiet"
        )
        self._tray.header.insertWidget(1, self._to_groups)
        self.arrange(
            (row((self._places, 2), (self._subsets, 2), (self._tray, 3)), 1),
            self._order,
            self._notice,
            self._question,
            row(label("Players"), (self._players, 1), roll),
        )

        workbench.look_changed.connect(self._fit_groups)
        draft.changed.connect(self._put_away)
        self._put_away()

    def _fit_groups(self) -> None:
        """The table of groups gives way to the tray, and is too fine for a class to read."""
        self._subsets.setVisible(self._tray.isHidden() and not self.workbench.hides_controls)
        self._to_groups.setHidden(self.workbench.hides_controls)

    def _put_away(self) -> None:
        self._tray.hide()
        self._order.hide()
        self._fit_groups()
        self._notice.say()

    def work_out(self, dice_set: DiceSet) -> _Checks:
        whole = seating(dice_set)
        return _Checks(
            whole.finding, place_grid(dice_set, whole), subset_rows(dice_set), whole.permutation_fair
        )

    def show_answer(self, answer: _Checks) -> None:
        self.ask(TiesPage.question)
        finding, *counts = answer.finding.split(". ")
        self.say(finding.removesuffix(".") + ".", counts[0] if answer.is_fair else _TRY_A_GO_FIRST_SET)
        self._places.view.show_figure(answer.places)
        self._key.setText(answer.places.caption)
        is_large = len(answer.places.rows) > MOST_DICE_FOR_SUBSETS
        self._groups.setText(
            f"Groups are listed for up to {MOST_DICE_FOR_SUBSETS} dice"
            if is_large
            else "For each group of players"
        )
        self._table.show_rows(CHECK_HEADINGS, answer.rows, wide=[0])

    def _seat(self) -> None:
        dice_set, text = self.draft.dice_set, self._players.text()
        self._put_away()
        with self._notice.catching(), self._question.asking_about(text) as answers:
            names, weights = entrants_in(text, answers)
            if weights:
                raise DiceError("These names have weights, which dice cannot follow. Use the Draw tab.")
            players = names or [f"Player {n + 1}" for n in range(len(dice_set.dice))]
            rolls = seat(dice_set, players)
            values = [value for _, _, value in rolls]
            places = (
                f"{ordinal(values.index(v) + 1)} {who} ({v} on {die})".replace(" ", "\u00a0")
                for who, die, v in rolls
            )
            self._order.setText("  ·  ".join(places))
            self._order.show()
            self._tray.show()
            self._fit_groups()
            self._tray.view.show_tray(_tray_of(dice_set, rolls), math.inf)
            if tied := [who for who, _, value in rolls if values.count(value) > 1]:
                self._notice.say(f"{listed(tied)} tie. A Go First set never does.")


class WaysPage(TabPage):
    question = "How often do some players tie? Can a larger die prevent it?"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, workbench.sets.changed, workbench.look_changed)
        players = whole_box("Players", "How many must be put in order", 2, MOST_PLAYERS_COMPARED, 4)
        self._table = TextTable(workbench, "Ways to order", text_columns=(0, 3))
        asking = row(label("Players"), workbench.sets.tie("players", players), STRETCH)
        key = label(WAYS_KEY, "muted", wrap=True)
        self._chart = FigureCard("Chance of a tie", ChartView(workbench), below=(key,))
        self._details = card((Covered(workbench, self._table), 1), label(_REROLLS, "muted", wrap=True))
        self.arrange(asking, (row((self._chart, 4), (self._details, 3)), 1))
        self._job = LatestJob(self)
        self._job.answered.connect(self._show)

    def show_now(self) -> None:
        self._details.setHidden(self.workbench.hides_controls)
        players = self.workbench.sets.value.players
        self._job.request(players, once(lambda: (players, ways_to_order(players))))

    def _show(self, answer: tuple[int, list[Way]]) -> None:
        players, ways = answer
        self._table.show_rows(WAY_HEADINGS, [way.texts for way in ways], wide=[0])
        self._chart.view.show_figure(ways_chart(players, ways))
        ties = f"Among {players} players, there is a tie {percent(ways[0].tie)} of the time with a d6 each"
        self.say(f"{ties}, and never with Go First dice.", _NO_DIE_IS_LARGE_ENOUGH)


class FindPage(TabPage):
    question = "Are there dice that never tie, and make every order equally likely?"

    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft.settings.changed)
        self._draft, self.found = draft, Search(3, 6)
        self._sought: tuple[int, int] | None = None
        self._players = whole_box("Players", "How many dice", 2, limits.MAX_SOUGHT_PLAYERS, 3)
        self._sides = whole_box("Sides", "The faces of each die", 1, limits.MAX_SOUGHT_SIDES, 6, "d")
        self._find = button("Find", "Start the search, or stop it", self._toggle, "primary")
        self._busy = keep_room(QProgressBar(maximum=0, textVisible=False))
        self._use = button("Use this set", "Put the selected set in the table on the left", self._take)
        self._table = TextTable(workbench, "Sets found", text_columns=range(1, limits.MAX_SOUGHT_PLAYERS + 1))
        self._table.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self._table.activated.connect(self._take)
        asking = row(
            label("Players"), self._players, label("Sides"), self._sides, self._find, STRETCH, self._use
        )
        advice = label(_TOO_MANY_PLAYERS, "muted", wrap=True)
        advice.hide()
        self._players.valueChanged.connect(lambda players: advice.setVisible(players > _MOST_PLAYERS_FOUND))
        self.arrange(card(asking, self._busy, advice), (card(Covered(workbench, self._table)), 1))
        self._job = Job(self)
        self._job.progressed.connect(self._show)
        self._job.ended.connect(self._show_activity)

    def show_now(self) -> None:
        """Search for what the settings name, unless that is unlikely ever to end."""
        if (size := self._draft.settings.value.sought) != self._sought:
            self._players.setValue(size[0])
            self._sides.setValue(size[1])
            self._start(size)
            if size[0] > _MOST_PLAYERS_FOUND:
                self._toggle()

    def _start(self, size: tuple[int, int]) -> None:
        self._sought = size
        self._draft.settings.change(sought=size)
        self._show(Search(*size))
        self._job.start(search(*size, None if can_list_all(*size) else _ENOUGH_SETS, new_seed()))
        self._show_activity()

    def _toggle(self) -> None:
        if self._job.is_running:
            self._job.cancel()
        else:
            for box in (self._players, self._sides):
                box.interpretText()
            self._start((self._players.value(), self._sides.value()))
        self._show_activity()

    def _show_activity(self) -> None:
        self._find.setText("Cancel" if self._job.is_running else "Find")
        self._find.setAccessibleName(self._find.text())
        self._busy.setVisible(self._job.is_running)

    def _show(self, found: Search) -> None:
        is_news, self.found = found.sets != self.found.sets or not found.tried, found
        self.say(found.finding, _FAIR_ORDER_EXPLAINED)
        self._use.setEnabled(bool(found.sets))
        if is_news:
            rows = LazyRows(
                len(found.sets), lambda n: [f"{n + 1:,}", *(" ".join(map(str, die)) for die in found.sets[n])]
            )
            dice = range(1, found.players + 1)
            self._table.show_rows(["Set", *(f"Die {'ABCDEF'[die - 1]}" for die in dice)], rows, wide=dice)
            self._table.selectRow(0)

    def _take(self) -> None:
        found, chosen = self.found, max(self._table.currentIndex().row(), 0)
        self._draft.choose(DiceSet(found.sets[chosen], name=f"Found: {found.players} d{found.sides}"))
