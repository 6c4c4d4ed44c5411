import click

from dicelab.cli.options import (
    die_argument,
    json_option,
    rolls_option,
    seed_option,
    weighted_die,
    weights_option,
)
from dicelab.cli.output import print_json, print_table, run_with_progress
from dicelab.core.errors import DiceError
from dicelab.core.text import abridged, exact, percent
from dicelab.unbias.cost import FULL_SPEED, Speed, cost_table, outlook
from dicelab.unbias.von_neumann import VonNeumann

_LONGEST_FRACTION = 37


@click.group("unbias")
def command() -> None:
    """Get fair results from an unfair die."""


@command.command()
@click.option("--die", "name", metavar="DIE", help="Add a row for this die.")
@weights_option
@click.option("--speed", default=1.0, show_default=True, help="Rolls a second, for the waiting times.")
@json_option
def table(name: str | None, weights: str | None, speed: float, as_json: bool) -> None:
    """What von Neumann's method costs, exactly.

    Example: dicelab unbias table --die d2 --weights 4,1
    """
    if weights is not None and name is None:
        raise DiceError("--weights needs a die to apply to. Add --die, such as --die d6.")
    pace = Speed.of_rolls(speed)
    costs = cost_table([] if name is None else [weighted_die(name, weights)])
    if as_json:
        print_json(
            [
                {
                    "name": cost.name,
                    "sides": cost.sides,
                    "discard": exact(cost.discard),
                    "rolls_per_result": cost.rolls_per_result and exact(cost.rolls_per_result),
                }
                for cost in costs
            ]
        )
        return
    rows = (
        (
            c.name,
            abridged(exact(c.discard), _LONGEST_FRACTION),
            percent(c.discard),
            c.rolls_text,
            c.wait_text(pace),
        )
        for c in costs
    )
    print_table(
        ("die", "discarded, exactly", "discarded", "rolls per result", f"wait at {pace.name}"), rows, "<<>><"
    )


@command.command()
@die_argument
@rolls_option(default=100_000)
@weights_option
@click.option(
    "--method",
    type=click.Choice(["von-neumann"]),
    default="von-neumann",
    show_default=True,
    help="The method.",
)
@seed_option
@json_option
def simulate(
    name: str, rolls: int, weights: str | None, method: str, seed: int | None, as_json: bool
) -> None:
    """Roll a die, and count the fair results that the method gets from it.

    Example: dicelab unbias simulate d2 -n 10000 --weights 4,1
    """
    die = weighted_die(name, weights)
    simulation = VonNeumann(die, seed)
    if warning := outlook(die, FULL_SPEED):
        click.echo(warning, err=True)
    series = run_with_progress(simulation, rolls)
    if as_json:
        print_json(
            {
                "method": method,
                "seed": series.seed,
                "rolls": series.rolls,
                "results": series.accepted,
                "values": die.values,
                "counts": series.counts,
                "input_counts": series.input_counts,
                "accepted": series.accepted,
                "discarded": series.discarded,
            }
        )
        return
    rows = zip(map(str, die.values), series.input_counts, series.counts, strict=True)
    print_table(("value", "rolled", "fair results"), rows, ">>>")
    click.echo(f"\n{die.title} · {series.caption}\n{series.finding}")
