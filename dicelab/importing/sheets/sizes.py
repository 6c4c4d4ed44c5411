"""Which die was rolled, and how a file's numbers fit its faces.

Several pupils' numbers can show one die together, so that a pupil who never rolled a 6 has no d5.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import FileError, quoted
from dicelab.core.sampling import Indices
from dicelab.core.text import counted, listed
from dicelab.fairness.record import Record
from dicelab.importing.sheets.cells import CellKind, Cells, Ints
from dicelab.importing.sheets.choices import LAYOUTS, Choices, UnclearError, about
from dicelab.importing.sheets.columns import Found
from dicelab.shapes.dice import standard_die
from dicelab.shapes.numbering import renumbered
from dicelab.store.logbook.entries import as_written

USUAL_SIDES = {*range(2, 13), 14, 16, 18, 20, 22, 24, 30, 48, 50, 60, 100, 120}
COMMON_SIDES = (2, 4, 6, 8, 10, 12, 20, 100)
UNLIKELY = 1e-3
LONGEST_DOUBTFUL_LIST = 20
"""So few numbers may be rolls or counts, whatever they look like."""
FAINT_ODDS = math.log(1 / 200)
_NAME_THE_DIE = "--die, naming the die that was rolled"
_ALL_BUT_IMPOSSIBLE = 1e-6
_MOST_SLIPS = 3
_MOST_IMPOSSIBLE_SHARE = 0.01


def common_size(top: int) -> int:
    """Return the smallest common die that can show this number, or else the number."""
    return next((sides for sides in COMMON_SIDES if sides >= top), top)


def odds_of_counts(numbers: Ints, sides: int | None = None) -> float:
    """Return the log-odds that numbers are a fair die's counts, and not rolls of a die with so many sides."""
    mean = max(float(numbers.mean()), 1e-9)
    poisson = sum(n * math.log(mean) - mean - math.lgamma(max(n, 0) + 1) for n in numbers.tolist())
    return float(poisson + len(numbers) * math.log(max(sides or 0, common_size(int(numbers.max())))))


def are_plainly_rolls(numbers: Ints, rows: int, sides: int | None, doubt: float) -> bool:
    """Return whether the numbers, in so many rows, are too unlike a die's counts to ask about.

    `doubt` is the log-odds for counts from which to ask.
    """
    # The counts of a large die that was seldom rolled look like a small die's rolls, numbered from 0.
    may_be_sparse = rows in (sides, *COMMON_SIDES) and numbers.min() == 0 and numbers.max() < 9
    if rows < LONGEST_DOUBTFUL_LIST or may_be_sparse:
        return False
    return odds_of_counts(numbers, sides) < doubt


def looks_like_totals(numbers: Ints, counts: Ints) -> bool:
    """Return whether the numbers gather in the middle as sums of several dice do, and no one die's could."""
    # A few stray entries at either end would make any die's numbers look so.
    is_usual = 50 * counts >= counts.max()
    return _has_a_peak(numbers, counts) and _has_a_peak(numbers[is_usual], counts[is_usual])


def _has_a_peak(numbers: Ints, counts: Ints) -> bool:
    low, span, rolls = int(numbers.min()), int(np.ptp(numbers)) + 1, counts.sum()
    if not 5 <= span <= 2 * limits.MAX_FACES or not rolls:
        return False
    peak = np.minimum(np.arange(1, span + 1), np.arange(span, 0, -1))
    peak = peak / peak.sum()
    gain = counts @ np.log(peak[numbers - low] * (span + max(low - 1, 0)))
    spread = counts @ (numbers - low - (span - 1) / 2) ** 2 / rolls
    narrow = spread <= 1.15 * peak @ (np.arange(span) - (span - 1) / 2) ** 2
    return bool(gain > np.log(20) and (narrow or low > 1))


def size_groups(tops: Sequence[int], rolls: Sequence[int], doubt: float = 0.01) -> list[list[int]]:
    """Return which lots are of one size of die, given each one's highest roll and its number of rolls.

    A lot goes with the largest die, unless its chance of staying within a smaller one is below `doubt`.
    """
    groups, left = [], list(range(len(tops)))
    while left:
        largest = max(max(tops[lot] for lot in left), 1)
        shares = {lot: min(common_size(tops[lot]) / largest, 1) for lot in left}
        reaching = sum(share == 1 for share in shares.values())
        # Where most of a class has one die, one pupil's low rolls are luck or bias.
        limit = min(doubt, _ALL_BUT_IMPOSSIBLE) if reaching >= max(3, 2 * len(left) / 3) else doubt
        groups.append([lot for lot in left if shares[lot] ** rolls[lot] >= limit])
        left = [lot for lot in left if lot not in groups[-1]]
    return groups


def _strays(numbers: Ints, counts: Ints, sides: int) -> Ints:
    """Return the numbers of a few entries without which it would be a smaller, common die."""
    for smaller in (size for size in COMMON_SIDES if size < sides):
        few, expected = counts[numbers > smaller].sum(), counts.sum() * (1 - smaller / sides)
        if 0 < few <= _MOST_SLIPS and expected > 3 * (few + 1):
            return np.asarray(numbers[numbers > smaller])
    return numbers[:0]


def _size_shown(numbers: Ints, counts: Ints, is_tally: bool) -> tuple[int | None, Ints]:
    """Return the size of die that the numbers show, or None and the numbers that leave it in doubt."""
    low, high, rolls = int(numbers[0]), int(numbers[-1]), int(counts.sum())
    top = high + (low == 0 and high not in (10, 100))
    if low < 0 or top > limits.MAX_FACES:
        return None, numbers[:1] if low < 0 else numbers[-1:]
    size, has_stray_zero = common_size(top), top > high and high in COMMON_SIDES
    # Far short of 100, numbers are as likely to be pairs of digits, or a d30's.
    is_near = (top / size) ** rolls > 10 * UNLIKELY and (top <= 20 or top >= 90)
    if not is_tally and size in COMMON_SIDES and is_near and not has_stray_zero:
        strays = _strays(numbers + top - high, counts, size) - top + high
        return None if len(strays) else size, strays
    # Any other size must show every value, and its ends more often than slips of the finger would.
    least = 0 if is_tally and top in COMMON_SIDES else max(rolls / top / 3, 0 if is_tally else 5)
    is_rare = (counts < least) & ((numbers == 0) | (numbers > max(n for n in (0, *COMMON_SIDES) if n < top)))
    is_made = 2 <= top <= limits.MAX_FACES // 2 or top % 2 == 0
    is_whole = np.count_nonzero(numbers + top - high) == top
    # A short tally of 1 to 5 may be that of a d6, with no row for the face that never came up.
    may_be_larger = size > top and (top / size) ** rolls > UNLIKELY / 10
    if is_made and is_whole and not is_rare.any() and not may_be_larger:
        return top, numbers[:0]
    return None, numbers[is_rare] if 0 < counts[is_rare].sum() < rolls / 10 else numbers[-1:]


def _which_die(cells: Cells, weights: Ints | None, doubtful: Ints) -> UnclearError:
    """Return the question about numbers that show no die, with their likely readings."""
    numbers, is_doubtful = cells.numbers, np.isin(cells.numbers, doubtful)
    named = _entries_in_words(cells[is_doubtful][: None if is_doubtful.mean() < 0.1 else 1])
    cause, option = f"Its numbers do not show which die was rolled: {named}.", _NAME_THE_DIE
    high, usual = int(numbers.max()), int(numbers[~is_doubtful].max(initial=2))
    sizes = {common_size(usual), common_size(high), *({high} & USUAL_SIDES)} & USUAL_SIDES
    readings = {f"A d{sides}": ("die", f"d{sides}") for sides in sorted(sizes)}
    if weights is None and ((numbers > 10) & (numbers % 10 > 0) & (numbers % 10 < 9)).mean() > 0.9:
        cause = f"Its numbers, such as {quoted(cells.text(0))}, may be pairs of rolls, or one large die's."
        option += ", or --layout digits if each digit is a roll"
        readings = {LAYOUTS["digits"]: ("layout", "digits"), **readings}
    if weights is None and len(cells) <= limits.MAX_FACES and np.median(numbers) > len(cells):
        option += ", or --layout counts if they are counts"
        readings[LAYOUTS["counts"]] = ("layout", "counts")
    return UnclearError(cause, option, readings)


def _entries_in_words(cells: Cells, most: int = 8, skipped: int = 0) -> str:
    """Return words such as `line 3 holds “0” and line 9 holds “21”`, in which nothing is said twice."""
    said = [f"{cells.place(at).lower()} holds {quoted(cells.text(at))}" for at in range(len(cells))[:most]]
    named = list(dict.fromkeys(said))[skipped:]
    return listed([*named, f"{len(cells) - most:,} more"] if len(cells) > most else named, most=most + 1)


def _guess_die(cells: Cells, weights: Ints | None, stated: int | None, notes: list[str]) -> Die:
    """Return the die that the numbers show.

    `weights` are a tally's counts, and `stated` the size that a heading gives.
    """
    numbers, inverse = np.unique(cells.numbers, return_inverse=True)
    counts, is_tally = np.bincount(inverse, weights).astype(np.int64), weights is not None
    low, high = int(numbers[0]), int(numbers[-1])
    if looks_like_totals(numbers, counts):
        cause = (
            f"Its numbers run from {low} to {high} and gather in the middle, like totals over several dice. "
            "Totals do not show which faces came up."
        )
        # Several dice never add up to 1, so that only then may naming a die be right.
        if low != 1:
            raise FileError(cause)
        readings = {f"One d{common_size(high)}": ("die", f"d{common_size(high)}")}
        raise UnclearError(cause, "--die, if they really are one die's faces", readings)
    if high in (80, 90, 100) and low >= 0 and not (numbers % 10).any() and len(numbers) > 4:
        notes.append("Taken to be a percentile die, as all its numbers are tens.")
        return renumbered(standard_die("d10"), "percentile")
    if stated:
        notes.append(f"Taken to be a d{stated}, from its heading.")
        return standard_die(f"d{stated}")
    sides, doubtful = _size_shown(numbers, counts, is_tally)
    if sides is None:
        raise _which_die(cells, weights, doubtful)
    notes.append(f"Taken to be a d{sides}, from its highest number.")
    return standard_die(f"d{sides}")


def _impossible(cells: Cells, die: Die, is_rare: bool) -> FileError:
    kind = f"d{die.sides} numbered from 0" if die.values[0] == 0 else f"d{die.sides}"
    cause = f"{cells.place(0)} holds {quoted(cells.text(0))}, which a {kind} cannot show."
    if others := _entries_in_words(cells, most=9, skipped=1):
        cause += f" Also, {others}."
    if not is_rare:
        return FileError(cause)
    readings = {f"Leave out {counted(len(cells), 'impossible roll')}": ("skip_impossible", "")}
    return UnclearError(cause, "--skip-impossible, or mend the file", readings)


def _is_from_zero(numbers: Ints, die: Die) -> bool:
    return 0 in numbers and not die.zero_is_top and die.sides not in numbers


def _fit_faces(cells: Cells, weights: Ints | None, die: Die, choices: Choices, notes: list[str]) -> Indices:
    """Return each number's position among the die's values. `weights` are a tally's counts."""
    numbers, inverse = np.unique(cells.numbers, return_inverse=True)
    counts = np.bincount(inverse, weights).astype(np.int64)
    if choices.die and looks_like_totals(numbers, counts):
        notes.append(
            "Its numbers gather in the middle, like totals over several dice. Make sure that they are not."
        )

    values, meant = np.array(die.values), numbers.copy()
    is_plain, has_zero = die.values == tuple(range(1, die.sides + 1)), 0 in numbers
    if is_plain and (choices.from_zero or _is_from_zero(numbers, die)):
        meant += 1
        notes.append(f"The die is numbered from 0, so 0 to {die.sides - 1} count as 1 to {die.sides}.")
    elif has_zero and die.zero_is_top:
        meant[numbers == 0] = die.sides
        notes.append(f"A 0 counts as {die.sides}.")
    elif die.values == tuple(range(0, 100, 10)):
        meant[numbers == 100] = 0
    is_possible = np.isin(meant, values)
    if not is_possible.all():
        wrong = cells[~is_possible[inverse]]
        is_rare = weights is None and len(wrong) < _MOST_IMPOSSIBLE_SHARE * len(cells)
        if not (choices.skip_impossible and is_rare):
            raise _impossible(wrong, die, is_rare)
        notes.append(f"Left out {counted(len(wrong), 'impossible roll')}: {_entries_in_words(wrong)}.")
        inverse, counts = inverse[is_possible[inverse]], counts * is_possible
    below = np.searchsorted(values, meant[counts > 0].max()) + 1 if counts.any() else die.sides
    if below <= 0.8 * die.sides and (below / die.sides) ** counts.sum() < UNLIKELY:
        notes.append(f"No roll is above {values[below - 1]}. Make sure that it is a d{die.sides}.")
    return np.searchsorted(values, meant).astype(np.uint8)[inverse]


def _check_counts(counts: Cells) -> None:
    if (wrong := (counts.numbers < 0) | (counts.numbers > limits.MAX_ROLLS // limits.MAX_FACES)).any():
        at = int(wrong.argmax())
        raise FileError(f"{counts.place(at)} holds {quoted(counts.text(at))}, which cannot be a count.")
    if not counts.numbers.any():
        raise FileError("All its counts are 0.")


def _with_numbering(record: Record, numbers: Ints, choices: Choices) -> Record:
    die = record.die
    return as_written(record, choices.from_zero or _is_from_zero(numbers, die), die.sides in numbers)


def as_record(found: Found, choices: Choices, notes: list[str], shared: Die | None = None) -> Record:
    """Return the numbers as a die's rolls.

    `shared` is the die that was worked out from these numbers and others together.
    """
    die = choices.die or shared
    if found.counts is None:
        assert found.faces is not None
        die = die or _guess_die(found.faces, None, found.sides, notes)
        record = Record(die, positions=_fit_faces(found.faces, None, die, choices, notes))
        return _with_numbering(record, found.faces.numbers, choices)
    _check_counts(found.counts)
    counts = found.counts.numbers
    if found.faces is None:
        die = die or standard_die(f"d{len(counts)}")
        if len(counts) != die.sides:
            raise FileError(f"A d{die.sides} needs {die.sides} counts, and it has {len(counts):,}.")
        return Record(die, tally=tuple(counts.tolist()))
    die = die or _guess_die(found.faces, counts, found.sides, notes)
    faces = _fit_faces(found.faces, counts, die, choices, notes)
    is_stated = found.counts.kinds != CellKind.BLANK
    if missing := [str(value) for face, value in enumerate(die.values) if face not in faces[is_stated]]:
        notes.append(f"It has no count for {listed(missing)}, which is taken as 0.")
    record = Record(die, tally=tuple(np.bincount(faces, counts, die.sides).astype(np.int64).tolist()))
    return _with_numbering(record, found.faces.numbers, choices)


def _faces(lot: Found) -> Cells:
    assert lot.faces is not None
    return lot.faces


def _weights(lot: Found) -> Ints:
    return np.ones(len(_faces(lot)), np.int64) if lot.counts is None else lot.counts.numbers


def _groups(lots: list[Found], choices: Choices) -> list[list[Found]]:
    """Return the lots in groups that share a die, which is given, stated or shown by their numbers."""
    if choices.die:
        return [lots]
    stated = [[lot for lot in lots if lot.sides == sides] for sides in {lot.sides for lot in lots} - {None}]
    rest = [lot for lot in lots if lot.sides is None]
    # A tally that lists a face has it, even if it never came up.
    tops = [int(_faces(lot).numbers.max()) for lot in rest]
    rolls = [int(_weights(lot).sum()) for lot in rest]
    return stated + [[rest[at] for at in group] for group in size_groups(tops, rolls)]


def _die_of(group: list[Found], notes: list[str]) -> Die:
    cells = Cells.chained([_faces(lot) for lot in group])
    # Sheets number their texts separately, so each number stands for itself.
    numbers, words = np.unique(cells.numbers, return_inverse=True)
    cells = replace(cells, texts=list(map(str, numbers)), words=words)
    is_tally = any(lot.counts is not None for lot in group)
    weights = np.concatenate([_weights(lot) for lot in group]) if is_tally else None
    return _guess_die(cells, weights, group[0].sides, notes)


def _check_zeros(lot: Found, die: Die, from_zero: bool) -> None:
    """Refuse a pupil's stray 0, which by itself and with no 6 would pass for a die numbered from 0."""
    faces = _faces(lot)
    if not from_zero and 0 not in die.values and _is_from_zero(faces.numbers, die):
        with about(lot.name):
            place = faces.place(int((faces.numbers == 0).argmax()))
            raise FileError(f"{place} holds “0”, which a d{die.sides} cannot show.")


def with_shared_dice(lots: list[Found], choices: Choices) -> Iterator[tuple[Found, Die | None, bool]]:
    """Yield each lot, with its die and whether that is numbered from 0."""
    for lot in lots:
        if lot.counts is not None:
            with about(lot.name if len(lots) > 1 else ""):
                _check_counts(lot.counts)
    settled: dict[Found, tuple[Found, Die | None, bool]] = {}
    for group in _groups([lot for lot in lots if lot.faces is not None], choices):
        if len(group) < 2:
            continue
        notes: list[str] = []
        die = choices.die or _die_of(group, notes)
        notes = [
            note.replace("its highest number", "the highest number of the dice together") for note in notes
        ]
        numbers = np.unique(np.concatenate([_faces(lot).numbers for lot in group]))
        from_zero = choices.from_zero or _is_from_zero(numbers, die)
        for lot in group:
            _check_zeros(lot, die, from_zero)
            settled[lot] = replace(lot, notes=(*lot.notes, *notes)), die, from_zero
    return (settled.get(lot, (lot, None, choices.from_zero)) for lot in lots)
