"""The exact odds of the answers to questions about a pool of dice, exploding ones included."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import chain, combinations_with_replacement, product
from typing import Any, NamedTuple

from dicelab.core import limits
from dicelab.odds.decks import Deck
from dicelab.odds.dice import DieKind, RollEndings
from dicelab.odds.distribution import Distribution, mixture, multisets
from dicelab.odds.effort import reserve, spend
from dicelab.odds.questions import SUM, Faces, Question, Score
from dicelab.odds.tree import Dice, Loop, Part, Repeat, Selection, kept, walk

MOST_LEFT_OUT = 1e-12
# Anything longer is past every limit, and need not be measured.
_ENDLESS, _MOST_COPIES = 10**7, 1e30

# A pool whose dice neither explode nor are rerolled: each kind of die, with its number.
PlainPool = list[tuple[Distribution, int]]

MOST_WAYS, _MOST_DICE = 1000, 8
_STEPS_A_WAY, _STEPS_A_POOL, _STEPS_A_SPLIT, _STEPS_A_SEARCH = 10, 50, 20, 2000


def _most_copies(parts: list[Part]) -> float:
    """Return how many times repeats can roll any one of the parts, which come as `walk` gives them."""
    copies: dict[int, float] = {}
    for repeat in reversed([found for found in parts if isinstance(found, Repeat)]):
        number = repeat.number if isinstance(repeat.number, int) else limits.MAX_DICE_IN_TERM
        inner = max(copies.get(id(found), 1.0) for found in walk(repeat.result))
        copies[id(repeat)] = min(max(number, 1) * inner, _MOST_COPIES)
    return max(copies.values(), default=1.0)


def tail_share(part: Part) -> float:
    """Return the chance that each exploding term, and each loop, may leave out.

    Half of the whole is kept for the final trim.
    """
    parts = list(walk(part))
    endless = (isinstance(one, Loop) or (isinstance(one, Dice) and one.kind.explosion) for one in parts)
    return MOST_LEFT_OUT / 2.5 / _most_copies(parts) / max(sum(map(bool, endless)), 1)


def _log_chances(split: RollEndings) -> tuple[float, float]:
    """Return the logarithms of the chances of exploding and of not exploding."""
    again, last = (max(int(part.mass) / int(part.total), 1e-300) for part in split)
    return math.log1p(-last) if last < again else math.log(again), math.log(last)


def explosion_depth(kind: DieKind, dice: int, share: float) -> int:
    """Return how many explosions of one die are followed."""
    if not kind.is_endless:
        return int(kind.explodes)
    length = min(math.log(share / max(dice, 1)) / _log_chances(kind.extra)[0], _ENDLESS)
    return max(math.ceil(length) - 1, 0) + (kind.extra is not kind.first)


def most_explosions(kind: DieKind, dice: int, share: float) -> int:
    """Return how many explosions in all are followed, by Chernoff's bound on the negative binomial."""
    if not (kind.is_endless and dice):
        return 0
    (log_again, log_last), (again, last) = _log_chances(kind.extra), kind.extra
    usual = dice * Fraction(int(again.mass * last.total), int(last.mass * again.total))
    more = min(math.ceil(usual) + 1, _ENDLESS)
    while more < _ENDLESS and dice * (log_last + math.log1p(more / dice)) + more * (
        log_again + math.log1p(dice / more)
    ) > math.log(share):
        more += 1 + more // 50
    return more - 1


def _scored(split: RollEndings, score: Callable[[int], int] | None) -> RollEndings:
    return RollEndings(split.again.mapped(score), split.last.mapped(score)) if score else split


def exploded(kind: DieKind, length: int, score: Callable[[int], int] | None = None) -> Distribution:
    """Return the summed scores of one die and of those that follow from it, up to `length` explosions."""
    first = _scored(kind.first, score)
    if not length:
        return first.last
    extra = first if kind.extra is kind.first else _scored(kind.extra, score)
    rest, faces = extra.last, [*extra.last.values, *extra.again.values]
    places = length * max(map(abs, extra.again.values), default=0) // (math.gcd(*faces) or 1) + len(faces)
    reserve(
        min(places, len(rest.values) * multisets(len(extra.again.values) + 1, length)), length * rest.bits
    )
    for _ in range(length - 1):
        rest = mixture([extra.last, rest.plus(extra.again)])
    return mixture([first.last, rest.plus(first.again)])


def exploded_mean(kind: DieKind, score: Callable[[int], int] | None = None) -> Fraction:
    """Return the mean score of one die and of all that follow from it, however many they are."""

    def mean_and_chance_of_more(split: RollEndings) -> tuple[Fraction, Fraction]:
        chances = [Fraction(int(part.mass), int(part.total)) for part in split]
        parts = zip(_scored(split, score), chances, strict=True)
        return sum((part.mean * chance for part, chance in parts if chance), Fraction()), chances[0]

    (first, starts), (extra, goes_on) = map(mean_and_chance_of_more, (kind.first, kind.extra))
    return first + starts * extra / (1 - goes_on)


def plain_pools(kind: DieKind, dice: int, share: float) -> Iterator[tuple[int, PlainPool]]:
    """Yield the plain pools that so many dice of a kind can become, each with its number of orders."""
    spend(_STEPS_A_POOL)
    if not (kind.adds_dice and kind.explodes and dice):
        yield 1, [(exploded(kind, explosion_depth(kind, dice, share)), dice)]
        return
    first, extra, further = kind.first, kind.extra, range(most_explosions(kind, dice, share) + 1)
    if extra is first:
        # Each die ends in one that does not explode. The number of those that do is negative binomial.
        for more in further:
            spend(_STEPS_A_POOL, dice + more)
            yield math.comb(dice + more - 1, more), [(first.last, dice), (first.again, more)]
        return
    if first.last.values:
        yield 1, [(first.last, dice)]
    for burst in range(1 if first.last.values else dice, dice + 1):
        for more in further:
            spend(_STEPS_A_POOL, dice + more)
            pool = [
                (first.last, dice - burst),
                (first.again, burst),
                (extra.last, burst),
                (extra.again, more),
            ]
            yield math.comb(dice, burst) * math.comb(burst + more - 1, more), pool


def _ways(pool: PlainPool) -> int:
    return math.prod(multisets(len(die.values), number) for die, number in pool)


def is_small(pool: PlainPool) -> bool:
    return _ways(pool) <= MOST_WAYS and sum(number for _, number in pool) <= _MOST_DICE


def _ways_of(die: Distribution, number: int) -> list[tuple[Faces, int]]:
    """Return each way for like dice to fall, whatever their order, with the weight of all its orders."""
    weights, all_orders, ways = dict(die.items()), math.factorial(number), []
    for faces in combinations_with_replacement(die.values, number):
        orders = all_orders // math.prod([math.factorial(faces.count(face)) for face in set(faces)])
        ways.append((faces, orders * math.prod([weights[face] for face in faces])))
    return ways


def by_listing(pool: PlainPool, places: range, answer: Callable[[Faces], Any]) -> Distribution:
    """Return the distribution of `answer` over all throws.

    It is given the kept dice, from the highest down.
    """
    spend(_STEPS_A_WAY * _ways(pool), sum(die.bits * number for die, number in pool))
    ways = _ways_of(*pool[0])
    for more in (_ways_of(*sort) for sort in pool[1:]):
        ways = [(faces + others, weight * factor) for faces, weight in ways for others, factor in more]
    kept: defaultdict[Faces, int] = defaultdict(int)
    for faces, weight in ways:
        kept[tuple(sorted(faces)[places.start : places.stop])] += weight
    total = math.prod(die.total**number for die, number in pool)
    return Distribution.of(((answer(faces[::-1]), weight) for faces, weight in kept.items()), total)


class DiceGroup(NamedTuple):
    """Dice of one kind, whose number may be rolled too. With a `deck`, they are dealt from that.

    If they are results whose tail was cut off, `is_tail_positive` tells that it has none below 0.
    """

    numbers: Distribution
    kind: DieKind
    deck: Deck | None = None
    is_tail_positive: bool = False

    def plain_pools(self, share: float) -> Iterator[tuple[Fraction, PlainPool]]:
        """Yield every plain pool that these dice can become, with a factor for its chance."""
        for number, weight in self.numbers.items():
            if self.deck is None:
                for orders, pool in plain_pools(self.kind, number, share):
                    yield Fraction(orders * weight, self.numbers.total), pool
                continue
            for hand, ways, total in self.deck.hands(number):
                spend(_STEPS_A_POOL)
                cards = [(Distribution.certain(face), copies) for face, copies in Counter(hand).items()]
                yield Fraction(ways * weight, total * self.numbers.total), cards

    @property
    def most(self) -> int:
        return self.numbers.values[-1]


def is_additive(selections: Sequence[Selection], questions: Sequence[Question]) -> bool:
    """Return whether each die adds to the answers by itself, whatever the others show."""
    return not selections and all(isinstance(question, Score) for question in questions)


def _weighted(parts: list[tuple[Fraction, Distribution]]) -> Distribution:
    if len(parts) == 1 and parts[0][0] == 1:
        return parts[0][1]
    return mixture([part.scaled(chance) for chance, part in parts])


def _announce_search(pool: PlainPool, reach: int, added: int) -> None:
    """Announce the size of Icepool's search, which goes through `reach` of the dice and adds up so many.

    At each face it splits every pool that may be left in every way, and carries each sum along.
    """
    faces = sorted({face for die, _ in pool for face in die.values})
    spend(len(faces) * len(pool))
    # Even dice with the same lowest face become alike, once their higher faces are dealt with.
    are_alike = len({(die.values[0], die.step, *set(die.weights)) for die, _ in pool}) == 1
    sorts = [(pool[0][0]._replace(values=faces), sum(number for _, number in pool))] if are_alike else pool
    splits = sum(
        math.prod(
            (min(n, reach) + 1) * (n + 2) // 2 for die, n in sorts if die.values[0] < face <= die.values[-1]
        )
        for face in faces
    )
    sums = min(added * (faces[-1] - faces[0]), multisets(len(faces), added))
    spend(
        _STEPS_A_SEARCH * len(pool)
        + splits * (_STEPS_A_SPLIT + len(faces) // 4)
        + len(faces) * sums * reach**2 // 4
    )
    for die, number in pool:
        # Each different weight of a face needs a table of binomials.
        spend(len(set(die.weights)) * number**2 // 2, number * die.bits // 8)


def _of_places(pool: PlainPool, places: range) -> Distribution:
    """Return the distribution of the sum of the dice in these places."""
    if len(pool) == 1:
        ((die, number),) = pool
        if len(places) == number:
            return die.times(number)
        if places == range(number - 1, number):
            return die.highest_of(number)
        if places == range(1):
            return die.negated().highest_of(number).negated()
    if is_small(pool):
        return by_listing(pool, places, sum)
    _announce_search(pool, min(places.stop, sum(number for _, number in pool) - places.start), len(places))
    from dicelab.odds.large_pools import sum_of_places

    return sum_of_places(pool, places)


def _coarser(pool: PlainPool, scores: Sequence[Any]) -> PlainPool:
    """Return the pool in which neighbouring faces that score alike have become one."""
    stand_ins: dict[int, int] = {}
    last = None
    for face in sorted({face for die, _ in pool for face in die.values}):
        if (points := [score.of(face) for score in scores]) != last:
            stand_in, last = face, points
        stand_ins[face] = stand_in
    return [(die.mapped(stand_ins.__getitem__), number) for die, number in pool]


class PoolOdds(NamedTuple):
    """The odds of one pool. `share` is the chance that each exploding kind may leave out."""

    groups: Sequence[DiceGroup]
    selections: Sequence[Selection]
    share: float

    def of(self, question: Question) -> Distribution:
        if isinstance(question, Score) and not self.selections:
            return self._added(None if question == SUM else question.of)
        if self._is_one_deal:
            return _weighted([(chance, self._dealt(n, question)) for chance, n in self._hand_sizes()])
        return _weighted([(chance, self._answer(pool, question)) for chance, pool in self._plain_pools()])

    def joint(self, questions: Sequence[Question]) -> Distribution:
        """Return the joint distribution, whose values are tuples with an answer to each question."""
        if len(questions) == 1:
            answers = self.of(questions[0])
            return answers._replace(values=list(zip(answers.values)))  # type: ignore[arg-type]
        if self._is_one_deal and (deck := self.groups[0].deck):
            return _weighted(
                [
                    (chance, deck.answers(n, kept(self.selections, n), questions))
                    for chance, n in self._hand_sizes()
                ]
            )
        if is_additive(self.selections, questions):
            return self._added_together(questions)
        return _weighted([(chance, self._answers(pool, questions)) for chance, pool in self._plain_pools()])

    def whole_mean(self, question: Question) -> Fraction | None:
        """Return the mean with the tail of explosions included, or None if there is no formula for that."""
        if self.selections or not isinstance(question, Score):
            return None
        mean = Fraction()
        for numbers, kind, deck, _ in self.groups:
            is_cut = numbers.mass < numbers.total or kind.faces.mass < kind.faces.total
            if deck or is_cut or (kind.explodes and not kind.adds_dice and question != SUM):
                return None
            mean += numbers.mean * exploded_mean(kind, None if question == SUM else question.of)
        return mean

    @property
    def _is_one_deal(self) -> bool:
        return len(self.groups) == 1 and self.groups[0].deck is not None

    def _hand_sizes(self) -> list[tuple[Fraction, int]]:
        numbers = self.groups[0].numbers
        return [(Fraction(weight, numbers.total), number) for number, weight in numbers.items()]

    def _dealt(self, number: int, question: Question) -> Distribution:
        deck, (places, question) = self.groups[0].deck, question.simplified(kept(self.selections, number))
        assert deck is not None
        return deck.answer(number, places, question)

    def _one(self, group: DiceGroup, score: Callable[[int], int] | None) -> Distribution:
        length = explosion_depth(group.kind, group.most, self.share)
        if group.kind.adds_dice or score is None:
            return exploded(group.kind, length, score)
        return exploded(group.kind, length).mapped(score)

    def _added(self, score: Callable[[int], int] | None) -> Distribution:
        sums = []
        for group in self.groups:
            numbers, deck = group.numbers, group.deck
            of = partial(deck.sums, score=score) if deck else self._one(group, score).times
            spend(_STEPS_A_POOL * len(numbers.values))
            sums.append(_weighted([(Fraction(w, numbers.total), of(n)) for n, w in numbers.items()]))
        return reduce(Distribution.plus, sums)

    def _added_together(self, scores: Sequence[Any]) -> Distribution:
        """Return the joint distribution of scores, added as the digits of a number that never carries."""
        ranges = []
        for score in scores:
            ends = [(self._one(group, score.of).values, group.most) for group in self.groups]
            low = sum(min(values[0], 0) * most for values, most in ends)
            ranges.append(range(low, sum(max(values[-1], 0) * most for values, most in ends) + 1))
        units = [math.prod(map(len, ranges[:index])) for index in range(len(ranges))]
        digits = list(zip(scores, ranges, units, strict=True))
        lowest = sum(reach.start * unit for _, reach, unit in digits)
        sums = self._added(lambda face: sum(score.of(face) * unit for score, _, unit in digits))
        spend(len(sums.values) * len(scores))
        answers: list[Any] = [
            tuple(reach[(number - lowest) // unit % len(reach)] for _, reach, unit in digits)
            for number in sums.values
        ]
        return sums._replace(values=answers)

    def _plain_pools(self) -> Iterator[tuple[Fraction, PlainPool]]:
        """Yield every plain pool that this one can become, with a factor for its chance."""
        for chosen in product(*(group.plain_pools(self.share) for group in self.groups)):
            spend(_STEPS_A_POOL * len(chosen))
            pool = [(die, number) for die, number in chain(*(pool for _, pool in chosen)) if number]
            yield math.prod((chance for chance, _ in chosen[1:]), start=chosen[0][0]), pool

    def _places(self, pool: PlainPool) -> range:
        return kept(self.selections, sum(number for _, number in pool))

    def _answer(self, pool: PlainPool, question: Question) -> Distribution:
        places, question = question.simplified(self._places(pool))
        if places and question == SUM:
            return _of_places(pool, places)
        answers: Any = self._answers(pool, [question], places)
        return Distribution([answer for (answer,) in answers.values], answers.weights, answers.total)

    def _answers(
        self, pool: PlainPool, questions: Sequence[Question], places: range | None = None
    ) -> Distribution:
        def answers(*faces: int) -> Any:
            return tuple(question.answer_for(faces) for question in questions)

        if not (places := self._places(pool) if places is None else places):
            spend(1, sum(die.bits * number for die, number in pool))
            mass, total = (
                math.prod(getattr(die, part) ** n for die, n in pool) for part in ("mass", "total")
            )
            return Distribution((answers(),), (mass,), total)
        if len(places) == 1:
            return _of_places(pool, places).mapped(answers)
        if is_small(pool):
            return by_listing(pool, places, lambda faces: answers(*faces))
        if all(isinstance(question, Score) for question in questions):
            pool = _coarser(pool, questions)
        _announce_search(pool, sum(number for _, number in pool) - places.start, 0)
        from dicelab.odds.large_pools import answers_of_places

        return answers_of_places(pool, places, questions)
