"""Two dice side by side: their outcomes on one axis, and many groups of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dicelab.core.rolling import Groups, RollSeries, ScoreDistribution, spread_of
from dicelab.core.statistics import Floats

# Both are in standard deviations.
_LEAST_STANDING, _CLEAR_LEAD = 1.5, 0.75


class Outcomes(NamedTuple):
    """All that either of two dice can give, in order.

    Each outcome is known by one of `values`, which is the first die's own wherever that die can give it.
    `places` has, for each die, the place here of each of its values.
    """

    values: tuple[int, ...]
    marks: tuple[str, ...]
    places: tuple[NDArray[np.int64], NDArray[np.int64]]

    @property
    def is_shared(self) -> NDArray[np.bool_]:
        """Return, for each value of the first die, whether the second can give it too."""
        return np.isin(*self.places)

    def spread_out(self, side: int, amounts: ArrayLike) -> Floats:
        """Return one die's amounts for every outcome, with 0 for those that it cannot give."""
        spread = np.zeros(len(self.values))
        spread[self.places[side]] = amounts
        return spread


def _shows_numbers(series: RollSeries) -> bool:
    return series.die.has_numbers or (series.dice > 1 and not series.counts_a_mark)


def _marks_beside(series: RollSeries, other: RollSeries) -> tuple[str, ...]:
    """Return a run's marks. Beside several coins, a single one counts its heads too."""
    is_counted = series.dice == 1 and other.counts_a_mark and series.die.marks == other.die.marks
    return other.marks[:2] if is_counted else series.marks


@lru_cache(maxsize=4)
def _joined(
    values: tuple[tuple[int, ...], ...], marks: tuple[tuple[str, ...], ...], by_value: bool
) -> Outcomes:
    if by_value:
        second = values[1]
    else:
        # A coin's heads is not a die's 2, so outcomes are the same only if they are called the same.
        known = dict(zip(marks[0], values[0], strict=True))
        second = tuple(known.get(mark, values[0][-1] + 1 + at) for at, mark in enumerate(marks[1]))
    called = dict(zip(second, marks[1], strict=True)) | dict(zip(values[0], marks[0], strict=True))
    joined = sorted(called)
    places = (np.searchsorted(joined, values[0]), np.searchsorted(joined, second))
    return Outcomes(tuple(joined), tuple(called[value] for value in joined), places)


def outcomes_of(first: RollSeries, second: RollSeries) -> Outcomes:
    marks = (_marks_beside(first, second), _marks_beside(second, first))
    return _joined((first.values, second.values), marks, _shows_numbers(first) and _shows_numbers(second))


def values_to_follow(series: RollSeries) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Return the values along the histogram of a run and of any die beside it, and their marks."""
    shown = outcomes_of(series, series.versus) if series.versus else series
    return shown.values, shown.marks


def has_mean(series: RollSeries) -> bool:
    return all(one.die.has_numbers for one in series.each)


def have_equal_fair_odds(first: RollSeries, second: RollSeries) -> bool:
    outcomes = outcomes_of(first, second)
    own, other = (outcomes.spread_out(at, one.fair_probabilities) for at, one in enumerate((first, second)))
    return bool(np.allclose(own, other, rtol=1e-9, atol=0))


def most_shifted_value(series: RollSeries) -> int:
    """Return the value that the weights shift most, or else the likeliest. It depends on no roll.

    With a second die, it is the value of both whose two chances are furthest apart.
    """
    values, chances, others = np.array(series.values), series.probabilities, series.fair_probabilities
    if series.versus:
        outcomes = outcomes_of(series, series.versus)
        if (is_shared := outcomes.is_shared).any():
            others = outcomes.spread_out(1, series.versus.probabilities)[outcomes.places[0]]
            values, chances, others = values[is_shared], chances[is_shared], others[is_shared]
    shift = np.round(chances - others, 12)
    standing = np.abs(shift) + 1e-10 * np.sign(shift) if shift.any() else np.round(chances, 12)
    return int(values[len(standing) - 1 - standing[::-1].argmax()])


def standing_out(series: RollSeries, held: int) -> int:
    """Return the value whose count is furthest from a fair die's, or from that of the die beside it.

    It depends on the rolls alone. The `held` value stays until another is clearly further.
    """
    counts, others = np.array(series.counts, float), series.n * series.fair_probabilities
    variance = others * (1 - series.fair_probabilities)
    if series.versus and (outcomes := outcomes_of(series, series.versus)).is_shared.any():
        beside = outcomes.spread_out(1, series.versus.counts)[outcomes.places[0]]
        others = np.where(outcomes.is_shared, beside, counts)
        variance = counts + others
    # The added 1 keeps a single rare sum from standing out. Of a coin's two sides, the commoner wins.
    away = np.abs(counts - others + 1e-6) / np.sqrt(variance + 1)
    is_clear = away.max() >= max(away[series.values.index(held)] + _CLEAR_LEAD, _LEAST_STANDING)
    return series.values[int(away.argmax())] if is_clear else held


class Followed(NamedTuple):
    """What is followed of one die's run: one of its own values, or with None its mean.

    The `value` is one that the run lacks where the die cannot give the outcome that is called `mark`.
    """

    series: RollSeries
    value: int | None
    mark: str

    @property
    def is_possible(self) -> bool:
        return self.value is None or self.value in self.series.values

    @property
    def total(self) -> int:
        """Return how often the value came up, or the sum of all throws."""
        scores = spread_of(self.series, self.value).scores.tolist()
        return sum(score * count for score, count in zip(scores, self.series.counts, strict=True))


def followed_in(series: RollSeries, value: int | None) -> list[Followed]:
    """Return what one of `values_to_follow` means for each die.

    Where the dice have no outcome in common, the one without that value follows its own most shifted one.
    """
    if value is None:
        return [Followed(one, None, "") for one in series.each]
    if series.versus is None:
        return [Followed(series, value, series.marks[series.values.index(value)])]
    outcomes = outcomes_of(series, series.versus)
    place, overlap = outcomes.values.index(value), outcomes.is_shared.any()
    followed = []
    for one, places in zip(series.each, outcomes.places, strict=True):
        if place in places:
            followed.append(Followed(one, one.values[int((places == place).argmax())], outcomes.marks[place]))
        elif overlap:
            followed.append(Followed(one, one.values[0] - 1, outcomes.marks[place]))
        else:
            followed += followed_in(one, most_shifted_value(one))
    return followed


@dataclass(frozen=True, eq=False)
class Lane:
    """One die's groups, in a row of dots on an axis that others share.

    Each group has an amount: its mean, its count of the value, or where sizes differ its share of it.
    """

    name: str
    groups: Groups
    followed: Followed

    @property
    def is_share(self) -> bool:
        return self.followed.value is not None and self.groups.are_uneven

    @property
    def totals(self) -> Floats:
        return np.asarray(self.groups.counts @ self.fair.scores.astype(float))

    @property
    def divisors(self) -> NDArray[np.int64]:
        """Return what turns each group's total into its amount."""
        return (
            self.groups.sizes
            if self.is_share or self.followed.value is None
            else np.ones_like(self.groups.sizes)
        )

    @cached_property
    def amounts(self) -> Floats:
        return self.totals / self.divisors

    @cached_property
    def mean(self) -> float:
        """Return the mean amount. A group counts by its size, so that every roll counts alike."""
        return float(np.average(self.amounts, weights=self.groups.sizes))

    @cached_property
    def spread(self) -> float:
        """Return the standard deviation of the amounts, in which a group counts by its size too."""
        return float(np.sqrt(np.average((self.amounts - self.mean) ** 2, weights=self.groups.sizes)))

    @cached_property
    def fair(self) -> ScoreDistribution:
        return spread_of(self.groups.pooled, self.followed.value, fair=True)

    @cached_property
    def usual_totals(self) -> NDArray[np.int64]:
        """Return a row for each group, with the least and the most that a fair die usually gives it."""
        sizes, places = np.unique(self.groups.sizes, return_inverse=True)
        return np.array([self.fair.usual_totals(size) for size in sizes.tolist()])[places]

    @property
    def furthest(self) -> int:
        """Return the group that is most standard deviations away from a fair die."""
        sizes = self.groups.sizes
        return int((np.abs(self.totals - sizes * self.fair.mean) / np.sqrt(sizes)).argmax())


def lanes_of(groups: Groups, names: Sequence[str], value: int | None) -> list[Lane]:
    return [Lane(*lane) for lane in zip(names, groups.each, followed_in(groups.pooled, value), strict=True)]
