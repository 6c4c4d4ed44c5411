"""What is known while one text is being read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import quoted
from dicelab.odds.bounds import extent_of
from dicelab.odds.describe import Wording
from dicelab.odds.dice import Condition
from dicelab.odds.distribution import Distribution
from dicelab.odds.effort import Allowance, NotSmall, TooLargeError
from dicelab.odds.evaluation import evaluate
from dicelab.odds.notation.source import Note, SourceText, Span
from dicelab.odds.questions import Question
from dicelab.odds.tree import FIRST_WORD, DicePool, Let, Name, Node, dependencies_of, with_late_rolls

# The steps for all the chances that decide how one text is read. Past them, the user is asked instead.
STEPS_TO_DECIDE = 2_000_000


def symbols_in(face: str) -> list[str]:
    """Return the symbols of a face that has several. One such as A+ or hit+1 is a single word."""
    symbols = [" ".join(symbol.split()) for symbol in face.split("+")]
    return symbols if symbols[1:] and all(re.match(r"[^-\d]", symbol) for symbol in symbols) else []


class AmbiguousBraces(NamedTuple):
    """Braces whose `members` may be single dice or totals. Those that are `kept` are surely totals."""

    totals: DicePool
    braces: Span
    members: tuple[Span, ...]
    kept: tuple[Span, ...]


class Rule(NamedTuple):
    """A rule, whose `body` is read again at each use. It was made within so many `uses` of other rules."""

    parameters: tuple[str, ...]
    body: Any
    uses: int


class Value(NamedTuple):
    """A part of the tree, with what may be done with it.

    `dice` are there to be asked about, and `is_one` tells whether just one of them counts. It can be any of
    `words`. If it `has_marks`, it shows faces of the current die.

    A dice `term` is added up, and stands in no brackets. It `is_fixed` if no name or roll gives its size, and
    `is_pooled` if it comes from `pool()`. With a `doubt`, only its total is known.

    A rule's parameter `is_argument`. The name of a `rule` has no value until it is used.
    """

    node: Node
    dice: DicePool | Name | None = None
    is_one: bool = True
    words: frozenset[int] = frozenset()
    has_marks: bool = False
    is_truth: bool = False
    term: DicePool | Name | None = None
    is_fixed: bool = True
    is_pooled: bool = False
    doubt: AmbiguousBraces | None = None
    is_argument: bool = False
    rule: Rule | None = None


@dataclass
class Context:
    """The state of one reading.

    `swept` has all the values of a swept name, and `rolls` the named ones in scope. `others` are the programs
    in which a sign of the text has another meaning. A word that is a face with several `symbols` has each of
    them as a word.
    """

    source: SourceText
    die: Die | None
    swept: Mapping[str, Sequence[int]]
    allowance: Allowance
    names: dict[str, Value] = field(default_factory=dict)
    rolls: list[tuple[Name, DicePool, Question]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    symbols: dict[int, list[int]] = field(default_factory=dict)
    # Where each word was last written, which is the place to mark if it is misspelt.
    word_places: dict[int, int] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    uses_die: bool = False
    # A loop is first read on trial, to find which words its names can come to hold.
    is_trial: bool = False

    @property
    def wording(self) -> Wording:
        return Wording(self.words)

    def fail(self, cause: str, at: int, *notes: Note) -> NoReturn:
        self.source.fail(cause, at, *notes)

    def ask(self, question: str, at: int, *readings: Note) -> NoReturn:
        self.source.ask(question, at, *readings)

    def may_differ_in(self, dialect: str) -> None:
        if dialect not in self.others:
            self.others.append(dialect)

    def name_roll(self, text: str, pool: DicePool, question: Question) -> Name:
        self.rolls.append((name := Name(text), pool, question))
        return name

    def pool_of(self, name: Name) -> DicePool:
        return next(pool for known, pool, _ in self.rolls if known is name)

    def after_rolls(self, node: Node, first: int = 0) -> Node:
        """Return the node, preceded by the named rolls from the `first` on."""
        for name, pool, question in reversed(self.rolls[first:]):
            node = Let(name, pool, question, node)
        return node

    def faces_of(self, node: Node) -> Distribution | None:
        """Return the results of a part that stands by itself, or None if they cannot all be listed."""
        if dependencies_of(node):
            return None
        extent_of(node := with_late_rolls(node))
        try:
            result = self.allowance.run(lambda: evaluate(node))
        except (NotSmall, TooLargeError):
            return None
        return None if result.tail_bounds else result.distribution

    def chance_of(self, condition: Node) -> Fraction | None:
        """Return the chance that the condition holds, or None if that is no small work.

        The clock has no say, so that a text is read alike on every computer.
        """
        node = with_late_rolls(self.after_rolls(condition))
        low, high, _ = extent_of(node).bounds
        if low == high:
            return Fraction(low)
        try:
            return self.allowance.run(lambda: evaluate(node)).distribution.mean
        except (NotSmall, TooLargeError):
            return None

    def bounded(self, what: str, number: int, most: int, at: int) -> int:
        if abs(number) > most:
            self.fail(f"{what} can be at most {most:,}.", at)
        return number

    def is_word(self, text: str) -> bool:
        return text.casefold() in map(str.casefold, self.words) or self._is_mark(text)

    def _is_mark(self, text: str) -> bool:
        labels = self.die.labels if self.die and self.uses_die else ()
        return any(label.mark.casefold() == text.casefold() for label in labels)

    def word(self, text: str, at: int) -> int:
        """Return the number that stands for a word.

        Letter case does not matter, and the first spelling is kept.
        """
        text = " ".join(text.split())
        if not 0 < len(text) <= limits.MAX_NAME_LENGTH or not text.isprintable():
            self.fail(f"A word has 1 to {limits.MAX_NAME_LENGTH} characters that can be printed.", at)
        if re.fullmatch(r"[-+−]?[\d,]+", text) and not self._is_mark(text):
            self.fail("Write a number without quotation marks.", at)
        if symbols := sorted(symbols_in(text.casefold())):
            for face in self.symbols:
                if sorted(symbols_in(self.words[face - FIRST_WORD].casefold())) == symbols:
                    return face
        known = [word.casefold() for word in self.words]
        if text.casefold() not in known:
            known.append(text.casefold())
            self.words.append(text)
        return FIRST_WORD + known.index(text.casefold())

    def face(self, text: str, at: int) -> int:
        """Return the number that stands for a face, which may have several symbols, as in hit+boost."""
        face = self.word(text, at)
        if symbols := symbols_in(text):
            self.symbols[face] = [self.word(symbol, at) for symbol in symbols]
        return face

    def values_marked(self, mark: str, at: int) -> Condition:
        """Return those of the current die's values that bear the mark."""
        labels = self.die.labels if self.die else ()
        values = {label.value for label in labels if label.mark.casefold() == mark.casefold()}
        if any(label.value in values and label.mark.casefold() != mark.casefold() for label in labels):
            self.fail(f"{quoted(mark)} shares its value with another mark. Give each its own in Shapes.", at)
        return Condition.of((value, value) for value in values)
