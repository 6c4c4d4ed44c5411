"""Reads the rolls of other programs as those programs do, or refuses them. docs/dialects.md has the rules."""

from dicelab.odds.dialects.avrae import Avrae
from dicelab.odds.dialects.foundry import Foundry
from dicelab.odds.dialects.reader import Reader
from dicelab.odds.dialects.roll20 import Roll20
from dicelab.odds.operators import COMPARISONS
from dicelab.odds.questions import Score
from dicelab.odds.tree import Ask, Chain, DicePool, Node, is_one_die

DIALECTS: dict[str, type[Reader]] = {reader.title.lower(): reader for reader in (Roll20, Foundry, Avrae)}


def is_yes_or_no(node: Node) -> bool:
    """Return whether a roll's only results, 1 and 0, mean yes and no."""
    match node:
        case Chain(_, (sign,)):
            return sign in COMPARISONS
        case Ask(DicePool() as pool, Score() as score):
            return score.is_count and is_one_die(pool)
    return False
