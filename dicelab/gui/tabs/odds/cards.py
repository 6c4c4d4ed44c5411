"""The column of expressions: a card for each, and the numbers that they name."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QLineEdit,
    QMenu,
    QSpinBox,
    QWidget,
)

from dicelab.core.text import abridged, displayed
from dicelab.gui.tabs.odds.editor import ExpressionBox
from dicelab.gui.tabs.odds.output_list import OutputList
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    TIGHT,
    Notice,
    button,
    clear,
    column,
    control_text,
    described,
    follow_layout_with_tab_key,
    label,
    menu_button,
    panel,
    row,
    scrolled,
    whole_box,
)
from dicelab.gui.widgets.offers import Offers, offer_button
from dicelab.odds.anydice import ANYDICE
from dicelab.odds.dialects import DIALECTS
from dicelab.odds.notation.source import NotationError
from dicelab.odds.worksheet.answers import Answer, Offer
from dicelab.odds.worksheet.settings import LARGEST_NUMBER, LONGEST_NAME, MOST_RULES, examples

_LONGEST_OFFERED_NAME, _LONGEST_READING = 30, 6000
_MOST_OFFERED_NAMES = 3

_LONGEST_NUMBERS_NAME = 20


class RuleCard(QFrame):
    """It shows whichever rule is at its `index`. One that is not compared is folded down to its name."""

    def __init__(self, rules: RuleList, index: int) -> None:
        super().__init__()
        self.setObjectName("card")
        self._rules, self._index = rules, index
        self._missing: tuple[str, ...] = ()
        it = f"expression {index + 1}"
        self._compared = described(QCheckBox(), f"Show {it}", "Show its odds, or fold it away")
        self._compared.clicked.connect(lambda is_checked: rules.compare(index, is_checked))
        self._name = described(QLineEdit(maxLength=LONGEST_NAME), f"Name of {it}", "Its name in the charts")
        self._name.setObjectName("title")
        self._name.textEdited.connect(partial(rules.rename, index))
        remove = button("×", "", partial(rules.remove, index), "quiet")
        described(remove, f"Remove {it}", "Remove it. Undo brings it back")
        self.box = described(
            ExpressionBox(rules.workbench), it.capitalize(), "Dice notation. F1 tells what can be written"
        )
        self.box.typed.connect(partial(rules.type, index))
        self.box.entered.connect(partial(rules.choose, index))
        self._reading = described(label(style="muted", wrap=True), f"Reading of {it}", "")
        self._problem, self._offers = Notice(), Offers(partial(rules.reread, index))
        self.outputs = OutputList(rules, index)
        self._naming = column(spacing=TIGHT)
        self._notes = panel(column(self._offers, self._naming, spacing=TIGHT))
        self._notes.hide()
        self._dialect = described(QComboBox(), f"Read {it} as", "Programs differ on what some notation means")
        self._dialect.addItem("dicelab", None)
        for key, dialect in DIALECTS.items():
            self._dialect.addItem(dialect.title, key)
        self._dialect.addItem("AnyDice", ANYDICE)
        self._dialect.activated.connect(self._take_dialect)
        self._example = label("An example", "muted")
        self._read_as = panel(row(label("Read as", "muted"), self._dialect))
        # Otherwise a click in a card would move it from under the mouse.
        policy = self._read_as.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._read_as.setSizePolicy(policy)
        foot = row(self._read_as, STRETCH, self._example)
        self._parts = column(
            self.box, self._reading, self.outputs, self._problem, self._notes, foot, spacing=TIGHT + 2
        )
        self._body = panel(self._parts)
        head = row(self._compared, (self._name, 1), remove, spacing=0)
        self.setLayout(column(head, self._body, spacing=TIGHT, margin=GAP))

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self._rules.choose(self._index)

    def _take_dialect(self) -> None:
        rule, dialect = self._rules.settings.value.listed[self._index], self._dialect.currentData()
        if dialect != rule.dialect:
            self._rules.reread(self._index, rule.text, dialect)
        self.show_rule()

    def show_rule(self) -> None:
        rules, index = self._rules, self._index
        rule, is_open = rules.settings.value.listed[index], index in rules.settings.value.compared
        self._compared.setChecked(is_open)
        if self._name.text() != rule.name:
            self._name.setText(rule.name)
            self._name.setCursorPosition(0)
        self._name.setPlaceholderText("Name it" if is_open else displayed(rule.title))
        self.box.show_text(rule.text, rule.dialect)
        self._example.setVisible(rule.is_example)
        self._body.setVisible(is_open)
        is_in_front = index == rules.settings.value.front
        if self.property("leads") != (leads := is_in_front and len(rules.settings.value.compared) > 1):
            self.setProperty("leads", leads)
            self.style().polish(self)
            self.update()
        # What was said of the last text keeps its room until the next is read, but is greyed.
        answer = rules.sheet.answer_at(index)
        # An AnyDice program is recognised without being chosen.
        dialect = answer.program.dialect if answer else rule.dialect
        self._dialect.setCurrentIndex(max(self._dialect.findData(dialect), 0))
        self._read_as.setVisible(is_in_front or dialect is not None)
        if answer is None and self._notes.isAncestorOf(self.focusWidget() or self):
            self.box.setFocus()
        for part in (self._reading, self._problem, self._notes):
            part.setEnabled(answer is not None)
        self.outputs.show_outputs()
        if answer:
            self._show_answer(answer)
        else:
            self.box.mark_error(None)

    def _show_answer(self, answer: Answer) -> None:
        lines = [abridged(line, _LONGEST_READING) for line in answer.reading.splitlines()]
        self._reading.setText("\n".join(lines))
        # A program's reading would push the notes out of sight, so it comes after them.
        self._parts.removeWidget(self._reading)
        self._parts.insertWidget(self._parts.count() - 1 if lines[1:] else 1, self._reading)
        self._reading.setVisible(bool(answer.reading))
        self._problem.say(answer.problem)
        is_hidden = self._rules.workbench.hides_answer
        offers = filter(None, (answer.offer_of_die, *answer.offers))
        is_new = self._offers.show_offers([Offer(one.note) if is_hidden else one for one in offers])
        if answer.program.missing != self._missing:
            self._offer_values(answer.program.missing)
            is_new = True
        error = answer.program.problem
        # A name without a value is there to be swept, and a question of two readings is no fault.
        is_fault = not (answer.is_asked or answer.program.missing)
        self.box.mark_error(error.position if is_fault and isinstance(error, NotationError) else None)
        self._notes.setVisible(bool(answer.offers or answer.fair_die or answer.program.missing))
        if is_new:
            follow_layout_with_tab_key(self)

    def _offer_values(self, names: tuple[str, ...]) -> None:
        self._missing, rules = names, self._rules
        clear(self._naming)
        for name in names[:_MOST_OFFERED_NAMES]:
            short = abridged(name, _LONGEST_OFFERED_NAME)
            for text, tooltip, action in (
                (f"Give {short} a value", "A box for it appears below", partial(rules.set_numbers, name)),
                (f"Sweep {short}", "Chart the answer over a range of it", partial(rules.sweep, name)),
            ):
                self._naming.addWidget(offer_button(text, tooltip, action))


class RulePanel(QWidget):
    def __init__(self, rules: RuleList) -> None:
        super().__init__()
        self._rules = rules
        self._cards: list[RuleCard] = []
        self._boxes: dict[str, QSpinBox] = {}
        self._chosen = rules.settings.value.front
        self._said: object = None
        menu = QMenu(self)
        for title, group in groupby(examples(), lambda example: example.group):
            submenu = menu.addMenu(control_text(title))
            for example in group:
                submenu.addAction(control_text(example.title), partial(rules.show_example, example))
        self._add = button("New expression", "Add one, to compare with these", self._add_rule)
        worked = menu_button("Examples", "Rules from real games. What you wrote is kept", menu)
        self._list, self._numbers = column(), column(margin=GAP)
        self._numbers_card = panel(self._numbers, "card")
        self._area = scrolled(column(self._list, STRETCH), "Expressions")
        self.setLayout(column(row((self._add, 1), (worked, 1)), (self._area, 1), self._numbers_card))
        self._numbers_card.hide()
        for changed in (rules.changed, rules.workbench.hiding_changed):
            changed.connect(self._show)
        self._show()

    def _add_rule(self) -> None:
        self._rules.add()
        self._cards[-1].box.setFocus()

    def _show(self) -> None:
        rules, before = self._rules, (len(self._cards), list(self._boxes))
        while len(self._cards) > len(rules.settings.value.listed):
            spare = self._cards.pop()
            if spare.isAncestorOf(self.focusWidget() or self):
                self._add.setEnabled(True)
                self._add.setFocus()
            spare.hide()
            spare.deleteLater()
        while len(self._cards) < len(rules.settings.value.listed):
            self._cards.append(RuleCard(rules, len(self._cards)))
            self._list.addWidget(self._cards[-1])
            self._cards[-1].show()
        for card in self._cards:
            card.show_rule()
        self._add.setEnabled(len(self._cards) < MOST_RULES)
        self._show_numbers()
        if before != (len(self._cards), list(self._boxes)):
            follow_layout_with_tab_key(self)
        # A card grows with its answer, whose notes would be out of sight at the foot of the list.
        answer = (
            None if rules.settings.value.front is None else rules.sheet.answer_at(rules.settings.value.front)
        )
        said = (rules.settings.value.front, answer.program.text, answer.problem) if answer else self._said
        if (self._chosen, self._said) != (rules.settings.value.front, said):
            self._chosen, self._said = rules.settings.value.front, said
            # Once the cards have their places.
            QTimer.singleShot(50, self, self._reveal_chosen)

    def _reveal_chosen(self) -> None:
        if self._chosen is None:
            return
        card = self._cards[self._chosen]
        if card.height() <= self._area.viewport().height():
            self._area.ensureWidgetVisible(card, 0, 0)
        else:
            self._area.ensureWidgetVisible(card.box, 0, 5 * GAP)

    def _show_numbers(self) -> None:
        if list(self._boxes) != (names := self._rules.sheet.names):
            clear(self._numbers)
            self._boxes = {name: self._number_box(name) for name in names}
            for name, box in self._boxes.items():
                self._numbers.addLayout(
                    row(label(f"{abridged(name, _LONGEST_NUMBERS_NAME)} =", "heading"), (box, 1))
                )
            self._numbers_card.setVisible(bool(names))
        for name, box in self._boxes.items():
            if box.value() != (value := self._rules.settings.value.number(name).value):
                with QSignalBlocker(box):
                    box.setValue(value)

    def _number_box(self, name: str) -> QSpinBox:
        tooltip = "What the name stands for in every expression, unless it is swept"
        box = whole_box(f"Value of {name}", tooltip, -LARGEST_NUMBER, LARGEST_NUMBER, 0)
        box.valueChanged.connect(lambda value: self._rules.set_numbers(name, value=value))
        return box
