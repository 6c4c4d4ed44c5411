import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QPointF

from dicelab import die_body, die_mesh, get_die, mesh_die
from dicelab.store.settings import SETTINGS
from tests.gui.user import (
    Key,
    answering,
    click,
    click_at,
    control,
    every_page,
    keys,
    naming_file,
    notices,
    open_tab,
    press,
    shortcut,
    texts,
    wait_for_finding,
    wait_until,
)
from tests.importing.test_mesh_dice import body_of


def opened(launch, path, mesh):
    window = launch("d20", "Throw")
    mesh.export(path)
    with naming_file(path):
        click(window, "Open mesh")
    wait_until(lambda: window.tab.throws.series.body.name == path.name)
    return window, control(window, "Your mesh in 3D")


def test_a_mesh_is_numbered_from_the_keyboard_and_becomes_the_current_die(launch, tmp_path, home):
    own = die_body(get_die("d6:chamfer=0.1"))
    mesh = die_mesh(own.die, engrave=True, lay_flat=False)
    window, view = opened(launch, tmp_path / "mine.stl", trimesh.Trimesh(mesh.vertices, mesh.faces[1:]))
    wait_for_finding(window, "no large face stands out")
    assert "1 small hole, which dicelab closed" in notices(window)
    assert window.tab.throws.series.body.marks[:6] == tuple("ABCDEF")
    keys(window, "x\n")
    assert "whole number" in notices(window)
    for _ in range(6):
        # The user reads the face that is turned towards them.
        towards = view.picture.rotation[2]
        keys(window, f"{min(own.places, key=lambda place: towards @ place.normal).value}\n")
    keys(window, "\n")
    wait_until(lambda: window.workbench.die.name == "mine")
    made = die_body(window.workbench.die)
    assert np.allclose([p.normal for p in made.places], [p.normal for p in own.places], atol=1e-5)
    assert not view.isVisible()
    shortcut(window, "Ctrl+Z")
    assert window.workbench.die.name == "d20"
    shortcut(window, "Ctrl+Shift+Z")
    assert window.workbench.die.shape == made.die.shape
    window.close()
    (tmp_path / "mine.stl").unlink()
    assert SETTINGS.format.read(home / "settings.json").die == made.die.without_body_odds()


def test_a_d4_is_numbered_by_its_vertices_and_a_slip_is_asked_about(launch, tmp_path):
    window, view = opened(launch, tmp_path / "d4.stl", die_mesh(get_die("d4")))
    body = window.tab.throws.series.body
    tips = np.array([-np.array(place.normal) for place in body.places]) * body.body.solid.radius
    near = 1 + int((tips[1:] @ view.picture.rotation[2]).argmax())
    click_at(view, QPointF(*view.picture.project(view.box, 0.85 * tips[near])).toPoint())
    assert f"This is face {body.marks[near]}, with the yellow ring on top" in " ".join(texts(window))
    keys(window, "4")
    press(window.focusWidget(), Key.Key_Down)
    keys(window, "1\n2\n2\n")

    def decline(dialog):
        assert dialog.text() == "2 is on 2 faces, but 3 on none."
        dialog.reject()

    with answering(decline):
        click(window, "Use as the current die")
    keys(window, "3\n\n")
    wait_until(lambda: window.workbench.die.name == "d4")
    assert np.allclose(die_body(window.workbench.die).places[3].normal, body.places[near].normal, atol=1e-5)


def test_numbers_come_back_with_a_mesh_that_was_put_aside(launch, tmp_path):
    window, _ = opened(launch, tmp_path / "d4.stl", die_mesh(get_die("d4")))
    keys(window, "3\n1")
    click(window, "Back to the current die")
    click(window, "Back to the mesh")
    assert "2 of 4 numbered" in texts(window)
    assert [row[0] for row in control(window, "The odds").view.figure.table()[1:5]] == ["3", "1", "C", "D"]
    window.workbench.choose_shape("d8")
    with naming_file(tmp_path / "d4.stl"):
        click(window, "Open mesh")
    wait_until(lambda: "2 of 4 numbered" in texts(window))
    keys(window, "4\n2\n\n")
    wait_until(lambda: window.workbench.die.name == "d4")
    assert [place.value for place in die_body(window.workbench.die).places] == [1, 2, 3, 4]


def test_the_roller_offers_no_ball_for_a_mesh_and_its_name_does_not_take_the_focus(launch):
    window = launch("d6", "Roller")
    ball = control(window, "Ball")
    press(ball, Key.Key_Right)
    controls = ball, control(window, "Favours"), control(window, "Share wanted")
    ball.setFocus()
    window.workbench.choose_die(mesh_die(body_of(die_mesh(get_die("d6"))), range(1, 7)))
    assert "came from a mesh of your own" in " ".join(texts(window))
    assert not any(one.isVisible() for one in controls)
    assert window.focusWidget() is not control(window, "Name")
    window.workbench.choose_shape("d6")
    assert ball.isVisible()


@pytest.mark.thorough
def test_every_page_takes_such_a_die(launch, tmp_path):
    window, _ = opened(launch, tmp_path / "mine.stl", die_mesh(get_die("d8:round=0.2")))
    click(window, "Watch a throw")
    wait_until(lambda: "It shows face " in " ".join(texts(window)))
    control(window, "Number on this face").setFocus()
    keys(window, "".join(f"{number}\n" for number in range(11, 19)) + "\n")
    wait_until(lambda: window.workbench.die.values == tuple(range(11, 19)))
    assert "Roller" in list(every_page(window))
    open_tab(window, "Shapes")
    open_tab(window, "Print")
    wait_until(lambda: "came from a mesh of your own" in " ".join(texts(window)))
