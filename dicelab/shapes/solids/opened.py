"""The outside of a mesh that the user opened, as planes, so that its die needs no other file."""

import numpy as np
from numpy.typing import ArrayLike

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.shapes.body import Body
from dicelab.shapes.geometry import Points, Polyhedron, cut_out
from dicelab.shapes.parameters import Parameter

_CUBE = "0/0/1/1/1/0/0/1/0/1/0/1/0/-1/0/1/-1/0/0/1/0/0/-1/1"
_CUBES_MASS = "8/0/0/0/0.6666666667/0/0/0/0.6666666667/0/0/0/0.6666666667"
_LARGEST, _MOST_PLANES = 1000, 3000


def _list(name: str, meaning: str, default: str) -> Parameter:
    return Parameter(name, meaning, default, -_LARGEST, _LARGEST, optional=not default, is_list=True)


PARAMETERS = (
    Parameter("faces", "The number of numbered faces", 6, 2, limits.MAX_FACES),
    Parameter("form", "What lies between the faces", "edges", choices=("edges", "ball", "rim")),
    _list("planes", "The normal and the offset of each face of the sharp solid, by which it is read", _CUBE),
    _list("skin", "The same for the true outside, where that differs, with the same faces first", ""),
    _list("mass", "The volume, the centre of mass, and the inertia about that for a mass of 1", _CUBES_MASS),
)


def listing(numbers: ArrayLike) -> str:
    """Return numbers as the setting of a list."""
    return "/".join(f"{number + 0.0:.13g}" for number in np.ravel(numbers).round(10).tolist())


def mass_in(mass: str) -> tuple[float, Points, Points]:
    """Return the volume, the centre of mass and the inertia that the setting lists."""
    numbers = np.array(mass.split("/") if mass else [], dtype=float)
    if len(numbers) != 13 or numbers[0] <= 0 or np.linalg.eigvalsh(numbers[4:].reshape(3, 3)).min() <= 0:
        raise DiceError("The mass of this opened solid is damaged.")
    return float(numbers[0]), numbers[1:4], numbers[4:].reshape(3, 3)


def _solid(planes: str, faces: int) -> Polyhedron:
    from scipy.spatial import QhullError

    damage = DiceError("The planes of this opened solid are damaged: they make no solid with its faces.")
    numbers = np.array(planes.split("/") if planes else [], dtype=float)
    if len(numbers) % 4 or not 4 <= len(numbers) // 4 <= _MOST_PLANES:
        raise damage
    normals, offsets = numbers.reshape(-1, 4)[:, :3], numbers[3::4]
    try:
        with np.errstate(divide="raise", invalid="raise"):
            solid, kept = cut_out(normals, offsets)
    except (QhullError, FloatingPointError) as error:
        raise damage from error
    is_closed = offsets.min() > 0 and solid.gauge(solid.points).max() < 1.001
    if not is_closed or kept[:faces].tolist() != list(range(faces)):
        raise damage
    return solid


def opened(faces: int, form: str, planes: str, skin: str, mass: str) -> Body:
    """Return the true outside, or without a `skin` the sharp solid. A rim is the third of three faces."""
    mass_in(mass)
    has_rim = form == "rim"
    if has_rim and faces != 3:
        raise DiceError("An opened solid with a rim has 3 faces.")
    sharp = _solid(planes, faces)
    solid = _solid(skin, faces) if skin else sharp
    flats = 2 if has_rim else faces if skin else len(sharp.normals)
    outline = sharp if skin or form == "ball" else None
    return Body(solid, faces, np.arange(len(solid.normals)) >= flats, outline, has_rim)
