import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from dicelab import Logbook
from tests.fairness.test_luck import log_of, tilted
from tests.gui.test_test_tab import account, answer_of, drop, table_of_dice
from tests.gui.user import (
    Key,
    answering,
    click,
    control,
    notices,
    open_tab,
    pick,
    press,
    wait_for_finding,
    wait_for_jobs,
)
from tests.importing.tabletop.samples import archive, drawn, roll20_roll, roll20_term, said, saved_page


def dropping(window, path, text, answer):
    path.write_text(text, encoding="utf-8")
    open_tab(window, "Test")
    with answering(answer):
        drop(window, path)


def test_a_log_opens_on_its_table_of_luck_which_hides_and_copies(launch, qtbot, tmp_path):
    generator, window = np.random.default_rng(1), launch()
    rolls = {f"<b>Player {at}": tilted(generator, 20, 60) for at in range(39)}
    rolls["Red"] = tilted(generator, 20, 400, -0.7)

    def answer(dialog):
        account(qtbot, dialog)
        headline, table = control(dialog, "Who is the unluckiest"), control(dialog, "Table of luck")
        assert headline.text().startswith("Red is the unluckiest")
        assert headline.text().endswith("That is more than luck.")
        assert table.accessibleDescription().splitlines()[1].endswith("Rolls low")
        click(dialog, "Copy Luck with the d20")
        copied = QGuiApplication.clipboard().image()
        assert copied.height() > copied.width()
        window.workbench.hide_answer(True)
        assert headline.text() == "Who is the unluckiest, and is it more than luck?"
        assert table.accessibleDescription().splitlines()[-1] == "Red, 400, ?, ?, ?, ?"
        click(dialog, "Reveal")
        assert headline.text().startswith("Red is")
        click(dialog, "Dice to add")
        assert not table.isVisible()
        click(dialog, "Add")

    dropping(window, tmp_path / "chat.html", log_of(rolls), answer)
    assert sorted(log.record.n for log in Logbook().logs()) == [60] * 39 + [400]
    wait_for_finding(window, "Red is the unluckiest")


def test_the_table_of_luck_stays_after_add_and_at_the_next_start(launch, qtbot, tmp_path):
    thrown = [("Red", 20, 3), ("Green", 20, 12), ("Red", 20, 9), ("Green", 6, 1), ("", 20, 1)]
    messages = (roll20_roll(roll20_term(size, value), who=who) for who, size, value in thrown)
    page = saved_page({f"-M{at}": message for at, message in enumerate(messages)})
    headline = "Red is the unluckiest, with an average of 6.00 in 2 rolls. Fair dice can do that."

    def answer(dialog):
        account(qtbot, dialog)
        assert control(dialog, "Who is the unluckiest").text() == headline
        click(dialog, "Add")

    window = launch()
    dropping(window, tmp_path / "chat.html", page, answer)
    wait_for_finding(window, headline)
    window.close()
    window = launch(tab="Test")
    wait_for_finding(window, headline)
    click(window, "Copy Luck with the d20")
    assert not QGuiApplication.clipboard().image().isNull()
    press(control(window, "Table of luck"), Key.Key_Down)
    assert control(window, "Logbook").currentText() == "Roll20 d20, Green"
    pick(control(window, "Which dice"), "Roll20 d6")
    assert answer_of(window).startswith("Green rolled an average of 1.00")
    pick(control(window, "Which dice"), "All my dice")
    assert answer_of(window) == "Of 4 dice, none is shown to be biased."
    assert [row[:3] for row in table_of_dice(window)[1][:2]] == [
        ["Roll20 d20, no name given", "1", "1.00 (10.5)"],
        ["Roll20 d6, Green", "1", "1.00 (3.5)"],
    ]


def test_a_log_that_is_largely_unread_asks_first(launch, qtbot, tmp_path):
    page = archive(*[said('<b class="die__total">9</b>')] * 20, said(drawn("d20", ["d20", 4]), by="Red"))

    def answer(dialog):
        account(qtbot, dialog)
        assert "only 1 of its 21 dice" in notices(dialog)
        click(dialog, "Go on with the rolls that were read")
        account(qtbot, dialog)
        assert control(dialog, "Who is the unluckiest").text().startswith("Red rolled an average of 4.00")
        click(dialog, "Cancel")

    dropping(launch(), tmp_path / "chat.html", page, answer)


def test_the_logbooks_table_says_how_many_dice_were_unread(launch, qtbot, tmp_path):
    window, unread = launch(), said('<b class="die__total">9</b>')
    rolls = [said(drawn("d20", ["d20", 4 + at]), by=who) for at, who in enumerate(["Red", "Green"] * 3)]

    def add(dialog):
        account(qtbot, dialog)
        click(dialog, "Add")

    for length in (4, 6):
        dropping(window, tmp_path / "chat.html", archive(unread, unread, *rolls[:length]), add)
        wait_for_jobs(window)
        caption = control(window, "Table of luck").shown.caption
        assert caption.startswith(f"{length} rolls of a d20, without 2 that could not be read.")


def test_the_exported_table_has_a_short_file_name(launch, qtbot, tmp_path):
    def check_name(dialog):
        assert dialog.findChild(QLineEdit, "fileNameEdit").text() == "luck-with-the-d20.png"
        dialog.reject()

    def save(dialog):
        with answering(check_name):
            click(dialog, "Save")
        dialog.reject()

    def answer(dialog):
        account(qtbot, dialog)
        with answering(save):
            click(dialog, "Export Luck with the d20")
        click(dialog, "Cancel")

    dropping(launch(), tmp_path / "chat.html", log_of({"Red": [3, 9], "Green": [12]}), answer)


@pytest.mark.parametrize(
    ("first", "then", "dice"),
    [
        ({}, {}, {"Roll20 d20, Red": 3, "Roll20 d20, Green": 1}),
        ({"Player": "Everyone"}, {}, {"Roll20 d20": 4}),
        ({}, {"Add to": "Roll20 d20, Red"}, {"Roll20 d20, Red": 4, "Roll20 d20, Green": 1}),
    ],
)
def test_a_group_is_added_apart_and_a_longer_log_follows(launch, qtbot, tmp_path, first, then, dice):
    window = launch()
    thrown = (("Red", 3), ("Green", 12), ("Red", 9), ("Red", 5))
    rolls = [said(drawn("d20", ["d20", value]), by=who) for who, value in thrown]
    for length, picks in ((3, first), (4, then)):

        def answer(dialog, picks=picks):
            account(qtbot, dialog)
            assert control(dialog, "Table of luck").isVisible()
            for name, text in picks.items():
                pick(control(dialog, name), text)
                account(qtbot, dialog)
            click(dialog, "Add")

        dropping(window, tmp_path / "chat.html", archive(*rolls[:length]), answer)
    assert {log.name: log.record.n for log in Logbook().logs()} == dice
