"""Which number goes on which face."""

import numpy as np

from dicelab.core.die import Label
from dicelab.shapes.catalogue import Shape
from dicelab.shapes.polyhedron import Polyhedron

_UPSIDE_DOWN = str.maketrans("69", "96")


def mark_for(value: int, values: set[int]) -> str:
    """The value as printed. 6, 9, and any number that reads as another when upside down get a full stop."""
    text = str(value)
    turned = text[::-1].translate(_UPSIDE_DOWN)
    readable = set(text) <= set("01689") and not turned.startswith("0")
    ambiguous = text in ("6", "9") or (readable and turned != text and int(turned) in values)
    return f"{text}." if ambiguous else text


def spread_out(solid: Polyhedron) -> list[int]:
    """1 to N, with a constant sum on opposite faces and no cluster of high or low numbers.

    The extremes go first, each to the free face with the fewest like numbers near it.
    """
    count = len(solid.faces)
    nearness = np.exp((solid.normals @ solid.normals.T - 1) * count / 6)
    values = np.zeros(count, dtype=int)
    highness = np.zeros(count)

    def place(value: int, face: int | None = None) -> int:
        excess = value - (count + 1) / 2
        if face is None:
            # Rounded, so that faces that tie by symmetry tie on every machine.
            face = int(np.where(values == 0, np.round(highness * excess, 6), np.inf).argmin())
        values[face] = value
        highness[:] += nearness[face] * excess
        return face

    for low in range(1, count // 2 + 1):
        place(low, solid.opposites[place(count + 1 - low)])
    return [int(value) or (count + 1) // 2 for value in values]


def _western_d6(solid: Polyhedron) -> list[int]:
    """Opposites sum to 7, and 1, 2 and 3 run anticlockwise round their corner."""
    values = spread_out(solid)
    if np.linalg.det(solid.normals[[values.index(value) for value in (1, 2, 3)]]) < 0:
        return [7 - value for value in values]
    return values


def _shop_d10(solid: Polyhedron) -> tuple[Label, ...]:
    """Odd digits round one point and even ones round the other. Opposites sum to 9, and 0 counts as 10."""
    digits = [1, 7, 3, 5, 9, 0, 0, 0, 0, 0]
    for face, opposite in enumerate(solid.opposites[:5]):
        digits[opposite or 0] = 9 - digits[face]
    return tuple(Label(digit or 10, mark_for(digit, set(digits))) for digit in digits)


def labelled(values: list[int]) -> tuple[Label, ...]:
    present = set(values)
    return tuple(Label(value, mark_for(value, present)) for value in values)


def standard_labels(shape: Shape) -> tuple[Label, ...]:
    if shape.id == "trapezohedron:faces=10":
        return _shop_d10(shape.solid)
    return labelled(_western_d6(shape.solid) if shape.id == "cube" else spread_out(shape.solid))


def repeated_labels(shape: Shape, sides: int) -> tuple[Label, ...]:
    """1 to `sides`, each on equally many faces. Doubled numbers lie opposite their twins."""
    values = spread_out(shape.solid)
    if len(values) == 2 * sides:
        return labelled([min(value, len(values) + 1 - value) for value in values])
    return labelled([(value - 1) % sides + 1 for value in values])
