"""The draft is the set in hand: its cells as they were typed, and the last set that they made.

A page about it is either worked out off the window's thread, or rolls it.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QHideEvent

from dicelab.core.errors import DiceError
from dicelab.core.simulation import Subject
from dicelab.figures.sets import NamedHands, hands_tray
from dicelab.gui.autosave import Recents
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.runner import Moment, Runner
from dicelab.gui.widgets.basics import Part, column, panel
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.transport import NOT_YET_ROLLED, Transport, TrayView
from dicelab.gui.workbench import Watched, Workbench
from dicelab.sets.dice_set import OWN_SET, DiceSet, SetCells, preset_sets
from dicelab.sets.duels import Hand, Match, Rounds
from dicelab.store.set_file import LAST_SET, RECENT_SETS
from dicelab.store.settings import Playing
from dicelab.store.tables import Thrown

Answer = TypeVar("Answer")

LISTED_PAIR = "From the list in Same sums."
_NO_SET = "The table on the left is not a set yet."


class Draft(QObject):
    """The draft follows the tab's settings, so a lesson, Undo and the user change it in the same way."""

    typed = Signal()
    changed = Signal()
    picked = Signal()
    """The user has just chosen other dice."""

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench, self.settings = workbench, workbench.sets
        self.dice_set, self.problem = preset_sets()["efron"], ""
        self.cells = SetCells.of(self.dice_set)
        self.recent_sets = Recents(self, RECENT_SETS, _is_ready_made)
        workbench.watch(self.recent_sets.autosave, self.recent_sets.problem)
        self.settings.changed.connect(self._follow)
        self._follow()

    def choose(self, dice_set: DiceSet) -> None:
        earlier = self.dice_set
        if SetCells.of(dice_set) != self.cells:
            after = {"chosen": _as_setting(dice_set), "circle": 0, "pair": None, "yours": 0, "friend": None}
            self._step("change of set", after, None, is_edit=False)
        if dice_set.dice != earlier.dice:
            self.picked.emit()

    def edit(self, dice: tuple[tuple[str, ...], ...], gesture: object = None) -> None:
        """Take the edited dice, as a step for Undo. A published set that is edited is no longer that set."""
        if dice != self.cells.dice:
            edited = SetCells(OWN_SET if self.cells.credit else self.cells.name, "", dice)
            self._step("change to the set", {"chosen": edited}, gesture, is_edit=True)

    def _step(self, action: str, after: Mapping[str, object], gesture: object, is_edit: bool) -> None:
        def show(fields: Mapping[str, Any]) -> None:
            self._take(fields["chosen"], is_edit)
            self.settings.change(**fields)

        before = {name: getattr(self.settings.value, name) for name in after}
        self._workbench.step(action, show, before, after, gesture)

    def _follow(self) -> None:
        chosen = self.settings.value.chosen
        if chosen is None:
            # This waits until it is needed, as a lesson may open the tab on a set of its own.
            last, problem = LAST_SET.restore()
            if problem:
                self._workbench.warned.emit(problem)
            self._take(first := _as_setting(last or preset_sets()["efron"]), is_edit=False)
            self.settings.change(chosen=first)
        elif _cells_of(chosen) != self.cells:
            # A lesson brought this set. Editing it must not replace the user's own in the list.
            self.recent_sets.hold()
            self._take(chosen, None)

    def _take(self, chosen: str | SetCells, is_edit: bool | None) -> None:
        """Show the set. Without `is_edit` it is a lesson's, and pushes no recent set off the list."""
        before = self.dice_set, bool(self.problem)
        self.cells, self.problem = _cells_of(chosen), ""
        try:
            self.dice_set = self.cells.as_set()
        except DiceError as error:
            self.problem = str(error)
        if is_edit is not None:
            self.recent_sets.note(self.dice_set, is_edit)
        self.typed.emit()
        if (self.dice_set, bool(self.problem)) != before:
            self.changed.emit()


def _is_ready_made(dice_set: DiceSet) -> bool:
    return dice_set in preset_sets().values() or dice_set.credit == LISTED_PAIR


def _as_setting(dice_set: DiceSet) -> str | SetCells:
    return next((name for name, one in preset_sets().items() if one == dice_set), SetCells.of(dice_set))


def _cells_of(chosen: str | SetCells) -> SetCells:
    return SetCells.of(preset_sets()[chosen]) if isinstance(chosen, str) else chosen


class _DraftPage(TabPage):
    """A page shows no results while the table makes no set, as the last ones are those of other dice."""

    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft.changed, draft.settings.changed)
        self.draft, self.settings = draft, draft.settings

    def arrange(self, *picture: Part) -> None:
        self._results = panel(column(*picture))
        super().arrange(self._results)

    def show_set(self, dice_set: DiceSet) -> None:
        raise NotImplementedError

    def show_now(self) -> None:
        self._results.setHidden(bool(self.draft.problem))
        if self.draft.problem:
            self.say(_NO_SET)
            self.ask(_NO_SET)
        else:
            self.show_set(self.draft.dice_set)


class SetPage(_DraftPage, Generic[Answer]):
    """A page works its answer out once for each set, and shows it afresh when a setting changes."""

    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft)
        self._answered: tuple[DiceSet, Answer] | None = None
        self._latest_job = LatestJob(self)
        self._latest_job.answered.connect(self._take_answer)

    def work_out(self, dice_set: DiceSet) -> Answer:
        raise NotImplementedError

    def show_answer(self, answer: Answer) -> None:
        raise NotImplementedError

    def _take_answer(self, answered: tuple[DiceSet, Answer]) -> None:
        self._answered = answered
        self.refresh()

    def show_set(self, dice_set: DiceSet) -> None:
        if self._answered and self._answered[0] == dice_set:
            self._latest_job.forget()
            self.show_answer(self._answered[1])
        else:
            self._latest_job.request(dice_set, once(lambda: (dice_set, self.work_out(dice_set))))


class MatchPage(_DraftPage):
    """A page throws hands of dice against each other, in a tray and into a chart, in a run that is kept."""

    def __init__(self, workbench: Workbench, draft: Draft, runs: Watched[Playing], heading: str) -> None:
        super().__init__(workbench, draft)
        self._runner = Runner(self, workbench, runs)
        self._runner.moved.connect(self.show_moment)
        self.footer = self.transport = Transport(self._runner, is_brief=True)
        self._hands: NamedHands = ()
        self._landing: Rounds | None = None
        self.tray = FigureCard("Tray", TrayView(workbench))
        self.tray.view.clock.ended.connect(self._land)
        self.chart = FigureCard(heading, ChartView(workbench))

    def show_now(self) -> None:
        self.transport.setEnabled(not self.draft.problem)
        if self.draft.problem:
            self._runner.leave()
            self._landing = None
        super().show_now()

    def open(self, faces: Sequence[Hand], hands: NamedHands) -> None:
        """Turn to the run of the hands with these faces."""
        self._faces, self._hands, self._landing = faces, hands, None
        key = hashlib.sha256(ascii(faces).encode()).hexdigest()[:16]
        self._runner.open(Subject(key, partial(Match, faces), unit="round"))

    def show_rounds(self, rounds: Rounds) -> None:
        raise NotImplementedError

    def hideEvent(self, _event: QHideEvent) -> None:
        self._runner.leave()

    def show_moment(self, moment: Moment) -> None:
        """A single round joins the chart when its dice have landed, or when the next is thrown."""
        rounds: Rounds = moment.state
        self._land()
        self._landing = rounds
        if not (moment.seconds and moment.added == 1):
            self._land()
        run = tuple(
            Thrown(name, rounds.n, len(dice), partial(Match.replayed, self._faces, rounds, seat))
            for seat, (name, dice) in enumerate(self._hands)
        )
        tray = replace(hands_tray(self._hands, rounds.latest, rounds.seed + rounds.n), run=run)
        if moment.is_rushing:
            self.tray.view.rush(tray)
        else:
            self.tray.view.show_tray(replace(tray, note=NOT_YET_ROLLED), moment.seconds)

    def _land(self) -> None:
        if rounds := self._landing:
            self._landing = None
            self.show_rounds(rounds)
