"""Every job that works on the current die, with that die exchanged while it runs."""

import pytest
import trimesh

from dicelab import die_body, get_die, save_die
from dicelab.gui.jobs import Job
from tests.gui.user import (
    choose_die,
    click,
    control,
    naming_file,
    notices,
    open_tab,
    pick,
    shortcut,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)

SAVED = get_die("d20").named("Green")


@pytest.fixture
def results(monkeypatch):
    """While `results.held`, no job delivers anything."""

    class Results:
        held = False

    # Odds that an earlier test left in memory would need no job.
    monkeypatch.setattr("dicelab.store.predictions._in_memory", {})
    fetch = Job._fetch
    monkeypatch.setattr(Job, "_fetch", lambda job: job._timer.start(5) if Results.held else fetch(job))
    return Results


def lengthen(window, _folder):
    type_into(control(window, "Length"), "23")


def tune(window, _folder):
    open_tab(window, "Design")
    pick(control(window, "Wanted odds"), "Equal odds")


def design_for_the_weights(window, _folder):
    pick(control(window, "Wanted odds"), "The current die's weights")


def measure_a_d6(window, _folder):
    choose_die(window, "d6")
    open_tab(window, "Calipers")
    type_into(control(window, "Across 1–6"), "15.9 16 16.1")


def open_a_mesh(window, folder):
    trimesh.creation.box().export(folder / "box.stl")
    with naming_file(folder / "box.stl"):
        click(window, "Open mesh")


def save_a_mesh(window, folder):
    with naming_file(folder / "prism.stl"):
        click(window, "Save mesh")


def ask_about_the_die(window, _folder):
    type_into(control(window, "Expression 1"), "2die")
    wait_until(lambda: any(job.is_running for job in window.findChildren(Job)))


def throws_the_saved_die(window):
    wait_for_finding(window, "In 3,000 simulated throws")
    body = window.tab.throws.series.body
    return body.die == SAVED and body.size == pytest.approx(die_body(SAVED).size, rel=0.01)


def shows(name, words):
    return lambda window: words in control(window, name).text()


def rolls_the_saved_die(window):
    return window.tab.series.die == SAVED


def offers_the_saved_die(window):
    click(window, "Use the current die")
    return rolls_the_saved_die(window)


JOBS = {
    "prediction": ("Throw", "Throws", lengthen, throws_the_saved_die),
    "throws": ("Throw", "Throws", lambda w, _: click(w, "Throw"), throws_the_saved_die),
    "film": ("Throw", "Throws", lambda w, _: click(w, "Watch a throw"), throws_the_saved_die),
    "mass": ("Throw", "Throws", lambda w, _: pick(control(w, "Mass"), "As engraved"), throws_the_saved_die),
    "mesh": ("Throw", "Throws", open_a_mesh, throws_the_saved_die),
    "tuning": ("Throw", "Throws", tune, shows("Finding", "fair by symmetry")),
    "design": ("Throw", "Design", design_for_the_weights, shows("Finding", "exactly as Green")),
    "calipers": ("Throw", "Throws", measure_a_d6, shows("Finding", "a made-up d20")),
    "numbering": (
        "Shapes",
        "Numbers",
        lambda w, _: pick(control(w, "Numbering"), "Spindown"),
        lambda w: control(w, "Numbering").currentText() == "Standard",
    ),
    "mesh check": (
        "Shapes",
        "Shape",
        lambda w, _: open_tab(w, "Print"),
        shows("Finding", "× 20 mm"),
    ),
    "mesh file": ("Shapes", "Print", save_a_mesh, shows("Finding", "× 20 mm")),
    "odds": (
        "Odds",
        "Chances",
        ask_about_the_die,
        shows("Finding", "the mean is 21."),
    ),
    "rolls": ("Roller", "Rolls", lambda w, _: click(w, "Play"), rolls_the_saved_die),
    "trials": ("Unbias", "Trials", lambda w, _: click(w, "Play"), offers_the_saved_die),
}


@pytest.mark.thorough(every=5)
@pytest.mark.parametrize("job", JOBS)
def test_a_late_result_leaves_the_new_die_and_its_file_alone(launch, results, tmp_path, job):
    tab, page, begin, is_about_the_saved_die = JOBS[job]
    path = tmp_path / "green.json"
    save_die(SAVED, path)
    window = launch("prism", tab)
    open_tab(window, page)
    if page == "Throws":
        wait_for_finding(window, "In 3,000 simulated throws")
    wait_for_jobs(window)
    results.held = True
    begin(window, tmp_path)
    running = [one for one in window.findChildren(Job) if one.is_running]
    assert running
    open_tab(window, "Sets")
    with naming_file(path):
        shortcut(window, "Ctrl+O")
    results.held = False
    if job not in ("tuning", "calipers", "rolls", "trials"):
        wait_for_jobs(window)
    shortcut(window, "Ctrl+S")
    assert (window.workbench.die, get_die(path), window.windowTitle()) == (
        SAVED,
        SAVED,
        "green.json – dicelab",
    )
    assert ("was not applied" in notices(window)) == (job == "numbering")
    open_tab(window, tab)
    wait_until(lambda: is_about_the_saved_die(window), control(window, "Finding").text)


def test_a_prediction_does_not_overwrite_weights_that_were_typed_meanwhile(launch, results):
    window = launch("prism", "Throw")
    results.held = True
    lengthen(window, None)
    die = window.workbench.die
    window.workbench.edit_die(die, die.with_weights("1,1,1,1,1,1,2"), "change of bias")
    results.held = False
    wait_for_jobs(window)
    assert window.workbench.die.weights == (1, 1, 1, 1, 1, 1, 2)


def test_a_prediction_lands_from_another_tab_if_its_die_is_current_again(launch, results):
    window = launch("prism", "Throw")
    results.held = True
    lengthen(window, None)
    shape = window.workbench.die.shape
    open_tab(window, "Roller")
    choose_die(window, "d20")
    click(window, "Undo")
    results.held = False
    wait_for_jobs(window)
    assert window.workbench.die.weights == get_die(shape).as_rolled.weights
