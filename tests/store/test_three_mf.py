"""What each slicer makes of a 3MF. PrusaSlicer and Cura's library are run, and Orca's rules are followed."""

import xml.etree.ElementTree as ET
import zipfile

import lib3mf
import numpy as np
import pytest
import trimesh
from manifold3d import CrossSection

from dicelab import Kit, Printing, get_die, open_mesh, save_kit_plate, save_mesh
from dicelab.core.die import Load
from dicelab.shapes.printing.assembly import printable
from dicelab.shapes.printing.engraving import as_manifold
from dicelab.store.three_mf import places
from tests.slicers import prusa_objects, read_as_cura, sliced

TWO_COLOURS, ONE_COLOUR = Printing(inlay=True), Printing(engrave=True)
CORE = {"": "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"}
LAYER = 0.3


def loaded():
    return get_die("d6").made(size=16).with_load(Load(6, 8))


def saved(folder, what, printing):
    """Return the file, and the name and the parts of each die in it, where they stand on the bed."""
    path = folder / "dice.3mf"
    if what == "plate":
        # At this size no mark has its floor just where a layer is cut, which could go to either tool.
        kit = Kit([get_die("d4").made(size=16), loaded(), get_die("d8").made(size=16)])
        dice = kit.styled
        save_kit_plate(kit, path, printing=printing)
    else:
        dice = [get_die("d6").made(size=16).named('<Blue> & "white" é')]
        save_mesh(dice[0], path, printing=printing)
    made = [printable(die, printing) for die in dice]
    return path, [
        (die.name, [part.copy().apply_translation(move) for part in (one.mesh, one.inlay) if part])
        for die, one, move in zip(dice, made, places(made), strict=True)
    ]


@pytest.fixture(scope="module", params=["die", "plate"])
def two_colours(request, tmp_path_factory):
    return saved(tmp_path_factory.mktemp("two"), request.param, TWO_COLOURS)


def check_is_part(triangles, part):
    assert np.abs(np.reshape(triangles, (-1, 3, 3)) - part.triangles).max() < 1e-4


def check_prusa_objects(path, dice):
    for found, (_, parts) in zip(prusa_objects(path), dice, strict=True):
        bounds = np.array([[found[f"{end}_{axis}"] for axis in "xyz"] for end in ("min", "max")])
        assert bounds == pytest.approx(parts[0].bounds, abs=1e-3)
        assert found["volume"] == pytest.approx(sum(part.volume for part in parts), rel=1e-3)


def section(dice, part, height):
    return sum((as_manifold(parts[part]).slice(height) for _, parts in dice), CrossSection())


def covered(lines, width):
    """Return the area under the lines, each of which is drawn as a rectangle."""
    along = lines[:, 1] - lines[:, 0]
    along *= width / 2 / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
    left, start, end = along[:, ::-1] * (-1, 1), lines[:, 0] - along, lines[:, 1] + along
    return CrossSection(list(np.stack([start - left, end - left, end + left, start + left], axis=1)))


def test_prusaslicer_finds_one_object_for_each_die_in_its_place(two_colours):
    check_prusa_objects(*two_colours)


def test_prusaslicer_measures_a_cube_of_16_mm(tmp_path):
    (found,) = prusa_objects(saved(tmp_path, "die", TWO_COLOURS)[0])
    assert [found[f"size_{axis}"] for axis in "xyz"] == pytest.approx([16] * 3)
    assert found["volume"] == pytest.approx(16**3, rel=1e-4)


@pytest.mark.parametrize("what", ["die", "plate"])
def test_prusaslicer_finds_dice_of_one_colour_in_their_places_with_their_pockets(tmp_path, what):
    check_prusa_objects(*saved(tmp_path, what, ONE_COLOUR))


@pytest.mark.thorough(every=2)
def test_prusaslicer_prints_the_marks_and_only_them_with_its_second_tool(two_colours):
    path, dice = two_colours
    heights = "--layer-height", str(LAYER), "--first-layer-height", str(LAYER)
    layers = sliced(path, "--dont-arrange", "--nozzle-diameter", "0.4,0.4", *heights)
    marked = printed = changes = 0
    for top, tools in layers.items():
        body, marks = (section(dice, part, top - LAYER / 2) for part in (0, 1))
        for tool, lines in tools.items():
            assert (covered(lines, 0.02) - (body, marks)[tool].offset(0.1)).area() < 0.01, (top, tool)
        marked += marks.area()
        if 1 in tools:
            printed += (covered(tools[1], 0.6) ^ marks).area()
            changes += 1
    assert printed > 0.9 * marked
    assert changes > len(layers) / 2


def test_curas_library_finds_a_group_for_each_die_with_the_marks_on_its_second_extruder(two_colours):
    path, dice = two_colours
    for (name, _, own_corners, children), (die_name, parts) in zip(read_as_cura(path), dice, strict=True):
        assert (name, own_corners) == (die_name, [])
        assert [settings for _, settings, _, _ in children] == [{"extruder_nr": "0"}, {"extruder_nr": "1"}]
        for (_, _, corners, _), part in zip(children, parts, strict=True):
            check_is_part(corners, part)


@pytest.mark.parametrize("count", [1, 7, 60])
def test_dice_stand_apart_and_clear_of_the_beds_edge_where_cura_would_not_print(count):
    die = printable(get_die("d20"), Printing())
    corners = np.array(list(places([die] * count))) + die.mesh.bounds[0]
    assert corners[:, :2].min() >= 20
    assert corners[:, 2] == pytest.approx(0)
    overlaps = (np.abs(corners[:, None] - corners) < die.mesh.extents).all(axis=2)
    assert overlaps.sum() == count


def named_model(archive):
    (relationship,) = ET.fromstring(archive.read("_rels/.rels"))
    return relationship.get("Target").removeprefix("/")


def test_by_orcas_rules_each_die_is_an_object_with_the_marks_on_its_second_filament(two_colours):
    """These are the rules of `bbs_3mf.cpp`, which OrcaSlicer shares with Bambu Studio."""
    path, dice = two_colours
    with zipfile.ZipFile(path) as archive:
        model = ET.fromstring(archive.read(named_model(archive)))
        settings = ET.fromstring(archive.read("Metadata/model_settings.config"))
        # A file that claims to be another slicer's goes to another reader, or must hold a whole project.
        assert b'name="Application"' not in archive.read("3D/3dmodel.model")
    # Its parser heeds neither namespaces nor nesting, so it must meet no aside.
    assert all(element.tag.startswith(f"{{{CORE['']}}}") for element in model.iter())
    objects = {one.get("id"): one for one in model.findall("resources/object", CORE)}
    for item, (name, parts) in zip(model.find("build", CORE), dice, strict=True):
        assert item.get("transform") == "1 0 0 0 1 0 0 0 1 0 0 0"
        own = settings.find(f"object[@id='{item.get('objectid')}']")
        assert own.find("metadata[@key='name']").get("value") == name
        components = objects[item.get("objectid")].find("components", CORE)
        for component, filament, part in zip(components, "12", parts, strict=True):
            entry = own.find(f"part[@id='{component.get('objectid')}'][@subtype='normal_part']")
            assert entry.find("metadata[@key='extruder']").get("value") == filament
            vertices, triangles = objects[component.get("objectid")].find("mesh", CORE)
            points = np.array([[float(vertex.get(axis)) for axis in "xyz"] for vertex in vertices])
            check_is_part(points[[[int(one.get(f"v{n}")) for n in "123"] for one in triangles]], part)


def test_by_its_source_a_later_prusaslicer_reads_the_same_one_model(two_colours):
    """Later versions read every `.model` in any folder, and move nothing in one that is not the named one."""
    with zipfile.ZipFile(two_colours[0]) as archive:
        assert [name for name in archive.namelist() if name.lower().endswith(".model")] == [
            "3D/3dmodel.model"
        ]
        model = ET.fromstring(archive.read("3D/3dmodel.model"))
    assert {element.get("transform") for element in model.iter()} == {None, "1 0 0 0 1 0 0 0 1 0 0 0"}


def test_a_reader_that_skips_other_namespaces_finds_the_same_in_both_models(two_colours):
    with zipfile.ZipFile(two_colours[0]) as archive:
        named, usual = (ET.fromstring(archive.read(n)) for n in (named_model(archive), "3D/3dmodel.model"))
    for one in usual.findall("resources/object", CORE):
        one[:] = one.findall(f"{{{CORE['']}}}*")
    assert ET.tostring(usual) == ET.tostring(named)


def test_the_strict_reader_finds_one_object_of_two_solids_for_each_die(two_colours):
    path, dice = two_colours
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    items = model.GetBuildItems()
    assert (reader.GetWarningCount(), items.Count()) == (0, len(dice))
    for name, parts in dice:
        items.MoveNext()
        whole = items.GetCurrent().GetObjectResource()
        assert (whole.GetName(), whole.GetComponentCount()) == (name, 2)
        meshes = [whole.GetComponent(index).GetObjectResource() for index in (0, 1)]
        assert [mesh.GetTriangleCount() for mesh in meshes] == [len(part.faces) for part in parts]
        assert all(mesh.IsManifoldAndOriented() for mesh in meshes)


def test_a_die_of_two_colours_opens_as_one_solid(tmp_path):
    path, _ = saved(tmp_path, "die", TWO_COLOURS)
    assert trimesh.load_mesh(path).volume == pytest.approx(16**3, rel=1e-5)
    assert len(open_mesh(path).places) == 6


@pytest.mark.parametrize(
    ("body", "colours"), [(None, ["#cc2f3b", "#ffffff"]), ("#ffffee", ["#ffffee", "#141a24"])]
)
def test_the_file_has_the_colours_of_the_picture(tmp_path, body, colours):
    save_mesh(get_die("d6").coloured(body, None), tmp_path / "d6.3mf", printing=TWO_COLOURS)
    with zipfile.ZipFile(tmp_path / "d6.3mf") as package:
        model = ET.fromstring(package.read("3D/dice.xml"))
    assert [base.get("displaycolor") for base in model.iterfind(".//base", CORE)] == colours
