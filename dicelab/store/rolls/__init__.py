"""Real rolls from files as people save them.

`text` and `workbook` make `Cells`; `body` finds the columns among headings and notes; `tallies` or else
`sequences` picks those that matter; `faces` fits the numbers to a die; and `reader` runs these in turn.
"""
