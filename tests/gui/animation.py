"""Renews the README's animation of the tray: `python -m tests.gui.animation`. It needs ImageMagick."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QVariantAnimation

from dicelab.gui.widgets.transport import TrayView
from tests.gui.user import click, set_seed, settle, shortcut, wait_for_jobs

FRAMES_A_ROLL, HUNDREDTHS_A_FRAME, HUNDREDTHS_A_REST = 14, 5, 70


def show_the_tray(launch, tmp_path, pytestconfig):
    window, frames = launch("d6", "Roller"), []
    click(window, "Weighted d6")
    set_seed(window, "1")
    click(window, "Options")
    clock = window.tab.findChild(TrayView).clock.findChild(QVariantAnimation)

    def shoot(hundredths):
        window.grab().save(path := str(tmp_path / f"{len(frames)}.png"))
        frames.append(("-delay", str(hundredths), path))

    for _ in range(4):
        shortcut(window, "Space")
        # The clock is moved by hand, so that a slow computer makes the same film.
        for frame in range(FRAMES_A_ROLL):
            clock.setCurrentTime(clock.duration() * frame // FRAMES_A_ROLL)
            shoot(HUNDREDTHS_A_FRAME)
        clock.setCurrentTime(clock.duration())
        settle()
        shoot(HUNDREDTHS_A_REST)
    for more in ("+10", "+100", "+1,000"):
        click(window, more)
        wait_for_jobs(window)
        clock.setCurrentTime(clock.duration())
        settle()
        shoot(2 * HUNDREDTHS_A_REST)
    film = pytestconfig.rootpath / "docs/images/tray.gif"
    parts = [part for frame in frames for part in frame]
    subprocess.run(["convert", "-loop", "0", *parts, "+dither", "-layers", "optimize", film], check=True)


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-o", "python_functions=show_", "--quiet"]))
