"""The card shows an opened mesh, and asks for the number on each of its faces."""

import hashlib
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit

from dicelab.core.text import counted
from dicelab.figures.die.opened_mesh import CHOSEN, NUMBERED, MeshFaces
from dicelab.figures.page import SQUARE_PAGE
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.widgets.basics import STRETCH, Notice, button, described, label, row
from dicelab.gui.widgets.dialogs import confirm
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.mesh_view import MeshView
from dicelab.gui.workbench import Workbench
from dicelab.physics.numbered_meshes import likely_slip, numbered_die, typed_number
from dicelab.physics.rigid import RigidBody

_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_PageDown: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_PageUp: -1}
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_KEYS = "Enter goes on to the next face, and Up and Down step through them all"


class _View(MeshView):
    """The view keeps where it was pressed, since one triangle of a d4 lies beside three vertices."""

    pressed_at: QPointF | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed_at = event.position()
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.pressed_at = None
        super().keyPressEvent(event)


class NumberingCard(FigureCard[_View]):
    """The card's `numbered` brings the die, once the user has given its numbers."""

    numbered = Signal(object)
    typed = Signal()
    _faces: MeshFaces

    def __init__(self, workbench: Workbench) -> None:
        self._numbers: list[str] = []
        self._typed: dict[bytes, list[str]] = {}
        """Each mesh's numbers are kept under a digest of its corners, for when it comes back."""
        self._place = 0
        self._asking, self._count, self._notice = label(wrap=True), label(style="muted"), Notice()
        self._box = described(QLineEdit(), "Number on this face", _KEYS)
        self._box.setFixedWidth(72)
        self._done = button("Use as the current die", "Roll it in the other tabs", self._finish, "primary")
        back = button("Previous", "Turn to the face before (Up)", partial(self._step, -1), "quiet")
        onward = button("Next", "Turn to the next face (Down)", partial(self._step, 1), "quiet")
        super().__init__(
            "Your mesh",
            _View(workbench, "Your mesh in 3D"),
            page=SQUARE_PAGE,
            below=(
                self._asking,
                row(self._box, back, onward, STRETCH),
                self._notice,
                row(self._count, STRETCH, self._done),
            ),
        )
        self.view.clicked.connect(self._pick)
        self._making = LatestJob(self)
        self._making.answered.connect(self.numbered)
        self._making.refused.connect(self._notice.say)

    def with_numbers(self, body: RigidBody) -> RigidBody:
        """Return a mesh with what has been typed so far in place of its letters."""
        return replace(body, mesh=body.mesh._replace(numbers=tuple(self._numbers))) if body.mesh else body

    def show_mesh(self, faces: MeshFaces | None) -> None:
        """Show a mesh with the numbers that it has been given so far, or hide the card."""
        self._making.forget()
        if not self.isHidden() and self._numbers:
            self._take()
        self.setVisible(faces is not None)
        if faces:
            key = hashlib.sha256(faces.model.points.tobytes()).digest()
            self._faces, self._numbers = faces, self._typed.setdefault(key, [""] * len(faces.body.places))
            self._notice.say()
            self._show(self._numbers.index("") if "" in self._numbers else 0)

    def _show(self, place: int, turns: bool = True) -> None:
        faces, before, self._place = self._faces, self.view.picture, place
        colours = {at: NUMBERED for at, number in enumerate(self._numbers) if number and at != place}
        rotation = faces.view_of(place) if turns or before is None else before.rotation
        picture = faces.picture(colours | {place: CHOSEN}, rotation)
        self.view.show_picture(replace(picture, zoom=before.zoom if before else 1.0))
        if faces.is_read_underneath:
            asked = "which is read underneath. Type the number on it"
        elif len(faces.tops[place]):
            asked = "in yellow. Type the number on it"
        else:
            asked = "with the yellow ring on top. Type the number that a player reads"
        self._asking.setText(f"This is face {faces.body.marks[place]}, {asked}, and press Enter.")
        self._box.setAccessibleDescription(f"{self._asking.text()} {_KEYS}.")
        main, given = faces.body.main_places, sum(map(bool, self._numbers))
        self._count.setText(f"{given} of {main + sum(map(bool, self._numbers[main:]))} numbered")
        self._box.setText(self._numbers[place])
        self._box.selectAll()
        self._box.setFocus()

    def _take(self) -> bool:
        """Keep what is typed for the face in hand, and return whether that was a number or nothing."""
        with self._notice.catching():
            self._numbers[self._place] = typed_number(self._box.text())
            self.typed.emit()
            return True
        self._box.selectAll()
        return False

    def _step(self, step: int) -> None:
        if self._take():
            self._show((self._place + step) % len(self._numbers))

    def _go_on(self) -> None:
        """Turn to the next face that lacks a number. Small ones are passed over, unless one is in hand."""
        if not self._take():
            return
        main = self._faces.body.main_places
        following = [
            *range(self._place + 1, main if self._place < main else len(self._numbers)),
            *range(main),
        ]
        left = [place for place in following if not self._numbers[place]]
        self._show(left[0] if left else self._place, turns=bool(left))
        if not left:
            self._done.setFocus()

    def _pick(self, triangle: int) -> None:
        if (picture := self.view.picture) and self._take():
            at = self.view.pressed_at or self.view.box.center()
            point = self._faces.point_at(picture, self.view.box, triangle, at)
            self._show(self._faces.place_at(triangle, point), turns=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS:
            self._step(_STEPS[key])
        elif key in _ENTER and self.focusWidget() is self._box:
            self._go_on()
        elif key in _ENTER and self.focusWidget() is self._done:
            self._finish()
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        if not self._take():
            return
        self._show(self._place, turns=False)
        numbers, doubts = list(self._numbers), [likely_slip(self._numbers)]
        if (blank := numbers[: self._faces.body.main_places].count("")) and any(numbers):
            doubts.append(
                f"With {counted(blank, 'face')} left blank, a throw that shows one counts as cocked."
            )
        if any(doubts) and not confirm(self, " ".join(filter(None, doubts)), "Use it like that"):
            return
        self._making.request(object(), once(partial(numbered_die, self._faces.body, numbers)))
