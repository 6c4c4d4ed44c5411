"""`roll --vs` throws a second die, and reports it as it does the first."""

import re

import pytest


@pytest.mark.parametrize("groups", ["", " --groups 4"])
def test_each_die_is_reported_as_it_would_be_alone(run, groups):
    both = run(f"roll d12 -n 200 --seed 5 --vs d4 --vs-weights 1,1,1,3 --vs-dice 2 --json{groups}").json
    second = both.pop("versus")
    assert both == run(f"roll d12 -n 200 --seed 5 --json{groups}").json
    assert (
        second
        == run(f"roll d4 -n 200 --seed {second['seed']} --weights 1,1,1,3 --dice 2 --json{groups}").json
    )


def test_the_last_lines_compare_the_dice_and_the_plot_has_both(run, tmp_path):
    said = run("roll d12 -n 1000 --seed 5 --vs d6 --vs-dice 2 --plot both.svg").out
    assert re.search(
        r"In 1,000 throws each, 7 came up \d+ times with Fair d12 and \d+ times with Fair 2d6", said
    )
    assert "Fair d12 against Fair 2d6" in (tmp_path / "both.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--vs-dice 2", "--vs DIE"),
        ("--vs d6 --vs-dice 0", "number of dice"),
        ("--vs d6 --vs-weights 1,2", "6"),
    ],
)
def test_a_second_die_that_makes_no_sense_is_refused(refusal, options, cause):
    assert cause in refusal(f"roll d6 {options}")
