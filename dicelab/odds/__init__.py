"""Dice expressions: their notation, their exact distributions, and their simulation."""
