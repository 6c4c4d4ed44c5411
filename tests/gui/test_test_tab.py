import subprocess
import sys
import time
import warnings

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressBar, QPushButton

from dicelab import Logbook, Record, get_die, read_rolls
from tests.gui.user import (
    LEFT,
    NO_MODIFIER,
    Key,
    answering,
    choose_from_menu,
    click,
    click_at,
    control,
    keys,
    naming_file,
    notices,
    open_tab,
    pick,
    press,
    settle,
    shortcut,
    texts,
    type_into,
    wait_for_jobs,
)
from tests.importing.tabletop.samples import roll20_roll, roll20_term, saved_page
from tests.store.logbook.test_logbook import sql


def saved(name="Blue"):
    return Logbook().read(name).record.values.tolist()


def answer_of(window):
    return control(window, "Finding").text()


def finding(window):
    return control(window, "Aside").text()


def table_of_dice(window):
    open_tab(window, "All my dice")
    wait_for_jobs(window)
    table = control(window, "Table of luck")
    return table, [list(row) for row in table.shown.texts]


@pytest.fixture
def with_log(launch):
    def with_log(die="d6", rolls=()):
        book = Logbook()
        log = book.create(get_die(die).named("Blue"))
        if rolls:
            book.add_values(log, rolls)
        window = launch(tab="Test")
        control(window, "Type a roll").setFocus()
        return window

    return with_log


def test_it_opens_on_a_credited_example_that_can_become_the_current_die(launch, home):
    window = launch(tab="Test")
    assert answer_of(window).startswith("Favours the 4: in 500 rolls, 4 comes up")
    assert "Tally…" not in [one.text() for one in window.findChildren(QPushButton) if one.isVisible()]
    pick(control(window, "Logbook"), "Example: Wolf's white die")
    assert "Thrown by Rudolf Wolf." in texts(window)
    click(window, "Use this die")
    die = window.workbench.die
    assert (float(die.probabilities[5]), die.measured_rolls) == (
        pytest.approx(3932 / 20_000, abs=1e-3),
        20_000,
    )
    assert "weights estimated from its rolls" in notices(window)
    assert not (home / "logbook.sqlite").exists()


def test_a_new_d10_takes_one_key_a_roll(launch):
    window = launch(tab="Test")

    def answer(dialog):
        click(dialog, "Create")
        assert "needs a name" in notices(dialog)
        type_into(control(dialog, "Name"), "<b>Blue", Key.Key_Tab)
        pick(control(dialog, "Die"), "d10")
        click(dialog, "Create")

    with answering(answer):
        click(window, "New die")
    keys(window, "3071")
    assert saved("<b>Blue") == [3, 10, 7, 1]
    assert "4 rolls saved" in texts(window)


def test_a_d20_takes_enter_and_buttons_and_refuses_the_impossible(with_log):
    window = with_log("d20")
    keys(window, "17\n21\n19\b2\n")
    click(window, "Rolled 20")
    assert saved() == [17, 12, 20]
    assert "One entry was left out, after roll 1. This die cannot show “21”" in notices(window)
    assert control(window, "Latest rolls").texts == ["20", "12", "17"]


def test_undo_and_redo_are_about_the_rolls(with_log):
    window = with_log()
    window.workbench.choose_shape("d8")
    keys(window, "1234\b")
    shortcut(window.focusWidget(), "Ctrl+Z")
    assert (saved(), window.workbench.die.sides) == ([1, 2], 8)
    click(window, "Redo entry")
    keys(window, "6")
    assert saved() == [1, 2, 3, 6]
    assert not control(window, "Redo entry").isEnabled()
    shown = [one.text() for one in window.findChildren(QPushButton) if one.isVisible()]
    assert (shown.count("Undo"), shown.count("Redo")) == (1, 1)
    open_tab(window, "Odds")
    click(window, "Undo")
    assert (saved(), window.workbench.die.sides != 8) == ([1, 2, 3, 6], True)


def test_correcting_and_deleting_past_rolls(with_log):
    window = with_log(rolls=[1, 2, 3, 4])

    def answer(dialog):
        table = control(dialog, "Rolls")
        for typed in ("9", "6"):
            click_at(table.viewport(), table.visualRect(table.model().index(0, 1)).center())
            QTest.keyClick(table, typed)
            press(dialog.focusWidget(), Key.Key_Return)
            assert ("cannot show" in notices(dialog)) == (typed == "9")
        press(table, Key.Key_Right)
        click(dialog, "Delete roll")
        assert saved() == [1, 6, 4]
        click(dialog, "Remove batch")
        assert saved() == []
        click(dialog, "Undo")
        click(dialog, "Close")

    with answering(answer):
        click(window, "All rolls")
    assert saved() == [1, 6, 4]


@pytest.mark.parametrize("tabs", [0, 1, 2], ids=["in the last count", "on Add", "on Cancel"])
def test_typing_a_tally_and_changing_the_tolerance(with_log, tabs):
    window = with_log("d2")

    def answer(dialog):
        keys(dialog, "4933\t5067" + "\t" * tabs)
        assert dialog.focusWidget().accessibleName() == ["Count of 2", "Add", "Cancel"][tabs]
        keys(dialog, "\n")

    with answering(answer):
        click(window, "Tally")
    assert answer_of(window).startswith("Fine for play: 10,000 rolls")
    open_tab(window, "Faces")
    assert finding(window).startswith("Fair within 10% after 10,000 rolls")
    type_into(control(window, "Tolerance"), "2")
    assert finding(window).startswith("So far, no value is off by more than")


def account(qtbot, dialog):
    qtbot.waitUntil(lambda: control(dialog, "Account").text() != "Reading…")
    return control(dialog, "Account").text()


def test_pasting_shows_a_preview_and_asks_about_a_repeat(with_log, qtbot):
    window = with_log()
    QGuiApplication.clipboard().setText("3, 1, 6, 6, 2, " * 5)
    for is_repeat in (False, True):

        def answer(dialog, is_repeat=is_repeat):
            assert account(qtbot, dialog) == "Read 25 rolls of a d6."
            assert ("already has these 25 rolls" in notices(dialog)) == is_repeat
            assert control(dialog, "Add").isEnabled() != is_repeat
            click(dialog, "Cancel" if is_repeat else "Add")

        with answering(answer):
            shortcut(window.focusWidget(), "Ctrl+V")
    assert saved() == [3, 1, 6, 6, 2] * 5


def test_a_chat_log_comes_in_as_several_dice_and_again_as_only_its_new_rolls(
    with_log, qtbot, tmp_path, picture
):
    window = with_log("d20", [5])
    rolls = np.random.default_rng(1).integers(1, 21, (3, 400)).tolist()
    messages = [
        roll20_roll(roll20_term(20, *own), who=who)
        for own, who in zip(rolls, ("Red", "Green", "Red"), strict=True)
    ]
    messages.insert(0, roll20_roll(roll20_term(6, 1, 2, 6), who="Red"))
    for length, new in ((3, ["400", "3", "400"]), (4, ["400", "0", "0"])):
        path = tmp_path / f"chat ({length}).html"
        path.write_text(saved_page({f"-M{at}": message for at, message in enumerate(messages[:length])}))

        def answer(dialog, new=new):
            assert account(qtbot, dialog).endswith("rolls from a saved Roll20 page.")
            pick(control(dialog, "Player"), "Everyone")
            account(qtbot, dialog)
            assert len(control(dialog, "The dice in it").rows) == 2
            pick(control(dialog, "Player"), "Each player apart")
            account(qtbot, dialog)
            assert [row[-1] for row in control(dialog, "The dice in it").rows] == new
            picture(dialog, "tabletop")
            click(dialog, "Add")

        with answering(answer):
            drop(window, path)
    assert (saved(), saved("Roll20 d20, Red")) == ([5], rolls[0] + rolls[2])
    assert {row[0]: row[1] for row in table_of_dice(window)[1]} == {"Red": "800", "Green": "400"}


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        # The newest Qt deprecates the only kind of point that older ones take.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            event = kind(QPoint(500, 300), Qt.DropAction.CopyAction, data, LEFT, NO_MODIFIER)
        QApplication.sendEvent(window.tab, event)
    settle()


def test_cancel_stops_the_reading_of_a_log(launch, qtbot, tmp_path, monkeypatch):
    ends = []

    def endless(_text, watch):
        try:
            while True:
                watch(0.5)
                time.sleep(0.01)
        finally:
            ends.append(True)

    monkeypatch.setattr("dicelab.importing.rolls.read_log", endless)
    (tmp_path / "chat.html").write_text("<html>")

    def answer(dialog):
        qtbot.waitUntil(lambda: any(bar.value() == 50 for bar in dialog.findChildren(QProgressBar)))
        click(dialog, "Cancel")

    window = launch(tab="Test")
    with answering(answer):
        drop(window, tmp_path / "chat.html")
    qtbot.waitUntil(lambda: ends == [True])


def test_a_dropped_file_of_two_dice_offers_both_or_one(launch, qtbot, tmp_path):
    window = launch(tab="Test")
    (tmp_path / "Shop.csv").write_text("Shop die,Filed die\n1,5\n3,2\n3,6\n1,5\n4,1\n")

    def answer(dialog):
        assert account(qtbot, dialog) == "Read 10 rolls of 2 dice."
        assert [row[0] for row in control(dialog, "The dice in it").rows] == [
            "Shop Shop die",
            "Shop Filed die",
        ]
        pick(control(dialog, "Column"), "Filed die")
        pick(control(dialog, "Die"), "d8")
        assert account(qtbot, dialog) == "Read 5 rolls of a d8 from column “Filed die”."
        click(dialog, "Add")

    with answering(answer):
        drop(window, tmp_path / "Shop.csv")
    assert saved("Shop") == [5, 2, 6, 5, 1]


def test_after_an_import_the_answer_is_about_the_die_that_matters(launch, qtbot, tmp_path):
    window = launch(tab="Test")
    (tmp_path / "Shop.csv").write_text("Face,Plain,Filed\n1,20,9\n2,21,9\n3,19,9\n4,20,90\n")
    (tmp_path / "Red.txt").write_text("Roll\n" + "\n".join("354162253"))

    def add(dialog):
        account(qtbot, dialog)
        click(dialog, "Add")

    with answering(add):
        drop(window, tmp_path / "Shop.csv")
    wait_for_jobs(window)
    assert answer_of(window) == "Of 2 dice, 1 is shown to be biased: Shop Filed."
    assert control(window, "Logbook").currentText() == "Shop Filed"
    with answering(add):
        drop(window, tmp_path / "Red.txt")
    assert answer_of(window).startswith("Nothing suspicious so far")


def test_deleting_a_die_can_be_undone_now_or_later(with_log):
    window = with_log(rolls=[1, 2])
    choose_from_menu(window, "More", "Delete")
    assert Logbook().logs() == []
    click(window, "Undo the deletion")
    choose_from_menu(window, "More", "Delete")
    choose_from_menu(window, "More", "Restore “Blue”")
    assert "2 rolls saved" in texts(window)


def test_two_windows_share_a_die(with_log, launch, qtbot):
    first = with_log()
    second = launch(tab="Test")
    click(first, "Rolled 1")
    click(second, "Rolled 2")
    assert saved() == [1, 2]
    qtbot.waitUntil(lambda: "2 rolls saved" in texts(first))
    assert "Another window" in notices(first)


def test_a_roll_that_cannot_be_saved_is_not_shown_as_entered(with_log, home):
    window = with_log(rolls=[1])
    with (home / "logbook.sqlite").open("r+b") as file:
        file.seek(18)
        file.write(b"\3")
    keys(window, "5")
    assert "read-only" in notices(window)
    assert control(window, "Latest rolls").texts == ["1"]


def carry_the_rest(window):
    click(window, "Carry the rest into a new logbook")
    wait_for_jobs(window)
    return notices(window)


def test_a_file_that_is_no_logbook_is_set_aside(launch, home):
    home.mkdir()
    (home / "logbook.sqlite").write_text("not a database" * 99)
    window = launch(tab="Test")
    assert "is damaged" in notices(window)
    assert answer_of(window).startswith("Favours the 4")
    assert "the new logbook is empty" in carry_the_rest(window)
    assert [path.read_text() for path in home.glob("logbook-damaged-*")] == ["not a database" * 99]


@pytest.fixture
def damaged_blue(home):
    """Red is sound, and the last to have been used."""
    book = Logbook()
    blue = book.add_values(book.create(get_die("d6").named("Blue")), [3, 1])
    book.add_values(book.add_values(blue, [4]), [5])
    book.add_values(book.create(get_die("d6").named("Red")), [2])
    sql(home / "logbook.sqlite", "UPDATE entries SET data = x'02' WHERE id = 2")


def test_damage_is_named_and_the_rest_is_carried_over(launch, damaged_blue, home):
    window = launch(tab="Test")
    pick(control(window, "Logbook"), "Blue")
    assert notices(window).count("the 2nd entry of “Blue” (changed; it looks like one roll)") == 1
    assert control(window, "Logbook").currentText() == "Red"
    keys(window, "6")
    assert saved("Red") == [2, 6]

    before = (home / "logbook.sqlite").read_bytes()
    said = carry_the_rest(window)
    assert "Carried into a new logbook: “Blue” with 3 rolls and “Red” with 2 rolls." in said
    assert "Left out: the 2nd entry of “Blue”" in said
    assert "is damaged" not in said
    assert [path.read_bytes() for path in home.glob("logbook-damaged-*")] == [before]

    pick(control(window, "Logbook"), "Blue")
    keys(window, "6")
    assert saved() == [3, 1, 5, 6]
    click(window, "Close")
    assert notices(window) == ""


def test_the_table_of_dice_names_a_damaged_one(launch, damaged_blue):
    window = launch(tab="Test")
    assert [row[:2] for row in table_of_dice(window)[1]] == [["Red", "1"]]
    assert any("Damaged, and so left out: Blue." in text for text in texts(window))
    pick(control(window, "Logbook"), "Blue")
    assert "Carried into a new logbook" in carry_the_rest(window)


def test_damage_under_an_open_window_refuses_the_roll_and_makes_the_offer(with_log, home):
    window = with_log(rolls=[1])
    sql(home / "logbook.sqlite", "UPDATE dice SET name = 'Glue'")
    keys(window, "5")
    assert "One entry was left out, after roll 1" in notices(window)
    assert "Nothing was left out." in carry_the_rest(window)
    keys(window, "5")
    assert saved() == [1, 5]


KILLED_WINDOW = """
import os, signal
from PySide6.QtWidgets import QApplication
from dicelab.gui.window import MainWindow
from tests.gui.user import choose_from_menu
from tests.gui.user import click, control, open_tab
app, window = QApplication([]), MainWindow()
window.show()
open_tab(window, "Test")
for value in (4, 2, 6):
    click(window, f"Rolled {value}")
print(*reversed(control(window, "Latest rolls").texts), flush=True)
os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
"""


@pytest.mark.thorough
def test_killing_a_real_window_loses_no_roll_that_it_showed(pytestconfig):
    Logbook().create(get_die("d6").named("Blue"))
    done = subprocess.run(
        [sys.executable, "-c", KILLED_WINDOW], capture_output=True, text=True, cwd=pytestconfig.rootpath
    )
    assert done.returncode != 0
    assert list(map(int, done.stdout.split())) == saved() == [4, 2, 6]


def test_the_classical_tests_and_the_objection_to_the_order(with_log, qtbot):
    window = with_log("d20", list(range(1, 21)) * 10)
    qtbot.waitUntil(lambda: "Not independent throws" in control(window, "Finding").text())
    assert {"Rolls of 20", "Rolls of 1", "A fair die gives about 10."} <= set(texts(window))
    open_tab(window, "Evidence")
    assert "suspicious" not in texts(window)
    click(window, "Classical tests")
    assert "suspicious" in texts(window)
    assert not any("degrees of freedom" in text for text in texts(window))
    click(window, "Work out χ²")
    qtbot.waitUntil(lambda: "χ² = 0 with 19 degrees of freedom, p > 0.99." in texts(window))


@pytest.mark.parametrize(
    ("die", "rolls"), [("d2", []), ("d4", [1]), ("d120", list(range(1, 121)) * 6), ("coin", [1] * 50)]
)
def test_every_page_draws(with_log, qtbot, die, rolls):
    window = with_log(die, rolls)
    assert not window.grab().isNull()
    open_tab(window, "Evidence")
    qtbot.waitUntil(lambda: control(window, "Evidence of bias").view.figure is not None)
    assert control(window, "Evidence of bias").view.figure.table()[-1][0] == len(rolls)
    open_tab(window, "Faces")
    chart = control(window, "Each value's share").view.figure
    assert not rolls or max(row[4] for row in chart.table()[1:]) <= chart.y.high
    assert not window.grab().isNull()
    assert table_of_dice(window)[1][0][:2] == ["Blue", str(len(rolls))]


def test_it_leads_with_what_matters_in_play(with_log):
    window = with_log("d20", sorted(list(range(1, 21)) * 8))
    assert answer_of(window) == "Nothing suspicious so far: luck can explain what came up in 160 rolls."
    assert "within 11 percentage points of fair, which is less than a +3." in finding(window)
    assert [row[1] for row in control(window, "The rolls").view.figure.table()[1:]] == [8] * 20
    assert finding(window).endswith("Done: 160 of 2,800.")
    open_tab(window, "Faces")
    assert finding(window).startswith("So far, no value")


def test_a_name_tells_the_kind_of_a_new_die_and_the_header_follows_it(launch):
    window = launch("d6", "Test")
    with answering(lambda dialog: type_into(control(dialog, "Name"), "Blue d20")):
        click(window, "New die")
    keys(window, "14\n")
    assert saved("Blue d20") == [14]
    assert control(window, "Name").text() == "Blue d20"
    name = control(window, "Name")
    for title in ("Sets", "Draw"):
        open_tab(window, title)
        assert not name.isVisible()
        assert not any("other tabs" in text for text in texts(window))
    open_tab(window, "Odds")
    assert (name.isVisible(), name.text()) == (True, "d6")


def test_a_class_in_one_table_and_one_dot_plot(launch):
    book = Logbook()
    for number, sixes in ((10, 8), (2, 10), (1, 12), (3, 15)):
        book.create(
            get_die("d6").named(f"Table {number}"), Record("d6", tally=[10] * 4 + [20 - sixes, sixes])
        )
    book.create(get_die("d20").named("Worn"), Record("d20", tally=[100] * 19 + [400]))
    window = launch(tab="Test")
    table, rows = table_of_dice(window)
    assert [row[0] for row in rows] == ["Table 10", "Table 2", "Table 1", "Table 3", "Worn"]
    assert rows[-1][1:] == ["2,300", "11.74 (10.5)", "400 (115)", "100 (115)", "Favours the 20"]
    assert answer_of(window) == "Of 5 dice, 1 is shown to be biased: Worn."
    click_at(table, table.lines()["Table 3"].center().toPoint())
    assert control(window, "Logbook").currentText() == "Table 3"
    plotted = control(window, "4 d6, with 60 rolls each").view.figure.table()
    assert {row[0]: row[1] for row in plotted[1:]} == {
        "Table 1": 12,
        "Table 2": 10,
        "Table 3": 15,
        "Table 10": 8,
    }
    press(table, Key.Key_Return)
    assert answer_of(window).startswith("Nothing suspicious so far")


def test_saving_the_report_and_the_rolls(with_log, tmp_path):
    window = with_log(rolls=[3, 1, 4])
    for entry, name in (("Report", "report.pdf"), ("Rolls", "rolls.csv")):
        with naming_file(tmp_path / name):
            choose_from_menu(window, "Save", entry)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert read_rolls(tmp_path / "rolls.csv", get_die("d6")).record.values.tolist() == [3, 1, 4]


def test_the_faces_that_the_verdict_names_are_outlined_on_the_flat_die(launch):
    window = launch(tab="Test")
    assert "4 comes up 58% too often and 7 is" in answer_of(window)
    open_tab(window, "Faces")
    assert control(window, "The die laid flat").figure.outlined == {4, 7}


def test_a_new_die_leaves_the_table_of_all_dice(launch):
    window = launch("d6", "Test")
    open_tab(window, "All my dice")
    with answering(lambda dialog: type_into(control(dialog, "Name"), "Blue d20")):
        click(window, "New die")
    assert control(window, "The rolls").isVisible()
