"""Finds commands, importing only the one that is run."""

import difflib
import errno
import os
import sys
from importlib import import_module
from typing import TextIO

import click

from dicelab.core.errors import DiceError, quoted

# Each command, in the order of the help, with the module of `commands` that has it as NAME_command.
COMMANDS = {
    "shapes": "shapes",
    **dict.fromkeys(("mesh", "kit"), "making"),
    "net": "net",
    "render": "making",
    "roll": "roll",
    "lesson": "lessons",
    "odds": "odds",
    "unbias": "unbias",
    **dict.fromkeys(("test", "log"), "fairness"),
    **dict.fromkeys(("throw", "tune"), "physics"),
    "design": "design",
    "load": "load",
    "set": "sets",
    **dict.fromkeys(("draw", "pool"), "draws"),
    "joint": "joint",
    "verify": "draws",
    "completion": "completion",
}


@click.command()
@click.argument("name", metavar="DIE")
def _open(name: str) -> None:
    """Open the window on a die."""
    from dicelab.gui import open_window
    from dicelab.library.arguments import names_a_file
    from dicelab.library.dice import get_die

    try:
        die = get_die(name)
    except DiceError as error:
        close = difflib.get_close_matches(name, COMMANDS, n=1)
        if close and not names_a_file(name):
            raise DiceError(f"There is no command or die {quoted(name)}. Did you mean {close[0]}?") from error
        raise
    raise click.exceptions.Exit(open_window(die))


def discard(stream: TextIO) -> None:
    """Drop what could not be written, or Python would complain of it when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_closed_pipe(error: OSError) -> bool:
    """Return whether a reader such as `head` has had enough. Windows calls that an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"dicelab.cli.commands.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            discard(sys.stdout)
            return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Find the command, and take a first word that is no command for a die to open."""
        if args[0] in COMMANDS or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        if len(args) > 1:
            ctx.fail(f"There is no command {quoted(args[0])}. The commands are {', '.join(COMMANDS)}.")
        return "", _open, args
