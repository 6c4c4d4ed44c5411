import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab import (
    DiceError,
    DiceSet,
    duels,
    find_sets,
    get_set,
    seating,
    sicherman_pairs,
    tie_rules,
    ways_to_order,
)
from dicelab.sets.duels import Match
from dicelab.sets.orders import order_counts, seat, subset_rows
from dicelab.sets.search import search
from dicelab.sets.sicherman import sums_finding

small_sets = st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=4), min_size=2, max_size=4)
# OEIS A111588.
PAIRS_BY_SIDES = [
    *(1, 1, 1, 2, 1, 2, 1, 4, 2, 2, 1, 8, 1, 2, 2, 10, 1, 8, 1, 8, 2, 2, 1, 33, 2, 2, 4, 8, 1, 13, 1, 26),
    *(2, 2, 2, 57, 1, 2, 2, 33, 1, 13, 1, 8, 8, 2, 1, 140, 2, 8, 2, 8, 1, 33, 2, 33, 2, 2, 1, 125),
]


def orders_by_brute_force(dice):
    throws = (throw for throw in product(*dice) if len(set(throw)) == len(dice))
    return Counter(tuple(sorted(range(len(dice)), key=lambda die: -throw[die])) for throw in throws)


def is_fair_by_brute_force(dice):
    each = Fraction(math.prod(map(len, dice)), math.factorial(len(dice)))
    return orders_by_brute_force(dice) == dict.fromkeys(permutations(range(len(dice))), each)


@given(small_sets)
def test_seating_against_brute_force(dice):
    table, throws = seating(DiceSet(dice)), list(product(*dice))
    assert order_counts(dice) == orders_by_brute_force(dice)
    assert table.tie_chance == Fraction(sum(len(set(throw)) < len(dice) for throw in throws), len(throws))
    assert (table.tie_free, table.permutation_fair) == (table.tie_chance == 0, is_fair_by_brute_force(dice))
    for die, row in enumerate(table.places):
        places = Counter(sum(v > t[die] for v in t) for t in throws if t.count(t[die]) == 1)
        assert row == [Fraction(places[place], len(throws)) for place in range(len(dice))]
    assert table.finding.startswith("These dice tie" if table.tie_chance else "No ties")
    assert ("every order is equally likely" in table.finding) == table.permutation_fair


@given(small_sets, st.sampled_from([1, 2]))
def test_duels_against_brute_force(dice, copies):
    found = duels(DiceSet(dice), copies)
    totals = [list(map(sum, product(die, repeat=copies))) for die in dice]
    wins = [[Fraction(sum(a > b for a in x for b in y), len(x) * len(y)) for y in totals] for x in totals]
    assert list(map(list, found.wins)) == wins
    rings = (ring for size in (3, 4) for ring in permutations(range(len(dice)), size))
    has_circle = any(all(wins[r[n - 1]][r[n]] > wins[r[n]][r[n - 1]] for n in range(len(r))) for r in rings)
    assert found.is_nontransitive == bool(found.circles) == has_circle
    assert ("beats the next" in found.finding()) == has_circle


def test_published_circles():
    assert "III → IV → V → III, winning 17/36" in duels(get_set("miwin")).finding()
    single, double = (duels(get_set("grime"), copies) for copies in (1, 2))
    assert (0, 2, 4, 1, 3) in single.circles
    assert {(0, 3, 1, 4, 2), (0, 1, 2, 3, 4)} <= set(double.circles) | set(single.circles[:2])
    assert (0, 3, 1, 4, 2) in double.circles
    oskar = duels(get_set("van-deventer"))
    for pair in combinations(range(7), 2):
        assert [oskar.wins[oskar.best_answer(pair)][die] for die in pair] == [Fraction(5, 9)] * 2


def test_published_go_first_sets():
    for players, each in ((2, 2), (3, 36), (4, 864), (5, 6_480_000)):
        dice_set = get_set(f"go-first-{players}")
        assert set(order_counts(dice_set.dice).values()) == {each}
        assert {row[1:] for row in subset_rows(dice_set)} == {("none", "✓ fair", "✓ fair", "✓ fair")}
    partly = seating(get_set("first-only-5"))
    assert (partly.go_first_fair, partly.place_fair, partly.permutation_fair) == (True, False, False)
    assert "197,518 to 206,620" in partly.finding


def test_seating_players():
    rolls = seat(get_set("go-first-4"), ["Ann", "Bo", "Cy"])
    assert sorted(name for name, _, _ in rolls) == ["Ann", "Bo", "Cy"]
    assert rolls[0][2] > rolls[1][2] > rolls[2][2]
    with pytest.raises(DiceError, match="seats 2 to 2"):
        seat(get_set("go-first-2"), ["Ann", "Bo", "Cy"])


@pytest.mark.parametrize(
    ("players", "sides", "count"), [(2, 6, 29), (3, 6, 11), (4, 6, 0), (2, 4, 4), (3, 4, 0)]
)
def test_listing_all_sets(players, sides, count):
    found = find_sets(players, sides, most=None)
    assert (len({frozenset(dice) for dice in found.sets}), found.complete) == (count, True)
    assert [is_fair_by_brute_force(dice) for dice in found.sets] == [True] * count


@pytest.mark.parametrize(("players", "sides"), [(4, 12), (3, 18), (2, 40)])
def test_searching_beyond(players, sides):
    (dice,) = find_sets(players, sides).sets
    assert sorted(sum(dice, ())) == list(range(1, players * sides + 1))
    assert is_fair_by_brute_force(dice)


def test_a_search_explains_and_can_be_left():
    assert "multiple of 30" in find_sets(5, 12).finding
    assert "does not rule one out" in next(search(5, 30)).finding
    with pytest.raises(DiceError, match="Ask for one"):
        find_sets(4, 12, most=None)


def test_sicherman_pairs():
    assert [len(sicherman_pairs(sides)) for sides in range(1, 61)] == PAIRS_BY_SIDES
    for sides in (6, 12, 36, 60):
        standard = sorted(np.add.outer(range(1, sides + 1), range(1, sides + 1)).flat)
        for pair in sicherman_pairs(sides):
            assert np.array_equal(np.sort(np.add.outer(*pair.dice), axis=None), standard)
    dice = [die for die in combinations_with_replacement(range(1, 8), 4) if die[0] == 1]
    sums = sorted(a + b for a in range(1, 5) for b in range(1, 5))
    pairs = {frozenset(p) for p in product(dice, dice) if sorted(a + b for a in p[0] for b in p[1]) == sums}
    assert {frozenset(pair.dice) for pair in sicherman_pairs(4)} == pairs
    assert sicherman_pairs(6)[0].tie_chance == Fraction(1, 9)


def test_tie_rules_against_brute_force():
    throws = list(product(range(1, 9), range(1, 7)))
    for contest in tie_rules("d8+1", "3+d6", reach=4).contests:
        lead = contest.modifier - 2
        won, tied = (
            sum(test(a + lead - b) for a, b in throws) for test in (lambda x: x > 0, lambda x: x == 0)
        )
        pooled = [(a + lead, lead) > (b, 0) for a, b in throws if a != b]
        shares = ((won + tied, 48), (won, 48 - tied), (sum(pooled), len(pooled)), (won, 48))
        assert contest.wins == tuple(Fraction(*share) for share in shares)
        assert contest.rerolls == Fraction(tied, 48 - tied)
    assert tie_rules("(d6+1)*2", "d6*2+2", 0).contests[0].wins[2] == Fraction(1, 2)
    assert tie_rules("3", "3").finding == "These always tie."


def test_ways_to_order():
    d6, _, single, summed, pool, go_first = ways_to_order(2)
    assert (d6.rolls, d6.is_fair) == (Fraction(12, 5), True)
    assert (single.tie, single.is_fair, summed.tie) == (Fraction(1, 9), False, Fraction(146, 1296))
    assert pool[1:] == go_first[1:] == (0, 2, True)
    assert ways_to_order(3)[0].rolls == (3 + Fraction(90, 216) * Fraction(12, 5)) / (1 - Fraction(1, 36))


@pytest.mark.parametrize("name", ["efron", "go-first-5", "sicherman", "go-first-2"])
def test_a_sets_dice_fit_solids(name):
    dice_set = get_set(name)
    for index, faces in enumerate(dice_set.dice):
        die = dice_set.as_die(index)
        assert die.probabilities == tuple(Fraction(faces.count(v), len(faces)) for v in sorted(set(faces)))


def test_a_match_is_the_same_in_any_batches_and_near_the_enumerated_chances():
    hands = [get_set("sicherman").dice, ((1, 5, 9),), ((3, 3, 4, 8),) * 2]
    whole, pieces = Match(hands, 5), Match(hands, 5)
    whole.advance(20_000)
    for steps in (1, 0, 7, 19_992):
        pieces.advance(steps)
    rounds = whole.snapshot()
    assert rounds == pieces.snapshot()
    totals = [list(map(sum, product(*hand))) for hand in hands]
    for own, score in zip(totals, rounds.scores, strict=False):
        ends = Counter((a > b) - (a < b) for a, b in product(own, totals[-1]))
        assert score == pytest.approx([20_000 * ends[end] / ends.total() for end in (1, 0, -1)], abs=300)
    for own, tally in zip(totals, rounds.totals, strict=True):
        assert tally == pytest.approx({total: 20_000 * own.count(total) / len(own) for total in own}, abs=300)


@pytest.mark.parametrize(
    ("pair", "words"),
    [
        (((5, 3, 3, 1), (1, 2, 2, 3)), "other numbers, yet every sum is exactly as likely as with 2d4"),
        (((2, 1), (1, 2, 3)), "the standard d2 + d3"),
        (((1, 4), (2, 3)), "they make 2 in 0 of the 4 outcomes, and 2d2 in 1"),
    ],
)
def test_a_pair_is_told_whether_it_sums_like_standard_dice(pair, words):
    assert words in sums_finding(pair)
