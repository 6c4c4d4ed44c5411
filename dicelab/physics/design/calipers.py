"""A real die built from the distances across its pairs of opposite faces, and what they do to its odds."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.core.statistics import Z_95, is_plainly_uneven
from dicelab.core.text import approximate, counted, listed, percent
from dicelab.fairness.answer import Answer
from dicelab.fairness.verdict import judge
from dicelab.physics.design.sketch import Sketch
from dicelab.physics.throwing import ThrowSeries
from dicelab.shapes.dice import shape_of
from dicelab.shapes.geometry import Points
from dicelab.shapes.loading import face_pairs, own_spans, with_spans

_READING_ERROR_MM = 0.02
USUAL_THROWS = 100_000
UNSEEN = "Calipers do not see bubbles or worn edges, so only real rolls can confirm these odds."
# A real die is out of true by a few hundredths, so a reading beyond this factor is more likely a slip.
_FAR_FACTOR = 1.15
# A lost or misplaced decimal point, and calipers that were set to inches.
_SLIPS = (0.01, 0.1, 10, 25.4)


class FarReadingError(DiceError):
    """A reading that may be a slip. `pairs` are the places of all such, and `mended` the likely readings."""

    def __init__(self, question: str, pairs: list[int], mended: list[float] | None) -> None:
        mend = (
            f"If it is a slip, give {','.join(f'{span:g}' for span in mended)}."
            if mended
            else "Measure again."
        )
        super().__init__(f"{question} {mend} If the die is really so, add --anyway (in Python, anyway=True).")
        self.question, self.pairs, self.mended = question, pairs, mended


def pair_names(die: Die) -> list[str]:
    """Return a name such as `1–6` for each pair of opposite faces, by what is printed."""
    return ["–".join(die.labels[face].mark.rstrip(".") for face in pair) for pair in face_pairs(die)]


def _read_span(given: object) -> float:
    if isinstance(given, str):
        try:
            given = float(given)
        except ValueError:
            raise DiceError(
                f"A span is a number of millimetres such as 15.98, not {quoted(given)}."
            ) from None
    return limits.real_number("A span", given, limits.MIN_SIZE_MM, limits.MAX_SIZE_MM, " mm")


def _expected_spans(across: Points, perfect: Points) -> Points:
    """Return a perfect die's spans at the size that most of the readings have."""
    scales = across / perfect
    # Where most of the readings have slipped alike, those near the die's own size are the true ones.
    likely = scales[(scales > 0.5) & (scales < 2)].tolist() or scales.tolist()
    return perfect * float(statistics.median_low(likely))


def _are_far(spans: Points, expected: Points) -> list[int]:
    return [int(pair) for pair in np.flatnonzero(np.abs(np.log(spans / expected)) > np.log(_FAR_FACTOR))]


def _check_none_is_far(die: Die, spans: list[float]) -> None:
    """Refuse readings that are neither all alike nor in the die's own proportions."""
    across = np.array(spans)
    expected = _expected_spans(across, np.array(own_spans(die)))
    if not (far := _are_far(across, expected)) or not _are_far(across, np.median(across, keepdims=True)):
        return
    mended, names = across.copy(), pair_names(die)
    for pair in far:
        tries = across[pair] * np.array(_SLIPS)
        mended[pair] = round(tries[np.abs(tries - expected[pair]).argmin()], 3)
    readings = listed([f"{spans[pair]:g} mm across {names[pair]}" for pair in far])
    question = (
        f"{readings} {'are' if far[1:] else 'is'} far from the other readings, which suggest about "
        f"{approximate(float(expected[far[0]]), 2)} mm."
    )
    raise FarReadingError(question, far, None if _are_far(mended, expected) else mended.tolist())


def measured_die(die: Die, spans: Iterable[float | str], *, anyway: bool = False) -> Die:
    """Return the die with the shape and the size that calipers found. It keeps its numbers and its edges."""
    pairs = face_pairs(die)
    across = list(map(_read_span, spans))
    if len(across) != len(pairs):
        raise DiceError(
            f"{die.name} needs {len(pairs)} spans, not {len(across)}: one across each of "
            f"{listed(pair_names(die), most=12)}. Write decimals with a point."
        )
    if not anyway:
        _check_none_is_far(die, across)
    return with_spans(die, across, "Measured")


@dataclass(frozen=True, eq=False)
class MeasuredOdds:
    """The `series` of throws from `throw_measured`, and the `die` with the odds that they predict."""

    series: ThrowSeries

    @property
    def die(self) -> Die:
        return self.series.predicted_die

    @property
    def slack(self) -> float:
        """Return the most by which an error of 0.02 mm in one reading moves the chance of one face."""
        die = self.die
        solid = shape_of(die).sharp.body.solid
        spans, axes = np.array(own_spans(die)), solid.normals[[face for face, _ in face_pairs(die)]]

        def face_shares(across: Points) -> Points:
            sketch = Sketch(axes, across / spans.min())
            shares = np.exp(sketch.usual_gain * sketch.scores)
            return np.asarray(shares / shares.sum() / 2)

        errors = _READING_ERROR_MM * np.eye(len(spans))
        return float(np.abs([face_shares(spans - error) for error in errors] - face_shares(spans)).max())

    @property
    def finding(self) -> str:
        series, die = self.series, self.die
        if not is_plainly_uneven(series.value_counts, die.fair_probabilities):
            return f"In {counted(series.n, 'simulated throw')} of this die, no value stands out from chance."
        excess = [share / fair for share, fair in zip(die.probabilities, die.fair_probabilities, strict=True)]

        def comes(extreme: object) -> tuple[str, str, str]:
            at = [index for index, one in enumerate(excess) if one == extreme]
            marks = listed([die.marks[index] for index in at], most=4)
            each = " each" if len(at) > 1 else ""
            return marks, percent(die.probabilities[at[0]]) + each, percent(die.fair_probabilities[at[0]])

        (most, high, fair), (least, low, _) = comes(max(excess)), comes(min(excess))
        return f"These readings favour {most}: {high}, not {fair}. Least likely: {least}, at {low}."

    @property
    def in_play(self) -> str:
        """Return what the odds mean for a check of “so much or more”, allowing for luck in the throws."""
        if self.die.sides == 1:
            return ""
        answer = Answer(judge(self.series.value_counts, die=self.die))
        return f"{answer.headline}. {answer.limit}".strip()

    @property
    def caveat(self) -> str:
        shares = self.series.shares
        noise = Z_95 * float(np.sqrt(shares * (1 - shares) / self.series.n).max())
        return (
            f"If one reading is out by {_READING_ERROR_MM} mm, a face's chance moves by about "
            f"{approximate(100 * self.slack, 1)} in 100. Luck in the simulated throws can move it by "
            f"{approximate(100 * noise, 1)} in 100. {UNSEEN}"
        )
