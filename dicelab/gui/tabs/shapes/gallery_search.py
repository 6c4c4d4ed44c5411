"""Which dice the gallery lists: the everyday ones, and those that fit the words of a search."""

import re
from functools import lru_cache

from dicelab.core import limits
from dicelab.core.errors import DiceError, quoted
from dicelab.shapes.catalogue import Shape
from dicelab.shapes.dice import CatalogueEntry, catalogue, entry_for, listed_as, shape_of, standard_die
from dicelab.shapes.facts import polygon_name
from dicelab.shapes.lessons.background import family_title

_EVERYDAY = ("d4", "d6", "d8", "d10", "d12", "d20", "d100", "disc")
# As in "a 12-sided die".
_FILLERS = {"a", "the", "with", "d", "die", "dice", "side", "sides", "sided", "face", "faces"}


def everyday_dice() -> list[CatalogueEntry]:
    return [entry_for(standard_die(name)) for name in _EVERYDAY]


def short_name(entry: CatalogueEntry) -> str:
    """What a player calls it."""
    return "Coin" if entry.id == "disc" else f"d{entry.outcomes}"


@lru_cache(maxsize=256)
def tile_key(entry: CatalogueEntry) -> object:
    """Equal for dice that one tile stands for."""
    return entry.title, listed_as(entry.id)


@lru_cache(maxsize=256)
def _face_shape(found: Shape) -> str:
    # A sphere-cut die is slow to build, and its flats are always round.
    if found.kind.family == "sphere-cut":
        return "round ball"
    return "round" if found.body.has_rim else polygon_name(found.body.solid.corners(0))


def _remoteness(entry: CatalogueEntry, word: str) -> int | None:
    """0 if the word begins a word of the die's name, more for a looser fit, and None for no fit."""
    name = f"{short_name(entry)} {entry.title}".casefold()
    if re.search(rf"\b{word}", name):
        return 0
    if word in name:
        return 1
    about = f"{family_title(entry.family)} {_face_shape(shape_of(standard_die(entry.id)))}".casefold()
    return 2 if re.search(rf"\b{word}", about) else None


def _with_sides(number: str) -> list[CatalogueEntry]:
    """The die that is usually meant comes first."""
    sides = limits.typed_number("The number of sides", number, 2, limits.MAX_FACES)
    if not (entries := catalogue(sides)):
        raise DiceError(f"dicelab has no die with {sides} sides.")
    try:
        usual = tile_key(entry_for(standard_die(f"d{sides}")))
    except DiceError:
        return entries
    return sorted(entries, key=lambda entry: tile_key(entry) != usual)


def found_dice(search: str) -> list[CatalogueEntry]:
    """The dice that fit every word, best first. A word is a number of sides, a name, a family or a face."""
    words = [word for word in re.findall(r"\d+|[^\W\d_]+", search.casefold()) if word not in _FILLERS]
    numbers = {word for word in words if word.isdecimal()}
    if len(numbers) > 1:
        raise DiceError("Search for one number of sides at a time.")
    stems = [word.removesuffix("s") or word for word in words if word not in numbers]
    entries = _with_sides(*numbers) if numbers else catalogue()
    fits = {entry: [_remoteness(entry, stem) for stem in stems] for entry in entries}
    scores = {entry: sum(filter(None, fit)) for entry, fit in fits.items() if None not in fit}
    if not scores:
        raise DiceError(f"No die fits {quoted(search.strip())}. Try a name, a family, a face or a number.")
    return sorted(scores, key=scores.__getitem__)
