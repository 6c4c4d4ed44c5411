import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from dicelab import Logbook, Record, get_die, roll
from dicelab.gui.widgets.chart_view import ChartView
from tests.gui.user import answering, click, control, notices, pick, press, texts, wait_until
from tests.importing.tabletop.worlds import message, write_world

ROLLS = roll("d6", 40, seed=1).rolls.tolist()


def import_file(window, path, answer):
    def name_file(dialog):
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        press(name, Qt.Key.Key_Return)

    # One queue takes both dialogs, since two would race for the first.
    with answering(name_file, answer):
        click(window, "Import")


def test_pooling_a_class_is_offered_first_and_makes_one_die(launch, tmp_path):
    rows = [f"Pupil {name},4,6,5,7,3,5" for name in "ABCDEFGHIJKL"]
    (tmp_path / "class.csv").write_text("\n".join(["Pupil,1,2,3,4,5,6", *rows]))

    def pool(dialog):
        wait_until(lambda: control(dialog, "Add to").currentText() == "Dice of their own")
        assert control(dialog, "Column").itemText(1) == "All, pooled"
        pick(control(dialog, "Column"), "All, pooled")
        wait_until(lambda: control(dialog, "Add to").currentText() == "A new die")
        click(dialog, "Add")

    import_file(launch(tab="Test"), tmp_path / "class.csv", pool)
    assert Logbook().read("class").record.n == 360


def test_it_says_when_rolls_would_join_those_of_the_die_in_hand(launch, tmp_path):
    book = Logbook()
    book.add_values(book.create(get_die("d6").named("Blue")), [1, 2, 3])
    (tmp_path / "red.txt").write_text("6 5 4 6 2 1 3 3 5 1 2 6")

    def look(dialog):
        wait_until(lambda: any("join the 3 rolls of Blue" in text for text in texts(dialog)))
        click(dialog, "Cancel")

    import_file(launch(tab="Test"), tmp_path / "red.txt", look)


def answering_with(name):
    def answer(dialog):
        wait_until(lambda: notices(dialog))
        assert not control(dialog, "Add").isEnabled()
        click(dialog, name)

    return answer


@pytest.mark.parametrize(
    ("answer", "rolls"),
    [("Add only the 10 new rolls", ROLLS), ("Add all 40 as further rolls", ROLLS[:30] + ROLLS)],
)
def test_a_file_that_has_grown_is_asked_about(launch, tmp_path, answer, rolls):
    Logbook().add_by_name("Blue", Record("d6", ROLLS[:30]))
    (tmp_path / "more.txt").write_text("\n".join(map(str, ROLLS)))
    import_file(launch(tab="Test"), tmp_path / "more.txt", answering_with(answer))
    assert Logbook().read("Blue").record.values.tolist() == rolls


def test_several_dice_that_have_grown_are_asked_about_together(launch, tmp_path):
    Logbook().add_by_name("two Red", Record("d6", ROLLS[:30]))
    rows = (f"{red},{blue}" for red, blue in zip(ROLLS, reversed(ROLLS), strict=True))
    (tmp_path / "two.csv").write_text("\n".join(["Red,Blue", *rows]))
    import_file(launch(tab="Test"), tmp_path / "two.csv", answering_with("Add only the 50 new rolls"))
    assert [log.record.values.tolist() for log in Logbook().logs()] == [ROLLS, ROLLS[::-1]]


def test_the_rolls_of_a_smaller_die_do_not_just_join_the_die_in_hand(launch, tmp_path):
    Logbook().add_by_name("Blue", Record("d20", [20, 3]))
    (tmp_path / "red.txt").write_text("\n".join(map(str, ROLLS)))
    window = launch(tab="Test")

    def keep_apart(dialog):
        answering_with("Make them a new die")(dialog)
        wait_until(control(dialog, "Add").isEnabled)
        click(dialog, "Add")

    import_file(window, tmp_path / "red.txt", keep_apart)
    assert [(log.record.die.sides, log.record.n) for log in Logbook().logs()] == [(20, 2), (6, 40)]


def add(dialog):
    wait_until(control(dialog, "Add").isEnabled)
    click(dialog, "Add")


def test_a_file_does_not_join_the_die_of_a_chat(launch, tmp_path):
    window = launch(tab="Test")
    import_file(window, write_world(tmp_path / "w", log=[message(0, 4), message(1, 20)]) / "world.json", add)
    (tmp_path / "mine.txt").write_text("\n".join(map(str, roll("d20", 200, seed=1).rolls)))
    import_file(window, tmp_path / "mine.txt", add)
    assert {log.name: log.record.n for log in Logbook().logs()} == {"Foundry d20": 2, "mine": 200}


def test_rolls_that_do_not_fit_the_die_in_hand_open_on_a_new_die(launch, tmp_path):
    Logbook().add_by_name("Blue", Record("d4", [1, 4]))
    (tmp_path / "red.txt").write_text("\n".join(map(str, ROLLS)))
    import_file(launch(tab="Test"), tmp_path / "red.txt", add)
    assert {log.name: log.record.n for log in Logbook().logs()} == {"Blue": 2, "red": 40}


def test_rare_slips_keep_the_die_in_hand_and_one_click_leaves_them_out(launch, tmp_path):
    Logbook().add_by_name("Blue", Record("d6", [1, 4]))
    rolls = " ".join(map(str, roll("d6", 300, seed=2).rolls))
    (tmp_path / "more.txt").write_text(f"{rolls} 0 0")

    def leave_out(dialog):
        wait_until(lambda: "which a d6 cannot show" in notices(dialog))
        assert notices(dialog).count("holds “0”") == 1
        click(dialog, "Leave out 2 impossible rolls")
        add(dialog)

    import_file(launch(tab="Test"), tmp_path / "more.txt", leave_out)
    assert Logbook().read("Blue").record.n == 302


def test_the_import_button_stays_in_place_after_the_first_import(launch, tmp_path):
    window = launch(tab="Test")
    before = control(window, "Import").mapTo(window, QPoint())
    (tmp_path / "red.txt").write_text("\n".join(map(str, ROLLS)))
    import_file(window, tmp_path / "red.txt", add)
    wait_until(control(window, "Tally").isVisible)
    assert control(window, "Import").mapTo(window, QPoint()) == before


def test_the_preview_has_no_band_for_an_unsuspicious_count_to_leave(launch, tmp_path):
    counts = [8, 8, 8, 9, 9, 18]
    assert not Record("d6", tally=counts).judged().shows_bias
    (tmp_path / "red.csv").write_text("face,count\n" + "".join(f"{f},{n}\n" for f, n in enumerate(counts, 1)))

    def look(dialog):
        wait_until(lambda: control(dialog, "Add").isEnabled())
        assert [one.label for one in dialog.findChild(ChartView).figure.layers] == ["Observed", "Fair"]
        click(dialog, "Add")

    import_file(launch(tab="Test"), tmp_path / "red.csv", look)
