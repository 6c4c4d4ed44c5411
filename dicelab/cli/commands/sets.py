"""The `set` command, which analyses, finds and prints sets of dice."""

import click

from dicelab.cli.options import completing, font_option, json_option, read_as_option, replace_option
from dicelab.cli.output import print_json, print_table, warn
from dicelab.core.die import Making
from dicelab.core.text import counted, exact
from dicelab.library.kits import save_set_meshes
from dicelab.library.set_questions import duels, find_sets, seating, sicherman_pairs
from dicelab.library.sets import get_set, preset_sets
from dicelab.sets.dice_set import Faces
from dicelab.sets.orders import CHECK_HEADINGS, subset_rows
from dicelab.store.meshes import MESH_FORMATS

_set_argument = click.argument("name", metavar="FILE_OR_NAME", shell_complete=completing(preset_sets))


def _print_dice(dice: tuple[Faces, ...], remark: str = "") -> None:
    """Print the dice in the form that `set check` reads."""
    click.echo(
        "".join(f"{' '.join(map(str, faces))}\n" for faces in dice) + (f"# {remark}\n" if remark else "")
    )


@click.group("set")
def set_command() -> None:
    """Analyse and find sets of dice: non-transitive, Go First and Sicherman."""


@set_command.command("list")
@json_option
def list_sets(as_json: bool) -> None:
    """List the published sets.

    Example: dicelab set list
    """
    if as_json:
        print_json([{"id": key, **vars(preset)} for key, preset in preset_sets().items()])
    else:
        print_table(
            ("id", "name", "by"), ((key, s.name, s.credit) for key, s in preset_sets().items()), "<<<"
        )


@set_command.command()
@_set_argument
@read_as_option
@json_option
def check(name: str, read_as: tuple[str, ...], as_json: bool) -> None:
    """Who beats whom, ties, and the fairness of the order. FILE has one die's faces on each line.

    Example: dicelab set check efron
    """
    dice_set = get_set(name, read_as=read_as)
    single, table = duels(dice_set), seating(dice_set)
    wins = [list(map(exact, row)) for row in single.wins]
    if as_json:
        checks = ("tie_free", "go_first_fair", "place_fair", "permutation_fair")
        print_json(
            {"names": dice_set.names, "dice": dice_set.dice}
            | {check: getattr(table, check) for check in checks}
            | {"wins": wins, "nontransitive": single.is_nontransitive, "circles": single.circles}
            | {"places": [list(map(exact, row)) for row in table.places]}
        )
        return
    for die, faces in zip(dice_set.names, dice_set.dice, strict=True):
        click.echo(f"{die}: {' '.join(map(str, faces))}")
    click.echo()
    rows = (
        (
            die,
            *(
                "" if i == j else f"{wins[i][j]}, {exact(single.tie(i, j))}, {wins[j][i]}"
                for j in range(len(wins))
            ),
        )
        for i, die in enumerate(dice_set.names)
    )
    print_table(("win, tie, loss", *dice_set.names), rows, "<" * (1 + len(wins)))
    click.echo(f"\n{single.finding()}\n")
    print_table([heading.lower() for heading in CHECK_HEADINGS], subset_rows(dice_set), "<><<<")
    click.echo(f"\n{table.finding}")


@set_command.command()
@click.argument("sides", type=int)
@json_option
def sicherman(sides: int, as_json: bool) -> None:
    """All pairs of dice with the same sums as two standard ones.

    Example: dicelab set sicherman 8
    """
    pairs = sicherman_pairs(sides)
    if as_json:
        print_json({"sides": sides, "pairs": [pair.dice for pair in pairs]})
        return
    for pair in pairs:
        _print_dice(pair.dice, f"{pair.factors(0)} and {pair.factors(1)}; they tie {exact(pair.tie_chance)}")
    click.echo(f"{counted(len(pairs), 'pair')}, the standard one included.")


@set_command.command()
@click.option("--players", type=int, required=True, help="How many dice.")
@click.option("--sides", type=int, required=True, help="The faces of each.")
@click.option("--all", "list_all", is_flag=True, help="List every set, and not just one.")
@click.option("--seconds", default=60.0, show_default=True, help="When to give up a search.")
@json_option
def find(players: int, sides: int, list_all: bool, seconds: float, as_json: bool) -> None:
    """Find dice that never tie, and make every order of the players equally likely.

    Example: dicelab set find --players 4 --sides 12
    """
    found = find_sets(players, sides, None if list_all else 1, seconds)
    if as_json:
        print_json({"sets": found.sets, "complete": found.complete, "finding": found.finding})
        return
    for dice in found.sets:
        _print_dice(dice)
    click.echo(f"# {found.finding}")


@set_command.command()
@_set_argument
@click.option("-o", "--output", required=True, metavar="FOLDER", help="An existing folder to write into.")
@click.option("--format", "ending", type=click.Choice(MESH_FORMATS), default="stl", show_default=True)
@click.option("--size", default=Making().size, show_default=True, metavar="MM", help="The height at rest.")
@font_option
@replace_option
@read_as_option
@json_option
def mesh(
    name: str,
    output: str,
    ending: str,
    size: float,
    font: str | None,
    may_replace: bool,
    read_as: tuple[str, ...],
    as_json: bool,
) -> None:
    """Write every die of a set as an engraved mesh.

    Example: dicelab set mesh go-first-4 -o . --size 20
    """
    making = Making(size, font=font or Making().font)
    paths, warnings = save_set_meshes(
        get_set(name, read_as=read_as), output, ending, making, replace=may_replace
    )
    warn(*warnings)
    if as_json:
        print_json({"files": list(map(str, paths))})
    else:
        click.echo("\n".join(f"Wrote {path}." for path in paths))
