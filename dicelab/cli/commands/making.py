"""The commands that make a die, with its marks, as a file: `mesh`, `kit` and `render`."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import wraps
from typing import Any

import click

from dicelab.cli.options import (
    check_picture_path,
    combined,
    completing,
    die_argument,
    font_option,
    json_option,
    output_option,
    page_options,
    replace_option,
    weighted_die,
    weights_option,
)
from dicelab.cli.output import print_json, print_written, warn
from dicelab.core.die import Die, Making
from dicelab.core.errors import DiceError, quoted
from dicelab.core.marks import Adjustment, Logo
from dicelab.figures.page import SQUARE_PAGE, Page
from dicelab.library.dice import DieLike, fairness_of, get_die, renumbered
from dicelab.library.kits import get_kit
from dicelab.library.marks import adjusted, marked, read_logo
from dicelab.library.meshes import pause_at, save_mesh
from dicelab.library.pictures import save_die_picture
from dicelab.library.sets import preset_sets
from dicelab.shapes.facts import reading_rule
from dicelab.shapes.kits import RPG, Kit
from dicelab.shapes.marks.fonts import check_weight, typeface
from dicelab.shapes.marks.marking import Value
from dicelab.shapes.numbering import SCHEMES, numbering_of
from dicelab.shapes.printing.mesh import Printing, dimensions, stands_badly
from dicelab.store.meshes import MESH_FORMATS, export_kit

_PICTURE_ENDINGS = (".svg", ".svgz", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")


def _parse_value(text: str) -> Value:
    if text.strip().lower() == "top":
        return "top"
    if not re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", text):
        raise DiceError(f"A face is named by its value, such as 20, or by “top”, and not {quoted(text)}.")
    return int(text)


def _parse_mark(text: str, invert: bool, threshold: float | None) -> tuple[Value, str | Logo]:
    value, sign, mark = text.partition("=")
    if not sign:
        raise DiceError(f"--mark takes VALUE=TEXT_OR_FILE, such as top=logo.svg, and not {quoted(text)}.")
    # The shell leaves a ~ after the = as it is.
    path = os.path.expanduser(mark)  # noqa: PTH111
    # A file of any other kind must be refused too, or its name would be cut into the die.
    if not (mark.lower().endswith(_PICTURE_ENDINGS) or ("." in mark and os.path.isfile(path))):  # noqa: PTH113
        return _parse_value(value), mark
    return _parse_value(value), read_logo(path, invert=invert, threshold=threshold)


def _parse_adjustment(text: str) -> tuple[Value | None, Adjustment]:
    value, _, settings = text.rpartition(":")
    numbers = {}
    for setting in settings.split(","):
        if not (match := re.fullmatch(r"\s*(scale|right|up|turn)\s*=\s*([-+]?[0-9]*\.?[0-9]+)\s*", setting)):
            raise DiceError(
                f"--adjust takes scale, right, up and turn, as in top:scale=1.1,up=0.1, not {quoted(text)}."
            )
        numbers[match[1]] = float(match[2])
    return _parse_value(value) if value else None, Adjustment(**numbers)


@dataclass(frozen=True)
class Marking:
    """The marks and adjustments that the options ask for. It is false if none was given."""

    marks: tuple[tuple[Value, str | Logo], ...] = ()
    adjustments: tuple[tuple[Value | None, Adjustment], ...] = ()
    six_nine: str | None = None
    font_weight: float | None = None

    def __bool__(self) -> bool:
        return self != Marking()

    def styled(self, making: Making) -> Making:
        """Return the making with the changes that hold for a whole die."""
        for_all = [adjustment for value, adjustment in self.adjustments if value is None]
        making = replace(
            making,
            six_nine=self.six_nine or making.six_nine,
            font_weight=making.font_weight if self.font_weight is None else self.font_weight,
            adjustment=for_all[-1] if for_all else making.adjustment,
        )
        if self.font_weight is not None:
            check_weight(making.font, self.font_weight)
        return making

    def applied(self, die: Die) -> Die:
        die = replace(die, making=self.styled(die.making))
        for value, mark in self.marks:
            die = marked(die, _value_on(die, value), mark)
        for face_value, adjustment in self.adjustments:
            if face_value is not None:
                die = adjusted(die, adjustment, _value_on(die, face_value))
        return die


def _value_on(die: Die, value: Value) -> Value:
    """Return the value that is meant: a d10's 10 may be called by the 0 that it shows."""
    return "top" if value == 0 and die.zero_is_top else value


def _marking_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for marks, which reach the command as one `Marking`, called `marking`."""

    @wraps(command)
    def gathered(
        font_weight: float | None,
        marks: Sequence[str],
        invert: bool,
        threshold: float | None,
        underline: bool,
        no_dot: bool,
        adjust: Sequence[str],
        **others: Any,
    ) -> Any:
        if underline and no_dot:
            raise click.UsageError("Give --underline or --no-dot, not both.")
        six_nine = "underline" if underline else "none" if no_dot else None
        parsed = tuple(_parse_mark(mark, invert, threshold) for mark in marks)
        if (invert or threshold is not None) and not any(isinstance(mark, Logo) for _, mark in parsed):
            raise click.UsageError("--invert and --threshold are for a logo, as in --mark top=logo.png.")
        marking = Marking(parsed, tuple(map(_parse_adjustment, adjust)), six_nine, font_weight)
        return command(marking=marking, **others)

    return combined(
        click.option(
            "--font-weight", type=float, metavar="W", help="For a variable font: 400 is regular, 700 bold."
        ),
        click.option(
            "--mark",
            "marks",
            multiple=True,
            metavar="VALUE=TEXT_OR_FILE",
            help="Put a text, or an SVG, PNG or JPEG, on a value's faces; top is the highest. Repeatable.",
        ),
        click.option("--invert", is_flag=True, help="Cut the rest of a logo's picture instead."),
        click.option(
            "--threshold",
            type=float,
            metavar="PERCENT",
            help="How far from a logo's background a colour must be to be cut.  [default: to suit it]",
        ),
        click.option("--underline", is_flag=True, help="Underline 6 and 9, in place of their dot."),
        click.option("--no-dot", is_flag=True, help="Leave 6 and 9 without a dot."),
        click.option(
            "--adjust",
            multiple=True,
            metavar="[VALUE:]CHANGES",
            help="Resize, move or turn marks, as in top:scale=1.1,right=0,up=0.05,turn=90. Repeatable.",
        ),
    )(gathered)


_numbering_option = click.option(
    "--numbering", type=click.Choice(list(SCHEMES), case_sensitive=False), help="Number the die afresh."
)
# These give `size`, `font`, `numbering` and `marking`. For those left out, a die file's own hold.
making_options = combined(
    click.option("--size", type=float, metavar="MM", help="The height at rest.  [default: the die's own]"),
    _numbering_option,
    font_option,
    _marking_options,
)


def made_die(
    name: DieLike,
    size: float | None,
    font: str | None,
    numbering: str | None,
    marking: Marking | None = None,
) -> Die:
    die = get_die(name).made(size=size, font=font)
    if font is not None:
        # A picture would fall back on the usual font without a word.
        typeface(font)
    die = renumbered(die, numbering) if numbering else die
    return marking.applied(die) if marking else die


ignore_weights_option = click.option(
    "--ignore-weights", is_flag=True, help="Write it even if a print would not have the die's weights."
)
# These are `depth`, and the keyword arguments of `_asked_printing`.
_printing_options = combined(
    click.option("--engrave", is_flag=True, help="Cut the marks into the faces."),
    click.option(
        "--depth", type=float, metavar="MM", help="How deep to engrave.  [default: up to size / 20]"
    ),
    click.option(
        "--flat/--no-flat",
        "lay_flat",
        default=True,
        help="Lay the die on a face, as slicers need, or centre it in its own axes.  [default: flat]",
    ),
    click.option("--inlay", is_flag=True, help="Fill the marks with a second colour. Needs 3MF."),
    click.option("--fins", is_flag=True, help="Stand it on a point, on fins and a base, for resin."),
    click.option("--bumpers", is_flag=True, help="Raise ridges along the edges, to be sanded off."),
    click.option(
        "--blank", type=float, metavar="MM", help="Leave it unmarked, with every face moved in by this much."
    ),
    click.option("--resin", is_flag=True, help="Judge thin strokes as for a resin printer."),
)


def _asked_printing(engrave: bool, blank: float | None, **others: bool) -> Printing:
    if blank is not None and not blank > 0:
        raise click.UsageError("--blank takes the millimetres to move each face in, which must be over 0.")
    return Printing(engrave=engrave, blank=blank or 0.0, **others)


@click.command("mesh")
@die_argument
@output_option(".stl, .3mf or .obj")
@making_options
@_printing_options
@ignore_weights_option
@json_option
def mesh_command(
    name: str,
    output: str,
    size: float | None,
    font: str | None,
    numbering: str | None,
    marking: Marking,
    engrave: bool,
    depth: float | None,
    ignore_weights: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Write a die's mesh, lying flat and in mm. It is checked first: one watertight body, without tunnels.

    Example: dicelab mesh d20:round=0.1 -o d20.3mf --size 20 --engrave --numbering balanced
    """
    # This loads trimesh, which the other commands here must not wait for.
    from dicelab.shapes.printing.pocket import assumed_infill, lies_wrongly, slicer_advice

    printing = _asked_printing(engrave or bool(marking), **choices)
    if not printing.engrave and (depth, font, numbering) != (None, None, None):
        raise click.UsageError("--depth, --font and --numbering do nothing to a blank die. Add --engrave.")
    die = made_die(name, size, font, numbering, marking).made(depth=depth)
    engraving = save_mesh(die, output, printing=printing, ignore_weights=ignore_weights)
    warn(engraving.warning if engraving else "", lies_wrongly(die, printing))
    if stands_badly(die, printing):
        warn("It stands on a point or an edge, which slicers refuse. To print it, leave out --no-flat.")
    if as_json:
        made = {"file": output, "size": die.making.size, "engraving": engraving and asdict(engraving)}
        print_json(made | {"infill": assumed_infill(die), "pause_at": pause_at(die)})
    else:
        nature = f"loaded with {die.load.in_words}" if die.load else fairness_of(die).value
        inset = f" Each face is then moved in by {printing.blank:g} mm." if printing.blank else ""
        click.echo(f"Wrote {output}: {die.name}, {nature}, {dimensions(die)}.{inset}")
        if advice := slicer_advice(die):
            click.echo(advice)
        if engraving:
            click.echo(f"{engraving.findings}\n{reading_rule(die)}")


def _renumbered_kit_dice(dice: list[Die], numbering: str) -> list[Die]:
    """Renumber the dice, but for the tens die, those with their own numbers, and any it does not suit."""
    numbered, is_taken = [], False
    for die in dice:
        with suppress(DiceError):
            if numbering_of(die) not in (None, "percentile"):
                die, is_taken = renumbered(die, numbering).named(die.name), True
        numbered.append(die)
    if not is_taken:
        raise DiceError(f"The numbering {numbering} suits no die of this kit.")
    return numbered


def _marked_kit(kit: Kit, marking: Marking) -> Kit:
    """Return the kit with each mark on every die that has its value."""
    values = {"top", None, *(value for die in kit.dice for value in die.values)}
    for value, _ in (*marking.marks, *marking.adjustments):
        if value not in values:
            raise DiceError(f"No die of this kit has the value {value}.")

    def own(die: Die) -> Marking:
        has = {"top", *die.values}
        return Marking(
            tuple(mark for mark in marking.marks if mark[0] in has),
            tuple(change for change in marking.adjustments if change[0] in has),
        )

    logo = None if any(value == "top" for value, _ in marking.marks) else kit.logo
    dice = tuple(own(die).applied(die) for die in kit.dice)
    return replace(kit, dice=dice, style=marking.styled(kit.style), logo=logo)


@click.command("kit")
@click.argument("name", metavar="KIT", shell_complete=completing(lambda: (RPG, *preset_sets())))
@click.option("-o", "--output", required=True, metavar="FOLDER", help="Where to write; made if need be.")
@click.option("--format", "ending", type=click.Choice(MESH_FORMATS), help="[default: stl; 3mf for inlays]")
@click.option("--plate", is_flag=True, help="Write all the dice side by side, in one 3MF.")
@click.option("--edges", metavar="EDGES", help="For all the dice, such as round=0.1 or chamfer=0.1.")
@making_options
@_printing_options
@ignore_weights_option
@click.option("--save", metavar="FILE", help="Save the kit too, with its style and marks.")
@replace_option
@json_option
def kit_command(
    name: str,
    output: str,
    ending: str | None,
    plate: bool,
    edges: str | None,
    size: float | None,
    font: str | None,
    numbering: str | None,
    marking: Marking,
    engrave: bool,
    depth: float | None,
    ignore_weights: bool,
    save: str | None,
    may_replace: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Write a set of dice in one style, engraved and lying flat. KIT is rpg, a set's name, or a kit file.

    Each die has its customary size, unless --size gives one for all.

    Example: dicelab kit rpg -o my-set --font black --mark 20=★ --underline
    """
    if plate and ending not in (None, "3mf"):
        raise click.UsageError("A plate is always 3MF.")
    printing = _asked_printing(engrave or bool(marking) or choices["blank"] is None, **choices)
    kit = get_kit(name)
    dice = [die.made(size=size) for die in kit.dice]
    style = replace(kit.style, font=font or kit.style.font, depth=kit.style.depth if depth is None else depth)
    if style.font != kit.style.font:
        style = replace(style, font_weight=None)
    dice = _renumbered_kit_dice(dice, numbering) if numbering else dice
    kit = _marked_kit(replace(kit, dice=tuple(dice), style=style, edges=edges or kit.edges), marking)
    ending = ending or ("3mf" if plate or printing.inlay else "stl")
    paths, warnings = export_kit(
        kit,
        output,
        ending,
        printing,
        replace=may_replace,
        as_plate=plate,
        kit_file=save,
        ignore_weights=ignore_weights,
    )
    warn(*warnings)
    if as_json:
        pauses = list(map(pause_at, kit.styled))
        print_json({"files": list(map(str, paths)), "warnings": warnings, "pause_at": pauses})
    else:
        click.echo("\n".join(f"Wrote {path}." for path in paths))


@click.command("render")
@die_argument
@output_option(".png, .svg or .pdf")
@weights_option
@_numbering_option
@font_option
@_marking_options
@click.option("--see-through", is_flag=True, help="Show the far side too.")
@click.option("--body", metavar="#RRGGBB", help="The colour of the die.")
@click.option("--ink", metavar="#RRGGBB", help="The colour of its marks.")
@page_options(SQUARE_PAGE)
@json_option
def render_command(
    name: str,
    output: str,
    weights: str | None,
    numbering: str | None,
    font: str | None,
    marking: Marking,
    see_through: bool,
    body: str | None,
    ink: str | None,
    as_json: bool,
    **page: Any,
) -> None:
    """Draw a die in 3D. A weighted die is coloured by its weights, and laid flat too.

    Example: dicelab render d120 -o d120.png
    """
    die = made_die(name if weights is None else weighted_die(name, weights), None, font, numbering, marking)
    die = die.coloured(body or die.making.body, ink or die.making.ink)
    check_picture_path(output)
    is_weighted = die.has_own_weights and not die.is_fair
    save_die_picture(die, output, Page(**page), see_through=see_through, show_weights=is_weighted)
    print_written(output, as_json)
