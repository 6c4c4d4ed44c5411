"""A clicker sends Page Down and Page Up, or the arrow keys and Space, to whatever has the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from dicelab.gui.lessons.open_lesson import OpenLesson
from dicelab.gui.widgets.die_view import DieView

_Key, _Type = Qt.Key, QEvent.Type
# Whether each key goes forward.
_PAGE_KEYS = {_Key.Key_PageDown: True, _Key.Key_PageUp: False}
_OTHER_KEYS = {
    _Key.Key_Right: True,
    _Key.Key_Down: True,
    _Key.Key_Space: True,
    _Key.Key_Left: False,
    _Key.Key_Up: False,
}


def _scroll(widget: QWidget | None, is_down: bool) -> None:
    while widget and not isinstance(widget, QAbstractScrollArea):
        widget = widget.parentWidget()
    if isinstance(widget, QAbstractScrollArea):
        actions = QAbstractSlider.SliderAction
        widget.verticalScrollBar().triggerAction(
            actions.SliderPageStepAdd if is_down else actions.SliderPageStepSub
        )


class Clicker(QObject):
    """The clicker takes its keys before any control can, so that a press never changes a die or a set.

    The page keys drive the open lesson. Without one, Page Down rolls while presenting, and otherwise the
    keys only scroll. The other keys drive a lesson that is presented, unless the user is typing, or has
    tabbed to a control in order to work it.
    """

    def __init__(self, window: QWidget, lesson: OpenLesson) -> None:
        super().__init__(window)
        self._window, self._lesson, self._has_tabbed = window, lesson, False
        window.installEventFilter(self)
        lesson.turned.connect(self._forget_tabbing)
        lesson.workbench.look_changed.connect(self._forget_tabbing)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._watch)

    def _forget_tabbing(self) -> None:
        self._has_tabbed = False

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and new.window() is self._window:
            new.installEventFilter(self)

    def _takes(self, key: Qt.Key) -> bool:
        focus, is_presenting = self._window.focusWidget(), self._lesson.workbench.is_presenting
        if key in _PAGE_KEYS:
            # The die's view only points at a face with them.
            return bool(self._lesson.lesson) or is_presenting or not isinstance(focus, DieView)
        is_busy = self._has_tabbed or isinstance(focus, QLineEdit | QPlainTextEdit)
        return key in _OTHER_KEYS and bool(self._lesson.lesson) and is_presenting and not is_busy

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _Type.MouseButtonPress:
            self._forget_tabbing()
        if not isinstance(event, QKeyEvent) or event.type() == _Type.KeyRelease:
            return False
        key = _Key(event.key())
        self._has_tabbed |= key in (_Key.Key_Tab, _Key.Key_Backtab)
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier or not self._takes(key):
            return False
        # Accepting the key before it is pressed keeps it from the shortcuts.
        event.accept()
        if event.type() == _Type.KeyPress:
            self._press((_PAGE_KEYS | _OTHER_KEYS)[key], event.isAutoRepeat())
        return True

    def _press(self, is_forward: bool, is_held: bool) -> None:
        lesson = self._lesson
        if lesson.lesson:
            # A button that is held too long must not give the answer away.
            if not is_held:
                self._forget_tabbing()
                (lesson.forward if is_forward else lesson.back)()
        elif not lesson.workbench.is_presenting:
            _scroll(self._window.focusWidget(), is_forward)
        elif is_forward:
            lesson.workbench.roll_wanted.emit(1)
