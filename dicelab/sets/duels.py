"""Who beats whom, and the circles that this makes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.sampling import batches
from dicelab.core.text import chance, percent
from dicelab.odds.distribution import Distribution
from dicelab.sets.dice_set import DiceSet, Faces

Circle = tuple[int, ...]
_MOST_COPIES = 1000
_MOST_PATHS_TRIED, _MOST_CIRCLES = 20_000, 40


def arrows_of(circle: Circle) -> list[tuple[int, int]]:
    return list(zip(circle, circle[1:] + circle[:1], strict=True))


@dataclass(frozen=True, eq=False)
class Duels:
    """Every duel of a set. `wins[i][j]` is the chance that `copies` of die i total more than those of j."""

    dice_set: DiceSet
    copies: int
    wins: tuple[tuple[Fraction, ...], ...]

    def _die(self, index: int) -> int:
        return limits.position("A die", index, len(self.wins))

    def tie(self, i: int, j: int) -> Fraction:
        return 1 - self.wins[self._die(i)][self._die(j)] - self.wins[j][i]

    def edge(self, i: int, j: int) -> Fraction:
        return self.wins[self._die(i)][self._die(j)] - self.wins[j][i]

    @cached_property
    def arrows(self) -> list[tuple[int, int]]:
        """Return an arrow from each die to those that it beats more often than it loses to."""
        return [(i, j) for i, j in np.ndindex(len(self.wins), len(self.wins)) if self.edge(i, j) > 0]

    @cached_property
    def on_a_circle(self) -> list[tuple[int, int]]:
        reaches = np.zeros((len(self.wins),) * 2, dtype=bool)
        for arrow in self.arrows:
            reaches[arrow] = True
        for middle in range(len(reaches)):
            reaches |= np.outer(reaches[:, middle], reaches[middle])
        return [(i, j) for i, j in self.arrows if reaches[j, i]]

    @property
    def is_nontransitive(self) -> bool:
        return bool(self.on_a_circle)

    @cached_property
    def circles(self) -> list[Circle]:
        """Return the circles, longest and strongest first. A large set may have more than are found."""
        beaten = [[j for i, j in self.on_a_circle if i == die] for die in range(len(self.wins))]

        def paths(path: Circle) -> Iterator[Circle]:
            yield path
            for die in beaten[path[-1]]:
                if die > path[0] and die not in path:
                    yield from paths((*path, die))

        tried = (path for die in range(len(beaten)) for path in islice(paths((die,)), _MOST_PATHS_TRIED))
        closed = [path for path in tried if path[0] in beaten[path[-1]]]
        levels = sorted({chance for row in self.wins for chance in row})
        rank = [[levels.index(chance) for chance in row] for row in self.wins]
        closed.sort(key=lambda circle: (-len(circle), -min(rank[i][j] for i, j in arrows_of(circle))))
        return closed[:_MOST_CIRCLES]

    def circle_text(self, circle: Circle) -> str:
        names = [self.dice_set.names[self._die(die)] for die in circle]
        return " → ".join(names + names[:1])

    def best_answer(self, picked: Sequence[int]) -> int:
        """Return the other die that does best against the worst of those picked, which must leave one."""
        picked = list(map(self._die, picked))
        others = [die for die in range(len(self.wins)) if die not in picked]
        if not (picked and others):
            raise DiceError("Pick at least one die, and leave at least one.")
        return max(others, key=lambda die: min(self.edge(die, rival) for rival in picked))

    def pair_finding(self, i: int, j: int) -> str:
        """Return a sentence that counts the outcomes of one duel, with the winner first."""
        i, j = (j, i) if self.edge(i, j) < 0 else (i, j)
        dice, names = self.dice_set.dice, self.dice_set.names
        outcomes = (len(dice[i]) * len(dice[j])) ** self.copies
        won, tied, lost = (int(outcomes * one) for one in (self.wins[i][j], self.tie(i, j), self.wins[j][i]))
        counts = f"{won:,} of the {outcomes:,} outcomes"
        words = (
            f"{names[i]} beats {names[j]}: it wins {counts}, or {chance(self.wins[i][j])}, "
            f"and loses {lost:,}."
            if won > lost
            else f"{names[i]} and {names[j]} are even: each wins {counts}."
        )
        each = f"With {'two' if self.copies == 2 else self.copies} of each die, " if self.copies > 1 else ""
        return each + words + (f" They tie in {tied:,}." if tied else "")

    def finding(self, circle: Circle | None = None) -> str:
        names, both = self.dice_set.names, f"With {'two' if self.copies == 2 else self.copies} of each die, "
        if circle := circle or next(iter(self.circles), None):
            odds = {self.wins[i][j] for i, j in arrows_of(tuple(map(self._die, circle)))}
            odds_text = chance(min(odds)) if len(odds) == 1 else f"at least {percent(min(odds))}"
            words = f"each beats the next in {self.circle_text(circle)}, winning {odds_text} of the time."
        elif self.is_nontransitive:
            words = "some dice beat each other in a circle."
        elif not self.arrows:
            words = "no die beats any other: every duel is even."
        else:
            beaten = {j for _, j in self.arrows}
            best = next(i for i, _ in self.arrows if i not in beaten)
            words = f"there is no circle: nothing beats {names[best]}."
        return both + words if self.copies > 1 else words[0].upper() + words[1:]


def duels(dice_set: DiceSet, copies: int = 1) -> Duels:
    """Return the exact chances of every die against every other, and the circles that they make."""
    copies = limits.whole_number("The number of copies", copies, 1, _MOST_COPIES)
    sums = [Distribution.of_faces(faces).times(copies) for faces in dice_set.dice]
    wins = [[Fraction()] * len(sums) for _ in sums]
    for i, first in enumerate(sums):
        for j, second in enumerate(sums[: i + 1]):
            won, _, lost = first.against(second)
            wins[i][j], wins[j][i] = (Fraction(count, first.total * second.total) for count in (won, lost))
    return Duels(dice_set, copies, tuple(map(tuple, wins)))


Hand = tuple[Faces, ...]
"""A hand is the dice that one player throws together, and adds."""


class Rounds(NamedTuple):
    """This is a match after `n` rounds, with each hand's `latest` faces and how often each total came up.

    Each hand but the last has a score against the last: the rounds that it has won, tied and lost.
    """

    seed: int
    n: int
    latest: tuple[Faces, ...]
    totals: tuple[Counter[int], ...]
    scores: tuple[tuple[int, ...], ...]


class Match:
    """A match throws all its hands in each round. Its seed gives the same rounds in batches of any size."""

    batch = 4096

    def __init__(self, hands: Sequence[Hand], seed: int) -> None:
        self._dice = [np.array(faces) for hand in hands for faces in hand]
        self._starts = np.cumsum([len(hand) for hand in hands])[:-1]
        self._random = np.random.default_rng(seed)
        self._rounds = Rounds(seed, 0, (), (Counter(),) * len(hands), ((0, 0, 0),) * (len(hands) - 1))

    def _throw(self, rounds: int) -> list[NDArray[np.int64]]:
        """Return each hand's faces, with a row for each die and a column for each round."""
        draws = zip(self._dice, self._random.random((rounds, len(self._dice))).T, strict=True)
        rolled = np.array([faces[(draw * len(faces)).astype(int)] for faces, draw in draws])
        return np.split(rolled, self._starts)

    @classmethod
    def replayed(cls, hands: Sequence[Hand], rounds: Rounds, seat: int) -> Iterator[list[int]]:
        """Yield the faces that one of the hands showed in each of the rounds."""
        match = cls(hands, rounds.seed)
        for size in batches(rounds.n, cls.batch):
            yield from match._throw(size)[seat].T.tolist()

    def advance(self, steps: int, /) -> None:
        if not steps:
            return
        hands, before = self._throw(steps), self._rounds
        totals = [hand.sum(axis=0) for hand in hands]
        counted = (dict(np.transpose(np.unique(total, return_counts=True)).tolist()) for total in totals)
        ends = [np.bincount(1 + np.sign(totals[-1] - total), minlength=3) for total in totals[:-1]]
        self._rounds = Rounds(
            before.seed,
            before.n + steps,
            tuple(tuple(hand[:, -1].tolist()) for hand in hands),
            tuple(old + Counter(new) for old, new in zip(before.totals, counted, strict=True)),
            tuple(map(tuple, np.add(before.scores, ends).tolist())),
        )

    def snapshot(self) -> Rounds:
        return self._rounds


def ways_to_total(hand: Hand) -> dict[int, int]:
    """Return how many outcomes give each total of a hand of one or two dice, from the lowest up."""
    totals = np.add.outer(*hand) if len(hand) > 1 else np.array(hand[0])
    return dict(np.transpose(np.unique(totals, return_counts=True)).tolist())
