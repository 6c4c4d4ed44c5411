from dicelab import get_die
from tests.gui.user import click, control, notices, paste_into, wait_for_finding, wait_for_jobs, wait_until


def test_a_rule_is_repeated_rolled_once_and_conditioned(launch):
    window = launch(get_die("d6"), "Odds")
    paste_into(control(window, "Expression 1"), "rule stat = 4d6kh3\nnth(repeat(6, stat), 1)")
    wait_for_finding(window, "15.66")
    click(window, "Roll once")
    wait_for_jobs(window)
    roll = control(window, "One roll").roll
    assert int(roll.result) == max(map(int, roll.dice[-1].faces))
    paste_into(control(window, "Expression 1"), "let a = 20d6; a == 120 given a >= 119")
    wait_for_finding(window, "4.76%")
    wait_until(lambda: "too rare" in notices(window))
    assert not control(window, "Roll once").isEnabled()
