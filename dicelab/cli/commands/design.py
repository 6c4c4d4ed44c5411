"""The `design` command. It stands apart from `throw` and `tune`, which need no parser of expressions."""

from typing import Any

import click

from dicelab.cli.commands.physics import chosen_surface, cores_option, steady_seed_option, surface_options
from dicelab.cli.options import json_option
from dicelab.cli.output import last_of, print_json, print_table
from dicelab.core.die import Die, Making
from dicelab.core.errors import DiceError, LimitError
from dicelab.core.text import percent
from dicelab.library.design import as_target, names_a_die_file
from dicelab.library.dice import get_die, save_die
from dicelab.library.odds import as_program
from dicelab.odds.exact import Odds
from dicelab.odds.outputs import AnyDiceOutput, picked, titles_of
from dicelab.odds.program import AnyDiceProgram
from dicelab.physics.design.designs import Design
from dicelab.physics.design.shaping import exact_design, exact_faces, shaping, why_hard_to_read
from dicelab.shapes.dice import die_title
from dicelab.store.files import check_writable


def _wanted_odds(expression: str, die: str | None, dialect: str | None, pick: str | None) -> Odds:
    program = as_program(expression, die, dialect)
    if not isinstance(program, AnyDiceProgram):
        if pick is not None:
            raise DiceError("--pick is for the outputs of an AnyDice program.")
        return program.odds()
    outputs = program.outputs()
    if pick is None and outputs[1:]:
        raise DiceError(
            f"The program has the outputs {titles_of(outputs)}. Add --pick with a name or a number."
        )
    return picked(outputs, pick).checked()


def _how_it_was_read(wanted: Odds | Die) -> str:
    if isinstance(wanted, Die):
        return f"The weights of {die_title(wanted)}."
    return "\n".join([wanted.reading, *(f"Note: {note.text}" for note in wanted.notes)])


def _print_design(made: Design) -> None:
    columns = {"wanted": made.wanted}
    if not made.is_exact:
        columns |= {made.surface.title: made.predicted, **made.elsewhere}
    rows = (
        (mark, *(percent(shares[outcome]) for shares in columns.values()))
        for mark, outcome in zip(made.die.marks, made.wanted, strict=True)
    )
    print_table(("value", *columns), rows, ">" * (1 + len(columns)))
    click.echo(f"\n{made.finding}\n{made.size_note}\n{made.caveat}")


@click.command("design")
@click.argument("expression")
@click.option("-o", "--output", metavar="DIE_FILE", help="The die file to write.")
@click.option("--exact", is_flag=True, help="Repeat numbers on a fair solid, in place of shaping one.")
@surface_options
@click.option("--size", type=float, metavar="MM", help="The height at rest; more if the marks need it.")
@click.option("--die", metavar="DIE", help="What the word `die` stands for in the expression.")
@click.option("--dialect", metavar="NAME", help="Read it as roll20, foundry, avrae or anydice does.")
@click.option("--pick", metavar="OUTPUT", help="Which output of an AnyDice program: its name or number.")
@cores_option
@steady_seed_option
@json_option
def design_command(
    expression: str,
    output: str | None,
    exact: bool,
    size: float | None,
    die: str | None,
    dialect: str | None,
    pick: str | None,
    cores: int | None,
    seed: int,
    as_json: bool,
    **landing: Any,
) -> None:
    """Design one die with the odds of an expression, or with the weights in a .json die file.

    Example: dicelab design 2d6 -o 2d6.json
    """
    if output is not None:
        check_writable(output)
    is_file = names_a_die_file(expression)
    wanted = get_die(expression) if is_file else _wanted_odds(expression, die, dialect, pick)
    target, surface = as_target(wanted), chosen_surface(**landing)
    making = Making() if size is None else Making(size)
    faces = 0 if exact else exact_faces(target)
    offer = f"A fair d{faces} gives these odds exactly, on every table: add --exact." if faces else ""
    offer = f"{offer} {why_hard_to_read(target)}".strip()
    if exact:
        made = exact_design(target, surface, making)
    else:
        try:
            made = last_of(shaping(target, surface, seed, making, cores), lambda d: d.progress, "Shaping")
        except LimitError as error:
            raise LimitError(f"{error} {offer}".strip()) from error
    if output is not None:
        save_die(made.die, output)
    if as_json:
        cut = {"cut_short": wanted.cut_short or None} if isinstance(wanted, AnyDiceOutput) else {}
        print_json({"wanted": made.wanted, "predicted": made.predicted, "distance": made.distance} | cut)
    else:
        click.echo(_how_it_was_read(wanted))
        click.echo(f"{offer}\n" if offer else "")
        _print_design(made)
        click.echo("Add -o FILE to keep it." if output is None else f"Wrote {output}.")
