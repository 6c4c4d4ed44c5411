"""Recognises a tally, takes its counts, and checks them against its faces and totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import FileError, quoted
from dicelab.core.text import listed
from dicelab.importing.sheets.cells import CellKind, Cells, Ints, counts_up
from dicelab.importing.sheets.choices import Choices, UnclearError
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
    USUAL_SIDES,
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


@dataclass(frozen=True, eq=False)
class Tally:
    faces: Column
    counts: list[Column]


def _is_key(column: Column) -> bool:
    numbers = column.cells.numbers
    is_small = 2 <= len(numbers) <= limits.MAX_FACES + 1
    is_once_each = is_small and not is_fractional(column) and len(set(numbers.tolist())) == len(numbers)
    return is_once_each and not column.headed(f"{COUNT}|{TOTAL}")


def _is_complete(numbers: Ints, choices: Choices) -> bool:
    ordered = np.sort(numbers)
    return counts_up(ordered) or (choices.die is not None and tuple(ordered.tolist()) == choices.die.values)


def _by_headings(key: Column, other: Column, choices: Choices) -> bool | None:
    faces = key.cells.numbers
    if is_fractional(other):
        return _is_complete(faces, choices) and not key.headed(INDEX)
    if other.headed(COUNT):
        return not is_index(other)
    if other.headed(f"{_SHOWN}|natural") or key.headed(INDEX) or (other.headed(THROW) and is_index(other)):
        return False
    if key.heading.casefold() == "throw" and _FIRST_DIE.match(other.heading):
        return False
    # A few rolls may all differ by chance, beside their numbers or their bonuses.
    if key.headed(_SHOWN) and counts_up(other.cells.numbers) and not counts_up(faces):
        return False
    if key.headed(FACE) or says(key.cells.text(0), f"{FACE}|ones|1s"):
        return True
    is_in_order = _is_complete(faces, choices) or bool((np.diff(faces) > 0).all())
    if key.headed(ASIDE) or (key.heading and choices.chosen_column and not is_in_order):
        return False
    return (key.headed(RESULT) and is_in_order) or None


def _by_the_die(faces: Ints, columns: list[Ints], die: Die, is_complete: bool) -> bool | None:
    possible = np.isin(np.concatenate(columns), (*die.values, 0) if die.zero_is_top else die.values)
    if die.sides < len(faces) <= die.sides + _MOST_STRAY_FACES:
        odds = sum(odds_of_counts(numbers[: die.sides], die.sides) for numbers in columns)
        return bool(possible.mean() < 0.5 or odds > DECISIVE)
    if len(faces) > die.sides or (possible.all() and not is_complete):
        return False
    if possible.mean() < 0.5 or (len(faces) == die.sides and is_complete and not possible.all()):
        return True
    return None


def _by_the_numbers(faces: Ints, columns: list[Ints], is_complete: bool) -> bool | None:
    rows, most = len(faces), max(numbers.max() for numbers in columns)
    odds = sum(map(odds_of_counts, columns))
    if not is_complete:
        # Faces in rising order with a few left out, or the totals of several dice.
        rising = (np.diff(faces) > 0).all() and faces[-1] < 2 * rows + 2
        return bool(rising and (most > 100 or (rows >= 5 and odds > 0)))
    if most > 100:
        return True
    # Nobody tests a die with a dozen numbered rolls, though each pupil of a class may make so few.
    if rows in USUAL_SIDES and most > (rows if rows <= 12 else max(rows, 20)):
        if len(columns) > 1 and odds < -DECISIVE:
            raise _unclear(rows)
        return True
    if rows not in COMMON_SIDES and rows > 12 and odds < 0:
        # A stray last face with a count of 1 is far from a fair die's too.
        is_stray = rows - 1 in COMMON_SIDES and sum(odds_of_counts(numbers[:-1]) for numbers in columns) > 0
        return None if is_stray else not counts_up(faces)
    return None


def _unclear(rows: int) -> UnclearError:
    return UnclearError(
        f"Its {rows} rows may be a tally of faces and counts, or numbered rolls.",
        "--layout tally or --layout rolls",
    )


def _is_tally(key: Column, others: list[Column], choices: Choices) -> bool:
    """Return whether these are faces beside counts, which look much like numbered rolls.

    The surest sign decides.
    """
    faces, columns, die = key.cells.numbers, [other.cells.numbers for other in others], choices.die
    complete = _is_complete(faces, choices)
    answer = _by_headings(key, others[0], choices)
    if answer is None and any(_ONE_ROLL.fullmatch(other.heading) for other in others):
        answer = False
    if answer is None and complete and len(columns) > 3 and len({int(each.sum()) for each in columns}) == 1:
        # Every pupil rolled equally often.
        answer = True
    if answer is None:
        answer = (
            _by_the_die(faces, columns, die, complete) if die else _by_the_numbers(faces, columns, complete)
        )
    if answer is not None:
        return answer
    odds = sum(map(odds_of_counts, columns))
    # A die that shows its top number shows no 0, so that pupils' columns with both hold counts.
    has_zeros = len(columns) > 1 and any(0 in each or len(each) < len(faces) for each in columns)
    has_zeros = has_zeros and len(faces) in COMMON_SIDES and max(map(max, columns)) >= len(faces)
    if has_zeros and odds > -DECISIVE:
        return True
    if abs(odds) > DECISIVE and not has_zeros:
        return odds > 0
    raise _unclear(len(faces))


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


def find_tally(body: NumberBlock, choices: Choices) -> Tally | None:
    key, insisted = _face_column(body, choices), choices.layout == "tally"
    if key is not None:
        _check_filled_in(body, key)
    if key is None or not (likely := _count_columns(body, key)):
        if insisted:
            raise FileError("It has no column of faces, each once, beside a column of counts.")
        return None
    alike = likely if body.headings else likely[:1]
    if choices.chosen_column is not None:
        chosen = pick(body.columns, choices.chosen_column)
        if chosen is key and not (insisted or key.headed(FACE) or likely[0].headed(COUNT)):
            return None
        if chosen is not key:
            # The other pupils' columns show what kind of table it is.
            alike = [chosen, *(c for c in likely if c is not chosen and chosen in likely and body.headings)]
            likely = [chosen]
    if not insisted and (_is_grid(body, choices) or not _is_tally(key, alike, choices)):
        return None
    return Tally(key, likely)
