"""A small file that asks for a great deal of memory is read rightly, or refused with the cause."""

import os
import subprocess
import sys
import time
from functools import partial

import pytest

from dicelab import DiceError, get_die, open_mesh, read_rolls
from dicelab.core.processes import within_memory
from dicelab.shapes.marks.fonts import typeface
from dicelab.shapes.printing.assembly import printable
from dicelab.shapes.printing.mesh import Printing
from tests.importing.costly_files import READABLE, ROLLS, TOO_COSTLY, TOO_COSTLY_MESHES, three_mf, xlsx
from tests.shapes.fonts import write_nested_font
from tests.wine import skip_without_rust

CAUSES = {
    "repeated rolls.ods": r"over 1,00\d,\d+ filled cells",
    "long string.xlsx": "A cell has over 32,767 characters|MB of memory",
    "shared string.xlsx": r"over [\d,]+ characters, which is the limit for a workbook",
}


@pytest.mark.parametrize("name", READABLE)
def test_the_rolls_are_read_however_far_the_rest_lies(tmp_path, name):
    skip_without_rust()
    (tmp_path / name).write_bytes(READABLE[name]())
    assert read_rolls(tmp_path / name).record.values.tolist() == ROLLS


@pytest.mark.parametrize("name", TOO_COSTLY)
def test_a_costly_workbook_is_refused(tmp_path, name):
    skip_without_rust()
    (tmp_path / name).write_bytes(TOO_COSTLY[name]())
    with pytest.raises(DiceError, match=CAUSES.get(name, r"over [12]\d\d MB of memory.*Clear any cell")):
        read_rolls(tmp_path / name)


@pytest.mark.parametrize("name", TOO_COSTLY_MESHES)
def test_a_costly_mesh_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes(TOO_COSTLY_MESHES[name]())
    with pytest.raises(DiceError, match=r"over [12]\d\d MB of memory.*as STL"):
        open_mesh(tmp_path / name)


def test_the_same_mesh_without_its_copies_is_read(tmp_path):
    (tmp_path / "one.3mf").write_bytes(three_mf())
    assert len(open_mesh(tmp_path / "one.3mf").places) == 4


def test_an_endless_glyph_is_not_drawn(tmp_path):
    with pytest.raises(DiceError, match="over 20,000 lines, curves and parts"):
        typeface(write_nested_font(tmp_path / "zero.ttf", "0"))
    die = get_die("d6").made(font=write_nested_font(tmp_path / "five.ttf", "5"))
    with pytest.raises(DiceError, match="has no “5”"):
        printable(die, Printing(engrave=True))


def test_a_parser_that_dies_takes_only_its_own_process():
    with pytest.raises(ChildProcessError):
        within_memory(partial(os._exit, 3), 0, "")


def test_a_script_that_reads_a_workbook_runs_once(tmp_path):
    skip_without_rust()
    (tmp_path / "rolls.xlsx").write_bytes(xlsx())
    (tmp_path / "script.py").write_text("import dicelab\nprint(dicelab.read_rolls('rolls.xlsx').record.n)")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("100\n", "")


def test_only_the_memory_that_parsing_adds_is_counted(monkeypatch):
    """Python alone takes more than this, and with trimesh, under Wine, more than the real limit."""
    monkeypatch.setattr("dicelab.core.limits.MAX_UNPACKING_BYTES", 5_000_000)
    assert within_memory(partial(time.sleep, 0.1), 0, "") is None
    with pytest.raises(DiceError, match="over 5 MB of memory"):
        within_memory(partial(os.urandom, 100_000_000), 0, "")
