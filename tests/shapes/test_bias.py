import numpy as np
import pytest

from dicelab import get_die
from dicelab.core.die import Load
from dicelab.shapes.bias import most_shave, pairs_to_shave, shave_of, strongest_ball
from dicelab.shapes.colours import colours_of
from dicelab.shapes.dice import Fairness, fairness_of
from dicelab.shapes.loading import own_spans, shaved


@pytest.mark.parametrize("name", ["d3", "d6", "d8", "d10", "d12:round=0.1", "d20", "d30"])
def test_a_shaved_die_tells_its_shave_and_the_die_that_it_was(name):
    die, random = get_die(name), np.random.default_rng(1)
    for value in random.choice(pairs_to_shave(die), 2).tolist():
        millimetres = int(random.integers(1, round(10 * most_shave(die, value)) + 1)) / 10
        thinner = shaved(die, value, millimetres)
        assert shave_of(thinner) == (die, value, millimetres)
        assert colours_of(thinner) == colours_of(die)


def test_a_less_usual_shape_gets_its_faces_back():
    whole = shave_of(shaved(get_die("rhombic-dodecahedron"), 12, 1)).whole
    assert (own_spans(whole), fairness_of(whole)) == ([18] * 6, Fairness.SYMMETRY)


def test_a_die_with_two_thin_pairs_has_no_one_shave():
    die = shaved(shaved(get_die("d6"), 6, 1), 5, 0.5)
    assert shave_of(die).whole == die


@pytest.mark.parametrize("size", [10.0, 16.0, 25.0, 100.0])
def test_the_strongest_ball_in_a_cube_is_that_of_the_most_moment(size):
    # The wall takes 0.8 mm, the marks a twentieth of the size, and the gap round the ball 0.15 mm.
    room = size / 2 - 0.8 - size / 20 - 0.15
    best = max(range(1, int(size)), key=lambda ball: ball**3 * (room - ball / 2))
    assert strongest_ball(get_die("d6").made(size=size), Load(6, 1)) == best
