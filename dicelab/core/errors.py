"""The one family of errors that users see."""

from dicelab.core.text import abridged


class DiceError(ValueError):
    """Refused input. The message names the cause and, where there is one, the mend.

    >>> import dicelab
    >>> try:
    ...     dicelab.get_die("d6").with_weights("1,2")
    ... except DiceError as error:
    ...     print(error)
    This die has 6 values, so it needs 6 weights, not 2.
    """


class LimitError(DiceError):
    """The input is past one of the limits in `dicelab.core.limits`."""


class FileError(DiceError):
    """A file cannot be read, understood or written."""


class SetupError(DiceError):
    """The computer lacks a library or a display."""


def quoted(value: object, longest: int = 40) -> str:
    """A user's input as it appears in a message: quoted, on one line and short."""
    return f"“{abridged(' '.join(str(value).split()), longest)}”"
