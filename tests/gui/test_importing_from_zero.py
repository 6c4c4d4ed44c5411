from dicelab import Logbook
from tests.gui.test_import_targets import import_file
from tests.gui.user import click, control, texts, wait_until


def test_a_die_that_is_numbered_from_zero_shows_and_takes_its_own_numbers(launch, tmp_path):
    def add(dialog):
        wait_until(lambda: f"In order: {rolls}" in texts(dialog))
        wait_until(control(dialog, "Add").isEnabled)
        click(dialog, "Add")

    window = launch(tab="Test")
    for name, rolls in (("Blue", "0 1 2 3 4 5 0 5"), ("later", "1 5 5 2")):
        (tmp_path / f"{name}.txt").write_text(f"Roll {rolls}".replace(" ", "\n"))
        import_file(window, tmp_path / f"{name}.txt", add)
    click(window, "Rolled 0")
    click(window, "Rolled 5")
    assert Logbook().read("Blue").record.values.tolist() == [0, 1, 2, 3, 4, 5, 0, 5, 1, 5, 5, 2, 0, 5]
    assert control(window, "Latest rolls").texts[:3] == ["5", "0", "2"]
    assert {"Rolls of 5", "Rolls of 0", "A fair die gives about 2.5."} <= set(texts(window))
