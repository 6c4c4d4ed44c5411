import pytest

from dicelab import design, die_mesh, get_die, mesh_die, throw_measured
from dicelab.odds.worksheet.settings import NamedNumber, Rule
from dicelab.physics.design import shaping
from dicelab.shapes.loading import own_spans
from tests.gui.user import (
    choose_from_menu,
    click,
    control,
    keys,
    notices,
    open_tab,
    pick,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)
from tests.importing.test_mesh_dice import body_of


@pytest.fixture
def _rough_shaping(monkeypatch):
    for name, value in {
        "_STEERING_ROUNDS": (100,),
        "_CHECK": 200,
        "_ELSEWHERE": 50,
        "_ACCEPTED_DISTANCE": 1,
    }.items():
        monkeypatch.setattr(shaping, name, value)


@pytest.mark.usefixtures("_rough_shaping")
def test_the_exact_die_comes_first_only_if_it_reads_well(launch):
    window = launch("d20", "Throw")
    open_tab(window, "Design")
    wait_for_finding(window, "12 faces")
    assert control(window, "Shaped").isChecked()
    type_into(control(window, "Expression"), "2d4")
    wait_for_finding(window, "16 faces, numbered like this")
    assert control(window, "Exact").isChecked()


def test_the_exact_die_can_be_chosen_and_expressions_come_from_odds(launch):
    window = launch("d20", "Throw")
    rules, numbers = (Rule("d20 >= ac", "My attack"),), (NamedNumber("ac", 16),)
    window.workbench.odds.change(rules=rules, numbers=numbers)
    open_tab(window, "Design")
    wait_for_finding(window, "Shaping a die")
    click(window, "Exact")
    wait_for_finding(window, "36 faces")
    assert "Its faces meet at 166°" in " ".join(texts(window))
    click(window, "Apply")
    assert window.workbench.die == design("2d6", exact=True, making=get_die("d20").making).die
    choose_from_menu(window, "Pick", "My attack")
    wait_for_finding(window, "8 faces, numbered like this, rolls exactly as d20 >= ac")
    type_into(control(window, "Expression"), "5d6")
    wait_for_finding(window, "No die can be shaped")
    assert "a factor of 780" in control(window, "Aside").text()
    assert not control(window, "Apply").isEnabled()
    type_into(control(window, "Expression"), "2d")
    wait_until(lambda: notices(window))


@pytest.mark.usefixtures("_rough_shaping")
def test_a_weighted_die_becomes_a_real_one(launch):
    weighted = get_die("d4").with_weights("1,2,3,4")
    window = launch(weighted, "Throw")
    open_tab(window, "Design")
    pick(control(window, "Wanted odds"), "The current die's weights")
    wait_for_finding(window, "10 faces")
    assert "save its mesh in Shapes" not in " ".join(texts(window))
    click(window, "Shaped")
    wait_for_finding(window, "this die with 8 faces")
    wait_for_jobs(window)
    assert list(control(window, "The odds").view.figure.series) == [
        "On a table",
        "Wanted",
        "On felt",
        "On a hard surface",
    ]
    type_into(control(window, "Size"), "22")
    click(window, "Apply")
    assert window.workbench.die == design(weighted).die.made(size=22)
    shown = " ".join(texts(window))
    assert ("tuned for Weighted d4 on a table" in shown, "no such die has been measured" in shown) == (
        True,
        True,
    )
    assert ("for one surface, a table" in shown, "save its mesh in Shapes" in shown) == (True, True)
    assert not control(window, "Apply").isEnabled()
    open_tab(window, "Roller")
    click(window, "+100")
    wait_until(lambda: "the odds predicted for a die shaped for" in control(window, "Aside").text())
    click(window, "Undo")
    assert window.workbench.die == weighted


def test_the_bars_of_a_die_that_is_being_shaped_are_real_shares(launch, monkeypatch):
    # The second round is too long to end, so all that is seen comes from the first.
    monkeypatch.setattr(shaping, "_STEERING_ROUNDS", (100, 100_000))
    window = launch("d20", "Throw")
    window.workbench.throw.change(is_exact=True)
    open_tab(window, "Design")
    wait_for_finding(window, "36 faces")
    pages = control(window, "Throw pages")
    place, seen = pages.mapTo(window, pages.pos()), {}
    die, chart = control(window, "The die").view, control(window, "The odds").view
    click(window, "Shaped")
    window.tab.page.said.connect(lambda: seen.update({die.picture.die.shape: chart.figure.layers[0].y.sum()}))
    wait_until(lambda: any(seen.values()))
    assert [total for total in seen.values() if total and abs(total - 1) > 1e-6] == []
    assert pages.mapTo(window, pages.pos()) == place
    click(window, "Stop")


def test_a_far_reading_is_asked_about_and_the_measured_die_is_drawn(launch):
    window = launch("d6", "Throw")
    window.workbench.throw.change(throws=500)
    open_tab(window, "Calipers")
    for answer, span in (("Use 16.3", 16.3), ("163 is right", 163)):
        type_into(control(window, "Across 1–6"), "16 163 16.1")
        wait_for_jobs(window)
        assert "163 mm across 2–5 is far from the other readings" in notices(window)
        assert not control(window, "Apply").isEnabled()
        click(window, answer)
        wait_for_jobs(window)
        assert (notices(window), control(window, "Apply").isEnabled()) == ("", True)
        assert own_spans(control(window, "The die").view.picture.die) == [16, span, 16.1]
    type_into(control(window, "Across 1–6"), "26 16 16.1")
    click(window, "Measure again")
    assert "1 reading to go" in control(window, "Finding").text()
    type_into(control(window, "Across 1–6"), "16 16 16 16.2")
    assert "not “16 16 16 16.2”" in notices(window)


def test_caliper_readings_give_a_prediction_and_are_kept(launch):
    window = launch("d20", "Throw")
    window.workbench.throw.change(throws=2000)
    open_tab(window, "Calipers")
    click(window, "d6")
    control(window, "Across 1–6").setFocus()
    keys(window, "14,5\n16\n")
    wait_for_finding(window, "1 reading to go")
    keys(window, "x\n")
    assert "number of millimetres" in notices(window)
    type_into(control(window, "Across 1–6"), "14.5, 16, 16.1")
    type_into(control(window, "Across 1–6"), "16")
    click(window, "Undo")
    wait_for_finding(window, "These readings favour 1 and 6")
    assert "do not see bubbles" in " ".join(texts(window))
    click(window, "Apply")
    assert window.workbench.die == throw_measured("d6", [14.5, 16, 16.1], 2000, seed=1).die
    assert "Against the prediction" in " ".join(texts(window))
    window.close()
    window = launch()
    open_tab(window, "Calipers")
    assert control(window, "Across 3–4").text() == "16.1"


def test_calipers_open_on_an_example_that_gives_way_to_the_first_reading(launch):
    window = launch("d6", "Throw")
    open_tab(window, "Calipers")
    wait_for_finding(window, "An example: a made-up d6. These readings favour")
    assert "Predicted" in control(window, "The odds").view.figure.series
    assert not control(window, "Apply").isEnabled()
    type_into(control(window, "Across 1–6"), "16")
    assert control(window, "Finding").text() == "2 readings to go."
    assert "Predicted" not in control(window, "The odds").view.figure.series
    assert control(window, "Across 2–5").placeholderText() == "mm"


def test_a_die_that_calipers_cannot_measure_gives_way_to_a_usual_one(launch):
    window = launch(mesh_die(body_of(die_mesh(get_die("d8"))), range(1, 9)), "Throw")
    window.workbench.throw.change(throws=500)
    open_tab(window, "Calipers")
    wait_for_finding(window, "An example: a made-up d8.")
    wait_for_jobs(window)
    assert "Predicted" in control(window, "The odds").view.figure.series
    assert "a mesh of your own" in control(window, "Aside").text()
    type_into(control(window, "Across 1–8"), "15 15.1 15.2 15")
    wait_for_jobs(window)
    click(window, "Apply")
    assert own_spans(window.workbench.die) == [15, 15.1, 15.2, 15]


def test_an_expression_with_two_readings_is_asked_about_before_a_die_is_designed(launch):
    window = launch("d20", "Throw")
    open_tab(window, "Design")
    type_into(control(window, "Expression"), "2d6 >= 5")
    wait_for_finding(window, "more than one way")
    click(window, "Compare the total")
    wait_for_jobs(window)
    assert control(window, "Expression").text() == "(2d6) >= 5"
    assert "Exact: 6 faces" in control(window, "Exact").text()
