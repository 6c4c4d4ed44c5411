import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from dicelab import DiceError, Surface, die_body, get_die, gibbs_odds, judge_prediction, reshaped, throw, tune
from dicelab.physics.kernel import State, bounced, kinetic_energy, moved
from dicelab.physics.models import comparing, solid_angles, studies
from dicelab.physics.rigid import COCKED, Rules, engraved_mass
from dicelab.physics.surfaces import SURFACES
from dicelab.physics.throwing import film_of, filmed, resting_places, starts
from dicelab.physics.tuning import tuning

SHAPES = ["d4", "d20", "d100", "prism:sides=3,length=1", "cuboid:x=1,y=1.3,z=1.7", "barrel", "d6:round=0.2"]
RULES = [Rules(0.45, 0.2), Rules(0.8, 0.2), Rules(0.3, 0.6), Rules(0, 1.5)]
EAST, UP, MOBILITY = (1.0, 0.0, 0.0), (0.0, 0.0, 1.0), (5.0, 6.0, 9.0)
triples = st.tuples(*[st.floats(-2, 2)] * 3)


def body_of(name):
    return die_body(get_die(name))


def rows(body, groups):
    return np.vstack([starts(body, 1, group) for group in range(groups)])


def test_mass_in_closed_form():
    box, tetrahedron, coin = (body_of(name).mass for name in ("cuboid:x=1,y=2,z=3", "d4", "coin:thickness=1"))
    assert (box.volume, box.inertia) == (pytest.approx(6), pytest.approx(np.diag([13, 10, 5]) / 12))
    edge = math.sqrt(8 / 3)
    assert tetrahedron.volume == pytest.approx(edge**3 / math.sqrt(72))
    assert tetrahedron.inertia == pytest.approx(np.eye(3) * edge**2 / 20)
    assert np.diag(coin.inertia) == pytest.approx([7 / 12, 7 / 12, 1 / 2], rel=1e-3)


def test_barriers_and_models_in_closed_form():
    box = body_of("cuboid:x=1,y=1,z=2")
    assert box.barriers * box.size == pytest.approx([math.sqrt(0.5)] * 4 + [math.sqrt(1.25)] * 2)
    assert box.is_end @ solid_angles(box) == pytest.approx(2 * math.asin(1 / 5) / math.pi)
    odds = sorted(gibbs_odds(box).values())
    assert odds[0] / odds[-1] == pytest.approx(math.exp(-8 * 0.5 / 2 ** (1 / 3)))
    assert gibbs_odds(get_die("coin")) is None


@pytest.mark.parametrize("mobility", [MOBILITY, (5.0, 5.0, 9.0)])
def test_free_flight_against_eulers_equations(mobility):
    def rates(_time, y):
        return np.cross(y.reshape(3, 3), y[6:] * mobility).ravel()

    momentum = (0.3, -0.2, 0.25)
    expected = solve_ivp(rates, (0, 2), [*EAST, *UP, *momentum], rtol=1e-10, atol=1e-12).y[:, -1]
    state = moved(State((0.0, 0.0, 9.0), (1.0, 0.0, 0.5), EAST, UP, momentum), mobility, 2.0, 1.0)
    assert np.ravel(state[2:]) == pytest.approx(expected, abs=2e-3)
    assert state.position == pytest.approx((2, 0, 8))


def test_impacts_in_closed_form():
    def after(sideways, arm, friction):
        return bounced(State(UP, (sideways, 0.0, -1.0), EAST, UP, (0.0,) * 3), (2.5,) * 3, arm, 0.6, friction)

    assert after(9.0, (0.0, 0.0, -1.0), 0.2).velocity == pytest.approx((9 - 0.2 * 1.6, 0, 0.6))
    # A ball that grips rolls on at 5/7 of its speed.
    assert after(1.0, (0.0, 0.0, -1.0), 1.0).velocity == pytest.approx((5 / 7, 0, 0.6))
    assert after(0.0, (0.5, 0.0, -1.0), 0.0).velocity[2] == pytest.approx(-1 + 1.6 / (1 + 2.5 * 0.25))


@given(triples, triples, triples, st.floats(0, 0.9), st.floats(0.05, 2))
def test_an_impact_adds_no_energy(velocity, momentum, arm, bounce, friction):
    arm = tuple(part / 3 for part in arm)
    rise = np.cross(np.multiply(momentum, MOBILITY), arm)[2]
    state = State(UP, (*velocity[:2], float(-rise - 0.1 - abs(velocity[2]))), EAST, UP, momentum)
    assert (
        kinetic_energy(bounced(state, MOBILITY, arm, bounce, friction), MOBILITY)
        <= kinetic_energy(state, MOBILITY) + 1e-9
    )


@pytest.mark.parametrize("name", [*SHAPES, "coin", "sphere-cut"])
def test_energy_does_not_rise_and_the_face_read_is_the_face_shown(name):
    body = body_of(name)
    for rules in RULES:
        for start, place in zip(
            starts(body, 1, 0)[:8], resting_places(body, rules, starts(body, 1, 0)[:8]), strict=True
        ):
            film = filmed(body, rules, start)
            assert (np.diff(film.energies).max() < 2e-4, film.place) == (True, place)
            heights = (body.body.solid.vertices - body.mass.centre) @ film.rotations[:, 2].T / body.size
            assert (heights + film.centres[:, 2]).min() > -0.01
            if place != COCKED:
                assert (
                    body.body.solid.normals[list(body.places[place].faces)] @ film.rotations[-1, 2]
                ).min() < -0.999


@pytest.mark.parametrize("name", SHAPES)
def test_the_early_stop_agrees_with_running_to_rest(name):
    body, rules = body_of(name), Rules(0.45, 0.3)
    early, late = (
        resting_places(body, rules._replace(stops_early=stops), rows(body, 1)[:120])
        for stops in (True, False)
    )
    assert early.tolist() == late.tolist()
    assert (early == COCKED).mean() < 0.02


@pytest.mark.thorough
def test_halving_the_step_changes_nothing_beyond_noise():
    body = body_of("prism:sides=5,length=1.4")
    shares = [
        body.is_end[resting_places(body, Rules(0.45, 0.2, step), rows(body, 80))].mean()
        for step in (0.05, 0.025)
    ]
    assert abs(shares[0] - shares[1]) < 3 * math.sqrt(2 * 0.4 * 0.6 / (80 * 256))


def test_a_seed_gives_the_same_counts_on_any_number_of_cores():
    series = [throw(get_die("d10"), 1111, seed=7, workers=workers) for workers in (1, 2, 5)]
    assert {(one.counts, one.n) for one in series} == {(series[0].counts, 1111)}
    filmed_places = [film_of(series[0].body, SURFACES["table"], 7, number).place for number in range(30)]
    assert throw(get_die("d10"), 30, seed=7).counts == tuple(np.bincount(filmed_places, minlength=10))


def test_cocked_throws_are_counted():
    series = throw(get_die("truncated-tetrahedron:cut=0.4"), 500, seed=1)
    assert (series.cocked > 10, series.n) == (True, 500)


def test_against_the_measured_throws():
    cuboids, prisms = (list(comparing(study, SURFACES["table"], 10_000))[-1].errors for study in studies())
    assert (cuboids[:2] <= 0.040).all()
    assert (prisms[:2] <= 0.020).all()
    assert min(cuboids[2], prisms[2]) > 0.1


@pytest.mark.thorough
def test_the_fair_d7():
    table, felt = (tune(get_die("prism:sides=5,length=4"), surface) for surface in ("table", "felt"))
    assert 1.52 < table.low <= table.value <= table.high < 1.62
    assert felt.high < table.low
    assert table.die.shape == f"prism:sides=5,length={table.value}"


@pytest.mark.thorough
def test_a_sphere_cut_die_is_evened_out(monkeypatch):
    monkeypatch.setattr("dicelab.physics.tuning._THROWS_A_FLAT", 800)
    found = tune(get_die("sphere-cut:faces=7"))
    assert np.ptp(found.after.shares) < np.ptp(found.before.shares) / 2
    assert "flats=" in found.die.shape
    assert reshaped(found.die, "faces=9").shape == "sphere-cut:faces=9"


def test_loading_and_the_prediction():
    body = body_of("d6")
    series = throw(body.favouring(6, 0.2), 4000, seed=1)
    assert (series.shares.argmax(), series.shares.argmin()) == (5, 0)
    die = series.predicted_die
    assert die.provenance == "predicted from 4,000 simulated throws"
    assert judge_prediction([1000] * 6, die).title == "Unlike the prediction"
    assert judge_prediction([20 * count for count in series.counts], die).title == "As predicted within 10%"
    assert throw(get_die("d120"), 300).predicted_die.is_fair
    assert reshaped(die, "round=0.1").is_fair
    assert 0 < np.linalg.norm(engraved_mass(get_die("d6")).centre) < 0.02


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: tune(get_die("d20")), "fair by symmetry"),
        (lambda: tune(get_die("cuboid:y=2")), "x and y differ"),
        (lambda: body_of("d6").loaded((0, 0, 0.6)), "outside the die"),
        (lambda: Surface(1.0, 0.2), "bounce must be from 0 to 0.9"),
        (lambda: Surface(0.5, math.nan), "friction must be from"),
        (lambda: throw(get_die("d6"), 1, "ice"), "no surface"),
        (lambda: get_die("sphere-cut:flats=1/1"), "one size for each face"),
    ],
)
def test_refusals(work, cause):
    with pytest.raises(DiceError, match=cause):
        work()


def test_a_tuning_gives_an_estimate_long_before_it_ends():
    states = tuning(get_die("cuboid"), SURFACES["table"])
    early = next(state for state in states if len(state.points) == 7)
    assert early.progress < 0.25
    assert early.points[-1].length == pytest.approx(1, abs=0.05)
