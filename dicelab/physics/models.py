"""Instant estimates of a body's odds, and how they and the simulation compare with published throws."""

import json
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from dicelab.core.die import Die
from dicelab.core.resources import resource
from dicelab.physics.rigid import RigidBody, die_body
from dicelab.physics.surfaces import Surface
from dicelab.physics.throwing import throw
from dicelab.shapes.dice import reshaped, shape_of, standard_die
from dicelab.shapes.geometry import Points, unit

# Fitted to the measured throws. It is 4 if the height is taken as that of the whole die.
_GIBBS_BETA = 8.0

MODELS = ("Simulation", "Gibbs model", "Solid angle")


def _among_stable(body: RigidBody, weights: list[float]) -> Points:
    stable = np.array(weights) * body.is_stable
    return np.asarray(stable / (stable.sum() or 1))


def gibbs(body: RigidBody) -> Points | None:
    """Return each place's chance by the Gibbs model. It counts flat faces, so a coin's rim gives None."""
    firsts = [place.faces[0] for place in body.places]
    if body.body.curved[firsts].any():
        return None
    return _among_stable(body, np.exp(-_GIBBS_BETA * (body.heights[firsts] - body.heights.min())).tolist())


def solid_angles(body: RigidBody) -> Points:
    """Return each place's share of the view from the centre of mass (Van Oosterom and Strackee, 1983)."""
    solid = body.body.solid
    corners = unit(solid.mesh.triangles - body.mass.centre)
    cosines = (corners * np.roll(corners, 1, axis=1)).sum(axis=(1, 2))
    angles = np.bincount(
        solid.facets.face_of, 2 * np.arctan2(np.abs(np.linalg.det(corners)), 1 + cosines), len(solid.normals)
    )
    return _among_stable(body, [float(angles[list(place.faces)].sum()) for place in body.places])


class Point(NamedTuple):
    """A count of how many of the `throws` of a die of this `length` landed on an end."""

    length: float
    throws: int
    on_ends: int

    @property
    def share(self) -> float:
        return self.on_ends / self.throws


class Study(NamedTuple):
    name: str
    shape: str
    credit: str
    points: tuple[Point, ...]


@cache
def studies() -> tuple[Study, ...]:
    entries = json.loads(resource("measured-throws.json").read_bytes())
    return tuple(
        Study(e["name"], e["shape"], e["credit"], tuple(map(Point._make, e["length_throws_ends"])))
        for e in entries
    )


def with_length(die: Die, length: float) -> Die:
    return reshaped(die, {shape_of(die).kind.tunable: round(length, 4)})


def study_of(die: Die) -> Study | None:
    """Return the measurements of dice that differ from this one only in length."""
    if not shape_of(die).kind.length:
        return None
    return next(
        (s for s in studies() if with_length(standard_die(s.shape), 1).shape == with_length(die, 1).shape),
        None,
    )


class StudyComparison(NamedTuple):
    """A study against its predictions. `shares` has, for each point so far, the ends' share by `MODELS`."""

    study: Study
    surface: Surface
    shares: Points

    @property
    def errors(self) -> Points:
        """Return the root mean square error of each model."""
        measured = np.array([point.share for point in self.study.points[: len(self.shares)]])
        return np.asarray(np.sqrt(((self.shares - measured[:, None]) ** 2).mean(axis=0)))


def comparing(study: Study, surface: Surface, throws: int) -> Iterator[StudyComparison]:
    rows = []
    for seed, point in enumerate(study.points):
        body = die_body(with_length(standard_die(study.shape), point.length))
        estimates = (
            body.is_end @ shares for shares in (gibbs(body), solid_angles(body)) if shares is not None
        )
        rows.append((throw(body, throws, surface, seed).on_ends / throws, *estimates))
        yield StudyComparison(study, surface, np.array(rows))
