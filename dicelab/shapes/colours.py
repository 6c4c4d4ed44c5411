"""The colours of a die's body and marks, which its pictures and its two-colour print share."""

from typing import NamedTuple

from dicelab.core.die import Die
from dicelab.shapes.bias import shave_of
from dicelab.shapes.dice import shape_of

PALE_INK, DARK_INK = "#ffffff", "#141a24"
_PALEST_FOR_PALE_INK = 146


class Colours(NamedTuple):
    body: str
    ink: str


PRESETS = {
    "Blue": Colours("#2c6ede", PALE_INK),
    "Red": Colours("#cc2f3b", PALE_INK),
    "Green": Colours("#178a58", PALE_INK),
    "Teal": Colours("#13889a", PALE_INK),
    "Violet": Colours("#7350d0", PALE_INK),
    "Plum": Colours("#a83a86", PALE_INK),
    "Copper": Colours("#c4601e", PALE_INK),
    "Gold": Colours("#ecbc48", "#5a3c08"),
    "Ivory": Colours("#f4ecd8", DARK_INK),
    "Slate": Colours("#5d6e88", PALE_INK),
    "Black and gold": Colours("#2b2d35", "#f0c75a"),
}


def channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def is_pale(red: float, green: float, blue: float) -> bool:
    return 0.3 * red + 0.59 * green + 0.11 * blue > _PALEST_FOR_PALE_INK


def colours_of(die: Die) -> Colours:
    """Return the die's own colours, or else its shape's usual body, and an ink that shows on the body."""
    usual, making = PRESETS[shape_of(shave_of(die).whole).kind.colour], die.making
    if making.body is None:
        return Colours(usual.body, making.ink or usual.ink)
    return Colours(making.body, making.ink or (DARK_INK if is_pale(*channels(making.body)) else PALE_INK))
