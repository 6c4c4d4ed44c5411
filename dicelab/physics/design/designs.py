"""The odds that a die is wanted for, and the die that was designed for them."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from dicelab.core import limits
from dicelab.core.die import Die, Label, Making, Source
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.text import abridged, counted, listed
from dicelab.odds.exact import Odds
from dicelab.physics.surfaces import Surface
from dicelab.shapes.dice import die_title, shape_of
from dicelab.shapes.numbering import mark_for
from dicelab.shapes.printing.mesh import PRINTABLE_STROKE_MM, dimensions, millimetres_per_unit

Outcome = int | str
_LONGEST_TITLE = 40

_LEAST_MARK_MM = 2.5


@dataclass(frozen=True)
class Target:
    """The wanted outcomes in rising order of value, each with its label and its chance, which is above 0."""

    title: str
    outcomes: tuple[Outcome, ...]
    labels: tuple[Label, ...]
    chances: tuple[Fraction, ...]

    def __post_init__(self) -> None:
        if len(self.outcomes) < 2:
            raise DiceError(f"{quoted(self.title)} has only one outcome, so it needs no die.")


def _title(text: str) -> str:
    return abridged(" ".join(text.split()), _LONGEST_TITLE)


def _shortened(word: str) -> str:
    """Return the word cut to fit a face, so that “partial success” becomes “p. success”."""
    if len(word) <= limits.MAX_MARK_LENGTH:
        return word
    *first, last = word.split() or [""]
    return ("".join(f"{part[0]}." for part in first) + f" {last}").strip()[: limits.MAX_MARK_LENGTH]


def _marks_for(words: list[str]) -> list[str]:
    longest, marks = limits.MAX_MARK_LENGTH, list(map(_shortened, words))
    for mark, uses in Counter(marks).items():
        if uses > 1:
            raise DiceError(
                f"A face has room for {longest} characters, and two of these words would both be cut to "
                f"{quoted(mark)}. Shorten them."
            )
    return marks


def target_of_odds(odds: Odds) -> Target:
    title, values = odds.short_name(_LONGEST_TITLE), odds.distribution.values
    if not values:
        raise DiceError(f"{quoted(title)} is empty, so there is nothing to put on a die.")
    if odds.tail:
        raise LimitError(
            f"{quoted(title)} has no end to its results, and a die has only so many faces. "
            "Cap it, as in min(d6!, 12)."
        )
    if len(values) > limits.MAX_EXACT_FACES:
        raise LimitError(
            f"{quoted(title)} has {counted(len(values), 'outcome')}, and the largest die has "
            f"{limits.MAX_EXACT_FACES} faces. Group them into fewer, with if … then … else."
        )
    numbers = [int(outcome) for outcome in odds.outcomes if not isinstance(outcome, str)]
    words = [outcome for outcome in odds.outcomes if isinstance(outcome, str)]
    labels = [Label(n, odds.label(n) if odds.is_yes_or_no else mark_for(n, set(numbers))) for n in numbers]
    # A face needs a value, so words are counted on from the highest number.
    labels += [Label(n, mark) for n, mark in enumerate(_marks_for(words), max(numbers, default=0) + 1)]
    return Target(title, (*numbers, *words), tuple(labels), tuple(odds.outcomes.values()))


def target_of_die(die: Die) -> Target:
    """Return the die's odds as a target. A value of no weight gets no face."""
    chances = {value: chance for value, chance in zip(die.values, die.probabilities, strict=True) if chance}
    labels = tuple(next(label for label in die.labels if label.value == value) for value in chances)
    return Target(_title(die_title(die)), tuple(chances), labels, tuple(chances.values()))


def _total_variation(wanted: Mapping[Outcome, float], found: Mapping[Outcome, float]) -> float:
    """Return the total variation: the most by which the chance of any set of outcomes differs."""
    return sum(abs(share - found[outcome]) for outcome, share in wanted.items()) / 2


def in_points(distance: float) -> str:
    return f"{100 * distance:.1f} points"


def least_size(die: Die) -> int:
    """Return the size, in whole millimetres, from which every face's mark can be printed and read."""
    from dicelab.shapes.printing.engraving import Engraver

    marks = Engraver(die, millimetres_per_unit(shape_of(die), die.making.size))
    growth = max(_LEAST_MARK_MM / marks.mark_height, PRINTABLE_STROKE_MM / marks.thinnest_stroke)
    return math.ceil(die.making.size * growth)


@dataclass(frozen=True, eq=False)
class Design:
    """A die from `design`. `wanted` and `predicted` hold the share of each outcome, a number or a word.

    `predicted` is from `throws` that had no part in the shaping. `elsewhere` holds the shares on the other
    surfaces, by name. An exact die needs no throws. Its marks can be printed from `least_size` mm.
    """

    title: str
    die: Die
    surface: Surface
    wanted: dict[Outcome, float]
    predicted: dict[Outcome, float]
    throws: int = 0
    least_size: int = 0
    progress: float = 1.0
    elsewhere: dict[str, dict[Outcome, float]] = field(default_factory=dict)

    def made_as(self, making: Making) -> "Design":
        """Return the design with another size, font and colours. The size grows if the marks need that."""
        die = replace(self.die, making=making)
        return replace(
            self, die=die.made(size=max(making.size, min(self.least_size, limits.MAX_DESIGNED_MM)))
        )

    @property
    def is_exact(self) -> bool:
        return not shape_of(self.die).kind.is_paired

    @property
    def is_ready(self) -> bool:
        """Return whether the die is final. The other surfaces may still be to come."""
        return self.is_exact or self.die.source is Source.PREDICTED

    @property
    def distance(self) -> float:
        """Return the total variation: no set of outcomes is further than this from its wanted chance."""
        return _total_variation(self.wanted, self.predicted)

    @property
    def distances_elsewhere(self) -> dict[str, float]:
        return {name: _total_variation(self.wanted, shares) for name, shares in self.elsewhere.items()}

    @property
    def finding(self) -> str:
        faces, surface = len(self.die.labels), self.surface.in_words
        if self.is_exact:
            return f"A fair die with {faces} faces, numbered like this, rolls exactly as {self.title}."
        if not self.is_ready:
            return f"Shaping a die with {faces} faces to roll as {self.title} on {surface}…"
        return (
            f"In simulated throws on {surface}, this die with {faces} faces rolls as {self.title}, "
            f"to within {in_points(self.distance)} in 100."
        )

    @property
    def size_note(self) -> str:
        is_tight = self.least_size >= self.die.making.size
        need = f" Its marks need a size of {self.least_size} mm or more." if is_tight else ""
        named = zip(self.die.marks, self.wanted, strict=True)
        short = [f"“{mark}” for “{word}”" for mark, word in named if isinstance(word, str) and mark != word]
        return f"It is {dimensions(self.die)}.{need}" + (f" It says {listed(short)}." if short else "")

    @property
    def caveat(self) -> str:
        if self.is_exact:
            return "Its faces are all alike by symmetry, so it is right on every table."
        rolls = max(round(100 * max(self.distances_elsewhere.values(), default=0)), 1)
        off = f" (on others it is off by up to {counted(rolls, 'roll')} in 100)" if self.elsewhere else ""
        return (
            f"It is shaped for one surface, {self.surface.in_words}{off}, and no such die has been measured."
        )
