"""Recognises a tally, takes its counts, and checks them against its faces and totals."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dicelab.core import limits
from dicelab.core.errors import FileError, quoted
from dicelab.core.text import listed
from dicelab.importing.sheets.cells import CellKind, Cells, Ints, counts_up, rises
from dicelab.importing.sheets.choices import Choices, which_layout
from dicelab.importing.sheets.columns import (
    ASIDE,
    COUNT,
    DERIVED,
    FACE,
    INDEX,
    NUMBERED,
    RESULT,
    THROW,
    TOTAL,
    Column,
    Found,
    NumberBlock,
    is_fractional,
    is_index,
    pick,
    says,
    stated_sides,
    wholes,
    without_slips,
    without_total,
)
from dicelab.importing.sheets.number_block import with_points_dropped
from dicelab.importing.sheets.sizes import (
    COMMON_SIDES,
    FAINT_ODDS,
    LONGEST_DOUBTFUL_LIST,
    UNLIKELY,
    are_plainly_rolls,
    common_size,
    odds_of_counts,
)

_SHOWN = f"{FACE}|{RESULT}"
_ONE_ROLL = re.compile("roll|throw|toss|result", re.I)
_MOST_STRAY_FACES = 3
# Rolls look so much like counts about once in a thousand times.
_CERTAIN = math.log(1000)
_LIKELY = math.log(10)


def _check_total(footer: Cells, counts: Cells) -> None:
    total, footer = counts.numbers.sum(), with_points_dropped(footer)
    for row in np.unique(footer.rows):
        line = footer.row(row)
        stated = line[(line.kinds == CellKind.WHOLE) & ((line.columns == counts.columns[0]) | line.spaced)]
        if re.match("total|sum|gesamt", line.joined(), re.I) and len(stated) and total not in stated.numbers:
            claim = f"{stated.place(0)} gives a total of {stated.text(0)}"
            raise FileError(f"{claim}, but the counts add up to {total:,}.")


def _check_words(body: NumberBlock, key: Column, column: Column) -> None:
    """Refuse a word in place of a face or a count.

    Leaving it out would call a face unrolled, so no option does.
    """
    for own, partner, what in ((column, key, "count"), (key, column, "face")):
        words = body.words[(body.words.columns == own.place) & np.isin(body.words.rows, partner.cells.rows)]
        if len(words):
            raise FileError(f"{words.place(0)} holds {quoted(words.text(0))}, which is not a {what}.")


def _highest_face(faces: Cells, counts: Cells) -> int:
    """Return the highest face of this column's die. One list of faces may serve dice of several sizes."""
    last, size = int(faces.numbers.max()), common_size(int(faces.numbers[counts.numbers > 0].max(initial=1)))
    return size if size < last and (size / last) ** max(counts.numbers.sum(), 0) < UNLIKELY / 100 else last


def _counts_beside(body: NumberBlock, key: Column, column: Column, choices: Choices) -> tuple[Cells, Cells]:
    """Return the faces, and a count for each. A blank count is a 0 of the kind BLANK."""
    _check_words(body, key, column)
    counts, faces = wholes(column.cells, "count"), wholes(key.cells, "face")
    has_face = np.isin(counts.rows, faces.rows)
    strays, counts = counts[~has_face], counts[has_face]
    if len(strays) and (strays.numbers.tolist() != [counts.numbers.sum()] or not len(counts)):
        raise FileError(f"{strays.place(0)} has a count, {strays.text(0)}, but no face.")
    _check_total(body.footer, counts)
    blanks = faces[~np.isin(faces.rows, counts.rows)]
    blanks = replace(blanks, numbers=np.zeros_like(blanks.numbers), kinds=np.zeros_like(blanks.kinds))
    counts = Cells.merged([counts, blanks])
    sides = choices.die.values[-1] if choices.die else max(body.sides_of([column]), default=None)
    is_empty = counts.numbers == 0 if len(body.columns) > 2 else counts.kinds == CellKind.BLANK
    is_spare = is_empty & (faces.numbers > (sides or _highest_face(faces, counts)))
    return faces[~is_spare], counts[~is_spare]


def tally_in(body: NumberBlock, key: Column, kept: list[Column], choices: Choices, notes: list[str]) -> Found:
    """Return the counts of these columns as one die's."""
    pairs = [_counts_beside(body, key, column, choices) for column in kept]
    without_slips(body, Cells.merged([column.cells for column in kept]), choices, notes)
    faces, counts = (Cells.chained(parts) for parts in zip(*pairs, strict=True))
    where = listed([column.title for column in kept]) if len(kept) < 4 else f"{len(kept)} columns"
    return Found("tally", f", with faces in {key.title} and counts in {where}", faces, counts)


def _is_key(column: Column) -> bool:
    numbers = column.cells.numbers
    is_small = 2 <= len(numbers) <= limits.MAX_FACES + 1
    is_once_each = is_small and not is_fractional(column) and len(set(numbers.tolist())) == len(numbers)
    return is_once_each and not column.headed(f"{COUNT}|{TOTAL}")


def _is_complete(column: Column) -> bool:
    return counts_up(np.sort(column.cells.numbers))


def _headings_say_tally(key: Column, other: Column) -> bool | None:
    """Return whether the headings make these faces beside counts, or None if they do not say."""
    if is_fractional(other):
        return _is_complete(key) and not key.headed(INDEX)
    if other.headed(COUNT):
        return not is_index(other)
    if other.headed(f"{_SHOWN}|natural") or key.headed(f"{INDEX}|{ASIDE}") or NUMBERED.fullmatch(key.heading):
        return False
    if counts_up(other.cells.numbers) and other.headed(f"{THROW}|{INDEX}|number"):
        return False
    # A file that dicelab saved has a column for each die, after the number of the roll.
    if key.headed(THROW) and other.headed("die 1"):
        return False
    if key.headed(FACE) or says(key.cells.text(0), f"{FACE}|ones?|1s"):
        return True
    if key.headed(RESULT) and rises(key.cells.numbers):
        return True
    return False if _ONE_ROLL.fullmatch(other.heading) else None


def _may_be_faces(body: NumberBlock, key: Column, highest: int | None) -> bool:
    faces = key.cells.numbers
    if faces.max() > (highest + _MOST_STRAY_FACES if highest else limits.MAX_FACES):
        return False
    is_in_order = _is_complete(key) or rises(faces)
    if sum(not is_fractional(column) for column in body.columns) > 2:
        # Some column of a small grid is in order by chance, so it takes more.
        return key.place <= body.columns[0].place and (counts_up(faces) or (is_in_order and len(faces) > 4))
    # A tally may be in any order, and leave out the faces that never came up.
    return is_in_order or (len(faces) <= LONGEST_DOUBTFUL_LIST and not body.headings)


def _cannot_be_rolls(columns: list[Column], numbers: Ints, highest: int | None) -> bool:
    # One or two numbers that the die cannot show may be slips.
    too_high = np.count_nonzero(numbers > (highest or max(COMMON_SIDES)))
    have_one_total = len(columns) > 3 and len({int(column.cells.numbers.sum()) for column in columns}) == 1
    is_beyond_the_die = too_high >= (min(3, len(numbers)) if highest else 1)
    # A row for each face of a common die, beside like numbers over 20, is not a handful of d100 rolls.
    is_usual_tally = highest is None and len(columns[0].cells) in COMMON_SIDES[:-1] and numbers.max() > 20
    needed = _LIKELY if is_usual_tally else _CERTAIN
    return bool(is_beyond_the_die or have_one_total or odds_of_counts(numbers, highest) > needed)


def _is_tally(body: NumberBlock, key: Column, others: list[Column], choices: Choices) -> bool:
    """Return whether a column with no number twice holds faces, and the others counts. In doubt, ask."""
    if (answer := _headings_say_tally(key, others[0])) is not None:
        return answer
    highest = choices.die.values[-1] if choices.die else stated_sides(body.title)
    if not _may_be_faces(body, key, highest):
        return False
    rows, numbers = len(key.cells), np.concatenate([other.cells.numbers for other in others])
    if not body.headings and body.others.reading("face").sum() >= rows:
        return True
    if _is_complete(key):
        if _cannot_be_rolls(others, numbers, highest):
            return True
        if rows > LONGEST_DOUBTFUL_LIST and are_plainly_rolls(
            numbers, rows, highest, FAINT_ODDS if highest else 0
        ):
            return False
    raise which_layout(
        f"Its {rows} rows may be a tally of faces and counts, or numbered rolls.", "tally", "rolls"
    )


def _labels_as_faces(body: NumberBlock) -> Iterator[Column]:
    """Yield labels such as “Face 1”, as a column of their numbers."""
    for column in body.labels:
        cells = column.cells
        if len(cells) <= limits.MAX_FACES and (cells.kinds == CellKind.TEXT).all():
            texts = map(cells.text, range(len(cells)))
            matches = [match for text in texts if (match := re.fullmatch(r"(\D*)(\d{1,6})\D*", text))]
            if len(matches) == len(cells):
                numbers = np.array([int(match[2]) for match in matches])
                faces = replace(cells, numbers=numbers, kinds=np.full_like(cells.kinds, CellKind.WHOLE))
                yield Column(column.position, column.heading or matches[0][1].strip(), faces)


def _face_column(body: NumberBlock) -> Column | None:
    """Return the column that may hold faces. Of several, it is the one so headed, or in order."""
    rows = max((len(column.cells) for column in body.columns), default=0)
    columns = [*_labels_as_faces(body), *body.columns]
    keys = [column for column in columns if _is_key(column) and len(column.cells) >= rows - 1]
    keys.sort(key=lambda key: (not counts_up(key.cells.numbers), not (_is_complete(key) and rows > 3)))
    return min(keys, key=lambda key: (not key.headed(_SHOWN), key.headed(INDEX)), default=None)


def _count_columns(body: NumberBlock, key: Column) -> list[Column]:
    others = [column for column in body.columns if column is not key]
    whole = [column for column in others if not is_fractional(column)]
    own = [column for column in whole if not column.headed(DERIVED)]
    headed = [column for column in own if column.headed(COUNT)]
    named = [c for c in own if NUMBERED.fullmatch(c.heading) or not c.headed(f"{ASIDE}|{INDEX}")]
    totals = [column for column in whole if column.headed(TOTAL)]
    return without_total(headed or named or totals or whole or others[:1])


def _check_filled_in(body: NumberBlock, key: Column) -> None:
    """Refuse a tally whose column of counts has no numbers, unless another column may have them."""
    if any(c is not key and (c.headed(TOTAL) or not c.headed(f"{ASIDE}|{INDEX}")) for c in body.columns):
        return
    for place, heading in body.headings.items():
        if says(heading, COUNT) and place not in [column.place for column in body.columns]:
            if len(marks := body.others[body.others.columns == place]):
                raise FileError(
                    f"{marks.place(0)} holds {quoted(marks.text(0))}, which is not a count in digits."
                )
            raise FileError(f"Its column {quoted(heading)} is empty: no counts have been filled in.")


def given_tally(body: NumberBlock) -> tuple[Column, list[Column]] | None:
    """Return the faces and the counts, if the user has given columns those roles."""
    faces, counts = body.with_role("faces"), body.with_role("counts")
    if not faces:
        return None
    if len(faces) > 1 or not counts:
        raise FileError("A tally needs one column of faces, and at least one of counts.")
    keys = [key for key in (*body.columns, *_labels_as_faces(body)) if key.position == faces[0].position]
    if not keys or not _is_key(replace(keys[0], heading="")):
        raise FileError(f"Its {faces[0].title} does not have each face just once.")
    return keys[0], counts


def find_tally(body: NumberBlock, choices: Choices) -> tuple[Column, list[Column]] | None:
    """Return the column of faces and those of counts, if the table is a tally."""
    key, insisted = _face_column(body), choices.layout == "tally"
    if key is not None:
        _check_filled_in(body, key)
    if key is None or not (likely := _count_columns(body, key)):
        if insisted:
            raise FileError("It has no column of faces, each once, beside a column of counts.")
        return None
    has_results = any(column.headed(RESULT) and not _is_key(column) for column in body.columns)
    if has_results and is_index(key) and len(key.cells) > 2 * len(likely[0].cells) and not insisted:
        # The counts are a summary that stands beside numbered rolls.
        return None
    chosen = pick(body.columns, choices.chosen)
    if key in chosen and not (insisted or likely[0].headed(COUNT) or (key.headed(FACE) and not chosen[1:])):
        return None
    counts = [column for column in chosen if column is not key] or likely
    # The other pupils' columns help to show what kind of table it is.
    alike = [*counts, *(column for column in likely if column not in counts and counts[0] in likely)]
    return (key, counts) if insisted or _is_tally(body, key, alike, choices) else None
