"""What every method offers: rolls go in, in pieces of any size, and fair results come out."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Rolls = NDArray[np.integer]
"""Positions among a die's values."""


class Harvest(NamedTuple):
    """`results` count from 0. `spans` has, where a result has rolls of its own, their start and stop."""

    results: list[int]
    spans: list[tuple[int, int]]


class Extractor(Protocol):
    @property
    def waiting(self) -> int:
        """How many of the last rolls can give nothing until more follow."""

    @property
    def discarded(self) -> int:
        """How many rolls have been thrown away."""

    def feed(self, rolls: Rolls) -> Harvest: ...

    def closing_results(self) -> list[int]:
        """What is left to give if the input ends here. Stopping because of what they are is biased."""
