"""The how-tos of the manual, from start to end."""

import numpy as np
import pytest
import trimesh
from PySide6.QtGui import QGuiApplication, QImage
from scipy.stats import chisquare

from dicelab import DrawLog, Logbook, exact_odds, fair_results, get_die, throw
from dicelab.gui.tabs.odds.cards import RuleCard
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.store.lessons import LESSON_FILE
from tests.gui.user import (
    Key,
    answering,
    choose_die,
    choose_from_menu,
    click,
    control,
    export,
    keys,
    menu_action,
    naming_file,
    open_tab,
    paste_into,
    pick,
    press,
    set_seed,
    shortcut,
    texts,
    type_into,
    wait_for_finding,
    wait_for_jobs,
    wait_until,
)


def new_log(window, name):
    def fill_in(dialog):
        type_into(control(dialog, "Name"), name)

    open_tab(window, "Test")
    with answering(fill_in):
        click(window, "New die")
    shortcut(window, "Shift")


def test_a_teacher_gives_the_lesson(launch, picture, tmp_path):
    window = launch("d20", "Roller")
    set_seed(window, "1")
    shortcut(window, "F11")
    choose_from_menu(window, "Die", "Fair d6")
    for _ in range(5):
        shortcut(window, "Space")
    for amount in ("+10", "+100", "+1,000"):
        click(window, amount)
    wait_for_finding(window, "times in 1,115. A fair die would give about 186.")

    open_tab(window, "Many groups")
    wait_for_finding(window, "A fair die would usually give 5 to 16.")
    choose_from_menu(window, "Die", "Weighted d6")
    wait_until(lambda: window.tab.page.groups and window.tab.page.groups.counts[:, 5].mean() > 15)
    picture(window, "how-to-1")

    open_tab(window, "Rolls")
    choose_from_menu(window, "Die", "Mystery die")
    click(window, "+100")
    click(window, "Reveal")
    assert control(window, "Finding").text().startswith(("It was fair.", "It was biased"))

    open_tab(window, "Unbias")
    choose_from_menu(window, "Die", "Bent coin")
    shortcut(window, "Space")
    wait_for_finding(window, "of 1 trial accepted")
    click(window, "+1,000")
    series = window.tab.series
    assert series.input_counts[1] / series.rolls == pytest.approx(0.8, abs=0.05)
    assert series.counts[1] / series.accepted == pytest.approx(0.5, abs=0.15)
    open_tab(window, "Why it works")
    press(control(window, "Bias"), Key.Key_Right, Key.Key_Right)
    wait_for_finding(window, "HT and TH are equally likely, whatever the bias: here 9% each.")

    shortcut(window, "Esc")
    open_tab(window, "Roller")
    click(window, "Weighted d6")
    click(window, "+100")

    def make_a_worksheet(dialog):
        click(dialog, "Hide the answer")
        with naming_file(tmp_path / "worksheet.png"):
            click(dialog, "Save")

    with answering(make_a_worksheet):
        click(window, "Export Histogram")
    sheet = QImage(str(tmp_path / "worksheet.png"))
    assert (sheet.width(), sheet.text("Title"), sheet.text("Description")) == (
        2100,
        "Is this die fair?",
        "100 rolls",
    )
    menu_action(window, "Add this as a step")
    with naming_file(tmp_path / "lesson.json"):
        menu_action(window, "Save lesson…")
    assert LESSON_FILE.read(tmp_path / "lesson.json") == window.lesson.lesson


def test_a_player_tests_a_d20_and_plays_fair_with_it(launch, picture):
    rolls = (np.random.default_rng(2).choice(20, 300, p=np.array([1] * 19 + [4]) / 23) + 1).tolist()
    window = launch("d20")
    new_log(window, "Blue d20")
    keys(window, "".join(f"{roll}\n" for roll in rolls))
    window.close()

    window = launch()
    wait_for_finding(window, "Favours the 20: in 300 rolls, 20 comes up 233% too often.")
    click(window, "Use this die")
    open_tab(window, "Odds")
    type_into(control(window, "Expression 1"), "2d20kh1", Key.Key_Tab)
    click(window, "New expression")
    type_into(control(window, "Expression 2"), "2die kh1", Key.Key_Tab)
    wait_for_finding(window, "2die kh1: the chance of")
    own, fair = (one.source for one in window.tab.page.series)
    likely = Logbook().read("Blue d20").record.judged().likely_shares[-1]
    assert float(own.outcomes[20]) == pytest.approx(1 - (1 - likely) ** 2, rel=1e-3)
    assert own.mean > fair.mean == exact_odds("2d20kh1").mean
    picture(window, "how-to-2")
    open_tab(window, "Unbias")
    open_tab(window, "Real dice")
    keys(window, "".join(f"{roll}\n" for roll in rolls[:20]))
    click(window, "Copy results")
    assert list(map(int, QGuiApplication.clipboard().text().split())) == fair_results(
        rolls[:20], 20, 20, "quick"
    )


@pytest.mark.thorough
def test_a_die_is_loaded_caught_unbiased_and_exported(launch, picture, tmp_path):
    window = launch("d20", "Roller")
    set_seed(window, "1")
    click(window, "Options")
    click(window, "Fair d6")
    press(control(window, "Ball"), *[Key.Key_Right] * 8)
    wait_until(lambda: "rolls to catch it" in control(window, "Effect").text())
    assert "No loaded die has been measured." in control(window, "Effect").text()
    assert window.workbench.die.probability_of(6) == pytest.approx(0.19, abs=0.01)
    type_into(control(window, "Size of the die"), "25")
    pick(control(window, "Body"), "15% infill")
    type_into(control(window, "Share wanted"), "23")
    wait_until(lambda: window.workbench.die.load.ball > 8 and not window.workbench.die.is_estimate)
    die = window.workbench.die
    assert die.probability_of(6) == pytest.approx(0.23, abs=0.005)
    click(window, "+1,000")
    wait_for_finding(window, "times in 1,000. A fair die would give about 167.")
    assert "you could tell that the die is biased" in control(window, "Aside").text()
    picture(window, "how-to-8")

    open_tab(window, "Unbias")
    set_seed(window, "1")
    click(window, "+1,000")
    wait_for_jobs(window)
    series = window.tab.series
    assert series.input_counts[5] / series.rolls == pytest.approx(0.23, abs=0.03)
    assert chisquare(series.counts).pvalue > 0.01

    open_tab(window, "Shapes")
    open_tab(window, "Print")
    with naming_file(tmp_path / "loaded.stl"):
        click(window, "Save mesh")
    wait_until(lambda: any(text.startswith("Saved loaded.stl") for text in texts(window)))
    mesh = trimesh.load_mesh(tmp_path / "loaded.stl")
    pocket = min(mesh.split(), key=lambda shell: shell.volume)
    assert mesh.is_watertight
    assert pocket.extents == pytest.approx([die.load.ball + 0.3] * 3, abs=0.25)


def test_a_maker_exports_one_die_that_rolls_as_2d6(launch, tmp_path):
    window = launch("d20", "Throw")
    open_tab(window, "Design")
    wait_for_finding(window, "Shaping a die")
    click(window, "Exact")
    wait_for_jobs(window)
    click(window, "Apply")
    die = window.workbench.die
    assert dict(zip(die.values, die.fair_probabilities, strict=True)) == exact_odds("2d6").outcomes
    open_tab(window, "Shapes")
    open_tab(window, "Print")
    with naming_file(tmp_path / "2d6.stl"):
        click(window, "Save mesh")
    wait_until(lambda: f"Saved 2d6.stl in {tmp_path}." in texts(window))
    assert trimesh.load_mesh(tmp_path / "2d6.stl").is_watertight


@pytest.mark.thorough
def test_a_maker_tunes_prints_and_tests_a_d7(launch, picture, tmp_path):
    window = launch("d20", "Throw")
    open_tab(window, "Design")
    pick(control(window, "Wanted odds"), "Equal odds")
    click(window, "d7 prism")
    wait_for_finding(window, "times the side width")
    assert "the fair length is 1.3" in " ".join(texts(window))
    picture(window, "how-to-3")
    click(window, "Apply")
    tuned = window.workbench.die.shape
    assert tuned.startswith("prism:sides=5,length=1.5")
    assert tuned != get_die("prism").shape
    wait_for_jobs(window)
    assert "Prism · tuned for equal odds on a table · odds predicted from its shape" in texts(window)
    assert window.workbench.die.is_fair

    open_tab(window, "Shapes")
    open_tab(window, "Numbers")
    pick(control(window, "Numbering"), "Spindown")
    open_tab(window, "Print")
    type_into(control(window, "Size"), "20")
    wait_for_jobs(window)
    with naming_file(tmp_path / "d7.stl"):
        click(window, "Save mesh")
    wait_until(lambda: f"Saved d7.stl in {tmp_path}." in texts(window))
    assert trimesh.load_mesh(tmp_path / "d7.stl").is_watertight

    new_log(window, "Printed d7")
    counts = throw(get_die(tuned), 12_000, seed=1).value_counts
    QGuiApplication.clipboard().setText(
        "face,count\n" + "".join(f"{n},{c}\n" for n, c in enumerate(counts, 1))
    )

    def add(dialog):
        wait_until(control(dialog, "Add").isEnabled)
        picture(dialog, "importing")
        click(dialog, "Add")

    with answering(add):
        click(window, "Paste")
    wait_for_finding(window, "Fine for play")
    open_tab(window, "Faces")
    choose_die(window, "prism:length=8")
    wait_for_jobs(window)
    click(window, "Against the prediction")
    assert "held against the odds predicted for Prism d7" in " ".join(texts(window))
    assert control(window, "Finding").text().startswith("Unlike the prediction after 12,000 rolls")


def test_a_designer_compares_tie_rules_and_exports_go_first_dice(launch, picture, tmp_path):
    window = launch("d6", "Odds")
    open_tab(window, "Game balance")
    type_into(control(window, "Expression 1"), "d6", Key.Key_Tab)
    wait_for_finding(window, "in 58.3% of contests if it wins the ties, and 41.7% if it loses them")
    picture(window, "how-to-4")
    for title in ("Sets", "Turn order"):
        open_tab(window, title)
    click(window, "Use Go First dice")
    wait_for_finding(window, "every order is equally likely")
    (folder := tmp_path / "meshes").mkdir()

    def export_them(dialog):
        with naming_file(folder):
            choose_from_menu(dialog, "Save meshes", "STL")
        wait_until(lambda: control(dialog, "Kit check").text().startswith("Saved 4 files"))
        wait_for_jobs(dialog)
        assert control(dialog, "Kit check").text().startswith("Saved 4 files")
        click(dialog, "Close")

    with answering(export_them):
        choose_from_menu(window, "File", "kit")
    assert [trimesh.load_mesh(path).is_watertight for path in folder.iterdir()] == [True] * 4


def test_a_designer_compares_two_attacks_against_armour(launch, picture, tmp_path):
    window = launch("d20", "Odds")
    attacks = {1: ("Careful", "d20 + 5 >= ac then d8 + 5"), 2: ("Reckless", "d20 + 0 >= ac then d8 + 15")}
    for number, (name, attack) in attacks.items():
        if number > 1:
            click(window, "New expression")
        type_into(control(window, f"Expression {number}"), f"if {attack} else 0", Key.Key_Tab)
        type_into(control(window, f"Name of expression {number}"), name)
    wait_for_jobs(window)
    click(window.tab.findChildren(RuleCard)[0], "Sweep ac")
    type_into(control(window, "From"), "10")
    type_into(control(window, "To"), "20")
    wait_for_jobs(window)
    picture(window, "how-to-6")
    (card,) = (card for card in window.tab.findChildren(FigureCard) if card.isVisible())
    export(window, card.accessibleName(), tmp_path / "attacks.svg")
    rows = card.view.figure.table()
    assert (rows[1][0], rows[1][1], rows[-1][2]) == (10, pytest.approx(0.8 * 9.5), pytest.approx(0.05 * 19.5))
    assert (tmp_path / "attacks.svg").stat().st_size > 10_000


def test_an_organiser_deals_sixteen_players_into_pairs_and_verifies_it(launch, picture):
    window, names = launch("d6", "Draw"), [f"Player {number}" for number in range(1, 17)]
    paste_into(control(window, "Names"), "\n".join(names))
    type_into(control(window, "Title"), "Club night")
    pick(control(window, "Show as"), "Pairs")
    click(window, "Draw")
    wait_for_finding(window, "16 names make 8 pairs.")
    picture(window, "how-to-7")
    board, order = control(window, "Order").view.figure, DrawLog().latest().order
    assert (board.title, list(board.teams.values())) == (
        "Club night",
        [order[n : n + 2] for n in range(0, 16, 2)],
    )
    click(window, "Copy as text")
    message = QGuiApplication.clipboard().text()
    assert message.startswith(f"Club night\n\nPair 1: {order[0]} and {order[1]}\n")
    window.close()

    window = launch()
    wait_until(lambda: window.tab.isVisible())
    assert control(window, "Title").text() == "Club night"
    open_tab(window, "Log")
    paste_into(control(window, "Receipts"), message)
    click(window, "Verify")
    wait_for_finding(window, "✓ The pasted draw agrees with the log.")


def test_three_players_make_a_joint_draw_and_each_verifies_it(launch, picture, monkeypatch, tmp_path):
    chat, players = [], ("Red", "Green", "Blue")

    def turns():
        """Each step is in a new window, so that the secrets must outlast a restart."""
        for name in players:
            monkeypatch.setenv("DICELAB_HOME", str(tmp_path / name))
            window = launch("d6", "Draw")
            open_tab(window, "Joint draw")
            yield name, window
            window.close()

    def send(window, button):
        click(window, button)
        chat.append(f"Here: {QGuiApplication.clipboard().text()}")

    def paste(window):
        QGuiApplication.clipboard().setText("\n".join(chat))
        click(window, "Paste from the chat")

    def set_terms(dialog):
        paste_into(control(dialog, "Names"), "\n".join(players))
        click(dialog, "Next")

    for name, window in turns():

        def agree(dialog, name=name):
            pick(control(dialog, "I am"), name)
            click(dialog, "Join" if chat else "Start")

        if chat:
            with answering(agree):
                paste(window)
        else:
            with answering(set_terms, agree):
                click(window, "Start a draw")
            send(window, "Copy the terms")
        send(window, "Copy my commitment")
    fingerprints = set()
    for _, window in turns():
        paste(window)
        click(window, "Pin the list")
        fingerprints.add(control(window, "Fingerprint").text())
    assert len(fingerprints) == 1
    for name, window in turns():
        assert not control(window, "Reveal, and copy").isEnabled()
        if name == "Red":
            picture(window, "how-to-5")
        click(window, "Every player has this same fingerprint")
        send(window, "Reveal, and copy")
    orders = set()
    for _, window in turns():
        paste(window)
        orders.add(tuple(control(window, "Order").view.figure.ranking))
        receipt = control(window, "Receipt").text()
        open_tab(window, "Log")
        paste_into(control(window, "Receipts"), receipt)
        click(window, "Verify")
        wait_for_finding(window, "1 entry replayed, and 1 receipt matched")
    assert [sorted(name for name, _ in order) for order in orders] == [sorted(players)]
