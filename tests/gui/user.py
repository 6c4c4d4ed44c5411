"""What a user can do to the window: find a control by its name, click, drag, type and answer dialogs."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
    QWidget,
)

from dicelab.gui.jobs import Job

Key = Qt.Key
LEFT = Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier


def settle():
    for _ in range(3):
        QApplication.processEvents()


def control(parent, name):
    """The one visible control with this accessible name."""
    settle()
    found = [w for w in parent.findChildren(QWidget) if w.accessibleName() == name and w.isVisible()]
    assert len(found) == 1, f"{len(found)} visible controls are called {name!r}"
    return found[0]


def handle_of(slider):
    return QPoint(8 + (slider.width() - 16) * slider.value() // slider.maximum(), slider.height() // 2)


def click_at(widget, point):
    QTest.mouseClick(widget, LEFT, NO_MODIFIER, point)
    settle()


def click(parent, name):
    widget = control(parent, name)
    click_at(
        widget, QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center()
    )


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, NO_MODIFIER, start)
    for step in range(1, 5):
        QTest.mouseMove(widget, start + (end - start) * step / 4)
    QTest.mouseRelease(widget, LEFT, NO_MODIFIER, end)
    settle()


def scroll(widget, notches, at=None):
    centre = QPointF(at or widget.rect().center())
    turn, still = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(centre, centre, QPoint(), turn, Qt.MouseButton.NoButton, NO_MODIFIER, still, False)
    QApplication.sendEvent(widget, event)


def press(widget, *keys):
    for key in keys:
        QTest.keyClick(widget, key)
    settle()


def shortcut(widget, keys):
    # No window manager is there to hand the focus back after a dialog or a list.
    widget.window().windowHandle().requestActivate()
    settle()
    QTest.keySequence(widget, QKeySequence(keys))
    settle()


def type_into(widget, text, finish=Key.Key_Return):
    widget.setFocus()
    editor = widget.findChild(QLineEdit) if isinstance(widget, QComboBox | QAbstractSpinBox) else widget
    editor.selectAll()
    QTest.keyClick(widget, Key.Key_Delete)
    QTest.keyClicks(widget, text)
    press(widget, finish)


def paste_into(widget, text):
    QApplication.clipboard().setText(text)
    widget.setFocus()
    shortcut(widget, "Ctrl+A")
    shortcut(widget, "Ctrl+V")


def pick(combo, text):
    """Open a drop-down list, walk to an entry and take it."""
    click_at(combo, QPoint(combo.width() - 8, combo.height() // 2))
    entries = combo.view()
    press(entries, Key.Key_Home)
    for _ in range(combo.count()):
        if entries.currentIndex().data() == text:
            press(entries, Key.Key_Return)
            return
        press(entries, Key.Key_Down)
    raise AssertionError(f"{text!r} is not in the list")


def open_tab(window, title):
    for bar in window.findChildren(QTabBar):
        for index in range(bar.count()):
            if bar.tabText(index) == title and bar.isVisible():
                click_at(bar, bar.tabRect(index).center())
                return window.tab
    raise AssertionError(f"there is no tab called {title!r}")


def every_page(window):
    """Opens each page of each tab in turn, and yields its title."""

    def titles(bar):
        return [bar.tabText(index) for index in range(bar.count())]

    def pages_in(parent, seen):
        for bar in parent.findChildren(QTabBar):
            if bar.isVisible() and bar not in seen:
                seen.append(bar)
                for index, title in enumerate(titles(bar)):
                    click_at(bar, bar.tabRect(index).center())
                    wait_for_jobs(window)
                    yield title
                    yield from pages_in(window.tab, seen)

    yield from pages_in(control(window, "Tabs").parentWidget(), [])


def choose_die(window, name):
    type_into(control(window, "Change die"), name)


def wait_until(condition, what=""):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, what() if what else "it never came about"
        settle()
        time.sleep(0.015)


def wait_for_jobs(window):
    wait_until(lambda: not any(job.is_running for job in window.findChildren(Job)))
    settle()


def wait_for_finding(window, words):
    wait_until(lambda: words in control(window, "Finding").text(), lambda: control(window, "Finding").text())


def choose_from_menu(parent, name, text):
    """Qt would not return from a click on the button until its menu had closed."""
    top = control(parent, name).menu()
    # Some menus are filled only as they open.
    top.popup(QPoint(50, 50))
    ((menu, action),) = (
        (one, action)
        for one in (top, *top.findChildren(QMenu))
        for action in one.actions()
        if text in action.text().replace("&", "")
    )
    if menu is not top:
        top.hide()
        menu.popup(QPoint(50, 50))
    click_at(menu, menu.actionGeometry(action).center())


def texts(parent):
    settle()
    return [label.text() for label in parent.findChildren(QLabel) if label.isVisible()]


def notices(parent):
    settle()
    return " ".join(label.text() for label in parent.findChildren(QLabel, "notice") if label.isVisible())


def dismiss_message(window):
    """Close the message box that is showing, and return what it said."""
    settle()
    (box,) = (box for box in window.findChildren(QMessageBox) if box.isVisible())
    text = box.text()
    press(box, Key.Key_Escape)
    return text


@contextmanager
def answering(*answers):
    """Give each of the next modal dialogs to an answer, which must close it."""
    waiting, errors, earlier = list(answers), [], QApplication.activeModalWidget()

    def look():
        dialog = QApplication.activeModalWidget()
        if waiting and dialog not in (None, earlier):
            timer.stop()
            try:
                waiting.pop(0)(dialog)
                assert not dialog.isVisible(), "the dialog stayed open"
            except BaseException as error:
                errors.append(error)
                dialog.reject()
            timer.start()

    timer = QTimer(interval=5)
    timer.timeout.connect(look)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
    if errors:
        raise errors[0]
    assert not waiting, "no dialog opened"


def naming_file(path):
    """Pastes the path: typed offscreen, each folder on the way would stay selected."""

    def answer(dialog):
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        press(name, Key.Key_Return)

    return answering(answer)


def export(window, figure, path, **fields):
    def fill_in(dialog):
        for name, text in fields.items():
            if name in ("Format", "Unit"):
                pick(control(dialog, name), text)
            else:
                type_into(control(dialog, name), text, Key.Key_Tab)
        with naming_file(path):
            click(dialog, "Save")

    with answering(fill_in):
        click(window, f"Export {figure}")


def keys(window, text):
    """Typed wherever the focus is."""
    for character in text:
        QTest.keyClick(
            window.focusWidget(), {"\n": Key.Key_Return, "\b": Key.Key_Backspace}.get(character, character)
        )
    settle()


def set_seed(window, seed):
    """In a tab that keeps its seed folded away, that is opened first."""
    folded = (w for w in window.findChildren(QAbstractButton) if w.accessibleName() == "Options")
    if any(opener.isVisible() and not opener.isChecked() for opener in folded):
        click(window, "Options")
    type_into(control(window, "Seed"), seed)


def menu_action(window, text):
    (action,) = (action for action in window.actions() if action.text().replace("&", "") == text)
    action.trigger()
    settle()


def entries_of(menu):
    """The actions of a menu and of its submenus, without those that only open one."""
    submenus = menu.findChildren(QMenu)
    openers = [submenu.menuAction() for submenu in submenus]
    return [action for one in (menu, *submenus) for action in one.actions() if action not in openers]
