from pathlib import Path

import pytest
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QLineEdit

from dicelab import Logbook
from tests.gui.test_import_targets import import_file
from tests.gui.test_test_tab import drop
from tests.gui.user import answering, click, control, pick, texts, wait_until
from tests.importing.tabletop.worlds import message, write_world


def add_reds(dialog):
    wait_until(control(dialog, "Add").isEnabled)
    pick(control(dialog, "Player"), "Red")
    wait_until(lambda: any("2 rolls" in text and "a Foundry world" in text for text in texts(dialog)))
    click(dialog, "Add")


def world_in(folder):
    return write_world(folder / "w", [[message(0, 4), message(1, 20, "u2")]], [message(2, 9)], u1="Red")


def test_a_dropped_world_is_read(launch, tmp_path):
    window = launch(tab="Test")
    with answering(add_reds):
        drop(window, world_in(tmp_path))
        wait_until(Logbook().logs)
    assert [log.record.values.tolist() for log in Logbook().logs()] == [[4, 9]]


def test_a_world_is_chosen_as_a_folder_where_foundry_keeps_it(launch, tmp_path, monkeypatch):
    world = world_in(tmp_path / "FoundryVTT/Data/worlds")
    monkeypatch.setattr(QStandardPaths, "locate", lambda _place, name, _kind: str(tmp_path / name))
    window = launch(tab="Test")

    def choose(dialog):
        assert Path(dialog.directory().path()) == world.parent
        dialog.findChild(QLineEdit, "fileNameEdit").setText(world.name)
        dialog.accept()

    with answering(choose, add_reds):
        click(window, "Foundry")
    assert [log.record.values.tolist() for log in Logbook().logs()] == [[4, 9]]


def test_a_file_of_a_world_can_be_chosen(launch, tmp_path):
    import_file(launch(tab="Test"), world_in(tmp_path) / "world.json", add_reds)
    assert [log.record.values.tolist() for log in Logbook().logs()] == [[4, 9]]


@pytest.mark.parametrize("part", ["world.json", "data/messages/CURRENT"])
def test_the_next_file_dialog_does_not_open_in_the_world(launch, tmp_path, part):
    window = launch(tab="Test")
    import_file(window, world_in(tmp_path) / part, add_reds)
    opened = []

    def look(dialog):
        opened.append(Path(dialog.directory().path()))
        dialog.reject()

    with answering(look):
        click(window, "Import")
    assert opened == [tmp_path]
