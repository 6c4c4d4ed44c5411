"""The columns of numbers in a table, found among its titles, headings, notes and totals.

Some numbers, such as “Nat20” and “1.020”, are clear only from where they stand. A table whose rows are what
columns usually are, such as faces above counts, is turned. The row of headings is told from titles above it,
and from a first row of rolls with a slip in it. `find_body` does all of this.
"""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import FileError, quoted
from dicelab.core.text import listed
from dicelab.importing.sheets.cells import CellKind, Cells, Ints, counts_up, rises
from dicelab.importing.sheets.choices import Choices
from dicelab.importing.sheets.columns import (
    ASIDE,
    COUNT,
    FACE,
    IDENTITY,
    INDEX,
    LIST,
    NUMBER_WORDS,
    PERSON,
    RESULT,
    SUMMARY,
    THROW,
    TOTAL,
    Column,
    NumberBlock,
    is_index,
    note_lines,
    says,
)
from dicelab.importing.sheets.sizes import COMMON_SIDES

_Flags = NDArray[np.bool_]

_ROWS_LOOKED_AT = 500
_MOST_COLUMNS = 130
_MOST_UNNAMED_ROWS = 30
_MOST_SUMMARY_ROWS = 30

_NATURAL = re.compile(r"nat(?:ural)?\.? ?\d{1,3}!*$", re.I)
_POINTED = re.compile(r"[1-9]\d{0,2}\.\d{3}$")
_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?"
)
_TITLE = (
    f"{COUNT}|{RESULT}|{FACE}|{THROW}|{INDEX}|{ASIDE}|{IDENTITY}|{PERSON}|{_MONTH}"
    "|test|try|set|run|series|batch|sample|class|year|week|table|game|experiment|data|col(umn)?|sided|n"
    r"|[dwrtcvxp]\d+"
)
_HEDGE = "about|around|maybe|perhaps|probably|approx|or|think|cocked|off|crit|nat"
_PLAIN_HEADING = re.compile(rf"(?:(?:{RESULT}|{THROW}|{FACE}|{COUNT}|{INDEX}|n|number)[ :]*)+", re.I)
_MISTYPED = re.compile(rf"[lIO]|[?!*~]+|(?i:{'|'.join(NUMBER_WORDS)}|cocked|unknown)|#[A-Z/0]+[!?]?|#\d+")
_FACE_HEADING = re.compile(
    rf"(?:(?:{FACE}|rolled(?: a)?|count(?: of)?|(?:number|no\.?|#) of)[ _]*)(?P<after>\d+)'?s?"
    r"|(?P<plural>\d+)'?s",
    re.I,
)
_SPELLED = {word + end: face for face, word in enumerate(NUMBER_WORDS, 1) for end in ("", "s", "es")}
_STATISTIC = re.compile(r"(min(imum)?|max(imum)?|mode|range|sd|st\.? ?dev|variance)\W*", re.I)
_SUMS_UP = re.compile(rf"(?:{COUNT}|summary\b.*|statistics|(?:number|no\.?|#) of \w+)\W*$", re.I)
_JUST_TOTAL = re.compile(rf"(grand |class )?({TOTAL})\b\W*", re.I)


def _as_their_digits(cells: Cells, places: Ints) -> Cells:
    if not len(places):
        return cells
    kinds, numbers = cells.kinds.copy(), cells.numbers.copy()
    kinds[places] = CellKind.WHOLE
    numbers[places] = [int(re.sub(r"\D", "", cells.text(at))) for at in places.tolist()]
    return replace(cells, kinds=kinds, numbers=numbers)


def _with_naturals(cells: Cells) -> Cells:
    """Return the cells with “Nat20” as a 20. In a first row of several words it is a heading, and stays."""
    is_natural = cells.matching(_NATURAL, cells.kinds == CellKind.TEXT)
    first = cells.row(cells.rows[0])
    if len(first) > 1 and not first.is_number.any():
        is_natural[: len(first)] = False
    return _as_their_digits(cells, np.flatnonzero(is_natural))


def with_points_dropped(cells: Cells) -> Cells:
    return _as_their_digits(cells, np.flatnonzero(cells.matching(_POINTED, cells.kinds == CellKind.FRACTION)))


def _with_thousands(numbers: Cells, headings: dict[int, str], notes: list[str]) -> Cells:
    """Return the numbers with 1.020 as 1020, in a column of counts or beside counts such as 981."""
    is_fraction = numbers.kinds == CellKind.FRACTION
    if not is_fraction.any() or len(np.unique(numbers.rows)) > limits.MAX_FACES + 1:
        return numbers
    is_pointed = numbers.matching(_POINTED, is_fraction)
    is_list = numbers.rows[0] == numbers.rows[-1]
    columns = np.zeros_like(numbers.columns) if is_list else numbers.columns
    is_grouped = np.zeros(len(numbers), bool)
    for column in np.unique(columns[is_pointed]).tolist():
        own = columns == column
        plain, counts = numbers.numbers[own & ~is_fraction], with_points_dropped(numbers[own])
        if (counts.kinds != CellKind.WHOLE).any():
            continue
        are_percentages = abs(counts.numbers.sum() + 999 * plain.sum() - 100_000) <= len(counts)
        is_beside_counts = len(plain) > 0 and 10 * plain.max() >= counts.numbers.max()
        if is_beside_counts or (says(headings.get(column, ""), COUNT) and not are_percentages):
            is_grouped |= own & is_pointed
    if is_grouped.any():
        example = numbers.text(int(is_grouped.argmax()))
        notes.append(f"A point marks thousands, so {example} is {example.replace('.', '')}.")
    return _as_their_digits(numbers, np.flatnonzero(is_grouped))


def _is_title(text: str) -> bool:
    return says(text, _TITLE) or text.endswith(":")


def _is_slip(text: str) -> bool:
    """Return whether the text is a mistyped roll such as “about 2”, “3?” or “l”, and not like “Trial 2”."""
    if _MISTYPED.fullmatch(text):
        return True
    numbers = [int(number) for number in re.findall(r"\d{1,9}", text)]
    words = len(re.findall(r"[^\W\d]+", text))
    is_short = words <= 1 or (words <= 3 and says(text, _HEDGE))
    # “Ann2” is a name.
    is_name = re.fullmatch(r"(?!nat)[^\W\d]+\d+", text, re.I)
    return (
        bool(numbers) and max(numbers) <= limits.MAX_FACES and is_short and not (is_name or _is_title(text))
    )


def _as_headings(row: Cells, numeric: Ints, filled: Ints) -> dict[int, str] | None:
    """Return a row as headings, if it names the well `filled` columns.

    An index on the left may go unnamed.
    """
    headings = {int(column): row.text(index) for index, column in enumerate(row.columns)}
    if (
        row.is_number[-1]
        and row.is_number.sum() == 1
        and (len(row) <= 2 or row.numbers[-1] > limits.MAX_FACES)
    ):
        # Such as “Rolled by Sam, 2024”.
        return None
    if row.spaced and len(headings) != numeric[-1] + 1 and len(numeric) > 1:
        words, each = list(headings.values()), len(headings) // len(numeric)
        if len(numeric) > 4 or not each or len(words) % len(numeric) or row.is_number[0]:
            return None
        return {int(at): " ".join(words[k * each : (k + 1) * each]) for k, at in enumerate(numeric)}
    if row.spaced and (row.is_number.any() or (len(headings) > 1 and numeric.tolist() == [0])):
        return None
    needed = filled if len(headings) > 1 else numeric
    return headings if set(needed[len(numeric) > 1 :].tolist()) <= set(headings) else None


def _is_row_of_rolls(row: Cells, previous: Cells, numeric: Ints) -> bool:
    """Return whether a row just above the numbers holds rolls.

    It has a word where a number belongs, or no number at all.
    """
    placed = row if row.spaced else row[np.isin(row.columns, numeric)]
    words, wholes = placed[placed.kinds == CellKind.TEXT], placed[placed.kinds == CellKind.WHOLE]
    texts = [words.text(index) for index in range(min(len(words), 40))]
    if not texts:
        return len(wholes) > 0 and len(placed) == len(numeric) == len(wholes) + 1
    is_titled = any(_is_title(text) and not _MISTYPED.fullmatch(text) for text in texts)
    if len(wholes) and len(placed) == len(numeric) and placed.is_number[0] and not is_titled:
        return True
    if len(wholes) >= max(len(words), 2 + row.spaced) and not row.joined().endswith(":"):
        return True
    if (row.spaced or len(row) == 1) and _is_slip(row.joined()):
        return True
    if len(wholes) and not row.spaced:
        return bool(wholes.numbers.min() <= limits.MAX_FACES and (placed.is_number[0] or not is_titled))
    # Under a heading such as “Result”, any word stands where a roll belongs.
    above = previous[np.isin(previous.columns, numeric)]
    is_headed = any(_PLAIN_HEADING.fullmatch(above.text(index)[:60]) for index in range(len(above)))
    is_headed = (
        is_headed and not previous.is_number.any() and (not row.spaced or len(previous) <= len(numeric))
    )
    return not is_titled and (is_headed or all(map(_MISTYPED.fullmatch, texts)))


def _find_start(
    cells: Cells, first_clean: int, numeric: Ints, filled: Ints, wanted: list[str]
) -> tuple[int, dict[int, str] | None]:
    """Return the first row of the table's body, and the headings in the row above it, if there are any."""
    above = cells[: int(np.searchsorted(cells.rows, first_clean))]
    rows = np.unique(above.rows)[-_ROWS_LOOKED_AT:].tolist()
    start = first_clean
    while rows:
        row = above.row(rows.pop())
        previous = above.row(rows[-1]) if rows else row[:0]
        is_named = any(row.reading(heading).any() for heading in wanted)
        if is_named and not row.spaced:
            return int(row.rows[0]) + 1, {int(at): row.text(index) for index, at in enumerate(row.columns)}
        if is_named or not _is_row_of_rolls(row, previous, numeric):
            if headings := _as_headings(row, numeric, filled):
                return int(row.rows[0]) + 1, headings
            # A remark may stand between the headings and the first roll.
            if len(row) < len(previous) and not row.spaced and _as_headings(previous, numeric, filled):
                continue
            break
        start = int(row.rows[0])
    return start, None


def _face_named(heading: str) -> int | None:
    match = _FACE_HEADING.fullmatch(heading[:40])
    return int((match["after"] or match["plural"])[:6]) if match else _SPELLED.get(heading.casefold())


def _with_faces_as_numbers(cells: Cells) -> Cells:
    """Return the cells with headings such as “Face 1”, “Face 2” or “1s”, “2s” as those faces' numbers."""
    first = cells.rows[cells.is_number.argmax()]
    above = cells.rows[: np.searchsorted(cells.rows, first)]
    row = np.flatnonzero(above == above[-1]).tolist() if len(above) else []
    faces = {at: face for at in row if (face := _face_named(cells.text(at))) is not None}
    if len(faces) < 4 or not counts_up(np.array(list(faces.values()))):
        return cells
    kinds, numbers = cells.kinds.copy(), cells.numbers.copy()
    kinds[list(faces)], numbers[list(faces)] = CellKind.WHOLE, list(faces.values())
    return replace(cells, kinds=kinds, numbers=numbers)


def _is_heading(wanted: list[str], cells: Cells) -> bool:
    above = cells[: int(np.searchsorted(cells.rows, cells.rows[cells.is_number.argmax()]))]
    return not above.spaced and any(above.reading(heading).any() for heading in wanted)


def _is_under_headings(top: Cells, cells: Cells) -> bool:
    """Return whether the `top` row has headings above it. Then it holds rolls, though it may count up."""
    above = cells[: int(np.searchsorted(cells.rows, top.rows[0]))]
    last = above.row(above.rows[-1]) if len(above) else above
    is_sentence = last.spaced and len(last) != len(top)
    return not is_sentence and bool(np.isin(top.columns, last.columns[last.kinds == CellKind.TEXT]).all())


def _without_side_columns(table: Cells, faces: Cells, notes: list[str]) -> Cells:
    """Return a table under a row of faces without its means and the like. Its names and totals stay."""
    top = table.row(faces.rows[0])
    left = table[(table.columns < faces.columns[0]) & (table.rows > faces.rows[0])]
    names = [*left.columns[left.kinds == CellKind.TEXT][:1], *left.columns[:1]][:1]
    is_beside = ((top.columns < faces.columns[0]) & bool(names)) | (top.columns > faces.columns[-1])
    aside = {
        int(top.columns[at]): quoted(top.text(at))
        for at in np.flatnonzero(is_beside & ~np.isin(top.columns, names)).tolist()
        if not (_JUST_TOTAL.fullmatch(top.text(at)) and top.columns[at] > faces.columns[-1])
        and not _is_slip(top.text(at))
    }
    if aside:
        notes.append(f"Left out {listed(list(aside.values()))}.")
    return table[~np.isin(table.columns, list(aside))]


def _sums_up(above: Cells, below: Cells) -> bool:
    """Return whether the lower table is a summary: it says so, or its counts add up to the rolls above."""
    rows = len(np.unique(above.rows[above.is_number]))
    firsts = below[np.diff(below.rows, prepend=-1) > 0]
    faces, labels = firsts[firsts.is_number], firsts[~firsts.is_number][1:]
    is_tally = counts_up(np.sort(faces.numbers)) and len(faces) != rows
    if (len(faces) and not is_tally) or np.isin(labels.words, above.words[above.rows > above.rows[0]]).any():
        return False
    said = [part.matching(_SUMS_UP, part.kinds == CellKind.TEXT).any() for part in (above, below)]
    counts = below[np.isin(below.rows, faces.rows) & (below.columns == faces.columns.max(initial=0) + 1)]
    adds_up = is_tally and counts.numbers.sum() in (rows, above.is_number.sum())
    return not said[0] and (rows > 2 or is_tally) and rows > 0 and bool(said[1] or adds_up)


def _without_summary_table(cells: Cells, notes: list[str]) -> Cells:
    """Return the cells without a table of counts or statistics that stands below the rolls."""
    tail = cells[-10 * limits.MAX_FACES :]
    opens = tail.matching(_SUMS_UP, tail.kinds == CellKind.TEXT) | ~np.isin(
        tail.rows, tail.rows[tail.is_number]
    )
    opens |= tail.matching(re.compile(f"(?:{FACE})$", re.I), tail.kinds == CellKind.TEXT)
    for start in np.unique(tail.rows[opens & (tail.rows > cells.rows[cells.is_number.argmax()])])[:5]:
        split = int(np.searchsorted(cells.rows, start))
        if _sums_up(cells[:split], cells[split:]):
            note_lines(cells[split:], "below", notes)
            return cells[:split]
    return cells


def _upright(cells: Cells, choices: Choices, notes: list[str]) -> tuple[Cells, str]:
    """Return the table with a column for each die, and the titles that were above it if it was turned."""
    marked = _with_faces_as_numbers(cells)
    per_row = np.bincount(marked.rows[marked.is_number], minlength=marked.rows[-1] + 1)
    wide = np.flatnonzero(per_row >= 2)
    if not 0 < len(wide) <= _MOST_COLUMNS or per_row[wide].sum() < 0.8 * per_row.sum():
        return cells, ""
    wide = wide[2 * per_row[wide] > per_row.max()] if cells.spaced else wide
    table = marked[np.isin(marked.rows, wide)]
    starts = table[np.searchsorted(table.rows, wide)]
    labelled = (starts.kinds == CellKind.TEXT).all() and len(set(starts.words.tolist())) == len(wide)
    top = table[(table.rows == wide[0]) & table.is_number]
    # Faces above counts. A grid of rolls may have numbers for headings too, but it has more rows.
    is_unheaded = not _is_under_headings(top, marked)
    may_be_faces = is_unheaded and choices.layout != "rolls"
    keyed = counts_up(top.numbers) and len(wide) > 1 and (labelled or may_be_faces)
    has_names = keyed and len(top) > 3 and bool((starts.columns[1:] < top.columns[0]).all())
    fits_a_die = len(top) == choices.die.sides if choices.die else len(top) in COMMON_SIDES[1:-1]
    keyed = keyed and len(top) > 2 - labelled and (labelled or fits_a_die or table.numbers.max() > 20)
    # Of two rows, one that rises may be the faces, without those that never came up.
    rows = (table.numbers[(table.rows == at) & table.is_number] for at in wide)
    is_two_row_tally = len(wide) == 2 and may_be_faces and len(top) > 2 and any(map(rises, rows))
    is_wide = per_row.max() > max(len(wide), 3) or (len(wide) == 2 and is_unheaded)
    is_flat = keyed or is_two_row_tally or (labelled and is_wide)
    if not (has_names or marked is not cells or (is_flat and len(wide) <= _MOST_UNNAMED_ROWS)):
        return cells, ""

    outside = marked[~np.isin(marked.rows, wide)]
    above, below = outside[outside.rows < wide[0]], outside[outside.rows > wide[0]]
    numbered = np.unique(below.rows[below.is_number])
    if len(numbered) > _MOST_COLUMNS:
        return cells, ""
    strays = np.array([row for row in numbered if not SUMMARY.match(below.row(row).joined())], np.int64)
    if len(strays) and not has_names:
        return cells, ""
    # Under a row of faces, a pupil may have rolled just one of them.
    table = marked[np.isin(marked.rows, np.union1d(wide, strays))]
    if keyed or has_names:
        table = _without_side_columns(table, top, notes)
    if has_names:
        # A pupil may go by a number.
        is_name = table.columns < top.columns[0]
        table = replace(table, kinds=np.where(is_name, np.int8(CellKind.TEXT), table.kinds))
    notes.append("Each die has a row, and not a column.")
    note_lines(above[np.isin(above.rows, above.rows[above.is_number])], "above", notes)
    note_lines(below[~np.isin(below.rows, strays)], "below", notes)
    return table.transposed(), above.joined()


def _rows_with(cells: Cells, chosen: _Flags) -> _Flags:
    return np.bincount(cells.rows[chosen], minlength=int(cells.rows[-1]) + 1) > 0


def _per_column(cells: Cells, chosen: _Flags) -> Ints:
    return np.bincount(cells.columns[chosen], minlength=int(cells.columns.max()) + 1)


def _summary_rows(cells: Cells, numeric: _Flags) -> _Flags:
    """Return which rows are totals or means.

    Among names or notes such a word may be just another, except at the foot.
    """
    is_text = cells.kinds == CellKind.TEXT
    is_first = np.diff(cells.rows, prepend=-1) > 0
    is_foreign = is_text & is_first & numeric[cells.columns]
    summaries = _rows_with(cells, cells.matching(SUMMARY, is_foreign))
    summaries |= _rows_with(cells, cells.matching(_JUST_TOTAL, is_text & is_first))
    numbered = np.flatnonzero(_rows_with(cells, cells.is_number))
    for at in numbered[::-1][:_MOST_SUMMARY_ROWS]:
        row = cells.row(at)
        for index in np.flatnonzero(row.kinds == CellKind.TEXT)[:1]:
            text, is_in_numbers = row.text(index), numeric[row.columns[index]]
            is_label = SUMMARY.match(text) or (is_in_numbers and _STATISTIC.fullmatch(text))
            is_alone = np.count_nonzero(cells.words == row.words[index]) == 1
            summaries[at] |= bool(is_label and (is_in_numbers or (index == 0 and is_alone and text != "N")))
        if not summaries[at]:
            break
    return summaries


def _prose_rows(cells: Cells, numeric: _Flags, is_named: bool) -> _Flags:
    """Return which rows are sentences.

    Where spaces separate numbers, a line with words is a sentence, unless it lines up with the table.
    """
    lengths, numbers = np.bincount(cells.rows), np.bincount(cells.rows, cells.is_number)
    lines_up = (lengths == numeric.sum()) & (numeric.sum() >= (2 if is_named else 3))
    lines_up &= numbers >= (1 if is_named else lengths - 1)
    return np.asarray(_rows_with(cells, cells.kinds == CellKind.TEXT) & ~lines_up)


def _last_row(cells: Cells, last_clean: int, is_candidate: _Flags, numeric: _Flags, is_chosen: bool) -> int:
    """Return the body's last row. Last rows that are mostly rolls have a slip in them, and are no footer."""
    tail = cells[int(np.searchsorted(cells.rows, last_clean, "right")) :]
    for row in map(tail.row, np.unique(tail.rows)[:_MOST_SUMMARY_ROWS]):
        text = (row if row.spaced else row[numeric[row.columns]]).joined()
        if not (re.search(r"\d", text) and _is_slip(text)) or SUMMARY.match(text) or _STATISTIC.match(text):
            break
        if (row.kinds == CellKind.TEXT).any():
            last_clean = int(row.rows[0])
    tail = tail[is_candidate[tail.rows] & numeric[tail.columns]]
    is_whole = tail.kinds == CellKind.WHOLE
    begins_whole = tail.rows[is_whole & (np.diff(tail.rows, prepend=-1) > 0)]
    enough = np.flatnonzero(np.bincount(tail.rows[is_whole]) >= (1 if is_chosen else 2))
    return int(max(last_clean, begins_whole.max(initial=0), enough.max(initial=0)))


def _by_column(cells: Cells, headings: dict[int, str], positions: Ints, choices: Choices) -> list[Column]:
    roles = {one.position: one.role for one in choices.roles}
    present = np.flatnonzero(np.bincount(cells.columns)).tolist() if len(cells) else []
    return [
        Column(int(positions[at]), headings.get(at, ""), cells[cells.columns == at], roles.get(positions[at]))
        for at in present
    ]


def _beneath(cells: Cells, wanted: list[str]) -> _Flags:
    """Return which cells stand beneath one of these headings."""
    is_beneath = np.zeros(len(cells), bool)
    for heading in [] if cells.spaced else wanted:
        for at in np.flatnonzero(cells.reading(heading))[:1]:
            is_beneath |= (cells.columns == cells.columns[at]) & (cells.rows > cells.rows[at])
    return is_beneath


def _with_lists_spread(cells: Cells, among: _Flags) -> Cells:
    """Return the cells with each list, such as “[3, 6]”, as its numbers."""
    is_list = cells.matching(LIST, among & (cells.kinds != CellKind.WHOLE))
    # By itself, “3,5” is a fraction.
    if not (is_list & (cells.kinds == CellKind.TEXT)).any():
        return cells
    lists = cells[is_list]
    faces = Cells.of(re.findall(r"\d+", lists.text(at)) for at in range(len(lists)))
    spread = replace(lists[faces.rows], words=~faces.numbers, kinds=faces.kinds, numbers=faces.numbers)
    return Cells.merged([cells[~is_list], spread])


def find_body(cells: Cells, choices: Choices, notes: list[str]) -> NumberBlock:
    """Return the body of the table.

    Words in a column of numbers are kept as `words`: they matter only if that column is read.
    """
    wanted = [heading for heading in choices.wanted if heading and not heading.isdecimal()]
    cells = _with_lists_spread(cells, _beneath(cells, wanted))
    if not cells.is_number.any():
        raise FileError("It holds no numbers." if len(cells) else "It is empty.")
    cells, titles = _without_summary_table(_with_naturals(cells), notes), ""
    if not _is_heading(wanted, cells):
        cells, titles = _upright(cells, choices, notes)
    is_number = cells.is_number

    # Rows of numbers alone, if there are enough, show best where the numbers belong.
    numbered, worded = _rows_with(cells, is_number), _rows_with(cells, cells.kinds == CellKind.TEXT)
    is_bare = bool(2 * (numbered & ~worded)[cells.rows[is_number]].sum() > is_number.sum())
    typical = (numbered & ~worded if is_bare else numbered)[cells.rows]
    amounts = _per_column(cells, is_number & typical)
    numeric = amounts > _per_column(cells, ~is_number & typical)
    chosen = _beneath(cells, wanted)
    numeric[cells.columns[chosen & (cells.kinds == CellKind.WHOLE)]] = True
    is_placed, is_spaced = numeric[cells.columns], cells.spaced and is_bare
    summaries = _summary_rows(cells, numeric)
    holds_numbers = _rows_with(cells, is_number & is_placed) & ~summaries
    is_clean = holds_numbers & ~_rows_with(cells, ~is_number & is_placed) & ~(worded & is_spaced)
    if (chosen & (cells.kinds == CellKind.WHOLE)).any():
        is_clean = _rows_with(cells, is_number & chosen) & ~summaries
    if not is_clean.any():
        start = int(is_number.argmax())
        found = quoted(cells.row(cells.rows[start]).joined())
        raise FileError(f"{cells.place(start)} mixes words and numbers: {found}.")

    if cells.spaced and (adrift := numbered & ~worded & ~_rows_with(cells, is_placed)).any():
        line = cells.row(int(adrift.argmax()))
        raise FileError(f"{line.place(0)} holds {quoted(line.joined())}, which is out of line with the rest.")

    first_clean, last_clean = np.flatnonzero(is_clean)[[0, -1]].tolist()
    filled = np.flatnonzero(numeric & (2 * amounts >= amounts[numeric].max()))
    first, headings = _find_start(cells, first_clean, np.flatnonzero(numeric), filled, wanted)
    is_chosen = bool(choices.chosen or wanted)
    prose = _prose_rows(cells, numeric, bool(headings) or is_chosen) if is_spaced else np.zeros_like(worded)
    last = _last_row(cells, last_clean, holds_numbers & ~prose, numeric, is_chosen)
    top, bottom = np.searchsorted(cells.rows, [first, last + 1]).tolist()
    before, inside, footer = cells[:top], cells[top:bottom], cells[bottom:]

    # Only a repeated heading or a subtotal is harmless among the rolls.
    is_harmless = summaries.copy()
    if len(before) and (suspects := ~is_clean & worded)[first:].any():
        is_harmless |= suspects & ~_rows_with(cells, ~np.isin(cells.words, before.words))
    is_remark = ~_rows_with(cells, is_placed) & ~prose
    above = before[before.rows < first - 1] if headings else before
    note_lines(above, "above", notes)
    note_lines(inside[(is_harmless | is_remark)[inside.rows]], "among", notes)
    note_lines(footer, "below", notes)
    sentences = inside[(prose & ~is_harmless)[inside.rows]]
    inside = inside[~(is_harmless | is_remark | prose)[inside.rows]]

    headings = headings or {}
    is_placed = numeric[inside.columns]
    is_used = np.bincount(inside.columns, minlength=len(numeric)) > 0
    is_used[list(headings)] = True
    positions = np.cumsum(is_used, dtype=np.int64)
    is_table = positions[-1] <= _MOST_COLUMNS
    numbers = _with_thousands(inside[is_placed & inside.is_number], headings, notes)
    body = NumberBlock(
        cells=numbers,
        columns=_by_column(numbers, headings, positions, choices) if is_table else [],
        labels=_by_column(inside[~is_placed], headings, positions, choices) if is_table else [],
        words=inside[is_placed & ~inside.is_number],
        others=inside[~is_placed],
        sentences=sentences,
        headings=headings,
        title=f"{titles} {above.joined()}",
        footer=footer,
    )
    # The corner of a table often holds its title.
    for corner in body.all_columns[:1]:
        if corner in body.labels or is_index(corner):
            return replace(body, title=f"{body.title} {corner.heading}")
    return body
