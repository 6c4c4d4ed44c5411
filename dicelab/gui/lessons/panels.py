"""A bar above the tabs shows the step in hand, an editor beside them changes it, and a menu opens lessons."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QTabBar,
    QWidget,
)

from dicelab.core import limits
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import counted, displayed
from dicelab.gui.lessons.open_lesson import OpenLesson
from dicelab.gui.widgets.basics import (
    GAP,
    TIGHT,
    WIDE,
    Notice,
    button,
    column,
    control_text,
    described,
    label,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.dialogs import ask_what_to_open, ask_where_to_save, tell
from dicelab.store.lessons import LESSON_FILE, LONGEST_TITLE, Lesson, bundled_lessons

_EDITOR_WIDTH = 264
_ADD = "Add this as a step"
_PRIVATE_TABS = {
    "Test": "None of your rolls go into the lesson. This step shows the die that is open in Test.",
    "Draw": "This step only opens Draw. No names or draws go into the lesson.",
}


class LessonBar(QFrame):
    """The question shrinks when the answer comes, so that the figures keep most of their room."""

    def __init__(self, lesson: OpenLesson) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setAccessibleName("Lesson")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._lesson = lesson
        self._title = described(shrinkable(label(style="step")), "Step's title", "")
        self._text = described(label(style="question", wrap=True), "Step's question", "")
        self._answer = described(label(style="question", wrap=True), "Step's answer", "")
        self._asked = described(label(style="asked", wrap=True), "Question that was asked", "")
        self._count = label(style="muted")
        self._back = button("Back", "Take back the last press (Page Up)", lesson.back, "quiet")
        self._forward = button("Forward", "What the next press does (Page Down)", lesson.forward, "primary")
        leave = button("Leave lesson", "Go back to your own die and settings", lesson.leave, "quiet")
        head = row((self._title, 1), self._count, self._back, self._forward, leave)
        layout = column(head, self._text, self._asked, self._answer, spacing=0)
        layout.setContentsMargins(WIDE, TIGHT, WIDE, TIGHT)
        self.setLayout(layout)
        lesson.changed.connect(self._show)
        lesson.workbench.look_changed.connect(self._follow_look)
        self.hide()

    def _follow_look(self) -> None:
        if self.isVisible() and self._lesson.workbench.is_presenting:
            self.setFocus()

    def _show(self) -> None:
        lesson = self._lesson
        self.setVisible(lesson.lesson is not None)
        if lesson.lesson is None:
            return
        step = lesson.step
        self._title.setText(step.title)
        answer = step.answer and lesson.is_revealed and f"Answer: {step.answer}"
        texts = ("", step.text, answer) if answer else (step.text, "", "")
        for words, text in zip((self._text, self._asked, self._answer), texts, strict=True):
            words.setText(text)
            words.setVisible(bool(text))
        self._count.setText(f"Step {lesson.at + 1} of {len(lesson.steps)} · Page Down goes on")
        self._forward.setText(f"{lesson.next_press} ▸")
        self._forward.setAccessibleDescription(self._forward.text())
        if not lesson.can_go_back and self._back.hasFocus():
            self.setFocus()
        self._back.setEnabled(lesson.can_go_back)
        if lesson.workbench.is_presenting:
            self.setFocus()


def _typed_rolls(text: str) -> tuple[int, ...]:
    """Read numbers such as `1, 10, 1000`. A comma that might also mark thousands is refused."""
    if unclear := re.search(r"\d+,\d{3}\b", text):
        first, second = unclear[0].split(",")
        raise DiceError(
            f"{quoted(unclear[0])} may be one number or two. Write {first}{second}, or {first}, {second}."
        )
    amounts = text.replace(",", " ").split()
    return tuple(limits.typed_number("The number of rolls", one, 1, limits.MAX_ROLLS) for one in amounts)


class LessonEditor(QFrame):
    """Each key that is typed goes into the lesson at once, so that nothing waits to be lost."""

    def __init__(self, lesson: OpenLesson, add_step: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("editor")
        self.setAccessibleName("Lesson editor")
        self._lesson, self._notice, self._is_typing = lesson, Notice(), False
        self._usual_width = 0
        self._name = described(QLineEdit(maxLength=LONGEST_TITLE), "Lesson's title", "The name of the lesson")
        self._name.textEdited.connect(lambda title: self._take(partial(lesson.rename, title)))
        self._steps = described(QListWidget(), "Steps", "Pick a step to show it")
        self._steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._steps.setMinimumHeight(90)
        self._steps.currentRowChanged.connect(lesson.show_step)
        self._earlier = button("Up", "Move this step earlier", partial(lesson.move_step, -1), "quiet")
        self._later = button("Down", "Move this step later", partial(lesson.move_step, 1), "quiet")
        recapture = button("Recapture", "Give this step the window as it is now", lesson.recapture, "quiet")
        remove = button("Remove", "Remove this step. Undo brings it back", lesson.remove_step, "quiet")
        self._title = described(QLineEdit(maxLength=LONGEST_TITLE), "Title", "The heading of this step")
        self._title.textEdited.connect(lambda title: self._take(partial(lesson.change_step, title=title)))
        self._text = self._paragraph("Question", "A line or two for the class", "text")
        self._answer = self._paragraph("Answer", "Shown on reveal, and on the teacher's handout", "answer")
        self._rolls = described(
            QLineEdit(placeholderText="such as 1, 10, 100"), "Rolls", "How many rolls each press makes"
        )
        self._rolls.textEdited.connect(
            lambda text: self._take(lambda: lesson.change_step(rolls=_typed_rolls(text)))
        )
        self._note = label(style="muted", wrap=True)
        edits = (self._earlier, self._later, recapture, remove)
        fields = column(
            row((self._name, 1), button("Done", "Close the editor", self.hide, "quiet")),
            (self._steps, 1),
            row(*((shrinkable(edit), len(edit.text()) + 3) for edit in edits), spacing=0),
            button(_ADD, "Capture the window as the next step (Ctrl+L)", add_step, "primary"),
            self._notice,
            row(label("Title"), self._title),
            label("Question"),
            self._text,
            label("Answer"),
            self._answer,
            row(label("Rolls"), (self._rolls, 1)),
            self._note,
            spacing=TIGHT,
            margin=GAP,
        )
        self.setLayout(column(scrolled(fields, "Lesson's fields")))
        lesson.changed.connect(self._show)
        lesson.workbench.look_changed.connect(self._show)
        self.hide()

    def _paragraph(self, name: str, tooltip: str, field: str) -> QPlainTextEdit:
        box = described(QPlainTextEdit(tabChangesFocus=True, placeholderText=tooltip), name, tooltip)

        def change() -> None:
            self._lesson.change_step(**{field: " ".join(box.toPlainText().split())})

        box.textChanged.connect(lambda: self._take(change))
        return box

    def _take(self, change: Callable[[], object]) -> None:
        self._is_typing = True
        with self._notice.catching():
            change()
        self._is_typing = False

    def begin(self) -> None:
        """Show the editor, ready for the step's title to be typed."""
        self.show()
        self._title.setFocus()
        self._title.selectAll()

    def showEvent(self, _event: QShowEvent) -> None:
        """Widen the window if the tabs would have too little room."""
        window = self.window()
        self._usual_width = self._usual_width or window.minimumWidth()
        window.setMinimumWidth(min(self._usual_width + self.width(), window.screen().availableSize().width()))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._usual_width and not event.spontaneous():
            self.window().setMinimumWidth(self._usual_width)

    def _show(self) -> None:
        lesson, scale = self._lesson, self._lesson.workbench.control_scale
        if lesson.lesson is None or lesson.workbench.is_presenting:
            self.hide()
        if lesson.lesson is None:
            return
        step = lesson.step
        self.setFixedWidth(round(_EDITOR_WIDTH * scale))
        titles = [displayed(f"{number}. {one.title}") for number, one in enumerate(lesson.steps, start=1)]
        with QSignalBlocker(self._steps):
            if titles != [self._steps.item(at).text() for at in range(self._steps.count())]:
                self._steps.clear()
                self._steps.addItems(titles)
            self._steps.setCurrentRow(lesson.at)
        self._earlier.setEnabled(lesson.at > 0)
        self._later.setEnabled(lesson.at + 1 < len(lesson.steps))
        self._rolls.setEnabled(bool(step.rolls) or lesson.can_roll)
        self._note.setText("" if step.screen.example else _PRIVATE_TABS.get(step.screen.tab, ""))
        if self._is_typing:
            return
        self._notice.say()
        rolls = ", ".join(map(str, step.rolls))
        for line, text in (
            (self._name, lesson.lesson.title),
            (self._title, step.title),
            (self._rolls, rolls),
        ):
            line.setText(text)
            line.setCursorPosition(0)
        for box, text in ((self._text, step.text), (self._answer, step.answer)):
            box.setFixedHeight(round(92 * scale))
            with QSignalBlocker(box):
                box.setPlainText(text)


def offer_lessons(menu: QMenu, lesson: OpenLesson) -> None:
    """Let the menu list the bundled lessons and the user's own. Their files are read when it opens."""

    def add(one: Lesson) -> None:
        text = f"{control_text(one.title or 'Untitled')}\t{counted(len(one.steps), 'step')}"
        menu.addAction(text, partial(lesson.open, one))

    def fill() -> None:
        menu.clear()
        for one in bundled_lessons().values():
            add(one)
        menu.addSeparator()
        for one in lesson.written.items:
            add(one)

    menu.aboutToShow.connect(fill)


class LessonOffer(QPushButton):
    """The first start offers the lessons beside the first tab, until one of them has been opened."""

    def __init__(self, lesson: OpenLesson, tabs: QTabBar, is_first_start: bool) -> None:
        super().__init__("New here? Take a lesson")
        described(self, self.text(), "Four short lessons show you round. They stay in the Lesson menu")
        self.setObjectName("tour")
        self.setMenu(menu := QMenu(self))
        offer_lessons(menu, lesson)
        self._lesson, self._tabs, self._is_due = lesson, tabs, is_first_start
        for changed in (lesson.changed, tabs.currentChanged, lesson.workbench.look_changed):
            changed.connect(self._follow)
        if not is_first_start:
            self.hide()

    def _follow(self) -> None:
        self._is_due &= self._lesson.lesson is None
        is_in_the_way = self._tabs.currentIndex() or self._lesson.workbench.is_presenting
        self.setVisible(self._is_due and not is_in_the_way)


class LessonMenu(QMenu):
    def __init__(self, window: QWidget, lesson: OpenLesson) -> None:
        super().__init__("&Lesson", window)
        self._window, self._lesson, self._workbench = window, lesson, lesson.workbench
        self.editor = LessonEditor(lesson, self._add_step)
        offer_lessons(self.addMenu("&Start a lesson"), lesson)
        self.addAction("&Open lesson…", self._open)
        self.addSeparator()
        self.addAction(f"&{_ADD}", QKeySequence("Ctrl+L"), self._add_step)
        self._needing_a_lesson: list[QAction] = [
            self.addAction("&Edit lesson", self.editor.begin),
            self.addAction("Sa&ve lesson…", self._save),
            self.addAction("&Print handout…", self._print),
            self.addAction("&Leave lesson", lesson.leave),
        ]
        self._delete = self.addAction("&Delete lesson", lesson.delete)
        lesson.changed.connect(self._follow_lesson)
        self._follow_lesson()

    def _follow_lesson(self) -> None:
        for action in self._needing_a_lesson:
            action.setEnabled(self._lesson.lesson is not None)
        self._delete.setEnabled(
            bool(self._lesson.lesson) and self._lesson.lesson in self._lesson.written.items
        )

    def _add_step(self) -> None:
        try:
            self._lesson.add_step()
        except DiceError as error:
            tell(self._window, str(error))
        else:
            if not self._workbench.is_presenting:
                self.editor.begin()

    def _print(self) -> None:
        from dicelab.gui.lessons.handout import HandoutDialog

        if lesson := self._lesson.lesson:
            dialog = HandoutDialog(self._window, self._workbench, lesson)
            dialog.exec()
            dialog.deleteLater()

    def _open(self) -> None:
        if path := ask_what_to_open(self._window, self._workbench, "Open a lesson", "Lessons (*.json)"):
            try:
                self._lesson.open(LESSON_FILE.read(path))
            except DiceError as error:
                tell(self._window, str(error))

    def _save(self) -> None:
        lesson, formats = self._lesson.lesson, {"json": "Lessons"}
        if lesson and (
            path := ask_where_to_save(self._window, self._workbench, "Save the lesson", lesson.title, formats)
        ):
            try:
                LESSON_FILE.write(lesson, path)
            except DiceError as error:
                tell(self._window, str(error))
            else:
                self._workbench.saved.emit(path)
