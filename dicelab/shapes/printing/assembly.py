"""A die put together for the printer and checked, with a resin master's bumpers, fins and base, in mm."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import trimesh
from manifold3d import CrossSection, JoinType, Manifold, OpType

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.text import counted
from dicelab.shapes.body import ReadingRule, reading_of
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import Points, Polyhedron, cut_out, side_lengths, unit
from dicelab.shapes.loading import WALL_MM, Seat
from dicelab.shapes.marks.fonts import typeface_of
from dicelab.shapes.marks.layout import mark_of
from dicelab.shapes.marks.marking import faces_of, with_mark
from dicelab.shapes.printing.engraving import Engraver, as_manifold, as_mesh, blank_mesh, shrunk
from dicelab.shapes.printing.islands import count_islands, posts
from dicelab.shapes.printing.mesh import (
    Engraving,
    PrintableDie,
    Printing,
    millimetres_per_unit,
    unprinted_weights,
)
from dicelab.shapes.printing.pocket import (
    assumed_infill,
    infill_advice,
    pause_advice,
    pocket_mesh,
    printed_seat,
)

_BUMPER_HEIGHT = 0.3
# A bumper is this wide, or this share of the way to the middle of a small face.
_BUMPER_WIDTH, _BUMPER_SHARE = 0.6, 0.1
_BASE, _BASE_BORDER, _LIFT = 1.0, 2.0, 3.0
# A fin is thick, but for a thin blade across this gap, which bites into the die and snaps off it.
_FIN, _BLADE, _GAP, _BITE = 1.0, 0.3, 0.8, 0.15
_SHARE_OF_EDGE = 0.85
_MOST_FINS = 6

_DEEPEST_INSET = 0.8
_NO_VOLUME = 1e-6
# The facets of a pocket, and of a curved die, may take this share of a wall.
_WALL_TOLERANCE = 0.25


def _as_a_slicer_sees_it(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """Return the mesh as STL keeps it, in single precision, where corners that round alike become one."""
    # Turning leaves coordinates such as 1e-14 in place of 0, on which PrusaSlicer's convex hull can fail.
    stored = trimesh.Trimesh(mesh.vertices.round(9).astype(np.float32), mesh.faces, process=False)
    stored.merge_vertices()
    stored.update_faces((stored.faces != np.roll(stored.faces, 1, axis=1)).all(axis=1))
    return stored


def _cones(mesh: trimesh.Trimesh) -> tuple[Points, Points]:
    """Return the volume and the centre of the cone from the origin to each triangle.

    trimesh would work out the inertia too, which takes a tenth of the time of a large die.
    """
    a, b, c = np.asarray(mesh.vertices)[mesh.faces.T]
    return np.einsum("ij,ij->i", np.cross(a, b), c) / 6, (a + b + c) / 4


def _centre_of_mass(mesh: trimesh.Trimesh) -> Points:
    volumes, centres = _cones(mesh)
    return np.asarray(np.einsum("i,ij", volumes, centres) / volumes.sum())


def _fault(mesh: trimesh.Trimesh, is_one: bool, is_plain: bool) -> str:
    if not mesh.is_watertight:
        return "it is not watertight"
    if not mesh.is_winding_consistent:
        return "its triangles do not wind consistently"
    if is_one and mesh.body_count != 1:
        return f"it is in {mesh.body_count} pieces"
    if is_plain and (tunnels := (2 - mesh.euler_number) // 2):
        return f"it has {counted(tunnels, 'tunnel')}"
    return "" if _cones(mesh)[0].sum() > 0 else "it is inside out"


def check_solid(mesh: trimesh.Trimesh, is_one: bool = True, is_plain: bool = True) -> trimesh.Trimesh:
    """Return the mesh as a file will hold it, if that is watertight and wound outward.

    If it `is_one`, it must be in one piece, and if it `is_plain` have no tunnels, as fins and an 8 do.
    """
    stored = _as_a_slicer_sees_it(mesh)
    if fault := _fault(stored, is_one, is_plain):
        raise DiceError(f"The mesh would not print, as {fault}. Try a slightly different size, edge or font.")
    return stored


def _moved_out(solid: Polyhedron, distance: float) -> Polyhedron:
    """Return the solid with every face moved along its normal, or back for a negative distance."""
    return cut_out(solid.normals, solid.offsets + distance)[0]


def _frame_along(up: Points) -> Points:
    """Return three axes as rows, of which `up` is the last."""
    across = unit(np.cross((0, 1, 0) if abs(up[1]) < 0.9 else (1, 0, 0), up))
    return np.array([across, np.cross(up, across), up])


def _with_bumpers(solid: Polyhedron) -> Manifold:
    """Return a skin over the whole die, with a window down to each face."""
    windows = []
    for face, (centre, normal) in enumerate(zip(solid.centres, solid.normals, strict=True)):
        axes = _frame_along(normal)
        polygon = (solid.corners(face) - centre) @ axes[:2].T
        inradius = 2 * solid.areas[face] / side_lengths(polygon).sum()
        inside = CrossSection([polygon]).offset(-min(_BUMPER_WIDTH, _BUMPER_SHARE * inradius), JoinType.Miter)
        windows.append(inside.extrude(2 * _BUMPER_HEIGHT).transform(np.column_stack([*axes, centre])))
    return Manifold.batch_boolean(
        [as_manifold(_moved_out(solid, _BUMPER_HEIGHT).mesh), *windows], OpType.Subtract
    )


def _lowest_corner(sharp: Polyhedron) -> int:
    """Return the corner to stand on: the furthest from the centre, so that every edge rises from it."""
    return int(np.round(np.linalg.norm(sharp.vertices, axis=1), 6).argmax())


def _standing_on_a_point(sharp: Polyhedron, skin: Polyhedron) -> Points:
    """Return the transform (4, 4) that holds the die's `skin` above the base."""
    transform = np.eye(4)
    transform[:3, :3] = _frame_along(-unit(sharp.vertices[_lowest_corner(sharp)]))
    transform[2, 3] = _BASE + _LIFT - (skin.vertices @ transform[2, :3]).min()
    return transform


def _fin_tops(sharp: Polyhedron, skin: Polyhedron, placing: Points) -> Points:
    """Return, for each edge from the lowest corner, a point just inside the die near its far end."""
    corner = _lowest_corner(sharp)
    ends = sharp.edges[(sharp.edges == corner).any(axis=1)].sum(axis=1) - corner
    along = sharp.vertices[corner] + _SHARE_OF_EDGE * (sharp.vertices[ends] - sharp.vertices[corner])
    inside = along / _moved_out(skin, -3 * _BITE).gauge(along).max(axis=1, keepdims=True)
    tops = inside @ placing[:3, :3].T + placing[:3, 3]
    tops = tops[np.argsort(np.arctan2(tops[:, 1], tops[:, 0]))]
    return np.asarray(tops[:: -(-len(tops) // _MOST_FINS)])


def _fins(sharp: Polyhedron, skin: Polyhedron, placing: Points) -> Manifold:
    """Return the fins, for a die whose outside is `skin`, and that stands by `placing`."""
    if skin.offsets.min() < 6 * _BITE:
        raise DiceError("This die is too small or too thin for fins. Make it larger.")
    tops = _fin_tops(sharp, skin, placing)

    def walls(thickness: float, clearance: float) -> Manifold:
        each = []
        for x, y, z in tops:
            reach = float(np.hypot(x, y))
            side = np.array(
                [(-thickness / 2, _BASE / 2), (reach, _BASE / 2), (reach, z), (-thickness / 2, placing[2, 3])]
            )
            wall = CrossSection([side]).extrude(thickness).translate((0, 0, -thickness / 2))
            each.append(wall.rotate((90, 0, np.degrees(np.arctan2(y, x)))))
        die = as_manifold(_moved_out(skin, clearance).mesh).transform(placing[:3])
        return Manifold.batch_boolean(each, OpType.Add) - die

    # The thick walls end short of the blades, so that no two faces lie in one plane.
    thick = walls(_FIN, _GAP).scale((0.98, 0.98, 1))
    return thick + walls(_BLADE, -_BITE)


def _base(supports: Manifold) -> Manifold:
    feet = supports.slice(_BASE).hull().simplify(0.1)
    return feet.offset(_BASE_BORDER, JoinType.Round).extrude(_BASE)


def _laying_flat(die: Die, skin: Polyhedron, seat: Seat | None) -> Points:
    """Return the transform (4, 4) that stands the die on the plane z = 0, on a face that it can rest on.

    That is one of the largest, and keeps the highest value, where a logo goes, in sight and off the bed.
    A loaded die stands so that its pocket opens upwards.
    """
    ideal, highest = shape_of(die).sharp.body, faces_of(die, "top")
    reading = reading_of(ideal)

    def merit(face: int) -> tuple[float, float]:
        area, normals = round(float(ideal.solid.areas[face]), 6), ideal.solid.normals
        if reading.rule is ReadingRule.UNDERNEATH:
            return area, round(-float(normals[face] @ normals[highest[0]]), 6)
        return area, reading.results[face] in highest

    face = max(reading.results, key=merit)
    transform = np.eye(4)
    transform[:3, :3] = _frame_along(seat.up if seat else -ideal.solid.normals[face])
    transform[2, 3] = -(skin.points @ transform[2, :3]).min()
    return transform


class _Assembly:
    """A die being put together. `_solid` has its planes in mm, and `_skin` those of any bumpers."""

    def __init__(self, die: Die, printing: Printing) -> None:
        self._die, self._printing, self._shape = die, printing, shape_of(die)
        self._whole = blank_mesh(self._shape)
        self._scale = millimetres_per_unit(self._shape, die.making.size, self._whole.vertices)
        self._seat = printed_seat(die, printing)
        self._check_fit()
        self._engraver = Engraver(die, self._scale) if printing.engrave else None
        self._solid = self._shape.body.solid.scaled(self._scale)
        if printing.blank:
            self._solid = _moved_out(self._solid, -printing.blank)
        self._skin = _moved_out(self._solid, _BUMPER_HEIGHT) if printing.bumpers else self._solid

    def _check_fit(self) -> None:
        printing, shape = self._printing, self._shape
        if printing.blank > (most := _DEEPEST_INSET * self._scale * shape.body.solid.offsets.min()):
            raise DiceError(
                f"Too little would be left of this die. Move its faces in by under {most:.1f} mm."
            )
        if printing.bumpers and not shape.body.is_polyhedral:
            raise DiceError("Bumpers guard sharp edges, and would bury this die's round ones.")
        if printing.fins and not shape.sharp.body.is_polyhedral:
            raise DiceError("This die has no point to stand on, for fins. Lay it flat instead.")

    def _in_mm(self, solid: Manifold) -> Manifold:
        return solid.scale((self._scale,) * 3)

    def _unmarked(self) -> Manifold:
        if self._printing.bumpers:
            return _with_bumpers(self._solid)
        if inset := self._printing.blank / self._scale:
            return self._in_mm(shrunk(self._shape, self._solid.scaled(1 / self._scale), inset))
        return self._in_mm(as_manifold(self._whole))

    def _cutters(self, engraver: Engraver) -> Manifold:
        return self._in_mm(Manifold.batch_boolean(engraver.operands()[1], OpType.Add))

    def _under_bumpers(self, engraver: Engraver) -> trimesh.Trimesh:
        unmarked, cutters = self._unmarked(), self._cutters(engraver)
        if ((unmarked ^ cutters) - as_manifold(self._solid.mesh)).volume() > _NO_VOLUME:
            raise DiceError("The marks reach under the bumpers. Make them smaller, or leave the bumpers out.")
        return as_mesh(unmarked - cutters)

    def _hollowed(self, body: trimesh.Trimesh, seat: Seat, placing: Points) -> trimesh.Trimesh:
        """Return the placed body with its pocket, which is a second surface, wound inward."""
        pocket = pocket_mesh(seat).apply_transform(placing)
        outside = Manifold.cube((4 * float(body.scale),) * 3, center=True) - as_manifold(body)
        if as_manifold(pocket).min_gap(outside, WALL_MM) < (1 - _WALL_TOLERANCE) * WALL_MM:
            raise DiceError("The pocket comes too near the marks. Use a smaller ball, or set it deeper.")
        void = check_solid(pocket)
        void.invert()
        return check_solid(body + void, is_one=False, is_plain=False)

    def _placed(self, body: trimesh.Trimesh) -> tuple[trimesh.Trimesh, Points]:
        if not self._printing.fins:
            seat = self._seat
            placing = _laying_flat(self._die, self._skin, seat) if self._printing.lay_flat else np.eye(4)
            body = check_solid(body.apply_transform(placing))
            return (self._hollowed(body, seat, placing) if seat else body), placing
        sharp = self._shape.sharp.body.solid.scaled(self._scale)
        placing = _standing_on_a_point(sharp, self._skin)
        check_solid(body.apply_transform(placing))
        finned = as_manifold(body) + _fins(sharp, self._skin, placing)
        held = finned + posts(as_mesh(finned), self._solid, placing, 0.6 * _BASE)
        return check_solid(as_mesh((held + _base(held)).simplify(1e-4)), is_plain=False), placing

    def finished(self) -> PrintableDie:
        printing, engraver = self._printing, self._engraver
        scaling = np.diag([self._scale] * 3 + [1.0])
        if engraver is None:
            is_plain = not (printing.bumpers or printing.blank)
            body = self._whole.copy().apply_transform(scaling) if is_plain else as_mesh(self._unmarked())
            return PrintableDie(self._placed(body)[0], None)
        body = engraver.cut().apply_transform(scaling)
        shift = float(np.linalg.norm(_centre_of_mass(body) - self._scale * self._whole.center_mass))
        mesh, placing = self._placed(self._under_bumpers(engraver) if printing.bumpers else body)
        inlay = None
        if printing.inlay:
            filling = as_mesh(self._unmarked() ^ self._cutters(engraver)).apply_transform(placing)
            inlay = check_solid(filling, is_one=False, is_plain=False)
        sizes = engraver.depth, engraver.mark_height, engraver.thinnest_stroke
        inradius = float(self._solid.offsets.min())
        islands = count_islands(mesh) if printing.resin else 0
        engraving = Engraving(*sizes, 0.0 if inlay else shift, inradius, printing.resin, islands=islands)
        return PrintableDie(mesh, engraving, inlay)


def _too_thin(die: Die, engraving: Engraving) -> tuple[str, ...]:
    """Return the kinds of mark that are too thin. Each is measured with the other blank, at its own size."""
    font, found = typeface_of(die.making), shape_of(die)
    marks = [mark_of(label, die.making, font) for label in die.labels]
    kinds = [("emblem" if mark.is_emblem else "text") if mark.outline else "" for mark in marks]
    if len(present := [kind for kind in ("text", "emblem") if kind in kinds]) < 2:
        return tuple(present)
    scale = millimetres_per_unit(found, die.making.size, blank_mesh(found).vertices)

    def is_thin(kind: str) -> bool:
        pairs = zip(die.labels, kinds, strict=True)
        alone = die.with_labels(tuple(label if its == kind else with_mark(label, "") for label, its in pairs))
        return bool(replace(engraving, thinnest_stroke=Engraver(alone, scale).thinnest_stroke).stroke_warning)

    return tuple(filter(is_thin, present))


def printable(die: Die, printing: Printing | None = None) -> PrintableDie:
    """Return the die at the size, depth and font of its `making`, as it stands on the printer's bed."""
    made = _Assembly(die, printing or Printing()).finished()
    if made.engraving and made.engraving.stroke_warning:
        return replace(made, engraving=replace(made.engraving, too_thin=_too_thin(die, made.engraving)))
    return made


class MeshReport(NamedTuple):
    """The `verdict` says whether the mesh can be printed, and the `advice` how, or what would mend it."""

    verdict: str
    advice: str
    made: PrintableDie


def mesh_report(die: Die, printing: Printing) -> MeshReport:
    made = printable(die, printing)
    engraving, infill = made.engraving, assumed_infill(die)
    state = "Ready to print" if infill is None else f"Ready to print, with {infill:g}% infill"
    if unprinted_weights(die):
        state = "A print would not have its weights"
    elif engraving and engraving.islands:
        state = "Needs supports"
    elif engraving and engraving.stroke_warning:
        state = "Its marks are too fine for this printer"
    marks = engraving.warning or engraving.findings if engraving else ""
    verdict = f"{state}. The mesh is {made.measures}. {pause_advice(die)}"
    return MeshReport(verdict.strip(), f"{infill_advice(die)} {marks}".strip(), made)


def mesh_key(die: Die, printing: Printing) -> object:
    """Return all that the die's mesh and its report depend on, which leaves out its name and colours."""
    making = replace(die.making, body=None, ink=None)
    return die.shape, die.labels, die.load, unprinted_weights(die), making, printing


def die_mesh(
    die: Die, size: float | None = None, engrave: bool = False, lay_flat: bool = True
) -> trimesh.Trimesh:
    """Return the die as a watertight mesh, in mm, with the pocket of any load."""
    return printable(die.made(size=size), Printing(engrave, lay_flat)).mesh
