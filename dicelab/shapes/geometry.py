"""Convex polygons and solids, apart from what makes them dice, and the symmetries of those solids.

A polygon is a (k, 2) array of anticlockwise corners. trimesh and SciPy take over half a second to import,
so a solid that was constructed exactly is numbered, measured and drawn without them.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    import trimesh

Points = NDArray[np.float64]

SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
# Lengths and cosines closer than this are equal. Solids have a radius near 1.
TOLERANCE = 1e-7
# No face looks along this direction, and no corner lies across it.
OFF_AXIS = (0.0123, 0.0456, 1.0)
# A direction along no axis of symmetry: heights along it tell different points apart.
_PROBE = np.array([0.3141592, 0.5772156, 0.7548776])
_PROBE /= np.linalg.norm(_PROBE, axis=-1)
# Corners closer than this share of the solid's radius are one corner.
_WELD = 2e-6
# In an exact construction, a corner is off its faces' planes by less than this share of the radius.
_ROUNDING = 1e-11


def unit(vectors: ArrayLike) -> Points:
    """Return vectors (..., d) scaled to length 1."""
    array = np.asarray(vectors, dtype=float)
    return np.asarray(array / np.linalg.norm(array, axis=-1, keepdims=True))


def turn(vector: ArrayLike) -> Points:
    """Return the rotation about `vector` by its length in radians (Rodrigues' formula)."""
    angle = float(np.linalg.norm(np.asarray(vector)))
    cross = np.cross(np.eye(3), np.asarray(vector) / (angle or 1))
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


def distinct(points: Points) -> Points:
    """Return the points (n, d) without repeats, in their first order."""
    # The odd offset keeps round numbers away from the edges of the grid's cells.
    cells = np.floor(points / (10 * TOLERANCE) + 0.37).astype(np.int64)
    return points[np.sort(np.unique(cells, axis=0, return_index=True)[1])]


def reading_order(directions: Points) -> NDArray[np.intp]:
    """Return indices that sort directions (n, 3) from top to bottom, and anticlockwise round the z axis."""
    x, y, z = (np.round(unit(directions), 9) + 0.0).T
    return np.lexsort((np.round(np.arctan2(y, x) + 1e-6, 7) % (2 * np.pi), -np.round(z, 6)))


class Facets(NamedTuple):
    """A mesh, and the face that each of its triangles is part of."""

    mesh: "trimesh.Trimesh"
    face_of: NDArray[np.intp]


class _Surface(NamedTuple):
    """Triangles (T, 3) that are anticlockwise as seen from outside, and the face that each is part of."""

    vertices: Points
    triangles: NDArray[np.intp]
    face_of: NDArray[np.intp]


def _anticlockwise(
    faces: NDArray[np.intp], normals: Points, spokes: Points, start: Points
) -> NDArray[np.intp]:
    """Return indices that sort spokes by their face, and then round its normal from the direction `start`."""
    turn = np.arctan2((spokes * np.cross(normals, start)).sum(axis=1), (spokes * start).sum(axis=1))
    return np.lexsort(((turn + TOLERANCE) % (2 * np.pi), faces))


@dataclass(frozen=True, eq=False)
class Polyhedron:
    """The convex hull of `points` (V, 3), with a face in each plane normal·x = offset, in that order.

    Die files label faces by position, and marks are laid out from a face's first corner, so both are fixed
    for good. That corner is the earliest of the points, unless the solid `was_cut` out by its planes.
    """

    points: Points
    normals: Points
    offsets: Points
    was_cut: bool = False
    ready_facets: Facets | None = None

    @classmethod
    def around(cls, points: Points, normals: Points) -> "Polyhedron":
        """Return the solid with these corners and a face towards each normal, both in `reading_order`."""
        points, normals = points[reading_order(points)], unit(normals)[reading_order(normals)]
        return cls(points, normals, (normals @ points.T).max(axis=1))

    @classmethod
    def of_triangles(
        cls, points: Points, triangles: NDArray[np.intp], face_of: NDArray[np.intp]
    ) -> "Polyhedron":
        """Return the solid of a ready convex mesh. Its faces may be in one plane and yet be kept apart."""
        import trimesh

        mesh = trimesh.Trimesh(points, triangles, process=False)
        areas = np.column_stack([np.bincount(face_of, axis) for axis in mesh.triangles_cross.T])
        normals, corners = unit(areas), triangles[np.unique(face_of, return_index=True)[1], 0]
        offsets = (normals * points[corners]).sum(axis=1)
        return cls(points, normals, offsets, ready_facets=Facets(mesh, face_of))

    @cached_property
    def facets(self) -> Facets:
        if self.ready_facets:
            return self.ready_facets
        import trimesh
        from scipy.spatial import KDTree

        # trimesh's own `facets` omit lone triangles, and would join those of a gentle curve.
        mesh = trimesh.convex.convex_hull(self.points)
        return Facets(mesh, KDTree(self.normals).query(mesh.face_normals)[1])

    @property
    def mesh(self) -> "trimesh.Trimesh":
        """Return the mesh, which is shared, so copy it before any change."""
        return self.facets.mesh

    def _exact_surface(self) -> _Surface | None:
        """Return a fan of triangles for each face, if it is plain which points lie in which planes."""
        is_on = np.abs(self.normals @ self.points.T - self.offsets[:, None]) < _ROUNDING * self.radius
        sizes, edges = is_on.sum(axis=1), len(self.points) + len(self.normals) - 2
        # By Euler's formula, there are so many edges. Each has two faces.
        if sizes.sum() != 2 * edges or min(sizes.min(), is_on.sum(axis=0).min()) < 3:
            return None
        faces, corners = np.nonzero(is_on)
        spokes = self.points[corners] - (is_on @ self.points / sizes[:, None])[faces]
        first = (np.cumsum(sizes) - sizes)[faces]
        rings = corners[_anticlockwise(faces, self.normals[faces], spokes, spokes[first])]
        last = np.flatnonzero(np.arange(len(rings)) - first >= 2)
        return _Surface(self.points, rings[np.column_stack([first[last], last - 1, last])], faces[last])

    @cached_property
    def _surface(self) -> _Surface:
        if not (self.was_cut or self.ready_facets) and (exact := self._exact_surface()):
            return exact
        return _Surface(np.asarray(self.mesh.vertices), np.asarray(self.mesh.faces), self.facets.face_of)

    @property
    def vertices(self) -> Points:
        return self._surface.vertices

    @cached_property
    def faces(self) -> tuple[tuple[int, ...], ...]:
        """Return the vertices of each face, anticlockwise as seen from outside."""
        count, (_, triangles, face_of) = len(self.vertices), self._surface
        faces, corners = np.divmod(np.unique(face_of[:, None] * count + triangles), count)
        sizes = np.bincount(faces, minlength=len(self.normals))
        normals, spokes = self.normals[faces], self.vertices[corners] - self.centres[faces]
        start = np.cross(OFF_AXIS, normals) if self.was_cut else spokes[(np.cumsum(sizes) - sizes)[faces]]
        in_order = corners[_anticlockwise(faces, normals, spokes, start)]
        return tuple(tuple(ring.tolist()) for ring in np.split(in_order, np.cumsum(sizes)[:-1]))

    def corners(self, face: int) -> Points:
        return self.vertices[list(self.faces[face])]

    def _sum_over_faces(self, by_triangle: Points | float) -> Points:
        """Return for each face the sum over its triangles of their areas times a value."""
        first, second, third = self.vertices[self._surface.triangles.T]
        areas = np.linalg.norm(np.cross(second - first, third - second), axis=1) / 2
        return np.bincount(self._surface.face_of, areas * by_triangle, len(self.normals)).astype(float)

    @cached_property
    def areas(self) -> Points:
        return self._sum_over_faces(1.0)

    @cached_property
    def centres(self) -> Points:
        """Return each face's centre of area, (F, 3)."""
        middles = self.vertices[self._surface.triangles].mean(axis=1)
        return np.column_stack([self._sum_over_faces(axis) / self.areas for axis in middles.T])

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.points, axis=1).max())

    @cached_property
    def edge_table(self) -> NDArray[np.intp]:
        """Return a row (start, end, left face, right face) for each edge, as seen from outside."""
        vertices, triangles, face_of = self._surface
        starts, ends, faces = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel(), face_of.repeat(3)
        # The triangle on the left of an edge runs along it, and the one on the right runs back.
        onward, back = np.flatnonzero(starts < ends), np.flatnonzero(starts > ends)
        keys = np.maximum(starts, ends) * len(vertices) + np.minimum(starts, ends)
        _, left, right = np.intersect1d(keys[onward], keys[back], return_indices=True)
        left, right = onward[left], back[right]
        table = np.column_stack([starts[left], ends[left], faces[left], faces[right]])
        return np.asarray(table[faces[left] != faces[right]])

    @property
    def edges(self) -> NDArray[np.intp]:
        return self.edge_table[:, :2]

    @cached_property
    def bends(self) -> Points:
        """Return the angle in radians between the normals on the two sides of each edge."""
        left, right = self.normals[self.edge_table[:, 2:].T]
        return np.asarray(
            np.arctan2(np.linalg.norm(np.cross(left, right), axis=1), (left * right).sum(axis=1))
        )

    @cached_property
    def opposites(self) -> tuple[int | None, ...]:
        """Return for each face the one that is level on top when it lies underneath, if there is one."""
        cosines = self.normals @ self.normals.T
        return tuple(int(row.argmin()) if row.min() < TOLERANCE - 1 else None for row in cosines)

    def overhang(self, face: int) -> float:
        """Return how far outside a face the origin hangs when the solid stands on it. Above 0, it topples."""
        corners = self.corners(face)
        outward = unit(np.cross(np.roll(corners, -1, axis=0) - corners, self.normals[face]))
        return float(-(outward * corners).sum(axis=1).min())

    def gauge(self, points: Points) -> Points:
        """Return for each point (n, 3) and face the scale at which the face's plane reaches it, (n, F)."""
        return np.asarray(points @ self.normals.T / self.offsets)

    def section(self, normal: Points) -> Points:
        """Return the corners, in order, of the cut by a plane through the origin."""
        heights = self.vertices @ normal
        heights[np.abs(heights) < TOLERANCE] = 0
        first, second = self.edges[heights[self.edges].prod(axis=1) < 0].T
        share = (heights[first] / (heights[first] - heights[second]))[:, None]
        crossings = self.vertices[first] * (1 - share) + self.vertices[second] * share
        corners = np.concatenate([self.vertices[heights == 0], crossings])
        angles = np.arctan2(corners @ np.cross(normal, corners[0]), corners @ corners[0])
        return np.asarray(corners[np.argsort(angles)])

    def dual(self) -> "Polyhedron":
        """Return the polar dual in the unit sphere: a vertex for every face, and a face for every vertex."""
        return Polyhedron.around(self.normals / self.offsets[:, None], self.points)

    def scaled(self, factors: float | tuple[float, float, float]) -> "Polyhedron":
        """Return the solid scaled by one factor, or by one for each axis."""
        poles = self.normals / self.offsets[:, None] / factors
        return Polyhedron(self.points * factors, unit(poles), 1 / np.linalg.norm(poles, axis=1), self.was_cut)


def corner_angles(corners: Points) -> Points:
    """Return the interior angles in radians. The corners may also be in space."""
    onward = unit(np.roll(corners, -1, axis=0) - corners)
    return np.asarray(np.arccos(np.clip(-(onward * np.roll(onward, 1, axis=0)).sum(axis=1), -1, 1)))


def side_lengths(corners: Points) -> Points:
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1))


def inward_normals(polygon: Points) -> Points:
    x, y = (np.roll(polygon, -1, axis=0) - polygon).T
    return unit(np.column_stack([-y, x]))


def clipped(polygon: Points, normal: Points, offset: float) -> Points:
    """Return the part of a polygon where normal·x ≤ offset."""
    excess = polygon @ normal - offset
    excess[np.abs(excess) < 1e-9 * np.linalg.norm(normal)] = 0
    kept = []
    for k in range(len(polygon)):
        if excess[k - 1] * excess[k] < 0:
            kept.append(polygon[k] + (polygon[k - 1] - polygon[k]) * excess[k] / (excess[k] - excess[k - 1]))
        if excess[k] <= 0:
            kept.append(polygon[k])
    return np.array(kept).reshape(-1, 2)


def _welded(points: Points) -> Points:
    from scipy.spatial import KDTree

    repeats = KDTree(points).query_pairs(_WELD * np.abs(points).max(), output_type="ndarray")[:, 1]
    return np.delete(points, repeats, axis=0)


def cut_out(normals: ArrayLike, offsets: ArrayLike) -> tuple[Polyhedron, NDArray[np.intp]]:
    """Return the solid where normal·x ≤ offset for every plane, and which planes bear its faces, in order.

    Offsets are positive. The planes' poles span a convex hull whose facets are the solid's corners.
    """
    from scipy.spatial import ConvexHull

    normals, offsets = unit(normals), np.asarray(offsets, dtype=float)
    hull = ConvexHull(normals / offsets[:, None])
    corners = _welded(hull.equations[:, :3] / -hull.equations[:, 3:])
    touching = hull.vertices
    mesh, face_of = Polyhedron(corners, normals[touching], offsets[touching]).facets
    # A plane may touch the solid only along an edge.
    used, face_of = np.unique(face_of, return_inverse=True)
    kept = touching[used].astype(np.intp)
    return Polyhedron(corners, normals[kept], offsets[kept], True, Facets(mesh, face_of)), kept


def hull_of(points: Points) -> Polyhedron:
    """Return the convex hull of any points. Triangles that lie exactly in one plane become one face."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(points, qhull_options="Qt Q12")
    planes, plane_of = np.unique(hull.equations, axis=0, return_inverse=True)
    face_of = np.argsort(reading_order(planes[:, :3]))[plane_of.ravel()]
    first, second, third = points[hull.simplices.T]
    is_outward = (np.cross(second - first, third - first) * hull.equations[:, :3]).sum(axis=1) > 0
    triangles = np.where(is_outward[:, None], hull.simplices, hull.simplices[:, ::-1])
    return Polyhedron.of_triangles(points[hull.vertices], np.searchsorted(hull.vertices, triangles), face_of)


@lru_cache(maxsize=16)
def symmetries(solid: Polyhedron) -> Points:
    """Return every rotation and reflection about the origin that takes the solid onto itself, (G, 3, 3).

    A symmetry is fixed by where it takes three corners, so every triple congruent to those is tried.
    """
    points = solid.points
    second = np.linalg.norm(np.cross(points[0], points), axis=1).argmax()
    third = np.abs(points @ np.cross(points[0], points[second])).argmax()
    base = np.array([points[0], points[second], points[third]])
    triples = np.empty((1, 0, 3))
    for count, corner in enumerate(base):
        as_far = points[np.abs((points**2).sum(axis=1) - corner @ corner) < TOLERANCE]
        angles_match = np.abs(triples @ as_far.T - (base[:count] @ corner)[:, None]) < TOLERANCE
        begun, following = np.nonzero(angles_match.all(axis=1))
        triples = np.concatenate([triples[begun], as_far[following, None]], axis=1)
    maps = (np.linalg.inv(base) @ triples).transpose(0, 2, 1)
    heights = np.sort((_PROBE @ maps) @ points.T, axis=1)
    return np.asarray(maps[np.abs(heights - np.sort(points @ _PROBE)).max(axis=1) < TOLERANCE])


def _orbits(solid: Polyhedron, points: Points, either_way: bool = False) -> list[Points]:
    """Return the points in groups, within each of which a symmetry takes any to any other."""
    heights = (_PROBE @ symmetries(solid)) @ points.T
    highest = (np.abs(heights) if either_way else heights).max(axis=0)
    order = np.argsort(highest)
    return np.split(points[order], np.flatnonzero(np.diff(highest[order]) > TOLERANCE) + 1)


def orbit_count(solid: Polyhedron, points: Points) -> int:
    """Count the classes into which the solid's symmetries sort `points`: 1 if any goes to any other."""
    return len(_orbits(solid, points))


def _fixed_directions(maps: Points) -> Points:
    """Return, for each rotation, the unit vector along its axis that points the way of the probe."""
    axes = np.linalg.svd(maps - np.eye(3))[2][:, -1]
    return np.asarray(axes * np.sign(axes @ _PROBE)[:, None])


def rotation_axes(solid: Polyhedron) -> dict[int, Points]:
    """Return the axes (k, 3) by their order, highest first. A turn by 1/order about one is a symmetry."""
    group = symmetries(solid)
    turns = group[(np.linalg.det(group) > 0) & (np.trace(group, axis1=1, axis2=2) < 3 - TOLERANCE)]
    directions = _fixed_directions(turns)
    axes = distinct(directions)
    orders = 1 + (axes @ directions.T > 1 - TOLERANCE).sum(axis=1)
    return {order: axes[orders == order] for order in sorted(set(orders.tolist()), reverse=True)}


def mirror_planes(solid: Polyhedron) -> list[Points]:
    """Return the normals (k, 3) of each class of mirror planes, the smallest class first."""
    group = symmetries(solid)
    mirrors = group[(np.linalg.det(group) < 0) & (np.trace(group, axis1=1, axis2=2) > 1 - TOLERANCE)]
    if not len(mirrors):
        return []
    return sorted(_orbits(solid, _fixed_directions(-mirrors), either_way=True), key=len)
