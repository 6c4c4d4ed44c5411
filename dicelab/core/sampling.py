"""Seeded rolls of a weighted die."""

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits

Indices = NDArray[np.uint8]

# Rolls made at a time: few enough to stay in the processor's cache.
BATCH = 1 << 16

_GUIDE_BITS = 16
_GUIDE_SHIFT = np.uint64(64 - _GUIDE_BITS)
_UNSETTLED = 255

_seeds = random.Random()


def new_seed() -> int:
    """Return a seed short enough to read out and type."""
    return _seeds.randrange(1_000_000)


def repeat_seeds(series: int) -> None:
    """Make `new_seed` give the same seeds from now on as in any other process that names this series."""
    _seeds.seed(series)


def checked_seed(seed: int | None) -> int:
    return new_seed() if seed is None else limits.whole_number("The seed", seed, 0, limits.MAX_SEED)


def batches(total: int, size: int = BATCH) -> Iterator[int]:
    """Yield `total` in pieces of at most `size`."""
    for start in range(0, total, size):
        yield min(size, total - start)


class Sampler:
    """An endless stream of rolls, as indices into the die's values.

    Roll i is the i-th 64-bit word of PCG64, placed among the cumulative probabilities scaled by 2⁶⁴.
    One word a roll makes the stream the same however it is cut into batches. A guide table on the
    word's top bits (Chen and Asau, 1974) settles nearly every roll without a search.
    """

    def __init__(self, probabilities: Sequence[Fraction], seed: int | None = None) -> None:
        self.seed = checked_seed(seed)
        self._words = np.random.PCG64(self.seed)
        scaled = (math.floor(total * 2**64) for total in accumulate(probabilities))
        self._bounds = np.array([bound for bound in scaled if bound < 2**64], dtype=np.uint64)
        first_cells = (self._bounds >> _GUIDE_SHIFT).astype(np.int64)
        lengths = np.diff(first_cells, prepend=0, append=1 << _GUIDE_BITS)
        self._guide = np.repeat(np.arange(len(lengths), dtype=np.uint8), lengths)
        self._guide[first_cells] = _UNSETTLED
        # Kept, because the system would take a fresh array's memory back after every batch.
        self._cells = np.empty(BATCH, dtype=np.uint64)

    def _search(self, words: NDArray[np.uint64]) -> Indices:
        return np.searchsorted(self._bounds, words, side="right").astype(np.uint8)

    def take(self, count: int) -> Indices:
        words = self._words.random_raw(count)
        cells = np.right_shift(words, _GUIDE_SHIFT, out=self._cells[:count] if count <= BATCH else None)
        rolls = self._guide.take(cells.view(np.int64), mode="wrap")
        unsettled = np.flatnonzero(rolls == _UNSETTLED)
        rolls[unsettled] = self._search(words[unsettled])
        return rolls


class StickySampler(Sampler):
    """A stream in which a roll repeats the last with the chance `stickiness`. Long-run shares are kept."""

    def __init__(self, probabilities: Sequence[Fraction], seed: int | None, stickiness: float) -> None:
        super().__init__(probabilities, seed)
        self.stickiness = limits.real_number("The stickiness", stickiness, 0, limits.MAX_STICKINESS)
        self._sticks = np.random.Generator(self._words.jumped())
        self._last: Indices = np.empty(0, dtype=np.uint8)

    def take(self, count: int) -> Indices:
        fresh = super().take(count)
        if not (self.stickiness and count):
            return fresh
        chain = np.concatenate([self._last if len(self._last) else fresh[:1], fresh])
        moves = self._sticks.random(count) >= self.stickiness
        rolls: Indices = chain[np.maximum.accumulate(np.arange(1, count + 1) * moves)]
        self._last = rolls[-1:]
        return rolls
