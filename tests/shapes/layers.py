"""A resin printer's layers, worked out from a mesh's triangles without the product's slicing."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

# This is a quarter of a printer's pixel, in mm².
_SPECK = 0.025**2


def _outline(edges, numbers, height):
    """Return the starts and ends of a layer's sides as complex numbers, with the solid on their left.

    The third array has the number of each side's loop. `edges` has both ends of each triangle's edges in
    turn, and `numbers` is the same for an edge in both its triangles.
    """
    first, second = edges[:, 2] > height
    points, order = [], []
    for crossed in (np.flatnonzero(first & ~second), np.flatnonzero(second & ~first)):
        a, b = edges[:, :, crossed]
        x, y, _ = a + (b - a) * (height - a[2]) / (b - a)[2]
        points.append(x + 1j * y)
        order.append(np.argsort(numbers[crossed]))
    count = len(order[0])
    return *points, connected_components(coo_array((np.ones(count), tuple(order)), shape=(count, count)))[1]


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
    edges = np.array(mesh.vertices[mesh.edges].transpose(1, 2, 0), order="C"), mesh.edges_unique_inverse
    below, areas = _outline(*edges, heights[0])[:2], []
    for height in heights[1:]:
        starts, ends, loops = _outline(*edges, height)
        for loop, area in enumerate(np.bincount(loops, (starts.conj() * ends).imag / 2)):
            own = starts[loops == loop], ends[loops == loop]
            # A few points settle nearly every piece.
            middles = _just_inside(*own, 1)
            if area <= _SPECK or any(_is_inside(middles[start::16], *below).any() for start in range(16)):
                continue
            marks = np.concatenate([_just_inside(*own, 20), _just_inside(*below, 1)])
            for outline in (own, below, (starts, ends)):
                marks = marks[_is_inside(marks, *outline)]
            if not len(marks):
                areas.append(area)
        below = starts, ends
    return areas
