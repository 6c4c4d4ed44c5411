"""The columns that hold rolls, and a column of names that says whose each row is, or of which die.

Indices, times and totals are left aside.
"""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from dicelab.core.die import Die
from dicelab.core.errors import FileError, quoted
from dicelab.core.text import listed
from dicelab.importing.sheets.cells import CellKind, Cells, Ints, check_amount, counts_up
from dicelab.importing.sheets.choices import Choices, UnclearError, which_layout
from dicelab.importing.sheets.columns import (
    ASIDE,
    COUNT,
    IDENTITY,
    LIST,
    NUMBERED,
    PERSON,
    RESULT,
    THROW,
    TOTAL,
    Column,
    Found,
    NumberBlock,
    is_fractional,
    is_index,
    is_total,
    pick,
    stated_sides,
    wholes,
    without_slips,
    without_total,
)
from dicelab.importing.sheets.sizes import COMMON_SIDES, FAINT_ODDS, are_plainly_rolls
from dicelab.importing.sheets.text import COIN_NOTE

_ROLLED = f"{RESULT}|{THROW}|face|natural"
_NAMES_THE_DIE = re.compile(rf"({IDENTITY}|{PERSON})([ _](id|no\.?|number|name|type|size))?", re.I)
_LONGEST_STREAK = 20
_SAMPLE_CELLS = 2000
_MOST_NAMES = 130
_MOST_UNHEADED_NAMES = 60


def _is_aside(column: Column) -> bool:
    """Return whether the column is plainly no die's: it measures or numbers the rows, or never changes."""
    if NUMBERED.fullmatch(column.heading):
        return False
    is_constant = len(column.cells) >= _LONGEST_STREAK and np.ptp(column.cells.numbers) == 0
    return bool(is_fractional(column) or is_index(column) or column.headed(ASIDE) or is_constant)


def _is_numbered_list(columns: list[Column]) -> bool:
    return len(columns) == 2 and not columns[0].heading and counts_up(columns[0].cells.numbers)


def _without_asides(columns: list[Column]) -> list[Column]:
    if _is_numbered_list(columns):
        return columns[1:]
    # If nothing else is left, the refusal should be about what stands beside the index.
    kept = [c for c in columns if not _is_aside(c)] or [c for c in columns if not is_index(c)]
    return without_total(kept or columns)


def _is_list(body: NumberBlock) -> bool:
    is_short = body.cells.rows[-1] - body.cells.rows[0] < 2 and not body.headings
    return not body.columns or (is_short and not _is_numbered_list(body.columns))


def are_thrown_together(body: NumberBlock, kept: list[Column]) -> bool:
    return any(is_total(column, kept) for column in body.columns if column not in kept)


def _which_column(cause: str, likely: list[Column]) -> FileError:
    if not likely:
        return FileError(cause)
    readings = {f"The rolls are in {column.title}": ("column", column.name) for column in likely[:3]}
    return UnclearError(cause, f"--column {quoted(likely[0].name)}, if that holds the rolls", readings)


def roll_columns(body: NumberBlock, choices: Choices, notes: list[str]) -> list[Column]:
    """Return the columns that may hold rolls. There are none if the numbers are one long list."""
    columns = body.columns
    if choices.chosen:
        return pick(columns, choices.chosen)
    if _is_list(body):
        return []
    kept = _without_asides(columns)
    counts = [column for column in columns if column.headed(COUNT) and not is_index(column)]
    if counts and len(counts) < len(columns) and choices.layout is None:
        cause = f"Its {counts[0].title} looks like a tally's, but no column has each face just once."
        raise _which_column(cause, [c for c in kept if len(c.cells) > 2 * len(counts[0].cells)])
    if len(kept) > 1 and not are_thrown_together(body, kept):
        rolled = [column for column in kept if column.headed(rf"{_ROLLED}|die|dice|[dw]\d+")]
        if rolled and all(column.headed(_ROLLED) for column in rolled):
            kept = rolled if rolled[1:] or choices.column is None else kept
    if choices.layout != "counts" and all(column.headed(TOTAL) for column in kept):
        cause = f"Its {kept[0].title} holds totals, which do not show which faces came up."
        raise _which_column(cause, [c for c in body.labels if c.heading and LIST.match(c.cells.text(0))])
    if left_out := [column.title for column in columns if column not in kept]:
        notes.append(f"Left out {listed(left_out)}.")
    return kept


def _source(kept: list[Column], body: NumberBlock) -> str:
    if not kept:
        return ""
    if len(kept) == 1:
        return f" from {kept[0].title}" if len(body.columns) > 1 or kept[0].heading else ""
    named = listed([column.title for column in kept]) if body.headings and len(kept) < 4 else "all columns"
    return f" from {named}, row by row"


def _check_not_blank(body: NumberBlock, rolls: Cells) -> None:
    """Refuse a sheet that nobody has filled in, which holds only its faces or the numbers of its rows."""
    has_words = len(body.headings) > 1 or len(body.others) > 0 or len(body.footer) > 0
    if counts_up(rolls.numbers) and len(rolls) >= 4 and (has_words or len(body.columns) == 1):
        raise FileError(
            f"Its numbers only count up to {rolls.numbers[-1]:,}, with no rolls or counts beside them."
        )


def _check_counts_in_place(body: NumberBlock, counts: Cells) -> None:
    """Refuse a word among counts that go by their order.

    Leaving it out would give the rest to other faces.
    """
    sentences = body.sentences
    words = Cells.merged([body.words[np.isin(body.words.columns, counts.columns)], sentences])
    if len(words):
        line = words.row(words.rows[0])
        raise FileError(f"{line.place(0)} holds {quoted(line.joined())}, which is not a count.")


def rolls_in(body: NumberBlock, kept: list[Column], choices: Choices, notes: list[str]) -> Found:
    """Return the numbers of these columns as one die's, or all the numbers if there are no columns."""
    cells = body.cells[np.isin(body.cells.columns, [column.place for column in kept])] if kept else body.cells
    source, layout = _source(kept, body), choices.layout
    if kept and all(column.role == "counts" if column.role else column.headed(COUNT) for column in kept):
        layout = "counts" if choices.roles else layout or "counts"
    if layout == "counts":
        _check_counts_in_place(body, cells)
    if len(cells):
        cells = without_slips(body, cells, choices, notes)
    if not len(cells):
        raise FileError(f"It holds no rolls{source}.")
    if choices.layout is None and len(kept) <= 1 and not choices.wanted:
        _check_not_blank(body, cells)
    top = cells.row(cells.rows[0])
    if counts_up(top.numbers) and 4 < len(top) < len(cells) and not (body.headings or choices.chosen):
        notes.append(f"{cells.place(0)} counts up, so it was taken for headings.")
        cells = cells[len(top) :]
    layout = layout or _layout_of(cells, choices.die, _may_be_counts(body, kept, cells, choices.die, notes))
    if layout != "counts":
        return Found(layout, source, _as_digits(cells) if layout == "digits" else wholes(cells, "roll"))
    if len(kept) > 1 and body.headings:
        raise FileError("Several columns of counts can be pooled only beside a column of their faces.")
    _check_counts_in_place(body, cells)
    return Found(layout, source, None, wholes(cells, "count"))


def _digits_of(text: str) -> str:
    digits = text.removesuffix(".")
    return digits if digits.isdecimal() and digits.isascii() else ""


def _as_digits(cells: Cells) -> Cells:
    words, places = np.unique(cells.words, return_inverse=True)
    texts = [_digits_of(cells.spelled(word)) for word in words.tolist()]
    lengths = np.array(list(map(len, texts)))[places]
    if not lengths.all():
        at = int(lengths.argmin())
        raise FileError(f"{cells.place(at)} holds {quoted(cells.text(at))}, which is not a string of digits.")
    check_amount(int(lengths.sum()))
    characters = "".join(map(texts.__getitem__, places.tolist())).encode()
    digits = np.frombuffer(characters, np.uint8).astype(np.int64) - ord("0")
    each = cells[np.repeat(np.arange(len(cells)), lengths)]
    return replace(each, texts="0123456789", words=digits, numbers=digits)


def _may_be_counts(
    body: NumberBlock, kept: list[Column], cells: Cells, die: Die | None, notes: list[str]
) -> bool:
    """Return whether there is a number for each face of a die, and nothing shows that they are rolls."""
    sides = die.sides if die else stated_sides(body.title)
    if (
        len(cells) not in ((sides,) if sides else COMMON_SIDES)
        or kept[1:]
        or body.labels[1:]
        or COIN_NOTE in notes
    ):
        return False
    if any(column.role or column.headed(_ROLLED) for column in kept) or any(map(is_index, body.columns)):
        return False
    return not are_plainly_rolls(cells.numbers, len(cells), sides, 0 if body.headings else FAINT_ODDS)


def _layout_of(cells: Cells, die: Die | None, may_be_counts: bool) -> str:
    """Return whether a list of numbers is rolls, strings of one-digit rolls, or a count for each face."""
    sample = [cells.text(index) for index in range(min(len(cells), _SAMPLE_CELLS))]
    lengths = np.array([len(_digits_of(text)) for text in sample])
    too_long = 4 if die is None else 2 if die.values[-1] < 10 else 3 if die.sides == 10 else math.inf
    are_digits = (lengths >= too_long).mean() >= 0.5
    # Numbers of one and two digits mixed are a larger die's rolls.
    are_digits = are_digits and not (lengths.max() == 2 and (lengths[:-1] == 1).any())
    if len(cells) in ((die.sides,) if die else COMMON_SIDES) and lengths.max() < 8:
        digits = {int(digit) for digit in "".join(sample) if digit.isdecimal()}
        if are_digits and (die is None or digits <= {0, *die.values}):
            cause = f"Its {len(cells)} numbers may be counts, or strings of rolls."
            raise which_layout(cause, "counts", "digits")
        if die and np.isin(cells.numbers, (0, *die.values)).mean() < 0.5:
            return "counts"
    if may_be_counts and not are_digits:
        cause = f"Its {len(cells)} numbers may be a count for each face, or {len(cells)} rolls."
        raise which_layout(cause, "counts", "rolls")
    return "digits" if are_digits else "rolls"


@dataclass(frozen=True, eq=False)
class NameColumn:
    """A column of names. `rows` has the rows of each name, in order of first appearance."""

    column: Column
    rows: dict[str, Ints]

    @property
    def are_people(self) -> bool:
        """Return whether these are players, who take turns with one die as often as they bring their own."""
        return self.column.headed(PERSON) and not self.column.headed(IDENTITY)

    @property
    def are_all_different(self) -> bool:
        return len(self.rows) > len(self.column.cells) // 2 and self.column.role is None

    @property
    def cause(self) -> str:
        return f"Its {self.column.title} names several dice: {listed(list(map(quoted, self.rows)))}."

    def find(self, wanted: str) -> str | None:
        return next((name for name in self.rows if name.casefold() == wanted.strip().casefold()), None)

    def sides(self, name: str) -> int | None:
        if name.isdecimal() and self.column.headed("sides|size"):
            return stated_sides(f"d{name}")
        return stated_sides(name, self.rows)

    def check_complete(self, body: NumberBlock) -> None:
        is_named = np.isin(body.cells.rows, self.column.cells.rows)
        if not is_named.all():
            place = body.cells.place(int(is_named.argmin()))
            raise FileError(f"{place} has no name in {self.column.title}. Give every row one.")


def _grouped(column: Column) -> NameColumn | None:
    cells = column.cells
    words, firsts = np.unique(cells.words, return_index=True)
    if len(words) > 2 * _MOST_NAMES:
        return None
    spellings: dict[str, list[int]] = {}
    for word in words[np.argsort(firsts)].tolist():
        spellings.setdefault(cells.spelled(word).casefold(), []).append(word)
    rows = {cells.spelled(same[0]): cells.rows[np.isin(cells.words, same)] for same in spellings.values()}
    return NameColumn(column, rows) if 1 < len(rows) <= _MOST_NAMES else None


def find_names(body: NumberBlock) -> list[NameColumn]:
    """Return the columns that may name dice, the likeliest first."""
    if any(column.role for column in body.all_columns):
        if len(given := body.with_role("name")) > 1:
            raise FileError("Only one column can name the dice.")
        if given and len(np.unique(given[0].cells.words)) > _MOST_NAMES:
            raise FileError(f"Its {given[0].title} has over {_MOST_NAMES} names, which is the limit.")
        return [names for column in given if (names := _grouped(column))]
    candidates = [
        column
        for column in body.labels
        if column.headed(f"{IDENTITY}|{PERSON}")
        or (not column.heading and (column.cells.kinds == CellKind.TEXT).all())
    ]
    if any(
        column.headed(f"{RESULT}|{THROW}|face|{COUNT}") and not is_index(column) for column in body.columns
    ):
        candidates += [column for column in body.columns if _NAMES_THE_DIE.fullmatch(column.heading)]
    # A die's name says more than its owner's, and that more than a “Type of roll”.
    candidates.sort(key=lambda column: column.headed(f"{PERSON}|name") and not column.headed("die|dice"))
    candidates.sort(key=lambda column: not _NAMES_THE_DIE.fullmatch(column.heading))
    found = [names for column in candidates if (names := _grouped(column))]
    rows = len(np.unique(body.cells.rows)) if found else 0
    # Without a heading, a column with gaps holds notes.
    return [
        names
        for names in found
        if _NAMES_THE_DIE.fullmatch(names.column.heading)
        or (len(names.column.cells) >= rows and len(names.rows) <= _MOST_UNHEADED_NAMES)
    ]
