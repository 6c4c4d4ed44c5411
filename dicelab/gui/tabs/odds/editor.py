"""The box in which an expression or a whole program is typed, with its colours and its mark at an error."""

import math
import re
import time

from PySide6.QtCore import QEvent, QRegularExpression, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QKeyEvent,
    QKeySequence,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from dicelab.core import limits
from dicelab.figures.palette import LIGHT, Palette
from dicelab.gui.workbench import Workbench
from dicelab.odds import anydice

_LEAST_LINES, _SHARE_OF_WINDOW = 12, 0.55
_PAUSE_SECONDS = 2

_DICE = r"(?<![\pL_])\d*d(?:\d+|%|f|ie\b|(?=[({]))(?:(?:[a-z]{1,3}|!)\d*(?![a-z]))*"
# Each group is named after the style of its text. The first that matches wins.
_OWN_NOTATION = (
    r'(?<comment>#.*)|(?<words>["“][^"“”]*["”]?)'
    r"|(?<keyword>\b(?:let|if|then|else|and|or|not|rule|until|do|end|set|given|turns)\b)"
    rf"|(?<function>\b[\pL_]\w+(?=\())|(?<dice>{_DICE})"
)
_ANYDICE = (
    r'(?<comment>\\[^\\]*(?:\\|(?<unclosed>$)))|(?<words>"[^"]*"?)'
    r"|(?<keyword>\b(?:output|named|function|result|loop|over|if|else|set|to)\b)"
    r"|(?<dice>(?<![a-z])\d*d(?![a-z])\d*)|(?<function>[a-z]+)"
)


def _styles(palette: Palette) -> dict[str, QTextCharFormat]:
    # The green of the charts is too pale for text on white.
    green = QColor(palette.series[2]).darker(135 if palette == LIGHT else 100)
    colours = {"comment": palette.muted, "keyword": palette.accent, "function": palette.accent}
    styles = {}
    for name, colour in (colours | {"dice": palette.contrast, "words": green.name()}).items():
        styles[name] = QTextCharFormat()
        styles[name].setForeground(QColor(colour))
    styles["keyword"].setFontWeight(QFont.Weight.DemiBold)
    styles["comment"].setFontItalic(True)
    return styles


class _Colouring(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._look: tuple[Palette, bool] | None = None
        self._pattern, self._styles = QRegularExpression(), dict[str, QTextCharFormat]()
        # The font's spaces are too narrow to show an indentation.
        self._indentation = QTextCharFormat()
        self._indentation.setFontWordSpacing(4)

    def follow(self, palette: Palette, is_anydice: bool) -> None:
        if (palette, is_anydice) != self._look:
            self._look, self._styles = (palette, is_anydice), _styles(palette)
            self._pattern.setPattern(f"(*UCP){_ANYDICE}" if is_anydice else f"(*UCP)(?i){_OWN_NOTATION}")
            self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        self.setFormat(0, len(text) - len(text.lstrip(" ")), self._indentation)
        # AnyDice's comments run on from line to line.
        opening = "\\" if self.previousBlockState() == 1 else ""
        self.setCurrentBlockState(0)
        matches = self._pattern.globalMatch(opening + text)
        while self._styles and matches.hasNext():
            found = matches.next()
            start, stop = max(found.capturedStart() - len(opening), 0), found.capturedEnd() - len(opening)
            name = next(name for name in self._styles if found.hasCaptured(name))
            self.setFormat(start, stop - start, self._styles[name])
            self.setCurrentBlockState(int(found.hasCaptured("unclosed")))


class ExpressionBox(QPlainTextEdit):
    """Undo is the window's, so that typing and the offers under the box are taken back in their order."""

    typed = Signal(str, object)
    """The text, and a gesture that lasts until the typing pauses."""
    entered = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText="Such as d20 + 5 >= 15")
        self._workbench, self._text = workbench, ""
        self._dialect: str | None = None
        self._error: int | None = None
        self._gesture, self._typed_at = object(), 0.0
        self._colouring = _Colouring(self.document())
        self.textChanged.connect(self._take_typing)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        workbench.look_changed.connect(self._follow_look)
        self._follow_look()

    def show_text(self, text: str, dialect: str | None) -> None:
        self._dialect = dialect
        if text != self._text:
            self._text, line = text, self.verticalScrollBar().value()
            with QSignalBlocker(self):
                self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)
            # Undo in a long program must not lose the place.
            self.verticalScrollBar().setValue(line)
            self._gesture = object()
        self._colour()

    def _colour(self) -> None:
        is_anydice = self._dialect == anydice.ANYDICE or (not self._dialect and anydice.resembles(self._text))
        # Qt reports new colours as a change of the text.
        with QSignalBlocker(self):
            self._colouring.follow(self._workbench.palette, is_anydice)

    def _follow_look(self) -> None:
        self._colour()
        self.mark_error(self._error)
        self._fit()

    def mark_error(self, position: int | None) -> None:
        """Mark the word at this character, or the last if the text ends too soon."""
        self._error = position
        if position is None:
            self.setExtraSelections([])
            return
        start = max(min(position, len(self._text.rstrip()) - 1), 0)
        word = re.match(r"\w+|\s*\S?", self._text[start:])
        cursor, style, mark = QTextCursor(self.document()), QTextCharFormat(), QTextEdit.ExtraSelection()
        ends = start + (word.end() if word else 0), start
        for end, mode in zip(ends, QTextCursor.MoveMode, strict=True):
            # Qt counts some characters, such as emoji, as two.
            cursor.setPosition(len(self._text[:end].encode("utf-16-le", "replace")) // 2, mode)
        style.setBackground(QColor(self._workbench.palette.contrast))
        style.setForeground(QColor(self._workbench.palette.surface))
        style.setFontUnderline(True)
        mark.cursor, mark.format = cursor, style
        self.setExtraSelections([mark])

    def _take_typing(self) -> None:
        # One too many, so that it is refused and not silently cut short.
        text = self.toPlainText()[: limits.MAX_ANYDICE_LENGTH + 1]
        if text == self._text:
            return
        if time.monotonic() - self._typed_at > _PAUSE_SECONDS:
            self._gesture = object()
        self._text, self._typed_at = text, time.monotonic()
        self.typed.emit(text, self._gesture)

    def _fit(self) -> None:
        document, line = self.document(), self.fontMetrics().lineSpacing()
        lines = max(_LEAST_LINES, int(_SHARE_OF_WINDOW * self.window().height() / line))
        # Qt wraps a paragraph only when it is asked for its size.
        blocks = map(document.findBlockByNumber, range(min(document.blockCount(), lines)))
        height = sum(document.documentLayout().blockBoundingRect(block).height() for block in blocks)
        self.setFixedHeight(
            math.ceil(min(height, lines * line) + document.documentMargin()) + 2 * self.frameWidth() + 2
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        # A new line keeps the indentation.
        line = self.textCursor().block().text()[: self.textCursor().positionInBlock()]
        self.insertPlainText("\n" + line.removesuffix(line.lstrip()))
        self.ensureCursorVisible()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                event.ignore()
                return False
        is_handled = super().event(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Show):
            self.setTabStopDistance(self.fontMetrics().horizontalAdvance("00"))
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Resize, QEvent.Type.Show):
            self._fit()
        return is_handled

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._gesture = object()
        self.entered.emit()
