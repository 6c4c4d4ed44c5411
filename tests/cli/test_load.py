"""The odds of loaded dice, the search for a ball, and the `load` command."""

from dataclasses import replace

import numpy as np
import pytest

from dicelab import DiceError, get_die, judge, loaded, loaded_for, loaded_odds, shaved, throw, tune
from dicelab.core.text import percent
from dicelab.fairness.verdict import rolls_to_catch
from dicelab.physics.loaded_odds import OutOfReachError
from dicelab.shapes.bias import share_in_words


def test_the_command_loads_a_die_that_then_rolls_as_it_said(run):
    printed = run("load d6 --favour 6 --ball 8 -o loaded.json --json").json
    assert (printed["ball"], printed["metal"], printed["depth"]) == (8, "steel", pytest.approx(1.75))
    assert printed["shift"] == pytest.approx(0.59, abs=0.005)
    # These shares are from 400,000 other throws.
    assert printed["predicted"]["6"] == pytest.approx(0.186, abs=0.006)
    assert printed["predicted"]["1"] == pytest.approx(0.140, abs=0.006)
    low, high = printed["range"]
    assert 0.175 < low <= printed["predicted"]["6"] <= high < 0.215
    assert 1000 < printed["rolls_to_catch"] < 4000
    die = get_die("loaded.json")
    assert die == loaded("d6", 6, 8)
    assert list(map(float, die.probabilities)) == list(printed["predicted"].values())
    words = run("load loaded.json --favour 6 --ball 8").out
    assert "No loaded die has been measured" in words
    assert f"about {printed['rolls_to_catch']:,} rolls" in words


@pytest.mark.parametrize(
    ("six", "words"),
    [
        (166, "6 is too near its fair 16.7% for the throws to show a difference."),
        (170, "6 is too near its fair 16.7% for the throws to show a difference."),
        (174, "6 comes 17.4% of the time, where fair is 16.7%."),
    ],
)
def test_a_bias_that_the_throws_cannot_tell_is_given_no_direction(six, words):
    # In so many throws, a fair share stays within half a point of a sixth, 99 times in 100.
    die = replace(get_die("d6").with_weights([328 - six, 168, 168, 168, 168, six]), measured_rolls=37_000)
    assert share_in_words(die, 6) == words


def test_the_command_finds_a_whole_ball_for_a_share(run):
    printed = run("load d6 --favour 2 --share 22% --size 25 --infill 15 -o found.json --json").json
    assert printed["ball"] == round(printed["ball"])
    assert printed["predicted"]["2"] == pytest.approx(0.22, abs=0.003)
    assert throw("found.json", 30_000, seed=7).shares[1] == pytest.approx(0.22, abs=0.01)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "either --ball MM or --share P"),
        ("--ball 8 --share 0.2", "either --ball MM or --share P"),
        ("--ball 15", "Use one of 12.3 mm or less"),
        ("--ball 8 --size 10", "does not fit"),
        ("--ball nan", "The ball must be from"),
        ("--ball 8 --infill 0.2", "from 5 to 100%"),
        ("--share 25", "write --share 25%"),
        ("--share often", "such as 0.25, 25% or 1/4"),
        ("--share 1/0", "such as 0.25, 25% or 1/4"),
        ("--share 1/6", "ask for more than that"),
        ("--share 0.2 --size 3", "No ball does"),
        ("--share 0.2 --metal air --infill 5", "weighs more than the bubble saves"),
    ],
)
def test_the_command_refuses_and_writes_nothing(run, tmp_path, options, cause):
    assert cause in run(f"load d6 --favour 6 -o no.json {options}", status=2).err
    assert not (tmp_path / "no.json").exists()


def test_out_of_reach_tells_the_most_and_what_gives_more():
    with pytest.raises(OutOfReachError, match="tungsten, less infill or a larger die") as refusal:
        loaded_for("d6", 6, 0.4)
    strongest = refusal.value.strongest
    assert f"The most for 6 is {percent(strongest.probability_of(6))}," in str(refusal.value)
    # The largest ball, of 12 mm, has no room to leave the centre.
    assert strongest.load.ball == 9


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "size", "value", "share", "metal", "infill"),
    [
        ("d20", 20, 20, 0.08, "tungsten", 100),
        ("d20", 30, 1, 0.2, "lead", 10),
        ("d4", 30, 2, 0.26, "tungsten", 20),
        ("d8", 20, 8, 0.132, "air", 100),
        ("prism", 20, 7, 0.18, "tungsten", 50),
        ("d2", 20, 1, 0.56, "brass", 30),
    ],
)
def test_a_found_load_gives_its_share_in_fresh_throws(name, size, value, share, metal, infill):
    die = loaded_for(get_die(name).made(size=size), value, share, metal, infill)
    assert throw(die, 60_000, seed=7).shares[die.position_of(value)] == pytest.approx(share, abs=0.01)


def test_only_a_loaded_die_has_loaded_odds():
    with pytest.raises(DiceError, match="has no load"):
        loaded_odds("d6")


def test_a_loaded_die_is_not_tuned():
    with pytest.raises(DiceError, match="Take the ball out"):
        tune(loaded("prism", 7, 4))


def test_a_shaved_pair_comes_more_often():
    one, two, *_, six = shaved("d6", 6, 1).probabilities
    assert one == six > two + 0.02


def test_half_the_runs_are_caught_within_the_rolls_that_are_told():
    die, generator = get_die("d6").with_weights("1,1,1,1,1,2"), np.random.default_rng(5)
    rolls = rolls_to_catch(die)

    def is_caught():
        faces = generator.choice(6, rolls, p=np.array(die.probabilities, dtype=float))
        return any(judge(np.bincount(faces[:n], minlength=6)).shows_bias for n in range(rolls, 0, -10))

    assert np.mean([is_caught() for _ in range(150)]) == pytest.approx(0.5, abs=0.13)
    assert rolls_to_catch(get_die("d6")) is None
