"""The outputs of an AnyDice program, among which the user picks those to draw."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from dicelab.core.text import displayed
from dicelab.gui.tabs.odds.rule_list import RuleList
from dicelab.gui.widgets.basics import TIGHT, column, described, label

_MOST_ROWS = 6


class OutputList(QWidget):
    """A tick draws an output. The selected one is in front, if it is drawn."""

    def __init__(self, rules: RuleList, index: int) -> None:
        super().__init__()
        self._rules, self._index = rules, index
        self._titles: list[str] = []
        self._heading = label(style="muted", wrap=True)
        self._list = described(
            QListWidget(),
            f"Outputs of expression {index + 1}",
            "Tick those to draw. Select one to give it the bars and the table",
        )
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.itemChanged.connect(self._take_tick)
        self._list.currentRowChanged.connect(self._bring_forward)
        self._list.clicked.connect(lambda place: self._bring_forward(place.row()))
        self.setLayout(column(self._heading, self._list, spacing=TIGHT))
        self.hide()

    def _draw(self, first: list[str], without: str) -> None:
        sheet = self._rules.sheet
        rest = [title for title in sheet.drawn_outputs(self._index) if title != without]
        if titles := (first + rest)[: sheet.room_for_outputs]:
            self._rules.draw_outputs(self._index, titles)
        # The last tick cannot be taken away.
        self.show_outputs()

    def _take_tick(self, item: QListWidgetItem) -> None:
        title = self._titles[self._list.row(item)]
        with QSignalBlocker(self._list):
            self._list.setCurrentItem(item)
        self._draw([title] if item.checkState() == Qt.CheckState.Checked else [], without=title)

    def _bring_forward(self, row: int) -> None:
        if row >= 0 and (title := self._titles[row]) in self._rules.sheet.drawn_outputs(self._index)[1:]:
            self._draw([title], without=title)

    def show_outputs(self) -> None:
        sheet = self._rules.sheet
        answer = sheet.answer_at(self._index)
        # The list keeps its room while an edited program runs.
        self.setEnabled(sheet.is_answered)
        if answer is None or not sheet.is_answered:
            return
        self.setVisible(len(answer.outputs) > 1)
        self._titles, drawn = list(answer.outputs), sheet.drawn_outputs(self._index)
        count, room = len(self._titles), sheet.room_for_outputs
        self._heading.setText(
            f"{count:,} outputs. Tick {f'up to {room}' if count > room else 'those'} to draw."
        )
        with QSignalBlocker(self._list):
            if self._list.count() != count:
                self._list.clear()
                self._list.addItems([""] * count)
            for row, (title, output) in enumerate(answer.outputs.items()):
                item = self._list.item(row)
                item.setText(
                    displayed(output.shares.source.expression if output.shares else f"{title} (empty)")
                )
                flags = (
                    Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable
                )
                item.setFlags(flags if output.shares else Qt.ItemFlag.NoItemFlags)
                item.setCheckState(Qt.CheckState.Checked if title in drawn else Qt.CheckState.Unchecked)
                font = item.font()
                font.setBold([title] == drawn[:1])
                item.setFont(font)
            if drawn and self._list.currentRow() < 0:
                self._list.setCurrentRow(self._titles.index(drawn[0]))
        rows = min(count, _MOST_ROWS)
        self._list.setFixedHeight(rows * max(self._list.sizeHintForRow(0), 0) + 2 * self._list.frameWidth())
