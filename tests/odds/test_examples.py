from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from dicelab import exact_odds
from dicelab.odds.worksheet.settings import examples


def odds_of(title):
    (example,) = (one for one in examples() if title in one.title)
    return exact_odds(example.rules[0].text)


@pytest.mark.parametrize(
    ("title", "mean"),
    [
        ("Two attacks", 2 * Fraction(12, 20) * 11),
        ("given a hit", Fraction(400 - 19**2, 400 - 8**2)),
        ("drop a monster", Fraction(5873195, 720896)),
        ("Craps", Fraction(244, 495)),
        ("in three rolls", Fraction(2783176, 6**10)),
        ("Von Neumann", 1 / (2 * Fraction(4, 5) * Fraction(1, 5))),
    ],
)
def test_a_game_has_its_known_mean_or_chance(title, mean):
    assert odds_of(title).mean == mean


def test_risk_and_death_saves_match_the_published_chances():
    assert round(float(odds_of("last army").chance), 3) == 0.568
    assert odds_of("Death saves").outcomes == {
        "back up": Fraction("0.181375"),
        "stable": Fraction("0.41375"),
        "dead": Fraction("0.404875"),
    }


def test_a_hand_of_cards_is_hypergeometric():
    hands = {lands: Fraction(comb(24, lands) * comb(36, 7 - lands), comb(60, 7)) for lands in range(8)}
    assert odds_of("opening hand").outcomes == hands


def test_genesys_matches_every_throw_of_its_dice():
    # A triumph is also a success.
    ability = ["", "s", "s", "ss", "a", "a", "sa", "aa"]
    proficiency = ["", "s", "s", "ss", "ss", "a", "sa", "sa", "sa", "aa", "aa", "s"]
    difficulty = ["", "f", "ff", "t", "t", "t", "tt", "ft"]
    throws = list(map("".join, product(ability, ability, proficiency, difficulty, difficulty)))
    results = Counter(
        ("success" if one.count("s") > one.count("f") else "failure")
        + (", adv." if one.count("a") > one.count("t") else ", no adv.")
        for one in throws
    )
    assert odds_of("Genesys").outcomes == {word: Fraction(n, len(throws)) for word, n in results.items()}
