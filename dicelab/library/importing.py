"""Real rolls from files."""

from collections.abc import Sequence
from dataclasses import replace

from dicelab.fairness.luck import LuckTable, PlayerLuck
from dicelab.fairness.verdict import USUAL_TOLERANCE, parse_tolerance
from dicelab.importing.rolls import RollReader, naming_the_file
from dicelab.importing.sheets.choices import Choices, Imported
from dicelab.library import fairness  # noqa: F401  An import holds a record, which shows itself.
from dicelab.library.arguments import checked_path
from dicelab.library.dice import DieLike, get_die
from dicelab.library.notebook import show
from dicelab.store.files import PathLike

__all__ = ["Imported", "LuckTable", "PlayerLuck", "read_all_rolls", "read_luck", "read_rolls"]


def read_rolls(
    path: PathLike,
    die: DieLike | None = None,
    *,
    column: str | Sequence[str] | None = None,
    layout: str | None = None,
    sheet: str | None = None,
    skip_text: bool = False,
    from_zero: bool = False,
    skip_impossible: bool = False,
    player: str | None = None,
) -> Imported:
    """Read real rolls or a tally. Returns the `record`, and how it was read. What is ambiguous is refused.

    path: text, CSV, TSV, xlsx, xls or ods; or the log of a virtual tabletop.
    die: a `Die`, its name or its file's path; by default it is worked out from the file. In a log,
        it picks the dice of its size.
    column, sheet: which one to read, by its name. A column may be its number, `all`, or a list to pool.
    layout: `rolls`, `tally`, `counts` or `digits`.
    skip_text: whether to pass over entries that are not numbers, or a log's many unread rolls.
    from_zero: whether the file counts the faces from 0.
    skip_impossible: whether to pass over rolls that the die cannot show, if under one in a hundred.
    player: whose rolls to read; by default everyone's.

    >>> import dicelab
    >>> dicelab.save_rolls(dicelab.record("d4", [4, 1, 4]), "d4.csv")
    >>> read_rolls("d4.csv", "d4").record.counts
    (1, 0, 0, 2)
    """
    reader = RollReader.of_file(checked_path(path))
    choices = as_choices(die, column, layout, sheet, skip_text, from_zero, skip_impossible, player)
    with naming_the_file(path):
        return reader.read(choices)


def read_all_rolls(
    path: PathLike,
    die: DieLike | None = None,
    *,
    column: str | Sequence[str] | None = None,
    layout: str | None = None,
    sheet: str | None = None,
    skip_text: bool = False,
    from_zero: bool = False,
    skip_impossible: bool = False,
    player: str | None = None,
    by_player: bool = False,
) -> tuple[Imported, ...]:
    """Read each die, column or pupil in a file, or each size of die in a log. Each has its `name`.

    path, die, column, layout, sheet, skip_text, from_zero, skip_impossible, player: as for `read_rolls`.
    by_player: whether each player's dice in a log are dice of their own.

    >>> import pathlib
    >>> _ = pathlib.Path("two.csv").write_text("Red d4,Blue d6\\n1,6\\n4,2\\n4,5\\n")
    >>> [(one.name, one.record.die.sides) for one in read_all_rolls("two.csv")]
    [('Red d4', 4), ('Blue d6', 6)]
    """
    reader = RollReader.of_file(checked_path(path))
    choices = as_choices(die, column, layout, sheet, skip_text, from_zero, skip_impossible, player)
    with naming_the_file(path):
        return reader.read_all(replace(choices, is_by_player=bool(by_player)))


def read_luck(
    path: PathLike,
    die: DieLike | None = None,
    *,
    tolerance: float | str = USUAL_TOLERANCE,
    skip_text: bool = False,
) -> LuckTable:
    """Read a tabletop's log. Returns each player's luck, and whether any of it is more than luck.

    path: the log of a virtual tabletop.
    die: picks the dice of its size; by default the d20, unless it is seldom rolled.
    tolerance: as for `judge`.
    skip_text: whether to go on if many of the log's rolls cannot be read.

    >>> import pathlib
    >>> _ = pathlib.Path("chat.txt").write_text("@Red\\nResult: 2d20kh1 (3, 8)\\nTotal: 8")
    >>> [(player.name, player.rolls, player.mean) for player in read_luck("chat.txt").players]
    [('Red', 2, 5.5)]
    """
    reader, allowed = RollReader.of_file(checked_path(path)), parse_tolerance(tolerance)
    choices = Choices(None if die is None else get_die(die), skip_text=skip_text)
    with naming_the_file(path):
        return reader.luck(choices, allowed)


def as_choices(
    die: DieLike | None,
    column: str | Sequence[str] | None,
    layout: str | None,
    sheet: str | None,
    skip_text: bool,
    from_zero: bool,
    skip_impossible: bool,
    player: str | None,
) -> Choices:
    sheet, player = (None if name is None else str(name) for name in (sheet, player))
    given = column if isinstance(column, list | tuple) else [] if column is None else [column]
    names = tuple(dict.fromkeys(map(str, given)))
    columns = names[0] if len(names) == 1 else names or None
    known = None if die is None else get_die(die)
    return Choices(known, columns, layout, sheet, skip_text, from_zero, skip_impossible, player)


show(LuckTable, lambda luck: luck.headline)
show(PlayerLuck, lambda one: f"{one.name} · mean {one.mean:.2f} · more than luck? {one.answer}")
show(Imported, lambda imported: " ".join([imported.account, *imported.notes]))
