"""What is said under each expression, and its odds or the simulation that stands in for them."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import abridged, listed
from dicelab.odds.effort import GRACE, Deadline, TooLargeError
from dicelab.odds.notation.source import AmbiguityError, NotationError, Note
from dicelab.odds.outputs import MOST_DRAWN, AnyDiceOutput, cut_notice, titles_of
from dicelab.odds.program import AnyDiceProgram, Program, parse
from dicelab.odds.simulate import ExpressionRoller, Sample
from dicelab.odds.worksheet.rewrites import fair_lookalike, guesses, offer_of_die
from dicelab.odds.worksheet.settings import LONGEST_NAME, NamedNumber, OddsSettings, Rule
from dicelab.odds.worksheet.shares import Shares

_STAND_IN_ROLLS, _STAND_IN_BATCHES, _STAND_IN_SEED = 100_000, 500, 1
_GAMES_IN_STEP = 256
_LEAST_SECONDS_TO_ROLL = limits.MAX_ODDS_SECONDS / 4


class Offer(NamedTuple):
    """A note, with the answer that its reading gives if the user must choose among several."""

    note: Note
    answer: str = ""


def _short_answer(program: Program, deadline: Deadline) -> str:
    try:
        return program.odds(deadline).short_answer
    except AmbiguityError:
        return "One more question follows"
    except TooLargeError:
        return "Too large for exact odds"
    except DiceError:
        return ""


def explained(error: DiceError, die: Die, numbers: Mapping[str, int]) -> tuple[str, tuple[Offer, ...]]:
    """Return a refusal's words and its offers. A question's answers can take long, so call it in a job."""
    if not isinstance(error, NotationError):
        return str(error), ()
    if not isinstance(error, AmbiguityError):
        return error.problem, tuple(map(Offer, error.notes))
    deadline = Deadline()
    return error.problem, tuple(
        Offer(
            note, _short_answer(parse(note.expression, die, dialect=note.dialect, defaults=numbers), deadline)
        )
        for note in error.notes
    )


@dataclass(frozen=True, eq=False)
class Answer:
    """All that is shown of one expression. `batch` is that of its simulation, or 0 if it can have none.

    An AnyDice program has an answer for each of its `outputs`, by title. An empty one has no `shares`.
    """

    program: Program
    reading: str = ""
    offers: Sequence[Offer] = ()
    problem: str = ""
    shares: Shares | None = None
    batch: int = 0
    outputs: Mapping[str, "Answer"] = field(default_factory=dict)
    # A fair die in it, such as `d20`, that could be taken for the current one, which is not fair.
    fair_die: str = ""
    offer_of_die: Offer | None = None
    guesses: Sequence[NamedNumber] = ()

    @property
    def is_asked(self) -> bool:
        """Return whether the `problem` is a question to the user, whose readings are the `offers`."""
        return isinstance(self.program.problem, AmbiguityError)


def _beside_its_mark(error: DiceError) -> str:
    return error.brief if isinstance(error, NotationError) else str(error)


def read(text: str, dialect: str | None, die: Die, numbers: Mapping[str, int]) -> Answer:
    """Return how the text is read, or why it cannot be. Its odds are not worked out yet."""
    program = parse(text, die, dialect=dialect, defaults=numbers)
    if not program.text:
        return Answer(program)
    if missing := program.missing:
        # The buttons under it say what to do.
        names = listed([quoted(name) for name in missing], most=4)
        problem = f"{names} {'have' if missing[1:] else 'has'} no value yet."
        return Answer(program, problem=problem, guesses=guesses(program, die))
    if program.problem:
        _, offers = explained(program.problem, die, numbers)
        return Answer(program, offers=offers, problem=_beside_its_mark(program.problem))
    return Answer(program, program.reading, tuple(map(Offer, program.notes)))


def _stand_in(roller: ExpressionRoller, start: float) -> Sample:
    """Return the rolls that replace exact odds: as many as fit into the limit since the `start`."""
    end = max(start + limits.MAX_ODDS_SECONDS, time.monotonic() + _LEAST_SECONDS_TO_ROLL)
    for done in range(0, _STAND_IN_ROLLS, roller.batch)[:_STAND_IN_BATCHES]:
        roller.advance(min(roller.batch, _STAND_IN_ROLLS - done))
        if time.monotonic() + roller.seconds_a_batch > end:
            break
    return roller.snapshot()


def _with_outputs(program: AnyDiceProgram) -> Answer:
    def answer(output: AnyDiceOutput) -> Answer:
        shares = None if output.is_empty else Shares.of(output)
        return Answer(replace(program, pick=output.title), output.reading, shares=shares)

    try:
        outputs = program.outputs()
    except DiceError as error:
        return Answer(replace(program, _meaning=error), problem=_beside_its_mark(error))
    empty = [output for output in outputs if output.is_empty]
    emptiness = f"{titles_of(empty)} {'are' if empty[1:] else 'is'} empty, with no results." if empty else ""
    problem = f"{emptiness} {cut_notice(outputs)}".strip()
    return Answer(program, problem=problem, outputs={output.title: answer(output) for output in outputs})


@lru_cache(maxsize=8)
def _solved(program: Program) -> Answer:
    if isinstance(program, AnyDiceProgram):
        return _with_outputs(program)
    shares, problem, start = None, "", time.monotonic()
    try:
        # A game's first batch can be slow, so its time is kept back.
        shares = Shares.of(program.odds(Deadline(_LEAST_SECONDS_TO_ROLL) if program.is_game else None))
    except TooLargeError as error:
        problem = f"{error} "
    except DiceError as error:
        return Answer(program, problem=str(error))
    if shares and program.is_game:
        # Setting up a simulation plays a batch of games, for which exact odds should not wait.
        return Answer(program, shares=shares, batch=_GAMES_IN_STEP)
    try:
        spent = min(time.monotonic() - start, GRACE * limits.MAX_ODDS_SECONDS - _LEAST_SECONDS_TO_ROLL)
        roller = program.roller(_STAND_IN_SEED, Deadline(spent))
        if shares is None:
            shares, problem = Shares.of(_stand_in(roller, start)), f"{problem}It is simulated instead."
    except DiceError as error:
        return Answer(program, problem=f"{problem}It cannot be simulated. {error}", shares=shares)
    return Answer(program, problem=problem, shares=shares, batch=roller.batch)


class Request(NamedTuple):
    """All that the answers depend on: each compared text with its dialect, the die, and the named numbers."""

    texts: tuple[tuple[str, str | None], ...]
    die: Die
    numbers: Mapping[str, int]

    @classmethod
    def of(cls, settings: OddsSettings, die: Die) -> "Request":
        rules = [settings.listed[index] for index in settings.compared]
        numbers = {number.name: number.value for number in settings.numbers}
        return cls(tuple((rule.text, rule.dialect) for rule in rules), die, numbers)


class Answers(NamedTuple):
    """An answer for `each` text of a request. The readings come first, and the odds if it `is_complete`."""

    request: Request | None = None
    each: Sequence[Answer] = ()
    is_complete: bool = False

    def without_fairness(self) -> "Answers":
        """Return the answers with nothing that tells that the current die is not fair."""
        return self._replace(each=[replace(one, fair_die="", offer_of_die=None) for one in self.each])


def _with_offer_of_die(answer: Answer, request: Request) -> Answer:
    if not (fair_die := fair_lookalike(answer.program, request.die)):
        return answer
    offer = Offer(offer_of_die(answer.program, request.die, request.numbers))
    return replace(answer, fair_die=fair_die, offer_of_die=offer)


def work_out(request: Request) -> Iterator[Answers | None]:
    answers = [read(text, dialect, request.die, request.numbers) for text, dialect in request.texts]
    yield Answers(request, [_with_offer_of_die(answer, request) for answer in answers])
    for index, answer in enumerate(answers):
        if answer.reading:
            answers[index] = replace(_solved(answer.program), reading=answer.reading, offers=answer.offers)
            yield None
    yield Answers(request, [_with_offer_of_die(answer, request) for answer in answers], is_complete=True)


class Shown(NamedTuple):
    """An expression with its answer. Its `place` among those that are compared gives it its colour."""

    rule: Rule
    answer: Answer
    place: int

    def name_or(self, unnamed: str) -> str:
        """Return the expression's name, which says so if it rolls a fair die and not the current one."""
        name, fair_die = self.rule.name.strip() or unnamed, self.answer.fair_die
        return f"{name} (fair {fair_die})" if fair_die and "fair" not in name.lower().split() else name

    def named(self, shares: Shares) -> Shares:
        return replace(shares, name=self.name_or(shares.name), place=self.place)


class Worksheet(NamedTuple):
    """The expressions as they stand, with the newest answers, which may still be those of earlier ones."""

    settings: OddsSettings
    die: Die
    answers: Answers

    @property
    def is_read(self) -> bool:
        """Return whether the readings are those of the present texts."""
        return self.answers.request == Request.of(self.settings, self.die)

    @property
    def is_answered(self) -> bool:
        return self.is_read and self.answers.is_complete

    @property
    def caveat(self) -> str:
        """Return what a finding must open with while an answer rests on a die's estimated odds."""
        dice = (answer.program.die for answer in self.answers.each)
        return "A quick estimate, for now. " if any(die and die.is_estimate for die in dice) else ""

    def answer_at(self, index: int) -> Answer | None:
        compared = self.settings.compared
        return self.answers.each[compared.index(index)] if self.is_read and index in compared else None

    @property
    def room_for_outputs(self) -> int:
        """Return how many outputs each AnyDice program may draw, so that no two series share a colour."""
        programs = sum(bool(answer.outputs) for answer in self.answers.each)
        return (MOST_DRAWN - len(self.answers.each) + programs) // max(programs, 1)

    def _drawable(self, index: int) -> list[str]:
        answer = self.answer_at(index)
        return [title for title, output in answer.outputs.items() if output.shares] if answer else []

    def most_ticks(self, index: int) -> int:
        """Return how many outputs may be ticked. Unless all fit, a colour is kept for the one in front."""
        return self.room_for_outputs - (len(self._drawable(index)) > self.room_for_outputs)

    def ticked_outputs(self, index: int) -> list[str]:
        """Return the titles that the user ticked, or else the first ones, in the program's order."""
        titles, picks = self._drawable(index), self.settings.listed[index].outputs
        # The first pick is the one in front, which comes again if it is ticked.
        ticked = [title for title in titles if title in picks[1:]] if set(picks) & set(titles) else titles
        return ticked[: self.most_ticks(index)]

    def drawn_outputs(self, index: int) -> list[str]:
        """Return the title of the output in front, and then those of the other ticked ones."""
        titles = self._drawable(index)
        front = [title for title in self.settings.listed[index].outputs[:1] if title in titles]
        return list(dict.fromkeys(front + self.ticked_outputs(index))) or titles[:1]

    def _series_of(self, index: int, answer: Answer, place: int) -> list[Shown]:
        rule, drawn = self.settings.listed[index], self.drawn_outputs(index)
        in_order = [title for title in answer.outputs if title in drawn]
        before = f"{abridged(rule.name.strip(), LONGEST_NAME // 2)}: " if rule.name.strip() else ""
        return [
            Shown(
                replace(rule, name=before + shares.name),
                replace(output, fair_die=answer.fair_die),
                place + in_order.index(title),
            )
            for title in drawn
            if (shares := (output := answer.outputs[title]).shares)
        ] or [Shown(rule, answer, place)]

    @property
    def shown(self) -> list[Shown]:
        """Return the expressions that are compared, the one in front first, once they are read."""
        shown: list[Shown] = []
        for index, answer in (
            zip(self.settings.compared, self.answers.each, strict=True) if self.is_read else ()
        ):
            series = self._series_of(index, answer, len(shown))
            shown = series + shown if index == self.settings.front else shown + series
        return shown

    @property
    def names(self) -> list[str]:
        """Return the names of the numbers that the compared expressions use."""
        return sorted({name for answer in self.answers.each for name, _ in answer.program.values})
