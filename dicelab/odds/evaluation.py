"""Works out the exact distribution of a tree."""

import copy
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from dicelab.core.errors import DiceError
from dicelab.core.text import approximate
from dicelab.odds.dice import DieKind
from dicelab.odds.distribution import Distribution
from dicelab.odds.effort import TooLargeError, check_outcomes, spend
from dicelab.odds.formulas import Formulas
from dicelab.odds.operators import (
    ANYTHING,
    COMPARISONS,
    FUNCTIONS,
    SIGNS,
    Bounds,
    bounds_after,
    bounds_under,
    checked_sides,
)
from dicelab.odds.pools import MOST_LEFT_OUT, DiceGroup, PoolOdds, explosion_depth, tail_share
from dicelab.odds.questions import ALL_FACES, SUM, Question, Score
from dicelab.odds.tree import (
    SET_ASIDE,
    Apply,
    Ask,
    Chain,
    Choice,
    Deal,
    Dice,
    DicePool,
    Let,
    Member,
    Name,
    Node,
    Part,
    Repeat,
    can_be_fraction,
    dependencies_of,
    is_rolled,
    loop_after,
    meaning_of,
    sets_rolls_aside,
    walk,
)

T = TypeVar("T")


class CutDistribution(NamedTuple):
    """A distribution whose tail, if it has one, lies within `tail_bounds`.

    `mean` includes that, if a formula is known.
    """

    distribution: Distribution
    mean: Fraction | None = None
    tail_bounds: Bounds | None = None

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.distribution.values[0], self.distribution.values[-1]).including(self.tail_bounds)

    @property
    def whole_mean(self) -> Fraction | None:
        return self.mean if self.tail_bounds else self.distribution.mean

    def settled(self) -> "CutDistribution":
        """List a tail that can have only one value: a long explosion is over 8, wherever it ends."""
        if self.tail_bounds is None or self.tail_bounds.low < self.tail_bounds.high:
            return self
        found = self.distribution
        return CutDistribution(
            Distribution.of([*found.items(), (self.tail_bounds.low, found.total - found.mass)], found.total)
        )


def _compared(sign: str, left: Distribution, right: Distribution) -> Distribution:
    leads = zip((1, 0, -1), left.against(right), strict=True)
    truths = ((int(COMPARISONS[sign](lead, 0)), weight) for lead, weight in leads)
    return Distribution.of(truths, left.total * right.total)


def _joined(sign: str, left: Distribution, right: Distribution, are_whole: bool) -> Distribution:
    if not are_whole:
        spend(_STEPS_A_FRACTION * len(left.values) * len(right.values))
    if sign in COMPARISONS:
        return _compared(sign, left, right)
    if sign in ("+", "-") and are_whole:
        return left.plus(right if sign == "+" else right.negated())
    if SIGNS[sign] is max:
        return left.higher(right)
    if SIGNS[sign] is min:
        return left.negated().higher(right.negated()).negated()
    return left.combined(right, SIGNS[sign])


def joined(
    sign: str, left: CutDistribution, right: CutDistribution, are_whole: bool = True
) -> CutDistribution:
    """Return the distribution of two independent parts that are joined by an operator."""
    distribution = _joined(sign, left.distribution, right.distribution, are_whole)
    if not (left.tail_bounds or right.tail_bounds):
        return CutDistribution(distribution)
    ours = left.tail_bounds and bounds_after(sign, left.tail_bounds, right.bounds)
    theirs = right.tail_bounds and bounds_after(sign, left.bounds, right.tail_bounds)
    mean = None
    if sign in ("+", "-", "*") and are_whole and None not in (means := (left.whole_mean, right.whole_mean)):
        mean = SIGNS[sign](*means)
    return CutDistribution(distribution, mean, ours.including(theirs) if ours else theirs).settled()


def applied(function: str, part: CutDistribution) -> CutDistribution:
    tail_bounds = part.tail_bounds and bounds_under(function, part.tail_bounds)
    if function == "-":
        return CutDistribution(part.distribution.negated(), part.mean and -part.mean, tail_bounds)
    return CutDistribution(part.distribution.mapped(FUNCTIONS[function]), None, tail_bounds).settled()


def mixed(
    cases: Sequence[tuple[int, CutDistribution]], total: int, tail_bounds: Bounds | None
) -> CutDistribution:
    """Return the mixture of cases with the chances weight / `total`.

    Any that were cut off lie within `tail_bounds`.
    """
    common = math.lcm(*{int(case.distribution.total) for _, case in cases})
    weights: defaultdict[int, int] = defaultdict(int)
    spend(sum(len(case.distribution.values) for _, case in cases), (total * common).bit_length())
    for weight, case in cases:
        factor = weight * (common // case.distribution.total)
        for value, own in case.distribution.items():
            weights[value] += own * factor
    mean = None
    if tail_bounds is None and any(case.mean is not None for _, case in cases):
        means = [(weight, case.whole_mean) for weight, case in cases]
        if all(own is not None for _, own in means):
            mean = Fraction(sum(int(weight) * (own or 0) for weight, own in means), int(total))
    for _, case in cases:
        tail_bounds = case.tail_bounds.including(tail_bounds) if case.tail_bounds else tail_bounds
    return CutDistribution(Distribution.of(weights.items(), total * common), mean, tail_bounds).settled()


Work = Callable[[], CutDistribution]

_STEPS_A_PART, _STEPS_A_FRACTION = 20, 15
_RAREST_DIGITS, _LEAST_SHARE = 50, 1e-250
_ONE = Distribution.certain(1)


def _tail_bounds(pool: PoolOdds, question: Question) -> Bounds:
    """Return where the answer lies if the explosions went further than they were followed."""
    cut = [group for group in pool.groups if group.kind.faces.mass < group.kind.faces.total]
    is_cut_before = any(group.numbers.mass < group.numbers.total for group in pool.groups) or not all(
        group.is_tail_positive for group in cut
    )
    can_lose = isinstance(question, Score) and any(min(r.times, r.plus) < 0 for r in question.rules)
    if is_cut_before or can_lose or any(group.kind.possible[0] < 0 for group in pool.groups):
        return ANYTHING
    if cut or pool.selections or question != SUM:
        return Bounds(0, math.inf)
    endless = (group for group in pool.groups if group.kind.is_endless)
    least = min(explosion_depth(h.kind, h.most, pool.share) * h.kind.extra.again.values[0] for h in endless)
    return Bounds(least, math.inf)


def _results(numbers: Distribution, result: CutDistribution) -> DiceGroup:
    """Return so many dice, each of which shows a separate result."""
    return DiceGroup(numbers, DieKind("", result.distribution), is_tail_positive=result.bounds.low >= 0)


class Evaluator:
    """This makes each part a function, which runs again only when a roll that it looks at differs."""

    def __init__(self, share: float) -> None:
        self.share, self.formulas = share, Formulas()

    def finer(self, times: int) -> "Evaluator":
        """Return an evaluator of the same names, whose tails are so many times as small."""
        other = copy.copy(self)
        other.share /= times
        return other

    def _remembered(self, part: Part, work: Callable[[], T]) -> Callable[[], T]:
        slots, known = (
            [self.formulas.slots[dependency] for dependency in dependencies_of(part)],
            self.formulas.known,
        )
        case_of: Callable[[list[Any]], object] = itemgetter(*slots) if slots else lambda _: None
        results: dict[object, T] = {}

        def result() -> T:
            if (case := case_of(known)) not in results:
                spend(_STEPS_A_PART)
                results[case] = work()
            return results[case]

        return result

    def _numbers(self, number: Node) -> Callable[[], Distribution]:
        numbers = self.work(number)
        return lambda: numbers().distribution.mapped(lambda n: max(n, 0))

    def _added_repeats(self, repeat: Repeat) -> Work:
        """Return the work of adding up separate results, whose mean includes the tail if theirs does."""
        numbers, result = self._numbers(repeat.number), self.work(repeat.result)

        def work() -> CutDistribution:
            times, one = numbers(), result()
            odds = PoolOdds([_results(times, one)], (), self.share)
            if (found := odds.of(SUM)).mass == found.total:
                return CutDistribution(found)
            mean = one.whole_mean if times.mass == times.total else None
            return CutDistribution(found, mean and times.mean * mean, _tail_bounds(odds, SUM))

        return work

    def _groups(self, member: Member) -> Callable[[], list[DiceGroup]]:
        if isinstance(member, Dice) and member.sides is not None:
            numbers, sides = self._numbers(member.number), self.formulas.of(member.sides)
            return lambda: [
                DiceGroup(numbers(), DieKind("", Distribution.of_faces(range(1, checked_sides(sides()) + 1))))
            ]
        if isinstance(member, Dice | Deal):
            numbers, deck = self._numbers(member.number), member.deck if isinstance(member, Deal) else None
            return lambda: [DiceGroup(numbers(), member.kind, deck)]
        if isinstance(member, Repeat):
            numbers, result = self._numbers(member.number), self.work(member.result)
            return lambda: [_results(numbers(), result())]
        if isinstance(member, Name):
            faces = self.formulas.recall(member, ALL_FACES)
            return lambda: [DiceGroup(_ONE, DieKind("", Distribution.certain(face))) for face in faces()]
        total = self.work(member)
        return lambda: [_results(_ONE, total())]

    def _pool(self, pool: DicePool) -> Callable[[], PoolOdds]:
        members = [self._groups(member) for member in pool.members]
        return lambda: PoolOdds(
            [group for member in members for group in member()], pool.selections, self.share
        )

    def _ask(self, pool: DicePool, question: Callable[[], Question]) -> Work:
        odds_of = self._pool(pool)

        def work() -> CutDistribution:
            odds, asked = odds_of(), question()
            found = odds.of(asked)
            if found.mass < found.total:
                return CutDistribution(found, odds.whole_mean(asked), _tail_bounds(odds, asked))
            return CutDistribution(found)

        return work

    def _chain(self, chain: Chain) -> Work:
        first, *others = map(self.work, chain.parts)
        are_whole = not can_be_fraction(chain)

        def work() -> CutDistribution:
            so_far = first()
            for sign, part in zip(chain.signs, others, strict=True):
                spend(_STEPS_A_PART)
                so_far = joined(sign, so_far, part(), are_whole)
                check_outcomes(len(so_far.distribution.values))
            return so_far

        return work

    def _choice(self, choice: Choice) -> Work:
        branches = self.work(choice.otherwise), self.work(choice.then)
        if not is_rolled(choice.condition):
            holds = self.formulas.of(choice.condition)
            return lambda: branches[holds()]()
        condition = self.work(choice.condition)

        def work() -> CutDistribution:
            truths = condition()
            cases = [(weight, branches[truth]()) for truth, weight in truths.distribution.items()]
            return mixed(cases, truths.distribution.total, truths.tail_bounds and ANYTHING)

        return work

    def joint(self, pool: DicePool, questions: Sequence[Question]) -> Callable[[], Distribution]:
        """Return a function that gives the joint distribution of the answers about a pool."""
        odds = self._pool(pool)
        return self._remembered(pool, lambda: odds().joint(questions))

    def _let(self, let: Let) -> Work:
        answers, known = self.joint(let.pool, let.questions), self.formulas.known
        room = self.formulas.make_room(let)
        has_dice, parts = is_rolled(let.body), sum(1 for _ in walk(let.body))
        body: Callable[[], Any] = self.work(let.body) if has_dice else self.formulas.of(let.body)

        def work() -> CutDistribution:
            cases: Any = answers()
            spend(len(cases.values) * (1 + parts // 3))
            tail_bounds = ANYTHING if cases.mass < cases.total else None
            weights: defaultdict[int, int] = defaultdict(int)
            if not has_dice:
                for known[room], weight in cases.items():
                    weights[body()] += weight
                return CutDistribution(Distribution.of(weights.items(), cases.total), None, tail_bounds)
            results = {}
            for known[room], weight in cases.items():
                result = body()
                results[id(result)] = result
                weights[id(result)] += weight
            return mixed(
                [(weights[key], result) for key, result in results.items()], cases.total, tail_bounds
            )

        return work

    def work(self, node: Node) -> Work:
        node = meaning_of(node)
        work: Work
        if not is_rolled(node):
            value = self.formulas.of(node)
            return self._remembered(node, lambda: CutDistribution(Distribution.certain(value())))
        match node:
            case Ask(DicePool((only,), ()), question) if question == SUM and isinstance(only, Node):
                return self.work(only)
            case Ask(DicePool((Repeat() as repeat,), ()), question) if question == SUM:
                work = self._added_repeats(repeat)
            case Ask(DicePool() as pool, question):
                work = self._ask(pool, self.formulas.question(question))
            case Apply(function, part):
                inner = self.work(part)
                return self._remembered(node, lambda: applied(function, inner()))
            case Chain():
                work = self._chain(node)
            case Choice():
                work = self._choice(node)
            case Let() if loop_after(node):
                from dicelab.odds.games import Game

                work = Game(node, self).distribution
            case Let():
                work = self._let(node) if node.questions else self.work(node.body)
        return self._remembered(node, work)


def _among_those_kept(node: Node) -> CutDistribution:
    """Return the distribution among the rolls that are not set aside.

    The rarer those are, the larger a tail is beside them, so it is followed further until it is small enough.
    """
    share = tail_share(node)
    while True:
        found, mean, tail_bounds = Evaluator(share).work(node)()
        kept = found.where(lambda value: value != SET_ASIDE)
        tail, total = found.total - found.mass, kept.mass + found.total - found.mass
        if kept.values and tail * round(2 / MOST_LEFT_OUT) <= total:
            if mean is not None:
                aside = Fraction(int(found.total - total), int(found.total))
                mean = (mean - aside * SET_ASIDE) / (1 - aside)
            return CutDistribution(kept._replace(total=total), mean, tail_bounds)
        if not kept.values and (not tail or tail * 10**_RAREST_DIGITS < found.total):
            rare = f", or less than once in 10^{_RAREST_DIGITS} rolls" if tail else ""
            raise DiceError(f"What follows “given” never holds{rare}, so there are no rolls to ask about.")
        share *= int(kept.mass) / int(tail) * MOST_LEFT_OUT / 10 or MOST_LEFT_OUT**2
        if share < _LEAST_SHARE:
            raise TooLargeError("What follows “given” is too rare for its odds to be worked out.")


def evaluate(node: Node) -> CutDistribution:
    """Return the distribution of a tree. Call it within an `effort.Allowance`, which alone can stop it."""
    try:
        result = (
            _among_those_kept(node) if sets_rolls_aside(node) else Evaluator(tail_share(node)).work(node)()
        )
    except TooLargeError as error:
        if loop_after(node):
            from dicelab.odds.games import Game

            if (mean := Game(node, Evaluator(tail_share(node))).mean()) is not None:
                raise TooLargeError(f"{error} Its exact mean is {approximate(mean, 10)}.") from error
        raise
    check_outcomes(len(result.distribution.values))
    return result
