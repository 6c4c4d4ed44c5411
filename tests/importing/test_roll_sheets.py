"""Untidy sheets, files of several dice, and the advice that refusals give."""

import datetime
import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab import DiceError, get_die, read_rolls
from dicelab.core import limits
from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import Choices, SeveralDiceError, UnclearError
from tests.wine import skip_without_rust

RED = [3, 1, 6, 6, 2, 5, 4, 1, 3, 2, 6, 5, 1, 4, 4, 2, 3, 6, 5, 1, 2, 6, 3, 5]
GREEN = [2, 2, 5, 1, 5, 3, 3, 4, 4, 1, 5, 5, 2, 4, 1, 1, 3, 2, 4, 5, 1, 5, 3, 4]
BLUE = [17, 2, 9, 20, 4, 13, 11, 7, 19, 1, 15, 8, 12, 20, 3, 16, 6, 14, 10, 18, 5, 9, 13, 16]
COUNTS = (14, 9, 12, 8, 10, 17)
PUPILS = {"Ann": (4, 3, 5, 2, 7, 0), "Bob": (3, 3, 4, 4, 3, 3), "Cy": (1, 5, 2, 6, 3, 4)}


def read(source, die=None, **choices):
    return RollReader(source).read(Choices(die and get_die(die), **choices))


def read_all(source, die=None, **choices):
    return RollReader(source).read_all(Choices(die and get_die(die), **choices))


def summary(dice):
    return ", ".join(f"{each.name} d{each.record.die.sides} {each.record.n}".strip() for each in dice)


def lines(pattern, odd=None):
    """`i` counts from 1, and `r`, `g` and `b` are rolls. `odd` has other patterns for some `i`."""
    rows = enumerate(zip(RED, GREEN, BLUE, strict=True), start=1)
    return "".join(
        (odd or {}).get(i, pattern).format(i=i, r=r, g=g, b=b, t=r + b) + "\n" for i, (r, g, b) in rows
    )


def tally(pattern, counts=COUNTS):
    return "".join(pattern.format(f=face, c=count) + "\n" for face, count in enumerate(counts, start=1))


def table(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "note",
    ["#2 cup", "# cup", "a // b", "[3 2]", "cup: 2", '"big" cup', '5" cup', "12", "#N/A", "Nat20", "N"],
)
def test_a_note_never_costs_its_row(note):
    for heading, row in (("n,note,roll", "{i},@,{r}"), ("note,roll", "@,{r}"), ("roll,note", "{r},@")):
        for at in (1, 7, 24):
            text = f"{heading}\n" + lines(row.replace("@", "felt"), {at: row.replace("@", note)})
            assert read(text).record.values.tolist() == RED


@pytest.mark.parametrize("word", ["Unknown", "#N/A", "?", "2025-01-01", "#3"])
def test_no_other_column_blocks_or_changes_the_chosen_one(word):
    for at in (1, 2, 24):
        text = "n,bonus,roll\n" + lines("{i},{g},{r}", {at: f"{{i}},{word},{{r}}"})
        for source, column in ((text, "roll"), (text, "3"), (text.replace(",", " "), "roll")):
            for skip_text in (False, True):
                assert read(source, column=column, skip_text=skip_text).record.values.tolist() == RED


def test_a_chosen_column_takes_nothing_from_its_neighbours():
    assert read("Red d6,Blue\n" + lines("{r},{b}"), column="Blue").record.die.sides == 20
    pooled = read("name,roll\n" + lines("Ann,{r}\nBob,{g}"), column="roll")
    assert (pooled.record.n, pooled.notes[0]) == (48, "Pooled “Ann” and “Bob” of column “name”.")


def test_natural_twenties_are_kept():
    text = "Total,Natural\n" + lines("{t},{b}", {4: "Nat20,20", 5: "Unknown,Unknown", 14: "Nat20,Nat20"})
    assert read(text, "d20", column="Natural", skip_text=True).record.values.tolist() == BLUE[:4] + BLUE[5:]


@pytest.mark.parametrize("slip", ["about 2", "2?", "l", "six", "3 or 4", "cocked"])
def test_a_slip_in_the_first_row_is_no_heading(slip):
    for top, row in (("", "@"), ("Roll\n", "@"), ("", "{i},@"), ("", "@,{g}"), ("name,roll\n", "Ann,@")):
        with pytest.raises(DiceError, match=f"Line {len(top.splitlines()) + 1} holds"):
            read(top + lines(row.replace("@", "{r}"), {1: row.replace("@", slip)}), "d6")


@pytest.mark.parametrize(
    "title", ["Trial 1", "3 March", "Green, 16 mm", "Class 7b", "Results\nBlue die", "x"]
)
def test_a_title_is_no_slip(title):
    assert read(f"{title}\n" + lines("{r}")).record.values.tolist() == RED


def test_what_is_left_out_is_named():
    assert "“# 4” on line 3" in read(lines("{r}", {3: "# 4"})).notes[0]
    grid = read("a,b\n" + lines("{r},{g}", {3: "{r},cocked"}), column="all", skip_text=True)
    assert (grid.record.n, grid.notes[0]) == (47, "Left out 1 word beside rolls, from “cocked”.")


def test_impossible_rolls_are_left_out_only_if_rare_and_asked():
    text = lines("{r}") * 5 + "66\n"
    with pytest.raises(DiceError, match="Line 121 holds “66”"):
        read(text, "d6", skip_text=True)
    assert read(text, "d6", skip_impossible=True).notes == (
        "Left out 1 impossible roll: line 121 holds “66”.",
    )
    with pytest.raises(DiceError, match="cannot show"):
        read(lines("{b}"), "d6", skip_impossible=True)


@pytest.mark.parametrize(
    ("text", "die", "cause"),
    [
        (lines("{r}") * 2 + "0\n0\n", None, "line 49 holds “0” and line 50 holds “0”"),
        (lines("{r}") + "7\n" + lines("{r}"), None, "line 25 holds “7”"),
        (tally("{f}: {c}", (500,) * 20 + (1,)), None, "line 21 holds “21”"),
        (tally("{f}: {c}", (5,) * 20 + (1,)), "d20", "Line 21 holds “21”"),
        ("Face,Count\n0,1\n" + tally("{f},{c}"), None, "line 2 holds “0”"),
        ("Face,Count\n" + tally("{f},"), "d6", "“Count” is empty"),
        ("Face,Count,Expected\n" + tally("{f},,10"), "d6", "“Count” is empty"),
        ("Face,Tally\n" + tally("{f},IIII"), "d6", "not a count in digits"),
        ("Face,1,2,3,4,5,6\nCount,,,,,,\n", "d6", "only count up to 6"),
        ("Face,Ann,Bob\n" + tally("{f},,"), "d6", "only count up to 6"),
        (tally("{f}: {c}").replace("17", "about 17"), "d6", "Line 6 holds “6: about 17”"),
        (lines("{r}") + "about 2\n", "d6", "Line 25 holds “about 2”"),
        ("14 6 12 9 11 8", None, "a count for each face, or 6 rolls"),
        ('Dice,Sum\n"3, 2",5\n"6, 1",7\n"5, 5",10\n', None, "“Sum” holds totals"),
        ("note roll\n" + lines("felt {r}", {5: "{r}"}), "d6", "Line 6 holds “2”"),
        ("Face,Percent\n" + tally("{f},{c}", ["16.667"] * 6), None, "not a whole count"),
    ],
)
def test_refusals_name_the_cause(text, die, cause):
    with pytest.raises(DiceError, match=cause):
        read(text, die)


def test_tallies_that_look_like_something_else():
    pointed = tally("{f};{c}", ("1.020", "981", "1.034", "975", "990", "1.000"))
    for text in (pointed, f"Face;Count\n{pointed}Total;6.000\n"):
        assert read(text).record.tally == (1020, 981, 1034, 975, 990, 1000)
    assert read("Face,Tally,Total\n" + tally("{f},IIII,{c}")).record.tally == COUNTS
    assert read("Dice Number,Roll Result\n1,2\n2,3\n3,1\n", "d6").record.values.tolist() == [2, 3, 1]
    assert read(tally("{f}: {c}", (*COUNTS, 11)), layout="tally").record.die.sides == 7


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Roll,Result\n" + lines("{i},{r}"), "Result d6 24"),
        ("Throw 1,Throw 2\n" + lines("{r},{g}"), "d6 48"),
        ("Red d6,Blue d20\n" + lines("{g},{b}"), "Red d6 d6 24, Blue d20 d20 24"),
        ("No,When,Red,Blue,Total,Note\n" + lines("{i},12:00,{r},{b},{t},x"), "Red d6 24, Blue d20 24"),
        (lines("{r},{b}"), "Column 1 d6 24, Column 2 d20 24"),
        ("D1,D2\n" + lines("{r},{g}"), "D1 d6 24, D2 d6 24"),
        ("Sam,Sam\n" + lines("{r},{g}") * 4, "Sam d6 96, Sam (2) d6 96"),
        ("Pupil,Roll\n" + lines("Ann,{r}\nBob,{g}") * 4, "Ann d6 96, Bob d6 96"),
        ("No,Pupil,Roll\n" + lines("{i},Ann,{r}", {2: "2,Bob,"}), "Ann d6 23"),
        ("sides,roll\n" + lines("6,{g}\n20,{b}"), "6 d6 24, 20 d20 24"),
        ("die,face,count\n" + tally("Red,{f},{c}") + tally("Blue,{f},1{c}"), "Red d6 70, Blue d6 490"),
        ("Name,Roll 1,Roll 2,Roll 3\nAnn,1,6,2\nBob,2,2,4\nCy,5,1,3\n", "Ann d6 3, Bob d6 3, Cy d6 3"),
        (
            "Face,Red,Blue\n" + table((face, 10 * (face < 7), 5) for face in range(1, 21)),
            "Red d6 60, Blue d20 100",
        ),
    ],
)
def test_each_die_is_read_by_itself(text, expected):
    assert summary(read_all(text)) == expected


@pytest.mark.parametrize("zero", ["0", ""])
@pytest.mark.parametrize("face", ["{}", "Face {}", "{}s"])
def test_a_tally_for_each_pupil(face, zero):
    totals = np.sum(list(PUPILS.values()), axis=0).tolist()
    rows = [(name, *(count or zero for count in counts)) for name, counts in PUPILS.items()]
    rows = [("Pupil", *map(face.format, range(1, 7))), *rows, ("Total", *totals)]
    for text in (table(rows), table(zip(*rows, strict=True))):
        layout = None
        if face == "{}":
            # Bare numbers may as well number six throws by each pupil.
            with pytest.raises(UnclearError, match="--layout tally"):
                read_all(text)
            layout = "tally"
        assert {each.name: each.record.counts for each in read_all(text, layout=layout)} == PUPILS
        assert read(text, column="Ann", layout=layout).record.counts == PUPILS["Ann"]
        assert list(read(text, column="all", layout=layout).record.counts) == totals
        with pytest.raises(SeveralDiceError, match=r"--column all.*--all"):
            read(text, layout=layout)


def test_a_large_class_whose_pupils_go_by_numbers():
    text = "Pupil,1,2,3,4,5,6\n" + table((pupil, 4, 7, 3, 6, 5, 5) for pupil in range(1, 41))
    assert [each.name for each in read_all(text)] == list(map(str, range(1, 41)))


def test_choices_and_refusals_among_several_dice(tmp_path):
    text = "Red,Blue\n" + lines("{r},{b}")
    assert summary(read_all(text, "d20")) == "Red d20 24, Blue d20 24"
    with pytest.raises(DiceError, match="In “Blue”: Line 2 holds “17”"):
        read_all(text, "d6")
    with pytest.raises(DiceError, match="In “Bob”: Line 4 holds “0”"):
        read_all("Ann,Bob\n" + lines("{r},{g}", {3: "{r},0"}), "d6")
    (tmp_path / "two.csv").write_text(text)
    with pytest.raises(SeveralDiceError, match="different sizes"):
        read_rolls(tmp_path / "two.csv", column="all")


def xlsx(**sheets):
    skip_without_rust()
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(data)
    return data.getvalue()


def down(rolls):
    return {f"B{row}": roll for row, roll in enumerate(rolls, start=3)}


def test_each_sheet_is_a_die():
    assert summary(read_all(xlsx(Red=down(RED), Blue=down(BLUE)))) == "Red d6 24, Blue d20 24"
    assert summary(read_all(xlsx(d8=down(RED), Ann=down(GREEN)), sheet="d8")) == "d8 24"
    with pytest.raises(DiceError, match="In “Blue”: Row 3 holds “17”"):
        read_all(xlsx(Red=down(RED), Blue=down(BLUE)), "d6")


def test_a_sheets_errors_and_extent(monkeypatch):
    assert "errors" in " ".join(read(xlsx(Red=down([*RED, "#N/A", 4]))).notes)
    monkeypatch.setattr(limits, "MAX_ROLL_FILE_CELLS", 1000)
    for far in ("ALM1", "A1001", "XFD1048576"):
        with pytest.raises(DiceError, match="span over 1,000 cells"):
            read(xlsx(Red={"A1": 1, far: 2}))


def test_a_far_cell_changes_nothing_else():
    cells = {"B1": "Red", "C1": "When", **down([*RED, "#N/A", 4.0, "5"])}
    cells |= {f"C{row}": datetime.datetime(2025, 3, row) for row in range(3, 9)}
    near, far = (read(xlsx(Red=cells | {place: "note"})) for place in ("E40", "XFD100000"))
    assert far.record.values.tolist() == [*RED, 4, 5]
    assert (far.name, far.notes) == (near.name, near.notes)
    with pytest.raises(DiceError, match="Row 3 holds “17”"):
        read(xlsx(Blue=down(BLUE) | {"XFD100000": "note"}), "d6")


def test_an_ods_workbook():
    skip_without_rust()
    cell = (
        '<table:table-row><table:table-cell office:value-type="float" office:value="{}"/></table:table-row>'
    )
    sheet = f'<table:table table:name="Red">{"".join(map(cell.format, RED))}</table:table>'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")
    assert read(data.getvalue()).record.values.tolist() == RED


@st.composite
def untidy_files(draw):
    """A file, what its owner knows, and its right readings. A file with a lost roll has none."""
    sides, rng = draw(st.sampled_from([6, 8, 20])), np.random.default_rng(draw(st.integers(0, 999)))
    rolls = [*range(sides, 0, -1), *rng.integers(1, sides + 1, 5 * sides).tolist()]
    at, layout = draw(st.sampled_from([0, 3, -1])), draw(st.sampled_from(["rolls", "tally", "counts"]))
    faults = [
        "",
        "cocked",
        "#N/A",
        "about 2",
        f"{sides}!",
        str(sides + 1),
        "second die",
        "larger die",
        "blank",
    ]
    fault = draw(st.sampled_from(faults))

    def counts(values, size=sides):
        return tuple(values.count(face) for face in range(1, size + 1))

    right = [counts(rolls)]
    entries = list(rolls if layout == "rolls" else right[0])
    columns = {"Result" if layout == "rolls" else "Count": entries}
    if fault.endswith("die") and layout == "rolls":
        size = 100 if fault == "larger die" else sides
        other = [size, *rng.integers(1, size + 1, len(rolls) - 1).tolist()]
        columns = {"Red": rolls, "Blue": other}
        right += [counts(other, size), *([counts(rolls + other)] if size == sides else [])]
    elif fault == "blank":
        entries[:], right = [""] * len(entries), []
    elif fault in ("cocked", "#N/A") and layout == "rolls":
        entries.insert(at, fault)
    elif fault and not fault.endswith("die") and (layout == "rolls" or not fault.isdecimal()):
        entries[1 if at == -1 else at], right = fault, []
    if layout == "tally" or (layout == "rolls" and draw(st.booleans())):
        columns = {"Face" if layout == "tally" else "No": range(1, len(entries) + 1), **columns}
    if layout != "counts" and draw(st.booleans()):
        columns = {"Note": rng.choice(["", "felt", "#2 cup", "Nat20?"], len(entries)), **columns}
    text = table([columns, *zip(*columns.values(), strict=True)])
    return text.replace(",", draw(st.sampled_from(",;\t"))), sides, layout, right


def following(error, choices, reader, sides, layout):
    """Each option that is advised. The owner knows the die and the layout, and tries all else."""
    for option in re.findall(r"--[a-z-]+(?: all| rolls| tally| counts| digits)?", error.option):
        if option == "--die":
            yield replace(choices, die=get_die(f"d{sides}"))
        elif option == f"--layout {layout}":
            yield replace(choices, layout=layout)
        elif option == "--skip-text":
            yield replace(choices, skip_text=True)
        elif option.startswith("--column"):
            named = [name for name in reader.columns if f"“{name}”" in error.cause]
            yield from (replace(choices, column=name) for name in (["all"] if "all" in option else named))


@settings(max_examples=80)
@given(untidy_files())
def test_advice_leads_to_a_right_reading_or_another_refusal(file):
    text, sides, layout, right = file
    reader, untried, tried = RollReader(text), [Choices()], set()
    while untried:
        tried.add(choices := untried.pop())
        try:
            assert reader.read(choices).record.counts in right
        except UnclearError as error:
            untried += set(following(error, choices, reader, sides, layout)) - tried
            if "--all" in error.option:
                assert all(each.record.counts in right for each in reader.read_all(choices))
        except DiceError:
            pass
