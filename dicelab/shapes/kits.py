"""Several real dice with one style."""

from dataclasses import dataclass, replace
from functools import cached_property

from dicelab.core import limits
from dicelab.core.die import Die, Label, Making, check_name
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.limits import checked
from dicelab.core.marks import Logo
from dicelab.shapes.dice import reshaped, standard_die
from dicelab.shapes.kinds import EDGE_PARAMETERS
from dicelab.shapes.marks.marking import marked
from dicelab.shapes.numbering import is_percentile
from dicelab.shapes.parameters import read_settings

RPG = "rpg"
_RPG_DICE = ("d4", "d6", "d8", "d10", "d%", "d12", "d20")


@dataclass(frozen=True)
class Kit:
    """Several dice that are made alike. `styled` has them as they are printed.

    dice: up to 40, each a `Die`, its name or its file's path. Of a die's own `making`, only the size counts.
    name: up to 80 characters.
    style: the font, depth and colours of them all.
    edges: such as `round=0.1` or `chamfer=0.1`; by default each die's own.
    logo: a `Logo` or a text, for the highest face of the first die with the most faces.
    is_logo_on_all: whether it goes on the highest face of every die. On a d% that is the 00.
    is_logo_on_90: whether a d% has it on its 90 instead, until the logo is removed.

    >>> [die.marks[-1] for die in Kit(["d6", "d20"], logo="★").styled]
    ['6', '★']
    """

    dice: tuple[Die, ...]
    name: str = "Kit"
    style: Making = Making()
    edges: str = ""
    logo: Logo | str | None = None
    is_logo_on_all: bool = False
    is_logo_on_90: bool = False

    def __post_init__(self) -> None:
        check_name("kit", self.name)
        checked("The style", self.style, Making)
        checked("“is_logo_on_all”", self.is_logo_on_all, bool)
        checked("“is_logo_on_90”", self.is_logo_on_90, bool)
        read_settings(checked("The edges", self.edges, str), EDGE_PARAMETERS, "kit's edge")
        if self.logo is not None and not isinstance(self.logo, Logo):
            Label(0, self.logo)
        if not 0 < len(self.dice) <= limits.MAX_KIT_DICE:
            raise LimitError(f"A kit has 1 to {limits.MAX_KIT_DICE} dice.")
        dice = tuple(replace(die, making=Making(die.making.size)) for die in self.dice)
        vars(self).update(dice=dice)
        vars(self).update(is_logo_on_90=self.is_logo_on_90 and has_logo_on_percentile(self))

    def _in_style(self, die: Die, has_logo: bool) -> Die:
        if self.edges:
            die = reshaped(reshaped(die, {parameter.name: 0 for parameter in EDGE_PARAMETERS}), self.edges)
        if self.logo and has_logo:
            die = marked(die, 90 if self.is_logo_on_90 and is_percentile(die) else "top", self.logo)
        return replace(die, making=replace(self.style, size=die.making.size))

    @property
    def without_weights(self) -> "Kit":
        """Return the kit with dice whose odds are only those of their bodies."""
        return replace(self, dice=tuple(die.with_load(die.load) for die in self.dice))

    @cached_property
    def styled(self) -> tuple[Die, ...]:
        dice, bearers = [], logo_bearers(self)
        for index, die in enumerate(self.dice):
            try:
                dice.append(self._in_style(die, index in bearers).named(die.name))
            except DiceError as error:
                raise DiceError(f"{quoted(die.name)}: {error}") from error
        return tuple(dice)


def logo_bearers(kit: Kit) -> list[int]:
    """Return the positions of the dice that the kit's logo is meant for."""
    if not kit.logo:
        return []
    sizes = [len(die.labels) for die in kit.dice]
    return list(range(len(sizes))) if kit.is_logo_on_all else [sizes.index(max(sizes))]


def has_logo_on_percentile(kit: Kit) -> bool:
    """Return whether the kit's logo is meant for a d%."""
    return any(is_percentile(kit.dice[at]) for at in logo_bearers(kit))


def rpg_kit() -> Kit:
    return Kit(tuple(standard_die(name).named(name) for name in _RPG_DICE), "RPG set")
