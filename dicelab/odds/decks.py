"""A die whose faces are dealt like cards, so that none comes twice: its exact odds, and its simulation."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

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
_STEPS_A_STATE, _STEPS_A_FRACTION = 4, 15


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
        self.check(number)
        deck = self._mapped(score) if score else self
        values = [value for value, _ in deck.cards]
        low = min(values)
        step = math.gcd(*(value - low for value in values)) or 1
        places = number * (max(values) - low) // step + 1
        if not deck._is_even or places > _SPARSE * multisets(len(values), number):
            answers: Any = deck._answers(number, range(number), [SUM])
            return Distribution([answer for (answer,) in answers.values], answers.weights, answers.total)
        # For each size of hand, the ways to make each sum are the digits of one integer.
        width = math.comb(self.size, min(number, self.size // 2)).bit_length()
        reserve(places, width * (number + 1))
        ways, seen = [gmpy2.mpz(1)] + [gmpy2.mpz(0)] * number, 0
        for (value, _), copies in sorted(deck.cards.items()):
            shift, before, seen = (value - low) // step * width, seen, seen + copies
            choices = [gmpy2.comb(copies, taken) for taken in range(min(copies, number) + 1)]
            for size in range(min(seen, number), max(number - (self.size - seen), 1) - 1, -1):
                takings = range(max(size - before, 1), min(copies, size) + 1)
                spend(len(takings) * (1 + size * shift // 4096))
                for taken in takings:
                    ways[size] += ways[size - taken] * choices[taken] << taken * shift
        digits = enumerate(gmpy2.unpack(ways[number], width))
        return Distribution.of((number * low + place * step, int(weight)) for place, weight in digits)

    def answers(self, number: int, places: range, questions: Sequence[Question]) -> Distribution:
        """Return the joint distribution of answers about the cards in these places from the lowest."""
        self.check(number)
        if all(isinstance(question, Score) for question in questions):
            return self._coarser(questions, len(places) < number)._answers(number, places, questions)
        return self._answers(number, places, questions)

    def hands(self, number: int) -> Iterator[tuple[Faces, int, int]]:
        """Yield each hand of so many cards, with its weight and the total of all weights."""
        hands: Any = self.answers(number, range(number), [ALL_FACES])
        return ((hand, int(weight), int(hands.total)) for (hand,), weight in hands.items())

    def _answers(self, number: int, places: range, questions: Sequence[Question]) -> Distribution:
        found = (self._even_answers if self._is_even else self._weighted_answers)(number, places, questions)
        return Distribution.of(found)

    def _even_answers(
        self, number: int, places: range, questions: Sequence[Question]
    ) -> Iterator[tuple[Any, int]]:
        """Yield answers with their numbers of hands, going through the values from the highest down."""
        first, last, left = number - places.stop, number - places.start, self.size
        states = {(0, tuple(question.start for question in questions)): 1}
        for (value, _), copies in sorted(self.cards.items(), reverse=True):
            left -= copies
            following: defaultdict[Any, int] = defaultdict(int)
            for (dealt, state), ways in states.items():
                takings = range(max(number - dealt - left, 0), min(copies, number - dealt) + 1)
                spend(_STEPS_A_STATE * len(takings) * len(questions), ways.bit_length())
                for taken in takings:
                    counting = max(min(dealt + taken, last) - max(dealt, first), 0)
                    pairs = zip(questions, state, strict=True)
                    after = tuple([question.step(own, value, counting) for question, own in pairs])
                    weight = ways * math.comb(copies, taken)
                    if dealt + taken < last:
                        following[dealt + taken, after] += weight
                        continue
                    # The lower cards do not count, so any of them will do.
                    answers = (question.answer(own) for question, own in zip(questions, after, strict=True))
                    yield tuple(answers), weight * math.comb(left, number - dealt - taken)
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
