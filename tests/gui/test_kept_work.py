"""What the user made comes back at the next start: after a second window, a damaged file or a crash."""

import json
import subprocess
import sys

import pytest

from dicelab import get_die, get_kit
from dicelab.core import limits
from dicelab.gui.app import CrashReporter
from dicelab.gui.kit.dialog import KitDialog
from dicelab.shapes.dice import catalogue
from dicelab.store.settings import RECENT_DICE
from tests.gui.user import (
    choose_die,
    choose_from_menu,
    click,
    control,
    dismiss_message,
    keys,
    notices,
    paste_into,
    pick,
    shortcut,
    type_into,
    wait_until,
)

HEAVY_SIX = "Weighted d6 · weights 1 : 1 : 1 : 1 : 1 : 2"


def add_expression(window, text):
    click(window, "New expression")
    paste_into(window.focusWidget(), text)


def own_expressions(window):
    return {rule.text for rule in window.workbench.odds.value.rules if rule.is_users}


def entries(window, name):
    choice = control(window, name)
    choice.showPopup()
    choice.hidePopup()
    return [choice.itemText(index) for index in range(choice.count())]


def weigh(window, weights):
    workbench = window.workbench
    workbench.edit_die(workbench.die, workbench.die.with_weights(weights), "change of weights")


def test_an_untouched_window_undoes_nothing(launch):
    idle, busy = launch(), launch("d8", "Odds")
    add_expression(busy, "3d8+1")
    busy.set_theme("dark")
    busy.close()
    idle.close()
    window = launch()
    assert own_expressions(window) == {"3d8+1"}
    assert (window.workbench.die.name, window.workbench.palette) == ("d8", busy.workbench.palette)
    assert control(window, "New expression")


def test_two_windows_keep_each_others_expressions_and_dice(launch):
    windows = [launch("d6", "Odds"), launch("d4", "Odds")]
    for window, text, weights in zip(windows, ("3d8", "5d4"), ("1,1,1,1,1,2", "1,2,3,4"), strict=True):
        add_expression(window, text)
        weigh(window, weights)
    for window in windows:
        window.close()
    window = launch()
    assert own_expressions(window) == {"3d8", "5d4"}
    assert window.workbench.die.weights == (1, 2, 3, 4)
    assert entries(window, "Change die")[:2] == ["Weighted d4 · weights 1 : 2 : 3 : 4", HEAVY_SIX]


def test_two_windows_keep_each_others_changes_to_the_kit(launch, home):
    first, second = (KitDialog(window, window.workbench, None) for window in (launch(), launch()))
    first.show()
    type_into(control(first, "Kit's name"), "Dragon")
    first._draft.change(logo="★")
    type_into(control(first, "Size of d6"), "30")
    type_into(control(first, "Size of d4"), "21")
    first.accept()
    second.show()
    type_into(control(second, "Size of d6"), "18")
    second.accept()
    kit = get_kit(home / "last-kit.json")
    assert (kit.name, kit.logo) == ("Dragon", "★")
    assert [die.making.size for die in kit.dice] == [21, 18, 15, 16, 16, 18, 20]


@pytest.mark.parametrize("name", ["last-set", "recent-sets", "recent-dice", "settings"])
@pytest.mark.parametrize("is_newer", [False, True])
def test_a_file_that_cannot_be_used_is_set_aside(launch, home, name, is_newer):
    kind = name.removeprefix("last-")
    text = json.dumps({"format": f"dicelab-{kind}", "version": 99}) if is_newer else "1 2 3\n4 5 6"
    home.mkdir()
    (home / f"{name}.json").write_text(text)
    window = launch("d6", "Sets")
    assert "The file is kept as" in notices(window)
    pick(control(window, "Set"), "Grime dice")
    click(window, "Add die")
    weigh(window, "1,1,1,1,1,2")
    window.close()
    assert [path.read_text() for path in home.glob(f"{name}-*.json")] == [text]
    assert notices(launch(tab="Sets")) == ""


def test_a_file_that_a_newer_release_writes_meanwhile_is_set_aside(launch, home):
    window, newer = launch(), json.dumps({"format": "dicelab-settings", "version": 99})
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(newer)
    choose_die(window, "d8")
    wait_until(lambda: "The file is kept as" in notices(window))
    assert [path.read_text() for path in home.glob("settings-*.json")] == [newer]


def test_a_weighted_die_stays_in_the_menus(launch):
    window = launch("d6", "Roller")
    for weights in ("1,1,1,1,1,5", "1,1,1,1,1,3", "1,1,1,1,1,2"):
        weigh(window, weights)
    weighted = window.workbench.die
    for name in ("d8", "d20", "disc"):
        choose_die(window, name)
    window.close()

    window = launch()
    assert entries(window, "Change die")[:3] == [HEAVY_SIX, "", "Fair coin"]
    pick(control(window, "Change die"), HEAVY_SIX)
    assert window.workbench.die == weighted
    weigh(window, "1,1,1,1,1,1")
    shortcut(window, "F11")
    choose_from_menu(window, "Die", HEAVY_SIX)
    assert window.workbench.die == weighted


def test_a_die_that_was_rolled_stays_when_it_is_weighted_afresh(launch):
    window = launch("d20", "Roller")
    for heavy in (12, 13):
        weigh(window, [3 if value == heavy else 1 for value in range(1, 21)])
        click(window, "+10")
    assert entries(window, "Change die")[:2] == [f"Weighted d20 · {value} weighs 3" for value in (13, 12)]
    pick(control(window, "Change die"), "Weighted d20 · 12 weighs 3")
    keys(window, " ")
    assert control(window, "Change die").currentText() == ""
    assert not control(window, "Change die").hasFocus()


def test_looking_through_the_gallery_pushes_no_die_out_of_the_menu(launch):
    window = launch(get_die("d6").with_weights("1,1,1,1,1,2").coloured("#112233"), "Draw")
    for name in (*(entry.id for entry in catalogue()), *(f"d{sides}" for sides in range(2, 31)), "d%"):
        window.workbench.choose_shape(name)
    assert list(window.workbench.own_dice()) == [HEAVY_SIX]


def test_the_oldest_of_the_recent_dice_gives_way(launch):
    window = launch(tab="Draw")
    dice = [get_die("d2").with_weights([1, weight]) for weight in range(2, limits.MAX_RECENT + 4)]
    for die in dice:
        window.workbench.choose_die(die)
    window.close()
    assert RECENT_DICE.restore() == (tuple(reversed(dice[2:])), "")


def test_an_edited_set_stays_in_the_list(launch):
    window = launch("d6", "Sets")
    pick(control(window, "Set"), "Sicherman dice")
    for _ in range(2):
        click(window, "Add die")
    mine = window.tab.draft.dice_set
    pick(control(window, "Set"), "Grime dice")
    window.close()

    window = launch()
    (entry,) = (text for text in entries(window, "Set") if text.startswith("My set · A 1 2 2 3 3 4 / B 1 3"))
    pick(control(window, "Set"), entry)
    assert window.tab.draft.dice_set == mine


CRASHING = """
import faulthandler, sys, threading
from PySide6.QtCore import QTimer
from dicelab.gui import app, window
from dicelab.store.settings import SETTINGS

def crash_once_saved():
    # Under Wine, a process that crashes while a job imports never ends.
    is_idle = all(thread.name != "dicelab job" for thread in threading.enumerate())
    if is_idle and (stored := SETTINGS.restore()[0]) and stored.tabs.odds.swept == "7d7":
        getattr(faulthandler, sys.argv[1])()
    QTimer.singleShot(20, crash_once_saved)

class Doomed(window.MainWindow):
    def showEvent(self, _event):
        self.workbench.odds.change(swept="7d7")
        crash_once_saved()

app.MainWindow = Doomed
app.run(None)
"""


@pytest.mark.parametrize("fault", ["_sigsegv", "_sigabrt"])
def test_the_start_after_a_native_crash_says_so_once_and_has_the_work(launch, home, fault):
    assert subprocess.run([sys.executable, "-c", CRASHING, fault], cwd=home.parent).returncode
    assert "in crash_once_saved" in (home / "errors.log").read_text()
    window = launch(tab="Odds")
    assert window.workbench.odds.value.swept == "7d7"
    with CrashReporter() as reporter:
        reporter.report_in(window)
        assert "dicelab crashed when it was last used" in dismiss_message(window)
    with CrashReporter() as reporter:
        reporter.report_in(window)
    assert (home / "errors.log").read_text().count("was reported") == 1
