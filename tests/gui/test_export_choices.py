"""The export dialog keeps the user's choices, and a tray exports every roll."""

import csv
from collections import Counter

import pytest
from PySide6.QtGui import QImage

from dicelab import get_die, read_rolls
from dicelab.store.tables import RollTable, Thrown
from tests.figures.test_every_figure import pixels
from tests.gui.test_figures_in_window import words_in
from tests.gui.user import (
    Key,
    answering,
    click,
    control,
    menu_action,
    naming_file,
    notices,
    open_tab,
    pick,
    shortcut,
    type_into,
    wait_for_jobs,
    wait_until,
)

CSV = "CSV table of every roll"


@pytest.fixture
def window(launch):
    window = launch(get_die("d6").with_weights("1,1,1,1,1,2"))
    open_tab(window, "Roller")
    click(window, "+100")
    return window


def export(window, card, path, fill_in=lambda _dialog: None):
    def answer(dialog):
        fill_in(dialog)
        with naming_file(path):
            click(dialog, "Save")
        wait_until(lambda: not dialog.isVisible())

    with answering(answer):
        click(window, f"Export {card}")


def seen_in(window, card, look):
    seen = []

    def answer(dialog):
        seen.append(look(dialog))
        click(dialog, "Cancel")

    with answering(answer):
        click(window, f"Export {card}")
    return seen[0]


def choices(dialog):
    lists = (control(dialog, name).currentText() for name in ("Format", "Size", "Colours"))
    return (*lists, control(dialog, "Hide the answer").isChecked())


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_hiding_the_answer_keeps_what_was_typed(window, tmp_path):
    def fill_in(dialog):
        for name, text in {"Title": "Class 8b", "Across": "Face", "Name of Observed": "Ours"}.items():
            type_into(control(dialog, name), text, Key.Key_Tab)
        click(dialog, "Show Usual range if fair")
        for _ in range(3):
            click(dialog, "Hide the answer")

    export(window, "Histogram", tmp_path / "sheet.pdf", fill_in)
    letters = words_in(tmp_path / "sheet.pdf")[0].replace(" ", "")
    assert letters.startswith("Class8b100rollsOurs")
    assert "Face" in letters
    assert not any(clue in letters for clue in ("weights", "bias", "Usualrange"))
    assert seen_in(window, "Histogram", lambda dialog: control(dialog, "Title").text()) == "Class 8b"
    window.workbench.choose_die(get_die("d8"))
    assert seen_in(window, "Histogram", lambda dialog: control(dialog, "Title").text()) == "Is this die fair?"


def test_a_title_that_was_not_typed_follows_the_hiding(window):
    def titles(dialog):
        for _ in range(2):
            click(dialog, "Hide the answer")
            yield control(dialog, "Title").text()

    asked, whole = seen_in(window, "Histogram", lambda dialog: list(titles(dialog)))
    assert (asked, whole.partition(":")[0]) == ("Is this die fair?", "Weighted d6")


def test_the_next_export_of_any_figure_has_the_same_choices(window, launch, tmp_path):
    def fill_in(dialog):
        pick(control(dialog, "Format"), "PDF document")
        pick(control(dialog, "Size"), "Slide")
        pick(control(dialog, "Colours"), "Black and white")
        click(dialog, "Hide the answer")

    export(window, "Histogram", tmp_path / "first.pdf", fill_in)
    kept = ("PDF document", "Slide", "Black and white", True)
    assert seen_in(window, "Long run", choices) == kept
    window.close()
    window = launch()
    assert seen_in(window, "Histogram", choices) == kept
    export(window, "Histogram", tmp_path / "second.png")
    image = pixels(QImage(str(tmp_path / "second.png")))
    assert image.shape[:2] == (1080, 1920)
    assert (image[..., 0] == image[..., 2]).all()
    assert seen_in(window, "Long run", choices)[0] == "PNG image"


def test_a_cancelled_export_chooses_nothing(window):
    usual = seen_in(window, "Histogram", choices)
    seen_in(window, "Histogram", lambda dialog: pick(control(dialog, "Colours"), "Dark"))
    assert seen_in(window, "Histogram", choices) == usual == ("PNG image", "Worksheet", "Light", False)


def test_while_the_window_hides_the_answer_so_does_every_export(window, tmp_path):
    shortcut(window, "Ctrl+R")
    assert not seen_in(window, "Histogram", lambda dialog: control(dialog, "Hide the answer").isEnabled())
    for card in ("Histogram", "Long run", "Tray"):
        export(window, card, path := tmp_path / f"{card}.pdf")
        assert not any(clue in words_in(path)[0].lower() for clue in ("weight", "bias"))
    shortcut(window, "Ctrl+R")
    assert not seen_in(window, "Histogram", choices)[-1]


@pytest.mark.parametrize("more", [0, 20_000])
def test_the_tray_exports_every_roll(window, tmp_path, more):
    window.workbench.roll_wanted.emit(more)
    export(window, "Tray", tmp_path / "rolls.csv", lambda dialog: pick(control(dialog, "Format"), CSV))
    record, series = read_rolls(tmp_path / "rolls.csv").record, window.tab.series
    assert record.n == 100 + more
    assert record.values.tolist() == series.rolls.tolist()


def test_the_file_menu_saves_every_roll_under_a_true_name(window, tmp_path):
    window.workbench.folder = str(tmp_path)

    def save(dialog):
        with answering(lambda files: files.accept()):
            click(dialog, "Save")

    with answering(save):
        menu_action(window, "Save every roll…")
    assert len(rows_in(tmp_path / "weighted-d6-every-roll.csv")) == 100


def test_a_hidden_die_exports_its_true_rolls_and_no_name(window, tmp_path):
    shortcut(window, "Ctrl+R")
    export(window, "Tray", tmp_path / "rolls.csv", lambda dialog: pick(control(dialog, "Format"), CSV))
    assert list(rows_in(tmp_path / "rolls.csv")[0]) == ["roll", "result (d6)"]
    shortcut(window, "Ctrl+R")
    assert read_rolls(tmp_path / "rolls.csv").record.counts == window.tab.series.counts


def test_too_long_a_run_is_refused_before_it_is_saved(window):
    window.workbench.roll_wanted.emit(1_000_000)
    wait_for_jobs(window)

    def look(dialog):
        pick(control(dialog, "Format"), CSV)
        return control(dialog, "Save").isEnabled(), notices(dialog)

    can_save, notice = seen_in(window, "Tray", look)
    assert not can_save
    assert "1,000,000 rows" in notice


def test_a_duel_exports_both_players_rolls(window, tmp_path):
    open_tab(window, "Sets")
    page = window.tab.pages.turn_to("Play")
    click(window, "+100")
    export(window, "Tray", tmp_path / "duel.csv", lambda dialog: pick(control(dialog, "Format"), CSV))
    rows = rows_in(tmp_path / "duel.csv")
    yours, mine = ([int(row["result"]) for row in rows[seat::2]] for seat in (0, 1))
    ends = Counter((a < b) - (a > b) for a, b in zip(yours, mine, strict=True))
    assert [row[1] for row in page.chart.view.figure.table()[1:]] == [
        ends[end] for end in (-1, 0, 1) if ends[end]
    ]
    assert len(yours) == 100


def test_a_handout_is_printed_from_the_menu(window, tmp_path):
    shortcut(window, "Ctrl+L")

    def answer(dialog):
        click(dialog, "With the answers")
        pick(control(dialog, "Paper"), "US Letter")
        with naming_file(tmp_path / "key.pdf"):
            click(dialog, "Save as PDF")
        wait_for_jobs(dialog)

    with answering(answer):
        menu_action(window, "Print handout…")
    words, size = words_in(tmp_path / "key.pdf")
    assert size == (612, 792)
    assert f"n = 100 rolls · seed {window.tab.series.seed}" in words


def test_a_long_table_is_read_without_making_all_its_rows():
    table = RollTable(Thrown("", 1_000_000, 1, lambda: ([1 // (20 - n)] for n in range(1_000_000))))
    assert (len(table), table[0], table[2], len(table[:14])) == (1_000_001, ["roll", "result"], [2, 0], 14)
