"""Facts about a die and its shape, in numbers and in plain words. Rounded edges are left out of account."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dicelab.core.die import Die
from dicelab.core.text import approximate, chance, counted, listed, percent, with_article
from dicelab.shapes.bias import shave_of
from dicelab.shapes.body import Body, ReadingRule, reading_of, top_vertices
from dicelab.shapes.dice import (
    Fairness,
    die_provenance,
    entry_for,
    fairness_of,
    rolls_as_it_lands,
    shape_of,
    side_kinds,
)
from dicelab.shapes.geometry import (
    TOLERANCE,
    Points,
    corner_angles,
    orbit_count,
    side_lengths,
    symmetries,
    unit,
)
from dicelab.shapes.kinds import KINDS
from dicelab.shapes.numbering import vertex_incidence
from dicelab.shapes.shape import Shape
from dicelab.shapes.solids.isohedra import Form


@dataclass(frozen=True)
class Facts:
    """The counts, angles and symmetry of a shape.

    A count of kinds is 1 when a symmetry takes any side, face, edge or vertex to any other. A die with curved
    surfaces counts only its flat faces, and has 0 edges and vertices. A coin's symmetries are endless, and
    given as 0. `least_overhang` is for faces that the die cannot rest on: how far beyond them its centre of
    mass hangs, against its height on a side.
    """

    faces: int
    edges: int
    vertices: int
    face_shape: str
    dihedral_angles: tuple[float, ...]
    symmetry_order: int
    rotations: int
    side_kinds: int
    face_kinds: int
    edge_kinds: int
    vertex_kinds: int
    on_top: str
    area_ratio: float
    least_overhang: float | None


def polygon_name(corners: Points) -> str:
    lengths = side_lengths(corners)
    different_lengths = 1 + int((np.diff(np.sort(lengths)) > TOLERANCE).sum())
    equal_angles = np.ptp(corner_angles(corners)) < 10 * TOLERANCE
    if len(corners) == 3:
        return ("equilateral", "isosceles", "scalene")[different_lengths - 1] + " triangle"
    if len(corners) == 4:
        if different_lengths == 1:
            return "square" if equal_angles else "rhombus"
        if equal_angles:
            return "rectangle"
        equal_neighbours = (np.abs(lengths - np.roll(lengths, 1)) < TOLERANCE).sum()
        return "kite" if equal_neighbours == 2 and different_lengths == 2 else "quadrilateral"
    name = {5: "pentagon", 6: "hexagon", 7: "heptagon", 8: "octagon"}.get(len(corners), f"{len(corners)}-gon")
    return f"{'regular' if different_lengths == 1 and equal_angles else 'irregular'} {name}"


def _face_shapes(body: Body, faces: list[int]) -> str:
    if body.outline or body.has_rim:
        return "round flat"
    names = (polygon_name(body.solid.corners(face)) for face in faces)
    if not body.is_polyhedral:
        names = ("rounded rectangle" if name.endswith("-gon") else name for name in names)
    return listed(list(dict.fromkeys(names)))


def _on_top(body: Body) -> str:
    reading = reading_of(body)
    if reading.rule is ReadingRule.SLOPING_FACE:
        return "a sloping face"
    features = {spot.label: spot.beside for spot in reading.spots}

    def top(face: int) -> str:
        if body.curved[face]:
            return "the rim"
        if body.skeleton.opposites[face] is not None:
            return "a face"
        if body.outline:
            return "a curve or a slope"
        feature = features[reading.results[face]] or top_vertices(body.solid, face)
        return "a vertex" if len(feature) == 1 else "an edge"

    tops = sorted(set(map(top, reading.results)), key=len)
    return " or ".join(tops).replace("face or a curve", "face, a curve")


def end_faces(body: Body) -> list[int]:
    """Return the blank faces of a long die's two ends."""
    has_ends = np.abs(body.solid.normals[: body.numbered, 2]).max() < TOLERANCE
    return list(range(body.numbered, len(body.solid.faces))) if has_ends else []


def nearest_shares(body: Body) -> Points:
    """Return, for each flat of a sphere-cut die, the share of all directions that are nearest to it."""
    shares = []
    for face in range(body.numbered):
        # A spherical polygon's area is the excess of its angles.
        corners = unit(body.skeleton.corners(face))
        sides = unit(np.cross(corners, np.roll(corners, -1, axis=0)))
        turns = np.arccos(np.clip((sides * np.roll(sides, 1, axis=0)).sum(axis=1), -1, 1))
        shares.append((2 * np.pi - turns.sum()) / (4 * np.pi))
    return np.array(shares)


@lru_cache(maxsize=16)
def _facts_of(sharp: Shape) -> Facts:
    body = sharp.body
    solid, skeleton, exact = body.solid, body.skeleton, body.is_polyhedral
    flat = np.flatnonzero(~body.curved).tolist()
    group = np.empty((0, 3, 3)) if body.has_rim else symmetries(skeleton)
    dihedrals = np.sort(180 - np.degrees(solid.bends)) if exact else np.empty(0)
    areas = solid.areas[[face for face in flat if face < body.numbered]]
    overhangs = [solid.overhang(face) for face in end_faces(body)[:: body.numbered]]
    height = np.ptp(solid.vertices @ solid.normals[0])
    return Facts(
        faces=len(flat),
        edges=len(solid.edges) if exact else 0,
        vertices=len(solid.vertices) if exact else 0,
        face_shape=_face_shapes(body, flat),
        dihedral_angles=tuple(dihedrals[np.diff(dihedrals, prepend=-1) > 1e-4].tolist()),
        symmetry_order=len(group),
        rotations=int((np.linalg.det(group) > 0).sum()),
        side_kinds=side_kinds(sharp),
        face_kinds=orbit_count(skeleton, skeleton.centres[flat]),
        edge_kinds=orbit_count(solid, solid.vertices[solid.edges].mean(axis=1)) if exact else 0,
        vertex_kinds=orbit_count(solid, solid.vertices) if exact else 0,
        on_top=_on_top(body),
        area_ratio=float(areas.max() / areas.min()),
        least_overhang=float(min(overhangs) / height) if overhangs else None,
    )


def die_facts(die: Die) -> Facts:
    """Return the counts, the angles in degrees and the symmetry of a die's shape, with its edges sharp."""
    return _facts_of(shape_of(die).sharp)


def summary(die: Die) -> str:
    """Return a line such as `Cube · fair`. Equal weights do not make a die fair whose shape does not."""
    load, shave = die.load, shave_of(die)
    causes = [
        f"tuned for {die.tuned_for}" if die.tuned_for else "",
        f"{shave.millimetres:g} mm shaved off {shave.faces}" if shave.millimetres else "",
        f"loaded for {die.mark_of(load.value)} with {load.in_words}" if load else "",
    ]
    odds = die_provenance(die)
    if rolls_as_it_lands(die):
        # A die that is only drawn has not been thrown, and nothing is said of odds that are not shown.
        unthrown = "" if any(causes) else fairness_of(die).value
        odds = f"odds{':' if die.is_estimate else ''} {odds}" if die.has_body_odds else unthrown
    return " · ".join(filter(None, [entry_for(shave.whole).title, *causes, odds]))


def describe_die(die: Die) -> str:
    facts, found, fairness = die_facts(die), shape_of(die), fairness_of(die)
    if facts.face_kinds == 1 and facts.faces == found.outcomes and facts.edges:
        what = f"{facts.faces} faces, each {with_article(facts.face_shape)}"
    else:
        alike = "all alike" if facts.side_kinds == 1 else f"of {facts.side_kinds} kinds"
        noun = "faces" if facts.faces == found.outcomes and facts.edges else "sides"
        what = f"{found.outcomes} {noun}, {alike}"
    if die.sides < found.outcomes and len(set(die.fair_weights)) == 1:
        what += f", with each value on {found.faces // die.sides} of them"
    if rolls_as_it_lands(die):
        return f"{what}: {fairness.value}{', but this one is loaded' if die.load else ''}."
    if die.is_fair:
        return f"{what}: {fairness.value}."
    link = "but" if fairness is Fairness.SYMMETRY else "and"
    return f"{what}: {fairness.value}, {link} this one is {die_provenance(die)}."


def describe_form(form: Form) -> str:
    """Say what a point on the map makes. This needs no mesh, so it keeps up with a drag."""
    faces = f"{len(form.normals)} faces, each {with_article(polygon_name(form.outline))}."
    kind = KINDS.get(form.name)
    if not (kind and kind.is_platonic_or_catalan):
        return faces
    if form.is_classic:
        return f"{faces} It is a {kind.family.capitalize()} solid."
    return f"{faces} Its proportions are not the Catalan solid's."


def describe_face(die: Die, face: int, with_chance: bool = True) -> str:
    value, opposite = die.labels[face].value, shape_of(die).sharp.body.opposites[face]
    across = "no number opposite" if opposite is None else f"opposite {die.labels[opposite].value}"
    copies = sum(label.value == value for label in die.labels)
    shared = f" (on {copies} faces)" if copies > 1 else ""
    if not with_chance:
        return f"Value {value}{shared} · {across}"
    kind = "estimated " if die.is_estimate else "predicted " if rolls_as_it_lands(die) else ""
    return f"Value {value}{shared} · {across} · {kind}probability {chance(die.probability_of(value))}"


def reading_rule(die: Die) -> str:
    found = shape_of(die).sharp
    rule = reading_of(found.body).rule.value
    if shape_of(die).settings["chamfer"]:
        return f"{rule} If it stands on a chamfer, throw again."
    rests_on_blank = min(reading_of(found.body).results) >= found.faces
    return rule + (" If it stands on a numbered flat, throw again." if rests_on_blank else "")


def fact_rows(die: Die) -> list[tuple[str, str]]:
    """Return the facts as (name, text) for a table."""

    def with_kinds(count: int, classes: int) -> str:
        return f"{count}, all alike" if classes == 1 else f"{count}, of {classes} kinds"

    facts, body = die_facts(die), shape_of(die).sharp.body
    mirrored = counted(facts.rotations, "rotation") if facts.rotations < facts.symmetry_order else "no mirror"
    form = shape_of(die).form
    angles = [f"{round(angle, 2):g}°" for angle in facts.dihedral_angles]
    rows = [
        ("Class", form.of_class.replace("-", " ") if form else ""),
        ("Faces" if body.is_polyhedral else "Flat faces", with_kinds(facts.faces, facts.face_kinds)),
        ("Edges", with_kinds(facts.edges, facts.edge_kinds) if facts.edges else ""),
        ("Vertices", with_kinds(facts.vertices, facts.vertex_kinds) if facts.vertices else ""),
        ("Face shape", facts.face_shape),
        ("Angle at an edge", ", ".join(angles) if len(angles) <= 6 else f"{angles[0]} to {angles[-1]}"),
        ("Symmetries", f"{facts.symmetry_order} ({mirrored})" if facts.symmetry_order else "infinite"),
        ("On top at rest", facts.on_top),
    ]
    if facts.side_kinds > 1 and not body.has_rim:
        rows.append(("Face areas", f"differ by up to {approximate(100 * (facts.area_ratio - 1), 2)}%"))
    if facts.side_kinds > 1 and body.outline:
        shares = nearest_shares(body)
        rows.append(("Sphere's share", f"{percent(shares.min())} to {percent(shares.max())}"))
    return [row for row in rows if row[1]]


def why_fair(die: Die) -> str:
    facts, fairness = die_facts(die), fairness_of(die)
    if shape_of(die).kind.is_opened:
        return "Its mass lies as in your mesh, cuts and hollows included, so its odds come from throwing it."
    if fairness is Fairness.TUNED and facts.side_kinds > 2:
        return "Its three pairs of faces all differ, and the largest comes up most. It is fair as a cube."
    if fairness is Fairness.TUNED:
        return (
            f"Its sides are of {facts.side_kinds} kinds, so symmetry cannot make it fair. A long one "
            "lands on its sides and a short one on its ends. Some length between is fair, but only for one "
            "table and one way of throwing."
        )
    if fairness is Fairness.UNPROVEN:
        return "No symmetry takes each of its values to every other, so nothing makes them equally likely."
    part = "face" if facts.face_kinds == 1 else "side"
    reason = (
        f"One of its {facts.symmetry_order or 'countless'} symmetries takes any {part} to any other, so no "
        f"table and no well-tumbled throw can favour a {part}."
    )
    if facts.least_overhang is not None:
        return f"{reason} It cannot rest on an end: its centre of mass overhangs every part of both."
    return reason + {
        (1, 1): " Its edges are all alike too, and so are its vertices.",
        (1, 2): " Its edges are all alike too. Its vertices are not, and need not be.",
        (2, 1): " Its vertices are all alike too. Its edges are not, and need not be.",
        (2, 2): " Its edges are not all alike, nor are its vertices, and they need not be.",
    }.get((min(facts.edge_kinds, 2), min(facts.vertex_kinds, 2)), "")


def _printed(die: Die) -> list[int]:
    """Return each face's value as it is printed, so that a 0 that is worth 10 counts as 0."""
    return [0 if label.mark == "0" else label.value for label in die.labels]


def opposite_sums(die: Die) -> str:
    """Return a sentence if opposite faces have a constant sum."""
    opposites = shape_of(die).sharp.body.opposites
    printed = _printed(die)
    sums = {None if other is None else printed[face] + printed[other] for face, other in enumerate(opposites)}
    return f"Opposite faces sum to {sums.pop():,}." if len(sums) == 1 and None not in sums else ""


def balance_score(die: Die) -> str:
    """Describe the sums of the values that meet at the vertices, against those of perfect balance."""
    body = shape_of(die).sharp.body
    incidence, values = vertex_incidence(body), np.array(_printed(die))
    if body.has_rim or not len(incidence) or incidence.sum(axis=1).max() < 3:
        return ""
    lines = []
    for degree in np.unique(incidence.sum(axis=1)):
        sums = incidence[incidence.sum(axis=1) == degree] @ values
        span = f"{sums.min():,}" if np.ptp(sums) == 0 else f"{sums.min():,} to {sums.max():,}"
        lines.append(f"Where {degree} meet: {span} (ideal {approximate(degree * float(values.mean()), 5)})")
    return "\n".join(lines)
