"""What a die is thrown onto."""

from dataclasses import dataclass

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.text import listed


@dataclass(frozen=True)
class Surface:
    """`bounce` is the energetic coefficient of restitution, and `friction` Coulomb's.

    >>> Surface(0.5, 0.4).title
    'bounce 0.5, friction 0.4'
    """

    bounce: float
    friction: float
    name: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.bounce <= limits.MAX_BOUNCE:
            raise LimitError(f"The bounce must be from 0 to {limits.MAX_BOUNCE}.")
        if not limits.MIN_FRICTION <= self.friction <= limits.MAX_FRICTION:
            raise LimitError(f"The friction must be from {limits.MIN_FRICTION} to {limits.MAX_FRICTION:g}.")

    @property
    def title(self) -> str:
        return self.name or f"bounce {self.bounce:g}, friction {self.friction:g}"


# The table is fitted to measured throws. The other two are assumed.
SURFACES = {
    s.name: s for s in (Surface(0.45, 0.2, "table"), Surface(0.3, 0.6, "felt"), Surface(0.8, 0.2, "hard"))
}


def as_surface(surface: Surface | str) -> Surface:
    if isinstance(surface, Surface):
        return surface
    if surface not in SURFACES:
        raise DiceError(f"There is no surface {quoted(surface)}. Choose {listed(list(SURFACES), 'or')}.")
    return SURFACES[surface]
