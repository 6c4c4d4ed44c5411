"""A body from any closed mesh: it rests on its convex hull, and weighs what its solid does."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError
from dicelab.physics.rigid import Mass, RigidBody, place_on
from dicelab.shapes.body import Body
from dicelab.shapes.polyhedron import Points, Polyhedron, reading_order

# Files round their coordinates, so a flat face's triangles lie in one plane only this closely.
_FLATNESS = 2e-5
_THINNEST = 1e-3
# A face that the body leaves at a smaller tilt than this is only a facet of a curve.
_LEAST_TILT = np.radians(1.5)
_LEAST_AREA = 0.002


def _hull(points: Points) -> Polyhedron:
    """With coplanar triangles joined into whole faces."""
    from scipy.spatial import ConvexHull

    outer = points[ConvexHull(points, qhull_options="Qt Q12").vertices]
    if len(outer) > limits.MAX_HULL_VERTICES:
        raise LimitError(f"Its hull has over {limits.MAX_HULL_VERTICES:,} corners. Simplify the mesh.")
    hull = ConvexHull(outer, qhull_options=f"Qt Q12 C-{_FLATNESS}")
    planes, plane_of = np.unique(hull.equations, axis=0, return_inverse=True)
    corners: list[set[int]] = [set() for _ in planes]
    for plane, triangle in zip(plane_of.ravel().tolist(), hull.simplices.tolist(), strict=True):
        corners[plane].update(triangle)
    number = {vertex: n for n, vertex in enumerate(hull.vertices.tolist())}
    faces = []
    for plane in reading_order(planes[:, :3]):
        ring = np.array(sorted(corners[plane]))
        spokes = outer[ring] - outer[ring].mean(axis=0)
        turn = np.arctan2(spokes @ np.cross(planes[plane, :3], spokes[0]), spokes @ spokes[0])
        faces.append(tuple(number[vertex] for vertex in ring[np.argsort(turn)].tolist()))
    return Polyhedron(outer[hull.vertices], tuple(faces))


def mesh_body(name: str, vertices: Points, triangles: NDArray[np.intp]) -> RigidBody:
    """The mesh must be closed and consistently wound. Its resting faces are numbered from the top down."""
    from scipy.spatial import QhullError

    vertices = (vertices - vertices.mean(axis=0)) / (np.ptp(vertices, axis=0).max() / 2)
    if abs(np.linalg.det(vertices[triangles]).sum()) / 6 < _THINNEST:
        raise DiceError("It is flat: it encloses next to no volume.")
    mass = Mass.of_triangles(vertices[triangles])
    try:
        solid = _hull(vertices - mass.centre)
        bare = RigidBody(name, Body.of(solid), mass._replace(centre=np.zeros(3)), ())
        holds = bare.is_stable & (bare.barriers * np.cos(_LEAST_TILT) > bare.heights)
    except (QhullError, KeyError) as error:
        raise DiceError("Its hull could not be worked out. Export it again with fewer triangles.") from error
    faces = np.flatnonzero(holds & (solid.areas > _LEAST_AREA * solid.areas.sum())).tolist()
    if not 2 <= len(faces) <= limits.MAX_FACES:
        raise DiceError(
            f"It has {len(faces):,} flat faces to rest on, and a die needs 2 to {limits.MAX_FACES}."
        )
    curved = ~np.isin(np.arange(len(holds)), faces)
    places = tuple(place_on(bare.body, value, [face]) for value, face in enumerate(faces, start=1))
    return replace(bare, body=Body(solid, 0, curved), places=places)
