"""A die as a triangle mesh in millimetres."""

from typing import TYPE_CHECKING

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import LimitError
from dicelab.shapes.dice import shape_of

if TYPE_CHECKING:
    import trimesh

DEFAULT_SIZE_MM = 16.0


def die_mesh(die: Die, size: float = DEFAULT_SIZE_MM) -> "trimesh.Trimesh":
    """The blank die, scaled so that the least height at which it rests is `size` millimetres."""
    if not limits.MIN_SIZE_MM <= size <= limits.MAX_SIZE_MM:
        raise LimitError(f"The size must be from {limits.MIN_SIZE_MM:g} to {limits.MAX_SIZE_MM:,g} mm.")
    solid = shape_of(die).solid
    return solid.scaled(size / solid.heights.min()).to_trimesh()
