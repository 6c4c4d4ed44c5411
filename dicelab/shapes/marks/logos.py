"""A picture file as the one outline that is cut: whatever is far from the colour of its background."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from dicelab.core import limits
from dicelab.core.errors import DiceError, FileError, LimitError
from dicelab.core.marks import Logo
from dicelab.core.processes import bounded
from dicelab.shapes.marks.artwork import JPEG_START, contrast_of
from dicelab.shapes.marks.outlines import (
    checked_file,
    in_unit_square,
    outline_to_text,
    reported_as_unreadable,
)
from dicelab.shapes.marks.tracing import traced

# This is a distance between colours, where black is 1 from white.
_FAINTEST = 0.05
_COARSE_SHADES = 16
# A picture with so few shades has hard pixels. In one so small, they are meant as squares.
_FEW_SHADES, _PIXEL_ART_SIDE, _PIXEL_ART_SCALE = 4, 64, 16


def _short_word(path: Path) -> str:
    """Return a word from the file's name, and no numeral, which would pass for the face's value."""
    words = re.findall(r"[^\W\d_]{2,}", path.stem)
    return str(words[0][: limits.MAX_MARK_LENGTH]) if words else "logo"


class Artwork:
    """A logo's file, which is drawn once and can then be traced in many ways.

    `usual_threshold` is in percent of the distance from black to white.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        with reported_as_unreadable("logo", str(path)):
            self._file = checked_file("logo", str(path), limits.MAX_LOGO_BYTES)
            work = partial(contrast_of, data := self._file.read_bytes())
        with self._named_in_errors():
            try:
                self._contrast, level = bounded(work, limits.MAX_LOGO_MEMORY, limits.MAX_LOGO_SECONDS)
            except (TimeoutError, MemoryError) as error:
                raise LimitError(
                    f"Drawing it takes over {limits.MAX_LOGO_SECONDS} seconds or "
                    f"{limits.MAX_LOGO_MEMORY // 10**6:,} MB of memory. Simplify it, or save it as a PNG."
                ) from error
            except ChildProcessError as error:
                raise FileError("It is damaged, or a part of it contains itself.") from error
            if self._contrast.max() < _FAINTEST:
                raise DiceError("It has no shape on its page that stands out from the background.")
        self.usual_threshold = round(100 * level)
        shades = len(np.unique(self._contrast))
        self._is_noisy = data.startswith(JPEG_START) or shades <= _COARSE_SHADES
        self._is_jagged = shades <= _FEW_SHADES
        if self._is_jagged and max(self._contrast.shape) <= _PIXEL_ART_SIDE:
            self._contrast = self._contrast.repeat(_PIXEL_ART_SCALE, 0).repeat(_PIXEL_ART_SCALE, 1)

    @contextmanager
    def _named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except DiceError as error:
            raise type(error)(f"The logo {self._file.name} cannot be cut. {error}") from error

    def logo(self, invert: bool = False, threshold: float | None = None, name: str | None = None) -> Logo:
        if threshold is None:
            threshold = self.usual_threshold
        level = limits.real_number("A logo's threshold", threshold, *limits.LOGO_THRESHOLDS, "%") / 100
        # No pixel may lie exactly on the outline.
        field = self._contrast - np.float32(level + 1e-5)
        with self._named_in_errors():
            if not (outline := traced(-field if invert else field, self._is_noisy, self._is_jagged)):
                raise DiceError(f"Nothing is left at a threshold of {threshold:g}%.")
        return Logo(
            _short_word(self._file) if name is None else name, outline_to_text(in_unit_square(outline))
        )
