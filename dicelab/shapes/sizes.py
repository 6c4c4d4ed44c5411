"""The size at which a die starts: small enough to hold, and large enough for its marks to print."""

import math
from collections.abc import Sequence

import numpy as np

from dicelab.core.die import Label, Making
from dicelab.shapes.geometry import Points
from dicelab.shapes.shape import Shape

# All lengths are in mm. These shapes have about the sizes in which they are sold.
_AS_SOLD = {
    "disc": 24.0,
    "tetrahedron": 16.0,
    "cube": 16.0,
    "octahedron": 15.0,
    "trapezohedron:faces=10": 16.0,
    "dodecahedron": 18.0,
    "icosahedron": 20.0,
    "tetrakis-hexahedron": 22.0,
    "rhombic-triacontahedron": 24.0,
    "disdyakis-dodecahedron": 28.0,
    "trapezohedron:faces=50": 37.0,
    "deltoidal-hexecontahedron": 32.0,
    "bipyramid:faces=100": 55.0,
    "disdyakis-triacontahedron": 53.0,
}
# A die is wider than the first only for the sake of its marks, and never wider than the second.
_HANDY_WIDTH, _GREATEST_WIDTH = 32, 120
# The thinnest stroke of a digit in the usual font, against the digit's height.
_STROKE_SHARE = 0.125


def size_by_faces(faces: int) -> float:
    """Return the size that is usual for so many faces. Past a d20, they stay as large as a d20's."""
    if faces > 12:
        return float(round(max(20 * math.sqrt(faces / 20), 18)))
    return {8: 15.0, 12: 18.0}.get(faces, Making.size)


def _width(corners: Points) -> float:
    farthest = corners[np.linalg.norm(corners, axis=1).argmax()]
    return float(np.linalg.norm(corners - farthest, axis=1).max())


def _measured(usual: Shape, labels: Sequence[Label]) -> tuple[float, float]:
    """Return a shape's width against its size, and the size from which its marks print."""
    from dicelab.shapes.marks.fonts import typeface
    from dicelab.shapes.marks.layout import digit_height
    from dicelab.shapes.printing.mesh import PRINTABLE_STROKE_MM, millimetres_per_unit

    scale = millimetres_per_unit(usual, 1)
    stroke = _STROKE_SHARE * scale * digit_height(usual, labels, typeface(Making.font))
    return scale * _width(usual.body.solid.vertices), PRINTABLE_STROKE_MM / stroke


def _estimated(usual: Shape) -> tuple[float, float]:
    """Return the same for a solid of like faces, by rules that were fitted to the measured sizes."""
    solid, faces = usual.body.solid, usual.faces
    if usual.form:
        needed = max(0.6 * faces + 5, 18 if faces > 6 and None in usual.body.opposites else 0)
    else:
        # The faces narrow as they multiply. On the narrowest, the numbers are turned to run lengthwise.
        needed = max(min(0.8 * faces, 42), 0.58 * faces)
    return _width(solid.points) / float(np.ptp(solid.points @ solid.normals[0])), needed


def readable_size(found: Shape, labels: Sequence[Label]) -> float:
    """Return the starting size, or more if these labels are longer than the usual ones and need it."""
    return max(starting_size(found, labels), float(math.ceil(_measured(found.usual, labels)[1])))


def starting_size(found: Shape, labels: Sequence[Label]) -> float:
    """Return a die's first size, in whole millimetres. Its proportions and edges do not change it."""
    usual = found.usual
    if usual.id in _AS_SOLD:
        return _AS_SOLD[usual.id]
    # Measuring loads trimesh, for which naming a `dN` or an isohedron must not wait.
    is_estimated = usual.form or (usual.kind.is_two_ended and None not in usual.body.opposites)
    width, needed = _estimated(usual) if is_estimated else _measured(usual, labels)
    handy = min(size_by_faces(usual.faces), math.floor(_HANDY_WIDTH / width))
    return float(min(max(handy, math.ceil(round(needed, 6))), _GREATEST_WIDTH // width))
