"""Joins the worksheet to the window: every edit is a step for Undo, and the answers come from a job."""

from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from dicelab.gui.jobs import LatestJob
from dicelab.gui.workbench import Workbench
from dicelab.odds.worksheet.answers import Answers, Request, Worksheet, work_out
from dicelab.odds.worksheet.rewrites import Naming
from dicelab.odds.worksheet.settings import Example, OddsSettings, Rule, with_numbers

TYPING_MS = 250


class RuleList(QObject):
    """It emits `changed` with every edit and every answer."""

    changed = Signal()
    sweep_wanted = Signal(bool)

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        self.workbench, self.settings = workbench, workbench.odds
        self._answers = Answers()
        self._is_typing = False
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._ask)
        self._job = LatestJob(self)
        self._job.answered.connect(self._take)
        self._is_watched = False
        for changed in (self.settings.changed, workbench.die_changed):
            changed.connect(self._follow)

    @property
    def sheet(self) -> Worksheet:
        answers = self._answers.without_fairness() if self.workbench.hides_answer else self._answers
        return Worksheet(self.settings.value, self.workbench.die, answers)

    def watch(self, is_watched: bool) -> None:
        """Nothing is worked out for a tab that is out of sight."""
        self._is_watched = is_watched
        self._follow()

    def _follow(self) -> None:
        if self._is_typing:
            self._typing.start()
        else:
            self._ask()
        self.changed.emit()

    def _ask(self) -> None:
        if self._is_watched:
            request = Request.of(self.settings.value, self.workbench.die)
            self._job.request(request, work_out(request))

    def _take(self, answers: Answers) -> None:
        self._answers = answers
        self.changed.emit()

    def _step(self, action: str, after: OddsSettings, gesture: object = None) -> None:
        def show(state: tuple[tuple[Rule, ...] | None, int]) -> None:
            self.settings.change(rules=state[0], chosen=state[1])

        if after.listed != (before := self.settings.value).listed:
            self.workbench.step(
                action, show, (before.rules, before.chosen), (after.rules, after.chosen), gesture
            )

    def type(self, index: int, text: str, gesture: object) -> None:
        self._is_typing = True
        try:
            self._step("typing", self.settings.value.rewritten(index, text=text), gesture)
        finally:
            self._is_typing = False

    def reread(self, index: int, text: str, dialect: str | None) -> None:
        self._step("change of reading", self.settings.value.rewritten(index, text=text, dialect=dialect))

    def rename(self, index: int, name: str) -> None:
        self._step("renaming", self.settings.value.edited(index, name=name, is_example=False), (self, index))

    def compare(self, index: int, is_compared: bool) -> None:
        self._step(
            "showing" if is_compared else "hiding", self.settings.value.edited(index, is_compared=is_compared)
        )

    def draw_outputs(self, index: int, titles: list[str]) -> None:
        self._step("choice of outputs", self.settings.value.edited(index, outputs=tuple(titles)))
        self.choose(index)

    def choose(self, index: int) -> None:
        if index in self.settings.value.compared:
            self.settings.change(chosen=index)

    def add(self) -> None:
        self._step("new expression", self.settings.value.with_new_rule())

    def remove(self, index: int) -> None:
        self._step("removal", self.settings.value.without_rule(index))

    def show_example(self, example: Example) -> None:
        after = self.settings.value.with_example(example)
        self.settings.change(numbers=after.numbers, target=after.target, swept_across="")
        self._step("choice of an example", after)
        self.sweep_wanted.emit(example.is_swept)

    def choose_contest(self, indexes: list[int]) -> None:
        self._step("choice of a contest", self.settings.value.with_contest(indexes))

    def name_number(self, index: int, naming: Naming) -> None:
        """Give one of an expression's numbers a name, and sweep that."""
        numbers = with_numbers([naming.number], self.settings.value.numbers)
        self.settings.change(numbers=numbers, swept=naming.number.name, swept_across="")
        self._step("naming of a number", self.settings.value.rewritten(index, text=naming.text))

    def set_numbers(self, *names: str, **fields: Any) -> None:
        """Change these fields of the named numbers. A name that has no value yet gets one."""
        guesses = [number for one in self.sheet.shown for number in one.answer.guesses]
        self.settings.change(numbers=self.settings.value.numbers_with(names, guesses, **fields))

    def sweep(self, name: str) -> None:
        """Sweep the name, along with one that is swept already. Every name that lacks a value gets one."""
        programs, first = [one.answer.program for one in self.sheet.shown], self.settings.value.swept
        is_second = any(name in one.missing and first in dict(one.values) for one in programs)
        self.set_numbers(name, *(other for one in programs for other in one.missing))
        self.settings.change(**{"swept_across" if is_second else "swept": name})
        self.sweep_wanted.emit(True)
