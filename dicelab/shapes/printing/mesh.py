"""A die as a checked triangle mesh in millimetres, blank or engraved."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dicelab.core.die import Die
from dicelab.core.text import approximate
from dicelab.shapes.catalogue import Shape
from dicelab.shapes.dice import shape_of
from dicelab.shapes.polyhedron import unit
from dicelab.shapes.printing.checks import Triangles, check_solid
from dicelab.shapes.reading import reading_of

if TYPE_CHECKING:
    import trimesh

# The usual nozzle of a filament printer. Resin printers manage about half.
PRINTABLE_STROKE_MM = 0.4


@dataclass(frozen=True)
class Engraving:
    """What engraving did, in millimetres. `shift` is how far it moved the centre of mass."""

    depth: float
    mark_height: float
    thinnest_stroke: float
    shift: float
    inradius: float

    @property
    def findings(self) -> str:
        return (
            f"Marks are {approximate(self.mark_height, 2)} mm high and {self.depth:g} mm deep. They move the "
            f"centre of mass by {self.shift:.3f} mm, {100 * self.shift / self.inradius:.2f}% of the inradius."
        )

    @property
    def warning(self) -> str:
        if self.thinnest_stroke >= PRINTABLE_STROKE_MM:
            return ""
        return (
            f"Strokes are as thin as {approximate(self.thinnest_stroke, 2)} mm, and a filament printer needs "
            f"{PRINTABLE_STROKE_MM} mm. Use a bolder font, or make the die "
            f"{approximate(PRINTABLE_STROKE_MM / self.thinnest_stroke + 0.05, 2)} times as large."
        )


@dataclass(frozen=True, eq=False)
class PrintableDie:
    """One watertight body without tunnels, and what engraving did to it."""

    triangles: Triangles
    engraving: Engraving | None

    @property
    def mesh(self) -> "trimesh.Trimesh":
        import trimesh

        return trimesh.Trimesh(*self.triangles, process=False)


def millimetres_per_unit(found: Shape, size: float) -> float:
    """The scale at which the least height at which the shape rests is `size`."""
    ideal = found.sharp.body
    downward = ideal.solid.normals[list(reading_of(ideal).results)]
    return size / float(np.ptp(downward @ found.body.solid.vertices.T, axis=1).min())


def dimensions(die: Die) -> str:
    """`16 mm high at rest and 27.7 mm at its widest`."""
    found, size = shape_of(die), die.making.size
    corners = found.body.solid.vertices
    widest = max(
        float(np.linalg.norm(corners - corner, axis=1).max())
        for corner in corners[:: 1 + len(corners) // 400]
    )
    width = approximate(widest * millimetres_per_unit(found, size))
    return f"{size:g} mm high at rest and {width} mm at its widest"


def _laid_flat(triangles: Triangles, found: Shape) -> Triangles:
    """Standing on the plane z = 0, on a face that it can rest on."""
    ideal = found.sharp.body
    up = -ideal.solid.normals[
        max(reading_of(ideal).results, key=lambda face: round(float(ideal.solid.areas[face]), 6))
    ]
    across = unit(np.cross((0, 1, 0) if abs(up[1]) < 0.9 else (1, 0, 0), up))
    turned = triangles.vertices @ np.array([across, np.cross(up, across), up]).T
    return Triangles(turned - (0, 0, turned[:, 2].min()), triangles.faces)


def printable(die: Die, engrave: bool = False, lay_flat: bool = False) -> PrintableDie:
    """The die at the size, depth and font of its `making`: in its own axes, unless it is to `lay_flat`."""
    found = shape_of(die)
    scale = millimetres_per_unit(found, die.making.size)
    solid = found.body.solid
    triangles, engraving = Triangles(solid.vertices * scale, solid.triangles), None
    if engrave:
        from dicelab.shapes.printing.engraving import Engraver

        engraver = Engraver(die, scale)
        blank, triangles = triangles, engraver.cut()
        shift = float(np.linalg.norm(triangles.centre_of_mass - blank.centre_of_mass))
        inradius = float(solid.offsets.min()) * scale
        engraving = Engraving(engraver.depth, engraver.mark_height, engraver.thinnest_stroke, shift, inradius)
    return PrintableDie(check_solid(_laid_flat(triangles, found) if lay_flat else triangles), engraving)


class Report(NamedTuple):
    findings: str
    warning: str


def mesh_report(die: Die, engrave: bool) -> Report:
    """What the die's mesh would be like, without keeping it."""
    made = printable(die, engrave)
    solid = (
        f"One watertight body of {len(made.triangles.faces):,} triangles and "
        f"{approximate(made.triangles.volume / 1000)} cm³, without tunnels. It is {dimensions(die)}."
    )
    return (
        Report(f"{solid}\n\n{made.engraving.findings}", made.engraving.warning)
        if made.engraving
        else Report(solid, "")
    )


def die_mesh(die: Die, size: float | None = None, engrave: bool = False) -> "trimesh.Trimesh":
    """The die in millimetres. `size` is the least height at which it rests, by default the die's own.

    >>> import dicelab
    >>> round(die_mesh(dicelab.get_die("d6"), size=10).volume)
    1000
    """
    return printable(die.made(size=size), engrave).mesh
