"""A die whose faces are dealt like cards, so that none comes twice: its exact odds, and its simulation."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import gmpy2
import numpy as np

from dicelab.core.errors import DiceError
from dicelab.core.text import counted
from dicelab.odds.dice import Numbers, RolledDice
from dicelab.odds.distribution import Distribution, multisets
from dicelab.odds.effort import reserve, spend
from dicelab.odds.questions import ALL_FACES, SUM, Faces, Question, Score

# In a deck so many times the size of a hand, a card seldom comes twice, and is then simply drawn again.
_SPARSE = 8
_STEPS_A_STATE, _STEPS_A_FRACTION, _PACKED_BITS_A_STEP = 8, 15, 4096


class _Pile(NamedTuple):
    """So many like cards, in a deck that has so many `lower` ones."""

    value: int
    copies: int
    lower: int

    def takings(self, dealt: int, number: int, places: range) -> Iterator[tuple[int | None, int, int]]:
        """Yield each way in which a hand of `number` cards, of which so many are higher, takes some of these.

        It is the cards dealt by then, how many of these lie in the places that count, and its choices.
        Once no lower card can count, the first is None, and the choices include those of the lower cards.
        """
        first, last = number - places.stop, number - places.start
        for then in range(max(number - self.lower, dealt), min(dealt + self.copies, number) + 1):
            choices, counting = (
                gmpy2.comb(self.copies, then - dealt),
                max(min(then, last) - max(dealt, first), 0),
            )
            spend(_STEPS_A_STATE, choices.bit_length())
            if then < last:
                yield then, counting, int(choices)
            else:
                yield None, counting, int(choices * gmpy2.comb(self.lower, number - then))


@dataclass(frozen=True, eq=False)
class Deck:
    """Each of the `cards` is a value and a weight, with the number of faces that have both.

    Each card is drawn from those that are left, with a chance in proportion to its weight.
    """

    cards: Counter[tuple[int, int]]

    @cached_property
    def size(self) -> int:
        return self.cards.total()

    @cached_property
    def _is_even(self) -> bool:
        return len({weight for _, weight in self.cards}) == 1

    def check(self, number: int) -> None:
        """Refuse to deal more cards than there are."""
        if number > self.size:
            raise DiceError(
                f"Cannot deal {number:,} from a die with {counted(self.size, 'face')} that can come up."
            )

    def _mapped(self, function: Callable[[int], int]) -> "Deck":
        spend(_STEPS_A_STATE * len(self.cards))
        cards: Counter[tuple[int, int]] = Counter()
        for (value, weight), copies in self.cards.items():
            cards[function(value), weight] += copies
        return Deck(cards)

    def _coarser(self, scores: Sequence[Any], keeps_order: bool) -> "Deck":
        """Return the deck in which values that score alike have become one."""
        stand_ins: dict[int, int] = {}
        firsts: dict[tuple[int, ...], int] = {}
        for value in sorted({value for value, _ in self.cards}):
            points = tuple(score.of(value) for score in scores)
            if keeps_order and points not in firsts:
                firsts.clear()
            stand_ins[value] = firsts.setdefault(points, value)
        return self._mapped(stand_ins.__getitem__)

    def sums(self, number: int, score: Callable[[int], int] | None) -> Distribution:
        """Return the distribution of what so many cards score in all."""
        return (self._mapped(score) if score else self).answer(number, range(number), SUM)

    def answer(self, number: int, places: range, question: Question) -> Distribution:
        """Return the distribution of one answer about the cards in these places from the lowest."""
        self.check(number)
        # With one card or two values, few hands share a sum, so packing would not pay.
        if question == SUM and self._is_even and len(places) > 1 and len(self.cards) > 2:
            values = [value for value, _ in self.cards]
            low = min(values)
            step = math.gcd(*(value - low for value in values)) or 1
            sums = len(places) * (max(values) - low) // step + 1
            if sums <= _SPARSE * multisets(len(values), len(places)):
                reserve(sums, len(places) * gmpy2.comb(self.size, number).bit_length())
                return self._packed_sums(number, places, low, step)
        answers: Any = self.answers(number, places, [question])
        return Distribution([answer for (answer,) in answers.values], answers.weights, answers.total)

    def answers(self, number: int, places: range, questions: Sequence[Question]) -> Distribution:
        """Return the joint distribution, whose values are tuples with an answer to each question."""
        self.check(number)
        are_scores = all(isinstance(question, Score) for question in questions)
        deck = self._coarser(questions, len(places) < number) if are_scores else self
        return Distribution.of(
            (deck._even_answers if self._is_even else deck._weighted_answers)(number, places, questions)
        )

    def hands(self, number: int) -> Iterator[tuple[Faces, int, int]]:
        """Yield each hand of so many cards, with its weight and the total of all weights."""
        hands: Any = self.answers(number, range(number), [ALL_FACES])
        return ((hand, int(weight), int(hands.total)) for (hand,), weight in hands.items())

    def _piles(self) -> Iterator["_Pile"]:
        """Yield the cards of each value, from the highest down."""
        lower = self.size
        for (value, _), copies in sorted(self.cards.items(), reverse=True):
            yield _Pile(value, copies, lower := lower - copies)

    def _packed_sums(self, number: int, places: range, low: int, step: int) -> Distribution:
        """Return the sums of the cards in these places. The ways to make them are one integer's digits."""
        width = gmpy2.comb(self.size, number).bit_length()
        states, whole = {0: gmpy2.mpz(1)}, gmpy2.mpz(0)
        for pile in self._piles():
            following: defaultdict[int, Any] = defaultdict(int)
            for dealt, ways in states.items():
                for then, counting, choices in pile.takings(dealt, number, places):
                    more = ways * choices << counting * (pile.value - low) // step * width
                    spend(1 + more.bit_length() // _PACKED_BITS_A_STEP)
                    if then is None:
                        whole += more
                    else:
                        following[then] += more
            states = following
        digits = enumerate(gmpy2.unpack(whole, width))
        return Distribution.of((len(places) * low + place * step, int(weight)) for place, weight in digits)

    def _even_answers(
        self, number: int, places: range, questions: Sequence[Question]
    ) -> Iterator[tuple[Any, int]]:
        """Yield answers with their numbers of hands."""
        states = {(0, tuple(question.start for question in questions)): 1}
        for pile in self._piles():
            following: defaultdict[Any, int] = defaultdict(int)
            for (dealt, state), ways in states.items():
                for then, counting, choices in pile.takings(dealt, number, places):
                    pairs = zip(questions, state, strict=True)
                    after = tuple([question.step(own, pile.value, counting) for question, own in pairs])
                    if then is None:
                        pairs = zip(questions, after, strict=True)
                        yield tuple(question.answer(own) for question, own in pairs), ways * choices
                    else:
                        following[then, after] += ways * choices
            states = following

    def _weighted_answers(
        self, number: int, places: range, questions: Sequence[Question]
    ) -> Iterator[tuple[Any, int]]:
        """Yield answers with their weights. A card's chance depends on those before it, so each is drawn."""
        whole = sum(weight * copies for (_, weight), copies in self.cards.items())
        hands = {tuple[tuple[int, int], ...](): gmpy2.mpq(1)}
        for _ in range(number):
            larger: defaultdict[Any, Any] = defaultdict(int)
            for hand, chance in hands.items():
                spend(_STEPS_A_FRACTION * len(self.cards), chance.denominator.bit_length())
                share = chance / (whole - sum(weight for _, weight in hand))
                for card, copies in self.cards.items():
                    if left := copies - hand.count(card):
                        larger[tuple(sorted((*hand, card)))] += share * (left * card[1])
            hands = larger
        chances: defaultdict[Any, Any] = defaultdict(int)
        for hand, chance in hands.items():
            faces = tuple(value for value, _ in reversed(hand[places.start : places.stop]))
            chances[answers := tuple(question.answer_for(faces) for question in questions)] += chance
            spend(_STEPS_A_FRACTION, chances[answers].denominator.bit_length())
        total = gmpy2.lcm(*(chance.denominator for chance in chances.values()))
        reserve(len(chances), total.bit_length())
        return ((answers, int(chance * total)) for answers, chance in chances.items())

    def _is_sparse(self, number: int) -> bool:
        return self._is_even and self.size > _SPARSE * number

    def cards_handled(self, number: int) -> int:
        """Return how many cards a simulation handles to deal so many."""
        return number if self._is_sparse(number) else self.size

    @cached_property
    def _laid_out(self) -> tuple[Numbers, Any]:
        """Return the value and the relative weight of each single card."""
        values, weights = zip(*self.cards.elements(), strict=True)
        heaviest = max(weights)
        return np.array(values, dtype=np.int64), np.array([weight / heaviest for weight in weights])

    def dealt(self, numbers: Numbers, generator: np.random.Generator) -> RolledDice:
        """Return a hand for each throw, with as many cards as `numbers` says."""
        self.check(most := int(numbers.max(initial=0)))
        (values, weights), throw = self._laid_out, np.repeat(np.arange(len(numbers)), numbers)
        if not self._is_sparse(most):
            # Cards that race with these speeds arrive in the order of a weighted draw.
            order = (generator.exponential(size=(len(numbers), self.size)) / weights).argsort(axis=1)
            return RolledDice(values[order[np.arange(self.size) < numbers[:, None]]], throw, len(numbers))
        cards, again = np.empty_like(throw), np.ones(len(throw), dtype=np.bool_)
        while again.any():
            cards[again] = generator.integers(self.size, size=int(again.sum()))
            again[:] = True
            again[np.unique(throw * self.size + cards, return_index=True)[1]] = False
        return RolledDice(values[cards], throw, len(numbers))
