"""Arguments and options that several commands share."""

import sys
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import click
from click.shell_completion import CompletionItem

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.text import displayed
from dicelab.figures.page import IMAGE_FORMATS, Page
from dicelab.library.dice import get_die
from dicelab.shapes.dice import rolls_as_it_lands
from dicelab.shapes.kinds import KINDS
from dicelab.shapes.marks.fonts import BUNDLED_FONTS, fonts_to_choose_from
from dicelab.store.files import check_writable, file_format

_USUAL_DICE = ("d4", "d6", "d8", "d10", "d%", "d12", "d20", "d100")
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


weights_option = click.option(
    "--weights", metavar="W", help="Relative weights in the order of the values, such as 1,1,1,1,1,2."
)
seed_option = click.option("--seed", type=int, metavar="S", help="The same seed gives the same rolls.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
mono_option = click.option(
    "--mono", is_flag=True, help="Draw in black and white, with hatching, for a photocopier."
)
replace_option = click.option(
    "--replace", "may_replace", is_flag=True, help="Replace meshes of the same names in the folder."
)


def _one_font(_context: click.Context, _option: click.Parameter, font: str | None) -> str | None:
    if font and (fonts := fonts_to_choose_from(font)):
        choices = "".join(f"\n  --font {displayed(one.path)}  for {displayed(one.title)}" for one in fonts)
        raise DiceError(f"{displayed(font)} holds several fonts. Choose one:{choices}")
    return font


font_option = click.option(
    "--font",
    metavar="FONT",
    callback=_one_font,
    help=f"{', '.join(BUNDLED_FONTS)}, a TTF or OTF file, or one font of a TTC, as in fonts.ttc#2.",
)
read_as_option = click.option(
    "--read-as",
    multiple=True,
    metavar="WAY",
    help="Answer a question about how to read the file. Repeatable.",
)


def combined(*options: Decorator) -> Decorator:
    """Return one decorator for several options, which the help lists in this order."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def completing(
    names: Callable[[], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    """Return a shell completer that offers these names, or files if none of them fits."""

    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        return [CompletionItem(name) for name in names() if name.startswith(typed)] or [
            CompletionItem(typed, "file")
        ]

    return complete


die_argument = click.argument(
    "name", metavar="DIE", shell_complete=completing(lambda: (*_USUAL_DICE, *KINDS))
)


def rolls_option(default: int) -> Decorator:
    return click.option(
        "-n",
        "rolls",
        default=str(default),
        show_default=True,
        metavar="N",
        callback=lambda _context, _option, text: limits.typed_number(
            "The number of rolls", text, 0, limits.MAX_ROLLS
        ),
        help="How many rolls; 1e9 works too.",
    )


def output_option(endings: str) -> Decorator:
    return click.option(
        "-o", "--output", required=True, metavar="FILE", help=f"The file to write: {endings}."
    )


def page_options(usual: Page) -> Decorator:
    """Return an option for each field of `Page` that users set."""
    return combined(
        click.option("--width", default=usual.width, show_default=True, help="In pixels."),
        click.option("--height", default=usual.height, show_default=True, help="In pixels."),
        click.option("--dpi", default=usual.dpi, show_default=True, help="Sets the printed size."),
        click.option("--dark", is_flag=True, help="Draw on a dark background."),
        mono_option,
        click.option("--clear", is_flag=True, help="Leave the background transparent."),
        click.option("--caption/--no-caption", default=True, help="The line with n, seed and weights."),
        click.option("--title", help="The picture's heading."),
    )


def weighted_die(name: str, weights: str | None) -> Die:
    """Return the die with the odds that it is to roll by."""
    die = get_die(name)
    if weights is not None:
        return die.with_weights(weights)
    if sys.stderr.isatty() and rolls_as_it_lands(die):
        from dicelab.store.predictions import with_odds_so_far

        if with_odds_so_far(die).is_estimate:
            click.echo("Predicting the die's odds by throwing it. This is done once.", err=True)
    return die.as_rolled


def check_picture_path(path: str) -> None:
    file_format(path, IMAGE_FORMATS)
    check_writable(path)
