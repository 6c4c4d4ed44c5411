"""Bias with a cause: where a ball sits in a die and what the die then weighs, and faces that are shaved.

Lengths are in millimetres, in the shape's own axes about its centre, as in a mesh that is not laid flat.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from dicelab.core import limits
from dicelab.core.die import BALL_DENSITIES, Die, Load
from dicelab.core.errors import DiceError
from dicelab.shapes.body import reading_of
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import OFF_AXIS, Points, Polyhedron, cut_out, unit
from dicelab.shapes.kinds import EDGE_PARAMETERS
from dicelab.shapes.printing.mesh import PRINTABLE_STROKE_MM, USUAL_DEPTH, millimetres_per_unit
from dicelab.shapes.shape import Shape, shape
from dicelab.shapes.solids.paired import paired_settings

PLA_DENSITY = 1.24
# So much is printed solid under every surface, and so much is left between the pocket and the marks.
WALL_MM = 2 * PRINTABLE_STROKE_MM
# The gap all round a ball, without which it would not drop into its pocket.
CLEARANCE_MM = 0.15

# A ball at the very centre would favour nothing.
_LEAST_TRAVEL_MM = 0.1
# Faces whose mean normal is shorter than this pull against each other.
_LEAST_AGREEMENT = 0.05
_POCKET_SEGMENTS = 32
_ROUNDING_MM = 1e-6


class LoadError(DiceError):
    """A load that the die cannot take."""


def _reach(normals: Points, up: Points | None) -> Points:
    """Return how far a pocket of radius 1 reaches along each normal. With an `up`, it has a shaft."""
    rise = np.zeros(len(normals)) if up is None else np.clip(normals @ up, 0, 1)
    return np.asarray(np.sqrt(1 - rise**2) + rise)


@cache
def _globe() -> Points:
    """Return directions in rings about the z axis, with both poles and the equator."""
    step = 2 * np.pi / _POCKET_SEGMENTS
    tilt, turn = np.meshgrid(step * np.arange(1, _POCKET_SEGMENTS // 2), step * np.arange(_POCKET_SEGMENTS))
    rings = np.stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], axis=-1)
    return np.vstack([(0, 0, -1), rings.reshape(-1, 3), (0, 0, 1)])


@dataclass(frozen=True, eq=False)
class Seat:
    """The place of a ball, at `depth` below the surface, and of the pocket that holds it.

    The die is to be printed on its body's face `bed_face`, so that `up` points away from the bed. The pocket
    is then a bowl under a straight shaft, whose flat roof is just above the ball. A bubble is only a sphere.
    """

    load: Load
    centre: Points
    depth: float
    bed_face: int
    up: Points

    @property
    def pocket_radius(self) -> float:
        return self.load.ball / 2 + _clearance(self.load)

    def pocket_planes(self) -> tuple[Points, Points]:
        """Return the pocket's outward normals, and its planes' distances from the ball's centre."""
        globe = _globe()
        if not self.load.is_bubble:
            globe = globe[(globe[:, 2] < 1e-9) | (globe[:, 2] == 1)]
        across = unit(np.cross(OFF_AXIS, self.up))
        normals = globe @ np.array([across, np.cross(self.up, across), self.up])
        return normals, np.full(len(normals), self.pocket_radius)

    def pocket(self) -> Polyhedron:
        """Return the pocket about the ball's `centre`, by which it has yet to be moved."""
        return cut_out(*self.pocket_planes())[0]


def _clearance(load: Load) -> float:
    return 0.0 if load.is_bubble else CLEARANCE_MM


def _downward(die: Die, value: int) -> Points:
    """Return the direction that points down when the value is read, or the mean of several."""
    die.position_of(value)
    body = shape_of(die).sharp.body
    beneath = [face for face, label in reading_of(body).results.items() if die.labels[label].value == value]
    mean = body.solid.normals[beneath].mean(axis=0)
    if np.linalg.norm(mean) < _LEAST_AGREEMENT:
        raise LoadError(
            f"{die.name} shows {die.mark_of(value)} on opposite sides, so what a ball gave to one it would "
            "take from the other. Number it otherwise, or change its shape, as by shaving."
        )
    return unit(mean)


class _Track:
    """The line from a die's centre along which its ball can sit: down if it is heavy, and up if it is air."""

    def __init__(self, die: Die, load: Load) -> None:
        found, making = shape_of(die), die.making
        found.refuse_if_opened("put a ball in it")
        solid, down = found.body.solid, _downward(die, load.value)
        offsets = solid.offsets * millimetres_per_unit(found, making.size)
        ideal = found.sharp.body
        resting = ideal.solid.normals[list(reading_of(ideal).results)]
        self.bed_face = int((solid.normals @ resting[(resting @ down).round(9).argmax()]).argmax())
        self.up = -solid.normals[self.bed_face]
        self.direction = -down if load.is_bubble else down
        self._slopes = (solid.normals @ self.direction).round(12)
        self.length = float((offsets[self._slopes > 0] / self._slopes[self._slopes > 0]).min())
        self._room = offsets - WALL_MM - (making.depth or USUAL_DEPTH * making.size)
        self._reach = _reach(solid.normals, None if load.is_bubble else self.up)
        self._clearance = _clearance(load)

    def travels(self, ball: float) -> tuple[float, float] | None:
        """Return the least and the greatest distance from the centre at which a ball fits, if it does."""
        slack = self._room - (ball / 2 + self._clearance) * self._reach
        ahead, behind = self._slopes > 0, self._slopes < 0
        least = float((slack[behind] / self._slopes[behind]).max(initial=_LEAST_TRAVEL_MM))
        most = float((slack[ahead] / self._slopes[ahead]).min())
        fits = least <= most + _ROUNDING_MM and (slack[self._slopes == 0] >= -_ROUNDING_MM).all()
        return (least, most) if fits else None

    @property
    def largest_ball(self) -> float:
        fitting, too_large = 0, math.ceil(20 * self.length) + 1
        while too_large - fitting > 1:
            tenths = (fitting + too_large) // 2
            fitting, too_large = (tenths, too_large) if self.travels(tenths / 10) else (fitting, tenths)
        return fitting / 10 if fitting / 10 >= limits.MIN_BALL_MM else 0.0


def largest_ball(die: Die, load: Load) -> float:
    """Return the largest diameter that fits, to 0.1 mm, for the load's value and metal. 0 means none."""
    return _Track(die, load).largest_ball


def depth_range(die: Die, load: Load) -> tuple[float, float]:
    """Return the least and the greatest depth at which the load's ball can sit. The least biases most."""
    track = _Track(die, load)
    if travels := track.travels(load.ball):
        return track.length - travels[1] - load.ball / 2, track.length - travels[0] - load.ball / 2
    largest = track.largest_ball
    mend = f"Use one of {largest:g} mm or less, or make" if largest else "No ball does. Make"
    raise LoadError(
        f"{load.in_words.capitalize()} does not fit in {die.name} at {die.making.size:g} mm, with a wall of "
        f"{WALL_MM:g} mm under the marks. {mend} the die larger."
    )


def seat_of(die: Die) -> Seat:
    """Return where a loaded die's ball sits, or refuse one that does not fit."""
    if (load := die.load) is None:
        raise DiceError(f"{die.name} has no load.")
    track, (least, most) = _Track(die, load), depth_range(die, load)
    depth = least if load.depth is None else load.depth
    if not least - _ROUNDING_MM <= depth <= most + _ROUNDING_MM:
        low, high = math.ceil(100 * least - 1e-4) / 100, math.floor(100 * most + 1e-4) / 100
        raise LoadError(
            f"{load.in_words.capitalize()} does not fit {depth:g} mm deep in {die.name} at "
            f"{die.making.size:g} mm. It can sit {low:g} to {high:g} mm deep."
        )
    centre = track.direction * (track.length - depth - load.ball / 2)
    return Seat(load, centre, depth, track.bed_face, track.up)


class Weighed(NamedTuple):
    """A mass in `grams`, with its `centre` in mm, and its `inertia` about that in g mm²."""

    grams: float
    centre: Points
    inertia: Points

    @classmethod
    def of(cls, triangles: Points) -> "Weighed":
        """Return the solid of PLA inside closed triangles (n, 3, 3)."""
        import trimesh

        found = trimesh.triangles.mass_properties(triangles, density=PLA_DENSITY / 1000)
        return cls(found.mass, found.center_mass, np.asarray(found.inertia))

    def times(self, factor: float) -> "Weighed":
        return Weighed(factor * self.grams, self.centre, factor * self.inertia)

    def moved(self, shift: Points) -> "Weighed":
        return self._replace(centre=self.centre + shift)


def together(parts: Sequence[Weighed]) -> Weighed:
    """Add up parts by the theorem of parallel axes. A hollow is a part of negative mass."""
    grams = sum(part.grams for part in parts)
    centre = np.sum([part.grams * part.centre for part in parts], axis=0) / grams
    inertia = np.zeros((3, 3))
    for part in parts:
        arm = part.centre - centre
        inertia += part.inertia + part.grams * (arm @ arm * np.eye(3) - np.outer(arm, arm))
    return Weighed(grams, centre, inertia)


@lru_cache(maxsize=8)
def _inside_walls(found: Shape, scale: float) -> Polyhedron:
    solid = found.body.solid
    return cut_out(solid.normals, solid.offsets * scale - WALL_MM)[0]


def _unfilled(found: Shape, scale: float, seat: Seat) -> list[Weighed]:
    """Return what infill leaves out. A slicer prints solid walls round the pocket too."""
    inside, (normals, offsets) = _inside_walls(found, scale), seat.pocket_planes()
    lined, _ = cut_out(
        np.concatenate([normals, inside.normals]),
        np.concatenate([offsets + WALL_MM, inside.offsets - inside.normals @ seat.centre]),
    )
    empty = 1 - seat.load.infill / 100
    return [
        Weighed.of(inside.mesh.triangles).times(-empty),
        Weighed.of(lined.mesh.triangles).moved(seat.centre).times(empty),
    ]


@lru_cache(maxsize=32)
def weighed(die: Die) -> Weighed:
    """Return the mass of a loaded die as it is printed, with its ball and its pocket but without marks."""
    found, seat = shape_of(die), seat_of(die)
    load, scale = seat.load, millimetres_per_unit(found, die.making.size)
    volume = math.pi / 6 * load.ball**3

    def sphere(density: float) -> Weighed:
        grams = density / 1000 * volume
        return Weighed(grams, seat.centre, grams * load.ball**2 / 10 * np.eye(3))

    body = Weighed.of(found.body.solid.mesh.triangles * scale)
    if load.is_bubble:
        parts = [body, sphere(-PLA_DENSITY)]
    else:
        pocket = Weighed.of(seat.pocket().mesh.triangles).moved(seat.centre)
        parts = [body, pocket.times(-1), sphere(BALL_DENSITIES[load.metal])]
    whole = together(parts + (_unfilled(found, scale, seat) if load.infill < 100 else []))
    if load.is_bubble and (whole.centre - body.centre) @ seat.centre >= 0:
        raise LoadError(
            f"With {load.infill:g}% infill, the wall round {load.in_words} weighs more than the bubble "
            "saves. Use more infill, or a metal ball."
        )
    return whole


def centre_of_mass(die: Die) -> Points:
    """Return where a die's centre of mass is, in mm. Without a load, that is the centre."""
    return weighed(die).centre if die.load else np.zeros(3)


def share_of_the_way(die: Die) -> float:
    """Return how far a loaded die's centre of mass has moved, against the way to the surface."""
    seat = seat_of(die)
    way = np.linalg.norm(seat.centre) + seat.depth + seat.load.ball / 2
    return float(np.linalg.norm(weighed(die).centre) / way)


def checked_load(die: Die) -> Die:
    """Return the die, unless it has a load that it cannot take, as after a change of size or shape."""
    centre_of_mass(die)
    return die


def face_pairs(die: Die) -> list[tuple[int, int]]:
    """Return the opposite faces as positions among the labels, lower value first, and in its order."""
    shape_of(die).refuse_if_opened("shave or measure it")
    body = shape_of(die).sharp.body
    if None in body.opposites or body.numbered != len(body.solid.normals):
        raise DiceError(
            "Calipers and shaving need flat, numbered faces, each opposite another, as on a d6 or a d20. "
            f"{die.name} will not do."
        )
    ranked = [(label.value, face) for face, label in enumerate(die.labels)]
    sides = [(own, ranked[across or 0]) for own, across in zip(ranked, body.opposites, strict=True)]
    pairs = sorted((low[0], high[0], low[1], high[1]) for low, high in sides if low < high)
    return [(low, high) for _, _, low, high in pairs]


def own_spans(die: Die) -> list[float]:
    """Return what calipers would read across each of `face_pairs` on a perfect copy, in mm."""
    found = shape_of(die).sharp
    spans = 2 * found.body.solid.offsets * millimetres_per_unit(found, die.making.size)
    return [round(float(spans[face]), 3) for face, _ in face_pairs(die)]


def with_spans(die: Die, spans: Sequence[float], adjective: str) -> Die:
    """Return the die with these mm across its `face_pairs`, and the adjective in front of its name."""
    found = shape_of(die)
    lows, highs = map(list, zip(*face_pairs(die), strict=True))
    edges = {parameter.name: found.settings[parameter.name] for parameter in EDGE_PARAMETERS}
    solid = shape("measured-solid").changed(
        paired_settings(found.sharp.body.solid.normals[lows], spans) | edges
    )
    # Spans that make no solid are refused now, and not on first use.
    _ = solid.sharp.body
    name = die.name if die.name.startswith(f"{adjective} ") else f"{adjective} {die.name}"
    made = Die.ideal(solid.id, tuple(die.labels[face] for face in lows + highs))
    made = replace(made, name=name[: limits.MAX_NAME_LENGTH], making=die.making, load=die.load)
    return checked_load(made.made(size=min(spans)))


def shaved(die: Die, value: int, millimetres: float) -> Die:
    """Return the die made so many mm thinner between the value's face and its opposite, half off each.

    It keeps its numbers, its edges and its load, and has no weights of its own. Where several pairs bear the
    value, the first is shaved.
    """
    die.position_of(value)
    pairs, spans = face_pairs(die), own_spans(die)
    at = next(at for at, pair in enumerate(pairs) if value in (die.labels[face].value for face in pair))
    taken = limits.real_number("The shave", millimetres, 0, spans[at] / 2, " mm")
    if not taken:
        return die.with_load(die.load)
    spans[at] = round(spans[at] - taken, 4)
    try:
        return with_spans(die, spans, "Shaved")
    except LoadError:
        raise
    except DiceError as error:
        raise DiceError(f"A shave of {taken:g} mm is too much for {die.name}. Take less off.") from error
