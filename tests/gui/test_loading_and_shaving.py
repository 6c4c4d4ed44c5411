import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QImage, QPainter

from dicelab import get_die
from dicelab.core.die import Load
from dicelab.figures.die.model import KEY_HEIGHT
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.palette import LIGHT
from dicelab.shapes.loading import own_spans
from tests.gui.user import (
    Key,
    choose_die,
    click,
    control,
    drag,
    export,
    handle_of,
    notices,
    open_tab,
    pick,
    press,
    texts,
    type_into,
    wait_for_jobs,
    wait_until,
)


@pytest.fixture
def window(launch):
    return launch("d6", "Roller")


def effect(window):
    return control(window, "Effect").text()


def drag_to_the_end(slider):
    drag(slider, handle_of(slider), QPoint(slider.width(), slider.height() // 2))


def test_the_first_screen_has_one_slider_and_a_drag_of_it_is_one_step(window):
    assert control(window, "Bias").currentText() == "Load it"
    assert effect(window) == "Drag to put in a steel ball that favours 6."
    assert not {"Favours", "Inside"} & set(texts(window))
    drag_to_the_end(control(window, "Ball"))
    assert window.workbench.die.load == Load(6, 9)
    assert {"Favours", "Inside", "9 mm"} <= set(texts(window))
    assert any("loaded for 6 with a steel ball of 9 mm" in entry for entry in window.workbench.own_dice())
    click(window, "Undo")
    assert window.workbench.die == get_die("d6")
    assert "Inside" not in texts(window)
    assert control(window, "Ball").value() == 0


def test_each_control_changes_the_load_and_the_last_stop_takes_it_out(window):
    press(control(window, "Ball"), *[Key.Key_Right] * 6)
    pick(control(window, "Favours"), "2")
    pick(control(window, "Metal"), "Lead")
    pick(control(window, "Body"), "20% infill")
    type_into(control(window, "Size of the die"), "20")
    assert window.workbench.is_current(get_die("d6").made(size=20.0).with_load(Load(2, 6, "lead", infill=20)))
    press(control(window, "Ball"), Key.Key_Home)
    assert window.workbench.die == get_die("d6").made(size=20.0)
    assert effect(window) == "Drag to put in a lead ball that favours 2."


def test_a_die_too_small_for_its_ball_is_refused(window):
    press(control(window, "Ball"), Key.Key_End)
    type_into(control(window, "Size of the die"), "10")
    assert "does not fit" in notices(window)
    assert window.workbench.die.making.size == control(window, "Size of the die").value() == 16


@pytest.mark.thorough
def test_a_share_out_of_reach_changes_nothing_and_says_what_would_give_more(window):
    pick(control(window, "Bias"), "Load it")
    type_into(control(window, "Share wanted"), "60")
    wait_until(lambda: "out of reach" in notices(window))
    assert "would give more" in notices(window)
    assert window.workbench.die == get_die("d6")


def test_a_ball_and_typed_weights_take_each_others_place(window):
    click(window, "Weighted d6")
    assert control(window, "Bias").currentText() == "Type weights"
    pick(control(window, "Bias"), "Load it")
    assert effect(window).endswith("in place of its weights.")
    press(control(window, "Ball"), Key.Key_End)
    assert not window.workbench.die.has_own_weights
    pick(control(window, "Bias"), "Random small flaw")
    assert (window.workbench.die.load, window.workbench.die.has_own_weights) == (None, True)
    click(window, "Undo")
    assert (control(window, "Bias").currentText(), control(window, "Ball").value()) == ("Load it", 9)


@pytest.mark.parametrize(
    ("die", "way", "slider", "cause"),
    [
        ("d3", "Load it", "Ball", "on opposite sides"),
        ("disc", "Load it", "Ball", "does not fit"),
        ("d4", "Shave it", "Shave", "each opposite another"),
        ("d2", "Shave it", "Shave", "favours neither"),
    ],
)
def test_a_die_that_cannot_be_biased_so_says_why(window, die, way, slider, cause):
    choose_die(window, die)
    pick(control(window, "Bias"), way)
    assert cause in effect(window)
    assert not control(window, slider).isEnabled()


def test_a_shave_is_always_taken_from_the_whole_die(window):
    pick(control(window, "Bias"), "Shave it")
    drag_to_the_end(control(window, "Shave"))
    assert own_spans(window.workbench.die) == [12.8, 16, 16]
    pick(control(window, "Faces"), "3 and 4")
    assert own_spans(window.workbench.die) == [16, 16, 12.8]
    click(window, "Undo")
    press(control(window, "Shave"), Key.Key_Left)
    assert own_spans(window.workbench.die) == [12.9, 16, 16]
    assert any(text.startswith("Cube · 3.1 mm shaved off 1 and 6") for text in texts(window))
    press(control(window, "Shave"), Key.Key_Home)
    assert window.workbench.die == get_die("d6")
    click(window, "Undo")
    click(window, "Undo")
    assert window.workbench.die == get_die("d6")


def test_a_shaved_die_is_not_named_after_the_weights_that_it_lost(window):
    click(window, "Weighted d6")
    pick(control(window, "Bias"), "Shave it")
    press(control(window, "Shave"), Key.Key_Right)
    assert (window.workbench.die.name, window.workbench.die.has_own_weights) == ("Shaved d6", False)


def test_the_ready_shaved_d20_shows_its_shave_and_can_be_made_fair(window):
    pick(control(window, "Change die"), "Shaved d20")
    assert (control(window, "Faces").currentText(), control(window, "Shave").value()) == ("1 and 20", 10)
    assert not window.workbench.own_dice()
    pick(control(window, "Bias"), "Fair")
    assert window.workbench.die == get_die("d20").made(size=20.0)


def test_shapes_sees_through_a_die_for_as_long_as_it_is_loaded(window, tmp_path):
    press(control(window, "Ball"), Key.Key_End)
    export(window, "Inside", tmp_path / "inside.svg", Format="SVG drawing")
    assert "loaded for 6 with a steel ball of 9 mm" in (tmp_path / "inside.svg").read_text(encoding="utf-8")
    view = open_tab(window, "Shapes").view
    assert view.picture.ball.load == Load(6, 9)
    click(window, "Undo")
    assert not view.picture.see_through


def test_the_ball_is_painted_to_scale_beneath_the_favoured_value(app):
    picture = DiePicture(get_die("d6").with_load(Load(6, 8, "brass")), see_through=True, marked=False)
    image, box = QImage(600, 600, QImage.Format.Format_RGB32), QRectF(0, 0, 600, 600)
    image.fill("white")
    with QPainter(image) as painter:
        picture.paint(painter, box, LIGHT)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(600, 600, 4)[:-KEY_HEIGHT].astype(int)
    rows, columns = np.nonzero(pixels[..., 1] - pixels[..., 0] > 25)
    camera = picture.camera(box)
    # The camera's scale is that of the cube's half diagonal.
    pixels_a_mm = camera.scale / (8 * 3**0.5)
    assert np.ptp(columns) / pixels_a_mm == pytest.approx(8, rel=0.03)
    # Of the 8 mm below the middle, the marks and the wall take 1.6, the gap 0.15 and the ball's radius 4.
    drop = ((rows.min() + rows.max()) / 2 - camera.centre[1]) / pixels_a_mm
    assert drop == pytest.approx(2.25 * np.cos(0.45), rel=0.05)


def test_no_other_tab_contradicts_a_loaded_die(launch):
    window = launch(get_die("d6").with_load(Load(6, 8)))
    assert any(text.startswith("Without its load, this shape is fair") for text in texts(window))
    open_tab(window, "Throw")
    assert control(window, "Mass").currentText() == "With its load"
    open_tab(window, "Unbias")
    wait_for_jobs(window)
    press(control(window, "Bias"), Key.Key_Right)
    assert (window.workbench.die.load, window.workbench.die.has_own_weights) == (None, True)
    open_tab(window, "Throw")
    wait_until(lambda: any("by the die's body alone" in text for text in texts(window)))


def test_a_number_may_be_typed_with_its_unit(window):
    press(control(window, "Ball"), Key.Key_Right)
    for typed in ("20 mm", "22mm"):
        type_into(control(window, "Size of the die"), typed)
        assert window.workbench.die.making.size == int(typed[:2])
    type_into(control(window, "Share wanted"), "18%")
    wait_for_jobs(window)
    assert float(window.workbench.die.probability_of(6)) == pytest.approx(0.18, abs=0.005)


def test_another_die_goes_back_to_the_way_of_bias_that_was_chosen(window):
    click(window, "Weighted d6")
    assert control(window, "Bias").currentText() == "Type weights"
    choose_die(window, "d8")
    assert control(window, "Bias").currentText() == "Load it"
    pick(control(window, "Bias"), "Type weights")
    choose_die(window, "Coin")
    assert (control(window, "Bias").currentText(), window.workbench.die.sides) == ("Type weights", 2)
