from dicelab import Logbook
from tests.gui.test_import_targets import import_file
from tests.gui.user import click, control, notices, pick, wait_until
from tests.importing.test_column_roles import BOTH
from tests.importing.test_roll_sheets import lines


def wait_for_account(dialog, words):
    wait_until(lambda: words in control(dialog, "Account").text())


def test_one_click_settles_pairs_of_rolls(launch, tmp_path):
    (tmp_path / "pairs.txt").write_text(lines("{r}{g}."))

    def answer(dialog):
        wait_for_account(dialog, "How should it be read?")
        assert "may be pairs of rolls" in notices(dialog)
        assert not control(dialog, "Add").isEnabled()
        click(dialog, "One digit for each roll")
        wait_for_account(dialog, "48 rolls of a d6")
        click(dialog, "Add")

    import_file(launch(tab="Test"), tmp_path / "pairs.txt", answer)
    assert Logbook().read("pairs").record.values.tolist() == BOTH


def test_a_columns_role_can_be_changed(launch, tmp_path):
    (tmp_path / "diary.csv").write_text("No,Wind,Red,Green\n" + lines("{i},{b},{r},{g}"))

    def answer(dialog):
        wait_for_account(dialog, "of 3 dice")
        assert control(dialog, "Role of No").currentText() == "Ignored"
        pick(control(dialog, "Role of Wind"), "Ignored")
        wait_for_account(dialog, "of 2 dice")
        pick(control(dialog, "Column"), "All, pooled")
        wait_for_account(dialog, "48 rolls of a d6")
        click(dialog, "Add")

    import_file(launch(tab="Test"), tmp_path / "diary.csv", answer)
    assert Logbook().read("diary").record.values.tolist() == BOTH
