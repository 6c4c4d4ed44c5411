from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab.core import text
from dicelab.core.errors import DiceError
from dicelab.core.limits import typed_number


@given(st.integers(0, 2000))
def test_two_shares_of_a_whole_total_100(part):
    shown = [F(one[:-1]) for one in text.percents([part / 2000, (2000 - part) / 2000])]
    assert sum(shown) == 100
    assert abs(shown[0] - F(part, 20)) <= F(1, 20)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0, "0"),
        (F(1944, 5), "389"),
        (3328.8, "3,329"),
        (0.015432, "0.0154"),
        (100, "100"),
        (-2.5, "−2.5"),
        (9.3326e-43, "9.33 × 10⁻⁴³"),
        (F(10**500, 3), "3.33 × 10⁴⁹⁹"),
    ],
)
def test_approximate(value, expected):
    assert text.approximate(value) == expected


@pytest.mark.parametrize(
    ("share", "expected"),
    [
        (0, "0%"),
        (1, "100%"),
        (F(1, 2), "50%"),
        (F(319, 324), "98.5%"),
        (F(1561933, 1562500), "99.964%"),
        (F(1, 40_000_000), "0.0000025%"),
        (1 - F(933, 10**45), "all but 9.33 × 10⁻⁴³"),
    ],
)
def test_percent(share, expected):
    assert text.percent(share) == expected


@given(st.integers(1, 9), st.integers(1, 400))
def test_nothing_is_rounded_to_none_or_all(digit, places):
    sliver = F(digit, 10**places)
    assert {text.percent(sliver), text.percent(1 - sliver)}.isdisjoint({"0%", "100%"})


def test_exact_numbers_have_no_digit_limit():
    assert text.exact(F(1, 10**9000)) == "1/1" + "0" * 9000


@given(st.fractions(0, 1000, max_denominator=10**6))
def test_exact_decimal_loses_nothing(value):
    assert F(text.exact_decimal(value)) == value


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [(F(1, 10**6), "under a millisecond"), (1, "1 second"), (389, "6.5 minutes"), (8.62e8, "27 years")],
)
def test_duration(seconds, expected):
    assert text.duration(F(seconds)) == expected


def test_abridged_fraction_is_still_a_fraction():
    assert text.abridged("1" * 30 + "/" + "2" * 30, 15) == "111…111/222…222"


@pytest.mark.parametrize("typed", ["1500000", " 1,500,000 ", "1 500 000", "1_500_000", "1.5e6", "15E5"])
def test_typed_numbers(typed):
    assert typed_number("It", typed, 0, 10**9) == 1_500_000


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[(typed, "a whole number") for typed in ("", "1,5", "1.000", "ten", "1.25e1")],
        *[(typed, "from 0 to 1,000,000,000") for typed in ("-1", "1e999")],
        pytest.param("9" * 5000, "a whole number", id="5000 digits"),
    ],
)
def test_typed_numbers_that_are_refused(typed, cause):
    with pytest.raises(DiceError, match=f"^It must be {cause}"):
        typed_number("It", typed, 0, 10**9)
