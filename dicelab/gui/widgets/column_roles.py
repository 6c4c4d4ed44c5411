"""A table's columns stand side by side, each with its first cells and a role that the user can change."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QScrollArea

from dicelab.core.text import abridged, displayed
from dicelab.gui.widgets.basics import STRETCH, TIGHT, clear, column, drop_down, label, panel, row
from dicelab.importing.sheets.choices import ColumnRole

_ROLES = {"rolls": "Rolls", "counts": "Counts", "faces": "Faces", "name": "Name", "ignored": "Ignored"}
_TOOLTIP = "Rolls in order, counts beside the faces that they count, or the name of each row's die"
_LONGEST_TEXT = 16


class ColumnRoles(QScrollArea):
    """`given` is empty until the user changes a role, and then has the role of every column."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Columns")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.given: tuple[ColumnRole, ...] = ()
        self._columns: tuple[ColumnRole, ...] = ()
        self._boxes: list[QComboBox] = []
        self._row = row()
        self.setWidget(panel(self._row, "scrolled"))
        self.hide()

    def has(self, name: str | None) -> bool:
        """Return whether a column has this heading or number."""
        return any(name == (one.heading or str(one.position)) for one in self._columns)

    def show_columns(self, columns: tuple[ColumnRole, ...]) -> None:
        if self.given:
            return
        # The boxes stay if they can, and so does the keyboard's focus.
        if [one[:2] for one in columns] != [one[:2] for one in self._columns]:
            self._build(columns)
        self._columns = columns
        for box, one in zip(self._boxes, columns, strict=True):
            box.setCurrentIndex(box.findData(one.role))
        self.setVisible(len(columns) > 1)

    def _build(self, columns: tuple[ColumnRole, ...]) -> None:
        clear(self._row)
        self._boxes, height = [], 0
        for one in columns:
            name = displayed(one.heading) or f"Column {one.position}"
            box = drop_down(f"Role of {name}", _TOOLTIP, _ROLES)
            box.activated.connect(self._take_roles)
            cells = "\n".join(abridged(displayed(text), _LONGEST_TEXT) for text in one.sample)
            heading = label(abridged(name, _LONGEST_TEXT))
            part = panel(column(heading, box, label(cells, "muted"), STRETCH, spacing=TIGHT))
            self._row.addWidget(part)
            self._boxes.append(box)
            part.show()
            height = max(height, part.sizeHint().height())
        self._row.addStretch()
        self.setFixedHeight(height + self.horizontalScrollBar().sizeHint().height() + TIGHT)

    def _take_roles(self) -> None:
        pairs = zip(self._columns, self._boxes, strict=True)
        self.given = tuple(one._replace(role=box.currentData()) for one, box in pairs)
        self.changed.emit()
