"""Sets of dice as versioned JSON. docs/reference.md describes the format."""

from typing import Self

from msgspec import Struct

from dicelab.core import limits
from dicelab.sets.dice_set import DiceSet
from dicelab.store.documents import FileFormat, Schema
from dicelab.store.kept_files import KeptFile, merged_recents


class SetDieFields(Struct):
    name: str
    faces: tuple[int, ...]


class SetFields(Schema[DiceSet]):
    name: str
    credit: str
    dice: list[SetDieFields]

    @classmethod
    def of(cls, dice_set: DiceSet) -> Self:
        return cls(dice_set.name, dice_set.credit, list(map(SetDieFields, dice_set.names, dice_set.dice)))

    def build(self) -> DiceSet:
        faces, names = tuple(die.faces for die in self.dice), tuple(die.name for die in self.dice)
        return DiceSet(faces, names, self.name, self.credit)


class RecentSetsFields(Schema[tuple[DiceSet, ...]]):
    sets: list[SetFields]

    @classmethod
    def of(cls, sets: tuple[DiceSet, ...]) -> Self:
        return cls(list(map(SetFields.of, sets[: limits.MAX_RECENT])))

    def build(self) -> tuple[DiceSet, ...]:
        return tuple(dice_set.build() for dice_set in self.sets)


SET_FILE = FileFormat("set", [SetFields], limits.MAX_DIE_FILE_BYTES)
_RECENT_SETS_FILE = FileFormat(
    "recent-sets", [RecentSetsFields], 2 * limits.MAX_RECENT * limits.MAX_DIE_FILE_BYTES
)

# Version 0.1 kept the set in hand here. The file is read while the settings name no set.
LAST_SET = KeptFile[DiceSet]("last-set.json", "the last set", SET_FILE, lambda _before, after, _stored: after)
RECENT_SETS = KeptFile[tuple[DiceSet, ...]](
    "recent-sets.json", "your recent sets", _RECENT_SETS_FILE, merged_recents
)
