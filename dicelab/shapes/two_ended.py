"""Dice with a point at each end of the z axis. Every vertex lies on the unit sphere, so they roll well."""

import numpy as np

from dicelab.shapes.polyhedron import Points, Polyhedron

_POLES = np.array([(0.0, 0.0, 1.0), (0.0, 0.0, -1.0)])


def ring(count: int, radius: float, z: float, phase: float = 0.0) -> Points:
    """`count` points evenly round the z axis, turned by `phase` steps."""
    angles = 2 * np.pi * (np.arange(count) + phase) / count
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full(count, z)])


def _between_poles(upper: Points, lower: Points, belt: Points) -> Polyhedron:
    """Each pole has a face through each pair of neighbours in its ring."""
    top, bottom = upper - _POLES[0], lower - _POLES[1]
    normals = [np.cross(top, np.roll(top, -1, axis=0)), np.cross(np.roll(bottom, -1, axis=0), bottom)]
    return Polyhedron.from_normals(np.concatenate([_POLES, belt]), np.concatenate(normals))


def bipyramid(faces: int) -> Polyhedron:
    equator = ring(faces // 2, 1.0, 0.0)
    return _between_poles(equator, equator, equator)


def trapezohedron(faces: int) -> Polyhedron:
    half = faces // 2
    # The one height of the zigzag at which each kite is flat.
    zigzag = np.tan(np.pi / faces) ** 2
    radius = np.sqrt(1 - zigzag**2)
    upper, lower = ring(half, radius, zigzag), ring(half, radius, -zigzag, phase=0.5)
    return _between_poles(upper, lower, np.concatenate([upper, lower]))
