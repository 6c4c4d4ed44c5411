"""The page takes the odds that are wanted, and gives a die to print."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QProgressBar, QWidget

from dicelab.core import limits
from dicelab.core.text import abridged, displayed
from dicelab.figures.page import SQUARE_PAGE
from dicelab.gui.tabs.throw.designs import AnyOdds, EqualOdds
from dicelab.gui.tabs.throw.setup import SurfaceChooser
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    Notice,
    button,
    card,
    choice_of,
    column,
    control_text,
    described,
    drop_down,
    form,
    label,
    menu_button,
    panel,
    plain_tooltip,
    row,
    shrinkable,
)
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.making import size_box
from dicelab.gui.widgets.offers import Offers
from dicelab.gui.widgets.ready_dice import ready_buttons
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import TextTable
from dicelab.gui.workbench import Workbench
from dicelab.odds.anydice import ANYDICE

_AIMS = {"expression": "An expression", "weights": "The current die's weights", "equal": "Equal odds"}
_EXAMPLES = {
    "Two dice in one: 2d6": "2d6",
    "Ability scores: 3d6": "3d6",
    "Four Fate dice": "4dF",
    "A d20 with advantage": "2d20kh1",
    "Miss, weak hit or hit": 'let r = 2d6 + 1; if r >= 10 then "hit" else if r >= 7 then "weak" else "miss"',
}
_TUNABLE_EXAMPLES = {
    "d5 prism": "prism:sides=3",
    "d7 prism": "prism:sides=5",
    "Thick coin": "coin",
    "Sphere-cut d7": "sphere-cut",
}
_KINDS_OF_DESIGN = {
    "Exact": "A fair solid with repeated numbers, which is right on every table",
    "Shaped": "Fewer faces, of unequal sizes, which is right on one surface",
}
_TYPING_MS, _LONGEST_ENTRY, _LONGEST_READING = 600, 50, 240

_PROGRESS_STEPS = 1000
_WHAT_NEXT = "This is now the current die. Roll it in Roller, or save its mesh in Shapes, under Print."
# With a second line always there, the row of pages does not jump from under the pointer.
_PURPOSE = "Say which odds you want, and this page designs one die that has them."


class _WantedOdds(QWidget):
    def __init__(self, workbench: Workbench, odds: AnyOdds) -> None:
        super().__init__()
        self._workbench, self._settings, self._odds = workbench, workbench.throw, odds
        aim = drop_down("Wanted odds", "Equal odds tunes the current die's own shape", _AIMS)
        self._text = described(
            QLineEdit(maxLength=limits.MAX_ANYDICE_LENGTH + 1, placeholderText="Such as 2d6"),
            "Expression",
            "Anything that the Odds tab takes, words included",
        )
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._take_text)
        self._text.textEdited.connect(lambda: self._typing.start())
        self._text.editingFinished.connect(self._take_text)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        picking = menu_button("Pick", "Your expressions in the Odds tab, and some examples", self._menu)
        self._entry = panel(row((self._text, 1), picking, spacing=TIGHT))
        self._output = described(
            QComboBox(placeholderText="Pick an output"), "Output", "Of the AnyDice program"
        )
        self._output.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._output.activated.connect(lambda: self._settings.change(output=self._output.currentData()))
        self._reading, self._problem = label(style="muted", wrap=True), Notice()
        self._offers = Offers(self._use)
        self._kinds = choice_of(self, _KINDS_OF_DESIGN, self._take_kind)
        self._kinds_row = panel(
            row(*((shrinkable(kind), 1) for kind in self._kinds.buttons()), spacing=TIGHT)
        )
        shapes = {name: partial(workbench.choose_shape, shape) for name, shape in _TUNABLE_EXAMPLES.items()}
        self._shapes = panel(ready_buttons(shapes, 2))
        self.setLayout(
            column(
                label("Wanted odds", "heading"),
                self._settings.tie("aim", aim),
                self._entry,
                self._output,
                self._reading,
                self._problem,
                self._offers,
                self._kinds_row,
                self._shapes,
                spacing=TIGHT + 2,
            )
        )

    def _take_kind(self) -> None:
        self._settings.change(is_exact=self._kinds.checkedId() == 0, is_shaped=self._kinds.checkedId() == 1)

    def _take_text(self) -> None:
        self._typing.stop()
        if self._text.isModified():
            self._text.setModified(False)
            # An AnyDice program is recognised anyway, and anything else would be refused.
            dialect = self._settings.value.dialect
            self._settings.change(
                expression=self._text.text(), dialect=None if dialect == ANYDICE else dialect
            )

    def _use(self, expression: str, dialect: str | None, output: str | None = None) -> None:
        self._text.setModified(False)
        self._settings.change(expression=expression, dialect=dialect, output=output)

    def _fill_menu(self) -> None:
        self._menu.clear()
        for rule in self._workbench.odds.value.rules or ():
            if rule.text.strip():
                name = control_text(abridged(" ".join((rule.name or rule.text).split()), _LONGEST_ENTRY))
                in_front = next(iter(rule.outputs), None)
                self._menu.addAction(name, partial(self._use, rule.text, rule.dialect, in_front))
        self._menu.addSeparator()
        for name, expression in _EXAMPLES.items():
            self._menu.addAction(name, partial(self._use, expression, None))

    def _show_outputs(self, titles: list[str]) -> None:
        if titles != [self._output.itemData(index) for index in range(self._output.count())]:
            self._output.clear()
            for title in titles:
                self._output.addItem(displayed(title), title)
        self._output.setCurrentIndex(self._output.findData(self._settings.value.output))
        self._output.setVisible(bool(titles))

    def show_now(self) -> None:
        settings = self._settings.value
        self._show_outputs(self._odds.outputs if settings.aim == "expression" else [])
        is_equal = settings.aim == "equal"
        offer = None if is_equal else self._odds.offer
        if not self._text.isModified() and self._text.text() != settings.expression:
            self._text.setText(settings.expression)
            self._text.setCursorPosition(0)
        self._entry.setVisible(settings.aim == "expression")
        self._shapes.setVisible(is_equal)
        self._problem.say("" if is_equal else self._odds.problem)
        self._reading.setText(abridged(offer.reading, _LONGEST_READING) if offer else "")
        self._reading.setVisible(offer is not None)
        self._offers.show_offers(() if is_equal else self._odds.other_readings)
        self._kinds_row.setVisible(offer is not None)
        if offer:
            faces = len(offer.exact.die.labels) if offer.exact else 0, offer.shaped_faces
            reasons = offer.why_not_exact, offer.why_not_shaped
            for kind, name, count, reason in zip(
                self._kinds.buttons(), _KINDS_OF_DESIGN, faces, reasons, strict=True
            ):
                kind.setText(f"{name}: {count} faces" if count else f"{name}: none")
                kind.setToolTip(plain_tooltip(reason or _KINDS_OF_DESIGN[name]))
                kind.setEnabled(bool(count))
            self._kinds.button(0 if self._odds.is_exact else 1).setChecked(True)


class DesignPage(TabPage):
    question, is_all_answer = "What shape must one die have, to give the odds that you want?", True

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, workbench.die_changed, workbench.throw.changed)
        self._settings = workbench.throw
        self._any, self._equal = AnyOdds(self, workbench), EqualOdds(self, workbench)
        self._wanted, self._surface = _WantedOdds(workbench, self._any), SurfaceChooser(self._settings)
        self._size = size_box("Size", "Its least height at rest. A designed die grows if its marks need that")
        self._size.valueChanged.connect(lambda size: self._settings.change(size=size))
        self._apply = button(
            "Apply", "Make this the current die, to print, roll and test", self._use, "primary"
        )
        self._progress = described(
            QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False), "Design progress", ""
        )
        self._halt = button("Stop", "Stop the search, or start it again", self._toggle, "quiet")
        self._next = label(_WHAT_NEXT, "muted", wrap=True)
        self.set_controls(
            card(self._wanted),
            card(
                self._surface, form(self._size), self._apply, self._next, row((self._progress, 1), self._halt)
            ),
            STRETCH,
        )
        self._die = FigureCard("The die", DieView(workbench), page=SQUARE_PAGE)
        self._chart = FigureCard("The odds", ChartView(workbench))
        self._table, self._caveat = TextTable(workbench, "Surfaces"), label(wrap=True)
        self._small_print = card(self._table, self._caveat)
        self.arrange((row((self._die, 2), (self._chart, 3)), 1), self._small_print)
        for search in (self._any, self._equal):
            search.changed.connect(self._show)

    @property
    def _search(self) -> AnyOdds | EqualOdds:
        return self._equal if self._settings.value.aim == "equal" else self._any

    def show_now(self) -> None:
        (self._any if self._search is self._equal else self._equal).forget()
        self._search.follow()

    def _toggle(self) -> None:
        if self._search.showing.is_stopped:
            self._search.start()
        else:
            self._search.stop()

    def _show(self) -> None:
        # The die may have changed out of sight, and the search learns of that only in `show_now`.
        if not self.isVisible():
            return
        now, current = self._search.showing, self.workbench.die
        self.say(now.finding, now.aside or _PURPOSE)
        self._wanted.show_now()
        self._surface.setVisible(self._search is self._equal or not self._any.is_exact)
        if not self._size.hasFocus():
            with QSignalBlocker(self._size):
                self._size.setValue((now.result or current.made(size=self._settings.value.size)).making.size)
        is_applied = self.workbench.is_current(now.result)
        self._apply.setEnabled(now.result is not None and not is_applied)
        self._next.setVisible(is_applied)
        self._progress.setVisible(now.progress is not None)
        self._progress.setValue(round(_PROGRESS_STEPS * (now.progress or 0)))
        can_halt = now.progress is not None or now.is_stopped
        if self._halt.hasFocus() and not can_halt:
            self._size.setFocus()
        self._halt.setVisible(can_halt)
        self._halt.setText("Start again" if now.is_stopped else "Stop")
        self._halt.setAccessibleName(self._halt.text())
        self._die.setVisible(now.die is not None)
        if now.die and now.die != self._die.view.picture.die:
            self._die.view.show_die(now.die)
        self._chart.setVisible(now.chart is not None)
        if now.chart:
            self._chart.show_as(now.heading, now.chart)
        self._table.setVisible(bool(now.table))
        if now.table:
            self._table.show_rows(now.table[0], now.table[1:], colours=now.colours)
            self._table.fit_height()
        self._caveat.setText(now.caveat)
        self._small_print.setVisible(bool(now.caveat))

    def _use(self) -> None:
        if made := self._search.showing.result:
            if self._search is self._equal:
                self.workbench.edit_die(self.workbench.die, made, "tuning")
            else:
                self._any.remember(made)
                self.workbench.choose_die(made)
