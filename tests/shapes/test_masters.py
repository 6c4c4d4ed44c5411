"""Inlays, blanks, bumpers and fins."""

import lib3mf
import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

from dicelab import DiceError, Printing, get_die, get_kit, marked, read_logo, save_mesh
from dicelab.shapes.printing import assembly
from dicelab.shapes.printing.assembly import mesh_report, printable
from dicelab.shapes.printing.engraving import as_manifold
from tests.shapes.layers import island_areas
from tests.wine import skip_without_rust

RPG = ["d4", "d6", "d8", "d10", "d12", "d20"]


def made(name, **choices):
    return printable(get_die(name), Printing(**choices))


@pytest.mark.parametrize("name", [*RPG, "d6:round=0.2", "sphere-cut", "coin"])
def test_an_inlay_fills_the_marks_flush(name):
    two, whole = made(name, inlay=True), made(name).mesh
    assert two.mesh.volume + two.inlay.volume == pytest.approx(whole.volume, rel=1e-5)
    assert (as_manifold(two.mesh) ^ as_manifold(two.inlay)).volume() < 1e-3 * two.inlay.volume
    assert (two.inlay.bounds[0] >= whole.bounds[0] - 1e-5).all()
    assert all(piece.is_volume for piece in two.inlay.split())


def test_a_blank_has_every_face_moved_in():
    assert made("d6", blank=1).mesh.extents == pytest.approx([14] * 3)
    # A regular solid stays the same shape, and a sphere-cut's ball shrinks with its flats.
    assert made("d20", blank=1).mesh.volume == pytest.approx(made("d20").mesh.volume * (9 / 10) ** 3)
    balls = (made("sphere-cut", blank=mm, lay_flat=False).mesh for mm in (0, 1))
    whole, blank = (np.linalg.norm(ball.vertices, axis=1).max() for ball in balls)
    assert whole - blank == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("name", [*RPG, "d6:chamfer=0.1", "prism"])
def test_sanding_the_bumpers_off_leaves_the_die(name):
    master = made(name, engrave=True, bumpers=True, lay_flat=False).mesh
    die = made(name, engrave=True).mesh
    sanded = as_manifold(master) ^ as_manifold(made(name, lay_flat=False).mesh)
    assert master.volume > die.volume + 5
    assert sanded.volume() == pytest.approx(die.volume, rel=1e-5)


@pytest.mark.thorough(every=3)
@pytest.mark.parametrize(
    ("name", "choices"),
    [
        *((name, {"engrave": True}) for name in [*RPG, "d20:round=0.2", "d100", "prism"]),
        *((name, {"engrave": True, "bumpers": True}) for name in RPG),
        ("d12", {"blank": 1}),
    ],
)
def test_fins_hold_the_die_on_its_point_above_a_base(name, choices):
    mesh = made(name, fins=True, **choices).mesh
    assert (mesh.is_volume, mesh.body_count, mesh.bounds[0, 2]) == (True, 1, pytest.approx(0, abs=1e-6))
    base, fins = (as_manifold(mesh).slice(height).area() for height in (0.5, 2))
    assert base > 30
    assert 0 < fins < base / 2
    assert mesh.volume > made(name, **choices).mesh.volume


@pytest.mark.thorough(every=3)
@pytest.mark.parametrize("bumpers", [False, True])
@pytest.mark.parametrize("die", get_kit("rpg").styled, ids=lambda die: die.name)
def test_no_layer_of_a_master_has_an_island(die, bumpers):
    master = printable(die, Printing(engrave=True, fins=True, bumpers=bumpers))
    assert (island_areas(master.mesh), master.engraving.islands) == ([], 0)


@pytest.mark.thorough(every=3)
@pytest.mark.parametrize(
    ("name", "making"),
    [
        ("d8:round=0.2", {"size": 10, "font": "black"}),
        ("d10:chamfer=0.1", {"size": 12, "depth": 0.2}),
        ("d6", {"size": 12, "depth": 1.2}),
        ("crystal:sides=4", {"size": 6}),
        ("rhombic-dodecahedron", {"size": 12}),
        ("prism", {"size": 10}),
    ],
)
def test_other_shapes_and_marks_have_no_island(name, making):
    master = printable(get_die(name).made(**making), Printing(engrave=True, fins=True))
    assert (island_areas(master.mesh, layer=0.03), master.engraving.islands) == ([], 0)


def with_lattices(folder, rows):
    """Return a d6 with a logo of rows² counters on each face. Those that look down are islands."""
    skip_without_rust()
    holes = "".join(f"M{10 * x + 5} {10 * y + 2}l3 3l-3 3l-3 -3z" for x in range(rows) for y in range(rows))
    side = 10 * rows
    (folder / "lattice.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-20 -20 {side + 40} {side + 40}">'
        f'<path fill-rule="evenodd" d="M0 0H{side}V{side}H0z{holes}"/></svg>'
    )
    die, logo = get_die("d6").made(size=10), read_logo(folder / "lattice.svg")
    for value in range(1, 7):
        die = marked(die, value, logo)
    return die


def test_the_crowded_islands_of_a_logo_are_held(tmp_path):
    master = printable(with_lattices(tmp_path, 4), Printing(engrave=True, fins=True))
    assert (island_areas(master.mesh), master.engraving.islands) == ([], 0)


@pytest.mark.thorough
def test_too_many_islands_are_refused(tmp_path):
    with pytest.raises(DiceError, match="1,083 islands"):
        printable(with_lattices(tmp_path, 19), Printing(engrave=True, fins=True))


@pytest.mark.parametrize("name", ["d4", "d20"])
def test_without_its_posts_a_master_is_not_called_ready(name, monkeypatch):
    monkeypatch.setattr(assembly, "posts", lambda *_: Manifold())
    printing = Printing(engrave=True, fins=True)
    master = printable(get_die(name), printing)
    areas = island_areas(master.mesh)
    assert max(areas) > 0.02
    assert master.engraving.islands == len(areas)
    report = mesh_report(get_die(name), printing)
    assert report.verdict.startswith("Needs supports")
    assert "islands" in report.advice


def test_posts_leave_the_marks_open(monkeypatch):
    held = as_manifold(made("d20", engrave=True, fins=True).mesh)
    monkeypatch.setattr(assembly, "posts", lambda *_: Manifold())
    whole, cut = (as_manifold(made("d20", engrave=engrave, fins=True).mesh) for engrave in (False, True))
    marks = whole - cut
    assert (marks ^ held).volume() < 0.001 * marks.volume()


def test_a_die_that_lies_flat_for_resin_is_sliced_too():
    flat = made("d20", engrave=True, bumpers=True)
    assert flat.engraving.islands == len(island_areas(flat.mesh)) > 0
    assert "Choose fins" in flat.engraving.warning
    assert not made("d6", engrave=True, resin=True).engraving.warning


@pytest.mark.parametrize(
    ("name", "choices", "cause"),
    [
        ("d6", {"blank": 7}, "under 6.4 mm"),
        ("d6", {"blank": -1}, "from 0"),
        ("d6", {"blank": 1, "engrave": True}, "unmarked"),
        ("d6", {"inlay": True, "fins": True}, "two filaments"),
        ("d6:round=0.2", {"bumpers": True}, "round"),
        ("sphere-cut", {"fins": True}, "no point"),
    ],
)
def test_refusals(name, choices, cause):
    with pytest.raises(DiceError, match=cause):
        made(name, **choices)


def test_resin_manages_finer_strokes():
    small = get_die("d30").made(size=16)
    assert "filament printer needs 0.4 mm" in printable(small, Printing(engrave=True)).engraving.warning
    assert not printable(small, Printing(engrave=True, resin=True)).engraving.stroke_warning


def test_two_colours_are_parts_of_one_object_in_the_positive_octant(tmp_path):
    path = tmp_path / "two.3mf"
    save_mesh(get_die("d8").named('<Blue> & "white"'), path, printing=Printing(inlay=True))
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    items = model.GetBuildItems()
    assert (items.Count(), items.MoveNext()) == (1, True)
    whole = items.GetCurrent().GetObjectResource()
    assert (whole.GetName(), whole.GetComponentCount()) == ('<Blue> & "white"', 2)
    assert trimesh.load(path).bounds[0].min() == pytest.approx(0, abs=1e-6)
    with pytest.raises(DiceError, match="Only 3MF"):
        save_mesh("d8", tmp_path / "two.stl", printing=Printing(inlay=True))
