"""Dice that are asked about, columns that are chosen, and what stands beside or below the rolls."""

from itertools import product

import numpy as np
import pytest

from dicelab import DiceError, read_all_rolls, read_rolls
from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import Choices, UnclearError
from tests.importing.test_roll_sheets import BLUE, COUNTS, GREEN, PUPILS, RED, lines, read, table, tally

BOTH = [roll for pair in zip(RED, GREEN, strict=True) for roll in pair]


def question(text):
    with pytest.raises(UnclearError, match="Settle it") as caught:
        read(text)
    return list(caught.value.readings.values())


@pytest.mark.parametrize("ending", ["", "."])
@pytest.mark.parametrize(("sides", "pairs"), [(4, 40), (6, 9), (6, 300), (8, 30), (8, 300)])
def test_pairs_are_never_one_large_die(sides, pairs, ending):
    rolls = np.random.default_rng(1).integers(1, sides + 1, (pairs, 2))
    text = "".join(f"{first}{second}{ending}\n" for first, second in rolls)
    assert question(text)[0] == ("layout", "digits")
    for record in (read(text, layout="digits").record, read(text, f"d{sides}").record):
        assert (record.die.sides, record.values.tolist()) == (sides, rolls.ravel().tolist())


@pytest.mark.parametrize("sides", [3, 5, 7, 14, 30, 67])
def test_an_unusual_die_must_be_stated_or_show_every_value(sides):
    rolls = np.random.default_rng(sides).integers(1, sides + 1, 40 * sides)
    assert read(table(zip(rolls))).record.die.sides == sides
    gappy = table(zip(rolls[rolls != 2]))
    assert read(f"My d{sides}\n{gappy}").record.die.sides == sides
    assert {choice for choice, _ in question(gappy)} == {"die"}


@pytest.mark.parametrize("die", [None, "d20"])
def test_a_tally_with_faces_left_out_is_no_grid_of_rolls(die):
    text = "2,1\n3,2\n7,1\n12,3\n18,1\n20,2\n"
    with pytest.raises(UnclearError, match="--layout tally"):
        read(text, die)
    assert read(text, "d20", layout="tally").record.n == 10


def test_a_repeated_column_pools(tmp_path):
    path = tmp_path / "diary.csv"
    path.write_text("wind,red,green,blue\n" + lines("{t}0,{r},{g},{b}"))
    assert read_rolls(path, column=["green", "red", "2"]).record.values.tolist() == BOTH
    assert [one.name for one in read_all_rolls(path, column=["red", "blue"])] == ["red", "blue"]
    with pytest.raises(DiceError, match="different sizes"):
        read_rolls(path, column=["red", "blue"])
    with pytest.raises(DiceError, match="no column “pink”"):
        read_rolls(path, column=["pink", "red"])


def test_chosen_names_and_tallies_pool():
    text = "Pupil,Wind,Roll\n" + lines("Ann,{b},{r}\nBob,{b},{g}\nCy,{b},1")
    assert read(text, column=("Ann", "Bob")).record.values.tolist() == BOTH
    assert read(text, column=("Ann", "Wind")).record.values.tolist() == BLUE
    rows = [("Face", *range(1, 7)), *((name, *counts) for name, counts in PUPILS.items())]
    for text in (table(rows), table(zip(*rows, strict=True))):
        assert read(text, column=("Ann", "Cy")).record.counts == (5, 8, 7, 8, 10, 4)


@pytest.mark.parametrize("heading", ["red,blue", "roll 1,roll 2", "die 1,die 2"])
def test_a_chosen_column_is_no_index(heading):
    text = f"{heading}\n" + table(product(range(1, 7), repeat=2))
    for column in ("all", tuple(heading.split(","))):
        assert read(text, column=column).record.counts == (12,) * 6
    assert read("red\n" + tally("{f}"), column="red").record.counts == (1,) * 6


@pytest.mark.parametrize("cell", ['"[{r}, {g}]"', '"{r}, {g}"', "{r} {g}", "({r};{g})"])
def test_lists_in_a_chosen_column(cell):
    text = "When,Dice,Sum\n" + lines(f"2025-01-01,{cell},{{t}}")
    assert question(text) == [("column", "Dice")]
    assert read(text, column="Dice").record.values.tolist() == BOTH


@pytest.mark.parametrize(("heading", "cell"), [("Group Mean", "3.25"), ("Wind", "55"), ("Notes", "felt")])
def test_a_column_beside_a_class_does_not_block_it(heading, cell):
    for faces, layout in ((range(1, 7), "tally"), (["One", "Two", "Three", "Four", "Five", "Six"], None)):
        rows = [("Pupil", *faces, heading), *((name, *counts, cell) for name, counts in PUPILS.items())]
        for text in (table(rows), table((row[0], row[-1], *row[1:-1]) for row in rows)):
            assert read(text, column="all", layout=layout).record.counts == (8, 11, 11, 12, 13, 7)


def test_a_column_beside_the_rolls_does_not_block_them():
    assert read("day,wind,roll 1,roll 2\n" + lines("{i},{b}0,{r},{g}")).record.values.tolist() == BOTH
    summed = table((r + g, b, r, g) for r, g, b in zip(RED, GREEN, BLUE, strict=True))
    with pytest.raises(UnclearError, match="--column"):
        read("sum,wind,red,green\n" + summed)
    assert read("sum,wind,red,green\n" + summed, column=("red", "green")).record.values.tolist() == BOTH
    assert read("humidity,red,green\n" + lines("{t},{r},{g}"), column="all").record.values.tolist() == BOTH


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    "summary",
    [
        "Face,Count\n" + tally("{f},{c}"),
        "Summary\nValue,Frequency,Share\n" + tally("{f},{c},0.17") + "Total,70\n",
        "Face,1,2,3,4,5,6\nCount,4,4,4,4,4,4\n",
        "Number,How many\n" + tally("{f},4"),
        "Statistics\nLowest,1\nHighest,6\nSixes,5\n",
    ],
)
def test_a_summary_table_below_the_rolls_is_left_out(summary, gap):
    for rolls in ("Roll,Result\n" + lines("{i},{r}"), lines("{r}"), "Name,Face\n" + lines("Ann,{r}")):
        imported = read(rolls + gap + summary)
        assert imported.record.values.tolist() == RED
        assert "below the numbers" in imported.notes[0]


def test_more_rolls_or_a_second_tally_are_no_summary():
    for text in (
        lines("{r}") + "Summary\n" + lines("{g}"),
        tally("{f},{c}") + "Face,Count\n" + tally("{f},{c}"),
    ):
        with pytest.raises(DiceError, match="among the numbers"):
            read(text)


def test_a_summary_beside_the_rolls_is_asked_about():
    text = "Roll,Result,,Face,Count\n" + lines("{i},{r}", dict.fromkeys(range(1, 7), "{i},{r},,{i},4"))
    assert question(text) == [("column", "Result")]
    assert read(text, column="Result").record.values.tolist() == RED


def test_a_name_that_begins_like_a_total_keeps_its_rolls():
    assert read("Pupil,Roll\n" + lines("Summer,{r}\nAnn,{g}")).record.values.tolist() == BOTH


def with_roles(text, *roles):
    """Return the roles that were worked out, and each die as it is read with these."""
    reader = RollReader(text)
    reader.holds_several()
    shown = reader.roles()
    given = tuple(one._replace(role=role) for one, role in zip(shown, roles, strict=True))
    return [one.role for one in shown], reader.read_all(Choices(roles=given))


def test_roles_are_shown_and_obeyed():
    shown, dice = with_roles(
        "No,Cup,Roll,Bonus\n" + lines("{i},tin,{r},{g}\n{i},felt,{g},{r}"),
        "ignored",
        "name",
        "ignored",
        "rolls",
    )
    assert shown == ["ignored", "ignored", "rolls", "ignored"]
    assert {one.name: one.record.values.tolist() for one in dice} == {"tin": GREEN, "felt": RED}
    shown, (one,) = with_roles("Face,Count,Mine\n" + tally("{f},9,{c}"), "faces", "ignored", "counts")
    assert (shown, one.record.counts) == (["faces", "counts", "ignored"], COUNTS)
    _, (one,) = with_roles("a,b\n" + tally("x,{c}"), "ignored", "counts")
    assert one.record.counts == COUNTS


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        (("ignored", "ignored", "ignored"), "Choose columns of rolls"),
        (("rolls", "rolls", "ignored"), "“cup” does not hold numbers"),
        (("ignored", "faces", "counts"), "each face just once"),
        (("name", "name", "rolls"), "Only one column"),
    ],
)
def test_roles_that_do_not_fit_are_refused(roles, cause):
    with pytest.raises(DiceError, match=cause):
        with_roles("cup,a,b\n" + lines("tin,{r},{g}"), *roles)
