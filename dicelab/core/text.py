"""Numbers and users' text as people read them. Exact values far outside the range of a float are fine."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import cache
from typing import Any

Number = int | float | Fraction

_YEAR = 31_557_600
LIFETIME = 100 * _YEAR
_AGE_OF_UNIVERSE = 13_800_000_000 * _YEAR

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_TINY_IS_ONE_IN = 10**8
_MOST_BITS_DIVIDED = 512
_TIME_UNITS = (("year", _YEAR), ("day", 86_400), ("hour", 3600), ("minute", 60))

LEFT_TO_RIGHT, RIGHT_TO_LEFT = "\N{LEFT-TO-RIGHT MARK}", "\N{RIGHT-TO-LEFT MARK}"

# XML has no way to write most of these, and no font has a picture for them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Embeddings, overrides and isolates: one that a name leaves open would turn the rest of its sentence.
_TURNING = re.compile("[\u202a-\u202e\u2066-\u2069]")

# The blocks that Unicode keeps for right-to-left scripts, with their digits and punctuation.
_SCRIPTS = "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_WORD = rf"[{_SCRIPTS}][{_SCRIPTS}\d\u0300-\u036f\u200c\u200d]*"
_WORDS = rf"{_WORD}(?:(?:[- \u00a0'\"’/_…]|\. ?){_WORD})*"
# As in "Team 2", and unlike the 5 of "5/9", "5%" or "5.5".
_OWN_NUMBER = r"[- ]\d+(?![\w/%]|[.,]\d)"
_NAME = re.compile(rf"{_WORDS}(?:{_OWN_NUMBER}| {_WORDS}| \({_WORDS}\))*")


def _quotient(part: int, whole: int, digits: int) -> Decimal:
    context = _context(digits)
    if whole.bit_length() < _MOST_BITS_DIVIDED:
        return context.divide(Decimal(int(part)), Decimal(int(whole))).normalize(context)
    # Making a Decimal of a long integer takes quadratic time, so only the leading digits go in.
    shift = max(int((whole.bit_length() - part.bit_length()) * math.log10(2)), 0) + digits + 20
    return Decimal(int(part * type(whole)(10) ** shift // whole)).scaleb(-shift, context).normalize(context)


@cache
def _context(digits: int) -> Context:
    return Context(prec=digits, Emin=MIN_EMIN)


def _rounded(value: Number, digits: int) -> Decimal:
    return _quotient(*Fraction(value).as_integer_ratio(), digits)


def exact(value: Fraction) -> str:
    """Return a fraction as in `29/32` or `7`. Unlike `str`, it has no limit on the number of digits."""
    from gmpy2 import mpq

    return str(mpq(value))


def exact_decimal(value: Fraction) -> str:
    """Return a short decimal such as `1.25` where that is exact, and otherwise the fraction."""
    decimal = _rounded(value, 24)
    return f"{decimal:f}" if Fraction(decimal) == value else exact(value)


def log10(value: Fraction) -> float:
    return math.log10(value.numerator) - math.log10(value.denominator)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def power_of_ten(exponent: int) -> str:
    return "10" + superscript(exponent)


def _scientific(rounded: Decimal) -> str:
    mantissa, _, exponent = f"{rounded:e}".partition("e")
    return f"{mantissa} × {power_of_ten(int(exponent))}"


def approximate(value: Number, digits: int = 3) -> str:
    """Return a number rounded for reading, as in `0.0154`, `389`, `3,329` or `9.33 × 10⁻⁴³`."""
    rounded = _rounded(value, digits)
    exponent = rounded.adjusted()
    if rounded and not -4 <= exponent < 9:
        text = _scientific(rounded)
    else:
        text = f"{round(value):,}" if exponent >= digits else f"{rounded:,f}"
    return text.replace("-", "−")


def percent_of(part: int, whole: int, in_column: bool = False) -> str:
    """Return what `percent` would, without the work of putting the fraction in lowest terms.

    In a column, even a tiny share is a percentage, so that all have one unit.
    """
    rest, (scale, unit) = whole - part, (100, "%") if in_column else (1, "")
    if 0 < part * _TINY_IS_ONE_IN < whole:
        return _scientific(_quotient(part * scale, whole, 3)) + unit
    if 0 < rest * _TINY_IS_ONE_IN < whole:
        return f"all but {_scientific(_quotient(rest * scale, whole, 3))}{unit}"
    if 0 < rest * 100 < whole:
        return f"{100 - _quotient(rest * 100, whole, 2):f}%"
    return f"{_quotient(part * 100, whole, 3):f}%"


def percent(share: Number) -> str:
    """Return a share as a percentage, or a power of ten if it is tiny. Nothing is rounded to 0% or 100%."""
    return percent_of(*Fraction(share).as_integer_ratio())


def percents(shares: Sequence[Number]) -> list[str]:
    """Return each share as a percentage. Two that make up a whole are rounded so that they total 100."""
    texts = [percent(share) for share in shares]
    if len(shares) == 2 and math.isclose(sum(map(float, shares)), 1):
        smaller = int(shares[1] < shares[0])
        if texts[smaller].endswith("%"):
            texts[1 - smaller] = f"{100 - Decimal(texts[smaller][:-1]):f}%"
    return texts


def signed_percent(change: float) -> str:
    """Return a change as in `+12%` or `−0.4%`."""
    return f"{'+' if change > 1e-12 else ''}{approximate(round(100 * float(change), 9), 2)}%"


def short_percent(share: Fraction) -> str:
    """Return a percentage in six characters or fewer."""
    if 0 < share < Fraction(1, 10_000):
        return "<0.01%"
    if Fraction(999, 1000) < share < 1:
        return ">99.9%"
    return f"{approximate(100 * share, 2)}%" if share < Fraction(1, 1000) else percent(share)


def chance(share: Fraction) -> str:
    """Return a chance as in `1/6 (16.7%)`, or as the percentage alone where the fraction would not help."""
    return f"{exact(share)} ({percent(share)})" if 1 < share.denominator < 10_000 else percent(share)


def one_in(share: Fraction) -> str:
    """Return a chance as in `11 in 20`, or where that is hard to picture, as in `about 1 in 83`."""
    if share in (0, 1):
        return "always" if share else "never"
    if share.denominator <= 100 or (share.numerator == 1 and share.denominator < 10**9):
        return f"{share.numerator} in {share.denominator:,}"
    if share < Fraction(1, 10):
        return f"about 1 in {approximate(1 / share, 2)}"
    if share > Fraction(9, 10):
        return f"all but about 1 in {approximate(1 / (1 - share), 2)}"
    near = Fraction(float(share)).limit_denominator(12)
    return f"about {near.numerator} in {near.denominator}"


def abridged(text: str, longest: int) -> str:
    """Cut a text to `longest` characters. A fraction keeps both ends of its numerator and denominator."""
    if len(text) <= longest:
        return text
    if not text.replace("/", "", 1).isdigit():
        return text[: longest - 1] + "…"
    keep = (longest - 3) // 4
    return "/".join(n if len(n) <= 2 * keep + 1 else f"{n[:keep]}…{n[-keep:]}" for n in text.split("/"))


def counted(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or plural_of(noun)}"


def plural_of(noun: str) -> str:
    return noun + ("es" if noun.endswith("ss") else "s")


def whole_text(number: int) -> str:
    return f"{number:,}".replace("-", "−")


def signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−") if number else "0"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def sorting_key(name: str) -> str:
    """Return a key that puts “Table 2” before “table 10”."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), name.casefold())


def split_names(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,;\n]", text) if name.strip()]


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiouAEIO' else 'a'} {noun}"


def listed(words: list[str], conjunction: str = "and", most: int = 8) -> str:
    """Return the words as in `a, b and c`, cut short after `most` of them."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def duration(seconds: Fraction) -> str:
    """Return a waiting time in the largest unit that suits it."""
    if seconds >= 2 * _AGE_OF_UNIVERSE:
        return f"{approximate(seconds / _AGE_OF_UNIVERSE, 2)} ages of the universe"
    for unit, length in _TIME_UNITS:
        if seconds >= 2 * length:
            return f"{approximate(seconds / length, 2)} {unit}s"
    if seconds < Fraction(1, 1000):
        return "under a millisecond"
    amount = approximate(seconds, 2)
    return f"{amount} second{'' if amount == '1' else 's'}"


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return a JSON object's fields, and refuse a repeated name, which would silently hide a field."""
    document = dict(pairs)
    if len(document) < len(pairs):
        repeated = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"“{repeated}” is given twice")
    return document


def printable(text: str) -> str:
    """Replace control characters, but for line breaks, by a space or the sign for an unknown character."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\N{REPLACEMENT CHARACTER}", text)


def displayed(text: str) -> str:
    """Return the text printable and left to right, while each Hebrew or Arabic name reads its own way.

    Left alone, such a name turns round a sentence that it starts, and swaps places with the next in a list.
    An invisible mark on each side of it prevents both. Use this only for drawing, never for what is kept or
    sent.
    """
    text = printable(text)
    if text.isascii():
        return text
    return _NAME.sub(rf"{LEFT_TO_RIGHT}\g<0>{LEFT_TO_RIGHT}", _TURNING.sub("", text))


def is_right_to_left(text: str) -> bool:
    """Return whether most of a text's letters are of a right-to-left script."""
    letters = [character for character in text if character.isalpha()]
    return 2 * len(re.findall(f"[{_SCRIPTS}]", "".join(letters))) > len(letters)
