import icepool
from icepool.evaluator import SumEvaluator

import dicelab
from tests.benchmarks.measure import Result, race

WEIGHTED = dicelab.get_die("d20").with_weights(range(1, 21))


def d(sides):
    """A new die each time, because Icepool's own remember their sums."""
    return icepool.Die(range(1, sides + 1))


def kept(number, sides, highest):
    return SumEvaluator().evaluate(d(sides).pool(number)[-highest:])


SUMS = {
    "100die": lambda: 100 @ icepool.Die({value: value for value in range(1, 21)}),
    "30d100": lambda: 30 @ d(100),
    "300d6": lambda: 300 @ d(6),
}
OTHERS = {
    "3d6+2": lambda: 3 @ d(6) + 2,
    "2d20kh1+5": lambda: d(20).highest(2) + 5,
    "4d6kh3": lambda: kept(4, 6, 3),
    "20d20kh5": lambda: kept(20, 20, 5),
    "2d6ro<=2": lambda: 2 @ d(6).reroll([1, 2], depth=1),
    "3d6!": lambda: 3 @ d(6).explode(depth=16),
    "5d10>=8": lambda: 5 @ (d(10) >= 8),
    "d20*d20": lambda: d(20) * d(20),
}


def run():
    for cases, rounds, target in ((SUMS, 2, {"faster": 50}), (OTHERS, 41, {"within": 1.2})):
        for text, peer in cases.items():
            times = race(lambda text=text: dicelab.exact_odds(text, WEIGHTED), peer, rounds=rounds)
            yield Result(f"{text}, against Icepool", *times, "ms", **target)
    for text in ("100d100", "1000d6"):
        (time,) = race(lambda text=text: dicelab.exact_odds(text).summary, rounds=5)
        yield Result(
            f"{text} with its mean and spread, against a tenth of a second", time, 100, "ms", within=1
        )
    (time,) = race(lambda: dicelab.seating(dicelab.get_set("go-first-5")).finding, rounds=5)
    yield Result("Checking five d60, against a tenth of a second", time, 100, "ms", within=1)
    (time,) = race(lambda: dicelab.find_sets(4, 12), rounds=3)
    yield Result("Finding four d12, against a minute", time, 60_000, "ms", within=1)
