"""Two dice side by side, which turn together."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dicelab.core.die import Die
from dicelab.figures.die.picture import DiePicture
from dicelab.figures.drawing import BODY, CENTRE, font, write
from dicelab.figures.palette import Palette
from dicelab.shapes.descriptions import fact_rows
from dicelab.shapes.dice import entry_for
from dicelab.shapes.facts import die_facts
from dicelab.shapes.fairness import Fairness, fairness_of
from dicelab.store.tables import Table

_NAME_HEIGHT = 24


def _names(first: Die, second: Die) -> tuple[str, str]:
    """Solids of other proportions can share a name."""
    one, other = entry_for(first).title, entry_for(second).title
    return (f"{one} (first)", f"{other} (second)") if one == other else (one, other)


def compared_facts(first: Die, second: Die) -> list[tuple[str, str, str]]:
    """A row of names, and one for each fact that either die has."""
    one, other = (
        {"": name, **dict(fact_rows(die)), "Fairness": fairness_of(die).value}
        for name, die in zip(_names(first, second), (first, second), strict=True)
    )
    # Only a die from the map states its class, and a dash would say that the other has none.
    names = [name for name in one | other if name != "Class" or (name in one and name in other)]
    names.sort(key=lambda name: name == "Fairness")
    return [(name, one.get(name, "–"), other.get(name, "–")) for name in names]


def describe_pair(first: Die, second: Die) -> str:
    one, other = (f"{facts.faces} faces ({facts.face_shape})" for facts in map(die_facts, (first, second)))
    fair = [fairness_of(die) is Fairness.SYMMETRY for die in (first, second)]
    which = (
        "Both are"
        if all(fair)
        else f"Only the {'first' if fair[0] else 'second'} is"
        if any(fair)
        else "Neither is"
    )
    faces = f"Each has {one}" if one == other else f"{one} beside {other}"
    return f"{faces}. {which} fair by symmetry."


@dataclass(frozen=True, eq=False)
class DicePair:
    first: DiePicture
    second: Die
    caption: str = ""

    @property
    def title(self) -> str:
        return f"{entry_for(self.first.die).title} and {entry_for(self.second).title.lower()}"

    def table(self) -> Table:
        return [*compared_facts(self.first.die, self.second)]

    @property
    def pictures(self) -> tuple[DiePicture, DiePicture]:
        """The second is turned from its usual view just as the first has been from its own."""
        turned = self.first.orientation @ DiePicture(self.first.sketch_of or self.first.die).orientation.T
        rotation = turned @ DiePicture(self.second).orientation
        marked = self.first.marked and not self.first.is_blank_sketch
        second = replace(self.first, die=self.second, rotation=rotation, show_weights=False, marked=marked)
        return self.first, second

    def paint(self, painter: QPainter, box: QRectF, palette: Palette) -> None:
        is_wide = box.width() >= 0.9 * box.height()
        width, height = (box.width() / 2, box.height()) if is_wide else (box.width(), box.height() / 2)
        tall = min(height, width + _NAME_HEIGHT)
        names = _names(self.first.die, self.second)
        for index, picture in enumerate(self.pictures):
            half = QRectF(box.left(), box.top() + (height - tall) / 2, width, tall)
            half.translate(*((index * width, 0) if is_wide else (0, index * height)))
            picture.paint(painter, half.adjusted(0, 0, 0, -_NAME_HEIGHT), palette)
            half.setTop(half.bottom() - _NAME_HEIGHT)
            write(painter, half, names[index], palette.text, font(BODY, bold=True), CENTRE)
