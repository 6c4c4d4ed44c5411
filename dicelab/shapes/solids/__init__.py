"""The constructions, one module for each family."""
