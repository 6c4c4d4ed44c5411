"""A lesson is a list of steps, each with its words and a screen. docs/reference.md describes its file."""

import re
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from typing import Annotated, Any, Literal, Self, get_args

from msgspec import UNSET, Meta, Struct, UnsetType

from dicelab.core import limits
from dicelab.core.die import Die, Load
from dicelab.core.errors import DiceError
from dicelab.core.resources import resource
from dicelab.odds.worksheet.settings import OddsSettings
from dicelab.shapes.dice import die_title, standard_die
from dicelab.shapes.sizes import size_by_faces
from dicelab.store.die_file import DieFields
from dicelab.store.documents import FileFormat, Schema, value_in
from dicelab.store.kept_files import KeptFile, merged_recents
from dicelab.store.settings import TabSettings

MOST_STEPS, MOST_PRESSES = 100, 10
LONGEST_TITLE, LONGEST_TEXT = 80, 300
_MOST_BYTES = MOST_STEPS * limits.MAX_DIE_FILE_BYTES

TabTitle = Literal["Shapes", "Roller", "Unbias", "Odds", "Test", "Throw", "Sets", "Draw"]
_TABS_WITHOUT_THE_DIE = ("Test", "Sets", "Draw")
# The fields of `TabSettings` that each tab shows. Test and Draw show private records, which no step holds.
_PARTS = {
    "Shapes": ("shapes",),
    "Roller": ("roller", "roller_runs"),
    "Unbias": ("unbias", "unbias_runs"),
    "Odds": ("odds", "odds_runs"),
    "Throw": ("throw",),
    "Sets": ("sets", "sets_runs", "sums_runs"),
}


@dataclass(frozen=True)
class Screen:
    """A screen is all that is needed to show a tab as it once was.

    `pages` has the title of each page in front, from the outside in, and `enlarged` a figure's name. Of
    `tabs`, only the `parts` count. Those are the tab's own, unless the screen `is_whole`.
    """

    tab: str
    die: Die | None = None
    tabs: TabSettings = TabSettings()
    pages: tuple[str, ...] = ()
    enlarged: str = ""
    example: str = ""
    """The published die that Test shows."""
    is_whole: bool = False

    @property
    def parts(self) -> dict[str, Any]:
        """Return the settings that the screen brings, by their names in `TabSettings`."""
        names = (*_PARTS.get(self.tab, ()), "answer")
        parts = {name: part for name, part in vars(self.tabs).items() if self.is_whole or name in names}
        if self.tabs.sets.chosen is None:
            # Lessons of version 1 held no set, and showed the user's own.
            parts.pop("sets", None)
        return parts

    def pared(self) -> "Screen":
        """Return the screen without anything that cannot be seen on it."""
        parts = replace(self, is_whole=False).parts
        if self.tab == "Odds":
            parts["odds"] = _shown_expressions(self.tabs.odds, "Game balance" in self.pages)
        if self.tab == "Roller" and "Many groups" not in self.pages:
            parts["roller"] = replace(self.tabs.roller, real_rolls=None)
        if self.tab == "Throw" and "Calipers" not in self.pages:
            parts["throw"] = replace(self.tabs.throw, spans=(), spans_of="")
        die = None if self.tab in _TABS_WITHOUT_THE_DIE else self.die
        return replace(self, die=die, tabs=TabSettings(**parts), is_whole=False)


def _shown_expressions(odds: OddsSettings, is_contest: bool) -> OddsSettings:
    """Return the settings with only the expressions that can be seen, and the numbers that those name."""
    folded = [index for index in dict.fromkeys(odds.contest()) if is_contest and index not in odds.compared]
    rules = tuple(odds.listed[index] for index in odds.compared + folded)
    words = {word for rule in rules for word in re.findall(r"[^\W\d]+\w*", rule.text.lower())}
    numbers = tuple(one for one in odds.numbers if any(one.name.lower() in word for word in words))
    chosen = 0 if odds.front is None else odds.compared.index(odds.front)
    return replace(odds, rules=rules, chosen=chosen, numbers=numbers)


@dataclass(frozen=True)
class Step:
    """A step shows its screen under a title and a question, which is its `text`.

    Each press of a clicker makes the next of the `rolls`. One more press shows what the screen hides,
    and the `answer` in words.
    """

    title: str
    screen: Screen
    text: str = ""
    answer: str = ""
    rolls: tuple[int, ...] = ()

    @property
    def reveals(self) -> bool:
        return bool(self.answer) or self.screen.tabs.answer.is_hidden

    def __post_init__(self) -> None:
        _check_length("A step's title", self.title, LONGEST_TITLE)
        _check_length("A step's text", self.text, LONGEST_TEXT)
        _check_length("A step's answer", self.answer, LONGEST_TEXT)
        if len(self.rolls) > MOST_PRESSES:
            raise DiceError(f"A step can roll at most {MOST_PRESSES} times, not {len(self.rolls):,}.")
        for amount in self.rolls:
            limits.whole_number("The number of rolls", amount, 1, limits.MAX_ROLLS)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...] = ()

    def __post_init__(self) -> None:
        _check_length("A lesson's title", self.title, LONGEST_TITLE)
        if len(self.steps) > MOST_STEPS:
            raise DiceError(f"A lesson can have at most {MOST_STEPS} steps, not {len(self.steps):,}.")


def _check_length(what: str, text: str, most: int) -> None:
    if len(text) > most:
        raise DiceError(f"{what} can have at most {most} characters, not {len(text):,}.")


def _unusual(value: Any) -> Any:
    """Return settings for writing, without the fields that have their defaults."""
    if isinstance(value, tuple):
        return list(map(_unusual, value))
    if not is_dataclass(value):
        return value
    given = ((field, getattr(value, field.name)) for field in fields(value))
    return {field.name: _unusual(part) for field, part in given if part != field.default}


def _named_die(name: str) -> Die:
    """Return the die that a name stands for in a lesson. Saved lessons depend on this rule for its size."""
    die = standard_die(name)
    return die if die.is_coin else die.made(size=size_by_faces(len(die.labels)))


def _die_as_written(die: Die) -> str | DieFields:
    """Return the die's fields, or only its name if it is as the gallery gives it."""
    for name in (f"d{die.sides}", die.shape):
        with suppress(DiceError):
            if die == _named_die(name):
                return name
    return DieFields.of(die)


class StepFields(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(max_length=LONGEST_TITLE)]
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)] = ""
    answer: Annotated[str, Meta(max_length=LONGEST_TEXT)] = ""
    rolls: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=limits.MAX_ROLLS)], ...], Meta(max_length=MOST_PRESSES)
    ] = ()
    tab: TabTitle
    pages: Annotated[tuple[str, ...], Meta(max_length=4)] = ()
    enlarged: str = ""
    example: str = ""
    is_whole: bool = False
    die: str | DieFields | None = None
    tabs: TabSettings | UnsetType = UNSET

    @classmethod
    def of(cls, step: Step) -> Self:
        screen: Any = step.screen
        return cls(
            title=step.title,
            text=step.text,
            answer=step.answer,
            rolls=step.rolls,
            tab=screen.tab,
            pages=screen.pages,
            enlarged=screen.enlarged,
            example=screen.example,
            is_whole=screen.is_whole,
            die=screen.die and _die_as_written(screen.die),
            tabs=_unusual(screen.tabs) or UNSET,
        )

    def build(self) -> Step:
        if self.die is None and self.tab not in _TABS_WITHOUT_THE_DIE:
            raise DiceError(f"A step in {self.tab} needs a “die”.")
        die = _named_die(self.die) if isinstance(self.die, str) else self.die.build() if self.die else None
        view = self.pages, self.enlarged, self.example
        screen = Screen(self.tab, die, self.tabs or TabSettings(), *view, self.is_whole)
        return Step(self.title, screen, self.text, self.answer, self.rolls)


class LessonFields(Schema[Lesson]):
    title: Annotated[str, Meta(max_length=LONGEST_TITLE)]
    steps: Annotated[list[StepFields], Meta(max_length=MOST_STEPS)]

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        return cls(lesson.title, list(map(StepFields.of, lesson.steps)))

    def build(self) -> Lesson:
        if not self.steps:
            raise DiceError("The lesson has no steps.")
        steps = []
        for number, step in enumerate(self.steps, start=1):
            try:
                steps.append(step.build())
            except DiceError as error:
                raise DiceError(f"In step {number}: {error}") from error
        return Lesson(self.title, tuple(steps))


class _TabsFields(Schema[TabSettings]):
    tabs: TabSettings

    def build(self) -> TabSettings:
        return self.tabs


class _ShiftFields(Schema[tuple[int | None, int]]):
    """Version 1 could move the centre of mass for Throw, by a percentage of the way to a face."""

    mass: str = ""
    favoured: int | None = None
    load_percent: int = 10

    def build(self) -> tuple[int | None, int]:
        return self.favoured, self.load_percent if self.mass == "loaded" else 0


def _with_ball(die: Die, favoured: int | None, percent: int) -> tuple[Die, str]:
    """Return the die with the ball that comes nearest to that shift, and a sentence on what it does."""
    from dicelab.shapes.loading import LoadError, largest_ball, share_of_the_way

    load = Load(
        favoured if favoured is not None and favoured in die.values else die.values[-1],
        limits.MIN_BALL_MM,
        "tungsten",
    )
    was = f"This lesson moved the centre of mass {percent}% of the way to a face."
    try:
        tenths = range(round(10 * load.ball), round(10 * largest_ball(die, load)) + 1)
    except LoadError:
        tenths = range(0)
    if not tenths:
        return die, f"{was} No ball can do that to this die, so its mass is even."
    dice = (die.with_load(replace(load, ball=ball / 10)) for ball in tenths[:: -1 - len(tenths) // 100])
    nearest = min(dice, key=lambda loaded: abs(100 * share_of_the_way(loaded) - percent))
    return nearest, f"{was} A tungsten ball now moves it {share_of_the_way(nearest):.0%}."


class OneScreenFields(Schema[Lesson]):
    """A lesson of version 1 holds the die and every tab's settings, and opens as one step."""

    die: DieFields
    tab: str
    tabs: Any

    def build(self) -> Lesson:
        die, tab = self.die.build(), self.tab if self.tab in get_args(TabTitle) else "Shapes"
        title = die_title(die)[:LONGEST_TITLE]
        tabs, text = value_in({"tabs": self.tabs}, _TabsFields), ""
        favoured, percent = value_in(self.tabs.get("throw", {}), _ShiftFields)
        if tab == "Throw" and percent:
            die, text = _with_ball(die, favoured, percent)
        return Lesson(title, (Step(title, Screen(tab, die, tabs, is_whole=True), text),))


class WrittenLessonsFields(Schema[tuple[Lesson, ...]]):
    lessons: list[LessonFields]

    @classmethod
    def of(cls, lessons: tuple[Lesson, ...]) -> Self:
        return cls(list(map(LessonFields.of, lessons[: limits.MAX_RECENT])))

    def build(self) -> tuple[Lesson, ...]:
        return tuple(lesson.build() for lesson in self.lessons)


LESSON_FILE = FileFormat[Lesson]("lesson", [OneScreenFields, LessonFields], _MOST_BYTES)
WRITTEN_LESSONS = KeptFile[tuple[Lesson, ...]](
    "lessons.json",
    "your lessons",
    FileFormat("lessons", [WrittenLessonsFields], 2 * _MOST_BYTES),
    merged_recents,
)


@cache
def bundled_lessons() -> dict[str, Lesson]:
    """Return the lessons that come with dicelab, by their ids. A file's name is a number and the id."""
    paths = sorted(resource("lessons").glob("*.json"))
    return {path.stem.partition("-")[2]: LESSON_FILE.read(path) for path in paths}
