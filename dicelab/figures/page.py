"""The size and resolution of an exported picture."""

from dataclasses import dataclass

from dicelab.core import limits
from dicelab.core.errors import DiceError
from dicelab.core.limits import checked

IMAGE_FORMATS = ("png", "svg", "pdf")

_LAYOUT_DPI = 96
_SMALLEST_LAYOUT = (480, 320)
_LARGEST_LAYOUT = 1100


@dataclass(frozen=True)
class Page:
    """The sheet that a picture is drawn on.

    width, height: in pixels, 100 to 10,000.
    dpi: 36 to 2,400. With the pixels, it gives the printed size of an SVG or a PDF.
    dark: whether to use the dark theme.
    title: in place of the picture's own.
    margin: in 96ths of an inch, at the `layout_size`.
    caption: whether to print the line with n, the seed and the weights.
    text_scale: how much larger than usual the text is, 0.5 to 4.
    clear: whether to leave the background transparent.
    mono: whether to use black and white alone, with hatching for colours, as a photocopier needs.

    >>> Page(width=3000, height=1500, dpi=300).millimetres
    (254.0, 127.0)
    """

    width: int = 2100
    height: int = 1350
    dpi: int = 300
    dark: bool = False
    title: str | None = None
    margin: float = 16
    caption: bool = True
    text_scale: float = 1.0
    clear: bool = False
    mono: bool = False

    def __post_init__(self) -> None:
        limits.whole_number("The width in pixels", self.width, limits.MIN_PIXELS, limits.MAX_PIXELS)
        limits.whole_number("The height in pixels", self.height, limits.MIN_PIXELS, limits.MAX_PIXELS)
        limits.whole_number("The resolution in dpi", self.dpi, limits.MIN_DPI, limits.MAX_DPI)
        limits.real_number("The scale of the text", self.text_scale, 0.5, 4)
        limits.real_number("The margin", self.margin, 0, limits.MAX_PIXELS)
        checked("The title", "" if self.title is None else self.title, str)
        if self.dark and self.mono:
            raise DiceError("A picture is either dark or black and white. Choose one of the two.")

    @property
    def millimetres(self) -> tuple[float, float]:
        return self.width / self.dpi * 25.4, self.height / self.dpi * 25.4

    @property
    def layout_size(self) -> tuple[float, float]:
        """Return the size for the figure's layout. Text prints near 10 pt, unless that crowds or loses it."""
        scale = max(self.text_scale * self.dpi / _LAYOUT_DPI, min(self.width, self.height) / _LARGEST_LAYOUT)
        scale = min(scale, self.width / _SMALLEST_LAYOUT[0], self.height / _SMALLEST_LAYOUT[1])
        return self.width / scale, self.height / scale


SQUARE_PAGE = Page(1600, 1600)
WORKSHEET_PAGE = Page()
SLIDE_PAGE = Page(1920, 1080, 144, text_scale=1.8)
