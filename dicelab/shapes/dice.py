"""Dice by name, such as `d20` or `cube`: their catalogue, their fairness, and changes to their shapes."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die, Label, Source, size_name
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.rolling import RollSeries
from dicelab.core.text import abridged, counted
from dicelab.shapes.geometry import Points, orbit_count
from dicelab.shapes.kinds import EDGE_PARAMETERS, ISOHEDRON, KINDS, ShapeKind, point_settings
from dicelab.shapes.numbering import fudge_labels, labels_for, numbering_of, renumbered, repeated, suits
from dicelab.shapes.parameters import Settings
from dicelab.shapes.shape import Shape, shape
from dicelab.shapes.sizes import starting_size
from dicelab.shapes.solids.isohedra import class_at, endless_examples, group_named, lat_lon

_USUAL_SOLIDS = {
    4: "tetrahedron",
    6: "cube",
    8: "octahedron",
    12: "dodecahedron",
    20: "icosahedron",
    24: "tetrakis-hexahedron",
    30: "rhombic-triacontahedron",
    48: "disdyakis-dodecahedron",
    60: "deltoidal-hexecontahedron",
    120: "disdyakis-triacontahedron",
}
_DOUBLED_EXAMPLES = ("d2", "d3", "d5", "d7")
# These dice are set apart by their marks alone. Each has its name, and its title.
MARKED_FAMILY = "marked"
MARKED_DICE = {
    "d%": "Percentile die",
    "dF": "Fudge die",
    "d6-pips": "Cube with pips",
    "d10-spindown": "Spindown d10",
    "d20-spindown": "Spindown d20",
}
_SIDES_OF_SIGNS = {"%": "10", "f": "3"}
_DIE_NAME = re.compile(
    r"d(?:(?P<sign>[%f])|(?P<sides>[0-9]{1,30})(?:-(?P<numbering>pips|spindown))?) *(?::(?P<settings>.*))?"
)

_CLEAR_OF_SIDES = 1e-6
_MOST_ROUGH_MARKS = 60


@dataclass(frozen=True)
class CatalogueEntry:
    """A line of the catalogue. `id` is a name that `get_die` takes."""

    id: str
    family: str
    outcomes: int
    title: str


def _usual_shape(sides: int) -> Shape | None:
    faces = 6 if sides == 2 else sides * (1 + sides % 2)
    if sides < 2 or faces > limits.MAX_FACES:
        return None
    # Only these halves put a face on top: an odd number of kites, or an even number of triangles.
    two_ended = "trapezohedron" if faces // 2 % 2 else "bipyramid"
    return shape(_USUAL_SOLIDS.get(faces, f"{two_ended}:faces={faces}"))


def _shape_and_sides(name: str) -> tuple[Shape, int]:
    if not (match := _DIE_NAME.fullmatch(name.strip().lower())):
        return shape(name), shape(name).outcomes
    sides = int(match["sides"] or _SIDES_OF_SIGNS[match["sign"]])
    usual = _usual_shape(sides)
    if usual is None:
        raise LimitError(
            f"There is no {quoted(name)}. A die has 2 to {limits.MAX_FACES // 2} sides, "
            f"or an even number up to {limits.MAX_FACES}."
        )
    found = usual.changed(match["settings"] or "")
    if found.faces != usual.faces:
        raise DiceError(f"A d{sides} has {usual.faces} faces. For {found.faces}, name the shape: {found.id}.")
    return found, sides


def named_shape(name: str) -> Shape:
    """Return the shape of `standard_die(name)`, without the work of numbering it."""
    return _shape_and_sides(name)[0]


@lru_cache(maxsize=256)
def standard_die(name: str) -> Die:
    """Return the die that `dN`, `d%`, `dF` or a shape's name stands for, with no weights of its own."""
    found, sides = _shape_and_sides(name)
    labels = labels_for(found) if sides == found.outcomes else repeated(found, sides)
    die = Die.ideal(found.id, labels).made(size=starting_size(found, labels))
    if match := _DIE_NAME.fullmatch(name.strip().lower()):
        if match["sign"] == "%":
            return renumbered(die, "percentile").named("d%")
        if match["sign"] == "f":
            return die.with_labels(fudge_labels(found)).named("dF")
        return renumbered(die, match["numbering"]) if match["numbering"] else die
    if die.is_coin:
        return die.named("Coin")
    # Named after its shape, so that no chart shows it as a plain d7.
    return die if found.kind.is_always_fair else die.named(f"{found.kind.title} {die.name}")


def typed_die(text: str) -> Die:
    """Return the `standard_die` of a name, where `20` will do for `d20`."""
    return standard_die(f"d{text.strip()}" if text.strip().isdigit() else text)


def die_in_name(name: str) -> Die | None:
    """Return the die that a name such as “Blue d20” speaks of, if it speaks of just one."""
    found = set(re.findall(r"(?<![^\W_])1?[dw] ?([0-9]{1,3}|%|(?<=d)f)(?![^\W_])", name.lower()))
    if len(found) != 1:
        return None
    try:
        return standard_die("d%" if found == {"00"} else f"d{found.pop()}")
    except DiceError:
        return None


def shape_of(die: Die) -> Shape:
    """Return the die's shape, checked to have a face for every label."""
    found = shape(die.shape)
    if found.faces != len(die.labels):
        raise DiceError(f"A {abridged(found.id, 100)} has {found.faces} faces, not {len(die.labels)}.")
    return found


def _on_moved_faces(die: Die, found: Shape, nearness: Points) -> Die:
    """Renumber an isohedron, whose faces change their order and their opposites as its point moves.

    A scheme of numbering is applied afresh, and labels of the user's own go to the nearest faces.
    """
    moved = replace(die, shape=found.id)
    if numbering := numbering_of(die):
        fresh = renumbered(standard_die(found.id), numbering)
        if Counter(fresh.labels) == Counter(die.labels):
            return moved.with_labels(fresh.labels)
    from scipy.optimize import linear_sum_assignment

    origins = linear_sum_assignment(nearness.T, maximize=True)[1].tolist()
    shares = die.face_shares and tuple(die.face_shares[face] for face in origins)
    return replace(moved, labels=tuple(die.labels[face] for face in origins), face_shares=shares)


def reshaped(die: Die, changes: Settings | str) -> Die:
    """Return the die with other settings for its shape. With more or fewer faces, it is numbered afresh."""
    found = shape_of(die).changed(changes)
    if found.faces == len(die.labels):
        # A prediction holds only for the shape that it was made for.
        is_predicted = die.source is Source.PREDICTED or die.has_body_odds
        die = die.with_load(die.load) if is_predicted and found.id != die.shape else die
        die = replace(die, tuned_for="") if found.id != die.shape else die
        before, after = shape_of(die).form, found.form
        if before and after and not np.array_equal(before.normals, after.normals):
            return _on_moved_faces(die, found, before.normals @ after.normals.T)
        return replace(die, shape=found.id)
    fresh, numbering = standard_die(found.id), numbering_of(die)
    if numbering and numbering != "balanced" and suits(fresh, numbering):
        fresh = renumbered(fresh, numbering)
    if (load := die.load) and load.value not in fresh.values:
        load = replace(load, value=fresh.values[-1])
    # A size that nobody chose follows the shape, whose faces may now be too small for it.
    is_chosen = die.making.size != starting_size(shape_of(die), die.labels)
    making = die.making if is_chosen else replace(die.making, size=fresh.making.size)
    return replace(fresh, name=die.name_for(fresh), making=making, load=load)


def _entry(found: Shape, sides: int) -> CatalogueEntry:
    usual = _usual_shape(sides)
    if sides < found.outcomes and usual and (usual.kind, usual.faces) == (found.kind, found.faces):
        return CatalogueEntry(f"d{sides}", "face-doubled", sides, f"{found.kind.title} with {sides} values")
    return CatalogueEntry(found.id, found.kind.family, found.outcomes, found.title)


def entry_for(die: Die) -> CatalogueEntry:
    """Return the catalogue's line for a die's shape and number of values."""
    return _entry(shape_of(die), die.sides)


def gallery_key(name: str) -> tuple[str, int, int]:
    """Return what two dice have in common if they differ only in their proportions and edges."""
    found, sides = _shape_and_sides(name)
    return found.name, found.faces, sides


def _members(kind: ShapeKind, sides: int | None) -> list[str]:
    examples = [f"{kind.name}:{settings}" for settings in kind.examples]
    if kind is ISOHEDRON and sides and sides <= limits.MAX_FACES:
        examples += [f"{kind.name}:{point_settings(*example)}" for example in endless_examples(sides)]
    if sides is None or kind.count is None:
        return examples
    count = sides - kind.faces
    if not kind.count.least <= count <= kind.count.most or (kind.count.even and count % 2):
        return []
    matching = [name for name in examples if shape(name).outcomes == sides]
    return matching or [f"{kind.name}:{kind.count.name}={count}"]


def marked_entries() -> list[CatalogueEntry]:
    return [
        CatalogueEntry(name, MARKED_FAMILY, _shape_and_sides(name)[1], title)
        for name, title in MARKED_DICE.items()
    ]


def catalogue(sides: int | None = None) -> list[CatalogueEntry]:
    """Return every single solid and the common members of the endless families. `get_die` takes each `id`.

    sides: list all dice with so many sides instead.

    >>> "cube" in [entry.id for entry in catalogue(sides=6)]
    True
    """
    if sides is not None:
        sides = limits.whole_number("The number of sides", sides, 0, limits.MAX_RESULT)
    names = [name for kind in KINDS.values() for name in _members(kind, sides)]
    if sides is None:
        names += _DOUBLED_EXAMPLES
    elif _usual_shape(sides):
        names.append(f"d{sides}")
    entries = dict.fromkeys(_entry(*_shape_and_sides(name)) for name in names)
    return [entry for entry in (*entries, *marked_entries()) if sides in (None, entry.outcomes)]


class Fairness(Enum):
    """The kinds of fairness that a shape can guarantee."""

    SYMMETRY = "fair by symmetry"
    TUNED = "fair only at a tuned length"
    UNPROVEN = "not guaranteed fair"


@lru_cache(maxsize=16)
def side_kinds(sharp: Shape) -> int:
    """Count the classes into which the symmetries sort the sides, each a face or a fixed group of them."""
    return orbit_count(sharp.body.skeleton, sharp.side_centres)


def fairness_of(die: Die) -> Fairness:
    """Return what the die's shape guarantees, whatever weights it has been given."""
    found = shape_of(die).sharp
    values = [label.value for label in die.labels]
    if found.kind.values and len(set(zip(found.kind.values, values, strict=True))) > found.outcomes:
        return Fairness.UNPROVEN
    if found.kind.is_opened:
        return Fairness.UNPROVEN
    # Most kinds are built by symmetry, so naming a plain die needs no geometry.
    if found.kind.is_always_fair or side_kinds(found) == 1:
        return Fairness.SYMMETRY
    return Fairness.TUNED if found.kind.length else Fairness.UNPROVEN


def _has_fair_shape(die: Die) -> bool:
    try:
        return fairness_of(die) is Fairness.SYMMETRY
    except DiceError:
        return False


def rolls_as_it_lands(die: Die) -> bool:
    """Return whether the die has the odds that the physics predicts for its body. Asking throws nothing."""
    try:
        return not die.has_own_weights and bool(die.load or fairness_of(die) is not Fairness.SYMMETRY)
    except DiceError:
        return False


def die_title(die: Die) -> str:
    """Return `Fair d6`, `Loaded d6` or `Weighted d6`, unless it has a name of its own or an unfair shape."""
    if die.name != f"d{die.sides}":
        return die.name
    if rolls_as_it_lands(die):
        return f"Loaded {die.name}" if die.load else die.name
    if die.is_fair and (die.load or not _has_fair_shape(die)):
        return die.name
    return f"{'Fair' if die.is_fair else 'Weighted'} {die.name}"


def fair_twin(die: Die) -> Die:
    """Return a fair die of the same kind: the same without its bias, or else a fair shape with its values."""
    twin = die.made_fair()
    if rolls_as_it_lands(twin):
        twin = twin.with_weights(twin.fair_weights)
        with suppress(DiceError):
            usual = standard_die(f"d{die.sides}")
            if not rolls_as_it_lands(usual) and usual.marks == twin.marks and usual.rolls_like(twin):
                twin = replace(usual, making=die.making)
    return twin.named(f"Fair {_kind_of(die)}")


def _kind_of(die: Die) -> str:
    if die.is_coin or die.name == "d%":
        return "coin" if die.is_coin else die.name
    return size_name(die.values) if len(set(die.fair_weights)) == 1 else f"d{len(die.labels)}"


def compared_names(series: RollSeries) -> list[str]:
    """Return a name for each die of a run, such as `Fair 2d6`. No two are alike, and none tells a secret."""
    names = []
    for one in series.each:
        name = _kind_of(one.die) if one.is_secret else die_title(one.die)
        if one.dice > 1:
            name, found = re.subn(r"\b(?=d\d+$)", str(one.dice), name)
            name = name if found else f"{one.dice} × {name}"
        names.append(name)
    return names if len(set(names)) == len(names) else [f"{names[0]} A", f"{names[1]} B"]


def die_provenance(die: Die) -> str:
    """Return in words whether the die is fair, or where its weights came from."""
    if die.source is Source.MEASURED:
        return f"measured over {counted(die.measured_rolls, 'roll')}"
    if die.source is Source.PREDICTED:
        return f"predicted from {counted(die.measured_rolls, 'simulated throw')}"
    if die.is_estimate:
        return "a quick estimate, until the throws are counted"
    if rolls_as_it_lands(die):
        return f"predicted from its {'load' if die.load else 'shape'}"
    if not die.is_fair:
        return "weighted by hand"
    if die.load or not _has_fair_shape(die):
        return "given equal weights by hand"
    return "fair" if len(set(die.weights)) == 1 else "every face equally likely"


def own_group(found: Shape) -> str | None:
    """Return the group that makes a Platonic, Catalan or two-ended die."""
    if found.kind.is_two_ended:
        return f"D{found.faces // 2}{'d' if found.kind.is_twisted else 'h'}"
    if not found.kind.is_platonic_or_catalan:
        return None
    normal = found.sharp.body.solid.normals[0]
    for group in map(group_named, ("Oh", "Ih", "Td", "O", "I")):
        place = group.sides @ group.folding(normal) @ normal > _CLEAR_OF_SIDES
        if class_at(group, tuple(place.astype(int).tolist())) == found.kind.name:
            return group.name
    return None


def as_isohedron(die: Die) -> Die:
    """Return the die with the same numbers, named by its group and its point. Others stay as they are."""
    found = shape_of(die)
    if (group := own_group(found)) is None:
        return die
    point = lat_lon(found.sharp.body.solid.normals[0])
    if turns := group_named(group).turns:
        # Turned so that x is a two-fold axis, and the faces keep their order.
        point["lon"] = round(-90 / turns, 3) if found.kind.is_twisted else 0
    edges = {parameter.name: found.settings[parameter.name] for parameter in EDGE_PARAMETERS}
    return replace(die, shape=shape(ISOHEDRON.name).changed({"group": group, **point, **edges}).id)


def rough_die(die: Die, wanted: Shape) -> Die:
    """Return a stand-in for the die in another shape, which is quick to build and to draw.

    Its edges are sharp, unless it is they that change: then a chamfer shows how much they take. It is blank
    if it has many faces, or is an isohedron whose numbers would jump about.
    """
    rough, sharp = wanted.sharp, shape_of(die).sharp
    if rough.id == sharp.id and sharp.body.is_polyhedral:
        rough = rough.changed({"chamfer": max(float(wanted.settings[p.name]) for p in EDGE_PARAMETERS)})
    is_blank = rough.faces > _MOST_ROUGH_MARKS or (rough.form and wanted.sharp.id != sharp.id)
    if rough.faces == len(die.labels):
        base = die
    elif is_blank:
        base = Die.ideal(rough.id, tuple(Label(face + 1, "") for face in range(rough.faces)))
    else:
        base = standard_die(rough.id)
    labels = tuple(replace(label, mark="", logo=None) for label in base.labels) if is_blank else base.labels
    return replace(base, shape=rough.id, labels=labels, making=die.making)
