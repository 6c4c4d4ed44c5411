"""Pictures: the die, the charts, and their export. The window and the command line share them."""
