"""Solves the Markov chain of a game exactly: where it ends, and after how many turns."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import gcd, mpq
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.text import percent
from dicelab.odds.effort import TooLargeError, reserve, spend

State = tuple[Any, ...]
# An exact chance, as one of GMP's fractions.
Chance = Any

_STEPS_A_STATE = 10
# A name is taken to grow for ever once the chance of passing a bound has stopped falling in so large a chain.
_MOVES_TO_GIVE_UP, _MOVES_A_STATE, _NO_FALL = 100_000, 10, 1 - 1e-9
# A count of turns that is only compared with a number up to this one is followed so far, and has no tail.
_ALWAYS_FOLLOWED = 2000


class Row(NamedTuple):
    """What can follow a state: the game `stops`, or moves to one of `targets`. Weights are out of `total`."""

    stops: int
    targets: Sequence[Any]
    weights: Sequence[int]
    total: int

    def moves(self) -> Iterator[tuple[Any, int]]:
        return zip(self.targets, self.weights, strict=True)


_NOT_FOLLOWED = Row(0, (), (), 1)


def size_of_number(value: int) -> int:
    """Return how far a value is from 0. A word has no size."""
    return 0 if value > limits.MAX_RESULT else abs(value)


class _Elimination(NamedTuple):
    """A `state` that is taken out of a cycle. Each arrival at it is worth so many `visits`.

    It has chances of moving `onward` to the states that are left, and of being reached from its `sources`.
    """

    state: int
    visits: Chance
    onward: dict[int, Chance]
    sources: dict[int, Chance]


def _eliminated(part: Sequence[int], rows: Sequence[Row]) -> list[_Elimination]:
    """Take the states of a strongly connected part out one by one, always that with the fewest links."""
    onward: dict[int, dict[int, Chance]] = {state: {} for state in part}
    sources: dict[int, set[int]] = {state: set() for state in part}
    for state in part:
        for target, weight in rows[state].moves():
            if target in onward:
                onward[state][target] = mpq(weight, rows[state].total)
                sources[target].add(state)

    def links(state: int) -> tuple[int, int]:
        return len(onward[state]) * len(sources[state]), state

    waiting, done = sorted(map(links, part)), []
    while waiting:
        state = heapq.heappop(waiting)[1]
        if waiting and links(state) > waiting[0]:
            heapq.heappush(waiting, links(state))
            continue
        own = onward.pop(state)
        visits = 1 / (mpq(1) - own.pop(state, 0))
        before = {source: onward[source].pop(state) for source in sources.pop(state) - {state}}
        spend(2 * len(own) * len(before), visits.denominator.bit_length())
        for source, chance in before.items():
            theirs, through = onward[source], chance * visits
            for target, further in own.items():
                theirs[target] = theirs.get(target, 0) + through * further
        for target in own:
            sources[target].remove(state)
            sources[target].update(before)
        done.append(_Elimination(state, visits, own, before))
    return done


class MarkovChain:
    """The `states` that a game can reach from its `starts`, with one of `rows` for each.

    States with a number past `reach` are left out, once their chance is below the `share` of the tail. A game
    that seems endless is refused, but not before a number is `far`. `described` gives the words for a state.
    """

    def __init__(
        self,
        starts: Mapping[State, Chance],
        row_of: Callable[[State], Row],
        reach: float,
        share: float,
        described: Callable[[State], str],
        far: float,
    ) -> None:
        self.states, self.rows = list(starts), [_NOT_FOLLOWED] * len(starts)
        self.numbers = {state: number for number, state in enumerate(starts)}
        self._starts, self._row_of, self._described = list(starts.values()), row_of, described
        self.beyond, escape = list(range(len(starts))), math.inf
        while True:
            self._explore(reach)
            self._check_ends()
            if not self.beyond:
                return
            before, escape = escape, self._chance_of_escape()
            if escape < share:
                return
            has_fallen = escape < before * _NO_FALL
            if not has_fallen and reach >= far and self._size > _MOVES_TO_GIVE_UP:
                often = percent(float(f"{escape:.6g}"))
                raise DiceError(
                    f"There is no telling whether this game is very long or may never end. In {often} of "
                    f"games a number keeps growing, and it goes on {described(self.states[self.beyond[0]])}."
                )
            nearest = min(max(map(size_of_number, self.states[state])) for state in self.beyond)
            # The chance tends to fall by a like factor with each step, which tells how far there is to go.
            needed = 1.05 * math.log(share, escape) if escape < 0.5 else math.inf
            reach = max(nearest, reach * (min(needed, 1.4) if has_fallen else 2))

    @property
    def is_finite(self) -> bool:
        """Return whether there is a longest game."""
        is_cyclic = len(set(self._labels.tolist())) < len(self.rows) or self._links.diagonal().any()
        return not (is_cyclic or self.beyond)

    @property
    def _size(self) -> int:
        return sum(len(row.targets) + _MOVES_A_STATE for row in self.rows)

    def _explore(self, reach: float) -> None:
        states, numbers, rows = self.states, self.numbers, self.rows
        waiting, self.beyond = self.beyond, []
        for number in waiting:
            if max(map(size_of_number, states[number]), default=0) > reach:
                self.beyond.append(number)
                continue
            stops, targets, weights, total = self._row_of(states[number])
            spend(_STEPS_A_STATE + len(targets))
            for target in targets:
                if target not in numbers:
                    numbers[target] = len(states)
                    waiting.append(len(states))
                    states.append(target)
                    rows.append(_NOT_FOLLOWED)
            rows[number] = Row(stops, [numbers[target] for target in targets], weights, total)
        self._links = self._as_matrix()

    def _as_matrix(self) -> Any:
        """Return the chances of all moves as floats, each from its row's state to its column's."""
        chances = [int(weight) / int(row.total) for row in self.rows for weight in row.weights]
        targets = np.array([target for row in self.rows for target in row.targets], dtype=np.int32)
        starts = np.cumsum([0, *(len(row.targets) for row in self.rows)], dtype=np.int32)
        # A move must stay a link, even if its chance is too small for a float.
        return sparse.csr_array((np.maximum(chances, 1e-300), targets, starts), shape=(len(self.rows),) * 2)

    def _check_ends(self) -> None:
        """Find the strongly connected parts, and refuse a game with one that has no way out."""
        count, self._labels = connected_components(self._links, connection="strong")
        moves = self._links.tocoo()
        self._exits = self._labels[np.stack([moves.row, moves.col])]
        self._exits = self._exits[:, self._exits[0] != self._exits[1]]
        can_leave = np.zeros(count, dtype=np.bool_)
        can_leave[self._exits[0]] = can_leave[self._labels[self.beyond]] = True
        can_leave[self._labels[[bool(row.stops) for row in self.rows]]] = True
        for stuck in np.flatnonzero(~can_leave[self._labels])[:1]:
            row = self.rows[stuck]
            unless = ", short of an explosion too long to follow" if sum(row.weights) < row.total else ""
            raise DiceError(
                f"This game may never end. Once it is {self._described(self.states[stuck])}, "
                f"the condition after “until” can no longer come true{unless}."
            )

    def _chance_of_escape(self) -> float:
        starts = np.zeros(len(self.rows))
        starts[: len(self._starts)] = list(map(float, self._starts))
        spend(self._size)
        visits = spsolve(sparse.csc_array(sparse.identity(len(starts)) - self._links.T), starts)
        return float(np.abs(visits[self.beyond]).sum())

    @cached_property
    def _parts(self) -> list[tuple[list[int], list[_Elimination]]]:
        """Return the strongly connected parts, each after all that lead to it, with its cycles taken out."""
        members = defaultdict(list)
        for state, label in enumerate(self._labels.tolist()):
            members[label].append(state)
        earlier: dict[int, list[int]] = {label: [] for label in members}
        for source, target in self._exits.T.tolist():
            earlier[target].append(source)
        parts = (members[label] for label in TopologicalSorter(earlier).static_order())
        return [
            (part, _eliminated(part, self.rows) if part[1:] or part[0] in self.rows[part[0]].targets else [])
            for part in parts
        ]

    def visits(self, arrivals: Sequence[Chance]) -> list[Chance]:
        """Return how often each state is visited on average, if the first ones have these `arrivals`."""
        visits = [*arrivals, *[mpq(0)] * (len(self.rows) - len(arrivals))]
        # Reducing a long fraction is slow, so what arrives at a state is added up first.
        sums = [(chance.numerator, chance.denominator) for chance in visits]
        for part, eliminations in self._parts:
            for state in part:
                visits[state] = mpq(*sums[state])
            for state, factor, onward, _ in eliminations:
                visits[state] *= factor
                for target, chance in onward.items():
                    visits[target] += visits[state] * chance
            for state, factor, _, sources in reversed(eliminations):
                visits[state] += factor * sum(visits[one] * chance for one, chance in sources.items())
            for state in part:
                _, targets, weights, total = self.rows[state]
                top, bottom = visits[state].numerator, visits[state].denominator * total
                spend(len(targets), bottom.bit_length() // 4)
                for target, weight in zip(targets, weights, strict=True):
                    their_top, their_bottom = sums[target]
                    common = gcd(bottom, their_bottom)
                    ours, theirs = their_bottom // common, bottom // common
                    sums[target] = top * (weight * ours) + their_top * theirs, bottom * ours
        return visits

    @cached_property
    def usual_visits(self) -> list[Chance]:
        """Return how often each state is visited on average, in a game from its start."""
        return self.visits(self._starts)

    def endings(self, visits: Sequence[Chance], told: Callable[[State], State]) -> dict[State, Chance]:
        """Return the chance of each ending, where only what is `told` of the last state matters."""
        found: defaultdict[State, Chance] = defaultdict(mpq)
        for state, row, often in zip(self.states, self.rows, visits, strict=True):
            if row.stops and often:
                found[told(state)] += often * row.stops / row.total
        return found

    def endings_by_turn(
        self, told: Callable[[State], State], last: float, share: float
    ) -> dict[State, Chance]:
        """Return the chance of each ending, with the number of turns added to it.

        Games of more than `last` turns count as having so many. Those that are longer than all but a `share`
        are left out, unless there is a longest.
        """
        rows, common = self.rows, math.lcm(*{int(row.total) for row in self.rows})
        if not self.is_finite:
            self._check_length(last, share, common)
        # The weights are whole numbers over one total, which spares reducing a fraction at every move.
        factors = [common // int(row.total) for row in rows]
        weights = np.array(
            [int(w) * factor for row, factor in zip(rows, factors, strict=True) for w in row.weights], object
        )
        sources = np.repeat(np.arange(len(rows)), [len(row.targets) for row in rows])
        targets = np.array([target for row in rows for target in row.targets], dtype=np.int64)
        stops = np.array([int(row.stops) * factor for row, factor in zip(rows, factors, strict=True)], object)
        can_stop, total = stops.astype(bool), math.lcm(*(int(start.denominator) for start in self._starts))
        now = np.zeros(len(rows), object)
        now[: len(self._starts)] = [int(start * total) for start in self._starts]
        found: dict[State, Chance] = {}
        turn, may_cut = 0, not self.is_finite and last > _ALWAYS_FOLLOWED
        while turn < last and (is_there := now.astype(bool)).any():
            if may_cut and now.sum() / total < share:
                return found
            ended: defaultdict[State, int] = defaultdict(int)
            for state in np.flatnonzero(is_there & can_stop).tolist():
                ended[told(self.states[state])] += now[state] * stops[state]
            total *= common
            found.update({(*ending, turn): mpq(weight, total) for ending, weight in ended.items()})
            moving = np.flatnonzero(is_there[sources])
            spend(_STEPS_A_STATE + len(moving) // 8 + len(ended), total.bit_length())
            now, before, turn = np.zeros(len(rows), object), now, turn + 1
            np.add.at(now, targets[moving], before[sources[moving]] * weights[moving])
        if now.any():
            rest = self.endings(self.visits([mpq(weight, total) for weight in now]), told)
            found.update({(*ending, turn): chance for ending, chance in rest.items()})
        return found

    def _check_length(self, last: float, share: float, common: int) -> None:
        """Refuse at once a game whose turns are too many to list, as floats can tell."""
        going, onward, turns = np.zeros(len(self.rows)), self._links.T.tocsr(), 0
        going[: len(self._starts)] = list(map(float, self._starts))
        while turns < last and going.sum() > share:
            going, turns = onward @ going, turns + 1
            if turns * turns * math.log2(common) > limits.MAX_ODDS_BITS:
                raise TooLargeError(
                    f"It can take over {turns:,} turns, too many to list exactly. "
                    "A question such as “turns <= 100” needs fewer."
                )
        reserve(turns, int(turns * math.log2(common)))
