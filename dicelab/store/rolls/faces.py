"""Fits the numbers in a file to the faces of a die, and works out the die if none is named."""

import re

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import FileError, quoted
from dicelab.core.sampling import Indices
from dicelab.shapes.dice import standard_die
from dicelab.shapes.numbering.schemes import renumbered
from dicelab.store.rolls.cells import Cells, Ints
from dicelab.store.rolls.choices import Choices, UnclearError
from dicelab.store.rolls.columns import COMMON_SIDES

_UNLIKELY = 1e-3
_NAME_THE_DIE = "--die, such as --die d20"


def looks_like_totals(numbers: Ints, counts: Ints) -> bool:
    """Whether the numbers gather in the middle as the sums of several dice do, and no one die's could."""
    low, span, rolls = int(numbers.min()), int(np.ptp(numbers)) + 1, counts.sum()
    if not 5 <= span <= 2 * limits.MAX_FACES or not rolls:
        return False
    peak = np.minimum(np.arange(1, span + 1), np.arange(span, 0, -1))
    peak = peak / peak.sum()
    gain = counts @ np.log(peak[numbers - low] * (span + max(low - 1, 0)))
    spread = counts @ (numbers - low - (span - 1) / 2) ** 2 / rolls
    narrow = spread <= 1.15 * peak @ (np.arange(span) - (span - 1) / 2) ** 2
    return bool(gain > np.log(20) and (narrow or low > 1))


def _sides_from_rolls(numbers: Ints, counts: Ints) -> int | None:
    """For numbers from 1 up. None if no die explains them well."""
    top, rolls = int(numbers[-1]), int(counts.sum())
    gaps = np.diff(numbers, prepend=0) - 1
    # A slip of the finger leaves one high number beyond a run of unseen ones.
    if top > limits.MAX_FACES or ((1 - gaps[-1] / top) ** rolls < _UNLIKELY and counts[-1] < 3):
        return None
    common = next((sides for sides in COMMON_SIDES if sides >= top), None)
    if common and (top / common) ** rolls > 10 * _UNLIKELY:
        return common if rolls > len(numbers) or top <= 20 else None
    return top if counts[-1] >= max(5, rolls / top / 4) else None


def _guess_die(
    cells: Cells, numbers: Ints, counts: Ints, is_tally: bool, preamble: str, notes: list[str]
) -> Die:
    low, high = int(numbers[0]), int(numbers[-1])
    if looks_like_totals(numbers, counts):
        raise UnclearError(
            f"Its numbers run from {low} to {high} and gather in the middle, like totals over several dice. "
            "Totals do not show which faces came up.",
            "--die, if they really are one die's faces",
        )
    if high in (80, 90, 100) and low >= 0 and not (numbers % 10).any() and len(numbers) > 4:
        notes.append("Taken to be a percentile die, as all its numbers are tens.")
        return renumbered(standard_die("d10"), "percentile")
    named = {int(sides) for sides in re.findall(r"(?<!\w)1?[dw](\d{1,3})\b", preamble, re.I)}
    if len(named) == 1 and 2 <= (sides := named.pop()) <= limits.MAX_FACES // 2:
        notes.append(f"Taken to be a d{sides}, from its heading.")
        return standard_die(f"d{sides}")
    shift = int(low == 0 and high not in (10, 100))
    if is_tally:
        found = high + shift if len(numbers) == high + shift and high <= limits.MAX_FACES // 2 else None
    else:
        found = (
            _sides_from_rolls(numbers[numbers + shift > 0] + shift, counts[numbers + shift > 0])
            if low >= 0
            else None
        )
    if found is None or found < 2 or (found > limits.MAX_FACES // 2 and found % 2):
        at = int((cells.numbers == (low if low < 0 else high)).argmax())
        hint = "" if is_tally or len(cells) > limits.MAX_FACES else ", or --layout counts if they are counts"
        raise UnclearError(
            f"Its numbers do not show which die was rolled: {cells.place(at).lower()} holds "
            f"{quoted(cells.text(at))}.",
            _NAME_THE_DIE + hint,
        )
    notes.append(f"Taken to be a d{found}, from its highest number.")
    return standard_die(f"d{found}")


def fit_faces(
    cells: Cells, weights: Ints | None, preamble: str, choices: Choices, notes: list[str]
) -> tuple[Die, Indices]:
    """The die, and each number's position among its values. `weights` are a tally's counts."""
    numbers, inverse = np.unique(cells.numbers, return_inverse=True)
    counts = np.bincount(inverse, weights).astype(np.int64)
    die = choices.die or _guess_die(cells, numbers, counts, weights is not None, preamble, notes)
    if choices.die and looks_like_totals(numbers, counts):
        notes.append(
            "Its numbers gather in the middle, like totals over several dice. Make sure that they are not."
        )

    values, meant = np.array(die.values), numbers.copy()
    is_plain, has_zero = die.values == tuple(range(1, die.sides + 1)), 0 in numbers
    if is_plain and (choices.from_zero or (has_zero and not die.zero_is_top and die.sides not in numbers)):
        meant += 1
        notes.append(f"The die is numbered from 0, so 0 to {die.sides - 1} count as 1 to {die.sides}.")
    elif has_zero and die.zero_is_top:
        meant[numbers == 0] = die.sides
        notes.append(f"A 0 counts as {die.sides}.")
    elif die.values == tuple(range(0, 100, 10)):
        meant[numbers == 100] = 0
    impossible = ~np.isin(meant, values)[inverse]
    if impossible.any():
        at, others = int(impossible.argmax()), int(impossible.sum()) - 1
        more = f" {others:,} more {'is' if others == 1 else 'are'} impossible too." if others else ""
        raise FileError(
            f"{cells.place(at)} holds {quoted(cells.text(at))}, which a d{die.sides} cannot show.{more}"
        )
    below = np.searchsorted(values, meant[counts > 0].max()) + 1 if counts.any() else die.sides
    if below <= 0.8 * die.sides and (below / die.sides) ** counts.sum() < _UNLIKELY:
        notes.append(f"No roll is above {values[below - 1]}. Make sure that it is a d{die.sides}.")
    return die, np.searchsorted(values, meant).astype(np.uint8)[inverse]
