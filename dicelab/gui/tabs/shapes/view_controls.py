"""The controls round the die's view choose its colours, a second die and a lesson, and play the proof.

In the proof, the die moves until one face lies where another was.
"""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QColorDialog, QComboBox, QMenu, QWidget

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.text import displayed
from dicelab.figures.die.picture import PLAIN
from dicelab.figures.drawing import pen, with_alpha
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    Notice,
    OpenChoice,
    button,
    column,
    described,
    label,
    panel,
    row,
    slider,
)
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.transport import SceneClock, SpaceKey
from dicelab.gui.workbench import Workbench
from dicelab.shapes.colours import PRESETS, Colours, colours_of
from dicelab.shapes.dice import (
    MARKED_FAMILY,
    CatalogueEntry,
    catalogue,
    entry_for,
    named_shape,
    shape_of,
    standard_die,
    typed_die,
)
from dicelab.shapes.lessons import Move, Proof, Scene, ShapeLesson, lessons_for
from dicelab.shapes.shape import Shape

_SWATCH_SIZE = 48

# Of the other solids with as many sides, this is the one that is also sold as a die.
_USUAL_COMPANION = "rhombic-dodecahedron"

_LESSON_STEPS = 100
_THE_DIE = ShapeLesson("The die", lambda _progress: PLAIN)

_STAGE_SECONDS, _QUICKEST_SECONDS = 1.6, 0.45
_QUICKENING, _REST_SHARE = 0.85, 0.35
_HOW_TO_PICK_FACES = "Click two faces, or choose them here."
_BENEATH = "The face beneath {0} lies on the table when you roll {0}."


def _swatch(colours: Colours) -> QIcon:
    pixmap = QPixmap(_SWATCH_SIZE, _SWATCH_SIZE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(with_alpha("#808080", 0.6), 2))
        painter.setBrush(QColor(colours.body))
        painter.drawRoundedRect(box := QRectF(pixmap.rect()).adjusted(2, 2, -2, -2), 10, 10)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.ink))
        painter.drawEllipse(box.center(), _SWATCH_SIZE / 7, _SWATCH_SIZE / 7)
    return QIcon(pixmap)


class ColourMenu(QMenu):
    def __init__(self, parent: QWidget, workbench: Workbench) -> None:
        super().__init__(parent)
        self._workbench = workbench
        for name, colours in PRESETS.items():
            self.addAction(_swatch(colours), name, partial(self._set, *colours))
        self.addSeparator()
        self.addAction("Any body colour…", self._ask_for_body)
        self.addAction("Any ink colour…", self._ask_for_ink)
        self.addAction("The shape's usual colours", partial(self._set, None, None))

    def _set(self, body: str | None, ink: str | None) -> None:
        die = self._workbench.die
        self._workbench.edit_die(die, die.coloured(body, ink), "change of colour")

    def _ask(self, title: str, present: str) -> str | None:
        chosen = QColorDialog.getColor(QColor(present), self.parentWidget(), title)
        return chosen.name() if chosen.isValid() else None

    def _ask_for_body(self) -> None:
        die = self._workbench.die
        if body := self._ask("Body colour", colours_of(die).body):
            # An ink that only came with a preset might not show on the new body.
            self._set(body, None if colours_of(die) in PRESETS.values() else die.making.ink)

    def _ask_for_ink(self) -> None:
        die = self._workbench.die
        if ink := self._ask("Ink colour", colours_of(die).ink):
            self._set(die.making.body, ink)


def _name_of(entry: CatalogueEntry) -> str:
    return f"d{entry.outcomes}: {entry.title}"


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
        """List the dice that can stand beside this one.

        Shapes with as many sides come first. One of those stands there until the user chooses.
        """
        own, sides = shape_of(die).sharp, entry_for(die).outcomes
        same = own.name if own.form and own.form.is_classic else None
        alike = sorted(catalogue(sides), key=lambda entry: entry.id != _USUAL_COMPANION)
        entries = [
            e
            for e in (*alike, *catalogue())
            if e.family != MARKED_FAMILY and (other := named_shape(e.id)).id != own.id and other.name != same
        ]
        self._ids = {_name_of(entry): entry.id for entry in reversed(entries)}
        self._choice.clear()
        self._choice.addItems(list(dict.fromkeys(map(_name_of, entries))))
        # While the first die is only reshaped, the second stays to be measured against.
        is_kept = self._is_chosen or self._lineage is self._workbench.lineage
        if not is_kept or self.die.shape == die.shape:
            self.die = standard_die(entries[0].id)
        self._lineage = self._workbench.lineage
        self._choice.setCurrentText(_name_of(entry_for(self.die)))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._lineage = None

    def _choose(self) -> None:
        text = self._choice.currentText()
        if text != _name_of(entry_for(self.die)):
            with self._notice.catching():
                self.die, self._is_chosen = typed_die(self._ids.get(text, text)), True
                self._choice.setCurrentText(_name_of(entry_for(self.die)))
                self.changed.emit()

    @property
    def name(self) -> str:
        """Return the name that gives the second die's shape."""
        by_sides = f"d{self.die.sides}"
        with suppress(DiceError):
            if standard_die(by_sides).shape == self.die.shape:
                return by_sides
        return self.die.shape

    def take(self, name: str) -> None:
        """Set the named die beside the first, or without a name leave the choice open."""
        self._is_chosen, self._lineage = False, None
        if name:
            with self._notice.catching():
                self.die, self._is_chosen = typed_die(name), True

    def _swap(self) -> None:
        other, self.die, self._is_chosen = self.die, self._workbench.die, True
        self._workbench.choose_die(other)


class LessonControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._lessons: tuple[ShapeLesson, ...] = (_THE_DIE,)
        self._choice = described(
            QComboBox(), "Show", "See how the shape is made, and where its symmetries lie"
        )
        self._choice.activated.connect(self._choose)
        self._slider = slider("Stage", "Move between the two ends", _LESSON_STEPS, 0)
        self._slider.valueChanged.connect(self.changed)
        self._ends = label(style="muted"), label(style="muted")
        self._stages = panel(row(self._ends[0], (self._slider, 1), self._ends[1]))
        self.setLayout(column(row(label("Show"), (self._choice, 1)), self._stages, spacing=TIGHT))
        self.setContentsMargins(0, 0, TIGHT, 0)

    @property
    def _lesson(self) -> ShapeLesson:
        return self._lessons[self._choice.currentIndex()]

    @property
    def scene(self) -> Scene:
        return self._lesson.scene(self._slider.value() / _LESSON_STEPS)

    def offer(self, sharp: Shape) -> None:
        """List the lessons of a shape. The lesson goes on if the new shape has it too."""
        title = self._choice.currentText()
        self._lessons = (_THE_DIE, *lessons_for(sharp))
        self._choice.clear()
        self._choice.addItems([lesson.title for lesson in self._lessons])
        self._choice.setCurrentText(title)
        self.setVisible(len(self._lessons) > 1)
        self._show_slider()

    @property
    def shown(self) -> tuple[str, int]:
        """Return the title of the lesson in hand and its stage, or nothing for the die itself."""
        return ("", 0) if self._lesson is _THE_DIE else (self._lesson.title, self._slider.value())

    def turn_to(self, title: str, stage: int) -> None:
        self._choice.setCurrentIndex(max(self._choice.findText(title), 0))
        self._show_slider()
        with QSignalBlocker(self._slider):
            self._slider.setValue(stage)
        self.changed.emit()

    def show_the_die(self) -> None:
        if self._lesson is not _THE_DIE:
            self._choice.setCurrentIndex(0)
            self._choose()

    def _show_slider(self) -> None:
        self._stages.setVisible(bool(self._lesson.ends))
        for end, text in zip(self._ends, self._lesson.ends, strict=False):
            end.setText(text)

    def _choose(self) -> None:
        self._show_slider()
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(_LESSON_STEPS * self._lesson.start))
        self.changed.emit()


class ProofControls(QWidget):
    said = Signal(str)

    _proof: Proof
    _move: Move

    def __init__(self, view: DieView) -> None:
        super().__init__()
        self._view = view
        self._first: int | None = None
        self._to_come: list[int] = []
        self._seconds, self._is_touring = _STAGE_SECONDS, False
        self._start = described(QComboBox(), "Face to move", "The face that is moved")
        self._end = described(QComboBox(), "Place to reach", "The face whose place it takes")
        for choice in (self._start, self._end):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            choice.activated.connect(self._show_chosen)
        again = button("Move", "Show this move again", self._show_chosen)
        self._play = button(
            "Play", "Bring every face in turn to the same place", self._toggle_tour, "primary"
        )
        sentence = row(
            label("Put"), self._start, label("where"), self._end, label("is"), again, STRETCH, self._play
        )
        self._hint = label(_HOW_TO_PICK_FACES, "muted", wrap=True)
        self.setLayout(column(self._hint, sentence, spacing=TIGHT))
        self.setContentsMargins(0, 0, TIGHT, 0)
        self._clock = SceneClock(self, 2 * _STAGE_SECONDS)
        self._clock.moved.connect(self._show_frame)
        self._clock.ended.connect(self._arrive)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._go_on)
        view.face_clicked.connect(self._pick)
        SpaceKey(self, view.workbench, self._play.click, lambda _amount: "Try every face")

    def show_die(self, die: Die) -> None:
        """Begin the die's proof with the move that tells most."""
        self.stop()
        self._proof, self._first = Proof(die), None
        self._view.show_picture(self._view.plain_picture(die))
        faces = sorted(range(len(die.labels)), key=lambda face: die.labels[face].value)
        for choice in (self._start, self._end):
            choice.clear()
            for face in faces:
                choice.addItem(displayed(self._proof.mark(face)), face)
        front = self._view.picture.front_face
        self._begin(self._proof.face_to_compare(front), front)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.stop()

    def stop(self) -> None:
        self._clock.stop()
        self._rest.stop()
        self._seconds = _STAGE_SECONDS
        self._set_touring(False)

    def _set_touring(self, is_touring: bool) -> None:
        self._is_touring = is_touring
        self._play.setText("Stop" if is_touring else "Play")
        self._play.setAccessibleName(self._play.text())

    def _pick(self, face: int) -> None:
        if not (self.isVisible() and self.isEnabled()):
            return
        self.stop()
        if self._first is None or self._first == face:
            self._first = face
            self._view.change(scene=PLAIN, selected=face)
            self.said.emit(f"Now click the face whose place {self._proof.name(face)} should take.")
        else:
            self._begin(self._first, face)

    def _show_chosen(self) -> None:
        self.stop()
        self._begin(self._start.currentData(), self._end.currentData())

    def _begin(self, start: int, end: int) -> None:
        self._first, self._move = None, self._proof.move(start, end)
        for choice, face in ((self._start, start), (self._end, end)):
            choice.setCurrentIndex(choice.findData(face))
        hidden = [displayed(self._proof.mark(face)) for face in (start, end) if self._proof.is_beneath(face)]
        self._hint.setText(
            f"{_HOW_TO_PICK_FACES} {_BENEATH.format(hidden[0])}" if hidden else _HOW_TO_PICK_FACES
        )
        self.said.emit(self._proof.account(self._move))
        self._clock.play(self._seconds * self._move.stages)

    def _show_frame(self) -> None:
        scene = Scene(self._proof.account(self._move), move=self._move, progress=self._clock.progress)
        self._view.change(scene=scene, selected=None)

    def _arrive(self) -> None:
        """After a move that fits, the die stays as it now lies, and the next move starts from there."""
        move, picture = self._move, self._view.picture
        if not move.fits:
            self.stop()
            self._show_frame()
            return
        at_rest = Scene(picture.scene.caption, move=self._proof.move(move.start, move.start))
        self._view.change(rotation=picture.orientation @ move.at(1), scene=at_rest)
        if self._is_touring:
            self._rest.start(round(1000 * _REST_SHARE * self._seconds))

    def _toggle_tour(self) -> None:
        was_touring = self._is_touring
        self.stop()
        self._view.change(scene=PLAIN)
        if not was_touring:
            self._set_touring(True)
            front = self._view.picture.front_face
            self._to_come = [self._start.itemData(at) for at in range(self._start.count())]
            self._to_come.remove(front)
            self._begin(self._to_come.pop(0), front)

    def _go_on(self) -> None:
        if self._to_come:
            self._seconds = max(self._seconds * _QUICKENING, _QUICKEST_SECONDS)
            self._begin(self._to_come.pop(0), self._move.start)
        else:
            self.stop()
            self.said.emit(
                "Every face has lain in the same place, in the same outline. That is why the shape is fair."
            )
