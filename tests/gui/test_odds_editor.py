import json
from pathlib import Path

import pytest
from PySide6.QtGui import QColor, QGuiApplication

from dicelab import get_die
from dicelab.figures.palette import DARK, LIGHT
from tests.gui.test_odds_tab import ask, compare_with, figure, written
from tests.gui.user import (
    choose_from_menu,
    click,
    control,
    export,
    keys,
    menu_action,
    notices,
    open_tab,
    pick,
    shortcut,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
)

LONG = "".join(f"# Line {line} of the notes on this rule, with a 🎲.\n" for line in range(85))


@pytest.fixture
def window(launch):
    window = launch("d6", "Odds")
    wait_for_finding(window, "Best three of 4d6")
    return window


def coloured(box, colour):
    """The parts of the text that have this colour."""
    blocks = map(box.document().findBlockByNumber, range(box.blockCount()))
    return [
        block.text()[part.start : part.start + part.length]
        for block in blocks
        for part in block.layout().formats()
        if part.format.foreground().color() == QColor(colour)
    ]


def marked(box):
    return [mark.cursor.selectedText() for mark in box.extraSelections()]


def test_both_languages_are_coloured_in_both_themes(window):
    box = control(window, "Expression 1")
    for theme, palette in (("dark", DARK), ("light", LIGHT)):
        window.set_theme(theme)
        ask(window, "let ending = 4d6kh3 # if d4\nif ending > 9 then max(d8, 2) else 0")
        assert coloured(box, palette.accent) == ["let", "if", "then", "max", "else"]
        assert coloured(box, palette.contrast) == ["4d6kh3", "d8"]
        assert coloured(box, palette.muted) == ["# if d4"]
    ask(window, '\\ d4 and\noutput \\\noutput #{1} + 2d6 named "d8"')
    assert coloured(box, LIGHT.accent) == ["output", "named"]
    assert coloured(box, LIGHT.contrast) == ["2d6"]
    assert coloured(box, LIGHT.muted) == ["\\ d4 and", "output \\"]


def test_a_long_program_gets_room_and_its_error_is_marked(window):
    box = control(window, "Expression 1")
    narrow = box.width()
    ask(window, f"\n{LONG[:200]}\nlet a = d6 + * 2\n{LONG}a")
    assert len(box.toPlainText()) > 4000
    assert (box.width() > narrow + 80, marked(box)) == (True, ["*"])
    assert notices(window) == "Line 7: Expected a number, dice such as 2d6, or a bracket."
    ask(window, box.toPlainText().replace("*", ""))
    wait_for_finding(window, "the mean is 5.5")
    assert marked(box) == []


def test_a_new_line_keeps_its_indentation(window):
    ask(window, "until a do")
    keys(window, "\n  let r = d2\nset a = r")
    assert written(window)[0][1] == "until a do\n  let r = d2\n  set a = r"


def test_sweep_offers_the_users_own_numbers_and_no_example(window):
    choose_from_menu(window, "Examples", "Damage per round")
    ask(window, "d20 + 5 >= 15")
    wait_for_finding(window, "Which number")
    assert "Sweep" not in texts(window)
    click(window, "Sweep the 15 in d20 + 5 >= [15]")
    wait_for_finding(window, "As target goes from 10 to 20, the chance of “d20 + 5 >= target” goes from 80%")
    assert control(window, "Value of target").value() == 15
    shortcut(window, "Ctrl+Z")
    wait_for_finding(window, "Which number")
    assert written(window)[0][1] == "d20 + 5 >= 15"


def test_two_names_make_a_table_to_copy_and_export(window, tmp_path):
    open_tab(window, "Sweep")
    ask(window, "d20 + bonus >= ac")
    click(window, "Sweep ac")
    wait_for_finding(window, "As ac goes")
    pick(control(window, "Second swept number"), "bonus")
    type_into(control(window, "Across to"), "2")
    wait_for_finding(window, "the chance goes from 10% (ac 20, bonus 1) to 65% (ac 10, bonus 2).")
    click(window, "Copy table")
    wait_for_jobs(window)
    assert QGuiApplication.clipboard().text().splitlines()[1] == "10\t0.6\t0.65"
    export(window, "Sweep", tmp_path / "grid.csv", Format="CSV table of the numbers")
    assert "10,0.6,0.65" in (tmp_path / "grid.csv").read_text()
    ask(window, 'if d20 + bonus >= ac then "hit" else "miss"')
    wait_for_finding(window, "the chance of “")
    pick(control(window, "Shaded result"), "Chance of “miss”")
    wait_for_finding(window, "“miss” goes from 35% (ac 10, bonus 2)")
    type_into(control(window, "Across to"), "100")
    wait_for_finding(window, "No answer yet")
    assert "1,000 cells" in notices(window)


def test_a_fair_d20_is_named_so_and_one_click_rolls_the_current_die(launch):
    window = launch(get_die("d20").with_counts([10] * 19 + [60]), "Odds")
    ask(window, "d20 >= 20")
    wait_for_finding(window, "d20 >= 20 (fair d20): 5%")
    assert figure(window).is_named
    # While the answer is hidden, nothing may tell that the die is not fair.
    menu_action(window, "Hide the answer")
    assert not any("fair" in text for text in texts(window))
    menu_action(window, "Hide the answer")
    click(window, "Roll the current die in place of d20")
    wait_for_finding(window, "die >= 20: 24%")
    assert not any("fair die" in text for text in texts(window))


def test_a_contest_is_between_the_users_expressions(window):
    ask(window, "d20")
    compare_with(window, "d10")
    open_tab(window, "Game balance")
    wait_for_finding(window, "77.5% of contests if it wins the ties, and 72.5%")
    assert control(window, "Finding").text().startswith("“d20” beats “d10” in 77.5% of contests")
    pick(control(window, "Defender"), "d20")
    wait_for_finding(window, "52.5% of contests if it wins the ties, and 47.5%")
    ask(window, "d20 >= 11")
    wait_for_finding(window, "No answer yet")
    assert "a contest needs numbers" in notices(window)
    for _ in range(2):
        click(window, "Remove expression 1")
    wait_for_jobs(window)
    assert "Give an expression" in notices(window)


@pytest.mark.parametrize("attacker", ["d20", "2d6"])
def test_a_contest_that_was_typed_into_the_earlier_boxes_still_opens(launch, home, attacker):
    home.mkdir()
    document = json.loads((Path(__file__).parents[1] / "store/samples/settings-v3.json").read_bytes())
    document["tabs"]["odds"] |= {"attacker": attacker, "defender": "d20", "rules": None}
    (home / "settings.json").write_text(json.dumps(document))
    for _ in range(2):
        window = launch(tab="Odds")
        open_tab(window, "Game balance")
        wait_for_finding(
            window,
            "52.5% of contests if it wins the ties, and 47.5%"
            if attacker == "d20"
            else "35% of contests if it wins the ties, and 30%",
        )
        assert written(window)[2:] == [("Attacker", attacker, None), ("Defender", "d20", None)]
        window.close()


def test_a_second_name_joins_the_sweep_where_the_answer_changes(window):
    ask(window, "d20+bonus >= 15")
    click(window, "Sweep bonus")
    wait_for_finding(window, "As bonus goes from 1 to 10")
    ask(window, "d20+bonus >= armour")
    wait_for_finding(window, "nothing to sweep yet")
    click(window, "Sweep armour")
    wait_for_finding(window, "from 10% (bonus 1, armour 20) to 100% (bonus 9, armour 10)")


@pytest.mark.parametrize("unfit", ["d20 >= 11", "d20 >= armour", "d{hit, miss}", "output 2d6"])
def test_a_contest_passes_over_what_gives_no_numbers(window, unfit):
    ask(window, unfit)
    compare_with(window, "d20")
    open_tab(window, "Game balance")
    wait_for_finding(window, "52.5% of contests if it wins the ties, and 47.5%")
