"""Dice as a 3MF package. It is written here, because trimesh's fail the format's own strict reader.

A die of two colours is one object with two components, its body and its marks. That is standard, but no
slicer takes filaments from the standard, and each must be told in its own way:

- OrcaSlicer and Bambu Studio read the model that the package names, and `model_settings.config`.
- Cura reads `3D/3dmodel.model`, whatever the package names, and the `extruder_nr` of each component.
- PrusaSlicer reads every file that ends in `.model`. It makes a separate object of each component, and knows
  a part only as a run of one mesh's triangles, from `Slic3r_PE_model.config`.

So `3D/3dmodel.model` has asides in a namespace of our own. The standard has readers skip them, but
PrusaSlicer heeds no namespaces, and they lead it to one mesh. Orca's parser would heed them too, so the
package names a copy without them, whose ending PrusaSlicer passes over.
"""

import io
import math
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from xml.sax.saxutils import quoteattr

import numpy as np

from dicelab.core.die import Die
from dicelab.shapes.colours import colours_of
from dicelab.shapes.geometry import Points
from dicelab.shapes.printing.mesh import PrintableDie

if TYPE_CHECKING:
    import trimesh

_USUAL_MODEL, _PLAIN_MODEL = "3D/3dmodel.model", "3D/dice.xml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MODEL_TYPE = "application/vnd.ms-package.3dmanufacturing-3dmodel+xml"
_CONTENT_TYPES = (
    f'<Types xmlns="{_PACKAGE}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Default Extension="model" ContentType="{_MODEL_TYPE}"/>'
    f'<Default Extension="xml" ContentType="{_MODEL_TYPE}"/>'
    '<Default Extension="config" ContentType="application/xml"/>'
    "</Types>"
)
_GAP_MM = 6
# Cura leaves dice where the file puts them, and will not print at the edge of the bed.
_BED_MIDDLE_MM, _BED_MARGIN_MM = 100, 20
# Each die has this many ids to itself: for the whole, its colours, its body and its marks.
_IDS = 4


@dataclass(frozen=True)
class _Entries:
    """The XML that one die adds to each file of the package."""

    objects: str
    objects_with_asides: str
    orca_settings: str = ""
    prusa_settings: str = ""


def _vertices(points: Points) -> str:
    return "".join(f'<vertex x="{x:.9g}" y="{y:.9g}" z="{z:.9g}"/>\n' for x, y, z in points.tolist())


def _triangles(corners: np.ndarray) -> str:
    return "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>\n' for a, b, c in corners.tolist())


def _mesh(mesh: "trimesh.Trimesh", move: Points) -> str:
    return (
        f"<mesh><vertices>\n{_vertices(mesh.vertices + move)}</vertices>"
        f"<triangles>\n{_triangles(mesh.faces)}</triangles></mesh>"
    )


def _one_colour(number: int, die: Die, mesh: "trimesh.Trimesh", move: Points) -> _Entries:
    whole = f'<object id="{number}" type="model" name={quoteattr(die.name)}>{_mesh(mesh, move)}</object>'
    return _Entries(whole, whole)


def _two_colours(
    whole_id: int, die: Die, body: "trimesh.Trimesh", marks: "trimesh.Trimesh", move: Points
) -> _Entries:
    colours_id, body_id, marks_id = whole_id + 1, whole_id + 2, whole_id + 3
    name, (body_colour, ink) = quoteattr(die.name), colours_of(die)
    colours = (
        f'<basematerials id="{colours_id}">'
        f'<base name="Body" displaycolor="{body_colour}"/>'
        f'<base name="Marks" displaycolor="{ink}"/></basematerials>'
    )

    def opened_part(number: int, title: str, index: int, mesh: "trimesh.Trimesh") -> str:
        return (
            f'<object id="{number}" type="model" name={quoteattr(f"{die.name} {title}")} '
            f'pid="{colours_id}" pindex="{index}"><metadatagroup>'
            f'<metadata name="cura:extruder_nr">{index}</metadata></metadatagroup>{_mesh(mesh, move)}'
        )

    to_body, to_marks = (f'<component objectid="{number}"/>' for number in (body_id, marks_id))
    opened_objects = (
        opened_part(body_id, "body", 0, body),
        opened_part(marks_id, "marks", 1, marks),
        f'<object id="{whole_id}" type="model" name={name}><components>{to_body}{to_marks}</components>',
    )
    asides = (
        # The body's mesh goes on with the marks.
        _vertices(marks.vertices + move) + _triangles(marks.faces + len(body.vertices)),
        # The marks lose their own mesh, as PrusaSlicer refuses a file with one that is not built.
        f"<vertices/>{to_body}",
        # The whole is then the body alone.
        f"<components>{to_body}</components>",
    )
    runs = range(len(body.faces)), range(len(body.faces), len(body.faces) + len(marks.faces))
    parts = (("Body", 1, body_id, runs[0]), ("Marks", 2, marks_id, runs[1]))
    orca_parts = "".join(
        f'<part id="{number}" subtype="normal_part"><metadata key="name" value="{title}"/>'
        f'<metadata key="extruder" value="{filament}"/></part>'
        for title, filament, number, _ in parts
    )
    prusa_parts = "".join(
        f'<volume firstid="{run[0]}" lastid="{run[-1]}"><metadata type="volume" key="name" value="{title}"/>'
        f'<metadata type="volume" key="extruder" value="{filament}"/></volume>'
        for title, filament, _, run in parts
    )
    return _Entries(
        colours + "".join(f"{opened}</object>" for opened in opened_objects),
        colours
        + "".join(
            f'{opened}<aside xmlns="urn:dicelab:prusaslicer">{aside}</aside></object>'
            for opened, aside in zip(opened_objects, asides, strict=True)
        ),
        f'<object id="{whole_id}"><metadata key="name" value={name}/>{orca_parts}</object>',
        f'<object id="{body_id}"><metadata type="object" key="name" value={name}/>{prusa_parts}</object>',
    )


def places(made: Sequence[PrintableDie]) -> Iterator[Points]:
    """Yield how far to move each die into a square grid that stands well inside a printer's bed."""
    columns = math.ceil(math.sqrt(len(made)))
    cell = np.max([one.mesh.extents[:2] for one in made], axis=0) + _GAP_MM
    grid = cell * (columns, math.ceil(len(made) / columns))
    corner = np.maximum(_BED_MIDDLE_MM - grid / 2, _BED_MARGIN_MM)
    for index, one in enumerate(made):
        middle = corner + cell * (np.array(divmod(index, columns)[::-1]) + 0.5)
        yield np.array([*(middle - one.mesh.bounds.mean(axis=0)[:2]), 0 - one.mesh.bounds[0, 2]])


def _model(objects: Iterator[str], items: str) -> str:
    return (
        '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" '
        'xmlns:cura="http://software.ultimaker.com/xml/cura/3mf/2015/10">'
        f"<resources>{''.join(objects)}</resources><build>{items}</build></model>"
    )


def three_mf(dice: Sequence[Die], made: Sequence[PrintableDie]) -> bytes:
    """Return a package that holds the dice side by side, each as one object."""
    ids = range(1, _IDS * len(dice), _IDS)
    is_inlaid = any(one.inlay is not None for one in made)
    moves = np.array(list(places(made)))
    # PrusaSlicer would apply a transform to only one of two parts, or to neither.
    in_meshes = moves if is_inlaid else np.zeros_like(moves)
    items = "".join(
        f'<item objectid="{number}" transform="1 0 0 0 1 0 0 0 1 {x:.9g} {y:.9g} {z:.9g}"/>'
        for number, (x, y, z) in zip(ids, moves - in_meshes, strict=True)
    )
    entries = [
        _one_colour(number, die, one.mesh, move)
        if one.inlay is None
        else _two_colours(number, die, one.mesh, one.inlay, move)
        for number, die, one, move in zip(ids, dice, made, in_meshes, strict=True)
    ]
    named_model = _PLAIN_MODEL if is_inlaid else _USUAL_MODEL
    files = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": (
            f'<Relationships xmlns="{_PACKAGE}/relationships">'
            f'<Relationship Id="model" Target="/{named_model}" '
            'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
        ),
        named_model: _model((entry.objects for entry in entries), items),
    }
    if is_inlaid:
        orca = "".join(entry.orca_settings for entry in entries)
        prusa = "".join(entry.prusa_settings for entry in entries)
        files[_USUAL_MODEL] = _model((entry.objects_with_asides for entry in entries), items)
        files["Metadata/model_settings.config"] = f"<config>{orca}</config>"
        files["Metadata/Slic3r_PE_model.config"] = f"<config>{prusa}</config>"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, xml in files.items():
            archive.writestr(path, f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}')
    return data.getvalue()
