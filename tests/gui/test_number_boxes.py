"""A number that a box cannot hold is refused aloud, and never becomes another."""

import pytest
import shiboken6
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QDialog, QDoubleSpinBox

from dicelab.gui.widgets.basics import button, column, number_box, whole_box
from tests.gui.user import Key, control, notices, settle, type_into, wait_until


@pytest.fixture
def dialog(launch):
    made = QDialog(launch("d6"))
    length = QDoubleSpinBox(decimals=1, minimum=1, maximum=8, value=2, suffix=" mm")
    made.length, made.count = number_box(length, "Length", ""), whole_box("Count", "", 0, 5000, 2, "× ")
    made.setLayout(column(made.length, made.count, button("Save", "", made.accept)))
    made.show()
    made.activateWindow()
    settle()
    yield made
    made.close()


@pytest.mark.parametrize("finish", [Key.Key_Return, Key.Key_Tab])
def test_what_does_not_fit_is_refused_as_a_whole(dialog, finish):
    for box, texts in (
        (dialog.length, ("40", "0.5", "-5", "2.55", "1e1")),
        (dialog.count, ("50000", "2.5", "1,5", "-3", "1d6")),
    ):
        for text in texts:
            type_into(box, text, finish)
            assert (box.value(), float(box.cleanText()), dialog.isVisible()) == (2, 2, True)
            assert f"“{text}” is not taken. {box.accessibleName()} is a" in notices(dialog)
    assert "from 1 to 8" in notices(dialog)


def test_a_good_number_is_taken_and_ends_the_refusal(dialog):
    type_into(dialog.length, "40")
    type_into(dialog.length, "7.5", Key.Key_Tab)
    type_into(dialog.count, "1,500", Key.Key_Tab)
    assert (dialog.length.text(), dialog.count.value(), notices(dialog)) == ("7.5 mm", 1500, "")


def test_the_refusal_shows_before_the_number_is_finished(dialog):
    dialog.length.selectAll()
    QTest.keyClicks(dialog.length, "40")
    assert dialog.length.text() == "40 mm"
    assert "“40” is not taken" in notices(dialog)


@pytest.mark.parametrize("tab", ["Shapes", "Roller", "Unbias", "Odds", "Test", "Throw", "Sets", "Draw"])
def test_every_box_of_the_window_is_guarded(launch, tab):
    window = launch("prism", tab)
    unguarded = [
        box.accessibleName()
        for box in window.findChildren(QAbstractSpinBox)
        if not any(type(child).__name__ == "_NumberGuard" for child in box.children())
    ]
    assert not unguarded


def test_a_dialog_can_be_deleted_while_its_box_has_the_focus(launch):
    dialog = QDialog(launch("d6"))
    dialog.setLayout(column(whole_box("Players", "", 1, 9, 3)))
    dialog.show()
    wait_until(control(dialog, "Players").hasFocus)
    dialog.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not shiboken6.isValid(dialog)
