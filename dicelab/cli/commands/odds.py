"""The `odds` command, which works out, sweeps or simulates an expression."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

import click

from dicelab.cli.options import (
    check_picture_path,
    json_option,
    mono_option,
    seed_option,
    weighted_die,
    weights_option,
)
from dicelab.cli.output import print_json, print_table, run_with_progress
from dicelab.core import limits
from dicelab.core.errors import DiceError, quoted
from dicelab.core.sampling import checked_seed
from dicelab.core.text import displayed, exact, percent
from dicelab.library.odds import as_program, sweep_grid, sweep_odds
from dicelab.library.pictures import Page, save_odds_chart, save_sweep_chart
from dicelab.odds.anydice import ANYDICE
from dicelab.odds.dialects import DIALECTS
from dicelab.odds.effort import TooLargeError
from dicelab.odds.exact import Odds, Sweep, SweepGrid
from dicelab.odds.notation.source import MissingNameError, NotationError, Note
from dicelab.odds.outputs import MOST_DRAWN, AnyDiceOutput, cut_notice, picked
from dicelab.odds.program import AnyDiceProgram, Program
from dicelab.odds.simulate import Sample


class _CommandWithoutRepeats(click.Command):
    """It refuses an option that is given twice, where click would silently take the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option in () if ctx.resilient_parsing else given:
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and given.count(option) > 1:
                raise DiceError(f"{option.opts[0]} is given more than once. Keep the one that you mean.")
        return super().parse_args(ctx, args)


def _parse_sweep(text: str) -> tuple[str, range]:
    """Return the name and the values in a text such as `ac=10..20`, or `ac=15` for a single one."""
    number = r"\s*([-+]?[0-9]{1,15})\s*"
    if not (found := re.fullmatch(rf"\s*(\w+)\s*={number}(?:\.\.{number})?", text)):
        raise DiceError(f"Write a sweep as in ac=10..20, not {quoted(text)}.")
    first, last = int(found[2]), int(found[3] or found[2])
    return found[1], range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _parse_sweeps(texts: tuple[str, ...]) -> dict[str, range]:
    if len(texts) > 2:
        raise DiceError("At most two names can be swept. Give the others a value, as in “let c = 3;”.")
    swept = {name.lower(): numbers for name, numbers in map(_parse_sweep, texts)}
    if len(swept) < len(texts):
        raise DiceError(f"{quoted(next(iter(swept)))} is swept twice. Give each name one --for.")
    return swept


def _note_text(note: Note, dialect: str | None) -> str:
    """Return the note with what to type, where the window has a button."""
    if not note.offer:
        return note.text
    option = f"--dialect {note.dialect}" if note.dialect else "no --dialect"
    spelling = note.expression if note.dialect == dialect else f"{note.expression} (with {option})"
    return f"{note.text} {note.offer}: {spelling}".strip()


def _advice_to_simulate(program: Program) -> str:
    """Return the advice only once the first batch of rolls has shown that it works."""
    try:
        program.roller(1)
    except DiceError as error:
        return f"It cannot be simulated either. {error}"
    return "Simulate it instead: add --simulate 100000."


@contextmanager
def _errors_with_advice(program: Program, dialect: str | None, is_swept: bool) -> Iterator[None]:
    try:
        yield
    except MissingNameError as error:
        raise DiceError(f"{error} To sweep it, add --for {error.name}=10..20.") from error
    except NotationError as error:
        raise DiceError(
            "\n".join([error.problem, *(_note_text(one, dialect) for one in error.notes)])
        ) from error
    except TooLargeError as error:
        advice = "Sweep fewer values." if is_swept else _advice_to_simulate(program)
        raise TooLargeError(f"{error} {advice}") from error


def _reading_fields(
    result: Program | Odds | Sample | Sweep | SweepGrid, dialect: str | None
) -> dict[str, object]:
    return {"reading": result.reading, "notes": [_note_text(note, dialect) for note in result.notes]}


def _print_reading(result: Program | Odds | Sample | Sweep | SweepGrid, dialect: str | None) -> None:
    click.echo(result.reading)
    for note in result.notes:
        click.echo(f"Note: {_note_text(note, dialect)}")


def _odds_fields(odds: Odds) -> dict[str, object]:
    mean = None if odds.mean is None else exact(odds.mean)
    figures = {"outcomes": odds.exact_texts(), "mean": mean, "spread": odds.spread}
    if odds.program.explodes or odds.program.is_game:
        figures |= {"tail": exact(odds.tail), "is_mean_exact": odds.is_mean_exact}
    return figures


def _print_rows(odds: Odds) -> None:
    align = ">" * (len(odds.headings) - 1) + "<"
    print_table([heading.lower() for heading in odds.headings], odds.rows(), align)


def _plot_outputs(outputs: list[AnyDiceOutput], plot: str, page: Page) -> None:
    drawn = [output for output in outputs if not output.is_empty]
    if len(drawn) > MOST_DRAWN:
        raise DiceError(
            f"A chart holds {MOST_DRAWN} outputs, not {len(drawn):,}. Add --pick for each, by name or number."
        )
    save_odds_chart(drawn or outputs, plot, page)


def _print_outputs(outputs: list[AnyDiceOutput], as_json: bool) -> None:
    program = outputs[0].program
    if as_json:
        each = [
            {"name": output.name} | _odds_fields(output) | {"cut_short": output.cut_short or None}
            for output in outputs
        ]
        document = {"expression": program.text, "reading": program.reading, "notes": []}
        print_json(document | each[0] | {"outputs": each})
        return
    for output in outputs:
        click.echo(f"{displayed(output.title)}: {output.summary}.")
        if not output.is_empty:
            _print_rows(output)
        click.echo()
    click.echo(displayed(f"{program.reading} {cut_notice(outputs)}".strip()))


def _print_odds(odds: Odds, dialect: str | None, as_json: bool) -> None:
    if as_json:
        print_json({"expression": odds.expression} | _odds_fields(odds) | _reading_fields(odds, dialect))
        return
    _print_rows(odds)
    click.echo(f"\n{odds.expression}: {odds.summary}.")
    _print_reading(odds, dialect)


def _print_sweep(sweep: Sweep, dialect: str | None, as_json: bool) -> None:
    if as_json:
        rows = [
            {"value": value} | _odds_fields(odds)
            for value, odds in zip(sweep.values, sweep.odds, strict=True)
        ]
        print_json(
            {"expression": sweep.expression, "name": sweep.name, "sweep": rows}
            | _reading_fields(sweep, dialect)
        )
        return
    headings = sweep.headings if sweep.has_words else [heading.lower() for heading in sweep.headings]
    print_table(headings, sweep.rows(), ">" * len(headings))
    click.echo()
    _print_reading(sweep, dialect)


def _print_grid(grid: SweepGrid, dialect: str | None, as_json: bool) -> None:
    if as_json:
        cells = [
            {"values": dict(zip(grid.names, values, strict=True))} | _odds_fields(odds)
            for values, odds in grid.odds.items()
        ]
        print_json({"expression": grid.expression, "grid": cells} | _reading_fields(grid, dialect))
        return
    down, across = grid.names
    headings = [down, *(f"{across}={value}" for value in grid.across)]
    for title in grid.tables:
        click.echo(f"{title}:")
        rows = ((str(value), *row) for value, row in zip(grid.down, grid.texts(title), strict=True))
        print_table(headings, rows, ">" * len(headings))
        click.echo()
    _print_reading(grid, dialect)


def _print_roll(program: Program, seed: int, dialect: str | None, as_json: bool) -> None:
    roll = program.roll(seed)
    if as_json:
        document = {"expression": program.text, "seed": seed, "result": roll.result, "turns": roll.turns}
        dice = [one._asdict() for one in roll.dice]
        print_json(document | {"dice": dice} | _reading_fields(program, dialect))
        return
    last = f"Result: {roll.result}" if roll.turns else roll.in_words(limits.MAX_DICE_IN_TERM)
    click.echo("\n".join([*roll.turns, f"{last} (seed {seed}).", ""]))
    _print_reading(program, dialect)


def _print_sample(sample: Sample, dialect: str | None, as_json: bool) -> None:
    values, counts = sample.values.tolist(), sample.counts.tolist()
    if as_json:
        document = {"expression": sample.expression, "seed": sample.seed, "n": sample.n}
        document |= {"values": list(map(sample.outcome, values)), "counts": counts, "width": sample.width}
        mean, spread = (None if math.isnan(figure) else figure for figure in (sample.mean, sample.spread))
        print_json(document | {"mean": mean, "spread": spread} | _reading_fields(sample, dialect))
        return
    rows = ((sample.label(value), n, percent(n / sample.n)) for value, n in zip(values, counts, strict=True))
    print_table(
        ("value" if sample.width == 1 else f"{sample.width:,} values from", "count", "share"), rows, ">>>"
    )
    click.echo(f"\n{sample.expression}: {sample.summary} (seed {sample.seed}).")
    _print_reading(sample, dialect)


@click.command("odds", cls=_CommandWithoutRepeats, context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="EXPRESSION", nargs=-1, required=True)
@click.option("--die", "name", metavar="DIE", help="What the word “die” stands for.")
@weights_option
@click.option(
    "--dialect",
    type=click.Choice([*DIALECTS, ANYDICE], case_sensitive=False),
    help="Read it as that program does.",
)
@click.option(
    "--for",
    "sweeping",
    multiple=True,
    metavar="NAME=A..B",
    help="Answer for each value of a name: ac=10..20. A second makes a table.",
)
@click.option(
    "--pick", "picks", metavar="OUTPUT", multiple=True, help="An AnyDice output, by name or number."
)
@click.option("--simulate", metavar="N", help="Roll it N times, in place of working it out.")
@click.option("--once", is_flag=True, help="Show the dice of one roll, or each turn of one game.")
@seed_option
@click.option("--plot", metavar="FILE", help="Draw the distribution: .png, .svg or .pdf.")
@mono_option
@json_option
def odds_command(
    words: tuple[str, ...],
    name: str | None,
    weights: str | None,
    dialect: str | None,
    sweeping: tuple[str, ...],
    picks: tuple[str, ...],
    simulate: str | None,
    once: bool,
    seed: int | None,
    plot: str | None,
    mono: bool,
    as_json: bool,
) -> None:
    """The exact odds of a dice expression, such as 3d6+2, 4d6kh3, "d20+5 >= 15" or "matches(5d6)".

    Example: dicelab odds "2die kh1 + 5" --die d6 --weights 1,1,1,1,1,2
    """
    if unknown := [word for word in words if word.startswith("--") and word[2:4].isalpha()]:
        raise click.NoSuchOption(unknown[0])
    if weights is not None and name is None:
        raise DiceError("--weights needs a die to apply to. Add --die, such as --die d6.")
    if sweeping and simulate is not None:
        raise DiceError("A sweep is exact, so --for cannot go with --simulate.")
    if once and (sweeping or simulate is not None or plot is not None):
        raise DiceError("--once shows one roll, so it cannot go with --for, --simulate or --plot.")
    expression, die = " ".join(words), None if name is None else weighted_die(name, weights)
    page, swept = Page(mono=mono), _parse_sweeps(sweeping)
    if plot is not None:
        check_picture_path(plot)
    program = as_program(expression, die, dialect)
    if picks and not isinstance(program, AnyDiceProgram):
        raise DiceError("--pick is for the outputs of an AnyDice program.")
    with _errors_with_advice(program, dialect, bool(swept)):
        if len(swept) == 2:
            grid = sweep_grid(expression, swept, die, dialect=dialect)
            if plot is not None:
                save_sweep_chart(grid, plot, page)
            _print_grid(grid, dialect, as_json)
        elif swept:
            sweep = sweep_odds(expression, *swept.popitem(), die, dialect=dialect)
            if plot is not None:
                save_sweep_chart(sweep, plot, page)
            _print_sweep(sweep, dialect, as_json)
        elif once:
            _print_roll(program, checked_seed(seed), dialect, as_json)
        elif simulate is not None:
            rolls = limits.typed_number("The number of rolls", simulate, 1, limits.MAX_ROLLS)
            sample = run_with_progress(program.roller(seed), rolls)
            if plot is not None:
                save_odds_chart([], plot, page, sample=sample)
            _print_sample(sample, dialect, as_json)
        elif isinstance(program, AnyDiceProgram):
            every = program.outputs()
            outputs = list(dict.fromkeys(picked(every, pick) for pick in picks)) or every
            if plot is not None:
                _plot_outputs(outputs, plot, page)
            _print_outputs(outputs, as_json)
        else:
            odds = program.odds()
            if plot is not None:
                save_odds_chart([odds], plot, page)
            _print_odds(odds, dialect, as_json)
