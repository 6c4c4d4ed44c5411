"""Where each mark sits on its face: at one size for the whole die, and upright as makers put it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dicelab.shapes.facts import corner_angles
from dicelab.shapes.glyphs import Outline
from dicelab.shapes.polyhedron import Points, Polyhedron, unit

# The share of the largest size that would fit, which leaves a border inside the face's edges.
_FILL = 0.77
# A mark leaves its customary direction only if it can then be this much larger.
_WORTH_TURNING = 1.3
_GRID = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 33)] * 2), axis=-1).reshape(-1, 2)
_COMPASS = np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 48, endpoint=False)])


@dataclass(frozen=True, eq=False)
class Placement:
    """The point (x, y) of a mark's outline lies on `face` at `origin + x·right + y·up`."""

    face: int
    origin: Points
    right: Points
    up: Points


@dataclass(frozen=True, eq=False)
class _Fit:
    """The size that a mark can have at each of some `spots`, with its top towards `up`."""

    up: Points
    spots: Points
    sizes: Points

    def spot_for(self, size: float) -> Points:
        """The spot nearest the face's centre, among those where `size` fits with a border."""
        roomy = self.spots[self.sizes >= min(size / _FILL, self.sizes.max()) * 0.97]
        return np.asarray(roomy[np.round((roomy**2).sum(axis=1), 9).argmin()])


def _extremes(outlines: list[Outline]) -> Points:
    """A few points that reach as far in every direction as all the outlines together."""
    points = np.concatenate([contour for outline in outlines for contour in outline] or [_COMPASS / 2])
    return np.asarray(points[np.unique((_COMPASS @ points.T).argmax(axis=1))])


def _inward_normals(polygon: Points) -> Points:
    x, y = (np.roll(polygon, -1, axis=0) - polygon).T
    return unit(np.column_stack([-y, x]))


def _directions(polygon: Points) -> list[Points]:
    """Where a mark's top may point, the customary way first: along a mirror line to the sharpest corner."""
    angles = np.round(corner_angles(polygon), 6)
    lengths = np.round(np.linalg.norm(np.roll(polygon, -1, axis=0) - polygon, axis=1), 6)
    off_edges = list(_inward_normals(polygon)[np.argsort(-lengths, kind="stable")])
    on_mirror = (lengths == np.roll(lengths, 1)) & (np.roll(angles, 1) == np.roll(angles, -1))
    corners = [i for i in np.argsort(angles, kind="stable") if on_mirror[i]]
    is_rhombus = len(polygon) == 4 and len(corners) == 4
    if not corners or (is_rhombus and np.ptp(angles) == 0):
        return off_edges
    x, y = unit(polygon[corners[-1 if is_rhombus else 0]])
    return [np.array([x, y]), np.array([-y, x])]


def _fit(polygon: Points, up: Points, extremes: Points) -> _Fit:
    axes = np.array([(up[1], -up[0]), up])
    upright = polygon @ axes.T
    outward = -_inward_normals(upright)
    spots = _GRID * np.ptp(upright, axis=0)
    room = (outward * upright).sum(axis=1) - spots @ outward.T
    # Mirrored too, so that a mark with a full stop stays on the face's centre line.
    reach = (np.concatenate([extremes, extremes * (-1, 1)]) @ outward.T).max(axis=0)
    return _Fit(up, spots @ axes, (room / np.maximum(reach, 1e-3)).min(axis=1))


@lru_cache(maxsize=512)
def _best_fit(polygon_bytes: bytes, extremes_bytes: bytes) -> _Fit:
    """Keyed by bytes, so that congruent faces are worked out once."""
    polygon, extremes = (np.frombuffer(data).reshape(-1, 2) for data in (polygon_bytes, extremes_bytes))
    fits = [_fit(polygon, up, extremes) for up in _directions(polygon)]
    largest = max(fit.sizes.max() for fit in fits)
    return next(fit for fit in fits if fit.sizes.max() * _WORTH_TURNING >= largest)


def place_marks(solid: Polyhedron, outlines: list[Outline]) -> tuple[Placement, ...]:
    """A placement for each face, with room for any of the outlines."""
    extremes = _extremes(outlines).tobytes()
    first = unit(solid.vertices[[face[0] for face in solid.faces]] - solid.centres)
    planes = np.stack([first, np.cross(solid.normals, first)], axis=1)
    fits = [
        _best_fit(
            (np.round((solid.corners(face) - solid.centres[face]) @ plane.T, 9) + 0.0).tobytes(), extremes
        )
        for face, plane in enumerate(planes)
    ]
    size = _FILL * min(fit.sizes.max() for fit in fits)
    return tuple(
        Placement(
            face,
            origin=solid.centres[face] + fit.spot_for(size) @ plane,
            right=size * np.array([fit.up[1], -fit.up[0]]) @ plane,
            up=size * fit.up @ plane,
        )
        for face, (fit, plane) in enumerate(zip(fits, planes, strict=True))
    )
