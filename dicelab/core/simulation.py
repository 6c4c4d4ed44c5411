"""What every simulation offers, and the loop that runs one at a chosen speed."""

import math
import time
from collections.abc import Iterator
from typing import Protocol, TypeVar

State = TypeVar("State")
State_co = TypeVar("State_co", covariant=True)

_REPORT_SECONDS = 0.02
_NAP_SECONDS = 0.005


class Simulation(Protocol[State_co]):
    batch: int
    """A number of steps that takes about a millisecond."""

    def advance(self, steps: int, /) -> None: ...

    def snapshot(self) -> State_co:
        """The state now, as a value that later steps leave alone."""


def paced(
    simulation: Simulation[State], steps: int, per_second: float = math.inf
) -> Iterator[tuple[int, State] | None]:
    """Take `steps` steps, the first at once.

    It yields every few milliseconds so that the caller can stop it: now and then with the steps done and
    the state, always so at the end, and otherwise with None.
    """
    started = reported_at = time.monotonic()
    done = reported = 0
    while done < steps:
        now = time.monotonic()
        due = steps if math.isinf(per_second) else min(steps, 1 + int((now - started) * per_second))
        size = min(due - done, simulation.batch)
        simulation.advance(size)
        done += size
        if done > reported and now - reported_at >= _REPORT_SECONDS:
            reported, reported_at = done, now
            yield done, simulation.snapshot()
        else:
            yield None
        if done == due < steps:
            time.sleep(_NAP_SECONDS)
    yield done, simulation.snapshot()
