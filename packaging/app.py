"""The entry point of the self-contained app."""

from multiprocessing import freeze_support

from dicelab.cli import main

if __name__ == "__main__":
    freeze_support()
    main()
