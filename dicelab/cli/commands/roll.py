"""The `roll` command, which rolls a die and counts what comes up."""

from typing import Any

import click

from dicelab.cli.options import (
    check_picture_path,
    die_argument,
    json_option,
    page_options,
    rolls_option,
    seed_option,
    weighted_die,
    weights_option,
)
from dicelab.cli.output import print_json, print_table, run_with_progress
from dicelab.core.comparison import lanes_of, most_shifted_value
from dicelab.core.die import Source
from dicelab.core.rolling import GroupRoller, Groups, Roller, RollSeries
from dicelab.core.text import exact, percent
from dicelab.fairness.run_words import (
    describe_comparison,
    describe_evidence,
    describe_gap,
    describe_groups,
    describe_lanes,
    describe_outliers,
    describe_run,
)
from dicelab.fairness.verdict import Verdict, judge
from dicelab.figures.page import Page
from dicelab.library.fairness import save_rolls
from dicelab.library.pictures import save_dot_plot, save_histogram
from dicelab.shapes.dice import compared_names, die_title
from dicelab.store.files import check_writable, file_format
from dicelab.store.tables import check_rolls_fit

_MOST_ROLLS_LISTED = 20


def _series_fields(series: RollSeries) -> dict[str, Any]:
    verdict = judge(series.face_counts, die=series.die).verdict if series.die.sides > 1 else Verdict.UNDECIDED
    return {
        "values": series.values,
        "marks": series.marks,
        "counts": series.counts,
        "seed": series.seed,
        "n": series.n,
        "dice": series.dice,
        "mean": None if series.mean is None else exact(series.mean),
        "chi2": series.test.chi2,
        "p_value": series.test.p_value,
        "verdict": verdict,
    } | ({"versus": _series_fields(series.versus)} if series.versus else {})


def _groups_fields(groups: Groups) -> dict[str, Any]:
    fields = _series_fields(groups.pooled) | {"groups": groups.counts.tolist()}
    return fields | ({"versus": _groups_fields(groups.versus)} if groups.versus else {})


def _print_series(series: RollSeries) -> None:
    if series.versus:
        names, value = compared_names(series), most_shifted_value(series)
        for one in series.each:
            _print_counts(one)
            click.echo()
        click.echo(f"{describe_comparison(series, names, value)}\n{describe_gap(series, names, value)}")
    else:
        _print_counts(series)
        click.echo(f"{describe_run(series, most_shifted_value(series))}\n{describe_evidence(series)}")


def _print_counts(series: RollSeries) -> None:
    rows = zip(series.marks, series.counts, series.probabilities.tolist(), strict=True)
    kind = "predicted" if series.die.has_body_odds or series.die.source is Source.PREDICTED else "true"
    print_table(
        ("value" if series.dice == 1 else "sum", "count", "share", f"{kind} probability"),
        ((mark, count, percent(count / (series.n or 1)), percent(p)) for mark, count, p in rows),
        ">>>>",
    )
    click.echo()
    if 0 < series.n <= _MOST_ROLLS_LISTED:
        marks = dict(zip(series.values, series.marks, strict=True))
        click.echo(f"Rolled: {' '.join(marks[sum(throw)] for throw in series.latest)}")
    click.echo(f"{die_title(series.die)} · {series.caption}")


def _print_groups(groups: Groups) -> None:
    for one in groups.each:
        marks = one.pooled.marks
        rows = ((number, *counts) for number, counts in enumerate(one.counts.tolist(), start=1))
        print_table(("group", *marks), rows, ">" * (1 + len(marks)))
        click.echo(f"\n{die_title(one.pooled.die)} · {one.caption}")
        click.echo(nl=groups.versus is not None)
    value = most_shifted_value(groups.pooled)
    if groups.versus:
        click.echo("\n".join(describe_lanes(lanes_of(groups, compared_names(groups.pooled), value))))
    else:
        outliers = describe_outliers(lanes_of(groups, [""], value)[0])
        click.echo(f"{describe_groups(groups, value)}\nThese rolls are simulated. {outliers}")


@click.command("roll")
@die_argument
@rolls_option(default=1)
@weights_option
@seed_option
@click.option(
    "--dice", default=1, show_default=True, help="Throw this many dice each time, and count their sums."
)
@click.option("--vs", metavar="DIE", help="Throw a second die as often, and compare the two.")
@click.option("--vs-weights", metavar="W", help="The second die's weights.")
@click.option("--vs-dice", type=int, metavar="K", help="Throw this many of the second die.  [default: 1]")
@click.option("--groups", "group_count", type=int, metavar="G", help="Let so many groups roll N times each.")
@click.option(
    "--plot", metavar="FILE", help="Draw the histogram, or the groups' dot plot: .png, .svg or .pdf."
)
@click.option("--rolls", "rolls_file", metavar="FILE", help="Write every roll, a row each: .csv.")
@click.option("--shares", is_flag=True, help="Plot shares in place of counts.")
@page_options(Page())
@json_option
def roll_command(
    name: str,
    rolls: int,
    weights: str | None,
    seed: int | None,
    dice: int,
    vs: str | None,
    vs_weights: str | None,
    vs_dice: int | None,
    group_count: int | None,
    plot: str | None,
    rolls_file: str | None,
    shares: bool,
    as_json: bool,
    **page_fields: Any,
) -> None:
    """Roll a die, and count what comes up.

    Example: dicelab roll d6 -n 1000 --weights 1,1,1,1,1,2 --plot rolls.png
    """
    die, page = weighted_die(name, weights), Page(**page_fields)
    if vs is None and (vs_weights, vs_dice) != (None, None):
        raise click.UsageError("--vs-weights and --vs-dice are about a second die. Name it with --vs DIE.")
    versus = None if vs is None else (weighted_die(vs, vs_weights), 1 if vs_dice is None else vs_dice)
    if plot is not None:
        check_picture_path(plot)
    if rolls_file is not None:
        file_format(rolls_file, ("csv",))
        check_writable(rolls_file)
        check_rolls_fit(rolls * (group_count or 1), [dice, versus[1]] if versus else [dice])
    if group_count is None:
        series = run_with_progress(Roller(die, seed, dice, versus), rolls)
        if rolls_file is not None:
            save_rolls(series, rolls_file)
        if plot is not None:
            save_histogram(series, plot, page, shares=shares)
        if as_json:
            print_json(_series_fields(series))
        else:
            _print_series(series)
        return
    roller = GroupRoller(die, group_count, rolls, seed, dice, versus)
    groups = run_with_progress(roller, roller.steps)
    if rolls_file is not None:
        save_rolls(groups, rolls_file)
    if plot is not None:
        save_dot_plot(groups, plot, page)
    if as_json:
        print_json(_groups_fields(groups))
    else:
        _print_groups(groups)
