"""The `lesson` command, which lists the lessons and prints their handouts."""

import click

from dicelab.cli.options import completing, json_option, output_option
from dicelab.cli.output import print_json, print_table, print_written
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import listed
from dicelab.figures.qt_setup import check_qt
from dicelab.library.arguments import names_a_file
from dicelab.store.lessons import LESSON_FILE, Lesson, bundled_lessons


def _lesson_called(name: str) -> Lesson:
    if name in bundled_lessons():
        return bundled_lessons()[name]
    if names_a_file(name):
        return LESSON_FILE.read(name)
    known = listed(list(bundled_lessons()))
    raise DiceError(f"There is no lesson {quoted(name)}. Give a lesson's file, or one of {known}.")


@click.group("lesson")
def lesson_command() -> None:
    """List the lessons, or print one as a handout."""


@lesson_command.command("list")
@json_option
def list_lessons(as_json: bool) -> None:
    """List the lessons that come with dicelab.

    Example: dicelab lesson list
    """
    headings = ("id", "title", "steps")
    rows = [(name, lesson.title, len(lesson.steps)) for name, lesson in bundled_lessons().items()]
    if as_json:
        print_json([dict(zip(headings, row, strict=True)) for row in rows])
    else:
        print_table(headings, rows, "<<>")


@lesson_command.command("print")
@click.argument("name", metavar="ID_OR_FILE", shell_complete=completing(bundled_lessons))
@output_option(".pdf")
@click.option("--answers", is_flag=True, help="Print the teacher's copy, with the same rolls.")
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="By default, your country's."
)
@click.option("--mono", is_flag=True, expose_value=False, help="A handout is in black and white anyway.")
@json_option
def print_lesson(name: str, output: str, answers: bool, paper: str | None, as_json: bool) -> None:
    """Print a lesson, with a question, its figure and room to write for each step.

    Example: dicelab lesson print loaded -o handout.pdf
    """
    lesson = _lesson_called(name)
    check_qt("offscreen")
    from dicelab.gui.lessons.handout import save_handout

    save_handout(lesson, output, answers, paper)
    print_written(output, as_json)
