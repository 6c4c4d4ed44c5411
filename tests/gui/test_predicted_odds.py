"""The window with a die that rolls as it would land."""

import threading

import pytest
from PySide6.QtTest import QTest

from dicelab import get_die
from dicelab.gui import odds_of_bodies
from dicelab.physics.prediction import Prediction
from dicelab.store import predictions
from tests.gui.user import (
    choose_die,
    click,
    control,
    every_page,
    naming_file,
    notices,
    open_tab,
    pick,
    shortcut,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)

PENCIL = "prism:length=8"


@pytest.fixture
def throws(monkeypatch):
    """No prediction is known, and none ends until this event is set. The window's thread may make none."""
    may_end, counting = threading.Event(), Prediction.counting

    def held(prediction):
        assert threading.current_thread() is not threading.main_thread()
        while not may_end.wait(0.01):
            yield None
        yield from counting(prediction)

    monkeypatch.setattr(predictions, "_in_memory", {})
    monkeypatch.setattr(Prediction, "counting", held)
    return may_end


def shown(window):
    return " ".join(texts(window))


def test_rolls_wait_for_the_prediction_which_is_no_step_for_undo(launch, throws):
    window = launch("d6", "Roller")
    choose_die(window, PENCIL)
    steps = window.workbench.history.count()
    click(window, "+100")
    wait_until(lambda: "Rolls wait for the prediction" in shown(window))
    assert (window.tab.series.n, "a quick estimate" in shown(window)) == (0, True)
    throws.set()
    wait_until(
        lambda: window.tab.series.n == 100 and "with the odds predicted from its shape" in shown(window)
    )
    assert window.tab.series.probabilities.tolist() == [0.2] * 5 + [0, 0]
    assert not any(words in shown(window) for words in ("estimate", "by hand", "with a fair die"))
    assert window.workbench.history.count() == steps
    click(window, "Undo")
    assert window.workbench.die.shape == "cube"
    click(window, "Redo")
    assert window.workbench.die.probabilities == get_die(PENCIL).probabilities


@pytest.mark.parametrize("tab", ["Roller", "Unbias"])
def test_play_begins_when_the_prediction_arrives(launch, throws, tab):
    window = launch("cuboid:z=2", tab)
    choose_die(window, "cuboid:z=1.5")
    click(window, "Play")
    wait_until(lambda: "Rolls wait for the prediction" in shown(window))
    assert not window.workbench.tabs.roller_runs.runs + window.workbench.tabs.unbias_runs.runs
    throws.set()
    wait_until(lambda: window.workbench.tabs.roller_runs.runs + window.workbench.tabs.unbias_runs.runs)
    click(window, "Pause")


def test_groups_wait_too(launch, throws):
    window = launch(PENCIL, "Roller")
    open_tab(window, "Many groups")
    wait_for_finding(window, "Rolls wait for the prediction")
    throws.set()
    wait_for_finding(window, "groups made")


def test_odds_are_labelled_as_an_estimate_until_the_prediction_arrives(launch, throws):
    window = launch(PENCIL, "Odds")
    type_into(control(window, "Expression 1"), "die")
    wait_for_finding(window, "quick estimate")
    throws.set()
    wait_until(lambda: "estimate" not in shown(window))
    wait_for_finding(window, "the mean is 3")


def test_a_design_from_the_dies_weights_waits_for_them(launch, throws):
    window = launch(PENCIL, "Throw")
    open_tab(window, "Design")
    pick(control(window, "Wanted odds"), "The current die's weights")
    wait_until(lambda: "The design waits" in shown(window))
    throws.set()
    wait_until(control(window, "Apply").isEnabled)
    click(window, "Apply")
    assert (window.workbench.die.values, window.workbench.die.is_fair) == ((1, 2, 3, 4, 5), True)


def test_the_arrival_does_not_mark_a_file_as_edited(launch, throws, tmp_path):
    window = launch(PENCIL)
    with naming_file(tmp_path / "pencil.json"):
        shortcut(window, "Ctrl+S")
    throws.set()
    wait_for_jobs(window)
    assert window.windowTitle() == "pencil.json – dicelab"
    assert get_die(tmp_path / "pencil.json") == get_die(PENCIL)


def test_the_physics_is_compiled_ahead_only_at_the_first_start(monkeypatch):
    monkeypatch.setattr(odds_of_bodies, "_compilers", compilers := [])
    for _ in range(2):
        odds_of_bodies.plan_compiling()
        list(odds_of_bodies.until_compiled())
    (compiler,) = compilers
    compiler.join()
    assert compiler.exitcode == 0


def test_the_arrival_drops_no_edit(launch, throws):
    window = launch(PENCIL, "Shapes")
    open_tab(window, "Print")
    estimated, name, size = window.workbench.die, control(window, "Name"), control(window, "Size")
    for box, typed in ((name, "Pen"), (size, "21")):
        box.selectAll()
        QTest.keyClicks(box, typed)
    throws.set()
    wait_for_jobs(window)
    assert (name.text(), size.text(), window.workbench.die.is_estimate) == ("Pen", "21 mm", False)
    window.workbench.edit_die(estimated, estimated.named("Late"), "rename")
    assert (window.workbench.die.name, window.workbench.die.is_estimate, notices(window)) == (
        "Late",
        False,
        "",
    )


def test_a_mystery_outlasts_the_arrival_and_hides_only_its_own_bias(launch, throws):
    window = launch(PENCIL, "Roller")
    click(window, "Mystery die")
    throws.set()
    wait_for_jobs(window)
    assert window.tab.series.die.name == "Mystery d7"
    assert window.tab.series.probabilities.min() > 0


def test_a_restart_keeps_the_die_and_its_run(launch, throws):
    throws.set()
    window = launch(PENCIL, "Roller")
    click(window, "+100")
    wait_for_jobs(window)
    counts = window.tab.series.counts
    window.close()
    predictions._in_memory.clear()
    throws.clear()
    window = launch()
    wait_until(lambda: window.tab.series.counts == counts)
    assert sum(counts) > 0


def test_no_page_waits_for_a_prediction(launch, monkeypatch):
    waited = []
    monkeypatch.setattr(predictions, "predicted", lambda die: waited.append(die) or die)
    window = launch("cuboid:z=2", "Shapes")
    click(window, "Weights")
    choose_die(window, PENCIL)
    click(window, "Compare")
    type_into(control(window, "Beside it"), "cuboid:z=3")
    window.grab()
    for _ in every_page(window):
        window.grab()
    window.workbench.own_dice()
    assert waited == []
