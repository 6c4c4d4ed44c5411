"""Finds one die's numbers in a table, or those of each die that it holds."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from dicelab.core.errors import FileError, quoted
from dicelab.core.text import listed
from dicelab.importing.sheets.cells import Cells, Ints
from dicelab.importing.sheets.choices import ALL_COLUMNS, Choices, ColumnRole, Role, about, several_dice
from dicelab.importing.sheets.columns import (
    COUNT,
    NUMBERED,
    Column,
    Found,
    NumberBlock,
    matches,
    names_of,
    stated_sides,
)
from dicelab.importing.sheets.sequences import (
    NameColumn,
    are_thrown_together,
    find_names,
    roll_columns,
    rolls_in,
)
from dicelab.importing.sheets.sizes import size_groups
from dicelab.importing.sheets.tallies import find_tally, given_tally, tally_in

# So small that a grid of one die's rolls is next to never refused.
_DOUBT_IN_POOLING = 1e-7


def _differ_in_size(lots: list[tuple[Ints, Ints]]) -> bool:
    """Return whether the lots are of dice of different sizes.

    Each has its numbers and how often each came up. A stray high entry makes no larger die.
    """
    tops, rolls = [], []
    for numbers, counts in lots:
        order = np.argsort(numbers)[::-1]
        third_highest = min(int(np.searchsorted(counts[order].cumsum(), 3)), len(order) - 1)
        tops.append((int(numbers[counts > 0].max(initial=1)), int(numbers[order[third_highest]])))
        rolls.append(max(int(counts.sum()), 0))
    surely_reached = max(sure for _, sure in tops)
    return len(size_groups([min(top, surely_reached) for top, _ in tops], rolls, _DOUBT_IN_POOLING)) > 1


@dataclass(frozen=True, eq=False)
class _Table:
    """These are the columns that hold rolls, or with `faces` counts."""

    body: NumberBlock
    faces: Column | None
    columns: list[Column]

    @classmethod
    def of(cls, body: NumberBlock, choices: Choices, notes: list[str]) -> "_Table":
        if choices.roles:
            return cls._as_given(body)
        if choices.layout in (None, "tally") and (tally := find_tally(body, choices)):
            return cls(body, *tally)
        return cls(body, None, roll_columns(body, choices, notes))

    @classmethod
    def _as_given(cls, body: NumberBlock) -> "_Table":
        rolls, counts = body.with_role("rolls"), body.with_role("counts")
        if bool(rolls) == bool(counts):
            raise FileError("Choose columns of rolls, or else columns of counts beside one of faces.")
        if worded := [column for column in rolls + counts if column not in body.columns]:
            raise FileError(f"Its {worded[0].title} does not hold numbers.")
        return cls(body, *(given_tally(body) or (None, rolls or counts)))

    @property
    def is_grid(self) -> bool:
        """Return whether the columns have no headings, or are headed like “Throw 1” and “Throw 2”."""
        are_numbered = all(NUMBERED.fullmatch(column.heading) for column in self.columns)
        return self.faces is None and (are_numbered or not self.body.headings)

    def lot(self, columns: list[Column]) -> tuple[Ints, Ints]:
        """Return the numbers that came up, and how often."""
        cells = Cells.chained([column.cells for column in columns] or [self.body.cells])
        if self.faces is None:
            return np.unique(cells.numbers, return_counts=True)
        key = self.faces.cells
        places = np.searchsorted(key.rows, cells.rows).clip(max=len(key) - 1)
        return key.numbers[places], cells.numbers * (key.rows[places] == cells.rows)

    @property
    def has_several_sizes(self) -> bool:
        if len(self.columns) < 2:
            return False
        is_stated = len(self.body.sides_of(self.columns)) > 1
        return is_stated or _differ_in_size([self.lot([column]) for column in self.columns])

    def found(self, columns: list[Column], choices: Choices, notes: list[str], sides: int | None) -> Found:
        body, notes = self.body, list(notes)
        if self.faces is None:
            found = rolls_in(body, columns, choices, notes)
        else:
            found = tally_in(body, self.faces, columns, choices, notes)
        headed = body.sides_of([*columns, self.faces] if self.faces else columns)
        sides = sides or (headed.pop() if len(headed) == 1 else stated_sides(body.title))
        is_pooled = len(columns) > 1 and not self.is_grid
        return replace(found, sides=sides, notes=tuple(notes), is_pooled=is_pooled)


def _repeated_names(body: NumberBlock) -> list[NameColumn]:
    return [names for names in find_names(body) if not names.are_all_different]


def choosable(body: NumberBlock) -> list[str]:
    """Return what `Choices.column` can be."""
    columns = [column.name for column in body.columns] if len(body.columns) > 1 else []
    for names in _repeated_names(body)[:1]:
        return [*columns, *names.rows] if names.are_people else list(names.rows)
    return columns


def _parts(body: NumberBlock, names: NameColumn, choices: Choices) -> dict[str, NumberBlock]:
    """Return each name's rows. Where the rolls' columns are empty, no index or total may take their place."""
    parts = {name: body.only(rows, without=names.column) for name, rows in names.rows.items()}
    try:
        columns = roll_columns(body.only(body.cells.rows, without=names.column), choices, [])
    except FileError:
        # It may be a tally for each name. If not, the cause is given when a part is read.
        return parts
    places = [column.place for column in columns]
    for name, part in parts.items():
        if places and not np.isin(part.cells.columns, places).any():
            words = part.words[np.isin(part.words.columns, places)]
            parts[name] = replace(part, cells=part.cells[:0], columns=[], words=words)
    return parts


def _names_several_sizes(body: NumberBlock, names: NameColumn, choices: Choices) -> bool:
    if len({names.sides(name) for name in names.rows} - {None}) > 1:
        return True
    parts = _parts(body, names, choices).values()
    try:
        tables = [_Table.of(part, choices, []) for part in parts if len(part.cells)]
    except FileError:
        # The cause is given when the table is read.
        return False
    if any(len(table.columns) > 1 and not table.is_grid for table in tables):
        # Until a column is chosen, its numbers are mixed with those of others.
        return False
    return len(tables) > 1 and _differ_in_size([table.lot(table.columns) for table in tables])


def _as_one_die(body: NumberBlock, choices: Choices, notes: list[str], sides: int | None = None) -> Found:
    if not len(body.cells):
        raise FileError("It holds no rolls.")
    table = _Table.of(body, choices, notes)
    columns, what = table.columns, "the counts of " if table.faces else ""
    if table.has_several_sizes:
        raise several_dice(
            f"The columns {names_of(columns)} are {what}dice of different sizes.", "--column NAME"
        )
    is_one_die = table.is_grid or (table.faces is None and are_thrown_together(body, columns))
    if len(columns) > 1 and not is_one_die and choices.column is None:
        cause = f"The columns {names_of(columns)} may be {what}different dice."
        raise several_dice(cause, "--column NAME, once for each to pool", can_pool=True)
    return table.found(columns, choices, notes, sides)


def _of_name(body: NumberBlock, names: NameColumn, name: str, choices: Choices, notes: list[str]) -> Found:
    names.check_complete(body)
    found = _as_one_die(_parts(body, names, choices)[name], choices, list(notes), names.sides(name))
    return replace(found, source=f"{found.source}, for {quoted(name)}")


def _pooled_names(body: NumberBlock, names: NameColumn, choices: Choices, notes: list[str]) -> Found:
    is_mixed = _names_several_sizes(body, names, choices)
    # A column that was chosen is read whole, unless it is plain that no one die made it.
    is_plain = is_mixed and (not choices.chosen or names.column.headed("die|dice|sides|würfel"))
    if is_plain or not (choices.column or names.are_people):
        raise several_dice(names.cause, "--column and one of those names", can_pool=not is_mixed)
    notes.append(f"Pooled {listed(list(map(quoted, names.rows)))} of {names.column.title}.")
    choices = choices if choices.roles else replace(choices, column=choices.chosen or None)
    first = _Table.of(body.only(next(iter(names.rows.values())), without=names.column), choices, [])
    if first.faces is None:
        sides = max(names.sides(name) or 0 for name in names.rows) or None
        whole = body.only(np.union1d(body.cells.rows, body.words.rows), without=names.column)
        return replace(_as_one_die(whole, choices, notes, sides), is_pooled=True)
    lots = [_of_name(body, names, name, choices, notes) for name in names.rows]
    if any(lot.layout != "tally" for lot in lots):
        raise several_dice(names.cause, "--column and one of those names")
    faces = Cells.chained([lot.faces for lot in lots if lot.faces is not None])
    counts = Cells.chained([lot.counts for lot in lots if lot.counts is not None])
    return replace(lots[0], source=", pooled", faces=faces, counts=counts)


def _chosen_names(body: NumberBlock, choices: Choices) -> tuple[NameColumn | None, Choices]:
    """Return the names that were chosen, if any were, and the choices with only the columns left in them."""
    headings = {column.heading.casefold() for column in body.columns}
    wanted = [one for one in choices.chosen if one.casefold() not in headings]
    for names in find_names(body) if wanted else ():
        # A number is a column's, unless the dice themselves go by numbers.
        found = {one: names.find(one) for one in wanted if not (one.isdecimal() and names.are_all_different)}
        if rows := {name: rows for name, rows in names.rows.items() if name in found.values()}:
            names.check_complete(body)
            columns = tuple(one for one in choices.chosen if not found.get(one))
            return replace(names, rows=rows), replace(choices, column=columns or None)
    return None, choices


def find_one(body: NumberBlock, choices: Choices, notes: list[str]) -> Found:
    names, choices = _chosen_names(body, choices)
    if names and len(names.rows) == 1:
        return _of_name(body, names, next(iter(names.rows)), choices, notes)
    if names:
        body = body.only(np.concatenate(list(names.rows.values())))
        return _pooled_names(body, names, replace(choices, column=choices.column or ALL_COLUMNS), notes)
    repeated = sorted(_repeated_names(body), key=lambda names: names.are_people)
    if repeated and not any(matches([repeated[0].column], one) for one in choices.chosen):
        return _pooled_names(body, repeated[0], choices, notes)
    return _as_one_die(body, choices, notes)


def roles_of(body: NumberBlock, choices: Choices) -> tuple[ColumnRole, ...]:
    """Return the role in which each column is read. If that is not clear, numbers are shown as rolls."""
    roles: dict[int, Role] = {}
    try:
        names, choices = _chosen_names(body, choices)
        part = body
        if names := names or _names_to_part_by(body, choices):
            roles[names.column.position] = "name"
            part = body.only(max(names.rows.values(), key=len), without=names.column)
        table = _Table.of(part, choices, [])
    except FileError:
        table = _Table(body, None, [column for column in body.columns if column.position not in roles])
    for column in table.columns:
        are_counts = table.faces or choices.layout == "counts" or column.headed(COUNT)
        roles[column.position] = "counts" if are_counts else "rolls"
    if table.faces:
        roles[table.faces.position] = "faces"
    shown = []
    for column in body.all_columns if table.columns else ():
        sample = tuple(map(column.cells.text, range(len(column.cells))[:3]))
        role = column.role or roles.get(column.position, "ignored")
        shown.append(ColumnRole(column.position, column.heading, sample, role))
    return tuple(shown)


def _each_column(body: NumberBlock, choices: Choices, notes: list[str], sides: int | None) -> list[Found]:
    notes = list(notes)
    table = _Table.of(body, choices, notes)
    columns = table.columns
    if len(columns) < 2 or (table.is_grid and not (table.has_several_sizes or choices.chosen)):
        name = columns[0].heading if len(columns) == 1 else ""
        return [replace(table.found(columns, choices, notes, sides), name=name)]
    if table.faces and (absent := [column for column in columns if not column.cells.numbers.any()]):
        notes.append(f"Left out {names_of(absent)}, with no rolls.")
        columns = [column for column in columns if column not in absent] or columns
    lots = []
    for column in columns:
        with about(column.name):
            found = table.found([column], choices, notes, sides)
        lots.append(replace(found, name=column.heading or f"Column {column.position}"))
    return lots


def _names_to_part_by(body: NumberBlock, choices: Choices) -> NameColumn | None:
    for names in find_names(body):
        if not names.are_all_different:
            return names
        # A row of throws for each pupil.
        if names.column in body.labels and len(body.columns) > 2:
            table = _Table.of(body, choices, [])
            if table.is_grid and len(table.columns) > 2:
                return names
    return None


def find_each(body: NumberBlock, choices: Choices, notes: list[str]) -> list[Found]:
    if choices.column == ALL_COLUMNS:
        return [find_one(body, choices, notes)]
    names, choices = _chosen_names(body, choices)
    names = names or _names_to_part_by(body, choices)
    if names is None:
        return _each_column(body, choices, notes, None)
    lots, absent = [], []
    names.check_complete(body)
    for name, part in _parts(body, names, choices).items():
        if not len(part.cells) and (choices.skip_text or not len(part.words)):
            absent.append(quoted(name))
            continue
        with about(name):
            if not len(part.cells):
                raise FileError(f"{part.words.place(0)} holds {quoted(part.words.text(0))}, and no rolls.")
            own = _each_column(part, choices, notes, names.sides(name))
        for lot in own:
            source = f"{lot.source}, for {quoted(name)}"
            lots.append(replace(lot, source=source, name=f"{name}: {lot.name}" if len(own) > 1 else name))
    if not lots:
        raise FileError("It holds no rolls.")
    left_out = [f"Left out {listed(absent)}, with no rolls."] if absent else []
    return [replace(lot, notes=(*lot.notes, *left_out)) for lot in lots]


def distinctly_named(lots: list[Found]) -> list[Found]:
    """Return the lots with a name each, so that the second “Sam” becomes “Sam (2)”."""
    seen: Counter[str] = Counter()
    named = []
    for lot in lots:
        seen[lot.name] += 1
        named.append(replace(lot, name=f"{lot.name} ({seen[lot.name]})") if seen[lot.name] > 1 else lot)
    return named
