import xml.etree.ElementTree as ET
from fractions import Fraction
from pathlib import Path

import pytest
import trimesh


def test_odds(run):
    printed = run("odds 4d6kh3 --json").json
    assert (printed["mean"], printed["outcomes"]["18"], "tail" in printed) == ("15869/1296", "7/432", False)
    exploding = run("odds d6! --json").json
    assert sum(map(Fraction, [*exploding["outcomes"].values(), exploding["tail"]])) == 1
    assert run("odds -d4 + die --die d2 --weights 0,1 --json").json["mean"] == "-1/2"
    assert "mean 12.5" in run("odds 3d6 + 2 --plot odds.svg").out
    assert ET.parse("odds.svg").find("{*}title").text == "The odds of 3d6 + 2"
    assert Path("odds.svg").stat().st_size > 10_000
    assert sum(run("odds 10000d100 --simulate 50 --json").json["counts"]) == 50


COUNTDOWN = "let hp = 9; until hp <= 0 do set hp = hp - (d4 - 1) end; turns"


def test_a_game_states_its_tail(run):
    printed = run(f"odds {COUNTDOWN} --json").json
    assert sum(map(Fraction, [*printed["outcomes"].values(), printed["tail"]])) == 1
    assert printed["is_mean_exact"]


def test_one_game_is_played_turn_by_turn(run, refusal):
    printed = run(f"odds {COUNTDOWN} --once --seed 3 --json").json
    assert len(printed["turns"]) == int(printed["result"]) + 1
    told = "\n".join([*printed["turns"], f"Result: {printed['result']} (seed 3)."])
    assert run(f"odds {COUNTDOWN} --once --seed 3").out.startswith(told)
    assert run("odds 2d{4}kh1 --once --seed 3").out.startswith("d{4}: 4 (dropped), 4; result: 4 (seed 3).")
    assert "cannot go with" in refusal("odds d6 --once --simulate 5")


@pytest.mark.parametrize("options", ["", "--once", "--simulate 10"])
def test_a_game_that_may_never_end_is_refused(refusal, options):
    assert "may never end" in refusal(f"odds let x = 0; until x < 0 do set x = d6 end; turns {options}")


def test_a_simulation_has_no_mean_where_the_games_is_infinite(run):
    printed = run("odds let p = 1; until d2 == 1 do set p = 2 * p end; p --simulate 100 --seed 1 --json").json
    assert (printed["mean"], printed["spread"], printed["n"]) == (None, None, 100)


def test_a_simulation_is_advised_only_if_it_works(refusal, short_deadline):
    assert "add --simulate" in refusal("odds 200d100kh100")
    said = refusal("odds let m = 500; until m == 0 or m == 1000 do set m = m + 2*d2 - 3 end; turns")
    assert ("cannot be simulated either" in said, "--simulate" in said) == (True, False)


def test_odds_tell_how_they_were_read(run):
    printed = run("odds 10d6>4 --json").json
    assert printed["reading"] == "Roll ten d6, and count those that show 5 or more."
    (roll20,) = printed["notes"]
    assert roll20.endswith("10d6>4 (with --dialect roll20)")
    for line in ("odds 10d6>4", "odds 10d6>4 --simulate 10"):
        assert all(text in run(line).out for text in (printed["reading"], roll20))
    assert run("odds 3d6>4 --dialect roll20 --json").json["mean"] == "3/2"
    assert "55%, or 11 in 20" in run("odds d20+5>=15").out


@pytest.mark.parametrize("options", ["", "--json", "--simulate 10", "--for n=1..2"])
def test_odds_give_each_spelling_of_a_question(refusal, options):
    said = refusal(f"odds 2d6>=5 {options}")
    assert "show 5 or more: 2d6cs>=5\nCompare the total: (2d6)>=5" in said


@pytest.mark.parametrize("dialect", ["roll20", "foundry", "avrae"])
@pytest.mark.parametrize("text", ["'roll 2d6'", "'d20 with advantage'", "'d20 vs 15'", "'matches(5d6)'"])
def test_no_hint_names_a_dialect_that_is_none(refusal, dialect, text):
    assert "None" not in refusal(f"odds {text} --dialect {dialect}")


def test_odds_of_words(run):
    printed = run("odds d{hit,hit,miss} --json").json
    assert (printed["outcomes"], printed["mean"]) == ({"hit": "2/3", "miss": "1/3"}, None)
    rolled = run("odds d{hit,hit,miss} --simulate 99 --seed 1 --json").json
    assert (rolled["values"], rolled["mean"]) == (["hit", "miss"], None)


def test_a_sweep(run):
    sweep = run("odds d20+5>=AC --for ac=10..20 --json --plot sweep.svg").json["sweep"]
    assert [(row["value"], row["mean"]) for row in sweep[::10]] == [(10, "4/5"), (20, "3/10")]
    assert sweep[0]["outcomes"] == {"0": "1/5", "1": "4/5"}
    assert ET.parse("sweep.svg").find("{*}title").text
    assert "30%" in run("odds d20+5>=ac --for ac=20").out


def test_sets(run):
    efron = run("set check efron --json").json
    assert (efron["wins"][0], efron["nontransitive"], efron["tie_free"]) == (
        ["2/9", "2/3", "4/9", "1/3"],
        True,
        True,
    )
    Path("found.txt").write_text(run("set find --players 4 --sides 12").out)
    assert run("set check found.txt --json").json["permutation_fair"]
    assert len(run("set find --players 3 --sides 6 --all --json").json["sets"]) == 11
    assert run("set sicherman 6 --json").json["pairs"][0] == [[1, 2, 2, 3, 3, 4], [1, 3, 4, 5, 6, 8]]
    assert "go-first-5" in run("set list").out
    files = run("set mesh sicherman -o . --format 3mf --json").json["files"]
    assert files == ["sicherman-dice-1-a.3mf", "sicherman-dice-2-b.3mf"]
    for file in files:
        assert trimesh.load_mesh(file).extents == pytest.approx([16] * 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("odds d1!", "never end"),
        ("odds 10000d100", "--simulate"),
        ("odds 3d6x10", "Multiply: 3d6*10"),
        ("odds d20>=ac", "--for ac=10..20"),
        ("odds d20>=ac --for ac", "as in ac=10..20"),
        ("odds d20>=ac --for ac=1..3 --simulate 5", "cannot go with"),
        ("odds d6 --jsn", "No such option"),
        ("set check efrom", "no set or file “efrom”. The sets are efron"),
        ("set sicherman 500", "from 1 to 120"),
        ("set find --players 1 --sides 6", "players must be from 2 to 6"),
    ],
)
def test_refusals(refusal, line, cause):
    assert cause in refusal(line)


def test_odds_of_an_anydice_program(run, refusal):
    program = 'output[explode(d2)]named"<b>Ace"output(d{})output(d4)'
    printed = run(f"odds {program} --json --plot outputs.svg").json
    assert [(one["name"], one["mean"]) for one in printed["outputs"]] == [
        ("<b>Ace", "21/8"),
        ("output 2", None),
        ("output 3", "5/2"),
    ]
    assert printed["outputs"][0].items() <= printed.items()
    assert ET.parse("outputs.svg").find("{*}title").text == "The odds of <b>Ace (cut short) and output 3"
    assert run(f"odds {program} --dialect anydice --pick 2").out.startswith("output 2: empty")
    assert "--pick" in refusal(f"design {program} --exact")
    assert list(run(f"design {program} --exact --pick 3 --json").json["wanted"].values()) == [0.25] * 4
    assert "--pick" in refusal("odds loop N over {1..7} { output N } --plot many.svg")
