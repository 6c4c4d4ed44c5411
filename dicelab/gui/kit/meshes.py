"""A kit's meshes are built one by one, and shown side by side, where each can be chosen and turned."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from dicelab.core.errors import DiceError, quoted
from dicelab.core.processes import UNWANTED, in_process
from dicelab.figures.die.mesh_picture import MeshPicture
from dicelab.figures.drawing import Figure
from dicelab.figures.making import KitPicture, on_the_bed
from dicelab.gui.widgets.die_view import FACE_KEYS
from dicelab.gui.widgets.mesh_view import MeshView
from dicelab.gui.workbench import Workbench
from dicelab.shapes.kits import Kit, logo_bearers
from dicelab.shapes.printing.assembly import mesh_key, printable
from dicelab.shapes.printing.mesh import PrintableDie, Printing
from dicelab.store.meshes import kit_warnings

_BUILDING, _REFUSED = "Building…", "Unprintable"


class KitCheck(NamedTuple):
    """The check has a picture so far, and at the end either every mesh or the `cause` of a refusal."""

    picture: KitPicture
    made: list[PrintableDie] | None = None
    warnings: str = ""
    cause: str = ""


def checking(
    kit: Kit, printing: Printing, known: dict[object, PrintableDie | str]
) -> Iterator[KitCheck | None]:
    """Build the dice that are not `known`, which then holds only this kit's meshes and causes of refusal."""
    dice, unwanted = kit.styled, UNWANTED.get()
    keys = [mesh_key(die, printing) for die in dice]
    for key in known.keys() - keys:
        del known[key]

    def cell(index: int) -> MeshPicture | str:
        found = known.get(keys[index])
        if isinstance(found, PrintableDie):
            return on_the_bed(dice[index], found)
        return _REFUSED if found else _BUILDING

    cells = list(map(cell, range(len(dice))))
    for index, (die, key) in enumerate(zip(dice, keys, strict=True)):
        if key not in known:
            if unwanted and unwanted.is_set():
                return
            yield KitCheck(KitPicture(kit, tuple(cells)))
            try:
                for mesh in in_process(partial(printable, die, printing)):
                    if mesh:
                        known[key] = mesh
                    yield None
            except DiceError as error:
                known[key] = str(error)
        if isinstance(cells[index], str):
            cells[index] = cell(index)
    picture, found = KitPicture(kit, tuple(cells)), [known[key] for key in keys]
    causes = (
        f"{quoted(die.name)}: {one}" for die, one in zip(dice, found, strict=True) if isinstance(one, str)
    )
    if cause := next(causes, ""):
        yield KitCheck(picture, cause=cause)
    else:
        made = [one for one in found if isinstance(one, PrintableDie)]
        yield KitCheck(picture, made, " ".join(kit_warnings(dice, made, printing)))


class KitView(MeshView):
    """The view turns the chosen die, whose picture is its `picture`."""

    chosen_changed = Signal()
    opened = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, "The dice in 3D")
        self.setAccessibleDescription(
            "Page Up and Page Down choose a die, the arrow keys turn it, and Enter edits it."
        )
        self.chosen = 0
        self._logo: object = None
        self._views: dict[int, MeshPicture] = {}
        """Each die keeps its angle and its zoom while its mesh is built again."""

    @property
    def box(self) -> QRectF:
        whole = QRectF(self.rect())
        return self.figure.stage(whole) if isinstance(self.figure, KitPicture) else whole

    def show_kit(self, kit: KitPicture) -> None:
        self._resting.stop()
        cells = list(kit.cells)
        radius = max((cell.model.radius for cell in cells if isinstance(cell, MeshPicture)), default=0)
        for index, cell in enumerate(cells):
            if isinstance(cell, MeshPicture):
                seen = self._views.get(index, cell)
                if (seen.model, seen.radius) != (cell.model, radius):
                    view = replace(cell, rotation=seen.rotation, zoom=seen.zoom)
                    seen = replace(view, radius=radius, detail=self.detail)
                cells[index] = self._views[index] = seen
        self.words, self.figure = "", replace(kit, cells=tuple(cells))
        # A new logo must be seen at once.
        if kit.kit.logo != self._logo and (bearers := logo_bearers(kit.kit)) and self.chosen not in bearers:
            self.chosen = bearers[0]
        self._logo = kit.kit.logo
        self._choose(min(self.chosen, len(cells) - 1))

    def _choose(self, index: int) -> None:
        # A veiled picture is of an earlier kit, which may have had other dice.
        if isinstance(self.figure, KitPicture) and not self.words:
            if self._resting.isActive():
                # The die that was being turned must not stay coarse.
                self._resting.stop()
                self.change()
            self.chosen, cell = index, self.figure.cells[index]
            self.picture = cell if isinstance(cell, MeshPicture) else None
            self.show_figure(replace(self.figure, chosen=index))
            self.chosen_changed.emit()

    def _show(self, picture: MeshPicture) -> None:
        if isinstance(kit := self.figure, KitPicture):
            self._views[self.chosen] = picture
            cells = (*kit.cells[: self.chosen], picture, *kit.cells[self.chosen + 1 :])
            self.show_figure(replace(kit, cells=cells))

    def figure_to_export(self) -> Figure | None:
        if self.words or not isinstance(kit := self.figure, KitPicture):
            return None
        fine = (one if isinstance(one, str) else replace(one, detail=MeshPicture.detail) for one in kit.cells)
        return KitPicture(kit.kit, tuple(fine))

    def _choose_at(self, point: QPointF) -> bool:
        rooms = self.figure.rooms(QRectF(self.rect())) if isinstance(self.figure, KitPicture) else []
        index = next((index for index, room in enumerate(rooms) if room.contains(point)), None)
        if index is not None and index != self.chosen:
            self._choose(index)
        return index is not None or self.box.contains(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose_at(event.position())
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._choose_at(event.position()):
            self.opened.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._choose_at(event.position())
        super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in FACE_KEYS and isinstance(self.figure, KitPicture):
            self._choose((self.chosen + FACE_KEYS[key]) % len(self.figure.cells))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)
