"""The tumble ends on the value that was drawn, read from the geometry as a player would read it."""

import numpy as np
import pytest

from dicelab import catalogue, get_die, renumbered
from dicelab.figures.die.tray import Toss
from dicelab.shapes.dice import shape_of

NAMES = [entry.id for entry in catalogue()] + ["d6:round=0.3", "d4:chamfer=0.2", "bipyramid:faces=10"]


def value_read(toss, rotation):
    """The highest mark, or where there is no telling which that is, the one that lies on the table."""
    marks, up = toss.model.placements, rotation[2]
    if toss.tumbles[0].is_read_underneath:
        return toss.die.labels[min(marks, key=lambda mark: mark.normal @ up).label].value
    is_flat = max(mark.normal @ up for mark in marks) > 1 - 1e-9 and not toss.model.shares_faces
    top = max(marks, key=lambda mark: (mark.normal if is_flat else mark.origin) @ up)
    return toss.die.labels[top.label].value


@pytest.mark.thorough(every=4)
@pytest.mark.parametrize("name", NAMES)
def test_every_value_of_every_family_lands_flat_and_shows(name):
    die = get_die(name)
    solid = shape_of(die).body.solid
    for value in die.values[:: 1 + die.sides // 30]:
        toss = Toss(die, (value,), variation=abs(value))
        rotation, way = toss.tumbles[0].pose(1)
        assert (way == 0).all()
        assert rotation @ rotation.T == pytest.approx(np.eye(3))
        assert np.linalg.det(rotation) == pytest.approx(1)
        assert (solid.normals @ rotation[2]).min() == pytest.approx(-1)
        assert value_read(toss, rotation) == value


def test_a_value_on_two_faces_lands_on_either():
    die = renumbered("d20", "doubled")
    assert len({Toss(die, (3,), variation).tumbles[0].mark.label for variation in range(20)}) == 2


@pytest.mark.parametrize("name", ["d6", "disc"])
def test_the_motion_is_smooth_and_really_turns(name):
    for tumble in Toss(get_die(name), (1, 2) * 5, variation=4).tumbles:
        rotations, ways = map(np.array, zip(*map(tumble.pose, np.linspace(0, 1, 200)), strict=True))
        cosines = ((rotations[1:] * rotations[:-1]).sum(axis=(1, 2)) - 1) / 2
        turns = np.arccos(cosines.clip(-1, 1))
        assert turns.max() < 0.25 < 2 * np.pi < turns.sum()
        assert np.abs(np.diff(ways, axis=0)).max() < 0.1
        assert ways[:, 2].min() == 0
