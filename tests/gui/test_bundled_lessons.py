"""Each bundled lesson runs by clicker presses alone, and each number in its words is held to account."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest
from scipy.stats import binom

from dicelab.sets.dice_set import preset_sets
from dicelab.shapes.dice import shape_of
from dicelab.store.lessons import LESSON_FILE, bundled_lessons
from tests.gui.user import Key, click, control, press, wait_for_jobs, wait_until


def numbers_in(words):
    """Those in the names of dice, such as d6, count too."""
    return [float(one.replace(",", "")) for one in re.findall(r"\d+(?:[,.]\d+)*", words)]


def run_by_clicker(launch, name):
    """Yield the window after the last press of each step, and check the numbers that are sent back."""
    window, lesson = launch(), bundled_lessons()[name]
    window.lesson.open(lesson)
    click(window, "Present")
    for step in lesson.steps:
        wait_for_jobs(window)
        assert control(window, "Step's question").text() == step.text
        assert window.workbench.hides_answer == step.screen.tabs.answer.is_hidden
        assert window.tab.finding.isHidden()
        assert bool(window.tab.stage.enlarged) == bool(step.screen.enlarged)
        for _ in range(len(step.rolls) + step.reveals):
            press(window.focusWidget(), Key.Key_PageDown)
            wait_for_jobs(window)
        assert control(window, "Step's answer").text() == f"Answer: {step.answer}"
        assert control(window, "Question that was asked").text() == step.text
        assert not window.workbench.hides_answer
        yield window, numbers_in(f"{step.title} {step.text} {step.answer}")
        press(window.focusWidget(), Key.Key_PageDown)
    assert window.lesson.lesson is None


@pytest.fixture
def follow(launch):
    """Give a function that goes through the next step. No step may be left over."""
    runs = []

    def follow(name):
        runs.append(steps := run_by_clicker(launch, name))

        def next_step(finding):
            window, numbers = next(steps)
            wait_until(lambda: finding in window.tab.finding.text(), window.tab.finding.text)
            return window, numbers

        return next_step

    yield follow
    assert [list(steps) for steps in runs] == [[]]


def test_four_lessons_come_with_the_app_and_survive_saving():
    assert len(bundled_lessons()) == 4
    for lesson in bundled_lessons().values():
        assert len(lesson.steps) >= 5
        assert LESSON_FILE.parse(LESSON_FILE.contents(lesson).decode(), "it") == lesson


def corners_of_faces(window):
    return Counter(map(len, shape_of(window.workbench.die).sharp.body.solid.faces))


@pytest.mark.thorough
def test_why_dice_are_fair(follow):
    step = follow("fair-dice")
    window, said = step("in 60 rolls")
    series = window.tab.series
    assert said == [series.n, series.n / 6]
    assert min(series.counts) < max(series.counts)
    window, said = step("in the same outline")
    assert said == [corners_of_faces(window)[4]]
    window, said = step("in the same outline")
    assert said == [pentagons := corners_of_faces(window)[5], pentagons, 1, pentagons]
    window, said = step("Both are fair by symmetry")
    # By Euler's formula, with faces of p sides of which q meet at each corner.
    faces = [4 * q / gap for p, q in product(range(3, 7), repeat=2) if (gap := 4 - (p - 2) * (q - 2)) > 0]
    assert said == [*sorted(faces), window.tab.view.companion.sides, window.workbench.die.sides]
    window, said = step("kite: fair by symmetry")
    assert said == [corners_of_faces(window)[4]] * 2
    window, said = step("scalene triangle: fair by symmetry")
    assert said == [corners_of_faces(window)[3]]
    window, said = step("No turn and no mirror")
    assert said == [window.workbench.die.sides, corners_of_faces(window)[4], corners_of_faces(window)[5]]
    window, said = step("30,000 simulated throws on a table")
    series = window.tab.throws.series
    assert said == [7, series.n, 1, 7, round(100 / 7), 7]
    assert all(abs(count / series.n - 1 / 7) < 0.007 for count in series.counts)
    window, said = step("30,000 simulated throws on felt")
    assert said == list(window.workbench.die.values[5:])
    assert binom.cdf(sum(window.tab.throws.series.counts[5:]), 30_000, 2 / 7) < 1e-4


def test_catching_a_loaded_die(follow):
    step = follow("loaded-die")
    window, said = step("In 30 rolls each")
    assert said == [30, 30 / 6, 30]
    assert window.workbench.die.weights == (1, 1, 1, 1, 1, 2)
    assert binom.sf(window.tab.series.counts[5] - 1, 30, 1 / 6) > 0.05
    window, said = step("30 groups made 60 rolls each")
    assert said == [60, 17, *binom.interval(0.95, 60, 1 / 6), 1, round(1 / binom.sf(16, 60, 1 / 6), -1), 17]
    window, said = step("In 30 groups of 60 rolls")
    assert said == [60, round(60 * 2 / 7), 60 / 6]
    assert numbers_in(window.tab.finding.text())[3:6:2] == pytest.approx(said[1:], abs=0.5)
    window, said = step("In 10,000 rolls each")
    assert said == [1, 6, *window.workbench.die.probabilities[5].as_integer_ratio()]
    assert window.tab.series.counts[5] / 10_000 == pytest.approx(2 / 7, abs=0.01)
    for finding, strength in (("twice as likely", []), ("1.2 times as likely", [1.2])):
        window, said = step(finding)
        series = window.tab.series
        weights = series.die.weights
        assert said == [weights.index(max(weights)) + 1, *strength]
        assert float(max(weights) / min(weights)) == (strength or [2])[0]
        assert series.counts.index(max(series.counts)) + 1 == said[0]
    window, said = step("")
    counts = window.tab.logbook.record.tally
    assert said == [sum(counts), round(sum(counts) / 6), counts[5], counts[3]]
    wait_until(lambda: "Biased" in window.tab.aside.text() + window.tab.finding.text())


def test_fair_results_from_an_unfair_coin(follow):
    step, heads, tails = follow("unfair-coin"), 0.8, 0.2
    differ = 2 * heads * tails
    window, said = step("times in 200")
    assert said == [100 * window.workbench.die.probabilities[1]] == [100 * heads]
    _, said = step("of 1,000 trials accepted")
    assert said == pytest.approx([100 * differ])
    _, said = step("16% each")
    h, t, both = (
        Fraction(one).limit_denominator(100).as_integer_ratio() for one in (heads, tails, differ / 2)
    )
    assert said == pytest.approx([*h, *t, *h, *t, *t, *h, *both, 100 * heads * tails])
    _, said = step("16% each")
    assert said == pytest.approx([2, 50 * differ, 50 * differ, 2, differ, 2 / differ, 2 / 0.5])
    window, said = step("of 100,000 trials accepted")
    accepted = float(math.factorial(6) * math.prod(window.workbench.die.probabilities))
    assert said == [6, round(1000 * accepted), 1000, round(6 / accepted, -1)]
    window, said = step("the same 1,000 tosses")
    _, von_neumann, _, thrifty = numbers_in(window.tab.finding.text())
    entropy = -sum(chance * math.log2(chance) for chance in (heads, tails))
    assert said == [1000, round(500 * differ), round(thrifty, -2), round(1000 * entropy)]
    assert von_neumann == pytest.approx(said[1], rel=0.1)


def test_dice_that_beat_each_other_or_never_tie(follow):
    step, (a, b, c, d) = follow("circles-and-ties"), preset_sets()["efron"].dice

    def wins(first, second):
        return sum(one > other for one, other in product(first, second))

    two_in_three = Fraction(wins(b, c), 36).as_integer_ratio()
    _, said = step("After 300 rounds")
    assert said == [max(map(sum, (a, b, d, c))), *set(b), *two_in_three, max(c)]
    assert said[0] == sum(c)
    _, said = step("B beats C: it wins 24 of the 36")
    assert said == [6, 6, 36, wins(b, c), min(c), c.count(min(c)), len(b)]
    _, said = step("A → B → C → D → A")
    assert tuple(said) == two_in_three
    assert wins(a, b) == wins(b, c) == wins(c, d) == wins(d, a)
    _, said = step("72.2%")
    assert said == [
        4,
        6,
        round(100 - 100 * math.perm(6, 4) / 6**4),
        60,
        round(100 - 100 * math.perm(60, 4) / 60**4),
    ]
    window, said = step("No ties, and every order is equally likely")
    dice = window.tab.draft.dice_set.dice
    orders = Counter(tuple(sorted(range(4), key=roll.__getitem__)) for roll in product(*dice))
    assert said == [len(dice), 1, len(set().union(*dice)), max(dice[0]), len(orders)]
    assert orders == dict.fromkeys(permutations(range(4)), 12**4 // 24)
    window, said = step("every sum is exactly as likely")
    pairs = list(product(*window.tab.draft.dice_set.dice))
    sums = Counter(map(sum, pairs))
    assert said == [max(map(max, pairs)), min(sums), max(sums)]
    assert sums == Counter(map(sum, product(range(1, 7), repeat=2)))
    _, said = step("every sum is exactly as likely")
    ties = sum(one == other for one, other in pairs)
    assert said == [ties, len(pairs), *Fraction(ties, len(pairs)).as_integer_ratio()]
