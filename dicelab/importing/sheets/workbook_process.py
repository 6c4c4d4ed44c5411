"""The filled cells of a workbook's sheets. This runs in a process of its own, so it imports little."""

import datetime
import io
import re
import zipfile
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from dicelab.core import limits
from dicelab.core.errors import LimitError, reported_as_damage
from dicelab.core.processes import TooCostlyError

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ADVICE = "Clear any cell that lies far from the rest, or save the rolls as CSV."
_EMPTY, TEXT = 0, -1
_BATCH = 20_000

# Each of these finds a cell that holds an error such as #N/A, or a formula that was never worked out.
_XLSX_ERROR = re.compile(rb""" t=["']e["']""")
_XLSX_BARE_FORMULA = re.compile(rb"<(?:/(?:\w+:)?f|(?:\w+:)?f\b[^<>]*/)>\s*+(?:</|<(?:\w+:)?v\s*(?:/>|></))")
# These are the records BoolErr and Formula of [MS-XLS], up to the value that follows the cell's place.
_XLS_ERROR = re.compile(
    rb"\x05\x02\x08\0...\0..[\0\x07\x0f\x17\x1d\x24\x2a\x2b]\x01|\x06\0.....\0..[\x02\x03]\0.\0\0\0\xff\xff",
    re.S,
)
_ODS_ERROR = re.compile(
    rb"<table:table-cell (?:"
    rb'(?=[^<>]*value-type="error")'
    rb"|(?=[^<>]*table:formula=)(?:(?![^<>]*office:value-type=)|(?=[^<>]*>\s*<text:p>(?:#[A-Z]|Err:)))"
    rb")[^<>]*>"
)
_ODS_VALUE = re.compile(rb'\s(?:office|calcext):[\w-]*value(?:-type)?="[^"]*"')


class SheetCells(NamedTuple):
    """These are a sheet's rows, from the top.

    Each begins at `first_column`, and an empty cell is an empty text.
    """

    name: str
    rows: Iterator[Sequence[object]]
    first_column: int = 0


class Sheet(NamedTuple):
    """One sheet, packed.

    `codes` has an entry for each cell of each row: a whole number from 1 up, `_EMPTY` or `TEXT`.

    A `TEXT` stands for the next of `texts`. To spell out the whole numbers too would take a fifth longer.
    """

    codes: "array[int]"
    texts: list[str]
    widths: list[int]
    first_column: int


class Contents(NamedTuple):
    sheets: dict[str, Sheet]
    has_errors: bool


class Amounts(NamedTuple):
    """This tells how much all the sheets hold together.

    `spanned` counts the empty cells that are read, too.
    """

    spanned: int
    filled: int
    characters: int


def damage_of(data: bytes) -> str:
    """Return what to say if the workbook cannot be parsed."""
    if data.startswith(ZIP):
        return "It is damaged, or is not an xlsx or ods workbook. Save it as xlsx or CSV."
    return "It is a damaged, very old or password-protected Excel file. Save it as xlsx or CSV."


def whole_grids(data: bytes) -> Iterator[SheetCells]:
    """Yield the sheets of any workbook. calamine is quick, but holds the empty cells among the others."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for name in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
                sheet = book.get_sheet_by_name(name)
                yield (
                    SheetCells(name, sheet.iter_rows(), sheet.start[1])
                    if sheet.start
                    else SheetCells(name, iter(()))
                )
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise TooCostlyError(f"Its sheets span too many cells. {ADVICE}") from error
        raise


def _values(cells: Sequence[Any]) -> list[object]:
    """Return a row as calamine would. An empty row counts as one cell."""
    return ["" if cell.value is None or cell.data_type == "e" else cell.value for cell in cells] or [""]


def streamed_grids(data: bytes) -> Iterator[SheetCells]:
    """Yield the sheets of an xlsx. openpyxl is slow, but holds only one row at a time."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        # Otherwise each row would be cut or padded to the size that the file states.
        sheet.reset_dimensions()
        yield SheetCells(sheet.title, map(_values, sheet.rows))


def _code(value: object) -> int:
    if type(value) is float and value.is_integer() and 1.0 <= value < 1e15:
        return int(value)
    return _EMPTY if value == "" else TEXT


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, float):
        # As “1.034” it could be taken for a thousand and thirty-four.
        return f"{value:.4f}" if round(value, 3) == value else str(value)
    return "0:00" if isinstance(value, datetime.timedelta) else str(value)


def _batches(rows: Iterator[Sequence[object]], widths: list[int]) -> Iterator[list[object]]:
    """Yield the cells of many rows at once, which is quicker. Each row's length joins `widths`."""
    batch: list[object] = []
    for row in rows:
        batch += row
        widths.append(len(row))
        if len(batch) > _BATCH:
            yield batch
            batch = []
    yield batch


def _filled_sheets(grids: Iterator[SheetCells], most: Amounts) -> dict[str, Sheet]:
    sheets, spanned, filled, characters = {}, 0, 0, 0
    for grid in grids:
        sheet = sheets[grid.name] = Sheet(array("q"), [], [], grid.first_column)
        for batch in _batches(grid.rows, sheet.widths):
            codes = list(map(_code, batch))
            texts = [_as_text(value) for value, code in zip(batch, codes, strict=True) if code == TEXT]
            sheet.codes.fromlist(codes)
            sheet.texts.extend(texts)
            spanned += len(batch)
            filled += len(codes) - codes.count(_EMPTY)
            characters += sum(map(len, texts))
            if spanned > most.spanned:
                raise TooCostlyError(
                    f"Its sheets span over {most.spanned:,} cells, which is the limit. {ADVICE}"
                )
            if max(map(len, texts), default=0) > limits.MAX_CELL_LENGTH:
                raise LimitError(
                    f"A cell has over {limits.MAX_CELL_LENGTH:,} characters, which is the limit. Shorten it."
                )
            if filled > most.filled:
                raise _too_full(f"{most.filled:,} filled cells")
            if characters > most.characters:
                raise _too_full(f"{most.characters:,} characters")
    return sheets


def _too_full(amount: str) -> LimitError:
    return LimitError(
        f"It has over {amount}, which is the limit for a workbook of its size. Save the rolls as CSV."
    )


def _without_errors(data: bytes) -> tuple[bytes, bool]:
    """Return the workbook, and whether it had errors, which calamine would pass over in silence."""
    if not data.startswith(ZIP):
        return data, _XLS_ERROR.search(data) is not None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "content.xml" not in names:
            sheets = (archive.read(name) for name in names if name.startswith("xl/worksheets/"))
            return data, any(_XLSX_ERROR.search(xml) or _XLSX_BARE_FORMULA.search(xml) for xml in sheets)
        # An ods may give an error the value 0, which would pass for a roll.
        content, errors = _ODS_ERROR.subn(
            lambda cell: _ODS_VALUE.sub(b"", cell[0]), archive.read("content.xml")
        )
        if not errors:
            return data, False
        with zipfile.ZipFile(blanked := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(names):
                copy.writestr(name, content if name == "content.xml" else archive.read(name))
    return blanked.getvalue(), True


def contents_of(data: bytes, grids_of: Callable[[bytes], Iterator[SheetCells]], most: Amounts) -> Contents:
    with reported_as_damage(damage_of(data)):
        data, has_errors = _without_errors(data)
        return Contents(_filled_sheets(grids_of(data), most), has_errors)
