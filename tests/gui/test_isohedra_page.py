"""The Shape page: the map of the isohedra, and dragging that leaves the window free."""

import threading

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from dicelab import get_die
from dicelab.shapes.dice import shape_of
from dicelab.shapes.solids.isohedra import stops_of
from tests.gui.user import (
    LEFT,
    NO_MODIFIER,
    Key,
    click,
    control,
    drag,
    handle_of,
    pick,
    press,
    settle,
    shortcut,
    type_into,
    wait_for_jobs,
    wait_until,
)


def pixel(place):
    return QPoint(*place.round().astype(int).tolist())


def stop_called(chart, name):
    return pixel(chart.drawing.stop_places[[stop.name for stop in stops_of(chart.group)].index(name)])


def named(window):
    wait_for_jobs(window)
    return control(window, "Solid at the point").text()


def hold(window, widget, start, *through):
    QTest.mousePress(widget, LEFT, NO_MODIFIER, start)
    for point in through:
        QTest.mouseMove(widget, point)
        settle()
        wait_for_jobs(window)


def let_go(window, widget, point):
    QTest.mouseRelease(widget, LEFT, NO_MODIFIER, point)
    wait_for_jobs(window)


def test_a_d20_morphs_into_a_d120_as_one_step(launch):
    window = launch("d20:round=0.1", "Shape")
    click(window, "Morph into other fair dice")
    chart, view, d20 = control(window, "Map of shapes"), control(window, "Die in 3D"), window.workbench.die
    assert (named(window), d20.labels, chart.hasFocus()) == ("Icosahedron", get_die("d20").labels, True)
    end, turned = stop_called(chart, "disdyakis-triacontahedron") + QPoint(4, -3), view.picture.orientation
    hold(window, chart, pixel(chart.place), stop_called(chart, "triakis-icosahedron"))
    assert (named(window), view.picture.die.sides, window.workbench.die) == ("Triakis icosahedron", 60, d20)
    assert view.picture.body.is_polyhedral
    QTest.mouseMove(chart, end)
    let_go(window, chart, end)
    found = shape_of(window.workbench.die)
    assert (found.faces, found.form.is_classic, found.settings["round"]) == (120, True, 0.1)
    assert view.picture.die == window.workbench.die
    assert view.picture.orientation == pytest.approx(turned)
    assert "It is a Catalan solid." in control(window, "About the solid").text()
    shortcut(window, "Ctrl+Z")
    assert (window.workbench.die, named(window)) == (d20, "Icosahedron")


def test_the_point_snaps_to_a_mirror_and_cannot_leave_the_map(launch):
    window = launch("diploid", "Shape")
    chart = control(window, "Map of shapes")
    on_mirror = (stop_called(chart, "pyritohedron") + stop_called(chart, "cube")) / 2
    for miss in (-4, 300):
        drag(chart, pixel(chart.place), on_mirror + QPoint(0, miss))
        assert (named(window), window.workbench.die.sides) == ("Pyritohedron", 12)


def test_keys_reach_every_stop_and_step_off_it(launch):
    window = launch("tetartoid", "Shape")
    chart, seen = control(window, "Map of shapes"), []
    for _ in stops_of(chart.group):
        press(chart, Key.Key_N)
        seen.append(shape_of(window.workbench.die).name)
    assert sorted(seen) == sorted(stop.name for stop in stops_of(chart.group))
    while named(window) != "Pyritohedron":
        press(chart, Key.Key_P)
    press(chart, Key.Key_Up)
    assert named(window) == "Tetartoid"
    assert chart.accessibleDescription().startswith("Tetartoid. 12 faces")


def test_where_the_planes_enclose_nothing_the_die_stays_and_the_page_says_why(launch):
    window = launch("d10", "Shape")
    click(window, "Morph into other fair dice")
    chart, die = control(window, "Map of shapes"), window.workbench.die
    middle, base = pixel(chart.drawing.corners.mean(axis=0)), pixel(chart.drawing.corners[1:].mean(axis=0))
    hold(window, chart, pixel(chart.place), middle)
    assert named(window) == "Scalenohedron"
    let_go(window, chart, base)
    assert named(window) == "No die here"
    assert "enclose nothing" in control(window, "About the solid").text()
    assert control(window, "Die in 3D").picture.die == window.workbench.die == die
    press(chart, *[Key.Key_Up] * 3)
    assert (named(window), window.workbench.die.sides) == ("Scalenohedron", 20)


def test_choosing_a_group_typing_a_point_and_changing_hands(launch):
    window = launch("d6", "Shape")
    click(window, "Morph into other fair dice")
    pick(control(window, "Symmetry"), "Two ends, no mirrors (Dn)")
    type_into(control(window, "Repeats round the axis"), "7")
    click(window, "About the map")
    type_into(control(window, "Latitude"), "30")
    type_into(control(window, "Longitude"), "5")
    click(window, "Mirror image")
    assert named(window) == "Asymmetric trapezohedron"
    assert window.workbench.die == get_die("isohedron:group=D7,lat=30,lon=-5")


def test_a_slider_sketches_with_sharp_edges_and_finishes_on_release(launch):
    window = launch("d14:round=0.2", "Shape")
    slider, view, die = control(window, "Height slider"), control(window, "Die in 3D"), window.workbench.die
    handle = handle_of(slider)
    steps = window.workbench.history.count()
    hold(window, slider, handle, handle + QPoint(20, 0), handle + QPoint(40, 0))
    height = control(window, "Height").value()
    assert (view.picture.die, window.workbench.die) == (get_die(f"d14:height={height}"), die)
    let_go(window, slider, handle + QPoint(40, 0))
    assert view.picture.die == window.workbench.die == get_die(f"d14:height={height},round=0.2")
    assert window.workbench.history.count() == steps + 1


def test_a_change_that_is_overtaken_does_not_land(launch):
    window = launch("d16", "Shape")
    type_into(control(window, "Faces"), "40")
    window.workbench.choose_shape("prism")
    wait_for_jobs(window)
    assert window.workbench.is_current(get_die("prism"))
    assert control(window, "Die in 3D").picture.die == window.workbench.die


@pytest.mark.parametrize("option", ["Look", "Weights", "Compare"])
def test_a_sketch_of_many_faces_stays_in_view_and_never_waits_for_its_marks(launch, option):
    window = launch("d62", "Shape")
    click(window, option)
    slider, view = control(window, "Faces slider"), control(window, "Die in 3D")
    turned, handle = view.picture.orientation, handle_of(slider)
    hold(window, slider, handle, handle + QPoint(20, 0))
    view.grab()
    assert view.picture.die.sides > 62
    assert view.picture.orientation == pytest.approx(turned)
    assert "placements" not in vars(view.picture.model)
    let_go(window, slider, handle + QPoint(20, 0))
    assert (view.picture.die, view.picture.sketch_of) == (window.workbench.die, None)
    assert view.picture.show_weights == (option == "Weights")
    assert not view.picture.model.is_blank


def test_a_drag_does_not_wait_for_the_disk(launch, monkeypatch):
    window, is_saving, may_go_on = launch("d14", "Shape"), threading.Event(), threading.Event()
    monkeypatch.setattr("dicelab.store.files._sync", lambda _: (is_saving.set(), may_go_on.wait()))
    slider = control(window, "Height slider")
    window.workbench.roller.change(dice=2)
    wait_until(is_saving.is_set)
    QTest.mousePress(slider, LEFT, NO_MODIFIER, handle_of(slider))
    QTest.mouseMove(slider, handle_of(slider) + QPoint(20, 0))
    wait_until(lambda: window.tab.view.picture.sketch_of is not None)
    may_go_on.set()
    let_go(window, slider, handle_of(slider))


def test_the_words_follow_a_slider_and_the_old_facts_fade(launch):
    window = launch("d14", "Shape")
    slider, facts = control(window, "Faces slider"), control(window, "Facts")
    hold(window, slider, handle_of(slider), handle_of(slider) + QPoint(20, 0))
    faces = control(window, "Faces").value()
    assert control(window, "Finding").text() == f"This is a rough d{faces:.0f}: let go to finish it."
    assert not facts.isEnabled()
    let_go(window, slider, handle_of(slider))
    assert control(window, "Finding").text().endswith("fair by symmetry.")
    assert facts.isEnabled()


@pytest.mark.parametrize(
    ("lesson", "after"), [("Growth from an octahedron", "The die"), ("Symmetry axes",) * 2]
)
def test_a_lesson_ends_with_a_drag_only_if_it_would_hide_the_change(launch, lesson, after):
    window = launch("triakis-octahedron", "Shape")
    pick(control(window, "Show"), lesson)
    slider = control(window, "Rise slider")
    hold(window, slider, handle_of(slider), handle_of(slider) - QPoint(40, 0))
    let_go(window, slider, handle_of(slider))
    assert control(window, "Show").currentText() == after


def test_the_second_die_differs_from_the_first_and_stays_while_that_morphs(launch):
    window = launch("d20", "Shape")
    click(window, "Morph into other fair dice")
    click(window, "Compare")
    chart, view = control(window, "Map of shapes"), control(window, "Die in 3D")
    second = view.figure.second
    assert (second.sides, shape_of(second).name) == (20, "trapezohedron")
    drag(chart, pixel(chart.place), stop_called(chart, "dodecahedron"))
    assert (named(window), view.figure.second) == ("Dodecahedron", second)


def test_a_drag_ends_the_tour_of_the_faces(launch):
    window = launch("d14", "Shape")
    click(window, "Why it is fair")
    click(window, "Play")
    slider = control(window, "Faces slider")
    hold(window, slider, handle_of(slider), handle_of(slider) + QPoint(20, 0))
    assert control(window, "Play").text() == "Play"
    assert control(window, "Die in 3D").picture.scene.move is None
    let_go(window, slider, handle_of(slider))
