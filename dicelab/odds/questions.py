"""What can be asked about a pool of dice. Each question is one class, with all that is known of it.

To add one, write a subclass of `Question` and list it in `FUNCTIONS`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from dicelab.core.text import ordinal
from dicelab.odds.dice import ALWAYS, Condition, Numbers, RolledDice
from dicelab.odds.operators import Bounds

if TYPE_CHECKING:
    from dicelab.odds.bounds import PoolBounds
    from dicelab.odds.describe import Wording
    from dicelab.odds.notation.pools import Call
    from dicelab.odds.tree import Node

Faces = tuple[int, ...]


class Question(ABC):
    """A question about the dice of one throw.

    It is answered by going through the faces from the highest down: `step` takes in how many dice show one
    face. That serves Icepool, which does so for every throw at once, and a single throw alike.
    """

    # How it is written. After the pool come from `fewest` to `most` numbers, or else ranges of faces.
    example: ClassVar[str]
    fewest: ClassVar[int] = 0
    most: ClassVar[float] = 0
    takes_faces: ClassVar[bool] = False
    # Dice with words have no order.
    needs_order: ClassVar[bool] = False
    # Its answer is the face of one die, which may be a word or bear a mark.
    gives_a_face: ClassVar[bool] = False

    @classmethod
    def read(cls, call: "Call") -> "Node":
        """Return the tree for a use of its function, or refuse the arguments."""
        return call.ask(cls())

    @property
    @abstractmethod
    def start(self) -> Any:
        """Return the state before any die has been seen."""

    @abstractmethod
    def step(self, state: Any, face: int, dice: int, /) -> Any:
        """Return the state after so many dice, perhaps none, that show the next lower face."""

    def answer(self, state: Any) -> Any:
        """Return the answer, once all the dice have been seen."""
        return state

    def answer_for(self, faces: Faces) -> Any:
        """Return the answer for dice that are sorted from the highest."""
        state = self.start
        for face, alike in groupby(faces):
            state = self.step(state, face, len(list(alike)))
        return self.answer(state)

    def simplified(self, places: range) -> "tuple[range, Question]":
        """Return fewer places among the sorted dice, and a simpler question, that give the same answer."""
        return places, self

    @abstractmethod
    def bounds(self, pool: "PoolBounds") -> Bounds:
        """Return the bounds between which the answer lies."""

    @abstractmethod
    def simulate(self, dice: RolledDice) -> Numbers:
        """Return the answer for each of many throws."""

    @abstractmethod
    def instructions(self, wording: "Wording") -> list[str]:
        """Return what a player does with the dice to get the answer."""

    @abstractmethod
    def noun(self, dice: str, wording: "Wording") -> str:
        """Return a name for the answer, given that of the dice."""


@dataclass(frozen=True, eq=False)
class OpenQuestion(ABC):
    """A question whose `arguments` depend on named rolls. Its methods match those of `Question`."""

    arguments: "tuple[Node, ...]"

    gives_a_face: ClassVar[bool] = False

    @abstractmethod
    def given(self, numbers: Sequence[int]) -> Question:
        """Return the question that it is when its arguments have these values."""

    @abstractmethod
    def bounds(self, pool: "PoolBounds") -> Bounds: ...

    @abstractmethod
    def simulate(self, dice: RolledDice, *arguments: Numbers) -> Numbers: ...

    @abstractmethod
    def instructions(self, wording: "Wording") -> list[str]: ...

    @abstractmethod
    def noun(self, dice: str, wording: "Wording") -> str: ...


class Points(NamedTuple):
    """A die that meets the condition scores `times` its face, `plus` so much."""

    condition: Condition
    times: int
    plus: int

    def instruction(self, wording: "Wording") -> str:
        if self.condition == ALWAYS and self.times:
            return "add them up"
        faces = wording.condition(self.condition)
        if self.plus < 0:
            return f"take 1 away for each that shows {faces}"
        return f"{'add up' if self.times else 'count'} those that show {faces}"


@dataclass(frozen=True)
class Score(Question):
    """The sum of what each die scores. A count may have `said` which faces it wants, in the user's terms."""

    rules: tuple[Points, ...]
    said: str = field(default="", compare=False)

    example, fewest, most, takes_faces = "count(5d6, 6)", 1, float("inf"), True
    start = 0

    @classmethod
    def counting(cls, condition: Condition, said: str = "") -> "Score":
        return cls((Points(condition, 0, 1),), said)

    @classmethod
    def read(cls, call: "Call") -> "Node":
        if symbols := call.symbols():
            return call.ask(SymbolCount(symbols, call.context.wording.ranges(call.arguments)))
        if (faces := call.faces()) is None:
            return call.ask(OpenCount(call.arguments))
        return call.ask(cls.counting(faces, call.context.wording.ranges(call.arguments)))

    @property
    def is_count(self) -> bool:
        return [rule[1:] for rule in self.rules] == [(0, 1)]

    def of(self, face: int) -> int:
        score = 0
        for condition, times, plus in self.rules:
            if condition.holds(face):
                score += times * face + plus
        return score

    def among(self, wanted: Condition) -> "Score":
        return Score(tuple(rule._replace(condition=rule.condition.both(wanted)) for rule in self.rules))

    def step(self, state: int, face: int, dice: int) -> int:
        return state + dice * self.of(face)

    def bounds_of_one(self, faces: Bounds) -> Bounds:
        """Return the bounds of one die's score, which is extreme at an end of its faces or of a rule."""
        turns = (
            end + off
            for rule in self.rules
            for pair in rule.condition.ranges
            for end in pair
            for off in (-1, 0, 1)
        )
        points = [self.of(int(face)) for face in (faces.low, faces.high, *turns) if faces.can_be(face)]
        return Bounds(min(points), max(points))

    def bounds(self, pool: "PoolBounds") -> Bounds:
        return pool.total(self.bounds_of_one)

    def simulate(self, dice: RolledDice) -> Numbers:
        faces = dice.faces
        if self == SUM:
            return dice.sums(faces)
        return dice.sums(
            sum(wanted.met_by(faces) * (times * faces + plus) for wanted, times, plus in self.rules)
        )

    def counted_faces(self, wording: "Wording") -> str:
        return self.said or wording.condition(self.rules[0].condition)

    def instructions(self, wording: "Wording") -> list[str]:
        if self.said:
            return [f"count those that show {self.said}"]
        return [rule.instruction(wording) for rule in self.rules]

    def noun(self, dice: str, wording: "Wording") -> str:
        if self == SUM:
            return f"the total of {dice}"
        if self.is_count:
            return f"the number of {dice} that show {self.counted_faces(wording)}"
        return f"the score of {dice} ({'; '.join(self.instructions(wording))})"


SUM = Score((Points(ALWAYS, 1, 0),))


class SymbolCount(Score):
    """A count of symbols, of which one face may have several."""

    @property
    def is_count(self) -> bool:
        return False

    def instructions(self, wording: "Wording") -> list[str]:
        return [f"count each {self.said} on the faces"]

    def noun(self, dice: str, wording: "Wording") -> str:
        return f"the number of {self.said} symbols on {dice}"


class OpenCount(OpenQuestion):
    """A count whose arguments are the lower and the upper end of each range of faces."""

    def given(self, numbers: Sequence[int]) -> Question:
        return Score.counting(Condition.of(zip(numbers[::2], numbers[1::2], strict=True)))

    def bounds(self, pool: "PoolBounds") -> Bounds:
        return Bounds(0, pool.most)

    def simulate(self, dice: RolledDice, *arguments: Numbers) -> Numbers:
        faces, throw, _ = dice
        ranges = zip(arguments[::2], arguments[1::2], strict=True)
        return dice.sums(
            np.any([(low[throw] <= faces) & (faces <= high[throw]) for low, high in ranges], axis=0)
        )

    def instructions(self, wording: "Wording") -> list[str]:
        return [f"count those that show {wording.ranges(self.arguments)}"]

    def noun(self, dice: str, wording: "Wording") -> str:
        return f"the number of {dice} that show {wording.ranges(self.arguments)}"


@dataclass(frozen=True)
class Nth(Question):
    """The highest die, the second highest and so on. It is 0 if there are too few."""

    place: int

    example, fewest, most = "nth(3d6, 1)", 1, 1
    needs_order = gives_a_face = True

    @classmethod
    def read(cls, call: "Call") -> "Node":
        (place,) = call.arguments
        if not isinstance(place, int):
            return call.ask(OpenNth(call.arguments))
        if place < 1:
            call.fail("The highest die is 1, the second highest 2, and so on.")
        return call.ask(cls(place))

    @property
    def start(self) -> tuple[int, int]:
        """Return how many dice are still to come, and the answer so far."""
        return max(self.place, 0), 0

    def step(self, state: tuple[int, int], face: int, dice: int) -> tuple[int, int]:
        if not state[0]:
            return state
        return (0, face) if dice >= state[0] else (state[0] - dice, 0)

    def answer(self, state: tuple[int, int]) -> int:
        return state[1]

    def simplified(self, places: range) -> tuple[range, Question]:
        return places[-self.place :][:1] if 0 < self.place <= len(places) else range(0), SUM

    def bounds(self, pool: "PoolBounds") -> Bounds:
        return pool.die if 0 < self.place <= pool.fewest else pool.die.including(Bounds(0, 0))

    def simulate(self, dice: RolledDice) -> Numbers:
        return dice.nth(self.place)

    def _title(self) -> str:
        rank = {1: "", 2: "second ", 3: "third "}.get(self.place, f"{ordinal(self.place)} ")
        return f"the {rank}highest"

    def instructions(self, wording: "Wording") -> list[str]:
        return [f"take {self._title()}"]

    def noun(self, dice: str, wording: "Wording") -> str:
        return f"{self._title()} of {dice}"


class OpenNth(OpenQuestion):
    """The die whose place from the top is the one argument."""

    gives_a_face = True

    def given(self, numbers: Sequence[int]) -> Question:
        return Nth(numbers[0])

    def bounds(self, pool: "PoolBounds") -> Bounds:
        return pool.die.including(Bounds(0, 0))

    def simulate(self, dice: RolledDice, *arguments: Numbers) -> Numbers:
        return dice.nth(arguments[0])

    def _title(self, wording: "Wording") -> str:
        return f"die number {wording.inner(self.arguments[0])} from the top"

    def instructions(self, wording: "Wording") -> list[str]:
        return [f"take {self._title(wording)}"]

    def noun(self, dice: str, wording: "Wording") -> str:
        return f"{self._title(wording)} of {dice}"


@dataclass(frozen=True)
class Matches(Question):
    """The most dice that are alike."""

    example = "matches(5d6)"
    start = 0

    @classmethod
    def read(cls, call: "Call") -> "Node":
        if call.has_symbols:
            call.fail("Faces with several symbols may be partly alike. Ask about each symbol with count().")
        # Faces with one mark are alike, whatever their values.
        groups = call.faces_by_mark()
        return call.ask(cls()) if groups is None else call.highest_count(groups, said_as=cls())

    def step(self, state: int, _face: int, dice: int) -> int:
        return max(state, dice)

    def bounds(self, pool: "PoolBounds") -> Bounds:
        return Bounds(0, pool.most)

    def simulate(self, dice: RolledDice) -> Numbers:
        return dice.longest_row(step=0)

    def instructions(self, wording: "Wording") -> list[str]:
        return ["count the most that are alike"]

    def noun(self, dice: str, wording: "Wording") -> str:
        return f"the most dice alike in {dice}"


@dataclass(frozen=True)
class Straight(Question):
    """The longest straight. Its state is the longest so far, the present one, and that one's next face."""

    example, needs_order = "run(5d6)", True
    start = (0, 0, 0)

    def step(self, state: tuple[int, int, int], face: int, dice: int) -> tuple[int, int, int]:
        longest, present, wanted = state
        if not dice:
            return longest, 0, 0
        present = present + 1 if face == wanted else 1
        return max(longest, present), present, face - 1

    def answer(self, state: tuple[int, int, int]) -> int:
        return state[0]

    def bounds(self, pool: "PoolBounds") -> Bounds:
        return Bounds(0, min(pool.most, pool.die.high - pool.die.low + 1))

    def simulate(self, dice: RolledDice) -> Numbers:
        return dice.longest_row(step=1)

    def instructions(self, wording: "Wording") -> list[str]:
        return ["count the dice in the longest straight"]

    def noun(self, dice: str, wording: "Wording") -> str:
        return f"the length of the longest straight in {dice}"


@dataclass(frozen=True)
class AllFaces(Question):
    """All the dice, from the highest. The exact odds ask it where no narrower question will do."""

    start = ()

    def step(self, state: Faces, face: int, dice: int) -> Faces:
        return state + (face,) * dice

    def _never_written(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError("No expression has this question, as its answer is not a number.")

    bounds = simulate = instructions = noun = _never_written


ALL_FACES = AllFaces()

FUNCTIONS: dict[str, type[Question]] = {"count": Score, "nth": Nth, "matches": Matches, "run": Straight}
