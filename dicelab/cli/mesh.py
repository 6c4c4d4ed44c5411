import click

from dicelab.cli.options import die_argument, json_option, output_option
from dicelab.cli.output import print_json
from dicelab.shapes.mesh import DEFAULT_SIZE_MM
from dicelab.store.die_file import get_die
from dicelab.store.mesh_file import save_mesh


@click.command("mesh")
@die_argument
@output_option(".stl or .obj")
@click.option(
    "--size", default=DEFAULT_SIZE_MM, show_default=True, metavar="MM", help="The die's height at rest."
)
@json_option
def command(name: str, output: str, size: float, as_json: bool) -> None:
    """Write a die's mesh, in millimetres.

    Example: dicelab mesh d20 -o d20.stl --size 20
    """
    save_mesh(get_die(name), output, size)
    if as_json:
        print_json({"file": output, "size": size})
    else:
        click.echo(f"Wrote {output}, {size:g} mm high at rest.")
