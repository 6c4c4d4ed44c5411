"""Putting a text or a logo on a die's faces, and adjusting its marks."""

from dataclasses import replace
from typing import Literal

from dicelab.core.die import Die, Label
from dicelab.core.marks import Adjustment, Logo
from dicelab.shapes.dice import shape_of
from dicelab.shapes.marks.fonts import Typeface, typeface_of
from dicelab.shapes.marks.layout import checked_layout
from dicelab.shapes.numbering import is_percentile

Value = int | Literal["top"]


def faces_of(die: Die, value: Value) -> list[int]:
    """Return the faces that bear a value. The top of a d% is its 00, which makes 100 with a d10's 0."""
    top = 0 if is_percentile(die) else -1
    wanted = die.values[top if value == "top" else die.position_of(value)]
    return [face for face, label in enumerate(die.labels) if label.value == wanted]


def check_marks(die: Die, font: Typeface | None = None) -> None:
    """Refuse a die whose font is missing or lacks a mark, or whose adjustments take a mark off its face."""
    checked_layout(shape_of(die), die.labels, die.making, font or typeface_of(die.making))


def with_mark(label: Label, mark: str | Logo) -> Label:
    if isinstance(mark, Logo):
        return replace(label, mark=mark.name, logo=mark)
    return replace(label, mark=mark, logo=None)


def with_faces(die: Die, changed: dict[int, Label]) -> Die:
    return die.with_labels(tuple(changed.get(face, label) for face, label in enumerate(die.labels)))


def marked(die: Die, value: Value, mark: str | Logo) -> Die:
    """Return the die with a text or a logo on every face of one value."""
    return with_faces(die, {face: with_mark(die.labels[face], mark) for face in faces_of(die, value)})


def adjusted(die: Die, adjustment: Adjustment, value: Value | None = None) -> Die:
    """Return the die with its marks resized, moved or turned. A face's adjustment adds to the die's."""
    if value is None:
        return replace(die, making=replace(die.making, adjustment=adjustment))
    faces = faces_of(die, value)
    return with_faces(die, {face: replace(die.labels[face], adjustment=adjustment) for face in faces})
