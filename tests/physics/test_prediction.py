import os
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import dicelab
from dicelab import DiceError, DiceSet, get_die, throw
from dicelab.core.die import Load
from dicelab.physics.prediction import Prediction
from dicelab.store import predictions

PENCIL, BRICK = "prism:length=8", "cuboid:z=1.2"


@pytest.fixture
def forget(monkeypatch):
    def forget():
        monkeypatch.setattr(predictions, "_in_memory", {})

    forget()
    return forget


def shares(die):
    return np.array(die.as_rolled.probabilities, dtype=float)


def test_a_thin_coin_hardly_ever_lands_on_its_edge():
    heads, tails, edge = get_die("coin:thickness=0.05").probabilities
    assert heads == tails
    assert edge < 0.01


@pytest.mark.parametrize("name", [BRICK, pytest.param("prism:length=1.2", marks=pytest.mark.thorough)])
def test_the_prediction_is_within_half_a_point_of_many_other_throws(name):
    reference = throw(name, 40_000, seed=7).predicted_die
    assert shares(get_die(name)) == pytest.approx(shares(reference), abs=0.005)
    assert len(set(get_die(name).probabilities)) == 2


def test_the_prediction_is_the_same_on_any_number_of_cores(monkeypatch):
    def counts(cores):
        monkeypatch.setattr("dicelab.physics.throwing.cores", lambda: cores)
        return list(Prediction(get_die("cuboid:z=2")).counting())[-1]

    assert counts(1) == counts(5)


@pytest.mark.parametrize("name", ["prism:length=1.564", "prism:sides=3,length=1.116"])
def test_a_tuned_die_has_equal_odds(name):
    assert get_die(name).is_fair
    assert not dicelab.reshaped(name, "length=1.3").is_fair


@pytest.mark.parametrize("seed", range(1, 6))
def test_an_unlucky_sample_does_not_make_a_fair_length_unfair(seed, monkeypatch):
    # Another system rounds otherwise, and so gets another sample.
    monkeypatch.setattr("dicelab.physics.prediction._SEED", seed)
    prediction = Prediction(get_die("prism:length=1.564").without_body_odds())
    assert len(set(prediction.predicted(list(prediction.counting())[-1]).weights)) == 1


@pytest.mark.parametrize(
    ("name", "size", "load"),
    [
        ("d6", 16, Load(6, 6)),
        ("d6", 25, Load(6, 12, infill=15)),
        ("d4", 30, Load(4, 8, "tungsten", infill=10)),
        ("d8", 20, Load(8, 9, "lead")),
    ],
)
def test_the_quick_estimate_of_a_load_is_near_the_prediction(name, size, load):
    die = get_die(name).made(size=size).with_load(load)
    estimate = Prediction(die.without_body_odds()).estimated()
    assert abs(estimate.probability_of(load.value) - die.probability_of(load.value)) < 0.015


@pytest.mark.thorough
def test_a_load_pools_only_the_faces_that_it_leaves_alike():
    one, *sides, six = get_die("d6").with_load(Load(6, 10)).probabilities
    assert len(set(sides)) == 1
    assert one < sides[0] < six


def test_the_key_covers_the_shape_and_with_a_load_the_size():
    brick, loaded = get_die(BRICK), get_die("d6").with_load(Load(6, 8))
    others = [
        get_die(PENCIL),
        loaded.made(size=20),
        loaded.with_load(Load(5, 8)),
        loaded.with_load(Load(6, 7)),
    ]
    assert len({Prediction(die).key for die in (brick, loaded, *others)}) == 6
    assert Prediction(brick).key == Prediction(dicelab.mirrored(brick).made(size=30).named("Other")).key


def test_odds_follow_their_faces_through_renumbering():
    die = get_die(PENCIL)
    assert die.with_labels(die.labels[::-1]).face_weights == die.face_weights
    assert die.as_rolled.with_labels(die.labels[::-1]).face_weights == die.face_weights


def test_a_body_is_thrown_once_and_a_damaged_cache_only_costs_the_throws(forget, home, monkeypatch):
    first = predictions.predicted(get_die(PENCIL))
    (kept,) = (home / "predictions").iterdir()
    for damage in (b"", b"[1, 2]", b'{"a": 1}', b"7", b"[-1, 1, 1, 1, 1, 1, 1]", b"\xff"):
        forget()
        kept.write_bytes(damage)
        assert predictions.with_odds_so_far(get_die(PENCIL)).is_estimate
    assert predictions.predicted(get_die(PENCIL)) == first
    forget()
    monkeypatch.delattr(Prediction, "counting")
    assert predictions.predicted(get_die(PENCIL)) == first


def test_the_oldest_predictions_make_way_and_other_files_stay(forget, home):
    (folder := home / "predictions").mkdir(parents=True)
    paths = [folder / "mine.json", *(folder / f"{age:032x}.json" for age in range(510))]
    for age, path in enumerate(paths):
        path.write_text("[1]")
        os.utime(path, (10**9 + age, 10**9 + age))
    predictions.predicted(get_die(PENCIL))
    assert [path for path in paths if not path.exists()] == paths[1:12]
    forget()
    assert not predictions.with_odds_so_far(get_die(PENCIL)).is_estimate


def test_a_home_that_cannot_be_written_is_no_obstacle(forget, home):
    home.write_text("A file is in the way.")
    assert predictions.predicted(get_die(PENCIL)).probabilities[-1] == 0


def test_every_function_goes_by_the_prediction(tmp_path):
    dicelab.save_die(get_die(PENCIL).as_rolled, path := tmp_path / "pencil.json")
    assert get_die(path) == get_die(PENCIL)
    assert dicelab.roll(path, 1000, seed=1).counts[-2:] == (0, 0)
    assert dicelab.exact_odds("die", die=path).mean == 3
    assert dicelab.von_neumann_cost(path).accept == 0
    with pytest.raises(DiceError, match="equally likely"):
        DiceSet([path, "d6"])


def test_a_real_die_is_fair_only_if_its_odds_are_equal():
    assert dicelab.judge([200] * 5 + [0, 0], die=PENCIL).verdict == "biased"
    assert dicelab.judge_prediction([200] * 5 + [0, 0], PENCIL).verdict != "biased"


def test_weights_of_its_own_are_kept_even_if_they_are_equal():
    typed = get_die(PENCIL).with_weights([1] * 7)
    assert typed.probabilities == (Fraction(1, 7),) * 7
    assert dicelab.relabelled(typed, 0, 9).probabilities == (Fraction(1, 7),) * 7
    assert replace(get_die(PENCIL), weights=(1, 1, 1, 1, 1, 1, 4)).probabilities[-1] == Fraction(2, 5)


def test_drawing_and_exporting_throw_nothing(tmp_path):
    script = """
import sys, dicelab
from dicelab.cli import dicelab_command
die = dicelab.get_die("prism:length=3")
dicelab.save_mesh(die, "a.stl"), dicelab.save_die(die, "a.json"), dicelab.save_die_picture(die, "a.png")
repr(die), dicelab.die_net(die), dicelab.die_facts(die), dicelab.save_kit(dicelab.Kit([die]), "k.json")
for words in ("render a.json -o b.svg", "mesh a.json -o b.stl", "net a.json -o b.pdf", "kit k.json -o kit"):
    dicelab_command(words.split(), standalone_mode=False)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "b.pdf").exists()
