"""The page checks whether a set puts players in a fair order, and a dialog searches for sets that do."""

import math
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.sampling import new_seed
from dicelab.core.text import listed, ordinal
from dicelab.draws.chances import tie_remark
from dicelab.figures.charts.grid import Grid
from dicelab.figures.die.tray import Tray
from dicelab.figures.sets import hands_tray, place_grid, solid_of
from dicelab.gui.jobs import Job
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
    panel,
    row,
    whole_box,
)
from dicelab.gui.widgets.dialogs import FormDialog
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.offers import ListQuestion
from dicelab.gui.widgets.text_table import LazyRows, TextTable
from dicelab.gui.widgets.transport import SpaceKey, TrayView
from dicelab.gui.workbench import Workbench
from dicelab.importing.entrants import entrants_in
from dicelab.library.set_questions import seating
from dicelab.sets.dice_set import DiceSet, preset_sets
from dicelab.sets.orders import CHECK_HEADINGS, MOST_DICE_FOR_SUBSETS, seat, subset_rows
from dicelab.sets.search import Search, can_list_all, search

_ENOUGH_SETS, _MOST_IN_THE_TRAY = 10, 6
# The search has never found a set for five, and no set for more than five is published.
_MOST_PLAYERS_SOUGHT, _MOST_PLAYERS_PUBLISHED = 4, 5
_FAIR_ORDER_EXPLAINED = (
    "When each player rolls one die of such a set, nobody ties, and every order is equally likely."
)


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


class OrderPage(SetPage[_Checks]):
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
        self._go_first = button(
            "Use Go First dice", "Take a set that is fair for turn order", self._take_go_first
        )
        find = button("Find a set…", "Search for other sets that are fair for turn order", self._find)
        self._offers = panel(row(self._go_first, find, STRETCH))
        self.arrange(
            self._offers,
            (row((self._places, 2), (self._subsets, 2), (self._tray, 3)), 1),
            self._order,
            self._notice,
            self._question,
            row(label("Players"), (self._players, 1), roll),
        )

        for changed in (workbench.look_changed, workbench.hiding_changed):
            changed.connect(self._fit_groups)
        draft.changed.connect(self._put_away)
        self._put_away()

    def _fit_groups(self) -> None:
        """The table of groups gives way to the tray, and is too fine for a class to read."""
        self._subsets.setVisible(self._tray.isHidden() and not self.workbench.hides_controls)
        self._to_groups.setHidden(self.workbench.hides_controls)
        self._offers.setHidden(self.workbench.hides_controls or self.workbench.hides_answer)

    def _take_go_first(self) -> None:
        self._players.setFocus()
        players = min(len(self.draft.dice_set.dice), _MOST_PLAYERS_PUBLISHED)
        self.draft.choose(preset_sets()[f"go-first-{players}"])

    def _find(self) -> None:
        dialog = _FindDialog(self, self.workbench)
        dialog.run(lambda: self.draft.choose(dialog.chosen()))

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
        self.ask(OrderPage.question)
        finding, *counts = answer.finding.split(". ")
        self.say(
            finding.removesuffix(".") + ".", " ".join([*counts, tie_remark(len(answer.places.rows), 60)])
        )
        self._go_first.setHidden(answer.is_fair)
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


class _FindDialog(FormDialog):
    """The dialog searches anew whenever the players or the sides change."""

    def __init__(self, parent: QWidget, workbench: Workbench) -> None:
        super().__init__(parent, "Find a set", "Use this set")
        self._players = whole_box("Players", "How many dice", 2, _MOST_PLAYERS_SOUGHT, 3)
        self._sides = whole_box("Sides", "The faces of each die", 1, limits.MAX_SOUGHT_SIDES, 6, "d")
        self._finding = described(label(style="heading", wrap=True), "Finding", "")
        self._busy = keep_room(QProgressBar(maximum=0, textVisible=False))
        self._table = TextTable(workbench, "Sets found", text_columns=range(1, _MOST_PLAYERS_SOUGHT + 1))
        self._table.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self._table.doubleClicked.connect(self.confirm.click)
        asking = row(label("Players"), self._players, label("Sides"), self._sides, STRETCH)
        explained = label(_FAIR_ORDER_EXPLAINED, "muted", wrap=True)
        self.arrange(asking, self._finding, explained, self._busy, (self._table, 1))
        self.resize(860, 500)
        self._job = Job(self)
        self._job.progressed.connect(self._show)
        self._job.ended.connect(self._busy.hide)
        self.finished.connect(self._job.cancel)
        for box in (self._players, self._sides):
            box.valueChanged.connect(self._search)
        self._search()

    def _search(self) -> None:
        size = self._players.value(), self._sides.value()
        self._list(Search(*size))
        self._finding.setText("Searching…")
        self._busy.show()
        self._job.start(search(*size, None if can_list_all(*size) else _ENOUGH_SETS, new_seed()))

    def _show(self, found: Search) -> None:
        self._finding.setText(found.finding)
        if found.sets != self._found.sets:
            self._list(found)

    def _list(self, found: Search) -> None:
        self._found, dice = found, range(1, found.players + 1)
        rows = LazyRows(
            len(found.sets), lambda n: [f"{n + 1:,}", *(" ".join(map(str, die)) for die in found.sets[n])]
        )
        self._table.show_rows(["Set", *(f"Die {'ABCD'[die - 1]}" for die in dice)], rows, wide=dice)
        self._table.selectRow(0)
        self.confirm.setEnabled(bool(found.sets))

    def chosen(self) -> DiceSet:
        found, place = self._found, max(self._table.currentIndex().row(), 0)
        return DiceSet(found.sets[place], name=f"Found: {found.players} d{found.sides}")
