"""Renews every picture in the docs: `python -m tests.gui.pictures`."""

import sys

import numpy as np
import pytest
from PySide6.QtTest import QTest

from dicelab import get_die
from tests.gui.user import (
    Key,
    choose_die,
    choose_from_menu,
    click,
    control,
    open_tab,
    pick,
    press,
    set_seed,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)


def show_each_tab(launch, picture):
    window = launch("d120")
    picture(window, "shapes")
    choose_die(window, "tetartoid")
    open_tab(window, "Shape")
    picture(window, "isohedra")
    choose_die(window, "d20:round=0.12")
    open_tab(window, "Print")
    picture(window, "making")

    choose_die(window, "d6")
    open_tab(window, "Roller")
    press(control(window, "Ball"), Key.Key_End)
    pick(control(window, "Metal"), "Tungsten")
    wait_until(lambda: "to catch it" in control(window, "Effect").text())
    set_seed(window, "1")
    click(window, "Options")
    click(window, "+1,000")
    picture(window, "roller")
    click(window, "Weighted d6")
    open_tab(window, "Odds")
    wait_for_jobs(window)
    click(window, "Roll once")
    picture(window, "odds")
    choose_from_menu(window, "Examples", "Does the attack hit")
    picture(window, "odds-yes-or-no")
    choose_from_menu(window, "Examples", "Damage per round")
    picture(window, "odds-sweep")

    open_tab(window, "Unbias")
    click(window, "Bent coin")
    set_seed(window, "2")
    click(window, "Options")
    click(window, "+100")
    picture(window, "unbias")

    logbook = open_tab(window, "Test").logbook
    rolls = np.random.default_rng(4).choice(20, 1500, p=np.array([16] + [10] * 18 + [16]) / 212)
    logbook.hold(logbook.file.add_values(logbook.file.create(get_die("d20").named("Blue d20")), rolls + 1))
    picture(window, "test")

    choose_die(window, "prism:length=1.3")
    open_tab(window, "Throw")
    wait_for_finding(window, "In 3,000")
    wait_for_jobs(window)
    click(window, "Throw")
    QTest.qWait(4000)
    picture(window, "throw")
    open_tab(window, "Design")
    wait_for_jobs(window)
    click(window, "Shaped")
    picture(window, "throw-design")
    open_tab(window, "Against real throws")
    picture(window, "throw-evidence")

    open_tab(window, "Sets")
    picture(window, "sets")
    open_tab(window, "Draw")
    click(window, "Pool die: no repeats in later draws")
    for _ in range(3):
        click(window, "Draw")
        wait_for_jobs(window)
    picture(window, "draw")


if __name__ == "__main__":
    chosen = [
        __file__,
        *(__file__.replace("pictures", f"test_{name}") for name in ("journeys", "kit", "test_tab")),
        "-o",
        "python_functions=show_ test_",
    ]
    sys.exit(pytest.main([*chosen, "--pictures", "--thorough", "--quiet"]))
