import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from PySide6.QtGui import QImage

import dicelab
from dicelab.core.errors import SetupError
from tests.library.public import CLASSES, is_value

PICTURED = [
    *(
        "Die",
        "Duels",
        "Sweep",
        "SweepGrid",
        "Groups",
        "Imported",
        "Judgement",
        "Log",
        "Net",
        "Odds",
        "AnyDiceOutput",
        "RealDie",
        "Record",
        "RollSeries",
    ),
    *("Sample", "ThrowSeries", "TrialSeries", "Tuning"),
]
TABLED = ["Balance", "DiceSet", "DrawEntry", "Facts", "RaceSeries", "LuckTable", "Seating", "Seeding"]


@pytest.mark.parametrize("name", [name for name, cls in CLASSES.items() if is_value(cls)])
def test_a_result_is_one_short_line_and_perhaps_a_picture_or_a_table(name, results, qapp):
    result = results[name]
    assert re.fullmatch(rf"<?{name}[:(].{{5,230}}", repr(result))
    assert " at 0x" not in repr(result)
    png, html = (getattr(result, method, lambda: None)() for method in ("_repr_png_", "_repr_html_"))
    assert (png is not None, html is not None) == (name in PICTURED, name in TABLED)
    if png:
        image = QImage.fromData(png, "png")
        assert (type(png), 400 < image.width() < 800) == (bytes, True)
        assert len({image.pixel(x, y) for x in range(0, 480, 3) for y in range(60, image.height(), 3)}) > 10
    if html:
        assert 2 < len(BeautifulSoup(html, "html.parser").find_all("tr")) < 30
        assert len(html) < 10_000


def test_results_with_nothing_in_them_show_too(qapp):
    flat = dicelab.DiceSet([[1], [1]])
    for result in (
        *(dicelab.roll("d6", 0), dicelab.Record("d6"), dicelab.judge([0, 0]), dicelab.throw("d6", 0)),
        *(dicelab.roll_expression("d6", 0), dicelab.exact_odds("3"), dicelab.simulate_von_neumann("d6", 0)),
        *(dicelab.race_methods("d6", 0), dicelab.duels(flat), dicelab.seating(flat), flat.as_die(0)),
    ):
        assert repr(result)
        assert result._repr_png_() or result._repr_html_()
    assert dicelab.Record(flat.as_die(0))._repr_png_() is None


def test_users_text_stays_text():
    name = "<script>$x$ & co</script>"
    dice_set = dicelab.DiceSet([[1], [2]], [name, "B"], name, name)
    for result, times in ((dice_set, 3), (dicelab.DrawLog("log.jsonl").draw([name, "B"]), 1)):
        page = BeautifulSoup(result._repr_html_(), "html.parser")
        assert (page.find("script"), page.get_text().count(name)) == (None, times)
        assert not any("$x$" in text for text in page.strings)


def test_without_qt_a_result_falls_back_on_its_line(monkeypatch):
    def lacking(_platform):
        raise SetupError("libEGL is missing.")

    monkeypatch.setattr("dicelab.figures.qt_setup.check_qt", lacking)
    with pytest.warns(UserWarning, match="libEGL is missing"):
        assert dicelab.get_die("d6")._repr_png_() is None


DRAW_THEN_OPEN = """
import sys, dicelab
assert dicelab.get_set("efron")._repr_html_() and "PySide6" not in sys.modules
from PySide6.QtWidgets import QApplication

die, run = dicelab.get_die("d20"), dicelab.roll("d6", 100, seed=1)
first = [die._repr_png_(), run._repr_png_()]
try:
    dicelab.save_histogram(run, "no-such-folder/rolls.png")
except dicelab.DiceError as error:
    kept = error
for name in ("rolls.svg", "rolls.pdf"):
    dicelab.save_histogram(run, name)
assert QApplication.instance() is None
assert first == [die._repr_png_(), run._repr_png_()]

from dicelab.figures.drawing import font
from dicelab.gui.app import prepare
from dicelab.gui.window import MainWindow
from PySide6.QtGui import QFontInfo

app = QApplication(["dicelab", "-platform", sys.argv[1]])
prepare(app)
window = MainWindow(die)
window.show()
app.processEvents()
assert run._repr_png_() and QApplication.instance() is app and window.isVisible()
print(app.platformName(), QFontInfo(font()).family())
window.close()
"""


@pytest.mark.thorough
def test_a_real_window_can_open_after_drawing():
    xvfb = shutil.which("xvfb-run")
    prefix, platform = ([xvfb, "-a"], "xcb") if xvfb else ([], "offscreen")
    environment = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"}
    command = [*prefix, sys.executable, "-c", DRAW_THEN_OPEN, platform]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stdout.strip()) == (0, f"{platform} Source Sans 3"), done.stderr
    assert "Traceback" not in done.stderr


def test_the_tour_runs(qapp):
    page = (Path(__file__).parents[2] / "docs/notebook.md").read_text(encoding="utf-8")
    cells = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    tour = doctest.DocTestParser().get_doctest(cells, {}, "docs/notebook.md", None, 0)
    failed, attempted = doctest.DocTestRunner(
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    ).run(tour)
    assert (failed, attempted > 15) == (0, True)
