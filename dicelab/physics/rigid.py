"""A die or a closed mesh as a rigid body: its convex hull, its mass, and the places where it can rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.text import counted
from dicelab.shapes.body import Body, reading_of
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import Points, Polyhedron, hull_of, unit
from dicelab.shapes.loading import Weighed, together, weighed
from dicelab.shapes.printing.mesh import millimetres_per_unit
from dicelab.shapes.solids.opened import mass_in

Integers = NDArray[np.int64]

COCKED = -1
# Moments so close are taken as equal, which makes flight cheap and exact. Facets set a ball's a little apart.
_EQUAL_MOMENTS, _EQUAL_BALL_MOMENTS = 1e-7, 3e-4

# Files round their coordinates, so the triangles of a flat face agree only to within this angle.
_SAME_PLANE = np.radians(0.8)
# Qhull takes quadratic time over points that lie exactly in one plane. A large hull is therefore roughened
# by as much as a file's rounding would do if the mesh were turned.
_MOST_EXACT_CORNERS, _ROUNDING = 1000, 3e-8
_THINNEST = 1e-3
# A face that the body leaves at a smaller tilt than this is only a facet of a curve.
_LEAST_TILT = np.radians(2.01)
_LEAST_AREA = 0.002


class Mass(NamedTuple):
    """The mass properties of a solid. `inertia` is about the `centre`, for a mass of 1."""

    volume: float
    centre: Points
    inertia: Points

    @classmethod
    def of_triangles(cls, corners: Points) -> "Mass":
        """Return the mass of the solid inside closed triangles (n, 3, 3), wound either way."""
        import trimesh

        found = trimesh.triangles.mass_properties(corners)
        return cls(abs(found.volume), found.center_mass, np.asarray(found.inertia) / found.volume)


class Place(NamedTuple):
    """A way to rest, on one of `faces`, with the outward `normal` underneath. `value` is the number read.

    On an opened mesh, whose numbers are not known, it only counts the places.
    """

    value: int
    faces: tuple[int, ...]
    normal: tuple[float, ...]


class OpenedMesh(NamedTuple):
    """The user's own mesh in its body's axes, wound outward. One unit is so many `file_units`.

    The last `small_places` of its body's places are chamfers, cut tips and the like. `numbers` has what the
    user has typed for each place so far.
    """

    vertices: Points
    triangles: NDArray[np.intp]
    file_units: float
    holes_closed: int
    small_places: int
    is_hollow: bool
    numbers: tuple[str, ...] = ()

    @property
    def repairs(self) -> str:
        """Return a sentence about what was mended, if anything was."""
        holes = f"{counted(self.holes_closed, 'small hole')}, which dicelab closed"
        return f"The mesh had {holes}. Your file is unchanged." if self.holes_closed else ""


class Hull(NamedTuple):
    """A body as the kernel takes it: in principal axes, about the centre of mass, with a volume of 1.

    The vertex v has the neighbours from first[v] to first[v + 1]. `poles` are the faces as the vertices
    of the polar body, so that the same walk finds the face below the centre of mass.
    """

    points: Points
    first: Integers
    neighbours: Integers
    poles: Points
    first_pole: Integers
    next_poles: Integers
    places: Integers
    barriers: Points
    highest_barrier: float
    mobility: tuple[float, float, float]
    radius: float
    swirl: float
    """Times twice the energy of spin, it bounds the acceleration of any vertex about the centre."""
    axle: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """A coin's axis, only if its throws are to end at a forecast."""


class Rules(NamedTuple):
    bounce: float
    friction: float
    step: float = 0.05
    stops_early: bool = True
    frame_time: float = 0.0


class WorkingMemory(NamedTuple):
    """The kernel's working memory: the contacts, their vertices, and the last force on every vertex."""

    contacts: Points
    found: Integers
    forces: Points


def _adjacency(pairs: NDArray[np.intp], count: int) -> tuple[Integers, Integers]:
    both = np.concatenate([pairs, pairs[:, ::-1]]).astype(np.int64)
    both = both[np.argsort(both[:, 0], kind="stable")]
    return np.searchsorted(both[:, 0], np.arange(count + 1)).astype(np.int64), both[:, 1].copy()


def _letters(position: int) -> str:
    """Return A to Z, and then AA, AB and so on. I and O are left out, as they look like numbers."""
    alphabet = ascii_uppercase.replace("I", "").replace("O", "")
    first, last = divmod(position, len(alphabet))
    return (alphabet[first - 1] if first else "") + alphabet[last]


@dataclass(frozen=True, eq=False)
class RigidBody:
    """A body to throw. It has a `die`, or else the user's `mesh`. The mass is in its own axes and units.

    `faces_read` gives, for each place, the position among the die's labels of the one that is then read.
    """

    name: str
    body: Body
    mass: Mass
    places: tuple[Place, ...]
    die: Die | None = None
    faces_read: tuple[int, ...] = ()
    mesh: OpenedMesh | None = None

    def __post_init__(self) -> None:
        if not self.heights.min() > 0.01 * self.body.solid.offsets.min() / self.size:
            raise DiceError("The centre of mass would be outside the die. Shift it less.")

    @property
    def size(self) -> float:
        """Return the cube root of the volume."""
        return float(self.mass.volume ** (1 / 3))

    @cached_property
    def heights(self) -> Points:
        """Return the height of the centre of mass above each face, in sizes."""
        solid = self.body.solid
        return np.asarray((solid.offsets - solid.normals @ self.mass.centre) / self.size)

    def loaded(self, shift: ArrayLike) -> "RigidBody":
        """Return the body with its centre of mass moved by so many sizes, and the same inertia about it."""
        moved = np.asarray(shift, dtype=float)
        if moved.shape != (3,) or not np.isfinite(moved).all():
            raise DiceError("A load needs three numbers: how far the centre of mass moves along x, y and z.")
        return replace(self, mass=self.mass._replace(centre=self.mass.centre + moved * self.size))

    def favouring(self, value: int, share: float) -> "RigidBody":
        """Return the body loaded a share of the way to the face that is underneath when `value` is read."""
        place = next((place for place in self.places if place.value == value), None)
        if place is None:
            raise DiceError(f"This body cannot show {quoted(value)}.")
        share = limits.real_number("The share", share, -100, 100)
        return self.loaded(np.array(place.normal) * share * self.heights[place.faces[0]])

    @property
    def is_off_centre(self) -> bool:
        return bool(np.abs(self.mass.centre).max() > 1e-6)

    @cached_property
    def values(self) -> tuple[int, ...]:
        return tuple(sorted({place.value for place in self.places}))

    @property
    def marks(self) -> tuple[str, ...]:
        """Return what each value is called. A mesh has letters, until it is given its own numbers."""
        if self.die:
            return tuple(map(self.die.mark_of, self.values))
        typed = dict(enumerate(self.mesh.numbers if self.mesh else (), start=1))
        return tuple(typed.get(value) or _letters(value - 1) for value in self.values)

    def by_value(self, by_place: ArrayLike) -> Points:
        if np.shape(by_place) != (len(self.places),):
            raise DiceError(f"This body has {len(self.places)} places, so it needs as many numbers.")
        positions = np.searchsorted(self.values, [place.value for place in self.places])
        return np.bincount(positions, np.asarray(by_place, dtype=float)).astype(float)

    @property
    def kinds(self) -> list[tuple[float, ...]]:
        """Return what each place shares with its images under symmetry, and in practice with no others."""
        solid = self.body.solid
        lean = np.linalg.norm(np.cross(solid.normals, solid.centres - self.mass.centre), axis=1)
        inertia = ((solid.normals @ self.mass.inertia) * solid.normals).sum(axis=1)
        measures = np.column_stack([self.heights, self.barriers, solid.areas, lean, inertia]).round(7)
        return [(len(place.faces), *measures[place.faces[0]].tolist()) for place in self.places]

    @property
    def main_places(self) -> int:
        """Return how many places come before a mesh's small ones."""
        return len(self.places) - (self.mesh.small_places if self.mesh else 0)

    @property
    def fair_shares(self) -> Points:
        return self.by_value(np.arange(len(self.places)) < self.main_places) / self.main_places

    @property
    def is_end(self) -> NDArray[np.bool_]:
        """Return which places are the ends of a prism, a coin or a cuboid."""
        return np.array([abs(place.normal[2]) > 0.99 for place in self.places])

    @cached_property
    def axes(self) -> Points:
        """Return the principal axes as columns, those of the two closest moments first."""
        moments, axes = np.linalg.eigh(self.mass.inertia)
        axes = axes if moments[1] - moments[0] <= moments[2] - moments[1] else axes[:, ::-1]
        return np.asarray(axes * np.sign(np.linalg.det(axes)))

    @cached_property
    def _owners(self) -> Integers:
        owners = np.full(len(self.heights), COCKED)
        for index, place in enumerate(self.places):
            owners[list(place.faces)] = index
        return owners

    @cached_property
    def barriers(self) -> Points:
        """Return the least height at which the centre of mass can pass from each face to another place."""
        solid, owners = self.body.solid, self._owners
        start, end = ((solid.vertices - self.mass.centre) / self.size)[solid.edges.T]
        along = np.clip((start * (start - end)).sum(axis=1) / ((end - start) ** 2).sum(axis=1), 0, 1)
        distances = np.linalg.norm(start + along[:, None] * (end - start), axis=1)
        # Faces of one place share a basin. Every other face is a basin of its own.
        basins = np.where(owners == COCKED, len(self.places) + np.arange(len(owners)), owners)
        sides = basins[solid.edge_table[:, 2:]]
        least, outer = np.full(basins.max() + 1, np.inf), sides[:, 0] != sides[:, 1]
        np.minimum.at(least, sides[outer], distances[outer, None])
        return np.asarray(least[basins])

    @cached_property
    def is_stable(self) -> NDArray[np.bool_]:
        """Return, for each place, whether the centre of mass stands over it."""
        downward = np.array([place.normal for place in self.places]).reshape(-1, 3)
        below = (downward @ self.body.solid.normals.T / self.heights).argmax(axis=1)
        return np.asarray(self._owners[below] == np.arange(len(self.places)))

    @cached_property
    def hull(self) -> Hull:
        solid = self.body.solid
        points = (solid.vertices - self.mass.centre) @ self.axes / self.size
        moments = np.diag(self.axes.T @ self.mass.inertia @ self.axes) / self.size**2
        is_ball = self.die is not None and shape_of(self.die).kind.is_ball
        close = _EQUAL_BALL_MOMENTS if is_ball else _EQUAL_MOMENTS
        moments = np.where(np.abs(moments / moments[0] - 1) < close, moments[0], moments)
        radius, (x, y, z) = float(np.linalg.norm(points, axis=1).max()), (1 / moments).tolist()
        wobble = min(float(np.ptp(moments) / moments.min()), 1)
        return Hull(
            points,
            *_adjacency(solid.edges, len(points)),
            solid.normals @ self.axes / self.heights[:, None],
            *_adjacency(solid.edge_table[:, 2:], len(self.heights)),
            self._owners,
            self.barriers,
            float(self.barriers.max()),
            (x, y, z),
            radius,
            (1 + wobble) * radius * max(x, y, z),
        )


def _place_on(body: Body, value: int, faces: Sequence[int]) -> Place:
    normal = np.round(unit(body.solid.normals[faces[0]]), 12) + 0.0
    return Place(value, tuple(faces), tuple(normal.tolist()))


def _in_own_units(die: Die, true: Weighed) -> Mass:
    found = shape_of(die)
    volume, scale = float(found.body.solid.mesh.volume), millimetres_per_unit(found, die.making.size)
    return Mass(volume, true.centre / scale, true.inertia / true.grams / scale**2)


def _mass_of(die: Die) -> Mass:
    if die.load:
        return _in_own_units(die, weighed(die))
    if shape_of(die).kind.is_opened:
        return Mass(*mass_in(str(shape_of(die).settings["mass"])))
    return Mass.of_triangles(shape_of(die).body.solid.mesh.triangles)


def die_body(die: Die, mass: Mass | None = None) -> RigidBody:
    """Return a die with its load as a body for `throw`. `loaded` and `favouring` shift the centre of mass."""
    found = shape_of(die)
    ideal, body = found.sharp.body, found.body
    faces_of: dict[int, list[int]] = {}
    for face, label in reading_of(ideal).results.items():
        # Soft edges keep every flat, but number the facets of a curve afresh.
        same = int((body.solid.normals @ ideal.solid.normals[face]).argmax())
        faces_of.setdefault(label, []).append(same)
    placed = ((_place_on(body, die.labels[label].value, faces), label) for label, faces in faces_of.items())
    places, faces_read = zip(*sorted(placed), strict=True)
    return RigidBody(die.name, body, _mass_of(die) if mass is None else mass, places, die, faces_read)


def engraved_mass(die: Die) -> Mass:
    """Return the mass of the die with its marks cut in, and with its load."""
    from dicelab.shapes.printing.assembly import die_mesh

    if shape_of(die).kind.is_opened:
        return _mass_of(die)
    engraved = die_mesh(die.made_fair(), engrave=True, lay_flat=False).triangles
    if die.load is None:
        return Mass.of_triangles(engraved / millimetres_per_unit(shape_of(die), die.making.size))
    blank = die_mesh(die.made_fair(), lay_flat=False).triangles
    # The solid wall follows a mark inwards, so what the mark takes away is infill.
    filled = die.load.infill / 100
    marks = [Weighed.of(engraved).times(filled), Weighed.of(blank).times(-filled)]
    return _in_own_units(die, together([weighed(die), *marks]))


def _convex_hull(points: Points) -> Polyhedron:
    from scipy.spatial import ConvexHull

    corners = ConvexHull(points, qhull_options="QJ").vertices
    if len(corners) > limits.MAX_HULL_VERTICES:
        raise LimitError(f"Its hull has over {limits.MAX_HULL_VERTICES:,} corners. Simplify the mesh.")
    if len(corners) > _MOST_EXACT_CORNERS:
        points = points[corners] + np.random.default_rng(0).uniform(-_ROUNDING, _ROUNDING, (len(corners), 3))
    return hull_of(points)


def flats_of(solid: Polyhedron) -> list[list[int]]:
    """Return faces that lie in one plane but for the rounding in the file, from the top down."""
    free, groups = np.ones(len(solid.normals), dtype=bool), []
    for face in np.argsort(-solid.areas)[: 10 * limits.MAX_FACES].tolist():
        if free[face]:
            alike = free & (solid.normals @ solid.normals[face] > np.cos(_SAME_PLANE))
            free &= ~alike
            groups.append([face, *(other for other in np.flatnonzero(alike).tolist() if other != face)])
    return sorted(group for group in groups if solid.areas[group].sum() > _LEAST_AREA * solid.areas.sum())


def _with_places(bare: RigidBody, groups: list[list[int]]) -> RigidBody:
    return replace(
        bare, places=tuple(_place_on(bare.body, n, group) for n, group in enumerate(groups, start=1))
    )


def _rim(bare: RigidBody, resting: list[list[int]]) -> list[list[int]]:
    """Return the curved side of a coin or a cylinder, which is one outcome."""
    solid = bare.body.solid
    if len(resting) != 2 or (axis := solid.normals[resting[0][0]]) @ solid.normals[resting[1][0]] > -0.999:
        return []
    around = np.flatnonzero(np.abs(solid.normals @ axis) < np.sin(2 * _SAME_PLANE))
    return [around.tolist()] if solid.areas[around].sum() > _LEAST_AREA * solid.areas.sum() else []


def _small(bare: RigidBody, resting: list[list[int]]) -> list[list[int]]:
    """Return the flats that are likely to be chamfers or cut tips, as they are small and stand high."""
    if len(resting) < 4:
        return []
    areas = np.array([bare.body.solid.areas[flat].sum() for flat in resting])
    heights = bare.heights[[flat[0] for flat in resting]]
    is_small = (areas < areas.max() / 2) & (heights > 1.005 * heights[areas.argmax()])
    return [resting[at] for at in np.flatnonzero(is_small)] if (~is_small).sum() >= 3 else []


def _has_hollow(vertices: Points, triangles: NDArray[np.intp]) -> bool:
    """Return whether a part of the mesh is wound inward, as the pocket for a ball is."""
    import trimesh
    from scipy.sparse.csgraph import connected_components

    edges = trimesh.Trimesh(vertices, triangles, process=False).edges_sparse
    _, parts = connected_components(edges, directed=False)
    return bool(np.bincount(parts[triangles[:, 0]], np.linalg.det(vertices[triangles])).min() < -_THINNEST)


def mesh_body(name: str, vertices: Points, triangles: NDArray[np.intp], holes_closed: int = 0) -> RigidBody:
    """Return a closed, consistently wound mesh as a body, with a place for each face on which it can rest."""
    from scipy.spatial import QhullError

    file_units = float(np.ptp(vertices, axis=0).max() / 2)
    vertices = (vertices - vertices.mean(axis=0)) / file_units
    if abs(volume := np.linalg.det(vertices[triangles]).sum() / 6) < _THINNEST:
        raise DiceError("It is flat: it encloses next to no volume.")
    mass = Mass.of_triangles(vertices[triangles])
    try:
        solid = _convex_hull(vertices - mass.centre)
        bare = RigidBody(name, Body.of(solid), mass._replace(centre=np.zeros(3)), ())
        flats = flats_of(solid)
        trial = _with_places(bare, flats)
        holds = trial.barriers * np.cos(_LEAST_TILT) > trial.heights
    except (QhullError, KeyError) as error:
        raise DiceError("Its hull could not be worked out. Export it again with fewer triangles.") from error
    resting = [flat for flat, stable in zip(flats, trial.is_stable, strict=True) if stable and holds[flat[0]]]
    curved = ~np.isin(np.arange(len(holds)), [face for flat in resting for face in flat])
    small = _small(bare, resting)
    resting = [flat for flat in resting if flat not in small] + small + _rim(bare, resting)
    if not 2 <= len(resting) <= limits.MAX_FACES:
        found = counted(len(resting), "flat face")
        raise DiceError(f"It has {found} to rest on, and a die needs 2 to {limits.MAX_FACES}.")
    outward = triangles[:, :: int(np.sign(volume))]
    is_hollow = _has_hollow(vertices, outward)
    mesh = OpenedMesh(vertices - mass.centre, outward, file_units, holes_closed, len(small), is_hollow)
    return _with_places(replace(bare, body=Body(solid, 0, curved), mesh=mesh), resting)
