import re
from dataclasses import replace

import lib3mf
import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab import DiceError, die_mesh, get_die, marked, relabelled, renumbered, save_mesh
from dicelab.shapes.dice import shape_of
from dicelab.shapes.kinds import KINDS
from dicelab.shapes.marks.fonts import BUNDLED_FONTS
from dicelab.shapes.printing.assembly import check_solid, printable
from dicelab.shapes.printing.mesh import Printing
from tests.shapes.fonts import INK, write_font
from tests.shapes.strategies import dice_of, extreme_dice


def assert_printable(die):
    """Judged by trimesh, on triangles that have lost their connections as they do in an STL."""
    made = printable(die, Printing(engrave=True))
    # Sorting rows is slow, so each corner is sorted once, and not once for each of its triangles.
    used, corners = np.unique(made.mesh.faces, return_inverse=True)
    points, indices = np.unique(made.mesh.vertices[used].astype(np.float32), axis=0, return_inverse=True)
    mesh = trimesh.Trimesh(points, indices.ravel()[corners].reshape(-1, 3), process=False)
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert (mesh.euler_number, mesh.body_count) == (2, 1)
    blank = printable(die).mesh
    assert 0.8 * blank.volume < mesh.volume < blank.volume * (1 + 1e-6)
    assert len(mesh.faces) > len(blank.faces)


@pytest.mark.thorough(every=8)
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=4)
@given(data=st.data(), font=st.sampled_from(list(BUNDLED_FONTS)), size=st.integers(10, 100))
def test_every_family_engraves_across_its_range(kind, data, font, size):
    assert_printable(data.draw(dice_of(KINDS[kind])).made(size=size, font=font))


@pytest.mark.thorough
@pytest.mark.parametrize(
    "kind", [name for name, kind in KINDS.items() if kind.parameters and kind.family != "catalan"]
)
def test_every_family_engraves_at_the_ends_of_its_range(kind):
    for die in extreme_dice(KINDS[kind]):
        assert_printable(die)


@pytest.mark.parametrize("ending", ["stl", "3mf", "obj"])
def test_files_hold_an_engraved_cube_of_the_size_asked_for(tmp_path, ending):
    save_mesh(get_die("d6"), tmp_path / f"die.{ending}", 16, engrave=True)
    if ending == "3mf":
        found = read_strictly(tmp_path / "die.3mf")
        mesh = trimesh.Trimesh(
            *(
                [list(getattr(x, field)) for x in items]
                for items, field in (
                    (found.GetVertices(), "Coordinates"),
                    (found.GetTriangleIndices(), "Indices"),
                )
            )
        )
    else:
        mesh = trimesh.load_mesh(tmp_path / f"die.{ending}")
    assert mesh.extents == pytest.approx([16] * 3)
    assert mesh.is_volume
    assert 0.95 * 16**3 < mesh.volume < 0.99 * 16**3


def read_strictly(path):
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    assert reader.GetWarningCount() == 0
    assert model.GetUnit() == lib3mf.ModelUnit.MilliMeter
    meshes = model.GetMeshObjects()
    assert meshes.MoveNext()
    return meshes.GetCurrentMeshObject()


@pytest.mark.parametrize("name", ["d20:round=0.2", "sphere-cut", "coin"])
def test_3mf_passes_the_strict_reader(tmp_path, name):
    save_mesh(get_die(name).named('<b>"x" & é'), tmp_path / "die.3mf", engrave=True)
    mesh = read_strictly(tmp_path / "die.3mf")
    assert mesh.IsManifoldAndOriented()
    assert mesh.GetName() == '<b>"x" & é'


@pytest.mark.parametrize("name", ["d4", "d8", "d10", "barrel", "truncated-tetrahedron", "coin"])
def test_a_mesh_stands_on_a_face(tmp_path, name):
    save_mesh(name, tmp_path / "plain.stl", 20)
    save_mesh(name, tmp_path / "resin.stl", 20, printing=Printing(resin=True))
    for mesh in (die_mesh(name, 20), *map(trimesh.load_mesh, tmp_path.glob("*.stl"))):
        assert mesh.bounds[:, 2] == pytest.approx((0, 20), abs=1e-4)
        assert mesh.area_faces[mesh.triangles[:, :, 2].max(axis=1) < 1e-4].sum() > 100


def test_the_corners_on_the_bed_are_exactly_level():
    heights = die_mesh("isohedron:group=D2h,lat=25,lon=36").vertices[:, 2]
    assert sorted(heights) == [0, 0, 0, 13, 13, 13]


@pytest.mark.parametrize("asked", [{"lay_flat": False}, {"printing": Printing(lay_flat=False)}])
def test_on_request_a_mesh_keeps_its_own_axes(tmp_path, asked):
    save_mesh("d8", tmp_path / "d8.stl", **asked)
    corner = 7.5 * 3**0.5
    assert trimesh.load_mesh(tmp_path / "d8.stl").bounds[:, 2] == pytest.approx((-corner, corner))


def test_pips_against_their_formula():
    die = renumbered(get_die("d6"), "pips").made(size=16, depth=0.8)
    made = printable(die, Printing(engrave=True, lay_flat=False))
    pip = (16**3 - made.mesh.volume) / 21
    # Opposite faces differ by 5, 3 and 1 pips, each 7.6 mm from the middle.
    assert made.engraving.shift == pytest.approx(
        pip * 7.6 * np.hypot(5, np.hypot(3, 1)) / made.mesh.volume, rel=1e-3
    )
    assert made.engraving.shift == pytest.approx(np.linalg.norm(made.mesh.center_mass), rel=1e-3)
    assert 0.007 < made.engraving.shift / made.engraving.inradius < 0.013


@pytest.mark.parametrize("ending", ["ttf", "otf"])
def test_a_users_font_with_overlapping_and_touching_strokes(tmp_path, ending):
    die = get_die("d4:round=0.1").made(size=30, depth=0.5, font=write_font(tmp_path / f"boxes.{ending}"))
    assert_printable(die)
    made = printable(die, Printing(engrave=True))
    removed = die_mesh(die).volume - made.mesh.volume
    assert removed == pytest.approx(12 * INK * made.engraving.mark_height**2 * 0.5, rel=0.02)


def test_a_font_that_lacks_a_glyph_is_refused(tmp_path):
    with pytest.raises(DiceError, match=r"digits\.ttf has no “\.”, which the mark “[69]\.” needs"):
        printable(
            get_die("d12").made(font=write_font(tmp_path / "digits.ttf", "0123456789")),
            Printing(engrave=True),
        )
    with pytest.raises(DiceError, match="has no “龍”"):
        printable(relabelled(get_die("d6"), 0, mark="龍"), Printing(engrave=True))


@pytest.mark.parametrize("content", [None, b"", b"not a font", b"\0\1\0\0" + b"\xff" * 500])
def test_a_bad_font_file_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "bad.ttf").write_bytes(content)
    with pytest.raises(DiceError, match="no such file" if content is None else r"bad\.ttf is damaged"):
        printable(get_die("d6").made(font=str(tmp_path / "bad.ttf")), Printing(engrave=True))


@pytest.mark.parametrize(
    ("name", "depth"), [("d20", 5), ("d6", 7.9), ("d6", 17), ("d4", 4), ("coin:thickness=0.1", 9)]
)
def test_a_cut_too_deep_is_refused_and_the_depth_advised_works(tmp_path, name, depth):
    (tmp_path / "die.stl").write_text("older")
    with pytest.raises(DiceError, match="too deep") as refusal:
        save_mesh(get_die(name).made(depth=depth), tmp_path / "die.stl", engrave=True)
    assert (tmp_path / "die.stl").read_text() == "older"
    assert_printable(get_die(name).made(depth=float(re.search(r"Cut ([\d.]+) mm", str(refusal.value))[1])))


def test_thin_strokes_are_warned_of_and_the_size_advised_is_enough():
    assert not printable(get_die("d6"), Printing(engrave=True)).engraving.warning
    warning = printable(get_die("d60").made(size=12), Printing(engrave=True)).engraving.warning
    factor = float(re.search(r"([\d.]+) times as large", warning)[1])
    assert not printable(get_die("d60").made(size=12 * factor), Printing(engrave=True)).engraving.warning


def broken_meshes():
    box, torus = trimesh.creation.box(), trimesh.creation.torus(2, 1)
    two = trimesh.util.concatenate(box, box.copy().apply_translation((3, 0, 0)))
    yield box.vertices, box.faces[1:], "not watertight"
    yield box.vertices, np.vstack([box.faces[0, ::-1], box.faces[1:]]), "wind consistently"
    yield box.vertices, box.faces[:, ::-1], "inside out"
    yield two.vertices, two.faces, "in 2 pieces"
    yield torus.vertices, torus.faces, "1 tunnel"


@pytest.mark.parametrize(("vertices", "faces", "cause"), list(broken_meshes()))
def test_the_check_names_each_fault(vertices, faces, cause):
    with pytest.raises(DiceError, match=cause):
        check_solid(trimesh.Trimesh(vertices, faces, process=False))


@pytest.mark.parametrize("name", ["sphere-cut:faces=7", "sphere-cut:faces=13,cut=0.8"])
def test_a_sphere_cut_die_is_smooth_between_its_flats(name):
    body, mesh = shape_of(get_die(name)).body, die_mesh(name, size=16, lay_flat=False)
    normals, offsets = body.solid.normals[: body.numbered], body.solid.offsets[: body.numbered]
    heights = mesh.vertices @ normals.T
    radii = heights.max(axis=0) / offsets
    assert radii == pytest.approx(radii[0], rel=1e-6)
    assert np.ptp(heights, axis=0).min() == pytest.approx(16)
    curved = ~(heights > heights.max(axis=0) - 1e-5)[mesh.faces].all(axis=1).any(axis=1)
    assert np.degrees(mesh.face_adjacency_angles[curved[mesh.face_adjacency].all(axis=1)]).max() < 2
    assert np.linalg.norm(mesh.triangles_center[curved], axis=1) == pytest.approx(radii[0], abs=0.003)
    assert set(map(bytes, mesh.vertices)) <= set(map(bytes, die_mesh(name, 16, True, False).vertices))


@pytest.mark.parametrize("name", ["d6", "d8", "d10", "d%", "d12", "d20", "d4", "triakis-tetrahedron"])
def test_a_logo_on_the_highest_value_is_not_on_the_bed(name):
    plain = get_die(name)
    blank = plain.with_labels(tuple(replace(label, mark="") for label in plain.labels))
    cut = die_mesh(marked(blank, "top", "★"), engrave=True)
    whole = die_mesh(plain)
    # What the cut takes away lies in the upper half of the die.
    taken = (whole.volume * whole.center_mass - cut.volume * cut.center_mass) / (whole.volume - cut.volume)
    assert taken[2] > whole.center_mass[2]
