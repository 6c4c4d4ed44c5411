"""What the user can settle about a file, and the refusal that asks for it."""

from dataclasses import dataclass

from dicelab.core.die import Die
from dicelab.core.errors import FileError

ALL_COLUMNS = "all"
LAYOUTS = {
    "rolls": "One number for each roll",
    "tally": "A tally of faces and counts",
    "counts": "Counts alone, in face order",
    "digits": "One digit for each roll",
}


@dataclass(frozen=True)
class Choices:
    """Whatever is left out is worked out from the file, where that is safe."""

    die: Die | None = None
    column: str | None = None
    layout: str | None = None
    sheet: str | None = None
    skip_text: bool = False
    from_zero: bool = False


class UnclearError(FileError):
    """The file can be read in more than one way. `option` is how the command line settles it."""

    def __init__(self, cause: str, option: str) -> None:
        super().__init__(f"{cause} Settle it with {option}.")
        self.cause, self.option = cause, option
