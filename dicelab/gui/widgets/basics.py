"""Small builders give every control the same spacing, a tooltip and an accessible name."""

import html
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, displayed

TIGHT, GAP, WIDE = 4, 8, 12
STRETCH = None
_REFUSAL_WIDTH, _REFUSAL_MS = 260, 6000

W = TypeVar("W", bound=QWidget)
Spin = TypeVar("Spin", bound=QSpinBox | QDoubleSpinBox)
Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | None | tuple[QWidget | QLayout, int]


def plain_tooltip(text: str) -> str:
    """Return the text as a tooltip that Qt cannot take for HTML."""
    return f"<qt>{html.escape(displayed(text))}</qt>" if text else ""


def control_text(text: str) -> str:
    """Return users' text for a button or a menu, where Qt would take "&" for the mark of a shortcut."""
    return displayed(text).replace("&", "&&")


def described(widget: W, name: str, tooltip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tooltip(tooltip))
    return widget


class PlainLabel(QLabel):
    """This label never takes users' text for HTML, and stays in left-to-right order."""

    def __init__(self, text: str = "", wrap: bool = False) -> None:
        super().__init__(displayed(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)

    def setText(self, text: str) -> None:
        super().setText(displayed(text))


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """Return a label for plain text. `style` is a name from the style sheet."""
    made = PlainLabel(text, wrap)
    made.setObjectName(style)
    if wrap:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        made.setMinimumWidth(1)
    return made


def shrinkable(made: W) -> W:
    """Return the widget, whose content will never widen the layout."""
    made.setSizePolicy(QSizePolicy.Policy.Ignored, made.sizePolicy().verticalPolicy())
    return made


def button(text: str, tooltip: str, action: Callable[[], object], style: str = "") -> QPushButton:
    made = described(QPushButton(text), text.rstrip("…"), tooltip)
    made.setObjectName(style)
    made.clicked.connect(lambda: action())
    return made


def cancel_button(tooltip: str, action: Callable[[], object]) -> QPushButton:
    """Return the button that follows a dialog's blue one. Enter presses the blue one, even from here."""
    made = button("Cancel", tooltip, action)
    made.setAutoDefault(False)
    return made


def menu_button(text: str, tooltip: str, menu: QMenu) -> QPushButton:
    made = described(QPushButton(text), text, tooltip)
    made.setObjectName("menu")
    made.setMenu(menu)
    return made


def choice_of(parent: QWidget, tooltips: Mapping[str, str], action: Callable[[], object]) -> QButtonGroup:
    """Return quiet buttons, of which one is always down. Their ids count from 0."""
    group = QButtonGroup(parent)
    for index, (text, tooltip) in enumerate(tooltips.items()):
        choice = button(text, tooltip, action, "quiet")
        choice.setCheckable(True)
        choice.setChecked(not index)
        group.addButton(choice, index)
    return group


def drop_down(name: str, tooltip: str, entries: Mapping[Any, str]) -> QComboBox:
    """Return a list that shows the values of `entries`, with the keys as its data."""
    made = described(QComboBox(), name, tooltip)
    for data, text in entries.items():
        made.addItem(text, data)
    return made


def whole_box(name: str, tooltip: str, least: int, most: int, value: int, prefix: str = "") -> QSpinBox:
    return number_box(QSpinBox(minimum=least, maximum=most, value=value, prefix=prefix), name, tooltip)


def checkbox(text: str, tooltip: str, action: Callable[[bool], object] | None = None) -> QCheckBox:
    made = described(QCheckBox(text), text, tooltip)
    if action:
        made.toggled.connect(action)
    return made


def slider(name: str, tooltip: str, most: int, value: int) -> QSlider:
    made = described(QSlider(Qt.Orientation.Horizontal), name, tooltip)
    made.setRange(0, most)
    made.setPageStep(max(1, most // 10))
    made.setValue(value)
    return made


class _NumberGuard(QValidator):
    """This lets anything be typed into a number box, and refuses as a whole what the box cannot hold.

    Qt drops each key that does not fit, so that 40 would become 4, and 2.5 would become 25.
    """

    def __init__(self, box: QSpinBox | QDoubleSpinBox) -> None:
        super().__init__(box)
        self._box = box
        self._notice: Notice | None = None
        self._showing = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        self._showing.timeout.connect(self._say)
        self._editor = box.findChildren(QLineEdit)[0]
        self._editor.setValidator(self)
        self._editor.textEdited.connect(self._watch)
        box.installEventFilter(self)

    def _number_in(self, text: str) -> str:
        return text.removeprefix(self._box.prefix()).removesuffix(self._box.suffix())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        box = self._box
        if text != box.specialValueText() or not text:
            position += 0 if text.startswith(box.prefix()) else len(box.prefix())
            # The box has its unit already, and the user may type it too.
            number = self._number_in(text)
            if (unit := box.suffix().strip()) and number.endswith(unit):
                number = number.removesuffix(unit).rstrip()
                position = min(position, len(box.prefix() + number))
            text = box.prefix() + number + box.suffix()
        return QValidator.State.Acceptable, text, position

    def _state(self) -> QValidator.State:
        text, locale = self._editor.text(), self._box.locale()
        group = re.escape(locale.groupSeparator())
        # Qt passes over the separator of thousands wherever it stands, and so takes 1,5 for 15.
        if group and re.search(rf"{group}(?!\d{{3}}(?!\d))", self._number_in(text).strip()):
            return QValidator.State.Invalid
        return self._box.validate(text, 0)[0]

    def _refusal(self) -> str:
        box, decimals = self._box, self._box.property("decimals")
        least, most = (box.locale().toString(float(end), "g", 12) for end in (box.minimum(), box.maximum()))
        kind, detail = (
            ("number", f", to {counted(decimals, 'decimal')}") if decimals else ("whole number", "")
        )
        typed = quoted(self._number_in(self._editor.text()).strip())
        return f"{typed} is not taken. {box.accessibleName()} is a {kind} from {least} to {most}{detail}."

    def _say(self, message: str = "") -> None:
        """Show the message under the box, over whatever is there, so that no layout needs room for it."""
        if self._notice is None and message:
            self._notice = Notice()
            self._notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self.destroyed.connect(self._notice.deleteLater)
        if notice := self._notice:
            box, window = self._box, self._box.window()
            notice.setParent(window)
            notice.say(message)
            box.setAccessibleDescription(message)
            width = min(_REFUSAL_WIDTH, window.width())
            corner, height = box.mapTo(window, QPoint()), notice.heightForWidth(width)
            below = corner.y() + box.height()
            top = below if below + height <= window.height() else corner.y() - height
            notice.setGeometry(min(corner.x(), window.width() - width), top, width, height)
            notice.raise_()

    def _watch(self) -> None:
        self._showing.stop()
        self._say(self._refusal() if self._state() == QValidator.State.Invalid else "")

    def _refuses(self) -> bool:
        """Put the box's own number back in place of one that it cannot hold, and return whether it did."""
        if self._state() == QValidator.State.Acceptable or not self._number_in(self._editor.text()).strip():
            return False
        self._say(self._refusal())
        self._showing.start()
        self._box.setProperty("value", self._box.value())
        return True

    def eventFilter(self, _box: QObject, event: QEvent) -> bool:
        if not shiboken6.isValid(self._editor):
            # A box that is deleted with its dialog may lose the focus only now.
            return False
        if event.type() == QEvent.Type.FocusOut:
            self._refuses()
        elif event.type() == QEvent.Type.Hide:
            self._say()
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            # A refused Enter goes no further, or it would press a dialog's blue button.
            return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._refuses()
        return False


def number_box(box: Spin, name: str, tooltip: str) -> Spin:
    """Make the box take a number once it is finished. One that it cannot hold is refused, with the cause."""
    box.setKeyboardTracking(False)
    _NumberGuard(box)
    return described(box, name, tooltip)


def keep_room(made: W) -> W:
    """Return the widget, which will move nothing when it is hidden."""
    policy = made.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    made.setSizePolicy(policy)
    return made


def form(*controls: QWidget) -> QFormLayout:
    """Return a form of the controls, each after its accessible name."""
    made = QFormLayout(horizontalSpacing=GAP, verticalSpacing=GAP)
    made.setContentsMargins(0, 0, 0, 0)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for control in controls:
        made.addRow(label(control.accessibleName()), control)
    return made


def _widgets_in(layout: QLayout) -> Iterator[QWidget]:
    """Yield the widgets of a layout and of those inside it, in their order.

    Never use `QLayout.itemAt` for this. Qt deletes an item without telling PySide, whose wrapper then stands
    for whatever is next put at that address, and the program crashes some time later.
    """
    direct, owner = Qt.FindChildOption.FindDirectChildrenOnly, layout.parentWidget()
    parts = [
        *layout.findChildren(QLayout, options=direct),
        *(owner.findChildren(QWidget, options=direct) if owner else ()),
    ]
    places = {layout.indexOf(part): part for part in parts}
    for place in range(layout.count()):
        if isinstance(part := places.get(place), QLayout):
            yield from _widgets_in(part)
        elif part is not None:
            yield part


def clear(layout: QLayout) -> None:
    """Remove a layout's widgets and inner layouts. The widgets last until the event in hand is over."""
    for widget in list(_widgets_in(layout)):
        widget.hide()
        widget.deleteLater()
    while layout.takeAt(0):
        pass


def follow_layout_with_tab_key(page: QWidget) -> None:
    """Let the Tab key visit a page's controls in the order of its layout.

    Qt visits controls in the order in which they were added, which is wrong once some are replaced.
    """

    def controls(widget: QWidget) -> Iterator[QWidget]:
        inner = widget.widget() if isinstance(widget, QScrollArea) else widget
        if inner is not None and (layout := inner.layout()) is not None:
            for part in _widgets_in(layout):
                yield from controls(part)
        elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget

    for first, second in pairwise(controls(page)):
        QWidget.setTabOrder(first, second)


def _filled(box: Box, parts: tuple[Part, ...], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for entry in parts:
        part, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


def row(*parts: Part, spacing: int = GAP, margin: int = 0) -> QHBoxLayout:
    """Return the parts side by side.

    Each part is a widget, a layout, one of those with its stretch, or `STRETCH`.
    """
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def panel(layout: QLayout, style: str = "") -> QFrame:
    made = QFrame()
    made.setObjectName(style)
    made.setLayout(layout)
    return made


def card(*parts: Part) -> QFrame:
    return panel(column(*parts, margin=WIDE), "card")


def scrolled(layout: QLayout, name: str) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName(name)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(panel(layout, "scrolled"))
    return area


def explanation(paragraphs: Mapping[str, str]) -> QFrame:
    """Return a card of paragraphs, each under its heading."""
    parts = (part for h, text in paragraphs.items() for part in (label(h, "heading"), label(text, wrap=True)))
    words = column(*parts, STRETCH, spacing=TIGHT, margin=GAP)
    return panel(column(scrolled(words, "Explanation"), margin=TIGHT), "card")


def disclosure(title: str, tooltip: str, *parts: Part) -> QVBoxLayout:
    """Return parts that stay folded away behind a title until it is clicked."""
    content = panel(column(*parts))
    content.hide()

    def fold() -> None:
        content.setVisible(opener.isChecked())
        opener.setText(f"{'▾' if opener.isChecked() else '▸'} {title}")

    opener = described(button(f"▸ {title}", tooltip, fold, "disclosure"), title, tooltip)
    opener.setCheckable(True)
    return column(opener, content, spacing=TIGHT)


class WideChoice(QComboBox):
    """This box's list opens as wide as its entries, however narrow the box is."""

    def showPopup(self) -> None:
        entries = self.view()
        entries.ensurePolished()
        scroll_bar = entries.verticalScrollBar().sizeHint().width()
        entries.setMinimumWidth(entries.sizeHintForColumn(0) + scroll_bar + WIDE)
        super().showPopup()


class TypedChoice(WideChoice):
    """This box can be typed in. A click on its hint opens the list, and typing closes that again."""

    def __init__(self, most_shown: int) -> None:
        super().__init__(editable=True, maxVisibleItems=most_shown)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for part in filter(None, (self.lineEdit(), self.view())):
            part.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease and self.isEnabled() and not self.currentText():
            self.showPopup()
        elif (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and watched is self.view()
            and event.text().isalnum()
        ):
            self.hidePopup()
            self.setEditText(event.text())
            return True
        return False


class OpenChoice(TypedChoice):
    """The user picks an entry, or types another. `chosen` comes when either is finished."""

    chosen = Signal()

    def __init__(self, name: str, tooltip: str, entries: Sequence[str]) -> None:
        super().__init__(20)
        described(self, name, tooltip)
        self.addItems(entries)
        self.activated.connect(self.chosen)
        if editor := self.lineEdit():
            editor.editingFinished.connect(self.chosen)


class Notice(PlainLabel):
    """A notice is a message beside the control that it is about. Without one it takes no room."""

    def __init__(self) -> None:
        super().__init__(wrap=True)
        self.setObjectName("notice")
        self.setMinimumWidth(1)
        self.hide()

    def say(self, message: str = "") -> None:
        self.setText(message)
        self.setVisible(bool(message))

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Clear the notice, and show in it any refusal from the block."""
        self.say()
        try:
            yield
        except DiceError as error:
            self.say(str(error))
