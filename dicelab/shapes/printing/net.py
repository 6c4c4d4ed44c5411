"""A die cut open and laid flat: as a net with glue tabs to print, or only to be looked at."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from manifold3d import CrossSection, OpType
from numpy.typing import NDArray

from dicelab.core.die import Die
from dicelab.core.errors import DiceError, LimitError
from dicelab.core.limits import chosen
from dicelab.shapes.body import Body
from dicelab.shapes.dice import die_title, shape_of
from dicelab.shapes.facts import end_faces
from dicelab.shapes.geometry import Points, Polyhedron, clipped, cut_out, inward_normals, unit
from dicelab.shapes.marks.fonts import typeface_of
from dicelab.shapes.marks.layout import Placement, checked_layout
from dicelab.shapes.marks.outlines import Outline
from dicelab.shapes.printing.mesh import millimetres_per_unit, unprinted_weights

# Places on a sheet are complex numbers.
Plane = NDArray[np.complex128]
_Tab = tuple[Plane, Plane, Plane]

_RANDOM_DIRECTIONS = 40
_TURNS = np.exp(1j * np.radians(np.arange(0, 180, 1.5)))

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "a3": (297.0, 420.0)}
# Left free on each sheet: at both sides together, and for the heading and the ruler together.
_MARGINS = (20, 44)
# Against the square root of the mean area of a face.
_TAB_HEIGHT = 0.26
_TAB_SLOPE = 1.2
_SLIVER = 1e-6
_HAIRLINE = 0.1
_FINALISTS = 4

_UNFOLDINGS_TRIED = 12
# The first unfoldings spread evenly from one face, as the nets in books do, and that is worth some size.
_FAMILIAR, _FAMILIAR_BONUS = 2, 1.15
_TIDY_ENOUGH = 0.88
_CIRCLE = np.exp(2j * np.pi * np.arange(64) / 64)
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])


@dataclass(frozen=True, eq=False)
class Unfolding:
    """A solid laid flat, in complex numbers. `hinged` tells which rows of the `edge_table` are folds."""

    solid: Polyhedron
    hinged: NDArray[np.bool_]
    origins: Plane
    axes: Plane

    def flat(self, face: int, points: Points) -> Plane:
        """Return where points (k, 3) of a face come to lie, seen from outside."""
        return np.asarray(self.origins[face] + points @ self.axes[face])

    def outline(self, face: int) -> Plane:
        return self.flat(face, self.solid.corners(face))


def _laid_out(solid: Polyhedron, allowed: NDArray[np.bool_], root: int) -> Unfolding:
    """Unfold the solid, hinging faces on across the `allowed` edges, nearest to the root first."""
    links = defaultdict(list)
    for edge in np.flatnonzero(allowed).tolist():
        start, end, left, right = solid.edge_table[edge].tolist()
        links[left].append((edge, start, end, right))
        links[right].append((edge, start, end, left))
    across = unit(solid.vertices[[face[0] for face in solid.faces]] - solid.centres)
    axes = across + 1j * np.cross(solid.normals, across)
    origins, hinged = np.zeros(len(axes), dtype=complex), np.zeros(len(allowed), dtype=bool)
    placed, waiting = {root}, deque([root])
    while waiting:
        face = waiting.popleft()
        for edge, start, end, other in links[face]:
            if other not in placed:
                along = solid.vertices[end] - solid.vertices[start]
                axes[other] *= (along @ axes[face]) / (along @ axes[other])
                origins[other] = origins[face] + solid.vertices[start] @ (axes[face] - axes[other])
                hinged[edge] = True
                placed.add(other)
                waiting.append(other)
    return Unfolding(solid, hinged, origins, axes)


def _steepest_edges(solid: Polyhedron, direction: Points) -> NDArray[np.bool_]:
    """Return the steepest edge up from every vertex but the highest. Such cuts seldom overlap."""
    slopes = unit(np.subtract(*solid.vertices[solid.edges.T])) @ direction
    starts, climbs = solid.edges.T.ravel(), np.concatenate([-slopes, slopes])
    order = np.lexsort((-climbs, starts))
    steepest = order[np.unique(starts[order], return_index=True)[1]]
    return np.isin(np.arange(len(slopes)), steepest[climbs[steepest] > 0] % len(slopes))


def _unfoldings(solid: Polyhedron) -> Iterator[Unfolding]:
    """Yield many unfoldings, the same on every run. Some may overlap."""
    uncut = np.ones(len(solid.edges), dtype=bool)
    for root in (0, len(solid.faces) - 1):
        yield _laid_out(solid, uncut, root)
    random = np.random.default_rng(0).normal(size=(_RANDOM_DIRECTIONS, 3))
    for direction in (*random, *(random[:8] * (0.01, 0.01, 1))):
        yield _laid_out(solid, ~_steepest_edges(solid, direction), 0)


def _unrolled(solid: Polyhedron, sides: int) -> Unfolding:
    """Unfold only the first faces, which go round a long die, side by side."""
    return _laid_out(solid, solid.edge_table[:, 2:].max(axis=1) < sides, sides // 2)


def _as_pairs(places: Plane) -> Points:
    return np.stack([places.real, places.imag], axis=-1)


def covered(polygons: Iterable[Plane]) -> CrossSection:
    areas = [CrossSection([_as_pairs(polygon)]) for polygon in polygons]
    return CrossSection.batch_boolean(areas, OpType.Add)


def _scales_by_turn(places: Plane, room: Points) -> Points:
    """Return, for each turn, the greatest scale at which the places fit the room."""
    turned = _TURNS[:, None] * places
    width, height = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
    return np.asarray(np.minimum(room[0] / width, room[1] / height))


def _tidiest_turn(faces: list[Plane], allowed: NDArray[np.bool_]) -> complex:
    """Return the turn that lines up most edges with the sheet."""
    sides = np.concatenate([np.roll(face, -1) - face for face in faces])
    lined_up = np.abs(np.sin(2 * np.angle(_TURNS[allowed, None] * sides))) < 0.02
    return complex(_TURNS[allowed][lined_up.sum(axis=1).argmax()])


@dataclass(frozen=True, eq=False)
class Net:
    """A paper net: polygons (k, 2) and lines (n, 2, 2) round the origin, y up, for a die `size` high.

    `unprinted` says why the folded die would lack the odds of the one that was unfolded, if it would.
    """

    title: str
    paper: str
    size: float
    faces: tuple[Points, ...]
    tabs: tuple[Points, ...]
    folds: Points
    cuts: Points
    marks: tuple[Outline, ...]
    unprinted: str


def _full_tab(unfolding: Unfolding, ends: Points, face: int, partner: int, height: float) -> Plane:
    """Return the part of the partner face that a tab on this face's edge will be glued under."""
    (start, end), (other_start, other_end) = unfolding.flat(face, ends), unfolding.flat(partner, ends)
    # With the edge from 0 to 1 on the real axis, and the partner below it.
    tab = _as_pairs((unfolding.outline(partner) - other_start) / (other_end - other_start))
    for normal, offset in (
        ((0, -1), height / abs(end - start)),
        ((-_TAB_SLOPE, -1), 0),
        ((_TAB_SLOPE, -1), _TAB_SLOPE),
    ):
        tab = clipped(tab, np.array(normal), offset)
    return np.asarray(start + (tab @ (1, 1j)) * (end - start))


def _free_part(tab: Plane, edge: Plane, taken: CrossSection) -> CrossSection:
    """Return as much of a tab as hangs on the middle of its edge, without covering what is taken."""
    root = CrossSection.circle(1e-3 * abs(edge[1] - edge[0]), 8).translate(tuple(_as_pairs(edge.mean())))
    pieces = (covered([tab]) - taken).offset(-_SLIVER).offset(_SLIVER).simplify(_SLIVER).decompose()
    return next((piece for piece in pieces if not (piece ^ root).is_empty()), CrossSection())


def _tabs(unfolding: Unfolding, faces: CrossSection) -> list[_Tab] | None:
    """Return each cut edge's tab, the edge that bears it and the bare one, or None if one has no room."""
    solid, taken, choices = unfolding.solid, faces, list[list[tuple[Plane, Plane]]]()
    height = _TAB_HEIGHT * math.sqrt(solid.areas.mean())
    for start, end, left, right in solid.edge_table[~unfolding.hinged].tolist():
        ends = solid.vertices[[start, end]]
        sides = ((ends, left, right), (ends[::-1], right, left))
        choices.append(
            [(_full_tab(unfolding, *side, height), unfolding.flat(side[1], side[0])) for side in sides]
        )
    tabs = []
    for choice in sorted(
        choices, key=lambda sides: round(sum(_free_part(tab, edge, faces).area() for tab, edge in sides), 9)
    ):
        parts = [_free_part(*side, taken) for side in choice]
        best = int(parts[1].area() > parts[0].area() + _SLIVER)
        if parts[best].is_empty():
            # A measured die has hairline edges where a perfect one has corners. They need no glue.
            if abs(np.subtract(*choice[0][1])) < _HAIRLINE * height:
                continue
            return None
        taken += parts[best]
        tab = np.asarray(parts[best].to_polygons()[0]) @ (1, 1j)
        tabs.append((tab, choice[best][1], choice[1 - best][1]))
    return tabs


def _best_layout(solid: Polyhedron, room: Points) -> tuple[Unfolding, list[_Tab]]:
    """Return the compact unfolding without overlaps that best combines size and usable tabs."""

    def outlines(unfolding: Unfolding) -> list[Plane]:
        return [unfolding.outline(face) for face in range(len(solid.faces))]

    def largest_scale(unfolding: Unfolding) -> float:
        return float(_scales_by_turn(np.concatenate(outlines(unfolding)), room).max())

    scored = [(largest_scale(unfolding), unfolding) for unfolding in _unfoldings(solid)]
    layouts = []
    for scale, unfolding in sorted(scored, key=lambda entry: -round(entry[0], 6)):
        faces = covered(outlines(unfolding))
        if faces.area() > (1 - _SLIVER) * solid.areas.sum() and (tabs := _tabs(unfolding, faces)):
            glue = sum(math.sqrt(covered([tab]).area()) for tab, _, _ in tabs)
            layouts.append((round(scale * glue, 6), unfolding, tabs))
        if len(layouts) == _FINALISTS:
            break
    if not layouts:
        raise DiceError(
            "No way was found to unfold this shape without overlaps. Change its proportions a little."
        )
    return max(layouts, key=lambda layout: layout[0])[1:]


def _free_sides(tab: Plane, base: Plane) -> Plane:
    sides = np.column_stack([tab, np.roll(tab, -1)])
    return np.asarray(sides[(np.abs(((sides - base[0]) / (base[1] - base[0])).imag) > 1e-3).any(axis=1)])


def _lost_load(die: Die) -> str:
    if shape_of(die).kind.is_opened:
        return "Paper has neither the edges nor the mass of your mesh, so the folded die has other odds."
    return f"Paper cannot hold {die.load.in_words}, so the folded die is not loaded." if die.load else ""


def die_net(die: Die, paper: str = "a4", fill_page: bool = False) -> Net:
    """Return the paper net of the die with sharp edges, in mm, for `save_net`."""
    chosen("paper", paper, PAPERS)
    sharp, font = shape_of(die).sharp, typeface_of(die.making)
    if not sharp.body.is_polyhedral:
        raise DiceError("This die has curved surfaces, so it cannot be folded from flat paper.")
    layout = checked_layout(sharp, die.labels, die.making, font)
    solid, room = sharp.body.solid, np.subtract(PAPERS[paper], _MARGINS)
    unfolding, tabs = _best_layout(solid, room)
    faces = [unfolding.outline(face) for face in range(len(solid.faces))]
    everything = np.concatenate([*faces, *(tab for tab, _, _ in tabs)])
    per_millimetre = millimetres_per_unit(sharp, 1)
    sizes = np.floor(10 * _scales_by_turn(everything, room) / per_millimetre) / 10
    largest = float(sizes.max())
    size = largest if fill_page else die.making.size
    if size > largest:
        raise LimitError(
            f"The net of a {size:g} mm die does not fit on {paper.capitalize()} paper, where "
            f"{largest:g} mm is the most. Make the die smaller, fill the page, or choose larger paper."
        )
    turning = _tidiest_turn(faces, sizes >= size)
    turned = _as_pairs(everything * turning)
    middle = (turned.min(axis=0) + turned.max(axis=0)) / 2

    def on_sheet(places: Plane | list[Plane]) -> Points:
        return np.asarray((_as_pairs(np.asarray(places) * turning) - middle) * size * per_millimetre)

    def mark_on_sheet(outline: Outline, placement: Placement) -> Outline:
        face = placement.region.spot.face
        return tuple(on_sheet(unfolding.flat(face, placement.in_space(contour))) for contour in outline)

    hinges = [unfolding.flat(row[2], solid.vertices[row[:2]]) for row in solid.edge_table[unfolding.hinged]]
    return Net(
        die_title(die),
        paper,
        size,
        tuple(map(on_sheet, faces)),
        tuple(on_sheet(tab) for tab, _, _ in tabs),
        folds=on_sheet([*hinges, *(base for _, base, _ in tabs)]),
        cuts=on_sheet([side for tab, base, bare in tabs for side in (*_free_sides(tab, base), bare)]),
        marks=tuple(mark_on_sheet(placed.mark.outline, placed.placement) for placed in layout),
        unprinted=unprinted_weights(die) or _lost_load(die),
    )


@dataclass(frozen=True, eq=False)
class FlatLayout:
    """A die laid flat to be looked at, with one polygon for each label and none hidden.

    They are convex, anticlockwise, (k, 2) and round the origin. `blanks` lie beneath and join the `faces`.
    """

    faces: tuple[Points, ...]
    blanks: tuple[Points, ...]
    size: Points

    @classmethod
    def of(cls, faces: list[Plane], blanks: list[Plane]) -> "FlatLayout":
        corners = _as_pairs(np.concatenate(faces + blanks))
        middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        return cls(
            tuple(_as_pairs(face) - middle for face in faces),
            tuple(_as_pairs(blank) - middle for blank in blanks),
            np.ptp(corners, axis=0),
        )

    @cached_property
    def _insides(self) -> list[tuple[Points, Points, Points]]:
        """Return each face's middle, the normals of its sides, and their distances from the middle."""
        insides = []
        for face in self.faces:
            normals = inward_normals(face)
            offsets = (normals * face).sum(axis=1)
            # As equally far from all sides as can be: in a triangle or a kite, the centre of its incircle.
            even = np.linalg.lstsq(np.column_stack([normals, -np.ones(len(face))]), offsets)[0][:2]
            middle = max((face.mean(axis=0), even), key=lambda point: (normals @ point - offsets).min())
            insides.append((middle, np.abs(normals), normals @ middle - offsets))
        return insides

    def middle(self, face: int) -> Points:
        return self._insides[face][0]

    def room(self, face: int, width: float, height: float) -> float:
        """Return how many times an upright box at the face's middle can be enlarged within it."""
        _, normals, distances = self._insides[face]
        return float((distances / (normals @ (width / 2, height / 2))).min())


def _coin(body: Body, aspect: float) -> FlatLayout:
    """Lay out the two sides, and the rim as a band between. A very thin or thick one is not to scale."""
    if body.is_disc:
        step = 1.05 if aspect >= 1 else -1.05j
        return FlatLayout.of([_CIRCLE - step, _CIRCLE + step], [])
    half = float(np.clip(body.solid.offsets[0], 0.4, 1))
    faces = [_CIRCLE + (1 + half) * 1j, _CIRCLE - (1 + half) * 1j]
    faces.append(np.pi * _SQUARE.real + 1j * half * _SQUARE.imag)
    return FlatLayout.of([face * (1 if aspect >= 1 else 1j) for face in faces], [])


def _flat_sided(body: Body) -> Polyhedron:
    """Return the solid that the planes of the flats enclose."""
    if body.outline or body.is_polyhedral:
        return body.skeleton
    return cut_out(body.solid.normals[~body.curved], body.solid.offsets[~body.curved])[0]


@lru_cache(maxsize=8)
def _candidates(body: Body) -> list[tuple[Unfolding, list[Plane]]]:
    """Return unfoldings to try, each with the outlines that it places."""
    if end_faces(body):
        strip = _unrolled(body.solid, body.numbered)
        return [(strip, [strip.outline(face) for face in range(body.numbered)])]
    solid = _flat_sided(body)
    tried = islice(_unfoldings(solid), _UNFOLDINGS_TRIED)
    return [(one, [one.outline(face) for face in range(len(solid.faces))]) for one in tried]


@lru_cache(maxsize=32)
def unfolded(body: Body, aspect: float) -> FlatLayout | None:
    """Lay a sharp body flat in a space `aspect` times as wide as high, or return None if all ways overlap."""
    if body.has_rim:
        return _coin(body, aspect)
    candidates = _candidates(body)
    scales = [_scales_by_turn(np.concatenate(outlines), np.array([aspect, 1])) for _, outlines in candidates]
    merits = [round(s.max() * (_FAMILIAR_BONUS if n < _FAMILIAR else 1), 6) for n, s in enumerate(scales)]
    for index in np.argsort(np.negative(merits), kind="stable"):
        unfolding, outlines = candidates[index]
        if covered(outlines).area() > (1 - 1e-5) * unfolding.solid.areas[: len(outlines)].sum():
            turn = _tidiest_turn(outlines, scales[index] >= _TIDY_ENOUGH * scales[index].max())
            faces = [unfolding.flat(face, body.solid.corners(face)) for face in range(body.numbered)]
            blanks = outlines[body.numbered :] if unfolding.solid is body.solid else outlines
            return FlatLayout.of([face * turn for face in faces], [blank * turn for blank in blanks])
    return None


@lru_cache(maxsize=8)
def in_rows(values: tuple[int, ...], aspect: float) -> FlatLayout:
    """Return a square for each face, in the order of their values."""
    count = len(values)
    across = max(range(1, count + 1), key=lambda n: min(aspect / n, 1 / math.ceil(count / n)))
    rows, columns = np.divmod(np.argsort(np.argsort(values, kind="stable")), across)
    return FlatLayout.of([place + 0.46 * _SQUARE for place in columns - 1j * rows], [])
