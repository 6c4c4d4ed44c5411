"""The commands that judge real rolls: `test` for a file, and `log` for the logbook."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from dicelab.cli.options import check_picture_path, combined, json_option, mono_option, output_option
from dicelab.cli.output import print_json, print_table, warn
from dicelab.core.die import Source, size_name
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, listed, printable, signed_percent
from dicelab.fairness.answer import Answer
from dicelab.fairness.luck import LuckTable
from dicelab.fairness.play import EFFECT_HEADINGS
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import USUAL_TOLERANCE, Judgement, Verdict, parse_tolerance
from dicelab.importing.deliveries import deliver, fitted_to, planned, sign_of_another_die
from dicelab.importing.rolls import RollReader, naming_the_file
from dicelab.importing.sheets.choices import LAYOUTS, Imported, SeveralDiceError
from dicelab.library.dice import get_die
from dicelab.library.fairness import judge_prediction, save_rolls, table_effects
from dicelab.library.importing import as_choices, read_all_rolls, read_rolls
from dicelab.library.logbook import Logbook
from dicelab.library.pictures import save_luck_table, save_report
from dicelab.shapes.dice import die_in_name, rolls_as_it_lands
from dicelab.store.files import check_writable, display_name, file_format
from dicelab.store.logbook.entries import Log, in_own_numbers, numbered_from_zero

_tolerance_option = click.option(
    "--tolerance",
    default=str(USUAL_TOLERANCE),
    show_default=True,
    callback=lambda _context, _option, text: parse_tolerance(text),
    help="How far a value may be from its share on a die that counts as fair.",
)


def _checked_report_path(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
    if path is not None:
        file_format(path, ("pdf",))
        check_writable(path)
    return path


_report_options = combined(
    click.option(
        "--report", metavar="FILE", callback=_checked_report_path, help="Write a one-page PDF report."
    ),
    mono_option,
)


# These are --die, and the keyword arguments of `read_rolls`.
reading_options = combined(
    click.option(
        "--die", "die_name", metavar="DIE", help="The die that was rolled; in a log, the size to read."
    ),
    click.option(
        "--column", metavar="NAME", multiple=True, help="A heading or number, or all. Repeat it to pool."
    ),
    click.option("--layout", type=click.Choice(list(LAYOUTS)), help="What the numbers are."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--skip-text", is_flag=True, help="Leave out lines of words, or a log's unread rolls."),
    click.option("--skip-impossible", is_flag=True, help="Leave out a few rolls that the die cannot show."),
    click.option("--player", metavar="NAME", help="Whose rolls to read; by default everyone's."),
    click.option("--from-zero", is_flag=True, help="The die is numbered from 0."),
)


_each_die_options = combined(
    click.option("--all", "each", is_flag=True, help="Take each die, column or pupil by itself."),
    click.option("--by-player", is_flag=True, help="As --all, with each player of a log apart."),
)


def reading_fields(imported: Imported) -> dict[str, Any]:
    return {"layout": imported.layout, "reading": imported.account, "notes": imported.notes}


def say_how_it_was_read(imported: Imported, to_stderr: bool) -> None:
    click.echo(" ".join((imported.account, *imported.notes)), err=to_stderr)


def _verdict_fields(record: Record, judged: Judgement) -> dict[str, Any]:
    order, answer = record.order(), Answer(judged)
    plain = "n values counts chi2 p_value verdict tolerance bound play_bound finding culprits tendency"
    is_open = judged.verdict is Verdict.UNDECIDED and not judged.objection
    return {name: getattr(judged, name) for name in plain.split()} | {
        "among": judged.among,
        "headline": answer.headline,
        "answer": answer.text,
        "likely_shares": judged.likely_shares.tolist(),
        "p_method": judged.planned_look.method,
        "log10_evidence": judged.log_evidence / math.log(10),
        "intervals": judged.intervals.T.tolist(),
        "rolls_to_clear": judged.rolls_to_clear if is_open else None,
        "order": list(map(asdict, order.checks)),
        "effects": [effect._asdict() for effect in table_effects(judged)],
    }


def _print_answers(names: Iterable[str], judged: Iterable[Judgement]) -> None:
    """Print a row for each die."""
    rows = (
        (name, size_name(one.values), one.n, *Answer(one).cells)
        for name, one in zip(names, judged, strict=True)
    )
    print_table(("name", "die", "rolls", "answer", "why"), rows, "<<><<")


def _show_verdict(
    record: Record,
    tolerance: float,
    report: str | None,
    mono: bool,
    as_json: bool,
    among: int = 1,
    **fields: Any,
) -> None:
    judged = record.judged(tolerance, among=among)
    if report:
        save_report(record, report, tolerance, among=among, mono=mono)
    if as_json:
        print_json(fields | _verdict_fields(record, judged))
        return
    answer, effects, order = Answer(judged), table_effects(judged), record.order()
    lines = dict.fromkeys([answer.text, answer.limit, answer.value_by_value, answer.outlook])
    click.echo("\n".join(filter(None, lines)) + "\n")
    columns = (judged.counts, judged.excess, *judged.excess_intervals)
    print_table(
        ("value", "count", "against its share", "95% interval"),
        (
            (mark, count, signed_percent(off), f"{signed_percent(low)} to {signed_percent(high)}")
            for mark, count, off, low, high in zip(judged.marks, *columns, strict=True)
        ),
        ">>>>",
    )
    if effects:
        click.echo()
        print_table(
            [heading.lower() for heading in EFFECT_HEADINGS], (effect.texts() for effect in effects), "<>>>"
        )
    click.echo(f"\nFor one planned look only: {judged.classical_text}.")
    click.echo(order.finding)


def _as_numbered(imported: Imported) -> Imported:
    """Return the rolls with the numbers that their file gave them, which may count from 0."""
    return replace(fitted_to(None, imported), record=in_own_numbers(imported.record))


def _print_each_verdict(dice: Sequence[Imported], tolerance: float, as_json: bool) -> None:
    judged = [one.record.judged(tolerance, among=max(one.among, len(dice))) for one in dice]
    if as_json:
        documents = (
            {"name": one.name, "sides": one.record.die.sides}
            | reading_fields(one)
            | _verdict_fields(one.record, its)
            for one, its in zip(dice, judged, strict=True)
        )
        print_json({"dice": list(documents)})
        return
    _print_answers((one.name for one in dice), judged)
    click.echo("\n".join(["", *dict.fromkeys(note for one in dice for note in one.notes)]).rstrip())


def _luck_fields(luck: LuckTable) -> dict[str, Any]:
    plain = ("name", "rolls", "mean", "highest", "lowest", "expected", "is_more_than_luck", "answer")
    players = [
        {name: getattr(one, name) for name in plain} | {"tendency": one.judged.tendency}
        for one in luck.players
    ]
    return {"sides": luck.sides, "headline": luck.headline, "unread": luck.unread, "players": players}


def _print_luck(luck: LuckTable) -> None:
    click.echo(f"{luck.headline}\n")
    print_table(
        [heading.lower() for heading in luck.headings],
        ([*map(printable, row)] for row in luck.texts),
        "<>>>><",
    )
    click.echo(f"{luck.caption}\n")


@click.command("test")
@click.argument("file")
@reading_options
@_each_die_options
@_tolerance_option
@_report_options
@click.option("--plot", metavar="FILE", help="Draw a log's table of luck: .png, .svg or .pdf.")
@json_option
def test_command(
    file: str,
    die_name: str | None,
    each: bool,
    by_player: bool,
    tolerance: float,
    report: str | None,
    plot: str | None,
    mono: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Judge real rolls: is the die fair, and does it matter?

    FILE is text, CSV or a workbook with rolls or a tally, or a log of Roll20, Foundry or Avrae.
    A log begins with each player's luck.

    Example: dicelab test rolls.csv --die d20 --report d20.pdf
    """
    die = None if die_name is None else get_die(die_name)
    if plot is not None:
        check_picture_path(plot)
        if each or by_player or choices["player"] is not None:
            raise click.UsageError(
                "A table of luck has everyone, so --plot cannot go with --all or --player."
            )
    if each or by_player:
        if report:
            raise click.UsageError("A report is about one die, so --report cannot go with --all.")
        dice = read_all_rolls(file, die, by_player=by_player, **choices)
        _print_each_verdict([_as_numbered(one) for one in dice], tolerance, as_json)
        return
    reader, chosen = RollReader.of_file(file), as_choices(die, **choices)
    with naming_the_file(file):
        try:
            imported = _as_numbered(reader.read(chosen))
        except SeveralDiceError:
            if reader.log is None or chosen.player is not None or report:
                raise
            imported = reader.read(replace(chosen, die=get_die(f"d{reader.log.main_size}")))
            sizes = listed([f"d{size}" for size in reader.log.sizes()], most=12)
            imported = replace(imported, notes=(*imported.notes, f"It has {sizes}: --die chooses one."))
        has_players = reader.log and reader.log.players and chosen.player is None
        luck = reader.luck(chosen, tolerance) if has_players or plot else None
    fields = reading_fields(imported)
    if luck:
        fields["luck"] = _luck_fields(luck)
        if plot:
            from dicelab.figures.luck import LuckPicture

            save_luck_table(luck, plot, replace(LuckPicture(luck).page, mono=mono))
        if not as_json:
            _print_luck(luck)
    say_how_it_was_read(imported, to_stderr=as_json)
    if die and (die.source is Source.PREDICTED or (rolls_as_it_lands(die) and not die.is_fair)):
        held = judge_prediction(imported.record.counts, die, tolerance)
        held = replace(held, objection=imported.record.order().dependence)
        fields["prediction"] = {"verdict": held.verdict, "finding": held.finding}
        click.echo(f"Against its predicted odds. {held.finding}", err=as_json)
    _show_verdict(imported.record, tolerance, report, mono, as_json, imported.among, **fields)


def _log_fields(log: Log) -> dict[str, Any]:
    return {"name": log.name, "die": log.record.die.shape, "sides": log.record.die.sides, "n": log.record.n}


@click.group("log")
def log_command() -> None:
    """Keep real rolls in the logbook that the window uses."""


def _print_added(logs: Sequence[tuple[Log, int]], dice: Sequence[Imported], as_json: bool) -> None:
    warn(*dict.fromkeys(note for one in dice for note in one.notes))
    if as_json:
        print_json({"dice": [_log_fields(log) | {"added": new} for log, new in logs]})
    else:
        print_table(("name", "added", "rolls"), ((log.name, new, log.record.n) for log, new in logs), "<>>")


@log_command.command()
@click.argument("name")
@click.argument("file")
@reading_options
@_each_die_options
@click.option("--again", is_flag=True, help="Count rolls that the die has already once more.")
@click.option("--only-new", is_flag=True, help="Of a file that has grown, add only the rolls that are new.")
@json_option
def add(
    name: str,
    file: str,
    die_name: str | None,
    each: bool,
    by_player: bool,
    again: bool,
    only_new: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Add a file's rolls to the die NAME, which is created if it is new. With --all, NAME begins each name.

    Rolls that the die has already are refused. Of a tabletop's log, only the new ones are added.

    Example: dicelab log add "Blue d20" rolls.csv
    """
    if again and only_new:
        raise click.UsageError("Give --again or --only-new, and not both.")
    book, die = Logbook(), None if die_name is None else get_die(die_name)
    source = Path(display_name(file)).name
    if each or by_player:
        dice = read_all_rolls(file, die, by_player=by_player, **choices)
        deliveries = planned(book, name, dice, source)
        logs = deliver(book, deliveries, source, again, only_new)
        _print_added(logs, [one.imported for one in deliveries], as_json)
        return
    known = book.find(name)
    if known and die and known.record.die.values not in (die.values, numbered_from_zero(die).values):
        raise DiceError(
            f"{quoted(known.name)} is a {size_name(known.record.die.values)} with other values. "
            "Choose another name."
        )
    imported = read_rolls(file, known.record.die if known else die or die_in_name(name), **choices)
    imported = fitted_to(known, imported)
    if known and not die and (sign := sign_of_another_die(known, imported.record)):
        raise DiceError(
            f"{sign} If they are, add --die {size_name(known.record.die.values)}. "
            "If not, choose another name."
        )
    log = book.add_by_name(name, imported.record, source, imported.keys, again=again, only_new=only_new)
    say_how_it_was_read(imported, to_stderr=as_json)
    added = log.record.n - (known.record.n if known else 0)
    if as_json:
        print_json(_log_fields(log) | {"added": added} | reading_fields(imported))
    else:
        new = f"{added:,} of them are new. " if added != imported.record.n else ""
        click.echo(f"{new}{quoted(log.name, 80)} now has {counted(log.record.n, 'roll')}.")


@log_command.command()
@click.argument("name")
@_tolerance_option
@_report_options
@json_option
def show(name: str, tolerance: float, report: str | None, mono: bool, as_json: bool) -> None:
    """Judge a die of the logbook.

    Example: dicelab log show "Blue d20"
    """
    log = Logbook().read(name)
    _show_verdict(log.record, tolerance, report, mono, as_json, **_log_fields(log))


@log_command.command("list")
@_tolerance_option
@json_option
def list_dice(tolerance: float, as_json: bool) -> None:
    """List the dice of the logbook, with their verdicts.

    Example: dicelab log list
    """
    logs = Logbook().logs()
    judged = [log.record.judged(tolerance, among=len(logs)) for log in logs]
    if as_json:
        print_json(
            [_log_fields(log) | {"verdict": its.verdict} for log, its in zip(logs, judged, strict=True)]
        )
    else:
        _print_answers((log.name for log in logs), judged)


@log_command.command()
@click.argument("name")
@output_option(".csv")
@json_option
def export(name: str, output: str, as_json: bool) -> None:
    """Write a die's rolls as CSV.

    Example: dicelab log export "Blue d20" -o blue.csv
    """
    file_format(output, ("csv",))
    log = Logbook().read(name)
    save_rolls(log.record, output)
    if as_json:
        print_json(_log_fields(log) | {"file": output})
    else:
        manner = ", as a tally, since some rolls have no order" if log.record.tally else ""
        click.echo(f"Wrote {output}{manner}.")


@log_command.command()
@click.argument("name")
@json_option
def undo(name: str, as_json: bool) -> None:
    """Take back a die's last entry.

    Example: dicelab log undo "Blue d20"
    """
    book = Logbook()
    log = book.read(name)
    if not log.entries:
        raise DiceError(f"{quoted(log.name)} has no entry to undo.")
    after = book.set_undone(log, log.entries[-1])
    if as_json:
        print_json(_log_fields(after))
    else:
        click.echo(
            f"Undid {log.entries[-1].describe(log.record.die)}. Left: {counted(after.record.n, 'roll')}."
        )


@log_command.command()
@json_option
def check(as_json: bool) -> None:
    """Look for damage in the whole logbook, deleted dice included.

    Example: dicelab log check
    """
    Logbook().check()
    if as_json:
        print_json({"ok": True})
    else:
        click.echo("The logbook is not damaged.")


@log_command.command()
@json_option
def rescue(as_json: bool) -> None:
    """Carry what is sound in a damaged logbook into a new one. The damaged file is kept.

    Example: dicelab log rescue
    """
    done = Logbook().rescue()
    if as_json:
        warn(*(f"Left out: {loss}." for loss in done.left_out))
        print_json(
            {
                "kept": str(done.kept) if done.kept else None,
                "carried": [_log_fields(log) for log in done.carried],
                "deleted": [_log_fields(log) for log in done.deleted],
                "left_out": done.left_out,
                "is_verified": done.is_verified,
            }
        )
    else:
        click.echo(done.finding)
