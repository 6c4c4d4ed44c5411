"""A table's columns, and what their headings and numbers say about their purpose.

Words among the numbers that are read are refused, or left out with a note.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from dicelab.core import limits
from dicelab.core.errors import FileError, quoted
from dicelab.core.text import counted, listed
from dicelab.importing.sheets.cells import CellKind, Cells, Ints, counts_up
from dicelab.importing.sheets.choices import Choices, Role, UnclearError

# People put these words in headings.
COUNT = "counts?|freq(uency|uencies)?|tally|times|observed|occurrences|anzahl|häufigkeit|effectif|frecuencia"
RESULT = "results?|values?|outcomes?|rolled|augenzahl|ergebnis|résultat|resultado"
FACE = "faces?|sides?|pips"
THROW = "rolls?|throws?|toss(es)?|wurf|würfe|lancer|tirada"
INDEX = "index|idx|id|no|nr|trial|attempt|#|row|seq"
TOTAL = "(sub)?totals?|sums?|summe|gesamt|somme"
DERIVED = f"{TOTAL}|mean|average|avg|expected|theoretical|cumulative|relative|percent(age)?|%"
ASIDE = (
    f"{DERIVED}|time(stamp)?|date|seconds|session|day|round|modifier|bonus|notes?|comments?|remarks?"
    "|humidity|temp(erature)?"
)
IDENTITY = "die|dice|würfel|name|colou?r|type|sides|brand"
PERSON = "pupil|student|child|player|character|person|who|roller|owner|group|team|schüler(in)?|élève|alumno"
NUMBERED = re.compile(rf"(?:{THROW}|trial|try|session|set|round|day|col(umn)?|[rtcv])[ _#.]*\d+", re.I)
SUMMARY = re.compile(rf"(grand |class )?({TOTAL}|mean|average|avg|median|count|n|chi|std|σ|expected)\b", re.I)
LIST = re.compile(r"[\[({]? *\d{1,3}(?:[,; ]+\d{1,3})* *[\])}]?$")
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

# Leaving out “20!” or “crit” would make a fair die look biased. A spreadsheet's #DIV/0! is no roll.
_MAY_BE_A_ROLL = re.compile(
    rf"(?!#[A-Z])(?:.*\d|.*\b(?:{'|'.join(NUMBER_WORDS)}|twenty|crit(?:ical)?|fumble)\b|[lIO]$)", re.I | re.S
)
_SHORTEST_LIST = 3


def says(text: str, words: str) -> bool:
    """Return whether one of the words stands in the text, and not inside a longer one."""
    return re.search(rf"(?<![^\W\d])(?:{words})(?![^\W\d])", text, re.I) is not None


def _sizes_in(text: str) -> set[int]:
    return {int(sides) for sides in re.findall(r"(?<![^\W_])1?[dw](\d{1,3})(?![^\W_])", text, re.I)}


def stated_sides(text: str, neighbours: Iterable[str] = ()) -> int | None:
    """Return the size that a text states, such as 20 for “Blue d20”.

    Beside a “D1”, a “D2” is only the second die.
    """
    sizes = _sizes_in(text)
    if len(sizes) != 1 or any(1 in _sizes_in(neighbour) for neighbour in neighbours):
        return None
    sides = sizes.pop()
    return sides if 2 <= sides <= limits.MAX_FACES // 2 else None


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table.

    `heading` is empty if there is none. `position` is the column's number as the user counts.
    """

    position: int
    heading: str
    cells: Cells
    role: Role | None = None
    """This is the role that the user gave it."""

    @property
    def name(self) -> str:
        return self.heading or str(self.position)

    @property
    def title(self) -> str:
        return f"column {quoted(self.heading) if self.heading else self.position}"

    @property
    def place(self) -> int:
        """Return the column's value in `Cells.columns`."""
        return int(self.cells.columns[0])

    def headed(self, words: str) -> bool:
        return says(self.heading, words)


@dataclass(frozen=True, eq=False)
class NumberBlock:
    """The body of a table. With too many columns to be one, it has no `columns` or `labels`."""

    cells: Cells
    """These are the numbers."""
    columns: list[Column]
    """These are the numbers again, by column."""
    words: Cells
    """This is whatever else stands in those columns."""
    others: Cells
    """These are the cells of the other columns, such as names and notes."""
    labels: list[Column]
    """These are the other cells again, by column."""
    sentences: Cells
    """These are lines of words, where spaces separate the numbers."""
    headings: dict[int, str]
    title: str
    footer: Cells

    @property
    def all_columns(self) -> list[Column]:
        return sorted([*self.columns, *self.labels], key=lambda column: column.position)

    def with_role(self, role: Role) -> list[Column]:
        return [column for column in self.all_columns if column.role == role]

    def only(self, rows: Ints, without: Column | None = None) -> "NumberBlock":
        """Return some of the rows, without the column that they were chosen by."""

        def part(cells: Cells) -> Cells:
            return cells[np.isin(cells.rows, rows) & (cells.columns != (without.place if without else -1))]

        def parts(columns: list[Column]) -> list[Column]:
            return [replace(column, cells=cells) for column in columns if len(cells := part(column.cells))]

        return replace(
            self,
            cells=part(self.cells),
            columns=parts(self.columns),
            words=part(self.words),
            others=part(self.others),
            labels=parts(self.labels),
            footer=self.footer[:0],
        )

    def sides_of(self, columns: list[Column]) -> set[int]:
        """Return the sizes of die that these columns' headings state."""
        stated = (stated_sides(column.heading, self.headings.values()) for column in columns)
        return {sides for sides in stated if sides}


@dataclass(frozen=True, eq=False)
class Found:
    """These are one die's numbers in a table.

    `faces` are the rolls, or with `counts` the faces counted. Counts alone have no `faces`.
    """

    layout: str
    source: str
    faces: Cells | None
    counts: Cells | None = None
    sides: int | None = None
    """The size of the die, if a heading or a title states it."""
    name: str = ""
    notes: tuple[str, ...] = ()
    is_pooled: bool = False


def wholes(cells: Cells, what: str) -> Cells:
    if (broken := cells.kinds != CellKind.WHOLE).any():
        index = int(broken.argmax())
        hint = " Proportions cannot be judged without the counts behind them." if what == "count" else ""
        raise FileError(
            f"{cells.place(index)} holds {quoted(cells.text(index))}, which is not a whole {what}.{hint}"
        )
    return cells


def is_fractional(column: Column) -> bool:
    return bool((column.cells.kinds == CellKind.FRACTION).mean() > 0.3)


def is_index(column: Column) -> bool:
    """Return whether the column numbers or times the rows. Chance does not count up for long."""
    numbers = column.cells.numbers
    steps = np.diff(numbers)
    is_counter = column.headed(f"{INDEX}|{THROW}|n|number") and not NUMBERED.fullmatch(column.heading)
    is_in_order = (steps > 0).all() if column.headed(INDEX) else numbers[0] == 1 and (steps == 1).all()
    if is_counter and is_in_order and not column.headed(f"{RESULT}|{FACE}"):
        return True
    if len(steps) < 8:
        return len(steps) >= 4 and counts_up(numbers)
    is_clock = (steps >= 0).all() and numbers[-1] > limits.MAX_FACES
    # Rows may be numbered afresh for each session. Under another heading, that may be every pair of two dice.
    may_repeat = is_counter or not column.heading or len(np.unique(numbers)) == len(numbers)
    return bool(is_clock or (may_repeat and max((steps == 1).mean(), (steps == -1).mean()) >= 0.75))


def is_total(column: Column, parts: list[Column]) -> bool:
    """Return whether the column is the sum of the parts, row by row. A part may have blanks."""
    total = column.cells
    if len(parts) < 2 or (len(total) < 3 and not column.headed(TOTAL)):
        return False
    sums = np.zeros(max(int(each.cells.rows[-1]) for each in [column, *parts]) + 1, np.int64)
    for part in parts:
        sums[part.cells.rows] += part.cells.numbers
    return np.array_equal(sums[total.rows], total.numbers) and sums.sum() == total.numbers.sum()


def without_total(columns: list[Column]) -> list[Column]:
    for end in columns[-1:] + columns[:1]:
        if is_total(end, rest := [column for column in columns if column is not end]):
            return rest
    return columns


def matches(columns: list[Column], wanted: str) -> list[Column]:
    key = wanted.strip().casefold()
    headed = [column for column in columns if column.heading.casefold() == key]
    return headed or [column for column in columns if str(column.position) == key]


def pick(columns: list[Column], chosen: Iterable[str]) -> list[Column]:
    """Return the chosen columns, each once and in the table's order."""
    picked = [_pick_one(columns, wanted) for wanted in chosen]
    return [column for column in columns if column in picked]


def _pick_one(columns: list[Column], wanted: str) -> Column:
    found = matches(columns, wanted)
    if len(found) == 1:
        return found[0]
    if found:
        places = listed([str(column.position) for column in found])
        raise UnclearError(f"The columns {places} are all called {quoted(wanted)}.", "--column NUMBER")
    if not columns:
        raise FileError(f"It has no column {quoted(wanted)} of numbers. It has only one long list.")
    raise UnclearError(
        f"It has no column {quoted(wanted)} of numbers. It has {names_of(columns)}.", "--column NAME"
    )


def names_of(columns: list[Column]) -> str:
    return listed([quoted(column.name) for column in columns])


def note_lines(skipped: Cells, where: str, notes: list[str]) -> None:
    if len(skipped):
        lines = counted(len(np.unique(skipped.lines)), skipped.line_name.lower())
        notes.append(f"Left out {lines} {where} the numbers, from {quoted(_first_line(skipped))}.")


def _first_line(cells: Cells) -> str:
    return cells[cells.lines == cells.lines[0]].joined()


def _claim(words: Cells) -> str:
    return f"{words.place(0)} holds {quoted(_first_line(words))} among the numbers."


def _refusal(body: NumberBlock, words: Cells, rows_with_rolls: Ints) -> FileError:
    """Return the error for words among the numbers.

    It advises --skip-text only if that would lose no roll and join no two dice.
    """
    is_text = words.kinds == CellKind.TEXT
    would_lose = words.matching(_MAY_BE_A_ROLL, is_text) | np.isin(words.rows, rows_with_rolls)
    if says(_first_line(words), IDENTITY) and says(" ".join([body.title, *body.headings.values()]), IDENTITY):
        return FileError(f"{_claim(words)} If it starts another die, give each die a column of its own.")
    if not would_lose.any():
        readings = {"Leave out such words": ("skip_text", "")}
        return UnclearError(_claim(words), "--skip-text, if such entries are only notes", readings)
    return FileError(f"{_claim(words[would_lose])} That line may hold a roll, so mend it or remove it.")


def _words_in_a_list(body: NumberBlock) -> Cells:
    """Return the words between the numbers of a line or two, where there are no columns of notes."""
    cells, others = body.cells, body.others
    if body.headings or cells.rows[-1] - cells.rows[0] > 1 or len(cells) < _SHORTEST_LIST:
        return others[:0]
    return others[(others.columns > cells.columns.min()) & (others.kinds == CellKind.TEXT)]


def without_slips(body: NumberBlock, rolls: Cells, choices: Choices, notes: list[str]) -> Cells:
    """Return the `rolls`, if the words among them may be left out. Words in other columns do not matter."""
    is_own = np.isin(body.words.columns, np.flatnonzero(np.bincount(rolls.columns)))
    # A word in place of a row's number marks a row that is not like the rest.
    indices = filter(is_index, body.columns) if len(body.words) and not choices.wanted else ()
    is_in_index = np.isin(body.words.columns, [index.place for index in indices])
    is_own, foreign_rows = is_own | is_in_index, body.words.rows[is_in_index]
    sentences = body.sentences
    words = Cells.merged([body.words[is_own], _words_in_a_list(body), sentences])
    if not len(words):
        return rolls
    is_foreign = np.isin(rolls.rows, foreign_rows)
    if not choices.skip_text:
        # Numbers that a stray separator has pushed out of their column may be rolls too.
        unnamed = [c.cells.rows for c in body.columns if body.headings and not c.heading and not is_index(c)]
        pushed = [cells.rows[cells.is_number] for cells in (sentences, body.others)]
        at_risk = np.concatenate([rolls.rows[is_foreign], *unnamed, *pushed])
        raise _refusal(body, words, at_risk)
    skipped = Cells.merged([words, rolls[is_foreign]])
    kept = rolls[~is_foreign]
    shares_a_line = np.isin(skipped.rows, kept.rows)
    note_lines(skipped[~shares_a_line], "among", notes)
    if len(beside := skipped[shares_a_line]):
        notes.append(f"Left out {counted(len(beside), 'word')} beside rolls, from {quoted(beside.text(0))}.")
    return kept
