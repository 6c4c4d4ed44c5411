"""Dice by name: `d20`, `cube` or `bipyramid:faces=16`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.shapes.catalogue import KINDS, Shape, shape
from dicelab.shapes.numbering import repeated_labels, standard_labels

FACE_DOUBLED = "face-doubled"

_USUAL_SOLIDS = {
    4: "tetrahedron",
    6: "cube",
    8: "octahedron",
    12: "dodecahedron",
    20: "icosahedron",
    24: "tetrakis-hexahedron",
    30: "rhombic-triacontahedron",
    48: "disdyakis-dodecahedron",
    60: "deltoidal-hexecontahedron",
    120: "disdyakis-triacontahedron",
}
_EXAMPLES = (
    *(f"trapezohedron:faces={faces}" for faces in (10, 14, 18, 50)),
    *(f"bipyramid:faces={faces}" for faces in (16, 32, 100)),
    *(f"d{sides}" for sides in (2, 3, 5, 7)),
)


@dataclass(frozen=True)
class Entry:
    """A line of the catalogue. `id` is a name that `standard_die` takes."""

    id: str
    family: str
    outcomes: int
    title: str


def _usual_shape(faces: int) -> Shape:
    # Only these halves put a face on top: an odd number of kites, or an even number of triangles.
    two_ended = "trapezohedron" if faces // 2 % 2 else "bipyramid"
    return shape(_USUAL_SOLIDS.get(faces, f"{two_ended}:faces={faces}"))


def _has_usual_die(sides: int) -> bool:
    return sides > 1 and sides * (1 + sides % 2) <= limits.MAX_FACES


def _shape_and_sides(name: str) -> tuple[Shape, int]:
    match = re.fullmatch(r"d([0-9]{1,30})", name.strip().lower())
    if not match:
        return shape(name), shape(name).outcomes
    sides = int(match[1])
    if not _has_usual_die(sides):
        raise LimitError(
            f"There is no {quoted(name)}. A die has 2 to {limits.MAX_FACES // 2} sides, "
            f"or an even number up to {limits.MAX_FACES}."
        )
    return _usual_shape(6 if sides == 2 else sides * (1 + sides % 2)), sides


@lru_cache(maxsize=256)
def standard_die(name: str) -> Die:
    """The fair die that `dN` or a shape's name stands for."""
    found, sides = _shape_and_sides(name)
    return Die.ideal(
        found.id, standard_labels(found) if sides == found.outcomes else repeated_labels(found, sides)
    )


def shape_of(die: Die) -> Shape:
    """The die's shape, checked to have a face for every label."""
    found = shape(die.shape)
    if found.outcomes != len(die.labels):
        raise DiceError(f"A {found.id} has {found.outcomes} faces, not {len(die.labels)}.")
    return found


def _entry(found: Shape, sides: int) -> Entry:
    if sides < found.outcomes:
        return Entry(f"d{sides}", FACE_DOUBLED, sides, f"{found.kind.title} with {sides} values")
    return Entry(found.id, found.kind.family, sides, found.kind.title)


def entry_for(die: Die) -> Entry:
    """The catalogue's line for a die's shape and number of values."""
    return _entry(shape_of(die), die.sides)


def catalogue(sides: int | None = None) -> list[Entry]:
    """Every single solid and the common members of the endless families; or all dice with `sides` sides."""
    names = [kind.name for kind in KINDS.values() if not kind.parameters]
    if sides is None:
        names += _EXAMPLES
    else:
        if sides % 2 == 0 and 6 <= sides <= limits.MAX_FACES:
            names += [f"trapezohedron:faces={sides}", f"bipyramid:faces={sides}"]
        if _has_usual_die(sides):
            names.append(f"d{sides}")
    entries = dict.fromkeys(_entry(*_shape_and_sides(name)) for name in names)
    return [entry for entry in entries if sides in (None, entry.outcomes)]
