"""Recognises a tally, takes its counts, and checks them against its faces and totals."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dicelab.core import limits
from dicelab.core.errors import FileError, quoted
from dicelab.core.text import listed
from dicelab.importing.sheets.cells import CellKind, Cells, Ints, counts_up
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
    wholes,
    without_slips,
    without_total,
)
from dicelab.importing.sheets.number_block import with_points_dropped
from dicelab.importing.sheets.sizes import (
    COMMON_SIDES,
    DECISIVE,
    UNLIKELY,
    common_size,
    odds_of_counts,
)

_SHOWN = f"{FACE}|{RESULT}"
_ONE_ROLL = re.compile("roll|throw|toss|result", re.I)
_FIRST_DIE = re.compile(r"die 1\b", re.I)
_MOST_STRAY_FACES = 3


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
    lines = Cells.chained([body.sentences, body.footer])
    missing = set(range(1, len(key.cells) + 2)) - set(key.cells.numbers.tolist())
    for line in map(lines.row, np.unique(lines.rows)):
        if (
            (face := re.match(r"(\d{1,3})[:=.)]? ", line.joined()))
            and int(face[1]) in missing
            and line.spaced
        ):
            raise FileError(
                f"{line.place(0)} holds {quoted(line.joined())}, which is not a face and a count."
            )


def _highest_face(faces: Cells, counts: Cells, sides: int | None) -> int:
    """Return the highest face of this column's die.

    One list of faces may serve dice of several sizes, so that the rest of a column stays empty.
    """
    last, rolled = int(faces.numbers.max()), faces.numbers[counts.numbers > 0]
    if sides or not len(rolled):
        return sides or last
    top, rolls = max(int(rolled.max()), 1), max(int(counts.numbers.sum()), 0)
    size = common_size(top)
    if size >= last or (size / last) ** rolls > UNLIKELY / 100:
        return last
    return top if (top / size) ** rolls < UNLIKELY / 100 else size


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
    is_spare = is_empty & (faces.numbers > _highest_face(faces, counts, sides))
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


def _is_complete(numbers: Ints, choices: Choices) -> bool:
    ordered = np.sort(numbers)
    return counts_up(ordered) or (choices.die is not None and tuple(ordered.tolist()) == choices.die.values)


def _by_headings(key: Column, other: Column, choices: Choices) -> bool | None:
    if is_fractional(other):
        return _is_complete(key.cells.numbers, choices) and not key.headed(INDEX)
    if other.headed(COUNT):
        return not is_index(other)
    if other.headed(f"{_SHOWN}|natural") or key.headed(f"{INDEX}|{ASIDE}") or _FIRST_DIE.match(other.heading):
        return False
    # A few rolls may all differ by chance, beside their numbers.
    if counts_up(other.cells.numbers) and (other.headed(THROW) or not counts_up(key.cells.numbers)):
        return False
    if key.headed(FACE) or says(key.cells.text(0), f"{FACE}|ones?|1s"):
        return True
    if key.headed(RESULT) and (np.diff(key.cells.numbers) > 0).all():
        return True
    return False if _ONE_ROLL.fullmatch(other.heading) else None


def _is_tally(key: Column, others: list[Column], choices: Choices) -> bool:
    """Return whether these are faces beside counts, which look much like numbered rolls. In doubt, ask."""
    if (answer := _by_headings(key, others[0], choices)) is not None:
        return answer
    faces, die = key.cells.numbers, choices.die
    rows, numbers = len(faces), np.concatenate([other.cells.numbers for other in others])
    odds = sum(
        odds_of_counts(c.cells.numbers, die.sides if die and rows >= die.sides else None) for c in others
    )
    is_plain = numbers.max() > 100 or bool(die and np.isin(numbers, (0, *die.values)).mean() < 0.5)
    if not _is_complete(faces, choices):
        # A tally may leave out the faces that never came up, and rolls seldom rise for long.
        is_rising = (np.diff(faces) > 0).all() and faces[-1] <= limits.MAX_FACES
        if not is_rising or (not is_plain and rows < (5 if key.heading else 3)):
            return False
    elif die and rows > die.sides + _MOST_STRAY_FACES:
        return False
    else:
        has_every_face = rows == die.sides if die else rows <= 12 or rows in COMMON_SIDES
        is_beyond = has_every_face and numbers.max() > (die.values[-1] if die else max(rows, 6))
        # A die that shows its top number shows no 0.
        has_zeros = has_every_face and len(others) > 1 and numbers.max() >= rows
        has_zeros = has_zeros and (0 in numbers or len(numbers) < rows * len(others))
        have_rolled_alike = len(others) > 3 and len({int(c.cells.numbers.sum()) for c in others}) == 1
        is_plain = (
            is_plain or have_rolled_alike or odds > (-DECISIVE if has_zeros else 0 if is_beyond else DECISIVE)
        )
        is_like_rolls = odds < (0 if rows > 21 and not has_every_face else -DECISIVE)
        if not is_plain and is_like_rolls and not (is_beyond or (has_every_face and 0 in numbers)):
            return False
    if not is_plain:
        cause = f"Its {rows} rows may be a tally of faces and counts, or numbered rolls."
        raise which_layout(cause, "tally", "rolls")
    return True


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


def _face_column(body: NumberBlock, choices: Choices) -> Column | None:
    def unlikelihood(column: Column) -> tuple[object, ...]:
        numbers = column.cells.numbers
        return (
            not column.headed(_SHOWN),
            column.headed(INDEX),
            not _is_complete(numbers, choices),
            not counts_up(numbers),
            np.ptp(numbers),
        )

    rows = max((len(column.cells) for column in body.columns), default=0)
    columns = [*_labels_as_faces(body), *body.columns]
    keys = [column for column in columns if _is_key(column) and len(column.cells) >= rows - 1]
    return min(keys, key=unlikelihood, default=None)


def _count_columns(body: NumberBlock, key: Column) -> list[Column]:
    others = [column for column in body.columns if column is not key]
    whole = [column for column in others if not is_fractional(column)]
    own = [column for column in whole if not column.headed(DERIVED)]
    headed = [column for column in own if column.headed(COUNT)]
    named = [c for c in own if NUMBERED.fullmatch(c.heading) or not c.headed(f"{ASIDE}|{INDEX}")]
    totals = [column for column in whole if column.headed(TOTAL)]
    return without_total(headed or named or totals or whole or others[:1])


def _is_grid(body: NumberBlock, choices: Choices) -> bool:
    """Return whether this is a short grid of rolls, in which some column will have no number twice."""
    highest = choices.die.values[-1] if choices.die else 20
    is_plain = not body.headings or all(NUMBERED.fullmatch(column.heading) for column in body.columns)
    return is_plain and len(body.columns) > 2 and not body.labels and body.cells.numbers.max() <= highest


def _check_filled_in(body: NumberBlock, key: Column) -> None:
    places = {column.place for column in body.columns}
    headed = {at: text for at, text in body.headings.items() if says(text, COUNT) and not says(text, DERIVED)}
    beside = [c for c in body.columns if c is not key and not c.headed(f"{ASIDE}|{INDEX}")]
    beside += [c for c in body.columns if c.headed(TOTAL) and c.cells.numbers.any()]
    if headed and not places & set(headed) and not beside:
        place, heading = next(iter(headed.items()))
        marks: Cells = body.others[body.others.columns == place]
        if len(marks):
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
    key, insisted = _face_column(body, choices), choices.layout == "tally"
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
    alike = likely if body.headings else likely[:1]
    chosen = pick(body.columns, choices.chosen)
    if key in chosen and not (insisted or likely[0].headed(COUNT) or (key.headed(FACE) and not chosen[1:])):
        return None
    if chosen := [column for column in chosen if column is not key]:
        # The other pupils' columns show what kind of table it is.
        alike = [*chosen, *(c for c in likely if c not in chosen and chosen[0] in likely and body.headings)]
        likely = chosen
    if not insisted and (_is_grid(body, choices) or not _is_tally(key, alike, choices)):
        return None
    return key, likely
