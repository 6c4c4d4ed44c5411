"""What can be said of a solid, measured on the solid itself."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dicelab.core.die import Die
from dicelab.shapes.dice import shape_of
from dicelab.shapes.polyhedron import TOLERANCE, Points, Polyhedron, unit
from dicelab.shapes.symmetry import kinds, symmetries


@dataclass(frozen=True)
class Facts:
    """A count of kinds is 1 when a symmetry takes any face, edge or vertex to any other."""

    faces: int
    edges: int
    vertices: int
    face_shape: str
    dihedral_angles: tuple[float, ...]
    symmetry_order: int
    rotations: int
    face_kinds: int
    edge_kinds: int
    vertex_kinds: int
    on_top: str

    def rows(self) -> list[tuple[str, str]]:
        """The facts as (name, text) for a table."""
        mirrored = f"{self.rotations} rotations" if self.rotations < self.symmetry_order else "no mirror"
        return [
            ("Faces", _with_kinds(self.faces, self.face_kinds)),
            ("Edges", _with_kinds(self.edges, self.edge_kinds)),
            ("Vertices", _with_kinds(self.vertices, self.vertex_kinds)),
            ("Face shape", self.face_shape),
            ("Dihedral angle", ", ".join(f"{round(angle, 2):g}°" for angle in self.dihedral_angles)),
            ("Symmetry order", f"{self.symmetry_order} ({mirrored})"),
            ("On top at rest", self.on_top),
        ]

    @property
    def why_fair(self) -> str:
        if self.face_kinds > 1:
            return f"Its faces are of {self.face_kinds} kinds, so symmetry does not make it fair."
        others = {
            (True, True): "Its edges are all alike too, and so are its vertices.",
            (True, False): "Its edges are all alike too. Its vertices are not, and need not be.",
            (False, True): "Its vertices are all alike too. Its edges are not, and need not be.",
            (False, False): "Its edges are not all alike, nor are its vertices, and they need not be.",
        }[self.edge_kinds == 1, self.vertex_kinds == 1]
        return (
            f"One of its {self.symmetry_order} symmetries takes any face to any other, so no table and no "
            f"well-tumbled throw can favour a face. {others}"
        )


def _with_kinds(count: int, classes: int) -> str:
    return f"{count}, all alike" if classes == 1 else f"{count}, of {classes} kinds"


def corner_angles(corners: Points) -> Points:
    """The interior angles of a convex polygon, in radians."""
    onward = unit(np.roll(corners, -1, axis=0) - corners)
    return np.asarray(np.arccos(np.clip(-(onward * np.roll(onward, 1, axis=0)).sum(axis=1), -1, 1)))


def polygon_name(corners: Points) -> str:
    lengths = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    different_lengths = 1 + int((np.diff(np.sort(lengths)) > TOLERANCE).sum())
    equal_angles = np.ptp(corner_angles(corners)) < 10 * TOLERANCE
    if len(corners) == 3:
        return ("equilateral", "isosceles", "scalene")[different_lengths - 1] + " triangle"
    if len(corners) == 4:
        if different_lengths == 1:
            return "square" if equal_angles else "rhombus"
        if equal_angles:
            return "rectangle"
        equal_neighbours = (np.abs(lengths - np.roll(lengths, 1)) < TOLERANCE).sum()
        return "kite" if equal_neighbours == 2 and different_lengths == 2 else "quadrilateral"
    name = {5: "pentagon", 6: "hexagon", 7: "heptagon", 8: "octagon"}.get(len(corners), f"{len(corners)}-gon")
    return f"{'regular' if different_lengths == 1 and equal_angles else 'irregular'} {name}"


def top_vertices(solid: Polyhedron, underneath: int) -> tuple[int, ...]:
    """The vertices that are highest when the solid rests on a face."""
    depths = solid.vertices @ solid.normals[underneath]
    return tuple(np.flatnonzero(depths < depths.min() + TOLERANCE).tolist())


@lru_cache(maxsize=16)
def facts_of(solid: Polyhedron) -> Facts:
    group = symmetries(solid)
    left, right = solid.normals[solid.edge_table[:, 2:].T]
    dihedrals = np.sort(180 - np.degrees(np.arccos((left * right).sum(axis=1))))
    faces = range(len(solid.faces))
    tops = {min(len(top_vertices(solid, face)), 3) for face in faces}
    return Facts(
        faces=len(solid.faces),
        edges=len(solid.edges),
        vertices=len(solid.vertices),
        face_shape=", ".join(dict.fromkeys(polygon_name(solid.corners(face)) for face in faces)),
        dihedral_angles=tuple(dihedrals[np.diff(dihedrals, prepend=-1) > 1e-4].tolist()),
        symmetry_order=len(group),
        rotations=int((np.linalg.det(group) > 0).sum()),
        face_kinds=kinds(solid, solid.centres),
        edge_kinds=kinds(solid, solid.vertices[solid.edges].mean(axis=1)),
        vertex_kinds=kinds(solid, solid.vertices),
        on_top=" or ".join(("a vertex", "an edge", "a face")[top - 1] for top in sorted(tops, reverse=True)),
    )


def die_facts(die: Die) -> Facts:
    """The counts, angles and symmetry of a die's shape."""
    return facts_of(shape_of(die).solid)
