from dataclasses import replace

import pytest

from dicelab.figures.die.picture import DiePicture
from dicelab.physics.rigid import die_body
from dicelab.shapes.colours import colours_of
from dicelab.shapes.dice import fairness_of, shape_of, standard_die
from dicelab.shapes.kinds import KINDS
from dicelab.shapes.lessons import lessons_for
from dicelab.shapes.printing.engraving import blank_mesh


def all_about(name):
    die = standard_die(name)
    found = shape_of(die)
    return (
        die.labels,
        fairness_of(die),
        colours_of(die),
        [lesson.title for lesson in lessons_for(found)],
        DiePicture(die).orientation.round(9).tolist(),
        len(blank_mesh(found).faces),
        die_body(die).hull.points.round(9).tolist(),
    )


@pytest.mark.parametrize("name", ["cube", "trapezohedron", "crystal", "coin", "prism", "sphere-cut"])
def test_a_new_kind_needs_only_its_entry(name, monkeypatch):
    twin = replace(KINDS[name], name=f"twin-of-{name}", family="twins")
    monkeypatch.setitem(KINDS, twin.name, twin)
    assert all_about(twin.name) == all_about(name)


def test_what_is_tuned_is_a_parameter_of_a_shape_that_needs_tuning():
    tuned = {name: kind.tuned_parameter.name for name, kind in KINDS.items() if kind.tunable}
    assert tuned == {"coin": "thickness", "prism": "length", "cuboid": "z", "sphere-cut": "flats"}
    assert not any(KINDS[name].is_always_fair for name in tuned)
