"""A die for any odds: the exact one, or one whose pairs of faces are moved in and out until it throws so."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die, Making
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.sampling import checked_seed
from dicelab.core.text import approximate, percent
from dicelab.physics.design.designs import Design, Outcome, Target, in_points, least_size
from dicelab.physics.design.sketch import Round, Sketch, arranged, pairs_for, steered
from dicelab.physics.rigid import die_body
from dicelab.physics.surfaces import SURFACES, Surface
from dicelab.physics.throwing import ThrowSeries, throwing
from dicelab.shapes.dice import named_shape
from dicelab.shapes.numbering import spread_out
from dicelab.shapes.shape import shape
from dicelab.shapes.solids.paired import paired_settings

# The promise is 0.01, and the rest is left for the chance in anyone else's throws.
_ACCEPTED_DISTANCE = 0.008
_MOST_COCKED = 0.01
# The chance in n throws adds about 0.4·√(breadth / n) to a distance, so throws are counted in breadths.
_STEERING_ROUNDS, _CHECK, _ELSEWHERE = (250, 500, 1250, 3000, 6000), 7000, 1500
_LEAST_BREADTH = 4.5
_MOST_CHECKS = 4
# A die that falls over at less than this, in degrees, would not stay put on a real table.
_LEAST_TILT = 3
# Faces meet at 138° on a d20, and at up to 155° on the d48 and d60, which players still read at a glance.
# On a d120, at 165°, they have to search for the top face.
_FLATTEST_READABLE = 156
_ADVICE = "Merge the rarest outcomes"


def _fewest_faces(target: Target) -> int:
    """Return the faces that an exact die needs. To leave one on top, they come in three or more pairs."""
    faces = math.lcm(2, *(chance.denominator for chance in target.chances))
    return {2: 6, 4: 8}.get(faces, faces)


def exact_faces(target: Target) -> int:
    """Return the number of faces of the exact die, or 0 if there is none."""
    return faces if (faces := _fewest_faces(target)) <= limits.MAX_EXACT_FACES else 0


def why_not_exact(target: Target) -> str:
    """Return why there is no exact die, or an empty text if there is one."""
    if (faces := _fewest_faces(target)) <= limits.MAX_EXACT_FACES:
        return ""
    parts = math.lcm(*(chance.denominator for chance in target.chances))
    need = f"{approximate(parts)} equal faces"
    if parts <= limits.MAX_EXACT_FACES:
        need += f", or {faces} to leave one on top"
    return (
        f"No fair solid gives {quoted(target.title)} exactly: that takes {need}, and the most is "
        f"{limits.MAX_EXACT_FACES}."
    )


def why_hard_to_read(target: Target) -> str:
    """Return why the exact die's top face is hard to tell from its neighbours, or nothing if it is not."""
    if not (faces := exact_faces(target)):
        return ""
    normals = named_shape(f"d{faces}").body.solid.normals
    angle = 180 - math.degrees(math.acos(np.sort(normals @ normals[0])[-2]))
    if angle <= _FLATTEST_READABLE:
        return ""
    return f"Its faces meet at {angle:.0f}°, so the top one is hard to tell from its neighbours."


def is_exact_first(target: Target) -> bool:
    """Return whether the exact die is the first choice: if it is easy to read, or none can be shaped."""
    if not why_hard_to_read(target):
        return bool(exact_faces(target))
    try:
        shaped_faces(target)
    except LimitError:
        return True
    return False


def _exact_die(target: Target) -> Die:
    """Return the fair solid with these odds. High and low values are spread out, and lie opposite."""
    if reason := why_not_exact(target):
        raise LimitError(reason)
    faces = _fewest_faces(target)
    found = named_shape(f"d{faces}")
    shares = zip(target.labels, target.chances, strict=True)
    rising = [label for label, chance in shares for _ in range(int(chance * faces))]
    labels = tuple(rising[rank - 1] for rank in spread_out(found.body))
    return replace(Die.ideal(found.id, labels), name=f"{target.title} on a d{faces}")


def _as_shares(target: Target) -> dict[Outcome, float]:
    return dict(zip(target.outcomes, map(float, target.chances), strict=True))


def exact_design(target: Target, surface: Surface, making: Making) -> Design:
    die = replace(_exact_die(target), making=making)
    shares = _as_shares(target)
    return Design(target.title, die, surface, shares, shares, least_size=least_size(die)).made_as(making)


def shaped_faces(target: Target) -> int:
    """Return how many faces the shaped die has. It refuses at once what no shaping could do."""
    rarest, commonest = min(target.chances), max(target.chances)
    if commonest > limits.MAX_SHAPED_RATIO * rarest:
        raise LimitError(
            f"The chances of {quoted(target.title)} run from {percent(rarest)} to {percent(commonest)}, a "
            f"factor of {approximate(commonest / rarest)}, and shaping reaches {limits.MAX_SHAPED_RATIO} at "
            f"most: the rarest face would be too small to rest on. {_ADVICE}, with max or min."
        )
    if (faces := 2 * len(pairs_for(target.chances))) > limits.MAX_SHAPED_FACES:
        raise LimitError(
            f"{quoted(target.title)} has {len(target.chances)} outcomes, which need {faces} faces, and a "
            f"shaped die has at most {limits.MAX_SHAPED_FACES}. Group them into fewer."
        )
    return faces


class _Shaper:
    """One search for a shape. `state` is the design as it stands."""

    state: Design

    def __init__(self, target: Target, surface: Surface, seed: int, making: Making, workers: int | None):
        self._target, self._surface, self._making, self._workers = target, surface, making, workers
        self._seeds = np.random.default_rng(seed)
        self._pairs = pairs_for(target.chances)
        self._shares = np.array([float(pair.share) for pair in self._pairs])
        self._breadth = max(np.sqrt(self._shares * (1 - self._shares)).sum() ** 2, _LEAST_BREADTH)
        self._others = [other for other in SURFACES.values() if other != surface]
        self._planned = sum(_STEERING_ROUNDS) + _CHECK + _ELSEWHERE * len(self._others)
        self._done = 0

    def _die(self, sketch: Sketch) -> Die:
        positions = [pair.first for pair in self._pairs] + [pair.second for pair in self._pairs]
        spans = Making().size * sketch.heights / sketch.heights.min()
        found = shape("designed-solid").changed(paired_settings(sketch.axes, spans, angle_decimals=2))
        die = Die.ideal(found.id, tuple(self._target.labels[position] for position in positions))
        return replace(die, name=f"{self._target.title} die", making=self._making)

    def _usable_size(self, sketch: Sketch) -> int:
        """Return the least size of a solid whose every face can be rested on, and read."""
        too_small = f"A die for {quoted(self._target.title)} would have faces too small"
        if sketch.least_tilt < _LEAST_TILT:
            raise LimitError(f"{too_small} to rest on, on {self._surface.in_words}. {_ADVICE}.")
        least = least_size(self._die(sketch))
        if least > max(limits.MAX_DESIGNED_MM, self._making.size):
            raise LimitError(
                f"{too_small} to carry their marks, unless its size were {least} mm. {_ADVICE}, shorten the "
                "marks, or ask for that size."
            )
        return least

    def _shares_in(self, series: ThrowSeries) -> dict[Outcome, float]:
        return dict(zip(self._target.outcomes, map(float, series.predicted_die.probabilities), strict=True))

    def _thrown(self, die: Die, surface: Surface, amount: int) -> Generator[Design, None, ThrowSeries]:
        throws, seed = int(round(amount * self._breadth, -2)), int(self._seeds.integers(2**63))
        for series in throwing(die_body(die), throws, surface, seed, self._workers):
            progress = (self._done + amount * series.n / throws) / self._planned
            yield replace(self.state, progress=min(progress, 0.999))
        self._done += amount
        if series.cocked > _MOST_COCKED * series.n:
            raise DiceError(f"On {surface.in_words}, too many throws never come to rest. Try more friction.")
        return series

    def _round(self, sketch: Sketch, amount: int) -> Generator[Design, None, tuple[Round, ThrowSeries]]:
        die = self._die(sketch)
        series = yield from self._thrown(die, self._surface, amount)
        self.state = replace(self.state, die=die, predicted=self._shares_in(series), throws=series.n)
        pair_of_place = np.array(series.body.faces_read) % len(self._pairs)
        return Round(sketch, np.bincount(pair_of_place, series.counts).astype(float)), series

    def run(self) -> Iterator[Design]:
        sketch, wanted = arranged(self._shares), _as_shares(self._target)
        self._usable_size(sketch)
        even = self._die(Sketch(sketch.axes, np.ones(len(sketch.axes))))
        self.state = Design(self._target.title, even, self._surface, wanted, dict.fromkeys(wanted, 0.0))
        rounds = []
        for amount in _STEERING_ROUNDS:
            rounds.append((yield from self._round(sketch, amount))[0])
            sketch = steered(rounds, self._shares)
        # Each check is of fresh throws. One that fails still helps to steer, and the next is longer.
        for attempt in range(1, _MOST_CHECKS + 1):
            least = self._usable_size(sketch)
            check, series = yield from self._round(sketch, attempt * _CHECK)
            if self.state.distance <= _ACCEPTED_DISTANCE:
                break
            self._planned += (attempt + 1) * _CHECK
            rounds.append(check)
            sketch = steered(rounds, self._shares)
        else:
            raise LimitError(
                f"No shape was found for {quoted(self._target.title)} on {self._surface.in_words}: the last "
                f"was still off by {in_points(self.state.distance)} in 100. {_ADVICE}."
            )
        die = replace(series.predicted_die, tuned_for=f"{self._target.title} on {self._surface.in_words}")
        self.state = replace(self.state, die=die, least_size=least).made_as(self._making)
        for other in self._others:
            shares = self._shares_in((yield from self._thrown(die, other, _ELSEWHERE)))
            self.state = replace(self.state, elsewhere=self.state.elsewhere | {other.name: shares})
        yield self.state


def shaping(
    target: Target, surface: Surface, seed: int, making: Making, workers: int | None = None
) -> Iterator[Design]:
    """Yield the design as it is shaped. The last has a `progress` of 1."""
    shaped_faces(target)
    return _Shaper(target, surface, checked_seed(seed), making, workers).run()
