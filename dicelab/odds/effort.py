"""Keeps exact work within its limits of size, time and memory.

Work counts its steps as it goes, and announces each large piece before it begins. What stays small is done on
the spot. The rest starts afresh in a second process, which is ended at a deadline. The count is no forecast
of time: it only tells small from large, and does so alike on every computer.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from dicelab.core import limits
from dicelab.core.errors import LimitError

T = TypeVar("T")

# A step is the handling of one short weight. A longer one takes another for each so many bits.
SMALL_STEPS, _BITS_A_STEP = 1_000_000, 256
_LONGEST_SMALL_WEIGHT = 20_000
# Work whose steps turn out slow moves to the second process after this long.
_SMALL_SECONDS = 1.0

# Work may go on for so many times the stated limit. What is left of twice that is for simulating.
GRACE = 1.5


class TooLargeError(LimitError):
    """The expression cannot be worked out exactly, but it can be simulated."""


class NotSmall(Exception):
    """The work has used up its allowance."""


@dataclass
class Allowance:
    """The `steps` that work may still take, and the `bits` that one of its weights may have.

    It also ends when its thread has had so many seconds of the processor as `until` says.
    """

    steps: float
    bits: float = _LONGEST_SMALL_WEIGHT
    until: float = math.inf

    def run(self, work: Callable[[], T]) -> T:
        """Return what `work` returns, or raise `NotSmall`."""
        token = _ALLOWANCE.set(self)
        try:
            return work()
        finally:
            _ALLOWANCE.reset(token)


# Without one, nothing is counted or refused: sets of dice use distributions too, and have their own limits.
_ALLOWANCE: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


def spend(steps: int, bits: int = 0) -> None:
    """Announce so many steps with weights of this length."""
    if allowance := _ALLOWANCE.get():
        allowance.steps -= steps * (1 + bits // _BITS_A_STEP)
        if allowance.steps < 0 or bits > allowance.bits or time.thread_time() > allowance.until:
            raise NotSmall


def check_outcomes(count: int) -> None:
    """Refuse a result with more outcomes than can be listed."""
    if count > limits.MAX_OUTCOMES and _ALLOWANCE.get():
        raise TooLargeError(f"It could have over {limits.MAX_OUTCOMES:,} outcomes, too many to list exactly.")


def reserve(count: int, bits: int) -> None:
    """Announce a table of so many weights of this length, and refuse one that is too large to hold."""
    if (count > limits.MAX_ODDS_WEIGHTS or count * bits > limits.MAX_ODDS_BITS) and _ALLOWANCE.get():
        check_outcomes(count)
        raise TooLargeError("Its exact fractions would have too many digits.")
    spend(count, bits)


def too_slow() -> TooLargeError:
    return TooLargeError(f"Working it out exactly would take over {limits.MAX_ODDS_SECONDS} seconds.")


class Deadline:
    """The time for one answer, of which so many seconds are `spent`. All parts of that answer share it."""

    def __init__(self, spent: float = 0.0) -> None:
        # Two processes need not agree on any clock but that of the day.
        self._end = time.time() + GRACE * limits.MAX_ODDS_SECONDS - spent

    @property
    def seconds_left(self) -> float:
        return self._end - time.time()

    def check(self, seconds_needed: float = 0.0) -> None:
        """Refuse to go on unless so much time is left."""
        if seconds_needed > self.seconds_left:
            raise too_slow()

    def run(self, work: Callable[[], T], if_large: Callable[[], T] | None = None) -> T:
        """Return what `work` returns, or raise `TooLargeError`. Small work is done whatever the time.

        Large work is pickled, and so is its result. `if_large` then takes its place, if it is given.
        """
        with suppress(NotSmall):
            return Allowance(SMALL_STEPS, until=time.thread_time() + _SMALL_SECONDS).run(work)
        self.check()
        from dicelab.core.processes import bounded

        unlimited = partial(Allowance(math.inf, math.inf).run, if_large or work)
        try:
            return bounded(unlimited, limits.MAX_ODDS_BYTES, self.seconds_left)
        except TimeoutError as error:
            raise too_slow() from error
        except MemoryError as error:
            megabytes = limits.MAX_ODDS_BYTES // 10**6
            raise TooLargeError(
                f"Working it out exactly would take over {megabytes:,} MB of memory."
            ) from error
        except ChildProcessError as error:
            raise TooLargeError(
                "The exact work was stopped before it was done, perhaps for lack of memory."
            ) from error
