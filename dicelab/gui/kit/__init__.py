"""Shapes and Sets both open this dialog, in which a kit is put together and exported."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dicelab.gui.workbench import Workbench

if TYPE_CHECKING:
    from dicelab.shapes.kits import Kit


def open_kit(parent: QWidget, workbench: Workbench, kit: "Kit | None" = None) -> None:
    """Open the dialog on the last kit, or on a set's, which is remembered apart from it."""
    # The dialog loads the writers of meshes, which the first tab must not wait for.
    from dicelab.gui.kit.dialog import KitDialog

    dialog = KitDialog(parent, workbench, kit)
    dialog.exec()
    dialog.deleteLater()
