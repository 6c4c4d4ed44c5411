"""The measurements of the current shape, why it is fair, and its background."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from dicelab.core.die import Die
from dicelab.gui.widgets.basics import GAP, STRETCH, TIGHT, WIDE, column, label, panel, scrolled
from dicelab.shapes.background import family_background, family_title, shape_background
from dicelab.shapes.dice import entry_for, shape_of
from dicelab.shapes.facts import die_facts


class FactsPanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._table = QGridLayout()
        self._table.setHorizontalSpacing(GAP)
        self._table.setVerticalSpacing(2)
        self._table.setColumnStretch(1, 1)
        self._why, self._family, self._background = label(wrap=True), label(style="heading"), label(wrap=True)
        self._note = label(wrap=True)
        self._this = panel(column(label("This shape", "heading"), self._note, spacing=TIGHT))
        content = column(
            column(label("Measured on the mesh", "heading"), self._table, spacing=TIGHT),
            column(label("Why it is fair", "heading"), self._why, spacing=TIGHT),
            self._this,
            column(self._family, self._background, spacing=TIGHT),
            STRETCH,
            spacing=WIDE,
        )
        content.setContentsMargins(GAP, GAP, TIGHT, GAP)
        self.setLayout(column(scrolled(content, "Facts"), margin=TIGHT))

    def show_die(self, die: Die) -> None:
        facts, family = die_facts(die), entry_for(die).family
        while item := self._table.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for index, (name, text) in enumerate(facts.rows()):
            self._table.addWidget(label(name, "muted"), index, 0, Qt.AlignmentFlag.AlignTop)
            self._table.addWidget(label(text, wrap=True), index, 1)
        self._why.setText(facts.why_fair)
        self._family.setText(family_title(family))
        kind = shape_of(die).kind
        self._note.setText(shape_background(kind.name) if kind.family == family else "")
        self._this.setVisible(bool(self._note.text()))
        self._background.setText(family_background(family))
