"""Kits as versioned JSON. docs/reference.md describes the format."""

from typing import Annotated, Literal, Self

from msgspec import UNSET, Meta, UnsetType

from dicelab.core import limits
from dicelab.core.marks import Logo
from dicelab.shapes.kits import Kit, has_logo_on_percentile
from dicelab.store.die_file import DieFields, LogoFields, StrictMakingFields, needs_newest
from dicelab.store.documents import FileFormat, Schema


class KitFields(Schema[Kit], kw_only=True, forbid_unknown_fields=True):
    name: str
    style: StrictMakingFields
    edges: str
    logo: LogoFields | str | None = None
    logo_on: Literal["largest", "all"]
    logo_on_00: bool | UnsetType = UNSET
    dice: Annotated[list[DieFields], Meta(max_length=limits.MAX_KIT_DICE)]

    @classmethod
    def of(cls, kit: Kit) -> Self:
        marks = [label.mark for die in kit.dice for label in die.labels if not label.logo]
        return cls(
            name=kit.name,
            style=StrictMakingFields.of(
                kit.style, [*marks, kit.logo] if isinstance(kit.logo, str) else marks
            ),
            edges=kit.edges,
            logo=LogoFields(kit.logo.name, kit.logo.outline) if isinstance(kit.logo, Logo) else kit.logo,
            logo_on="all" if kit.is_logo_on_all else "largest",
            logo_on_00=(has_logo_on_percentile(kit) and not kit.is_logo_on_90) or UNSET,
            dice=list(map(DieFields.of, kit.dice)),
        )

    def build(self) -> Kit:
        logo = Logo(self.logo.name, self.logo.outline) if isinstance(self.logo, LogoFields) else self.logo
        dice = tuple(die.build() for die in self.dice)
        is_on_all, is_on_90 = self.logo_on == "all", not self.logo_on_00
        return Kit(dice, self.name, self.style.build(), self.edges, logo, is_on_all, is_on_90)


KIT_FILE = FileFormat[Kit](
    "kit", [KitFields, KitFields], limits.MAX_KIT_FILE_BYTES, needs_newest=lambda kit: needs_newest(*kit.dice)
)
