"""What the rule for ties does to a contest, and what each way of ordering players costs."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from gmpy2 import mpq

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.text import approximate, percent, signed
from dicelab.odds.distribution import Distribution, as_fraction, quotient
from dicelab.odds.effort import Deadline, spend
from dicelab.odds.program import AnyDiceProgram, Program
from dicelab.odds.tree import bonus_of
from dicelab.sets.dice_set import Faces, preset_sets
from dicelab.sets.orders import Seating

TIE_RULES = ("Ties to the attacker", "Ties rerolled", "No ties: one pool", "Ties to the defender")
CONTEST_HEADINGS = ("Modifier", *TIE_RULES, "Tie", "Rerolls saved in 100")
_MOST_PLAYERS_COMPARED = 6


class Contest(NamedTuple):
    """The attacker's chance under each of `TIE_RULES`. It is None where a rule can never decide."""

    modifier: int
    wins: tuple[Fraction | None, ...]
    tie: Fraction

    @property
    def rerolls(self) -> Fraction | None:
        """Return how many a contest takes on average, all of which no-tie dice save."""
        ties, total = self.tie.as_integer_ratio()
        return quotient(ties, total - ties) if ties < total else None

    @property
    def texts(self) -> tuple[str, ...]:
        shares = ("–" if share is None else percent(share) for share in (*self.wins, self.tie))
        return (
            signed(self.modifier),
            *shares,
            "∞" if self.rerolls is None else approximate(100 * self.rerolls),
        )


@dataclass(frozen=True)
class Balance:
    """Two opposed expressions, with one of the `contests` for each modifier."""

    attacker: str
    defender: str
    contests: tuple[Contest, ...]

    @property
    def finding(self) -> str:
        level = min(self.contests, key=lambda contest: abs(contest.modifier))
        most, least = level.wins[0] or 0, level.wins[-1] or 0
        if level.rerolls is None or not level.tie:
            return (
                "These always tie." if level.tie else f"These never tie: the attacker wins {percent(most)}."
            )
        return (
            f"The rule for ties moves the attacker's chance from {percent(least)} to {percent(most)}. "
            f"No-tie dice save {approximate(100 * level.rerolls)} rerolls in 100 contests."
        )


def _chances(
    first: Distribution, second: Distribution, bonus: int, modifiers: range
) -> list[list[mpq | None]]:
    """Return, for each modifier, the attacker's chance under each rule, and then the chance of a tie."""

    def with_lead(lead: int) -> tuple[int, int, int]:
        return first.plus(Distribution.certain(lead)).against(second)

    total, (_, same_dice, _), rows = int(first.total * second.total), with_lead(-bonus), []
    for modifier in modifiers:
        won, tied, lost = with_lead(modifier)
        pooled = won + (tied - same_dice) * (bonus + modifier > 0)
        cases = (
            (won + tied, total),
            (won, won + lost),
            (pooled, total - same_dice),
            (won, total),
            (tied, total),
        )
        spend(len(cases), total.bit_length())
        rows.append([mpq(part, whole) if whole else None for part, whole in cases])
    return rows


def tie_rules(attacker: Program, defender: Program, reach: int = 5) -> Balance:
    """Return the attacker's exact chance under each rule for ties."""
    reach = limits.whole_number("The range of modifiers", reach, 0, limits.MAX_MODIFIER)
    sides, deadline = [], Deadline()
    for role, program in (("attacker", attacker), ("defender", defender)):
        try:
            if isinstance(program, AnyDiceProgram):
                raise DiceError(
                    "One rule for ties needs each side's bonus, which an AnyDice program does not tell. "
                    "Write the roll as an expression, such as d20 + 5."
                )
            if program.meaning.has_words:
                raise DiceError("Its results are words, and a contest needs numbers.")
            sides.append(program.odds(deadline).distribution.rescaled())
        except DiceError as error:
            raise DiceError(f"The {role}: {error}") from error
    bonus, modifiers = bonus_of(attacker.node) - bonus_of(defender.node), range(-reach, reach + 1)
    rows, contests = deadline.run(partial(_chances, sides[0], sides[1], bonus, modifiers)), []
    for modifier, row in zip(modifiers, rows, strict=True):
        *wins, tie = (None if chance is None else as_fraction(chance) for chance in row)
        contests.append(Contest(modifier, tuple(wins), tie or Fraction()))
    return Balance(attacker.text, defender.text, tuple(contests))


class Way(NamedTuple):
    """A way to order players. `rolls` counts the dice thrown on average, if those who tie roll off."""

    name: str
    tie: Fraction
    rolls: Fraction
    is_fair: bool

    @property
    def texts(self) -> tuple[str, ...]:
        return self.name, percent(self.tie), approximate(self.rolls), "✓ fair" if self.is_fair else "✗ unfair"


def _way_with(name: str, dice: Sequence[Faces], per_roll: int = 1) -> Way:
    chances = [Counter({v: Fraction(n, len(faces)) for v, n in Counter(faces).items()}) for faces in dice]
    values, table = {face for faces in dice for face in faces}, Seating(tuple(dice))

    @cache
    def rolls(players: tuple[int, ...]) -> Fraction:
        def level(group: tuple[int, ...]) -> Fraction:
            shares = ((chances[p][v] if p in group else 1 - chances[p][v] for p in players) for v in values)
            return Fraction(sum(map(math.prod, shares)))

        groups = (group for size in range(2, len(players)) for group in combinations(players, size))
        return (len(players) + sum(level(group) * rolls(group) for group in groups)) / (1 - level(players))

    if table.tie_free:
        return Way(name, Fraction(), Fraction(len(dice)), table.permutation_fair)
    # Two players roll until they differ, so the order is unfair if any one duel is.
    outcomes = (Distribution.of_faces(a).against(Distribution.of_faces(b)) for a, b in combinations(dice, 2))
    is_fair = all(won == lost for won, _, lost in outcomes)
    return Way(name, table.tie_chance or Fraction(), per_roll * rolls(tuple(range(len(dice)))), is_fair)


def ways_to_order(players: int) -> list[Way]:
    """Return how ordinary dice, Sicherman dice, numbers from a hat and Go First dice put players in order.

    players: 2 to 6.

    >>> [way.tie for way in ways_to_order(2)][:3]
    [Fraction(1, 6), Fraction(1, 20), Fraction(1, 9)]
    """
    players = limits.whole_number("The number of players", players, 2, _MOST_PLAYERS_COMPARED)
    pair = preset_sets()["sicherman"].dice
    ways = [
        *(_way_with(f"A d{sides} each", [tuple(range(1, sides + 1))] * players) for sides in (6, 20)),
        _way_with("1 Sicherman die each", [pair[player % 2] for player in range(players)]),
        _way_with("2 Sicherman dice each", [tuple(a + b for a in pair[0] for b in pair[1])] * players, 2),
        Way("A number from a hat", Fraction(), Fraction(players), True),
    ]
    if go_first := preset_sets().get(f"go-first-{players}"):
        ways.append(_way_with(f"Go First dice: {players} d{len(go_first.dice[0])}", go_first.dice))
    return ways
