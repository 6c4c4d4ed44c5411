import sys
from unittest.mock import Mock

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from dicelab import DiceError, die_body, die_mesh, get_die, open_mesh, save_mesh, throw

BOX = trimesh.creation.box((10, 10, 14))


@pytest.mark.thorough(every=4)
@pytest.mark.parametrize("ending", ["stl", "obj", "3mf"])
@pytest.mark.parametrize("name", ["prism", "d20:round=0.1", "d120", "sphere-cut", "d10", "crystal", "two-u"])
def test_an_exported_die_comes_back_with_its_resting_faces(tmp_path, name, ending):
    save_mesh(get_die(name), tmp_path / f"die.{ending}", engrave=name == "prism", lay_flat=True)
    opened, own = open_mesh(tmp_path / f"die.{ending}"), die_body(get_die(name))
    heights = [sorted(body.heights[place.faces[0]] for place in body.places) for body in (opened, own)]
    assert heights[0] == pytest.approx(heights[1], rel=0.01)
    assert throw(opened, 100, seed=1).cocked < 5


@pytest.mark.thorough(every=5)
@pytest.mark.parametrize(
    ("name", "faces"), [("d6", 6), ("d20", 20), ("d6:round=0.2", 6), ("coin", 3), ("sphere-cut", 7)]
)
def test_turned_and_rounded_coordinates_lose_no_face(tmp_path, name, faces):
    mesh = die_mesh(get_die(name), engrave=":" not in name)
    for seed in range(3):
        turned = Rotation.random(random_state=seed).apply(np.array(mesh.vertices)) + np.array([110, 110, 8])
        trimesh.Trimesh(turned.round(3), mesh.faces, process=False).export(tmp_path / "die.obj")
        body = open_mesh(tmp_path / "die.obj")
        assert (len(body.places), throw(body, 40, seed=1).cocked < 3) == (faces, True)


def test_the_mass_is_the_solids_and_not_the_hulls(tmp_path):
    cavity = trimesh.creation.box((6, 6, 4)).apply_translation((0, 0, 4))
    cavity.invert()
    trimesh.util.concatenate(BOX, cavity).apply_translation((500, 0, 0)).export(tmp_path / "hollow.stl")
    body = open_mesh(tmp_path / "hollow.stl")
    top, bottom = body.places[0], body.places[-1]
    assert (top.normal, bottom.normal) == ((0, 0, 1), (0, 0, -1))
    assert body.heights[bottom.faces[0]] * 1256 ** (1 / 3) == pytest.approx(7 - 4 * 144 / 1256)


def test_inside_out_and_as_windows_saves_it(tmp_path):
    text = trimesh.Trimesh(BOX.vertices, BOX.faces[:, ::-1]).export(file_type="obj")
    (tmp_path / "box.OBJ").write_text(f"mtllib absent.mtl\no Würfel\n{text}", "utf-16", newline="\r\n")
    assert len(open_mesh(tmp_path / "box.OBJ").places) == 6


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"no mesh at all", "no triangles"),
        (BOX.export(file_type="stl")[:-70], "no triangles.*cut short"),
        (trimesh.Trimesh(BOX.vertices, BOX.faces[3:]).export(file_type="stl"), "open: 5 of its edges"),
        (trimesh.Trimesh(BOX.vertices * (1, 1, 0), BOX.faces, process=False).export(file_type="stl"), "flat"),
        ((BOX + BOX.copy().apply_translation((30, 0, 0))).export(file_type="stl"), "separate objects"),
        (trimesh.creation.icosphere(4).export(file_type="stl"), "0 flat faces"),
        (bytes(80) + np.uint32(1_000_001).tobytes() + bytes(50_000_050), "over 1,000,000 triangles"),
    ],
    ids=range(8),
)
def test_refusals(tmp_path, data, cause):
    (tmp_path / "mesh.stl").write_bytes(data)
    with pytest.raises(DiceError, match=cause):
        open_mesh(tmp_path / "mesh.stl")


@pytest.mark.parametrize("whole", [BOX, trimesh.creation.icosahedron()], ids=["box", "d20"])
def test_any_hole_of_a_triangle_or_two_is_closed_as_it_was(tmp_path, whole):
    for lost in [[0], *whole.face_adjacency.tolist()]:
        trimesh.Trimesh(whole.vertices, np.delete(whole.faces, lost, axis=0)).export(tmp_path / "open.stl")
        body = open_mesh(tmp_path / "open.stl")
        assert body.mass.volume * body.mesh.file_units**3 == pytest.approx(whole.volume)
        assert body.mesh.repairs.startswith("The mesh had 1 small hole, which dicelab closed")


def test_an_obj_with_texture_coordinates_needs_no_pillow(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    corners = [f"v {x} {y} {z}" for x, y, z in BOX.vertices]
    texture = [f"vt {n / 40} 0.5" for n in range(36)]
    normals = [f"vn {x} {y} {z}" for x, y, z in BOX.face_normals]
    faces = [
        "f " + " ".join(f"{corner + 1}/{3 * n + k + 1}/{n + 1}" for k, corner in enumerate(face))
        for n, face in enumerate(BOX.faces)
    ]
    lines = ["mtllib box.mtl", "o Cube", *corners, *normals, *texture, "s 0", "usemtl Material", *faces]
    (tmp_path / "box.obj").write_text("\n".join(lines))
    body = open_mesh(tmp_path / "box.obj")
    assert (len(body.places), body.heights.max() / body.heights.min()) == (6, pytest.approx(1.4))


@pytest.mark.parametrize(
    ("lack", "cause"),
    [(ModuleNotFoundError(name="lxml"), "package lxml, which is missing"), (MemoryError(), "enough memory")],
)
def test_what_the_computer_lacks_is_not_called_damage(tmp_path, monkeypatch, lack, cause):
    BOX.export(tmp_path / "box.stl")
    monkeypatch.setattr(trimesh, "load_mesh", Mock(side_effect=lack))
    with pytest.raises(DiceError, match=cause):
        open_mesh(tmp_path / "box.stl")


def test_a_package_that_only_3mf_needs_is_named(tmp_path, monkeypatch):
    BOX.export(tmp_path / "box.3mf")
    (tmp_path / "lxml.py").write_text("raise ModuleNotFoundError('lxml', name='lxml')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(DiceError, match="package lxml, which is missing"):
        open_mesh(tmp_path / "box.3mf")


@pytest.mark.parametrize("sides", [90, 900, 9000])
def test_a_fine_cylinder_has_two_ends_and_a_rim(tmp_path, sides):
    trimesh.creation.cylinder(5, 4, sections=sides).export(tmp_path / "coin.stl")
    body = open_mesh(tmp_path / "coin.stl")
    assert [place.normal[2] for place in body.places] == pytest.approx([1, -1, 0], abs=1e-4)
    top, bottom, rim = (body.heights[place.faces[0]] for place in body.places)
    assert (bottom / top, rim / top) == pytest.approx((1, 2.5), rel=1e-3)
    assert throw(body, 4, seed=1).cocked == 0
