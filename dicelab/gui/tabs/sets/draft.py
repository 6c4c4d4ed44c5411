"""The draft is the set in hand: its cells as they were typed, and the last set that they made.

A page about it is worked out off the window's thread.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from dicelab.core.errors import DiceError
from dicelab.gui.autosave import Recents
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.widgets.basics import Part, column, panel
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.workbench import Workbench
from dicelab.sets.dice_set import OWN_SET, DiceSet, SetCells, preset_sets
from dicelab.store.set_file import LAST_SET, RECENT_SETS

Answer = TypeVar("Answer")


class Draft(QObject):
    """The draft follows the tab's settings, so a lesson, Undo and the user change it in the same way."""

    typed = Signal()
    changed = Signal()
    picked = Signal()
    """The user has just chosen a set."""

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench, self.settings = workbench, workbench.sets
        self.dice_set, self.problem = preset_sets()["efron"], ""
        self.cells = SetCells.of(self.dice_set)
        last, problem = LAST_SET.restore() if self.settings.value.chosen is None else (None, "")
        self.recent_sets = Recents(self, RECENT_SETS, lambda one: one in preset_sets().values())
        workbench.watch(self.recent_sets.autosave, f"{problem} {self.recent_sets.problem}".strip())
        self._first = _as_setting(last or self.dice_set)
        self.settings.changed.connect(self._follow)
        self._follow()
        self.recent_sets.note(self.dice_set, is_edit=False)

    def choose(self, dice_set: DiceSet, gesture: object = None) -> None:
        if SetCells.of(dice_set) != self.cells:
            after = {"chosen": _as_setting(dice_set), "circle": 0, "pair": None, "yours": 0, "friend": None}
            self._step("change of set", after, gesture, is_edit=False)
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
            self.settings.change(chosen=self._first)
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


def _as_setting(dice_set: DiceSet) -> str | SetCells:
    return next((name for name, one in preset_sets().items() if one == dice_set), SetCells.of(dice_set))


def _cells_of(chosen: str | SetCells) -> SetCells:
    return SetCells.of(preset_sets()[chosen]) if isinstance(chosen, str) else chosen


class SetPage(TabPage, Generic[Answer]):
    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft.changed)
        self.draft = draft
        self._latest_job = LatestJob(self)
        self._latest_job.answered.connect(self._take_answer)

    def arrange(self, *picture: Part) -> None:
        self._results = panel(column(*picture))
        super().arrange(self._results)

    def work_out(self, dice_set: DiceSet) -> Answer:
        raise NotImplementedError

    def show_answer(self, answer: Answer) -> None:
        raise NotImplementedError

    def _take_answer(self, answer: Answer) -> None:
        self.show_answer(answer)
        self._results.show()

    def show_now(self) -> None:
        if self.draft.problem:
            # The last results are those of other dice than the table shows.
            self._latest_job.forget()
            self._results.hide()
            self.say("The table on the left is not a set yet.")
            return
        self._latest_job.request(self.draft.dice_set, once(partial(self.work_out, self.draft.dice_set)))
