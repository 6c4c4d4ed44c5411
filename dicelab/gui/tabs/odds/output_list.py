"""The outputs of an AnyDice program, among which the user picks those to draw."""

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from dicelab.core.text import approximate, displayed
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.widgets.basics import TIGHT, column, described, label

_MOST_ROWS = 8


class OutputList(QWidget):
    """The selected output is drawn in front, and the ticked ones behind it."""

    def __init__(self, rules: RuleList, index: int) -> None:
        super().__init__()
        self._rules, self._index = rules, index
        self._titles: list[str] = []
        self._heading = label(style="muted", wrap=True)
        self._list = described(
            QListWidget(),
            f"Outputs of expression {index + 1}",
            "Select one to give it the bars and the table. Tick those to compare it with",
        )
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.itemChanged.connect(self._take_tick)
        self._list.currentRowChanged.connect(self._bring_forward)
        self._list.pressed.connect(lambda place: self._bring_forward(place.row()))
        self.setLayout(column(self._heading, self._list, spacing=TIGHT))
        self.hide()

    def _take_tick(self, item: QListWidgetItem) -> None:
        sheet, title = self._rules.sheet, self._titles[self._list.row(item)]
        front, ticked = sheet.drawn_outputs(self._index)[0], sheet.ticked_outputs(self._index)
        if title in ticked:
            ticked.remove(title)
            self._rules.draw_outputs(
                self._index, [ticked[0] if ticked and front == title else front, *ticked]
            )
        elif len(ticked) < sheet.most_ticks(self._index):
            self._rules.draw_outputs(self._index, [title, *ticked, title])
        else:
            self._bring_forward(self._list.row(item))
        self.show_outputs()

    def _bring_forward(self, row: int) -> None:
        sheet = self._rules.sheet
        if row >= 0 and [title := self._titles[row]] != sheet.drawn_outputs(self._index)[:1]:
            self._rules.draw_outputs(self._index, [title, *sheet.ticked_outputs(self._index)])
        self._rules.choose(self._index)

    def show_outputs(self) -> None:
        sheet = self._rules.sheet
        answer = sheet.answer_at(self._index)
        # The list keeps its room while an edited program runs.
        self.setEnabled(sheet.is_answered)
        if answer is None or not sheet.is_answered:
            return
        self.setVisible(len(answer.outputs) > 1)
        self._titles, drawn = list(answer.outputs), sheet.drawn_outputs(self._index)
        count, ticked = len(self._titles), sheet.ticked_outputs(self._index)
        left = sheet.most_ticks(self._index) - len(ticked)
        advice = (
            "Tick those to compare."
            if left or count <= sheet.room_for_outputs
            else "Untick one to tick another."
        )
        self._heading.setText(f"{count:,} outputs. {advice if left or ticked else 'Select one to draw.'}")
        with QSignalBlocker(self._list):
            if self._list.count() != count:
                self._list.clear()
                self._list.addItems([""] * count)
            for row, (title, output) in enumerate(answer.outputs.items()):
                item = self._list.item(row)
                text = output.shares.source.expression if output.shares else f"{title} (empty)"
                if output.shares and not self._rules.workbench.hides_answer:
                    text += f"  ·  mean {approximate(output.shares.mean, 4)}"
                item.setText(displayed(text))
                flags = (
                    Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable
                )
                item.setFlags(flags if output.shares else Qt.ItemFlag.NoItemFlags)
                item.setCheckState(Qt.CheckState.Checked if title in ticked else Qt.CheckState.Unchecked)
            if drawn:
                self._list.setCurrentRow(
                    self._titles.index(drawn[0]), QItemSelectionModel.SelectionFlag.ClearAndSelect
                )
            if self._index != sheet.settings.front:
                self._list.clearSelection()
        rows = min(count, _MOST_ROWS)
        self._list.setFixedHeight(rows * self._list.sizeHintForRow(0) + 2 * self._list.frameWidth())
