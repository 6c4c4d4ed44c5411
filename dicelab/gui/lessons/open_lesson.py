"""The open lesson knows the step in hand, and puts the user's own work aside while it shows a screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.gui.autosave import Autosave
from dicelab.gui.lessons.screens import captured_screen, show_pages, whole_screen
from dicelab.gui.widgets.transport import SpaceKey
from dicelab.gui.workbench import Workbench
from dicelab.store.lessons import WRITTEN_LESSONS, Lesson, Screen, Step, bundled_lessons
from dicelab.store.settings import Session

_UNTITLED = "My lesson"


class _Place(NamedTuple):
    """A place in a lesson is all that Undo needs to come back to it."""

    lesson: Lesson | None = None
    at: int = 0
    screen: Screen | None = None
    """The screen that covers the user's own work."""
    is_begun: bool = False
    """The screen is that of the step in hand. It is not just after a step was captured or removed."""
    before_presses: tuple[Screen, ...] = ()


class _WrittenLessons(QObject):
    """These are the lessons that the user has written or changed, the newest first."""

    def __init__(self, parent: QObject, workbench: Workbench) -> None:
        super().__init__(parent)
        stored, problem = WRITTEN_LESSONS.restore()
        self.items = stored or ()
        self._autosave = Autosave(self, WRITTEN_LESSONS, self.items, lambda: self.items)
        workbench.watch(self._autosave, problem)

    def exchange(self, old: Lesson | None, new: Lesson | None) -> None:
        first = [new] if new and new not in bundled_lessons().values() else []
        self.items = (*first, *(one for one in self.items if one not in (old, new)))[: limits.MAX_RECENT]
        self._autosave.soon()


class OpenLesson(QObject):
    """A step covers only the die and the settings that it brings. The rest stay the user's own."""

    changed = Signal()
    turned = Signal()
    """The signal follows the showing of a screen."""

    def __init__(
        self, parent: QObject, workbench: Workbench, front: Callable[[], tuple[str, QWidget]]
    ) -> None:
        """Follow the tab in front, which `front` gives with its title."""
        super().__init__(parent)
        self.workbench, self._front = workbench, front
        self._place, self._visit = _Place(), object()
        self._as_left: dict[int, _Place] = {}
        self._own_parts: dict[str, Any] = {}
        self._own_die: tuple[Die, object] | None = None
        self._own_view: Screen | None = None
        workbench.hiding_changed.connect(self.changed)

    @cached_property
    def written(self) -> _WrittenLessons:
        return _WrittenLessons(self, self.workbench)

    @property
    def lesson(self) -> Lesson | None:
        return self._place.lesson

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.lesson.steps if self.lesson else ()

    @property
    def at(self) -> int:
        return self._place.at

    @property
    def step(self) -> Step:
        return self.steps[self.at]

    @property
    def is_revealed(self) -> bool:
        """Return whether the clicker, or the switch that hides answers, has revealed the step's answer."""
        if self._place.is_begun and self.step.screen.tabs.answer.is_hidden:
            return not self.workbench.hides_answer
        return len(self._place.before_presses) > len(self.step.rolls)

    @property
    def _rolls_to_come(self) -> tuple[int, ...]:
        return self.step.rolls[len(self._place.before_presses) :]

    @property
    def is_to_reveal(self) -> bool:
        return self.step.reveals and not self.is_revealed

    @property
    def next_press(self) -> str:
        """Return what the next press forward will do."""
        if not self._place.is_begun:
            return "Show this step"
        if self._rolls_to_come:
            key = SpaceKey.found_in(self._front()[1])
            return key.words(self._rolls_to_come[0]) if key else "Roll"
        if self.is_to_reveal:
            return "Reveal"
        return "Next step" if self.at + 1 < len(self.steps) else "Finish"

    @property
    def can_go_back(self) -> bool:
        return bool(self.at or self._place.before_presses)

    def without_lesson(self, session: Session) -> Session:
        """Return the session with the user's own work in place of the step's, for the next start."""
        if self._own_view is None:
            return session
        die = self._own_die[0] if self._own_die else session.die
        tabs = replace(session.tabs, **self._parts_to_give_back())
        return replace(session, die=die, tab=self._own_view.tab, tabs=tabs)

    def _parts_to_give_back(self) -> dict[str, Any]:
        """Return the settings that were put aside, with any expressions that were written meanwhile."""
        parts, now = dict(self._own_parts), self.workbench.odds.value
        if "odds" in parts:
            given = {rule.text for step in self.steps for rule in step.screen.tabs.odds.listed}
            if new := tuple(rule for rule in now.listed if rule.is_users and rule.text not in given):
                own = replace(parts["odds"], rules=parts["odds"].listed)
                parts["odds"] = own.keeping(replace(now, rules=new))
        return parts

    def _cover(self, screen: Screen | None) -> None:
        """Give back what the last screen covered, and put aside what this one does."""
        workbench = self.workbench
        present = whole_screen(workbench, *self._front())
        own_view, own_parts = self._own_view or present, vars(present.tabs) | self._parts_to_give_back()
        own_die = self._own_die or (workbench.die.without_body_odds(), workbench.lineage)
        parts = screen.parts if screen else {}
        self._own_parts = {name: own_parts[name] for name in parts}
        self._own_die = own_die if screen and screen.die else None
        self._own_view = own_view if screen else None
        die, lineage = (screen.die, None) if screen and screen.die else own_die
        settings = own_parts | parts
        # The switch comes first, because tabs change their settings when an answer is revealed.
        workbench.take_over(die, {"answer": settings["answer"]} | settings, lineage)
        self._turn_to(screen or own_view)
        self.turned.emit()

    def _turn_to(self, screen: Screen) -> None:
        self.workbench.tab_wanted.emit(screen.tab)
        show_pages(self._front()[1], screen)

    def _as_it_is_now(self, screen: Screen) -> Screen:
        """Return the screen with all that has been rolled or changed on it since it was shown."""
        now = whole_screen(self.workbench, *self._front())
        view = now if now.tab == screen.tab else screen
        return replace(view, die=screen.die and now.die, tabs=now.tabs, is_whole=screen.is_whole)

    def _take_place(self, place: _Place) -> None:
        if place.screen is not self._place.screen:
            self._cover(place.screen)
        self._place = place
        self.changed.emit()

    def _go(self, place: _Place, action: str, gesture: object) -> None:
        screen = self._place.screen
        self._place = self._place._replace(screen=screen and self._as_it_is_now(screen))
        self._as_left[self.at] = self._place
        self.workbench.step(action, self._take_place, self._place, place, gesture)

    def open(self, lesson: Lesson, at: int = 0) -> None:
        """Show a step from its start. One Undo takes back a whole series of steps."""
        if lesson != self.lesson:
            self._visit = object()
        self._go(_Place(lesson, at, lesson.steps[at].screen, is_begun=True), "lesson", self._visit)

    def show_step(self, at: int) -> None:
        if self.lesson and 0 <= at < len(self.steps):
            self.open(self.lesson, at)

    def leave(self) -> None:
        self._go(_Place(), "leaving the lesson", None)

    def forward(self) -> None:
        """Roll or reveal where the step asks for it, and otherwise go on, or after the last step leave."""
        place = self._place
        if not (place.is_begun and place.screen):
            self.show_step(self.at)
        elif self._rolls_to_come or self.is_to_reveal:
            rolls, (title, tab) = self._rolls_to_come, self._front()
            if title != self.step.screen.tab or (rolls and not SpaceKey.found_in(tab)):
                self._turn_to(self.step.screen)
            pressed = (*place.before_presses, self._as_it_is_now(place.screen))
            self._place = place._replace(before_presses=pressed)
            if rolls:
                self.workbench.roll_wanted.emit(rolls[0])
            else:
                self.workbench.hide_answer(False)
            self.changed.emit()
        elif self.at + 1 < len(self.steps):
            self.show_step(self.at + 1)
        else:
            self.leave()

    def back(self) -> None:
        """Take back the last press in this step, or else go to the step before, as it was left."""
        left = self._as_left.get(self.at - 1)
        if self._place.before_presses:
            *earlier, last = self._place.before_presses
            self._go(self._place._replace(screen=last, before_presses=tuple(earlier)), "lesson", self._visit)
        elif left and left.lesson and left.is_begun and left.lesson.steps[left.at] is self.steps[left.at]:
            self._go(left._replace(lesson=self.lesson), "lesson", self._visit)
            # Throw keeps no run, so its last throws are made again.
            if self.step.screen.tab == "Throw" and (made := self.step.rolls[: len(left.before_presses)]):
                self.workbench.roll_wanted.emit(made[-1])
        else:
            self.show_step(self.at - 1)

    def _take_edit(self, place: _Place) -> None:
        self.written.exchange(self.lesson, place.lesson)
        self._take_place(place)

    def _edit(self, action: str, steps: list[Step], gesture: object = None, **place: Any) -> None:
        lesson = Lesson(self.lesson.title if self.lesson else _UNTITLED, tuple(steps))
        after = self._place._replace(lesson=lesson, **place) if steps else _Place()
        self.workbench.step(action, self._take_edit, self._place, after, gesture)

    def rename(self, title: str) -> None:
        after = self._place._replace(lesson=Lesson(title, self.steps))
        self.workbench.step("lesson's title", self._take_edit, self._place, after, (self._visit, "title"))

    def delete(self) -> None:
        self._edit("deletion of the lesson", [])

    def add_step(self) -> None:
        """Capture the window as a new step, after the one in hand."""
        screen, steps = captured_screen(self.workbench, *self._front()), list(self.steps)
        at = self.at + 1 if steps else 0
        title = ": ".join([screen.tab, *screen.pages[-1:]])
        steps.insert(at, Step(title, screen))
        self._edit("new step", steps, at=at, is_begun=False, before_presses=())

    def recapture(self) -> None:
        """Give the step in hand the window as it is now. Its rolls go if the page has nothing to roll."""
        steps, (title, tab) = list(self.steps), self._front()
        rolls = self.step.rolls if SpaceKey.found_in(tab) else ()
        steps[self.at] = replace(self.step, screen=captured_screen(self.workbench, title, tab), rolls=rolls)
        self._edit("recapture of the step", steps, is_begun=False, before_presses=())

    @property
    def can_roll(self) -> bool:
        """Return whether the page in front has anything to roll."""
        return SpaceKey.found_in(self._front()[1]) is not None

    def change_step(self, **fields: Any) -> None:
        steps = list(self.steps)
        steps[self.at] = replace(self.step, **fields)
        self._edit("change of the step", steps, (self._visit, self.at, *fields))

    def move_step(self, by: int) -> None:
        steps = list(self.steps)
        steps.insert(self.at + by, steps.pop(self.at))
        self._edit("move of the step", steps, at=self.at + by)

    def remove_step(self) -> None:
        """Remove the step in hand, and show the next. The lesson goes with its last step."""
        steps = [*self.steps[: self.at], *self.steps[self.at + 1 :]]
        at = min(self.at, len(steps) - 1)
        screen = steps[at].screen if steps else None
        self._edit("removal of the step", steps, at=at, screen=screen, is_begun=True, before_presses=())
