"""Who in a group rolled worst and best, and whether any of it is more than luck."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dicelab.core.text import abridged, counted, listed, printable
from dicelab.fairness.answer import Answer, summary
from dicelab.fairness.record import Record
from dicelab.fairness.verdict import USUAL_TOLERANCE, Judgement

_LONGEST_NAME, _MOST_NAMED = 40, 3
# In a real log, the worst luck would often go to a character who rolled once.
_FEWEST_RANKED = 10


@dataclass(frozen=True, eq=False)
class PlayerLuck:
    """One player's rolls of one size of die. `judged` is the verdict on them, as one die among many."""

    name: str
    judged: Judgement

    @property
    def rolls(self) -> int:
        return self.judged.n

    @property
    def mean(self) -> float:
        return self.judged.mean

    @property
    def highest(self) -> int:
        """Return how often the highest value came up, which on a d20 is the natural 20s."""
        return self.judged.counts[-1]

    @property
    def lowest(self) -> int:
        return self.judged.counts[0]

    @property
    def expected(self) -> float:
        """Return how often chance gives the highest value, and on an ordinary die as often the lowest."""
        return self.rolls * float(self.judged.shares[-1])

    @property
    def has_mean(self) -> bool:
        return self.rolls > 0 and (self.judged.has_scale or all(map(str.isdigit, self.judged.marks)))

    @cached_property
    def luck(self) -> float:
        """Return by how many standard errors the mean is above a fair die's. One bad roll is little."""
        judged = self.judged
        variance = judged.shares @ (np.array(judged.values) - judged.fair_mean) ** 2
        return (self.mean - judged.fair_mean) * math.sqrt(self.rolls / variance) if self.has_mean else 0.0

    @property
    def is_more_than_luck(self) -> bool:
        return self.judged.shows_bias

    @property
    def is_ranked(self) -> bool:
        return self.rolls >= _FEWEST_RANKED or self.is_more_than_luck

    @cached_property
    def answer(self) -> str:
        """Return the headline of the answer about this player's die."""
        return Answer(self.judged).headline


def _named(player: PlayerLuck) -> str:
    return printable(abridged(player.name, _LONGEST_NAME))


@dataclass(frozen=True, eq=False)
class LuckTable:
    """The `players` who rolled a die of so many `sides`, the unluckiest first, and those with few rolls last.

    If all dice are fair, anyone's rolls are called more than luck at most 5% of the time. `unread` dice of
    the log may have been of this size too, and `notes` say what was left out.
    """

    sides: int
    players: tuple[PlayerLuck, ...]
    unread: int = 0
    notes: tuple[str, ...] = ()

    @property
    def rolls(self) -> int:
        return sum(player.rolls for player in self.players)

    @property
    def fair_mean(self) -> float:
        return (self.sides + 1) / 2

    @property
    def _who_is_unluckiest(self) -> str:
        first, *others = self.players
        mean = f"an average of {first.mean:.2f} in {counted(first.rolls, 'roll')}"
        if not others:
            return f"{_named(first)} rolled {mean}"
        rivals = [player for player in others if player.is_ranked == first.is_ranked]
        opening = f"Of those with {_FEWEST_RANKED} rolls or more, " if len(rivals) < len(others) else ""
        if tied := [player for player in rivals if math.isclose(player.luck, first.luck, abs_tol=1e-9)]:
            who = listed([_named(player) for player in (first, *tied)], most=_MOST_NAMED)
            return f"{opening}{who} tie as the {'unluckiest' if first.luck < 0 else 'least lucky'}"
        if first.luck >= 0:
            nobody = f"{opening}nobody" if opening else "Nobody"
            return f"{nobody} rolled below average. {_named(first)} is the least lucky, with {mean}"
        return f"{opening}{_named(first)} is the unluckiest, with {mean}"

    @property
    def headline(self) -> str:
        """Return who is the unluckiest, and whether that, or anything else, is more than luck."""
        first, *others = self.players
        if first.judged.objection:
            verdict = "The order of those rolls is too odd to judge them."
        elif first.judged.tendency == "low":
            slight = ", but too little to matter" if Answer(first.judged).is_all_clear else ""
            verdict = f"That is more than luck{slight}."
        elif first.is_more_than_luck:
            verdict = f"The rolls of {_named(first)} are more than luck (“{first.answer}”)."
        else:
            verdict = "Fair dice can do that."
        if biased := [_named(player) for player in others if player.is_more_than_luck]:
            too = " too" if first.is_more_than_luck else ""
            verdict += f" The rolls of {listed(biased, most=_MOST_NAMED)} are more than luck{too}."
        return f"{self._who_is_unluckiest}. {verdict}"

    @property
    def caption(self) -> str:
        unread = f", without {self.unread:,} that could not be read" if self.unread else ""
        order = " Luck weighs each average by its number of rolls." if self.players[1:] else ""
        return (
            f"{counted(self.rolls, 'roll')} of a d{self.sides}{unread}. "
            f"Chance gives an average of {self.fair_mean:g}, and the counts in brackets.{order}"
        )

    @property
    def headings(self) -> tuple[str, ...]:
        counts = "Natural {}s" if self.sides == 20 else "Rolls of {}"
        return ("Player", "Rolls", "Average", counts.format(self.sides), counts.format(1), "Answer")

    def _mean_text(self, player: PlayerLuck) -> str:
        return f"{player.mean:.2f}"

    @cached_property
    def texts(self) -> list[tuple[str, ...]]:
        """Return each player's row under the `headings`."""

        def beside_chance(count: int, expected: float) -> str:
            return f"{count:,} ({expected:,.{2 if expected < 0.1 else 1 if expected < 100 else 0}f})"

        return [
            (
                one.name,
                f"{one.rolls:,}",
                self._mean_text(one),
                beside_chance(one.highest, one.expected),
                beside_chance(one.lowest, one.rolls * one.judged.shares[0]),
                one.answer,
            )
            for one in self.players
        ]


class DiceTable(LuckTable):
    """In this table of luck, each row is a die of any kind, and so `sides` is 0."""

    @property
    def headline(self) -> str:
        return summary([Answer(one.judged) for one in self.players], [one.name for one in self.players])

    @property
    def caption(self) -> str:
        return "What chance gives is in brackets. Among many dice some look odd, and this allows for that."

    @property
    def headings(self) -> tuple[str, ...]:
        return ("Die", "Rolls", "Average", "Times highest", "Times lowest", "Answer")

    def _mean_text(self, player: PlayerLuck) -> str:
        return f"{player.mean:.2f} ({player.judged.fair_mean:.4g})" if player.has_mean else ""


def unluckiest_first(players: Iterable[PlayerLuck]) -> tuple[PlayerLuck, ...]:
    return tuple(sorted(players, key=lambda player: (not player.is_ranked, player.luck)))


def luck_table(records: Mapping[str, Record], among: int, tolerance: float = USUAL_TOLERANCE) -> LuckTable:
    """Return the table for each player's rolls of one ordinary die, which are some `among` so many dice."""
    players = [PlayerLuck(name, one.judged(tolerance, among=among)) for name, one in records.items()]
    return LuckTable(len(players[0].judged.values), unluckiest_first(players))
