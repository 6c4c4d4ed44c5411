import json
import threading
from fractions import Fraction
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from dicelab import get_die
from dicelab.figures.charts.layers import LayerForm
from dicelab.figures.odds import Bins
from dicelab.odds.exact import Odds
from dicelab.odds.program import Program
from dicelab.odds.simulate import ExpressionRoller
from dicelab.odds.worksheet import answers
from dicelab.odds.worksheet.settings import examples
from tests.gui.user import (
    Key,
    answering,
    choose_die,
    choose_from_menu,
    click,
    control,
    drag,
    export,
    keys,
    menu_action,
    naming_file,
    notices,
    open_tab,
    paste_into,
    pick,
    press,
    shortcut,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)

SAMPLES = Path(__file__).parents[1] / "store/samples"


@pytest.fixture
def window(launch, monkeypatch):
    monkeypatch.setattr("dicelab.gui.tabs.odds.rule_list.TYPING_MS", 0)
    window = launch(get_die("d2").with_weights("1,3"), "Odds")
    wait_for_finding(window, "Best three of 4d6: the chance of 13 or more is 48.8%, and the mean is 12.24.")
    return window


def ask(window, text, number=1):
    paste_into(control(window, f"Expression {number}"), text)
    wait_until(lambda: window.tab.rules.sheet.is_answered)


def compare_with(window, text):
    click(window, "New expression")
    ask(window, text, len(written(window)))


def figure(window):
    return control(window, "Chart of the odds").figure


def written(window):
    return [(rule.name, rule.text, rule.dialect) for rule in window.tab.rules.settings.value.listed]


def copied_table(window):
    click(window, "Copy table")
    wait_for_jobs(window)
    return [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.title)
def test_every_example_has_exact_odds_and_leaves_no_doubt(example):
    values = {number.name: number.value for number in example.numbers}
    request = answers.Request(tuple((r.text, r.dialect) for r in example.rules), get_die("d6"), values)
    *_, result = answers.work_out(request)
    for answer in result.each:
        assert (answer.problem, answer.shares.is_exact, answer.batch > 0) == ("", True, True)
        assert len(answer.shares.values) + len(answer.shares.words) > 1
        assert dict(answer.program.values) == values
    assert len({answer.shares.kind for answer in result.each}) == 1


def test_the_target_is_dragged_stepped_and_typed(window, tmp_path):
    assert texts(window).count("An example") == 2
    assert figure(window).layers[0].style.form is LayerForm.BARS
    view = control(window, "Chart of the odds")
    drag(view, view.pixel_of(10, 0.05), view.pixel_of(13, 0.05))
    wait_for_finding(window, "16 or more is 13%")
    assert "Plain 3d6: the chance of 16 or more is 4.63%" in control(window, "Aside").text()
    press(view, Key.Key_Right, Key.Key_Right, Key.Key_Right, Key.Key_Left)
    wait_for_finding(window, "17 or more is 5.79%")
    click(window, "At most")
    type_into(control(window, "Target"), "3")
    wait_for_finding(window, "3 or less is 0.0772%")
    click(window, "Show the target")
    wait_for_finding(window, "4d6: the mean is 12.24.")
    assert figure(window).layers[0].y[-1] == pytest.approx(1)
    export(window, "Chances", tmp_path / "odds.csv", Format="CSV table of the numbers")
    assert "7/432" in (tmp_path / "odds.csv").read_text()


def test_yes_or_no_is_one_large_number_and_words_have_bars(window, tmp_path):
    ask(window, "d20+5 >= 15")
    assert control(window, "Finding").text() == "d20+5 >= 15: 55%, or 11 in 20."
    assert [(one.number, one.gloss) for one in figure(window).verdicts] == [("55%", "or 11 in 20")]
    compare_with(window, "3d6")
    ask(window, "d20+5 >= 15")
    assert "3d6 is not drawn here" in control(window, "Aside").text()
    export(window, "Chances", tmp_path / "answer.svg", Format="SVG drawing")
    assert (tmp_path / "answer.svg").stat().st_size > 1000
    ask(window, "d{hit, hit, hit, miss}")
    wait_for_finding(window, "the likeliest result is “hit”, at 75%")
    chart = figure(window)
    assert dict(zip(chart.x.names.values(), chart.layers[0].y, strict=True)) == {"hit": 0.75, "miss": 0.25}
    ask(window, "d{hit, miss}")
    wait_for_finding(window, "the likeliest results are “hit” and “miss”, at 50% each")


def test_an_examples_companions_leave_when_it_is_typed_over_and_undo_brings_them_back(window):
    example = written(window)
    for number, listed in ((1, ["d8 + 2"]), (2, ["4d6kh3", "d8 + 2"])):
        type_into(control(window, f"Expression {number}"), "d8 + 2", Key.Key_Tab)
        wait_for_finding(window, "d8 + 2: the chance")
        assert ([one.name for one in window.tab.page.series], window.tab.page.aside) == (["d8 + 2"], "")
        assert [text for _, text, _ in written(window)] == listed
        shortcut(window, "Ctrl+Z")
        wait_until(lambda: len(window.tab.page.series) == 2)
        assert written(window) == example


def test_read_as_is_on_the_card_in_front_and_on_those_with_a_dialect(window):
    def shown():
        return texts(window).count("Read as")

    assert shown() == 1
    pick(control(window, "Read expression 1 as"), "Roll20")
    compare_with(window, "d6")
    pick(control(window, "Read expression 2 as"), "dicelab")
    assert shown() == 2
    ask(window, "d8")
    assert shown() == 1


def test_like_dice_are_one_roll_at_a_click(window):
    ask(window, "d12 = d12 or 2d12+1 >= 15")
    assert control(window, "Separate rolls").accessibleDescription() == "Yes, 50.3% of the time"
    click(window, "The same roll")
    wait_for_finding(window, ": 50%, or 1 in 2.")


def test_two_readings_are_buttons_with_their_answers_and_a_choice_can_be_taken_back(window):
    ask(window, "2d6 >= 5")
    wait_for_finding(window, "This can be read in more than one way")
    assert control(window, "Count the dice that show 5 or more").accessibleDescription() == "Mean 0.6667"
    assert "Yes, 83.3% of the time" in texts(control(window, "Compare the total"))
    click(window, "Compare the total")
    wait_for_finding(window, "(2d6) >= 5: 83.3%")
    shortcut(window, "Ctrl+Z")
    assert control(window, "Expression 1").toPlainText() == "2d6 >= 5"
    shortcut(window, "Ctrl+Z")
    wait_for_finding(window, "Best three of 4d6")
    ask(window, "/r 1d20cs>19+5 [attack]")
    click(window, "Only colour it")
    wait_for_finding(window, "the mean is 15.5")
    ask(window, "2d6r<2")
    click(window, "Read as Roll20")
    wait_for_finding(window, "the mean is 9.")
    shortcut(window, "Ctrl+Z")
    ask(window, "3d6>4")
    wait_for_finding(window, "more than one way")
    pick(control(window, "Read expression 1 as"), "Roll20")
    wait_for_finding(window, "the mean is 1.5.")


@pytest.mark.parametrize(
    ("text", "offer", "finding"),
    [
        ("d20+5 with advantage >= 15", "Roll with advantage", "79.8%"),
        ("1d20 dis # sneak", "Roll with disadvantage", "the mean is 7.175"),
        ("d20+5 vs AC 15", "Ask that", "55%"),
        ("4d6 drop lowest", "Write it so", "the mean is 12.24"),
        ("roll d20+5", "Leave the word out", "the mean is 15.5"),
    ],
)
def test_what_players_say_is_put_into_notation(window, text, offer, finding):
    ask(window, text)
    click(window, offer)
    wait_for_finding(window, finding)


def test_a_comment_keeps_the_dialect_and_never_swallows_dice(window):
    pick(control(window, "Read expression 1 as"), "Roll20")
    ask(window, "3d6>4 to sneak")
    click(window, "Make it a comment")
    wait_for_finding(window, "the mean is 1.5.")
    pick(control(window, "Read expression 1 as"), "dicelab")
    ask(window, "2d6+3 fire + 1d6 cold")
    assert "[square brackets]" in notices(window)
    assert not window.tab.rules.sheet.answer_at(0).offers


def test_offers_come_into_view_and_the_pages_stay_put(window):
    top = window.tab.pages.mapTo(window, QPoint()).y()
    for text in ("3d6x10", "3d6x10"):
        click(window, "New expression")
        keys(window, text)
        wait_until(lambda: window.tab.rules.sheet.is_answered)
    wait_until(lambda: not control(window, "Read expression 4 as").visibleRegion().isEmpty())
    choose_from_menu(window, "Examples", "Savage Worlds")
    wait_for_finding(window, "4 or more is 81.2%")
    assert window.tab.pages.mapTo(window, QPoint()).y() == top


def test_what_was_written_survives_examples_lessons_and_a_restart(window, launch):
    click(window, "New expression")
    keys(window, "let a = d6;\na + a")
    type_into(control(window, "Name of expression 3"), "Doubled")
    wait_for_finding(window, "Doubled: the chance of")
    own = ("Doubled", "let a = d6;\na + a", None)
    choose_from_menu(window, "Examples", "Blades in the Dark")
    wait_for_finding(window, "“partial”, at 45.4%")
    assert written(window)[1:] == [own]
    click(window, "Remove expression 2")
    shortcut(window, "Ctrl+Z")
    click(window, "Show expression 2")
    with naming_file(SAMPLES / "lesson-v1.json"):
        menu_action(window, "Open lesson…")
    assert control(window, "Histogram").isVisible()
    open_tab(window, "Odds")
    window.close()
    window = launch()
    wait_for_finding(window, "Doubled: the chance of")
    assert written(window)[1:] == [own]


def test_settings_from_before_the_tab_open_on_their_own_tab(launch, home):
    home.mkdir()
    document = json.loads((SAMPLES / "settings-v2.json").read_bytes()) | {"tab": "Sets"}
    (home / "settings.json").write_text(json.dumps(document))
    window = launch()
    assert (control(window, "Sets pages").count(), notices(window)) == (4, "")
    shortcut(window, "Ctrl+4")
    wait_for_finding(window, "Best three of 4d6")


def test_no_more_than_four_are_compared(window):
    for text in ("d4", "d6", "d8"):
        click(window, "New expression")
        keys(window, text)
    wait_for_finding(window, "d8: the chance")
    assert [one.name for one in window.tab.page.series] == ["d8", "Plain 3d6", "d4", "d6"]
    assert not control(window, "Show expression 1").isChecked()


def test_the_current_die_is_followed_rolled_once_and_simulated(window):
    ask(window, "4die kh3")
    click(window, "Roll once")
    wait_for_jobs(window)
    roll = control(window, "One roll").roll
    ((faces, kept),) = ((dice.faces, dice.kept) for dice in roll.dice)
    assert (len(faces), sum(kept)) == (4, 3)
    assert int(roll.result) == sum(int(face) for face, counts in zip(faces, kept, strict=True) if counts)
    assert window.tab.page.rolled is None
    click(window, "Simulate")
    wait_until(lambda: "2,000 simulated rolls" in figure(window).series)
    choose_die(window, "d6")
    wait_for_finding(window, "the mean is 12.24")
    assert control(window, "One roll").roll is None
    click(window, "+1,000")
    wait_until(lambda: "1,000 simulated rolls" in figure(window).series)
    assert window.tab.page.rolled.mean == pytest.approx(12.24, abs=0.6)


def test_a_fault_is_pointed_at_and_the_rest_stays(window):
    ask(window, "d4")
    compare_with(window, "3d6")
    ask(window, "4d6kh9")
    wait_for_finding(window, "No answer yet")
    assert notices(window) == "Cannot keep 9 of 4 dice."
    assert "3d6: the chance" in control(window, "Aside").text()
    assert not control(window, "Roll once").isEnabled()
    ask(window, "d20 >= 10", 2)
    click(window, "New expression")
    keys(window, "d20 +")
    wait_for_finding(window, "No answer yet")
    assert figure(window).is_named
    open_tab(window, "Table")
    wait_for_finding(window, "No answer yet")


def test_a_target_out_of_reach_is_kept_only_for_the_expression_that_it_was_set_for(window):
    ask(window, "d4")
    compare_with(window, "3d6")
    type_into(control(window, "Target"), "9")
    ask(window, "2d6cs>=5")
    wait_for_finding(window, "2d6cs>=5: the chance of 2 or more is 11.1%")
    type_into(control(window, "Target"), "9")
    wait_for_finding(window, "9 or more is 0%")
    ask(window, "d20")
    wait_for_finding(window, "d20: the chance of 9 or more is 60%")


def test_the_axis_ends_where_the_chances_fade_and_the_table_opens_at_its_top(window):
    click(window, "Remove expression 2")
    ask(window, "d6!")
    assert 13 <= int(list(figure(window).x.names.values())[-1]) <= 24
    open_tab(window, "Table")
    ask(window, "20d100")
    wait_for_jobs(window)
    table = control(window, "Table of the odds")
    assert (table.rowAt(0), table.rows[0][0]) == (0, "20")
    table.scrollToBottom()
    wait_until(lambda: table.rows[-1][0] == "2,000")
    assert copied_table(window)[-1][-1] == str(Fraction(1, 100**20))
    ask(window, "10d100")
    wait_for_jobs(window)
    assert (table.rowAt(0), table.rows[0][0]) == (0, "10")


@pytest.mark.parametrize("view", ["Exactly", "At least"])
def test_the_axes_stay_when_the_answer_is_revealed(window, view):
    click(window, "Remove expression 2")
    click(window, view)
    chart = control(window, "Chart of the odds")
    for text in ("2d6", "30d6", "d6!", "10d6kh1", "d{hit, hit, hit, miss}", "die + d6", "2d8"):
        shortcut(window, "Ctrl+R")
        ask(window, text)
        if text == "2d8":
            click(window, "Simulate")
            click(window, "+100")
            wait_until(lambda: window.tab.page.rolled)
        wait_for_jobs(window)
        hidden = chart.shown
        click(window, "Reveal")
        wait_for_finding(window, "%")
        assert (chart.shown.x, chart.shown.y.high) == (hidden.x, hidden.y.high), text
        assert chart.shown.title != hidden.title


def test_a_name_is_offered_for_sweeping(window):
    choose_from_menu(window, "Examples", "Damage per round")
    wait_for_finding(
        window, "As ac goes from 10 to 20, the mean of “Longsword damage” goes from 6.225 to 2.475"
    )
    table = control(window, "Table of the sweep")
    assert (len(table.rows), table.verticalScrollBar().maximum()) == (11, 0)
    assert table.horizontalScrollBar().maximum() == 0
    open_tab(window, "Chances")
    ask(window, "d20 + 5 >= dc")
    click(window, "Sweep dc")
    wait_for_finding(window, "As dc goes from 10 to 20")
    type_into(control(window, "To"), "15")
    wait_for_finding(window, "from 80% to 55%")
    assert control(window, "Table of the sweep").rows[-1] == ("15", "55%")
    assert copied_table(window)[-1] == ["15", "0.55"]
    type_into(control(window, "To"), "5000")
    wait_for_finding(window, "No answer yet")
    assert "200" in notices(window)
    open_tab(window, "Chances")
    type_into(control(window, "Value of dc"), "25")
    wait_for_finding(window, "5%, or 1 in 20")


def test_a_sweep_of_two_says_which_is_higher(window):
    ask(window, "d6 + n")
    compare_with(window, "2 * n")
    open_tab(window, "Sweep")
    for second, lead in (
        ("2 * n", "overtakes it at n 4."),
        ("n", "is higher throughout."),
        ("n + d6", "are equal throughout."),
    ):
        paste_into(control(window, "Expression 2"), second)
        wait_until(lambda lead=lead: window.tab.aside.text().endswith(lead), window.tab.aside.text)

    def look(dialog):
        assert not control(dialog, "Caption").isChecked()
        click(dialog, "Cancel")

    with answering(look):
        click(window, "Export Sweep")


def test_few_simulated_rolls_have_few_bars_at_round_numbers(window, short_deadline, monkeypatch):
    # The rolls are the same on a slow machine too.
    monkeypatch.setattr(answers, "_LEAST_SECONDS_TO_ROLL", 60)
    click(window, "Remove expression 2")
    ask(window, "5000d6")
    wait_for_finding(window, "simulated rolls")
    bins = Bins.of(window.tab.page.series)
    assert (len(bins.starts) <= 41, bins.starts[0] % bins.width) == (True, 0)
    assert window.tab.page.target in bins.starts


def test_nothing_is_worked_out_on_the_windows_thread(window, monkeypatch, short_deadline):
    threads = {}

    def watch(owner, name):
        def watched(*arguments, **options):
            threads.setdefault(name, set()).add(threading.current_thread().name)
            return original(*arguments, **options)

        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, watched)

    watched = [(answers, "parse"), (Program, "odds"), (Program, "roll")]
    watched += [(ExpressionRoller, "__init__"), (ExpressionRoller, "advance"), (Odds, "row")]
    for owner, name in watched:
        watch(owner, name)
    ask(window, "200d100kh100")
    wait_for_finding(window, "simulated rolls")
    assert "It is simulated instead" in notices(window)
    assert (control(window, "Simulate").isChecked(), control(window, "Simulate").isEnabled()) == (True, False)
    click(window, "+10")
    wait_for_finding(window, "from 10 simulated rolls")
    click(window, "Roll once")
    open_tab(window, "Table")
    ask(window, "7d7")
    wait_for_jobs(window)
    assert threads == {name: {"dicelab job"} for _, name in watched}


def test_typing_on_ends_the_exact_work_on_a_heavy_text(window, monkeypatch):
    # The deadline is so far off that only the next text can end the work.
    monkeypatch.setattr("dicelab.odds.effort.GRACE", 1000)
    others = set(psutil.Process().children())
    paste_into(control(window, "Expression 1"), "matches(300d300)")
    wait_until(lambda: set(psutil.Process().children()) - others)
    ask(window, "2d4")
    wait_for_finding(window, "the mean is 5.")
    assert set(psutil.Process().children()) <= others


def test_every_name_without_a_value_is_offered_one_at_once(window):
    ask(window, "d20 + bonus >= armour")
    assert "“bonus” and “armour” have no value yet." in notices(window)
    click(window, "Give armour a value")
    wait_until(lambda: "“bonus” has no value yet." in notices(window))
    click(window, "Give bonus a value")
    wait_for_finding(window, "55%")


def test_coming_to_sweep_gives_every_name_a_value_and_sweeps_the_first(window):
    ask(window, "d20 + bonus >= armour")
    open_tab(window, "Sweep")
    wait_for_finding(window, "As bonus goes from 1 to 10")
    assert window.tab.rules.sheet.names == ["armour", "bonus"]


def test_the_answer_to_an_old_text_is_never_shown(window, monkeypatch):
    started, gate, solved, said = threading.Event(), threading.Event(), answers._solved, []

    def slow(question):
        started.set()
        gate.wait(30)
        return solved(question)

    monkeypatch.setattr(answers, "_solved", slow)
    page = window.tab.page
    page.said.connect(lambda: said.append(page.finding))
    paste_into(control(window, "Expression 1"), "d100")
    wait_until(started.is_set)
    paste_into(control(window, "Expression 1"), "d12")
    gate.set()
    wait_for_finding(window, "d12: the chance")
    assert not any("50.5" in sentence for sentence in said)


def test_a_saved_expression_with_two_readings_opens_unchanged(window, launch):
    ask(window, "{2d6, d8}kh1")
    window.close()
    window = launch(tab="Odds")
    wait_for_finding(window, "more than one way")
    assert control(window, "Expression 1").toPlainText() == "{2d6, d8}kh1"


def test_the_name_on_the_button_is_the_one_that_is_swept(window):
    ask(window, "count(pool d10, >=tn)")
    click(window, "Sweep pool")
    wait_for_finding(window, "As pool goes from 1 to 10")
    assert control(window, "Value of tn").value() == 5


def test_game_balance_asks_and_shows_no_earlier_result_meanwhile(window):
    open_tab(window, "Game balance")
    wait_for_finding(window, "%")
    ask(window, "{2d6, d8}kh1")
    wait_for_finding(window, "No answer yet")
    wait_for_jobs(window)
    assert not control(window, "The attacker's chance").view.figure.layers
    click(window, "Take the totals")
    wait_for_finding(window, "%")
    assert control(window, "Attacker").currentText() == "{(2d6), d8}kh1"


def test_game_balance_has_a_chart_whose_numbers_are_exported(window, tmp_path):
    open_tab(window, "Game balance")
    ask(window, "d20")
    wait_for_finding(window, "in 52.5% of contests if it wins the ties, and 47.5% if it loses them.")
    wait_for_jobs(window)
    chart = control(window, "The attacker's chance").view.figure
    assert "no ties: one pool" in chart.table()[0]
    assert "No-tie dice" in [layer.label for layer in chart.layers]
    export(window, "The attacker's chance", tmp_path / "ties.csv", Format="CSV table of the numbers")
    assert "0,21/40,1/2,1/2,19/40,1/20,1/19" in (tmp_path / "ties.csv").read_text()
    compare_with(window, "d20 + 30")
    wait_for_finding(window, "in 0% of contests under every rule for ties.")


def test_roll_once_plays_a_game_turn_by_turn(window):
    ask(window, "let hp = 9\nuntil hp <= 0 do\n  set hp = hp - d4\nend\nturns")
    assert "take turns:\n    Set HP to HP minus a d4.\n" in control(window, "Reading of expression 1").text()
    click(window, "Roll once")
    wait_for_jobs(window)
    turns = control(window, "Turns of the game")
    start, *played = turns.toPlainText().splitlines()
    assert (start, len(played)) == ("Start. HP 9", int(control(window, "One roll").roll.result))
    ask(window, "3d6")
    assert not turns.isVisible()
