"""The dice in a tabletop's log, by size and by player, and what every format's reader uses.

The ways through a long text tell of their progress, and hold little of it at a time. A `Gathering` collects
the dice that are found, and keeps count of those that are left out.
"""

import json
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import FileError, LimitError, quoted
from dicelab.core.text import counted, listed
from dicelab.fairness.luck import LuckTable, luck_table
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import USUAL_TOLERANCE
from dicelab.shapes.dice import standard_die
from dicelab.store.logbook.overlap import Keys, identity_key, look_key, repeated, tally_keys

Watch = Callable[[float], None]

# So many characters are looked at, to tell a format.
OPENING = 1 << 16
# A formula may have labels, as in `1d6[fire]`.
LABEL = re.compile(r"\[[^\[\]]*\]")

_ROLL_TYPE = np.dtype([("speaker", np.uint32), ("sides", np.uint8), ("value", np.uint8), ("key", np.uint64)])
_MOST_LISTED = 20
_SIZE_CLASS = re.compile(r"d([0-9]{1,9})")
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.I)
_PIECE = 1 << 16
_CLOCK = re.compile(r"(?<!\d)(\d{1,2}):(\d\d)(?::\d\d)?\s?(?:([ap])\.?m\b)?", re.I)


def unwatched(share_done: float) -> None:
    """Ignore the progress of work that nobody follows."""


def lines_of(text: str, watch: Watch = unwatched) -> Iterator[str]:
    """Yield the stripped lines.

    Unlike `splitlines`, it does not break at the separators that a JSON string may hold.
    """
    ending = "\n" if "\n" in text else "\r"
    start = 0
    while start < len(text):
        watch(start / len(text))
        end = text.find(ending, start + _PIECE) + 1 or len(text)
        yield from map(str.strip, text[start:end].removesuffix(ending).split(ending))
        start = end


def from_json(text: str | bytes) -> Any:
    """Return what the JSON holds, or None if it is not JSON."""
    try:
        try:
            return msgspec.json.decode(text)
        # JavaScript writes the half of an emoji that a cut leaves, which msgspec refuses.
        except ValueError:
            return json.loads(text)
    except (ValueError, RecursionError):
        return None


def text_in(value: object) -> str:
    """Return a JSON field that ought to be a string, or else an empty one."""
    return value if isinstance(value, str) else ""


def time_of_day(stamp: str) -> str:
    """Return the time in a stamp, or nothing.

    It is `20:10` for `Today at 8:10 PM`, which a later copy may give as `01/03/2025 20:10`.
    """
    if not (clock := _CLOCK.search(stamp)):
        return ""
    hour = int(clock[1]) % 12 + (12 if clock[3] in "pP" else 0) if clock[3] else int(clock[1])
    return f"{hour}:{clock[2]}"


def size_in(classes: Iterable[str]) -> int | None:
    """Return the size of die that an HTML element's classes give, such as 20 for `d20`."""
    return next((int(size[1]) for size in map(_SIZE_CLASS.fullmatch, classes) if size), None)


class HtmlListener(Protocol):
    """A listener hears of elements and text as lxml meets them. Every element that starts also ends."""

    def start(self, tag: str, attributes: dict[str, str]) -> None: ...
    def end(self, tag: str) -> None: ...
    def data(self, text: str) -> None: ...
    def close(self) -> None: ...


class HtmlScanner:
    """A scanner reads HTML and builds no tree. It can be used again, which is quicker than making another."""

    def __init__(self, listener: HtmlListener) -> None:
        from lxml import etree

        # Without huge_tree, lxml gives up without a word at a long attribute or deep nesting.
        self._parser = etree.HTMLParser(target=listener, encoding="utf-8", huge_tree=True)

    def scan(self, html: str, watch: Watch = unwatched) -> None:
        # The older libxml2 in lxml for Windows stops at a null or at the page's end, though more may follow.
        html = _PAGE_END.sub("", html.replace("\0", "\ufffd"))
        for start in range(0, len(html), _PIECE):
            watch(start / len(html))
            self._parser.feed(html[start : start + _PIECE].encode(errors="replace"))
        if html:
            self._parser.close()


NAMELESS = "no name given"


class Speaker(NamedTuple):
    """This is who sent a message.

    `name` is empty where the log gives none. `account` is the id of the user behind a character.
    """

    name: str = ""
    account: str = ""


@dataclass(frozen=True, eq=False)
class TabletopLog:
    """This holds the dice of a log.

    `program` fits “Read 602 rolls of a d20 from …”, and `notes` say what was left out and why.
    """

    program: str
    notes: tuple[str, ...] = ()
    _speakers: tuple[Speaker, ...] = field(default=(), repr=False)
    _rolls: NDArray[np.void] = field(default_factory=lambda: np.empty(0, _ROLL_TYPE), repr=False)
    _tallies: dict[int, tuple[int, ...]] = field(default_factory=dict, repr=False)
    """A log that has counts in place of rolls has them here, by size."""
    _unread: dict[int | None, int] = field(default_factory=dict, repr=False)

    def unread(self, sides: int | None = None) -> int:
        """Return how many dice look thrown but were not read: all, or those that may be of one size."""
        return sum(dice for size, dice in self._unread.items() if sides is None or size in (sides, None))

    @cached_property
    def players(self) -> tuple[str, ...]:
        """Return the players, with most rolls first. Names that differ only in case are one player."""
        spellings: dict[str, str] = {}
        rolls: Counter[str] = Counter()
        for speaker, count in zip(self._speakers, np.bincount(self._rolls["speaker"]).tolist(), strict=True):
            if speaker.name:
                rolls[spellings.setdefault(speaker.name.casefold(), speaker.name)] += count
        return tuple(name for name, _ in rolls.most_common())

    @property
    def rollers(self) -> tuple[str, ...]:
        """Return the players, and a name for the rolls that have none, so that no roll is lost apart."""
        has_nameless = self.players and not all(speaker.name for speaker in self._speakers)
        return (*self.players, NAMELESS) if has_nameless else self.players

    @cached_property
    def _speakers_called(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, speaker in enumerate(self._speakers):
            for name in filter(None, (speaker.name or NAMELESS, speaker.account)):
                numbers.setdefault(name.casefold(), []).append(number)
        return numbers

    def _rolls_of(self, player: str | None) -> NDArray[np.void]:
        if player is None:
            return self._rolls
        name = " ".join(player.split()).casefold()
        if name in self._speakers_called:
            return self._rolls[np.isin(self._rolls["speaker"], self._speakers_called[name])]
        if not self.players:
            raise FileError("It does not say who rolled, so no player can be chosen.")
        names = listed([quoted(name) for name in self.players], most=_MOST_LISTED)
        raise FileError(f"It has no rolls by {quoted(player)}. It has rolls by {names}.")

    def sizes(self, player: str | None = None) -> tuple[int, ...]:
        """Return the numbers of sides, most rolled first. Of two that tie, the larger is first."""
        rolls = dict(enumerate(np.bincount(self._rolls_of(player)["sides"]).tolist()))
        rolls |= {sides: sum(counts) for sides, counts in self._tallies.items()}
        return tuple(sorted(filter(rolls.get, rolls), key=lambda sides: (-rolls[sides], -sides)))

    def _chosen(self, sides: int, player: str | None) -> NDArray[np.void]:
        if sides not in (sizes := self.sizes(player)):
            whose = "" if player is None else f" by {quoted(player)}"
            there_are = listed([f"d{size}" for size in sizes], most=_MOST_LISTED)
            raise FileError(f"It has no rolls of a d{sides}{whose}, only of {there_are}.")
        rolls = self._rolls_of(player)
        return rolls[np.flatnonzero(rolls["sides"] == sides)]

    def record(self, sides: int, player: str | None = None) -> Record:
        """Return the rolls of one size, oldest first, by everyone or by one player."""
        rolls = self._chosen(sides, player)
        die = standard_die(f"d{sides}")
        if self._tallies:
            return Record(die, tally=self._tallies[sides])
        return Record(die, positions=rolls["value"] - 1)

    @cached_property
    def personal_dice(self) -> int:
        """Return how many dice there are if each player's are apart. Any of them may look odd by chance."""
        return sum(len(self.sizes(player)) for player in self.rollers)

    def rolls(self, sides: int | None = None) -> int:
        return sum(self.record(size).n for size in self.sizes() if sides in (size, None))

    @property
    def main_size(self) -> int:
        """Return the size that luck is asked about: the d20, unless it is seldom rolled."""
        most_rolled = self.sizes()[0]
        return 20 if 4 * self.rolls(20) >= self.rolls(most_rolled) else most_rolled

    def luck(self, sides: int, tolerance: float = USUAL_TOLERANCE) -> LuckTable:
        """Return the table of luck, in which each player's die has the verdict that it has by itself."""
        records = {name: self.record(sides, name) for name in self.players if sides in self.sizes(name)}
        among = self.personal_dice if records else len(self.sizes())
        table = luck_table(records or {"Everyone": self.record(sides)}, among, tolerance)
        return replace(table, unread=self.unread(sides), notes=self.notes)

    def keys(self, sides: int, player: str | None = None) -> Keys:
        """Return a key for each roll of that record, for `Logbook.add_new`."""
        rolls = self._chosen(sides, player)
        return tally_keys(self._tallies[sides]) if self._tallies else np.array(rolls["key"], dtype=np.uint64)


class Reason(Enum):
    """Each reason ends the sentence “Left out 3 dice …”."""

    NO_NUMBERS = "with symbols in place of numbers, such as Fate dice and coins"
    ALTERED = "from compounding (!!) or penetrating (!p) rolls, which alter the numbers shown"
    TABLE = "rolled on a table, which has no size"
    UNKNOWN_SIZE = "whose size cannot be told from the formula"
    ODD_SIZE = "of a size that dicelab does not have, such as d1 or d1000"
    IMPOSSIBLE = "from rolls that show something other than a face of their die"
    ONLY_TOTAL = "of which only a total or the kept die is shown, as with 2d6 or 2d20kh"
    INCOMPLETE = "from rolls that do not list each of their dice"
    TENS = "from d% rolls, which show only the tens"
    QUOTED = "that a person typed or quoted"
    REPLACED = "that a later edit of the message replaced"
    CONTRADICTED = "shown in the text of a message whose own rolls say otherwise"
    UNREAD = "from what looks like a roll, in a form that dicelab cannot read"
    OMITTED = "from results that Avrae omitted, to keep its message short"
    SHOWN_AGAIN = "that a sheet shows for a second time"


# These were ordinary dice, and the log is not whole without them.
_NOT_READ = (
    Reason.UNKNOWN_SIZE,
    Reason.IMPOSSIBLE,
    Reason.ONLY_TOTAL,
    Reason.INCOMPLETE,
    Reason.UNREAD,
)


class RolledTerm(NamedTuple):
    """These dice of one size were thrown together."""

    sides: int
    values: tuple[int, ...]


class LeftOut(NamedTuple):
    reason: Reason
    dice: int
    sides: int | None = None
    values: tuple[int, ...] = ()
    """Dice that are shown again have their values, as they hold a place in the keys of later ones."""


Finding = RolledTerm | LeftOut


def is_known_size(sides: int) -> bool:
    return 2 <= sides <= limits.MAX_FACES // (1 + sides % 2)


def whole(shown: object) -> int | None:
    """Return a whole number from JSON or from the page, or None if it is none."""
    if isinstance(shown, str):
        shown = shown.strip()
        return int(shown) if shown.isascii() and shown.isdigit() and len(shown) < 16 else None
    if isinstance(shown, float) and shown.is_integer():
        return int(shown)
    return shown if type(shown) is int else None


def term(sides: int | None, shown: Sequence[object]) -> Finding:
    """Return dice of one size, or leave them all out.

    To keep just the possible numbers of an altered roll would favour some faces.
    """
    if sides is None:
        return LeftOut(Reason.UNKNOWN_SIZE, len(shown))
    if not is_known_size(sides):
        return LeftOut(Reason.ODD_SIZE, len(shown))
    values = tuple(value for value in map(whole, shown) if value is not None and 1 <= value <= sides)
    is_possible = len(values) == len(shown)
    return RolledTerm(sides, values) if is_possible else LeftOut(Reason.IMPOSSIBLE, len(shown), sides)


def dice_in(findings: Iterable[Finding]) -> list[tuple[int, int]]:
    """Return the size and value of each die that counts."""
    return [
        (found.sides, value) for found in findings if isinstance(found, RolledTerm) for value in found.values
    ]


def check_size(dice: int) -> None:
    if dice > limits.MAX_ROLL_FILE_CELLS:
        raise LimitError(f"It has over {limits.MAX_ROLL_FILE_CELLS:,} dice, which is the limit. Split it up.")


def left_out_note(reason: Reason, dice: int) -> str:
    return f"Left out {counted(dice, 'die', 'dice')} {reason.value}."


def no_dice(program: str, notes: Iterable[str]) -> FileError:
    return FileError(" ".join([f"It is {program}, with no dice in it that can be counted.", *notes]))


@lru_cache(maxsize=1024)
def _tidied(speaker: Speaker) -> Speaker:
    """Return the speaker without the half characters of JSON, which could be neither printed nor saved."""
    return Speaker._make(" ".join(name.encode(errors="replace").decode().split()) for name in speaker)


class Gathering:
    """A gathering takes a log's messages, oldest first."""

    def __init__(self, program: str) -> None:
        self.program = program
        self.notes: list[str] = []
        self._left_out: Counter[Reason] = Counter()
        self._speakers: dict[Speaker, int] = {}
        self._columns = {"speaker": array("I"), "sides": array("B"), "value": array("B"), "key": array("Q")}
        self._identities: set[str] = set()
        self._looks: Counter[int] = Counter()
        self._unnamed = 0
        self._unread: Counter[int | None] = Counter()

    def add_unread(self, rolls: int) -> None:
        """Count rolls of which nothing could be read. Each had a die at least."""
        if rolls:
            self._unread[None] += rolls
            self.notes.append(f"Left out {counted(rolls, 'roll')} that could not be read.")

    def _count_left_out(self, findings: list[Finding]) -> None:
        for found in findings:
            if isinstance(found, LeftOut):
                self._left_out[found.reason] += found.dice
                self._unread[found.sides] += found.dice * (found.reason in _NOT_READ)

    def _append(self, speaker: Speaker, sides: int, value: int, key: int) -> None:
        columns = self._columns
        columns["speaker"].append(self._speakers.setdefault(speaker, len(self._speakers)))
        columns["sides"].append(sides)
        columns["value"].append(value)
        columns["key"].append(key)
        self._unnamed += not speaker.name
        check_size(len(columns["key"]))

    def add(self, identity: str, speaker: Speaker, findings: list[Finding]) -> None:
        """Add a message that its `identity` tells from all others.

        If it comes again, it is the same message.
        """
        if not findings or identity in self._identities:
            return
        self._identities.add(identity)
        self._count_left_out(findings)
        speaker = _tidied(speaker)
        repeats: dict[tuple[int, int], int] = {}
        for die in dice_in(findings):
            repeats[die] = repeats.get(die, -1) + 1
            self._append(speaker, *die, identity_key(identity, *die, repeats[die]))

    def add_by_look(
        self, time_of_day: str, speaker: Speaker, findings: list[Finding], text: str = "", series: str = ""
    ) -> None:
        """Add a message with no id or date. Its time, if it has one, and its `text` help to know it again.

        The rolls of each `series` are lined up with an earlier import by themselves.
        """
        self._count_left_out(findings)
        speaker = _tidied(speaker)
        for place, (found, value) in enumerate((one, value) for one in findings for value in one.values):
            key = look_key(time_of_day, speaker.name + series, f"{text} {place} {found.sides} {value}")
            if isinstance(found, RolledTerm):
                self._append(speaker, found.sides, value, repeated(key, self._looks[key]))
            self._looks[key] += 1

    def finished(self) -> TabletopLog:
        notes = [left_out_note(reason, dice) for reason, dice in self._left_out.most_common() if dice]
        notes += self.notes
        rolls = np.empty(len(self._columns["key"]), _ROLL_TYPE)
        if not len(rolls):
            raise no_dice(self.program, notes)
        for name, column in self._columns.items():
            rolls[name] = column
        if 0 < self._unnamed < len(rolls):
            dice = counted(self._unnamed, "die", "dice")
            notes.append(f"It does not say who threw {dice}, counted for everyone but for no one player.")
        return TabletopLog(self.program, tuple(notes), tuple(self._speakers), rolls, _unread=self._unread)
