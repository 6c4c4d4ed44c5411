"""Present gives the room to the dice and the charts, and keeps what the teacher needs to go on."""

from types import SimpleNamespace

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from dicelab import get_die
from dicelab.gui.die_bar import DieBar
from dicelab.gui.lessons.screens import captured_screen, show_pages
from dicelab.gui.tabs import TABS
from dicelab.store.lessons import bundled_lessons
from tests.gui.user import (
    Key,
    choose_from_menu,
    click,
    control,
    notices,
    open_tab,
    paste_into,
    pick,
    press,
    shortcut,
    texts,
    wait_for_jobs,
    wait_until,
)


def names(window):
    return {widget.accessibleName() for widget in window.findChildren(QWidget) if widget.isVisible()}


def presented(launch, tab, die="d6"):
    window = launch(die, tab)
    shortcut(window, "F11")
    return window


def ask_for_controls(window):
    click(control(window, "Tabs").parentWidget(), "Controls")


# In Sets the side holds the dice's faces, which the class must see.
@pytest.mark.parametrize("tab", [tab.title for tab in TABS if tab.title != "Sets"])
def test_the_figures_get_the_whole_width_until_the_controls_are_asked_for(launch, tab):
    window = presented(launch, tab)
    stage = window.tab.stage
    assert stage.x() < 20
    ask_for_controls(window)
    assert stage.x() > 250
    shortcut(window, "Esc")
    shortcut(window, "F11")
    assert stage.x() < 20


def test_shapes_puts_the_gallery_and_the_print_page_away_and_still_changes_the_die(launch):
    window = launch("d6", "Shapes")
    open_tab(window, "Print")
    spare = {"Shapes pages", "Colour"}
    assert spare <= names(window)
    shortcut(window, "F11")
    assert not spare & names(window)
    choose_from_menu(window, "Choose a die", "d20")
    assert window.tab.view.picture.die.sides == 20
    shortcut(window, "Esc")
    assert spare <= names(window)


def test_throw_keeps_what_throws(launch):
    window = presented(launch, "Throw")
    choose_from_menu(window, "Choose a die", "d8")
    assert window.workbench.die.shape == get_die("d8").shape
    view = control(window, "One throw").view
    wait_until(lambda: view.figure is not None and window.tab.throws.series.body.die.sides == 8)
    wait_for_jobs(window)
    first = view.figure.caption
    click(window, "Watch a throw")
    wait_until(lambda: view.figure.caption != first)


def test_a_draw_is_made_or_refused_in_view(launch):
    window = presented(launch, "Draw")
    click(window, "Draw")
    wait_until(lambda: control(window, "Order").entry is not None)
    ask_for_controls(window)
    paste_into(control(window, "Names"), "Ann\nAnn")
    ask_for_controls(window)
    wait_for_jobs(window)
    assert notices(window) == ""
    click(window, "Draw")
    assert notices(window) != ""


@pytest.mark.parametrize("page", ["Why it works", "What it costs"])
def test_unbias_changes_the_die_on_its_other_pages(launch, page):
    window = presented(launch, "Unbias")
    open_tab(window, page)
    choose_from_menu(window, "Choose a die", "Weighted d3")
    assert control(window, "Choose a die").text() == window.workbench.die.name == "Weighted d3"
    shortcut(window, "Ctrl+R")
    assert "Loaded" not in control(window, "Choose a die").text()


def test_the_quick_methods_tray_gets_the_whole_height(launch):
    window = launch("d6", "Unbias")
    pick(control(window, "Method"), "Quick")
    shortcut(window, "F11")
    assert control(window, "Tray").height() > 1.9 * control(window, "In").height()


def test_a_keypad_stays_where_typing_is_what_is_shown(launch):
    window = presented(launch, "Unbias")
    open_tab(window, "Real dice")
    assert "Type a roll" in names(window)


@pytest.mark.parametrize(
    ("system", "keys", "named"),
    [("darwin", ["Ctrl+Meta+F"], "Ctrl+Meta+F"), ("win32", ["Alt+Enter", "F11"], "F11")],
)
def test_the_systems_key_presents_too(launch, monkeypatch, system, keys, named):
    with monkeypatch.context() as patch:
        patch.setattr("dicelab.gui.look.sys", SimpleNamespace(platform=system))
        patch.setattr(QKeySequence, "keyBindings", lambda _key: list(map(QKeySequence, keys)))
        window = launch("d6")
    shown = QKeySequence(named).toString(QKeySequence.SequenceFormat.NativeText)
    assert f"({shown})" in control(window, "Present").toolTip()
    shortcut(window, keys[0])
    assert window.isFullScreen()
    shortcut(window, "F11")
    assert not window.isFullScreen()


def test_the_roller_gives_the_tray_its_whole_height_beside_one_chart(launch):
    window = launch("d6", "Roller")
    usual = control(window, "Tray").view.height()
    shortcut(window, "F11")
    assert control(window, "Tray").height() == control(window, "Histogram").height()
    assert (control(window, "Tray").view.height() > 2 * usual, "Long run" in names(window)) == (True, False)
    click(window, "Show the long run")
    assert control(window, "Tray").height() == control(window, "Long run").height()
    assert "Histogram" not in names(window)
    click(window, "Enlarge Long run")
    shortcut(window, "Esc")
    click(window, "Show the histogram")
    shortcut(window, "Esc")
    assert {"Histogram", "Long run"} <= names(window)
    assert control(window, "Tray").view.height() == usual


def test_the_next_lesson_starts_from_the_keyboard_in_present(launch):
    window = presented(launch, "Roller")
    shortcut(window, "Alt+L")
    for key in (Key.Key_S, Key.Key_Down, Key.Key_Return):
        press(QApplication.activePopupWidget(), key)
    assert (window.lesson.lesson, window.isFullScreen()) == (bundled_lessons()["loaded-die"], True)


def test_one_esc_leaves_present_though_the_step_has_enlarged_a_figure(launch):
    window = presented(launch, "Roller")
    window.lesson.open(bundled_lessons()["loaded-die"], 1)
    wait_for_jobs(window)
    shortcut(window, "Ctrl+R")
    assert "Picked" not in [layer.label for layer in control(window, "Groups").view.figure.layers]
    shortcut(window, "Esc")
    assert (window.isFullScreen(), control(window, "Groups").view.is_enlarged) == (False, True)
    shortcut(window, "Esc")
    assert "Picked" in [layer.label for layer in control(window, "Groups").view.figure.layers]


def test_a_step_about_a_set_names_no_other_die(launch):
    window = launch("d20")
    window.lesson.open(bundled_lessons()["circles-and-ties"])
    assert not any("d20" in text or "chances are hidden" in text for text in texts(window))
    assert not window.findChild(DieBar).findChild(QWidget, "name").isVisible()
    open_tab(window, "Roller")
    assert control(window, "Name").text() == "Mystery d20"


def test_a_step_enlarges_the_chart_that_present_has_put_away(launch):
    window = launch("d6", "Roller")
    click(window, "Enlarge Long run")
    screen = captured_screen(window.workbench, "Roller", window.tab)
    shortcut(window, "Esc")
    shortcut(window, "F11")
    show_pages(window.tab, screen)
    assert control(window, "Long run").view.is_enlarged
    shortcut(window, "Esc")
    assert "Long run" not in names(window)
