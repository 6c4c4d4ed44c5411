"""The parts of a tree that roll nothing, as functions of what the named rolls showed."""

from collections.abc import Callable, Sequence
from typing import Any

from dicelab.odds.effort import spend
from dicelab.odds.operators import COMPARISONS, FUNCTIONS, SIGNS
from dicelab.odds.questions import ALL_FACES, Faces, OpenQuestion, Question
from dicelab.odds.tree import (
    Apply,
    Ask,
    Chain,
    Choice,
    Dependency,
    DicePool,
    Let,
    Name,
    Node,
    Phrase,
    dependencies_of,
    is_rolled,
    kept,
)

Formula = Callable[[], Any]


class Formulas:
    """This makes formulas.

    `known` holds the answers about named rolls in the case at hand, placed by `slots`.
    """

    def __init__(self) -> None:
        self.known: list[Any] = []
        self.slots: dict[Dependency, int] = {}

    def make_room(self, let: Let) -> slice:
        start = len(self.known)
        for question in let.questions:
            self.slots[let.name, question] = len(self.known)
            self.known.append(None)
        return slice(start, len(self.known))

    def place(self, dependencies: Sequence[Dependency]) -> list[int]:
        """Return the slots of these answers, and make any that are missing."""
        for dependency in dependencies:
            if self.slots.setdefault(dependency, len(self.known)) == len(self.known):
                self.known.append(None)
        return [self.slots[dependency] for dependency in dependencies]

    def fill(self, dependencies: Sequence[Dependency], answers: Sequence[Any]) -> None:
        for dependency, answer in zip(dependencies, answers, strict=True):
            self.known[self.slots[dependency]] = answer

    def recall(self, name: Name, question: Question) -> Formula:
        known, slot = self.known, self.slots[name, question]
        return lambda: known[slot]

    def question(self, asked: Question | OpenQuestion) -> Callable[[], Question]:
        if not isinstance(asked, OpenQuestion):
            return lambda: asked
        arguments = [self.of(argument) for argument in asked.arguments]
        return lambda: asked.given([argument() for argument in arguments])

    def _faces(self, pool: DicePool | Name) -> Callable[[], Faces]:
        if isinstance(pool, Name):
            return self.recall(pool, ALL_FACES)
        named = [self._faces(member) for member in pool.members if isinstance(member, Name)]
        totals = [self.of(member) for member in pool.members if isinstance(member, Node)]

        def faces() -> Faces:
            rising = sorted([face for dice in named for face in dice()] + [total() for total in totals])
            spend(10 + len(rising))
            places = kept(pool.selections, len(rising))
            return tuple(reversed(rising[places.start : places.stop]))

        return faces

    def _chain(self, chain: Chain) -> Formula:
        first, *others = map(self.of, chain.parts)
        steps = list(zip((SIGNS[sign] for sign in chain.signs), others, strict=True))
        operation, second = steps[0]
        if chain.signs[0] in COMPARISONS:
            return lambda: 1 if operation(first(), second()) else 0
        if len(steps) == 1:
            return lambda: operation(first(), second())

        def value() -> Any:
            so_far = first()
            for operation, part in steps:
                so_far = operation(so_far, part())
            return so_far

        return value

    def _let(self, let: Let) -> Formula:
        faces, room, questions = self._faces(let.pool), self.make_room(let), let.questions
        body = self.of(let.body)

        def value() -> Any:
            shown = faces()
            self.known[room] = [question.answer_for(shown) for question in questions]
            return body()

        return value

    def of(self, node: Node) -> Formula:
        match node:
            case Ask(Name() as name, asked) if not isinstance(asked, OpenQuestion):
                return self.recall(name, asked)
            case Ask(pool, asked):
                question, faces = self.question(asked), self._faces(pool)
                return lambda: question().answer_for(faces())
            case Chain():
                return self._chain(node)
            case Apply(function, part):
                apply, inner = FUNCTIONS[function], self.of(part)
                return lambda: apply(inner())
            case Choice(condition, then, otherwise):
                holds, first, second = map(self.of, (condition, then, otherwise))
                return lambda: first() if holds() else second()
            case Let():
                return self._let(node)
            case Phrase(_, meaning):
                return self.of(meaning)
        return lambda: node


def constant(node: Node) -> int | None:
    """Return the part's value, or None if that depends on a roll."""
    if isinstance(node, int):
        return node
    value: int | None = None if is_rolled(node) or dependencies_of(node) else Formulas().of(node)()
    return value
