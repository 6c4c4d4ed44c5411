"""One or more methods at work on the same simulated rolls."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.rolling import unit_of
from dicelab.core.sampling import Indices, StickySampler
from dicelab.core.text import approximate, counted, plural_of
from dicelab.unbias.cost import entropy_limit
from dicelab.unbias.extraction import Outputs
from dicelab.unbias.methods import METHODS, THRIFTY, VON_NEUMANN, extractor, why_no_results
from dicelab.unbias.von_neumann import stickiness_note

_ROLLS_KEPT = 400
# Luck alone can take a short run past the limit.
_ENOUGH_TO_JUDGE, _PLAINLY_PAST = 2000, 0.97


class Fate(StrEnum):
    USED = "used"
    DISCARDED = "discarded"
    WAITING = "waiting"


class RollGroup(NamedTuple):
    """The rolls from `start` to before `stop`, which met one fate together."""

    start: int
    stop: int
    fate: Fate
    result: int | None = None


@dataclass(frozen=True, eq=False)
class Lane:
    """One method's results if the rolls end here."""

    method: str
    values: tuple[int, ...]
    rolls: int
    discarded: int
    waiting: int
    outputs: Outputs
    groups: tuple[RollGroup, ...]
    latest_results: tuple[int, ...]

    @property
    def title(self) -> str:
        return METHODS[self.method].title

    @property
    def results(self) -> int:
        return self.outputs.total

    @property
    def counts(self) -> tuple[int, ...]:
        return self.outputs.counts

    @property
    def used(self) -> int:
        return self.rolls - self.discarded - self.waiting

    @property
    def price(self) -> str:
        return approximate(self.rolls / self.results, 4 if self.rolls < 2 * self.results else 3)


@dataclass(frozen=True, eq=False)
class RaceSeries:
    """The state of a run, with a lane for each method. `tape` holds the values of the last rolls."""

    die: Die
    seed: int
    stickiness: float
    to: int
    input_counts: tuple[int, ...]
    tape: tuple[int, ...]
    lanes: tuple[Lane, ...]

    @property
    def rolls(self) -> int:
        return sum(self.input_counts)

    @property
    def unit(self) -> str:
        return unit_of(self.die, 1)

    @property
    def result_marks(self) -> dict[int, str]:
        """Return each result's name: the die's own marks, unless another range was asked for."""
        values = self.lanes[0].values
        return dict(
            zip(values, self.die.marks if values == self.die.values else map(str, values), strict=True)
        )

    @property
    def limit(self) -> float:
        return entropy_limit(self.die.probabilities, self.to, self.stickiness)

    @property
    def caption(self) -> str:
        return f"n = {counted(self.rolls, self.unit)} · seed {self.seed}{stickiness_note(self.stickiness)}"

    @property
    def finding(self) -> str:
        rolls, first = counted(self.rolls, self.unit), self.lanes[0]
        if not any(lane.results for lane in self.lanes):
            return why_no_results(self.input_counts, self.to, self.lanes[-1].method)
        if len(self.lanes) > 1:
            tallies = ", ".join(f"{lane.title} {lane.results:,}" for lane in self.lanes)
            return f"{'Results' if self.stickiness else 'Fair results'} from the same {rolls}: {tallies}."
        results = counted(first.results, "result" if self.stickiness else "fair result")
        return f"{results} from {rolls}: {first.price} {plural_of(self.unit)} each."

    @property
    def outlook(self) -> str:
        """Return a sentence on the limit that no method can beat."""
        if not math.isfinite(self.limit):
            return ""
        least = f"{approximate(self.limit)} {plural_of(self.unit)}"
        return f"No method can take fewer than {least} for each result in the long run."

    @property
    def flaws(self) -> list[str]:
        """Return a sentence for each method whose results are plainly unfair."""
        found = []
        for lane in self.lanes:
            flaw = lane.outputs.flaw
            is_past_limit = lane.results * self.limit * _PLAINLY_PAST > self.rolls >= _ENOUGH_TO_JUDGE
            if not flaw and self.stickiness and is_past_limit:
                flaw = "they look even, but are more than the randomness in the rolls can pay for"
            found += [f"{lane.title}'s results are not fair: {flaw}."] if flaw else []
        return found


class _LaneRecorder:
    def __init__(self, method: str, die: Die, to: int) -> None:
        self._method, self._sides = method, die.sides
        self._extractor = extractor(method, die.sides, to)
        self._values = die.values if to == die.sides else tuple(range(1, to + 1))
        self._outputs = Outputs.none(to)
        self._spans: deque[tuple[int, int]] = deque(maxlen=_ROLLS_KEPT)
        self._results: deque[int] = deque(maxlen=_ROLLS_KEPT)

    def feed(self, rolls: Indices) -> None:
        results, spans = self._extractor.feed(rolls)
        self._outputs = self._outputs.plus(results)
        self._spans.extend(spans[-_ROLLS_KEPT:])
        self._results.extend(results[-_ROLLS_KEPT:])

    def _groups(self, rolls: int) -> list[RollGroup]:
        if self._method == THRIFTY:
            return [RollGroup(0, rolls, Fate.USED)]
        settled, first = rolls - self._extractor.waiting, max(rolls - _ROLLS_KEPT, 0)
        spans = zip(self._spans, self._results, strict=True)
        groups = {
            start: RollGroup(start, stop, Fate.USED, self._values[result]) for (start, stop), result in spans
        }
        if self._method == VON_NEUMANN:
            for start, stop in pairwise(range(first - first % self._sides, settled + 1, self._sides)):
                groups.setdefault(start, RollGroup(start, stop, Fate.DISCARDED))
        recent = sorted(group for group in groups.values() if group.stop > first)
        return recent + ([RollGroup(settled, rolls, Fate.WAITING)] if settled < rolls else [])

    def lane(self, rolls: int) -> Lane:
        closing = self._extractor.closing_results()
        outputs = self._outputs.plus(closing)
        return Lane(
            self._method,
            self._values,
            rolls,
            self._extractor.discarded,
            self._extractor.waiting,
            outputs,
            tuple(self._groups(rolls)),
            tuple(
                self._values[result] for result in [*self._results, *closing[-_ROLLS_KEPT:]][-_ROLLS_KEPT:]
            ),
        )


class Race:
    """A run of several methods, in constant memory. Without stickiness, a seed rolls as in `Roller`."""

    batch = 512

    def __init__(
        self,
        die: Die,
        methods: Sequence[str],
        seed: int | None = None,
        to: int | None = None,
        stickiness: float = 0.0,
    ) -> None:
        self.die = die
        wanted = die.sides if to is None else to
        self._to = limits.whole_number("The range of simulated results", wanted, 2, limits.MAX_UNBIAS_SIDES)
        self._sampler = StickySampler(die.probabilities, seed, stickiness)
        self._recorders = [_LaneRecorder(method, die, self._to) for method in methods]
        self._inputs = np.zeros(die.sides, dtype=np.int64)
        self._tape: deque[int] = deque(maxlen=_ROLLS_KEPT)
        self._rolls = 0

    def advance(self, rolls: int) -> None:
        end = self._rolls + limits.whole_number("The number of rolls", rolls, 0, limits.MAX_ROLLS)
        while self._rolls < end:
            rolled = self._sampler.take(min(end - self._rolls, 32 * self.batch))
            self._rolls += len(rolled)
            self._inputs += np.bincount(rolled, minlength=self.die.sides)
            self._tape.extend(rolled[-_ROLLS_KEPT:].tolist())
            for recorder in self._recorders:
                recorder.feed(rolled)

    def snapshot(self) -> RaceSeries:
        return RaceSeries(
            self.die,
            self._sampler.seed,
            self._sampler.stickiness,
            self._to,
            tuple(self._inputs.tolist()),
            tuple(self.die.values[roll] for roll in self._tape),
            tuple(recorder.lane(self._rolls) for recorder in self._recorders),
        )
