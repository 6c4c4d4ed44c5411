"""An expression that has been read once, with its names, its reading, its odds and its rolls."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from weakref import WeakKeyDictionary

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.text import whole_text
from dicelab.odds import anydice
from dicelab.odds.describe import Wording
from dicelab.odds.dialects import DIALECTS
from dicelab.odds.effort import Deadline, TooLargeError
from dicelab.odds.exact import Odds, Sweep, SweepGrid, odds_of
from dicelab.odds.notation.parser import Meaning, meaning_of_text
from dicelab.odds.notation.source import MissingNameError, Names, NotationError, Note, offered
from dicelab.odds.outputs import AnyDiceOutput, named_outputs, picked
from dicelab.odds.simulate import ExpressionRoller, Figures, OneRoll, roll_once
from dicelab.odds.tree import FIRST_WORD, Loop, Node, kinds_in, walk

_LONGEST_PARAGRAPH = 300
# Games that are known to end, or to be too large to tell, with what a simulation may say of them.
_EXAMINED: "WeakKeyDictionary[Program, Figures]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Program:
    """Two programs are equal if their answers are: each holds the die and the `values` only if it uses them.

    A text that cannot be read has a `problem`, which is raised by all that needs its meaning. Its names are
    known all the same, and those without a value are `missing`.
    """

    text: str
    dialect: str | None
    die: Die | None
    values: tuple[tuple[str, int], ...]
    missing: tuple[str, ...]
    _meaning: Meaning | DiceError = field(compare=False, repr=False)
    _seconds_to_read: float = field(compare=False, repr=False)

    @property
    def names(self) -> list[str]:
        """Return the names that stand for numbers from outside the text, with a value or without."""
        return [*(name for name, _ in self.values), *self.missing]

    @property
    def problem(self) -> DiceError | None:
        return self._meaning if isinstance(self._meaning, DiceError) else None

    @property
    def meaning(self) -> Meaning:
        if isinstance(self._meaning, DiceError):
            raise self._meaning
        return self._meaning

    @property
    def node(self) -> Node:
        return self.meaning.node

    @property
    def explodes(self) -> bool:
        return any(kind.explosion for kind in kinds_in(self.node))

    @cached_property
    def is_game(self) -> bool:
        """Return whether the text has a loop."""
        return any(isinstance(part, Loop) for part in walk(self.meaning.node))

    def face(self, value: int) -> str:
        """Return a word or a number as text."""
        return self.meaning.words[value - FIRST_WORD] if value >= FIRST_WORD else whole_text(value)

    def label(self, result: int) -> str:
        """Return a result as text, which may also be “yes” or “no”."""
        return ("no", "yes")[result] if self.meaning.is_yes_or_no else self.face(result)

    @cached_property
    def reading(self) -> str:
        """Return how the text was understood, in words."""
        wording = Wording(self.meaning.words)
        sentences = [*wording.rules(self.node), *wording.sentences(self.node, self.meaning.is_yes_or_no)]
        is_long = self.is_game or "\n" in self.text or sum(map(len, sentences)) > _LONGEST_PARAGRAPH
        return ("\n" if is_long else " ").join(sentences)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """Return how other programs read the text, where one of its signs means something else to them."""
        notes = []
        for name in self.meaning.other_dialects:
            other, title = parse(self.text, dialect=name, values=dict(self.values)), DIALECTS[name].title
            if not other.problem:
                notes.append(
                    Note(f"{title} reads it so: {other.reading}", f"Read as {title}", self.text, name)
                )
        return tuple(notes)

    def odds(self, deadline: Deadline | None = None) -> Odds:
        """Return the exact odds, or raise `TooLargeError`. Several answers may share one `deadline`."""
        try:
            (odds,) = odds_of([self], deadline or Deadline(self._seconds_to_read))
        except TooLargeError:
            _EXAMINED.setdefault(self, Figures())
            raise
        if self.is_game:
            _EXAMINED[self] = Figures(odds.mean is not None, odds.spread is not None)
        return odds

    def _examine(self) -> Figures:
        """Refuse a game that may never end, and find whether it has a mean. Rolling can miss either."""
        if self.is_game and self not in _EXAMINED:
            with suppress(TooLargeError):
                self.odds(Deadline(spent=limits.MAX_ODDS_SECONDS))
        return _EXAMINED.get(self, Figures())

    def roller(self, seed: int | None = None, deadline: Deadline | None = None) -> ExpressionRoller:
        """Return a simulation that has made no rolls yet."""
        return ExpressionRoller(self, seed, deadline or Deadline(self._seconds_to_read), self._examine())

    def roll(self, seed: int | None = None) -> OneRoll:
        """Return one result, with the dice behind it."""
        deadline = Deadline(self._seconds_to_read)
        self._examine()
        return roll_once(self, seed, deadline)

    def without(self, name: str) -> "Program":
        """Return the program with no value for this name, as a sweep of it needs none."""
        values = tuple(pair for pair in self.values if pair[0] != name)
        problem = MissingNameError(name, self.text, 0)
        return replace(self, values=values, missing=(*self.missing, name), _meaning=problem)


@dataclass(frozen=True)
class AnyDiceProgram(Program):
    """A program that has `outputs` in place of a tree. It stands for the one that is its `pick`.

    The text is kept whole, so that an error's line is the one that the user sees.
    """

    pick: str | None = None

    @property
    def node(self) -> Node:
        raise self.problem or DiceError(anydice.NO_DICE)

    @property
    def explodes(self) -> bool:
        return False

    @cached_property
    def reading(self) -> str:
        return "An AnyDice program, worked out by AnyDice's rules."

    def outputs(self) -> list[AnyDiceOutput]:
        if self.problem:
            raise self.problem
        try:
            return named_outputs(anydice.run(self.text), self)
        except anydice.Fault as fault:
            raise NotationError(fault.cause, self.text, fault.position) from fault

    def odds(self, deadline: Deadline | None = None) -> AnyDiceOutput:
        """Return the output that is picked, or the only one. It is refused if it is empty."""
        return picked(self.outputs(), self.pick).checked()


def as_anydice(text: str) -> AnyDiceProgram:
    # The outputs are plain numbers, which is all that is asked of this meaning.
    meaning: Meaning | DiceError = Meaning(0, is_yes_or_no=False)
    try:
        anydice.check(text)
    except DiceError as problem:
        meaning = problem
    return AnyDiceProgram(text if text.strip() else "", anydice.ANYDICE, None, (), (), meaning, 0.0)


def parse(
    text: str,
    die: Die | None = None,
    *,
    dialect: str | None = None,
    values: Mapping[str, int] | None = None,
    defaults: Mapping[str, int] | None = None,
    swept: Mapping[str, Sequence[int]] | None = None,
) -> Program:
    """Return the text as a program, which has a `problem` if it cannot be read.

    `die` is what the word “die” stands for. `values` are numbers for names, which take the place of any `let`
    that gives one a plain number. `defaults` serve only names that have no other meaning. If a name is being
    swept, `swept` has all its values, so that the text is read alike for each.
    """
    if isinstance(dialect, str) and dialect.lower() == anydice.ANYDICE:
        return as_anydice(text)
    names, start = Names(values or {}, defaults or {}, swept or {}), time.monotonic()
    meaning: Meaning | DiceError
    try:
        meaning = meaning_of_text(text, die, dialect, names)
        die = die if meaning.uses_die else None
    except DiceError as problem:
        meaning = problem
        # Only a text that has no other meaning is taken for AnyDice's, and `output` may be a user's name.
        if anydice.resembles(text) and not (isinstance(problem, MissingNameError) and "output" in names):
            if dialect is None:
                return as_anydice(text)
            if dialect in DIALECTS:
                offer = offered("Read as AnyDice", text, anydice.ANYDICE)
                meaning = NotationError("This looks like an AnyDice program.", text, 0, (offer,))
    missing = tuple(names.missing) if isinstance(meaning, MissingNameError) else ()
    return Program(
        text.strip(), dialect, die, tuple(names.used.items()), missing, meaning, time.monotonic() - start
    )


def _swept_odds(
    text: str,
    swept: Mapping[str, Sequence[int]],
    die: Die | None,
    dialect: str | None,
    values: Mapping[str, int] | None,
) -> list[Odds]:
    """Return the odds for each combination of the swept names' values. They share one deadline."""
    if not all(0 < len(numbers) <= limits.MAX_SWEPT_VALUES for numbers in swept.values()):
        raise LimitError(f"A sweep can have 1 to {limits.MAX_SWEPT_VALUES} values.")
    if (cells := math.prod(map(len, swept.values()))) > limits.MAX_SWEPT_CELLS:
        raise LimitError(f"A sweep of two names can have {limits.MAX_SWEPT_CELLS:,} cells, not {cells:,}.")
    programs, deadline = [], Deadline()
    for numbers in product(*swept.values()):
        # A number can decide how many sides a die has, so each value has a tree of its own.
        given = {**(values or {}), **dict(zip(swept, numbers, strict=True))}
        program = parse(text, die, dialect=dialect, values=given, swept=swept)
        if program.problem:
            raise program.problem
        if isinstance(program, AnyDiceProgram):
            raise DiceError(anydice.NO_NAMES)
        if unused := [name for name in swept if name not in program.names]:
            raise DiceError(
                f"The expression does not use the name {quoted(unused[0])}, so there is nothing to sweep."
            )
        programs.append(program)
        deadline.check()
    found = odds_of(programs, deadline)
    if any(odds.mean is None and not odds.has_words for odds in found):
        raise DiceError("Some of these means are unknown, and perhaps infinite. Sweep a chance instead.")
    return found


def sweep(
    text: str,
    name: str,
    numbers: Sequence[int],
    die: Die | None = None,
    *,
    dialect: str | None = None,
    values: Mapping[str, int] | None = None,
) -> Sweep:
    """Return the exact odds of a text for each value of one name in it."""
    odds = _swept_odds(text, {name: numbers}, die, dialect, values)
    return Sweep(text.strip(), name, tuple(numbers), tuple(odds))


def sweep_both(
    text: str,
    swept: Mapping[str, Sequence[int]],
    die: Die | None = None,
    *,
    dialect: str | None = None,
    values: Mapping[str, int] | None = None,
) -> SweepGrid:
    """Return the exact odds of a text for each pair of values of two names in it."""
    (first, down), (second, across) = swept.items()
    odds = _swept_odds(text, swept, die, dialect, values)
    cells = dict(zip(product(down, across), odds, strict=True))
    return SweepGrid(text.strip(), (first, second), tuple(down), tuple(across), cells)
