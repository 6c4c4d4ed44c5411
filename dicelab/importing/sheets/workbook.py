"""The sheets of an xlsx, xls or ods workbook as cells."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from dicelab.core import limits
from dicelab.core.errors import FileError, LimitError, quoted, reported_as_damage
from dicelab.core.processes import TooCostlyError, within_memory
from dicelab.core.text import listed
from dicelab.importing.sheets.cells import CellKind, Cells
from dicelab.importing.sheets.choices import UnclearError, several_dice
from dicelab.importing.sheets.text import has_signs, sign_as_number
from dicelab.importing.sheets.workbook_process import (
    ADVICE,
    OLD_EXCEL,
    TEXT,
    ZIP,
    Amounts,
    Contents,
    Sheet,
    SheetCells,
    contents_of,
    damage_of,
    streamed_grids,
    whole_grids,
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def _parsed(data: bytes, grids_of: Callable[[bytes], Iterator[SheetCells]]) -> Contents:
    filled = min(
        limits.MAX_WORKBOOK_CELLS + limits.MAX_WORKBOOK_CELLS_PER_BYTE * len(data), limits.MAX_ROLL_FILE_CELLS
    )
    most = Amounts(limits.MAX_ROLL_FILE_CELLS, filled, limits.MAX_MEAN_CELL_LENGTH * filled)
    return within_memory(partial(contents_of, data, grids_of, most), len(data), ADVICE)


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(ZIP):
        return len(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(entry.file_size for entry in archive.infolist())


def _contents(data: bytes) -> Contents:
    if (size := _unpacked_size(data)) > limits.MAX_ROLL_FILE_BYTES:
        raise LimitError(f"Unpacked, it is over the limit of {limits.MAX_ROLL_FILE_BYTES:,} bytes.")
    try:
        return _parsed(data, whole_grids)
    except TooCostlyError:
        # The usual cause is one far cell. Only an xlsx can be read without the empty cells before it.
        if size <= limits.MAX_STREAMED_WORKBOOK_BYTES:
            with suppress(FileError):
                return _parsed(data, streamed_grids)
        raise


def _holds_numbers(sheet: Sheet) -> bool:
    return bool((np.asarray(sheet.codes) > 0).any()) or any(text.strip().isdecimal() for text in sheet.texts)


def _as_cells(sheet: Sheet, is_fudge: bool) -> Cells:
    codes = np.asarray(sheet.codes)
    is_signed = is_fudge and has_signs("\n".join(sheet.texts))
    # At first the sheet is one long row, in which a cell's column is its place among the codes.
    texts = Cells.of([list(map(sign_as_number, sheet.texts)) if is_signed else sheet.texts], "Row")
    texts = replace(texts, columns=np.flatnonzero(codes == TEXT)[texts.columns])
    places = np.flatnonzero(codes > 0)
    kinds, zeros = np.full(len(places), CellKind.WHOLE, np.int8), np.zeros_like(places)
    numbers = Cells((), ~codes[places], kinds, codes[places], lines=zeros, rows=zeros, columns=places)
    cells = Cells.merged([texts, numbers])
    row_starts = np.cumsum([0, *sheet.widths])
    rows = np.searchsorted(row_starts, cells.columns, "right") - 1
    columns = sheet.first_column + cells.columns - row_starts[rows]
    return replace(cells, lines=rows + 1, rows=rows, columns=columns)


class Workbook:
    """This holds a workbook's sheets. `with_numbers` are the names of those that hold any numbers."""

    def __init__(self, data: bytes) -> None:
        with reported_as_damage(damage_of(data)):
            self._sheets, self._has_errors = _contents(data)
        if not self._sheets:
            raise FileError("It is empty.")
        self.with_numbers = [name for name, sheet in self._sheets.items() if _holds_numbers(sheet)]

    def name_of(self, wanted: str | None) -> str:
        """Return the name of the sheet that is meant."""
        offered = self.with_numbers or list(self._sheets)
        names = listed([quoted(name) for name in offered])
        if wanted is not None:
            if found := [
                name for name in self._sheets if name.strip().casefold() == wanted.strip().casefold()
            ]:
                return found[0]
            raise UnclearError(f"There is no sheet {quoted(wanted)}. It has {names}.", "--sheet NAME")
        if len(self.with_numbers) > 1:
            raise several_dice(f"Several sheets hold numbers: {names}.", "--sheet NAME")
        return offered[0]

    def cells(self, wanted: str | None, notes: list[str], is_fudge: bool) -> Cells:
        name = self.name_of(wanted)
        if len(self._sheets) > 1:
            notes.append(f"Read the sheet {quoted(name)}.")
        if self._has_errors:
            notes.append(
                "The workbook has errors such as #N/A, or formulas without a value, which were "
                "taken for blank cells."
            )
        return _as_cells(self._sheets[name], is_fudge)
