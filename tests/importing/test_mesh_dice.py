"""An opened mesh is given its numbers, and becomes a die."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner
from PySide6.QtCore import QPointF, QRectF
from scipy.spatial.transform import Rotation

import dicelab
from dicelab import DiceError, Kit, Logbook, Printing, die_body, die_mesh, get_die, mesh_die, open_mesh, throw
from dicelab.cli import dicelab_command
from dicelab.figures.die.opened_mesh import mesh_faces
from dicelab.figures.die.picture import DiePicture
from dicelab.physics.rigid import mesh_body
from dicelab.shapes.facts import reading_rule
from dicelab.store.die_file import DIE_FILE
from dicelab.store.kit_file import KIT_FILE
from dicelab.store.settings import RECENT_DICE, SETTINGS, Session

SAMPLE = Path(__file__).parents[1] / "store/samples/die-v3.json"


def body_of(mesh):
    return mesh_body("mine.stl", np.array(mesh.vertices), np.array(mesh.faces))


def hollowed(mesh):
    """Return a mesh of 16 mm with a cavity under its upper face."""
    cavity = trimesh.creation.box((10, 10, 6)).apply_translation((0, 0, 4))
    cavity.invert()
    return trimesh.util.concatenate(mesh, cavity)


@cache
def hollow_cube():
    return hollowed(trimesh.creation.box((16, 16, 16)))


def value_lying_on(body, normal):
    return max(body.places, key=lambda place: np.dot(place.normal, normal)).value


@pytest.mark.thorough(every=3)
@pytest.mark.parametrize(
    "name",
    [
        "d4", "d4:round=0.2", "d6:chamfer=0.2", "prism", "d10", "d20:round=0.15", "crystal", "barrel",
        "truncated-tetrahedron", "sphere-cut", "prism:sides=3,length=1.09", "triakis-tetrahedron",
    ],
)  # fmt: skip
def test_an_export_that_is_turned_moved_and_in_inches_is_read_as_the_die_was(tmp_path, name):
    die, turning = get_die(name), Rotation.random(random_state=1)
    mesh, own = die_mesh(die, engrave=True, lay_flat=False), die_body(die)
    corners = (turning.apply(np.array(mesh.vertices)) + np.array([110, 50, 8])) / 25.4
    trimesh.Trimesh(corners.round(4), mesh.faces, process=False).export(tmp_path / "die.obj")
    body = open_mesh(tmp_path / "die.obj")
    main = body.places[: body.main_places]
    numbers = [value_lying_on(own, turning.inv().apply(place.normal)) for place in main]
    opened = mesh_die(body, numbers)
    made = die_body(opened)
    assert [value_lying_on(made, place.normal) for place in main] == numbers
    assert sorted(label.value for label in opened.labels) == sorted(label.value for label in die.labels)
    assert reading_rule(opened).split(".")[0] == reading_rule(die).split(".")[0]
    heights = [sorted(one.heights[p.faces[0]] for p in one.places[: len(main)]) for one in (made, body)]
    assert heights[0] == pytest.approx(heights[1], rel=1e-3)
    assert DIE_FILE.parse(DIE_FILE.contents(opened).decode(), "it") == opened


def test_the_die_has_the_mass_of_the_mesh_and_shows_the_face_on_top():
    body = body_of(hollow_cube())
    numbers = [6 if place.normal == (0, 0, -1) else n for n, place in enumerate(body.places, start=1)]
    die = mesh_die(body, numbers)
    made, millimetres = die_body(die), 3496 ** (1 / 3)
    assert made.mass.centre / made.size * millimetres == pytest.approx(hollow_cube().center_mass, abs=1e-6)
    inertia = made.mass.inertia / made.size**2 * millimetres**2
    assert inertia == pytest.approx(hollow_cube().moment_inertia / 3496, abs=1e-6)
    faces = mesh_faces(body)
    assert faces.model.normals[faces.tops[numbers.index(6)]] == pytest.approx(np.array([(0, 0, 1)] * 2))
    odds = list(map(float, die.probabilities))
    assert odds[5] > 0.2 > 1 / 6 > odds[0]
    assert odds == pytest.approx(throw(body, 8000, seed=1).shares, abs=0.02)
    assert die.making.size == 16


def test_a_coin_that_lies_askew_keeps_its_heavy_side_and_its_rim():
    coin = hollowed(trimesh.creation.cylinder(16, 16, sections=120))
    turning = trimesh.transformations.rotation_matrix(1, (1, 2, 0))
    body = body_of(coin.apply_transform(turning))
    light_up = [np.dot(place.normal, turning[:3, 2]) < -0.9 for place in body.places[:2]]
    made = die_body(mesh_die(body, [*(1 if is_up else 2 for is_up in light_up), 3]))
    first, second, rim = (made.heights[place.faces[0]] for place in made.places)
    assert first < second < rim
    assert throw(made, 8, seed=1).cocked == 0


@pytest.mark.parametrize(
    "printing", [Printing(engrave=True), Printing(inlay=True), Printing(True, bumpers=True)]
)
def test_numerals_are_dark_on_a_light_face(tmp_path, printing):
    dicelab.save_mesh("d6", tmp_path / "die.3mf", printing=printing)
    faces = mesh_faces(open_mesh(tmp_path / "die.3mf"))
    picture, box = faces.picture({}, faces.view_of(0)), QRectF(0, 0, 60, 60)
    seen = [picture.triangle_at(box, QPointF(x, y)) for x in range(20, 41, 2) for y in range(20, 41, 4)]
    is_dark = faces.model.colours[seen].max(axis=1) < 100
    assert 0.1 < is_dark.mean() < 0.6
    assert np.isin(seen, faces.tops[0]).mean() > 0.3


@pytest.mark.parametrize("seed", range(6))
def test_a_rock_becomes_a_die_that_can_be_drawn_and_described(seed):
    body = body_of(trimesh.convex.convex_hull(np.random.default_rng(seed).normal(size=(6 + 3 * seed, 3))))
    numbers = list(range(1, len(body.places) + 1))
    die = mesh_die(body, numbers)
    assert [value_lying_on(die_body(die), place.normal) for place in body.places] == numbers
    assert {mark.label + 1 for mark in DiePicture(die).model.placements} == set(numbers)
    assert dicelab.die_facts(die).on_top


def test_too_few_numbers_to_make_a_solid_are_refused():
    with pytest.raises(DiceError, match="Number more of them"):
        mesh_die(body_of(trimesh.creation.cone(5, 8)), "A=1,B=2")


def test_engraving_alone_is_not_passed_off_as_a_bias():
    die = mesh_die(body_of(die_mesh(get_die("d8"), engrave=True)), range(1, 9))
    assert (die.is_fair, die.provenance) == (True, "predicted from its shape")


def test_a_d10_and_a_percentile_die_count_as_they_do_at_the_table():
    body = body_of(die_mesh(get_die("d10")))
    assert mesh_die(body, "0 1 2 3 4 5 6. 7 8 9.").marks == get_die("d10").marks
    assert mesh_die(body, ["00", *range(10, 100, 10)]).marks == get_die("d%").marks


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        ("1,2,3", "has 6 faces, A to F, but got 3 numbers"),
        ("1,2,3,4,5,x", "whole number"),
        ("1,2,3,4,6,6", "6 is on 2 faces, but 5 on none"),
        ("A=1,Z=2", "no face “Z”"),
        ("A=1,a=2", "one face twice"),
        ("A=1,2", "every number with its face's letter"),
        ("1,1,-,-,-,-", "two different numbers"),
    ],
)
def test_bad_numbers_are_refused(numbers, cause):
    with pytest.raises(DiceError, match=cause):
        mesh_die(body_of(hollow_cube()), numbers)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda die, folder: dicelab.save_mesh(die, folder / "a.stl"),
        lambda die, folder: dicelab.save_kit_meshes(Kit([die]), folder),
        lambda die, _: dicelab.loaded(die, 6, ball=4),
        lambda die, _: dicelab.shaved(die, 6, 1),
        lambda die, _: dicelab.reshaped(die, "round=0.1"),
    ],
)
def test_what_would_lose_the_mesh_or_its_mass_is_refused(tmp_path, attempt):
    with pytest.raises(DiceError, match="came from a mesh of your own"):
        attempt(get_die(SAMPLE), tmp_path)
    assert not list(tmp_path.glob("*.stl"))


def test_only_such_a_die_needs_the_newer_files(tmp_path):
    die = get_die(SAMPLE)
    assert json.loads(DIE_FILE.contents(die)) == json.loads(SAMPLE.read_bytes())
    assert die_body(die).mass.centre[2] / die_body(die).size == pytest.approx(-2400 / 3496 ** (4 / 3))
    for form, holding in (
        (DIE_FILE, get_die),
        (KIT_FILE, lambda one: Kit([one])),
        (SETTINGS.format, Session),
        (RECENT_DICE.format, lambda one: (one,)),
    ):
        plain, opened = (form.contents(holding(one)).decode() for one in (get_die("d6"), die))
        assert json.loads(opened)["version"] == json.loads(plain)["version"] + 1
        assert form.parse(opened, "it") == holding(die)
    book = Logbook(tmp_path / "book.sqlite")
    book.create(die)
    assert book.read(die.name).record.die.shape == die.shape
    assert book.database.path.read_bytes()[63] == 4


@pytest.mark.parametrize("damage", ["planes=1/0/0/1", "planes=" + "1/0/0/1/" * 5 + "0/1/0/1", "mass=1/2"])
def test_a_damaged_solid_is_refused(damage):
    document = json.loads(SAMPLE.read_bytes()) | {"shape": f"opened-solid:{damage}"}
    with pytest.raises(DiceError, match="damaged"):
        DIE_FILE.parse(json.dumps(document), "it")


def test_the_command_invents_no_number_and_tells_of_a_hole(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    trimesh.Trimesh(hollow_cube().vertices, hollow_cube().faces[1:]).export("mine.stl")

    def said(words):
        line = f"throw mine.stl -n 6000 --seed 1 {words}"
        return CliRunner().invoke(dicelab_command, line, catch_exceptions=False).output

    text, fields = said("--faces faces.png"), json.loads(said("--json"))
    assert [line.split()[0] for line in text.splitlines()[:8]] == ["face", "----", *"ABCDEF"]
    assert "face F comes" in text
    assert "1 small hole, which dicelab closed" in text
    assert Path("faces.png").stat().st_size > 10_000
    assert [(face["value"], face["face"]) for face in fields["faces"]] == [(None, mark) for mark in "ABCDEF"]
    assert fields["holes_closed"] == 1
    with pytest.raises(DiceError, match="needs its numbers"):
        said("--save mine.json")
    assert ", 4 comes" in said("--numbers 3,6,2,5,1,4 --save mine.json")
    Path("mine.stl").unlink()
    odds = get_die("mine.json").probabilities
    assert (odds.index(max(odds)), odds[2] < 1 / 6) == (3, True)


def test_the_answer_about_a_hollow_mesh_says_that_nothing_is_in_it():
    assert throw(body_of(hollow_cube()), 10).finding.startswith("With its hollow left empty, in 10 ")
    assert throw(body_of(trimesh.creation.box((16, 16, 16))), 10).finding.startswith("In 10 ")
