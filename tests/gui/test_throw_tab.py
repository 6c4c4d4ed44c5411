import pytest
import trimesh

from dicelab import Surface, get_die, gibbs_odds, throw
from dicelab.figures.throws import odds_of_throws
from dicelab.shapes.dice import shape_of
from dicelab.store.settings import MassChoice, ThrowSettings
from tests.gui.user import (
    Key,
    choose_die,
    click,
    control,
    naming_file,
    notices,
    open_tab,
    pick,
    press,
    set_seed,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)


def test_watching_and_counting_leave_the_dies_odds_alone(launch):
    window = launch("prism:length=1.2", "Throw")
    set_seed(window, "5")
    pick(control(window, "Surface"), "felt")
    wait_for_finding(window, "In 3,000 simulated throws on felt")
    expected = throw(get_die("prism:length=1.2"), 3000, "felt", seed=5)
    assert window.tab.throws.series.counts == expected.counts
    first = throw(get_die("prism:length=1.2"), 1, "felt", seed=5).value_counts.index(1) + 1
    wait_until(lambda: control(window, "Result").text() == f"It shows {first}.")
    pick(control(window, "Number of throws"), "10,000")
    wait_for_jobs(window)
    click(window, "Throw")
    wait_for_jobs(window)
    assert window.workbench.die.probabilities == get_die("prism:length=1.2").probabilities
    assert (len(set(window.workbench.die.weights)), window.tab.throws.series.n) == (2, 10_000)


def test_estimates_follow_the_slider_at_once_and_a_long_run_can_be_cancelled(launch):
    window = launch("prism", "Throw")
    wait_for_finding(window, "In 3,000 simulated throws")
    wait_for_jobs(window)
    chart = control(window, "The odds").view
    assert list(chart.figure.series) == ["Simulated", "95% interval", "Fair"]
    click(window, "Throw")
    click(window, "Cancel")
    assert window.tab.throws.series.n < 100_000
    press(control(window, "Length slider"), Key.Key_Home)
    layers = {one.label: one for one in chart.figure.layers}
    assert layers["Rough estimate"].y[-2:].sum() > 0.99
    assert layers["Rough estimate"].y.tolist() == list(gibbs_odds(window.workbench.die).values())


@pytest.mark.parametrize("name", ["prism", "d6", "d20"])
def test_the_chart_keeps_its_scale_when_the_answer_is_revealed(name):
    chart = odds_of_throws(throw(name, 3000, seed=1))
    assert chart.without_answer().y == chart.y


def test_a_length_is_in_millimetres_and_the_die_keeps_its_width(launch):
    window = launch("prism", "Throw")
    assert (control(window, "Length").text(), "With sides 11.90 mm wide." in texts(window)) == (
        "16.00 mm",
        True,
    )
    for length, size in (("12", 12), ("30", 18.32)):
        type_into(control(window, "Length"), length)
        die = window.workbench.die
        assert (die.making.size, "With sides 11.90 mm wide." in texts(window)) == (size, True)
        assert shape_of(die).settings["length"] == pytest.approx(1.58 * int(length) / 16, abs=1e-4)
    click(window, "Undo")
    assert control(window, "Length").text() == "16.00 mm"
    choose_die(window, "coin:thickness=0.5")
    type_into(control(window, "Thickness"), "4")
    assert shape_of(window.workbench.die).settings["thickness"] == pytest.approx(4 / 28, abs=1e-4)
    assert "With a diameter of 28.00 mm." in texts(window)


def test_a_mesh_of_ones_own(launch, tmp_path):
    window, box = launch("d20", "Throw"), trimesh.creation.box((1, 1, 0.5))
    box.export(tmp_path / "box.stl")
    trimesh.Trimesh(box.vertices, box.faces[3:]).export(tmp_path / "open.stl")
    with naming_file(tmp_path / "open.stl"):
        click(window, "Open mesh")
    wait_until(lambda: "It is open" in notices(window))
    with naming_file(tmp_path / "box.stl"):
        click(window, "Open mesh")
    wait_until(lambda: (window.tab.throws.series.body.name, window.tab.throws.series.n) == ("box.stl", 3000))
    click(window, "Back to the current die")
    assert window.tab.throws.series.body.name == "d20"


def test_a_fair_die_is_thrown_as_it_is(launch):
    window = launch("d20", "Throw")
    wait_for_finding(window, "In 3,000 simulated throws on a table, no value stands out")
    assert "This shape is fair by symmetry" in " ".join(texts(window))
    assert window.tab.throws.series.body.die == get_die("d20")
    open_tab(window, "Against real throws")
    assert "Measured" in control(window, "Pentagonal prisms").view.figure.series
    click(window, "Options")
    click(window, "Show two simple formulas")
    cuboids = control(window, "Square cuboids").view
    wait_until(lambda: any(name.startswith("Gibbs model") for name in cuboids.figure.series))
    assert "Mass" not in texts(window)


def test_the_settings_return_after_a_restart(launch):
    window = launch("d6", "Throw")
    pick(control(window, "Surface"), "your own")
    type_into(control(window, "Bounce"), "0.6")
    set_seed(window, "5")
    pick(control(window, "Mass"), "As engraved")
    wanted = ThrowSettings(Surface(0.6, 0.2), MassChoice.ENGRAVED, seed=5)
    assert window.workbench.throw.value == wanted
    window.close()
    window = launch()
    wait_for_finding(window, "In 3,000 simulated throws on a surface with bounce 0.6, friction 0.2")
    assert (window.tab.throws.series.seed, control(window, "Surface").currentText()) == (5, "your own")
