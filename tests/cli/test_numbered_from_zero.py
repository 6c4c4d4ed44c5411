"""A die of the logbook remembers that it is numbered from 0."""

import json

import pytest

from dicelab import DiceError, Logbook, read_rolls

FIRST, LATER = "0 1 2 3 4 5 0 5", "1 2 5 5 3"


@pytest.fixture
def add(run, tmp_path):
    def add(text, options="", status=0):
        (tmp_path / "rolls.csv").write_text(text.replace(" ", "\n"))
        return run(f"log add Blue rolls.csv {options}", status)

    return add


def counts(name="Blue"):
    return Logbook().read(name).record.counts


@pytest.mark.parametrize("options", ["", "--die d6", "--from-zero"])
@pytest.mark.parametrize("later", [LATER, "face,count 1,1 2,1 3,1 4,0 5,2"])
def test_a_later_batch_without_a_zero_is_not_shifted(add, later, options):
    add(FIRST, "--layout rolls")
    add(later, options)
    assert counts() == (2, 2, 2, 2, 1, 4)


def test_a_file_is_judged_in_the_numbers_that_the_logbook_shows(add, run):
    add("face,count 0,90 1,20 2,20 3,20 4,20 5,20")
    said = run("test rolls.csv").out
    assert "The die is numbered from 0 to 5." in said
    assert "Favours the 0" in said
    assert said.endswith(run("log show Blue").out)
    assert "Favours the 0" in run("test rolls.csv --all").out
    assert json.loads(run("test rolls.csv --json").out)["values"] == [0, 1, 2, 3, 4, 5]


def test_a_d10_that_was_said_to_count_from_zero_keeps_its_zero_lowest(add):
    add("1 2 9", "--die d10 --from-zero")
    assert "counts as 10" not in add("0 9 4").out
    assert Logbook().read("Blue").record.values.tolist() == [1, 2, 9, 0, 9, 4]


def test_each_of_several_dice_remembers_for_itself(add):
    for name, text in (("Blue A", FIRST), ("Blue B", "1 6 6")):
        add(text, "--die d6")
        Logbook().rename("Blue", name)
    assert "“Blue A” is numbered from 0" in add("A,B 1,2 5,5 3,1 3,4", "--all --die d6").err
    assert (counts("Blue A"), counts("Blue B")) == ((2, 2, 1, 3, 1, 3), (2, 1, 0, 1, 1, 2))


def test_a_number_that_it_cannot_show_is_refused_until_the_batch_is_undone(add, run):
    assert "The die is numbered from 0 to 5." in add(FIRST, "--layout rolls").out
    assert "“6”, which a d6 numbered from 0 cannot show" in add("1 6 2", status=2).err
    run("log undo Blue")
    add("1 6 2")
    assert counts() == (1, 1, 0, 0, 0, 1)


def test_earlier_rolls_that_may_have_been_shifted_are_pointed_out(add):
    add(LATER, "--die d6")
    assert "If they were numbered from 0 too" in add(FIRST).out


def test_the_library_remembers_and_takes_the_dies_own_numbers(add, tmp_path):
    book = Logbook()
    for text in (FIRST, LATER):
        (tmp_path / "rolls.txt").write_text(text.replace(" ", "\n"))
        book.add_by_name("Blue", read_rolls(tmp_path / "rolls.txt", "d6").record)
    log = book.add_values("Blue", [0, 5])
    assert (log.record.die.values, log.record.counts) == ((0, 1, 2, 3, 4, 5), (3, 2, 2, 2, 1, 5))
    assert book.correct(log, position=1, value=0).record.values.tolist()[:3] == [0, 0, 2]
    with pytest.raises(DiceError, match="It shows 0 to 5"):
        book.add_values("Blue", 6)
    (tmp_path / "rolls.txt").write_text("1\n6\n2")
    with pytest.raises(DiceError, match="numbered from 0 to 5, and these rolls have a 6"):
        book.add("Blue", read_rolls(tmp_path / "rolls.txt", "d6").record)
    book.check()


def test_typed_rolls_keep_their_numbers_when_the_batch_is_removed(add):
    add(FIRST, "--layout rolls")
    book = Logbook()
    log = book.add_values("Blue", [0, 3])
    assert book.remove(log, log.entries[0]).record.values.tolist() == [0, 3]
