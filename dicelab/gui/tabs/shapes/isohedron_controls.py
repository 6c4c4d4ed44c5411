"""An isohedron's group and point, and what they make in words."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from dicelab.core.errors import DiceError
from dicelab.gui.tabs.shapes.group_map import KEYS, GroupMap
from dicelab.gui.widgets.basics import (
    TIGHT,
    button,
    column,
    described,
    disclosure,
    form,
    label,
    number_box,
    row,
    whole_box,
)
from dicelab.gui.workbench import Workbench
from dicelab.shapes.catalogue import Shape
from dicelab.shapes.descriptions import describe_form
from dicelab.shapes.geometry.polyhedron import Points
from dicelab.shapes.kinds import ISOHEDRON
from dicelab.shapes.parameters import Settings
from dicelab.shapes.solids.classes import classic_stops, stops_of, title_of
from dicelab.shapes.solids.groups import MOST_TURNS, Group, direction, group_named, lat_lon
from dicelab.shapes.solids.isohedron import form_of

_GROUPS = {
    "Td": "Like a d4",
    "T": "Like a d4, no mirrors",
    "Th": "Like pyrite",
    "Oh": "Like a d6",
    "O": "Like a d6, no mirrors",
    "Ih": "Like a d20",
    "I": "Like a d20, no mirrors",
    "Dnh": "Two ends, in line",
    "Dnd": "Two ends, staggered",
    "Dn": "Two ends, no mirrors",
}
_KEY = (
    "The point is the way that one face looks, and the symmetry copies that face. Thick lines are mirrors, "
    "and the signs at the corners are axes. On a hatched line the planes enclose nothing."
)


def _most_faces(group: Group) -> int:
    return len(group.images(group.point_at((1, 1, 1))))


class IsohedronControls(QWidget):
    sketched = Signal(object)
    chosen = Signal(object, object)
    """The settings, and the gesture that chose them."""
    given_up = Signal()
    pointed = Signal(bool)
    """Whether the point makes a die."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        group, *angles = ISOHEDRON.parameters
        self._series = described(QComboBox(), "Symmetry", group.meaning)
        self._series.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for series, title in _GROUPS.items():
            most = "" if "n" in series else f": up to d{_most_faces(group_named(series))}"
            self._series.addItem(f"{title} ({series}){most}", series)
        self._series.activated.connect(self._change_group)
        self._turns = whole_box(
            "Repeats round the axis", "The n of the group's name", 2, MOST_TURNS, 3, "n = "
        )
        self._turns.valueChanged.connect(self._change_group)
        self._turns_label = label(self._turns.accessibleName())
        self._map = GroupMap(workbench)
        self.setFocusProxy(self._map)
        self._map.dragged.connect(self._sketch)
        self._map.placed.connect(lambda: self._choose(self._settings(), self._map.gesture))
        self._name = described(label(style="heading", wrap=True), "Solid at the point", "")
        self._about = described(label(wrap=True), "About the solid", "")
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._angles = {}
        for angle, title in zip(angles, ("Latitude", "Longitude"), strict=True):
            box = QDoubleSpinBox(decimals=3, minimum=angle.least, maximum=angle.most, suffix="°")
            self._angles[angle.name] = number_box(box, title, angle.meaning)
            box.valueChanged.connect(lambda: self._type_point(1))
        self._flip = button(
            "Mirror image", "Change the die for that of the other hand", lambda: self._type_point(-1), "quiet"
        )
        exact = (label(_KEY, "muted", wrap=True), form(*self._angles.values()), self._flip)
        self.setLayout(
            column(
                label("Choose a symmetry, and drag the point.", "muted", wrap=True),
                self._series,
                row((self._turns_label, 1), self._turns),
                self._map,
                column(self._name, self._about, spacing=0),
                disclosure("About the map", "What its signs mean, and the point in degrees", *exact),
                spacing=TIGHT,
            )
        )

    def _settings(self) -> Settings:
        return {"group": self._map.group.name, **lat_lon(self._map.point)}

    def _tell(self, settings: Settings) -> bool:
        """Say what the settings make, and return whether it is a die."""
        try:
            found = form_of(str(settings["group"]), float(settings["lat"]), float(settings["lon"]))
            name, about, self._map.is_die = title_of(found.name), describe_form(found), True
        except DiceError as error:
            name, about, self._map.is_die = "No die here", str(error), False
        self._name.setText(name)
        self._about.setText(about)
        # Room for the usual sentence, so that what is below stays still.
        self._about.setMinimumHeight(2 * self._about.fontMetrics().lineSpacing())
        self._map.setAccessibleDescription(f"{name}. {about} {KEYS}")
        for key, box in self._angles.items():
            with QSignalBlocker(box):
                box.setValue(float(settings[key]))
        self.pointed.emit(self._map.is_die)
        return self._map.is_die

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.pointed.emit(True)

    def _sketch(self) -> None:
        if self._tell(settings := self._settings()):
            self.sketched.emit(settings)

    def _choose(self, settings: Settings, gesture: object) -> None:
        if self._tell(settings):
            self.chosen.emit(settings, gesture)
        else:
            # The die comes back, but the point stays where it was put, beside the reason.
            self.given_up.emit()
            self._show(settings)

    def _type_point(self, hand: int) -> None:
        lat, lon = (box.value() for box in self._angles.values())
        self._choose({"group": self._map.group.name, "lat": lat, "lon": hand * lon}, None)

    def _same_solid_in(self, group: Group) -> list[Points]:
        """Where another group makes the classic solid that the point is on, if it does."""
        here = self._map.group.folding(self._map.point) @ self._map.point
        names = [stop.name for stop in classic_stops(self._map.group) if np.allclose(stop.point, here)]
        return [stop.point for stop in classic_stops(group) if stop.name in names]

    def _change_group(self) -> None:
        """A classic solid stays if it can. Else the point keeps its place, unless there is no die there."""
        group, place = (
            group_named(self._series.currentData().replace("n", str(self._turns.value()))),
            self._map.place,
        )
        same = self._same_solid_in(group)
        self._map.show_point(group, group.corners[0])
        for point in (*same, self._map.drawing.point_at(place), *(stop.point for stop in stops_of(group))):
            settings: Settings = {"group": group.name, **lat_lon(point)}
            if self._tell(settings):
                self._show(settings)
                self.chosen.emit(settings, None)
                return

    def _show_group(self, group: Group) -> None:
        self._series.setCurrentIndex(self._series.findData(group.series))
        for part in (self._turns_label, self._turns):
            part.setVisible(bool(group.turns))
        self._flip.setVisible(not any(group.mirrors))
        with QSignalBlocker(self._turns):
            self._turns.setValue(group.turns or self._turns.value())

    def _show(self, settings: Settings) -> None:
        group = group_named(str(settings["group"]))
        self._show_group(group)
        self._map.show_point(group, direction(float(settings["lat"]), float(settings["lon"])))
        self._tell(settings)

    def show_shape(self, found: Shape) -> None:
        if found.form:
            self._show_group(found.form.group)
            self._map.show_point(found.form.group, found.form.point)
            self._tell(found.settings)
