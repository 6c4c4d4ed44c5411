"""Ways to deal the numbers 1 to N to a body's faces. Each gives the same answer on every run."""

import random

import numpy as np
from numpy.typing import NDArray

from dicelab.core.errors import DiceError
from dicelab.shapes.body import Body

_SEARCH_STEPS = 1500
_MOST_PATH_STEPS = 100_000


def all_opposed(body: Body) -> bool:
    return None not in body.opposites and not body.has_rim


def spread_out(body: Body, count: int | None = None) -> list[int]:
    """No cluster of high or low numbers, and a constant sum on opposite faces if all faces have one.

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
        place(low, body.opposites[high_face] if all_opposed(body) else None)
    return [int(value) or (count + 1) // 2 for value in values]


def neighbours(body: Body) -> list[list[int]]:
    """For each numbered face, the numbered faces that share an edge with it."""
    found: list[list[int]] = [[] for _ in range(body.numbered)]
    for left, right in body.skeleton.edge_table[:, 2:].tolist():
        if max(left, right) < body.numbered:
            found[left].append(right)
            found[right].append(left)
    return [sorted(faces) for faces in found]


def spindown(body: Body) -> list[int]:
    """Each number beside the next, spiralling away from the highest.

    At a dead end the path is rerouted from its tail (Pósa's rotation), and goes on.
    """
    beside, normals = neighbours(body), body.skeleton.normals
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


def meetings(body: Body) -> NDArray[np.int64]:
    """A row of 0 and 1 for each vertex where numbered faces meet, saying which do."""
    incidence = np.zeros((len(body.skeleton.vertices), body.numbered), dtype=np.int64)
    for face, corners in enumerate(body.skeleton.faces[: body.numbered]):
        incidence[list(corners), face] = 1
    return np.asarray(incidence[incidence.sum(axis=1) > 1])


def balanced(body: Body) -> list[int]:
    """The sums round the vertices as near their ideal as a short tabu search gets them.

    It minimises the squared errors, in integers. A move swaps two numbers, and those opposite them.
    """
    count, incidence = body.numbered, meetings(body)
    coupling = incidence.T @ incidence
    across = np.array(body.opposites) if all_opposed(body) else None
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
