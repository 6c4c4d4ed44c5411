from dicelab import Logbook
from tests.gui.test_import_targets import import_file
from tests.gui.user import click, control, texts, wait_until


def test_a_die_remembers_that_it_is_numbered_from_zero(launch, tmp_path):
    def add(dialog):
        wait_until(lambda: any("is numbered from 0, so" in text for text in texts(dialog)))
        wait_until(control(dialog, "Add").isEnabled)
        click(dialog, "Add")

    window = launch(tab="Test")
    for name, rolls in (("Blue", "0 1 2 3 4 5 0 5"), ("later", "1 5 5 2")):
        (tmp_path / f"{name}.txt").write_text(rolls.replace(" ", "\n"))
        import_file(window, tmp_path / f"{name}.txt", add)
    assert Logbook().read("Blue").record.values.tolist() == [1, 2, 3, 4, 5, 6, 1, 6, 2, 6, 6, 3]
