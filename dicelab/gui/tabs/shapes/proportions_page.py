"""The page has sliders for the current shape's proportions and edges, and the map of the isohedra.

No change holds up the window: the die is rough while it is dragged, and is finished in a job.
"""

import gc
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from dicelab.core.die import Die
from dicelab.figures.die.picture import DiePicture
from dicelab.gui.jobs import Job, once
from dicelab.gui.odds_of_bodies import with_odds_at_hand
from dicelab.gui.tabs.shapes.isohedra_map import IsohedronControls
from dicelab.gui.widgets.basics import (
    STRETCH,
    Notice,
    button,
    clear,
    column,
    described,
    follow_layout_with_tab_key,
    label,
    number_box,
    row,
    scrolled,
    slider,
)
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import as_isohedron, own_group, reshaped, rough_die, shape_of
from dicelab.shapes.facts import fact_rows
from dicelab.shapes.kinds import EDGE_PARAMETERS, ShapeKind
from dicelab.shapes.parameters import Parameter, Setting, Settings
from dicelab.shapes.shape import Shape

_MEASURE_STEP = 0.01
_WIDE_RANGE = 20

_MOST_FACES_AT_ONCE = 12

_EDGES = {"Sharp": "", "Rounded": "round", "Chamfered": "chamfer"}
_FIRST_SOFTENING = 0.15


def _stops(parameter: Parameter, step: float) -> list[float]:
    """Return the values that the slider can take. Over a wide range of lengths, small ones get more room."""
    least, most = parameter.least, parameter.most
    if parameter.is_count or most < _WIDE_RANGE * least:
        return sorted(set(np.round(np.arange(least, most + step / 2, step), 2).tolist()))
    return sorted(set(np.round(np.geomspace(least, most, 200), 2).tolist()))


class _ParameterSlider(QWidget):
    """A slider and a box set one of a shape's numbers.

    Changes that come faster than they can be shown are skipped.
    """

    changed = Signal(object)
    released = Signal(object)
    """The signal brings the value at the end of a drag that changed it."""

    def __init__(self, title: str, parameter: Parameter) -> None:
        super().__init__()
        self.gesture = object()
        self._was_dragged = False
        self._is_count = parameter.is_count
        step = (2 if parameter.even else 1) if self._is_count else _MEASURE_STEP
        self._stops = _stops(parameter, step)
        self._box = number_box(QDoubleSpinBox(decimals=0 if self._is_count else 3), title, parameter.meaning)
        self._box.setRange(parameter.least, parameter.most)
        self._box.setSingleStep(step)
        self._box.setFixedWidth(88)
        self._slider = slider(f"{title} slider", parameter.meaning, len(self._stops) - 1, 0)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._announce)
        self._box.valueChanged.connect(lambda: self._soon.start())
        self._slider.valueChanged.connect(lambda stop: self._box.setValue(self._stops[stop]))
        self._slider.sliderPressed.connect(self._begin_gesture)
        self._slider.sliderReleased.connect(self._end_gesture)
        meaning = label(f"{parameter.meaning}.", "muted", wrap=True)
        self.setLayout(column(row(label(title), STRETCH, self._box), self._slider, meaning, spacing=2))

    @property
    def is_held(self) -> bool:
        return self._slider.isSliderDown()

    @property
    def _value(self) -> float:
        return int(self._box.value()) if self._is_count else self._box.value()

    def _begin_gesture(self) -> None:
        self.gesture, self._was_dragged = object(), False

    def _end_gesture(self) -> None:
        if self._was_dragged:
            self.released.emit(self._value)

    def _announce(self) -> None:
        self._was_dragged = self.is_held
        self.changed.emit(self._value)

    def show_value(self, value: Setting) -> None:
        with QSignalBlocker(self._box), QSignalBlocker(self._slider):
            self._box.setValue(float(value))
            self._slider.setValue(int(np.abs(np.subtract(self._stops, float(value))).argmin()))


def _ready_to_draw(picture: DiePicture) -> Die:
    """Work out the picture's geometry, and return its die.

    Geometry is kept once it is worked out, so the window finds it done.
    """
    body, model = picture.body, picture.model
    _ = body.solid.faces, body.creases, body.owners
    if not model.is_blank:
        _ = model.mark_planes, model.paths
    return picture.die


def _sketch(die: Die, wanted: Shape) -> Die:
    return _ready_to_draw(DiePicture(with_odds_at_hand(rough_die(die, wanted))))


def _finished(die: Die, wanted: Shape, show_weights: bool) -> Die:
    edited = with_odds_at_hand(reshaped(die, wanted.settings))
    # The header's small picture needs the orientation.
    _ = fact_rows(edited), edited.is_fair, DiePicture(edited).orientation
    return _ready_to_draw(DiePicture(edited, show_weights=show_weights))


class _Reshaper(QObject):
    """The reshaper builds changed shapes off the window's thread.

    One piece of work runs at a time. When it ends, the newest request is next.
    """

    refused = Signal(str)

    def __init__(self, parent: QObject, view: DieView) -> None:
        super().__init__(parent)
        workbench = self._workbench = view.workbench
        self._view = view
        self._wanted: Shape | None = None
        self._begun: tuple[Shape, bool] | None = None
        self._is_final = self._is_sketched = False
        self._gesture: object = None
        self._job = Job(self)
        self._job.progressed.connect(self._deliver)
        self._job.ended.connect(self._go_on)
        self._job.refused.connect(self._refuse)
        workbench.die_edited.connect(self._give_way)
        for stop in (self._job.stop, self._forget):
            workbench.closing.connect(stop)

    @property
    def shape(self) -> Shape:
        """Return the shape that the die has, or is about to have."""
        return self._wanted or shape_of(self._workbench.die)

    def sketch(self, changes: Settings) -> None:
        self._wanted, self._is_final = self.shape.changed(changes), False
        self._go_on()

    def finish(self, changes: Settings, gesture: object = None) -> None:
        """Make the change, as one step for Undo, however many sketches came before."""
        was_dragged = self._wanted is not None and not self._is_final
        wanted = self._wanted = self.shape.changed(changes)
        self._is_final, self._gesture = True, gesture
        die = self._workbench.die
        is_plain = not wanted.form and shape_of(die).body.is_polyhedral
        if wanted.faces <= _MOST_FACES_AT_ONCE and (is_plain or not was_dragged):
            self._land(reshaped(die, wanted.settings))
        else:
            self._go_on()

    def abandon(self) -> None:
        """Show the current die again, in place of any sketch. A finished change is still made."""
        if not self._is_final:
            self._land(self._workbench.die)

    def _go_on(self) -> None:
        if self._wanted and not self._job.is_running and self._begun != (self._wanted, self._is_final):
            if self._begun is None:
                # Python's search of all the app's objects for garbage would hold the window for 0.1 s.
                gc.freeze()
            self._begun = self._wanted, self._is_final
            given, show_weights = (self._workbench.die, self._wanted), self._view.picture.show_weights
            work = partial(_finished, *given, show_weights) if self._is_final else partial(_sketch, *given)
            self._job.start(once(work))

    def _deliver(self, die: Die) -> None:
        if self._begun and not self._begun[1]:
            self._is_sketched = True
            self._workbench.sketched.emit(die)
        elif self._begun == (self._wanted, self._is_final):
            self._land(die)

    def _land(self, edited: Die) -> None:
        original, was_sketched = self._workbench.die, self._is_sketched
        self._forget()
        if not self._workbench.is_current(edited):
            self._workbench.edit_die(original, edited, "change of shape", self._gesture)
        elif was_sketched:
            self._workbench.die_edited.emit()
            self._workbench.die_changed.emit()

    def _refuse(self, cause: str) -> None:
        if not self._job.is_running:
            self._land(self._workbench.die)
            self.refused.emit(cause)

    def _give_way(self) -> None:
        """Drop whatever was under way, since it began from a die that is no longer current."""
        if self._is_final:
            self._workbench.warned.emit(
                "The change of shape was not applied, because the die was changed meanwhile."
            )
        self._forget()

    def _forget(self) -> None:
        self._job.cancel()
        gc.unfreeze()
        self._wanted = self._begun = None
        self._is_final = self._is_sketched = False


class ProportionsPage(TabPage):
    question = None
    pointed = Signal(bool)
    """The signal tells whether the point on the map makes a die."""

    def __init__(self, workbench: Workbench, view: DieView) -> None:
        super().__init__(workbench, workbench.die_edited)
        self._kind: ShapeKind | None = None
        self._controls: dict[str, _ParameterSlider | QComboBox] = {}
        self._rows = column()
        self._notice = Notice()
        self._reshaper = _Reshaper(self, view)
        self._reshaper.refused.connect(self._refuse)
        self._isohedron = IsohedronControls(workbench)
        self._isohedron.sketched.connect(self._sketch)
        self._isohedron.chosen.connect(self._change)
        self._isohedron.pointed.connect(self.pointed)
        self._isohedron.given_up.connect(self._reshaper.abandon)
        self._morph = button(
            "Morph into other fair dice",
            "Drag this die over a map of all fair shapes",
            self._open_map,
            "primary",
        )
        self._edges = described(QComboBox(), "Edges", "Softer edges roll longer, and hurt less underfoot")
        self._edges.addItems(list(_EDGES))
        self._edges.activated.connect(
            lambda: self._change(self._softened(self._softening() or _FIRST_SOFTENING))
        )
        amount = Parameter(
            "amount", "How much of each flat the edges take", 0.1, 0.01, EDGE_PARAMETERS[0].most
        )
        self._amount = _ParameterSlider("Amount", amount)
        self._wire(self._amount, self._softened)
        self._usual = button(
            "Usual proportions", "Undo the sliders, and make the edges sharp", self._reset, "quiet"
        )
        parts = column(
            self._morph,
            self._isohedron,
            self._rows,
            row(label("Edges"), (self._edges, 1)),
            self._amount,
            self._notice,
            row(STRETCH, self._usual),
            STRETCH,
        )
        self.arrange(scrolled(parts, "Proportions"))

    def _softening(self) -> float:
        return max(float(self._reshaper.shape.settings[parameter.name]) for parameter in EDGE_PARAMETERS)

    def _softened(self, amount: float) -> Settings:
        chosen = _EDGES[self._edges.currentText()]
        return {p.name: amount if p.name == chosen else 0 for p in EDGE_PARAMETERS}

    def _reset(self) -> None:
        self._change(self._reshaper.shape.usual.settings)

    def _open_map(self) -> None:
        die = self.workbench.die
        self.workbench.edit_die(die, as_isohedron(die), "change of shape")
        self._isohedron.setFocus()

    def _wire(self, dial: _ParameterSlider, settings_for: Callable[[float], Settings]) -> None:
        def finish(value: float) -> None:
            self._change(settings_for(value), dial.gesture)

        dial.changed.connect(
            lambda value: self._sketch(settings_for(value)) if dial.is_held else finish(value)
        )
        dial.released.connect(finish)

    def _sketch(self, settings: Settings) -> None:
        with self._notice.catching():
            self._reshaper.sketch(settings)

    def _change(self, settings: Settings, gesture: object = None) -> None:
        with self._notice.catching():
            self._reshaper.finish(settings, gesture)
        self.refresh()

    def _refuse(self, cause: str) -> None:
        self._notice.say(cause)
        self.refresh()

    def _add_control(self, parameter: Parameter) -> None:
        name, title = parameter.name, parameter.name.capitalize()
        if parameter.choices:
            choice = self._controls[name] = described(QComboBox(), title, parameter.meaning)
            choice.addItems(parameter.choices)
            choice.textActivated.connect(lambda text: self._change({name: text}))
            self._rows.addLayout(row(label(title), (choice, 1)))
            self._rows.addWidget(label(f"{parameter.meaning}.", "muted", wrap=True))
        else:
            dial = self._controls[name] = _ParameterSlider(title, parameter)
            self._wire(dial, lambda value: {name: value})
            self._rows.addWidget(dial)

    def show_now(self) -> None:
        die = self.workbench.die
        found = self._reshaper.shape
        if found.kind != self._kind:
            self._kind, self._controls = found.kind, {}
            self._notice.say()
            clear(self._rows)
            parameters = () if found.kind.is_opened else found.kind.parameters
            for parameter in parameters:
                if not (parameter.is_list or found.form):
                    self._add_control(parameter)
            self._isohedron.setVisible(found.form is not None)
            self._edges.setEnabled(not found.kind.is_opened)
            follow_layout_with_tab_key(self)
        for name, control in self._controls.items():
            if isinstance(control, QComboBox):
                control.setCurrentText(str(found.settings[name]))
            else:
                control.show_value(found.settings[name])
        self._morph.setVisible(own_group(shape_of(die)) is not None and not self.workbench.hides_answer)
        self._isohedron.show_shape(found)
        self._usual.setVisible(found.sharp.id != found.usual.id)
        self._edges.setCurrentText(
            next((t for t, name in _EDGES.items() if found.settings.get(name)), "Sharp")
        )
        self._amount.setVisible(self._softening() > 0)
        self._amount.show_value(self._softening())
