"""The window."""

from dicelab.core.die import Die
from dicelab.figures.libraries import check_display


def open_window(die: Die | None = None) -> int:
    """Run the window, on `die` or else on the last one used, until it is closed."""
    check_display()
    from dicelab.gui.app import run

    return run(die)
