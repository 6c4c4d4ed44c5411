"""The symmetries of a polyhedron, found from its vertices and faces alone."""

from functools import lru_cache

import numpy as np

from dicelab.shapes.polyhedron import TOLERANCE, Points, Polyhedron, unit

# A direction along no axis of symmetry: heights along it tell different points apart.
_PROBE = unit([0.3141592, 0.5772156, 0.7548776])


def _corner_frames(solid: Polyhedron) -> Points:
    """For each corner of each face, its previous, own and next vertex as rows, (C, 3, 3)."""
    corners = [(f[k - 2], f[k - 1], f[k]) for f in solid.faces for k in range(len(f))]
    return np.asarray(solid.vertices[np.array(corners)])


@lru_cache(maxsize=16)
def symmetries(solid: Polyhedron) -> Points:
    """Every rotation and reflection about the origin that takes the solid onto itself, (G, 3, 3).

    A symmetry is fixed by the corner to which it takes the first corner, so each corner is tried both
    ways round.
    """
    frames = _corner_frames(solid)
    frames = np.concatenate([frames, frames[:, ::-1]])
    grams = frames @ frames.transpose(0, 2, 1)
    congruent = frames[np.abs(grams - grams[0]).max(axis=(1, 2)) < TOLERANCE]
    maps = (np.linalg.inv(frames[0]) @ congruent).transpose(0, 2, 1)
    heights = np.sort((_PROBE @ maps) @ solid.vertices.T, axis=1)
    return np.asarray(maps[np.abs(heights - heights[0]).max(axis=1) < TOLERANCE])


def kinds(solid: Polyhedron, points: Points) -> int:
    """Into how many classes the solid's symmetries sort `points`: 1 if any can be taken to any other."""
    highest = np.sort(((_PROBE @ symmetries(solid)) @ points.T).max(axis=0))
    return 1 + int((np.diff(highest) > TOLERANCE).sum())
