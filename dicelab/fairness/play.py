"""The meaning of a die's bias in a game, in a player's words. A check is a roll of “X or more”."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.text import approximate, percent
from dicelab.fairness import evidence
from dicelab.fairness.verdict import Judgement

EFFECT_HEADINGS = ("", "This die", "95% interval", "Fair die")


class Effect(NamedTuple):
    """A mean or a chance: as measured, the range not ruled out, and on a fair die."""

    name: str
    measured: float
    low: float
    high: float
    fair: float
    is_chance: bool = True

    def texts(self) -> tuple[str, str, str, str]:
        measured, low, high, fair = (percent(x) if self.is_chance else approximate(x, 4) for x in self[1:5])
        return self.name, measured, f"{low} to {high}", fair

    @property
    def differs(self) -> bool:
        return not self.low <= self.fair <= self.high


def table_effects(judgement: Judgement, target: int | None = None) -> list[Effect]:
    """Return the mean, and the chances of `target` or more, of the highest value and of the lowest."""
    if not judgement.n:
        return []
    counts, values = np.array(judgement.counts, dtype=float), np.array(judgement.values, dtype=float)
    shares, lowest, highest = judgement.shares, judgement.values[0], judgement.values[-1]
    # The usual target is the least value of the upper half: 11 on a d20.
    target = judgement.values[(len(values) + 1) // 2] if target is None else target
    target = limits.whole_number("The target", target, -limits.MAX_RESULT, limits.MAX_RESULT)
    low, high = judgement.mean_interval.tolist()
    effects = [Effect("Mean", judgement.mean, low, high, judgement.fair_mean, False)]
    if lowest < target < highest:
        hits, share = (np.asarray(amounts @ (values >= target)) for amounts in (counts, shares))
        ends = evidence.chance_intervals(hits, np.asarray(counts.sum()), share)
        low, high = judgement.allowing_fair(ends, share).tolist()
        effects.append(Effect(f"{target} or more", float(hits) / judgement.n, low, high, float(share)))
    # Players speak of a natural roll only on a d20.
    word = "Natural" if judgement.values == tuple(range(1, 21)) else "Exactly"
    for face in (-1, 0):
        seen = judgement.counts[face] / judgement.n
        low, high = judgement.intervals[:, face].tolist()
        effects.append(Effect(f"{word} {judgement.marks[face]}", seen, low, high, float(shares[face])))
    return effects


def flattened_axis(judgement: Judgement, opposites: Sequence[tuple[int, ...]]) -> str:
    """Return a sentence if two opposite values both come up too often, and together are shown to."""
    pairs = np.searchsorted(judgement.values, [pair for pair in opposites if len(pair) == 2]).reshape(-1, 2)
    if not judgement.shows_bias or not len(pairs):
        return ""
    hits = np.array(judgement.counts, dtype=float)[pairs].sum(axis=1)
    shares = judgement.shares[pairs].sum(axis=1)
    against = evidence.against_each_face(
        np.column_stack([hits, judgement.n - hits]), np.column_stack([shares, 1 - shares])
    )[:, 0]
    excess = judgement.excess[pairs]
    against[excess.min(axis=1) < excess.max(axis=1).clip(0) / 3] = -np.inf
    if against.max() < evidence.THRESHOLD + math.log(len(pairs)):
        return ""
    best = against.argmax()
    first, second = (judgement.values[face] for face in pairs[best])
    together = approximate(100 * (hits[best] / shares[best] / judgement.n - 1), 2)
    return (
        f"{first} and {second} lie opposite, and together come up {together}% too often, as if the die were "
        "flattened between them."
    )
