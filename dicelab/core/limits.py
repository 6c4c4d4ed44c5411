"""Every size limit, as docs/reference.md lists them, and the checks of numbers, types, choices and lists."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeVar

from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.text import listed, with_article

T = TypeVar("T")

MAX_FACES = 240
MAX_FACE_VALUE = 1_000_000
MAX_MARK_LENGTH = 10
MAX_NAME_LENGTH = 80

MAX_WEIGHT_EXPONENT = 12
MAX_WEIGHT_LENGTH = 40
MAX_WEIGHT_TOTAL_DIGITS = 120

MAX_ROLLS = 10**12
MAX_ROLLS_LISTED = 50_000_000
# A spreadsheet has just over a million rows.
MAX_CSV_ROWS, MAX_CSV_DICE = 1_000_000, 5_000_000
MAX_DICE = 100
MAX_SUMS = 25_000
MAX_GROUPS, MAX_GROUP_COUNTS = 10_000, 5_000_000
MAX_SEED = 2**64 - 1

MAX_UNBIAS_SIDES = 1000
MAX_RESULT_BITS = 1024
MAX_STICKINESS = 0.95

MAX_EXPRESSION_LENGTH = 10_000
MAX_NESTING, MAX_DEPTH = 30, 100
MAX_NAMING_LINES, MAX_PARTS_OF_RULES = 150, 20_000
MAX_SWEPT_VALUES, MAX_SWEPT_CELLS = 200, 1000
MAX_DICE_IN_TERM = MAX_SIDES_IN_TERM = MAX_DICE_SIMULATED = 100_000
MAX_SIDES_REROLLED = 10_000
MAX_DICE_IN_TURN = 2000
MAX_RESULT = 10**15
MAX_OUTCOMES = 200_000
MAX_ODDS_SECONDS = 3
MAX_ANYDICE_LENGTH, MAX_ANYDICE_OUTPUTS, MAX_ANYDICE_SECONDS = 50_000, 1000, 10
# One table on the way to exact odds may have so many weights and bits, and all the work so much memory.
MAX_ODDS_WEIGHTS, MAX_ODDS_BITS, MAX_ODDS_BYTES = 2_000_000, 500_000_000, 800_000_000

MAX_SET_DICE, MAX_SET_FACES = 20, 1000
MAX_MODIFIER = 50
MAX_SICHERMAN_SIDES = 120
MAX_SOUGHT_PLAYERS, MAX_SOUGHT_SIDES = 6, 120

MAX_PLAYERS, MAX_JOINT_PLAYERS, MAX_SEEDED_ENTRANTS = 1_000_000, 100, 500
MAX_POOL_SIDES = 10_000
MAX_LOG_BYTES = 500_000_000

MAX_THROWS = 10**8
MAX_BOUNCE, MIN_FRICTION, MAX_FRICTION = 0.9, 0.05, 2.0
MAX_EXACT_FACES, MAX_SHAPED_FACES, MAX_SHAPED_RATIO, MAX_DESIGNED_MM = 120, 48, 200, 60
MAX_MESH_BYTES, MAX_MESH_TRIANGLES, MAX_HULL_VERTICES = 100_000_000, 1_000_000, 20_000

MAX_COUNT = MAX_ROLLS * MAX_DICE
MIN_TOLERANCE, MAX_TOLERANCE = 0.001, 0.9
MAX_ROLL_FILE_BYTES = 200_000_000
MAX_ROLL_FILE_CELLS = 20_000_000
# A packed file may cost the first figure, and the second more for each byte of its size.
MAX_UNPACKING_BYTES, MAX_UNPACKING_BYTES_PER_BYTE = 120_000_000, 200
MAX_WORKBOOK_CELLS, MAX_WORKBOOK_CELLS_PER_BYTE = 1_000_000, 2
MAX_CELL_LENGTH, MAX_MEAN_CELL_LENGTH = 32_767, 20
MAX_STREAMED_WORKBOOK_BYTES = 20_000_000

MIN_SIZE_MM, MAX_SIZE_MM = 1.0, 1000.0
MIN_DEPTH_MM, MAX_DEPTH_MM = 0.01, 100.0
MIN_BALL_MM, MIN_INFILL_PERCENT = 1.0, 5.0
MAX_PATH_LENGTH = 4096
MAX_FONT_BYTES, MAX_GLYPH_STEPS = 50_000_000, 20_000
MIN_FONT_WEIGHT, MAX_FONT_WEIGHT = 1, 1000
MIN_MARK_SCALE, MAX_MARK_SCALE, MAX_MARK_OFFSET = 0.2, 3.0, 2.0
MAX_SVG_BYTES, MAX_LOGO_BYTES, MAX_LOGO_PIXELS, MAX_LOGO_POINTS = 2_000_000, 30_000_000, 50_000_000, 6000
MAX_LOGO_SECONDS, MAX_LOGO_MEMORY = 10, 1_000_000_000
LOGO_THRESHOLDS = (1, 99)
# As text. A die's logos and its font's glyphs together leave room in a die file for the largest die.
MAX_OUTLINE_CHARACTERS, MAX_LOGOS_CHARACTERS, MAX_KEPT_FONT_CHARACTERS = 100_000, 450_000, 350_000
MIN_PIXELS, MAX_PIXELS = 100, 10_000
MIN_DPI, MAX_DPI = 36, 2400
MAX_DIE_FILE_BYTES = 1_000_000
# So many of the user's dice, and as many sets, stay in the menus.
MAX_RECENT = 20
MAX_TEAMS = 1000
MAX_KIT_DICE, MAX_KIT_FILE_BYTES = 40, 40_000_000


def whole_number(what: str, value: object, least: int, most: int) -> int:
    """Return the value as an int, or raise an error that says what `what` may be."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise DiceError(f"{what} must be a whole number, not {quoted(value)}.")
    if not least <= int(value) <= most:
        raise LimitError(f"{what} must be from {least:,} to {most:,}.")
    return int(value)


def position(what: str, index: object, count: int) -> int:
    """Return a place among `count`, from 0. As in a list, −1 is the last."""
    is_from_end = isinstance(index, Integral) and -count <= int(index) < 0
    return whole_number(f"{what}, counted from 0,", index, -count if is_from_end else 0, count - 1) % count


def real_number(what: str, value: object, least: float, most: float, unit: str = "") -> float:
    if not isinstance(value, Real | Decimal):
        raise DiceError(f"{what} must be a number, not {quoted(value)}.")
    if value != value or value < least or not value <= most:
        raise LimitError(f"{what} must be from {least:,g} to {most:,g}{unit}.")
    return float(value)


def typed_number(what: str, text: str, least: int, most: int) -> int:
    """Read a whole number as people type it: `1000`, `1,000`, `1 000` or `1e9`."""
    text = text.strip()
    if re.fullmatch(r"[-+]?(\d{1,30}|\d{1,3}([, _]\d{3}){1,9})", text):
        return whole_number(what, int(re.sub("[, _]", "", text)), least, most)
    if re.fullmatch(r"\d{1,9}(\.\d{1,9})?[eE]\+?\d{1,3}", text) and Fraction(text).denominator == 1:
        return whole_number(what, int(Fraction(text)), least, most)
    return whole_number(what, text, least, most)


def checked(what: str, given: object, kind: type[T]) -> T:
    """Return what was given, unless it is of another type."""
    if not isinstance(given, kind):
        wanted = "text" if kind is str else kind.__name__
        raise DiceError(f"{what} must be {with_article(wanted)}, not {quoted(given)}.")
    return given


def chosen(what: str, name: object, choices: Collection[str]) -> str:
    """Return the name, unless it is none of the choices."""
    if not isinstance(name, str) or name not in choices:
        raise DiceError(f"There is no {what} {quoted(name)}. Choose {listed(list(choices), 'or')}.")
    return name


def as_list(given: Any) -> list[Any]:
    """Return the items as a list. A text, or any other single value, is a list of one."""
    is_single = isinstance(given, str) or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0
    return [given] if is_single else list(given)
