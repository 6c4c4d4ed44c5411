"""The symmetry groups whose images of one plane can enclose a solid.

Each lies within a group of three mirrors, which cut the sphere into like triangles. Going from one triangle
to another only turns or reflects the solid, so one triangle is a map of all that a group can make.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from dicelab.core import limits
from dicelab.shapes.geometry.polyhedron import TOLERANCE, Points, distinct, reading_order, turn, unit
from dicelab.shapes.solids.uniform import MIRRORS, reflection_group

POLYHEDRAL = ("T", "Td", "Th", "O", "Oh", "I", "Ih")
DIHEDRAL = ("Dn", "Dnh", "Dnd")
MOST_TURNS = limits.MAX_FACES // 2
GROUP_NAMES = POLYHEDRAL + tuple(
    series.replace("n", str(n)) for n in range(2, MOST_TURNS + 1) for series in DIHEDRAL
)


def direction(lat: float, lon: float) -> Points:
    """The unit vector at a latitude and a longitude, in degrees."""
    up, round_z = np.radians([lat, lon])
    return np.array([np.cos(up) * np.cos(round_z), np.cos(up) * np.sin(round_z), np.sin(up)])


def lat_lon(point: Points) -> dict[str, float]:
    """To a thousandth of a degree, which is near enough to find a special point again."""
    x, y, z = np.round(point, 12) + 0.0
    lat, lon = np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]).tolist()
    return {"lat": round(lat, 3) + 0.0, "lon": round(lon, 3) + 0.0}


@dataclass(frozen=True, eq=False)
class Group:
    """`maps` (G, 3, 3) are its own symmetries, and `wider` those of the three mirrors.

    `sides` are the mirrors' normals, which point into the triangle. `p` says which mirrors they are: a cube's
    (4), an icosahedron's (5), or a prism's (0). `turns` is the n of a dihedral group, or 0.
    """

    name: str
    maps: Points
    wider: Points
    sides: Points
    p: int
    turns: int = 0

    @property
    def series(self) -> str:
        """`Dnh` for `D5h`."""
        return self.name.replace(str(self.turns), "n")

    @cached_property
    def corners(self) -> Points:
        """Each lies opposite the side of the same index."""
        return unit(np.linalg.inv(self.sides).T)

    def point_at(self, distances: ArrayLike) -> Points:
        """The point whose distances from the three sides are in these proportions."""
        return unit(np.linalg.solve(self.sides, np.asarray(distances, dtype=float)))

    def folding(self, point: Points) -> Points:
        """A rotation or reflection that takes the point into the triangle."""
        return np.asarray(self.wider[np.round(self.wider @ point @ self.corners.sum(axis=0), 13).argmax()])

    def images(self, point: Points) -> Points:
        """All the different images of a point, in `reading_order`."""
        found = distinct(self.maps @ point)
        return found[reading_order(found)]

    def _keeping(self, points: Points) -> Points:
        moves = np.abs(self.maps @ points.T - points.T).max(axis=(1, 2))
        return np.asarray(self.maps[moves < TOLERANCE])

    @cached_property
    def mirrors(self) -> tuple[bool, ...]:
        """For each side of the triangle, whether the group itself reflects in it."""
        return tuple(len(self._keeping(np.delete(self.corners, side, axis=0))) > 1 for side in range(3))

    @cached_property
    def axis_orders(self) -> tuple[int, ...]:
        """For each corner of the triangle, how many of the group's rotations keep it in place."""
        return tuple(int((np.linalg.det(self._keeping(corner[None])) > 0).sum()) for corner in self.corners)


def _rotations(maps: Points) -> Points:
    return np.asarray(maps[np.linalg.det(maps) > 0])


def _with(maps: Points, another: Points) -> Points:
    return np.concatenate([maps, maps @ another])


def _dihedral(n: int, series: str) -> Points:
    about_z = np.array([turn((0, 0, 2 * np.pi * step / n)) for step in range(n)])
    rotations, level_mirror = _with(about_z, np.diag([1.0, -1, -1])), np.diag([1.0, 1, -1])
    if series == "Dn":
        return rotations
    return _with(rotations, level_mirror if series == "Dnh" else turn((0, 0, np.pi / n)) @ level_mirror)


@lru_cache(maxsize=32)
def group_named(name: str) -> Group:
    """One of `GROUP_NAMES`. z is its main axis, and x a two-fold or four-fold one."""
    if name in POLYHEDRAL:
        full = reflection_group({"T": 3, "O": 4, "I": 5}[name[0]])
        maps = {"": _rotations(full), "d": full, "h": _with(_rotations(full), -np.eye(3))}[name[1:]]
        p = 5 if name[0] == "I" else 4
        return Group(name, maps, reflection_group(p), MIRRORS[p], p)
    n = int(name.strip("Dhd"))
    maps = _dihedral(n, name.replace(str(n), "n"))
    if name in ("D2", "D2h"):
        # Their three axes are alike, as a cube's are.
        return Group(name, maps, reflection_group(4), MIRRORS[4], 4, n)
    wedge = np.pi / (2 * n)
    sides = np.array([(0, 0, 1), (np.sin(wedge), -np.cos(wedge), 0), (0, 1, 0)])
    return Group(name, maps, _dihedral(2 * n, "Dnh"), sides, 0, n)
