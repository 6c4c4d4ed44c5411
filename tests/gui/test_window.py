import json
import threading

import pytest
import shiboken6
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QScrollArea,
    QSlider,
    QWidget,
)

from dicelab import get_die, save_die
from dicelab.core.errors import DiceError
from dicelab.gui.app import CrashReporter
from dicelab.gui.jobs import Job
from dicelab.gui.tabs import TABS
from dicelab.gui.window import MainWindow
from tests.gui.user import (
    Key,
    choose_die,
    click,
    control,
    dismiss_message,
    every_page,
    naming_file,
    notices,
    open_tab,
    pick,
    press,
    scroll,
    settle,
    shortcut,
    type_into,
)


def test_one_die_in_every_tab_with_undo_and_redo(launch):
    window = launch()
    choose_die(window, "7")
    open_tab(window, "Roller")
    pick(control(window, "Bias"), "Random small flaw")
    click(window, "+10")
    weighted = window.workbench.die
    assert open_tab(window, "Unbias").series.die == weighted
    assert open_tab(window, "Shapes").view.picture.die == weighted
    control(window, "Die in 3D").setFocus()
    shortcut(window, "Ctrl+Z")
    assert window.tab.view.picture.die == get_die("d7").made(size=18)
    shortcut(window, "Ctrl+Shift+Z")
    shortcut(window, "Ctrl+2")
    assert (window.tab.series.die, window.tab.series.n) == (weighted, 10)


def test_a_stray_scroll_does_not_change_the_die(launch):
    window = launch()
    scroll(control(window, "Change die"), -3)
    assert window.workbench.die == get_die("d20").made(size=20)


def test_an_unknown_die_is_explained(launch):
    window = launch()
    choose_die(window, "cueb")
    assert "Did you mean cube?" in notices(window)
    assert window.workbench.die == get_die("d20").made(size=20)


def test_save_and_open(launch, tmp_path):
    window, path = launch("d8", "Roller"), tmp_path / "lucky.json"
    type_into(control(window, "Name"), "Lucky")
    with naming_file(tmp_path / "lucky"):
        shortcut(window, "Ctrl+S")
    pick(control(window, "Bias"), "Random small flaw")
    assert window.windowTitle() == "lucky.json (edited) – dicelab"
    shortcut(window, "Ctrl+S")
    lucky = window.workbench.die
    assert get_die(path) == lucky
    choose_die(window, "d8")
    with naming_file(tmp_path / "other.json"):
        shortcut(window, "Ctrl+S")
    with naming_file(path):
        shortcut(window, "Ctrl+O")
    assert window.workbench.die == lucky


def test_opening_a_newer_file_loses_nothing(launch, tmp_path):
    window, path = launch("d8"), tmp_path / "new.json"
    save_die(get_die("d6"), path)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 7}))
    with naming_file(path):
        shortcut(window, "Ctrl+O")
    assert "newer dicelab" in dismiss_message(window)
    assert window.workbench.die == get_die("d8")


def test_the_session_comes_back(launch):
    die = get_die("d12").with_weights(range(12))
    first = launch(die, "Roller")
    first.set_theme("dark")
    first.close()
    second = launch()
    assert (second.tab.series.die, second.workbench.palette) == (die, first.workbench.palette)


def test_damaged_settings_are_reported(launch, home):
    home.mkdir()
    (home / "settings.json").write_text("{")
    assert "Could not restore the last settings" in notices(launch())


def test_about(launch):
    window = launch()
    shortcut(window, "Alt+H")
    press(window.menuBar().activeAction().menu(), Key.Key_A)
    assert "dicelab 0." in dismiss_message(window)
    assert not window.windowIcon().pixmap(32).isNull()


def test_an_unexpected_exception_is_logged_and_the_window_lives(launch, home, monkeypatch):
    window = launch("d6", "Roller")
    with CrashReporter() as reporter, monkeypatch.context() as patch:
        reporter.report_in(window)
        patch.setattr("dicelab.core.rolling.Roller.advance", lambda *_: 1 / 0)
        click(window, "+1")
        click(window, "+1")
        assert "errors.log" in dismiss_message(window)
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    click(window, "+1")
    assert window.tab.series.n == 1


def test_closing_in_the_middle_of_a_run_stops_it(launch):
    window = launch("d6", "Roller")
    type_into(control(window, "More"), "1e12")
    assert any(thread.name == "dicelab job" for thread in threading.enumerate())
    shortcut(window, "Ctrl+Q")
    assert not any(thread.name == "dicelab job" for thread in threading.enumerate())


def test_a_job_drops_stale_results_and_reports_refusals(launch, qtbot):
    job, seen, gate = Job(launch()), [], threading.Event()

    def slow():
        gate.wait()
        yield "stale"

    def refusing():
        yield "fresh"
        raise DiceError("No.")

    job.progressed.connect(seen.append)
    job.refused.connect(seen.append)
    job.start(slow())
    job.start(refusing())
    gate.set()
    qtbot.waitUntil(lambda: "No." in seen)
    assert seen == ["fresh", "No."]


def is_clipped(widget):
    wraps = widget.wordWrap() if isinstance(widget, QLabel) else widget.hasHeightForWidth()
    if wraps:
        return widget.heightForWidth(widget.width()) > widget.height()
    return widget.sizeHint().width() > widget.width() or widget.sizeHint().height() > widget.height()


def test_help_opens_the_page_for_what_is_in_front(launch):
    window = launch("d6")
    for page, opening in (
        ("Print", "Making"),
        *((t.title,) * 2 for t in TABS[1:]),
    ):
        open_tab(window, page)
        shortcut(window, "F1")
        assert control(window, "Manual").toPlainText().startswith(opening)
    pick(control(window, "Contents"), "How to")
    picture = control(window, "Manual").document().resource(2, "images/how-to-1.png")
    assert picture.width() > 600


@pytest.mark.thorough(every=2)
@pytest.mark.parametrize("die", ["d120", "d2"])
def test_every_page_fits_1100_by_700_and_names_its_controls(launch, die):
    window = launch(die)
    for page in every_page(window):
        assert window.size().toTuple() == (1100, 700)
        for widget in filter(QWidget.isVisible, window.centralWidget().findChildren(QWidget)):
            if isinstance(widget, QLabel | QAbstractButton):
                assert not is_clipped(widget), (page, widget.text())
                assert QRect(widget.parentWidget().rect()).contains(widget.geometry()), (page, widget.text())
            if isinstance(widget, QScrollArea):
                assert widget.widget().width() <= widget.viewport().width(), (page, widget.accessibleName())
            if isinstance(widget, QLabel):
                assert widget.textFormat() == Qt.TextFormat.PlainText
            controls = QAbstractButton | QComboBox | QSlider | QAbstractSpinBox | QAbstractItemView
            if isinstance(widget, controls) and not isinstance(widget, QHeaderView):
                assert widget.accessibleName(), (page, widget)
                has_own_key = widget.objectName() == "key"
                assert has_own_key or widget.focusPolicy() & Qt.FocusPolicy.TabFocus, (
                    page,
                    widget.accessibleName(),
                )


@pytest.mark.parametrize("screen", [QSize(1366, 728), QSize(1093, 582), QSize(1280, 720)])
def test_the_first_window_leaves_room_for_its_title_bar(app, monkeypatch, screen):
    monkeypatch.setattr(QScreen, "availableSize", lambda _screen: screen)
    window = MainWindow()
    window.show()
    settle()
    size = window.size()
    window.close()
    shiboken6.delete(window)
    assert size.width() <= screen.width()
    assert screen.height() - 60 < size.height() <= screen.height() - 40


def test_a_late_change_of_the_die_leaves_what_is_being_typed(launch):
    window = launch("d6")
    chooser = control(window, "Change die")
    type_into(chooser, "d1", Key.Key_2)
    die = window.workbench.die
    window.workbench.edit_die(die, die.named("Late"), "rename")
    press(chooser, Key.Key_0)
    press(chooser, Key.Key_Return)
    assert window.workbench.die.sides == 120
    assert chooser.currentText() == ""
