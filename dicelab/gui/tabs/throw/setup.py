"""These controls say what is thrown, and onto what."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from dicelab.core import limits
from dicelab.core.die import Die, disguised
from dicelab.core.processes import in_process
from dicelab.figures.die.opened_mesh import MeshFaces, mesh_faces
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    Notice,
    button,
    card,
    column,
    described,
    form,
    label,
    number_box,
    panel,
    row,
    shrinkable,
    slider,
)
from dicelab.gui.widgets.dialogs import ask_what_to_open
from dicelab.gui.workbench import Watched, Workbench
from dicelab.importing.meshes import open_mesh
from dicelab.physics.models import with_length
from dicelab.physics.rigid import Mass, RigidBody, die_body, engraved_mass
from dicelab.physics.surfaces import SURFACES, Surface
from dicelab.physics.tuning import millimetres_per_length, width_in_words
from dicelab.shapes.dice import shape_of
from dicelab.shapes.loading import LoadError
from dicelab.store.settings import MassChoice, ThrowSettings

_LENGTH_STOPS = 200
_MOST_ROUNDING = 0.002
_LENGTH_TOOLTIP = "The die keeps its width"

_OWN_SURFACE = "your own"

_SETTINGS_OF_A_THROW = ("surface", "mass", "seed")


def _opened(path: Path) -> MeshFaces:
    faces = mesh_faces(open_mesh(path))
    # This is worked out here, off the window's thread.
    _ = faces.tops
    return faces


class _LengthSlider(QWidget):
    """The slider sets the length of a prism or a cuboid, or the thickness of a coin, in millimetres.

    Changes that come faster than they can be shown are skipped.
    """

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.gesture = object()
        self._die: Die | None = None
        self._millimetres, self._stops = 1.0, np.ones(_LENGTH_STOPS)
        self._title, self._width = label(), label(style="muted", wrap=True)
        self._box = number_box(QDoubleSpinBox(singleStep=0.1, suffix=" mm"), "Length", _LENGTH_TOOLTIP)
        self._slider = slider("Length slider", _LENGTH_TOOLTIP, _LENGTH_STOPS - 1, 0)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.changed)
        self._box.valueChanged.connect(lambda: self._soon.start())
        self._slider.valueChanged.connect(lambda stop: self._box.setValue(float(self._stops[stop])))
        self._slider.sliderPressed.connect(self._begin_gesture)
        self.setLayout(column(row(self._title, STRETCH, self._box), self._slider, self._width, spacing=2))

    def _begin_gesture(self) -> None:
        self.gesture = object()

    def applied_to(self, die: Die) -> Die:
        """Return the die with the chosen length.

        A die's size is its least height, so that has to follow if the width is to stay.
        """
        if not shape_of(die).kind.length:
            return die
        changed = with_length(die, self._box.value() / self._millimetres)
        size = changed.making.size * self._millimetres / millimetres_per_length(changed)
        changed = changed.made(size=min(max(round(size, 2), limits.MIN_SIZE_MM), limits.MAX_SIZE_MM))
        self._die = changed.with_load(changed.load)
        return changed

    def show_die(self, die: Die | None) -> None:
        parameter = shape_of(die).kind.length if die else None
        self.setVisible(parameter is not None)
        if die is None or parameter is None:
            self._soon.stop()
            return
        found, millimetres = shape_of(die), millimetres_per_length(die)
        # Taken afresh at every step of a drag, the width would creep with the rounding of the size.
        if die != self._die or abs(millimetres / self._millimetres - 1) > _MOST_ROUNDING:
            self._die, self._millimetres = die, millimetres
        title = "Thickness" if found.kind.is_thick_coin else "Length"
        length = float(found.settings[parameter.name])
        # Rounded inwards, as the box keeps two decimals.
        least, most = parameter.least * self._millimetres + 0.005, parameter.most * self._millimetres - 0.005
        if not found.kind.is_thick_coin:
            least = max(least, limits.MIN_SIZE_MM)
        self._stops = np.geomspace(least, most, _LENGTH_STOPS)
        self._title.setText(title)
        self._width.setText(f"With {width_in_words(die, self._millimetres)}.")
        with QSignalBlocker(self._box), QSignalBlocker(self._slider):
            described(self._box, title, _LENGTH_TOOLTIP).setRange(least, most)
            self._box.setValue(length * self._millimetres)
            if not self._slider.isSliderDown():
                described(self._slider, f"{title} slider", _LENGTH_TOOLTIP)
                self._slider.setValue(int(np.abs(self._stops - self._box.value()).argmin()))


class SurfaceChooser(QWidget):
    """This chooses the surface that the whole tab throws onto.

    The numbers show only for a surface of one's own.
    """

    def __init__(self, settings: Watched[ThrowSettings]) -> None:
        super().__init__()
        self._settings = settings
        self._name = described(
            QComboBox(), "Surface", "Table is fitted to real throws; the others are assumed"
        )
        self._name.addItems([*SURFACES, _OWN_SURFACE])
        self._name.textActivated.connect(self._choose)
        self._bounce = number_box(
            QDoubleSpinBox(maximum=limits.MAX_BOUNCE, singleStep=0.05),
            "Bounce",
            "The coefficient of restitution",
        )
        self._friction = number_box(
            QDoubleSpinBox(minimum=limits.MIN_FRICTION, maximum=limits.MAX_FRICTION, singleStep=0.05),
            "Friction",
            "Low friction is slow to simulate",
        )
        for box in (self._bounce, self._friction):
            box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
            box.valueChanged.connect(lambda: self._choose(_OWN_SURFACE))
        self._numbers = panel(row(label("Bounce"), (self._bounce, 1), label("Friction"), (self._friction, 1)))
        self.setLayout(column(form(self._name), self._numbers, spacing=TIGHT + 2))
        settings.changed.connect(self._show)
        self._show()

    def _choose(self, name: str) -> None:
        own = Surface(self._bounce.value(), self._friction.value())
        self._settings.change(surface=SURFACES.get(name, own))

    def _show(self) -> None:
        surface = self._settings.value.surface
        self._name.setCurrentText(surface.name or _OWN_SURFACE)
        self._numbers.setVisible(not surface.name)
        with QSignalBlocker(self._bounce), QSignalBlocker(self._friction):
            self._bounce.setValue(surface.bounce)
            self._friction.setValue(surface.friction)


class Setup(QWidget):
    """The setup gives the body to throw, which is the current die's or that of a mesh."""

    changed = Signal()
    opened = Signal(object)
    """The signal brings the faces of a mesh that was opened, or None when that is put aside."""
    body: RigidBody

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._notice = workbench, Notice()
        settings = self._settings = workbench.throw
        self._mesh: RigidBody | None = None
        self._last_opened: MeshFaces | None = None
        self._known = self._die
        self._length = _LengthSlider()
        self._length.changed.connect(self._change_length)
        self._name = shrinkable(label(style="heading"))
        self._back = shrinkable(button("Back", "Change between the mesh and the current die", self._swap))
        self._mass = described(QComboBox(), "Mass", "With the marks left out of account, or cut out")
        for choice in MassChoice:
            self._mass.addItem(choice.capitalize(), choice.value)
        opening = button("Open mesh…", "Throw an STL, OBJ or 3MF of your own", self._open, "quiet")
        parts = column(
            row((self._name, 1), opening),
            self._back,
            self._length,
            form(settings.tie("mass", self._mass)),
            self._notice,
            SurfaceChooser(settings),
            spacing=TIGHT + 2,
        )
        self.setLayout(column(card(parts)))
        self._weighing, self._opening = LatestJob(self), LatestJob(self)
        self._weighing.answered.connect(self._use_mass)
        self._opening.answered.connect(self._use_mesh)
        for job in (self._weighing, self._opening):
            job.refused.connect(self._notice.say)
        self._built_for = settings.value
        settings.changed.connect(self._follow_settings)
        workbench.hiding_changed.connect(self._name_body)
        self._build()

    @property
    def surface(self) -> Surface:
        return self._settings.value.surface

    @property
    def _die(self) -> Die:
        """Return the current die without its weights, which play no part in a throw."""
        return self._workbench.die.with_load(self._workbench.die.load)

    def follow_die(self) -> None:
        """Go back to the current die if it has changed.

        New weights alone, such as the prediction itself, change nothing here.
        """
        if self._known != self._die:
            self._known = self._die
            self._opening.forget()
            self._go_back()

    def _follow_settings(self) -> None:
        """Build the body afresh if a setting that bears on a throw has changed."""
        before, self._built_for = self._built_for, self._settings.value
        if any(getattr(before, name) != getattr(self._built_for, name) for name in _SETTINGS_OF_A_THROW):
            self._build()

    def _go_back(self) -> None:
        self._mesh = None
        self.opened.emit(None)
        self._build()

    def _swap(self) -> None:
        if self._last_opened and not self._mesh:
            self._use_mesh(self._last_opened)
        else:
            self._go_back()

    def use_die(self, die: Die) -> None:
        """Put the mesh aside for the die that it has become."""
        self._workbench.choose_die(die)
        if self._mesh:
            self._go_back()

    def _open(self) -> None:
        if path := ask_what_to_open(self, self._workbench, "Open a mesh", "Meshes (*.stl *.obj *.3mf)"):
            self._notice.say(f"Reading {path.name}…")
            self._opening.request(object(), once(partial(_opened, path)))

    def _use_mesh(self, faces: MeshFaces) -> None:
        self._mesh, self._last_opened = faces.body, faces
        self.opened.emit(faces)
        self._settings.change(mass=MassChoice.EVEN)
        self._build()

    def _use_mass(self, mass: Mass) -> None:
        self._notice.say()
        self.body = replace(self.body, mass=mass)
        self.changed.emit()

    def _change_length(self) -> None:
        with self._notice.catching():
            die = self._workbench.die
            self._workbench.edit_die(
                die, self._length.applied_to(die), "change of shape", self._length.gesture
            )

    def _name_body(self) -> None:
        die, is_hidden = self.body.die, self._workbench.hides_answer
        self._name.setText(disguised(die).name if die and is_hidden else self.body.name)
        is_own = die is None or shape_of(die).kind.is_opened
        self._mass.setItemText(
            0, "As it is" if is_hidden or is_own else "With its load" if die and die.load else "Even"
        )

    def _build(self) -> None:
        die, settings = self._die, self._settings.value
        refusal = ""
        try:
            self.body = self._mesh or die_body(die)
        except LoadError as error:
            self.body = die_body(die := die.made_fair())
            refusal = f"{error} Until then, the die is thrown without it."
        self._name_body()
        self._back.setVisible(self._last_opened is not None)
        self._back.setText("Back to the current die" if self._mesh else "Back to the mesh")
        self._back.setAccessibleName(self._back.text())
        self._length.show_die(None if self._mesh else die)
        self._weighing.forget()
        self._notice.say(self.body.mesh.repairs if self.body.mesh else refusal)
        has_own_mass = self._mesh is not None or shape_of(die).kind.is_opened
        self._mass.setEnabled(not has_own_mass)
        if settings.mass == MassChoice.ENGRAVED and not (has_own_mass or refusal):
            self._notice.say("Engraving…")
            self._weighing.request(die, in_process(partial(engraved_mass, die)))
        self.changed.emit()
