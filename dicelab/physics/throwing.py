"""How a die leaves the hand, and many such throws on every core."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die, Source
from dicelab.core.errors import DiceError
from dicelab.core.sampling import checked_seed
from dicelab.core.statistics import is_plainly_uneven, share_interval
from dicelab.core.text import counted, listed, percent
from dicelab.physics.rigid import COCKED, Integers, RigidBody, Rules, WorkingMemory, die_body
from dicelab.physics.surfaces import Surface
from dicelab.shapes.dice import standard_die
from dicelab.shapes.geometry import Points, unit

# Throws come in fixed groups, each with its own generator, so that any number of cores gives the same.
GROUP = 256
# In sizes of the die, and the units that go with a gravity of 1.
DROP = (12.0, 24.0)
_SIDEWAYS_SPEED, _SPIN = 1.5, 2.7
_MOST_CONTACTS = 128
_FRAME_TIME, _MOST_FRAMES = 0.1, 4000

_PATIENCE_SECONDS = 0.2


def starts(body: RigidBody, seed: int, group: int) -> Points:
    """Return rows of position, velocity, east, up and angular momentum, for every attitude alike."""
    generator = np.random.default_rng([seed, group])
    speed, up, other, spin = generator.normal(size=(4, GROUP, 3))
    position = np.outer(body.hull.radius + generator.uniform(*DROP, GROUP), (0, 0, 1))
    velocity = speed * (_SIDEWAYS_SPEED, _SIDEWAYS_SPEED, 0)
    return np.hstack(
        [position, velocity, unit(np.cross(up, other)), unit(up), _SPIN * spin / body.hull.mobility]
    )


def stop_flag() -> Integers:
    """Return a flag whose one element, once set, makes the kernel give up the throws it has not begun."""
    return np.zeros(1, np.int64)


def _run(body: RigidBody, rules: Rules, rows: Points, frames: int, stop: Integers) -> tuple[Integers, Points]:
    from dicelab.physics.kernel import CONTACT_COLUMNS, throw_all

    ends, film = np.full(len(rows), COCKED, np.int64), np.empty((frames, 10))
    memory = WorkingMemory(
        np.empty((_MOST_CONTACTS, CONTACT_COLUMNS)),
        np.empty(_MOST_CONTACTS, np.int64),
        np.empty_like(body.hull.points),
    )
    rules = rules._replace(bounce=float(rules.bounce), friction=float(rules.friction))
    return ends, film[: throw_all(body.hull, rules, rows, ends, film, memory, stop)]


def resting_places(body: RigidBody, rules: Rules, rows: Points, stop: Integers | None = None) -> Integers:
    """Return, for each throw, an index into the body's places, or `COCKED`."""
    return _run(body, rules, rows, 0, stop_flag() if stop is None else stop)[0]


class Film(NamedTuple):
    """One throw frame by frame: the centre of mass in sizes, the rotation from its own axes, the energy."""

    body: RigidBody
    place: int
    centres: Points
    rotations: Points
    energies: Points


def filmed(body: RigidBody, rules: Rules, start: Points) -> Film:
    ends, frames = _run(body, rules._replace(frame_time=_FRAME_TIME), start[None], _MOST_FRAMES, stop_flag())
    east, up = frames[:, 3:6], frames[:, 6:9]
    rotations = np.stack([east, np.cross(up, east), up], axis=1) @ body.axes.T
    return Film(body, int(ends[0]), frames[:, :3], rotations, frames[:, 9])


def is_engine_loaded() -> bool:
    return bool(load_engine.cache_info().currsize)


@cache
def load_engine() -> None:
    """Load the compiled kernel. Compiling takes some seconds, the very first time."""
    resting_places(die_body(standard_die("d6")), Rules(0, 1), np.empty((0, 15)))


@dataclass(frozen=True, eq=False)
class ThrowSeries:
    """The result of `throw`. `counts` follow the body's places, and `value_counts` its values.

    A throw that ends anywhere else, or never, is `cocked`.

    >>> import dicelab
    >>> dicelab.throw("d4", 100).predicted_die.provenance
    'predicted from 100 simulated throws'
    """

    body: RigidBody
    surface: Surface
    seed: int
    counts: tuple[int, ...]
    cocked: int = 0

    @property
    def n(self) -> int:
        return sum(self.counts) + self.cocked

    @property
    def value_counts(self) -> tuple[int, ...]:
        return tuple(self.body.by_value(self.counts).astype(int).tolist())

    @property
    def shares(self) -> Points:
        """Return each value's share of all the throws."""
        return np.divide(self.value_counts, max(self.n, 1))

    @property
    def intervals(self) -> tuple[Points, Points]:
        return share_interval(np.array(self.value_counts), self.n)

    @property
    def on_ends(self) -> int:
        return int(self.body.is_end @ self.counts)

    @property
    def predicted_die(self) -> Die:
        """Return the die with these odds. Like faces share counts, against noise. Cocked throws drop out."""
        if self.body.die is None or not any(self.counts):
            raise DiceError("There is no prediction for a die yet. Throw it first.")
        kinds, die = self.body.kinds, self.body.die
        weights = [Fraction()] * len(die.labels)
        for face, kind in zip(self.body.faces_read, kinds, strict=True):
            alike = [count for count, other in zip(self.counts, kinds, strict=True) if other == kind]
            weights[face] = Fraction(round(10 * sum(alike) / len(alike)), 10)
        return replace(
            die.with_face_weights(weights), source=Source.PREDICTED, measured_rolls=sum(self.counts)
        )

    @property
    def caption(self) -> str:
        cocked = f" · {self.cocked:,} cocked" if self.cocked else ""
        return (
            f"n = {counted(self.n, 'simulated throw')} on {self.surface.in_words} · seed {self.seed}{cocked}"
        )

    def _extremes(self) -> str:
        """Name the likeliest and the rarest values. Like faces go together, as only luck parts them."""
        body, kinds = self.body, np.unique(self.body.kinds, axis=0, return_inverse=True)[1].ravel()
        shares = body.by_value((np.bincount(kinds, self.counts) / np.bincount(kinds))[kinds]) / self.n
        is_main = body.fair_shares > 0
        shares, marks = shares[is_main], np.array(body.marks)[is_main].tolist()
        excess = shares / body.fair_shares[is_main]
        if np.allclose(excess, excess[0]):
            return ""

        def named(at: int) -> list[str]:
            is_alike = np.isclose(excess, excess[at]) & np.isclose(shares, shares[at])
            return [mark for mark, alike in zip(marks, is_alike, strict=True) if alike]

        most, least = int(excess.argmax()), int(excess.argmin())
        the, comes = ("the ", "each come") if len(named(most)) > 1 else ("", "comes")
        the = the if body.die else "faces " if the else "face "
        return (
            f"{the}{listed(named(most), most=6)} {comes} {percent(shares[most])} of the time, but "
            f"{listed(named(least), most=6)} only {percent(shares[least])}"
        )

    @property
    def finding(self) -> str:
        fair = [share for share in self.body.fair_shares.tolist() if share]
        counts, small = self.value_counts[: len(fair)], self.value_counts[len(fair) :]
        noun = "value" if self.body.die else "large face" if small else "face"
        odds = (
            self._extremes() if is_plainly_uneven(counts, fair) else ""
        ) or f"no {noun} stands out from chance"
        if small:
            odds += f"; {percent(sum(small) / (self.n or 1))} end on {counted(len(small), 'small face')}"
        cocked = f"; {percent(self.cocked / self.n)} are cocked" if self.cocked else ""
        start = "With its hollow left empty, in" if self.body.mesh and self.body.mesh.is_hollow else "In"
        return f"{start} {counted(self.n, 'simulated throw')} on {self.surface.in_words}, {odds}{cocked}."


def rules_of(surface: Surface) -> Rules:
    return Rules(surface.bounce, surface.friction)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def throwing(
    body: RigidBody, n: int, surface: Surface, seed: int | None = None, workers: int | None = None
) -> Iterator[ThrowSeries]:
    """Yield the series as it grows, from no throws to `n`."""
    n, seed = limits.whole_number("The number of throws", n, 0, limits.MAX_THROWS), checked_seed(seed)
    workers = cores() if workers is None else limits.whole_number("The number of cores", workers, 1, 1024)
    counts = np.zeros(len(body.places) + 1, dtype=np.int64)

    stop = stop_flag()

    def throw_group(first: int) -> Integers:
        return resting_places(body, rules_of(surface), starts(body, seed, first // GROUP)[: n - first], stop)

    def so_far() -> ThrowSeries:
        return ThrowSeries(body, surface, seed, tuple(counts[:-1].tolist()), int(counts[-1]))

    def counting(group: Future[Integers]) -> Iterator[ThrowSeries]:
        # A group of slow throws takes seconds, and the caller can give up only at a yield.
        while not wait([group], _PATIENCE_SECONDS).done:
            yield so_far()
        np.add.at(counts, group.result(), 1)
        yield so_far()

    yield so_far()
    with ThreadPoolExecutor(workers) as pool:
        under_way: deque[Future[Integers]] = deque()
        try:
            for first in range(0, n, GROUP):
                under_way.append(pool.submit(throw_group, first))
                if len(under_way) > workers + 1:
                    yield from counting(under_way.popleft())
            while under_way:
                yield from counting(under_way.popleft())
        finally:
            stop[0] = 1


def throw(
    body: RigidBody,
    n: int,
    surface: Surface,
    seed: int | None = None,
    workers: int | None = None,
) -> ThrowSeries:
    """Simulate throws by physics, which ignores the die's weights. Return how often each value came up."""
    return deque(throwing(body, n, surface, seed, workers), maxlen=1)[0]


def film_of(body: RigidBody, surface: Surface, seed: int, number: int) -> Film:
    """Return the very throw that is so numbered, from 0, in a series with this seed."""
    return filmed(body, rules_of(surface), starts(body, seed, number // GROUP)[number % GROUP])
