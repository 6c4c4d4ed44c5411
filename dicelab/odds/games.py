"""Works out the exact distribution of a game: a program whose lines are repeated until something happens.

The lines before, within and between the loops are run on every case of what is still needed of the names.
Each loop becomes a Markov chain over the names that it sets.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from operator import add, itemgetter
from typing import Any, NamedTuple

import gmpy2
from gmpy2 import mpq

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.text import listed, whole_text
from dicelab.odds.bounds import extent_of
from dicelab.odds.distribution import Distribution, quotient
from dicelab.odds.effort import TooLargeError, spend
from dicelab.odds.evaluation import CutDistribution, Evaluator, mixed
from dicelab.odds.formulas import Formula, Formulas, constant
from dicelab.odds.markov import Chance, MarkovChain, Row, State, size_of_number
from dicelab.odds.operators import ANYTHING, COMPARISONS, Bounds, bounds_after, bounds_under, too_large
from dicelab.odds.questions import ALL_FACES, SUM
from dicelab.odds.tree import (
    FIRST_WORD,
    SET_ASIDE,
    Apply,
    Ask,
    Chain,
    Choice,
    Dependency,
    Dice,
    Let,
    Line,
    Loop,
    Name,
    Node,
    Part,
    dependencies_of,
    is_rolled,
    meaning_of,
    parts_of,
    walk,
)

Cases = dict[State, Chance]

# Explosions lose a little in every turn, so a loop follows them so much further than one roll would.
_USUAL_TURNS = 1000
_STEPS_A_CASE = 3


def _picker(places: Sequence[int]) -> Callable[[Sequence[Any]], State]:
    """Return a function that gives the items at these places as a tuple, however few they are."""
    return itemgetter(*places) if places[1:] else lambda items: tuple([items[place] for place in places])


def _reads(part: Part, names: Collection[Name]) -> bool:
    return any(name in names for name, _ in dependencies_of(part))


def _is_just(part: Part, name: Name) -> bool:
    return isinstance(part, Ask) and part.pool is name and part.question == SUM


def _or_nothing(formula: Formula) -> Any:
    """Return a formula's value, or None where it divides by zero, which an `if` around it may prevent."""
    try:
        return formula()
    except DiceError:
        return None


def _settled_parts(part: Part, rolled: Collection[Name], formulas: Formulas) -> Iterator[Formula]:
    """Yield the largest parts whose values are known before any die of the turn is rolled."""
    if isinstance(part, Name):
        if part not in rolled:
            yield formulas.recall(part, ALL_FACES)
    elif isinstance(part, Node) and not is_rolled(part) and not _reads(part, rolled):
        if dependencies_of(part):
            yield formulas.of(part)
    elif any(name not in rolled for name, _ in dependencies_of(part)):
        own = [part.name] if isinstance(part, Let) else part.own_names if isinstance(part, Loop) else []
        for inner in parts_of(part):
            yield from _settled_parts(inner, {*rolled, *own}, formulas)


class _RolledLine(NamedTuple):
    """A line that depends on dice. It finds earlier `answers` in `slots`, and `keeps` some for later lines.

    All the lines up to it depend on the first so many `inputs` alone, and have `results` for each case.
    """

    slots: list[int]
    answers: Callable[[], Any]
    keeps: Callable[[State], State]
    inputs: int
    results: dict[State, tuple[dict[State, int], int]]


class _Lines:
    """Lines that act in order. They are asked for what is `wanted` after them, and need what they `read`.

    A roll is worked out once for the values that it depends on: `(min(us, 3))d6` three times, whatever US is.
    """

    def __init__(self, lines: Sequence[Line], wanted: Sequence[Dependency], evaluator: Evaluator) -> None:
        self._evaluator, self._known, formulas = evaluator, evaluator.formulas.known, evaluator.formulas
        needed, plan = list(wanted), []
        for line in reversed(lines):
            if own := [one for one in needed if one[0] is line.name]:
                plan.append((line, own, needed))
                needed = [*dict.fromkeys([*(n for n in needed if n not in own), *dependencies_of(line.pool)])]
        self.reads = needed
        formulas.place(needed)
        self._settled: list[tuple[list[int], Callable[[], Any]]] = []
        self._rolled: list[_RolledLine] = []
        self._inputs: list[Formula] = []
        rolled: set[Name] = set()
        held: list[Dependency] = []
        for line, own, later in reversed(plan):
            slots, answers = formulas.place(own), self._answers(line, own)
            if not is_rolled(line.pool) and not _reads(line.pool, rolled):
                self._settled.append((slots, answers))
                continue
            self._inputs += _settled_parts(line.pool, rolled, formulas)
            rolled.add(line.name)
            before, held = held, [one for one in held + own if one in later]
            keeps = _picker([(before + own).index(one) for one in held])
            self._rolled.append(_RolledLine(formulas.place(before), answers, keeps, len(self._inputs), {}))
        others = [one for one in wanted if one not in held]
        self._others = _picker(formulas.place(others))
        self._in_order = _picker([(held + others).index(one) for one in wanted])

    def _answers(self, line: Line, asked: Sequence[Dependency]) -> Callable[[], Any]:
        """Return a function that gives the line's answers as tuples, with their weights and the total."""
        questions, node = [question for _, question in asked], line.only
        if node is None or questions != [SUM]:
            return self._evaluator.joint(line.pool, questions)
        if not is_rolled(node):
            value = self._evaluator.formulas.of(node)
            return lambda: (((value(),),), (1,), 1)
        work = self._evaluator.work(node)

        def answers() -> Any:
            values, weights, total = work().distribution
            return list(zip(values)), weights, total

        return answers

    def _after(self, count: int, inputs: State) -> tuple[dict[State, int], int]:
        """Return the weights of what is held after so many rolled lines, and their total."""
        if not count:
            return {(): 1}, 1
        slots, answers, keeps, used, results = self._rolled[count - 1]
        if (key := inputs[:used]) not in results:
            (cases, total), found, known = self._after(count - 1, inputs), [], self._known
            for case in cases:
                for slot, value in zip(slots, case, strict=True):
                    known[slot] = value
                found.append(answers())
            spend(_STEPS_A_CASE * len(found) + sum(len(values) for values, _, _ in found))
            common = math.lcm(*{own for _, _, own in found})
            merged: defaultdict[State, int] = defaultdict(int)
            for (case, weight), (values, weights, own) in zip(cases.items(), found, strict=True):
                factor = weight * (common // own)
                for value, share in zip(values, weights, strict=True):
                    merged[keeps(case + value)] += factor * share
            results[key] = merged, total * common
        return results[key]

    def run(self) -> tuple[list[State], Collection[int], int]:
        """Return each case of what is wanted, their weights and the total, for the names as they now are."""
        known = self._known
        for slots, answers in self._settled:
            for slot, value in zip(slots, answers()[0][0], strict=True):
                known[slot] = value
        cases, total = self._after(len(self._rolled), tuple(map(_or_nothing, self._inputs)))
        others, in_order = self._others(known), self._in_order
        return [in_order(case + others) for case in cases], cases.values(), total


def _adds_to(node: Node, name: Name) -> bool:
    """Return whether the part is the name, plus something that does not depend on it."""
    match node := meaning_of(node):
        case Chain(parts, signs) if set(signs) <= {"+", "-"}:
            using = [pair for pair in zip(parts, ("+", *signs), strict=True) if _reads(pair[0], [name])]
            return len(using) == 1 and using[0][1] == "+" and _adds_to(using[0][0], name)
        case Choice(condition, then, otherwise):
            return not _reads(condition, [name]) and _adds_to(then, name) and _adds_to(otherwise, name)
        case Let(pool=pool, body=body):
            return not _reads(pool, [name]) and _adds_to(body, name)
    return _is_just(node, name)


def _is_tally(loop: Loop, name: Name) -> bool:
    """Return whether the loop only adds to the name, and nothing else in it depends on that."""
    versions = [name]
    for line in loop.lines:
        if line.is_set and line.name.text == name.text:
            if line.only is None or _reads(line.pool, versions[:-1]) or not _adds_to(line.only, versions[-1]):
                return False
            versions.append(line.name)
        elif _reads(line.pool, versions):
            return False
    return not _reads(loop.condition, [name])


def _is_linear(node: Part | None, names: Collection[Name]) -> bool:
    """Return whether the part's mean stays the same if each of the names is replaced by its own mean."""
    if node is None or not _reads(node, names):
        return node is not None
    match node:
        case Chain(parts, signs) if set(signs) <= {"+", "-", "*"}:
            is_product = "*" in signs and sum(_reads(part, names) for part in parts) > 1
            return not is_product and all(_is_linear(part, names) for part in parts)
        case Apply("-", part):
            return _is_linear(part, names)
        case Choice(condition, then, otherwise):
            return not _reads(condition, names) and _is_linear(then, names) and _is_linear(otherwise, names)
        case Let(name, pool, question, body):
            if not _reads(pool, names):
                return _is_linear(body, names)
            return _is_linear(Line(name, pool, question).only, names) and _is_linear(body, {*names, name})
    return any(_is_just(node, name) for name in names)


def _highest_told_apart(name: Name, parts: Iterable[Part]) -> float:
    """Return the value from which on the parts treat a count alike, as `turns <= 3` does from 4."""
    uses, numbers = 0, []
    for part in (inner for outer in parts for inner in walk(outer)):
        uses += part is name
        if isinstance(part, Chain) and len(part.parts) == 2 and part.signs[0] in (*COMPARISONS, "min"):
            pairs = (part.parts, part.parts[::-1])
            numbers += [constant(other) for one, other in pairs if _is_just(one, name)]
    fixed = [math.floor(number) + 1 for number in numbers if number is not None]
    return max([0, *fixed]) if len(fixed) == uses else math.inf


def _bearing_on(loop: Loop, names: Sequence[Name]) -> set[Name]:
    """Return all the names that bear on the loop's condition or on these, in this turn or a later one."""
    found, results = {*names, *(name for name, _ in dependencies_of(loop.condition))}, loop.results
    for _ in loop.names:
        found |= {results[name] for name in loop.names if name in found}
        for line in reversed(loop.lines):
            if line.name in found:
                found.update(name for name, _ in dependencies_of(line.pool))
    return found


def _divisors(loop: Loop) -> Iterator[int]:
    for part in (inner for outer in parts_of(loop)[:-1] for inner in walk(outer)):
        if isinstance(part, Chain):
            pairs = zip(part.signs, part.parts[1:], strict=True)
            yield from (_or_nothing(partial(constant, by)) or 1 for sign, by in pairs if "/" in sign)


def _two_points(mean: Chance) -> list[tuple[int, Chance]]:
    """Return the whole numbers on either side of a mean, with the chances that give that mean."""
    low = int(mean // 1)
    return [(low, low + 1 - mean), (low + 1, mean - low)] if mean != low else [(low, 1)]


class _Repetition:
    """One loop. It `reads` names from before it, and `gives` those of its own that are wanted after it.

    A state has the names that steer the game, and then the `tallies`. Those are only added to, so a turn is
    worked out without them, and their means follow from the other names' chain.
    """

    def __init__(self, loop: Loop, wanted: Sequence[Dependency], evaluator: Evaluator) -> None:
        self._loop, self._formulas = loop, evaluator.formulas
        self._share, finer = evaluator.share / 2, evaluator.finer(_USUAL_TURNS)
        told = [name for name in loop.names if (name, SUM) in wanted]
        needed, results = _bearing_on(loop, told), loop.results
        # Whether it ends depends on fewer names, whose chain is smaller, and has no score that grows.
        has_more = any(name in needed - _bearing_on(loop, []) for name in loop.names)
        self._core = _Repetition(loop, [], evaluator) if has_more else None
        self.tallies = [name for name in told if _is_tally(loop, name)]
        steering = [name for name in loop.names if name in needed and name not in self.tallies]
        self._names, self._counts = [*steering, *self.tallies], loop.turns in needed
        self._turn = _Lines(loop.lines, [(results[name], SUM) for name in self._names], finer)
        self._last_inside = _highest_told_apart(
            loop.turns, [loop.condition, *(one.pool for one in loop.lines)]
        )
        self._last = _highest_told_apart(loop.turns, [loop.body])
        self._names[:0] = [loop.turns] * self._counts
        self._own = [(name, SUM) for name in self._names]
        reads = dict.fromkeys([*dependencies_of(loop.condition), *self._turn.reads])
        self._fixed = [one for one in reads if one not in self._own]
        self.reads, self._slots = self._own + self._fixed, self._formulas.place(self._own)
        self._fixed_now = _picker(self._formulas.place(self._fixed))
        self._condition = finer.work(loop.condition)
        self._is_timed = (loop.turns, SUM) in wanted
        self.gives = [(name, SUM) for name in [*told, *[loop.turns] * self._is_timed]]
        self._told = _picker([self._names.index(name) for name in told])
        self._steering = len(self._names) - len(self.tallies)
        self._row, self._stand_in = cache(self._work_out_row), cache(self._find_stand_in)
        places = range(self._steering)
        read = [place for place in places if self._own[place] in (*self._turn.reads, (loop.turns, SUM))]
        self._has_alike, self._read = len(read) < len(places) and not is_rolled(loop.condition), _picker(read)
        self._first_alike: dict[tuple[State, State], State] = {}
        self.open_ends: dict[Name, Bounds] = {}

    @property
    def averaged(self) -> list[Name]:
        """Return the names that `means` gives only by their means."""
        return [*self.tallies, *[self._loop.turns] * (self._is_timed and self._last == math.inf)]

    def _truths(self, steering: State) -> Distribution:
        """Put a state in place, with tallies of 0, and return the chances that the condition holds."""
        for slot, value in zip(self._slots, steering + (0,) * len(self.tallies), strict=True):
            self._formulas.known[slot] = value
        return self._condition().distribution

    def _find_stand_in(self, fixed: State, steering: State) -> State:
        """Return the first state that goes on just as this one does, as when only the last roll differs."""
        if self._truths(steering).values[0]:
            return steering
        return self._first_alike.setdefault((fixed, self._read(steering)), steering)

    def _work_out_row(self, fixed: State, steering: State) -> Row:
        """Return what follows a state whose tallies are 0. The names that stay `fixed` are in place."""
        truths = self._truths(steering)
        goes_on, stops = (dict(truths.items()).get(truth, 0) for truth in (0, 1))
        if not goes_on:
            return Row(stops, (), (), truths.total)
        targets, weights, total = self._turn.run()
        if self._counts:
            targets = [(min(steering[0] + 1, self._last_inside), *target) for target in targets]
        if self._has_alike:
            size = self._steering
            alike: Any = (self._stand_in(fixed, target[:size]) + target[size:] for target in targets)
            merged: Any = Distribution.of(zip(alike, weights, strict=True))
            targets, weights = merged.values, merged.weights
        return Row(stops * total, targets, [weight * goes_on for weight in weights], total * truths.total)

    def _described(self, state: State) -> str:
        values = [
            f"{name.text.upper()} = "
            + (f"“{self._loop.words[value - FIRST_WORD]}”" if value >= FIRST_WORD else whole_text(value))
            for name, value in zip(self._names, state[: self._steering], strict=False)
            if name is not self._loop.turns
        ]
        return f"at {listed(values, most=6)}" if values else "under way"

    def _reach(self, starts: Iterable[State]) -> int:
        """Return a size that no name is likely to pass, unless it can grow without bound."""
        numbers = [value for state in (*starts, self._fixed_now(self._formulas.known)) for value in state]
        for part in (inner for outer in parts_of(self._loop)[:-1] for inner in walk(outer)):
            if isinstance(part, Dice) and part.sides is None:
                numbers += [part.kind.possible[0], part.kind.possible[-1]]
            elif isinstance(part, Node):
                numbers.append(_or_nothing(partial(constant, part)))
        return 2 * max([4, *(size_of_number(number) for number in numbers if isinstance(number, int))])

    def _chain(self, starts: Cases, with_tallies: bool, reach: float) -> MarkovChain:
        fixed, steering = self._fixed_now(self._formulas.known), self._steering
        highest = FIRST_WORD + len(self._loop.words)

        def row_of(state: State) -> Row:
            row = self._row(fixed, state[:steering])
            if self.tallies and with_tallies:
                offsets = (0,) * steering + state[steering:]
                row = row._replace(targets=[tuple(map(add, target, offsets)) for target in row.targets])
            elif self.tallies:
                merged: Any = Distribution.of((target[:steering], weight) for target, weight in row.moves())
                row = row._replace(targets=merged.values, weights=merged.weights)
            if state and not -limits.MAX_RESULT <= min(state) <= max(state) < highest:
                raise too_large(may_never_end=self._core is None)
            return row

        if not with_tallies:
            starts = _merged((state[:steering], chance) for state, chance in starts.items())
        # A number that is divided must grow so much further before it can end the game.
        far = math.inf if self._core else reach * math.prod(map(abs, _divisors(self._loop)))
        return MarkovChain(starts, row_of, reach, self._share, self._described, far)

    def endings(self, starts: Cases) -> Cases:
        """Return the chance of each case of what the loop gives, but for a tail."""
        reach = self._reach(starts)
        is_finite = False
        if core := self._core:
            own = _picker([self._names.index(name) for name in core._names])
            fewer = _merged((own(state), chance) for state, chance in starts.items())
            is_finite = core._chain(fewer, False, reach).is_finite
        chain = self._chain(starts, True, math.inf if is_finite else reach)
        if self._is_timed:
            found = chain.endings_by_turn(self._told, self._last, self._share)
        else:
            found = chain.endings(chain.usual_visits, self._told)
        if (lost := 1 - _total(found)) > 2.5 * self._share:
            raise TooLargeError("It depends on explosions that are too long to follow exactly.")
        for (name, _), values in zip(self.gives, zip(*found, strict=True), strict=True) if lost else ():
            low, high = min(values), max(values, key=lambda value: value * (value < FIRST_WORD))
            is_rising = name is self._loop.turns or size_of_number(high) >= reach
            ends = Bounds(-math.inf if low <= -reach else low, math.inf if is_rising else high)
            self.open_ends[name] = ends.including(self.open_ends.get(name))
        return found

    def means(self, starts: Cases) -> Cases:
        """Return the endings without a tail, in which an `averaged` name has only the right mean."""
        chain, steering = self._chain(starts, False, self._reach(starts)), self._steering
        if chain.beyond or (self._is_timed and self._last < math.inf):
            return {} if chain.beyond else self.endings(starts)
        visits, fixed, sums = chain.usual_visits, self._fixed_now(self._formulas.known), []
        for place in range(steering, len(self._names)):
            gains = [mpq(0)] * len(visits)
            for state, chance in starts.items():
                gains[chain.numbers[state[:steering]]] += chance * state[place]
            for state, often in zip(chain.states, visits, strict=True):
                row = self._row(fixed, state)
                for target, weight in row.moves():
                    gains[chain.numbers[target[:steering]]] += often * (weight * target[place]) / row.total
            sums.append(gains)
        # Every visit but the first adds a turn.
        sums += [visits] * self._is_timed
        padding = (0,) * len(self.tallies)

        def told(state: State) -> State:
            return self._told(state + padding) + (0,) * self._is_timed

        chances, found = chain.endings(visits, told), {}
        totals = [chain.endings(chain.visits(gains), told) for gains in sums]
        for ending, chance in chances.items():
            cases = {ending: chance}
            for name, total in zip(self.averaged, totals, strict=True):
                place = self.gives.index((name, SUM))
                cases = {
                    (*case[:place], value, *case[place + 1 :]): own * share
                    for case, own in cases.items()
                    for value, share in _two_points(total[ending] / chance - (name is self._loop.turns))
                }
            found.update(cases)
        return found

    def steers_by(self, names: Collection[Name]) -> bool:
        """Return whether the course of the game depends on any of the names."""
        return any(name in names and name not in self.tallies for name, _ in self.reads)

    def played(
        self, cases: Cases, held: Sequence[Dependency], wanted: Sequence[Dependency], is_mean: bool
    ) -> Cases:
        """Return the cases of what is `wanted` after the loop, from those of what is `held` before it."""
        beside = [one for one in held if one in self._fixed or (one in wanted and one not in self.gives)]
        beside_of, state_of = (_picker(list(map(held.index, some))) for some in (beside, self._own))
        in_order = _picker([(beside + self.gives).index(one) for one in wanted])
        groups: defaultdict[State, Cases] = defaultdict(lambda: defaultdict(mpq))
        for case, chance in cases.items():
            groups[beside_of(case)][state_of(case)] += chance
        solved: dict[Any, Cases] = {}
        found: Cases = defaultdict(mpq)
        for group, starts in groups.items():
            self._formulas.fill(beside, group)
            whole = sum(starts.values())
            scaled = {state: chance / whole for state, chance in starts.items()}
            if (key := (self._fixed_now(self._formulas.known), frozenset(scaled.items()))) not in solved:
                solved[key] = self.means(scaled) if is_mean else self.endings(scaled)
            spend(_STEPS_A_CASE * len(solved[key]), whole.denominator.bit_length())
            for ending, chance in solved[key].items():
                found[in_order(group + ending)] += whole * chance
        return found


def _merged(cases: Iterable[tuple[State, Chance]]) -> Cases:
    found: Cases = defaultdict(mpq)
    for case, chance in cases:
        found[case] += chance
    return found


def _total(cases: Cases) -> Chance:
    """Return the sum of the chances, without reducing a long fraction at each step."""
    bottom = reduce(gmpy2.lcm, (chance.denominator for chance in cases.values()), 1)
    return mpq(sum(chance.numerator * (bottom // chance.denominator) for chance in cases.values()), bottom)


def _span(part: Part | None, names: Mapping[Name, Bounds]) -> Bounds:
    """Return rough bounds of a part, of which it matters only whether each end is open."""
    match part:
        case Ask(Name() as name, question) if name in names and question == SUM:
            return names[name]
        case Chain((first, *others), signs):
            so_far = _span(first, names)
            for sign, other in zip(signs, others, strict=True):
                so_far = bounds_after(sign, so_far, _span(other, names))
            return so_far
        case Apply(function, inner):
            return bounds_under(function, _span(inner, names))
        case Choice(_, then, otherwise):
            return _span(then, names).including(_span(otherwise, names))
        case Let(name, pool, question, body):
            return _span(body, {**names, name: _span(Line(name, pool, question).only, names)})
    if isinstance(part, Node) and not dependencies_of(part):
        return extent_of(part).bounds
    used = [names[name] for name, _ in dependencies_of(part or 0) if name in names]
    return reduce(Bounds.including, used, Bounds(0, 1))


class _Stage(NamedTuple):
    """Lines or a loop, with what is `held` before and what is `wanted` after."""

    work: _Lines | _Repetition
    held: list[Dependency]
    wanted: list[Dependency]


class Game:
    """A run of lines and loops, and the result that follows the last loop."""

    def __init__(self, node: Node, evaluator: Evaluator) -> None:
        self._formulas, outside = evaluator.formulas, dependencies_of(node)
        runs: list[tuple[list[Line], Loop]] = []
        lines: list[Line] = []
        while isinstance(node, Let | Loop):
            if isinstance(node, Let):
                lines.append(Line(node.name, node.pool, node.question))
            else:
                runs.append((lines, node))
                lines = []
            node = node.body
        self._runs, self._result = runs, runs[-1][1].body
        self._formulas.place(dependencies_of(self._result))
        self._work = evaluator.work(self._result)
        self._held = wanted = [one for one in dependencies_of(self._result) if one not in outside]
        self._stages: list[_Stage] = []
        for lines, loop in reversed(runs):
            repetition = _Repetition(loop, wanted, evaluator)
            needed = dict.fromkeys(
                [*repetition.reads, *(one for one in wanted if one not in repetition.gives)]
            )
            held = [one for one in needed if one not in outside]
            before = _Lines(lines, held, evaluator)
            earlier = [one for one in before.reads if one not in outside]
            self._stages[:0] = [_Stage(before, earlier, held), _Stage(repetition, held, wanted)]
            wanted = earlier
        self._loops = [stage.work for stage in self._stages if isinstance(stage.work, _Repetition)]

    def _after_lines(
        self, lines: _Lines, held: Sequence[Dependency], cases: Cases
    ) -> Iterator[tuple[State, Chance]]:
        for case, chance in cases.items():
            self._formulas.fill(held, case)
            targets, weights, total = lines.run()
            spend(_STEPS_A_CASE * len(targets), chance.denominator.bit_length())
            yield from zip(targets, [chance * weight / total for weight in weights], strict=True)

    def _cases(self, is_mean: bool) -> Cases:
        cases: Cases = {(): mpq(1)}
        for work, held, wanted in self._stages:
            if isinstance(work, _Repetition):
                cases = work.played(cases, held, wanted, is_mean)
            else:
                cases = _merged(self._after_lines(work, held, cases))
        return cases

    def _mixed(self, cases: Cases) -> CutDistribution:
        """Return the distribution of the result, over these cases of the names that it reads."""
        total = reduce(gmpy2.lcm, {chance.denominator for chance in cases.values()})
        spend(_STEPS_A_CASE * len(cases), total.bit_length())
        weighted = []
        for case, chance in cases.items():
            self._formulas.fill(self._held, case)
            weighted.append((int(chance.numerator * (total // chance.denominator)), self._work()))
        return mixed(weighted, int(total), None)

    def mean(self) -> Fraction | None:
        """Return the mean with the tail, if the result is linear in all that can grow without bound."""
        averaged: set[Name] = set()
        for (lines, _), loop in zip(self._runs, self._loops, strict=True):
            for line in lines:
                if _reads(line.pool, averaged):
                    if not _is_linear(line.only, averaged):
                        return None
                    averaged.add(line.name)
            if loop.steers_by(averaged):
                return None
            averaged.update(loop.averaged)
        if not _is_linear(self._result, averaged) or _total(cases := self._cases(True)) != 1:
            return None
        found = self._mixed(cases)
        kept = found.distribution.where(lambda value: value != SET_ASIDE)
        if not kept.values or kept.values[-1] >= FIRST_WORD:
            return None
        return (
            found.whole_mean
            if kept.mass == found.distribution.mass
            else None
            if found.tail_bounds
            else kept.mean
        )

    def _whole_mean(self, listed: Distribution) -> Fraction | None:
        if (mean := self.mean()) is None or listed.values[-1] != SET_ASIDE:
            return mean
        # The rolls that are listed as set aside are taken out of the mean later, so only they may be in it.
        aside = quotient(listed.weights[-1], listed.total)
        return mean * (1 - aside) + aside * SET_ASIDE

    def _tail_bounds(self, listed: Bounds) -> Bounds:
        names: dict[Name, Bounds] = {}
        for (lines, _), loop in zip(self._runs, self._loops, strict=True):
            for line in lines:
                names[line.name] = _span(line.only, names)
            for name, ends in loop.open_ends.items():
                names[name] = ends.including(names[name])
        low, high, _ = _span(self._result, names)
        if (low, high) == ANYTHING[:2] and listed.low >= 0:
            low = 0
        ends = Bounds(low if low == -math.inf else listed.low, high if high == math.inf else listed.high)
        # These bounds are a guess, so they must not pass for the tail's one value.
        return ends if ends.low < ends.high else ANYTHING

    def distribution(self) -> CutDistribution:
        found = self._mixed(cases := self._cases(False))
        if _total(cases) == 1:
            return found
        return CutDistribution(
            found.distribution, self._whole_mean(found.distribution), self._tail_bounds(found.bounds)
        )
