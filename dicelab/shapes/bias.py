"""Unfair dice: real ones, ready-made ones, how far to load or shave a die, and mystery dice to guess at."""

import hashlib
import json
import math
import re
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from statistics import mode
from typing import NamedTuple

import numpy as np

from dicelab.core.die import Die, Load, disguised
from dicelab.core.errors import DiceError
from dicelab.core.resources import resource
from dicelab.core.statistics import Z_99
from dicelab.core.text import approximate, listed, percent
from dicelab.shapes.dice import rolls_as_it_lands, shape_of, standard_die
from dicelab.shapes.kinds import EDGE_PARAMETERS
from dicelab.shapes.loading import face_pairs, largest_ball, own_spans, seat_of, shaved, with_spans

_FLAW_PERCENT = 8
_MOST_VALUES_TOLD = 3
_MOST_SHAVE_SHARE, _LEAST_AREA_LEFT = 0.2, 0.5
FAIR_COIN, FAIR_D6 = "Fair coin", "Fair d6"
BENT_COIN, WEIGHTED_D3, WEIGHTED_D6, SHAVED_D20 = "Bent coin", "Weighted d3", "Weighted d6", "Shaved d20"


@dataclass(frozen=True)
class RealDie:
    """A die whose rolls somebody counted and published."""

    name: str
    standard: str
    counts: tuple[int, ...]
    credit: str

    @property
    def die(self) -> Die:
        return standard_die(self.standard).with_counts(self.counts).named(self.name)


@cache
def real_dice() -> tuple[RealDie, ...]:
    """Return the bundled dice with published counts. Each `die` is weighted by its counts.

    >>> all(real.die.measured_rolls for real in real_dice())
    True
    """
    entries = json.loads(resource("real-dice.json").read_text(encoding="utf-8"))["dice"]
    return tuple(RealDie(e["name"], e["die"], tuple(e["counts"]), e["credit"]) for e in entries)


def favouring(die: Die, values: Collection[int], strength: Fraction) -> Die:
    """Return the die with `values` at `strength` times their fair weight, and the rest fair."""
    fair = zip(die.values, die.fair_weights, strict=True)
    return die.with_weights(weight * (strength if value in values else 1) for value, weight in fair)


def opposite_pairs(die: Die) -> list[tuple[int, ...]]:
    """Return the values on each pair of opposite faces. Flattening a die between two favours both."""
    body = shape_of(die).sharp.body
    pairs = {
        tuple(sorted({label.value, die.labels[opposite].value}))
        for label, opposite in zip(die.labels, body.opposites, strict=True)
        if opposite is not None
    }
    return sorted(pair for pair in pairs if len(pair) < die.sides)


@lru_cache(maxsize=16)
def strongest_ball(die: Die, load: Load) -> int:
    """Return the whole mm of the ball with the most leverage. A larger one must stay nearer to the centre.

    If no ball fits, the error says why.
    """

    def leverage(ball: int) -> float:
        return ball**3 * float(np.linalg.norm(seat_of(die.with_load(replace(load, ball=ball))).centre))

    leverage(1)
    smaller = range(1, math.floor(largest_ball(die, load)))
    return 1 + bisect_left(smaller, True, key=lambda ball: leverage(ball + 1) <= leverage(ball))


def pairs_to_shave(die: Die) -> list[int]:
    """Return, for each pair of faces that a shave would favour, the value by which `shaved` finds it."""
    pairs: list[int] = []
    seen: set[int] = set()
    for faces in face_pairs(die):
        values = {die.labels[face].value for face in faces}
        if values - seen and len(values) < die.sides:
            pairs.append(max(values - seen))
        seen |= values
    if not pairs:
        raise DiceError(f"{die.name} has its two values on opposite faces, so a shave favours neither.")
    return pairs


def _least_area(die: Die) -> float:
    solid = shape_of(die).sharp.body.solid
    return float(solid.areas.min() / solid.areas.mean())


@lru_cache(maxsize=16)
def most_shave(die: Die, value: int) -> float:
    """Return the most mm to offer, in tenths: a fifth of the size, or what leaves room for the marks."""
    least_area = _LEAST_AREA_LEFT * _least_area(die)

    def is_too_much(tenths: int) -> bool:
        try:
            return _least_area(shaved(die, value, tenths / 10)) < least_area
        except DiceError:
            return True

    tenths = range(1, 1 + math.floor(10 * _MOST_SHAVE_SHARE * die.making.size))
    is_limited = tenths and is_too_much(tenths[-1])
    return (bisect_left(tenths, True, key=is_too_much) if is_limited else len(tenths)) / 10


class Shave(NamedTuple):
    """A shave takes so many `millimetres` off the `whole` die, between a `value` and the face opposite."""

    whole: Die
    value: int
    millimetres: float

    @property
    def faces(self) -> str:
        """Return the marks of the pair, such as `1 and 6`."""
        labels = self.whole.labels
        pairs = (sorted({labels[face].value for face in faces}) for faces in face_pairs(self.whole))
        return " and ".join(map(self.whole.mark_of, next(pair for pair in pairs if self.value in pair)))


def shave_of(die: Die) -> Shave:
    """Return the shave that makes this die, if just one pair of its faces is closer than the rest."""
    is_paired = shape_of(die).kind.name == "measured-solid"
    return (is_paired and _shave_of_paired(die)) or Shave(die, die.values[-1], 0.0)


@lru_cache(maxsize=32)
def _shave_of_paired(die: Die) -> Shave | None:
    found, spans = shape_of(die), own_spans(die)
    thin = [at for at, span in enumerate(spans) if span < max(spans)]
    if len(thin) != 1:
        return None
    usual = shape_of(standard_die(f"d{found.faces}"))
    nearness = usual.body.solid.normals @ found.sharp.body.solid.normals.T
    if nearness.max(axis=1).min() > 1 - 1e-9:
        edges = {parameter.name: found.settings[parameter.name] for parameter in EDGE_PARAMETERS}
        labels = tuple(die.labels[face] for face in nearness.argmax(axis=1))
        whole = replace(die.made_fair(), shape=usual.changed(edges).id, labels=labels).made(size=max(spans))
    else:
        whole = with_spans(die.made_fair(), [max(spans)] * len(spans), "Shaved")
    whole = whole.with_load(die.load).named(die.name.removeprefix("Shaved "))
    value = die.labels[face_pairs(die)[thin[0]][1]].value
    return Shave(whole, value, round(max(spans) - spans[thin[0]], 3))


def with_small_flaw(die: Die, seed: int) -> Die:
    """Return the die with every weight a few percent off, at random."""
    errors = np.random.default_rng(seed).integers(-_FLAW_PERCENT, _FLAW_PERCENT + 1, die.sides).tolist()
    if len(set(errors)) == 1:
        errors[0] += -1 if errors[0] > 0 else 1
    return die.with_weights(w * Fraction(100 + e, 100) for w, e in zip(die.fair_weights, errors, strict=True))


@cache
def ready_dice() -> dict[str, Die]:
    """Return the ready-made dice for a lesson, by name."""
    dice = {
        BENT_COIN: standard_die("disc").with_weights("1,4"),
        WEIGHTED_D3: standard_die("d3").with_weights("1,2,3"),
        WEIGHTED_D6: standard_die("d6").with_weights("1,1,1,1,1,2"),
        SHAVED_D20: shaved(standard_die("d20").made(size=20.0), 20, 1.0),
    }
    fair = {FAIR_COIN: standard_die("disc"), FAIR_D6: standard_die("d6")}
    return fair | {name: die.named(name) for name, die in dice.items()}


def share_in_words(die: Die, value: int) -> str:
    """Return how often a value comes, beside a fair die. Throws cannot tell which way a slight bias goes."""
    at = die.position_of(value)
    share, fair = die.probabilities[at], die.fair_probabilities[at]
    if die.measured_rolls and die.measured_rolls * (share - fair) ** 2 < Z_99**2 * fair * (1 - fair):
        return f"{die.marks[at]} is too near its fair {percent(fair)} for the throws to show a difference."
    return f"{die.marks[at]} comes {percent(share)} of the time, where fair is {percent(fair)}."


def renamed_if_untrue(die: Die) -> Die:
    """Rename a real die that was given other weights, and a loaded one that was made fair."""
    is_untrue = any(real.name == die.name and real.die != die for real in real_dice())
    has_biased_name = re.fullmatch(r"Bent coin|(Weighted|Loaded|Shaved) d[0-9]+", die.name)
    if is_untrue or (has_biased_name and not rolls_as_it_lands(die) and die.is_fair):
        return die.named(standard_die(die.shape).name if die.is_coin else f"d{die.sides}")
    return die


def with_chance(die: Die, chance: Fraction) -> Die:
    """Return the die with this chance for its highest value. The others keep their proportions.

    Any ball is taken out, since it would give other odds.
    """
    others = die.weights[:-1] if any(die.weights[:-1]) else die.fair_weights[:-1]
    if die.sides == 2:
        others = (Fraction(chance.denominator - chance.numerator),)
    return renamed_if_untrue(die.made_fair().with_weights([*others, sum(others) * chance / (1 - chance)]))


@dataclass(frozen=True)
class Mystery:
    """A class is to guess which values of this die are heavy or light, if any are."""

    die: Die

    @classmethod
    def hidden_in(cls, secret: int, die: Die, strength: Fraction) -> "Mystery":
        """Return a die that is fair, or has one heavy or one light value, each as likely, by a hash."""
        lean, face = divmod(int.from_bytes(hashlib.sha256(str(secret).encode()).digest()), die.sides)
        # The game is about the hidden weights, so a load or an unfair shape must add no bias of its own.
        return cls(favouring(disguised(die), [die.values[face]], strength ** (0, 1, -1)[lean % 3]))

    @property
    def odd_values(self) -> dict[int, Fraction]:
        """Return each value that stands out, the heaviest first, with how many times as likely it is.

        The measure is the weight that most values share, or if there is none, a fair die.
        """
        die = self.die
        ratios = [own / fair for own, fair in zip(die.probabilities, die.fair_probabilities, strict=True)]
        usual = mode(ratios)
        if not usual or 2 * ratios.count(usual) <= die.sides:
            usual = Fraction(1)
        ranked = sorted(zip(die.values, ratios, strict=True), key=lambda pair: -pair[1])
        return {value: ratio / usual for value, ratio in ranked if ratio != usual}

    @property
    def answer(self) -> str:
        die, odd = self.die, self.odd_values
        if not odd:
            return "It was fair."
        cause = f"loaded with {die.load.in_words}" if die.load else "biased"
        (first, strength), *others = odd.items()
        if die.sides == 2 and others[0][1]:
            strength, others = strength / others[0][1], []
        if strength and not others and len(set(die.fair_weights)) == 1:
            words = {2: "twice", Fraction(1, 2): "half"}
            times = words.get(strength, f"{approximate(strength, 2)} times")
            rest = "the other side" if die.sides == 2 else "each other face"
            return f"It was {cause}: {die.mark_of(first)} was {times} as likely as {rest}."
        leans = {
            "likely": [value for value in odd if odd[value] > 1],
            "unlikely": [value for value in reversed(odd) if odd[value] < 1],
        }
        parts = (f"Too {lean}: {self._with_chances(values)}." for lean, values in leans.items() if values)
        return " ".join([f"It was {cause}.", *parts])

    def _with_chances(self, values: list[int]) -> str:
        named = [f"{self.die.mark_of(value)} ({percent(self.die.probability_of(value))})" for value in values]
        return listed(named, most=_MOST_VALUES_TOLD)

    def is_solved_by(self, lean: int, value: int) -> bool:
        """Return whether a guess is right: `lean` is 1 for a heavy `value`, −1 for light, 0 for fair."""
        odd = self.odd_values
        return lean * (odd.get(value, 1) - 1) > 0 if lean else not odd
