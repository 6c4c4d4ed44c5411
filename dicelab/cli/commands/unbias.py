"""The `unbias` command, which gets fair results from an unfair die."""

from typing import Any

import click

from dicelab.cli.commands.fairness import reading_fields, reading_options, say_how_it_was_read
from dicelab.cli.options import (
    Decorator,
    check_picture_path,
    die_argument,
    json_option,
    mono_option,
    output_option,
    rolls_option,
    seed_option,
    weighted_die,
    weights_option,
)
from dicelab.cli.output import print_json, print_table, print_written, run_with_progress, warn
from dicelab.core.errors import DiceError
from dicelab.core.text import abridged, exact, percent
from dicelab.library.dice import get_die
from dicelab.library.importing import read_rolls
from dicelab.library.logbook import Logbook
from dicelab.library.pictures import save_card
from dicelab.library.unbias import cost_table, unbias_record
from dicelab.shapes.dice import die_title
from dicelab.unbias.cost import FULL_SPEED, Speed, outlook
from dicelab.unbias.methods import METHODS, THRIFTY, VON_NEUMANN, extractor, typed_range, why_no_results
from dicelab.unbias.race import Race, RaceSeries
from dicelab.unbias.von_neumann import TrialSeries, VonNeumann

_LONGEST_FRACTION = 37

_range_option = click.option(
    "--to",
    metavar="K",
    callback=lambda _context, _option, text: None if text is None else typed_range(text),
    help="The results run from 1 to K; 2^128 works too.  [default: the die's sides]",
)


def _method_option(default: str) -> Decorator:
    choice = click.Choice(list(METHODS), case_sensitive=False)
    return click.option("--method", type=choice, default=default, show_default=True, help="The method.")


@click.group("unbias")
def unbias_command() -> None:
    """Get fair results from an unfair die."""


@unbias_command.command()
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


@unbias_command.command()
@die_argument
@rolls_option(default=100_000)
@weights_option
@_method_option(VON_NEUMANN)
@_range_option
@click.option("--sticky", default=0.0, metavar="P", help="The chance that a roll just repeats the last.")
@seed_option
@json_option
def simulate(
    name: str,
    rolls: int,
    weights: str | None,
    method: str,
    to: int | None,
    sticky: float,
    seed: int | None,
    as_json: bool,
) -> None:
    """Roll a die, and count the fair results that the method gets from it.

    Example: dicelab unbias simulate d6 -n 10000 --weights 1,1,1,1,1,2 --method quick
    """
    die = weighted_die(name, weights)
    extractor(method, die.sides, to or die.sides)
    series: TrialSeries | RaceSeries
    if method == VON_NEUMANN:
        warn(outlook(die, FULL_SPEED))
        series = run_with_progress(VonNeumann(die, seed, sticky), rolls)
        values, counts = die.values, series.counts
        own = {"accepted": series.accepted, "discarded": series.discarded}
    else:
        series = run_with_progress(Race(die, [method], seed, to, sticky), rolls)
        values, counts, own = series.lanes[0].values, series.lanes[0].counts, {}
    warn(*series.flaws)
    if as_json:
        warn("" if any(counts) else why_no_results(series.input_counts, len(values), method))
        run = {"method": method, "seed": series.seed, "rolls": series.rolls, "results": sum(counts)}
        print_json(run | {"values": values, "counts": counts, "input_counts": series.input_counts} | own)
        return
    if values == die.values:
        rows = zip(die.marks, series.input_counts, counts, strict=True)
        print_table(("value", "rolled", "fair results"), rows, ">>>")
    else:
        print_table(("value", "fair results"), zip(map(str, values), counts, strict=True), ">>")
    click.echo(f"\n{die_title(die)} · {series.caption}\n{series.finding}\n{series.outlook}")


@unbias_command.command()
@click.argument("file", required=False)
@click.option("--log", "log_name", metavar="NAME", help="Take a logbook die's rolls in place of a file.")
@reading_options
@_range_option
@_method_option(THRIFTY)
@click.option(
    "--anyway", is_flag=True, help="Take sorted, dependent or pooled rolls, which give unfair results."
)
@json_option
def run(
    file: str | None,
    log_name: str | None,
    die_name: str | None,
    to: int | None,
    method: str,
    anyway: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Get fair results from real rolls. They are printed one to a line, and all else goes to standard error.

    Example: dicelab unbias run rolls.txt --die d6 --to 20
    """
    record: Any
    if file is not None and log_name is None:
        imported = read_rolls(file, None if die_name is None else get_die(die_name), **choices)
        say_how_it_was_read(imported, to_stderr=True)
        record, reading = imported, reading_fields(imported)
    elif log_name is not None and not (file or die_name or any(choices.values())):
        record, reading = Logbook().read(log_name).record, {}
    else:
        raise click.UsageError("Give a FILE of rolls, or else --log NAME without options for reading.")
    found = unbias_record(record, to, method, anyway=anyway)
    warn(*found.warnings)
    click.echo(found.finding, err=True)
    if as_json:
        print_json(vars(found) | reading)
    elif found.results:
        click.echo("\n".join(map(str, found.results)))


@unbias_command.command()
@output_option(".pdf, .svg or .png")
@mono_option
@json_option
def card(output: str, mono: bool, as_json: bool) -> None:
    """Draw a card for fair d6 and d20 results without a computer.

    Example: dicelab unbias card -o card.pdf
    """
    check_picture_path(output)
    save_card(output, mono=mono)
    print_written(output, as_json)
