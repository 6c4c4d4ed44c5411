"""Each face's mark and its place, upright as makers put it, for the view, the engraving and the net."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, wraps
from statistics import median_low
from typing import TypeVar

import numpy as np

from dicelab.core.die import Label, Making
from dicelab.core.errors import DiceError, quoted
from dicelab.core.marks import Adjustment, Logo
from dicelab.shapes.body import Spot, reading_of
from dicelab.shapes.geometry import SQUARE, Points, clipped, corner_angles, inward_normals, side_lengths, unit
from dicelab.shapes.marks.fonts import SYMBOLS, Typeface, visible
from dicelab.shapes.marks.outlines import Outline, in_unit_square, outline_from_text
from dicelab.shapes.shape import Shape

T = TypeVar("T")

# The share of the largest size that would fit, which leaves a border inside the face's edges.
_FILL = 0.77
# A mark leaves its customary direction only if it can then be this much larger.
_WORTH_TURNING = 1.3
_GRID = np.stack(np.meshgrid(*[np.linspace(-0.6, 0.6, 41)] * 2), axis=-1).reshape(-1, 2)
_COMPASS = np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 48, endpoint=False)])

# A mark on a coin's rim is laid on a flat patch this many radii wide.
_RIM_PATCH = 0.56
_WITHIN_A_COINS_BORDER = 0.8
_MOST_CORNERS_WITH_A_CUSTOM = 8
# A lone digit would otherwise reach nearly from edge to edge of a square face.
_NARROW, _TALLEST_NARROW_MARK = 0.9, 0.62

# In heights of a digit.
_UNDERLINE_GAP, _UNDERLINE_WIDTH = 0.1, 0.13
_LEAST_BORDER = 0.02
# A d100 has one size for all its numbers.
_LONGEST_USUAL_NUMBER = 3
_UNCHANGED = Adjustment()


def _extremes(outlines: Iterable[Outline]) -> Points:
    """Return a few points that reach as far in every direction as all the outlines together.

    They are mirrored too, so that a mark with a full stop stays on its face's centre line.
    """
    points = np.concatenate([contour for outline in outlines for contour in outline] or [_COMPASS / 2])
    points = points[np.unique((_COMPASS @ points.T).argmax(axis=1))]
    return np.concatenate([points, points * (-1, 1)])


class _Fit:
    """A mark with its top towards `up`, tried at a grid of places in a polygon round the origin."""

    def __init__(self, polygon: Points, up: Points, reaches: Points) -> None:
        self.axes = np.array([(up[1], -up[0]), up])
        upright = polygon @ self.axes.T
        self.height = float(np.ptp(upright[:, 1]))
        self._outward = -inward_normals(upright)
        self._offsets = (self._outward * upright).sum(axis=1)
        self._places = _GRID * np.ptp(upright, axis=0)
        self._reach = np.maximum((reaches @ self._outward.T).max(axis=0), 1e-3)
        self.largest = float((self._room() / self._reach[:, None]).min(axis=0).max())
        self._chosen: dict[tuple[float, bool], Points] = {}

    def _room(self) -> Points:
        return np.asarray(self._offsets[:, None] - self._outward @ self._places.T)

    def place(self, size: float, high: bool) -> Points:
        """Return where the mark has the widest border, or if `high`, the highest with a fair border."""
        if (size, high) not in self._chosen:
            borders = (self._room() - size * self._reach[:, None]).min(axis=0)
            widest = borders.max()
            good = self._places[borders >= (min(0.9 * widest, 0.25 * size) if high else 0.95 * widest) - 1e-9]
            distances = np.abs(good[:, 0]) - good[:, 1] if high else (good**2).sum(axis=1)
            self._chosen[size, high] = good[np.round(distances, 9).argmin()] @ self.axes
        return self._chosen[size, high]


def cached_by_arrays(function: Callable[..., T]) -> Callable[..., T]:
    """Cache a function of arrays (k, 2), so that congruent faces are worked out once."""

    @lru_cache(maxsize=256)
    def from_bytes(*arrays: bytes) -> T:
        return function(*(np.frombuffer(data).reshape(-1, 2) for data in arrays))

    return wraps(function)(lambda *arrays: from_bytes(*((np.round(a, 9) + 0.0).tobytes() for a in arrays)))


@cached_by_arrays
def _best_fit(polygon: Points, directions: Points, reaches: Points) -> _Fit:
    """Return the fit in the first of `directions` that is not much worse than the best."""
    fits = [_Fit(polygon, up, reaches) for up in directions]
    largest = max(fit.largest for fit in fits)
    return next(fit for fit in fits if fit.largest * _WORTH_TURNING >= largest or fit.largest == largest)


@dataclass(frozen=True, eq=False)
class Region:
    """The part of a face that is one spot's own. Its `polygon` is in the plane `centre + (x, y)·axes`."""

    spot: Spot
    centre: Points
    normal: Points
    axes: Points
    polygon: Points
    directions: Points

    @property
    def corners(self) -> Points:
        return self.centre + self.polygon @ self.axes


@dataclass(frozen=True, eq=False)
class Placement:
    """A mark's place on the die: the point (x, y) of its outline lies at `origin + x·right + y·up`."""

    region: Region
    origin: Points
    right: Points
    up: Points

    @property
    def label(self) -> int:
        return self.region.spot.label

    @property
    def normal(self) -> Points:
        return self.region.normal

    def in_space(self, points: Points) -> Points:
        return np.asarray(self.origin + points @ np.array([self.right, self.up]))


@cached_by_arrays
def _customary_directions(polygon: Points) -> Points:
    """Return where a mark's top may point, the custom first: along a mirror line to the sharpest corner."""
    angles, lengths = np.round(corner_angles(polygon), 6), np.round(side_lengths(polygon), 6)
    on_mirror = (lengths == np.roll(lengths, 1)) & (np.roll(angles, 1) == np.roll(angles, -1))
    corners = [i for i in np.argsort(angles, kind="stable") if on_mirror[i]]
    is_rhombus = len(polygon) == 4 and len(corners) == 4
    if not corners or (is_rhombus and np.ptp(angles) == 0):
        # Equal sides are told apart by their angles, so that like faces are marked alike.
        ends = angles + np.roll(angles, -1)
        return np.asarray(inward_normals(polygon)[np.lexsort((ends, -lengths))])
    x, y = unit(polygon[corners[-1 if is_rhombus else 0]])
    return np.array([(x, y), (-y, x)])


def _beside(sharp: Points, corners: list[int]) -> tuple[Points, Points, float]:
    """Return the way to a polygon's corner or side, and a linear measure g·x + c of distance from it."""
    inward = inward_normals(sharp)
    if len(corners) == 1:
        point = sharp[corners[0]]
        return -unit(inward[corners[0]] + inward[corners[0] - 1]), -2 * point, float(point @ point)
    side = min(corners) if abs(corners[0] - corners[1]) == 1 else max(corners)
    return -inward[side], inward[side], float(-inward[side] @ sharp[side])


def _regions_of_face(shape: Shape, face: int, spots: list[Spot]) -> Iterable[Region]:
    ideal, surface = shape.sharp.body.solid, shape.body.solid
    centre, normal = ideal.centres[face], ideal.normals[face]
    is_round = len(ideal.faces[face]) > _MOST_CORNERS_WITH_A_CUSTOM or shape.body.curved[face]
    first = unit(np.cross((0, 1e-6, 1), normal) if is_round else ideal.corners(face)[0] - centre)
    axes = np.array([first, np.cross(normal, first)])
    sharp, flat = ((solid.corners(face) - centre) @ axes.T for solid in (ideal, surface))
    if shape.body.curved[face]:
        flat = SQUARE * (_RIM_PATCH / 2, flat[:, 1].max())
    if shape.body.is_disc:
        flat = flat * _WITHIN_A_COINS_BORDER
    if not spots[0].beside:
        directions = np.array([(0.0, 1.0)]) if is_round else _customary_directions(sharp)
        yield Region(spots[0], centre, normal, axes, flat, directions)
        return
    features = [_beside(sharp, [ideal.faces[face].index(vertex) for vertex in spot.beside]) for spot in spots]
    for spot, (up, slope, constant) in zip(spots, features, strict=True):
        own = flat
        for _, other_slope, other_constant in features:
            if other_slope is not slope:
                own = clipped(own, slope - other_slope, other_constant - constant)
        middle = own.mean(axis=0)
        yield Region(spot, centre + middle @ axes, normal, axes, own - middle, up[None])


@lru_cache(maxsize=8)
def _regions_of(shape: Shape) -> tuple[Region, ...]:
    by_face = defaultdict(list)
    for spot in reading_of(shape.sharp.body).spots:
        by_face[spot.face].append(spot)
    return tuple(region for face, spots in by_face.items() for region in _regions_of_face(shape, face, spots))


def place_marks(
    shape: Shape, outlines: Iterable[Outline], regions: Sequence[Region] = (), most: float = math.inf
) -> tuple[Placement, ...]:
    """Return a placement for each spot of the shape, or for `regions`, with room for any of the outlines."""
    return _placements(_extremes(outlines), regions or _regions_of(shape), most)


def _placements(reaches: Points, regions: Sequence[Region], most: float = math.inf) -> tuple[Placement, ...]:
    fits = [_best_fit(region.polygon, region.directions, reaches) for region in regions]
    size = min(_FILL * min(fit.largest for fit in fits), most)
    if np.ptp(reaches[:, 0]) < _NARROW:
        size = min(size, _TALLEST_NARROW_MARK * min(fit.height for fit in fits))
    return tuple(
        Placement(
            region,
            region.centre + fit.place(size, high=bool(region.spot.beside)) @ region.axes,
            *(size * fit.axes @ region.axes),
        )
        for region, fit in zip(regions, fits, strict=True)
    )


@dataclass(frozen=True, eq=False)
class Mark:
    """An outline, and the `parts` that make it up, each with its shift. Marks share the parts they repeat.

    An emblem is a logo or a lone symbol.
    """

    text: str
    outline: Outline
    parts: tuple[tuple[Outline, Points], ...] = ()
    is_emblem: bool = False

    @cached_property
    def reaches(self) -> Points:
        return _extremes([self.outline])


def _underlined(mark: Mark) -> Mark:
    points = np.concatenate(mark.outline)
    (left, bottom), right = points.min(axis=0), points[:, 0].max()
    top = bottom - _UNDERLINE_GAP
    low = top - _UNDERLINE_WIDTH
    line = np.array([(left, low), (right, low), (right, top), (left, top)])
    # The number gives way a little, so that all the others need not shrink by the whole line.
    lift = np.array([0, (_UNDERLINE_GAP + _UNDERLINE_WIDTH) / 3])
    parts = (*mark.parts, ((line,), np.zeros(2)))
    outline = tuple(contour + lift for contour in (*mark.outline, line))
    return Mark(mark.text, outline, tuple((part, shift + lift) for part, shift in parts))


def _is_dotted(text: str) -> bool:
    """Return whether a text is a number whose full stop says which way up it is read."""
    return bool(re.fullmatch(r"[69]\.|[01689]{2,}\.", text))


def _printed_text(label: Label, making: Making) -> str:
    """Return the characters that the font must have."""
    if label.logo:
        return ""
    return label.mark[:-1] if making.six_nine != "dot" and _is_dotted(label.mark) else label.mark


@lru_cache(maxsize=1024)
def _text_mark(font: Typeface, text: str, underline: bool) -> Mark:
    parts = tuple((font.outline(character), shift) for character, shift in font.characters(text))
    mark = Mark(text, font.outline(text), parts, is_emblem=visible(text).strip() in SYMBOLS)
    if mark.is_emblem and mark.outline:
        heights = np.concatenate(mark.outline)[:, 1]
        lift = np.array([0, -(heights.min() + heights.max()) / 2])
        outline = tuple(contour + lift for contour in mark.outline)
        return Mark(text, outline, ((outline, np.zeros(2)),), is_emblem=True)
    return _underlined(mark) if underline and mark.outline else mark


@lru_cache(maxsize=256)
def _logo_mark(logo: Logo) -> Mark:
    outline = in_unit_square(outline_from_text(logo.outline))
    return Mark(logo.name, outline, ((outline, np.zeros(2)),), is_emblem=True)


def mark_of(label: Label, making: Making, font: Typeface) -> Mark:
    if label.logo:
        return _logo_mark(label.logo)
    text = _printed_text(label, making)
    return _text_mark(font, text, making.six_nine == "underline" and text != label.mark)


def _length(mark: Mark) -> int:
    return len(visible(mark.text).strip().removesuffix("."))


def _sharing_a_size(marks: Sequence[Mark]) -> list[Mark]:
    """Return the marks that share one size: all but the emblems, and those that are longer than most."""
    texts = [mark for mark in marks if mark.outline and not mark.is_emblem]
    usual = max(median_low(map(_length, texts)), 1) if texts else 1

    def is_short(mark: Mark) -> bool:
        is_number = re.fullmatch(rf"[-+−]?\d{{1,{_LONGEST_USUAL_NUMBER}}}\.?", mark.text)
        return bool(is_number) or _length(mark) <= usual

    return list(filter(is_short, dict.fromkeys(texts)))


def digit_height(shape: Shape, labels: Sequence[Label], font: Typeface) -> float:
    """Return the height of the digits on a sharp shape. Only the first and the smallest face are laid out."""
    spots, areas = reading_of(shape.body).spots, shape.body.solid.areas
    faces = {spots[0].face, min((spot.face for spot in spots), key=lambda face: areas[face].round(9))}
    regions = [
        region
        for face in faces
        for region in _regions_of_face(shape, face, [spot for spot in spots if spot.face == face])
    ]
    marks = _sharing_a_size([mark_of(label, Making(), font) for label in labels])
    return float(np.linalg.norm(place_marks(shape, [mark.outline for mark in marks], regions)[0].up))


def _adjusted(placement: Placement, adjustments: Sequence[Adjustment]) -> Placement:
    right, up = placement.right, placement.up
    origin = placement.origin + sum(one.right * right + one.up * up for one in adjustments)
    scale = math.prod(one.scale for one in adjustments)
    turn = math.radians(sum(one.turn for one in adjustments))
    cosine, sine = scale * math.cos(turn), scale * math.sin(turn)
    return replace(placement, origin=origin, right=cosine * right - sine * up, up=sine * right + cosine * up)


@dataclass(frozen=True, eq=False)
class PlacedMark:
    """A mark in one spot. `reaches` bounds the room that it was given, in the mark's own coordinates."""

    mark: Mark
    placement: Placement
    reaches: Points
    has_usual_size: bool
    is_adjusted: bool

    @property
    def size(self) -> float:
        return float(np.linalg.norm(self.placement.up))

    @property
    def leaves_its_face(self) -> bool:
        if not (self.is_adjusted and self.mark.outline):
            return False
        region = self.placement.region
        points = (self.placement.in_space(self.reaches) - region.centre) @ region.axes.T
        inward = inward_normals(region.polygon)
        borders = points @ inward.T - (inward * region.polygon).sum(axis=1)
        return bool(borders.min() < _LEAST_BORDER * self.size)


def lay_out(
    shape: Shape, marks: Sequence[Mark], adjustments: Sequence[Adjustment], for_all: Adjustment
) -> tuple[PlacedMark, ...]:
    """Return a `PlacedMark` for each spot of the shape, given a mark and an adjustment for each label.

    Most marks have one size. An emblem fills its face, and a long mark shrinks by itself.
    """
    usual, regions = _sharing_a_size(marks), _regions_of(shape)
    reaches = _extremes(mark.outline for mark in usual)
    placements = list(_placements(reaches, regions))
    usual_size = float(np.linalg.norm(placements[0].up))
    apart = dict.fromkeys(mark for mark in marks if mark.outline and mark not in usual)
    for mark in apart:
        spots = [spot for spot, region in enumerate(regions) if marks[region.spot.label] is mark]
        most = math.inf if mark.is_emblem else usual_size
        own = place_marks(shape, [mark.outline], [regions[spot] for spot in spots], most) if spots else ()
        for spot, placement in zip(spots, own, strict=True):
            placements[spot] = placement
    placed = []
    for placement in placements:
        mark = marks[placement.label]
        changes = [one for one in (for_all, adjustments[placement.label]) if one != _UNCHANGED]
        if changes and mark.outline:
            moved = _adjusted(placement, changes)
            placed.append(PlacedMark(mark, moved, np.concatenate(mark.outline), mark not in apart, True))
        else:
            own_reaches = mark.reaches if mark in apart else reaches
            placed.append(PlacedMark(mark, placement, own_reaches, mark not in apart, False))
    return tuple(placed)


def checked_layout(
    shape: Shape, labels: Sequence[Label], making: Making, font: Typeface
) -> tuple[PlacedMark, ...]:
    """Lay the marks out, and refuse one that the font lacks, or that an adjustment takes off its face."""
    font.check(_printed_text(label, making) for label in labels)
    marks = [mark_of(label, making, font) for label in labels]
    layout = lay_out(shape, marks, [label.adjustment for label in labels], making.adjustment)
    if off := next((placed for placed in layout if placed.leaves_its_face), None):
        label = labels[off.placement.label]
        whose = "that face" if label.adjustment != _UNCHANGED else "all faces"
        raise DiceError(
            f"The mark {quoted(label.mark)} would leave its face. "
            f"Lessen the size, offset or turn that is set for {whose}."
        )
    return layout
