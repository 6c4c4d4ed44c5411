"""What a load does to a die's odds on each surface, and which load gives a share that is wanted."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from dicelab.core import limits
from dicelab.core.die import BALL_DENSITIES, Die, Load
from dicelab.core.errors import DiceError
from dicelab.core.text import approximate, listed, percent
from dicelab.fairness.verdict import MOST_ROLLS_TO_CATCH, USUAL_TOLERANCE, rolls_to_catch
from dicelab.physics.prediction import Prediction
from dicelab.physics.rigid import die_body
from dicelab.physics.surfaces import SURFACES, surface_in_words
from dicelab.physics.throwing import throwing
from dicelab.shapes.bias import share_in_words
from dicelab.shapes.dice import rolls_as_it_lands
from dicelab.shapes.loading import LoadError, centre_of_mass, depth_range, largest_ball, seat_of

UNMEASURED = "No loaded die has been measured, so these odds rest on the simulation alone."
# A share of a quarter is then within half a point, 19 times in 20.
_THROWS_ELSEWHERE = 30_000
# The search ends when the prediction is this near. Throws are too noisy to aim better.
_NEAR_ENOUGH = 0.003
_MOST_TRIES = 6
# The first try moves the centre of mass by this share of the die's size, or as far as it can go.
_FIRST_SHIFT = 0.05
_MOST_SIZES_TRIED = 60


def _load_of(die: Die) -> Load:
    return seat_of(die).load


def _shift(die: Die) -> float:
    return float(np.linalg.norm(centre_of_mass(die)))


def catching(die: Die) -> str:
    """Return in words how many rolls Test would need to call a die biased."""
    if (rolls := rolls_to_catch(die)) is None:
        return f"Test would need over {MOST_ROLLS_TO_CATCH:,} rolls to catch it."
    pairs = zip(die.probabilities, die.fair_probabilities, strict=True)
    is_slight = max(abs(share / fair - 1) for share, fair in pairs) < USUAL_TOLERANCE
    slight = f", and may pass it as fair within {USUAL_TOLERANCE:.0%}" if is_slight else ""
    return f"Test would need about {rolls:,} rolls to catch it{slight}."


@dataclass(frozen=True, eq=False)
class LoadedOdds:
    """A loaded `die`, with its favoured value's share on each surface that it has been thrown on."""

    die: Die
    shares: dict[str, float]

    @property
    def load(self) -> Load:
        return _load_of(self.die)

    @property
    def depth(self) -> float:
        """Return the mm between the ball and the surface."""
        return seat_of(self.die).depth

    @property
    def shift(self) -> float:
        """Return by how many mm the load moves the centre of mass."""
        return _shift(self.die)

    @property
    def predicted(self) -> dict[int, float]:
        """Return each value's share on a table."""
        return dict(zip(self.die.values, map(float, self.die.probabilities), strict=True))

    @property
    def range(self) -> tuple[float, float]:
        """Return the favoured value's lowest and highest share over the surfaces."""
        return min(self.shares.values()), max(self.shares.values())

    @property
    def rolls_to_catch(self) -> int | None:
        """Return the rolls within which Test calls it biased half the time, or None if over 100,000."""
        return rolls_to_catch(self.die)

    @property
    def cause(self) -> str:
        load = self.load
        body = "solid" if load.infill == 100 else f"{load.infill:g}% infill"
        return (
            f"{load.in_words.capitalize()}, {round(self.depth, 2):g} mm deep in {self.die.name} "
            f"({self.die.making.size:g} mm, {body}), moves the centre of mass by "
            f"{approximate(self.shift, 2)} mm."
        )

    @property
    def finding(self) -> str:
        share, (low, high) = share_in_words(self.die, self.load.value), self.range
        surfaces = listed(list(map(surface_in_words, self.shares)))
        return f"On a table, {share} It is {percent(low)} to {percent(high)} over {surfaces}."

    @property
    def catching(self) -> str:
        """Return in words how many rolls Test would need."""
        return catching(self.die)

    @property
    def caveat(self) -> str:
        return UNMEASURED


def _predicting(die: Die) -> Generator[None, None, Die]:
    prediction = Prediction(die)
    for counts in prediction.counting():
        if counts is not None:
            die = prediction.predicted(counts)
        yield None
    return die


def shares_on_surfaces(die: Die, value: int) -> Generator[None, None, dict[str, float]]:
    """Yield while a die is thrown, and return the value's share by surface. The table's is the die's own."""
    shares, body = {"table": float(die.probability_of(value))}, die_body(die)
    for name in (name for name in SURFACES if name != "table"):
        for series in throwing(body, _THROWS_ELSEWHERE, SURFACES[name], seed=0):
            counts = series.value_counts
            yield None
        shares[name] = counts[die.position_of(value)] / max(sum(counts), 1)
    return shares


def appraising(die: Die) -> Iterator[LoadedOdds | None]:
    """Yield None while a loaded die is thrown on each surface, and at last its odds. Its weights go."""
    load = _load_of(die)
    die = die.with_load(load).as_rolled
    yield LoadedOdds(die, (yield from shares_on_surfaces(die, load.value)))


class OutOfReachError(LoadError):
    """A share that no ball gives. `strongest` is the die with the ball that comes nearest."""

    def __init__(self, wanted: float, strongest: Die) -> None:
        load = _load_of(strongest)
        remedies = [
            *(["a metal ball"] if load.is_bubble else []),
            *(["a ball of tungsten"] if 0 < BALL_DENSITIES[load.metal] < BALL_DENSITIES["tungsten"] else []),
            *(["less infill"] if load.infill > limits.MIN_INFILL_PERCENT and not load.is_bubble else []),
            *(["more infill"] if load.infill < 100 and load.is_bubble else []),
            "a larger die",
        ]
        super().__init__(
            f"{percent(wanted)} is out of reach. The most for {strongest.mark_of(load.value)} is "
            f"{percent(strongest.probability_of(load.value))}, with {load.in_words}. "
            f"{listed(remedies, 'or').capitalize()} would give more."
        )
        self.strongest = strongest


class _Balls:
    """The balls of whole millimetres that fit a die, and how far each can move its centre of mass."""

    def __init__(self, die: Die, load: Load) -> None:
        self._die, self._shifts = die, {}
        largest = math.floor(largest_ball(die, load))
        refusal = None
        for ball in range(1, max(largest, 1) + 1, 1 + largest // _MOST_SIZES_TRIED):
            try:
                self._shifts[replace(load, ball=ball)] = _shift(die.with_load(replace(load, ball=ball)))
            except LoadError as error:
                refusal = error
        if refusal and not self._shifts:
            raise refusal
        # It is not the largest, which has no room to leave the centre.
        self.most_shift = max(self._shifts.values())

    def shifting(self, shift: float) -> Die:
        """Return the die with the smallest ball that moves the centre of mass so far, or else the most."""
        shift = min(shift, self.most_shift)
        load, most = next((load, most) for load, most in self._shifts.items() if most >= shift)
        shallowest, deepest = depth_range(self._die, load)
        # The shift grows in proportion to the ball's distance from the centre, or very nearly.
        travel = float(np.linalg.norm(seat_of(self._die.with_load(load)).centre))
        depth = min(round(shallowest + travel * (1 - shift / most), 2), math.floor(100 * deepest) / 100)
        return self._die.with_load(replace(load, depth=depth) if depth > shallowest else load)


def _log_odds(share: float) -> float:
    share = min(max(share, 1e-4), 1 - 1e-4)
    return math.log(share / (1 - share))


def fitting(die: Die, value: int, share: float, metal: str, infill: float) -> Iterator[Die | None]:
    """Yield None during the search, and at last the die with a load that gives the value this share.

    Its ball is the smallest of whole millimetres that will do. The share is that on a table.
    """
    share = limits.real_number("The share", share, 0, 1)
    balls = _Balls(die, Load(value, limits.MIN_BALL_MM, metal, infill=infill))
    unloaded = die.made_fair()
    if rolls_as_it_lands(unloaded):
        unloaded = yield from _predicting(unloaded)
    usual = float(unloaded.probability_of(value))
    if share <= usual:
        raise DiceError(
            f"Without a ball, {die.mark_of(value)} comes {percent(usual)} of the time, so ask for more than "
            "that. To make it rarer, favour the value opposite."
        )
    tries: dict[Die, Die] = {}

    def miss(tried: Die) -> float:
        return abs(float(tried.probability_of(value)) - share)

    # The shifts that are known to give too little and too much, each with the log odds that it gave.
    low, high = (0.0, _log_odds(usual)), None
    shift = _FIRST_SHIFT * die.making.size
    while len(tries) < _MOST_TRIES and (loaded := balls.shifting(shift)) not in tries:
        tries[loaded] = tried = yield from _predicting(loaded)
        if miss(tried) <= _NEAR_ENOUGH:
            break
        point = _shift(tried), _log_odds(float(tried.probability_of(value)))
        if tried.probability_of(value) > share:
            high = point
        elif shift >= balls.most_shift:
            raise OutOfReachError(share, tried)
        else:
            low = point
        start, end = (low, high) if high else ((0.0, _log_odds(usual)), low)
        slope = (end[1] - start[1]) / (end[0] - start[0] or 1)
        shift = start[0] + (_log_odds(share) - start[1]) / slope if slope > 0 else balls.most_shift
    yield min(tries.values(), key=miss)
