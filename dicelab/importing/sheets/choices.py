"""What the user can settle about a file, the refusal that asks for it, and what came of reading it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dicelab.core.die import Die
from dicelab.core.errors import FileError, quoted
from dicelab.fairness.record import Record
from dicelab.store.logbook.overlap import Keys

ALL_COLUMNS = "all"
LAYOUTS = {
    "rolls": "One number for each roll",
    "tally": "A tally of faces and counts",
    "counts": "Counts alone, in face order",
    "digits": "One digit for each roll",
}
Role = Literal["rolls", "counts", "faces", "name", "ignored"]
Readings = Mapping[str, tuple[str, str]]
"""Each likely reading of a file, in words, has the field of `Choices` and the value that give it."""


class ColumnRole(NamedTuple):
    position: int
    heading: str
    sample: tuple[str, ...]
    role: Role


@dataclass(frozen=True)
class Choices:
    """These are the user's choices for a file.

    Whatever is left out is worked out from the file, where that is safe.
    """

    die: Die | None = None
    column: str | tuple[str, ...] | None = None
    """This is a column or a name beside the rolls, or several to pool."""
    layout: str | None = None
    sheet: str | None = None
    skip_text: bool = False
    from_zero: bool = False
    skip_impossible: bool = False
    """Rolls that the `die` cannot show are left out, if they are under one in a hundred."""
    player: str | None = None
    is_by_player: bool = False
    """Each player's dice in a tabletop's log are dice of their own."""
    roles: tuple[ColumnRole, ...] = ()
    """If these are given, no column's role is worked out."""

    @property
    def chosen(self) -> tuple[str, ...]:
        """Return the columns and names that were asked for one by one."""
        if self.column in (None, ALL_COLUMNS):
            return ()
        return (self.column,) if isinstance(self.column, str) else self.column or ()

    @property
    def wanted(self) -> tuple[str, ...]:
        """Return what is known to hold the numbers to read."""
        return self.chosen or tuple(one.heading for one in self.roles if one.role in ("rolls", "counts"))


class UnclearError(FileError):
    """The file can be read in more than one way. `option` is how the command line settles it."""

    def __init__(self, cause: str, option: str, readings: Readings | None = None) -> None:
        super().__init__(f"{cause} Settle it with {option}.")
        self.cause, self.option, self.readings = cause, option, readings or {}


def which_layout(cause: str, *layouts: str) -> UnclearError:
    options = " or ".join(f"--layout {layout}" for layout in layouts)
    return UnclearError(cause, options, {LAYOUTS[layout]: ("layout", layout) for layout in layouts})


class SeveralDiceError(UnclearError):
    """The file may hold several dice, which `RollReader.read_all` reads one by one."""


def several_dice(cause: str, choosing: str, can_pool: bool = False) -> SeveralDiceError:
    pooling = f", --column {ALL_COLUMNS} to pool them" if can_pool else ""
    readings = {"Pool them": ("column", ALL_COLUMNS)} if can_pool else {}
    return SeveralDiceError(cause, f"{choosing}{pooling}, or --all to read each by itself", readings)


@contextmanager
def about(name: str) -> Iterator[None]:
    """Say in a refusal which of several dice or sheets it is about."""
    opening = f"In {quoted(name)}: " if name else ""
    try:
        yield
    except UnclearError as error:
        raise type(error)(opening + error.cause, error.option, error.readings) from error
    except FileError as error:
        raise type(error)(f"{opening}{error}") from error


@dataclass(frozen=True, eq=False)
class Imported:
    """These are one die's rolls from a file.

    `account` says in a sentence how the file was read, and `notes` what was assumed or left out.

    `name` is the die's heading or name, where each die in a file is read by itself. Rolls from a tabletop's
    log have `keys`, for `Logbook.add_new`, and are of one die `among` so many that could have been picked.
    """

    record: Record
    layout: str
    account: str
    notes: tuple[str, ...]
    name: str = ""
    keys: Keys | None = field(default=None, repr=False)
    among: int = 1
    is_pooled: bool = False
    """The rolls are those of several columns or players of a table, taken together."""
    unread: int = 0
    """So many dice of a tabletop's log could not be read, and may have been of this size."""
