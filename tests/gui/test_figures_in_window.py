"""What every figure offers: presenting, enlarging, larger text, hiding a series, and export."""

import csv

import pypdfium2
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton

from tests.gui.user import (
    Key,
    answering,
    click,
    click_at,
    control,
    naming_file,
    open_tab,
    pick,
    shortcut,
    type_into,
)


@pytest.fixture
def window(launch):
    window = launch("d6", "Roller")
    click(window, "Weighted d6")
    click(window, "+1,000")
    return window


def buttons(window):
    return {one.accessibleName() for one in window.findChildren(QAbstractButton) if one.isVisible()}


def words_in(path):
    with pypdfium2.PdfDocument(path) as document:
        return " ".join(document[0].get_textpage().get_text_bounded().split()), document[0].get_size()


def export_with(window, path, fill_in):
    def answer(dialog):
        fill_in(dialog)
        with naming_file(path):
            click(dialog, "Save")

    with answering(answer):
        click(window, "Export Histogram")


def test_presenting_leaves_the_essentials_in_large_type(window):
    usual = control(window, "Finding").font().pixelSize()
    shortcut(window, "F11")
    assert (window.isFullScreen(), window.menuBar().isVisible()) == (True, False)
    assert control(window, "Finding").font().pixelSize() > usual
    assert {"+1", "Play", "Reset", "Die"} <= buttons(window)
    assert not {"Export Histogram", "Options", "Undo"} & buttons(window)
    shortcut(window, "Ctrl+3")
    assert control(window, "Bias").isVisible()
    shortcut(window, "Esc")
    assert (window.isFullScreen(), control(window, "Finding").font().pixelSize()) == (False, usual)


def test_the_size_of_the_text_is_remembered(window, launch):
    for _ in range(3):
        shortcut(window, "Ctrl+=")
    shortcut(window, "Ctrl+-")
    assert control(window, "Finding").font().pixelSize() == round(1.3 * 19)
    assert control(window, "Histogram").view.zoom > 1.2
    window.close()
    window = launch()
    assert window.workbench.text_scale == 1.3
    shortcut(window, "Ctrl+0")
    assert window.workbench.text_scale == 1


def test_an_enlarged_figure_stays_live_and_goes_back_to_its_place(window):
    card = control(window, "Long run")
    place = card.geometry()
    click(window, "Enlarge Long run")
    assert card.width() > 0.95 * window.width()
    click(window, "+1,000")
    assert card.view.figure.table()[-1][0] == 2000
    shortcut(window, "Esc")
    assert card.geometry() == place
    click(window, "Enlarge Long run")
    open_tab(window, "Shapes")
    open_tab(window, "Roller")
    assert card.geometry() == place


def test_the_export_follows_a_click_on_the_legend(window, tmp_path):
    view = control(window, "Histogram").view
    click_at(view, view.legend_places()["With its bias"].center().toPoint())
    click(window, "+10")
    export_with(window, tmp_path / "chart.pdf", lambda _dialog: None)
    words, _ = words_in(tmp_path / "chart.pdf")
    assert ("Observed" in words, "With its bias" in words, "weights 1 : 1" in words) == (True, False, True)
    assert "chart.pdf" in control(window, "Saved").text()


def test_a_worksheet_does_not_give_its_answer_away(window, tmp_path):
    def fill_in(dialog):
        click(dialog, "Hide the answer")
        options = control(dialog, "Options")
        assert options.widget().width() <= options.viewport().width()
        pick(control(dialog, "Unit"), "inches")
        for name, text in {"Width": "6", "Height": "4", "Across": "Face", "Name of Observed": "Ours"}.items():
            type_into(control(dialog, name), text, Key.Key_Tab)

    export_with(window, tmp_path / "sheet.pdf", fill_in)
    words, size = words_in(tmp_path / "sheet.pdf")
    assert size == pytest.approx((6 * 72, 4 * 72))
    assert {"Face", "Ours", *map(str, window.tab.series.counts)} <= set(words.split())
    assert words.startswith("Is this die fair? 1,000 rolls")
    assert not any(clue in words for clue in ("Loaded", "weights", "bias", "seed", "Observed"))


def test_nor_do_its_numbers(window, tmp_path):
    def fill_in(dialog):
        click(dialog, "Hide the answer")
        pick(control(dialog, "Format"), "CSV table of the numbers")

    export_with(window, tmp_path / "sheet.csv", fill_in)
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["true probability"] for row in csv.DictReader(file)] == [""] * 6


def test_a_slide_without_a_caption_has_none_in_its_file_either(window, tmp_path):
    def fill_in(dialog):
        pick(control(dialog, "Size"), "Slide")
        click(dialog, "Caption")

    export_with(window, tmp_path / "slide.png", fill_in)
    image = QImage(str(tmp_path / "slide.png"))
    assert (image.width(), image.height(), image.text("Description")) == (1920, 1080, "")
