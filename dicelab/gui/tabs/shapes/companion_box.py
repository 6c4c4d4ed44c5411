"""The choice of a second die, to stand beside the current one."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from dicelab.core.die import Die
from dicelab.gui.widgets.basics import TIGHT, Notice, OpenChoice, button, column, label, row
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import catalogue, entry_for, shape_of, standard_die, typed_die

# Of the other solids with as many sides, this is the one that is also sold as a die.
_RIVAL = "rhombic-dodecahedron"


class CompanionBox(QWidget):
    changed = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._notice = workbench, Notice()
        self.die = workbench.die
        self._is_chosen = False
        self._lineage: object = None
        self._ids: dict[str, str] = {}
        self._choice = OpenChoice("Beside it", "Pick a second die, or type any from d2 to d120", [])
        self._choice.chosen.connect(self._choose)
        swap = button("Swap", "Make the second die the current one", self._swap)
        self.setLayout(column(self._notice, row(label("Beside it"), (self._choice, 1), swap), spacing=TIGHT))
        self.setContentsMargins(0, 0, TIGHT, 0)

    def offer(self, die: Die) -> None:
        """Shapes with as many sides come first. One of those stands there until the user chooses."""
        own, sides = shape_of(die).sharp, entry_for(die).outcomes
        same = own.name if own.form and own.form.is_classic else None
        alike = sorted(catalogue(sides), key=lambda entry: entry.id != _RIVAL)
        entries = [
            e
            for e in (*alike, *catalogue())
            if standard_die(e.id).shape != own.id and shape_of(standard_die(e.id)).name != same
        ]
        self._ids = {f"d{entry.outcomes}: {entry.title}": entry.id for entry in reversed(entries)}
        self._choice.clear()
        self._choice.addItems(list(dict.fromkeys(f"d{entry.outcomes}: {entry.title}" for entry in entries)))
        # While the first die is only reshaped, the second stays to be measured against.
        is_kept = self._is_chosen or self._lineage is self._workbench.lineage
        if not is_kept or self.die.shape == die.shape:
            self.die = standard_die(entries[0].id)
        self._lineage = self._workbench.lineage
        self._choice.setCurrentText(_name_of(self.die))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._lineage = None

    def _choose(self) -> None:
        text = self._choice.currentText()
        if text != _name_of(self.die):
            with self._notice.catching():
                self.die, self._is_chosen = typed_die(self._ids.get(text, text)), True
                self._choice.setCurrentText(_name_of(self.die))
                self.changed.emit()

    def _swap(self) -> None:
        other, self.die, self._is_chosen = self.die, self._workbench.die, True
        self._workbench.choose_die(other)


def _name_of(die: Die) -> str:
    entry = entry_for(die)
    return f"d{entry.outcomes}: {entry.title}"
