"""Running counts that remember their past in little memory."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]

# Checkpoints are this many to each e-fold of growth: under 400 in all for 10¹² steps.
_CHECKPOINT_DENSITY = 14


class CountHistory:
    """Counts of outcomes, kept also at checkpoints evenly spaced on a logarithmic axis.

    The checkpoints depend only on the number of steps, not on how the steps were batched.
    """

    def __init__(self, outcomes: int) -> None:
        self.steps = 0
        self.counts: Counts = np.zeros(outcomes, dtype=np.int64)
        self._next_checkpoint = 1
        self._checkpoints: list[tuple[int, Counts]] = []

    def add(self, outcomes: NDArray[np.uint8]) -> None:
        """Count `outcomes`, which has one entry or one row for each step."""
        while len(outcomes):
            room = self._next_checkpoint - self.steps
            part, outcomes = outcomes[:room], outcomes[room:]
            # A new array each time, so that counts handed out earlier never change.
            self.counts = self.counts + np.bincount(part.ravel(), minlength=len(self.counts))
            self.steps += len(part)
            if self.steps == self._next_checkpoint:
                self._checkpoints.append((self.steps, self.counts))
                self._next_checkpoint += 1 + self.steps // _CHECKPOINT_DENSITY

    def shares(self) -> tuple[Counts, NDArray[np.float64]]:
        """Step numbers (m,) up to the present, and each outcome's share (m, outcomes) at them."""
        points = [point for point in self._checkpoints if point[0] < self.steps]
        points += [(self.steps, self.counts)] if self.steps else []
        counts = np.array([counts for _, counts in points]).reshape(-1, len(self.counts))
        return np.array([step for step, _ in points], np.int64), counts / counts.sum(axis=1, keepdims=True)
