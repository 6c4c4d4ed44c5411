from functools import partial

import icepool
from icepool.evaluator import LargestCountEvaluator, LargestStraightEvaluator, SumEvaluator

import dicelab
from dicelab.odds.notation.grammar import parsed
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
# Nobody can feel what takes under a millisecond, so no such expression is raced.
OTHERS = {
    "4d6kh3": lambda: kept(4, 6, 3),
    "20d20kh5": lambda: kept(20, 20, 5),
    "3d6!": lambda: 3 @ d(6).explode(depth=16),
}


def damage(attack):
    return 2 @ d(8) + 3 if attack == 20 else d(8) + 3 if attack + 5 >= 15 else 0


def blades(dice):
    best = dice[-1]
    return "critical" if dice[-2] == 6 else "success" if best == 6 else "partial" if best >= 4 else "bad"


def losses(ours, theirs):
    return (ours[-1] > theirs[-1]) + (ours[-2] > theirs[-2])


def sixes_and_rerolls(face):
    return icepool.Vector((int(face == 6), int(1 < face < 6)))


MECHANICS = {
    "Damage with criticals": (
        "let a = 2d20kh1; if a == 20 then 2d8+3 else if a+5 >= 15 then d8+3 else 0",
        lambda: d(20).highest(2).map(damage),
    ),
    "Risk": (
        "let a = 3d6; let b = 2d6; (nth(a,1) > nth(b,1)) + (nth(a,2) > nth(b,2))",
        lambda: icepool.map(losses, d(6).pool(3), d(6).pool(2)),
    ),
    "Blades in the Dark": (
        'let p = 4d6; if count(p,6) >= 2 then "critical" else if nth(p,1) == 6 then "success" '
        'else if nth(p,1) >= 4 then "partial" else "bad"',
        lambda: icepool.map(blades, d(6).pool(4), star=False),
    ),
    "Yahtzee's most alike": ("matches(5d6)", lambda: LargestCountEvaluator().evaluate(d(6).pool(5))),
    "Yahtzee's straights": ("run(5d6)", lambda: LargestStraightEvaluator().evaluate(d(6).pool(5))),
    "A mixed pool": (
        "{d12,d10,d8}kh2",
        lambda: SumEvaluator().evaluate(icepool.Pool([d(12), d(10), d(8)])[-2:]),
    ),
    "A rolled number of dice": ("(d10)d6", lambda: d(10) @ d(6)),
    "Year Zero's push": (
        "let p = 6d6; count(p,6) + count((count(p,2..5))d6, 6)",
        lambda: (6 @ d(6).map(sixes_and_rerolls)).map(lambda sixes, again: sixes + again @ (d(6) == 6)),
    ),
    "A contest": ("5d6 > 3d4", lambda: 5 @ d(6) > 3 @ d(4)),
}


RISK = """let us = 30; let them = 30
until us == 0 or them == 0 do
  let ours = (min(us, 3))d6
  let theirs = (min(them, 2))d6
  let fights = min(us, them, 2)
  let wins = (nth(ours, 1) > nth(theirs, 1)) + (fights == 2 and nth(ours, 2) > nth(theirs, 2))
  set us = us - (fights - wins)
  set them = them - wins
end
them == 0"""
GAMES = {
    "Rounds to drop a monster": (
        "let hp = 40; until hp <= 0 do set hp = hp - (if d20+6 >= 16 then d10+2 else 0) end; turns"
    ),
    "Death saves": (
        "let made = 0; let failed = 0; until made >= 3 or failed >= 3 do let r = d20; "
        "set made = made + (if r == 20 then 3 else r >= 10); set failed = failed + (r < 10) + (r == 1) end; "
        'if made >= 3 then "alive" else "dead"'
    ),
    "Risk with ten armies a side": RISK.replace("30", "10"),
    "A Yahtzee in three rolls": (
        "let held = 0; until held == 5 or turns == 3 do let p = (5 - held)d6; "
        "set held = max(held + count(p, 1), matches(p)) end; held == 5"
    ),
    "Von Neumann's method": "let a = 0; let b = 0; until a != b do set a = d5 > 1; set b = d5 > 1 end; turns",
}


def risk_by_icepool():
    def battle(us, them):
        if not (us and them):
            return us, them

        def fought(ours, theirs):
            wins = [one > other for one, other in zip(ours[::-1], theirs[::-1], strict=False)]
            return us - wins.count(False), them - wins.count(True)

        return icepool.map(fought, d(6).pool(min(us, 3)), d(6).pool(min(them, 2)))

    return icepool.map(battle, (30, 30), star=True, repeat="inf").marginals[1] == 0


def games():
    assert risk_by_icepool().probability(True) == from_the_text(RISK).chance
    times = race(partial(from_the_text, RISK), risk_by_icepool, rounds=2)
    yield Result("Risk with 30 armies a side, against Icepool", *times, "ms", faster=10)
    *times, peer = race(*(partial(from_the_text, text) for text in GAMES.values()), SUMS["300d6"], rounds=3)
    for name, time in zip(GAMES, times, strict=True):
        yield Result(f"{name}, against Icepool's 300d6", time, peer, "ms", within=1)


def from_the_text(text):
    """The time includes the parsing, which is otherwise remembered."""
    parsed.cache_clear()
    return dicelab.exact_odds(text, WEIGHTED)


def run():
    for cases, rounds, target in ((SUMS, 2, {"faster": 100}), (OTHERS, 41, {"within": 1.2})):
        for text, peer in cases.items():
            times = race(partial(from_the_text, text), peer, rounds=rounds)
            yield Result(f"{text}, against Icepool", *times, "ms", **target)
    for name, (text, peer) in MECHANICS.items():
        assert sorted(peer().probabilities()) == sorted(from_the_text(text).outcomes.values())
        times = race(partial(from_the_text, text), peer, rounds=41)
        yield Result(f"{name}, against Icepool", *times, "ms", within=1.2)
    yield from games()
    for text in ("100d100", "1000d6"):
        (time,) = race(lambda text=text: dicelab.exact_odds(text).summary, rounds=5)
        yield Result(
            f"{text} with its mean and spread, against a tenth of a second", time, 100, "ms", within=1
        )
    (time,) = race(lambda: dicelab.seating(dicelab.get_set("go-first-5")).finding, rounds=5)
    yield Result("Checking five d60, against a tenth of a second", time, 100, "ms", within=1)
    (time,) = race(lambda: dicelab.find_sets(4, 12), rounds=3)
    yield Result("Finding four d12, against a minute", time, 60_000, "ms", within=1)
