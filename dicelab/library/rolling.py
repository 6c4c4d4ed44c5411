"""Rolling a die by its weights."""

from dicelab.core.errors import DiceError
from dicelab.core.rolling import GroupRoller, Groups, Roller, RollSeries, Versus
from dicelab.core.statistics import ChiSquare
from dicelab.library.dice import DieLike, get_die
from dicelab.library.notebook import show
from dicelab.shapes.dice import compared_names, die_title

__all__ = ["ChiSquare", "Groups", "RollSeries", "roll", "roll_groups"]


def _versus(die: DieLike | None, dice: int) -> Versus | None:
    if die is None and dice != 1:
        raise DiceError("vs_dice is the number of second dice, so it needs vs to say which die that is.")
    return None if die is None else (get_die(die), dice)


def roll(
    die: DieLike,
    n: int,
    seed: int | None = None,
    dice: int = 1,
    *,
    vs: DieLike | None = None,
    vs_dice: int = 1,
) -> RollSeries:
    """Roll a die by its weights. Returns the counts, the seed, and on request every roll.

    die: a `Die`, a name such as `d6`, or a die file's path.
    n: the number of throws, up to 10¹².
    seed: 0 to 2⁶⁴ − 1. Without one, one is chosen and reported.
    dice: how many copies each throw sums, up to 100.
    vs, vs_dice: a second die to throw as often, and how many copies of it. Its run is the result's `versus`.
        It is independent of the first die's, which stays what the seed gives alone.

    >>> sum(roll("d6", 600, seed=1).counts)
    600
    >>> roll("d12", 600, vs="d6", vs_dice=2).versus.values[0]
    2
    """
    roller = Roller(get_die(die), seed, dice, _versus(vs, vs_dice))
    roller.advance(n)
    return roller.snapshot()


def roll_groups(
    die: DieLike,
    groups: int,
    n: int,
    seed: int | None = None,
    dice: int = 1,
    *,
    vs: DieLike | None = None,
    vs_dice: int = 1,
) -> Groups:
    """Let each of many groups roll a die. Returns every group's counts.

    die: a `Die`, a name such as `d6`, or a die file's path.
    groups: how many, up to 10,000.
    n: the number of throws for each.
    seed, dice, vs, vs_dice: as for `roll`, whose rolls the groups take in turn.

    >>> roll_groups("d6", groups=3, n=60).counts.sum(axis=1).tolist()
    [60, 60, 60]
    """
    roller = GroupRoller(get_die(die), groups, n, seed, dice, _versus(vs, vs_dice))
    roller.advance(roller.steps)
    return roller.snapshot()


def _title(run: RollSeries) -> str:
    return " against ".join(compared_names(run)) if run.versus else die_title(run.die)


show(Groups, lambda groups: f"{_title(groups.pooled)} · {groups.caption}")
show(RollSeries, lambda run: f"{_title(run)} · {run.caption}")
