"""One switch hides the true chances and the answers in every tab, and Reveal brings them back."""

import re
from dataclasses import replace

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QWidget,
)

from dicelab import Load, get_die, shaved
from dicelab.core.sampling import Sampler
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.export import to_image
from dicelab.figures.page import Page
from dicelab.figures.questions import ANY_QUESTION, Cover, without_answer
from dicelab.figures.rolls import histogram
from dicelab.gui.lessons.open_lesson import OpenLesson
from dicelab.gui.widgets.basics import label
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureView
from dicelab.gui.widgets.tab import Pages, TabPage
from dicelab.gui.widgets.transport import SceneClock
from dicelab.library.rolling import roll
from dicelab.odds.worksheet.settings import Rule
from dicelab.store.lessons import LESSON_FILE
from dicelab.store.settings import Playing, SecondDie
from tests.gui.user import (
    click,
    control,
    every_page,
    export,
    menu_action,
    open_tab,
    pick,
    shortcut,
    texts,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)

D6 = get_die("d6")
SMALL_PAGE = Page(480, 320, 96)
# A single throw is there to be watched, and it may well go another way with a ball inside.
WATCHED = ("One throw", "Result")


def finding(window):
    return control(window, "Finding").text()


def words_of(widget):
    words = [widget.accessibleName(), widget.accessibleDescription(), widget.toolTip(), widget.isEnabled()]
    if isinstance(widget, QLabel | QLineEdit | QAbstractButton):
        words.append(widget.text())
    if isinstance(widget, QAbstractButton):
        words.append(widget.isChecked())
    if isinstance(widget, QComboBox):
        words += [widget.currentText(), *map(widget.itemText, range(widget.count()))]
    if isinstance(widget, QAbstractItemView) and (model := widget.model()) and not hasattr(widget, "item"):
        cells = ((row, column) for row in range(model.rowCount()) for column in range(model.columnCount()))
        words += [model.index(*cell).data() for cell in cells]
    return words


def all_that_shows(window):
    """Every word on the screen, and each figure as it is drawn and as it is exported."""
    seen = []
    for widget in window.findChildren(QWidget):
        names = widget.accessibleName(), widget.parentWidget().accessibleName()
        if not widget.isVisible() or set(names) & set(WATCHED):
            continue
        seen.append(words_of(widget))
        if isinstance(widget, ChartView):
            # Only a chart's view draws more than its figure, such as the marked bar.
            drawn = widget.grab().toImage()
            seen.append([names, hash(bytes(drawn.constBits()))])
        if isinstance(widget, FigureView) and widget.figure:
            for figure in (widget.shown, without_answer(widget.figure_to_export(), widget.question)):
                image = to_image(figure, SMALL_PAGE)
                pixels = hash(bytes(image.constBits()))
                seen.append([names, figure.title, figure.caption, list(figure.table()), pixels])
    for menu in window.findChildren(QMenu):
        if menu.parentWidget().isVisible():
            menu.aboutToShow.emit()
            seen.append([action.text() for action in menu.actions()])
    return sorted(map(str, seen))


def tour(window):
    pages = []
    for title in every_page(window):
        if any(w.isVisible() and w.accessibleName() == "+100" for w in window.findChildren(QAbstractButton)):
            click(window, "Reset")
            click(window, "+100")
        wait_for_jobs(window)
        wait_until(lambda: not any(clock.is_under_way for clock in window.findChildren(SceneClock)))
        pages.append((title, finding(window), all_that_shows(window)))
    return pages


def as_it_opens(_window):
    pass


def compared_in_present(window):
    bench = window.workbench
    bench.roller.change(dice=2, versus=SecondDie())
    bench.unbias.change(method="race")
    bench.shapes.change(mode="Compare", shows_weights=True)
    click(window, "Present")


@pytest.mark.thorough
@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("other", "arrange"),
    [
        (D6.with_weights("1,5,1,1,3,1").named("Loaded for 2"), as_it_opens),
        (D6.with_load(Load(2, 6)), as_it_opens),
        (shaved(D6, 6, 2), as_it_opens),
        (D6.with_weights("9,1,1,2,1,1").named("Heavy one"), compared_in_present),
    ],
)
def test_no_page_tells_two_dice_apart_while_the_answer_is_hidden(launch, monkeypatch, other, arrange):
    def roll_as_if_fair(sampler, odds, seed=None, start=Sampler.__init__):
        """Both dice give the very same rolls, so that they differ only in what is hidden."""
        start(sampler, D6.probabilities if tuple(odds) == bench.die.probabilities else odds, seed)

    window = launch("d6", "Shapes")
    bench = window.workbench
    monkeypatch.setattr(Sampler, "__init__", roll_as_if_fair)
    bench.odds.change(rules=(Rule("die + die"), Rule("die >= 5")))
    for runs in bench.settings.values():
        if isinstance(runs.value, Playing):
            runs.change(kept_seed=7, shows_dice=True)
    arrange(window)
    shortcut(window, "Ctrl+R")
    # The first round builds the pages, and leaves each tab on its last.
    list(every_page(window))
    fair = tour(window)
    bench.choose_die(other)
    wait_until(lambda: not bench.die.is_estimate)
    differences = {
        title: sorted(set(before) ^ set(after))
        for (title, _, before), (_, _, after) in zip(fair, tour(window), strict=True)
        if before != after
    }
    assert not differences, "\n".join(
        f"{title}: {line}" for title in differences for line in differences[title]
    )
    assert [title for title, question, _ in fair if question in ("", ANY_QUESTION)] == []


@pytest.mark.parametrize(
    ("die", "tab", "answer"),
    [
        ("d6", "Shapes", "by symmetry|symmetries takes|· fair"),
        ("prism:sides=5", "Shapes", "(?i)tuned|cannot make it fair"),
        ("d6", "Odds", r"\d%"),
        ("d6", "Test", "(?i)favours|too often|percentage points|show a bias|A fair die gives about"),
    ],
)
def test_the_headline_becomes_a_question_and_reveal_brings_the_answer_back(launch, die, tab, answer):
    window = launch(die, tab)
    wait_until(lambda: re.search(answer, str(texts(window))), lambda: texts(window))
    wait_for_jobs(window)
    before = texts(window)
    assert "The answer is hidden" not in before
    shortcut(window, "Ctrl+R")
    assert finding(window).endswith("?")
    assert "The answer is hidden" in texts(window)
    assert not re.search(answer, str(texts(window)))
    click(window, "Reveal")
    wait_for_jobs(window)
    assert sorted(texts(window)) == sorted(before)


def test_the_rolls_stay_and_a_copy_has_no_answer(launch):
    window = launch(D6.with_weights("1,1,1,1,1,3"), "Roller")
    click(window, "+100")
    wait_for_jobs(window)
    view, series = control(window, "Histogram").view, window.tab.series
    place = view.mapTo(window, view.rect().topLeft()), view.width()
    shortcut(window, "Ctrl+R")
    assert [row[1:4:2] for row in view.shown.table()[1:]] == [(count, "") for count in series.counts]
    assert "With its bias" not in view.shown.series
    assert (view.mapTo(window, view.rect().topLeft()).x(), view.width()) == (place[0].x(), place[1])
    click(window, "Copy Histogram")
    asked = replace(without_answer(histogram(series)), labels_bars=True)
    assert QApplication.clipboard().image() == to_image(asked, Page())


def test_an_export_has_the_answer_only_after_reveal(launch, tmp_path):
    window = launch(D6.with_weights("1,1,1,1,1,3").named("Heavy six"), "Roller")
    shortcut(window, "Ctrl+R")
    export(window, "Histogram", tmp_path / "asked.svg")
    assert not re.search("Heavy six|weights", (tmp_path / "asked.svg").read_text(encoding="utf-8"))
    click(window, "Reveal")
    export(window, "Histogram", tmp_path / "key.svg")
    assert "weights 1 : 1 : 1 : 1 : 1 : 3" in (tmp_path / "key.svg").read_text(encoding="utf-8")


def test_a_loaded_die_shows_no_ball_and_its_proof_waits_for_reveal(launch):
    window = launch(D6.with_load(Load(2, 6)), "Shapes")
    view = window.tab.view
    assert view.shown.ball
    shortcut(window, "Ctrl+R")
    assert (view.shown.ball, view.picture.ball) == (None, None)
    assert view.shown.orientation == pytest.approx(DiePicture(D6).orientation)
    click(window, "Why it is fair")
    assert (view.picture.scene.move, control(window, "Play").isEnabled()) == (None, False)
    click(window, "Reveal")
    assert view.shown.scene.move
    assert control(window, "Play").isEnabled()


def test_a_shaved_die_looks_whole_until_it_is_revealed(launch):
    window = launch(shaved(D6, 6, 3), "Shapes")
    shortcut(window, "Ctrl+R")
    assert window.tab.view.shown.die.shape == D6.shape
    open_tab(window, "Throw")
    view = control(window, "One throw").view
    wait_until(lambda: view.figure)
    assert view.shown.framing.film.body.die.shape == D6.shape
    assert view.shown.framing.value == view.figure.framing.value
    open_tab(window, "Calipers")
    assert control(window, "Across 1–6").text() == ""
    click(window, "Reveal")
    assert control(window, "Across 1–6").text() == "13"


def test_space_still_rolls_after_a_click_on_reveal(launch):
    window = launch("d6", "Roller")
    shortcut(window, "Ctrl+R")
    click(window, "+10")
    click(window, "Reveal")
    shortcut(window.focusWidget(), "Space")
    assert (window.tab.series.n, window.workbench.is_presenting) == (11, False)


def test_simulated_rolls_stay_in_odds_without_the_exact_chances(launch):
    window = launch("d6", "Odds")
    window.workbench.odds.change(rules=(Rule("2d6"),), is_simulated=True)
    view = control(window, "Chart of the odds")
    wait_until(lambda: window.tab.page.rolled and window.tab.page.rolled.name == "2d6")
    shortcut(window, "Ctrl+R")
    assert {row[0] for row in view.shown.table()[1:]} == {"2d6, simulated"}
    assert list(view.shown.series) == ["2d6 (simulated)"]


def test_the_switch_works_in_present_and_is_plain_to_see_at_the_next_start(launch):
    window = launch("d6", "Roller")
    click(window, "Present")
    shortcut(window, "Ctrl+R")
    assert control(window, "Reveal").isVisible()
    window.close()
    window = launch()
    assert "The answer is hidden" in texts(window)
    assert control(window, "Name").text() == "Mystery d6"


def test_a_page_or_a_figure_that_asks_nothing_is_covered(launch):
    window = launch("d6")
    page = TabPage(window.workbench)
    page.arrange(label("It is 42."))
    page.say("It is 42.")
    pages = Pages(window.workbench, "New pages", {"New": page})
    pages.setParent(window)
    pages.show()
    assert "It is 42." in texts(pages)
    shortcut(window, "Ctrl+R")
    assert (texts(pages), pages.finding, pages.question) == ([], "", ANY_QUESTION)
    assert without_answer(replace(histogram(roll("d6", 10)), worksheet=None), "Why?") == Cover("Why?")


def test_the_default_target_tells_nothing_and_is_the_one_that_is_answered(launch):
    window = launch(D6.with_weights("9,1,1,1,1,1"))
    window.workbench.odds.change(rules=(Rule("die"),), shows_target=True)
    shortcut(window, "Ctrl+R")
    open_tab(window, "Odds")
    wait_for_finding(window, "what is the chance of 4 or more?")
    click(window, "Reveal")
    wait_for_finding(window, "the chance of 4 or more is 21.4%")


@pytest.mark.parametrize(("value", "verdict"), [("5", "Right!"), ("2", "Right!"), ("6", "Not quite.")])
def test_a_mystery_die_may_have_the_teachers_own_weights(launch, tmp_path, value, verdict):
    die = D6.with_weights("1,3,1,1,2,1")
    window = launch(die, "Roller")
    click(window, "Mystery die")
    pick(control(window, "Level"), "My own weights")
    assert window.tab.series.n == 0
    click(window, "+100")
    wait_for_jobs(window)
    pick(control(window, "Guess"), "Too many of")
    pick(control(window, "Of the value"), value)
    counts = window.tab.series.counts
    menu_action(window, "Add this as a step")
    LESSON_FILE.write(window.findChild(OpenLesson).lesson, tmp_path / "lesson.json")
    click(window, "End game")
    window.workbench.choose_shape("d20")
    window.findChild(OpenLesson).open(LESSON_FILE.read(tmp_path / "lesson.json"))
    wait_for_jobs(window)
    assert (finding(window), window.tab.series.counts) == ("Is this die fair?", counts)
    click(window, "Forward")
    assert finding(window) == f"{verdict} It was biased. Too likely: 2 (33.3%) and 5 (22.2%)."
