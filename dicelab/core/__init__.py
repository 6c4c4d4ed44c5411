"""Dice, weights, rolling and the numbers that describe a run. No geometry and no Qt."""
