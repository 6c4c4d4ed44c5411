from itertools import permutations
from types import SimpleNamespace

import msgspec
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from dicelab import find_sets, get_set
from dicelab.core import limits
from dicelab.figures import sets
from dicelab.gui.lessons.screens import show_pages
from dicelab.gui.widgets.figure_card import FigureView
from dicelab.gui.widgets.tab import Pages
from dicelab.sets.dice_set import DiceSet, SetCells
from dicelab.sets.duels import duels
from dicelab.store.lessons import Screen, StepFields
from dicelab.store.set_file import SET_FILE
from dicelab.store.settings import SetsSettings, TabSettings
from tests.gui.user import (
    Key,
    answering,
    choose_from_menu,
    click,
    click_at,
    control,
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
)


@pytest.fixture
def window(launch):
    window = launch("d6", "Sets")
    wait_for_finding(window, "A → B → C → D → A, winning 2/3")
    return window


def test_a_die_has_one_colour_and_the_score_names_only_the_dice_in_play(app):
    found = duels(efron := get_set("efron"))
    grid = sets.duel_outcomes(found, 1, 2)
    assert [one.body for one in grid.dice] == [sets.solid_of(efron, die).making.body for die in (1, 2)]
    chart = sets.score_chart(found, [2, 1], SimpleNamespace(n=3, seed=1, scores=[(1, 0, 2)]))
    assert list(chart.x.names.values()) == ["You: C", "Me: B"]
    assert chart.caption == "3 rounds, seed 1. C has 6, 6, 2, 2, 2, 2. B has 3, 3, 3, 3, 3, 3."


def show_step(window, settings):
    window.workbench.take_over(None, Screen("Sets", tabs=TabSettings(sets=settings)).parts)


def select(window, row, die):
    table = control(window, "Faces")
    click_at(table.viewport(), table.visualRect(table.model().index(row, die)).center())
    return table


def test_results_follow_the_typing_and_faults_name_the_cell(window):
    table = select(window, 1, 1)
    QTest.keyClicks(table, "9")
    wait_for_finding(window, "at least")
    QTest.keyClicks(table.findChild(QLineEdit), "x")
    assert "Face 1 of die “B”" in notices(window)
    press(table.findChild(QLineEdit), Key.Key_Return)
    shortcut(table, "Ctrl+Z")
    assert (window.tab.draft.dice_set, notices(window)) == (get_set("efron"), "")


def test_doubling_reverses_a_circle(window):
    pick(control(window, "Set"), "Miwin's dice")
    wait_for_finding(window, "III → IV → V → III")
    click(window, "Two of each")
    wait_for_finding(window, "With two of each die, there is no circle")


def test_pasting_saving_and_coming_back(window, launch, tmp_path):
    QGuiApplication.clipboard().setText("red 1 4\nblue 2 3")
    shortcut(select(window, 1, 0), "Ctrl+V")
    with naming_file(tmp_path / "coins.json"):
        choose_from_menu(window, "File", "Save…")
    assert get_set(tmp_path / "coins.json").names == ("red", "blue")
    window.close()
    assert launch("d6", "Sets").tab.draft.dice_set == get_set(tmp_path / "coins.json")


def test_a_die_goes_to_shapes(window):
    select(window, 0, 1)
    click(window, "Show in Shapes")
    assert (window.workbench.die.shape, window.workbench.die.values) == ("cube", (3,))
    assert control(window, "Die in 3D").picture.die == window.workbench.die


def on_top(tray):
    """The values of the marks that lie uppermost on each hand's dice."""

    def top(toss):
        (tumble,) = toss.tumbles
        mark = max(toss.model.placements, key=lambda mark: (tumble.rest @ mark.normal)[2])
        return toss.die.labels[mark.label].value

    return [[top(toss) for toss in (hand.toss, *hand.added)] for hand in (tray, *tray.beside)]


def score(window):
    return [row[1] for row in control(window, "Score").view.figure.table()[1:]]


def test_the_game_is_won_by_the_faces_on_top(window):
    open_tab(window, "Play")
    wait_for_finding(window, "I take D")
    pick(control(window, "Your die"), "C")
    wait_for_finding(window, "I take B. Its chance to win is 2/3 (66.7%) against C.")
    won = 0
    for _ in range(12):
        click(window, "+1")
        tray = control(window, "Tray").view.tray
        (yours,), (mine,) = on_top(tray)
        assert (tray.result, tray.beside[0].result, mine) == (str(yours), "3", 3)
        won += yours > mine
    wait_for_finding(window, f"After 12 rounds, you have won {won} and I have won {12 - won}.")
    pick(control(window, "Set"), "Grime dice")
    wait_for_finding(window, "against blue")
    assert control(window, "Tray").view.tray.toss.die.making.body == "#0000ff"


def test_the_game_comes_back_after_undo_and_on_the_next_start(window, launch):
    pick(control(window, "Set"), "Van Deventer's dice")
    open_tab(window, "Play")
    pick(control(window, "Your die"), "C")
    pick(control(window, "A friend's die"), "F")
    click(window, "Two of each")
    click(window, "+100")
    played = score(window)
    assert sum(played) == 200
    click(window, "Reset")
    assert not any(score(window))
    pick(control(window, "Set"), "Miwin's dice")
    for _ in range(2):
        click(window, "Undo")
    assert score(window) == played
    window.close()
    window = launch(tab="Sets")
    open_tab(window, "Play")
    assert score(window) == played


def test_an_even_game_is_called_even_and_only_a_large_set_seats_a_friend(window):
    pick(control(window, "Set"), "Go First, 4 players")
    open_tab(window, "Play")
    wait_for_finding(window, "I take B, and the game is even")
    assert "A friend's" not in texts(window)
    pick(control(window, "Set"), "Grime dice")
    assert "A friend's" in texts(window)


def test_a_die_without_a_solid_is_played_all_the_same(window):
    window.tab.draft.choose(DiceSet((tuple(range(400)), (500,))))
    open_tab(window, "Play")
    wait_for_finding(window, "I take B")
    click(window, "+10")
    assert score(window) == [0, 10]


def test_a_cell_opens_its_outcomes_by_mouse_and_by_keys(window):
    wins = control(window, "Pairs of dice")
    assert set(wins.cells) == set(permutations(range(4), 2))
    assert [row[:2] for row in wins.figure.table()[1:]] == list(permutations("ABCD", 2))
    click_at(wins, wins.cells[2, 0].center().toPoint())
    wait_for_finding(window, "C beats A: it wins 20 of the 36 outcomes, or 5/9")
    assert [row[2] for row in control(window, "C against A").view.figure.table()].count("C") == 20
    press(wins, Key.Key_Right, Key.Key_Right)
    wait_for_finding(window, "C beats D")
    press(wins, Key.Key_Up)
    wait_for_finding(window, "B and D are even: each wins 18 of the 36")
    click(window, "Two of each")
    cells = control(window, "B against D").view.figure.table()[1:]
    assert [row[1:] for row in cells] == [("2", "B", 0.25), ("6", "tie", 0.5), ("10", "D", 0.25)]
    press(wins, Key.Key_Return)
    assert control(window, "Arrows from the winner").isVisible()


def test_places_that_the_set_lacks_are_passed_over(window):
    settings = SetsSettings("sicherman", circle=9, pair=(0, 7), yours=5, friend=1)
    show_step(window, settings)
    wait_for_finding(window, "nothing beats B")
    open_tab(window, "Play")
    wait_for_finding(window, "I take B")


def test_hiding_the_answer_leaves_the_dice_and_the_questions(window):
    window.workbench.hide_answer()
    assert "2/3" not in " ".join(texts(window))
    assert control(window, "Arrows from the winner").view.shown.table() == [("die", "beats", "chance")]
    assert control(window, "Pairs of dice").shown.table()[1] == ("A", "", "", "", "")
    open_tab(window, "Play")
    click(window, "+100")
    wait_for_finding(window, "Who will win more often?")
    assert "2/3" not in " ".join(texts(window))
    chart = control(window, "Score").view.shown
    assert (list(chart.series), chart.table()[0]) == (["So far"], ("result", "rounds"))
    window.workbench.hide_answer(False)
    assert "2/3" in control(window, "Aside").text()


@pytest.mark.parametrize(
    ("name", "players", "ties"), [("Efron's dice", 4, "9.7%"), ("Miwin's dice", 3, "4.94%")]
)
def test_one_click_gives_go_first_dice_for_as_many_players(window, name, players, ties):
    pick(control(window, "Set"), name)
    open_tab(window, "Turn order")
    wait_for_jobs(window)
    assert f"d60 each, {players} players would have a tie {ties}" in control(window, "Aside").text()
    click(window, "Use Go First dice")
    wait_for_finding(window, "every order is equally likely")
    assert window.tab.draft.dice_set == get_set(f"go-first-{players}")


@pytest.mark.parametrize("pages", [["Turn order", "Ways compared"], ["Same sums", "Roll them"]])
def test_a_step_that_names_an_inner_page_opens_on_the_outer(window, pages):
    step = {"title": "", "tab": "Sets", "pages": pages, "tabs": {"sets": {"players": 3, "sought": [4, 12]}}}
    show_pages(window.tab, msgspec.convert(step, StepFields).build().screen)
    assert window.tab.pages.title == pages[0]
    assert len(window.tab.findChildren(Pages)) == 1


def test_seating(window):
    open_tab(window, "Turn order")
    wait_for_finding(window, "going first runs from")
    pick(control(window, "Set"), "Go First, 5 players")
    wait_for_finding(window, "every order is equally likely")
    assert "120 orders has 6,480,000 of the 777,600,000" in control(window, "Aside").text()
    assert len(control(window, "Groups").rows) == 26
    type_into(control(window, "Players"), "Ann, <b>Bo")
    assert "<b>Bo" in control(window, "Order").text()


def test_finding_and_cancelling(window):
    open_tab(window, "Turn order")

    def take_the_second(dialog):
        wait_for_finding(dialog, "There are 11 fair sets")
        press(control(dialog, "Sets found"), Key.Key_Down)
        click(dialog, "Use this set")

    def give_up(dialog):
        type_into(control(dialog, "Players"), "4")
        wait_for_finding(dialog, "There is no fair set of 4 d6")
        assert not control(dialog, "Use this set").isEnabled()
        type_into(control(dialog, "Sides"), "18", Key.Key_Tab)
        click(dialog, "Cancel")

    for answer in (take_the_second, give_up):
        with answering(answer):
            click(window, "Find a set")
        wait_for_jobs(window)
        assert window.tab.draft.dice_set.dice == find_sets(3, 6, most=None).sets[1]


def test_sicherman_dice_open_on_their_sums_and_roll_against_2d6(window):
    pick(control(window, "Set"), "Sicherman dice")
    wait_for_finding(window, "every sum is exactly as likely as with 2d6")
    click(window, "+1,000")
    tray = control(window, "Tray").view.tray
    assert [str(sum(hand)) for hand in on_top(tray)] == [tray.result, tray.beside[0].result]
    _, own, standard, _ = zip(*control(window, "Sums").view.figure.table()[1:], strict=True)
    assert (len(own), sum(own), sum(standard)) == (11, 1000, 1000)
    click(window, "Reset")
    assert len(control(window, "This pair").view.figure.table()) == 1 + 36
    QTest.keyClicks(select(window, 6, 1), "7")
    wait_for_finding(window, "do not sum like 2d6")


def test_same_sums(window):
    open_tab(window, "Same sums")
    wait_for_finding(window, "as likely as with 2d6")
    assert control(window, "Finding").text().startswith("Sicherman dice have other numbers")
    assert "example" in control(window, "Aside").text()
    type_into(control(window, "Sides"), "4")
    wait_for_finding(window, "as likely as with 2d4")
    assert window.tab.draft.dice_set.dice == ((1, 2, 2, 3), (1, 3, 3, 5))
    type_into(control(window, "Sides"), "6")
    wait_for_finding(window, "as likely as with 2d6")
    assert control(window, "Aside").text().startswith("They can still tie: 1 in 9,")
    assert not any("Φ" in text for text in texts(window))
    wait_for_jobs(window)
    click(window, "The algebra")
    assert "x Φ₂ Φ₃ Φ₆²" in control(window, "Factors").text()


def test_a_paste_with_two_readings_waits_for_a_click(window):
    QGuiApplication.clipboard().setText("Die 1, 4, 6, 7\nDie 2, 3, 5, 8")
    shortcut(select(window, 1, 0), "Ctrl+V")
    assert ("a name, or a name and a face?" in notices(window), window.tab.draft.dice_set) == (
        True,
        get_set("efron"),
    )
    click(window, "The faces are 1 4 6 7")
    assert (window.tab.draft.dice_set.dice, notices(window)) == (((1, 4, 6, 7), (2, 3, 5, 8)), "")


def test_a_file_with_two_readings_waits_for_a_click(window, tmp_path):
    (tmp_path / "set.csv").write_text("1,2\n4,3\n6,5\n7,8\n")
    with naming_file(tmp_path / "set.csv"):
        choose_from_menu(window, "File", "Open…")
    click(window, "In columns: 2 dice of 4 faces")
    assert window.tab.draft.dice_set.dice == ((1, 4, 6, 7), (2, 3, 5, 8))


def test_no_results_stand_beside_a_table_that_is_no_set(window):
    table = select(window, 1, 1)
    QTest.keyClicks(table, "x")
    wait_for_finding(window, "not a set yet")
    assert not any(view.isVisible() for view in window.tab.findChildren(FigureView))
    press(table.findChild(QLineEdit), Key.Key_Return)
    shortcut(table, "Ctrl+Z")
    wait_for_finding(window, "winning 2/3")
    assert control(window, "Chance to win").view.isVisible()


def test_seating_reads_a_pasted_list_of_names(window):
    open_tab(window, "Turn order")
    wait_for_finding(window, "going first runs from")
    paste_into(control(window, "Players"), "# Source: the club\nname,club\nAnn,North\nBo,South")
    click(window, "Roll for order")
    assert {place.split()[1] for place in control(window, "Order").text().split("·")} == {"Ann", "Bo"}


def test_a_step_brings_its_set_and_loses_none_of_the_users(window, launch):
    click(window, "Add die")
    mine = window.tab.draft.dice_set
    for face in range(limits.MAX_RECENT + 1):
        theirs = SetCells("Theirs", "", (("X", "1", "4"), ("Y", "2", str(face))))
        show_step(window, SetsSettings(theirs))
    assert window.tab.draft.dice_set.dice == ((1, 4), (2, limits.MAX_RECENT))
    click(window, "Add die")
    show_step(window, SetsSettings("miwin"))
    show_step(window, SetsSettings())
    wait_for_finding(window, "III → IV → V → III")
    window.close()
    draft = launch(tab="Sets").tab.draft
    assert (draft.dice_set, mine in draft.recent_sets.items) == (get_set("miwin"), True)


def test_the_last_set_of_the_release_comes_back(launch, home):
    home.mkdir()
    SET_FILE.write(mine := DiceSet(((1, 4), (2, 9)), name="Old"), home / "last-set.json")
    assert launch("d6", "Sets").tab.draft.dice_set == mine


def test_browsing_the_pairs_pushes_no_set_off_the_list(window):
    click(window, "Add die")
    mine = window.tab.draft.dice_set
    open_tab(window, "Same sums")
    wait_for_finding(window, "2d6")
    wait_for_jobs(window)
    for sides in (7, 8):
        press(control(window, "Sides"), Key.Key_Up)
        wait_for_finding(window, f"2d{sides}")
    assert window.tab.draft.recent_sets.items == (mine,)


def test_a_roll_for_order_stays_until_the_set_changes(window):
    open_tab(window, "Turn order")
    # A clicker may ask before the set has been worked out.
    window.workbench.roll_wanted.emit(1)
    wait_for_finding(window, "going first runs from")
    tray = control(window, "Tray").view.tray
    assert [str(face) for (face,) in on_top(tray)] == [hand.result for hand in (tray, *tray.beside)]
    pick(control(window, "Set"), "Miwin's dice")
    assert control(window, "Groups").rows
