"""The plain answer about a die. `decide` alone says what it is, and all else only words it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicelab.core.text import abridged, approximate, counted, listed, printable
from dicelab.fairness.evidence import or_more
from dicelab.fairness.verdict import Judgement, Verdict, rolls_to_play_bound, rounded_up

# A +1 on a d20 is the least that games trouble to give.
TOO_LITTLE_TO_MATTER = 0.05
# At any one look, about 1 fair die in 40 has so much evidence against it.
_ODD_EVIDENCE = 2.5
_WIDEST_WORTH_SAYING = 0.2
_EXCESS_THAT_MATTERS = 0.2
_MOST_IN_HEADLINE = 2
_LONGEST_NAME, _MOST_NAMED = 30, 3
_START_AGAIN = "For an answer, correct the rolls or start a new die."


class Outcome(Enum):
    NO_ROLLS = auto()
    NOT_INDEPENDENT = auto()
    NOTHING_SUSPICIOUS = auto()
    ODD = auto()
    ODD_AMONG_MANY = auto()
    FINE = auto()
    HARMLESS = auto()
    TILTED = auto()
    FACES_OFF = auto()
    UNEVEN = auto()


def _is_close_enough(judged: Judgement) -> bool:
    """Return whether all checks are near fair, and no value that games single out is shown far off."""
    low, high = judged.excess_intervals[:, [0, -1] if judged.has_scale else slice(None)]
    is_far_off = max(low.max(), -high.min()) > _EXCESS_THAT_MATTERS
    return judged.play_bound <= TOO_LITTLE_TO_MATTER and not is_far_off


def decide(judged: Judgement) -> Outcome:
    if not judged.n:
        return Outcome.NO_ROLLS
    if judged.objection:
        return Outcome.NOT_INDEPENDENT
    # How far off the die is does not depend on how many others there are.
    if _is_close_enough(replace(judged, among=1) if judged.is_suspect else judged):
        return Outcome.HARMLESS if judged.shows_bias else Outcome.FINE
    if not judged.shows_bias:
        if judged.is_suspect:
            return Outcome.ODD_AMONG_MANY
        is_odd = judged.log_evidence >= math.log(_ODD_EVIDENCE)
        return Outcome.ODD if is_odd else Outcome.NOTHING_SUSPICIOUS
    if judged.tendency:
        return Outcome.TILTED
    return Outcome.FACES_OFF if judged.culprits else Outcome.UNEVEN


def _points(chance: float) -> str:
    """Return a difference between chances in percentage points, rounded up."""
    amount = math.ceil(100 * chance - 1e-9) if chance > 0.03 else rounded_up(100 * chance)
    return f"{approximate(amount, 3)} percentage point{'' if amount == 1 else 's'}"


class Highlight(NamedTuple):
    """A number that was `seen`, beside what is `fair`. It has a `flag` only if it is shown to be off."""

    name: str
    seen: str
    fair: str
    flag: str


@dataclass(frozen=True, eq=False)
class Answer:
    """The words for what `decide` says of a judged die."""

    judged: Judgement

    @cached_property
    def outcome(self) -> Outcome:
        return decide(self.judged)

    @property
    def is_all_clear(self) -> bool:
        return self.outcome in (Outcome.FINE, Outcome.HARMLESS)

    @property
    def _faces_headline(self) -> str:
        judged, faces = self.judged, self.judged.culprit_positions
        is_favour = len(judged.values) == 2 or judged.excess[faces[0]] > 0
        named = sorted(face for face in faces[:_MOST_IN_HEADLINE] if (judged.excess[face] > 0) == is_favour)
        marks = (judged.marks[face] for face in named)
        names = listed([f"the {mark}" if mark.isdigit() else mark for mark in marks])
        return f"{'Favours' if is_favour else 'Shuns'} {names}"

    @property
    def headline(self) -> str:
        if self.outcome is Outcome.FACES_OFF:
            return self._faces_headline
        return {
            Outcome.NO_ROLLS: "No rolls yet",
            Outcome.NOT_INDEPENDENT: "Not independent throws",
            Outcome.NOTHING_SUSPICIOUS: "Nothing suspicious so far",
            Outcome.ODD: "Odd, but may be chance",
            Outcome.ODD_AMONG_MANY: f"Odd, but may be chance among {self.judged.among:,} dice",
            Outcome.FINE: "Fine for play",
            Outcome.HARMLESS: "Biased, but too little to matter",
            Outcome.TILTED: f"Rolls {self.judged.tendency}",
            Outcome.UNEVEN: "Rolls unevenly",
        }[self.outcome]

    @property
    def reason(self) -> str:
        """Return the clause that follows the headline."""
        judged, rolls = self.judged, counted(self.judged.n, "roll")
        match self.outcome:
            case Outcome.NO_ROLLS:
                return "roll the die, and enter what comes up"
            case Outcome.NOT_INDEPENDENT:
                return judged.objection
            case Outcome.NOTHING_SUSPICIOUS:
                return f"luck can explain what came up in {rolls}"
            case Outcome.ODD:
                return f"{rolls} are too few to be sure, so keep rolling"
            case Outcome.ODD_AMONG_MANY:
                return f"by itself, it would get “{Answer(replace(judged, among=1)).headline}”"
            case Outcome.FINE:
                return f"{rolls} show that its chances are close to fair"
        return f"in {rolls}, {judged.bias_text}"

    @property
    def text(self) -> str:
        return f"{self.headline}: {self.reason}."

    @property
    def _worst_check_so_far(self) -> str:
        """Return the number that a tilted die has reached most unlike a fair one."""
        judged = self.judged
        seen, fair = or_more(np.array(judged.counts) / judged.n), or_more(judged.shares)
        at = int(np.argmax(fair - seen if judged.tendency == "low" else seen - fair))
        reached = f"{judged.marks[at + 1]} or more in {seen[at]:.0%} of its rolls"
        return f"So far it has shown {reached}, where a fair die gives {fair[at]:.0%}."

    @property
    def limit(self) -> str:
        """Return how far off the die can be in play, once that is narrow enough to be worth saying."""
        judged = self.judged
        if self.outcome is Outcome.NOT_INDEPENDENT:
            return "So the counts say nothing sure about the die. Were rolls copied, or dice mixed?"
        if judged.play_bound > _WIDEST_WORTH_SAYING:
            return self._worst_check_so_far if self.outcome is Outcome.TILTED else ""
        if not judged.has_scale:
            bound = float(np.abs(judged.intervals - judged.shares).max())
            return f"The chance of each side is within {_points(bound)} of fair."
        is_d20 = judged.values == tuple(range(1, 21))
        bonus = f", which is less than a +{int(20 * judged.play_bound) + 1}" if is_d20 else ""
        within = f"within {_points(judged.play_bound)} of fair"
        return f"The chance of rolling at least any given number is {within}{bonus}."

    @property
    def value_by_value(self) -> str:
        """Return the verdict at the tolerance, or only its bound if it would read as another answer."""
        judged = self.judged
        if self.outcome in (Outcome.NO_ROLLS, Outcome.NOT_INDEPENDENT):
            return self.limit
        if judged.verdict is Verdict.BIASED:
            biased = f"Biased after {counted(judged.n, 'roll')}."
            if not judged.culprits:
                return f"{biased} No one value shows that, but all together do."
            return f"{biased} At most 1 fair die in 20 is ever called so."
        if judged.verdict is Verdict.FAIR and self.is_all_clear:
            return judged.finding
        return f"So far, {judged.ruled_out}."

    @property
    def highlights(self) -> list[Highlight]:
        """Return the average, and the counts of the highest value and of the lowest."""
        judged, found = self.judged, []
        if judged.has_scale:
            flag = f"too {judged.tendency}" if judged.tendency else ""
            found.append(Highlight("Average roll", *judged.mean_texts, flag))
        for face in (len(judged.values) - 1, 0):
            flag = f"too {'many' if judged.excess[face] > 0 else 'few'}" * (face in judged.culprit_positions)
            fair = judged.n * judged.shares[face]
            expected = f"{round(fair):,}" if fair >= 10 else approximate(fair, 2)
            found.append(
                Highlight(f"Rolls of {judged.marks[face]}", f"{judged.counts[face]:,}", expected, flag)
            )
        return found if judged.n else []

    @cached_property
    def goal(self) -> int:
        """Return the rolls at which 9 in 10 fair dice of this kind have the all-clear."""
        return rolls_to_play_bound(tuple(self.judged.shares.tolist()), TOO_LITTLE_TO_MATTER)

    @property
    def outlook(self) -> str:
        """Return how many more rolls an answer needs. Once a bias is shown, there is nothing to add."""
        if self.is_all_clear:
            return "No more rolls are needed."
        if self.judged.objection:
            return _START_AGAIN
        if self.judged.shows_bias:
            return ""
        rolls = self.judged.n
        promise = f"An all-clear usually takes up to {self.goal:,} rolls"
        if rolls >= self.goal:
            return f"{promise}. This one needs longer, by bad luck or a slight bias."
        done = f" Done: {rolls:,} of {self.goal:,}." if rolls else ""
        return f"{promise}, and a bad die shows much sooner.{done}"

    @property
    def cells(self) -> tuple[str, str]:
        """Return the headline and its reason, for a row of a table."""
        return self.headline, self.reason[0].upper() + self.reason[1:] if self.judged.n else ""


def summary(answers: Sequence[Answer], names: Sequence[str]) -> str:
    """Return a sentence on several dice, which counts the biased ones and names them if they are few."""
    biased = [name for name, one in zip(names, answers, strict=True) if one.judged.shows_bias]
    few = [printable(abridged(name, _LONGEST_NAME)) for name in biased if len(biased) <= _MOST_NAMED]
    are = f"{len(biased):,} are" if biased[1:] else "1 is" if biased else "none is"
    which = f": {listed(few)}" if few else ""
    return f"Of {counted(len(answers), 'die', 'dice')}, {are} shown to be biased{which}."
