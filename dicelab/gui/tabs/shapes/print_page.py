"""The page sets the current die's size, depth and font, shows its mesh, and saves that or a paper net."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from dicelab.core.die import Die, Making
from dicelab.core.processes import in_process
from dicelab.figures.export import save_figure
from dicelab.figures.making import NetSheet, on_the_bed
from dicelab.figures.page import SQUARE_PAGE
from dicelab.gui.jobs import Job, LatestJob, finishing_with
from dicelab.gui.kit import open_kit
from dicelab.gui.tabs.shapes.view_controls import ColourMenu
from dicelab.gui.widgets.basics import (
    STRETCH,
    WIDE,
    Notice,
    button,
    cancel_button,
    checkbox,
    column,
    described,
    form,
    label,
    menu_button,
    panel,
    row,
    scrolled,
)
from dicelab.gui.widgets.dialogs import ask_where_to_save
from dicelab.gui.widgets.die_view import reset_button
from dicelab.gui.widgets.export_dialog import FORMATS, Preview
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.making import FontChoice, PrinterChoice, depth_box, size_box
from dicelab.gui.widgets.mesh_view import MeshView
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.weight_offers import WeightOffers
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import renamed_if_untrue
from dicelab.shapes.dice import shape_of
from dicelab.shapes.loading import checked_load
from dicelab.shapes.printing.assembly import MeshReport, mesh_key, mesh_report
from dicelab.shapes.printing.mesh import PrintableDie, Printing, unprinted_weights
from dicelab.shapes.printing.net import PAPERS, Net, die_net
from dicelab.store.meshes import MESH_FORMATS, save_mesh

_PREVIEW_SIZE = QSize(410, 560)
_CONTROLS_WIDTH = 260
_KIT_TOOLTIP = "Make a d4 to a d20, or any other dice, in one style and one export"


class _NetDialog(QDialog):
    def __init__(self, parent: QWidget, workbench: Workbench) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paper net")
        self._workbench = workbench
        self._sheet: NetSheet | None = None
        self._paper = described(QComboBox(), "Paper", "The size of the sheet")
        for paper in PAPERS:
            self._paper.addItem(paper.capitalize(), paper)
        self._size = size_box("Size", "The height of the folded die")
        self._size.setValue(workbench.die.making.size)
        self._fill = checkbox("As large as the paper allows", "Large nets are easier to fold")
        self._fill.setChecked(True)
        self._notice, self._preview, self._outcome = Notice(), Preview(_PREVIEW_SIZE), label(wrap=True)
        saving = "Print it fair…" if workbench.die.load else "Save…"
        self._save = button(saving, "Save the sheet as PDF, SVG or PNG", self._write, "primary")
        self._job = LatestJob(self)
        self._job.answered.connect(self._show)
        self._job.refused.connect(self._refuse)
        buttons = row(STRETCH, self._save, cancel_button("Close without saving", self.reject))
        controls = panel(
            column(form(self._paper, self._size), self._fill, self._outcome, self._notice, STRETCH, buttons)
        )
        controls.setFixedWidth(_CONTROLS_WIDTH)
        self.setLayout(row(controls, self._preview, spacing=WIDE, margin=WIDE))
        self._save.setDefault(True)
        for changed in (self._paper.currentIndexChanged, self._size.valueChanged, self._fill.toggled):
            changed.connect(self._unfold)
        self._job.waiting.connect(self._wait)
        self.finished.connect(self._job.stop)
        self._unfold()

    def _unfold(self) -> None:
        size, paper, fill = key = self._size.value(), self._paper.currentData(), self._fill.isChecked()
        self._size.setEnabled(not fill)
        self._job.request(key, in_process(partial(die_net, self._workbench.die.made(size=size), paper, fill)))

    def _wait(self) -> None:
        self._save.setEnabled(False)
        self._notice.say()
        self._outcome.setText("Unfolding…")

    def _show(self, net: Net) -> None:
        self._sheet = NetSheet(net)
        self._preview.show_page(self._sheet, self._sheet.page)
        self._outcome.setText(f"Folds into a die {net.size:g} mm high, with {len(net.tabs)} tabs to glue.")
        self._notice.say(net.unprinted)
        self._save.setEnabled(True)

    def _refuse(self, cause: str) -> None:
        self._outcome.clear()
        self._preview.clear()
        self._notice.say(cause)

    def _write(self) -> None:
        formats = {ending: FORMATS[ending] for ending in ("pdf", "svg", "png")}
        path = ask_where_to_save(
            self, self._workbench, "Save the net", f"{self._workbench.die.name} net", formats
        )
        if path and self._sheet:
            with self._notice.catching():
                save_figure(self._sheet, path, self._sheet.page)
                self._workbench.saved.emit(path)
                self.accept()


class PrintPage(TabPage):
    """The page brings a `card` and a finding, which the tab shows in place of the die's own."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, workbench.die_edited)
        self.setProperty("help", "making")
        self._size = size_box("Size", "The height of the die at rest, or the width of a disc")
        self._size.valueChanged.connect(lambda size: self._change("size", size))
        self._depth = depth_box()
        self._depth.valueChanged.connect(lambda depth: self._change("depth", depth or None))
        self._font = FontChoice(workbench)
        self._font.changed.connect(self._choose_font)
        self._printer = PrinterChoice(workbench)
        self._printer.changed.connect(self.refresh)

        self._notice, self._saved = Notice(), label(style="muted", wrap=True)
        self._check, self._saving = LatestJob(self), Job(self)
        self._check.answered.connect(self._show_report)
        self._check.refused.connect(self._show_refusal)
        self._check.waiting.connect(self._show_waiting)
        self._saving.refused.connect(self._show_failure)
        self._saving.progressed.connect(self._show_saved)
        self._made: PrintableDie | None = None
        self._choices: tuple[Die, Printing] | None = None
        self._is_save_current = False
        self._save = button(
            "Save mesh…", "Save the die as STL, 3MF or OBJ, in millimetres", self._save_mesh, "primary"
        )
        self._net = button("Paper net…", "Save a net to cut out, fold and glue", self._open_net)
        self._offers = WeightOffers(workbench)
        self._offers.dropped.connect(self._drop_weights)
        fields = form(self._size, self._depth)
        fields.addRow(label("Font"), self._font)
        parts = column(
            self._offers,
            fields,
            self._printer,
            row((self._save, 1), (self._net, 1)),
            button("Whole set…", _KIT_TOOLTIP, partial(open_kit, self, workbench)),
            self._notice,
            self._saved,
            STRETCH,
        )
        self.arrange(scrolled(parts, "Printing"))

        self._view = MeshView(workbench, "Mesh in 3D")
        colour = menu_button("Colour", "The colours of the body and any inlay", ColourMenu(self, workbench))
        options = row(colour, STRETCH, reset_button(self._view))
        self.card = FigureCard("On the printer's bed", self._view, page=SQUARE_PAGE, below=(options,))

    def refresh(self) -> None:
        # An enlarged card is seen without the page.
        if self.isVisible() or self.card.isVisible():
            self.show_now()

    def _change(self, name: str, value: Any) -> None:
        die = self.workbench.die
        with self._notice.catching():
            changed = replace(die, making=replace(die.making, **{name: value}))
            if die.load:
                # The ball's depth, and any odds that were saved with it, were found for the old measures.
                changed = checked_load(changed.with_load(replace(die.load, depth=None)))
            self.workbench.edit_die(die, changed, f"change of {name}", (self, name))
        self.refresh()

    def _choose_font(self, making: Making) -> None:
        die = self.workbench.die
        gesture = (self, "weight") if making.font == die.making.font else None
        self.workbench.edit_die(die, replace(die, making=making), "change of font", gesture)

    def _drop_weights(self) -> None:
        # The weighted die is put aside, and so stays among the recent ones.
        self.workbench.choose_die(renamed_if_untrue(self.workbench.die.made_fair()))
        self._save.setFocus()

    def show_now(self) -> None:
        die = self.workbench.die
        making, printing = die.making, self._printer.printing
        with QSignalBlocker(self._size), QSignalBlocker(self._depth):
            self._size.setValue(making.size)
            self._depth.setValue(making.depth or 0)
        self._depth.setEnabled(printing.engrave)
        self._font.show_making(making)
        self._offers.offer(die, unprinted := unprinted_weights(die))
        self._net.setEnabled(shape_of(die).sharp.body.is_polyhedral and not unprinted)
        self._check.request(mesh_key(die, printing), in_process(partial(mesh_report, die, printing)))
        if (choices := (die.without_body_odds(), printing)) != self._choices:
            self._choices, self._is_save_current = choices, False
            self._saved.clear()
            self._notice.say()
            self._show_mesh()

    def _show_mesh(self) -> None:
        if self._made and self._choices:
            picture = on_the_bed(self._choices[0], self._made)
            if seen := self._view.picture:
                picture = replace(picture, rotation=seen.rotation, zoom=seen.zoom)
            self._view.show_picture(picture)

    def _show_waiting(self) -> None:
        self._made = None
        self.say("Checking…")
        self._view.say("Building the mesh…", keeps_picture=True)
        self._save.setEnabled(self._offers.isHidden())

    def _show_report(self, report: MeshReport) -> None:
        self._made = report.made
        self.say(report.verdict, report.advice)
        self._show_mesh()

    def _show_refusal(self, cause: str) -> None:
        self.say("This die cannot be printed as it is.", cause)
        self._view.say("There is no mesh to show.")
        self._save.setEnabled(False)

    def _show_saved(self, path: Path) -> None:
        if self._is_save_current:
            self._saved.setText(f"Saved {path.name} in {path.parent}.")
        else:
            self.workbench.saved.emit(path)

    def _show_failure(self, cause: str) -> None:
        self._saved.clear()
        self._notice.say(f"Nothing was saved. {cause}")

    def _save_mesh(self) -> None:
        for box in (self._size, self._depth):
            box.interpretText()
        die, printing = self.workbench.die, self._printer.printing
        formats = {
            ending: f"{ending.upper()} mesh" for ending in (["3mf"] if printing.inlay else MESH_FORMATS)
        }
        if path := ask_where_to_save(self, self.workbench, "Save the mesh", die.name, formats):
            work = partial(save_mesh, die, path, printing, self._made)
            self._is_save_current = True
            self._notice.say()
            self._saved.setText("Saving…")
            self._saving.start(finishing_with(path, in_process(work)))

    def _open_net(self) -> None:
        dialog = _NetDialog(self, self.workbench)
        dialog.exec()
        dialog.deleteLater()
