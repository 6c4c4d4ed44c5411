"""The gallery, the die in 3D, and its facts."""

from dicelab.figures.page import SQUARE_PAGE
from dicelab.gui.tabs.shapes.facts_panel import FactsPanel
from dicelab.gui.tabs.shapes.gallery import Gallery
from dicelab.gui.tabs.shapes.mesh_controls import MeshControls
from dicelab.gui.widgets.basics import STRETCH, WIDE, button, card, checkbox, label, row, shrinkable
from dicelab.gui.widgets.die_view import DieView
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import Tab
from dicelab.gui.workbench import Workbench
from dicelab.shapes.descriptions import describe_die, describe_face
from dicelab.shapes.dice import entry_for

_HINT = "Drag or use the arrow keys to turn, scroll to zoom, and point at a face."


class ShapesTab(Tab):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        controls = card((Gallery(workbench), 1), MeshControls(workbench))
        view = self.view = DieView(workbench)
        view.face_changed.connect(self._show_face)
        self._face = shrinkable(label(_HINT))
        self._face.setAccessibleName("Face")
        options = row(
            checkbox("Spin", "Turn the die slowly", view.set_spinning),
            checkbox("See-through", "Show the far side too", lambda on: view.change(see_through=on)),
            checkbox(
                "Colour by weight", "Show how likely each face is", lambda on: view.change(show_weights=on)
            ),
            STRETCH,
            button("Reset view", "Back to the first angle and zoom (Home)", view.reset, "quiet"),
            spacing=WIDE,
        )
        self._card = FigureCard("Die", view, page=SQUARE_PAGE, below=(self._face, options))
        self._facts = FactsPanel()
        self._facts.setMinimumWidth(264)
        self._facts.setMaximumWidth(380)
        self.arrange(controls, (row((self._card, 5), (self._facts, 2), spacing=WIDE), 1))
        self._described: object = None
        workbench.die_changed.connect(self._show_die)
        self._show_die()

    def _show_die(self) -> None:
        die = self.workbench.die
        self.view.show_die(die)
        self.finding.say(describe_die(die))
        entry = entry_for(die)
        if entry != self._described:
            self._described = entry
            self._card.heading.setText(entry.title)
            self._facts.show_die(die)

    def _show_face(self) -> None:
        picture = self.view.picture
        face = picture.selected if picture.hovered is None else picture.hovered
        self._face.setText(_HINT if face is None else describe_face(picture.die, face))
