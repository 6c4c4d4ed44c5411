"""A die for any odds."""

import os
from collections import deque

from dicelab.core.die import Die, Making
from dicelab.core.errors import DiceError, quoted
from dicelab.core.limits import checked
from dicelab.library.arguments import is_a, takes
from dicelab.library.dice import DieLike, get_die
from dicelab.library.notebook import show
from dicelab.library.odds import as_program
from dicelab.library.physics import as_surface
from dicelab.odds.exact import Odds
from dicelab.physics.design.designs import Design, Target, target_of_die, target_of_odds
from dicelab.physics.design.shaping import exact_design, shaping
from dicelab.physics.surfaces import Surface

__all__ = ["Design", "design"]


def names_a_die_file(text: str) -> bool:
    return text.lower().endswith(".json")


def as_target(wanted: Odds | DieLike) -> Target:
    """Return the odds to aim at. A text is an expression, unless it is the path of a die file."""
    if isinstance(wanted, str) and not names_a_die_file(wanted):
        return target_of_odds(as_program(wanted, None).odds())
    if isinstance(wanted, Odds):
        return target_of_odds(wanted)
    if not isinstance(wanted, Die | str | os.PathLike):
        raise DiceError(f"Give an expression such as “2d6”, or a weighted die, not {quoted(wanted)}.")
    return target_of_die(get_die(wanted))


def design(
    wanted: Odds | DieLike,
    surface: Surface | str = "table",
    seed: int = 0,
    exact: bool = False,
    making: Making | None = None,
    workers: int | None = None,
) -> Design:
    """Design one die with the odds that are wanted. Returns it as `die`, with its `predicted` shares.

    wanted: an expression such as `2d6` or its `Odds`; or a weighted `Die` or its file's path.
    surface, seed, workers: as for `throw`. A shaped die is right, within 0.01, only on that surface.
    exact: give a fair solid with repeated numbers, which is right on every surface, in place of shaping one.
    making: its size, font and colours. The size grows if the marks need that.

    >>> len(design("2d6", exact=True).die.labels)
    36
    >>> design("d{hit, hit, miss}", exact=True).die.marks
    ('hit', 'miss')
    """
    target, surface = as_target(wanted), as_surface(surface)
    making = Making() if making is None else checked("The making", making, Making)
    if exact:
        return exact_design(target, surface, making)
    return deque(shaping(target, surface, seed, making, workers), maxlen=1)[0]


takes(Design, "made_as", making=is_a("The making", Making))


show(Design, lambda made: made.finding)
