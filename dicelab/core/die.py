"""The die: a shape, a label for each face, and a weight for each value."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.core.limits import as_list, checked, chosen
from dicelab.core.marks import SIX_NINE_STYLES, Adjustment, KeptFont, Logo
from dicelab.core.text import abridged, exact_decimal, listed
from dicelab.core.weights import WeightLike, parse_weights

PIPS = "⚀⚁⚂⚃⚄⚅"
FUDGE_VALUES = (-1, 0, 1)
# In grams per cubic centimetre.
BALL_DENSITIES = {"steel": 7.85, "brass": 8.5, "lead": 11.34, "tungsten": 19.25, "air": 0.0}


class Source(StrEnum):
    """Where a die's weights came from."""

    IDEAL = "ideal"
    BY_HAND = "by-hand"
    MEASURED = "measured"
    PREDICTED = "predicted"


def _check_text(what: str, text: str, longest: int) -> None:
    if len(checked(f"A {what}", text, str)) > longest:
        raise LimitError(f"The {what} {quoted(text)} is over {longest} characters long.")
    if re.search("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", text):
        raise DiceError(f"A {what} must be one line of printable text.")


def check_name(owner: str, name: str) -> None:
    if not checked("A name", name, str).strip():
        raise DiceError(f"A {owner} needs a name.")
    _check_text("name", name, limits.MAX_NAME_LENGTH)


@dataclass(frozen=True)
class Label:
    """A label is what one face counts for (`value`), and what is printed for it (`mark`).

    With a `logo`, that is printed, and `mark` is the word for it. `adjustment` adds to the die's own.
    """

    value: int
    mark: str
    logo: Logo | None = None
    adjustment: Adjustment = Adjustment()

    def __post_init__(self) -> None:
        limits.whole_number("A face's value", self.value, -limits.MAX_FACE_VALUE, limits.MAX_FACE_VALUE)
        _check_text("mark", self.mark, limits.MAX_MARK_LENGTH)
        if self.logo is not None:
            checked("A logo", self.logo, Logo)
        checked("An adjustment", self.adjustment, Adjustment)

    def __repr__(self) -> str:
        logo = f", logo={self.logo!r}" if self.logo else ""
        adjustment = f", adjustment={self.adjustment!r}" if self.adjustment != Adjustment() else ""
        return f"Label(value={self.value!r}, mark={self.mark!r}{logo}{adjustment})"


@dataclass(frozen=True)
class Making:
    """The making says how a die is to be made, in millimetres.

    `size` is its least height at rest. Without a `depth`, engraving chooses one that fits. `font` is the
    name of a bundled font, or the path of a font file. `body` and `ink` are colours such as `#cc2f3b`,
    or None for the usual ones.

    `font_weight` is for a variable font: 400 is regular and 700 bold. `six_nine` is `dot`, `underline` or
    `none`, for the numbers that could be read upside down. `adjustment` is for all marks. `kept_font` holds
    the outlines that a file brought along, for a computer without the font.
    """

    size: float = 16.0
    depth: float | None = None
    font: str = "semibold"
    body: str | None = None
    ink: str | None = None
    font_weight: float | None = None
    six_nine: str = "dot"
    adjustment: Adjustment = Adjustment()
    kept_font: KeptFont | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        limits.real_number("The size", self.size, limits.MIN_SIZE_MM, limits.MAX_SIZE_MM, " mm")
        if self.depth is not None:
            limits.real_number("The depth", self.depth, limits.MIN_DEPTH_MM, limits.MAX_DEPTH_MM, " mm")
        _check_text("font's path", self.font, limits.MAX_PATH_LENGTH)
        for colour in (self.body, self.ink):
            if colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", checked("A colour", colour, str)):
                raise DiceError(f"A colour is written like #cc2f3b, and not {quoted(colour)}.")
        if self.font_weight is not None:
            least, most = limits.MIN_FONT_WEIGHT, limits.MAX_FONT_WEIGHT
            weight = limits.real_number("A font's weight", self.font_weight, least, most)
            vars(self).update(font_weight=weight)
        vars(self).update(six_nine=chosen("sign for 6 and 9", self.six_nine, SIX_NINE_STYLES))
        checked("An adjustment", self.adjustment, Adjustment)
        if self.kept_font is not None:
            kept = checked("A kept font", self.kept_font, KeptFont)
            if (kept.font, kept.weight) != (self.font, self.font_weight):
                vars(self).update(kept_font=None)


@dataclass(frozen=True)
class Load:
    """A ball inside a die of PLA, placed so that one value comes up more often.

    value: the value that it favours.
    ball: its diameter in mm.
    metal: `steel`, `brass`, `lead`, `tungsten`, or `air` for a bubble.
    depth: the mm from the ball to the surface, straight out from the centre. None is as few as will print.
    infill: how much of the body inside its solid walls is filled, in percent.

    >>> Load(6, 8).in_words
    'a steel ball of 8 mm'
    """

    value: int
    ball: float
    metal: str = "steel"
    depth: float | None = None
    infill: float = 100.0

    def __post_init__(self) -> None:
        most = limits.MAX_FACE_VALUE
        vars(self).update(
            value=limits.whole_number("The favoured value", self.value, -most, most),
            ball=limits.real_number("The ball", self.ball, limits.MIN_BALL_MM, limits.MAX_SIZE_MM, " mm"),
            metal=chosen("metal", self.metal, BALL_DENSITIES),
            infill=limits.real_number("The infill", self.infill, limits.MIN_INFILL_PERCENT, 100, "%"),
        )
        if self.depth is not None:
            depth = limits.real_number("The ball's depth", self.depth, 0, limits.MAX_SIZE_MM, " mm")
            vars(self).update(depth=depth)

    @property
    def is_bubble(self) -> bool:
        return self.metal == "air"

    @property
    def in_words(self) -> str:
        return f"a {'bubble' if self.is_bubble else f'{self.metal} ball'} of {self.ball:g} mm"


@dataclass(frozen=True)
class Die:
    """An immutable die, as `get_die` gives it. Its methods return changed copies.

    name: up to 80 characters.
    shape: a shape's id, such as `cube` or `prism:sides=5`.
    labels: a `Label` for each face, in the shape's order.
    weights: a relative weight for each of `values`. An `ideal` die that is loaded, or not fair by symmetry,
        goes by the physics instead: see its `probabilities`, and `as_rolled` for them as weights.
    source, measured_rolls: where the weights came from, and over how many rolls.
    making: its size, depth of engraving, font and colours.
    face_shares: each face's part of its value's weight. Without them, faces share it evenly.
    tuned_for: the odds and the surface that its shape was tuned for, in words.
    load: the `Load` inside it, or None.
    is_estimate: whether its weights are the window's quick estimate, which stands in for the prediction.

    >>> import dicelab
    >>> dicelab.get_die("d2").with_weights("3,1").probabilities
    (Fraction(3, 4), Fraction(1, 4))
    """

    name: str
    shape: str
    labels: tuple[Label, ...]
    weights: tuple[Fraction, ...]
    source: Source = Source.IDEAL
    measured_rolls: int = 0
    making: Making = Making()
    face_shares: tuple[Fraction, ...] = ()
    tuned_for: str = ""
    load: Load | None = None
    is_estimate: bool = False

    def __post_init__(self) -> None:
        check_name("die", self.name)
        checked("A shape", self.shape, str)
        _check_text("tuning", self.tuned_for, 2 * limits.MAX_NAME_LENGTH)
        checked("The making", self.making, Making)
        source = Source(chosen("source", self.source, list(Source)))
        vars(self).update(labels=_checked_labels(self.labels), source=source)
        limits.whole_number("The number of measured rolls", self.measured_rolls, 0, limits.MAX_ROLLS)
        object.__setattr__(self, "weights", parse_weights(self.weights, self.sides))
        if self.load is not None:
            self.position_of(checked("A load", self.load, Load).value)
        if given := as_list(self.face_shares):
            shares = parse_weights(given, len(self.labels))
            if set(_sums_by_value(self.labels, shares)) != {1}:
                raise DiceError("The shares of the faces that bear one value must add up to 1.")
            object.__setattr__(self, "face_shares", () if shares == _even_shares(self.labels) else shares)

    @classmethod
    def ideal(cls, shape: str, labels: tuple[Label, ...]) -> "Die":
        """Return the die on which every face is equally likely."""
        weights = _face_counts(labels := _checked_labels(labels))
        name = f"d{len(weights)}" if len(set(weights)) == 1 < len(weights) else f"Custom d{len(labels)}"
        return cls(name, shape, labels, weights)

    @cached_property
    def values(self) -> tuple[int, ...]:
        """Return the different values, in rising order."""
        return tuple(sorted({label.value for label in self.labels}))

    @property
    def sides(self) -> int:
        """Return the number of different values: 3 for a cube numbered 1 to 3 twice."""
        return len(self.values)

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """Return what each of `values` is called: its mark, or the value where the mark would not tell."""
        printed: dict[int, set[str]] = {value: set() for value in self.values}
        for label in self.labels:
            is_numeral = label.mark.strip() in ("", f"{label.value}.", *PIPS)
            printed[label.value].add(str(label.value) if is_numeral else label.mark)
        names = [marks.pop() if len(marks) == 1 else str(value) for value, marks in printed.items()]
        uses = Counter(names)
        named = zip(names, self.values, strict=True)
        return tuple(
            name if uses[name] == 1 or name == str(value) else f"{name} ({value})" for name, value in named
        )

    def mark_of(self, value: int) -> str:
        """Return what a value is called, as in `marks`."""
        return self.marks[self.position_of(value)]

    @property
    def has_numbers(self) -> bool:
        """Return whether the die shows numbers, and not only words or signs."""
        return any(character.isdigit() for mark in self.marks for character in mark)

    @property
    def is_coin(self) -> bool:
        return self.shape.partition(":")[0] == "disc"

    @property
    def zero_is_top(self) -> bool:
        """Return whether 0 stands for the top value, as for the 10 of a d10 and the 100 of a d100."""
        return self.sides in (10, 100) and self.values == tuple(range(1, self.sides + 1))

    @property
    def has_body_odds(self) -> bool:
        """Return whether the weights were filled in from its body, as `as_rolled` does."""
        return self.source is Source.IDEAL and (self.measured_rolls > 0 or self.is_estimate)

    @property
    def has_own_weights(self) -> bool:
        """Return whether the weights were typed, measured or saved, so that its body has no say."""
        is_even = not self.face_shares and _shares(self.weights) == self.fair_probabilities
        return self.source is not Source.IDEAL or not (is_even or self.has_body_odds)

    def without_body_odds(self) -> "Die":
        """Return the die as it is edited and stored, without weights that were filled in from its body."""
        return self.with_load(self.load) if self.has_body_odds else self

    @property
    def as_rolled(self) -> "Die":
        """Return the die with the weights that it rolls by. The first time, predicting them takes seconds."""
        return self if self.has_body_odds else self._with_body_odds()

    def _with_body_odds(self) -> "Die":
        """Return the die itself. The library replaces this, since only it can reach the physics."""
        return self

    @cached_property
    def probabilities(self) -> tuple[Fraction, ...]:
        return _shares(self.as_rolled.weights)

    @property
    def face_weights(self) -> tuple[Fraction, ...]:
        """Return the weight of each face, in the order of `labels`."""
        return self.as_rolled._given_face_weights()

    def _given_face_weights(self) -> tuple[Fraction, ...]:
        weight_of = dict(zip(self.values, self.weights, strict=True))
        shares = self.face_shares or _even_shares(self.labels)
        return tuple(weight_of[label.value] * share for label, share in zip(self.labels, shares, strict=True))

    @cached_property
    def fair_weights(self) -> tuple[Fraction, ...]:
        """Return the weights if every face were equally likely. A value on more faces has more."""
        return _face_counts(self.labels)

    @cached_property
    def fair_probabilities(self) -> tuple[Fraction, ...]:
        return _shares(self.fair_weights)

    @cached_property
    def is_fair(self) -> bool:
        return self.probabilities == self.fair_probabilities

    @property
    def mean(self) -> Fraction:
        return sum((v * p for v, p in zip(self.values, self.probabilities, strict=True)), Fraction())

    @property
    def weights_text(self) -> str:
        die = self.as_rolled
        kind = "estimated " if die.is_estimate else "predicted " if die.has_body_odds else ""
        return abridged(f"{kind}weights {' : '.join(map(exact_decimal, die.weights))}", 100)

    def rolls_like(self, other: "Die") -> bool:
        """Return whether a run of one die is also a run of the other, as after a mere renaming."""
        odds = [(die.values, die.probabilities, die.fair_probabilities) for die in (self, other)]
        return odds[0] == odds[1]

    def position_of(self, value: int) -> int:
        """Return the place of a value among `values`, from 0."""
        if isinstance(value, Hashable) and value in self.values:
            return self.values.index(value)
        low, high = self.values[0], self.values[-1]
        shows = f"{low} to {high}" if high - low < self.sides else listed(list(map(str, self.values)), "or")
        raise DiceError(f"This die cannot show {quoted(value)}. It shows {shows}.")

    def probability_of(self, value: int) -> Fraction:
        """Return the exact chance of one of the die's `values`."""
        return self.probabilities[self.position_of(value)]

    def with_weights(self, weights: str | Iterable[WeightLike]) -> "Die":
        """Return the die with relative weights in the order of its values: numbers, or text like `1,1,2`."""
        parsed = parse_weights(weights, self.sides)
        return replace(
            self, weights=parsed, source=Source.BY_HAND, measured_rolls=0, face_shares=(), is_estimate=False
        )

    def with_face_weights(self, weights: Sequence[Fraction]) -> "Die":
        """Return the die with a relative weight for each face, in the order of its labels."""
        weights = parse_weights(weights, len(self.labels))
        totals = dict(zip(self.values, _sums_by_value(self.labels, weights), strict=True))
        shares = tuple(
            weight / totals[label.value] if totals[label.value] else even
            for label, weight, even in zip(self.labels, weights, _even_shares(self.labels), strict=True)
        )
        return replace(self.with_weights(totals.values()), face_shares=shares)

    def with_counts(self, counts: Iterable[int]) -> "Die":
        """Return the die weighted by how often each value really came up, in the order of its values."""
        whole = [limits.whole_number("A count", count, 0, limits.MAX_ROLLS) for count in counts]
        return replace(self.with_weights(whole), source=Source.MEASURED, measured_rolls=sum(whole))

    def with_load(self, load: Load | None) -> "Die":
        """Return the die with this load or none, and without weights of its own, so that its body decides."""
        return replace(self.with_weights(self.fair_weights), load=load, source=Source.IDEAL)

    def made_fair(self) -> "Die":
        """Return the die without a load, and without weights of its own. An unfair shape stays unfair."""
        return self.with_load(None)

    def made(self, size: float | None = None, depth: float | None = None, font: str | None = None) -> "Die":
        """Return the die with whichever are given of its `size` and `depth` in mm, and its `font`."""
        given: dict[str, Any] = {"size": size, "depth": depth, "font": font}
        making = replace(self.making, **{k: v for k, v in given.items() if v is not None})
        moves_ball = self.load and (making.size, making.depth) != (self.making.size, self.making.depth)
        is_outdated = moves_ball and self.source is Source.PREDICTED
        return replace(self.with_load(self.load) if is_outdated else self, making=making)

    def coloured(self, body: str | None = None, ink: str | None = None) -> "Die":
        """Return the die with colours like `#cc2f3b`, or the usual, for its `body` and its marks' `ink`."""
        return replace(self, making=replace(self.making, body=body, ink=ink))

    def with_labels(self, labels: tuple[Label, ...]) -> "Die":
        """Return the die renumbered. Each face takes its weight along, and the weights keep their source.

        Weights that were typed or counted are known for values, and not for places on the die. If the same
        values are only dealt out afresh, such weights stay with them.

        A load goes on favouring its value. If that is gone, it favours the value that took its face.
        """
        ideal = Die.ideal(self.shape, labels)
        labels = ideal.labels
        if [label.value for label in labels] == [label.value for label in self.labels]:
            return replace(self, labels=labels)
        if self.has_body_odds:
            return self.without_body_odds().with_labels(labels)
        if load := self.load:
            if load.value not in ideal.values:
                face = [label.value for label in self.labels].index(load.value)
                load = replace(load, value=labels[face].value)
            # The ball may have moved, so a prediction no longer holds.
            bare = self.made_fair() if self.source is Source.PREDICTED else replace(self, load=None)
            return replace(bare.with_labels(labels), load=load)
        is_redealt = (ideal.values, ideal.fair_weights) == (self.values, self.fair_weights)
        if is_redealt and self.source is not Source.PREDICTED:
            return replace(self, labels=labels, face_shares=())
        renumbered = replace(ideal, name=self.name_for(ideal), making=self.making)
        if self.source in (Source.IDEAL, Source.BY_HAND) and len(set(self._given_face_weights())) == 1:
            return replace(renumbered, source=self.source)
        weighted = renumbered.with_face_weights(self._given_face_weights())
        return replace(weighted, source=self.source, measured_rolls=self.measured_rolls)

    def name_for(self, other: "Die") -> str:
        """Return this die's name as it suits another ideal one: a `Prism d7` becomes a `Prism d8`."""
        ending = re.escape(Die.ideal(self.shape, self.labels).name)
        name = re.sub(rf"\b{ending}$", Die.ideal(other.shape, other.labels).name, self.name)
        return name[: limits.MAX_NAME_LENGTH]

    def named(self, name: str) -> "Die":
        return replace(self, name=checked("A name", name, str).strip())


def size_name(values: Sequence[int]) -> str:
    """Return what players call a die with these rising values, such as `d20` or `dF`."""
    return "dF" if tuple(values) == FUDGE_VALUES else f"d{len(values)}"


@lru_cache(maxsize=16)
def disguised(die: Die) -> Die:
    """Return the die as it looks from outside, without the weights, load and name that tell its odds."""
    name = "Mystery coin" if die.is_coin else f"Mystery {size_name(die.values)}"
    return replace(die.made_fair(), name=name, tuned_for="").with_weights(die.fair_weights)


def _checked_labels(labels: Iterable[Label]) -> tuple[Label, ...]:
    faces = tuple(checked("Each face", label, Label) for label in as_list(labels))
    if len(faces) < 2:
        raise DiceError("A die needs at least two faces.")
    logos = {label.logo for label in faces if label.logo}
    if sum(len(logo.outline) for logo in logos) > limits.MAX_LOGOS_CHARACTERS:
        raise LimitError("These logos have too much detail for one die's file. Use fewer, or simpler ones.")
    return faces


def _face_counts(labels: tuple[Label, ...]) -> tuple[Fraction, ...]:
    counts = Counter(label.value for label in labels)
    fewest = min(counts.values())
    return tuple(Fraction(counts[value], fewest) for value in sorted(counts))


def _even_shares(labels: tuple[Label, ...]) -> tuple[Fraction, ...]:
    counts = Counter(label.value for label in labels)
    return tuple(Fraction(1, counts[label.value]) for label in labels)


def _sums_by_value(labels: tuple[Label, ...], amounts: Sequence[Fraction]) -> list[Fraction]:
    sums = dict.fromkeys(sorted(label.value for label in labels), Fraction())
    for label, amount in zip(labels, amounts, strict=True):
        sums[label.value] += amount
    return list(sums.values())


def _shares(weights: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    total = sum(weights)
    return tuple(weight / total for weight in weights)
