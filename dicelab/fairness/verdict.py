"""The verdict on a die's counts: fair within a tolerance, biased, or undecided and for how long."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from numbers import Real
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.statistics import ChiSquare, Floats, chi_square, p_equation
from dicelab.core.text import approximate, counted, listed, percent
from dicelab.fairness import evidence
from dicelab.fairness.evidence import THRESHOLD

NOTHING_TO_JUDGE = "Every face of this die has the same value, so its rolls cannot show a bias."
USUAL_TOLERANCE = 0.1
_MOST_FACES_NAMED = 3

_MOST_ENUMERATED = 300_000
_SIMULATIONS, _AT_ONCE = 40_000, 5000
_TIE = 1 - 1e-9
_METHOD_NOTES = {"asymptotic": "", "exact": " (exact)", "monte-carlo": " (by simulation)"}

# A verdict comes when the worst face first strays little enough, which is sooner than it typically does.
_FIRST_PASSAGE = 0.8
_HALVINGS = 9
# A fair die comes within a bound b in about 4 / b² rolls, and hardly ever takes five times that.
_LONGEST_FORECAST = 20
# A bias that takes longer to catch is smaller than the error of a prediction.
MOST_ROLLS_TO_CATCH = 100_000
_TRIAL_RUNS, _LOOKS_PER_DOUBLING = 201, 12


class PlannedLook(NamedTuple):
    """The χ² test, also for small counts. It holds if the number of rolls was fixed beforehand."""

    p_value: float
    method: str
    """The method is `asymptotic`, `exact` or `monte-carlo`."""


def _exact_p_value(rolls: int, shares: Floats, chi2: float) -> float:
    """Return the exact p-value, from every way to split the rolls among the faces, one face at a time."""
    log_factorials = np.concatenate([[0], np.log(np.arange(1, rolls + 1)).cumsum()])
    left, scores, log_chances = np.array([rolls]), np.zeros(1), log_factorials[-1:]
    for face, share in enumerate(shares):
        last = face == len(shares) - 1
        parents, taken = (
            (np.arange(len(left)), left) if last else np.nonzero(np.arange(rolls + 1) <= left[:, None])
        )
        scores = scores[parents] + (taken - rolls * share) ** 2 / (rolls * share)
        log_chances = log_chances[parents] + taken * math.log(share) - log_factorials[taken]
        left = left[parents] - taken
    return min(float(np.exp(log_chances[scores >= chi2 * _TIE]).sum()), 1.0)


def _simulated_p_value(rolls: int, shares: Floats, chi2: float) -> float:
    generator, expected, as_uneven = np.random.default_rng(0), rolls * shares, 0
    for _ in range(_SIMULATIONS // _AT_ONCE):
        counts = generator.multinomial(rolls, shares, _AT_ONCE)
        as_uneven += int((((counts - expected) ** 2 / expected).sum(axis=1) >= chi2 * _TIE).sum())
    return (as_uneven + 1) / (_SIMULATIONS + 1)


def _planned_look(counts: Sequence[int], shares: Floats, pearson: ChiSquare) -> PlannedLook:
    rolls = sum(counts)
    if pearson.is_reliable:
        return PlannedLook(pearson.p_value, "asymptotic")
    if math.comb(rolls + len(counts), len(counts) - 1) <= _MOST_ENUMERATED:
        return PlannedLook(_exact_p_value(rolls, shares, pearson.chi2) if rolls else 1.0, "exact")
    return PlannedLook(_simulated_p_value(rolls, shares, pearson.chi2), "monte-carlo")


def rounded_up(value: float) -> float:
    """Round up to two significant digits."""
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return math.ceil(value / step - 1e-9) * step


def _round_forecast(rolls: float) -> int:
    return round(rounded_up(max(math.ceil(rolls), 1)))


def _rolls_to_clear(counts: Floats, shares: Floats, tolerance: float) -> int:
    """Forecast the rolls that show a fair die fair, from the worst face's lead and the noise to come."""
    rolls, rarest = counts.sum(), np.asarray(shares.min())
    lead = np.abs(counts - rolls * shares).max()
    worst_of_all = NormalDist().inv_cdf((1 + 0.5 ** (1 / (len(shares) if len(shares) > 2 else 1))) / 2)
    more = 2.0 ** np.arange(0, 40, 1 / 8)
    totals = rolls + more
    strayed = np.sqrt(lead**2 + (_FIRST_PASSAGE * worst_of_all) ** 2 * more * rarest * (1 - rarest))
    hits = np.minimum(totals * rarest + strayed, totals)
    edge = rarest * (1 + tolerance)
    floor = evidence.least_likelihood(hits, totals, rarest)
    cleared = (hits < totals * edge) & (evidence.log_likelihood(hits, totals, edge) <= floor)
    return _round_forecast(more[cleared.argmax() if cleared.any() else -1])


def _rolls_to_show_bias(counts: Floats, shares: Floats) -> int | None:
    """Forecast the rolls that show the bias seen so far, less what chance explains; None if that is most."""
    rolls, freedom = counts.sum(), len(shares) - 1
    chi2 = ((counts - rolls * shares) ** 2 / shares).sum() / max(rolls, 1)
    if chi2 < freedom + 1.5 * math.sqrt(2 * freedom) or rolls < 2 * len(shares):
        return None
    lean = shares + (counts / rolls - shares) * math.sqrt(1 - freedom / chi2)
    low, high = 0.0, math.log(1000 * rolls)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        shown = evidence.against_the_die(counts + math.exp(middle) * lean, shares) >= THRESHOLD
        low, high = (low, middle) if shown else (middle, high)
    return _round_forecast(math.exp(high))


def rolls_to_catch(die: Die) -> int | None:
    """Return the rolls within which half of some simulated runs of a die show its bias, unless too many."""
    odds, fair = (np.array(shares, dtype=float) for shares in (die.probabilities, die.fair_probabilities))
    generator, uncaught, rolls = np.random.default_rng(0), np.zeros((_TRIAL_RUNS, die.sides)), 0
    while len(uncaught) > _TRIAL_RUNS / 2:
        more = max(round(rolls * (2 ** (1 / _LOOKS_PER_DOUBLING) - 1)), 1)
        if (rolls := rolls + more) > MOST_ROLLS_TO_CATCH:
            return None
        uncaught += generator.multinomial(more, odds, len(uncaught))
        uncaught = uncaught[evidence.against_the_die(uncaught, fair) < THRESHOLD]
    return _round_forecast(rolls)


@cache
def rolls_to_play_bound(shares: tuple[float, ...], wanted: float) -> int:
    """Return the rolls at which 9 in 10 fair dice with these shares have every check within `wanted`."""
    fair = evidence.or_more(np.array(shares))
    # This is how far the worst check strays, in standard errors: Kolmogorov's limit, less for few values.
    worst_of_all = 2.45 - 1.1 / math.sqrt(len(shares))
    low, high = 0.0, math.log(_LONGEST_FORECAST / wanted**2)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        rolls = np.asarray(math.exp(middle))
        strayed = worst_of_all * np.sqrt(rolls * fair * (1 - fair))
        hits = (rolls * fair + np.stack([-strayed, strayed])).clip(0, rolls)
        is_reached = np.abs(evidence.chance_intervals(hits, rolls, fair) - fair).max() <= wanted
        low, high = (low, middle) if is_reached else (middle, high)
    return _round_forecast(math.exp(high))


class Verdict(StrEnum):
    """The three verdicts on a die. `FAIR` is fair within the tolerance."""

    FAIR = "fair"
    BIASED = "biased"
    UNDECIDED = "undecided"


def _rough_percent(share: float) -> str:
    return f"{approximate(100 * share, 2)}%"


@dataclass(frozen=True, eq=False)
class Judgement:
    """The judgement of `counts`, for a die whose `values` should come up with the probabilities `shares`.

    The verdict and the intervals are wrong at most 5% of the time, however often one looks. A die that is
    one `among` many needs that many times the evidence to be called biased. With an `objection` to the
    order of the rolls, their counts show nothing, and the verdict is undecided.

    >>> import dicelab
    >>> dicelab.judge([50, 50]).title
    'Undecided'
    """

    values: tuple[int, ...]
    counts: tuple[int, ...]
    shares: Floats
    tolerance: float
    is_of_prediction: bool = False
    marks: tuple[str, ...] = ()
    among: int = 1
    objection: str = ""

    def __post_init__(self) -> None:
        vars(self).update(marks=self.marks or tuple(map(str, self.values)))

    @cached_property
    def _counts(self) -> Floats:
        return np.array(self.counts, dtype=float)

    @property
    def n(self) -> int:
        return sum(self.counts)

    @cached_property
    def log_evidence(self) -> float:
        """Return the natural logarithm of the e-value against a fair die. An e-value of 20 shows bias."""
        return float(evidence.against_the_die(self._counts, self.shares))

    @cached_property
    def intervals(self) -> Floats:
        """Return the lowest and the highest probability not ruled out for each value, (2, k).

        Only the interval of a value that is shown to be off may leave out its fair share.
        """
        ends = evidence.chance_intervals(self._counts, np.asarray(float(self.n)), self.shares)
        widened = np.stack([np.minimum(ends[0], self.shares), np.maximum(ends[1], self.shares)])
        return np.where(np.isin(self.values, self.culprits), ends, widened)

    def allowing_fair(self, ends: Floats, fair: Floats | float) -> Floats:
        """Return intervals, (2, ...), widened to hold what is `fair` unless the die is shown to be biased.

        One of many intervals may miss by chance, and must not give a second verdict.
        """
        return ends if self.shows_bias else np.stack([np.minimum(ends[0], fair), np.maximum(ends[1], fair)])

    @property
    def has_scale(self) -> bool:
        """Return whether low and high mean anything, which they do not on a coin or a die of words."""
        return len(self.values) > 2 and any(character.isdigit() for character in "".join(self.marks))

    @property
    def fair_mean(self) -> float:
        return float(self.shares @ self.values)

    @property
    def mean(self) -> float:
        return float(self._counts @ self.values) / self.n if self.n else self.fair_mean

    @cached_property
    def mean_interval(self) -> Floats:
        ends = evidence.mean_interval(self._counts, np.array(self.values, dtype=float))
        return self.allowing_fair(np.array(ends), self.fair_mean)

    @property
    def mean_texts(self) -> tuple[str, str]:
        """Return the mean and a fair die's, with enough digits to tell them apart if there is a tendency."""
        both = [
            (approximate(self.mean, digits), approximate(self.fair_mean, digits)) for digits in range(3, 15)
        ]
        return next((texts for texts in both if self.tendency and texts[0] != texts[1]), both[0])

    @cached_property
    def tendency(self) -> Literal["low", "high"] | None:
        """Return `low` or `high` if the die is shown to roll so, and no single value explains that better."""
        if not (self.shows_bias and self.has_scale):
            return None
        tilt = evidence.of_a_tilt(self._counts, self.shares)
        if tilt <= max(float(evidence.of_one_face(self._counts, self.shares)), 0):
            return None
        leans_low = evidence.tilted_shares(self._counts, self.shares)[0] > self.shares[0]
        if leans_low:
            return "low" if self.mean_interval[1] < self.fair_mean else None
        return "high" if self.mean_interval[0] > self.fair_mean else None

    @property
    def excess(self) -> Floats:
        """Return how far each value's count is above its share: 0.2 for 20% too many."""
        return self._counts / (self.n * self.shares) - 1 if self.n else np.zeros(len(self.counts))

    @property
    def excess_intervals(self) -> Floats:
        return self.intervals / self.shares - 1

    @property
    def bound(self) -> float:
        """Return the most by which any value can be off its share."""
        return float(np.abs(self.excess_intervals).max())

    @cached_property
    def play_bound(self) -> float:
        """Return the most by which a chance of “X or more” can be off: 0.04 for 4 points in a hundred."""
        return float(evidence.play_bound(self._counts, self.shares))

    @cached_property
    def likely_shares(self) -> Floats:
        """Return the best guess at each value's probability: its share, less what is likely chance."""
        centre = evidence.tilted_shares(self._counts, self.shares) if self.tendency else self.shares
        return evidence.likely_shares(self._counts, centre)

    @property
    def shows_bias(self) -> bool:
        return not self.objection and self.log_evidence >= THRESHOLD + math.log(self.among)

    @property
    def is_suspect(self) -> bool:
        """Return whether the die would be called biased, were it not one `among` many."""
        return not (self.objection or self.shows_bias) and self.log_evidence >= THRESHOLD

    @property
    def verdict(self) -> Verdict:
        if self.bound <= self.tolerance and not self.objection:
            return Verdict.FAIR
        return Verdict.BIASED if self.shows_bias else Verdict.UNDECIDED

    @cached_property
    def _against_each(self) -> Floats:
        return evidence.against_each_face(self._counts, self.shares)

    @property
    def _most_suspect(self) -> list[int]:
        return [int(face) for face in np.argsort(-self._against_each, kind="stable")]

    @property
    def culprits(self) -> list[int]:
        """Return the values that are shown to be off, surest first, allowing for how many there are."""
        return [self.values[position] for position in self.culprit_positions]

    @property
    def culprit_positions(self) -> list[int]:
        # If a coin is biased, both of its sides are off.
        needed = THRESHOLD + math.log(self.among * len(self.counts)) if len(self.counts) > 2 else -math.inf
        return [face for face in self._most_suspect if self.shows_bias and self._against_each[face] >= needed]

    @cached_property
    def rolls_to_clear(self) -> int:
        """Return about how many more rolls a verdict takes if the die is in truth fair."""
        return _rolls_to_clear(self._counts, self.shares, self.tolerance)

    @cached_property
    def rolls_to_show_bias(self) -> int | None:
        """Return about how many more rolls show a bias, if the unevenness is real and more than usual."""
        rolls = _rolls_to_show_bias(self._counts, self.shares)
        return rolls if rolls is not None and rolls < self.rolls_to_clear else None

    @cached_property
    def pearson(self) -> ChiSquare:
        return chi_square(self.counts, self.shares.tolist())

    @property
    def chi2(self) -> float:
        return self.pearson.chi2

    @cached_property
    def planned_look(self) -> PlannedLook:
        return _planned_look(self.counts, self.shares, self.pearson)

    @property
    def p_value(self) -> float:
        """Return the classical χ² test's p-value, for one planned look. It is worked out on first use."""
        return self.planned_look.p_value

    @property
    def classical_text(self) -> str:
        method = _METHOD_NOTES[self.planned_look.method]
        freedom = f"{counted(len(self.counts) - 1, 'degree')} of freedom"
        return f"χ² = {approximate(self.chi2, 5)} with {freedom}, {p_equation(self.p_value)}{method}"

    @property
    def title(self) -> str:
        """Return the verdict as a title: `Fair within 10%`, `Biased` or `Undecided`."""
        if self.verdict is Verdict.FAIR:
            return f"{'As predicted' if self.is_of_prediction else 'Fair'} within {percent(self.tolerance)}"
        is_unlike = self.is_of_prediction and self.verdict is Verdict.BIASED
        return "Unlike the prediction" if is_unlike else self.verdict.capitalize()

    def _faces_text(self, faces: list[int]) -> str:
        faces = [int(self.excess.argmax())] if len(self.counts) == 2 else faces
        shown = sorted(faces[:_MOST_FACES_NAMED], key=lambda face: -self.excess[face])
        parts: list[str] = []
        for face in shown:
            excess, verb = self.excess[face], "is" if parts else "comes up"
            how = f"{_rough_percent(abs(excess))} too {'often' if excess > 0 else 'seldom'}"
            mark = self.marks[face]
            parts.append(f"{mark} {verb} {how}" if self.counts[face] else f"{mark} never shows")
        if others := len(faces) - len(shown):
            parts.append(f"{counted(others, 'other')} {'is' if others == 1 else 'are'} off too")
        return listed(parts)

    @property
    def ruled_out(self) -> str:
        if self.bound < 1:
            return f"no value is off by more than {_rough_percent(rounded_up(self.bound))}"
        most = rounded_up(self.bound + 1)
        if most * self.shares.max() >= 0.9:
            return "hardly anything is ruled out yet"
        return f"no value's true chance is over {approximate(most, 2)} times its share"

    @property
    def bias_text(self) -> str:
        """Return a clause on how a biased die is off."""
        if self.tendency:
            return "its average is {}, where {} is expected".format(*self.mean_texts)
        if culprits := self.culprit_positions:
            return self._faces_text(culprits)
        return (
            f"no single value is sure to be the cause, but so far {self._faces_text(self._most_suspect[:2])}"
        )

    @property
    def reason(self) -> str:
        """Return what stands behind the verdict, as a clause."""
        if self.verdict is Verdict.FAIR:
            real = f"there is a real {'gap' if self.is_of_prediction else 'bias'}, but "
            return (real if self.shows_bias else "") + self.ruled_out
        if self.verdict is Verdict.BIASED:
            return f"it rolls {self.tendency}, and {self.bias_text}" if self.tendency else self.bias_text
        if self.objection:
            return f"the throws do not look independent, as {self.objection}"
        if self.is_suspect:
            return f"alone it would count as biased, but among {self.among:,} dice that can be chance"
        sooner = f", or {self.rolls_to_show_bias:,} if its lean is real" if self.rolls_to_show_bias else ""
        more = counted(self.rolls_to_clear, "more roll")
        premise = "the prediction is right" if self.is_of_prediction else "it is fair"
        return f"{self.ruled_out}; expect about {more} if {premise}{sooner}"

    @property
    def finding(self) -> str:
        if not self.n:
            return f"No rolls yet. A fair die takes about {self.rolls_to_clear:,}, and a bad one far fewer."
        return f"{self.title} after {counted(self.n, 'roll')}: {self.reason}."


def parse_tolerance(tolerance: object) -> float:
    """Read a tolerance from a number such as 0.1, or a text such as `0.1` or `10%`."""
    if isinstance(tolerance, str) and (
        match := re.fullmatch(r" *(\d*[.,]?\d+(?:e-?\d)?) *(%?) *", tolerance)
    ):
        tolerance = float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if not isinstance(tolerance, Real):
        raise DiceError(f"The tolerance must be a number, such as 0.1 or 10%, not {quoted(tolerance)}.")
    if not limits.MIN_TOLERANCE <= float(tolerance) <= limits.MAX_TOLERANCE:
        raise LimitError(
            f"The tolerance must be from {limits.MIN_TOLERANCE} to {limits.MAX_TOLERANCE}: 0.1 means 10%."
        )
    return float(tolerance)


def check_one_count_each(die: Die, counts: Sequence[int]) -> None:
    if (given := len(counts)) != die.sides:
        raise DiceError(f"This die has {die.sides} values, so it needs {die.sides} counts, not {given}.")


def judge(
    counts: Iterable[int], tolerance: float | str = USUAL_TOLERANCE, die: Die | None = None
) -> Judgement:
    """Return the verdict on a die's counts: fair within the tolerance, biased or undecided."""
    whole = tuple(limits.whole_number("A count", count, 0, limits.MAX_COUNT) for count in counts)
    if die and die.sides == 1:
        raise DiceError(NOTHING_TO_JUDGE)
    limits.whole_number("The number of counts", len(whole), 2, limits.MAX_FACES)
    if die:
        check_one_count_each(die, whole)
    values: Sequence[int] = die.values if die else range(1, len(whole) + 1)
    shares = np.array(die.fair_probabilities, dtype=float) if die else np.full(len(whole), 1 / len(whole))
    return Judgement(tuple(values), whole, shares, parse_tolerance(tolerance), marks=die.marks if die else ())


def judge_prediction(
    counts: Iterable[int], predicted: Die, tolerance: float | str = USUAL_TOLERANCE
) -> Judgement:
    """Return the verdict on real rolls against a die's own weights, in place of equal ones."""
    # A value that never came in the simulation is rare, not impossible.
    weights = np.array(predicted.probabilities, dtype=float).clip(
        0.5 / (predicted.as_rolled.measured_rolls or 10**6)
    )
    return replace(judge(counts, tolerance, predicted), shares=weights / weights.sum(), is_of_prediction=True)
