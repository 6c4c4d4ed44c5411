"""The dialog reads a file or a pasted text into the logbook, as one die or as several."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtWidgets import QComboBox, QWidget

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.text import counted, displayed
from dicelab.fairness.answer import Answer
from dicelab.fairness.luck import LuckTable
from dicelab.fairness.verdict import judge
from dicelab.figures.luck import LuckPicture
from dicelab.gui.tabs.test.all_dice_page import LuckView
from dicelab.gui.tabs.test.die_picker import name_box
from dicelab.gui.tabs.test.open_logbook import OpenLogbook
from dicelab.gui.widgets.answers import AnswerLabel, RevealBar
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    choice_of,
    column,
    described,
    follow_layout_with_tab_key,
    label,
    panel,
    row,
    shrinkable,
)
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.reading_dialog import ReadingDialog
from dicelab.gui.workbench import Workbench
from dicelab.importing.deliveries import (
    Delivery,
    deliver,
    delivery_to,
    fitted_to,
    planned,
    sign_of_another_die,
)
from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import ALL_COLUMNS, Choices, Imported, SeveralDiceError
from dicelab.importing.tabletop.log import TabletopLog
from dicelab.store.logbook.book import Logbook
from dicelab.store.logbook.entries import Log, in_own_numbers

_HEADINGS = ("Die", "Rolls", "Answer", "New rolls")
# More dice than these take seconds to add, and bury the user's own in the logbook.
_MOST_APART = 150
_APART = "Each player apart"
_LOG_SIZE = (1100, 640)
_VIEWS = {"Luck": "Who rolled worst and best", "Dice to add": "The answer for each die, and what is new"}
_PROGRAMS = ("Roll20", "Foundry", "Avrae")


class _Several(NamedTuple):
    deliveries: Sequence[Delivery]
    rows: Sequence[Sequence[str]]
    luck: LuckTable | None


class _Kind(NamedTuple):
    holds_several: bool
    suits_die_in_hand: bool


class _LuckPanel(QWidget):
    """The panel shows a log's table of luck under its headline."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._headline = AnswerLabel(workbench, style="finding")
        self._headline.setAccessibleName("Who is the unluckiest")
        self._caption, self._view = label(style="muted", wrap=True), LuckView(workbench)
        self._card = FigureCard("Luck", self._view, scrolls=True, below=(self._caption,))
        self.setLayout(column(self._headline, (self._card, 1), spacing=TIGHT))

    def show_luck(self, luck: LuckTable) -> None:
        self._headline.ask(LuckPicture(luck, is_question=True).title)
        self._headline.setText(displayed(luck.headline))
        self._caption.setText(luck.caption)
        self._view.show_luck(self._card, luck)


def _kind_of(reader: RollReader, in_hand: Log | None) -> _Kind:
    holds_several = reader.holds_several()
    # Only a chat's rolls have keys, and a file's rolls are not those of a tabletop's die.
    if holds_several or in_hand is None or any(entry.roll_keys for entry in in_hand.counted):
        return _Kind(holds_several, False)
    return _Kind(False, not reader.rules_out(in_hand.record.die))


def _goes_by_player(log: TabletopLog, prefix: str) -> bool:
    """Return whether the log is a group's, and was not added pooled before."""
    is_pooled = any(Logbook().find(f"{prefix} d{size}") for size in log.sizes())
    return len(log.players) > 1 and log.personal_dice <= _MOST_APART and not is_pooled


def _evidence_against(log: Log) -> float:
    return judge(log.record.counts, die=log.record.die).log_evidence


def _one_or_several(
    reader: RollReader, choices: Choices, prefix: str, source: str, tolerance: float
) -> Imported | _Several:
    if reader.log is None:
        try:
            return reader.read(choices)
        except SeveralDiceError:
            pass
    dice, rows = reader.read_all(choices), []
    deliveries = planned(Logbook(), prefix, dice, source)
    for name, one, new, repeat in deliveries:
        judged = in_own_numbers(one.record).judged(tolerance, among=max(one.among, len(dice)))
        gain = f"{new:,}" if repeat is None else "Some" if repeat.rest is None else f"{repeat.rest.n:,}"
        rows.append((name, f"{judged.n:,}", Answer(judged).headline, gain))
    return _Several(deliveries, rows, reader.luck(choices, tolerance) if reader.log else None)


class ImportDialog(ReadingDialog):
    """Once the dialog is accepted, `added` are the dice that gained rolls."""

    takes_several = True

    def __init__(
        self, parent: QWidget, workbench: Workbench, logbook: OpenLogbook, source: Path | str
    ) -> None:
        super().__init__(parent, workbench, source, "Add")
        path = source if isinstance(source, Path) else None
        self._logbook, self._log, self._source = logbook, logbook.log, path.name if path else "pasted"
        self._several: _Several | None = None
        self._is_known = self._again = self._only_new = False
        self.added: list[Log] = []
        self._target = shrinkable(described(QComboBox(), "Add to", "The die in hand, or new ones"))
        self._target.addItems([*([displayed(logbook.log.name)] if logbook.log else []), "A new die"])
        self._target.activated.connect(self._take_target)
        self._name = name_box(path.stem[: limits.MAX_NAME_LENGTH] if path else "")
        self._name.textEdited.connect(self._take_name)
        for position, control in enumerate((self._target, self._name)):
            self._fields.insertRow(position, control.accessibleName(), control)
        self._luck, self._view_choice = _LuckPanel(workbench), choice_of(self, _VIEWS, self._show_view)
        self._views = panel(row(*self._view_choice.buttons(), STRETCH, RevealBar(workbench), spacing=0))
        self._previews.insertWidget(0, self._views)
        self._previews.addWidget(self._luck, 1)
        for part in (self._views, self._luck):
            part.hide()
        self._player.activated.connect(lambda: self._view_choice.button(1).setChecked(True))
        follow_layout_with_tab_key(self)
        self.read()

    def _show_view(self) -> None:
        found = self._several
        has_luck = bool(found and found.luck)
        shows_luck = has_luck and self._view_choice.checkedId() == 0
        self._views.setVisible(has_luck)
        self._luck.setVisible(shows_luck)
        self._table.setVisible(found is not None and not shows_luck)

    def _show_account(self, account: str, doubt: str, notes: Iterable[str] = ()) -> None:
        super()._show_account(account, doubt, notes)
        for part in (self._views, self._luck):
            part.hide()

    @property
    def _known_log(self) -> Log | None:
        return self._log if self._target.currentIndex() == 0 else None

    def _take_target(self) -> None:
        if self._known_log and self._player.currentText() == _APART:
            self._player.setCurrentIndex(0)
        self.read()

    def _take_name(self, name: str) -> None:
        if self._several:
            self.read()
        else:
            self._die.follow_name(name)

    def known_die(self) -> Die | None:
        return self._known_log.record.die if self._known_log else None

    def read(self) -> None:
        self._fields.setRowVisible(self._name, self._known_log is None)
        super().read()

    def work(self, choices: Choices) -> Callable[[], object]:
        if not self._is_known:
            return partial(_kind_of, self._reader, self._log)
        if log := self._known_log:
            return lambda: delivery_to(log, self._reader.read(choices), self._source)
        prefix, tolerance = self._name.text(), self._logbook.tolerance
        return partial(_one_or_several, self._reader, choices, prefix, self._source, tolerance)

    def _take_kind(self, kind: _Kind) -> None:
        """Choose where the rolls go. Several dice, or a chat's, are seldom meant for the die in hand."""
        self._is_known = True
        if not kind.suits_die_in_hand:
            self._target.setCurrentIndex(self._target.count() - 1)
        if kind.holds_several and self._reader.columns and self._column.findData(ALL_COLUMNS) < 0:
            # Ahead of the names, of which a class has more than the list shows.
            self._column.addItem("All, pooled", ALL_COLUMNS)
        if log := self._reader.log:
            # A longer copy may have another file's name, and must still find the same dice.
            self._name.setText(next((name for name in _PROGRAMS if name in log.program), "Chat"))
            self.resize(*_LOG_SIZE)
            if _goes_by_player(log, self._name.text()):
                self._player.setCurrentText(_APART)
        self.read()

    def take(self, found: Any) -> None:
        self._several = found if isinstance(found, _Several) else None
        if isinstance(found, _Kind):
            self._take_kind(found)
            return
        if self._several:
            self._show_several(self._several)
        elif isinstance(found, Delivery):
            self._show_delivery(found)
        else:
            self._show_one(fitted_to(None, found))
        if (log := self._known_log) is None:
            self._target.setItemText(
                self._target.count() - 1, "Dice of their own" if self._several else "A new die"
            )
        elif log.record.n:
            # Rolls of another die would spoil this one's answer.
            mixing = (
                f"They will join the {counted(log.record.n, 'roll')} of {displayed(log.name)}. "
                "If they are another die's, change “Add to”."
            )
            self._notes.setText(f"{mixing}\n{self._notes.text()}".strip())

    def _show_one(self, imported: Imported) -> None:
        super().take(replace(imported, record=in_own_numbers(imported.record)))
        self.imported = imported

    def _show_delivery(self, delivery: Delivery) -> None:
        self._show_one(delivery.imported)
        record, log = delivery.imported.record, self._known_log
        if delivery.repeat:
            self._ask_about_repeats([delivery])
        elif delivery.new < record.n:
            self._doubt.say(
                f"This die has some of them already, so only {counted(delivery.new, 'roll')} will be added."
            )
        elif log and (sign := sign_of_another_die(log, record)):
            self.ask(sign, {"Make them a new die": self._make_a_new_die, "Add them to this die": self._try})

    def _make_a_new_die(self) -> None:
        self._target.setCurrentIndex(self._target.count() - 1)
        self.read()

    def _show_several(self, found: _Several) -> None:
        dice, log = [one.imported for one in found.deliveries], self._reader.log
        rolls = sum(one.record.n for one in dice)
        whose = f"from {log.program}" if log else f"of {counted(len(dice), 'die', 'dice')}"
        has_new = any(one.new for one in found.deliveries)
        doubt = "" if has_new else "The logbook has all of these rolls already."
        notes = (note for one in dice for note in one.notes)
        self._show_account(f"Read {counted(rolls, 'roll')} {whose}.", doubt, notes)
        self._table.show_rows(_HEADINGS, found.rows, wide=[0])
        if found.luck:
            self._luck.show_luck(found.luck)
        self._show_view()
        self.confirm.setEnabled(has_new)
        self._ask_about_repeats(found.deliveries)

    def _ask_about_repeats(self, deliveries: Sequence[Delivery]) -> None:
        if not (repeats := [one.repeat for one in deliveries if one.repeat]):
            return
        question, answers = repeats[0].cause, {}
        if repeats[1:]:
            question += f" Rolls of {counted(len(repeats) - 1, 'other die', 'other dice')} are known too."
        rests = [repeat.rest.n for repeat in repeats if repeat.rest is not None]
        if len(rests) < len(repeats):
            question += " If these replace an earlier batch, first remove that under “All rolls”."
        elif new := sum(rests) + sum(one.new for one in deliveries if not one.repeat):
            answers[f"Add only the {counted(new, 'new roll')}"] = partial(self._answer, again=False)
        everything = sum(one.new for one in deliveries)
        answers[f"Add all {everything:,} as further rolls"] = partial(self._answer, again=True)
        self.ask(question, answers)

    def _answer(self, again: bool) -> None:
        self._again, self._only_new = again, not again
        self._try()
        self._again = self._only_new = False

    def add(self) -> None:
        book, imported, source = self._logbook.file, self.imported, self._source
        if imported and (log := self._known_log):
            keys, record = imported.keys, imported.record
            self.added = [
                book.add(log, record, source, again=self._again, only_new=self._only_new)
                if keys is None
                else book.add_new(log, record, keys, source, again=self._again)
            ]
        elif imported:
            die = imported.record.die.named(self._name.text())
            self.added = [book.create(die, imported.record, source)]
        elif self._several:
            dice = [one.imported for one in self._several.deliveries]
            if luck := self._several.luck:
                # The die that is written last is in hand at the next start, and brings its table of luck.
                unluckiest = f"d{luck.sides}, {luck.players[0].name}"
                dice.sort(key=lambda one: (one.record.die.sides == luck.sides, one.name == unluckiest))
            deliveries = planned(book, self._name.text(), dice, source)
            logs = deliver(book, deliveries, source, self._again, self._only_new)
            self.added = [log for log, gain in logs if gain]
        self._logbook.undone = []
        if self.added:
            has_luck = self._several and self._several.luck
            self._logbook.hold(self.added[-1] if has_luck else max(self.added, key=_evidence_against))
            self._logbook.catch_up()
