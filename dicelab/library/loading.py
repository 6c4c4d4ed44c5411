"""Bias with a cause: a ball inside a die, and faces that are shaved."""

from collections import deque
from collections.abc import Iterator
from typing import TypeVar

from dicelab.core import limits
from dicelab.core.die import Die, Load
from dicelab.library.dice import DieLike, get_die
from dicelab.library.notebook import show
from dicelab.physics.loaded_odds import LoadedOdds, appraising, fitting
from dicelab.shapes import loading

__all__ = ["LoadedOdds", "loaded", "loaded_for", "loaded_odds", "shaved"]

T = TypeVar("T")


def _result(steps: Iterator[T | None]) -> T:
    return deque((step for step in steps if step is not None), maxlen=1)[0]


def loaded(
    die: DieLike,
    value: int,
    ball: float,
    metal: str = "steel",
    depth: float | None = None,
    infill: float = 100,
) -> Die:
    """Returns the die with a ball inside that favours a value. Its odds then follow, and its weights go.

    die: a `Die`, its name or its file's path. The ball must fit its size, which `Die.made` sets.
    value: the value to favour.
    ball: the ball's diameter in mm.
    metal: `steel`, `brass`, `lead`, `tungsten`, or `air` for a bubble.
    depth: the mm between the ball and the surface; by default as few as will print, which biases most.
    infill: how much of the body of PLA is filled inside its solid walls, from 5 to 100 percent.

    >>> loaded("d6", 6, ball=8).load.metal
    'steel'
    """
    return loading.checked_load(get_die(die).with_load(Load(value, ball, metal, depth, infill)))


def loaded_for(die: DieLike, value: int, share: float, metal: str = "steel", infill: float = 100) -> Die:
    """Returns the die with a ball of whole millimetres, at the depth that gives a value this share.

    die, value, metal, infill: as for `loaded`.
    share: how often it should come on a table, such as 0.2. If that is too much, the error tells the most.

    >>> round(float(loaded_for("d6", 6, 0.18).probability_of(6)), 2)
    0.18
    """
    return _result(fitting(get_die(die), value, share, metal, infill)).without_body_odds()


def loaded_odds(die: DieLike) -> LoadedOdds:
    """Returns a loaded die's `predicted` shares, its favoured value's `range`, and its `rolls_to_catch`.

    die: a `Die` from `loaded` or `loaded_for`, or its file's path.

    >>> round(loaded_odds(loaded("d6", 6, ball=8)).shift, 2)
    0.59
    """
    return _result(appraising(get_die(die)))


def shaved(die: DieLike, value: int, millimetres: float) -> Die:
    """Returns the die made thinner between two opposite faces. Its odds then follow, and its weights go.

    die: a `Die`, its name or its file's path.
    value: the value on one of the two faces.
    millimetres: how much less calipers then read across them.

    >>> shaved("d6", 6, 0.5).making.size
    15.5
    """
    most = limits.MAX_FACE_VALUE
    return loading.shaved(get_die(die), limits.whole_number("The value", value, -most, most), millimetres)


show(LoadedOdds, lambda odds: f"{odds.finding} {odds.catching} {odds.caveat}")
