"""Sliders for the current shape's proportions and edges, and the map of the isohedra."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from dicelab.core.die import Die
from dicelab.gui.tabs.shapes.isohedron_controls import IsohedronControls
from dicelab.gui.tabs.shapes.reshaper import Reshaper
from dicelab.gui.widgets.basics import (
    STRETCH,
    Notice,
    button,
    clear,
    column,
    described,
    follow_layout_with_tab_key,
    label,
    row,
)
from dicelab.gui.widgets.dial import Dial
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.tab_page import DiePage
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import shape_of
from dicelab.shapes.fairness import fairness_of
from dicelab.shapes.kinds import EDGE_PARAMETERS, ShapeKind
from dicelab.shapes.morphing import as_isohedron, own_group
from dicelab.shapes.parameters import Parameter, Settings

_EDGES = {"Sharp": "", "Rounded": "round", "Chamfered": "chamfer"}
_FIRST_SOFTENING = 0.15


class ProportionsPage(DiePage):
    pointed = Signal(bool)
    """Whether the point on the map makes a die."""

    def __init__(self, workbench: Workbench, view: DieView) -> None:
        super().__init__(workbench)
        self._kind: ShapeKind | None = None
        self._controls: dict[str, Dial | QComboBox] = {}
        self._rows = column()
        self._fairness, self._notice = label(style="heading", wrap=True), Notice()
        self._reshaper = Reshaper(self, view)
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
        self._amount = Dial("Amount", amount)
        self._wire(self._amount, self._softened)
        self._usual = button(
            "Usual proportions", "Undo the sliders, and make the edges sharp", self._reset, "quiet"
        )
        self.arrange_scrolled(
            "Proportions",
            self._fairness,
            self._morph,
            self._isohedron,
            self._rows,
            row(label("Edges"), (self._edges, 1)),
            self._amount,
            self._notice,
            row(STRETCH, self._usual),
        )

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

    def _wire(self, dial: Dial, settings_for: Callable[[float], Settings]) -> None:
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
            dial = self._controls[name] = Dial(title, parameter)
            self._wire(dial, lambda value: {name: value})
            self._rows.addWidget(dial)

    def show_die(self, die: Die) -> None:
        found = self._reshaper.shape
        if found.kind != self._kind:
            self._kind, self._controls = found.kind, {}
            self._notice.say()
            clear(self._rows)
            for parameter in found.kind.parameters:
                if not (parameter.is_list or found.form):
                    self._add_control(parameter)
            if not found.kind.parameters:
                self._rows.addWidget(label("This shape has no proportions to set.", "muted", wrap=True))
            self._morph.setVisible(own_group(shape_of(die)) is not None)
            self._isohedron.setVisible(found.form is not None)
            for part in (self._fairness, self._usual):
                part.setVisible(found.form is None)
            follow_layout_with_tab_key(self)
        for name, control in self._controls.items():
            if isinstance(control, QComboBox):
                control.setCurrentText(str(found.settings[name]))
            else:
                control.show_value(found.settings[name])
        self._isohedron.show_shape(found)
        self._fairness.setText(fairness_of(die).value.capitalize())
        self._edges.setCurrentText(
            next((t for t, name in _EDGES.items() if found.settings.get(name)), "Sharp")
        )
        self._amount.setVisible(self._softening() > 0)
        self._amount.show_value(self._softening())
