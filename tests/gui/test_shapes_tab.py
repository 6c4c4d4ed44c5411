from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from dicelab import catalogue, get_die
from tests.gui.user import (
    Key,
    choose_die,
    click,
    click_at,
    control,
    drag,
    pick,
    press,
    scroll,
)


def front_face(view):
    """The face that looks most nearly at the viewer, and where it is."""
    picture = view.picture
    solid = picture.body.solid
    face = int((solid.normals @ picture.orientation[2]).argmax())
    x, y = picture.camera(QRectF(view.rect())).project(solid.centres[face])
    return face, QPoint(round(x), round(y))


def test_dragging_turns_a_d120_the_way_of_the_hand(launch):
    view = control(launch("d120"), "Die in 3D")
    face, before = front_face(view)
    image = view.grab().toImage()
    drag(view, before, before + QPoint(60, 30))
    after = view.picture.camera(QRectF(view.rect())).project(view.picture.body.solid.centres[face])
    assert after - (before.x(), before.y()) == pytest.approx((60, 30), abs=14)
    assert view.grab().toImage() != image
    assert view.picture.selected is None


def test_keys_wheel_and_reset(launch):
    window = launch("d12")
    view = control(window, "Die in 3D")
    start = view.picture.orientation
    press(view, Key.Key_Left, Key.Key_Up)
    assert not np.allclose(view.picture.orientation, start)
    press(view, Key.Key_Down, Key.Key_Right)
    assert np.allclose(view.picture.orientation, start)
    scroll(view, 2)
    press(view, Key.Key_Minus, Key.Key_Left)
    assert view.picture.zoom == pytest.approx(1.15)
    reset = control(window, "Reset view")
    click(window, "Reset view")
    assert not reset.isVisible()
    assert view.picture.zoom == 1
    assert np.allclose(view.picture.orientation, start)


def test_the_wheel_zooms_in_on_the_pointer(launch):
    view = control(launch("d240"), "Die in 3D")
    point = front_face(view)[1]
    scroll(view, 3, point)
    scroll(view, 9, point)
    assert view.picture.zoom > 5
    assert (front_face(view)[1] - point).manhattanLength() < 6


def test_spin(launch, qtbot):
    window = launch()
    view = control(window, "Die in 3D")
    start = view.picture.orientation
    click(window, "Spin")
    qtbot.waitUntil(lambda: not np.allclose(view.picture.orientation, start))


def test_pointing_at_a_face_tells_its_value_opposite_and_probability(launch):
    window = launch(get_die("d6").with_weights("1,1,1,1,1,2"))
    view, readout = control(window, "Die in 3D"), control(window, "Face")
    QTest.mouseMove(view, QPoint(2, 2))
    QTest.mouseMove(view, front_face(view)[1])
    assert readout.text() == "Value 6 · opposite 1 · probability 2/7 (28.6%)"
    click_at(view, front_face(view)[1])
    QTest.mouseMove(view, QPoint(2, 2))
    assert readout.text().startswith("Value 6")
    press(view, Key.Key_PageDown)
    assert readout.text() == "Value 1 · opposite 6 · probability 1/7 (14.3%)"
    assert view.picture.die.labels[front_face(view)[0]].value == 1


def test_colour_by_weight_and_see_through(launch):
    window = launch(get_die("d6").with_weights("1,1,1,1,1,2"))
    view = control(window, "Die in 3D")

    def colour():
        return view.grab().toImage().pixelColor(front_face(view)[1] - QPoint(66, 40))

    assert colour().red() > colour().green() + 100
    click(window, "Weights")
    assert colour().green() > colour().blue() + 70
    assert colour().red() > colour().blue() + 150
    solid = colour().lightness()
    click(window, "See-through")
    assert colour().lightness() > solid + 20


@pytest.mark.thorough(every=8)
@pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.id)
def test_every_die_shows_each_of_its_lessons(launch, entry):
    window = launch(entry.id)
    (choice,) = (one for one in window.tab.findChildren(QComboBox) if one.accessibleName() == "Show")
    assert choice.isVisible() == (choice.count() > 1)
    view = control(window, "Die in 3D")
    pictures = [view.grab().toImage()]
    for _ in range(choice.count() - 1):
        press(choice, Key.Key_Down)
        assert control(window, "Finding").text() == view.picture.scene.caption != ""
        pictures.append(view.grab().toImage())
    assert all(first != second for first, second in pairwise(pictures))


def test_the_twist_slider_turns_an_edge_on_top_into_a_face(launch):
    window = launch("d10")
    pick(control(window, "Show"), "The twist")
    assert "an edge runs along the top" in control(window, "Finding").text()
    press(control(window, "Stage"), Key.Key_End)
    assert "a level face is on top" in control(window, "Finding").text()
    choose_die(window, "d14")
    assert control(window, "Show").currentText() == "The twist"
    choose_die(window, "d6")
    assert control(window, "Show").currentText() == "The die"


def test_a_d4_is_picked_by_the_number_under_the_pointer(launch):
    view = control(launch("d4"), "Die in 3D")
    model, camera = view.picture.model, view.picture.camera(QRectF(view.rect()))
    for spot in np.flatnonzero(model.spots_in_view(camera)):
        click_at(view, QPointF(*camera.project(model.placements[spot].origin)).toPoint())
        assert view.picture.selected == model.placements[spot].label
