from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab import (
    DiceError,
    Fairness,
    design,
    die_mesh,
    die_net,
    fairness_of,
    get_die,
    measured_die,
    reshaped,
)
from dicelab.library.design import as_target
from dicelab.library.physics import throw_measured
from dicelab.physics.design import shaping
from dicelab.physics.design.calipers import FarReadingError, pair_names
from dicelab.physics.design.sketch import Round, Sketch, arranged, pairs_for, steered
from dicelab.shapes.body import ReadingRule, reading_of
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import cut_out
from dicelab.shapes.loading import face_pairs, own_spans
from dicelab.shapes.printing.assembly import printable
from dicelab.shapes.printing.mesh import Printing


def test_the_exact_2d6_has_a_face_for_each_of_the_36_rolls():
    die = design("2d6", exact=True).die
    sums = Counter(map(sum, product(range(1, 7), repeat=2)))
    assert Counter(label.value for label in die.labels) == sums
    assert (fairness_of(die), reading_of(shape_of(die).body).rule) == (
        Fairness.SYMMETRY,
        ReadingRule.TOP_FACE,
    )
    assert printable(die, Printing(engrave=True)).engraving.warning == ""


@pytest.mark.parametrize(
    ("wanted", "faces"),
    [
        ("d4", {"1": 2, "2": 2, "3": 2, "4": 2}),
        ("d20 + 5 >= 14", {"no": 4, "yes": 6}),
        ('d{hit, "partial success", hit}', {"hit": 4, "p. success": 2}),
        (get_die("d4").with_weights("0,1,2,2"), {"2": 2, "3": 4, "4": 4}),
    ],
)
def test_exact_dice_for_questions_words_and_weights(wanted, faces):
    assert Counter(label.mark for label in design(wanted, exact=True).die.labels) == faces


@given(st.lists(st.integers(1, 30), min_size=2, max_size=20))
def test_the_pairs_add_up_to_the_target(weights):
    chances, found = [Fraction(weight, sum(weights)) for weight in weights], Counter()
    pairs = pairs_for(chances)
    for pair in pairs:
        found[pair.first] += pair.share / 2
        found[pair.second] += pair.share / 2
    assert found == dict(enumerate(chances))
    assert 3 <= len(pairs) <= max(len(weights), 3)


def test_the_sketch_measures_what_the_mesh_does():
    sketch = arranged(np.geomspace(1, 30, 7))
    solid, kept = cut_out(np.vstack([sketch.axes, -sketch.axes]), np.tile(sketch.heights, 2))
    assert kept.tolist() == list(range(14))
    assert sketch.areas == pytest.approx(solid.areas[:7])
    assert sketch.size**3 == pytest.approx(solid.mesh.volume)
    assert sketch.margins == pytest.approx([-solid.overhang(face) for face in range(7)])


@pytest.mark.parametrize("power", [3, 14])
def test_steering_finds_out_how_strongly_the_shares_respond(power):
    def shares(sketch):
        return sketch.heights**-power / (sketch.heights**-power).sum()

    wanted, sketch, rounds = np.array([0.1, 0.3, 0.6]), Sketch(np.eye(3), np.ones(3)), []
    for _ in range(5):
        rounds.append(Round(sketch, 10**6 * shares(sketch)))
        sketch = steered(rounds, wanted)
    assert shares(sketch) == pytest.approx(wanted, abs=0.001)


def test_faces_too_small_for_their_marks_are_refused_before_any_throw(monkeypatch):
    monkeypatch.setattr(shaping, "throwing", None)
    names = ", ".join(f"WWWWWWWWW{letter}" for letter in "ABCDEFGHIJKLMNOPQRST")
    with pytest.raises(DiceError, match=r"too small to carry their marks, unless its size were \d+ mm"):
        design(f"d{{{names}}}")


@pytest.mark.parametrize("name", ["d6", "d8", "d10", "d12", "d20", "d3"])
def test_a_measured_die_has_the_spans_that_were_read(name):
    die = get_die(name)
    spans = np.round(20 + 0.1 * np.sin(np.arange(len(die.labels) // 2)), 2)
    measured = measured_die(die, spans)
    corners, normals = die_mesh(measured, lay_flat=False).vertices, shape_of(measured).body.solid.normals
    for span, (low, _), (face, across) in zip(spans, face_pairs(die), face_pairs(measured), strict=True):
        assert np.ptp(corners @ normals[face]) == pytest.approx(span, abs=1e-4)
        assert normals[face] == pytest.approx(shape_of(die).body.solid.normals[low])
        assert normals[across] == pytest.approx(-normals[face])
    assert (pair_names(measured), own_spans(measured)) == (pair_names(die), spans.tolist())
    assert die_mesh(measured, engrave=True).is_watertight


@pytest.mark.parametrize(
    ("name", "spans", "pairs", "mended"),
    [
        ("d6", [16, 163, 16.1], [1], [16, 16.3, 16.1]),
        ("d6", [1.63, 16, 16.1], [0], [16.3, 16, 16.1]),
        ("d6", [163, 160, 16.1], [0, 1], [16.3, 16, 16.1]),
        ("d6", [50, 50.2, 1.97], [2], [50, 50.2, 50.038]),
        ("d6", [16, 16.1, 13.6], [2], None),
        ("d6", [61.3, 16, 16.1], [0], None),
        ("d20", [20] * 9 + [201], [9], [20] * 9 + [20.1]),
    ],
)
def test_a_reading_far_from_the_others_is_asked_about(name, spans, pairs, mended):
    for function in (measured_die, throw_measured):
        with pytest.raises(FarReadingError, match="anyway") as asked:
            function(name, spans)
        assert (asked.value.pairs, asked.value.mended) == (pairs, mended)


def test_readings_that_suit_the_die_or_are_confirmed_are_taken():
    long = measured_die("d6", [16, 163, 16.1], anyway=True)
    assert sorted(die_mesh(long).extents) == pytest.approx([16, 16.1, 163])
    assert own_spans(measured_die(long, [16, 16.3, 16.1])) == [16, 16.3, 16.1]
    cuboid = get_die("cuboid:z=3")
    assert measured_die(cuboid, 1.5 * np.array(own_spans(cuboid))).making.size == 24


def test_hairline_edges_do_not_stop_a_net():
    spans = 20 + np.random.default_rng(0).integers(-1, 2, 10) / 100
    assert len(die_net(measured_die("d20", spans)).faces) == 20


def test_equal_readings_give_the_perfect_solid():
    die = measured_die("d20", [20] * 10)
    assert (len(shape_of(die).body.solid.vertices), fairness_of(die)) == (12, Fairness.SYMMETRY)
    assert die_mesh(reshaped(die, "round=0.2")).is_watertight


def test_the_calipers_own_error_is_as_the_throws_have_it():
    odds = throw_measured("d6", [15, 16, 16], 10_000, seed=1)
    thrown_slope = float(odds.die.probabilities[0]) - 1 / 6
    assert odds.slack == pytest.approx(0.02 * thrown_slope, rel=0.3)
    assert odds.finding.startswith("These readings favour 1 and 6")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("designed-solid:spans=1/1", "one number for each of 3 to 120 pairs"),
        ("designed-solid:lats=0/0/0", "it would be open"),
        ("designed-solid:lats=0/0/90/35,lons=0/90/0/45,spans=1/1/1/2", "cut its faces off"),
    ],
)
def test_planes_that_make_no_die(name, cause):
    with pytest.raises(DiceError, match=cause):
        get_die(name)


@pytest.mark.parametrize(
    ("wanted", "angle"), [("2d6", 166), ("d120", 165), ("d20", 0), ("2d4", 0), ("d48", 0), ("d60", 0)]
)
def test_an_exact_die_is_hard_to_read_if_its_faces_meet_too_flatly(wanted, angle):
    said = shaping.why_hard_to_read(as_target(wanted))
    assert said.startswith(f"Its faces meet at {angle}°") if angle else not said
    assert shaping.is_exact_first(as_target(wanted)) == (wanted != "2d6")


def test_the_readings_of_a_true_cube_favour_no_value():
    assert throw_measured("d6", [16, 16, 16], 4000, seed=1).finding.endswith(
        "no value stands out from chance."
    )
