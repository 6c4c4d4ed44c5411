"""The tab has the gallery and the maker's controls on the left, the die in 3D, and its facts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QMatrix3x3, QQuaternion
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from dicelab.core.die import Die
from dicelab.figures.die.picture import PLAIN, WHICH_IS_FAIR, compared_facts, describe_pair
from dicelab.figures.page import SQUARE_PAGE
from dicelab.gui.odds_of_bodies import with_odds_at_hand
from dicelab.gui.tabs.shapes.gallery import Gallery
from dicelab.gui.tabs.shapes.numbers_page import NumbersPage
from dicelab.gui.tabs.shapes.proportions_page import ProportionsPage
from dicelab.gui.tabs.shapes.view_controls import ColourMenu, CompanionBox, LessonControls, ProofControls
from dicelab.gui.widgets.answers import Covered
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    TIGHT,
    WIDE,
    button,
    card,
    checkbox,
    clear,
    column,
    keep_room,
    label,
    menu_button,
    panel,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.die_view import DieView, reset_button
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.ready_dice import shape_menu
from dicelab.gui.widgets.tab import Pages, Tab, swap_in_present
from dicelab.gui.workbench import Workbench
from dicelab.shapes.dice import entry_for, fairness_of, shape_of
from dicelab.shapes.facts import describe_die, describe_face, describe_form, fact_rows, reading_rule, why_fair
from dicelab.shapes.geometry import Points, turn
from dicelab.shapes.lessons import family_background, family_title, shape_background
from dicelab.store.settings import ShapesMode, ShapesSettings

if TYPE_CHECKING:
    from dicelab.gui.tabs.shapes.print_page import PrintPage

_MODES = {
    "Look": "Turn the die, and see how it is made",
    "Why it is fair": "Move one face to the place of another",
    "Compare": "Set a second die beside it",
}
_LOOK, _PROOF, _COMPARE = range(len(_MODES))
_QUESTIONS = (
    "Is this die fair? What makes you think so?",
    "Can this die be moved so that any face takes the place of any other?",
    WHICH_IS_FAIR,
)
_HOW_TO_TURN = "Drag to turn, scroll to zoom, and click a face."
_ROUGH_DIE = "This is a rough d{}: let go to finish it."
_NO_DIE = "There is no die at that point of the map. The picture shows an earlier one."
_DIGITS = 4


def _as_turn(rotation: Points) -> tuple[float, float, float]:
    """Return a rotation's axis, at the length of its angle."""
    axis, degrees = QQuaternion.fromRotationMatrix(QMatrix3x3(rotation.ravel().tolist())).getAxisAndAngle()
    angle = math.remainder(math.radians(degrees), math.tau)
    x, y, z = (round(angle * part, _DIGITS) for part in (axis.x(), axis.y(), axis.z()))
    return x, y, z


class _FactsPanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._table = QGridLayout()
        self._table.setHorizontalSpacing(GAP)
        self._table.setColumnStretch(1, 1)
        self._why, self._family, self._background = label(wrap=True), label(style="heading"), label(wrap=True)
        self._fairness, self._reading, self._note = label(style="heading"), label(wrap=True), label(wrap=True)
        self._shown: object = None
        self._this = panel(column(label("This shape", "heading"), self._note, spacing=TIGHT))
        story = column(
            column(self._fairness, self._why, spacing=TIGHT),
            column(label("How to read it", "heading"), self._reading, spacing=TIGHT),
            self._this,
            column(self._family, self._background, spacing=TIGHT),
            spacing=WIDE,
        )
        self._story = panel(story)
        content = column(self._table, self._story, STRETCH, spacing=WIDE)
        content.setContentsMargins(GAP, GAP, TIGHT, GAP)
        self.setLayout(column(scrolled(content, "Facts"), margin=TIGHT))

    def _show_rows(self, rows: Sequence[Sequence[str]], gap: int) -> None:
        """Fill the table of facts. A row without a name holds headings."""
        clear(self._table)
        self._table.setVerticalSpacing(gap)
        self._table.setColumnStretch(2, len(rows[0]) > 2)
        for index, (name, *texts) in enumerate(rows):
            self._table.addWidget(
                label(name, "muted", wrap=len(texts) > 1), index, 0, Qt.AlignmentFlag.AlignTop
            )
            for across, text in enumerate(texts, start=1):
                cell = label(text, "" if name else "heading", wrap=True)
                cell.setAlignment(Qt.AlignmentFlag.AlignTop)
                self._table.addWidget(cell, index, across)

    def show_pair(self, first: Die, second: Die) -> None:
        self._shown = None
        self._story.hide()
        self._show_rows(compared_facts(first, second), GAP)

    def show_die(self, die: Die) -> None:
        family, fairness = entry_for(die).family, fairness_of(die)
        if self._shown == (shown := (shape_of(die).sharp, family, fairness, bool(die.load))):
            return
        self._shown = shown
        self._story.show()
        self._show_rows(fact_rows(die), 2)
        self._fairness.setText("Loaded" if die.load else fairness.value.capitalize())
        without_load = f"Without its load, this shape is {fairness.value}. " if die.load else ""
        self._why.setText(without_load + why_fair(die))
        self._reading.setText(reading_rule(die))
        self._family.setText(family_title(family))
        found = shape_of(die)
        self._note.setText(shape_background(found.topic) if found.kind.family == family else "")
        self._this.setVisible(bool(self._note.text()))
        self._background.setText(family_background(family))


class ShapesTab(Tab):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        view = self.view = DieView(workbench)
        self._finding_of_die = ""
        view.face_changed.connect(self._show_face)
        view.face_opened.connect(self._edit_face)
        pages: dict[str, Callable[[], QWidget]] = {
            "Gallery": lambda: Gallery(workbench),
            "Shape": self._shape_page,
            "Numbers": lambda: NumbersPage(workbench, view),
        }
        if not workbench.is_for_kit:
            pages["Print"] = self._print_page
        self._pages = Pages(workbench, "Shapes pages", pages)
        self._print: PrintPage | None = None
        self._lessons = LessonControls()
        self._lessons.changed.connect(self._show_scene)
        self._edit = button("Edit face", "Change this face's value or mark", self._edit_face, "quiet")
        keep_room(self._edit).hide()
        self._face = shrinkable(label(_HOW_TO_TURN))
        self._face.setAccessibleName("Face")
        self._weights = checkbox("Weights", "Colour each face by how likely it is", self._show_options)
        self._see_through = checkbox("See-through", "Show the far side too, and any load", self._show_options)
        self._spin = checkbox("Spin", "Turn the die slowly", view.set_spinning)
        self._is_loaded = self._is_opened_for_load = False
        options = row(
            menu_button("Colour", "The colours of the body and the marks", ColourMenu(self, workbench)),
            self._spin,
            keep_room(self._see_through),
            keep_room(self._weights),
            STRETCH,
            reset_button(view),
        )
        self._proof, self._companion = ProofControls(view), CompanionBox(workbench)
        self._proof.said.connect(self._say)
        self._companion.changed.connect(self._show_die)
        self._by_mode = (
            panel(column(row((self._face, 1), self._edit), self._lessons, spacing=TIGHT)),
            self._proof,
            self._companion,
        )
        self._card = FigureCard(
            "Die", view, page=SQUARE_PAGE, below=(*self._by_mode, spare := panel(options))
        )
        self._modes = self._card.add_choice(_MODES, self._change_mode, is_heading=True)
        self._card.header.insertWidget(self._card.header.count() - 1, shape_menu(self, workbench))
        swap_in_present(workbench, away=[spare])
        self._facts = _FactsPanel()
        self._facts_place = Covered(workbench, self._facts)
        self._cards = row((self._card, 5), (self._facts_place, 2), spacing=WIDE)
        self.arrange(card(self._pages), (self._cards, 1))
        for changed in (self._pages.turned, workbench.look_changed, workbench.hiding_changed):
            changed.connect(self._choose_card)
        workbench.die_changed.connect(self._show_die)
        workbench.sketched.connect(self._show_sketch)
        workbench.hiding_changed.connect(self._follow_hiding)
        self._show_options()
        self._change_mode()
        self._known = ShapesSettings()
        workbench.gathering.connect(self._record_view)
        workbench.shapes.changed.connect(self._follow_settings)
        self._follow_settings()
        if workbench.is_for_kit:
            self._pages.turn_to("Numbers")

    def _record_view(self) -> None:
        """Put the view into the settings. It changes too often to be kept there all the while."""
        mode, picture = self._modes.checkedId(), self.view.picture
        shown, stage = self._lessons.shown if mode == _LOOK else ("", 0)
        self._known = ShapesSettings(
            get_args(ShapesMode)[mode],
            shown,
            stage,
            beside=self._companion.name if mode == _COMPARE else "",
            spins=self._spin.isChecked(),
            is_see_through=self._see_through.isChecked(),
            shows_weights=self._weights.isChecked(),
        )
        # The proof turns the die itself, and may even mirror it.
        if mode != _PROOF:
            self._known = replace(
                self._known,
                turn=None if picture.rotation is None else _as_turn(picture.rotation),
                zoom=round(picture.zoom, _DIGITS),
                focus=(round(float(picture.focus[0]), _DIGITS), round(float(picture.focus[1]), _DIGITS)),
                selected=picture.selected,
            )
        self.workbench.shapes.set(self._known)

    def _follow_settings(self) -> None:
        wanted = self.workbench.shapes.value
        if wanted == self._known:
            return
        self._known, mode = wanted, get_args(ShapesMode).index(wanted.mode)
        self._spin.setChecked(wanted.spins)
        self._see_through.setChecked(wanted.is_see_through)
        self._weights.setChecked(wanted.shows_weights)
        self._companion.take(wanted.beside)
        self._modes.button(mode).setChecked(True)
        self._change_mode()
        if mode == _LOOK:
            self._lessons.turn_to(wanted.shown, wanted.stage)
        if mode != _PROOF:
            is_a_face = wanted.selected is not None and wanted.selected < len(self.workbench.die.labels)
            self.view.change(
                rotation=None if wanted.turn is None else turn(wanted.turn),
                zoom=wanted.zoom,
                focus=wanted.focus,
                selected=wanted.selected if is_a_face else None,
            )

    def _show_options(self, _is_on: bool = False) -> None:
        """Neither the weights nor the inside can be seen while the answer is hidden."""
        is_open = not self.workbench.hides_answer
        for option in (self._see_through, self._weights):
            option.setHidden(not is_open)
        self._proof.setEnabled(is_open)
        self.view.change(
            see_through=is_open and self._see_through.isChecked(),
            show_weights=is_open and self._weights.isChecked(),
        )

    def _follow_hiding(self) -> None:
        self._show_options()
        self._show_die()
        if self.workbench.die.load:
            # A loaded die lies with its favoured value on top.
            self.view.reset()
        self._show_face()

    def _change_mode(self) -> None:
        for mode, controls in enumerate(self._by_mode):
            controls.setVisible(mode == self._modes.checkedId())
        self._choose_card()
        self.view.companion = None
        self.view.show_picture(self.view.plain_picture(self.workbench.seen_die))
        self._show_die()

    def _shape_page(self) -> QWidget:
        page = ProportionsPage(self.workbench, self.view)
        page.pointed.connect(lambda is_die: self._show_finding() if is_die else self.finding.say(_NO_DIE))
        return page

    def _print_page(self) -> QWidget:
        # The page loads the writers of meshes, which the gallery must not wait for.
        from dicelab.gui.tabs.shapes.print_page import PrintPage

        page = self._print = PrintPage(self.workbench)
        page.said.connect(self._show_finding)
        self._cards.insertWidget(0, page.card, 5)
        page.card.hide()
        return page

    def _choose_card(self) -> None:
        """Show the mesh in place of the die and its facts while the Print page can be used."""
        bench, is_pair = self.workbench, self._modes.checkedId() == _COMPARE
        is_printing = self._pages.title == "Print" and not (bench.hides_answer or bench.hides_controls)
        if self._print and self._print.card.isHidden() == is_printing:
            self.stage.restore()
            self._card.setVisible(not is_printing)
            self._print.card.setVisible(is_printing)
            self.aside.setVisible(is_printing)
            self._show_finding()
        self._facts_place.setMinimumWidth(round((330 if is_pair else 250) * bench.control_scale))
        self._facts_place.setMaximumWidth(round(380 * bench.control_scale))
        self._facts_place.setVisible(not is_printing and (is_pair or not bench.is_presenting))

    def _say(self, finding_of_die: str) -> None:
        self._finding_of_die = finding_of_die
        self._show_finding()

    def _show_finding(self) -> None:
        page = None if self.aside.isHidden() else self._print
        self.finding.say(page.finding if page else self._finding_of_die)
        self.aside.setText(page.aside if page else "")

    def _show_die(self) -> None:
        die, mode = self.workbench.seen_die, self._modes.checkedId()
        self.finding.ask(_QUESTIONS[mode])
        self._facts.setEnabled(True)
        self._follow_load(self.workbench.die)
        if mode == _COMPARE:
            self._companion.offer(die)
            other = self.view.companion = with_odds_at_hand(self._companion.die)
            self.view.show_die(die)
            self._facts.show_pair(die, other)
            self._say(describe_pair(die, other))
            return
        self._facts.show_die(die)
        if mode == _PROOF:
            self._proof.show_die(die)
            if self.workbench.hides_answer:
                self._proof.stop()
                self.view.change(scene=PLAIN)
        else:
            self._lessons.offer(shape_of(die).sharp)
            self._show_scene()

    def _follow_load(self, die: Die) -> None:
        """See through a die when it comes with a load, and undo that when the load goes."""
        was_loaded, self._is_loaded = self._is_loaded, die.load is not None
        if self._is_loaded and not was_loaded:
            self._is_opened_for_load = not self._see_through.isChecked()
            self._see_through.setChecked(True)
            self.view.show_picture(self.view.plain_picture(self.workbench.seen_die))
        elif was_loaded and not self._is_loaded and self._is_opened_for_load:
            self._see_through.setChecked(False)

    def _show_sketch(self, die: Die) -> None:
        if self.view.picture.scene.body:
            # This lesson shows a solid of its own, which would hide the change.
            self._lessons.show_the_die()
        self._proof.stop()
        self.view.show_sketch(die)
        self._facts.setEnabled(False)
        form = shape_of(die).form
        self._say(describe_form(form) if form else _ROUGH_DIE.format(die.sides))

    def _show_scene(self) -> None:
        die, scene = self.workbench.seen_die, self._lessons.scene
        before, after = shape_of(self.view.picture.die).form, shape_of(die).form
        self.view.show_die(die, scene)
        if before and after and before.group.name != after.group.name:
            # Another symmetry has other axes, and the old view may look straight down a long die.
            self.view.reset()
        self._say(scene.caption or describe_die(die))

    def _show_face(self) -> None:
        picture = self.view.picture
        face = picture.selected if picture.hovered is None else picture.hovered
        with_chance = not self.workbench.hides_answer
        self._face.setText(_HOW_TO_TURN if face is None else describe_face(picture.die, face, with_chance))
        self._edit.setVisible(picture.selected is not None)

    def _edit_face(self) -> None:
        if self._modes.checkedId() != _LOOK:
            return
        self._lessons.show_the_die()
        page = self._pages.turn_to("Numbers")
        if isinstance(page, NumbersPage):
            page.edit_face()
