"""Dice: finding one by its name, changing its shape and numbers, and saving it."""

from dicelab.core.die import Die, Label, Load, Making, Source
from dicelab.core.errors import DiceError
from dicelab.core.limits import as_list, checked
from dicelab.core.marks import Adjustment, KeptFont, KeptGlyph, Logo
from dicelab.library.arguments import checked_path, names_a_file, takes
from dicelab.library.notebook import show
from dicelab.shapes import dice as shaping
from dicelab.shapes import facts
from dicelab.shapes import numbering as numberings
from dicelab.shapes.bias import RealDie, real_dice
from dicelab.shapes.dice import (
    CatalogueEntry,
    Fairness,
    catalogue,
    die_provenance,
    die_title,
    rolls_as_it_lands,
    standard_die,
)
from dicelab.shapes.facts import Facts
from dicelab.shapes.parameters import Settings
from dicelab.store.files import PathLike

__all__ = [
    "Adjustment",
    "CatalogueEntry",
    "Die",
    "Facts",
    "Fairness",
    "KeptFont",
    "KeptGlyph",
    "Label",
    "Load",
    "Logo",
    "Making",
    "RealDie",
    "Source",
    "catalogue",
    "die_facts",
    "fairness_of",
    "get_die",
    "hand_of",
    "mirrored",
    "real_dice",
    "relabelled",
    "renumbered",
    "reshaped",
    "save_die",
]


DieLike = Die | PathLike


def get_die(name: DieLike) -> Die:
    """Returns the die that a name stands for. Whatever takes a die takes these too.

    name: `d20`, a shape such as `prism:sides=5`, or a die file's path. Names go before files.

    >>> get_die("d20").shape
    'icosahedron'
    """
    if isinstance(name, Die):
        return name
    if isinstance(name, str):
        try:
            return standard_die(name)
        except DiceError:
            if not names_a_file(name):
                raise
    # Only a file needs the reader, which is slow to import.
    from dicelab.store.die_file import DIE_FILE

    return DIE_FILE.read(checked_path(name, "a die, a name such as “d6”, or a die file's path"))


def save_die(die: DieLike, path: PathLike) -> None:
    """Write a die file.

    die: a `Die`, its name or its file's path.
    path: the JSON file to write. If that fails, an older file of the same name stays whole.

    >>> import dicelab
    >>> save_die(dicelab.get_die("d6").named("Blue"), "blue.json")
    >>> dicelab.get_die("blue.json").name
    'Blue'
    """
    from dicelab.store.die_file import DIE_FILE

    DIE_FILE.write(get_die(die), checked_path(path))


def reshaped(die: DieLike, changes: Settings | str) -> Die:
    """Returns the die with other settings for its shape. With more or fewer faces, it is numbered afresh.

    die: a `Die`, its name or its file's path.
    changes: the shape's parameters, as a dictionary or a text such as `length=2,round=0.1`.

    >>> reshaped("prism", {"length": 2}).shape
    'prism:sides=5,length=2'
    """
    return shaping.reshaped(
        get_die(die),
        changes if isinstance(changes, str) else checked("The settings, unless a text,", changes, dict),
    )


def fairness_of(die: DieLike) -> Fairness:
    """Returns what the die's shape guarantees, whatever weights it has been given.

    die: a `Die`, its name or its file's path.

    >>> fairness_of("prism").value
    'fair only at a tuned length'
    """
    return shaping.fairness_of(get_die(die))


def renumbered(die: DieLike, numbering: str) -> Die:
    """Returns the die numbered by another scheme. Logos stay with their values.

    die: a `Die`, its name or its file's path.
    numbering: `standard`, `spindown`, `balanced`, `doubled`, `percentile` or `pips`.

    >>> renumbered("d10", "percentile").values[:3]
    (0, 10, 20)
    """
    return numberings.renumbered(get_die(die), numbering)


def relabelled(die: DieLike, face: int, value: int | None = None, mark: str | None = None) -> Die:
    """Returns the die with another value or mark on one face.

    die: a `Die`, its name or its file's path.
    face: a position among the die's `labels`, from 0, and not the number on it.
    value: what the face counts for, within ±1,000,000.
    mark: what is printed on it, in up to 10 characters; by default its logo, or the usual one for its value.

    >>> relabelled("d6", face=0, value=10).values[-1]
    10
    """
    return numberings.relabelled(get_die(die), face, value, mark)


def hand_of(die: DieLike) -> str | None:
    """Returns `right` if 1, 2 and 3 run anticlockwise round their corner, as on western dice, or `left`.

    die: a `Die`, its name or its file's path. Unless it is a d6 with such a corner, the answer is None.

    >>> hand_of("d6")
    'right'
    """
    return numberings.hand_of(get_die(die))


def mirrored(die: DieLike) -> Die:
    """Returns the d6 of the other hand: its 3 and the face opposite change places.

    die: a `Die`, its name or its file's path.

    >>> hand_of(mirrored("d6"))
    'left'
    """
    return numberings.mirrored(get_die(die))


def die_facts(die: DieLike) -> Facts:
    """Returns the counts, the angles in degrees and the symmetry of a die's shape, with its edges sharp.

    die: a `Die`, its name or its file's path.

    >>> die_facts("d20").edges
    30
    """
    return facts.die_facts(get_die(die))


def _with_body_odds(die: Die) -> Die:
    if not rolls_as_it_lands(die):
        return die
    # Only such a die needs the physics, which is slow to import.
    from dicelab.store.predictions import predicted

    return predicted(die)


def _line(die: Die) -> str:
    weights = [die.weights_text] if die.has_own_weights and not die.is_fair else []
    # The settings of an opened mesh run to thousands of numbers.
    shape = "opened-solid" if die.shape.startswith("opened-solid:") else die.shape
    return " · ".join([die_title(die), shape, die_provenance(die), *weights])


# These ask whether the shape is fair, which a die cannot tell from down in `core`.
Die._with_body_odds = _with_body_odds  # type: ignore[method-assign, assignment]
Die.title = property(shaping.die_title)  # type: ignore[attr-defined]
Die.provenance = property(shaping.die_provenance)  # type: ignore[attr-defined]
takes(Die, "rolls_like", "name_for", "with_counts", other=get_die, counts=as_list)


show(Die, _line)
show(
    Facts,
    lambda facts: f"{facts.faces} faces ({facts.face_shape}), {facts.edges} edges, {facts.vertices} vertices",
)
show(Load, lambda load: f"{load.in_words} · favours {load.value} · {load.infill:g}% infill")
show(RealDie, lambda real: f"{real.name} · {sum(real.counts):,} rolls of a {real.standard}")
