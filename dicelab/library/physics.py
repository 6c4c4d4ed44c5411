"""Throwing a die by its shape, and tuning the shape until it is fair."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from numbers import Real

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.limits import as_list, checked, chosen
from dicelab.library import fairness  # noqa: F401  Measured odds hold a judgement, which shows itself.
from dicelab.library.arguments import checked_path, takes
from dicelab.library.dice import DieLike, get_die
from dicelab.library.notebook import show
from dicelab.physics import numbered_meshes, rigid, throwing
from dicelab.physics.design import calipers
from dicelab.physics.design.calipers import USUAL_THROWS, MeasuredOdds
from dicelab.physics.models import Point, gibbs
from dicelab.physics.rigid import Mass, Place, RigidBody
from dicelab.physics.surfaces import SURFACES, Surface
from dicelab.physics.throwing import ThrowSeries
from dicelab.physics.tuning import Tuning, tuning
from dicelab.store.files import PathLike

__all__ = [
    "Mass",
    "MeasuredOdds",
    "Place",
    "Point",
    "RigidBody",
    "Surface",
    "ThrowSeries",
    "Tuning",
    "die_body",
    "gibbs_odds",
    "measured_die",
    "mesh_die",
    "open_mesh",
    "throw",
    "throw_measured",
    "tune",
]


def as_surface(surface: Surface | str) -> Surface:
    """Return the surface itself, or the one that a name stands for."""
    return surface if isinstance(surface, Surface) else SURFACES[chosen("surface", surface, SURFACES)]


def _as_body(die: DieLike | RigidBody) -> RigidBody:
    return die if isinstance(die, RigidBody) else rigid.die_body(get_die(die))


def die_body(die: DieLike, mass: Mass | None = None) -> RigidBody:
    """Returns a die as a body for `throw`. Its `loaded` and `favouring` shift the centre of mass.

    die: a `Die`, its name or its file's path.
    mass: in the shape's own axes and units; by default that of an even density.

    >>> len(die_body("d6").loaded((0, 0, 0.1)).places)
    6
    """
    return rigid.die_body(get_die(die), None if mass is None else checked("The mass", mass, Mass))


def throw(
    die: DieLike | RigidBody,
    n: int,
    surface: Surface | str = "table",
    seed: int | None = None,
    workers: int | None = None,
) -> ThrowSeries:
    """Simulate throws by physics, which ignores the die's weights. Returns how often each value came up.

    die: a `Die`, its name or its file's path, or a body from `die_body` or `open_mesh`.
    n: the number of throws, up to 10⁸.
    surface: `table`, `felt`, `hard` or a `Surface`.
    seed: as for `roll`. It gives the same counts on any number of workers.
    workers: how many cores to use; by default all.

    >>> throw("coin:thickness=0.1", 200, seed=1).value_counts[2] < 20
    True
    """
    return throwing.throw(_as_body(die), n, as_surface(surface), seed, workers)


def gibbs_odds(die: DieLike | RigidBody) -> dict[int, float] | None:
    """Returns each value's chance as exp(−β·h/∛V), where h is its resting height; None for a coin.

    die: a `Die`, its name or its file's path, or a body from `die_body` or `open_mesh`.

    >>> round(gibbs_odds("d4")[1], 6)
    0.25
    """
    body = _as_body(die)
    shares = gibbs(body)
    return None if shares is None else dict(zip(body.values, body.by_value(shares).tolist(), strict=True))


def tune(die: DieLike, surface: Surface | str = "table", seed: int = 0) -> Tuning:
    """Find the proportions at which a shape is fair. Returns them with their interval, and the tuned `die`.

    die: a prism, a cuboid, a coin or a sphere-cut: a `Die`, its name or its file's path.
    surface, seed: as for `throw`.

    >>> round(tune("cuboid", "felt").value, 1)
    1.0
    """
    return deque(tuning(get_die(die), as_surface(surface), seed), maxlen=1)[0]


def open_mesh(path: PathLike) -> RigidBody:
    """Returns a mesh as a body of even density, for `throw`. Its `marks` are letters, until `mesh_die`.

    path: one solid as `.stl`, `.3mf` or `.obj`, in any unit. A hole of a triangle or two is closed, and the
        body's `mesh.repairs` says so.

    >>> import dicelab
    >>> dicelab.save_mesh("d8", "d8.stl")
    >>> len(open_mesh("d8.stl").places)
    8
    """
    # The readers of meshes are slow to import.
    from dicelab.importing import meshes

    return meshes.open_mesh(checked_path(path))


def mesh_die(
    mesh: PathLike | RigidBody,
    numbers: str | Iterable[int | str | None] | Mapping[str, int | str | None],
    *,
    anyway: bool = False,
) -> Die:
    """Returns a mesh as a die with its own numbers, and the odds of its own shape and mass.

    mesh: a path as for `open_mesh`, or the body that it gave.
    numbers: what a player reads for each of the body's lettered faces, in order or by letter, or a text such
        as `3,1,2` or `A=3,B=1`. `save_mesh_faces` shows the letters. None or `-` is a blank face, which is
        cocked.
    anyway: whether to take numbers that look like a slip, such as two of 6 and no 9.

    >>> import dicelab
    >>> dicelab.save_mesh("d4", "d4.stl")
    >>> mesh_die("d4.stl", [3, 1, 4, 2]).values
    (1, 2, 3, 4)
    """
    body = as_opened(mesh)
    given = numbered_meshes.numbers_by_place(
        body, numbers if isinstance(numbers, str | Mapping) else as_list(numbers)
    )
    if not checked("“anyway”", anyway, bool) and (slip := numbered_meshes.likely_slip(given)):
        raise DiceError(f"{slip} If that is right, give --anyway, or anyway=True in Python.")
    return numbered_meshes.numbered_die(body, given)


def as_opened(mesh: PathLike | RigidBody) -> RigidBody:
    """Return the body of an opened mesh, or open the one at a path."""
    if isinstance(mesh, RigidBody) and mesh.mesh is None:
        raise DiceError(f"{mesh.name} is a die already, and no opened mesh.")
    return mesh if isinstance(mesh, RigidBody) else open_mesh(mesh)


def measured_die(die: DieLike, spans: str | Iterable[float | str], *, anyway: bool = False) -> Die:
    """Returns the die with the shape and the size that calipers found. It keeps its numbers and its edges.

    die: a `Die`, its name or its file's path. Each face must lie opposite another.
    spans: the mm across each pair of opposite faces, in order of the pair's lower value, or a text of them.
    anyway: whether to take a reading that is over 15% from what the others suggest, and so may be a slip.

    >>> measured_die("d6", "15.9, 16, 16.1").making.size
    15.9
    """
    return calipers.measured_die(
        get_die(die), spans.split(",") if isinstance(spans, str) else as_list(spans), anyway=anyway
    )


def throw_measured(
    die: DieLike,
    spans: str | Iterable[float | str],
    n: int = USUAL_THROWS,
    surface: Surface | str = "table",
    seed: int | None = None,
    workers: int | None = None,
    *,
    anyway: bool = False,
) -> MeasuredOdds:
    """Predict a real die's odds from caliper readings. Returns them, and what they mean for a check.

    die, spans, anyway: as for `measured_die`.
    n, surface, seed, workers: as for `throw`.

    >>> throw_measured("d6", [14, 16, 16], 2000, seed=1).finding[:29]
    'These readings favour 1 and 6'
    """
    n = limits.whole_number("The number of throws", n, 1, limits.MAX_THROWS)
    return MeasuredOdds(throw(measured_die(die, spans, anyway=anyway), n, surface, seed, workers))


takes(
    RigidBody, "loaded", shift=lambda shift: [n if isinstance(n, Real) else math.nan for n in as_list(shift)]
)


show(Mass, lambda mass: f"volume {mass.volume:.4g} · centre {(np.round(mass.centre, 4) + 0.0).tolist()}")
show(Place, lambda place: f"value {place.value} · normal {np.round(place.normal, 4).tolist()}")
show(
    RigidBody,
    lambda body: f"{body.name} · {len(body.places)} places{' · loaded' if body.is_off_centre else ''}",
)
show(ThrowSeries, lambda run: f"{run.body.name} · {run.finding if run.n else run.caption}")
show(Tuning, lambda tuning: tuning.finding)
show(MeasuredOdds, lambda odds: odds.finding)
