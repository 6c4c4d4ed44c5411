"""A page about the set in hand, worked out off the window's thread."""

from functools import partial
from typing import Generic, TypeVar

from dicelab.gui.jobs import Errand, once
from dicelab.gui.tabs.sets.draft import Draft
from dicelab.gui.widgets.sections import Section
from dicelab.gui.workbench import Workbench
from dicelab.sets.dice_set import DiceSet

Answer = TypeVar("Answer")


class SetPage(Section, Generic[Answer]):
    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench)
        self.draft = draft
        self._errand = Errand(self)
        self._errand.answered.connect(self.show_answer)
        draft.changed.connect(self.refresh)

    def work_out(self, dice_set: DiceSet) -> Answer:
        raise NotImplementedError

    def show_answer(self, answer: Answer) -> None:
        raise NotImplementedError

    def show_now(self) -> None:
        self._errand.want(self.draft.dice_set, once(partial(self.work_out, self.draft.dice_set)))
