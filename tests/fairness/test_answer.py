"""The plain answer, all that must agree with it, and the promise of an all-clear."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab import Record, get_die, judge, table_effects
from dicelab.fairness import evidence
from dicelab.fairness.answer import Answer, summary
from dicelab.fairness.record import class_of
from dicelab.fairness.verdict import Judgement
from dicelab.figures.charts.layers import LayerForm
from dicelab.figures.die.model import NEUTRAL
from dicelab.figures.flat_die import bias_picture
from dicelab.figures.rolls import class_plot
from dicelab.figures.verdicts import face_chart, rolled_chart
from tests.fairness.watching import rolls_until, running_counts, shows_bias, tilted

LOW = np.round(200 * tilted(20, 8.7)).astype(int).tolist()


@pytest.mark.parametrize(
    ("counts", "text"),
    [
        ([0] * 6, "No rolls yet: roll the die"),
        ([1, 0, 2, 0, 0, 1], "Nothing suspicious so far: luck can explain what came up in 4 rolls."),
        ([2, 2, 3, 1, 2, 10], "Odd, but may be chance: 20 rolls are too few to be sure"),
        ([80] * 20, "Fine for play: 1,600 rolls"),
        ([200, 200, 300, 100] + [200] * 16, "Biased, but too little to matter"),
        (LOW, "Rolls low: in"),
        (LOW[::-1], "Rolls high: in"),
        ([500] * 19 + [750], "Favours the 20:"),
        ([100] * 5 + [200], "Favours the 6: in 700 rolls, 6 comes up 71% too often."),
        ([200] + [100] * 18 + [200], "Favours the 1 and the 20:"),
        ([100, 100, 100, 30, 100, 100], "Shuns the 4:"),
        ([16, 4] * 30, "Rolls unevenly:"),
        ([30, 70], "Favours the 2:"),
    ],
)
def test_answers(counts, text):
    assert Answer(judge(counts)).text.startswith(text)


@pytest.mark.parametrize(("sides", "rolls"), [(2, 60), (6, 60), (20, 200)])
def test_few_fair_dice_look_odd(sides, rolls):
    counts = np.random.default_rng(0).multinomial(rolls, [1 / sides] * sides, 300).tolist()
    assert sum(Answer(judge(one)).headline != "Nothing suspicious so far" for one in counts) <= 15


def test_a_die_that_looks_odd_alone_does_so_among_others():
    odd = Record("d6", tally=[2, 2, 3, 1, 2, 10])
    assert Answer(odd.judged(among=7)).text == Answer(odd.judged()).text


def test_a_bias_that_no_value_shows_is_explained_beside_the_values():
    assert Answer(judge(LOW)).value_by_value.endswith("No one value shows that, but all together do.")
    assert "No one value" not in Answer(judge([100] * 5 + [200])).value_by_value


def test_low_and_high_are_said_only_where_they_are_true():
    falling = judge([300, 260, 220, 180, 150, 120])
    assert falling.tendency == "low"
    assert falling.likely_shares @ falling.values < 3.1
    words = replace(falling, marks=("Ant", "Bee", "Cat", "Dog", "Eel", "Fox"))
    assert (words.tendency, Answer(words).headline) == (None, "Shuns Fox")
    assert [one.name for one in Answer(words).highlights] == ["Rolls of Fox", "Rolls of Ant"]
    jackpot = replace(judge([400, 300, 200, 100, 50, 230]), values=(1, 2, 3, 4, 5, 1000))
    assert (jackpot.shows_bias, jackpot.mean > jackpot.fair_mean, jackpot.tendency) == (True, True, None)
    assert judge([30, 70]).tendency is None


def test_a_tilt_is_caught_soon():
    for mean, rolls in ((9, 180), (9.5, 380)):
        counts = running_counts(tilted(20, mean), rolls + 20, 20, 300)
        assert np.median(rolls_until(shows_bias(counts), 20)) <= rolls


def test_throws_that_are_not_independent_get_no_verdict():
    for values in ([1, 2, 3, 4, 5, 6] * 3000, [1, 1, 1, 2, 3, 4, 5, 6] * 100):
        judged = Record("d6", values).judged()
        assert (judged.verdict, judged.culprits) == ("undecided", [])
        assert Answer(judged).headline == "Not independent throws"


@pytest.mark.parametrize("faces", [[1, 1], [1] * 6, [1] * 20, [1] * 100, [1, 2, 2, 1], [5, 1]])
def test_nine_in_ten_fair_dice_have_the_all_clear_when_promised(faces):
    shares = np.array(faces) / sum(faces)
    empty = Judgement(tuple(range(len(faces))), (0,) * len(faces), shares, 0.1)
    goal, generator = Answer(empty).goal, np.random.default_rng(0)

    def cleared(rolls):
        counts = generator.multinomial(rolls, shares, 1000).astype(float)
        return (evidence.play_bound(counts, shares) <= 0.05).mean()

    assert cleared(goal) >= 0.9 > cleared(goal * 3 // 4)
    some = generator.multinomial(goal, shares, 40).tolist()
    assert sum(Answer(replace(empty, counts=tuple(one))).is_all_clear for one in some) >= 33


def test_the_goal_stays_and_progress_only_grows():
    answers = [Answer(judge([each] * 6)) for each in (0, 1, 16, 17, 100, 1000)]
    assert {f"up to {answers[0].goal:,} rolls" in one.outlook for one in answers[:-1]} == {True}
    assert all(f"Done: {one.judged.n} of {one.goal:,}." in one.outlook for one in answers[1:-1])


@st.composite
def judgements(draw):
    sides, generator = draw(st.sampled_from([2, 3, 6, 20])), np.random.default_rng(draw(st.integers(0, 9999)))
    shares = generator.integers(1, draw(st.integers(2, 3)), sides)
    shares = shares / shares.sum()
    lean = draw(st.sampled_from([0, 0, 0.1, -0.3, 1])) * np.linspace(-1, 1, sides)
    lean += draw(st.sampled_from([0, 0, 0.05, 0.4])) * generator.normal(size=sides)
    lean[generator.integers(sides)] += draw(st.sampled_from([0, 0, 0.2, -0.7, 2]))
    chances = shares * np.exp(lean)
    rolls = draw(st.sampled_from([0, 1, 12, 60, 200, 800, 3000, 10**5, 10**9]))
    return Judgement(
        tuple(value ** draw(st.shared(st.sampled_from([1, 1, 3]))) for value in range(1, sides + 1)),
        tuple(generator.multinomial(rolls, chances / chances.sum()).tolist()),
        shares,
        draw(st.sampled_from([0.01, 0.1, 0.5])),
        marks=draw(st.sampled_from([(), (), tuple("ABCDEFGHIJKLMNOPQRST"[:sides])])),
        among=draw(st.sampled_from([1, 1, 40])),
        objection=draw(st.sampled_from(["", "", "", "a roll depends on the one before"])) if rolls else "",
    )


@settings(max_examples=300, derandomize=True, deadline=None)
@given(judgements())
def test_nothing_contradicts_the_headline(judged):
    answer = Answer(judged)
    headline = answer.headline
    accuses = headline.startswith(("Biased", "Rolls", "Favours", "Shuns"))
    clears = headline.startswith(("Fine", "Biased, but"))
    charts = [rolled_chart(judged, ""), face_chart(judged, "")]
    assert {chart.caption for chart in charts} == {answer.text}
    sentence = summary([answer], ["Red"])
    assert (answer.cells[0], "1 is shown to be biased: Red." in sentence) == (headline, accuses)
    assert answer.is_all_clear == clears
    assert ("No more rolls" in answer.outlook) == clears
    assert not clears or judged.play_bound <= 0.05
    assert "Undecided" not in answer.value_by_value
    assert clears or not answer.value_by_value.startswith("Fair")
    flags = {one.name: one.flag for one in answer.highlights if one.flag}
    if accuses:
        assert judged.verdict != "undecided"
        assert "all-clear usually" not in answer.outlook
    else:
        assert (judged.verdict != "biased", judged.tendency, flags) == (True, None, {})
        assert not re.search("too often|too seldom|real bias|Biased", answer.value_by_value)
        assert not any(effect.differs for effect in table_effects(judged))
        assert not any("Shown to be off" in chart.series for chart in charts)
        assert ((judged.intervals[0] <= judged.shares) & (judged.shares <= judged.intervals[1])).all()
    if judged.tendency:
        mean = table_effects(judged)[0]
        assert (mean.differs, mean.measured < mean.fair) == (True, judged.tendency == "low")
        assert flags["Average roll"] == f"too {judged.tendency}"
        assert clears or headline == f"Rolls {judged.tendency}"
    else:
        assert "Average roll" not in flags
        assert headline not in ("Rolls low", "Rolls high")
    verb, *words = headline.split()
    for face, mark in enumerate(judged.marks):
        if verb in ("Favours", "Shuns") and mark in words:
            assert (judged.excess[face] > 0) == (verb == "Favours")
            assert judged.values[face] in judged.culprits
            assert f" {mark} " in answer.reason


def bands(chart):
    return [one for one in chart.layers if one.style.form in (LayerForm.BAND, LayerForm.AREA)]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(judgements())
def test_no_mark_of_a_figure_contradicts_the_headline_or_the_counts(judged):
    accuses = Answer(judged).headline.startswith(("Biased", "Rolls", "Favours", "Shuns"))
    surplus = np.array(judged.counts) - judged.n * judged.shares
    record = Record(get_die(f"d{len(surplus)}"), tally=judged.counts)
    picture = bias_picture(record, replace(judged, values=record.die.values))
    assert (picture.colours is not None) == accuses
    if accuses:
        seen = np.array(picture.die.probabilities, dtype=float)
        assert seen * judged.n == pytest.approx(judged.counts)
        for label, (red, _, blue) in zip(record.die.labels, picture.colours.of_labels(), strict=True):
            warmth = (red - blue) - (NEUTRAL[0] - NEUTRAL[2])
            assert np.sign(round(warmth, 9)) == np.sign(round(surplus[label.value - 1], 9))

    flagged = {value - 1 for value in picture.outlined}
    assert accuses or not flagged
    for chart in (rolled_chart(judged, ""), face_chart(judged, "")):
        assert {x for one in chart.layers if one.label == "Shown to be off" for x in one.x} == flagged
        bars = chart.layers[0]
        for band in bands(chart):
            assert ((band.base <= bars.y) & (bars.y <= band.y)).all()
    low, high = judged.intervals
    assert set(np.flatnonzero((judged.shares < low) | (high < judged.shares))) <= flagged
    for face, effect in zip((0, len(surplus) - 1), table_effects(judged)[::-1], strict=False):
        assert face in flagged or not effect.differs


def test_a_rare_low_value_of_a_die_that_rolls_low_is_painted_as_rare():
    record = Record("d20", tally=[21, 11, 16, 4, 21, 10, 9, 10, 13, 12, 12, 11, 9, 4, 5, 7, 8, 4, 4, 9])
    picture = bias_picture(record, record.judged())
    red, _, blue = picture.colours.of_labels()[[label.value for label in record.die.labels].index(4)]
    assert (record.judged().tendency, float(picture.die.probability_of(4)), blue > red) == ("low", 0.02, True)


def test_a_class_is_plotted_as_it_was_counted_and_without_a_second_verdict():
    tallies = ([10] * 6, [5, 9, 9, 9, 9, 19], [12, 8] * 3, [9] * 6)
    records = [Record(get_die("d6").named(f"Die {at}"), tally=one) for at, one in enumerate(tallies)]
    chart = class_plot(class_of(records[0], records), 6)
    assert chart.layers[0].texts == ("Die 0: 10", "Die 1: 19", "Die 2: 8")
    assert (chart.caption, bands(chart)) == ("Left out, for more or fewer rolls: 1 die.", [])


@pytest.mark.parametrize(
    ("die", "names"),
    [("d20", "Natural 20, Natural 1"), ("d6", "Exactly 6, Exactly 1"), ("d2", "Exactly 2, Exactly 1")],
)
def test_only_a_d20_has_natural_rolls(die, names):
    effects = table_effects(Record(die, [1]).judged())
    assert {effect.name for effect in effects[-2:]} == set(names.split(", "))
