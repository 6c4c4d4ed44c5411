"""Finding the proportions at which a die without symmetry is fair on one surface.

A coin's throws are cut short at a forecast, whose mistakes are measured and taken out. The result is
also given as a maker needs it, in millimetres.
"""

import math
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.sampling import checked_seed
from dicelab.core.statistics import Z_95
from dicelab.core.text import percent
from dicelab.physics.models import Point, with_length
from dicelab.physics.rigid import COCKED, Integers, RigidBody, die_body
from dicelab.physics.surfaces import Surface
from dicelab.physics.throwing import GROUP, ThrowSeries, cores, resting_places, rules_of, starts, throwing
from dicelab.shapes.dice import Fairness, fairness_of, reshaped, shape_of
from dicelab.shapes.geometry import symmetries
from dicelab.shapes.parameters import Parameter
from dicelab.shapes.printing.mesh import millimetres_per_unit

Measure = float | tuple[float, ...]

_HALVINGS = 7
_FINE_FACTORS = (0.94, 0.97, 1.0, 1.03, 1.06)
_WIDE_FACTORS = (0.45, 0.6, 0.8, 1.25, 1.6)
# For each length: the throws in halving, and those in each pass that is centred on the estimate so far.
# A coin's throws are dear. A short first pass centres the second, which then needs fewer.
_FLAT_FACED_THROWS, _COIN_THROWS = (1500, (12_000,)), (400, (1600, 8000))
_THROWS_A_FLAT, _MOST_FLAT_THROWS = 3000, 60_000
# Each round's share of those throws, and of a full step. The first two need little precision, as later
# rounds correct them. The last three are averaged.
_FLAT_ROUNDS = ((1 / 2, 1), (1 / 6, 1), (1, 1), (1, 1 / 2), (1, 1 / 3))
# A flat's chance grows about as this power of its size.
_FLAT_POWER = 8
# However alike the flats, this share of the throws is kept, to show the odds before and after.
_LEAST_NEEDED = 1 / 3
# One throw in so many is also run to its end, a few at a time so that the caller can give up.
_AUDITED, _AUDIT_BATCH = 16, 32
# The audit adds variance, which on `table` about so many more throws make up for.
_SURPLUS = 1.2


class EndCount(NamedTuple):
    """A count of ends, filled in at a `progress` of 1 with that of whole throws which would be as exact."""

    progress: float
    settled: int = 0
    on_ends: int = 0


def with_forecasts(coin: RigidBody) -> RigidBody:
    """Return the same coin, but with throws that end as soon as it holds a steady course."""
    cut_short, (x, y, z) = replace(coin), coin.axes[2].tolist()
    vars(cut_short).update(hull=coin.hull._replace(axle=(x, y, z)))
    return cut_short


def corrected(settled: int, on_ends: int, mistakes: Integers, scale: int) -> tuple[int, int]:
    """Return how many whole throws the forecasts are worth, and how many of those are on the ends.

    Each row of `mistakes` has what running one throw out adds to the two counts, and stands for `scale`
    throws. This is the difference estimator of two-phase sampling: a poor forecast only adds variance.
    """
    settled, on_ends = (mistakes.sum(axis=0) * scale + (settled, on_ends)).tolist()
    if settled == 0 or not 0 <= on_ends <= settled:
        return 0, 0
    share = on_ends / settled
    whole_variance = (on_ends + 0.5) * (settled - on_ends + 0.5) / (settled + 1)
    audit_variance = scale * (scale - 1) * float(((mistakes @ (-share, 1)) ** 2).sum())
    worth = round(settled * whole_variance / (whole_variance + audit_variance))
    return worth, round(share * worth)


def _forecast_mistakes(coin: RigidBody, throws: int, surface: Surface, seed: int) -> Iterator[Integers]:
    """Yield the mistakes of the forecasts for the first throws of a seed, batch by batch."""
    cut_short = with_forecasts(coin)

    def tallies(body: RigidBody, first: int) -> Integers:
        rows = starts(body, seed, first // GROUP)[first % GROUP :][: min(_AUDIT_BATCH, throws - first)]
        places = resting_places(body, rules_of(surface), rows)
        return np.column_stack([places != COCKED, (places != COCKED) & body.is_end[places]]).astype(np.int64)

    pool = ThreadPoolExecutor(cores())
    try:
        yield from pool.map(
            lambda first: tallies(coin, first) - tallies(cut_short, first), range(0, throws, _AUDIT_BATCH)
        )
    finally:
        pool.shutdown(cancel_futures=True)


def counting_ends(coin: RigidBody, throws: int, surface: Surface, seeds: Iterator[int]) -> Iterator[EndCount]:
    """Count the ends as exactly as `throws` whole throws would. Whole ones make up for poor forecasts."""
    seed, audited, mistakes = next(seeds), math.ceil(_SURPLUS * throws / _AUDITED), []
    for cut_short in throwing(with_forecasts(coin), _AUDITED * audited, surface, seed):
        yield EndCount(0.7 * cut_short.n / (_AUDITED * audited))
    for batch in _forecast_mistakes(coin, audited, surface, seed):
        mistakes += batch.tolist()
        yield EndCount(0.7 + 0.25 * len(mistakes) / audited)
    worth, on_ends = corrected(
        cut_short.n - cut_short.cocked, cut_short.on_ends, np.array(mistakes), _AUDITED
    )
    for whole in throwing(coin, max(throws - worth, 0), surface, next(seeds)):
        yield EndCount(0.95 + 0.04 * whole.n / throws)
    yield EndCount(1.0, worth + whole.n - whole.cocked, on_ends + whole.on_ends)


@dataclass(frozen=True, eq=False)
class Tuning:
    """A tuned `die`, with its `value` and the 95% interval `low` to `high`, from the throws' chance alone.

    For a sphere-cut die they list every flat, and `before` and `after` are fresh throws.
    """

    die: Die
    surface: Surface
    parameter: str
    progress: float = 0.0
    value: Measure = math.nan
    low: Measure = math.nan
    high: Measure = math.nan
    points: tuple[Point, ...] = ()
    before: ThrowSeries | None = None
    after: ThrowSeries | None = None

    @property
    def fair_end_share(self) -> float:
        return 2 / len(self.die.labels)

    @property
    def finding(self) -> str:
        if self.progress < 1:
            return f"Tuning for equal odds on {self.surface.in_words}…"
        if self.before and self.after:
            was, now = (
                f"{percent(s.shares.min())} to {percent(s.shares.max())}" for s in (self.before, self.after)
            )
            return (
                f"On {self.surface.in_words}, the values' chances ran from {was}. Tuned, they run from {now}."
            )
        interval = f"95% interval {self.low:.3f} to {self.high:.3f}"
        return f"On {self.surface.in_words}, the fair {self.parameter} is {self.value:.3f} ({interval})."


def tunable(die: Die) -> Parameter:
    found = shape_of(die)
    if (parameter := found.kind.tuned_parameter) is None:
        is_fair = fairness_of(die) is Fairness.SYMMETRY
        reason = "This shape is already fair by symmetry" if is_fair else "This shape cannot be tuned"
        raise DiceError(f"{reason}. Tune a prism, a coin or a sphere-cut die.")
    if die.load:
        raise DiceError("A loaded die is not tuned, since its ball makes it unfair. Take the ball out first.")
    if found.settings.get("x") != found.settings.get("y"):
        raise DiceError("No z makes a cuboid fair whose x and y differ. Make those two equal.")
    return parameter


def _advanced(state: Tuning, share: float) -> Tuning:
    return replace(state, progress=min(state.progress + share, 0.999))


def _thrown(
    state: Tuning, die: Die, throws: int, seed: int, share: float
) -> Generator[Tuning, None, tuple[Tuning, ThrowSeries]]:
    """Throw the die, and yield the progress. `share` is how much of the whole work these throws are."""
    for series in throwing(die_body(die), throws, state.surface, seed):
        yield (now := _advanced(state, share * series.n / throws))
    return now, series


def _ends_counted(
    state: Tuning, die: Die, throws: int, seeds: Iterator[int], share: float
) -> Generator[Tuning, None, tuple[Tuning, int, int]]:
    """Yield the progress, and return the last state, the settled throws, and those of them on the ends."""
    if not shape_of(die).kind.is_thick_coin:
        state, series = yield from _thrown(state, die, throws, next(seeds), share)
        return state, series.n - series.cocked, series.on_ends
    for tally in counting_ends(die_body(die), throws, state.surface, seeds):
        yield (now := _advanced(state, share * tally.progress))
    return now, tally.settled, tally.on_ends


def _fair_crossing(points: tuple[Point, ...], target: float) -> tuple[float, float]:
    """Return where a line through the log odds meets the target, and the standard error of that logarithm."""
    lengths, throws, ends = np.array(points).T
    odds = (ends + 0.5) / (throws - ends + 0.5)
    weights = np.sqrt(throws * odds) / (1 + odds)
    line, covariance = np.polyfit(
        np.log(lengths), np.log(odds * (1 - target) / target), 1, w=weights, cov="unscaled"
    )
    root = np.array([-line[1] / line[0], 1])
    return math.exp(np.clip(root[0], -9, 9)), math.sqrt(root @ covariance @ root) / abs(line[0])


def _tuning_length(state: Tuning, parameter: Parameter, seeds: Iterator[int]) -> Iterator[Tuning]:
    die, target = state.die, state.fair_end_share
    rough, passes = _COIN_THROWS if shape_of(die).kind.is_thick_coin else _FLAT_FACED_THROWS
    total = rough * (_HALVINGS + len(_WIDE_FACTORS)) + sum(passes) * len(_FINE_FACTORS)

    def measure(length: float, throws: int) -> Generator[Tuning, None, Point]:
        nonlocal state
        length = round(min(max(length, parameter.least), parameter.most), 4)
        state, settled, on_ends = yield from _ends_counted(
            state, with_length(die, length), throws, seeds, throws / total
        )
        point = Point(length, max(settled, 1), on_ends)
        state = replace(state, points=(*state.points, point))
        return point

    short, long = parameter.least, parameter.most
    for _ in range(_HALVINGS):
        middle = yield from measure(math.sqrt(short * long), rough)
        short, long = (middle.length, long) if middle.share > target else (short, middle.length)
    value = math.sqrt(short * long)
    for _ in range(3):
        earlier = len(state.points)
        for throws in passes:
            centre = value
            for factor in _FINE_FACTORS:
                yield from measure(centre * factor, throws)
            value, error = _fair_crossing(state.points[earlier:], target)
        if _FINE_FACTORS[0] < value / centre < _FINE_FACTORS[-1] and parameter.least < value < parameter.most:
            break
    else:
        raise DiceError(
            f"No {parameter.name} was found at which this die is fair on {state.surface.in_words}."
        )
    # These only fill gaps in the chart.
    for factor in _WIDE_FACTORS:
        if all(abs(point.length / (value * factor) - 1) > 0.1 for point in state.points):
            yield from measure(value * factor, rough)
    low, high = (value * math.exp(sign * Z_95 * error) for sign in (-1, 1))
    value = round(value, 3)
    low, high = math.floor(1000 * low) / 1000, math.ceil(1000 * high) / 1000
    yield replace(state, die=with_length(die, value), progress=1.0, value=value, low=low, high=high)


def alike_flats(die: Die) -> Integers:
    """Return, for each flat, the first one that a symmetry of their places on the sphere takes it to."""
    outline = shape_of(reshaped(die, {"flats": ""})).sharp.body.skeleton
    normals = outline.normals[: len(die.labels)]
    images = (normals @ symmetries(outline) @ normals.T).argmax(axis=2)
    return np.asarray(images.min(axis=0), dtype=np.int64)


def _tuning_flats(state: Tuning, parameter: Parameter, seeds: Iterator[int]) -> Iterator[Tuning]:
    die, faces = state.die, len(state.die.labels)
    given = str(shape_of(die).settings[parameter.name])
    sizes = np.array(given.split("/"), dtype=float) if given else np.ones(faces)
    throws = min(_THROWS_A_FLAT * faces, _MOST_FLAT_THROWS)
    kinds = alike_flats(die)
    is_alike = kinds[:, None] == kinds
    pooling = is_alike / is_alike.sum(axis=1)
    # Flats that are alike get one size from all their throws. A count pooled over k flats has 1/k − 1/faces
    # of the variance that the margin allows for, so it needs only that share of the throws.
    needed = round(throws * max(pooling.max() - 1 / faces, _LEAST_NEEDED))
    share = 1 / (1 + sum(part for part, _ in _FLAT_ROUNDS))
    for part, step in _FLAT_ROUNDS:
        state, series = yield from _thrown(state, die, round(part * needed), next(seeds), part * share)
        state, counts = replace(state, before=state.before or series, after=series), np.ones(faces)
        counts[[place.faces[0] for place in series.body.places]] += series.counts
        sizes = pooling @ sizes * (pooling @ counts / counts.mean()) ** (-step / _FLAT_POWER)
        sizes = np.clip(sizes / sizes.mean(), parameter.least, parameter.most).round(3)
        die = reshaped(die, {parameter.name: "/".join(map(str, sizes))})
    state, after = yield from _thrown(state, die, needed, next(seeds), share)
    margin = Z_95 / _FLAT_POWER / math.sqrt(throws / faces / _FLAT_ROUNDS[-1][1])
    value, low, high = (tuple((sizes * (1 + side * margin)).round(3).tolist()) for side in (0, -1, 1))
    yield replace(state, die=die, progress=1.0, value=value, low=low, high=high, after=after)


def tuning(die: Die, surface: Surface, seed: int = 0) -> Iterator[Tuning]:
    """Yield the search for fair proportions as it goes. The last state has a `progress` of 1."""
    parameter = tunable(die)
    search = _tuning_flats if parameter.is_list else _tuning_length
    return search(
        Tuning(die, surface, parameter.name), parameter, (n % 2**64 for n in count(checked_seed(seed) * 100))
    )


def tuned_die(die: Die, tuning: Tuning) -> Die:
    """Return `die` with the tuned shape. It may have been renamed or resized while the tuning ran."""
    tuned = reshaped(die, shape_of(tuning.die).settings)
    return replace(tuned, tuned_for=f"equal odds on {tuning.surface.in_words}")


def length_name(tuning: Tuning) -> str:
    return "thickness" if shape_of(tuning.die).kind.is_thick_coin else "length"


def width_name(tuning: Tuning) -> str:
    return "diameter" if shape_of(tuning.die).kind.is_thick_coin else "side width"


def millimetres_per_length(die: Die) -> float:
    """Return the millimetres in one unit of a prism's length, a coin's thickness or a cuboid's z."""
    heights = shape_of(with_length(die, 1)).sharp.body.solid.vertices[:, 2]
    return float(np.ptp(heights)) * millimetres_per_unit(shape_of(die), die.making.size)


def fair_lengths(tuning: Tuning, millimetres: float) -> list[float]:
    """Return the fair length and its interval's ends. There are none until it is known, nor for flats."""
    measures = (tuning.value, tuning.low, tuning.high) if tuning.progress == 1 else ()
    return [measure * millimetres for measure in measures if not isinstance(measure, tuple)]


def side_width(die: Die) -> float:
    """Return the width of a side of a prism or a cuboid, in the units of its length."""
    found = shape_of(die)
    if found.kind.is_prism:
        return 2 * math.sin(math.pi / int(found.settings["sides"]))
    return float(found.settings["x"])


def fair_proportions(tuning: Tuning) -> list[float]:
    """Return `fair_lengths` against the diameter of a coin, or the width of a side."""
    found = shape_of(tuning.die)
    has_sides = found.kind.length and not found.kind.is_thick_coin
    return fair_lengths(tuning, 1 / side_width(tuning.die) if has_sides else 1)


def width_in_words(die: Die, millimetres: float) -> str:
    """Return the die's width in words, since a length is fair only for one width."""
    found = shape_of(die)
    if found.kind.is_thick_coin:
        return f"a diameter of {millimetres:.2f} mm"
    side = side_width(die)
    if (other := float(found.settings.get("y", side))) != side:
        return f"sides {side * millimetres:.2f} and {other * millimetres:.2f} mm wide"
    return f"sides {side * millimetres:.2f} mm wide"


def finding_in_millimetres(die: Die, tuning: Tuning) -> str:
    """Return what a tuning of `die` found, and then the millimetres that follow at that die's size.

    The size is often the length itself, so a length in millimetres would only repeat the question.
    """
    if tuning.progress < 1:
        return tuning.finding
    found = shape_of(tuned := tuned_die(die, tuning))
    if not found.kind.length:
        areas = found.body.solid.areas[: found.faces]
        across = 2 * np.sqrt(areas / np.pi) * millimetres_per_unit(found, die.making.size)
        return f"{tuning.finding} Its flats are {across.min():.1f} to {across.max():.1f} mm across."
    (value, low, high), millimetres = fair_proportions(tuning), millimetres_per_length(tuned)
    return (
        f"On {tuning.surface.in_words}, the fair {length_name(tuning)} is {value:.3f} times the "
        f"{width_name(tuning)} (give or take {max(value - low, high - value):.3f}): "
        f"{fair_lengths(tuning, millimetres)[0]:.2f} mm, with {width_in_words(tuned, millimetres)}."
    )
