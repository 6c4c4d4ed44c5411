from dataclasses import asdict

import click

from dicelab.cli.options import json_option
from dicelab.cli.output import print_json, print_table
from dicelab.core import limits
from dicelab.shapes.dice import catalogue, standard_die
from dicelab.shapes.fairness import fairness_of


@click.command("shapes")
@click.option(
    "--sides", type=click.IntRange(2, limits.MAX_FACES), help="List every die with this many sides."
)
@json_option
def command(sides: int | None, as_json: bool) -> None:
    """List the shapes of dice. Each id can be given as DIE.

    Example: dicelab shapes --sides 24
    """
    entries = catalogue(sides)
    fairness = {entry: fairness_of(standard_die(entry.id)).value for entry in entries}
    if as_json:
        print_json([asdict(entry) | {"fairness": fairness[entry]} for entry in entries])
    else:
        rows = ((entry.id, entry.family, entry.outcomes, fairness[entry]) for entry in entries)
        print_table(("id", "family", "outcomes", "fairness"), rows, "<<><")
