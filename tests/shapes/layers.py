"""A resin printer's layers, worked out from a mesh's triangles without the product's slicing."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

# This is a quarter of a printer's pixel, in mm².
_SPECK = 0.025**2


def _outline(mesh, height):
    """Return the starts and ends of a layer's sides as complex numbers, with the solid on their left.

    The third array has the number of each side's loop.
    """
    is_above = (mesh.vertices[:, 2] > height)[mesh.faces]
    following = np.roll(is_above, -1, axis=1)
    points, edges = [], []
    for is_crossed in ((is_above & ~following).ravel(), (~is_above & following).ravel()):
        a, b = mesh.vertices[mesh.edges[is_crossed]].transpose(1, 0, 2)
        points.append((a + (b - a) * (height - a[:, 2:]) / (b - a)[:, 2:]) @ (1, 1j, 0))
        edges.append(mesh.edges_unique_inverse[is_crossed])
    count = len(edges[0])
    order = np.argsort(edges[0]), np.argsort(edges[1])
    return *points, connected_components(coo_array((np.ones(count), order), shape=(count, count)))[1]


def _is_inside(points, starts, ends):
    turns = np.angle((ends - points[:, None]) * (starts - points[:, None]).conj())
    return turns.sum(axis=1) > np.pi


def _just_inside(starts, ends, count):
    """Return so many points along each side, a hair inside the solid."""
    along = (np.arange(count)[:, None] + 0.5) / count
    return (starts + along * (ends - starts) + 1e-6j * np.exp(1j * np.angle(ends - starts))).ravel()


def island_areas(mesh, layer=0.05):
    """Return the area, in mm², of each piece of a layer that has none of the layer before under it."""
    heights = np.arange(mesh.bounds[0, 2] + layer / 2, mesh.bounds[1, 2], layer)
    below, areas = _outline(mesh, heights[0])[:2], []
    for height in heights[1:]:
        starts, ends, loops = _outline(mesh, height)
        for loop, area in enumerate(np.bincount(loops, (starts.conj() * ends).imag / 2)):
            own = starts[loops == loop], ends[loops == loop]
            if area <= _SPECK or _is_inside(_just_inside(*own, 1)[:3], *below).any():
                continue
            marks = np.concatenate([_just_inside(*own, 20), _just_inside(*below, 1)])
            for outline in (own, below, (starts, ends)):
                marks = marks[_is_inside(marks, *outline)]
            if not len(marks):
                areas.append(area)
        below = starts, ends
    return areas
