"""Dice as versioned JSON. docs/reference.md describes the format.

A field that has its usual value is left out, so that a plain die still opens in earlier releases.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from typing import Any, Self

from msgspec import UNSET, Struct, UnsetType

from dicelab.core import limits
from dicelab.core.die import Die, Label, Load, Making, Source
from dicelab.core.errors import DiceError, quoted
from dicelab.core.marks import Adjustment, KeptFont, KeptGlyph, Logo
from dicelab.core.text import exact_decimal
from dicelab.shapes.dice import shape_of
from dicelab.shapes.marks.fonts import glyphs_to_keep
from dicelab.shapes.shape import shape
from dicelab.store.documents import FileFormat, Schema, fields_of, value_in


class AdjustmentFields(Struct, forbid_unknown_fields=True):
    scale: float = Adjustment.scale
    right: float = Adjustment.right
    up: float = Adjustment.up
    turn: float = Adjustment.turn

    @classmethod
    def of(cls, adjustment: Adjustment) -> Self | UnsetType:
        return UNSET if adjustment == Adjustment() else cls(**asdict(adjustment))

    def build(self) -> Adjustment:
        return Adjustment(self.scale, self.right, self.up, self.turn)


class LogoFields(Struct, forbid_unknown_fields=True):
    name: str
    outline: str


class GlyphFields(Struct, forbid_unknown_fields=True):
    character: str
    outline: str
    advance: int


class MakingFields(Struct, kw_only=True):
    size: float
    depth: float | None = None
    font: str
    body: str | None = None
    ink: str | None = None
    font_weight: float | UnsetType | None = UNSET
    six_nine: str | UnsetType = UNSET
    adjustment: AdjustmentFields | UnsetType = UNSET
    glyphs: list[GlyphFields] | UnsetType = UNSET

    @classmethod
    def of(cls, making: Making, marks: Iterable[str]) -> Self:
        """Return the fields. A font that is not bundled leaves its outlines of the digits and the `marks`."""
        return cls(
            size=making.size,
            depth=making.depth,
            font=making.font,
            body=making.body,
            ink=making.ink,
            font_weight=making.font_weight or UNSET,
            six_nine=UNSET if making.six_nine == Making.six_nine else making.six_nine,
            adjustment=AdjustmentFields.of(making.adjustment),
            glyphs=[GlyphFields(*astuple(glyph)) for glyph in glyphs_to_keep(making, marks)] or UNSET,
        )

    def build(self) -> Making:
        weight = None if self.font_weight is UNSET else self.font_weight
        glyphs = tuple(KeptGlyph(one.character, one.outline, one.advance) for one in self.glyphs or ())
        return Making(
            size=self.size,
            depth=self.depth,
            font=self.font,
            body=self.body,
            ink=self.ink,
            font_weight=weight,
            six_nine=Making.six_nine if self.six_nine is UNSET else self.six_nine,
            adjustment=self.adjustment.build() if self.adjustment else Adjustment(),
            kept_font=KeptFont(self.font, weight, glyphs) if glyphs else None,
        )


class FaceFields(Struct):
    """One face. Its `logo` is a position among the die's `logos`."""

    value: int
    mark: str
    logo: int | UnsetType = UNSET
    adjustment: AdjustmentFields | UnsetType = UNSET

    @classmethod
    def of(cls, label: Label, logos: list[Logo]) -> Self:
        logo = logos.index(label.logo) if label.logo else UNSET
        return cls(label.value, label.mark, logo, AdjustmentFields.of(label.adjustment))

    def build(self, logos: list[Logo]) -> Label:
        if self.logo is not UNSET and not 0 <= self.logo < len(logos):
            raise DiceError(f"A face has the logo {quoted(self.logo)}, which is not among its “logos”.")
        logo = None if self.logo is UNSET else logos[self.logo]
        return Label(
            self.value, self.mark, logo, self.adjustment.build() if self.adjustment else Adjustment()
        )


class LoadFields(Struct, kw_only=True, forbid_unknown_fields=True):
    value: int
    ball: float
    metal: str
    depth: float | None = None
    infill: float

    def build(self) -> Load:
        return Load(self.value, self.ball, self.metal, self.depth, self.infill)


class DieFields(Schema[Die]):
    """A die in a file of version 1, or inside another file. Unknown fields are passed over.

    Weights and shares are written as texts. They may also be numbers, which `Die` reads exactly as typed.
    """

    name: str
    shape: str
    faces: Sequence[FaceFields]
    weights: list[Any]
    source: Source
    measured_rolls: int
    making: MakingFields | UnsetType = UNSET
    face_shares: list[Any] | UnsetType = UNSET
    logos: list[LogoFields] | UnsetType = UNSET
    tuned_for: str | UnsetType = UNSET
    load: LoadFields | UnsetType = UNSET

    @classmethod
    def of(cls, die: Die) -> Self:
        die = die.without_body_odds()
        logos = list(dict.fromkeys(label.logo for label in die.labels if label.logo))
        return cls(
            name=die.name,
            shape=die.shape,
            faces=[FaceFields.of(label, logos) for label in die.labels],
            weights=list(map(exact_decimal, die.weights)),
            source=die.source,
            measured_rolls=die.measured_rolls,
            making=MakingFields.of(die.making, [label.mark for label in die.labels if not label.logo]),
            face_shares=list(map(exact_decimal, die.face_shares)) or UNSET,
            logos=[LogoFields(logo.name, logo.outline) for logo in logos] or UNSET,
            tuned_for=die.tuned_for or UNSET,
            load=LoadFields(**asdict(die.load)) if die.load else UNSET,
        )

    def build(self) -> Die:
        logos = [Logo(logo.name, logo.outline) for logo in self.logos or ()]
        die = Die(
            name=self.name,
            shape=shape(self.shape).id,
            labels=tuple(face.build(logos) for face in self.faces),
            weights=tuple(self.weights),
            source=self.source,
            measured_rolls=self.measured_rolls,
            making=self.making.build() if self.making else Making(),
            face_shares=tuple(self.face_shares or ()),
            tuned_for=self.tuned_for or "",
            load=self.load.build() if self.load else None,
        )
        # This refuses a die with more or fewer faces than its shape has.
        found = shape_of(die)
        if found.kind.is_opened:
            # Damaged planes are refused now, and not on first use.
            _ = found.body, found.sharp.body
        return die


class StrictMakingFields(MakingFields, forbid_unknown_fields=True):
    pass


class StrictFaceFields(FaceFields, forbid_unknown_fields=True):
    pass


class StrictDieFields(DieFields, forbid_unknown_fields=True):
    """Version 2 has room to grow: a new field is optional, and a release that lacks it refuses the file."""

    faces: Sequence[StrictFaceFields]
    making: StrictMakingFields | UnsetType = UNSET


def _is_opened(die: Die) -> bool:
    return shape_of(die).kind.is_opened


# Version 3 has the same fields, and is only for the shape of an opened mesh.
DIE_FILE = FileFormat[Die](
    "die", [DieFields, StrictDieFields, StrictDieFields], limits.MAX_DIE_FILE_BYTES, needs_newest=_is_opened
)


def needs_newest(*dice: Die | None) -> bool:
    """Return whether a file with these dice needs its newest version.

    Earlier releases would drop a load, and take the shape of an opened mesh for damage.
    """
    return any(die and (die.load or _is_opened(die)) for die in dice)


def die_as_json(die: Die) -> str:
    """Return the die's fields on one line, as the logbook holds them."""
    return json.dumps(fields_of(die, DieFields))


def die_in_json(text: str) -> Die:
    """Return the die that `die_as_json` wrote."""
    return value_in(json.loads(text), DieFields)
