"""Errors and formulas without a value are blank cells with a note, in each kind of workbook."""

import struct

import pytest

from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import Choices
from tests.importing.costly_files import ROLLS, ods, xls, xlsx
from tests.wine import skip_without_rust

NEXT = len(ROLLS)


def in_xlsx(content):
    return xlsx(f'<row r="{NEXT + 1}"><c r="A{NEXT + 1}"{content}</c></row>')


def in_ods(attributes, text=""):
    cell = f'<table:table-cell table:formula="of:=X" {attributes}><text:p>{text}</text:p></table:table-cell>'
    return ods(f"<table:table-row>{cell}</table:table-row>")


def in_xls(kind, value):
    """The record takes the place of the note, and of some of the padding after it."""
    book = xls(NEXT, 0)
    at = book.index(b"note") - 13
    cell = struct.pack("<HHH4x", kind, 6 + len(value), NEXT) + value
    return (book[:at] + cell + book[at + 17 :] + bytes(17))[: len(book)]


FORMULA = bytes(6) + b"\3\0\x1e\1\0"
BLANK = {
    "xlsx error": in_xlsx(' t="e"><v>#N/A</v>'),
    "xlsx formula": in_xlsx("><f>1+1</f>"),
    "xlsx empty value": in_xlsx("><f>1+1</f><v></v>"),
    "xlsx shared formula": in_xlsx('><f t="shared" si="0"/><v />'),
    "xls error": in_xls(0x205, b"\x2a\1"),
    "xls failed formula": in_xls(6, b"\2\0\7\0\0\0\xff\xff" + FORMULA),
    "xls formula": in_xls(6, b"\3\0\0\0\0\0\xff\xff" + FORMULA),
    "ods error": in_ods(
        'office:value-type="string" office:string-value="" calcext:value-type="error"', "#N/A"
    ),
    "ods error as 0": in_ods('office:value-type="float" office:value="0"', "#DIV/0!"),
    "ods error as text": in_ods('office:value-type="string"', "Err:502"),
    "ods formula": in_ods(""),
}
WORKED_OUT = {
    "xlsx": in_xlsx("><f>1+1</f><v>2</v>"),
    "xls": in_xls(6, struct.pack("<d", 2) + FORMULA),
    "ods": in_ods('office:value-type="float" office:value="2"', "2"),
}


@pytest.mark.parametrize("name", [*BLANK, *WORKED_OUT])
def test_only_a_cell_without_a_value_is_left_out_and_noted(name):
    skip_without_rust()
    found = RollReader((BLANK | WORKED_OUT)[name]).read(Choices())
    assert found.record.values.tolist() == [*ROLLS, *([] if name in BLANK else [2])]
    assert any("errors such as #N/A" in note for note in found.notes) == (name in BLANK)
