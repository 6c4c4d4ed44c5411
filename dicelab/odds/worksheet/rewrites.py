"""Changes to a user's expression that one click makes: a name for a number, and `die` for a fair die."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count, islice
from typing import NamedTuple

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.odds.effort import Deadline
from dicelab.odds.notation.source import AmbiguityError, Note, SourceText
from dicelab.odds.program import AnyDiceProgram, Program, parse
from dicelab.odds.worksheet.settings import NamedNumber

_MOST_TRIED, _MOST_OFFERED, _REACH, _CONTEXT = 20, 6, 5, 16
_GUESSES, _SECONDS_TO_GUESS = (5, 10, 15, 20, 25, 30, 40, 50), 0.5
# What a number is called, by the signs before it.
_NAMES = {r"(?<![^\W\d])d$": "sides", r"(?:[<>]=?|==) *$": "target", r"\+ *$": "bonus", "": "n"}


class Naming(NamedTuple):
    """The `text` of an expression with a name for one `number`, which is marked in the `excerpt`."""

    text: str
    number: NamedNumber
    excerpt: str


def _around(name: str, value: int) -> NamedNumber:
    return NamedNumber(name, value, max(value - _REACH, min(value, 1)), value + _REACH)


def guesses(program: Program, die: Die) -> list[NamedNumber]:
    """Return numbers for the missing names, at which a question of yes or no is nearest to even odds."""
    numbers = dict.fromkeys(program.missing, _GUESSES[0]) | dict(program.values)
    deadline = Deadline(limits.MAX_ODDS_SECONDS - _SECONDS_TO_GUESS)

    def unevenness(name: str, value: int) -> float:
        other = parse(program.text, die, dialect=program.dialect, defaults=numbers | {name: value})
        if not other.meaning.is_yes_or_no or other.is_game:
            raise DiceError("Only a plain question of yes or no is guessed at.")
        return abs(float(other.odds(deadline).chance) - 0.5)

    with suppress(DiceError):
        for name in reversed(program.missing):
            numbers[name] = min(_GUESSES, key=partial(unevenness, name))
    return [_around(name, numbers[name]) for name in program.missing]


def _spellings(text: str, found: re.Match[str], taken: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield names for the number, each with a text that has it, the plainest first."""
    before, after = text[: found.start()], text[found.end() :]
    stem = next(name for signs, name in _NAMES.items() if re.search(signs, before))
    if (let := re.search(r"\blet +(\w+) *= *$", before)) and (end := re.match(r" *[;\n]\s*", after)):
        # The number has a name already, which can be swept once its `let` is gone.
        if (own := let[1].lower()) not in taken:
            yield own, before[: let.start()] + after[end.end() :]
        stem = f"first_{own}"
    used = {*taken, *re.findall(r"[^\W\d]\w*", text.lower())}
    name = next(one for index in count(1) if (one := f"{stem}{index if index > 1 else ''}") not in used)
    is_apart = not (before[-1:].isalpha() or after[:1].isalpha())
    for spelling in (name, f"({name})")[not is_apart :]:
        yield name, before + spelling + after


def _excerpt(text: str, found: re.Match[str]) -> str:
    before, after = text[: found.start()].rpartition("\n")[2].lstrip(), text[found.end() :].partition("\n")[0]
    start, end = ("…" * (len(side) > _CONTEXT) for side in (before, after))
    return f"{start}{before[-_CONTEXT:]}[{found[0]}]{after[:_CONTEXT]}{end}"


def namings(program: Program, taken: Collection[str]) -> list[Naming]:
    """Return ways to give one of the numbers a name that is not `taken`, and leave its odds as they are."""
    if program.problem or isinstance(program, AnyDiceProgram):
        return []
    text, deadline = program.text, Deadline()

    def answer(one: Program) -> object:
        try:
            return one.meaning.is_yes_or_no, one.odds(deadline).exact_texts()
        except DiceError:
            return None

    if not (original := answer(program)):
        return []

    def named(found: re.Match[str]) -> Naming | None:
        value = int(found[0])
        for name, spelled in _spellings(text, found, taken):
            numbers = {**dict(program.values), name: value}
            other = parse(spelled, program.die, dialect=program.dialect, defaults=numbers)
            # A name cannot stand wherever a number can, and some signs mean other things before one.
            if name in other.names and answer(other) == original:
                return Naming(spelled, _around(name, value), _excerpt(text, found))
        return None

    # A die's sides are the least likely to be wanted.
    numbers = sorted(
        re.finditer(r"(?<![0-9])[0-9]{1,5}(?![0-9])", text),
        key=lambda one: text.endswith("d", 0, one.start()),
    )
    return list(islice(filter(None, map(named, numbers[:_MOST_TRIED])), _MOST_OFFERED))


def _lookalikes(source: SourceText, die: Die) -> list[re.Match[str]]:
    sides = [str(die.sides)] + ["%"] * (die.sides == 100) + [r"f(?![a-z]{3})"] * (die.values == (-1, 0, 1))
    return list(re.finditer(rf"(?<![^\W\d])d *(?:{'|'.join(sides)})(?![0-9])", source.bare))


def fair_lookalike(program: Program, die: Die) -> str:
    """Return the fair die in a program, such as `d20`, that could be taken for the unfair current one."""
    if program.problem or program.die or die.is_fair:
        return ""
    # AnyDice's signs mean other things, so its programs are not prepared as dicelab's are.
    is_foreign = isinstance(program, AnyDiceProgram)
    source = SourceText(program.text, program.text, ()) if is_foreign else SourceText.of(program.text)
    return next((found[0].replace(" ", "").replace("f", "F") for found in _lookalikes(source, die)), "")


def offer_of_die(program: Program, die: Die, numbers: Mapping[str, int]) -> Note:
    """Return the note for a program with a `fair_lookalike`, which offers `die` if that can replace it."""
    fair = fair_lookalike(program, die)
    note = Note(f"Here {fair} is a fair die, and not the current die.")
    if isinstance(program, AnyDiceProgram):
        return note
    source = SourceText.of(program.text)
    spans = [found.span() for found in _lookalikes(source, die)]

    def spelled(word: str) -> Program:
        edits = ((span, word + " " * source.bare.startswith("k", span[1])) for span in spans)
        return parse(source.edited(*edits), die, defaults=numbers)

    # Only dicelab's own notation has `die`, so a dialect's text must mean the same in it.
    own, offered = spelled(fair) if program.dialect else program, spelled("die")
    is_refused = not isinstance(offered.problem, AmbiguityError | None)
    if is_refused or own.problem or own.reading != program.reading:
        return note
    return note._replace(offer=f"Roll the current die in place of {fair}", expression=offered.text)
