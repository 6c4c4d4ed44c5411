"""The odds that a die gets from its body: a quick estimate, and a prediction from throws on a table.

The throws have a fixed seed, and end as soon as they are exact enough, so the prediction is always the same.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from dicelab.core.die import Die, Source
from dicelab.core.errors import DiceError
from dicelab.core.resources import VERSION
from dicelab.core.statistics import Z_99, is_plainly_uneven
from dicelab.physics.models import gibbs, solid_angles
from dicelab.physics.rigid import Integers, die_body
from dicelab.physics.surfaces import SURFACES
from dicelab.physics.throwing import GROUP, throwing
from dicelab.shapes.dice import Fairness, fairness_of, shape_of
from dicelab.shapes.geometry import Points, symmetries

Counts = tuple[int, ...]

_SEED = 0
# Each value's chance is within half a point of the true one, 99 times in 100.
_MARGIN = 0.005
_THROWS_A_ROUND, _MOST_THROWS = 8 * GROUP, 800 * GROUP
# Odds are equal unless the throws plainly deny it. Unless it was tuned or opened, they must also be close.
_NEARLY_EVEN = 0.003
_SAME_CENTRE = 1e-5
# A load does less than the Gibbs model says on few faces, and more on many. These were fitted to throws.
_FACES_THAT_SUIT_GIBBS, _LOAD_EXPONENT = 20, 0.7


class Prediction:
    """A prediction leads from a die's body to its odds. Its `counts` of faces follow the die's labels."""

    def __init__(self, die: Die) -> None:
        self.die, self._body = die, die_body(die)
        self._is_opened = shape_of(die).kind.is_opened
        values = np.array([label.value for label in die.labels])
        self._has_same_value = values[:, None] == values

    @cached_property
    def key(self) -> str:
        """Return a name for all that the counts depend on. A load and the size act only through the mass."""
        mass = self._body.mass
        balance = (np.append(mass.centre, mass.inertia).round(8) + 0.0).tolist()
        # A value on several faces may need more throws, but which value it is does not matter.
        basis = VERSION, self.die.shape, balance, self._has_same_value.argmax(axis=1).tolist()
        return hashlib.sha256(ascii(basis).encode()).hexdigest()[:32]

    @cached_property
    def _kinds(self) -> Integers:
        """Return, for each face, the first that a symmetry takes it to while the centre of mass stays put."""
        body, maps = self._body, symmetries(shape_of(self.die).sharp.body.skeleton)
        if self.die.load or self._is_opened:
            maps = maps[np.abs(body.mass.centre @ maps - body.mass.centre).max(axis=1) < _SAME_CENTRE]
        if self._is_opened:
            change = maps @ body.mass.inertia @ maps.transpose(0, 2, 1) - body.mass.inertia
            maps = maps[np.abs(change).max(axis=(1, 2)) < _SAME_CENTRE]
        under = [face for place in body.places for face in place.faces]
        read = np.repeat(body.faces_read, [len(place.faces) for place in body.places])
        normals, kinds = body.body.solid.normals[under], np.arange(len(self.die.labels), dtype=np.int64)
        for turned in np.array([place.normal for place in body.places]) @ maps:
            np.minimum.at(kinds, list(body.faces_read), read[(turned @ normals.T).argmax(axis=1)])
        return kinds

    @cached_property
    def _pooling(self) -> Points:
        is_alike = self._kinds[:, None] == self._kinds
        return np.asarray(is_alike / is_alike.sum(axis=1))

    def _by_face(self, by_place: Points | Counts) -> Points:
        return np.bincount(self._body.faces_read, by_place, len(self.die.labels)).astype(float)

    def _is_exact_enough(self, counts: Points) -> bool:
        # Each row has what one throw on each face adds to the pooled count of a value.
        parts, shares = self._has_same_value @ self._pooling, counts / counts.sum()
        variance = (parts**2 @ shares - (parts @ shares) ** 2).max() / counts.sum()
        return bool(Z_99**2 * variance <= _MARGIN**2)

    def counting(self) -> Iterator[Counts | None]:
        """Yield None while the die is being thrown, and at last the counts. Cocked throws drop out."""
        for series in throwing(self._body, _MOST_THROWS, SURFACES["table"], _SEED):
            counts = self._by_face(series.counts)
            is_due = series.n % _THROWS_A_ROUND == 0 and counts.sum() >= _THROWS_A_ROUND / 2
            if is_due and self._is_exact_enough(counts) and self._is_even(counts) is not None:
                break
            yield None
        if not counts.any():
            raise DiceError("This die never comes to rest on a numbered face, so it has no odds.")
        yield tuple(counts.astype(int).tolist())

    def _is_even(self, counts: Points | Counts) -> bool | None:
        """Return whether the odds are equal, or None if it takes more throws to tell."""
        _, kinds, sizes = np.unique(self._kinds, return_inverse=True, return_counts=True)
        if len(sizes) == 1:
            return True
        seen, fair = np.bincount(kinds, counts), sizes / len(counts)
        if self.die.load or is_plainly_uneven(seen.astype(int).tolist(), fair.tolist()):
            return False
        is_close = np.abs((seen / seen.sum() - fair) / sizes).max() <= _NEARLY_EVEN
        return True if is_close or self.die.tuned_for or self._is_opened else None

    def _with_shares(self, by_face: Points, throws: int) -> Die:
        """Return the die with these odds, as weights in percent."""
        percents = (100 * by_face / by_face.sum()).round(9).tolist()
        weighted = self.die.with_face_weights([Fraction(round(100 * part), 100) for part in percents])
        return replace(
            self.die,
            weights=weighted.weights,
            face_shares=weighted.face_shares,
            source=Source.IDEAL,
            measured_rolls=throws,
            is_estimate=not throws,
        )

    def predicted(self, counts: Counts) -> Die:
        """Return the die with the odds that the counts give, pooled over the faces that are alike."""
        if self._is_even(counts):
            return replace(self.die, measured_rolls=sum(counts))
        return self._with_shares(self._pooling @ counts, sum(counts))

    def estimated(self) -> Die:
        """Return the die with the odds of a simple formula, which needs no throws."""
        shares = gibbs(self._body)
        if shares is None:
            shares = solid_angles(self._body)
        elif self.die.load and fairness_of(self.die.with_load(None)) is Fairness.SYMMETRY:
            shares = shares ** ((len(shares) / _FACES_THAT_SUIT_GIBBS) ** _LOAD_EXPONENT)
        return self._with_shares(self._by_face(shares if shares.any() else shares + 1), 0)
