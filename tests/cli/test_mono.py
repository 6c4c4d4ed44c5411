"""Every command that draws does so in black and white too."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pypdfium2
import pytest

from dicelab.cli import dicelab_command
from tests.released.surface import options

LINES = {
    "roll": "roll d6 -n 60 --plot out.pdf",
    "odds": "odds 2d6 --plot out.pdf",
    "render": "render d6 -o out.pdf",
    "net": "net d6 -o out.pdf",
    "unbias card": "unbias card -o out.pdf",
    "test": "test rolls.txt --die d6 --report out.pdf",
    "log show": "log show Blue --report out.pdf",
}
OTHER_WAYS = [
    "roll d6 -n 60 --groups 9 --plot out.pdf",
    "odds 2d6 --simulate 50 --plot out.pdf",
    "odds d20>=ac --for ac=1..5 --plot out.pdf",
]


def test_no_command_that_draws_is_left_out():
    taken = {name.removeprefix("dicelab "): its for name, its in options(dicelab_command).items()}
    assert {name for name in taken if "--mono" in taken[name]} == {*LINES, "lesson print"}
    assert {name for name in taken if {"--plot", "--report", "--dark"} & set(taken[name])} <= set(LINES)


@pytest.mark.parametrize("line", [*LINES.values(), *OTHER_WAYS])
def test_the_picture_has_no_colour(run, line):
    Path("rolls.txt").write_text("3 1 4 1 5 6 2 6 5 3 5 2")
    run("log add Blue rolls.txt --die d6")
    run(f"{line} --mono")
    with closing(pypdfium2.PdfDocument("out.pdf")) as document:
        picture = np.array(document[0].render().to_numpy())[..., :3]
    assert (np.ptp(picture, axis=2).max(), picture.min()) == (0, 0)


def test_it_cannot_be_dark_too(refusal):
    assert "either dark or black and white" in refusal("render d6 -o out.png --mono --dark")
