"""A Fudge die in the commands, and its signs in files."""

import json
from pathlib import Path

import openpyxl
import pytest
import trimesh

from dicelab import Kit, save_kit
from tests.wine import skip_without_rust


def counts(run, file):
    found = json.loads(run(f"test {file} --die dF --json").out)
    assert found["values"] == [-1, 0, 1]
    return found["counts"]


@pytest.mark.parametrize(
    "text",
    [
        "+\n-\n0\n+\n−\n+\n",
        "roll\n+\nminus\nblank\n+1\n-1\n'+\n",
        "1, -1, 0, 1, −1, 1",
        "result\n1\n-1\n-\n0\n1\n-1\n1\n",
        "Blue dice - first night\n+ - 0 + - +\n",
        "+0-\n++-\n",
        "roll,result\n1,+\n2,-\n3,0\n4,+\n5,-\n6,+\n",
        "face,count\n-,2\nblank,1\n+,3\n",
    ],
)
def test_signs_are_read_as_rolls(run, text):
    Path("rolls.csv").write_text(text, encoding="utf-8")
    assert counts(run, "rolls.csv") == [2, 1, 3]


def test_signs_are_read_in_a_workbook(run):
    skip_without_rust()
    book = openpyxl.Workbook()
    for cell in ("result", "+", "-", 0, "+", -1, 1):
        book.active.append([cell])
    book.save("rolls.xlsx")
    assert counts(run, "rolls.xlsx") == [2, 1, 3]


def test_blanks_that_were_left_empty_are_not_passed_over(run):
    Path("rolls.txt").write_text("+\n\n-\n" * 10)
    assert "Write 0 for each blank" in run("test rolls.txt --die dF", status=2).err


def test_its_own_rolls_are_tested_logged_and_unbiased(run):
    rolled = json.loads(run("roll dF -n 60 --seed 1 --rolls rolls.csv --json").out)
    assert counts(run, "rolls.csv") == rolled["counts"]
    assert "60 rolls of a dF" in run("log add Blue-dF rolls.csv").out
    assert set(run("unbias run rolls.csv --die dF --to 2").out.split()) == {"1", "2"}


def test_it_goes_into_a_kit_with_its_signs(run):
    save_kit(Kit(["dF", "d6"], "Fate"), "fate.json")
    assert not run("kit fate.json -o set").err
    run("mesh dF -o alone.stl --engrave")
    (fudge,) = Path("set").glob("*-d[fF].stl")
    assert trimesh.load_mesh(fudge).volume == pytest.approx(trimesh.load_mesh("alone.stl").volume)


def test_it_is_engraved_and_stands_for_die(run):
    assert not run("mesh dF -o fudge.stl --engrave").err
    assert 0.98 * 16**3 < trimesh.load_mesh("fudge.stl").volume < 16**3 - 10
    own, written = (
        json.loads(run(f"odds {text} --json").out) for text in ("die+die+die+die --die dF", "4dF")
    )
    assert own["outcomes"] == written["outcomes"]
