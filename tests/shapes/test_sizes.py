"""The size at which a die starts, and the dice that are set apart by their marks."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from dicelab import Kit, catalogue, get_die, get_kit, marked, renumbered, reshaped, save_kit
from dicelab.core.resources import resource
from dicelab.shapes.dice import die_in_name, shape_of
from dicelab.shapes.printing.engraving import Engraver
from dicelab.shapes.printing.mesh import PRINTABLE_STROKE_MM, millimetres_per_unit
from dicelab.store.lessons import LESSON_FILE


def stroke_and_width(die):
    scale = millimetres_per_unit(shape_of(die), die.making.size)
    return Engraver(die, scale).thinnest_stroke, scale * pdist(shape_of(die).body.solid.vertices).max()


@pytest.mark.parametrize("name", [entry.id for entry in catalogue()])
def test_every_die_of_the_gallery_can_be_held_and_read(name):
    die = get_die(name)
    stroke, width = stroke_and_width(die)
    assert stroke >= PRINTABLE_STROKE_MM
    assert die.making.size >= 10
    assert width <= (38 if len(die.labels) <= 20 else 80)


@pytest.mark.thorough
@pytest.mark.parametrize("sides", [*range(2, 41), 48, 50, 60, 72, 100, 120])
def test_a_die_found_by_its_sides_can_be_read_unless_no_hand_could_hold_it(sides):
    for entry in catalogue(sides):
        stroke, width = stroke_and_width(get_die(entry.id))
        assert width <= 121, entry.id
        assert stroke >= PRINTABLE_STROKE_MM or width > 110, entry.id


def test_the_dice_of_a_kit_have_the_sizes_of_single_ones():
    for die, size in zip(get_kit("rpg").dice, (16, 16, 15, 16, 16, 18, 20), strict=True):
        assert die.making.size == get_die(die.name).making.size == size
    for name in ("efron", "go-first-4", "go-first-5"):
        assert all(stroke_and_width(die)[0] >= PRINTABLE_STROKE_MM for die in get_kit(name).dice)


@pytest.mark.parametrize(
    ("name", "size"), [("crystal:sides=4", 16), ("d100", 45), ("d120", 49), ("disc", 24)]
)
def test_a_die_that_a_saved_lesson_names_keeps_its_size(tmp_path, name, size):
    lesson = json.loads(resource("lessons/1-fair-dice.json").read_bytes())
    lesson["steps"][0]["die"] = name
    (tmp_path / "lesson.json").write_text(json.dumps(lesson))
    assert LESSON_FILE.read(tmp_path / "lesson.json").steps[0].screen.die.making.size == size


@pytest.mark.parametrize("name", ["dF", "df", " DF:round=0.1"])
def test_a_fudge_die_is_a_cube_with_two_of_each_sign(name):
    die = get_die(name)
    assert Counter((label.value, label.mark) for label in die.labels) == {
        (-1, "−"): 2,
        (0, ""): 2,
        (1, "+"): 2,
    }
    assert (die.name, shape_of(die).name, die.is_fair, die.mean) == ("dF", "cube", True, 0)
    assert die_in_name("Blue dF") == get_die("dF")


def test_pips_and_spindowns_have_names():
    assert get_die("d6-pips") == renumbered("d6", "pips")
    die = get_die("d20-spindown")
    normals = shape_of(die).body.solid.normals[np.argsort([label.value for label in die.labels])]
    assert (normals[1:] * normals[:-1]).sum(axis=1) == pytest.approx([5**0.5 / 3] * 19)


def starred(die):
    return [label.value for label in die.labels if label.mark == "★"]


def test_a_logo_on_all_goes_on_the_00_and_the_0(tmp_path):
    kit = replace(get_kit("rpg"), logo="★", is_logo_on_all=True)
    assert list(map(starred, kit.styled)) == [[4], [6], [8], [10], [0], [12], [20]]
    assert starred(marked("d%", "top", "★")) == [0]
    save_kit(kit, tmp_path / "kit.json")
    assert get_kit(tmp_path / "kit.json") == kit


def test_a_kit_that_was_saved_with_its_logo_on_the_90_keeps_it_there(tmp_path):
    path = tmp_path / "kit.json"
    save_kit(Kit(["d10", "d%"], logo="★", is_logo_on_all=True), path)
    fields = json.loads(path.read_text(encoding="utf-8"))
    del fields["logo_on_00"]
    path.write_text(json.dumps(fields))
    for _ in range(2):
        assert list(map(starred, get_kit(path).styled)) == [[10], [90]]
        save_kit(get_kit(path), path)
    kit = get_kit(path)
    assert list(map(starred, replace(kit, logo="☠").styled)) == [[], []]
    assert list(map(starred, replace(kit, is_logo_on_all=False).styled)) == [[10], []]
    bare = replace(kit, logo=None)
    assert bare == Kit(["d10", "d%"], is_logo_on_all=True)
    assert list(map(starred, replace(bare, logo="★").styled)) == [[10], [0]]


def test_only_a_size_that_nobody_chose_follows_the_number_of_faces():
    assert reshaped("crystal", "sides=7") == get_die("crystal:sides=7")
    assert reshaped(get_die("crystal").made(size=12), "sides=7").making.size == 12
