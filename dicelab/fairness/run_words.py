"""Sentences that say what the charts of simulated rolls show. A `value` of None stands for the mean."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from dicelab.core.comparison import Followed, Lane, followed_in
from dicelab.core.die import Die, Source
from dicelab.core.rolling import Groups, RollSeries, ScoreDistribution, spread_of, unit_of
from dicelab.core.text import approximate, counted, listed, percent, plural_of
from dicelab.fairness.verdict import judge

_LEAST_ROUNDED = 9.95
AWAITING_ODDS = "These odds are a quick estimate. Rolls wait for the prediction, which is under way."


def simulated(die: Die) -> str:
    """Return the start of a sentence which says that the rolls or tosses are not real."""
    return f"These {plural_of(unit_of(die, 1))} are simulated"


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def _a_fair_one(series: RollSeries) -> str:
    noun = "coin" if series.die.is_coin else "die"
    return f"A fair {noun}" if series.dice == 1 else f"Fair {'coins' if series.die.is_coin else 'dice'}"


def _outcome(series: RollSeries, value: int) -> str:
    mark = series.marks[series.values.index(value)]
    return f"The sum {mark}" if series.dice > 1 and not series.counts_a_mark else mark


def _about(expected: float) -> str:
    if expected >= _LEAST_ROUNDED:
        return f"about {round(expected):,}"
    return f"about {approximate(expected, 2)} of them"


def describe_run(series: RollSeries, value: int | None) -> str:
    if series.n == 1:
        first = series.marks[series.counts.index(1)]
        return f"The first {series.unit} gave {first}. One {series.unit} tells nothing yet: keep going."
    if series.mean is not None and value is None:
        fair = approximate(spread_of(series, None, fair=True).mean, 3)
        return (
            f"The mean of {series.amount} is {approximate(series.mean, 3)}. "
            f"{_a_fair_one(series)} would give about {fair}."
        )
    if value is None or not series.n:
        start, noun = f"No {plural_of(series.unit)} yet.", _a_fair_one(series).lower()
        if series.is_secret:
            return f"{start} The dashed line is what {noun} would give."
        return f"{start} The chart shows the chance of each {'value' if series.dice == 1 else 'sum'}."
    at = series.values.index(value)
    count, expected = series.counts[at], series.n * float(series.fair_probabilities[at])
    total = series.amount if series.dice > 1 or series.n < 100 or not count else f"{series.n:,}"
    seen = f"came up {_times(count)}" if count else "has not come up"
    return (
        f"{_outcome(series, value)} {seen} in {total}. {_a_fair_one(series)} would give {_about(expected)}."
    )


def describe_evidence(series: RollSeries) -> str:
    """Say whether the rolls alone would betray a bias, and always that they are simulated."""
    die, noun = series.die, "coin" if series.die.is_coin else "die"
    start = simulated(die)
    if die.is_estimate:
        return AWAITING_ODDS
    if not series.n or die.sides == 1:
        return f"The {plural_of(unit_of(die, 1))} here are simulated."
    if die.as_rolled.has_body_odds:
        odds = "equal odds, as throws of its shape show no bias" if die.is_fair else "the odds predicted"
        cause = "" if die.is_fair else f" from its {'load' if die.load else 'shape'}"
        could = "could" if judge(series.face_counts, die=die).shows_bias else "could not yet"
        evidence = "" if die.is_fair else f" From them alone, you {could} tell that the {noun} is biased."
        return f"{start}, with {odds}{cause}.{evidence}"
    if die.tuned_for and die.source is Source.PREDICTED:
        return (
            f"{start}, with the odds predicted for a die shaped for {die.tuned_for}. "
            "On a fair die, every face is equally likely."
        )
    # Equal weights can be typed for any shape, and do not make it fair.
    is_typed = die.source is Source.BY_HAND
    if judge(series.face_counts, die=die).shows_bias:
        if die.is_fair:
            truth = "the weights are equal" if is_typed else f"the {noun} is fair"
            return f"{start}. They look biased by rare bad luck: {truth}."
        return f"{start}. From them alone, you could tell that the {noun} is biased."
    if die.is_fair:
        rolled = "equal weights" if is_typed else f"a fair {noun}"
        return f"{start} with {rolled}, and show no sign of bias."
    return f"{start}. From them alone, you could not yet be sure that the {noun} is biased."


def describe_groups(groups: Groups, value: int | None) -> str:
    pooled, size = groups.pooled, groups.size
    if not len(groups.counts):
        return "Rolling…"
    fair = spread_of(pooled, value, fair=True)
    totals, usual = groups.counts @ fair.scores, fair.usual_totals(size)
    seen = (int(totals.min()), int(totals.max()))

    def span(ends: tuple[int, int]) -> str:
        texts = (approximate(end / size, 3) if value is None else f"{end:,}" for end in ends)
        return " to ".join(dict.fromkeys(texts))

    if value is None:
        found = f"Their means were {span(seen)}"
    else:
        times = _times(seen[0]) if len(set(seen)) == 1 else f"from {span(seen)} times"
        found = f"{_outcome(pooled, value)} came up {times}"
    made = f"{counted(len(groups.counts), 'group')} made {counted(size, pooled.unit)} each."
    return f"{made} {found}. {_a_fair_one(pooled)} would usually give {span(usual)}."


def describe_outliers(lane: Lane) -> str:
    """Say how many groups are outside a fair die's usual range, and how many chance alone would put there."""
    low, high = lane.usual_totals.T
    outside = int(((lane.totals < low) | (lane.totals > high)).sum())
    found = f"{counted(outside, 'group')} fell" if outside else "No group fell"
    by_chance = sum(
        number * (1 - float(np.diff(lane.fair.at_most(size, (least - 1, most)))[0]))
        for (size, least, most), number in Counter(
            zip(lane.groups.sizes.tolist(), low, high, strict=True)
        ).items()
    )
    expected = f"about {round(by_chance):,}" if by_chance >= 0.5 else "usually none"
    return f"{found} outside the usual range. By chance alone, {expected} would."


def shared_unit(series: RollSeries) -> str:
    """Return the word for one step of a run and of any die beside it."""
    units = {one.unit for one in series.each}
    return units.pop() if len(units) == 1 else "throw"


def _amount_text(followed: Followed, amount: float) -> str:
    return approximate(amount, 3) if followed.value is None else percent(amount)


def describe_comparison(series: RollSeries, names: Sequence[str], value: int | None) -> str:
    """Compare what two dice gave. Both were thrown equally often, so their counts can be compared."""
    first, second = both = followed_in(series, value)
    unit, n = shared_unit(series), series.n
    if not n:
        return f"No {plural_of(unit)} yet. Each press throws both {names[0]} and {names[1]}."
    if n == 1:
        marks = [one.marks[one.counts.index(1)] for one in series.each]
        return f"{names[0]} gave {marks[0]}, and {names[1]} gave {marks[1]}. One {unit} tells nothing yet."
    start, totals = f"In {counted(n, unit)} each,", [one.total for one in both]
    if first.mark != second.mark:
        shares = (
            f"{name} gave {one.mark} in {percent(one.total / n)} of them"
            for name, one in zip(names, both, strict=True)
        )
        return f"{start} {', and '.join(shares)}."
    if not (first.is_possible and second.is_possible):
        able = int(second.is_possible)
        seen = f"{first.mark} came up {_times(totals[able])} with {names[able]}"
        return f"{start} {seen}. {names[1 - able]} cannot give it."
    ahead = int(totals[1] > totals[0])
    more, fewer = totals[ahead], totals[1 - ahead]
    if value is None:
        if more == fewer:
            return f"{start} both had the mean {approximate(more / n, 3)}."
        digits = next((d for d in range(3, 15) if approximate(more / n, d) != approximate(fewer / n, d)), 15)
        means = f"{approximate(more / n, digits)} against {approximate(fewer / n, digits)}"
        return f"{start} {names[ahead]} had a higher mean than {names[1 - ahead]}: {means}."
    if more == fewer:
        return (
            f"{start} {first.mark} came up {_times(more)} with each."
            if more
            else f"{start} neither gave {first.mark}."
        )
    seen = " and ".join(f"{_times(total)} with {name}" for total, name in zip(totals, names, strict=True))
    return f"{start} {first.mark} came up {seen}."


def usual_gap(throws: int, chance: float) -> int:
    """Return the gap that the counts of two dice with this same chance keep within about 19 times in 20."""
    apart = chance * (1 - chance)
    gaps = ScoreDistribution(np.array([-1, 0, 1]), np.array([apart, 1 - 2 * apart, apart]))
    return int(throws * gaps.funnel(throws)[1] + 1e-9)


def describe_gap(series: RollSeries, names: Sequence[str], value: int | None) -> str:
    """Say what two dice truly give, how large a gap luck alone makes, and that the rolls are simulated."""
    if any(one.die.is_estimate for one in series.each):
        return AWAITING_ODDS
    first, second = both = followed_in(series, value)
    sentences = [f"{simulated(series.die)}."]
    true = [spread_of(one.series, one.value).mean for one in both]
    kind = (
        "mean" if value is None else f"chance of {' and of '.join(dict.fromkeys([first.mark, second.mark]))}"
    )
    if not series.is_secret:
        if first.mark == second.mark and math.isclose(true[0], true[1], rel_tol=1e-12):
            return (
                f"{sentences[0]} The {kind} is {_amount_text(first, true[0])} for both, so any gap is luck."
            )
        origin = (
            "predicted"
            if any(one.die.has_body_odds or one.die.source is Source.PREDICTED for one in series.each)
            else "true"
        )
        amounts = (
            f"{_amount_text(first, amount)} for {name}" for amount, name in zip(true, names, strict=True)
        )
        sentences.append(f"The {origin} {kind} is {' and '.join(amounts)}.")
    is_shared = value is not None and first.mark == second.mark and first.is_possible and second.is_possible
    if is_shared and series.n > 1 and (total := first.total + second.total):
        gap = usual_gap(series.n, total / (2 * series.n))
        sentences.append(f"With equal chances, the two counts would usually differ by {gap:,} at most.")
    return " ".join(sentences)


def lane_amount(lane: Lane, amount: float) -> str:
    return percent(amount) if lane.is_share else approximate(amount, 3)


def describe_lanes(lanes: Sequence[Lane]) -> tuple[str, str]:
    """Return a sentence that compares the groups of several dice, and an aside on how they spread."""
    first = lanes[0]
    marks = {lane.followed.mark for lane in lanes}
    averages = []
    for lane in lanes:
        mark = f" for {lane.followed.mark}" if len(marks) > 1 else ""
        averages.append(f"{lane_amount(lane, lane.mean)}{mark} with {lane.name}")
    what = "mean" if first.followed.value is None else "count"
    what += f" of {first.followed.mark}" if len(marks) == 1 and first.followed.mark else ""
    sentence = f"In {first.groups.amount}, the {what} averaged {listed(averages)}."
    spreads = listed([lane_amount(lane, lane.spread) for lane in lanes])
    return (
        sentence,
        f"{simulated(first.groups.pooled.die)}. Their spreads (standard deviations) are {spreads}.",
    )


def describe_real(lane: Lane, name: str, group: int) -> str:
    """Say what one group of real rolls gave, and what a fair die usually gives in as many."""
    pooled, size, total = lane.groups.pooled, int(lane.groups.sizes[group]), int(lane.totals[group])
    is_mean = lane.followed.value is None
    seen = (
        f"the mean is {approximate(total / size, 3)}"
        if is_mean
        else f"{lane.followed.mark} came up {_times(total)}"
    )
    ends = (
        approximate(end / size, 3) if is_mean else f"{end:,}" for end in lane.usual_totals[group].tolist()
    )
    usual = " to ".join(dict.fromkeys(ends))
    return (
        f"{name}: {seen} in {counted(size, pooled.unit)}. {_a_fair_one(pooled)} would usually give {usual}."
    )


def describe_ways(pair: RollSeries, name: str, total: int) -> str:
    """Say how many of the outcomes of two dice give a sum, and what chance that makes."""
    die, at = pair.die, pair.values.index(total)
    ways = sum(total - value in die.values for value in die.values)
    chances = np.round(pair.probabilities, 12)
    is_commonest = chances[at] == chances.max() and np.count_nonzero(chances == chances[at]) == 1
    start = f"With {name}, {pair.marks[at]} is commonest:" if is_commonest else f"With {name},"
    give = f"{'gives' if ways == 1 else 'give'} {'it' if is_commonest else pair.marks[at]}"
    outcomes, share = f"{ways:,} of the {die.sides**2:,} outcomes {give}", percent(pair.probabilities[at])
    if len(set(die.probabilities)) == 1:
        return f"{start} {outcomes}, which is {share}."
    return f"{start} {outcomes}, with {share} of the area."
