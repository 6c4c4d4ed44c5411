"""The window offers three ways on for a die whose weights would not print."""

import pytest

from dicelab import Kit, get_die, get_kit, save_kit
from dicelab.core.die import Load
from tests.gui.test_kit import checked
from tests.gui.test_making import checked as checked_mesh
from tests.gui.user import (
    answering,
    click,
    control,
    notices,
    open_tab,
    pick,
    shortcut,
    type_into,
    wait_for_jobs,
    wait_until,
)

TYPED = get_die("d6").with_weights("1,1,1,1,1,2")


def print_page(launch):
    window = launch("d6", "Print")
    window.workbench.choose_die(TYPED)
    return window


def can_save(window):
    return [control(window, name).isEnabled() for name in ("Save mesh", "Paper net")]


def test_typed_weights_are_printed_only_once_they_are_dropped(launch):
    window = print_page(launch)
    assert "only typed" in notices(window)
    assert can_save(window) == [False, False]
    click(window, "Print it fair")
    assert (window.workbench.die, can_save(window)) == (get_die("d6"), [True, True])
    assert "only typed" not in notices(window)
    shortcut(window, "Ctrl+Z")
    assert (window.workbench.die, can_save(window)) == (TYPED, [False, False])


def test_one_click_leads_to_the_design_or_the_load(launch):
    window = print_page(launch)
    click(window, "Design it")
    assert control(window, "Wanted odds").currentText() == "The current die's weights"
    assert window.workbench.die == TYPED
    open_tab(window, "Shapes")
    click(window, "Load it")
    assert control(window, "Bias").currentText() == "Load it"
    assert control(window, "Share wanted").value() == 28.6


@pytest.mark.thorough
def test_load_it_finds_the_ball_for_the_typed_share(launch):
    window = launch("d6", "Print")
    window.workbench.choose_die(get_die("d6").with_weights("16,18,16,17,17,16"))
    click(window, "Load it")
    wait_for_jobs(window)
    die = window.workbench.die
    assert notices(window) == ""
    assert (die.load.value, float(die.probability_of(2))) == (2, pytest.approx(0.18, abs=0.006))
    open_tab(window, "Shapes")
    assert can_save(window) == [True, True]


def test_a_kit_offers_the_same(launch, home):
    window = launch("d20")
    home.mkdir(exist_ok=True)
    save_kit(Kit(["d4", TYPED]), home / "last-kit.json")

    def make(dialog):
        assert checked(dialog) == "2 dice, checked, but for the weights."
        assert not control(dialog, "Save meshes").isEnabled()
        click(dialog, "Print it fair")
        assert checked(dialog) == "2 dice, checked to be watertight."
        assert control(dialog, "Save meshes").isEnabled()
        click(dialog, "Undo")
        click(dialog, "Design it")

    with answering(make):
        open_tab(window, "Print")
        click(window, "Whole set")
    assert control(window, "Wanted odds").currentText() == "The current die's weights"
    assert window.workbench.die == get_kit(home / "last-kit.json").dice[1] == TYPED


def test_a_loaded_die_is_told_its_pause_and_folds_only_fair(launch, qtbot):
    window = launch("d6", "Print")
    window.workbench.choose_die(get_die("d6").with_load(Load(6, 8, infill=20)))
    report = checked_mesh(qtbot, window)
    assert "Pause at 9.8 mm" in report
    assert "20% infill" in report
    assert can_save(window) == [True, True]

    def fold(dialog):
        wait_until(lambda: "Paper cannot hold" in notices(dialog))
        assert control(dialog, "Print it fair").isEnabled()
        click(dialog, "Cancel")

    with answering(fold):
        click(window, "Paper net")
    pick(control(window, "Printer"), "Resin")
    checked_mesh(qtbot, window)
    assert "cannot be printed" in control(window, "Finding").text()
    assert "resin print" in control(window, "Aside").text()


def test_a_loaded_die_is_not_made_too_small_for_its_ball(launch):
    window = launch("d6", "Print")
    window.workbench.choose_die(get_die("d6").with_load(Load(6, 8, depth=2)))
    type_into(control(window, "Size"), "10")
    assert "does not fit" in notices(window)
    assert (control(window, "Size").value(), window.workbench.die.load.depth) == (16, 2)
    type_into(control(window, "Size"), "30")
    assert (window.workbench.die.making.size, window.workbench.die.load) == (30, Load(6, 8))
