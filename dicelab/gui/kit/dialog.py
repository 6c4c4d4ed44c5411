"""The dialog edits a kit's style and dice, draws it, and writes its files. The kit comes back next time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QUndoStack
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QGridLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QWidget,
)

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.core.marks import Logo
from dicelab.core.processes import in_process
from dicelab.core.text import abridged, counted, listed
from dicelab.gui.autosave import Autosave
from dicelab.gui.jobs import Job, LatestJob, finishing_with
from dicelab.gui.kit.die_dialog import DieDialog
from dicelab.gui.kit.meshes import KitCheck, KitView, checking
from dicelab.gui.undo import UndoStep, undo_buttons
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    WIDE,
    Notice,
    button,
    card,
    checkbox,
    clear,
    column,
    control_text,
    described,
    drop_down,
    form,
    label,
    menu_button,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.dialogs import ask_for_folder, ask_what_to_open, ask_where_to_save, confirm
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.logo_dialog import ask_for_logo
from dicelab.gui.widgets.making import (
    SIX_AND_NINE,
    FontChoice,
    PrinterChoice,
    ask_for_symbol,
    depth_box,
    size_box,
)
from dicelab.gui.widgets.weight_offers import WeightOffers
from dicelab.gui.workbench import Workbench
from dicelab.shapes.colours import PRESETS
from dicelab.shapes.dice import standard_die
from dicelab.shapes.kits import Kit, rpg_kit
from dicelab.shapes.printing.mesh import PrintableDie, unprinted_weights
from dicelab.store.files import taken_names
from dicelab.store.kept_files import KeptFile, merged_fields, merged_items
from dicelab.store.kit_file import KIT_FILE
from dicelab.store.meshes import MESH_FORMATS, export_kit, kit_paths, save_kit_plate

_OFFERED_DICE = ("d2", "d3", "d4", "d6", "d8", "d10", "d%", "d12", "d20", "d24", "d30", "d60", "d100", "dF")

_EDGES = {
    "": "As each die has them",
    "round=0.05": "Slightly rounded",
    "round=0.12": "Rounded",
    "chamfer=0.08": "Chamfered",
}

_UNPRINTABLE = "It cannot be printed as it is."

_STYLE_WIDTH, _LIST_WIDTH = 290, 230
_LONGEST_NAME = 16


def _merged_kit(before: Kit, after: Kit, stored: Kit) -> Kit:
    style = merged_fields(before.style, after.style, stored.style, [{"font", "font_weight", "kept_font"}])
    if _faces(before) == _faces(after) == _faces(stored):
        # A die that was resized keeps its place, and is not doubled if both windows resized it.
        versions = zip(before.dice, after.dice, stored.dice, strict=True)
        dice = tuple(theirs if mine == earlier else mine for earlier, mine, theirs in versions)
    else:
        dice = merged_items(before.dice, after.dice, stored.dice)[: limits.MAX_KIT_DICE]
    return replace(merged_fields(before, after, stored), style=style, dice=dice or after.dice)


_LAST_KIT = KeptFile[Kit]("last-kit.json", "the last kit", KIT_FILE, _merged_kit)
# A set from the Sets tab has a file of its own, so that a look at one does not replace the maker's kit.
_LAST_SET_KIT = replace(_LAST_KIT, name="last-set-kit.json")


def _faces(kit: Kit) -> list[object]:
    return [(die.name, die.labels) for die in kit.dice]


class _KitDraft(QObject):
    changed = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject, of_set: Kit | None = None) -> None:
        super().__init__(parent)
        self._of_set, self._file = of_set, _LAST_SET_KIT if of_set else _LAST_KIT
        self.kit = of_set or rpg_kit()
        self.history = QUndoStack(self)

    def restore(self) -> None:
        stored, problem = self._file.restore()
        self.kit = stored or self.kit
        self._autosave = Autosave(self, self._file, self.kit, lambda: self.kit)
        self._autosave.warned.connect(self.refused)
        if (wanted := self._of_set) and _faces(wanted) != _faces(self.kit):
            # The last set's logo would cover numbers that this one is played with.
            self.change(dice=wanted.dice, name=wanted.name, logo=None)
        if problem:
            self.refused.emit(problem)
        self.changed.emit()

    def _show(self, kit: Kit) -> None:
        self.kit = kit
        self.changed.emit()
        self.refused.emit("")
        self._autosave.now()

    def take(self, kit: Kit) -> None:
        if kit != self.kit:
            self.history.push(UndoStep("change to the kit", self._show, self.kit, kit))

    def change(self, **fields: Any) -> None:
        try:
            self.take(replace(self.kit, **fields))
        except DiceError as error:
            self.refused.emit(str(error))

    def restyle(self, **fields: Any) -> None:
        self.change(style=replace(self.kit.style, **fields))


class _DiceList(QWidget):
    def __init__(self, workbench: Workbench, draft: _KitDraft) -> None:
        super().__init__()
        self._draft = draft
        self._names: list[str] = []
        self._sizes: list[QDoubleSpinBox] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(TIGHT)
        self._grid.setColumnStretch(0, 1)
        menu = QMenu(self)
        current = control_text(workbench.die.name)
        menu.addAction(f"The current die: {current}", partial(self._add, workbench.die))
        menu.addSeparator()
        for name in _OFFERED_DICE:
            menu.addAction(name, partial(self._add_usual, name))
        self._more = menu_button("Add a die", "A usual one, or the one from Shapes", menu)
        self.setLayout(column((scrolled(column(self._grid, STRETCH), "The kit's dice"), 1), self._more))
        draft.changed.connect(self._show)

    def _add(self, die: Die) -> None:
        self._draft.change(dice=(*self._draft.kit.dice, die))

    def _add_usual(self, name: str) -> None:
        self._add(standard_die(name).named(name))

    def _resize(self, index: int, size: float) -> None:
        dice = self._draft.kit.dice
        self._draft.change(dice=(*dice[:index], dice[index].made(size=size), *dice[index + 1 :]))

    def _remove(self, index: int) -> None:
        dice = self._draft.kit.dice
        self._more.setFocus()
        self._draft.change(dice=dice[:index] + dice[index + 1 :])

    def _build(self) -> None:
        clear(self._grid)
        self._sizes = []
        for index, name in enumerate(self._names):
            size = size_box(f"Size of {name}", "Its height at rest")
            size.valueChanged.connect(partial(self._resize, index))
            remove = described(
                button("×", "", partial(self._remove, index), "quiet"), f"Remove {name}", "Remove it"
            )
            remove.setAutoDefault(False)
            for across, part in enumerate((shrinkable(label(name)), size, remove)):
                self._grid.addWidget(part, index, across)
            self._sizes.append(size)

    def _show(self) -> None:
        dice = self._draft.kit.dice
        if (names := [die.name for die in dice]) != self._names:
            self._names = names
            self._build()
        for box, die in zip(self._sizes, dice, strict=True):
            with QSignalBlocker(box):
                box.setValue(die.making.size)


def _select(box: QComboBox, data: str, text: str) -> None:
    """Select the entry with this data.

    It is added if need be, as a file may hold a choice that the list lacks.
    """
    if box.findData(data) < 0:
        box.addItem(text, data)
    box.setCurrentIndex(box.findData(data))


class _StyleForm(QWidget):
    def __init__(self, workbench: Workbench, draft: _KitDraft) -> None:
        super().__init__()
        self._workbench, self._draft = workbench, draft
        self._font = FontChoice(workbench)
        self._font.changed.connect(lambda style: draft.change(style=style))
        menu = QMenu(self)
        menu.addAction("An SVG, PNG or JPEG &file…", self._choose_logo)
        menu.addAction("A &symbol…", self._choose_symbol)
        menu.addAction("&None", partial(draft.change, logo=None))
        self._logo = shrinkable(
            menu_button("Logo", "A drawing or a symbol in place of the highest number", menu)
        )
        self._on_all = checkbox("On all", "On every die, and not only on the one with the most faces")
        self._on_all.clicked.connect(lambda is_on: draft.change(is_logo_on_all=is_on))
        self._signs = shrinkable(drop_down("6 and 9", "How they are told apart", SIX_AND_NINE))
        self._signs.activated.connect(lambda: draft.restyle(six_nine=self._signs.currentData()))
        self._edges = shrinkable(drop_down("Edges", "For all the dice", _EDGES))
        self._edges.activated.connect(lambda: draft.change(edges=self._edges.currentData()))
        presets = {f"{body}/{ink}": name for name, (body, ink) in PRESETS.items()}
        self._colour = shrinkable(
            drop_down("Colour", "Of the bodies and the marks", {"/": "Each its own", **presets})
        )
        self._colour.activated.connect(self._take_colour)
        self._depth = depth_box()
        self._depth.valueChanged.connect(lambda depth: draft.restyle(depth=depth or None))
        fields = form(self._signs, self._edges, self._colour, self._depth)
        fields.insertRow(0, label("Font"), self._font)
        fields.insertRow(1, label("Logo"), row((self._logo, 1), self._on_all))
        self.setLayout(fields)
        draft.changed.connect(self._show)

    def _show(self) -> None:
        kit, style = self._draft.kit, self._draft.kit.style
        self._font.show_making(style)
        name = kit.logo.name if isinstance(kit.logo, Logo) else kit.logo
        self._logo.setText(control_text(name or "None"))
        self._on_all.setChecked(kit.is_logo_on_all)
        self._on_all.setEnabled(bool(kit.logo))
        _select(self._signs, style.six_nine, "")
        _select(self._edges, kit.edges, kit.edges)
        _select(self._colour, f"{style.body or ''}/{style.ink or ''}", "From the file")
        with QSignalBlocker(self._depth):
            self._depth.setValue(style.depth or 0)

    def _take_colour(self) -> None:
        body, ink = self._colour.currentData().split("/")
        self._draft.restyle(body=body or None, ink=ink or None)

    def _choose_symbol(self) -> None:
        if symbol := ask_for_symbol(self, self._workbench):
            self._draft.change(logo=symbol)

    def _choose_logo(self) -> None:
        if logo := ask_for_logo(self, self._workbench):
            self._draft.change(logo=logo)


class KitDialog(QDialog):
    def __init__(self, parent: QWidget, workbench: Workbench, kit: Kit | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("A whole set")
        self._workbench, self._draft = workbench, _KitDraft(self, kit)
        self._name = described(
            QLineEdit(maxLength=limits.MAX_NAME_LENGTH), "Kit's name", "Its files are named after it"
        )
        self._name.editingFinished.connect(lambda: self._draft.change(name=self._name.text().strip()))
        self._printer, self._view = PrinterChoice(workbench), KitView(workbench)
        self._edit = button("Edit…", "Change the shape and the marks of the chosen die", self._edit_die)
        self._view.opened.connect(self._edit.click)
        self._view.chosen_changed.connect(self._name_chosen)
        hint = shrinkable(label("Click a die, and drag to turn it.", "muted"))
        self._report = described(label(wrap=True), "Kit check", "")
        self._warning, self._notice = Notice(), Notice()
        self._offers = WeightOffers(workbench)
        self._offers.leaving.connect(self.accept)
        self._offers.dropped.connect(self._drop_weights)
        style = card(self._name, _StyleForm(workbench, self._draft), self._printer, STRETCH)
        dice = card(_DiceList(workbench, self._draft))
        for side, width in ((style, _STYLE_WIDTH), (dice, _LIST_WIDTH)):
            side.setFixedWidth(round(width * workbench.control_scale))
        picture = FigureCard(
            "The set",
            self._view,
            below=(row((hint, 1), self._edit), self._report, self._warning, self._offers),
        )
        parts = row(style, (picture, 1), dice, spacing=WIDE)
        self.setLayout(column((parts, 1), self._notice, self._buttons(), spacing=WIDE, margin=WIDE))
        for pressed in self.findChildren(QPushButton):
            # Enter finishes a number, and must press nothing.
            pressed.setAutoDefault(False)
        self.resize(1060, 660)

        self._known: dict[object, PrintableDie | str] = {}
        self._made: list[PrintableDie] | None = None
        self._is_save_current = False
        self._check, self._saving = LatestJob(self), Job(self)
        self._check.waiting.connect(self._show_waiting)
        self._check.answered.connect(self._show_check)
        self._check.refused.connect(self._show_refusal)
        self._saving.progressed.connect(self._show_saved)
        self._saving.refused.connect(lambda cause: self._say("Nothing was saved.", cause, True))
        self._printer.changed.connect(self._show)
        self._draft.changed.connect(self._show)
        self._draft.refused.connect(self._notice.say)
        self._draft.restore()

    def _buttons(self) -> QWidget:
        draft, files, exports = self._draft, QMenu(self), QMenu(self)
        files.addAction("&Open a kit…", self._open)
        files.addAction("&Save this kit…", self._save)
        files.addAction("Start from the seven &RPG dice", lambda: draft.take(rpg_kit()))
        exports.addAction("One &plate, as 3MF…", self._export_plate)
        self._formats = {
            ending: exports.addAction(
                f"A folder of {ending.upper()} files…", partial(self._export_folder, ending)
            )
            for ending in MESH_FORMATS
        }
        self._export = menu_button("Save meshes", "Save the meshes for a slicer", exports)
        self._export.setProperty("primary", True)
        undo, redo = undo_buttons(
            draft.history, "Take back the last change to the kit", "Make that change again"
        )
        QShortcut(QKeySequence.StandardKey.Undo, self, undo.click)
        QShortcut(QKeySequence.StandardKey.Redo, self, redo.click)
        close = button("Close", "The kit comes back next time", self.accept)
        kit = menu_button("Kit", "Open or save a kit, or start again", files)
        holder = QWidget()
        holder.setLayout(row(kit, undo, redo, STRETCH, self._export, close))
        return holder

    def _show(self) -> None:
        kit, printing = self._draft.kit, self._printer.printing
        if self._name.text().strip() != kit.name:
            self._name.setText(kit.name)
        for ending, action in self._formats.items():
            action.setVisible(ending == "3mf" or not printing.inlay)
        weighted = next(filter(unprinted_weights, kit.dice), kit.dice[0])
        styled = replace(weighted, making=replace(kit.style, size=weighted.making.size))
        self._offers.offer(styled, unprinted_weights(weighted))
        self._check.request((kit, printing), checking(kit, printing, self._known))

    def _name_chosen(self) -> None:
        name = self._draft.kit.dice[self._view.chosen].name
        self._edit.setText(f"Edit {control_text(abridged(name, _LONGEST_NAME))}…")
        self._edit.setAccessibleName(f"Edit {name}")
        self._edit.setEnabled(True)

    def _edit_die(self) -> None:
        dialog = DieDialog(self, self._workbench, self._draft.kit, self._view.chosen)
        if dialog.exec():
            self._draft.take(dialog.kit)
        dialog.deleteLater()
        self._view.setFocus()

    def _drop_weights(self) -> None:
        dice = self._draft.kit.dice
        self._draft.change(dice=tuple(die.made_fair() if unprinted_weights(die) else die for die in dice))

    def _say(self, report: str, warning: str, can_export: bool) -> None:
        self._report.setText(report)
        self._warning.say(warning)
        self._export.setEnabled(can_export and self._offers.isHidden())

    def _show_waiting(self) -> None:
        self._made, self._is_save_current = None, False
        self._edit.setEnabled(False)
        self._view.say("Building the meshes…", keeps_picture=True)
        self._say("Checking…", "", True)

    def _show_refusal(self, cause: str) -> None:
        self._view.say(_UNPRINTABLE)
        self._say(_UNPRINTABLE, cause, False)

    def _show_check(self, check: KitCheck) -> None:
        self._view.show_kit(check.picture)
        self._made = check.made
        if check.cause:
            self._say(_UNPRINTABLE, check.cause, False)
        elif check.made:
            self._show_verdict(check.warnings)

    def _show_verdict(self, warnings: str) -> None:
        dice = counted(len(self._draft.kit.dice), "die", "dice")
        verdict = "checked, with a warning" if warnings else "checked to be watertight"
        verdict = verdict if self._offers.isHidden() else "checked, but for the weights"
        # A save can overtake the check, and its report is then the one to keep.
        self._say(self._report.text() if self._is_save_current else f"{dice}, {verdict}.", warnings, True)

    def _open(self) -> None:
        if path := ask_what_to_open(self, self._workbench, "Open a kit", "Kits (*.json)"):
            with self._notice.catching():
                self._draft.take(KIT_FILE.read(path))

    def _save(self) -> None:
        kit = self._draft.kit
        if path := ask_where_to_save(self, self._workbench, "Save the kit", kit.name, {"json": "Kits"}):
            with self._notice.catching():
                KIT_FILE.write(kit, path)
                self._report.setText(f"Saved {path.name} in {path.parent}.")

    def _write(self, work: Callable[[], object], place: Path, done: str) -> None:
        self._is_save_current = True
        self._report.setText("Saving…")
        self._saving.start(finishing_with((place, done), in_process(work)))

    def _show_saved(self, saved: tuple[Path, str]) -> None:
        place, done = saved
        if self._is_save_current:
            self._report.setText(done)
        else:
            self._workbench.saved.emit(place)

    def _export_plate(self) -> None:
        kit = self._draft.kit
        if path := ask_where_to_save(self, self._workbench, "Save the plate", kit.name, {"3mf": "3MF plate"}):
            work = partial(save_kit_plate, kit, path, self._printer.printing, self._made)
            self._write(work, path, f"Saved {path.name} in {path.parent}.")

    def _export_folder(self, ending: str) -> None:
        kit = self._draft.kit
        if not (folder := ask_for_folder(self, self._workbench, "Export the meshes into")):
            return
        taken = taken_names(kit_paths(kit, folder, ending))
        if not taken or confirm(self, f"Replace {listed(taken)} in {folder}?", "Replace"):
            work = partial(
                export_kit, kit, folder, ending, self._printer.printing, replace=bool(taken), made=self._made
            )
            self._write(work, folder, f"Saved {counted(len(kit.dice), 'file')} in {folder}.")

    def done(self, result: int) -> None:
        """An export that has begun is finished first, so that a failure is seen."""
        if self._saving.is_running:
            self._notice.say("It is still being saved.")
            return
        self._check.stop()
        super().done(result)
