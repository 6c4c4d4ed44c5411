"""A set of dice with equally likely faces, and the published ones."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from string import ascii_uppercase

from dicelab.core import limits
from dicelab.core.die import Die, check_name
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.limits import as_list, checked
from dicelab.core.resources import resource
from dicelab.shapes.dice import shape_of, standard_die
from dicelab.shapes.kits import Kit
from dicelab.shapes.numbering import with_values
from dicelab.shapes.sizes import readable_size

Faces = tuple[int, ...]
OWN_SET = "My set"


def _check_size(dice: int) -> None:
    if dice > limits.MAX_SET_DICE:
        raise LimitError(f"A set can have at most {limits.MAX_SET_DICE} dice, and this has {dice:,}.")
    if dice < 2:
        raise DiceError(f"A set needs at least two dice, and this has {dice or 'none'}.")


def typed_face(text: str, place: str) -> int:
    """Return the face that was typed into a cell. `place` names the cell for a message."""
    if not text.strip():
        raise DiceError(f"{place} is empty, but more faces follow it. Fill it in, or close the gap.")
    if len(text.split()) > 1:
        raise DiceError(f"{place} must be one whole number, not {quoted(text)}.")
    number = re.sub(r"\.0+$", "", text.strip().replace("−", "-"))
    return limits.typed_number(place, number, -limits.MAX_FACE_VALUE, limits.MAX_FACE_VALUE)


@dataclass(frozen=True)
class DiceSet:
    """Dice whose faces are equally likely.

    dice: 2 to 20 of them, each a list of faces, or an unweighted `Die`, its name or its file's path.
    names: one for each die; by default A, B, C and so on.
    name, credit: what the set is called, and whose it is.

    >>> DiceSet([[1, 4], [2, 3]]).names
    ('A', 'B')
    """

    dice: tuple[Faces, ...]
    names: tuple[str, ...] = ()
    name: str = OWN_SET
    credit: str = ""

    def __post_init__(self) -> None:
        _check_size(len(self.dice))
        listed_names = list(self.names) if isinstance(self.names, str) else as_list(self.names)
        names = tuple(checked("A name", name, str).strip() for name in listed_names)
        names = names or tuple(ascii_uppercase[: len(self.dice)])
        if len(names) != len(self.dice):
            raise DiceError(f"There are {len(names)} names for {len(self.dice)} dice.")
        checked("The credit", self.credit, str)
        check_name("set", self.name)
        dice = []
        for index, (name, faces) in enumerate(zip(names, self.dice, strict=True)):
            check_name(f"die (number {index + 1})", name)
            if name in names[:index]:
                raise DiceError(f"Two dice are called {quoted(name)}.")
            if not 1 <= len(faces) <= limits.MAX_SET_FACES:
                most = f"{limits.MAX_SET_FACES:,}"
                raise DiceError(f"Die {quoted(name)} has {len(faces) or 'no'} faces. It needs 1 to {most}.")
            bounds = -limits.MAX_FACE_VALUE, limits.MAX_FACE_VALUE
            places = (f"Face {number} of die {quoted(name)}" for number in range(1, len(faces) + 1))
            dice.append(
                tuple(limits.whole_number(*pair, *bounds) for pair in zip(places, faces, strict=True))
            )
        vars(self).update(names=names, dice=tuple(dice))

    @classmethod
    def of_cells(cls, names: Sequence[str], cells: Iterable[Sequence[str]], name: str = OWN_SET) -> "DiceSet":
        """Return a set from typed faces, die by die. Empty cells at the end of a die do not count."""
        dice, cells = [], list(cells)
        if len(names) != len(cells):
            raise DiceError(f"There are {len(names)} names for {len(cells)} dice.")
        for die, texts in zip(names, cells, strict=True):
            filled = texts[: max((n for n, text in enumerate(texts, start=1) if text.strip()), default=0)]
            dice.append(
                tuple(typed_face(t, f"Face {n} of die {quoted(die)}") for n, t in enumerate(filled, 1))
            )
        return cls(tuple(dice), tuple(names), name)

    def as_die(self, index: int) -> Die:
        """Return one of the dice on the usual solid for its number of faces."""
        faces = self.dice[limits.position("The die", index, len(self.dice))]
        try:
            blank = standard_die(f"d{max(len(faces), 2)}")
        except LimitError as error:
            raise LimitError(f"No solid fits die {quoted(self.names[index])}. {error}") from error
        name = f"{self.name}: {self.names[index]}"[-limits.MAX_NAME_LENGTH :]
        return with_values(blank, sorted(faces * 2 if len(faces) == 1 else faces)).named(name)


@dataclass(frozen=True)
class SetCells:
    """A set is typed as cells, which may not make a set yet. `dice` holds each die's name and its faces."""

    name: str
    credit: str
    dice: tuple[tuple[str, ...], ...]

    def __post_init__(self) -> None:
        _check_size(len(self.dice))
        if not all(self.dice):
            raise DiceError("Each die of a set needs a name.")

    @classmethod
    def of(cls, dice_set: DiceSet) -> "SetCells":
        dice = ((name, *map(str, faces)) for name, faces in zip(dice_set.names, dice_set.dice, strict=True))
        return cls(dice_set.name, dice_set.credit, tuple(dice))

    def as_set(self) -> DiceSet:
        made = DiceSet.of_cells([die[0] for die in self.dice], (die[1:] for die in self.dice), self.name)
        return replace(made, credit=self.credit)


def kit_of_set(dice_set: DiceSet) -> Kit:
    """Return the set's dice as a kit. Those of one shape have one size, at which all their numbers print."""
    dice = [dice_set.as_die(at).named(name) for at, name in enumerate(dice_set.names)]
    sizes: dict[str, float] = {}
    for die in dice:
        sizes[die.shape] = max(sizes.get(die.shape, 0), readable_size(shape_of(die), die.labels))
    return Kit(tuple(die.made(size=sizes[die.shape]) for die in dice), dice_set.name)


@cache
def preset_sets() -> dict[str, DiceSet]:
    """Return the published sets by their short names, such as `efron` and `go-first-4`.

    >>> preset_sets()["efron"].dice[1]
    (3, 3, 3, 3, 3, 3)
    """
    entries = json.loads(resource("sets.json").read_bytes())
    return {e["id"]: DiceSet(e["dice"], e["names"], e["name"], e["credit"]) for e in entries}
