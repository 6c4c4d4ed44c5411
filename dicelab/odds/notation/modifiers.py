"""Reads what follows a dice term, such as `r1`, `kh3` or `cs>=8`, into a list of jobs."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from dicelab.core import limits
from dicelab.odds.dice import Condition
from dicelab.odds.notation.context import Context
from dicelab.odds.notation.hints import fail_at_words
from dicelab.odds.notation.source import COUNTING, Span, offered


class Operation(Enum):
    REROLL = auto()
    REROLL_ONCE = auto()
    EXPLODE = auto()
    EXPLODE_ONCE = auto()
    COMPOUND = auto()
    PENETRATE = auto()
    AT_LEAST = auto()
    AT_MOST = auto()
    KEEP_HIGHEST = auto()
    KEEP_LOWEST = auto()
    DROP_HIGHEST = auto()
    DROP_LOWEST = auto()
    COUNT = auto()
    DEDUCT_FAILURES = auto()
    SORT = auto()


REROLLS = {Operation.REROLL, Operation.REROLL_ONCE}
EXPLOSIONS = {Operation.EXPLODE, Operation.EXPLODE_ONCE, Operation.COMPOUND, Operation.PENETRATE}
CLAMPS = {Operation.AT_LEAST, Operation.AT_MOST}
EACH_DIE = REROLLS | EXPLOSIONS | CLAMPS
SELECTIONS = {Operation.KEEP_HIGHEST, Operation.KEEP_LOWEST, Operation.DROP_HIGHEST, Operation.DROP_LOWEST}
COUNTS = {Operation.COUNT, Operation.DEDUCT_FAILURES}

_WORDS = {
    Operation.REROLL: "r rr",
    Operation.REROLL_ONCE: "ro",
    Operation.EXPLODE: "! x e",
    Operation.EXPLODE_ONCE: "xo",
    Operation.COMPOUND: "!!",
    Operation.PENETRATE: "!p",
    Operation.AT_LEAST: "min mi",
    Operation.AT_MOST: "max ma",
    Operation.KEEP_HIGHEST: "k kh",
    Operation.KEEP_LOWEST: "kl",
    Operation.DROP_HIGHEST: "dh ph -h",
    Operation.DROP_LOWEST: "d dl pl -l",
    Operation.COUNT: "cs",
    Operation.DEDUCT_FAILURES: "f df",
    Operation.SORT: "s sa sd",
}
JOBS = {word: job for job, words in _WORDS.items() for word in words.split()}
UNSUPPORTED = {
    "sf": "Foundry's sf (subtract failures) is not supported. Name the roll, and subtract with count().",
    "ms": "Foundry's ms (margin of success) is not supported. Subtract the target, as in 3d6 - 10.",
    **dict.fromkeys(("even", "odd"), "Foundry's even and odd are not supported. Write count(3d6, 2, 4, 6)."),
    **dict.fromkeys(("m", "mt"), "Roll20's m and mt (matching) are not supported. Try matches(5d6)."),
    "ra": "Avrae's ra (reroll and add) is not supported. Name the roll, and add a die with if.",
    "p": "Dropping dice by their faces, with p, is Avrae's notation. Read it as Avrae.",
    "!!p": "Dice that both compound and penetrate are not supported. For their total, !p gives the same.",
    **dict.fromkeys(
        ("roh", "rol", "rrh", "rrl", "eh", "el"),
        "Rerolling or exploding the highest or lowest die is not supported. Name the roll, and use nth().",
    ),
}
NAMING_FACES = [*(word for word, job in JOBS.items() if job in REROLLS | EXPLOSIONS | COUNTS), "cf"]
ALL_WORDS = [*JOBS, *UNSUPPORTED, "cf"]

_PARTS = re.compile(rf"{COUNTING}?(?P<word>[^<>=]*?)(?P<gap> *)(?:(?P<sign>[<>=][ =]*)(?P<digits>.*))?")
_PROSE = re.compile("(?<= )[a-z]{3,}(?![a-z0-9<>=(])")


class Modifier(NamedTuple):
    """One modifier as it was read.

    Without a `condition`, the job has its usual one. A bare count has no `word`. If the condition is a
    comparison, its `sign` is at `sign_at`, and may stand after a space.
    """

    job: Operation
    word: str
    span: Span
    number: int | None = None
    condition: Condition | None = None
    sign: str = ""
    sign_at: int = 0
    is_spaced: bool = False

    @property
    def at(self) -> int:
        return self.span[0]


def _check_word(context: Context, word: str, number: int | None, span: Span) -> None:
    """Refuse what is not supported, and ask about what has two likely meanings."""
    source, (at, stop) = context.source, span
    # A word of prose, such as “fire”, may start with the letters of a modifier.
    prose = _PROSE.match(source.bare, at)
    if prose and prose[0] not in ALL_WORDS:
        fail_at_words(source, at)
    if word in UNSUPPORTED:
        context.fail(UNSUPPORTED[word], at)
    if word == "d" and (number is None or source.bare[at - 1] in " \n"):
        context.fail("Write dl or dh to drop dice, or + to add more.", at)
    if word == "x" and (number is not None or re.match(" *d[0-9]", source.bare[stop:])):
        multiply, explode = (source.replaced((at, at + 1), sign) for sign in "*!")
        exploding = [] if number is None else [offered(f"Explode on {number}, as Foundry does", explode)]
        context.ask("Does x mean “times” here?", at, offered("Multiply", multiply), *exploding)
    if word == "cf":
        context.ask(
            "Does cf only colour a fumble, as in Roll20, or count the failures, as in Foundry?",
            at,
            offered("Read as Roll20", source.typed.strip(), "roll20"),
            offered("Read as Foundry", source.typed.strip(), "foundry"),
        )


def read_modifier(context: Context, text: str, number: int | None, span: Span) -> Modifier:
    """Return the modifier that the grammar found as this text, followed by this number."""
    parts = _PARTS.fullmatch(text)
    assert parts is not None
    word, sign = parts["word"].replace(" ", ""), (parts["sign"] or "").replace(" ", "")
    _check_word(context, word, number, span)
    job = JOBS[word] if word else Operation.COUNT
    if job in CLAMPS and number is None:
        context.fail(f"Expected a number after {word}.", span[1])
    if job in SELECTIONS | CLAMPS | {Operation.SORT}:
        return Modifier(job, word, span, number)
    if not sign:
        return Modifier(job, word, span, None, None if number is None else Condition.compared("==", number))
    digits_at = span[0] + parts.start("digits")
    face = context.bounded("A face", int(parts["digits"].replace(" ", "")), limits.MAX_RESULT, digits_at)
    if sign in ("<", ">") and word != "cs":
        context.may_differ_in("roll20")
    condition = Condition.compared("==" if sign == "=" else sign, face)
    return Modifier(job, word, span, face, condition, sign, span[0] + parts.start("sign"), bool(parts["gap"]))


def effective(context: Context, modifiers: Sequence[Modifier]) -> list[Modifier]:
    """Return the modifiers that change the result, which sorting does not."""
    for again in [modifier for modifier in modifiers if modifier.job is Operation.COUNT][1:]:
        context.fail("These dice count successes already.", again.at)
    return [modifier for modifier in modifiers if modifier.job is not Operation.SORT]
