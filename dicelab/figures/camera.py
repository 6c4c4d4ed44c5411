"""From a die's own axes to the picture. The viewer looks down the z axis at a solid of radius 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dicelab.shapes.polyhedron import Points, Polyhedron

_DISTANCE = 6.0
_EYE = np.array([0.0, 0.0, _DISTANCE])


def turn(vector: ArrayLike) -> Points:
    """The rotation about `vector` by its length in radians (Rodrigues' formula)."""
    angle = float(np.linalg.norm(np.asarray(vector)))
    cross = np.cross(np.eye(3), np.asarray(vector) / (angle or 1))
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


@dataclass(frozen=True, eq=False)
class Camera:
    """`centre` is where the origin lands in the picture, and `scale` how many pixels make one unit there."""

    rotation: Points
    centre: tuple[float, float]
    scale: float

    def homogeneous(self, vectors: Points, is_point: ArrayLike = 1) -> Points:
        """Picture coordinates (x·w, y·w, w) of points, or of directions where `is_point` is 0."""
        x, y, z = np.moveaxis(vectors @ self.rotation.T, -1, 0)
        w = np.asarray(is_point) - z / _DISTANCE
        return np.stack(
            [self.centre[0] * w + self.scale * x, self.centre[1] * w - self.scale * y, w], axis=-1
        )

    def project(self, points: Points) -> Points:
        projected = self.homogeneous(points)
        return projected[..., :2] / projected[..., 2:]

    def sees(self, solid: Polyhedron) -> NDArray[np.bool_]:
        """Which faces are turned towards the viewer."""
        return np.asarray(solid.normals @ (_EYE @ self.rotation) > solid.offsets + 1e-4)

    def face_at(self, solid: Polyhedron, x: float, y: float) -> int | None:
        """The face under a point of the picture: the last whose plane the ray crosses on its way in."""
        target = np.array([x - self.centre[0], self.centre[1] - y, 0]) / self.scale
        eye, direction = _EYE @ self.rotation, (target - _EYE) @ self.rotation
        slopes = solid.normals @ direction
        slopes[slopes == 0] = 1e-12
        distances = (solid.offsets - solid.normals @ eye) / slopes
        entries = np.where(slopes < 0, distances, -np.inf)
        return int(entries.argmax()) if entries.max() <= distances[slopes > 0].min() else None
