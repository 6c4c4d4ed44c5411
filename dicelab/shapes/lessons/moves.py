"""The proof that a shape is fair: a move that puts one face where another was, and changes no outline."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dicelab.core.die import Die
from dicelab.core.text import approximate
from dicelab.shapes.catalogue import Shape
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry.polyhedron import ASKEW, Points, turn, unit
from dicelab.shapes.geometry.symmetry import symmetries
from dicelab.shapes.reading import reading_of

_SAME = 1e-6
# Halfway through a mirror the die would be flat, and could not be drawn.
_THINNEST = 0.02
_SPINS_TRIED = 120


def _turn_of(rotation: Points) -> Points:
    """The axis, as long as the angle."""
    from scipy.spatial.transform import Rotation

    return np.asarray(Rotation.from_matrix(rotation).as_rotvec())


@dataclass(frozen=True, eq=False)
class Move:
    """Takes the face `start` to the place of the face `end`: by a `turning`, and then in a `mirror` if any.

    Unless it `fits`, the shape has no such symmetry, and this is only the turn that comes closest.
    """

    start: int
    end: int
    turning: Points
    mirror: Points | None = None
    fits: bool = True

    @property
    def degrees(self) -> float:
        return round(math.degrees(float(np.linalg.norm(self.turning))), 4)

    @property
    def stages(self) -> int:
        return max(bool(self.degrees) + (self.mirror is not None), 1)

    def at(self, progress: float) -> Points:
        """The map, part of the way through. Each stage starts and ends gently."""
        times = np.clip([progress * self.stages, progress * self.stages - (self.stages - 1)], 0, 1)
        turned, mirrored = times**2 * (3 - 2 * times)
        rotation = turn(turned * self.turning)
        if self.mirror is None:
            return rotation
        depth = math.copysign(max(abs(1 - 2 * mirrored), _THINNEST), 1 - 2 * mirrored)
        return np.asarray((np.eye(3) + (depth - 1) * np.outer(self.mirror, self.mirror)) @ rotation)


@dataclass(frozen=True, eq=False)
class Proof:
    """The moves of a die's shape. Its faces are counted as its labels are."""

    die: Die

    @cached_property
    def _sharp(self) -> Shape:
        return shape_of(self.die).sharp

    @cached_property
    def _feet(self) -> Points:
        """For each face, the point of its plane nearest the centre. Faces of one side share their mean."""
        skeleton, count = self._sharp.body.skeleton, self._sharp.faces
        feet, sides = (
            (skeleton.normals * skeleton.offsets[:, None])[:count],
            np.array(self._sharp.kind.values),
        )
        return np.array([feet[sides == side].mean(axis=0) for side in sides]) if len(sides) else feet

    def _symmetries_taking(self, start: int, end: int) -> Points:
        group = symmetries(self._sharp.body.skeleton)
        return np.asarray(group[np.linalg.norm(group @ self._feet[start] - self._feet[end], axis=1) < _SAME])

    def move(self, start: int, end: int) -> Move:
        """The least turn that will do, else a mirror, else the two together."""
        maps = self._symmetries_taking(start, end)
        if not len(maps):
            return Move(start, end, self._closest_turn(start, end), fits=False)
        is_turn = np.linalg.det(maps) > 0
        best = maps[(np.trace(maps, axis1=1, axis2=2) + 10 * is_turn).argmax()]
        if is_turn.any():
            return Move(start, end, _turn_of(best))
        mirror = unit(_turn_of(-best)) if np.trace(best) > _SAME - 3 else unit(self._feet[start])
        return Move(start, end, _turn_of((np.eye(3) - 2 * np.outer(mirror, mirror)) @ best), mirror)

    def _closest_turn(self, start: int, end: int) -> Points:
        first, second = unit(self._feet[[start, end]])
        axis = np.cross(first, second)
        axis = axis if np.linalg.norm(axis) > _SAME else np.cross(first, ASKEW)
        onto = turn(unit(axis) * math.acos(np.clip(first @ second, -1, 1)))
        spins = np.linspace(0, 2 * np.pi, _SPINS_TRIED, endpoint=False)
        tries, normals = np.array([turn(second * spin) @ onto for spin in spins]), unit(self._feet)
        likeness = (normals @ tries.transpose(0, 2, 1) @ normals.T).max(axis=2).sum(axis=1)
        return _turn_of(tries[(np.round(likeness, 6) + 1e-7 * np.trace(tries, axis1=1, axis2=2)).argmax()])

    def telling_face(self, end: int) -> int:
        """A face close to `end`: one that no move takes there, if the shape has any such."""
        order = np.argsort(-unit(self._feet) @ unit(self._feet[end]), kind="stable").tolist()
        others = [face for face in order if np.linalg.norm(self._feet[face] - self._feet[end]) > _SAME]
        return int(next((face for face in others if not len(self._symmetries_taking(face, end))), others[0]))

    def mark(self, face: int) -> str:
        return self.die.mark_of(self.die.labels[face].value)

    def is_beneath(self, face: int) -> bool:
        """Where numbers stand by corners or edges, a face is known by what shows when it is down."""
        return any(spot.label == face and spot.beside for spot in reading_of(self._sharp.body).spots)

    def name(self, face: int) -> str:
        return f"the face beneath {self.mark(face)}" if self.is_beneath(face) else self.mark(face)

    def account(self, move: Move) -> str:
        start, end = self.name(move.start), self.name(move.end)
        if not move.fits:
            return (
                f"No turn and no mirror puts {start} where {end} was and keeps the outline. "
                "So symmetry does not make the two equally likely."
            )
        if not (move.degrees or move.mirror is not None):
            return "Those are one and the same side. Pick two that differ."
        turning = f"turn of {approximate(move.degrees)}°"
        how = f"A {turning} puts"
        if move.mirror is not None:
            means = f"{turning} and a mirror put" if move.degrees else "mirror puts"
            how = f"No turn alone will do, but a {means}"
        return f"{how} {start} where {end} was, in the same outline. So the shape cannot favour either."
