import numpy as np

import dicelab
from tests.benchmarks.measure import Result, race

QUICK_TO_MATCH = {6: 3.61, 20: 4.41, 100: 5.32}


def run():
    generator = np.random.default_rng(1)
    for sides, to_match in QUICK_TO_MATCH.items():
        rolls = generator.integers(1, sides + 1, 10**6)
        for method, most in (("quick", to_match), ("thrifty", 1.03)):
            cost = len(rolls) / len(dicelab.fair_results(rolls, sides, method=method))
            yield Result(f"Rolls per result, {method} d{sides}, against the limit", cost, 1, "", within=most)
    rolls = generator.integers(1, 21, 10**6)
    for method in ("quick", "thrifty"):
        short, long = race(
            *(lambda n=n, m=method: dicelab.fair_results(rolls[:n], 20, method=m) for n in (10**5, 10**6)),
            rounds=3,
        )
        name = f"Rolls a second, {method} d20, at 100,000 against at 1,000,000"
        yield Result(name, 10**8 / short, 10**9 / long, "/s", within=1.3)
