"""The exact distribution of one term of dice, with all its modifiers."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from dicelab.odds.distribution import Distribution, mixture
from dicelab.odds.estimate import longest_chain, most_explosions
from dicelab.odds.tree import Condition, Dice


def _chain(again: Distribution, last: Distribution, length: int) -> Distribution:
    """The sum of one die and those that follow from it, up to `length` explosions."""
    chain = last
    for _ in range(length):
        chain = mixture([last, chain.plus(again)])
    return chain


def _sum_of_places(pool: Sequence[tuple[Distribution, int]], places: range) -> Distribution:
    """`pool` pairs each kind of die with its number."""
    pool = [(die, number) for die, number in pool if number]
    if not places:
        mass, total = (math.prod(getattr(die, part) ** n for die, n in pool) for part in ("mass", "total"))
        return Distribution((0,), (mass,), total)
    if len(pool) == 1:
        ((die, number),) = pool
        if len(places) == number:
            return die.times(number)
        if places == range(number - 1, number):
            return die.highest_of(number)
        if places == range(1):
            return die.negated().highest_of(number).negated()
    import icepool
    from icepool.evaluator import SumEvaluator

    dice = [icepool.Die({value: int(w) for value, w in die.items()}) for die, _ in pool]
    members = icepool.Pool(dice, times=[number for _, number in pool])
    # The shared evaluator would keep every pool that it has seen.
    sums: Mapping[int, int] = SumEvaluator().evaluate(members[places.start : places.stop])
    total = math.prod(die.total**number for die, number in pool)
    return Distribution(list(sums.keys()), list(sums.values()), total)


def _outcome(pool: Sequence[tuple[Distribution, int]], dice: Dice) -> Distribution:
    size = sum(number for _, number in pool)
    places, success = dice.kept(size), dice.success
    if success is None:
        return _sum_of_places(pool, places)
    if len(pool) == 1 and len(places) == size:
        return _hits(pool[0][0], success).times(size)
    # Failures above a success must still sort above it, so they count a multiple of what is divided out.
    above = len(places) + 1
    graded = [
        (die.mapped(lambda v: above if v > success.high else int(success.holds(v))), n) for die, n in pool
    ]
    return _sum_of_places(graded, places).mapped(lambda total: total % above)


def _hits(die: Distribution, success: Condition) -> Distribution:
    return die.mapped(lambda value: int(success.holds(value)))


def term_odds(dice: Dice, share: float) -> tuple[Distribution, Fraction | None]:
    """Also the mean with the cut-off tail included, where there is a tail and a formula for that."""
    if dice.explode is None:
        return _outcome([(dice.settled(), dice.number)], dice), None
    again, last = dice.split()
    if not (again.values and dice.number):
        return _outcome([(last, dice.number)], dice), None
    if dice.selections and not dice.compounds:
        # Each die ends in one that does not explode. The number of those that do is negative binomial.
        cases = [
            _outcome([(last, dice.number), (again, more)], dice).scaled(
                Fraction(math.comb(dice.number + more - 1, more))
            )
            for more in range(most_explosions(dice, share) + 1)
        ]
        return mixture(cases), None
    length = longest_chain(dice, share)
    if dice.success and not dice.compounds:
        again, last, dice = _hits(again, dice.success), _hits(last, dice.success), dice._replace(success=None)
    mean = dice.number * (last.mean + again.mean * Fraction(again.mass, last.mass))
    summed = _outcome([(_chain(again, last, length), dice.number)], dice)
    return summed, None if dice.selections or dice.success else mean
