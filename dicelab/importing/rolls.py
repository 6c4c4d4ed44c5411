"""From a file or a pasted text to a record of rolls, with an account of how it was read.

A tabletop's log gives the dice that were asked for. Anything else is a table, which `sheets` reads.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from dicelab.core import limits
from dicelab.core.die import FUDGE_VALUES, Die, size_name
from dicelab.core.errors import DiceError, FileError, LimitError
from dicelab.core.limits import chosen
from dicelab.core.text import abridged, counted, listed
from dicelab.fairness.luck import LuckTable
from dicelab.importing.sheets.cells import Cells
from dicelab.importing.sheets.choices import (
    LAYOUTS,
    Choices,
    ColumnRole,
    Imported,
    SeveralDiceError,
    UnclearError,
    about,
)
from dicelab.importing.sheets.columns import Found, NumberBlock, stated_sides
from dicelab.importing.sheets.finding import choosable, distinctly_named, find_each, find_one, roles_of
from dicelab.importing.sheets.number_block import find_body
from dicelab.importing.sheets.sizes import as_record, with_shared_dice
from dicelab.importing.sheets.text import signs_as_numbers, text_cells
from dicelab.importing.sheets.workbook import Workbook, is_workbook
from dicelab.importing.tabletop.formats import read_log
from dicelab.importing.tabletop.foundry import chat_of_world, read_world
from dicelab.importing.tabletop.log import TabletopLog, Watch, unwatched
from dicelab.store.files import PathLike, decode, display_name, read_bytes

# A log is not whole if so large a share of its dice, and at least so many, could not be read.
_MUCH_UNREAD, _FEWEST_UNREAD = 1 / 3, 5


def _check_suits_a_log(log: TabletopLog, choices: Choices) -> None:
    if choices.column or choices.layout or choices.from_zero:
        raise FileError(f"It is {log.program}, which has no columns or layout. Choose a die and a player.")
    if (die := choices.die) and die.values != tuple(range(1, die.sides + 1)):
        raise FileError(f"The dice in {log.program} count from 1, and this die does not.")
    _check_is_whole(log, die.sides if die else None, choices)


def _check_is_whole(log: TabletopLog, sides: int | None, choices: Choices) -> None:
    read, unread = log.rolls(sides), log.unread(sides)
    if read and unread >= max(_MUCH_UNREAD * (read + unread), _FEWEST_UNREAD) and not choices.skip_text:
        which = f" that may be d{sides}s" if sides else ""
        cause = f"It is {log.program}, but only {read:,} of its {read + unread:,} dice{which} can be read."
        raise UnclearError(" ".join([cause, *log.notes]), "--skip-text, to go on with just those")


def _imported_from_log(
    log: TabletopLog, sides: int, player: str | None, choices: Choices, among: int
) -> Imported:
    record = log.record(sides, player)
    record = replace(record, die=choices.die) if choices.die else record
    name = next((known for known in log.players if known.casefold() == (player or "").casefold()), player)
    account = (
        f"Read {counted(record.n, 'roll')} of a d{sides}{f' by {name}' if name else ''} from {log.program}."
    )
    title = f"d{sides}, {name}" if name else f"d{sides}"
    keys = log.keys(sides, player)
    return Imported(record, "log", account, log.notes, title, keys, among, unread=log.unread(sides))


def _each_die_in_log(log: TabletopLog, choices: Choices) -> tuple[Imported, ...]:
    _check_suits_a_log(log, choices)
    is_personal = choices.is_by_player or choices.player is not None
    if choices.is_by_player and choices.player is None and not log.players:
        raise FileError("It does not say who rolled, so no player can be chosen.")
    players = list(log.rollers) if choices.is_by_player and choices.player is None else [choices.player]
    pairs = [(sides, player) for player in players for sides in log.sizes(player)]
    among = log.personal_dice if is_personal else len(pairs)
    if die := choices.die:
        # With no such dice, the log's own refusal says which there are.
        pairs = [pair for pair in pairs if pair[0] == die.sides] or [(die.sides, choices.player)]
    return tuple(_imported_from_log(log, sides, player, choices, max(among, 1)) for sides, player in pairs)


def _only_die_in_log(log: TabletopLog, choices: Choices) -> Imported:
    first, *others = _each_die_in_log(log, choices)
    if others:
        sizes = list(dict.fromkeys(f"d{one.record.die.sides}" for one in (first, *others)))
        raise SeveralDiceError(
            f"It is {log.program}, with rolls of {listed(sizes, most=12)}.",
            f"--die {sizes[0]} for one size, or --all to read each by itself",
        )
    return first


def _imported_from_table(found: Found, choices: Choices, shared: Die | None = None) -> Imported:
    notes = list(found.notes)
    record = as_record(found, choices, notes, shared)
    rolls = f"{counted(record.n, 'roll')} of a {size_name(record.die.values)}"
    how = {"rolls": rolls, "digits": f"{rolls}, one for each digit", "tally": f"a tally of {rolls}"}
    account = how.get(found.layout, f"the counts of {rolls}, in the order of its faces")
    account = f"Read {account}{found.source}."
    return Imported(record, found.layout, account, tuple(notes), found.name, is_pooled=found.is_pooled)


def _for_a_table(choices: Choices) -> Choices:
    """Return the choices for a table, where a player is a column, or a name beside the rolls."""
    if choices.player is not None and choices.column is not None:
        raise FileError("It is a table, so choose a player or a column, and not both.")
    return choices if choices.player is None else replace(choices, column=choices.player)


class RollReader:
    """This reads one source, as often as the choices change. `columns` and `sheets` are what can be chosen.

    `watch` is told how much of a tabletop's `log` has been read, and may raise to cancel that.
    """

    def __init__(self, source: bytes | str) -> None:
        self._source = source
        self._parsed: dict[tuple[str | None, bool], tuple[Cells, list[str]]] = {}
        self._workbook: Workbook | None = None
        self._last: tuple[NumberBlock, Choices] | None = None
        self.columns: list[str] = []
        self.sheets: list[str] = []
        self.log: TabletopLog | None = None
        self.watch: Watch = unwatched
        self._may_be_log = True
        self._chat: Path | None = None

    @classmethod
    def of_file(cls, path: PathLike) -> "RollReader":
        if chat := chat_of_world(path):
            reader = cls("")
            reader._chat = chat
            return reader
        return cls(read_bytes(path, limits.MAX_ROLL_FILE_BYTES))

    def opening(self, lines: int = 8) -> str:
        """Return the first few lines, to show what the file is like."""
        start = self._source[:2000]
        if isinstance(start, bytes) and is_workbook(start):
            return "(a workbook)"
        text = (start if isinstance(start, str) else decode(start)).expandtabs(4)
        printable = ("".join(filter(str.isprintable, line)) for line in text.splitlines()[:lines])
        return "\n".join(abridged(line, 48) for line in printable)

    def _open(self, choices: Choices) -> None:
        """Check the source and the choices, and learn which sheets there are."""
        source, self.columns, self._last = self._source, [], None
        if choices.layout is not None:
            chosen("layout", choices.layout, LAYOUTS)
        if len(source) > limits.MAX_ROLL_FILE_BYTES:
            raise LimitError(f"It is over the limit of {limits.MAX_ROLL_FILE_BYTES:,} bytes.")
        if isinstance(source, bytes) and is_workbook(source):
            self._workbook = self._workbook or Workbook(source)
            self.sheets = list(self._workbook.with_numbers)
        elif choices.sheet is not None:
            raise FileError("It is not a workbook, so it has no sheets to choose from.")
        elif self._may_be_log:
            self.log = read_world(self._chat, self.watch) if self._chat else read_log(self._text, self.watch)
            self._may_be_log = False

    @cached_property
    def _text(self) -> str:
        source = self._source
        text = (source if isinstance(source, str) else decode(source)).rstrip("\0")
        if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
            raise FileError("It is not text, CSV or a workbook.")
        return text

    def _cells(self, sheet: str | None, has_signs: bool, notes: list[str]) -> Cells:
        if self._workbook:
            return self._workbook.cells(sheet, notes, has_signs)
        return text_cells(signs_as_numbers(self._text) if has_signs else self._text, notes)

    def _body(self, choices: Choices) -> tuple[NumberBlock, list[str]]:
        key = choices.sheet, choices.die is not None and choices.die.values == FUDGE_VALUES
        if key not in self._parsed:
            notes: list[str] = []
            self._parsed = {key: (self._cells(*key, notes), notes)}
        cells, notes = self._parsed[key]
        notes = list(notes)
        body = find_body(cells, choices, notes)
        self._last = body, choices
        self.columns = choosable(body)
        # A sheet called “Blue d20” says what a title would.
        if self._workbook and not stated_sides(body.title):
            sheet = self._workbook.name_of(choices.sheet)
            body = replace(body, title=sheet) if stated_sides(sheet, self.sheets) else body
        return body, notes

    def read(self, choices: Choices) -> Imported:
        """Return the file as one die. Raise `SeveralDiceError` if it may hold more."""
        self._open(choices)
        if self.log:
            return _only_die_in_log(self.log, choices)
        body, notes = self._body(choices := _for_a_table(choices))
        return _imported_from_table(find_one(body, choices, notes), choices)

    def read_all(self, choices: Choices) -> tuple[Imported, ...]:
        """Return each die, column or pupil in the file, and in every sheet unless one is chosen."""
        self._open(choices)
        if self.log:
            return _each_die_in_log(self.log, choices)
        choices = _for_a_table(choices)
        if choices.sheet is None and len(self.sheets) > 1:
            try:
                lots = [lot for sheet in self.sheets for lot in self._lots_of_sheet(sheet, choices)]
            finally:
                # Each sheet has columns of its own.
                self._last = None
        else:
            body, notes = self._body(choices)
            lots = find_each(body, choices, notes)
        imported = []
        for lot, die, from_zero in with_shared_dice(distinctly_named(lots), choices):
            with about(lot.name if len(lots) > 1 else ""):
                imported.append(_imported_from_table(lot, replace(choices, from_zero=from_zero), die))
        return tuple(imported)

    def luck(self, choices: Choices, tolerance: float) -> LuckTable:
        """Return a log's table of luck, for the chosen die or else its main one."""
        self._open(choices)
        if self.log is None:
            raise FileError("It is no log of Roll20, Foundry or Avrae, so it has no table of luck.")
        _check_suits_a_log(self.log, choices)
        sides = choices.die.sides if choices.die else self.log.main_size
        _check_is_whole(self.log, sides, choices)
        return self.log.luck(sides, tolerance)

    def roles(self) -> tuple[ColumnRole, ...]:
        """Return the role of each column in the last reading, if that was of one table."""
        return roles_of(*self._last) if self._last else ()

    def holds_several(self) -> bool:
        """Return whether the file is a tabletop's log, or plainly has more than one die."""
        return isinstance(self._refusal(Choices()), SeveralDiceError) or self.log is not None

    def rules_out(self, die: Die) -> bool:
        """Return whether the file is refused as rolls of this die, for a cause that lies in the die."""
        refusal = self._refusal(Choices(die))
        if refusal is None or isinstance(refusal, UnclearError):
            return False
        return str(refusal) != str(self._refusal(Choices()))

    def _refusal(self, choices: Choices) -> DiceError | None:
        try:
            self.read(choices)
        except DiceError as error:
            return error
        return None

    def _lots_of_sheet(self, sheet: str, choices: Choices) -> list[Found]:
        with about(sheet):
            body, notes = self._body(replace(choices, sheet=sheet))
            lots = find_each(body, choices, notes)
        return [replace(lot, name=f"{sheet}: {lot.name}" if len(lots) > 1 else sheet) for lot in lots]


@contextmanager
def naming_the_file(path: PathLike) -> Iterator[None]:
    """Put the name of the file in front of any refusal."""
    try:
        yield
    except UnclearError as error:
        raise type(error)(f"Cannot read {display_name(path)} yet. {error.cause}", error.option) from error
    except DiceError as error:
        raise type(error)(f"Cannot read {display_name(path)}. {error}") from error
