"""`roll --rolls` writes a row for each roll, which `test` reads back."""

import csv
from collections import Counter
from pathlib import Path

import pytest

import dicelab


def rows_of(name="rolls.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("n", [3, 6, 20, 300])
@pytest.mark.parametrize("die", ["d6 --weights 1,1,1,1,1,9", "d20", "d10", "d100", "d2", "d3"])
def test_test_finds_the_same_counts_without_being_told_the_die(run, die, n):
    rolled = run(f"roll {die} -n {n} --seed 5 --rolls rolls.csv --json").json
    assert run("test rolls.csv --json").json["counts"] == rolled["counts"]
    assert [row["roll"] for row in rows_of()] == [str(number + 1) for number in range(n)]


@pytest.mark.parametrize("dice", [1, 2, 7])
@pytest.mark.parametrize("n", [1, 2, 4, 150])
@pytest.mark.parametrize("die", ["d6", "disc", "d%"])
def test_several_dice_come_back_one_by_one(run, die, n, dice):
    run(f"roll {die} -n {n} --dice {dice} --seed 2 --rolls rolls.csv")
    series = dicelab.roll(die, n, seed=2, dice=dice)
    assert dicelab.read_rolls("rolls.csv", die).record.values.tolist() == series.rolls.ravel().tolist()
    if dice > 1:
        assert [int(row["sum"]) for row in rows_of()] == series.rolls.sum(axis=1).tolist()


def test_the_file_is_as_codap_wants_it(run):
    """Its importer takes the first line for names, and a last line break for one more case."""
    run("roll disc -n 2 --seed 1 --weights 0,1 --rolls rolls.csv")
    mark = dicelab.get_die("disc").marks[1]
    assert Path("rolls.csv").read_bytes() == f"roll,result (d2),mark\r\n1,2,{mark}\r\n2,2,{mark}".encode()


@pytest.mark.parametrize("dice", [1, 3])
def test_odd_marks_stay_text(run, dice):
    marks = ["=1+1", "@A1", '"a,b"', "★", "#N/A", "7"]
    die = dicelab.get_die("d6")
    die = die.with_labels([dicelab.Label(one.value, marks[one.value - 1]) for one in die.labels])
    dicelab.save_die(die, "odd.json")
    run(f"roll odd.json -n 200 --dice {dice} --seed 3 --rolls rolls.csv")
    series = dicelab.roll(die, 200, seed=3, dice=dice)
    assert run("test rolls.csv --json").json["counts"] == list(series.face_counts)
    cells = {cell for row in rows_of() for cell in row.values()}
    assert not any(cell.startswith(("=", "@", "+", "-")) for cell in cells)
    assert dice > 1 or {"'=1+1", "'@A1", '"a,b"', "★"} <= cells
    assert Path("rolls.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_negative_values_stay_numbers(run):
    die = dicelab.get_die("d3")
    dicelab.save_die(
        die.with_labels([dicelab.Label(one.value - 2, str(one.value - 2)) for one in die.labels]), "f.json"
    )
    rolled = run("roll f.json -n 90 --seed 1 --rolls rolls.csv --json").json
    assert {row["result"] for row in rows_of()} == {"-1", "0", "1"}
    assert run("test rolls.csv --die f.json --json").json["counts"] == rolled["counts"]


@pytest.mark.parametrize("second", ["d6", "d6 --vs-weights 1,1,1,1,1,3", "d20", "d2"])
def test_compared_dice_have_a_row_each_and_are_never_pooled(run, refusal, second):
    rolled = run(f"roll d6 --vs {second} -n 200 --seed 4 --rolls rolls.csv --json").json
    assert list(Counter(row["name"] for row in rows_of()).values()) == [200, 200]
    assert "--all" in refusal("test rolls.csv")
    judged = run("test rolls.csv --all --json").json["dice"]
    assert [one["counts"] for one in judged] == [rolled["counts"], rolled["versus"]["counts"]]


def test_a_sum_compared_with_one_die(run):
    rolled = run("roll d6 --dice 2 --vs d12 -n 300 --seed 4 --rolls rolls.csv --json").json
    rows = rows_of()
    for part, fields in ((rows[::2], rolled), (rows[1::2], rolled["versus"])):
        sums = Counter(int(row["sum"]) for row in part)
        assert [sums[value] for value in fields["values"]] == fields["counts"]
    first, second = (dicelab.read_rolls("rolls.csv", column=row["name"]).record for row in rows[:2])
    assert first.counts == dicelab.roll("d6", 300, seed=4, dice=2).face_counts
    assert list(second.counts) == rolled["versus"]["counts"]


@pytest.mark.parametrize("groups", [3, 200])
def test_groups_are_numbered(run, groups):
    rolled = run(f"roll d6 -n 10 --groups {groups} --seed 4 --rolls rolls.csv --json").json
    seen = Counter((int(row["group"]), int(row["result (d6)"])) for row in rows_of())
    assert [[seen[group + 1, value] for value in range(1, 7)] for group in range(groups)] == rolled["groups"]
    assert run("test rolls.csv --json").json["counts"] == rolled["counts"]


def test_a_long_run_is_the_same_across_its_pieces(run):
    run("roll d20 -n 4500 --dice 2 --seed 9 --rolls rolls.csv")
    written = [[int(row["die 1 (d20)"]), int(row["die 2 (d20)"])] for row in rows_of()]
    assert written == dicelab.roll("d20", 4500, seed=9, dice=2).rolls.tolist()


@pytest.mark.parametrize(
    "more", ["-n 1e12", "-n 1000001", "-n 6e5 --vs d4", "-n 6e4 --dice 100", "-n 1e4 --groups 101"]
)
def test_too_many_rolls_are_refused_before_any_is_made(refusal, more):
    assert "1,000,000 rows" in refusal(f"roll d6 {more} --rolls rolls.csv")
    assert list(Path().glob("*.csv")) == []


def test_the_file_must_be_a_csv_file(refusal):
    assert ".csv" in refusal("roll d6 --rolls rolls.png")
