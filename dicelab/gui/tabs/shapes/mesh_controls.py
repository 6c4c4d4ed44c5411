"""Saving the current die as a mesh."""

from collections.abc import Iterator

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from dicelab.core import limits
from dicelab.gui.jobs import Job
from dicelab.gui.widgets.basics import Notice, button, column, described, label, row
from dicelab.gui.widgets.dialogs import ask_where_to_save
from dicelab.gui.workbench import Workbench
from dicelab.shapes.mesh import DEFAULT_SIZE_MM
from dicelab.store.mesh_file import MESH_FORMATS, save_mesh


class MeshControls(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench = workbench
        self._size = described(
            QDoubleSpinBox(minimum=limits.MIN_SIZE_MM, maximum=limits.MAX_SIZE_MM, decimals=1, suffix=" mm"),
            "Size",
            "The height of the die at rest",
        )
        self._size.setValue(DEFAULT_SIZE_MM)
        self._notice = Notice()
        self._job = Job(self)
        self._job.refused.connect(self._notice.say)
        save = button("Save mesh…", "Save the blank die as STL or OBJ, in millimetres", self._save)
        self.setLayout(column(row(label("Size"), (self._size, 1), save), self._notice))

    def _save(self) -> None:
        die, size = self._workbench.die, self._size.value()
        formats = {ending: f"{ending.upper()} mesh" for ending in MESH_FORMATS}
        if path := ask_where_to_save(self, self._workbench, "Save the mesh", die.name, formats):

            def work() -> Iterator[None]:
                save_mesh(die, path, size)
                yield

            self._notice.say()
            self._job.start(work())
