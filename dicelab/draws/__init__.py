"""Draws without ties that anyone can replay. docs/draw-protocol.md fixes every byte."""
