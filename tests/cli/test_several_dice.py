import re
from pathlib import Path

import pypdfium2
import pytest

from dicelab import Logbook, Record, get_die, roll
from tests.importing.tabletop.samples import roll20_roll, roll20_term, saved_page

EVEN = list(range(1, 21)) * 3
MESSAGES = [
    roll20_roll(roll20_term(20, *EVEN), who="Red"),
    roll20_roll(roll20_term(6, 1, 2, 6), who="Red"),
    roll20_roll(roll20_term(20, *[20] * 6, 3, 9), who="Green"),
]


def write_log(messages=MESSAGES):
    Path("chat.html").write_text(saved_page({f"-M{at}": message for at, message in enumerate(messages)}))


def test_a_log_by_size_and_by_player(run, refusal):
    write_log()
    assert "Red is the least lucky" in run("test chat.html").out
    assert run("test chat.html --die d20 --json").json["n"] == 68
    red = run("test chat.html --die d20 --player red --json").json
    assert (red["counts"], red["among"]) == ([3] * 20, 3)
    assert red["likely_shares"] == pytest.approx([0.05] * 20)
    assert 0 < red["play_bound"] < 0.2
    each = run("test chat.html --all --json").json["dice"]
    assert [(one["name"], one["sides"], one["n"]) for one in each] == [("d20", 20, 68), ("d6", 6, 3)]
    assert "d20, Green" in run("test chat.html --by-player").out
    assert "only of d20 and d6" in refusal("test chat.html --die d8")


def test_the_table_of_luck_comes_as_json_and_as_a_picture(run):
    write_log()
    players = run("test chat.html --plot luck.png --json").json["luck"]["players"]
    assert players[0]["name"] == "Red"
    for player in players:
        own = run(f"test chat.html --die d20 --player {player['name']} --json").json
        assert player["rolls"] == own["n"]
    assert Path("luck.png").read_bytes().startswith(b"\x89PNG")


def test_a_longer_log_adds_only_its_new_rolls(run):
    write_log(MESSAGES[:2])
    assert [one["added"] for one in run("log add Game chat.html --all --json").json["dice"]] == [60, 3]
    write_log()
    again = run("log add Game chat.html --all --json").json["dice"]
    assert [(one["name"], one["added"], one["n"]) for one in again] == [
        ("Game d20", 8, 68),
        ("Game d6", 0, 3),
    ]


def test_pupils_are_judged_allowing_for_their_number(run):
    rows = [f"Table {number},100,100,100,100,100,{155 if number == 7 else 100}" for number in range(1, 41)]
    Path("class.csv").write_text("\n".join(["Pupil,1,2,3,4,5,6", *rows]))
    dice = run("test class.csv --all --json").json["dice"]
    assert (len(dice), {one["verdict"] for one in dice}) == (40, {"undecided"})
    assert "may be chance among 40 dice" in run("test class.csv --all").out


def test_a_new_dies_name_tells_its_kind(run):
    Path("few.txt").write_text("1 4 6 2 3 5 5 1")
    assert run("log add Blue_d20 few.txt --json").json["sides"] == 20


def write_rolls(name, *columns, heading="Roll"):
    Path(name).write_text(
        "\n".join([heading, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])
    )


def test_a_file_that_has_grown_adds_nothing_until_told_how(run, refusal):
    red, blue = roll("d6", 60, seed=1, dice=2).rolls.T.tolist()
    write_rolls("old.csv", blue[:40])
    run("log add Class_Blue old.csv")
    write_rolls("new.csv", blue)
    assert re.search("first 40 of these 60.*--again.*--only-new", refusal("log add Class_Blue new.csv"))
    assert "not both" in refusal("log add Class_Blue new.csv --again --only-new")
    assert [run("log add Class_Blue new.csv --only-new --json").json["added"] for _ in "ab"] == [20, 0]

    Logbook().rename("Class_Blue", "Class Blue")
    write_rolls("both.csv", red, blue, heading="Red,Blue")
    assert "“Class Blue” already has these 60" in refusal("log add Class both.csv --all")
    assert len(Logbook().logs()) == 1
    for option, added in (("--only-new", [60, 0]), ("--again", [60, 60])):
        dice = run(f"log add Class both.csv --all {option} --json").json["dice"]
        assert [one["added"] for one in dice] == added
    assert [one["n"] for one in dice] == [120, 120]


@pytest.mark.parametrize(("die", "dice", "sign"), [("d20", 1, "is above 6"), ("d12", 2, "like totals")])
def test_rolls_that_seem_to_be_another_dies_need_the_die_named(run, refusal, die, dice, sign):
    Logbook().add_by_name("Blue", Record(die, [1]))
    write_rolls("other.csv", roll("d6", 200, seed=1, dice=dice).rolls.reshape(200, dice).sum(axis=1))
    assert re.search(f"{sign}.*--die {die}", refusal("log add Blue other.csv"))
    assert run(f"log add Blue other.csv --die {die} --json").json["n"] == 201


def test_the_list_and_the_report_allow_for_the_number_of_dice(run):
    odd = Record("d6", tally=[100] * 5 + [155])
    Logbook().add_by_name("Odd", odd)
    assert run("log list --json").json[0]["verdict"] == "biased"
    for number in range(39):
        Logbook().add_by_name(f"Even {number}", Record("d6", tally=[100] * 6))
    assert run("log list --json").json[0]["verdict"] == "undecided"
    write_log([*MESSAGES[:2], roll20_roll(roll20_term(20, *[20] * 7, 3, 9), who="Green")])
    printed = run("test chat.html --die d20 --player Green --report green.pdf --json").json
    assert "among 3 dice" in printed["finding"]
    with pypdfium2.PdfDocument("green.pdf") as document:
        assert "may be chance among 3 dice" in document[0].get_textpage().get_text_range()


def test_rolls_that_were_each_written_twice_get_no_plain_answer(run):
    write_rolls("twice.csv", roll("d6", 300, seed=1).rolls.repeat(2))
    assert run("test twice.csv").out.splitlines()[1].startswith("Not independent throws")
    assert "repeats the last too often" in run("test twice.csv --json").json["answer"]
    run("log add Twice twice.csv")
    assert "Not independent throws" in run("log list").out


def test_a_tilt_is_put_in_terms_of_play_before_any_bound_is_narrow(run):
    Path("low.csv").write_text("face,count\n" + "".join(f"{n},{9 if n <= 10 else 3}\n" for n in range(1, 21)))
    assert "shown 11 or more in 25% of its rolls, where a fair die gives 50%" in run("test low.csv").out


def test_a_die_that_rolls_low_is_told_so_everywhere(run):
    write_rolls("low.csv", roll(get_die("d20").with_weights(range(26, 6, -1)), 300, seed=1).rolls)
    printed = run("test low.csv --report low.pdf --json").json
    assert (printed["verdict"], printed["tendency"], printed["headline"]) == ("biased", "low", "Rolls low")
    with pypdfium2.PdfDocument("low.pdf") as document:
        assert "Rolls low" in document[0].get_textpage().get_text_range()
    run("log add Low low.csv")
    assert "Rolls low" in run("log list").out
