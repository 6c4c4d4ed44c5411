import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import HalfspaceIntersection, KDTree

import dicelab
from dicelab import DiceError, catalogue, die_facts, get_die, relabelled, renumbered, reshaped
from dicelab.shapes.bias import opposite_pairs
from dicelab.shapes.body import ReadingRule, reading_of
from dicelab.shapes.dice import as_isohedron, entry_for, gallery_key, shape_of
from dicelab.shapes.facts import fact_rows
from dicelab.shapes.lessons import shape_background
from dicelab.shapes.marks.fonts import typeface
from dicelab.shapes.marks.layout import place_marks
from dicelab.shapes.shape import shape
from dicelab.shapes.solids.isohedra import GROUP_NAMES, direction, group_named, lat_lon, stops_of

# The 25 finite classes, and one of each of the 5 endless ones: a point, the number of faces, their shape,
# how many faces meet at each corner of one, and the number of symmetries.
CLASSES = {
    "tetrahedron": ("Td 35.26 45", 4, "equilateral triangle", (3, 3, 3), 24),
    "tetragonal-disphenoid": ("D2d 20 45", 4, "isosceles triangle", (3, 3, 3), 8),
    "rhombic-disphenoid": ("D2 20 30", 4, "scalene triangle", (3, 3, 3), 4),
    "cube": ("Oh 90 0", 6, "square", (3, 3, 3, 3), 48),
    "octahedron": ("Oh 35.26 45", 8, "equilateral triangle", (4, 4, 4), 48),
    "dodecahedron": ("Ih 58.28 90", 12, "regular pentagon", (3,) * 5, 120),
    "pyritohedron": ("Th 0 20", 12, "irregular pentagon", (3,) * 5, 24),
    "tetartoid": ("T 35 20", 12, "irregular pentagon", (3,) * 5, 12),
    "rhombic-dodecahedron": ("Oh 45 0", 12, "rhombus", (3, 3, 4, 4), 48),
    "deltoid-dodecahedron": ("Td 20 45", 12, "kite", (3, 3, 4, 4), 24),
    "triakis-tetrahedron": ("Td 60 45", 12, "isosceles triangle", (3, 6, 6), 24),
    "icosahedron": ("Ih 35.26 45", 20, "equilateral triangle", (5, 5, 5), 120),
    "hexakis-tetrahedron": ("Td 35 20", 24, "scalene triangle", (4, 6, 6), 24),
    "tetrakis-hexahedron": ("Oh 20 0", 24, "isosceles triangle", (4, 6, 6), 48),
    "triakis-octahedron": ("Oh 20 45", 24, "isosceles triangle", (3, 8, 8), 48),
    "deltoidal-icositetrahedron": ("Oh 60 45", 24, "kite", (3, 4, 4, 4), 48),
    "diploid": ("Th 35 20", 24, "quadrilateral", (3, 4, 4, 4), 24),
    "pentagonal-icositetrahedron": ("O 35 20", 24, "irregular pentagon", (3, 3, 3, 3, 4), 24),
    "rhombic-triacontahedron": ("Ih 90 0", 30, "rhombus", (3, 3, 5, 5), 120),
    "disdyakis-dodecahedron": ("Oh 35 20", 48, "scalene triangle", (4, 6, 8), 48),
    "triakis-icosahedron": ("Ih 80 0", 60, "isosceles triangle", (3, 10, 10), 120),
    "pentakis-dodecahedron": ("Ih 75 90", 60, "isosceles triangle", (5, 6, 6), 120),
    "deltoidal-hexecontahedron": ("Ih 50 0", 60, "kite", (3, 4, 4, 5), 120),
    "pentagonal-hexecontahedron": ("I 78 55", 60, "irregular pentagon", (3, 3, 3, 3, 5), 60),
    "disdyakis-triacontahedron": ("Ih 78 55", 120, "scalene triangle", (4, 6, 10), 120),
    "bipyramid": ("D5h 30 0", 10, "isosceles triangle", (4, 4, 5), 20),
    "trapezohedron": ("D5d 30 18", 10, "kite", (3, 3, 3, 5), 20),
    "asymmetric-trapezohedron": ("D5 30 10", 10, "quadrilateral", (3, 3, 3, 5), 10),
    "scalenohedron": ("D5d 30 10", 20, "scalene triangle", (4, 4, 10), 20),
    "skewed-bipyramid": ("D5h 30 10", 20, "scalene triangle", (4, 4, 10), 20),
}


def isohedron(group, lat, lon):
    return get_die(f"isohedron:group={group},lat={lat},lon={lon}")


def measured(die):
    facts, faces = die_facts(die), shape_of(die).body.solid.faces
    meeting = Counter(corner for face in faces for corner in face)
    degrees = tuple(sorted(meeting[corner] for corner in faces[0]))
    return facts.faces, facts.face_shape, degrees, facts.symmetry_order


@pytest.mark.parametrize("name", CLASSES)
def test_each_of_the_30_classes_is_reached_and_named(name):
    point, *facts = CLASSES[name]
    die = isohedron(*point.split())
    assert measured(die) == tuple(facts)
    assert dict(fact_rows(die))["Class"] == entry_for(die).title.lower() == name.replace("-", " ")
    assert (die.sides, die.provenance) == (facts[0], "fair")


def test_the_catalogue_has_all_30_and_a_text_for_each_new_solid():
    shapes = [shape_of(get_die(entry.id)) for entry in catalogue() + catalogue(20)]
    assert len(CLASSES) == 30
    assert set(CLASSES) <= {found.form.of_class if found.form else found.name for found in shapes}
    assert all(shape_background(found.topic) for found in shapes if found.form)
    assert {"Tetartoid", "Pyritohedron", "Ditrigonal scalenohedron"} <= {e.title for e in catalogue(12)}
    assert len({gallery_key(entry.id) for entry in catalogue(12)}) == len(catalogue(12))
    assert {entry.outcomes for entry in catalogue(240)} == {240}


def test_a_scalenohedron_has_a_zigzag_waist_and_a_skewed_bipyramid_a_level_one():
    for group, levels in (("D5d", 4), ("D5h", 3)):
        assert len(np.unique(shape_of(isohedron(group, 30, 10)).body.solid.points[:, 2].round(6))) == levels


@pytest.mark.parametrize("name", [*GROUP_NAMES[:19], "D7d", "D60h"])
def test_the_groups_are_groups_with_the_stated_axes(name):
    group = group_named(name)
    orders = {"T": 12, "O": 24, "I": 60, "D": 2 * group.turns}
    assert len(group.maps) == orders[name[0]] * (1 + (name[-1] in "hd"))
    members = KDTree(group.maps.reshape(-1, 9))
    assert not members.query_pairs(1e-6)
    assert members.query((group.maps[:, None] @ group.maps).reshape(-1, 9))[0].max() < 1e-9
    angle = 2 * np.pi / (group.turns or (4 if name[0] == "O" else 2))
    about_z = [np.cos(angle), -np.sin(angle), 0, np.sin(angle), np.cos(angle), 0, 0, 0, 1]
    assert members.query([about_z, np.diag([1, -1, -1]).ravel()])[0].max() < 1e-9


def test_any_point_gives_a_fair_die_or_a_reason():
    """Most of the points are on or just off a mirror or an axis. Qhull cuts out the same planes."""
    random, refusals = np.random.default_rng(15), []
    for _ in range(80):
        group = group_named(random.choice([*GROUP_NAMES[:22], *GROUP_NAMES[:7], "D59d", "D120"]))
        near = group.point_at(random.random(3) * (random.random(3) < 0.7) + 1e-9)
        near += random.normal(size=3) * random.choice([0, 0.001, 0.1])
        where = lat_lon(random.choice(group.wider) @ near)
        try:
            die = isohedron(group.name, **where)
        except DiceError as error:
            refusals.append((group.turns, str(error)))
            continue
        facts, solid = die_facts(die), shape_of(die).body.solid
        assert (facts.faces, facts.face_kinds) == (die.sides, 1)
        assert facts.faces - facts.edges + facts.vertices == 2
        assert facts.symmetry_order % len(group.maps) == 0
        assert KDTree(solid.normals).query(group.maps @ direction(**where))[0].max() < np.radians(0.0501)
        planes = np.column_stack([solid.normals, -solid.offsets])
        corners = HalfspaceIntersection(planes, np.zeros(3)).intersections
        assert KDTree(solid.vertices).query(corners)[0].max() < 1e-6
    assert len(refusals) < 30
    assert all(turns and ("enclose nothing" in cause or "sliver" in cause) for turns, cause in refusals)


@pytest.mark.parametrize("name", GROUP_NAMES[:19])
def test_the_stops_are_the_solids_that_they_are_named_after(name):
    for stop in stops_of(group_named(name)):
        die = isohedron(name, **lat_lon(stop.point))
        assert shape_of(die).name == stop.name
        is_two_ended = stop.name in ("bipyramid", "trapezohedron")
        known = stop.name + (f":faces={die.sides}" if is_two_ended else "")
        cosines = [
            np.sort(normals @ normals[0])
            for normals in (shape_of(die).form.normals, shape(known).body.solid.normals)
        ]
        assert cosines[0] == pytest.approx(cosines[1], abs=1e-4)


def test_the_order_of_faces_is_from_the_top_and_then_anticlockwise():
    normals = shape_of(isohedron("D3", 30, 10)).body.solid.normals
    expected = [(30, 10), (30, 130), (30, 250), (-30, 110), (-30, 230), (-30, 350)]
    assert normals == pytest.approx(np.array([direction(*point) for point in expected]))
    assert shape_of(isohedron("d3", -30, 230)).body.solid.normals == pytest.approx(normals)


def test_a_point_within_a_twentieth_of_a_degree_of_a_mirror_is_on_it():
    assert [isohedron("Oh", 20, lon).sides for lon in (0, 0.05, 0.06)] == [24, 24, 48]


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ("D5 90 0", "2 planes enclose nothing"),
        ("D5h 0 10", "10 planes enclose nothing"),
        ("D2 30 0", "4 planes enclose nothing"),
        ("D3d 0.5 10", "sliver"),
        ("D3d 89.5 10", "sliver"),
        ("D61h 30 1", "244 faces"),
        ("D121 30 1", "n from 2 to 120"),
        ("C3 30 1", "T, Td, Th"),
        ("T 91 0", "lat of an isohedron must be from -90 to 90"),
    ],
)
def test_a_point_that_makes_no_die_says_why(point, cause):
    with pytest.raises(DiceError, match=cause):
        isohedron(*point.split())


def test_names_forgive_case_and_the_examples_go_by_their_own():
    assert get_die("Isohedron: GROUP=d3H, lat=20, lon=10").shape == "isohedron:group=D3h,lat=20,lon=10"
    assert get_die("Tetartoid:round=0.1").shape == "isohedron:group=T,lat=8,lon=27,round=0.1"


def test_naming_one_imports_nothing_heavy():
    script = (
        "import sys, dicelab; dicelab.get_die('diploid').title; print({'trimesh', 'scipy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_die_becomes_an_isohedron_with_every_face_in_its_place():
    families = ("platonic", "catalan", "trapezohedron", "bipyramid", "face-doubled")
    for name in [
        *(e.id for e in catalogue() if e.family in families),
        "d24:rise=0.5",
        "d10:height=2",
        "d240",
    ]:
        die = get_die(name)
        before, after = shape_of(die).body.solid.normals, shape_of(as_isohedron(die)).form.normals
        assert after @ after.T == pytest.approx(before @ before.T, abs=1e-4), name
        assert as_isohedron(die).labels == die.labels


def test_a_moved_point_keeps_the_numbering_and_the_weights():
    die = get_die("diploid").with_weights(range(1, 25))
    for change in ({"lat": 50, "lon": 10}, {"group": "Oh", "lon": 0}):
        moved = reshaped(die, change)
        assert (moved.labels, moved.weights) == (get_die(moved.shape).labels, die.weights)
        assert {sum(pair) for pair in opposite_pairs(moved)} == {25}
    spun = reshaped(renumbered(die, "spindown"), {"lat": 50})
    assert spun.labels == renumbered(spun.shape, "spindown").labels


def test_a_mark_of_ones_own_stays_on_its_face_as_the_faces_change_order():
    die = relabelled(isohedron("T", 10, -1), 0, mark="x")
    for moved in (reshaped(die, {"lon": 1}), reshaped(die, {"lat": 14})):
        face = [label.mark for label in moved.labels].index("x")
        assert shape_of(moved).form.normals[face] @ shape_of(die).form.normals[0] > 0.99


def test_a_nearly_level_face_is_read_only_where_it_is_plainly_on_top():
    sloping = {
        e.title
        for e in catalogue()
        if reading_of(shape_of(get_die(e.id)).body).rule is ReadingRule.SLOPING_FACE
    }
    assert sloping == {"Tetartoid", "Asymmetric trigonal trapezohedron"}


@pytest.mark.parametrize("name", ["tetartoid", "asymmetric-trigonal-trapezohedron"])
def test_like_faces_are_marked_alike(name):
    found = shape(name)
    reaches = [
        np.sort((found.body.solid.corners(mark.label) - mark.origin) @ mark.up)
        for mark in place_marks(found, [typeface("semibold").outline("8")])
    ]
    assert np.ptp(reaches, axis=0).max() < 1e-6


def test_one_is_saved_and_thrown_like_any_die(tmp_path):
    die = get_die("asymmetric-trigonal-trapezohedron:round=0.1")
    dicelab.save_die(die, tmp_path / "skew.json")
    assert get_die(tmp_path / "skew.json") == die
    assert min(dicelab.throw(die, 120, seed=1).counts) > 5
