"""Lessons in the window: their screens, the clicker, the bar above the tabs and the editor."""
