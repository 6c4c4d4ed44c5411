"""Recognises AnyDice programs, and runs them in a second process."""

import re
from functools import lru_cache, partial
from typing import NamedTuple

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError
from dicelab.odds.distribution import Distribution

ANYDICE = "anydice"
EXPLODE_DEPTH, FUNCTION_DEPTH = "explode depth", "maximum function depth"
NO_DICE = "An AnyDice program gives only odds, so it cannot be rolled or simulated."
NO_NAMES = "An AnyDice program cannot be swept. Write a loop in it, with an output for each value."

_LINK = re.compile(r"\s*<?(?:https?://)?(?:www\.)?anydice\.com\b", re.IGNORECASE)
_OUTPUT = r"output(?:\s*(?:[(\[{\\]|\#\S|!(?!=))|\s+(?:[0-9A-Z_]|-\S|d(?![a-z]))|[0-9])"
_FIRST_STATEMENT = re.compile(
    rf"""\s*(?:{_OUTPUT}|function\s*:|loop\s+[A-Z_]+\s+over\b|set\s*"|\\[^\\]*\\
    |[A-Z_]+\s*:.*\b(?:output|function)\b|if\b[^{{]*\{{.*\b{_OUTPUT})""",
    re.VERBOSE | re.DOTALL,
)


class Cut(NamedTuple):
    """One of AnyDice's depths, which an output reached. It `is_sure` if a greater one gives other odds."""

    setting: str
    depth: int
    is_sure: bool

    @property
    def words(self) -> str:
        return f"{'' if self.is_sure else 'perhaps '}cut short by AnyDice's {self.setting} of {self.depth}"

    @property
    def advice(self) -> str:
        return f'To go deeper, write “set "{self.setting}" to {self.depth + 5}” first.'


class Result(NamedTuple):
    """What one `output` statement gave. The distribution of an empty one has no values."""

    name: str
    distribution: Distribution
    cuts: tuple[Cut, ...]


class Fault(DiceError):
    """The program is wrong, after so many characters."""

    def __init__(self, cause: str, position: int) -> None:
        super().__init__(cause, position)
        self.cause, self.position = cause, position


def resembles(text: str) -> bool:
    """Return whether the text starts as an AnyDice program does, or is a link to one."""
    return bool(_LINK.match(text) or _FIRST_STATEMENT.match(text.removeprefix("\ufeff")))


def check(text: str) -> None:
    """Refuse a text that need not be run to be refused."""
    if _LINK.match(text):
        raise DiceError("dicelab does not open links. Open it in your browser, and paste the program here.")
    if len(text) > limits.MAX_ANYDICE_LENGTH:
        raise LimitError(f"An AnyDice program can be at most {limits.MAX_ANYDICE_LENGTH:,} characters long.")
    if not text.strip():
        raise DiceError("Give an AnyDice program, such as output 3d6.")


def _interpreted(text: str) -> tuple[Result, ...]:
    from dicelab.odds.anydice_interpreter import results_of

    return results_of(text)


@lru_cache(maxsize=4)
def run(text: str) -> tuple[Result, ...]:
    """Return the program's outputs, of which there is at least one."""
    from dicelab.core.processes import bounded

    try:
        return bounded(partial(_interpreted, text), limits.MAX_ODDS_BYTES, limits.MAX_ANYDICE_SECONDS)
    except TimeoutError as error:
        raise LimitError(
            f"The AnyDice program was stopped after {limits.MAX_ANYDICE_SECONDS} seconds. "
            "Try fewer dice, fewer outputs or less depth."
        ) from error
    except MemoryError as error:
        megabytes = limits.MAX_ODDS_BYTES // 10**6
        raise LimitError(f"The AnyDice program needs over {megabytes:,} MB of memory.") from error
    except ChildProcessError as error:
        raise LimitError("The AnyDice program stopped before its end, perhaps for lack of memory.") from error
