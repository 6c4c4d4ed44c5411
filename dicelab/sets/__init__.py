"""Sets of dice: who beats whom, who goes first, and which have the same sums."""
