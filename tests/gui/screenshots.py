"""Renews the pictures in the docs: `python -m tests.gui.screenshots`."""

import os
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dicelab import get_die
from dicelab.gui.app import prepare
from dicelab.gui.window import MainWindow
from tests.gui.user import choose_die, click, control, open_tab, pick, type_into

IMAGES = Path(__file__).parents[2] / "docs/images"


def shoot(window, name):
    window.centralWidget().setFocus()
    QTest.qWait(2500)
    window.grab().save(str(IMAGES / f"{name}.png"))


def main():
    app = QApplication(["dicelab", "-platform", "offscreen"])
    prepare(app)
    window = MainWindow()
    window.resize(1280, 800)
    window.show()
    choose_die(window, "d120")
    shoot(window, "shapes")

    choose_die(window, "d20:round=0.12")
    open_tab(window, "Print")
    shoot(window, "making")

    choose_die(window, "d6")
    open_tab(window, "Roller")
    pick(control(window, "Bias"), "One heavy face")
    type_into(control(window, "Seed"), "1")
    click(window, "Roll")
    shoot(window, "roller")

    open_tab(window, "Unbias")
    click(window, "d6")
    pick(control(window, "Method"), "Race all three")
    type_into(control(window, "Seed"), "1")
    type_into(control(window, "Number of rolls"), "20,000")
    shoot(window, "unbias")
    open_tab(window, "Test")
    book = window.tab.desk.book
    rolls = np.random.default_rng(4).choice(20, 1500, p=np.array([16] + [10] * 18 + [16]) / 212)
    window.tab.desk.hold(book.add_values(book.create(get_die("d20").named("Blue d20")), rolls + 1))
    shoot(window, "test")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DICELAB_HOME"] = home
        main()
