import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab import DiceError, Record, get_die, read_rolls, save_rolls
from dicelab.core import limits
from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import Choices, UnclearError
from tests.wine import skip_without_rust

ROLLS = [3, 1, 6, 6, 2, 5, 4, 1, 3, 2, 6, 5, 1, 4, 4, 2, 3, 6, 5, 1, 2, 6, 3, 5]
OTHER = [2, 2, 5, 1, 6, 3, 3, 4, 6, 1, 5, 5, 2, 4, 1, 6, 3, 2, 4, 6, 1, 5, 3, 4]
COUNTS = (14, 9, 12, 8, 10, 17)


def read(source, die=None, **choices):
    return RollReader(source).read(Choices(die and get_die(die), **choices))


def answered(source, layout, die=None):
    """Return the reading that the importer offers when it asks for the layout."""
    with pytest.raises(UnclearError, match=f"--layout {layout}"):
        read(source, die)
    return read(source, die, layout=layout)


def lines(pattern, rolls=ROLLS):
    """`i` counts from 1, `r` is the roll, `o` another die's, and `t` their total."""
    rows = enumerate(zip(rolls, OTHER, strict=False), start=1)
    return "".join(
        pattern.format(i=i, r=r, o=o, t=r + o, u=1_700_000_000 + 7 * i + i % 3) + "\n" for i, (r, o) in rows
    )


def grid(width, separator):
    return "".join(separator.join(map(str, ROLLS[k : k + width])) + "\n" for k in range(0, len(ROLLS), width))


def tally(pattern, counts=COUNTS):
    return "".join(pattern.format(f=face, c=count) + "\n" for face, count in enumerate(counts, start=1))


SEQUENCES = {
    "one a line": lines("{r}"),
    "blank lines and padding": "\n\n" + lines("  {r} \n"),
    "a heading": "Result\n" + lines("{r}"),
    "titles with numbers": "Blue die, bought 2024\n24 rolls on felt\n\n" + lines("{r}"),
    "comments": "# 1 2 3\n" + lines("{r} # pot is {u}") + "// the end\n",
    "remarks": lines("{r}").replace("6\n", "6 (off the table, 2nd try)\n"),
    "decimals of a spreadsheet": lines("{r}.0"),
    "decimal commas": "Wurf;Augenzahl\n" + lines("{i};{r},0"),
    "a list": ", ".join(map(str, ROLLS)) + ".",
    "a labelled list": "Rolls: " + ", ".join(map(str, ROLLS)),
    "spaces": " ".join(map(str, ROLLS)),
    "JSON": str(ROLLS),
    "JSON on many lines": "[\n" + lines(" {r},")[:-2] + "\n]",
    "mixed separators": grid(3, " ").replace("\n", ", ", 5),
    "digits": "".join(map(str, ROLLS)),
    "digits in groups": grid(5, "").replace("\n", " "),
    "a ragged grid": grid(7, "\t"),
    "a grid under numbered throws": "Throw 1;Throw 2;Throw 3;Throw 4\n" + grid(4, ";"),
    "a grid under bare numbers": "1,2,3,4,5,6,7,8\n" + grid(8, ",") + ",,,,,,,\n",
    "an index": "Roll,Result\n" + lines("{i},{r}"),
    "an index without headings": lines("{i}\t{r}"),
    "an unnamed index": ",value\n" + lines("{i},{r}"),
    "a # for the index": "#,Roll\n" + lines("{i},{r}"),
    "the index last": lines("{r},{i}"),
    "a numbered list": lines("{i}. {r}"),
    "worded lines": lines("Roll {i}: {r}"),
    "times": "When,Roll\n" + lines("2025-03-01 12:00:{i:02},{r}"),
    "times and spaces": lines("12:{i:02} {r}"),
    "Unix times": lines("{u},{r}"),
    "durations": "seconds,face\n" + lines("{o}.25,{r}"),
    "notes": "n,result,note\n" + lines("{i},{r},").replace("6,\n", '6,"lucky, see #2\nand 3"\n'),
    "a constant column": "sides,roll\n" + lines("6,{r}"),
    "a modifier and a total": "roll,modifier,total\n" + lines("{r},{o},{t}"),
    "quotes and sep": 'sep=;\n"Roll";"Result"\n' + lines('"{i}";"{r}"'),
    "Markdown": "| Roll | Result |\n|---|---|\n" + lines("| {i} | {r} |"),
    "a repeated heading": "Result\n" + lines("{r}", ROLLS[:9]) + "Result\n" + lines("{r}", ROLLS[9:]),
    "a footer": "Roll,Result\n" + lines("{i},{r}") + "Total,86\nMean,3.58\n",
    "an indented table": ",,\n,Roll,Result\n" + lines(",{i},{r}"),
    "rows for columns": "Roll," + ",".join(map(str, range(1, 25))) + "\nResult," + grid(24, ","),
    "full-width digits": "".join(chr(0xFF10 + roll) + "\u3000" for roll in ROLLS),
}
TALLIES = {
    "bare": tally("{f},{c}"),
    "counts first": tally("{c:7} {f}"),
    "counts first, with headings": "Count\tFace\n" + tally("{c}\t{f}"),
    "colons under a title": "Green d6, 3 March 2025\n70 rolls on felt\n\n" + tally("{f}: {c}"),
    "tight colons": tally("{f}:{c}"),
    "worded": tally("Face {f} = {c} times (16%)"),
    "worded labels": "Side,Count\n" + tally("Face {f},{c}"),
    "a total": "Face,Count\n" + tally("{f},{c}") + "Total,70\n",
    "a bare total": "Face,Count\n" + tally("{f},{c}") + ",70\n",
    "the total's label last": "Count,Face\n" + tally("{c},{f}") + "70,Total\n",
    "scientific": "Face,Count\n" + tally("{f},{c:.2E}"),
    "shares beside": "Face;Count;Share;Expected\n" + tally("{f};{c};16,7%;12"),
    "an index beside": "#,Face,Count\n" + tally("{f},{f},{c}"),
    "sorted by count": "".join(f"{COUNTS.index(c) + 1},{c}\n" for c in sorted(COUNTS)),
    "across": "1,2,3,4,5,6\n14,9,12,8,10,17\n",
    "across, labelled": "My die\nFace,1,2,3,4,5,6,Total\nCount,14,9,12,8,10,17,70\n",
    "across, counts first": "Count,14,9,12,8,10,17\nFace,1,2,3,4,5,6\n",
    "pairs on a line": '{"1": 14, "2": 9, "3": 12, "4": 8, "5": 10, "6": 17}',
    "counts alone": "Count\n" + tally("{c}"),
}
# Without a die or headings, these may be tallies or rolls.
UNCLEAR = {
    "a grid under bare numbers",
    "bare",
    "counts first",
    "tight colons",
    "sorted by count",
    "across",
    "pairs on a line",
}


@pytest.mark.parametrize("die", ["d6", None])
@pytest.mark.parametrize("form", SEQUENCES)
def test_rolls_are_read_in_order(form, die):
    record = (
        answered(SEQUENCES[form], "rolls") if form in UNCLEAR and not die else read(SEQUENCES[form], die)
    ).record
    assert (record.values.tolist(), record.die.sides) == (ROLLS, 6)


@pytest.mark.parametrize("die", ["d6", None])
@pytest.mark.parametrize("form", TALLIES)
def test_tallies_are_read_as_counts(form, die):
    imported = answered(TALLIES[form], "tally") if form in UNCLEAR and not die else read(TALLIES[form], die)
    assert imported.record.tally == COUNTS


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_ends(encoding, newline):
    data = (
        ("Würfel d6;\n;\nWurf;Augenzahl (Würfel)\n" + lines("{i};{r}"))
        .replace("\n", newline)
        .encode(encoding)
    )
    imported = read(data)
    assert imported.record.values.tolist() == ROLLS
    assert imported.account == "Read 24 rolls of a d6 from column “Augenzahl (Würfel)”."


@pytest.mark.parametrize("pattern", ['{f},"{c:,}"', "{f}: {c:,}", "{f}\t{c:,}", "{f} {c}"])
def test_large_counts(pattern):
    counts = (3246, 3449, 2897, 2841, 3635, 3932)
    assert read(tally(pattern, counts)).record.tally == counts


def test_dice_thrown_together_are_pooled_and_their_total_left_out():
    both = [roll for pair in zip(ROLLS, OTHER, strict=True) for roll in pair]
    for text in (
        "First die,Second die,Total\n" + lines("{r},{o},{t}"),
        lines("{r},{o},{t}"),
        lines("{r},{o}"),
    ):
        assert read(text, "d6").record.values.tolist() == both


@pytest.mark.parametrize(
    "text",
    [
        "Shop die,Filed die\n" + lines("{r},{o}"),
        "Shop die Filed die\n" + lines("{r} {o}"),
        "Roll,Shop die,Filed die\n" + lines("{i},{r},{o}"),
        "Shop die," + grid(24, ",") + "Filed die," + ",".join(map(str, OTHER)),
        "die,result\n" + lines("Shop die,{r}\nFiled die,{o}"),
    ],
)
def test_different_dice_are_never_pooled_unasked(text):
    with pytest.raises(UnclearError, match=r"“Shop die” and “Filed die”.*--column"):
        read(text, "d6")
    assert read(text, "d6", column="filed die").record.values.tolist() == OTHER
    assert read(text, "d6", column="all").record.n == 48


def test_a_tally_of_several_dice():
    text = "Face,Blue,Red\n" + tally("{f},{c},1{c}")
    with pytest.raises(UnclearError, match="“Blue” and “Red”"):
        read(text)
    assert read(text, column="Blue").record.tally == COUNTS


@pytest.mark.parametrize(
    ("text", "die", "values", "note"),
    [
        ("0 9 1 0 10", "d10", [10, 9, 1, 10, 10], "A 0 counts as 10."),
        ("00 99 1", "d100", [100, 99, 1], "A 0 counts as 100."),
        ("0 5 3 0", "d6", [1, 6, 4, 1], "numbered from 0"),
        ("0110100111", None, [1, 2, 2, 1, 2, 1, 1, 2, 2, 2], "numbered from 0"),
        ("HTTH HT", None, [2, 1, 1, 2, 2, 1], "heads as 2"),
        ("heads\nTails\ntails", "d2", [2, 1, 1], "heads as 2"),
        ("00 10 90 40 70 20 40", None, [0, 10, 90, 40, 70, 20, 40], "percentile"),
    ],
)
def test_other_numberings_are_read_with_a_note(text, die, values, note):
    imported = read(text, die)
    assert imported.record.values.tolist() == values
    assert note in " ".join(imported.notes)


TOTALS = np.random.default_rng(1).integers(1, 7, (60, 2)).sum(axis=1).tolist()


@pytest.mark.parametrize(
    ("text", "die", "cause"),
    [
        ("", "d6", "empty"),
        ("roll,result\n", "d6", "no numbers"),
        (lines("{r}") + "7\n", "d6", "Line 25 holds “7”, which a d6 cannot show"),
        ("# note\r\n\r\n3\r\n-1\r\n", "d6", "Line 4 holds “-1”"),
        (lines("{r}") + "0\n", "d6", "Line 25 holds “0”"),
        (lines("{r}") + "12\n", None, "do not show which die.*line 25"),
        ("3\n4\n2.5\n1\n", "d6", "Line 3 holds “2.5”, which is not a whole roll"),
        ("3\n4\nl\n1\n", "d6", "Line 3 holds “l” among the numbers"),
        ("3\n4\n#N/A\n1\n", "d6", "Line 3 holds “#N/A”"),
        ("1,l,3\n" + grid(3, ","), "d6", "Line 1 holds “l”"),
        ("Roll,Result\nl,3\n" + lines("{i},{r}"), "d6", "Line 2 holds “l”"),
        ("l,1,3\n" + grid(3, ","), "d6", "Line 1 holds “l”"),
        ("Roll,Result\n" + lines("{i},"), "d100", "only count up to 24"),
        ("6.41E+09\n5.11E+09\n", "d6", "not a whole roll"),
        (grid(3, ",") + "1,l,3\n", "d6", "Line 9 holds “l”"),
        ("Blue die\n" + lines("{r}") + "Red die\n" + lines("{o}"), "d6", "Line 26 holds “Red die”"),
        (lines("{r}") + "3 March\n" + lines("{o}"), "d6", "Line 25 holds “3 March”"),
        ("Die #1,Die #2\n" + lines("{r},{o}"), "d6", "“Die #1” and “Die #2”"),
        ('1,"3\n2,4\n3,5\n', "d6", "quotation mark"),
        ("1,3\n2,5\n3,1\n4,6\n5,2\n6,4\n", "d6", "tally of faces and counts, or numbered rolls"),
        ("1123 1211 1152 1236 1144 1165", "d6", "counts, or strings of rolls"),
        ("63, 57, 72, 113, 75, 81, 39", None, "--layout counts"),
        ("Face,Count\n" + tally("{f},{c}") + "Total,71\n", "d6", "total of 71, but the counts add up to 70"),
        ("Face,Count\n" + tally("{f},-{c}"), "d6", "cannot be a count"),
        ("Face,Count\n" + tally("{f},{c}") * 2, "d6", "no column has each face just once"),
        ("Face,Count\n" + tally("{f},0"), "d6", "counts are 0"),
        ("Face,Count\n" + tally("{f},{c}"), "d4", "Line 6 holds “5”"),
        ("X,p(X),5%,95%\n" + tally("{f},0.1{c},0.15,0.18"), None, "Proportions cannot be judged"),
        ("\n".join(map(str, TOTALS)), None, "totals over several dice"),
        (
            "n,observed,model\n0,18,20\n1,110,109\n2,240,235\n3,300,310\n4,230,235\n5,100,94\n6,12,15",
            None,
            "totals over",
        ),
        ("9" * 5000 + ",1", "d20", "cannot show"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "not text"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_the_cause(text, die, cause):
    with pytest.raises(DiceError, match=cause):
        read(text, die)


def test_the_options_settle_it():
    unclear = "1,3\n2,5\n3,1\n4,6\n5,2\n6,4\n"
    assert read(unclear, layout="tally").record.tally == (3, 5, 1, 6, 2, 4)
    assert read(unclear, layout="rolls").record.values.tolist() == [3, 5, 1, 6, 2, 4]
    assert read("63, 57, 72, 113, 75, 81, 39", layout="counts").record.n == 500
    assert read("63, 57, 72, 113, 75, 81, 39", "d7").record.n == 500
    assert read("1 2 3", "d6", from_zero=True).record.values.tolist() == [2, 3, 4]
    skipped = read("3\ncocked\n4\n", "d6", skip_text=True)
    assert (skipped.record.n, skipped.notes) == (2, ("Left out 1 line among the numbers, from “cocked”.",))
    assert read(lines("{r}"), "d20").notes == ("No roll is above 6. Make sure that it is a d20.",)
    assert "totals" in read("\n".join(map(str, TOTALS)), "d12").notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"), (b"PK\x03\x04 and no more", "not an xlsx")],
)
def test_a_broken_workbook_is_refused_with_the_cause(data, cause):
    skip_without_rust()
    with pytest.raises(DiceError, match=cause):
        read(data, None)


def workbook(**sheets):
    skip_without_rust()
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def test_workbooks():
    when = datetime.datetime(2025, 3, 1)
    rows = [["My d6"], [], ["When", "Result"], *([when, str(r) if r == 6 else float(r)] for r in ROLLS)]
    assert read(workbook(Notes=[["nothing"]], Rolls=rows)).record.values.tolist() == ROLLS
    both = workbook(Blue=rows, Red=list(enumerate(COUNTS, start=1)))
    with pytest.raises(UnclearError, match=r"“Blue” and “Red”.*--sheet"):
        read(both)
    assert read(both, "d6", sheet="red").record.tally == COUNTS
    with pytest.raises(DiceError, match="Row 6 holds “6”"):
        read(both, "d4", sheet="Blue")


def test_files_past_the_limit_are_refused_unread(tmp_path):
    skip_without_rust()
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_ROLL_FILE_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(tmp_path / "huge.csv", "xl/worksheets/sheet1.xml")
    for name in ("huge.csv", "packed.xlsx"):
        with pytest.raises(DiceError, match="over the limit of 200,000,000 bytes"):
            read_rolls(tmp_path / name)
    with pytest.raises(DiceError, match="over 20,000,000 entries"):
        read("1\n" * (limits.MAX_ROLL_FILE_CELLS + 1))


@settings(max_examples=400)
@given(
    st.sampled_from([2, 4, 6, 10, 20, 100]),
    st.integers(0, 999),
    st.integers(15, 130),
    st.sampled_from([",", ";", "\t", " ", ", "]),
    st.integers(1, 12),
)
def test_random_grids_are_read_right(sides, seed, count, separator, width):
    rolls = np.random.default_rng(seed).integers(1, sides + 1, count).tolist()
    text = "\n".join(separator.join(map(str, rolls[k : k + width])) for k in range(0, count, width))
    try:
        imported = read(text, f"d{sides}")
    except UnclearError:
        imported = answered(text, "rolls", f"d{sides}")
    assert imported.record.values.tolist() == rolls


@settings(max_examples=400)
@given(st.text('0123456789,;:\t \n\n\n"#.-aH()%', max_size=60), st.sampled_from([None, "d6", "d10"]))
def test_random_text_is_read_or_refused_and_never_crashes(text, die):
    try:
        record = read(text, die).record
    except DiceError as error:
        assert str(error).endswith(".")  # noqa: PT017
    else:
        assert sum(record.counts) == record.n > 0


@pytest.mark.parametrize("count", [1, 2, 6, 24])
def test_exported_rolls_read_back(tmp_path, count):
    for record in (
        Record(get_die("d6"), ROLLS[:count]),
        Record(get_die("d6"), tally=tuple(ROLLS[:6])),
    ):
        save_rolls(record, tmp_path / "rolls.csv")
        back = read_rolls(tmp_path / "rolls.csv", get_die("d6")).record
        assert (back.values.tolist(), back.tally) == (record.values.tolist(), record.tally)


def test_a_long_file_keeps_each_die_and_each_text_as_written():
    rolls = np.random.default_rng(1).integers(1, 7, 30_000)
    rows = (f"{row},{('007', '7')[row % 2]},{roll}\n" for row, roll in enumerate(rolls, start=1))
    text = "no,die,result\n" + "".join(rows)
    for name, own in (("7", rolls[::2]), ("007", rolls[1::2])):
        assert read(text, "d6", column=name).record.counts == tuple(np.bincount(own)[1:])
