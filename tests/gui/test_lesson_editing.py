"""Lessons are written, driven by a clicker and left, and the user's own work comes through unharmed."""

import json
import random
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QWidget

from dicelab import get_die
from dicelab.core.simulation import run_key
from dicelab.gui.look import Presenter
from dicelab.gui.tabs import TABS
from dicelab.odds.worksheet.settings import NamedNumber, Rule
from dicelab.sets.dice_set import preset_sets
from dicelab.store.lessons import (
    LESSON_FILE,
    WRITTEN_LESSONS,
    Lesson,
    Screen,
    Step,
    TabTitle,
    bundled_lessons,
)
from dicelab.store.set_file import LAST_SET
from dicelab.store.settings import SETTINGS, SetsSettings, TabSettings
from tests.gui.user import (
    Key,
    choose_die,
    choose_from_menu,
    click,
    control,
    drag,
    keys,
    menu_action,
    naming_file,
    notices,
    open_tab,
    paste_into,
    pick,
    press,
    settle,
    shortcut,
    type_into,
    wait_for_jobs,
    wait_until,
)

ADD = "Add this as a step"
TOUR = "New here? Take a lesson"


def clicker(window, *pressed):
    for key in pressed:
        press(window.focusWidget() or window, key)
    wait_for_jobs(window)


def titles(window):
    return [step.title for step in window.lesson.steps]


def open_lesson(window, tmp_path, *steps):
    LESSON_FILE.write(Lesson("A lesson", steps), tmp_path / "given.json")
    with naming_file(tmp_path / "given.json"):
        menu_action(window, "Open lesson…")
    window.activateWindow()
    wait_for_jobs(window)


def test_a_file_can_name_every_tab():
    assert get_args(TabTitle) == tuple(tab.title for tab in TABS)


def test_a_step_is_written_and_then_driven_forward_and_back(launch):
    window = launch("d6", "Roller")
    click(window, "Reset")
    menu_action(window, "Hide the answer")
    shortcut(window, "Ctrl+L")
    keys(window, "Sixes")
    paste_into(control(window, "Question"), "How many <b>sixes</b>?")
    paste_into(control(window, "Answer"), "About one in six.")
    type_into(control(window, "Rolls"), "1, 59")
    open_tab(window, "Odds")
    click(window, ADD)
    clicker(window, Key.Key_PageUp)

    def seen():
        return window.tab.series.n, window.workbench.hides_answer, control(window, "Forward").text()

    assert control(window, "Step's question").text() == "How many <b>sixes</b>?"
    states = [(0, True, "1 roll ▸"), (1, True, "59 rolls ▸"), (60, True, "Reveal ▸")]
    for state in states:
        assert seen() == state
        clicker(window, Key.Key_PageDown)
    assert seen() == (60, False, "Next step ▸")
    assert control(window, "Step's answer").text() == "Answer: About one in six."
    counts = window.tab.series.counts
    clicker(window, Key.Key_PageDown, Key.Key_PageUp)
    assert (seen(), window.tab.series.counts) == ((60, False, "Next step ▸"), counts)
    for state in reversed(states):
        clicker(window, Key.Key_PageUp)
        assert seen() == state
    # The second step was captured with its answer hidden too.
    clicker(window, *[Key.Key_PageDown] * (len(states) + 2))
    assert (window.lesson.at, control(window, "Forward").text()) == (1, "Finish ▸")
    clicker(window, Key.Key_PageDown)
    assert window.lesson.lesson is None
    click(window, "Undo")
    assert window.lesson.at == 1


def test_steps_are_reordered_recaptured_and_removed_with_undo(launch):
    window = launch("d6", "Roller")
    for title in "ABC":
        menu_action(window, ADD)
        keys(window, title)
    click(window, "Up")
    assert titles(window) == ["A", "C", "B"]
    choose_die(window, "d8")
    click(window, "Recapture")
    assert [step.screen.die.sides for step in window.lesson.steps] == [6, 8, 6]
    click(window, "Remove")
    assert (titles(window), window.workbench.die.sides) == (["A", "B"], 6)
    click(window, "Undo")
    assert (titles(window), window.workbench.die.sides) == (["A", "C", "B"], 8)
    for _ in range(3):
        click(window, "Undo")
    assert titles(window) == ["A", "B", "C"]
    for _ in range(3):
        click(window, "Remove")
    assert (window.lesson.lesson, window.lesson.written.items) == (None, ())


def test_undo_brings_back_a_lesson_that_was_left_or_deleted(launch):
    window = launch("d6", "Roller")
    menu_action(window, ADD)
    lesson = window.lesson.lesson
    for action, listed in (("Leave lesson", (lesson,)), ("Delete lesson", ())):
        menu_action(window, action)
        assert (window.lesson.lesson, window.lesson.written.items) == (None, listed)
        click(window, "Undo")
        assert (window.lesson.lesson, window.lesson.written.items) == (lesson, (lesson,))


def test_the_editor_refuses_unclear_rolls_and_long_text(launch):
    window = launch("d6", "Roller")
    menu_action(window, ADD)
    type_into(control(window, "Rolls"), "10,100")
    assert "Write 10100, or 10, 100" in notices(window)
    paste_into(control(window, "Question"), "x" * 301)
    assert "at most 300 characters" in notices(window)


def test_a_lesson_being_written_is_stored_without_closing(launch):
    window = launch("d6", "Roller")
    menu_action(window, ADD)
    keys(window, "Unsaved")
    wait_until(lambda: WRITTEN_LESSONS.restore()[0] == (window.lesson.lesson,))
    assert launch().lesson.written.items[0].steps[0].title == "Unsaved"


def test_a_step_restores_the_view_of_the_die_the_pages_and_the_enlarged_figure(launch, home):
    window = launch("d12", "Shapes")
    view = window.tab.view
    pick(control(window, "Show"), control(window, "Show").itemText(1))
    click(window, "See-through")
    drag(view, QPoint(100, 100), QPoint(160, 130))
    click(window, "Enlarge Die")
    turned, caption = view.picture.orientation, view.picture.scene.caption
    menu_action(window, ADD)
    open_tab(window, "Unbias")
    open_tab(window, "Real dice")
    open_tab(window, "Recorded rolls")
    menu_action(window, ADD)
    lesson = LESSON_FILE.parse(LESSON_FILE.contents(window.lesson.lesson).decode(), "it")
    window.close()

    (home / SETTINGS.name).unlink()
    window = launch("d4", "Odds")
    window.lesson.open(lesson)
    picture = window.tab.view.picture
    assert np.allclose(picture.orientation, turned, atol=1e-3)
    assert (picture.scene.caption, picture.see_through, window.tab.view.is_enlarged) == (caption, True, True)
    clicker(window, Key.Key_PageDown)
    assert (window.tab.pages.title, window.tab.page.title) == ("Real dice", "Recorded rolls")


def test_a_step_holds_only_what_its_tab_shows(launch):
    window = launch(get_die("d6").named("Private die"), "Roller")
    click(window, "+10")
    bench = window.workbench
    rules = (Rule("d20 + bonus"), Rule("secret * d4", is_compared=False))
    bench.odds.change(rules=rules, numbers=(NamedNumber("bonus"), NamedNumber("secret")))
    bench.draw.change(title="Private draw")
    for tab in ("Odds", "Test", "Sets", "Draw"):
        open_tab(window, tab)
        menu_action(window, ADD)
    odds, test, sets, draw = json.loads(LESSON_FILE.contents(window.lesson.lesson))["steps"]
    assert odds["tabs"]["odds"] == {"rules": [{"text": "d20 + bonus"}], "numbers": [{"name": "bonus"}]}
    assert set(odds["tabs"]) <= {"odds", "odds_runs"}
    assert sets["tabs"]["sets"] == {"chosen": "efron"}
    assert not {"die", "tabs"} & {*test, *draw}
    assert "die" not in sets


@pytest.mark.parametrize("way_out", ["Leave lesson", "Forward", "Undo", "restart"])
def test_the_users_own_work_comes_back(launch, tmp_path, home, way_out):
    LAST_SET.keep(preset_sets()["efron"], preset_sets()["grime"])
    window = launch(get_die("d8").named("Mine"), "Roller")
    window.workbench.odds.change(rules=(Rule("7d8"),))
    click(window, "+100")
    own, recent = window.tab.series.counts, window.workbench.recent_dice.items
    tabs = TabSettings(sets=SetsSettings(chosen="miwin"))
    open_lesson(
        window,
        tmp_path,
        Step("Same odds", Screen("Roller", get_die("d8").named("Theirs")), rolls=(10,)),
        Step("Odds", Screen("Odds", get_die("d6").named("Other"))),
        Step("Sets", Screen("Sets", tabs=tabs)),
        *(Step(tab, Screen(tab)) for tab in ("Test", "Draw")),
        Step("Again", Screen("Roller", get_die("d8").named("Theirs")), rolls=(10,)),
    )
    clicker(window, *[Key.Key_PageDown] * 7)
    assert window.tab.series.n == 10
    if way_out == "restart":
        window.close()
        window = launch()
    else:
        click(window, way_out)
    assert (window.workbench.die.name, window.tab.series.counts) == ("Mine", own)
    assert (window.workbench.odds.value.rules, window.workbench.recent_dice.items) == ((Rule("7d8"),), recent)
    assert open_tab(window, "Sets").draft.dice_set == preset_sets()["grime"]
    assert window.tab.draft.recent_sets.items == ()
    assert not [path for path in home.iterdir() if "logbook" in path.name or "draw" in path.name]


def test_an_expression_written_during_a_lesson_is_kept(launch, tmp_path):
    window = launch("d6", "Odds")
    odds = window.workbench.odds
    odds.change(rules=(Rule("7d8"),))
    tabs = TabSettings(odds=replace(odds.value, rules=(Rule("2d6"),)))
    open_lesson(window, tmp_path, Step("Odds", Screen("Odds", get_die("d6"), tabs)))
    odds.change(rules=(*odds.value.rules, Rule("9d4")))
    click(window, "Leave lesson")
    assert [rule.text for rule in odds.value.rules] == ["7d8", "9d4"]


@pytest.mark.parametrize("tab", ["Shapes", "Roller", "Unbias", "Sets"])
def test_the_page_keys_change_nothing_wherever_the_focus_is(launch, tab):
    window = launch("d6", tab)
    wait_for_jobs(window)

    def state():
        return window.workbench.die, replace(window.workbench.tabs, shapes=None)

    before = state()
    for widget in window.findChildren(QWidget):
        if widget.isVisible() and widget.focusPolicy().value:
            widget.setFocus()
            press(window.focusWidget(), Key.Key_PageDown)
            assert state() == before, widget.accessibleName()


def test_arrows_and_space_drive_only_a_lesson_that_is_presented(launch, tmp_path):
    window = launch("d6", "Roller")
    open_lesson(window, tmp_path, *(Step(title, Screen("Roller", get_die("d6"))) for title in "ABCD"))
    control(window, "+1").setFocus()
    clicker(window, Key.Key_Right)
    assert window.lesson.at == 0
    click(window, "Present")
    # The lesson takes the focus again when the type has been fitted to the full screen.
    wait_until(lambda: not window.findChild(Presenter).findChild(QTimer).isActive())
    clicker(window, Key.Key_Right, Key.Key_Down, Key.Key_Space, Key.Key_Left)
    assert window.lesson.at == 2
    clicker(window, Key.Key_Tab, Key.Key_Up)
    assert window.lesson.at == 2


def test_only_the_first_start_offers_the_lessons(launch):
    def is_offered(window):
        return any(one.isVisible() and one.accessibleName() == TOUR for one in window.findChildren(QWidget))

    window = launch()
    open_tab(window, "Roller")
    assert not is_offered(window)
    open_tab(window, "Shapes")
    choose_from_menu(window, TOUR, "Why dice are fair")
    assert (window.lesson.at, window.lesson.lesson.title, is_offered(window)) == (
        0,
        "Why dice are fair",
        False,
    )
    window.close()
    assert not is_offered(launch())


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in (1, 2, 3))])
def test_no_wandering_through_lessons_changes_the_users_own_work(launch, seed):
    window, chance = launch(get_die("d8").named("Mine"), "Roller"), random.Random(seed)
    for tab in ("Sets", "Unbias", "Odds", "Roller"):
        open_tab(window, tab)
    click(window, "+100")
    bench, lesson = window.workbench, window.lesson
    # Unbias would otherwise take up this die at the first reveal, in a lesson or not.
    bench.unbias.change(insisted_on=run_key(bench.die))
    own = {"die": bench.die, **vars(bench.tabs)}
    bench.history.clear()
    # The first lesson would start the physics engine.
    openings = [
        partial(lesson.open, one, at) for one in list(bundled_lessons().values())[1:] for at in (0, 4)
    ]
    for _ in range(60):
        moves = [lesson.forward] * 8 + [lesson.back, lesson.remove_step, lesson.recapture, lesson.add_step]
        moves += [lesson.leave, bench.history.undo, bench.history.redo, chance.choice(openings)]
        chance.choice(moves if lesson.lesson else [*openings, bench.history.undo])()
        settle()
    lesson.leave()
    wait_for_jobs(window)
    assert {"die": bench.die, **vars(bench.tabs)} == own
    assert window.tab.series.n == 100


def test_a_hidden_odds_step_names_its_expressions_and_keeps_its_axes_on_reveal(launch, tmp_path):
    window = launch("d6", "Odds")
    window.workbench.odds.change(rules=(Rule("2d6"), Rule("d12")))
    menu_action(window, "Hide the answer")
    menu_action(window, ADD)
    open_lesson(window, tmp_path, *window.lesson.steps)
    view = control(window, "Chances").view
    wait_until(lambda: view.shown and set(view.shown.series) == {"2d6", "d12"})
    empty = view.shown
    assert not any(one.y.any() for one in empty.layers if one.label)
    assert not window.findChild(QWidget, "hiding").isVisible()
    clicker(window, Key.Key_PageDown)
    assert (view.shown.x, view.shown.y.high) == (empty.x, empty.y.high)
    assert max(one.y.max() for one in view.shown.layers if one.label == "2d6") == pytest.approx(1 / 6)
