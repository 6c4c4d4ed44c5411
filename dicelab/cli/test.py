from typing import Any

import click

from dicelab.cli.options import json_option
from dicelab.cli.verdicts import (
    reading_fields,
    reading_options,
    report_option,
    say_how_it_was_read,
    show_verdict,
    tolerance_option,
)
from dicelab.store.die_file import get_die
from dicelab.store.rolls.reader import read_rolls


@click.command("test")
@click.argument("file")
@reading_options
@tolerance_option
@report_option
@json_option
def command(
    file: str, die_name: str | None, tolerance: float, report: str | None, as_json: bool, **choices: Any
) -> None:
    """Judge real rolls: fair, biased or undecided. FILE is text, CSV, TSV or xlsx, with rolls or a tally.

    Example: dicelab test rolls.csv --die d20 --report d20.pdf
    """
    imported = read_rolls(file, None if die_name is None else get_die(die_name), **choices)
    say_how_it_was_read(imported, as_json)
    show_verdict(imported.record, tolerance, report, as_json, **reading_fields(imported))
