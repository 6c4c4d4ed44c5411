"""An opened mesh becomes a die, once the user has said which number each way of lying shows.

The die has two solids, as a rounded one has. It is read by the sharp solid of its flats, which is freed of
the file's rounding. It is drawn and thrown with the mesh's true outside, and has the mesh's own mass.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die, Label
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, listed
from dicelab.physics.rigid import Integers, RigidBody, die_body, flats_of
from dicelab.shapes.body import Body, ReadingRule, reading_of
from dicelab.shapes.geometry import Points, cut_out, unit
from dicelab.shapes.marks.layout import place_marks
from dicelab.shapes.numbering import mark_for
from dicelab.shapes.parameters import Settings
from dicelab.shapes.shape import Shape, shape
from dicelab.shapes.solids.opened import listing

Numbers = str | Sequence[int | str | None] | Mapping[str, int | str | None]

BLANK = "-"
# A face that slopes by less than this is level on top.
_LEVEL = np.cos(np.radians(3))
# These are shares of the body's radius: how far faces may differ and be alike, and how far they may be moved.
_ALIKE, _UNSEEN = 0.01, 3e-4
# A curve keeps facets this far apart, and none that takes less than this off the sharp solid.
_FACETS_APART, _LEAST_CUT = np.cos(np.radians(5)), 0.002
# A tetrahedron reaches 3 times as far as the ball inside it. Faces that reach further leave an end open.
_OPEN_END = 3.5
# The facets of a ball lie within this share of its radius from the sphere.
_ROUNDNESS, _FEWEST_FACETS_OF_A_BALL = 0.02, 50
_RIM_FACETS, _IRREGULAR = 96, 0.1
_LEAST_MILLIMETRES = 5


def _centre_of(planes: Points) -> Points:
    return np.asarray(cut_out(planes[:, :3], planes[:, 3])[0].mesh.center_mass)


def _touching(normals: Points, corners: Points) -> Points:
    """Return rows of a normal and an offset, for the planes that touch the corners from outside."""
    return np.array([(*normal, (corners @ normal).max()) for normal in normals]).reshape(-1, 4)


def _closed(planes: Points, corners: Points) -> Points:
    """Return the planes with a blank end wherever they leave one open, as the sides of a long die do."""
    axes = np.linalg.svd(planes[:, :3])[2]
    ends = _touching(np.concatenate([axes, -axes]), corners)
    far = np.concatenate([planes, ends * (1, 1, 1, _OPEN_END)])
    kept = cut_out(far[:, :3], far[:, 3])[1] - len(planes)
    return np.concatenate([planes, ends[kept[kept >= 0]]])


def _near_symmetries(feet: Points) -> list[Integers]:
    """Return the order into which each turn or reflection puts the points, if it all but keeps them."""
    from scipy.spatial import KDTree

    def frame(first: Points, second: Points) -> Points:
        across = unit(np.cross(first, second))
        return np.array([unit(first), across, np.cross(unit(first), across)])

    tree, reach = KDTree(feet), _ALIKE * np.linalg.norm(feet, axis=1).max()
    other = np.linalg.norm(np.cross(feet[0], feet), axis=1).argmax()
    lengths, apart = np.linalg.norm(feet, axis=1), np.linalg.norm(feet[:, None] - feet, axis=2)
    is_like = np.abs(lengths - lengths[[0, other], None]) < reach
    pairs = np.argwhere(is_like[0, :, None] & is_like[1] & (np.abs(apart - apart[0, other]) < 2 * reach))
    own = feet @ frame(feet[0], feet[other]).T
    found = (
        tree.query(own * (1, hand, 1) @ frame(*feet[pair]))
        for pair in pairs
        if np.cross(*feet[pair]).any()
        for hand in (1, -1)
    )
    return [order for gaps, order in found if gaps.max() < reach]


def _tidied(planes: Points) -> Points:
    """Return the planes with the symmetry that they nearly have, and nearly opposite ones made parallel."""
    feet = planes[:, :3] * planes[:, 3:]
    # The products of the points, averaged over the symmetries, are those of exactly symmetric points.
    products = feet @ feet.T
    sizes, axes = np.linalg.eigh(np.mean([products[np.ix_(o, o)] for o in _near_symmetries(feet)], axis=0))
    even = axes[:, -3:] * np.sqrt(sizes[-3:])
    left, _, right = np.linalg.svd(even.T @ feet)
    normals = unit(even @ left @ right)
    cosines = normals @ normals.T
    across = cosines.argmin(axis=1)
    is_paired = (cosines.min(axis=1) < -_LEVEL) & (across[across] == np.arange(len(across)))
    normals[is_paired] = unit(normals - normals[across])[is_paired]
    return np.column_stack([normals, np.linalg.norm(even, axis=1)])


def _facets(normals: Points, faces: Points) -> Points:
    """Return enough of a hull's normals to give its curves. Earlier ones go first."""
    kept, left = [], normals[(normals @ faces.T).max(axis=1) < _FACETS_APART]
    while len(left):
        kept.append(left[0])
        left = left[left @ left[0] < _FACETS_APART]
    return np.array(kept).reshape(-1, 3)


def _shape(body: RigidBody, normals: Points, faces: int, has_rim: bool = False) -> Shape:
    """Return the shape with flats towards the `normals`. One with a rim is turned to lie flat."""
    hull, turning = body.body.solid, np.eye(3)
    if has_rim:
        up = normals[0]
        east = np.linalg.svd(up[None])[2][1]
        turning = np.array([east, np.cross(up, east), up])
        angles = np.linspace(0, 2 * np.pi, _RIM_FACETS, endpoint=False)
        normals = np.array([(0, 0, 1), (0, 0, -1), *((np.cos(at), np.sin(at), 0) for at in angles)]) @ turning
    normals, corners = normals @ turning.T, hull.vertices @ turning.T
    centre = _centre_of(_closed(_touching(normals, corners), corners))
    radii = np.linalg.norm(corners - centre, axis=1)
    scale = 1 / float(np.hypot(*(corners - centre).T[:2]).max() if has_rim else radii.max())
    corners = (corners - centre) * scale
    true = _touching(normals, corners)
    if has_rim:
        # A file's rim is a polygon of its own, and stands for a circle.
        true[2:, 3] = true[2:, 3].mean()
    sharp = true if has_rim else _tidied(_closed(true, corners))
    rest = _touching(_facets(hull.normals[np.argsort(-hull.areas)] @ turning.T, normals), corners)
    if len(sharp) == len(true):
        whole = cut_out(sharp[:, :3], sharp[:, 3])[0].points
        rest = rest[_touching(rest[:, :3], whole)[:, 3] - rest[:, 3] > _LEAST_CUT]
    flats = sharp[: len(true)] if np.abs(sharp[: len(true)] - true).max() < _UNSEEN else true
    skin, mass = np.concatenate([flats, rest.round(6)]), body.mass
    is_ball = len(rest) >= _FEWEST_FACETS_OF_A_BALL and np.median(rest[:, 3]) > 1 - _ROUNDNESS
    balance = scale * (turning @ mass.centre - centre), scale**2 * turning @ mass.inertia @ turning.T
    settings: Settings = {
        "faces": faces,
        "form": "rim" if has_rim else "ball" if is_ball else "edges",
        "planes": listing(sharp),
        "skin": "" if np.array_equal(skin, sharp) else listing(skin),
        "mass": listing(np.hstack([scale**3 * mass.volume, *map(np.ravel, balance)])),
    }
    return shape("opened-solid").changed(settings)


def is_rim(body: RigidBody, place: int) -> bool:
    """Return whether a place is the curved side of a coin or a cylinder."""
    return bool(body.body.curved[body.places[place].faces[0]])


def _has_room_for_marks(sharp: Body) -> bool:
    """Return whether any numbers that go by corners or edges have their places, as on a regular solid."""
    spots = reading_of(sharp).spots
    heights = sharp.solid.offsets[[spot.label for spot in spots if spot.beside]]
    is_regular = not len(heights) or np.ptp(heights) < _IRREGULAR * heights.max()
    return bool(is_regular and len({spot.label for spot in spots}) == sharp.numbered)


def _shape_and_labels(body: RigidBody, places: list[int]) -> tuple[Shape, list[int]]:
    """Return the shape that rests on these places, and for each of them the face that is then read."""
    hull = body.body.solid
    downs = np.array([body.places[place].normal for place in places])
    if len(places) == 3 and is_rim(body, places[2]):
        return _shape(body, -downs, 3, has_rim=True), [0, 1, 2]
    flats = hull.normals[[flat[0] for flat in flats_of(hull)]]
    cosines = downs @ flats.T
    tops = np.where(cosines.min(axis=1, keepdims=True) < -_LEVEL, flats[cosines.argmin(axis=1)], downs)
    # The numbers stand on the faces that are then on top, unless dicelab reads such a solid otherwise.
    for numbered in (tops, downs):
        normals = np.concatenate([numbered, downs[(downs @ numbered.T).max(axis=1) < 1 - 1e-9]])
        found = _shape(body, normals, len(places))
        try:
            _ = found.body, found.sharp.body
        except DiceError:
            continue
        if not _has_room_for_marks(found.sharp.body):
            # It is read as a ball is, on which no corner or edge can bear a number either.
            found = found.changed({"form": "ball"})
        results = reading_of(found.sharp.body).results
        read = [results.get(face, -1) for face in (downs @ normals.T).argmax(axis=1).tolist()]
        if sorted(read) == list(range(len(places))):
            return found, read
    raise DiceError("dicelab has no rule for reading a die with these faces. Number more of them.")


def is_read_underneath(body: RigidBody) -> bool:
    """Return whether nothing on top tells apart the faces on which a mesh mostly lies."""
    sharp = _shape_and_labels(body, list(range(body.main_places)))[0].sharp.body
    return reading_of(sharp).rule is ReadingRule.UNDERNEATH


def typed_number(text: str) -> str:
    """Return the number on a face in its plain spelling, or nothing for a blank face."""
    text, most = text.strip().replace("−", "-").removesuffix("."), limits.MAX_FACE_VALUE
    if text in ("", BLANK, "00"):
        return text.strip(BLANK)
    return str(limits.typed_number("A face's number", text, -most, most))


def numbers_by_place(body: RigidBody, numbers: Numbers) -> list[str]:
    """Return a number or nothing for each place, from a list in the order of their letters, or by letter."""
    if isinstance(numbers, str):
        parts = re.split(r"\s*,\s*|\s+", re.sub(r"\s*=\s*", "=", numbers.strip()))
        pairs = [part.upper().partition("=")[::2] for part in parts]
        if "=" in numbers and len(dict(pairs)) < len(pairs):
            raise DiceError("The numbers name one face twice.")
        if "=" in numbers and not all("=" in part for part in parts):
            raise DiceError("Give every number with its face's letter, as in A=20,B=8, or none of them.")
        numbers = dict(pairs) if "=" in numbers else parts
    if isinstance(numbers, Mapping):
        by_letter = {str(letter).upper(): number for letter, number in numbers.items()}
        if strange := [letter for letter in by_letter if letter not in body.marks]:
            raise DiceError(
                f"{body.name} has no face {quoted(strange[0])}. Its faces are A to {body.marks[-1]}."
            )
        numbers = [by_letter.get(letter) for letter in body.marks]
    main, small = body.main_places, len(body.places) - body.main_places
    if len(numbers) not in (main, main + small):
        rest = f", and {counted(small, 'small one')} that may be left out" if small else ""
        raise DiceError(
            f"{body.name} has {main} faces, A to {body.marks[main - 1]}{rest}, but got "
            f"{counted(len(numbers), 'number')}. Write {BLANK} for a blank face."
        )
    numbers = [*numbers, *[None] * (main + small - len(numbers))]
    return [typed_number("" if number is None else str(number)) for number in numbers]


def likely_slip(numbers: Sequence[str]) -> str:
    """Return a sentence if the numbers are a usual die's but for one or two, as when a 9 is taken for a 6."""
    given = Counter(int(number) for number in numbers if number)
    count = given.total()
    if count < 4 or len(given) == count == max(given) - min(given) + 1:
        return ""
    for usual in (range(1, count + 1), range(count), range(0, 10 * count, 10)):
        missing, extra = Counter(usual) - given, given - Counter(usual)
        if 0 < missing.total() <= 1 + count // 20:
            odd = [f"{number} is on {counted(given[number], 'face')}" for number in extra]
            return f"{listed(odd)}, but {listed(list(map(str, missing)))} on none."
    return ""


def _labels(numbers: list[str]) -> list[Label]:
    """Return a label for each number. As on any d10, a 0 among 1 to 9 is worth 10."""
    values = list(map(int, numbers))
    is_d10 = set(values) == set(range(10))
    return [
        Label(10 if is_d10 and not value else value, mark_for(value, set(values)) if value else number)
        for value, number in zip(values, numbers, strict=True)
    ]


def numbered_die(body: RigidBody, numbers: Sequence[str]) -> Die:
    """Return the die that shows each number when the mesh lies on that place. On a blank one it is cocked."""
    if body.mesh is None:
        raise DiceError(f"{body.name} is no opened mesh.")
    places = [place for place, number in enumerate(numbers) if number]
    if len({int(numbers[place]) for place in places}) < 2:
        raise DiceError("A die needs at least two different numbers.")
    if len(places) == 2 and is_rim(body, places[1]):
        raise DiceError("Number both ends, and not only one end and the rim.")
    found, read = _shape_and_labels(body, places)
    labels = dict(zip(read, _labels([numbers[place] for place in places]), strict=True))
    die = Die.ideal(found.id, tuple(labels[face] for face in range(len(places))))
    # A solid that cannot be thrown or drawn is refused now, and not on first use.
    die_body(die)
    try:
        place_marks(found, [])
    except ValueError as error:
        raise DiceError("The numbers find no room on so few of these faces. Number more of them.") from error
    downs = np.array([body.places[place].normal for place in places])
    size = round(float(np.ptp(downs @ body.body.solid.vertices.T, axis=1).min()) * body.mesh.file_units, 2)
    # Files do not state their unit, and the odds do not depend on it.
    is_in_millimetres = _LEAST_MILLIMETRES <= size <= limits.MAX_SIZE_MM
    name = "".join(filter(str.isprintable, PurePath(body.name).stem))[-limits.MAX_NAME_LENGTH :]
    return replace(die, name=name.strip() or die.name).made(size=size if is_in_millimetres else None)
