import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from dicelab import DiceError, catalogue, die_facts, die_mesh, get_die
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import orbit_count, unit
from dicelab.shapes.shape import shape
from tests.shapes.strategies import as_trimesh

# Faces, edges, vertices, face, dihedral angle, symmetry order, and the kinds of edge and of vertex.
PUBLISHED = {
    "tetrahedron": (4, 6, 4, "equilateral triangle", 70.529, 24, 1, 1),
    "cube": (6, 12, 8, "square", 90, 48, 1, 1),
    "octahedron": (8, 12, 6, "equilateral triangle", 109.471, 48, 1, 1),
    "dodecahedron": (12, 30, 20, "regular pentagon", 116.565, 120, 1, 1),
    "icosahedron": (20, 30, 12, "equilateral triangle", 138.190, 120, 1, 1),
    "triakis-tetrahedron": (12, 18, 8, "isosceles triangle", 129.521, 24, 2, 2),
    "rhombic-dodecahedron": (12, 24, 14, "rhombus", 120, 48, 1, 2),
    "triakis-octahedron": (24, 36, 14, "isosceles triangle", 147.350, 48, 2, 2),
    "tetrakis-hexahedron": (24, 36, 14, "isosceles triangle", 143.130, 48, 2, 2),
    "deltoidal-icositetrahedron": (24, 48, 26, "kite", 138.118, 48, 2, 3),
    "pentagonal-icositetrahedron": (24, 60, 38, "irregular pentagon", 136.309, 24, 3, 3),
    "rhombic-triacontahedron": (30, 60, 32, "rhombus", 144, 120, 1, 2),
    "disdyakis-dodecahedron": (48, 72, 26, "scalene triangle", 155.082, 48, 3, 3),
    "triakis-icosahedron": (60, 90, 32, "isosceles triangle", 160.613, 120, 2, 2),
    "pentakis-dodecahedron": (60, 90, 32, "isosceles triangle", 156.719, 120, 2, 2),
    "deltoidal-hexecontahedron": (60, 120, 62, "kite", 154.121, 120, 2, 3),
    "pentagonal-hexecontahedron": (60, 150, 92, "irregular pentagon", 153.179, 60, 3, 3),
    "disdyakis-triacontahedron": (120, 180, 62, "scalene triangle", 164.888, 120, 3, 3),
}
TWO_ENDED = [
    f"{kind}:faces={n}" for kind in ("trapezohedron", "bipyramid") for n in (6, 8, 10, 12, 50, 238, 240)
]


@pytest.mark.parametrize("name", PUBLISHED)
def test_facts_match_the_published_tables(name):
    facts = die_facts(get_die(name))
    (dihedral,) = facts.dihedral_angles
    measured = (facts.faces, facts.edges, facts.vertices, facts.face_shape, round(dihedral, 3))
    assert (*measured, facts.symmetry_order, facts.edge_kinds, facts.vertex_kinds) == PUBLISHED[name]
    assert facts.face_kinds == 1
    assert (facts.rotations == facts.symmetry_order) == name.startswith("pentagonal")


@pytest.mark.parametrize("name", [*PUBLISHED, *TWO_ENDED])
def test_faces_are_the_whole_facets_of_the_convex_hull(name):
    solid = shape(name).body.solid
    hull = ConvexHull(solid.vertices)
    on_plane = np.abs(hull.equations[:, :3] @ solid.vertices.T + hull.equations[:, 3:]) < 1e-9
    assert {frozenset(np.flatnonzero(row)) for row in on_plane} == set(map(frozenset, solid.faces))
    mesh = as_trimesh(solid)
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(hull.volume)


@pytest.mark.parametrize("name", list(PUBLISHED)[5:])
def test_a_catalan_solid_is_the_dual_of_one_with_equal_edges_and_like_vertices(name):
    dual = shape(name).body.solid.dual()
    lengths = np.linalg.norm(np.subtract(*dual.vertices[dual.edges.T]), axis=1)
    assert lengths == pytest.approx(lengths[0])
    assert orbit_count(dual, dual.vertices) == 1
    assert len(set(map(len, dual.faces))) > 1


@pytest.mark.parametrize("faces", [10, 12, 14, 16, 100, 238, 240])
def test_two_ended_dice_follow_their_formulas(faces):
    half = faces // 2
    kites, triangles = (
        die_facts(get_die(f"{kind}:faces={faces}")) for kind in ("trapezohedron", "bipyramid")
    )
    assert (kites.edges, kites.vertices, kites.face_shape) == (4 * half, 2 * half + 2, "kite")
    assert (triangles.edges, triangles.vertices) == (3 * half, half + 2)
    assert kites.symmetry_order == triangles.symmetry_order == 4 * half
    assert kites.face_kinds == triangles.face_kinds == 1
    assert (kites.on_top == "a face", triangles.on_top == "a face") == (half % 2 == 1, half % 2 == 0)


def test_symmetry_is_measured_not_assumed():
    cube = shape("cube").body.solid
    box = cube.scaled((1, 1, 1.01))
    assert orbit_count(box, box.centres) == 2


def test_the_size_of_a_disc_is_its_width_and_it_cannot_stand_on_its_rim():
    assert die_mesh("disc", size=25).extents == pytest.approx((25, 25, 2), abs=0.05)
    solid = shape_of(get_die("disc")).body.solid
    assert min(map(solid.overhang, range(2, len(solid.faces)))) > 0


@pytest.mark.thorough(every=4)
@pytest.mark.parametrize("entry", [e for e in catalogue() if e.id != "disc"], ids=lambda entry: entry.id)
def test_the_size_is_the_least_resting_height(entry):
    mesh = die_mesh(get_die(entry.id), size=20)
    hull = trimesh.convex.convex_hull(mesh.vertices)
    assert np.ptp(unit(hull.face_normals) @ hull.vertices.T, axis=1).min() == pytest.approx(20)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("icosahedran", "Did you mean icosahedron"),
        ("", "no shape"),
        ("d1", "2 to 120"),
        ("d121", "2 to 120"),
        ("d" + "9" * 25, "2 to 120"),
        ("bipyramid:faces=7", "must be even"),
        ("bipyramid:faces=242", "from 6 to 240"),
        ("bipyramid:faces=8.5", "whole number"),
        ("bipyramid:faces=8,faces=10", "twice"),
        ("cube:faces=6", "no parameter"),
    ],
)
def test_bad_names_say_what_is_wrong(name, cause):
    with pytest.raises(DiceError, match=cause):
        get_die(name)


def test_names_forgive_case_and_spaces():
    assert get_die(" Rhombic Dodecahedron ") == get_die("rhombic-dodecahedron")
    assert get_die("Trapezohedron: Faces = 10") == get_die("D10")


@pytest.mark.parametrize("name", ["d4", "d10", "d12", "d30", "d120", "tetartoid", "diploid", "prism"])
def test_faces_and_edges_agree_with_those_that_trimesh_finds(name):
    solid = shape_of(get_die(name)).body.solid
    mesh, face_of = solid.facets
    is_edge = np.not_equal(*face_of[mesh.face_adjacency.T])
    assert np.array_equal(solid.vertices, mesh.vertices)
    assert solid.edges.tolist() == mesh.face_adjacency_edges[is_edge].tolist()
    assert solid.bends == pytest.approx(mesh.face_adjacency_angles[is_edge])
    assert solid.areas == pytest.approx(np.bincount(face_of, mesh.area_faces))
    for face, corners in enumerate(solid.faces):
        assert set(corners) == set(mesh.faces[face_of == face].ravel())
