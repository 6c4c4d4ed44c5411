"""The `net` command. It stands apart from `making`, because a net needs manifold3d at once."""

import click

from dicelab.cli.commands.making import Marking, ignore_weights_option, made_die, making_options
from dicelab.cli.options import (
    check_picture_path,
    die_argument,
    json_option,
    mono_option,
    output_option,
)
from dicelab.cli.output import print_json
from dicelab.library.nets import die_net
from dicelab.library.pictures import save_net
from dicelab.shapes.printing.net import PAPERS


@click.command("net")
@die_argument
@output_option(".pdf, .svg or .png")
@making_options
@click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
@click.option("--fill-page", is_flag=True, help="Make the die as large as the paper allows.")
@ignore_weights_option
@mono_option
@json_option
def net_command(
    name: str,
    output: str,
    size: float | None,
    font: str | None,
    numbering: str | None,
    marking: Marking,
    paper: str,
    fill_page: bool,
    ignore_weights: bool,
    mono: bool,
    as_json: bool,
) -> None:
    """Draw a net to cut out, fold and glue, at true scale.

    Example: dicelab net d12 -o d12.pdf --size 50
    """
    if fill_page and size is not None:
        raise click.UsageError("Give --size or --fill-page, not both.")
    die = made_die(name, size, font, numbering, marking)
    check_picture_path(output)
    net = die_net(die, paper, fill_page)
    save_net(net, output, ignore_weights=ignore_weights, mono=mono)
    if as_json:
        print_json({"file": output, "size": net.size, "paper": paper})
    else:
        click.echo(f"Wrote {output}. Printed at 100%, it folds into a die {net.size:g} mm high.")
