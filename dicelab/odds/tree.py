"""A dice expression, once it has been read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from dicelab.core import limits
from dicelab.odds.decks import Deck
from dicelab.odds.dice import DieKind
from dicelab.odds.operators import COMPARISONS
from dicelab.odds.questions import ALL_FACES, SUM, OpenQuestion, Question

# A word is a number past any that a result can reach: this one, plus its place among the program's words.
FIRST_WORD = limits.MAX_RESULT + 1
# `A given C` is a choice that has this result where C fails. Such rolls are left out at the very end.
SET_ASIDE = 2 * FIRST_WORD


class Selection(NamedTuple):
    keeps: bool
    highest: bool
    number: int


def kept(selections: Sequence[Selection], size: int) -> range:
    """Return the places that count among so many dice, sorted from the lowest."""
    places = range(size)
    for keeps, highest, number in selections:
        cut = max(len(places) - number, 0) if highest else number
        places = places[cut:] if keeps == highest else places[:cut]
    return places


class CompoundPart:
    """What is worked out once for any part of a tree but a plain number."""

    @cached_property
    def is_rolled(self: "Part") -> bool:  # type: ignore[misc]
        """Return whether the part rolls anything itself, apart from looking at named rolls."""
        return isinstance(self, Several | Loop) or any(map(is_rolled, parts_of(self)))

    @cached_property
    def dependencies(self: "Part") -> tuple["Dependency", ...]:  # type: ignore[misc]
        """Return what the part asks about the named rolls outside it."""
        if isinstance(self, Name):
            return ((self, ALL_FACES),)
        if (
            isinstance(self, Ask)
            and isinstance(self.pool, Name)
            and not isinstance(self.question, OpenQuestion)
        ):
            return ((self.pool, self.question),)
        found = dict.fromkeys(dependency for part in parts_of(self) for dependency in dependencies_of(part))
        if isinstance(self, Loop):
            found |= dict.fromkeys((name, SUM) for name in (*self.names, self.turns))
            return tuple(dependency for dependency in found if dependency[0] not in self.own_names)
        return tuple(
            dependency for dependency in found if not (isinstance(self, Let) and dependency[0] is self.name)
        )


@dataclass(frozen=True, eq=False)
class Dice(CompoundPart):
    """So many dice. If names give their `sides`, the `kind` has only the title and the faces that can be."""

    number: "Node"
    kind: DieKind
    sides: "Node | None" = None


@dataclass(frozen=True, eq=False)
class Repeat(CompoundPart):
    """So many separate results of one part, each of which is a die of the pool."""

    number: "Node"
    result: "Node"


@dataclass(frozen=True, eq=False)
class Deal(CompoundPart):
    """So many faces of one kind of die, none of which comes twice."""

    number: "Node"
    kind: DieKind
    deck: Deck


@dataclass(frozen=True, eq=False)
class Name(CompoundPart):
    """The dice that a `Let` rolled. Two names are the same only if they are one object."""

    text: str


@dataclass(frozen=True, eq=False)
class DicePool(CompoundPart):
    """Dice that are rolled together. A member that is a `Node` is one die that shows its result."""

    members: tuple["Member", ...]
    selections: tuple[Selection, ...] = ()


@dataclass(frozen=True, eq=False)
class Ask(CompoundPart):
    pool: DicePool | Name
    question: Question | OpenQuestion = SUM


@dataclass(frozen=True, eq=False)
class Chain(CompoundPart):
    """Parts with one of `operators.SIGNS` between each two, worked out from the left."""

    parts: tuple["Node", ...]
    signs: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Apply(CompoundPart):
    """One of `operators.FUNCTIONS`."""

    function: str
    part: "Node"


@dataclass(frozen=True, eq=False)
class Choice(CompoundPart):
    condition: "Node"
    then: "Node"
    otherwise: "Node"


@dataclass(frozen=True, eq=False)
class Let(CompoundPart):
    """A roll that has a name within the `body`. `question` is what the name alone stands for."""

    name: Name
    pool: DicePool
    question: Question
    body: "Node"

    @property
    def questions(self) -> tuple[Question, ...]:
        """Return all that the body asks about the roll."""
        return tuple(question for name, question in dependencies_of(self.body) if name is self.name)


class Line(NamedTuple):
    """A roll and its name, as in a `Let`. If it `is_set`, the name takes over from one with the same text."""

    name: Name
    pool: DicePool
    question: Question
    is_set: bool = False

    @property
    def only(self) -> "Node | None":
        """Return the one value that the line names, or None if it names dice."""
        first, *others = self.pool.members
        return first if isinstance(first, Node) and not (others or self.pool.selections) else None


@dataclass(frozen=True, eq=False)
class Loop(CompoundPart):
    """`lines` that are repeated until the `condition` holds, and the `body` that follows.

    A `Let` around it gives each of `names` its first value, and `turns` a 0. Within the loop they stand for
    their values at the start of the turn, and in the body for their last. They may hold any of `words`.
    """

    names: tuple[Name, ...]
    turns: Name
    condition: "Node"
    lines: tuple[Line, ...]
    body: "Node"
    words: tuple[str, ...]

    @property
    def own_names(self) -> list[Name]:
        return [line.name for line in self.lines]

    @property
    def results(self) -> dict[Name, Name]:
        """Return, for each of `names`, the name that holds its value at the end of a turn."""
        last = {line.name.text: line.name for line in self.lines if line.is_set}
        return {name: last[name.text] for name in self.names}


@dataclass(frozen=True, eq=False)
class Phrase(CompoundPart):
    """Something with `words` of its own, which is worked out as its `meaning`."""

    words: str
    meaning: "Node"


@dataclass(frozen=True, eq=False)
class RuleUse(Phrase):
    """One use of the rule that `words` names. Its `meaning` rolls the `arguments`, and then the `body`."""

    parameters: tuple[str, ...]
    arguments: tuple["Node", ...]
    body: "Node"


Several = Dice | Repeat | Deal
Node = int | Ask | Chain | Apply | Choice | Let | Loop | Phrase
Member = Node | Several | Name
Part = Member | DicePool
Dependency = tuple[Name, Question]


def parts_of(part: Part) -> tuple[Part, ...]:
    match part:
        case Ask(pool, OpenQuestion(arguments)):
            return pool, *arguments
        case Repeat(number, result):
            return number, result
        case Dice(number, _, sides) if sides is not None:
            return number, sides
        case Ask(inner) | Dice(inner) | Deal(inner) | Apply(_, inner) | Phrase(_, inner):
            return (inner,)
        case DicePool(parts) | Chain(parts):
            return parts
        case Choice(condition, then, otherwise):
            return condition, then, otherwise
        case Let(_, pool, _, body):
            return pool, body
        case Loop(condition=condition, lines=lines, body=body):
            return condition, *(line.pool for line in lines), body
    return ()


def walk(part: Part) -> Iterator[Part]:
    waiting = [part]
    while waiting:
        yield (part := waiting.pop())
        waiting += reversed(parts_of(part))


def kinds_in(part: Part) -> Iterator[DieKind]:
    return (found.kind for found in walk(part) if isinstance(found, Dice))


def sets_rolls_aside(node: Node) -> bool:
    """Return whether the tree ends in `A given C`."""
    return any(part == SET_ASIDE for part in walk(node))


def loop_after(node: Node) -> Loop | None:
    """Return the loop that a run of named rolls leads up to, if it does."""
    while isinstance(node, Let):
        node = node.body
    return node if isinstance(node, Loop) else None


def is_rolled(part: Part) -> bool:
    return isinstance(part, CompoundPart) and part.is_rolled


def dependencies_of(part: Part) -> tuple[Dependency, ...]:
    return part.dependencies if isinstance(part, CompoundPart) else ()


def size_of(pool: DicePool) -> int | None:
    """Return how many dice the pool keeps, or None if that can differ between throws."""
    size = 0
    for member in pool.members:
        number = member.number if isinstance(member, Several) else 1
        if isinstance(member, Name) or not isinstance(number, int):
            return None
        if isinstance(member, Dice) and member.kind.adds_dice:
            return None
        size += number
    return len(kept(pool.selections, size))


def is_one_die(pool: DicePool) -> bool:
    return size_of(pool) == 1 or len(kept(pool.selections, 2 * limits.MAX_DICE_IN_TERM)) == 1


def can_be_fraction(node: Node) -> bool:
    match node:
        case Chain(parts, signs):
            return signs[0] not in COMPARISONS and ("/" in signs or any(map(can_be_fraction, parts)))
        case Apply("-" | "abs", inner) | Let(body=inner) | Loop(body=inner) | Phrase(_, inner):
            return can_be_fraction(inner)
        case Choice(_, then, otherwise):
            return can_be_fraction(then) or can_be_fraction(otherwise)
    return False


def meaning_of(node: Node) -> Node:
    while isinstance(node, Phrase):
        node = node.meaning
    return node


def bonus_of(node: Node) -> int:
    """Return the plain numbers that are added to the whole or taken from it."""
    match node := meaning_of(node):
        case Apply("-", part):
            return -bonus_of(part)
        case Let(body=body):
            return bonus_of(body)
        case Chain(parts, signs) if set(signs) <= {"+", "-"}:
            signed = zip(parts, ("+", *signs), strict=True)
            return sum(bonus_of(part) * (1 if sign == "+" else -1) for part, sign in signed)
        case Chain(parts, signs) if signs[-1] == "*":
            rest = replace(node, parts=parts[:-1], signs=signs[:-1]) if signs[1:] else parts[0]
            is_scaled = int in (type(meaning_of(rest)), type(meaning_of(parts[-1])))
            return bonus_of(rest) * bonus_of(parts[-1]) if is_scaled else 0
    return node if isinstance(node, int) else 0


def _uses(part: Part, name: Name) -> bool:
    return any(needed is name for needed, _ in dependencies_of(part))


def _within(let: Let, node: Node) -> Node:
    """Return the node, with the roll made as late as it can be."""
    if not _uses(node, let.name):
        return node
    is_used_once = sum(_uses(part, let.name) for part in parts_of(node)) == 1
    match node:
        case Ask(pool, question) if pool is let.name and is_used_once:
            return Ask(let.pool, question)
        case Apply(function, part):
            return Apply(function, _within(let, part))
        case Chain(parts, signs) if is_used_once:
            return Chain(tuple(_within(let, part) for part in parts), signs)
        case Choice(condition, then, otherwise) if is_used_once or not _uses(condition, let.name):
            return Choice(*(_within(let, part) for part in (condition, then, otherwise)))
        case Let(pool=pool, body=body) if not _uses(pool, let.name):
            return replace(node, body=_within(let, body))
    return replace(let, body=node)


def with_late_rolls(node: Node) -> Node:
    """Return a tree with the same odds, in which each named roll is made as late as it can be."""
    match node:
        case Phrase(_, meaning):
            return with_late_rolls(meaning)
        case Let(body=body):
            return _within(node, with_late_rolls(body))
        case Loop(condition=condition, lines=lines, body=body):
            late = tuple(
                line if line.only is None else line._replace(pool=DicePool((with_late_rolls(line.only),)))
                for line in lines
            )
            return replace(node, condition=with_late_rolls(condition), lines=late, body=with_late_rolls(body))
        case Apply(function, part):
            return Apply(function, with_late_rolls(part))
        case Chain(parts, signs):
            return Chain(tuple(map(with_late_rolls, parts)), signs)
        case Choice(condition, then, otherwise):
            return Choice(with_late_rolls(condition), with_late_rolls(then), with_late_rolls(otherwise))
    return node
