"""A die's mesh as it is asked for and described. `assembly` builds it, and is slow to import."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die, Source
from dicelab.core.errors import DiceError, quoted
from dicelab.core.limits import checked
from dicelab.core.text import approximate
from dicelab.shapes.body import reading_of
from dicelab.shapes.dice import Fairness, fairness_of, shape_of
from dicelab.shapes.geometry import TOLERANCE, Points
from dicelab.shapes.shape import Shape

if TYPE_CHECKING:
    import trimesh

# Unless a depth is given, marks are cut at most this share of the die's size deep.
USUAL_DEPTH = 1 / 20
# The usual nozzle of a filament printer, and what a resin printer manages.
PRINTABLE_STROKE_MM = 0.4
_THINNEST_STROKE_MM = {"filament": PRINTABLE_STROKE_MM, "resin": 0.2}
# Chance, and the marks that are cut, can set the counts of like faces this far apart.
_CHANCE_DEVIATIONS, _ENGRAVED_BIAS = 4.5, 0.05
_REMEDIES = {"text": "a bolder font", "emblem": "a logo or symbol with thicker lines"}
ISLAND_WARNING = (
    "Parts of the marks would begin in mid-air, as islands. Choose fins, which come with a post under each, "
    "or turn the slicer's own supports on."
)


@dataclass(frozen=True)
class Printing:
    """The choices by which a die is prepared for the printer.

    engrave: whether to cut the marks in.
    lay_flat: whether to stand it on a face, on the plane z = 0. Otherwise it is centred, in its own axes.
    inlay: whether to fill the marks with flush parts of a second colour. It implies `engrave`.
    fins: whether to stand it on a point, on fins, posts and a base, as a resin master, and not flat.
    bumpers: whether to raise a ridge along its edges, to be sanded off.
    blank: by how many mm every face is moved in, for an unmarked core; 0 for the die itself.
    resin: whether it is for a resin printer, which manages finer strokes. The last three imply that.

    >>> Printing(inlay=True).engrave
    True
    """

    engrave: bool = False
    lay_flat: bool = True
    inlay: bool = False
    fins: bool = False
    bumpers: bool = False
    blank: float = 0.0
    resin: bool = False

    def __post_init__(self) -> None:
        limits.real_number("A blank's inset", self.blank, 0, limits.MAX_SIZE_MM, " mm")
        for name in ("inlay", "fins", "bumpers", "resin"):
            checked(f"“{name}”", getattr(self, name), bool)
        is_master = bool(self.fins or self.bumpers or self.blank)
        if self.inlay and is_master:
            raise DiceError("Inlays are for two filaments, and go with no fins, bumpers or blank.")
        if self.blank and self.engrave:
            raise DiceError("A blank is unmarked, so it cannot be engraved too.")
        vars(self).update(engrave=bool(self.engrave or self.inlay), resin=self.resin or is_master)


@dataclass(frozen=True)
class Engraving:
    """The measures of a die's engraving, in millimetres. `shift` is how far it moved the centre of mass.

    `too_thin` has `text`, `emblem` or both, for the kinds of mark that the printer would not manage.
    `islands` counts the spots at which a resin printer's layers would begin in mid-air.
    """

    depth: float
    mark_height: float
    thinnest_stroke: float
    shift: float
    inradius: float
    is_for_resin: bool = False
    too_thin: tuple[str, ...] = ()
    islands: int = 0

    @property
    def findings(self) -> str:
        return (
            f"Marks are {approximate(self.mark_height, 2)} mm high and {self.depth:g} mm deep. They move the "
            f"centre of mass by {self.shift:.3f} mm, {100 * self.shift / self.inradius:.2f}% of the way "
            "to a face."
        )

    @property
    def warning(self) -> str:
        return f"{self.stroke_warning} {ISLAND_WARNING if self.islands else ''}".strip()

    @property
    def stroke_warning(self) -> str:
        printer = "resin" if self.is_for_resin else "filament"
        if self.thinnest_stroke >= (least := _THINNEST_STROKE_MM[printer]):
            return ""
        # Rounded down, or 0.199 would read as the 0.2 that is needed.
        thinnest = math.floor(100 * self.thinnest_stroke) / 100 or self.thinnest_stroke
        remedy = " and ".join(_REMEDIES[kind] for kind in self.too_thin or ("text",))
        return (
            f"Strokes are as thin as {approximate(thinnest, 2)} mm, and a {printer} printer "
            f"needs {least} mm. Use {remedy}, or make the die "
            f"{approximate(least / self.thinnest_stroke + 0.05, 2)} times as large."
        )


@dataclass(frozen=True, eq=False)
class PrintableDie:
    """One watertight body, and what engraving did to it. An `inlay` fills its marks."""

    mesh: "trimesh.Trimesh"
    engraving: Engraving | None
    inlay: "trimesh.Trimesh | None" = None

    @property
    def measures(self) -> str:
        """Return the width, depth and height in words, as a slicer shows them."""
        return " × ".join(approximate(float(size)) for size in self.mesh.extents) + " mm"


def millimetres_per_unit(found: Shape, size: float, corners: Points | None = None) -> float:
    """Return the scale at which the least height at which the shape rests is `size`, or a disc's diameter.

    `corners` are those of a finer mesh, to be measured in place of the body.
    """
    ideal = found.sharp.body
    if ideal.is_disc:
        return size / 2
    downward = ideal.solid.normals[list(reading_of(ideal).results)]
    corners = found.body.solid.vertices if corners is None else corners
    return size / float(np.ptp(downward @ corners.T, axis=1).min())


def dimensions(die: Die) -> str:
    """Return a die's size in words, such as `16 mm high at rest and 27.7 mm at its widest`."""
    found, size = shape_of(die), die.making.size
    corners = found.body.solid.vertices
    if found.body.is_disc:
        return f"{size:g} mm across and {approximate(float(np.ptp(corners[:, 2])) * size / 2)} mm thick"
    sample = corners[:: 1 + len(corners) // 400]
    widest = max(float(np.linalg.norm(corners - corner, axis=1).max()) for corner in sample)
    width = approximate(widest * millimetres_per_unit(found, size))
    return f"{size:g} mm high at rest and {width} mm at its widest"


def _favours_a_like_face(die: Die) -> bool:
    """Return whether a prediction tells apart faces on which the body lies alike, by more than chance."""
    ideal, total = shape_of(die).sharp.body, sum(die.face_weights)
    counts: dict[tuple[float, ...], list[float]] = {}
    for face, label in reading_of(ideal).results.items():
        heights = np.sort(ideal.solid.vertices @ ideal.solid.normals[face]).round(6)
        count = float(die.face_weights[label] / total) * die.measured_rolls
        counts.setdefault(tuple(heights.tolist()), []).append(count)
    return any(
        (1 - _ENGRAVED_BIAS) * max(like) - min(like) > _CHANCE_DEVIATIONS * math.sqrt(max(like) + min(like))
        for like in counts.values()
    )


def unprinted_weights(die: Die) -> str:
    """Return why a real die of this body would not have the die's odds, or nothing if it would."""
    if not die.has_own_weights:
        return ""
    if die.source is Source.PREDICTED:
        if die.load or not _favours_a_like_face(die):
            return ""
        cause = "were predicted for a centre of mass that nothing in the die moves"
    elif die.is_fair and not die.load and fairness_of(die) is Fairness.SYMMETRY:
        return ""
    else:
        cause = "were measured on another die" if die.source is Source.MEASURED else "were only typed"
    return f"The weights of {quoted(die.name)} {cause}, so a print would not have them."


def refuse_unprinted(causes: Iterable[str]) -> None:
    """Refuse to export dice whose odds would be lost, with the first of the `causes` that is not empty."""
    if cause := next(filter(None, causes), ""):
        raise DiceError(
            f"{cause} A real die gets its odds from a load in a printed mesh, or from a designed shape. "
            "To go on without those odds, give --ignore-weights, or ignore_weights=True in Python."
        )


def stands_badly(die: Die, printing: Printing) -> bool:
    """Return whether the die touches the bed only with a point or an edge, which slicers refuse."""
    has_face_down = (shape_of(die).body.solid.normals[:, 2] < TOLERANCE - 1).any()
    return not (printing.lay_flat or printing.fins or has_face_down)
