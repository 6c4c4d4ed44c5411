"""The commands that throw dice in a simulation: `throw` and `tune`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from dicelab.cli.options import combined, die_argument, json_option, rolls_option, seed_option
from dicelab.cli.output import last_of, print_json, print_table
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import percent
from dicelab.library.dice import get_die, save_die
from dicelab.library.physics import die_body, measured_die, mesh_die, open_mesh
from dicelab.physics.design.calipers import USUAL_THROWS, MeasuredOdds
from dicelab.physics.rigid import RigidBody, engraved_mass
from dicelab.physics.surfaces import SURFACES, Surface
from dicelab.physics.throwing import throwing
from dicelab.physics.tuning import finding_in_millimetres, tuned_die, tuning
from dicelab.store.files import check_writable
from dicelab.store.meshes import MESH_FORMATS

cores_option = click.option(
    "--cores", type=int, help="How many to use; the counts are the same.  [default: all]"
)
steady_seed_option = click.option(
    "--seed", default=0, show_default=True, metavar="S", help="The same seed gives the same answer."
)


surface_options = combined(
    click.option(
        "--surface",
        type=click.Choice(list(SURFACES), case_sensitive=False),
        default="table",
        show_default=True,
        help="What it lands on.",
    ),
    click.option("--bounce", type=float, help="In place of the surface's own."),
    click.option("--friction", type=float, help="In place of the surface's own."),
)


_save_option = click.option("--save", metavar="FILE", help="Write the resulting die as a die file.")


def chosen_surface(surface: str, bounce: float | None, friction: float | None) -> Surface:
    usual = SURFACES[surface]
    if bounce is None and friction is None:
        return usual
    return Surface(
        usual.bounce if bounce is None else bounce, usual.friction if friction is None else friction
    )


_HOW_TO_NUMBER = (
    "The letters are dicelab's own, and not the numbers on the mesh. See them with --faces faces.png, and "
    "give the number that a player reads on each with --numbers."
)


def _opened(name: str, engraved: bool, spans: str | None, faces: str | None) -> RigidBody:
    if engraved:
        raise DiceError("A mesh has its own mass. Leave out --engraved.")
    if spans is not None:
        raise DiceError("A mesh has its own shape. Leave out --spans, or name a die such as d20.")
    body = open_mesh(name)
    if faces is not None:
        from dicelab.library.pictures import save_mesh_faces

        save_mesh_faces(body, faces)
    return body


def _shifted(body: RigidBody, load: str | None) -> RigidBody:
    try:
        shift = None if load is None else list(map(float, load.split(",")))
    except ValueError:
        raise DiceError(f"--load takes three numbers such as 0,0,0.1, not {quoted(load)}.") from None
    return body if shift is None else body.loaded(shift)


@click.command("throw")
@die_argument
@rolls_option(default=10_000)
@surface_options
@_save_option
@click.option("--load", metavar="X,Y,Z", help="Shift the centre of mass, in cube roots of the volume.")
@click.option("--engraved", is_flag=True, help="Use the true mass of the engraved die.")
@click.option(
    "--spans",
    metavar="MM,MM,…",
    help="Caliper readings across each pair of opposite faces, in order of the pair's lower value. "
    f"N is then {USUAL_THROWS:,} unless it is given.",
)
@click.option("--faces", metavar="FILE", help="Draw a mesh's faces with their letters, as PNG, SVG or PDF.")
@click.option(
    "--numbers",
    metavar="N,N,…",
    help="The numbers on a mesh's faces, in the order of their letters or as A=20,B=8. A blank one is -.",
)
@click.option("--anyway", is_flag=True, help="Take --spans or --numbers that look like a slip.")
@cores_option
@seed_option
@json_option
def throw_command(
    name: str,
    rolls: int,
    save: str | None,
    load: str | None,
    engraved: bool,
    spans: str | None,
    faces: str | None,
    numbers: str | None,
    anyway: bool,
    cores: int | None,
    seed: int | None,
    as_json: bool,
    **surface: Any,
) -> None:
    """Predict the odds of a die, or of an STL, OBJ or 3MF mesh, by throwing it in a simulation.

    Example: dicelab throw prism:sides=5,length=1.3 -n 20000 --surface felt
    """
    mesh = None
    if Path(name).suffix.lower()[1:] in MESH_FORMATS:
        body = _opened(name, engraved, spans, faces)
        mesh = body.mesh
        if numbers is not None:
            body = die_body(mesh_die(body, numbers, anyway=anyway))
    elif numbers is not None or faces is not None:
        raise DiceError("--numbers and --faces are for an STL, OBJ or 3MF. A die has its numbers already.")
    else:
        die = get_die(name) if spans is None else measured_die(name, spans, anyway=anyway)
        body = die_body(die, engraved_mass(die) if engraved else None)
    body = _shifted(body, load)
    if (
        spans is not None
        and click.get_current_context().get_parameter_source("rolls") is ParameterSource.DEFAULT
    ):
        rolls = USUAL_THROWS
    if save is not None:
        check_writable(save)
        if body.die is None:
            raise DiceError(f"A mesh needs its numbers before it can be saved as a die. {_HOW_TO_NUMBER}")
    series = last_of(
        throwing(body, rolls, chosen_surface(**surface), seed, cores),
        lambda s: s.n / (rolls or 1),
        "Throwing",
    )
    if save is not None:
        # On the table, a mesh's die has its odds from its body, and needs none from this run.
        is_as_it_is = mesh and load is None and series.surface == SURFACES["table"]
        save_die(body.die if body.die and is_as_it_is else series.predicted_die, save)
    counted = list(zip(body.places, series.counts, strict=True))
    if as_json:
        fields = [{"value": place.value, "normal": place.normal, "count": count} for place, count in counted]
        if body.mesh:
            fields = [
                one | {"value": None, "face": mark} for one, mark in zip(fields, body.marks, strict=True)
            ]
        print_json(
            {
                "faces": fields,
                "cocked": series.cocked,
                "n": series.n,
                "seed": series.seed,
                "surface": vars(series.surface),
            }
            | ({"holes_closed": mesh.holes_closed} if mesh else {})
        )
        return
    rows = (
        (
            body.marks[place.value - 1] if body.mesh else str(place.value),
            " ".join(f"{round(x, 2) + 0:5.2f}" for x in place.normal),
            count,
            percent(count / (series.n or 1)),
        )
        for place, count in counted
    )
    print_table(("face" if body.mesh else "value", "normal underneath", "count", "share"), rows, ">>>>")
    click.echo(f"\n{body.name} · {series.caption}")
    if spans is not None and any(series.counts):
        odds = MeasuredOdds(series)
        click.echo(f"{odds.finding}\n{odds.in_play}\n{odds.caveat}")
    else:
        click.echo(series.finding)
    for note in filter(None, [mesh and mesh.repairs, body.mesh and _HOW_TO_NUMBER]):
        click.echo(note)


@click.command("tune")
@die_argument
@surface_options
@_save_option
@click.option("--size", type=float, metavar="MM", help="The height at rest.  [default: the die's own]")
@steady_seed_option
@json_option
def tune_command(
    name: str, save: str | None, size: float | None, seed: int, as_json: bool, **surface: Any
) -> None:
    """Find the fair length of a prism or a coin, or even out a sphere-cut die.

    Example: dicelab tune prism:sides=5 --save d7.json
    """
    if save is not None:
        check_writable(save)
    die = get_die(name).made(size=size)
    found = last_of(tuning(die, chosen_surface(**surface), seed), lambda state: state.progress, "Tuning")
    if save is not None:
        save_die(tuned_die(die, found), save)
    if as_json:
        fields = {name: getattr(found, name) for name in ("parameter", "value", "low", "high", "finding")}
        print_json(fields | {"shape": found.die.shape, "surface": vars(found.surface)})
    else:
        click.echo(f"{finding_in_millimetres(die, found)}\nThe tuned die is {found.die.shape}")
