"""Texts and logos on a die's faces."""

from dicelab.core.die import Die
from dicelab.core.limits import checked
from dicelab.core.marks import Adjustment, Logo
from dicelab.library.arguments import checked_path
from dicelab.library.dice import DieLike, get_die
from dicelab.shapes.marks import marking
from dicelab.shapes.marks.marking import Value
from dicelab.store.files import PathLike

__all__ = ["adjusted", "marked", "read_logo"]


def marked(die: DieLike, value: Value, mark: str | Logo) -> Die:
    """Returns the die with a text or a logo on every face of one value.

    die: a `Die`, its name or its file's path.
    value: one of the die's `values`, or `top` for the highest.
    mark: up to 10 characters, or a `Logo` from `read_logo`.

    >>> marked("d20", "top", "☠").marks[-1]
    '☠'
    """
    return marking.marked(get_die(die), value, mark)


def adjusted(die: DieLike, adjustment: Adjustment, value: Value | None = None) -> Die:
    """Returns the die with its marks resized, moved or turned. A face's adjustment adds to the die's.

    die: a `Die`, its name or its file's path.
    adjustment: an `Adjustment`, which replaces any earlier one.
    value: only the faces of this one of its `values`, or `top` for the highest; by default the whole die.

    >>> import dicelab
    >>> adjusted("d20", dicelab.Adjustment(scale=1.1)).making.adjustment.scale
    1.1
    """
    return marking.adjusted(get_die(die), checked("The adjustment", adjustment, Adjustment), value)


def read_logo(
    path: PathLike, name: str | None = None, *, invert: bool = False, threshold: float | None = None
) -> Logo:
    """Returns the outline of what stands out from a picture's background, for `marked`.

    path: an SVG file without live text, or a PNG or JPEG. Nothing else is opened.
    name: the word for it in charts, of up to 10 characters; by default the first of the file's name.
    invert: whether to cut the rest of the picture instead.
    threshold: how far from the background a colour must be, from 1 to 99 percent of black from white;
        by default from 25 to 50, to suit the picture.

    >>> from PIL import Image
    >>> Image.radial_gradient("L").save("moon.png")
    >>> read_logo("moon.png", threshold=60)
    Logo(name='moon')
    """
    # The libraries that read pictures are slow to import.
    from dicelab.shapes.marks.logos import Artwork

    return Artwork(checked_path(path)).logo(checked("invert", invert, bool), threshold, name)
