from PySide6.QtGui import QGuiApplication

from dicelab import DrawLog, JointDraws
from tests.gui.user import (
    answering,
    choose_from_menu,
    click,
    control,
    notices,
    open_tab,
    paste_into,
    pick,
    texts,
    type_into,
    wait_for_finding,
    wait_until,
)


def test_a_draw_is_shown_copied_logged_and_verified(launch):
    window = launch("d6", "Draw")
    assert not DrawLog().path.exists()
    paste_into(control(window, "Names"), "<b>x\n=1+1")
    click(window, "Draw")
    wait_for_finding(window, "comes first")
    click(window, "Copy as text")
    copied = QGuiApplication.clipboard().text()
    assert copied == DrawLog().latest().text
    assert any("1.67% of the time" in text for text in texts(window))
    with answering(lambda dialog: click(dialog, "Close")):
        click(window, "Full screen")
    open_tab(window, "Log")
    paste_into(control(window, "Receipts"), copied)
    click(window, "Verify")
    wait_for_finding(window, "1 receipt matched")
    DrawLog().path.write_text(DrawLog().path.read_text().replace("=1+1", "=1+2"))
    click(window, "Verify")
    wait_for_finding(window, "✗ Entry 1 is bad")


def test_bad_names_are_refused_and_stay(launch):
    window = launch("d6", "Draw")
    paste_into(control(window, "Names"), "Red\nred")
    click(window, "Draw")
    assert ("Names 1 and 2" in notices(window), DrawLog().path.exists()) == (True, False)


def test_the_pool_survives_a_restart_and_stops(launch):
    window = launch("d6", "Draw")
    type_into(control(window, "Die"), "d6")
    click(window, "Pool die: no number twice")
    pick(control(window, "When empty"), "Stop")
    click(window, "Draw")
    wait_for_finding(window, "comes first")
    window.close()
    window = launch("d6", "Draw")
    assert any("2 of 6 numbers are left" in text and "foreseen" in text for text in texts(window))
    click(window, "Draw")
    wait_until(lambda: "set to stop" in notices(window))
    click(window, "Refill")
    assert DrawLog().pool("d6") == (6, (), "stop")


def test_the_chances_of_a_lottery(launch):
    window = launch("d6", "Draw")
    choose_from_menu(window, "Examples", "lottery")
    wait_until(lambda: any(text.startswith("Exact") for text in texts(window)))
    assert control(window, "The chance of each place").view.figure.texts(0, 1)[0].startswith("13.42%")


def test_a_joint_draw_that_someone_leaves_is_void(launch):
    window = launch("d6", "Draw")
    open_tab(window, "Joint draw")

    def as_red(dialog):
        pick(control(dialog, "I am"), "Red")
        click(dialog, "Start")

    with answering(lambda dialog: click(dialog, "Next"), as_red):
        click(window, "Start a draw")
    assert not control(window, "Reveal, and copy").isEnabled()
    QGuiApplication.clipboard().setText("hello")
    click(window, "Paste from the chat")
    assert "no commitment or reveal" in notices(window)
    with answering(lambda dialog: click(dialog, "Record as void")):
        click(window, "Record as void")
    wait_for_finding(window, "void: no commitment came from Green, Blue and Yellow")
    assert JointDraws().get().is_void
