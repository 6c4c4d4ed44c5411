"""How large the results of a tree can get and how many dice it throws, found without working it out."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from dicelab.core import limits
from dicelab.core.errors import LimitError
from dicelab.odds.dice import DieKind
from dicelab.odds.distribution import Distribution
from dicelab.odds.operators import Bounds, bounds_after, bounds_under, too_large
from dicelab.odds.pools import explosion_depth, most_explosions, tail_share
from dicelab.odds.questions import SUM, OpenQuestion
from dicelab.odds.tree import (
    FIRST_WORD,
    Apply,
    Ask,
    Chain,
    Choice,
    Deal,
    DicePool,
    Let,
    Loop,
    Member,
    Name,
    Node,
    Repeat,
    Selection,
    Several,
    dependencies_of,
    kept,
    meaning_of,
)

# It gives the bounds of one die's score from those of its faces.
Scoring = Callable[[Bounds], Bounds]

_ONE = Bounds(1, 1)


def _covering(parts: Sequence[Bounds]) -> Bounds:
    return reduce(Bounds.including, parts)


def _scores(parts: Sequence[Distribution], score: Scoring) -> Bounds:
    return _covering([score(Bounds(part.values[0], part.values[-1])) for part in parts if part.values])


def _faces(faces: Bounds) -> Bounds:
    return faces


def _chain(kind: DieKind, length: int, score: Scoring) -> Bounds:
    """Return the bounds of what one die scores together with those that follow from it."""
    if not length:
        return _scores([kind.first.last], score)
    one, again = (
        _scores([*kind.first, *kind.extra], score),
        _scores([kind.first.again, kind.extra.again], score),
    )
    return Bounds(one.low + length * min(again.low, 0), one.high + length * max(again.high, 0))


class _DiceGroup(NamedTuple):
    """So many like dice. They have a `kind` if explosions add dice, and otherwise `die` includes those."""

    number: Bounds
    die: Bounds
    kind: DieKind | None = None


class PoolBounds:
    """A pool keeps from `fewest` to `most` dice, whose faces lie within `die`."""

    def __init__(self, groups: Sequence[_DiceGroup], selections: Sequence[Selection], share: float) -> None:
        self._groups, self._selections, self._share = groups, selections, share
        self.die = _covering([group.die for group in groups])
        self.fewest = len(kept(selections, sum(group.number.low for group in groups)))
        self.most = len(kept(selections, sum(map(self._most_dice, groups))))

    def _most_dice(self, group: _DiceGroup) -> int:
        kind, dice = group.kind, int(group.number.high)
        if kind is None:
            return dice
        return dice * (1 if kind.extra is kind.first else 2) + most_explosions(kind, dice, self._share)

    def total(self, score: Scoring) -> Bounds:
        """Return the bounds of the sum of what the kept dice score."""
        if self._selections:
            return bounds_after("*", Bounds(self.fewest, self.most), score(self.die))
        total = Bounds(0, 0)
        for number, die, kind in self._groups:
            one = _chain(kind, explosion_depth(kind, number.high, self._share), score) if kind else score(die)
            total = bounds_after("+", total, bounds_after("*", number, one))
        return total


class Extent(NamedTuple):
    """The results lie within `bounds`, but for the tail of explosions. A throw takes about so many `dice`."""

    bounds: Bounds
    dice: float


def _rolls_a_die(kind: DieKind) -> float:
    if not kind.explodes:
        return 1
    again, last = kind.first.again, kind.extra.last
    return 1 + int(again.mass * last.total) / int(again.total * last.mass)


def _checked(bounds: Bounds) -> Bounds:
    if bounds.furthest > limits.MAX_RESULT:
        raise too_large()
    return bounds


class _Measurer:
    def __init__(self, share: float) -> None:
        self._share, self.dice = share, 0.0
        self._named: dict[Name, PoolBounds] = {}

    def _group(self, member: Member) -> _DiceGroup:
        if isinstance(member, Name):
            return _DiceGroup(
                Bounds(self._named[member].fewest, self._named[member].most), self._named[member].die
            )
        if not isinstance(member, Several):
            return _DiceGroup(_ONE, self.bounds(member))
        fewest, most, _ = self.bounds(member.number)
        if isinstance(member, Deal):
            fewest, most = min(fewest, member.deck.size), min(most, member.deck.size)
        number = Bounds(max(int(fewest), 0), max(int(most), 0))
        if number.high > limits.MAX_DICE_IN_TERM:
            raise LimitError(f"At most {limits.MAX_DICE_IN_TERM:,} dice can be rolled together.")
        if isinstance(member, Repeat):
            before, result = self.dice, self.bounds(member.result)
            # Each result gets its own copy of the named dice that it looks at.
            named = sum(self._named[name].most for name in dict(dependencies_of(member.result)))
            self.dice = before + number.high * max(self.dice - before + named, 1)
            return _DiceGroup(number, result)
        kind = member.kind
        if isinstance(member, Deal):
            self.dice += member.deck.cards_handled(number.high)
            return _DiceGroup(number, _scores([kind.faces], _faces))
        self.dice += number.high * _rolls_a_die(kind)
        if kind.adds_dice and kind.explodes:
            return _DiceGroup(number, _scores([*kind.first, *kind.extra], _faces), kind)
        return _DiceGroup(number, _chain(kind, explosion_depth(kind, number.high, self._share), _faces))

    def _pool(self, pool: DicePool | Name) -> PoolBounds:
        if isinstance(pool, Name):
            return self._named[pool]
        if (
            sum(self._named[one].most for one in pool.members[1:] if isinstance(one, Name))
            > limits.MAX_DICE_IN_TERM
        ):
            raise LimitError(f"At most {limits.MAX_DICE_IN_TERM:,} named dice can be added to a pool.")
        return PoolBounds(list(map(self._group, pool.members)), pool.selections, self._share)

    def bounds(self, node: Node) -> Bounds:
        match node := meaning_of(node):
            case Ask(pool, question):
                answers = question.bounds(self._pool(pool))
                for argument in question.arguments if isinstance(question, OpenQuestion) else ():
                    self.bounds(argument)
                # A name that a loop sets may hold a word.
                is_one = question == SUM and isinstance(pool, Name) and self._named[pool].most == 1
                return answers if question.gives_a_face or is_one else _checked(answers)
            case Loop(condition=condition, lines=lines, body=body):
                # Only the first turn can be measured. The numbers of later ones are checked as they come.
                self.bounds(condition)
                for line in lines:
                    self._named[line.name] = self._pool(line.pool)
                return self.bounds(body).including(Bounds(0, 1))
            case Let(name, pool, _, body):
                self._named[name] = self._pool(pool)
                return self.bounds(body)
            case Apply(function, part):
                return _checked(bounds_under(function, self.bounds(part)))
            case Chain(parts, signs):
                so_far = self.bounds(parts[0])
                for sign, part in zip(signs, parts[1:], strict=True):
                    so_far = _checked(bounds_after(sign, so_far, self.bounds(part)))
                return so_far
            case Choice(condition, then, otherwise):
                self.bounds(condition)
                return self.bounds(then).including(self.bounds(otherwise))
        assert isinstance(node, int)
        return Bounds(node, node) if node >= FIRST_WORD else _checked(Bounds(node, node))


def extent_of(node: Node) -> Extent:
    """Return the tree's extent, or refuse one whose numbers are too large even to be simulated."""
    measurer = _Measurer(tail_share(node))
    return Extent(measurer.bounds(node), measurer.dice)
