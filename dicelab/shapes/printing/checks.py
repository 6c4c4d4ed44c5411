"""The test that a mesh must pass before it is written."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.core.errors import DiceError
from dicelab.core.text import counted
from dicelab.shapes.polyhedron import Points


class Triangles(NamedTuple):
    vertices: Points
    faces: NDArray[np.intp]

    def _volumes(self) -> Points:
        a, b, c = self.vertices[self.faces.T]
        return np.asarray(np.einsum("ij,ij->i", a, np.cross(b, c)) / 6)

    @property
    def volume(self) -> float:
        return float(self._volumes().sum())

    @property
    def centre_of_mass(self) -> Points:
        volumes = self._volumes()
        return np.asarray(volumes @ self.vertices[self.faces].sum(axis=1) / (4 * volumes.sum()))


def _as_a_slicer_sees_it(mesh: Triangles) -> Triangles:
    """STL keeps single-precision corners and no connections, so corners that round alike become one."""
    rounded = np.ascontiguousarray(mesh.vertices, dtype=np.float32) + np.float32(0)
    _, first, merged = np.unique(rounded.view("V12").ravel(), return_index=True, return_inverse=True)
    faces = merged[mesh.faces]
    return Triangles(rounded[first].astype(float), faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)])


def _fault(mesh: Triangles) -> str:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(mesh.vertices)
    starts, ends = mesh.faces.ravel(), np.roll(mesh.faces, -1, axis=1).ravel()
    forward, backward = np.sort(starts * count + ends), np.sort(ends * count + starts)
    if (forward[1:] == forward[:-1]).any():
        return "its triangles do not wind consistently"
    if (forward != backward).any():
        return "it is not watertight"
    bodies = connected_components(coo_array((np.ones(len(starts)), (starts, ends)), shape=(count, count)))[0]
    if bodies != 1:
        return f"it is in {bodies} pieces"
    # Euler's formula: V − E + F = 2 − 2·genus.
    if tunnels := (2 - count + len(mesh.faces) // 2) // 2:
        return f"it has {counted(tunnels, 'tunnel')}"
    return "" if mesh.volume > 0 else "it is inside out"


def check_solid(mesh: Triangles) -> Triangles:
    """The mesh as a file will hold it, if that is one watertight body, wound outward, with no tunnels."""
    stored = _as_a_slicer_sees_it(mesh)
    if fault := _fault(stored):
        raise DiceError(f"The mesh would not print, as {fault}. Try a slightly different size, edge or font.")
    return stored
