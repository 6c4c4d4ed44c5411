"""Exact odds and simulated rolls in one form, as floats that are ready to be drawn and spoken of."""

from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.text import abridged, counted, percent, whole_text
from dicelab.odds.exact import Odds, Sweep
from dicelab.odds.outputs import AnyDiceOutput
from dicelab.odds.simulate import Sample
from dicelab.odds.worksheet.settings import LONGEST_NAME

_ALWAYS_WHOLE = 24
_FADED_IN_ALL, _FADED_OF_PEAK = 1e-3, 1e-2


class ResultKind(Enum):
    NUMBERS = "a number"
    YES_OR_NO = "yes or no"
    WORDS = "a word"


def one_line(expression: str, longest: int = LONGEST_NAME) -> str:
    return abridged(" ".join(expression.split()), longest)


def share_text(share: float, rest: float | None = None) -> str:
    """Return a percentage, rounded as the exact one would be. The `rest` keeps a near certainty from 100%."""
    if rest is not None and rest < share:
        return percent(1 - Fraction(f"{rest:.12g}"))
    return percent(Fraction(f"{share:.12g}"))


def _likely(values: NDArray[np.int64], chances: NDArray[np.float64]) -> NDArray[np.int64]:
    if len(values) <= _ALWAYS_WHOLE and chances.min(initial=1) > 1e-9:
        return values
    is_high, least = chances >= _FADED_OF_PEAK * chances.max(), _FADED_IN_ALL * chances.sum()
    start = (is_high | (chances.cumsum() > least)).argmax()
    cut = (is_high[::-1] | (chances[::-1].cumsum() > least)).argmax()
    return values[start : len(values) - cut]


def _verdict(source: Odds | Sample) -> tuple[str, int]:
    if not source.is_yes_or_no:
        return "", 0
    if isinstance(source, Odds):
        return source.verdict, source.chance.denominator
    yes = int(source.counts[source.values == 1].sum())
    return (
        f"about {percent(Fraction(yes, source.n or 1))}, {yes:,} of {counted(source.n, 'simulated roll')}",
        0,
    )


@dataclass(frozen=True, eq=False)
class Shares:
    """An answer as floats. `values` and `chances` are those of its numbers, and `place` gives it its colour.

    `likely` has the numbers without those at either end whose chances have faded. A question of yes or no
    has a `verdict`, and its exact chance is so many `out_of` this.
    """

    name: str
    place: int
    source: Odds | Sample
    values: NDArray[np.int64]
    chances: NDArray[np.float64]
    words: dict[str, float]
    mean: float
    summary: str
    likely: NDArray[np.int64]
    verdict: str
    out_of: int

    @classmethod
    def of(cls, source: Odds | Sample, place: int = 0) -> "Shares":
        if isinstance(source, AnyDiceOutput):
            source.checked()
        if isinstance(source, Odds):
            values, chances = np.array(source.distribution.values, dtype=np.int64), source.chances
        else:
            values, chances = source.values, source.counts / max(source.n, 1)
        is_word = (values > limits.MAX_RESULT) & source.has_words
        words = dict(zip(map(source.label, values[is_word].tolist()), chances[is_word].tolist(), strict=True))
        mean = np.nan if source.mean is None else float(source.mean)
        name = source.short_name(LONGEST_NAME)
        values, chances = values[~is_word], chances[~is_word]
        likely = _likely(values, chances)
        return cls(
            name, place, source, values, chances, words, mean, source.summary, likely, *_verdict(source)
        )

    @property
    def kind(self) -> ResultKind:
        source = self.source
        return (
            ResultKind.YES_OR_NO
            if source.is_yes_or_no
            else ResultKind.WORDS
            if source.has_words
            else ResultKind.NUMBERS
        )

    @property
    def is_zero_or_one(self) -> bool:
        """Return whether it is an AnyDice output of only 0 and 1, which is how AnyDice says no and yes."""
        return isinstance(self.source, AnyDiceOutput) and self.values[0] >= 0 and self.values[-1] <= 1

    @property
    def is_exact(self) -> bool:
        return isinstance(self.source, Odds)

    @property
    def label(self) -> str:
        return self.name if self.is_exact else f"{self.name} (simulated)"

    @property
    def width(self) -> int:
        """Return how many values each chance is for."""
        return self.source.width if isinstance(self.source, Sample) else 1

    @property
    def yes(self) -> float:
        return float(self.chances[self.values == 1].sum())

    def chance_text(self, wanted: NDArray[np.bool_]) -> str:
        """Return the chance of the wanted ones among the numbers."""
        # A chance may be too small for a float, and is not nothing for all that.
        share, rest = (max(self.chances[part].sum(), part.any() * 1e-300) for part in (wanted, ~wanted))
        if 0 < min(share, rest) <= 1e-300:
            return "almost 0%" if share < rest else "almost 100%"
        return f"{'' if self.is_exact else 'about '}{share_text(share, rest)}"


class View(Enum):
    EXACTLY = "Exactly"
    AT_LEAST = "At least"
    AT_MOST = "At most"

    def of_target(self, target: int) -> str:
        return f"{whole_text(target)} or {'less' if self is View.AT_MOST else 'more'}"

    def meets(self, values: NDArray[np.int64], target: int) -> NDArray[np.bool_]:
        return values <= target if self is View.AT_MOST else values >= target


@dataclass(frozen=True, eq=False)
class Swept:
    """The odds of one expression for each of the `values` of the name `over`, in rising order."""

    over: str
    values: tuple[int, ...]
    shares: tuple[Shares, ...]

    @classmethod
    def of(cls, sweep: Sweep, place: int = 0) -> "Swept":
        odds = dict(zip(sweep.values, sweep.odds, strict=True))
        values = tuple(sorted(odds))
        return cls(sweep.name, values, tuple(Shares.of(odds[value], place=place) for value in values))

    def named(self, name: str, place: int) -> "Swept":
        return replace(self, shares=tuple(replace(one, name=name, place=place) for one in self.shares))

    @property
    def first(self) -> Shares:
        return self.shares[0]

    @property
    def kind(self) -> ResultKind:
        kinds = {one.kind for one in self.shares}
        return (
            ResultKind.WORDS
            if ResultKind.WORDS in kinds
            else ResultKind.NUMBERS
            if ResultKind.NUMBERS in kinds
            else ResultKind.YES_OR_NO
        )
