"""The pocket of a loaded die, as a mesh and as a slicer's layers."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

from dicelab import DiceError, Printing, die_mesh, get_die, pause_at, save_mesh
from dicelab.core.die import Load
from dicelab.shapes.loading import largest_ball, weighed
from dicelab.shapes.printing.assembly import printable
from dicelab.shapes.printing.engraving import as_manifold
from tests.slicers import sliced


def loaded(name="d6", ball=8, size=16, **others):
    die = get_die(name).made(size=size)
    return die.with_load(Load(die.values[-1], ball, **others))


def outside_and_pocket(mesh):
    outside, pocket = sorted(mesh.split(), key=lambda part: -part.volume)
    assert pocket.volume < 0 < outside.volume
    pocket.invert()
    return outside, pocket


def test_the_pocket_of_a_cube_by_hand():
    # Marks of 0.8 mm and a wall of 0.8 mm lie under a pocket of 8.3 mm.
    outside, pocket = outside_and_pocket(die_mesh(loaded()))
    assert outside.volume == pytest.approx(16**3)
    assert pocket.bounds[:, 2] == pytest.approx((1.6, 9.9))
    assert pocket.volume == pytest.approx(5 / 3 * np.pi * 4.15**3, rel=0.01)
    assert pause_at(loaded()) == 9.8


@pytest.mark.parametrize(
    "name", ["d4", "d6:round=0.3", "d10", "d20:chamfer=0.1", "sphere-cut", "prism:sides=3"]
)
def test_the_largest_ball_drops_in_and_ends_below_the_pause(name):
    die = loaded(name, size=20)
    die = die.with_load(replace(die.load, ball=largest_ball(die, die.load)))
    mesh, radius, pause = die_mesh(die, engrave=True), die.load.ball / 2, pause_at(die)
    assert mesh.is_volume
    outside, pocket = outside_and_pocket(mesh)
    (x, y, _), (floor, roof) = pocket.bounds.mean(axis=0), pocket.bounds[:, 2]
    ball = Manifold.sphere(radius + 0.1, 64).translate((x, y, floor + radius + 0.15))
    fall = Manifold.batch_hull([ball, ball.translate((0, 0, 30))])
    printed = as_manifold(mesh).trim_by_plane((0, 0, -1), -pause)
    assert (printed ^ fall).volume() < 1e-6
    assert floor + 0.15 + 2 * radius < pause < roof
    assert as_manifold(pocket).min_gap(Manifold.cube((99,) * 3, True) - as_manifold(outside), 1) > 0.75


@pytest.mark.parametrize(("name", "metal", "density"), [("d6", "steel", 7.85), ("d20", "air", 0)])
def test_the_mesh_with_its_ball_balances_where_the_physics_does(name, metal, density):
    die = loaded(name, metal=metal)
    mesh = die_mesh(die, lay_flat=False)
    pocket = outside_and_pocket(mesh)[1]
    # The bowl and the shaft both touch a sphere, and the bowl's centre is the ball's.
    planes = np.column_stack([pocket.face_normals, np.ones(len(pocket.faces))])
    *centre, _ = np.linalg.lstsq(planes, (pocket.face_normals * pocket.triangles_center).sum(axis=1))[0]
    masses = 1.24 * mesh.volume, density * np.pi / 6 * 8**3
    balance = np.average([mesh.center_mass, centre], axis=0, weights=masses)
    assert balance == pytest.approx(weighed(die).centre, abs=0.005)


def test_a_bubble_is_a_closed_sphere_without_a_pause():
    die = loaded(metal="air")
    assert outside_and_pocket(die_mesh(die))[1].volume == pytest.approx(np.pi / 6 * 8**3, rel=0.02)
    assert pause_at(die) is None


def test_an_inlay_leaves_the_pocket_empty():
    two = printable(loaded(), Printing(inlay=True))
    assert two.mesh.volume + two.inlay.volume == pytest.approx(die_mesh(loaded()).volume, rel=1e-5)


@pytest.mark.parametrize("choice", [{"fins": True}, {"bumpers": True}, {"blank": 1}, {"resin": True}])
@pytest.mark.parametrize(("metal", "words"), [("lead", "A lead ball of 8 mm cannot"), ("air", "trap resin")])
def test_resin_takes_no_load(choice, metal, words):
    with pytest.raises(DiceError, match=words):
        printable(loaded(metal=metal), Printing(**choice))


@pytest.mark.parametrize("ending", ["stl", "3mf", "obj"])
def test_every_format_keeps_the_pocket(tmp_path, ending):
    save_mesh(loaded(), path := tmp_path / f"die.{ending}")
    assert trimesh.load_mesh(path).volume == pytest.approx(die_mesh(loaded()).volume)


def free_radius(lines):
    """Return how far from the middle a layer's plastic begins. Its lines are 0.45 mm wide."""
    start, along = lines[:, 0], lines[:, 1] - lines[:, 0]
    share = np.clip(-(start * along).sum(axis=1) / ((along**2).sum(axis=1) + 1e-12), 0, 1)
    return np.linalg.norm(start + share[:, None] * along, axis=1).min() - 0.225


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "ending", "layer", "printing"),
    [
        ("d6", "stl", 0.2, Printing(engrave=True)),
        ("d6:round=0.2", "3mf", 0.3, Printing(engrave=True)),
        ("d20", "stl", 0.1, Printing(engrave=True)),
        ("d6", "3mf", 0.2, Printing(inlay=True)),
    ],
)
def test_a_slicer_leaves_the_pocket_open_until_the_pause(tmp_path, name, ending, layer, printing):
    die = loaded(name)
    save_mesh(die, path := tmp_path / f"die.{ending}", printing=printing)
    solid = "--fill-density", "100%", "--fill-pattern", "rectilinear"
    by_tool = sliced(path, "--center", "100,100", "--layer-height", str(layer), *solid)
    layers = {height: tools[0] - 100 for height, tools in by_tool.items()}
    pause = pause_at(die)
    # No part, such as an inlay, has strayed from the die.
    assert max(np.abs(lines).max() for lines in layers.values()) < np.abs(die_mesh(die).bounds[:, :2]).max()
    free = {height: free_radius(lines) for height, lines in layers.items() if height > 1.2}
    assert min(radius for height, radius in free.items() if pause - 3.5 < height <= pause) > 4.1
    assert max(radius for height, radius in free.items() if pause + 0.2 + layer <= height < 14.8) < 0.1
    # The ball comes to rest on the highest step that it meets, and the nozzle must pass over it.
    steps = [height + np.sqrt(16 - max(r, 0) ** 2) for height, r in free.items() if r < 4 and height < pause]
    assert max(steps) == pytest.approx(1.6 + 4.15, abs=0.2)
    assert max(steps) + 4 < min(height for height in free if height > pause)
