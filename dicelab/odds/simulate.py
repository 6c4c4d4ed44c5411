"""Rolls an expression die by die, as a check on its exact odds or in their place."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError
from dicelab.core.sampling import checked_seed
from dicelab.core.text import approximate, counted, percent
from dicelab.odds.bounds import extent_of
from dicelab.odds.dice import CURRENT_DIE, DieKind, Mask, Numbers, Reroll, RolledDice, Step
from dicelab.odds.distribution import Distribution
from dicelab.odds.effort import Deadline
from dicelab.odds.exact import UNKNOWN, Outcomes
from dicelab.odds.operators import (
    COMPARISONS,
    DIVISION_BY_ZERO,
    FUNCTIONS,
    ROUNDINGS,
    SIGNS,
    checked_sides,
    too_large,
)
from dicelab.odds.questions import SUM, OpenQuestion
from dicelab.odds.tree import (
    FIRST_WORD,
    SET_ASIDE,
    Apply,
    Ask,
    Chain,
    Choice,
    Deal,
    Dice,
    DicePool,
    Let,
    Loop,
    Member,
    Name,
    Node,
    Repeat,
    dependencies_of,
    kept,
    meaning_of,
    walk,
)

if TYPE_CHECKING:
    from dicelab.odds.program import Program

# It is told of each kind of die that was rolled, with the faces and which of them were kept.
Watcher = Callable[[DieKind, Numbers, Mask], None]

_ON_ARRAYS: dict[str, Any] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "//": np.floor_divide},
    **{"min": np.minimum, "and": np.minimum, "max": np.maximum, "or": np.maximum},
    **COMPARISONS,
}

_DICE_AT_ONCE, _GAMES_AT_ONCE = 1 << 15, 1 << 11
_FIRST_TURNS_SHOWN, _LAST_TURNS_SHOWN, _DICE_SHOWN_IN_TURN = 20, 10, 30
# Roll once shows the dice behind so many repeated results, and past that only the results.
_MOST_REPEATS_SHOWN = 3
_RESULTS = DieKind("results", Distribution.certain(0))
# A condition that holds once in so many throws is simulated without end. A rarer one gets so many seconds
# for each roll that is found, and so many in all.
_COMMON, _SECONDS_TO_FIND_ONE, _SECONDS_IF_RARE = 100, 1.5, 5


Named = Mapping[Name, RolledDice]
# It is told of the names' values before a loop's first turn, and after each.
TurnWatcher = Callable[[int, dict[Name, Numbers]], None]


def _kept(dice: RolledDice, pool: DicePool) -> Mask:
    order, sizes = dice.order, dice.sizes
    throw = dice.throw[order]
    place = np.arange(len(order)) - (sizes.cumsum() - sizes)[throw]
    different, which = np.unique(sizes, return_inverse=True)
    places = [kept(pool.selections, size) for size in different.tolist()]
    start, stop = np.array([(own.start, own.stop) for own in places])[which[throw]].T
    staying = np.empty(len(order), dtype=np.bool_)
    staying[order] = (start <= place) & (place < stop)
    return staying


def _joined(sign: str, left: Any, right: Any) -> Any:
    if sign in ("/", "//") and not right.all():
        raise DiceError(DIVISION_BY_ZERO)
    if sign == "/":
        return np.frompyfunc(SIGNS[sign], 2, 1)(left, right)
    result = _ON_ARRAYS[sign](left, right)
    return result.astype(np.int64) if sign == "//" or sign in COMPARISONS else result


def _applied(function: str, part: Any) -> Any:
    if function == "not":
        return 1 - part
    if function not in ROUNDINGS:
        return FUNCTIONS[function](part)
    return np.frompyfunc(ROUNDINGS[function], 1, 1)(part).astype(np.int64) if part.dtype == object else part


def _one_each(values: Numbers) -> RolledDice:
    return RolledDice(values, np.arange(len(values)), len(values))


class TreeRoller:
    def __init__(
        self, seed: int, watcher: Watcher | None = None, turn_watcher: TurnWatcher | None = None
    ) -> None:
        # The size of numbers is checked beforehand, but those of a game only as they come.
        self._turn_watcher, self._is_in_game, self.deadline = turn_watcher, False, Deadline()
        self._generator, self._watcher = np.random.default_rng(seed), watcher
        # These names hold one number, which a long game asks for very often.
        self._numbers: set[Name] = set()
        self._tables: dict[int, tuple[Numbers, NDArray[np.float64]]] = {}

    def _roll(self, faces: Distribution, count: int) -> Numbers:
        if id(faces) not in self._tables:
            bounds = np.cumsum([int(weight) / int(faces.total) for weight in faces.weights[:-1]])
            self._tables[id(faces)] = np.array(faces.values, dtype=np.int64), bounds
        values, bounds = self._tables[id(faces)]
        return values[np.searchsorted(bounds, self._generator.random(count), side="right")]

    def _after(self, steps: Sequence[Step], faces: Numbers) -> Numbers:
        for step in steps:
            if isinstance(step, Reroll):
                again = step.condition.met_by(faces)
                faces[again] = self._roll(step.faces, int(again.sum()))
            else:
                faces = np.clip(faces + step.added, step.low, step.high).astype(np.int64)
        return faces

    def _dice(self, kind: DieKind, numbers: Numbers, sides: Numbers | None) -> RolledDice:
        if self._is_in_game and np.maximum(numbers, 0).sum() > _GAMES_AT_ONCE * limits.MAX_DICE_IN_TURN:
            raise LimitError(f"A turn can roll {limits.MAX_DICE_IN_TURN:,} dice together at most.")
        throw = np.repeat(np.arange(len(numbers)), np.maximum(numbers, 0))
        if sides is not None and len(throw):
            for end in (sides[throw].min(), sides[throw].max()):
                checked_sides(end)
            return RolledDice(self._generator.integers(sides[throw]) + 1, throw, len(numbers))
        if not kind.explosion:
            faces = self._after(kind.before, self._roll(kind.faces, len(throw)))
            return RolledDice(self._after(kind.after, faces), throw, len(numbers))
        rolled: list[Numbers] = []
        chains = []
        rolling, before, after, explosion = np.arange(len(throw)), kind.before, kind.after, kind.explosion
        while True:
            faces = self._after(before, self._roll(kind.faces, len(rolling)))
            chains.append(rolling)
            can_explode = not (explosion.is_once and rolled)
            rolling = rolling[explosion.condition.met_by(faces)] if can_explode else rolling[:0]
            rolled.append(self._after(after, faces))
            if not len(rolling):
                break
            before, after = kind.extra_before, kind.extra_after
        faces, chain = np.concatenate(rolled), np.concatenate(chains)
        if explosion.compounds:
            return RolledDice(np.bincount(chain, faces).astype(np.int64), throw, len(numbers))
        return RolledDice(faces, throw[chain], len(numbers))

    def _repeated(self, repeat: Repeat, throws: int, named: Named) -> RolledDice:
        throw = np.repeat(np.arange(throws), np.maximum(self.throw(repeat.number, throws, named), 0))
        if not len(throw):
            return RolledDice(throw, throw, throws)
        names, watcher = dict(dependencies_of(repeat.result)), self._watcher
        if len(throw) > _MOST_REPEATS_SHOWN:
            self._watcher = None
        results = [
            self.throw(repeat.result, len(part), {name: named[name].copied(part) for name in names})
            for part in np.split(throw, len(throw) if self._watcher else 1)
        ]
        self._watcher = watcher
        return RolledDice(np.concatenate(results), throw, throws)

    def _member(self, member: Member, throws: int, named: Named) -> RolledDice:
        if isinstance(member, Repeat):
            return self._repeated(member, throws, named)
        if isinstance(member, Deal):
            return member.deck.dealt(np.maximum(self.throw(member.number, throws, named), 0), self._generator)
        if isinstance(member, Dice):
            sides = None if member.sides is None else self.throw(member.sides, throws, named)
            return self._dice(member.kind, self.throw(member.number, throws, named), sides)
        return (
            named[member]
            if isinstance(member, Name)
            else RolledDice(self.throw(member, throws, named), np.arange(throws), throws)
        )

    def _pool(self, pool: DicePool | Name, throws: int, named: Named) -> RolledDice:
        if isinstance(pool, Name):
            return named[pool]
        parts = [self._member(member, throws, named) for member in pool.members]
        faces, throw, _ = zip(*parts, strict=True)
        dice = RolledDice(np.concatenate(faces), np.concatenate(throw), throws) if parts[1:] else parts[0]
        staying = _kept(dice, pool) if pool.selections else np.ones(len(dice.faces), dtype=np.bool_)
        if self._watcher:
            shares = np.split(staying, np.cumsum([len(part.faces) for part in parts[:-1]], dtype=np.int64))
            for member, part, share in zip(pool.members, parts, shares, strict=True):
                if isinstance(member, Dice | Deal):
                    self._watcher(member.kind, part.faces, share)
                elif isinstance(member, Repeat):
                    self._watcher(_RESULTS, part.faces, share)
        return RolledDice(dice.faces[staying], dice.throw[staying], throws) if pool.selections else dice

    def _ask(self, ask: Ask, throws: int, named: Named) -> Numbers:
        if ask.pool in self._numbers and ask.question is SUM:
            return named[ask.pool].faces
        dice, question = self._pool(ask.pool, throws, named), ask.question
        if isinstance(question, OpenQuestion):
            return question.simulate(dice, *[self.throw(part, throws, named) for part in question.arguments])
        return question.simulate(dice)

    def _choice(self, choice: Choice, throws: int, named: Named) -> Any:
        """Return the results of a choice, each branch of which is thrown only where it is taken."""
        holds = self.throw(choice.condition, throws, named) > 0
        results = [
            (
                taken,
                self.throw(
                    branch, int(taken.sum()), {name: dice.among(taken) for name, dice in named.items()}
                ),
            )
            for taken, branch in ((holds, choice.then), (~holds, choice.otherwise))
            if taken.any()
        ]
        joined = np.empty(throws, dtype=np.result_type(*(result for _, result in results)))
        for taken, result in results:
            joined[taken] = result
        return joined

    def _loop(self, loop: Loop, throws: int, named: Named) -> Named:
        """Play every game to its end, and return the names as they are then."""
        self._is_in_game, results, lines = True, loop.results, [(line, line.only) for line in loop.lines]
        self._numbers.update(loop.names, [loop.turns], results.values())
        ends = {name: np.empty(throws, dtype=np.int64) for name in (*loop.names, loop.turns)}
        now = {name: named[name] for name, _ in dependencies_of(loop)}
        games, turn = np.arange(throws), 0
        while True:
            # Many repeats are played at once, and unwatched.
            if self._watcher and self._turn_watcher:
                self._turn_watcher(turn, {name: now[name].faces for name in loop.names})
            if (is_over := self.throw(loop.condition, len(games), now) > 0).any():
                for name, values in ends.items():
                    values[games[is_over]] = now[name].faces[is_over]
                games, now = games[~is_over], {name: dice.among(~is_over) for name, dice in now.items()}
            if not len(games):
                return {**named, **{name: _one_each(values) for name, values in ends.items()}}
            within, turn = dict(now), turn + 1
            for line, only in lines:
                if self.deadline.seconds_left < 0:
                    raise LimitError(f"Time ran out in turn {turn:,} of a game, which is too long to play.")
                within[line.name] = (
                    self._pool(line.pool, len(games), within)
                    if only is None
                    else _one_each(self.throw(only, len(games), within))
                )
            now |= {name: within[result] for name, result in results.items()}
            now[loop.turns] = _one_each(np.full(len(games), turn))

    def _joined_in_game(self, sign: str, left: Any, right: Any) -> Any:
        result = _joined(sign, left, right)
        # Only a product can overflow before it is checked.
        size = left * (right * 1.0) if sign == "*" else result
        if sign in ("+", "-", "*") and np.abs(size).max() > limits.MAX_RESULT:
            raise too_large(may_never_end=True)
        return result

    def throw(self, node: Node, throws: int, named: Named) -> Any:
        """Return one result for each throw. Only a part inside a rounding or a comparison gives fractions."""
        match node := meaning_of(node):
            case int():
                return np.full(throws, node, dtype=np.int64)
            case Ask():
                return self._ask(node, throws, named)
            case Chain(parts, signs):
                so_far = self.throw(parts[0], throws, named)
                for sign, part in zip(signs, parts[1:], strict=True):
                    other = self.throw(part, throws, named)
                    so_far = (self._joined_in_game if self._is_in_game else _joined)(sign, so_far, other)
                return so_far
            case Apply(function, part):
                return _applied(function, self.throw(part, throws, named))
            case Choice():
                return self._choice(node, throws, named)
            case Loop(body=body):
                return self.throw(body, throws, self._loop(node, throws, named))
        assert isinstance(node, Let)
        return self.throw(node.body, throws, {**named, node.name: self._pool(node.pool, throws, named)})


def _dice_a_throw(program: "Program") -> float:
    dice = extent_of(program.node).dice
    if dice > limits.MAX_DICE_SIMULATED:
        raise LimitError(f"One throw would take over {limits.MAX_DICE_SIMULATED:,} dice.")
    return dice


def _too_rare(found: int, throws: int) -> LimitError:
    held = f"held in only {found:,}" if found else "held in none"
    return LimitError(
        f"What follows “given” {held} of {counted(throws, 'throw')}, which is too rare to roll."
    )


class Figures(NamedTuple):
    """Which figures a simulation gives. A sample always has a mean, even if the game's own is infinite."""

    has_mean: bool = True
    has_spread: bool = True


def _about(figure: float, digits: int) -> str:
    return UNKNOWN if math.isnan(figure) else f"about {approximate(figure, digits)}"


@dataclass(frozen=True, eq=False)
class Sample(Outcomes):
    """The results of simulated rolls.

    Each of `counts` is for the `width` values, mostly 1, from its entry of `values` on. The `mean` and the
    `spread` are NaN with words, and where the exact odds show that they may be infinite.
    """

    expression: str
    seed: int
    n: int
    values: Numbers
    counts: Numbers
    width: int
    mean: float
    spread: float
    program: "Program" = field(repr=False)

    @property
    def caption(self) -> str:
        return f"n = {counted(self.n, 'roll')} of {self.expression} · seed {self.seed}"

    @property
    def summary(self) -> str:
        if not self.n:
            return "not rolled yet"
        if self.has_words:
            figures = f"most often {self.label(int(self.values[self.counts.argmax()]))}"
        elif self.is_yes_or_no:
            figures = f"yes about {percent(int(self.counts[self.values == 1].sum()) / self.n)} of the time"
        else:
            figures = f"mean {_about(self.mean, 5)}, spread {_about(self.spread, 3)}"
        return f"{figures}, from {counted(self.n, 'simulated roll')}"


class ExpressionRoller:
    """A simulation in bounded memory.

    It throws in fixed batches, so that a seed gives the same at any speed. About `batch` rolls come of each.
    """

    def __init__(self, program: "Program", seed: int | None, deadline: Deadline, figures: Figures) -> None:
        self._program, self._figures = program, figures
        divisions = sum(part.signs.count("/") for part in walk(program.node) if isinstance(part, Chain))
        self._throws = max(int(_DICE_AT_ONCE / max(_dice_a_throw(program), divisions / 2, 4)), 1)
        if program.is_game:
            self._throws = min(self._throws, _GAMES_AT_ONCE)
        self._seed = checked_seed(seed)
        self._thrower = TreeRoller(self._seed)
        self._batches, self._found, self._seconds = 0, 0, 0.0
        self._ready = self._next_rolls(deadline)
        self.batch = max(self._found // self._batches, 1)
        self._origin = int(self._ready[0])
        self._counts: Counter[int] = Counter()
        self._width, self._moments = 1, np.zeros(3)

    @property
    def seconds_a_batch(self) -> float:
        return self._seconds / self._batches

    def _next_rolls(self, deadline: Deadline) -> Numbers:
        """Return the next batch that has any rolls which are not set aside, without those that are."""
        self._thrower.deadline = deadline
        while True:
            thrown, wanted, start = self._batches * self._throws, self._found + 1, time.thread_time()
            is_late = self._seconds > min(_SECONDS_TO_FIND_ONE * wanted, _SECONDS_IF_RARE)
            if is_late and thrown > _COMMON * wanted:
                raise _too_rare(self._found, thrown)
            results = self._thrower.throw(self._program.node, self._throws, {})
            rolls: Numbers = results[results != SET_ASIDE]
            self._batches, self._found = self._batches + 1, self._found + len(rolls)
            self._seconds += time.thread_time() - start
            if len(rolls):
                return rolls

    def advance(self, throws: int) -> None:
        throws = limits.whole_number("The number of rolls", throws, 0, limits.MAX_ROLLS)
        while throws:
            if not len(self._ready):
                self._ready = self._next_rolls(Deadline())
            taken, self._ready = self._ready[:throws], self._ready[throws:]
            throws -= len(taken)
            offsets = (taken - self._origin).astype(float)
            self._moments += len(taken), offsets.sum(), offsets @ offsets
            values, counts = np.unique(self._binned(taken), return_counts=True)
            self._counts.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
            while len(self._counts) > limits.MAX_SUMS:
                self._width *= 10
                finer, self._counts = self._counts, Counter()
                for value, count in zip(
                    self._binned(np.array(list(finer))).tolist(), finer.values(), strict=True
                ):
                    self._counts[value] += count

    def _binned(self, values: Numbers) -> Numbers:
        return np.where(values < FIRST_WORD, values - values % self._width, values)

    def snapshot(self) -> Sample:
        values, counts = np.array(sorted(self._counts.items()), dtype=np.int64).reshape(-1, 2).T
        _, offset, square = self._moments / max(self._moments[0], 1)
        mean, spread = self._origin + float(offset), math.sqrt(max(square - offset**2, 0))
        if self._program.meaning.has_words or not self._figures.has_mean:
            mean = spread = math.nan
        elif not self._figures.has_spread:
            spread = math.nan
        n, program = int(counts.sum()), self._program
        return Sample(program.text, self._seed, n, values, counts, self._width, mean, spread, program)


class ShownDice(NamedTuple):
    title: str
    faces: tuple[str, ...]
    kept: tuple[bool, ...]

    def in_words(self, most: int) -> str:
        shown = zip(self.faces[:most], self.kept, strict=False)
        faces = ", ".join(face if is_kept else f"{face} (dropped)" for face, is_kept in shown)
        return f"{self.title}: {faces}{'…' * (len(self.faces) > most)}"


class OneRoll(NamedTuple):
    """A result and its dice. A game has a line for each of its `turns`, and the dice from its last one on."""

    result: str
    dice: tuple[ShownDice, ...]
    turns: tuple[str, ...] = ()

    def in_words(self, most: int) -> str:
        """Return the dice and the result, with at most so many terms, and so many dice of each."""
        return "; ".join([*(dice.in_words(most) for dice in self.dice[:most]), f"result: {self.result}"])


class _GameLog:
    """The lines that tell of one game's turns. Those from the middle of a long loop are left out."""

    def __init__(self, program: "Program", dice: list[ShownDice]) -> None:
        self._program, self._dice, self._told = program, dice, 0
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=_LAST_TURNS_SHOWN)
        self._turn = 0

    def clear(self) -> None:
        """Forget the game and its dice."""
        self._dice.clear()
        self._first.clear()
        self._last.clear()
        self._turn = self._told = 0

    def _new_dice(self) -> str:
        return "; ".join(one.in_words(_DICE_SHOWN_IN_TURN) for one in self._dice[self._told :])

    def note(self, turn: int, names: dict[Name, Numbers]) -> None:
        if not turn:
            self._first, self._last = self._so_far(), deque(maxlen=_LAST_TURNS_SHOWN)
        values = ", ".join(
            f"{name.text.upper()} {self._program.face(int(one[0]))}" for name, one in names.items()
        )
        happened = " → ".join(filter(None, (self._new_dice(), values)))
        line = f"{f'Turn {turn:,}' if turn else 'Start'}. {happened}".strip()
        (self._first if turn <= _FIRST_TURNS_SHOWN else self._last).append(line)
        del self._dice[: self._told]
        self._turn, self._told = turn, len(self._dice)

    def _so_far(self) -> list[str]:
        skipped = self._turn - _FIRST_TURNS_SHOWN - _LAST_TURNS_SHOWN
        return [*self._first, *[f"… {counted(max(skipped, 0), 'more turn')} …"] * (skipped > 0), *self._last]

    def lines(self) -> tuple[str, ...]:
        lines, dice = self._so_far(), self._new_dice()
        return (*lines, f"Then {dice}") if lines and dice else tuple(lines)


def roll_once(program: "Program", seed: int | None, deadline: Deadline) -> OneRoll:
    """Return one result, and the dice as they lay after any rerolls."""
    die = program.die
    dice: list[ShownDice] = []
    _dice_a_throw(program)
    marks = dict(zip(die.values, die.marks, strict=True)) if die else {}

    def watch(kind: DieKind, faces: Numbers, kept: Mask) -> None:
        own = marks if kind.title == CURRENT_DIE else {}
        if shown := tuple(own.get(face) or program.face(face) for face in faces.tolist()):
            dice.append(ShownDice(kind.title, shown, tuple(kept.tolist())))

    log, end, throws = _GameLog(program, dice), time.monotonic() + _SECONDS_TO_FIND_ONE, 0
    roller = TreeRoller(checked_seed(seed), watch, log.note)
    roller.deadline = deadline
    while (result := int(roller.throw(program.node, 1, {})[0])) == SET_ASIDE:
        log.clear()
        throws += 1
        if time.monotonic() > end:
            raise _too_rare(0, throws)
    return OneRoll(program.label(result), tuple(dice), log.lines())
