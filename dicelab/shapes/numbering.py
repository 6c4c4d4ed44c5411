"""The numbers on a die's faces: by a scheme, by its mirror image, or typed face by face.

A scheme gives the same answer on every run, even where it searches.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.core import limits
from dicelab.core.die import PIPS, Die, Label
from dicelab.core.errors import DiceError
from dicelab.core.limits import chosen
from dicelab.shapes.body import Body
from dicelab.shapes.shape import Shape, shape

Labels = tuple[Label, ...]

_SEARCH_STEPS = 1500
_MOST_PATH_STEPS = 100_000
_MOST_QUICKLY_BALANCED = 60
_UPSIDE_DOWN = str.maketrans("69", "96")

HEADINGS = ("Value", "Mark")
VALUE, MARK = range(len(HEADINGS))


def _all_opposed(body: Body) -> bool:
    return None not in body.opposites and not body.has_rim


def spread_out(body: Body, count: int | None = None) -> list[int]:
    """Number the faces with no cluster of high or low, and one sum on opposite faces if all have one.

    The extremes go first, each to the free face with the fewest like numbers near it. With `count`,
    only that many faces are numbered.
    """
    count = count or body.numbered
    normals = body.skeleton.normals[:count]
    nearness = np.exp((normals @ normals.T - 1) * count / 6)
    values = np.zeros(count, dtype=int)
    highness = np.zeros(count)

    def place(value: int, face: int | None = None) -> int:
        excess = value - (count + 1) / 2
        if face is None:
            # Rounded, so that faces that tie by symmetry tie on every machine.
            face = int(np.where(values == 0, np.round(highness * excess, 6), np.inf).argmin())
        values[face] = value
        highness[:] += nearness[face] * excess
        return face

    for low in range(1, count // 2 + 1):
        high_face = place(count + 1 - low)
        place(low, body.opposites[high_face] if _all_opposed(body) else None)
    return [int(value) or (count + 1) // 2 for value in values]


def _neighbours(body: Body) -> list[list[int]]:
    """Return, for each numbered face, the numbered faces that share an edge with it."""
    found: list[list[int]] = [[] for _ in range(body.numbered)]
    for left, right in body.skeleton.edge_table[:, 2:].tolist():
        if max(left, right) < body.numbered:
            found[left].append(right)
            found[right].append(left)
    return [sorted(faces) for faces in found]


def _spindown(body: Body) -> list[int]:
    """Number the faces so that each is beside the next, spiralling away from the highest.

    At a dead end the path is rerouted from its tail (Pósa's rotation), and goes on.
    """
    beside, normals = _neighbours(body), body.skeleton.normals
    closeness = np.round(normals[: body.numbered] @ normals[0], 6)
    path, free, chooser = [0], set(range(1, body.numbered)), random.Random(0)
    for _ in range(_MOST_PATH_STEPS):
        if not free:
            return [body.numbered - path.index(face) for face in range(body.numbered)]
        if onward := [face for face in beside[path[-1]] if face in free]:
            path.append(
                min(onward, key=lambda face: (len(free.intersection(beside[face])) > 1, -closeness[face]))
            )
            free.remove(path[-1])
        else:
            pivot = path.index(beside[path[-1]][int(chooser.random() * len(beside[path[-1]]))]) + 1
            path[pivot:] = reversed(path[pivot:])
    raise DiceError("No path from neighbour to neighbour was found through all the faces.")


def vertex_incidence(body: Body) -> NDArray[np.int64]:
    """Return a row of 0 and 1 for each vertex where numbered faces meet, saying which do."""
    incidence = np.zeros((len(body.skeleton.vertices), body.numbered), dtype=np.int64)
    for face, corners in enumerate(body.skeleton.faces[: body.numbered]):
        incidence[list(corners), face] = 1
    return np.asarray(incidence[incidence.sum(axis=1) > 1])


def _balanced(body: Body) -> list[int]:
    """Number the faces with the sums round the vertices as near their ideal as a short tabu search gets.

    It minimises the squared errors, in integers. A move swaps two numbers, and those opposite them.
    """
    count, incidence = body.numbered, vertex_incidence(body)
    coupling = incidence.T @ incidence
    across = np.array(body.opposites) if _all_opposed(body) else None
    # Twice each number's distance from the mean, which is whole.
    excess = 2 * np.array(spread_out(body)) - count - 1
    changes = np.eye(count, dtype=np.int64) - (0 if across is None else np.eye(count, dtype=np.int64)[across])
    gram = changes @ coupling @ changes.T
    stiffness = gram.diagonal()[:, None] + gram.diagonal() - 2 * gram
    # Swapping a face with its own opposite makes the change once, where the formula makes it twice.
    share = np.ones((count, count)) if across is None else 1 - np.eye(count)[across] / 2
    error = float(excess @ coupling @ excess)
    best, least = excess.copy(), error
    barred_until, chooser = np.diag(np.full(count, 2 * _SEARCH_STEPS)), random.Random(0)
    for step in range(_SEARCH_STEPS):
        pull, gap = changes @ (coupling @ excess), (excess - excess[:, None]) * share
        cost = 2 * gap * (pull[:, None] - pull) + gap * gap * stiffness
        allowed = np.where((barred_until <= step) | (error + cost < least), cost, np.inf)
        first, second = divmod(int(allowed.argmin()), count)
        error += cost[first, second]
        excess = excess + (gap[first, second] * (changes[first] - changes[second])).astype(np.int64)
        tenure = step + 2 + int(chooser.random() * count)
        for a, b in [(first, second), *([] if across is None else [(across[first], across[second])])]:
            barred_until[a, b] = barred_until[b, a] = max(tenure, barred_until[a, b])
        if error < least:
            best, least = excess, error
    return [int(value) for value in (best + count + 1) // 2]


def _upside_down(value: int) -> int:
    """Return the number that a value reads as when upside down, which is itself if it reads as no other."""
    turned = str(value)[::-1].translate(_UPSIDE_DOWN)
    return int(turned) if set(turned) <= set("01689") and not turned.startswith("0") else value


def mark_for(value: int, values: set[int]) -> str:
    """Return the value as printed, with a full stop if, upside down, it reads as another number.

    Everyone knows the range of a die that counts up from 0 or 1, so there only its own `values` can mislead.
    """
    turned = _upside_down(value)
    counts_up = min(values) in (0, 1) and max(values) - min(values) < len(values)
    return f"{value}." if turned != value and (turned in values or not counts_up) else str(value)


def _labelled(values: list[int]) -> Labels:
    """Return a label for each value. A d10 shows its 10 as 0."""
    present = set(values)
    is_d10 = present == set(range(1, 11))
    return tuple(
        Label(value, "0" if is_d10 and value == 10 else mark_for(value, present)) for value in values
    )


def _ranks(found: Shape) -> list[int]:
    """Return 1 to N in the customary places."""
    body, kind = found.body, found.kind
    if body.has_rim:
        return [1, 2, 3][: found.faces]
    if kind.is_prism and not _all_opposed(body):
        return [*spread_out(body, found.faces - 2), found.faces - 1, found.faces]
    if kind.is_twisted and found.faces == 10:
        # The odd digits go round one point, and the even ones round the other.
        upper = [2, 8, 4, 6, 10]
        return upper + [11 - upper[body.opposites[face] or 0] for face in range(5, 10)]
    ranks = spread_out(body)
    # On a western d6, 1, 2 and 3 run anticlockwise round their corner.
    if found.faces == 6 and np.linalg.det(body.skeleton.normals[[ranks.index(n) for n in (1, 2, 3)]]) < -0.5:
        return [7 - rank for rank in ranks]
    return ranks


def _as_sold(ranks: list[int]) -> Labels:
    """Label the ranks as dice are sold: ten faces bear 0 to 9, so opposites sum to 9, and 0 is worth 10."""
    return _labelled([rank - 1 or 10 for rank in ranks] if len(ranks) == 10 else ranks)


def _standard(found: Shape) -> Labels:
    if found.body.is_disc:
        return Label(2, "H"), Label(1, "T")
    return _labelled(list(found.kind.values)) if found.kind.values else _as_sold(_ranks(found))


def repeated(found: Shape, sides: int) -> Labels:
    """Put 1 to `sides` on equally many faces each. Doubled numbers lie opposite where they can."""
    ranks = _ranks(found.usual)
    if len(ranks) == 2 * sides:
        return _labelled([min(rank, len(ranks) + 1 - rank) for rank in ranks])
    return _labelled([(rank - 1) % sides + 1 for rank in ranks])


def _percentile(found: Shape) -> Labels:
    units = _standard(found) if found.faces == 10 else repeated(found, 10)
    return tuple(Label(label.value % 10 * 10, f"{label.value % 10}0") for label in units)


def fudge_labels(found: Shape) -> Labels:
    """Return −1, 0 and 1, marked as on a Fudge die: with a minus, a blank and a plus."""
    return tuple(Label(label.value - 2, ("−", "", "+")[label.value - 1]) for label in repeated(found, 3))


def is_percentile(die: Die) -> bool:
    return die.values == tuple(range(0, 100, 10))


def _in_pips(labels: Labels) -> Labels:
    return tuple(Label(label.value, PIPS[label.value - 1]) for label in labels)


def _can_have_pips(die: Die) -> bool:
    return die.values[0] >= 1 and die.values[-1] <= len(PIPS)


def _has_separate_faces(found: Shape) -> bool:
    return not (found.kind.values or found.body.has_rim)


@dataclass(frozen=True)
class Scheme:
    title: str
    meaning: str
    labels: Callable[[Shape], Labels]
    suits: Callable[[Shape], bool] = lambda _shape: True
    needs: str = ""


SCHEMES = {
    "standard": Scheme(
        "Standard", "The usual numbers, with the high and the low ones spread out.", _standard
    ),
    "spindown": Scheme(
        "Spindown",
        "Each number lies beside the next, for counting.",
        lambda found: _labelled(_spindown(found.body)),
        lambda found: _has_separate_faces(found) and all(_neighbours(found.body)),
        "numbered faces that touch",
    ),
    "balanced": Scheme(
        "Balanced",
        "The sums round the vertices are as even as a quick search can make them.",
        lambda found: _as_sold(_balanced(found.body)),
        lambda found: _has_separate_faces(found) and len(vertex_incidence(found.body)) > 0,
        "numbered faces that touch",
    ),
    "doubled": Scheme(
        "Face-doubled",
        "Every number is on two faces.",
        lambda found: repeated(found, found.faces // 2),
        lambda found: _has_separate_faces(found) and found.faces % 2 == 0,
        "an even number of separate faces",
    ),
    "percentile": Scheme(
        "Percentile",
        "The tens, 00 to 90, to roll with a d10.",
        _percentile,
        lambda found: found.faces % 10 == 0,
        "10 faces, or a multiple of 10",
    ),
    "pips": Scheme(
        "Pips",
        "Spots in place of numerals.",
        lambda found: _in_pips(_standard(found)),
        lambda found: found.faces <= 6,
        "values from 1 to 6",
    ),
}


@lru_cache(maxsize=64)
def _labels(usual: Shape, name: str) -> Labels:
    return SCHEMES[name].labels(usual)


def labels_for(found: Shape, numbering: str = "standard") -> Labels:
    if not SCHEMES[numbering].suits(found.sharp):
        raise DiceError(f"The {numbering} numbering needs a die with {SCHEMES[numbering].needs}.")
    return _labels(found.usual, numbering)


def suits(die: Die, numbering: str) -> bool:
    return (numbering == "pips" and _can_have_pips(die)) or SCHEMES[numbering].suits(shape(die.shape).sharp)


def _keeping_logos(die: Die, labels: Labels) -> Labels:
    """Return the new labels with the die's logos and adjustments, which go along with their values."""
    earlier = defaultdict(list)
    for label in die.labels:
        earlier[label.value].append(label)

    def kept(new: Label) -> Label:
        old = earlier[new.value].pop(0) if earlier[new.value] else new
        if old.logo:
            return old
        return new if old.adjustment == new.adjustment else replace(new, adjustment=old.adjustment)

    return tuple(map(kept, labels))


def renumbered(die: Die, numbering: str) -> Die:
    """Return the die numbered by another scheme. Logos stay with their values."""
    chosen("numbering", numbering, SCHEMES)
    if numbering == "pips" and _can_have_pips(die):
        return die.with_labels(_keeping_logos(die, _in_pips(die.labels)))
    return die.with_labels(_keeping_logos(die, labels_for(shape(die.shape), numbering)))


def with_values(die: Die, values: list[int]) -> Die:
    """Return the die with each of its values, in rising order, exchanged for one of these."""
    exchange = dict(zip(die.values, values, strict=True))
    return die.with_labels(_labelled([exchange[label.value] for label in die.labels]))


def _is_numbered_as(label: Label, usual: Label) -> bool:
    """Return whether a label is the usual one. Older files have a full stop after every 6 and 9."""
    return label == usual or (usual.mark in ("6", "9") and label == replace(usual, mark=f"{usual.mark}."))


def numbering_of(die: Die, likeliest: str | None = None) -> str | None:
    """Return the die's scheme of numbering, if any. On a large die, balance is sought only if likeliest."""
    quick = [name for name in SCHEMES if name != "balanced" or len(die.labels) <= _MOST_QUICKLY_BALANCED]
    for name in [likeliest, *quick] if likeliest else quick:
        if suits(die, name) and all(map(_is_numbered_as, die.labels, renumbered(die, name).labels)):
            return name
    return None


def relabelled(die: Die, face: int, value: int | None = None, mark: str | None = None) -> Die:
    """Return the die with another value or mark on one face."""
    face = limits.position("The face", face, len(die.labels))
    old, labels = die.labels[face], list(die.labels)
    value = old.value if value is None else Label(value, "").value
    before, after = set(die.values), {value, *(other.value for other in labels[:face] + labels[face + 1 :])}
    # A new 9 makes the 6 ambiguous, and a new 91 the 16.
    for position, label in enumerate(labels):
        meets_its_twin = label.mark == str(label.value) and _upside_down(label.value) in after - before
        if meets_its_twin or label.mark == mark_for(label.value, before):
            labels[position] = replace(label, mark=mark_for(label.value, after))
    logo = old.logo if mark is None else None
    if mark is None and logo:
        mark = old.mark
    elif mark is None:
        keeps_pips = old.mark in list(PIPS) and 1 <= value <= len(PIPS)
        mark = PIPS[value - 1] if keeps_pips else mark_for(value, after)
    labels[face] = Label(value, mark, logo, old.adjustment)
    return die.with_labels(tuple(labels))


def hand_of(die: Die) -> str | None:
    """Return `right` if 1, 2 and 3 run anticlockwise round their corner, as on western dice, or `left`."""
    values, body = [label.value for label in die.labels], shape(die.shape).sharp.body
    if sorted(values) != [1, 2, 3, 4, 5, 6] or None in body.opposites:
        return None
    faces = [values.index(value) for value in (1, 2, 3)]
    if any(body.opposites[face] in faces for face in faces):
        return None
    turning = float(np.linalg.det(body.skeleton.normals[faces]))
    return None if abs(turning) < 1e-6 else "right" if turning > 0 else "left"


def mirrored(die: Die) -> Die:
    """Return the d6 of the other hand: its 3 and the face opposite change places."""
    if hand_of(die) is None:
        raise DiceError("Only a d6 whose 1, 2 and 3 meet at a corner has a hand to change.")
    labels = list(die.labels)
    three = [label.value for label in labels].index(3)
    across = shape(die.shape).sharp.body.opposites[three] or 0
    labels[three], labels[across] = labels[across], labels[three]
    return die.with_labels(tuple(labels))


class Cell(NamedTuple):
    """An edit to the table of faces. Without a `text`, a mark goes back to the usual one for its value."""

    face: int
    column: int
    text: str | None


def _shows_its_value(label: Label) -> bool:
    numeral = label.mark.removesuffix(".")
    return numeral in (str(label.value), *PIPS) or (numeral, label.value) in (("0", 10), ("00", 0))


def _with_cell(die: Die, cell: Cell) -> Die:
    face, label = cell.face, die.labels[cell.face]
    if cell.text is None:
        is_zero = label.value == 10 and die.sides == 10 and die.zero_is_top
        is_double_zero = label.value == 0 and is_percentile(die)
        has_pips = any(other.mark in list(PIPS) for other in die.labels)
        usual = "0" if is_zero else "00" if is_double_zero else None
        # `relabelled` numbers a face in the manner of its present mark.
        return relabelled(relabelled(die, face, mark=PIPS[0] if has_pips else ""), face, mark=usual)
    if cell.column == MARK:
        return die if cell.text == label.mark else relabelled(die, face, mark=cell.text)
    most = limits.MAX_FACE_VALUE
    value = limits.typed_number("A face's value", cell.text.replace("−", "-"), -most, most)
    if value == label.value:
        return die
    return relabelled(die, face, value, None if label.logo or _shows_its_value(label) else label.mark)


def with_cells(die: Die, cells: Iterable[Cell]) -> Die:
    """Return the die with all the edits at once, so that the weights do not follow the steps between."""
    draft = Die.ideal(die.shape, die.labels)
    for cell in cells:
        draft = _with_cell(draft, cell)
    return die.with_labels(draft.labels)


def _pasted_rows(text: str) -> list[list[str]]:
    rows = [[cell.strip() for cell in line.split("\t")] for line in text.rstrip("\r\n").splitlines()]
    if len(rows) == 1 and len(rows[0]) > len(HEADINGS):
        return [[cell] for cell in rows[0]]
    if len(rows) == 1 == len(rows[0]) and ", " in text:
        return [[cell.strip()] for cell in text.split(",")]
    has_headings = rows and [cell.capitalize() for cell in rows[0]] == list(HEADINGS)
    return rows[1:] if has_headings else rows


def pasted_cells(text: str, faces: Sequence[int], column: int, selected: Sequence[int]) -> list[Cell]:
    """Read a spreadsheet's cells or a list with commas, down `faces`. One cell fills all the `selected`."""
    if not (rows := _pasted_rows(text)):
        raise DiceError("There is no text to paste.")
    if (width := max(map(len, rows))) > len(HEADINGS):
        raise DiceError(f"That has {width} columns. Paste values, marks, or both side by side.")
    if len(rows) > len(faces):
        raise DiceError(f"That has {len(rows):,} rows, and from here down there is room for {len(faces)}.")
    if len(rows) == 1 and selected:
        rows, faces = rows * len(selected), selected
    first = column if width == 1 else VALUE
    return [
        Cell(face, first + place, cell)
        for face, row in zip(faces, rows, strict=False)
        for place, cell in enumerate(row)
    ]
