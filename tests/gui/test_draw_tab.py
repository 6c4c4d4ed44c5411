from PySide6.QtGui import QGuiApplication

from dicelab import DrawLog, JointDraws
from dicelab.draws.joint import JointDraw
from dicelab.draws.terms import Terms
from tests.figures.reading import from_the_left
from tests.gui.user import (
    answering,
    choose_from_menu,
    click,
    control,
    notices,
    open_tab,
    paste_into,
    pick,
    texts,
    type_into,
    wait_for_finding,
    wait_until,
)


def test_a_draw_is_shown_copied_logged_and_verified(launch):
    window = launch("d6", "Draw")
    assert not DrawLog().path.exists()
    paste_into(control(window, "Names"), "<b>x\n=1+1")
    click(window, "Draw")
    wait_for_finding(window, "comes first")
    click(window, "Copy as text")
    copied = QGuiApplication.clipboard().text()
    assert copied == DrawLog().latest().text
    assert any("1.67% of the time" in text for text in texts(window))
    open_tab(window, "Log")
    paste_into(control(window, "Receipts"), copied)
    click(window, "Verify")
    wait_for_finding(window, "✓ The pasted draw agrees with the log.")
    assert "1 receipt matched" in control(window, "Aside").text()
    DrawLog().path.write_text(DrawLog().path.read_text().replace("=1+1", "=1+2"))
    click(window, "Verify")
    wait_for_finding(window, "✗ Entry 1 is bad")


def test_bad_names_are_refused_and_stay(launch):
    window = launch("d6", "Draw")
    paste_into(control(window, "Names"), "Red\nred")
    click(window, "Draw")
    assert ("Names 1 and 2" in notices(window), DrawLog().path.exists()) == (True, False)


def test_the_pool_survives_a_restart_and_stops(launch):
    window = launch("d6", "Draw")
    type_into(control(window, "Die"), "d6")
    assert "When empty" not in texts(window)
    click(window, "Pool die: no repeats in later draws")
    pick(control(window, "When empty"), "Stop")
    click(window, "Draw")
    wait_for_finding(window, "comes first")
    window.close()
    window = launch("d6", "Draw")
    assert any("2 of 6 numbers are left" in text and "foreseen" in text for text in texts(window))
    click(window, "Draw")
    wait_until(lambda: "set to stop" in notices(window))
    click(window, "Refill")
    assert DrawLog().pool("d6") == (6, (), "stop")


def test_the_chances_of_a_lottery(launch):
    window = launch("d6", "Draw")
    choose_from_menu(window, "Examples", "lottery")
    wait_until(lambda: any(text.startswith("Exact") for text in texts(window)))
    assert control(window, "The chance of each place").view.figure.texts(0, 1)[0].startswith("13.42%")


def test_a_joint_draw_that_someone_leaves_is_void(launch):
    window = launch("d6", "Draw")
    open_tab(window, "Joint draw")

    def as_red(dialog):
        pick(control(dialog, "I am"), "Red")
        click(dialog, "Start")

    with answering(lambda dialog: click(dialog, "Next"), as_red):
        click(window, "Start a draw")
    assert not control(window, "Reveal, and copy").isEnabled()
    QGuiApplication.clipboard().setText("hello")
    click(window, "Paste from the chat")
    assert "no commitment or reveal" in notices(window)
    with answering(lambda dialog: click(dialog, "Record as void")):
        click(window, "Record as void")
    wait_for_finding(window, "void: no commitment came from Green, Blue and Yellow")
    assert JointDraws().get().is_void


def paste_chat(window, *tokens):
    QGuiApplication.clipboard().setText("\n".join(tokens))
    click(window, "Paste from the chat")


def join_as(window, name, *tokens):
    def agree(dialog):
        pick(control(dialog, "I am"), name)
        click(dialog, "Join")

    open_tab(window, "Joint draw")
    with answering(agree):
        paste_chat(window, *tokens)


def copied_by(window, button):
    click(window, button)
    return QGuiApplication.clipboard().text()


def test_the_last_player_is_told_at_each_step_what_to_send(launch):
    window, red = launch("d6", "Draw"), JointDraw.joined(Terms.new(["Red", "Green"]), "Red")
    join_as(window, "Green", red.terms_token, red.commit_token)
    assert control(window, "Finding").text().startswith("Send your commitment to everyone")
    assert "2  Commit" in texts(window)
    red = red.taking(copied_by(window, "Copy my commitment"))[0].pin()
    assert "✓  Commit" in texts(window)
    click(window, "Pin the list")
    assert control(window, "Finding").text().startswith("Send your fingerprint")
    paste_chat(window, f"Red: {red.fingerprint.upper()}")
    assert "the same as yours" in notices(window)
    paste_chat(window, red.fingerprint, " ".join(["00ff"] * 8))
    assert "00ff differs from yours" in notices(window)
    red = red.reveal(copied_by(window, "Copy the fingerprint"))
    paste_chat(window, red.reveal_token)
    click(window, "Every player has this same fingerprint")
    click(window, "Reveal, and copy")
    assert "comes first. Send your reveal to everyone" in control(window, "Finding").text()
    QGuiApplication.clipboard().clear()
    red = red.taking(copied_by(window, "Copy my reveal"))[0]
    assert list(red.outcome.ranking) == control(window, "Order").view.figure.ranking


def test_a_player_who_joined_as_the_organiser_can_still_take_part(launch):
    window, red = launch("d6", "Draw"), JointDraw.joined(Terms.new(["Red", "Green"]), "Red")
    join_as(window, "Only the organiser", red.terms_token, red.commit_token)

    def choose(dialog):
        pick(control(dialog, "I am"), "Red")
        click(dialog, "Join")
        assert "Red has sent a commitment already" in notices(dialog)
        pick(control(dialog, "I am"), "Green")
        click(dialog, "Join")

    with answering(choose):
        click(window, "Take part")
    red = red.taking(copied_by(window, "Copy my commitment"))[0].pin()
    click(window, "Pin the list")
    assert control(window, "Fingerprint").text() == red.fingerprint


def test_a_commitment_that_comes_back_in_the_chat_counts_as_sent(launch):
    draws = JointDraws()
    mine = draws.join(Terms.new(["Red", "Green"]), "Green")
    window, theirs = launch("d6", "Draw"), JointDraw.joined(mine.terms, "Red").commit_token
    open_tab(window, "Joint draw")
    assert "1  Agree on the terms" in texts(window)
    paste_chat(window, theirs)
    assert {"✓  Agree on the terms", "2  Commit"} <= set(texts(window))
    paste_chat(window, theirs, mine.commit_token)
    assert "✓  Commit" in texts(window)


def test_right_to_left_names_turn_nothing_round_and_are_kept_as_typed(launch):
    window, names = launch("d6", "Draw"), ["דנה", "علي", "רון"]
    paste_into(control(window, "Names"), "\n".join(names))
    click(window, "Draw")
    wait_for_finding(window, "comes first")
    order = DrawLog().latest().order
    headline = [order[0], "comes", "."]
    assert from_the_left(control(window, "Finding").text(), *headline) == headline
    assert sorted(order) == sorted(names)
    assert f"1st: {order[0]} (" in copied_by(window, "Copy as text")
    open_tab(window, "Log")
    assert from_the_left(control(window, "Entries").model().index(0, 4).data(), *names) == order
    terms = JointDraw.joined(Terms.new(names), "")
    join_as(window, names[0], terms.terms_token)
    for text in (control(window, "Terms").text(), control(window, "Joint draws").currentText()):
        assert from_the_left(text, *names) == names
    assert copied_by(window, "Copy the terms") == terms.terms_token


def test_the_sentence_describes_the_teams_that_are_shown(launch):
    window = launch("d6", "Draw")
    paste_into(control(window, "Names"), "\n".join("ABCDE"))
    click(window, "Draw")
    wait_for_finding(window, "comes first, with")
    assert any("would have a tie" in text for text in texts(window))
    pick(control(window, "Show as"), "Pairs")
    assert not any("would have a tie" in text for text in texts(window))
    wait_for_finding(window, f"5 names make 2 pairs, with {DrawLog().latest().order[-1]} left over.")
    pick(control(window, "Show as"), "A number of teams")
    type_into(control(window, "How many"), "3")
    wait_for_finding(window, "5 names make 3 teams.")
    open_tab(window, "Log")
    assert control(window, "Entries").model().index(0, 1).data().endswith(" UTC")


def ground_of_finding(window):
    picture = control(window, "Finding").grab().toImage()
    return picture.pixelColor(picture.width() - 3, picture.height() // 2).name()


def test_a_forged_announcement_gets_no_tick_and_the_true_pairs_are_shown(launch):
    window = launch("d6", "Draw")
    pick(control(window, "Show as"), "Pairs")
    click(window, "Draw")
    wait_for_finding(window, "make 2 pairs")
    message, order = copied_by(window, "Copy as text"), DrawLog().latest().order
    open_tab(window, "Log")
    paste_into(control(window, "Receipts"), message)
    click(window, "Verify")
    wait_for_finding(window, "✓")
    passed = ground_of_finding(window)
    assert "Show as" not in texts(window)
    forged = message.replace(order[0], "?").replace(order[2], order[0]).replace("?", order[2])
    paste_into(control(window, "Receipts"), forged)
    assert "✓" not in control(window, "Finding").text()
    click(window, "Verify")
    wait_for_finding(window, f"✗ The pasted draw is not the one in the log. The true order is {order[0]}, ")
    assert list(control(window, "Order").view.figure.teams.values()) == [order[:2], order[2:]]
    assert ground_of_finding(window) == window.workbench.palette.contrast != passed
    paste_into(control(window, "Receipts"), message[:-1] + ("1" if message.endswith("0") else "0"))
    assert ground_of_finding(window) == passed
    click(window, "Verify")
    wait_for_finding(window, "✗ Entry 1 does not match its receipt: the receipt was changed, or")


def test_a_joint_draw_takes_no_title_or_teams_from_a_local_one(launch):
    draws = JointDraws()
    mine = draws.join(Terms.new(["Red", "Green"]), "Green")
    red = JointDraw.joined(mine.terms, "Red").taking(mine.commit_token)[0].pin()
    mine = draws.reveal(draws.pin(draws.take(mine, red.commit_token)[0]), red.fingerprint)
    draws.take(mine, red.reveal(red.fingerprint).reveal_token)
    window = launch("d6", "Draw")
    type_into(control(window, "Title"), "Club night")
    pick(control(window, "Show as"), "Pairs")
    open_tab(window, "Joint draw")
    assert copied_by(window, "Copy as text") == DrawLog().latest().text
    type_into(control(window, "Title"), "Final")
    assert copied_by(window, "Copy as text").startswith("Final\n\n1st")
    open_tab(window, "On this computer")
    assert control(window, "Title").text() == "Club night"


def test_pasted_names_are_read_aloud_or_asked_about(launch):
    window = launch("d6", "Draw")
    paste_into(control(window, "Names"), "# Source: the club\nname\tclub\nAnn\tNorth\nBo\tSouth")
    wait_until(lambda: "Read as 2 names: Ann and Bo." in texts(window))
    paste_into(control(window, "Names"), "Lee, Ann\nEk, Bo")
    click(window, "Draw")
    assert ("Which are the names?" in notices(window), DrawLog().path.exists()) == (True, False)
    click(window, "Whole lines: Lee, Ann / Ek, Bo")
    click(window, "Draw")
    wait_for_finding(window, "comes first")
    assert (set(DrawLog().latest().order), notices(window)) == ({"Lee, Ann", "Ek, Bo"}, "")


def test_names_that_look_like_headings_come_back_from_the_last_draw(launch):
    first = DrawLog().draw(["Name", "# Source", "Team, 3"])
    window = launch("d6", "Draw")
    click(window, "Draw")
    wait_for_finding(window, "comes first, with")
    assert DrawLog().latest().fields["terms"]["players"] == first.fields["terms"]["players"]
