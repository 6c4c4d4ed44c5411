"""Lets Undo and Redo reach the window from a text box, unless there is typing in the box to undo."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

_Key = QKeySequence.StandardKey


def _editor_of(widget: QObject | None) -> QLineEdit | None:
    if widget is None or isinstance(widget, QLineEdit):
        return widget
    return widget.findChild(QLineEdit, options=Qt.FindChildOption.FindDirectChildrenOnly)


class UndoKeys(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._watch)

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and _editor_of(new):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or (editor := _editor_of(watched)) is None:
            return False
        if event.type() == QEvent.Type.KeyRelease and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            editor.setModified(False)
        is_undo = event.matches(_Key.Undo) or event.matches(_Key.Redo)
        return event.type() == QEvent.Type.ShortcutOverride and is_undo and not editor.isModified()
