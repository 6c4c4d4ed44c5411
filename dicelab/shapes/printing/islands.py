"""The spots at which a resin print would begin in mid-air, and the posts that hold them, in mm.

On a face that looks down, each corner of a mark that points down is such an island. Sloping the mark's walls
would mend it only if they ran level with the bed, 53° from upright on a d20, which fills in the strokes.
"""

import math
from collections import defaultdict

import numpy as np
import trimesh
from manifold3d import Manifold, OpType
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dicelab.core.errors import LimitError
from dicelab.shapes.geometry import Points, Polyhedron, unit
from dicelab.shapes.printing.engraving import as_manifold

LAYER_MM = 0.05
# A speck under this area, a quarter of a pixel of 0.05 mm, is too faintly lit to harden.
_SPECK = LAYER_MM**2 / 4
# Heights that differ by less are level, since single precision cannot tell them apart.
_LEVEL = 2e-5
# These are radii: a post tapers to its knee, from which a tip leans in to touch the face.
_FOOT, _KNEE, _TIP = 0.6, 0.4, 0.15
_FOOT_PER_HEIGHT = 1 / 40
_TIP_LENGTH, _TIP_BITE = 1.8, 0.03
_MOST_SPOTS = 1000
_RING = np.array([(np.cos(a), np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 8, endpoint=False) + 0.3])
_UP = np.array([0.0, 0.0, 1.0])


def _hanging_spots(mesh: trimesh.Trimesh) -> Points:
    """Return each corner with air under it and no edge that leads down. A level run gives its middle."""
    corners, edges = np.asarray(mesh.vertices), np.asarray(mesh.edges)
    drops = corners[edges[:, 0], 2] - corners[edges[:, 1], 2]
    level = edges[np.abs(drops) <= _LEVEL]
    runs = connected_components(coo_array((np.ones(len(level)), level.T), shape=(len(corners),) * 2))[1]
    is_on_bed = corners[:, 2] < corners[:, 2].min() + LAYER_MM / 2
    points = []
    for run in np.setdiff1d(runs, [*runs[edges[drops > _LEVEL, 0]], *runs[is_on_bed]]):
        own = corners[runs == run]
        choices = np.vstack([own, corners[level[runs[level[:, 0]] == run]].mean(axis=1)])
        points.append(choices[np.linalg.norm(choices - own.mean(axis=0), axis=1).argmin()])
    lowest = np.array(points).reshape(-1, 3)
    # No edge leads down from the bottom of a hollow either.
    windings = as_manifold(mesh).winding_number(lowest - 10 * _LEVEL * _UP)
    return np.asarray(lowest[np.equal(windings, 0)])


def count_islands(mesh: trimesh.Trimesh) -> int:
    """Return how many pieces of the printer's layers have nothing of the layer before under them.

    A piece can only begin at a spot that hangs, so the layers between those need not be sliced.
    """
    solid, first = as_manifold(mesh), mesh.bounds[0, 2] + LAYER_MM / 2
    count = 0
    for height in first + LAYER_MM * np.unique(np.ceil((_hanging_spots(mesh)[:, 2] - first) / LAYER_MM)):
        below = solid.slice(height - LAYER_MM)
        pieces = solid.slice(height).decompose()
        count += sum(piece.area() > _SPECK and (piece ^ below).is_empty() for piece in pieces)
    return count


def _tip(spot: Points, normal: Points, root: Points) -> Manifold:
    """Return the branch from a point inside a post to a spot on a face."""
    across = unit(np.cross(_UP, normal + 1e-9 * _RING[0]))
    uphill = np.cross(normal, across)
    # It sits mostly on the face, and so leaves the cut beneath the spot open.
    touch = spot + _TIP * (_RING[:, :2] + (0, 0.5)) @ np.array([across, uphill]) - _TIP_BITE * normal
    # It starts inside the post, so that no two faces lie in one plane.
    return Manifold.hull_points(np.vstack([touch, root + 0.9 * _KNEE * _RING - 0.1 * _UP]))


def _post(knee: Points, ground: float) -> Manifold:
    foot = np.array([*knee[:2], ground]) + max(_FOOT, _FOOT_PER_HEIGHT * knee[2]) * _RING
    return Manifold.hull_points(np.vstack([foot, knee + _KNEE * _RING]))


def posts(mesh: trimesh.Trimesh, die: Polyhedron, placing: Points, ground: float) -> Manifold:
    """Return posts that hold each spot of the mesh that hangs, however thin the layers are.

    `die` is the unmarked solid, which stands in the mesh by the transform `placing`. It is convex, so a post
    that goes down from in front of a face meets no other.
    """
    spots = _hanging_spots(mesh)
    if len(spots) > _MOST_SPOTS:
        raise LimitError(
            f"The marks have {len(spots):,} islands, and posts can hold {_MOST_SPOTS:,}. "
            "Use a simpler logo or font, or leave the fins out."
        )
    spots = spots[np.argsort(-spots[:, 2], kind="stable")]
    normals = die.normals @ placing[:3, :3].T
    faces = ((spots - placing[:3, 3]) @ normals.T - die.offsets).argmax(axis=1)
    parts, knees = [], defaultdict[int, list[Points]](list)
    for spot, face in zip(spots, faces, strict=True):
        root = spot + _TIP_LENGTH * unit(normals[face] - _UP)
        gaps = [math.dist(knee[:2], root[:2]) for knee in knees[face]]
        # Posts that stood any closer would fuse into a wall, so the taller one gets a branch.
        if (gap := min(gaps, default=math.inf)) < 2 * _FOOT:
            root = np.array([*knees[face][gaps.index(gap)][:2], root[2] - gap])
        else:
            knees[face].append(root)
            parts.append(_post(root, ground))
        parts.append(_tip(spot, normals[face], root))
    return Manifold.batch_boolean(parts, OpType.Add)
