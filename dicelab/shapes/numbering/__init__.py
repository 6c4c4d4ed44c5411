"""Which number goes on which face."""
