"""The main window has the menus and the current die above the tabs, and remembers the last session."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, QUrl, Signal, qVersion
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDesktopServices,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QFrame,
    QMainWindow,
    QMenu,
    QMessageBox,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from dicelab.core.die import Die
from dicelab.core.resources import VERSION
from dicelab.gui.autosave import Autosave
from dicelab.gui.die_bar import DieBar
from dicelab.gui.file_menu import DieFiles, save_rolls
from dicelab.gui.jobs import Job
from dicelab.gui.lessons.clicker import Clicker
from dicelab.gui.lessons.open_lesson import OpenLesson
from dicelab.gui.lessons.panels import LessonBar, LessonMenu, LessonOffer
from dicelab.gui.look import THEMES, Presenter, apply_theme, palette_for, presenting_keys
from dicelab.gui.manual import Manual
from dicelab.gui.tabs import TABS
from dicelab.gui.undo import UndoKeys
from dicelab.gui.widgets.answers import HIDING_KEY, RevealBar
from dicelab.gui.widgets.basics import GAP, STRETCH, TIGHT, WIDE, button, column, described, label, panel, row
from dicelab.gui.widgets.tab import Pages, Tab
from dicelab.gui.workbench import Workbench
from dicelab.store.settings import SETTINGS, Session

_SAVED_NOTE_MS = 8000

_SMALLEST_SIZE, _USUAL_SIZE = QSize(1000, 660), QSize(1280, 820)
# The title bar and borders, whose true size is not known until the window is on the screen.
_FRAME_SIZE = QSize(16, 48)


def _show_about(window: QWidget) -> None:
    box = QMessageBox(window)
    box.setWindowTitle("About dicelab")
    box.setIconPixmap(window.windowIcon().pixmap(80))
    box.setText(f"<h3>dicelab {VERSION}</h3>A laboratory for dice, fair and unfair.")
    box.setInformativeText(
        "Free software under the MIT licence.\n\n"
        f"Built with Qt {qVersion()} and PySide6 (LGPL), pyqtgraph, NumPy, SciPy, Numba, Icepool, "
        "gmpy2 (LGPL), "
        "trimesh, Manifold and fontTools. Set in Source Sans by Adobe, with symbols from Noto by Google "
        "(SIL Open Font License)."
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class _SavedNote(QFrame):
    """This note says for a while where a file went."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("saved")
        self._window, self._folder = window, Path()
        self._text = described(label(), "Saved", "")
        show = button("Show folder", "Open the folder that holds it", self._show_folder, "quiet")
        self.setLayout(row(self._text, show, margin=GAP))
        self._timer = QTimer(self, singleShot=True, interval=_SAVED_NOTE_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def announce(self, path: Path) -> None:
        self._folder = path if path.is_dir() else path.parent
        self.ensurePolished()
        room = self._window.width() * 2 // 3
        place = self._text.fontMetrics().elidedText(str(path), Qt.TextElideMode.ElideMiddle, room)
        self._text.setText(f"Saved {'in' if path.is_dir() else 'as'} {place}")
        self.adjustSize()
        # In Present the tabs are at the very top.
        top = self._window.height() - self.height() - GAP if self._window.isFullScreen() else GAP
        self.move((self._window.width() - self.width()) // 2, top)
        self.show()
        self.raise_()
        self._timer.start()

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder))


class MainWindow(QMainWindow):
    opened = Signal()

    def __init__(self, die: Die | None = None) -> None:
        super().__init__()
        self.setWindowTitle("dicelab")
        stored, problem = SETTINGS.restore()
        session = stored or Session()
        self._theme = session.theme if session.theme in THEMES else "system"
        self.workbench = Workbench(self, session, palette_for(self._theme))
        key = presenting_keys()[0].toString(QKeySequence.SequenceFormat.NativeText)
        self._present = button(
            "Present", f"Fill the screen, in large type ({key})", self._toggle_presenting, "quiet"
        )
        self._controls = button(
            "Controls", "Show the controls that Present puts away", self._toggle_controls, "quiet"
        )
        self._controls.setCheckable(True)
        self._controls.setParent(self)
        self.workbench.look_changed.connect(self._restyle)
        self._restyle()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)

        self._has_been_painted = False
        self._bar = DieBar(self.workbench)
        self._tab_bar = QTabBar(drawBase=False, expanding=False)
        self._tab_bar.setAccessibleName("Tabs")
        # Space must then roll the new die, and not type into the box.
        self._bar.picked.connect(self._tab_bar.setFocus)
        self._pages = QStackedWidget()
        self._built: dict[int, QWidget] = {}
        for index, tab in enumerate(TABS):
            self._tab_bar.addTab(tab.title)
            self._tab_bar.setTabToolTip(index, tab.question)
            if tab.title == session.tab:
                self._tab_bar.setCurrentIndex(index)
        self._tab_bar.currentChanged.connect(self._show_tab)
        self.workbench.tab_wanted.connect(self._turn_to)
        self.workbench.page_wanted.connect(self._turn_to_page)
        self.lesson = OpenLesson(self, self.workbench, lambda: (self._tab_title(), self.tab))
        self._lesson_menu = LessonMenu(self, self.lesson)
        offer = LessonOffer(self.lesson, self._tab_bar, is_first_start=not (stored or problem))
        self._hiding = RevealBar(self.workbench)
        header = column(
            self._bar,
            row(self._tab_bar, STRETCH, offer, self._hiding, self._controls, self._present),
            spacing=TIGHT,
        )
        header.setContentsMargins(WIDE, TIGHT, WIDE, 0)
        work = row((column(LessonBar(self.lesson), (self._pages, 1), spacing=0), 1), spacing=0)
        work.addWidget(self._lesson_menu.editor)
        self.setCentralWidget(panel(column(panel(header, "header"), (work, 1), spacing=0)))
        self._presenter = Presenter(self, self.workbench, session.text_size, [self.menuBar(), self._bar])
        note = _SavedNote(self)
        self.workbench.saved.connect(note.announce)
        for changed in (self.workbench.look_changed, self.workbench.die_edited):
            changed.connect(note.hide)
        self._add_menus()
        UndoKeys(self)
        Clicker(self, self.lesson)
        for changed in (self.lesson.changed, self.workbench.look_changed, self.workbench.hiding_changed):
            changed.connect(self._make_room_for_lesson)
        self._tab_bar.currentChanged.connect(self._make_room_for_lesson)

        # What the window only fills in for missing settings is no change of the user's.
        opening = replace(
            session, die=self.workbench.die.without_body_odds(), tab=self._tab_title(), theme=self._theme
        )
        autosave = Autosave(self, SETTINGS, opening, self._session)
        self.workbench.watch(autosave, problem)
        for watched in self.workbench.settings.values():
            watched.changed.connect(autosave.soon)
        for changed in (
            self.workbench.die_changed,
            self.workbench.look_changed,
            self._tab_bar.currentChanged,
        ):
            changed.connect(autosave.soon)
        if die:
            self.workbench.choose_die(die)
        room = self.screen().availableSize() - _FRAME_SIZE
        self.setMinimumSize(_SMALLEST_SIZE.boundedTo(room))
        if not self.restoreGeometry(QByteArray.fromBase64(session.geometry.encode(errors="replace"))):
            self.resize(_USUAL_SIZE.boundedTo(room))
        self._tab_bar.setFocus()

    @property
    def tab(self) -> QWidget:
        """Return the tab in front."""
        self._show_tab()
        return self._built[self._tab_bar.currentIndex()]

    def paintEvent(self, event: QPaintEvent) -> None:
        """Show the window first, since its tab takes a while to load."""
        super().paintEvent(event)
        if not self._has_been_painted:
            self._has_been_painted = True
            QTimer.singleShot(0, self, self._fill)

    def _fill(self) -> None:
        self._show_tab()
        self._bar.follow_die()
        QTimer.singleShot(1, self, self._finish_opening)

    def _finish_opening(self) -> None:
        # On Windows, a timer can overtake the painting that is due.
        self.repaint()
        self.opened.emit()

    def _show_tab(self) -> None:
        """Tabs are imported and built on first use, so that the window opens quickly."""
        index = self._tab_bar.currentIndex()
        if index not in self._built:
            self._built[index] = TABS[index].create(self.workbench)
            self._pages.addWidget(self._built[index])
        self._pages.setCurrentWidget(self._built[index])
        self._bar.leave_die_unnamed(self._tab_title() in ("Sets", "Draw"))

    def _turn_to(self, title: str) -> None:
        for index, tab in enumerate(TABS):
            if tab.title == title:
                self._tab_bar.setCurrentIndex(index)

    def _turn_to_page(self, title: str, page: str) -> None:
        self._turn_to(title)
        if isinstance(self.tab, Tab):
            self.tab.pages.turn_to(page)

    def _make_room_for_lesson(self) -> None:
        """Let a lesson's words replace its tab's question and finding, and in Present the pages' titles."""
        step, bench = self.lesson.step if self.lesson.lesson else None, self.workbench
        # The lesson's own button reveals what its step hides.
        self._hiding.setHidden(not bench.hides_answer or bool(step and self.lesson.is_to_reveal))
        for pages in self.findChildren(Pages):
            pages.show_titles(not (step and bench.hides_controls))
        for index, tab in self._built.items():
            is_asked = bool(step and step.text and step.screen.tab == TABS[index].title)
            if isinstance(tab, Tab):
                tab.finding.setHidden(is_asked and (bench.hides_answer or bool(step and step.answer)))

    def _tab_title(self) -> str:
        return TABS[self._tab_bar.currentIndex()].title

    def _toggle_presenting(self) -> None:
        self._presenter.present(not self.workbench.is_presenting)

    def _toggle_controls(self) -> None:
        self._presenter.toggle_controls()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc goes back from an enlarged figure, and then from presenting."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
            return
        # A figure that the lesson enlarged is part of what is presented.
        is_presented = (
            self.workbench.is_presenting and self.lesson.lesson and self.lesson.step.screen.enlarged
        )
        if isinstance(self.tab, Tab) and self.tab.stage.enlarged and not is_presented:
            self.tab.stage.restore()
        else:
            self._presenter.present(False)

    def _add_menus(self) -> None:
        def add(menu: QMenu, text: str, keys: str, action: Callable[[], object]) -> QAction:
            made = menu.addAction(text)
            made.setShortcuts(QKeySequence.listFromString(keys))
            made.triggered.connect(lambda: action())
            return made

        files, menu = DieFiles(self, self.workbench), self.menuBar().addMenu("&File")
        add(menu, "&Open die…", "Ctrl+O", files.open)
        add(menu, "&Save die", "Ctrl+S", files.save)
        add(menu, "Save die &as…", "Ctrl+Shift+S", files.save_as)
        add(menu, "Save &every roll…", "", lambda: save_rolls(self.tab))
        menu.addSeparator()
        add(menu, "&Quit", "Ctrl+Q", self.close)

        history, menu = self.workbench.history, self.menuBar().addMenu("&Edit")
        undo, redo = history.createUndoAction(self, "&Undo"), history.createRedoAction(self, "&Redo")
        undo.setShortcut(QKeySequence("Ctrl+Z"))
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addActions([undo, redo])

        def name_steps() -> None:
            """A step such as “change of weights” would give the answer away."""
            steps = ("", "") if self.workbench.hides_answer else (history.undoText(), history.redoText())
            for action, verb, step in zip((undo, redo), ("&Undo", "&Redo"), steps, strict=True):
                action.setText(f"{verb} {step}".strip())

        menu.aboutToShow.connect(name_steps)

        menu = self.menuBar().addMenu("&View")
        for index, tab in enumerate(TABS):
            add(menu, tab.title, f"Ctrl+{index + 1}", partial(self._tab_bar.setCurrentIndex, index))
        menu.addSeparator()
        add(menu, "&Present", "", self._toggle_presenting).setShortcuts(presenting_keys())
        bench = self.workbench
        hiding = add(menu, "&Hide the answer", HIDING_KEY, lambda: bench.hide_answer(not bench.hides_answer))
        hiding.setCheckable(True)
        hiding.setChecked(bench.hides_answer)
        bench.hiding_changed.connect(lambda: hiding.setChecked(bench.hides_answer))
        add(menu, "La&rger text", "Ctrl++; Ctrl+=", partial(self._presenter.change_size, 1))
        add(menu, "S&maller text", "Ctrl+-", partial(self._presenter.change_size, -1))
        add(menu, "&Usual text size", "Ctrl+0", partial(self._presenter.change_size, 0))
        menu.addSeparator()
        themes = QActionGroup(self)
        for theme, text in THEMES.items():
            choice = themes.addAction(add(menu, f"{text} theme", "", partial(self.set_theme, theme)))
            choice.setCheckable(True)
            choice.setChecked(theme == self._theme)

        self.menuBar().addMenu(self._lesson_menu)

        menu = self.menuBar().addMenu("&Help")
        add(menu, "&Help on this tab", "F1", lambda: self._show_help(self._help_page))
        add(menu, "How &to…", "", partial(self._show_help, "how-to"))
        add(menu, "&Lessons", "", partial(self._show_help, "lessons"))
        add(menu, "&Reference", "", partial(self._show_help, "reference"))
        add(menu, "&About dicelab", "", partial(_show_about, self))
        # Their keys must work while the menus are hidden too.
        for menu in (*self.menuBar().findChildren(QMenu), self._lesson_menu):
            self.addActions(menu.actions())
            self._open_in_present(menu)

    def _open_in_present(self, menu: QMenu) -> None:
        """Let a menu's key open it in Present too, which hides the menu bar."""
        key = QShortcut(QKeySequence.mnemonic(menu.title()), self, lambda: menu.popup(self.pos()))
        key.setEnabled(False)
        self.workbench.look_changed.connect(lambda: key.setEnabled(self.workbench.is_presenting))

    @property
    def _help_page(self) -> str:
        """Return the manual's page for what is in front. A page of a tab may name its own."""
        pages = (widget.property("help") for widget in self.tab.findChildren(QWidget) if widget.isVisible())
        return next(filter(None, pages), TABS[self._tab_bar.currentIndex()].manual_pages[0])

    def _show_help(self, page: str) -> None:
        (self.findChild(Manual) or Manual(self, self.workbench)).open_page(page)

    def set_theme(self, theme: str) -> None:
        self._theme = theme
        self._follow_theme()

    def _follow_theme(self) -> None:
        self.workbench.set_palette(palette_for(self._theme))

    def _restyle(self) -> None:
        workbench = self.workbench
        apply_theme(self, workbench)
        self._controls.setVisible(workbench.is_presenting)
        self._controls.setChecked(not workbench.hides_controls)
        self._present.setText("Leave (Esc)" if workbench.is_presenting else "Present")

    def _session(self) -> Session:
        geometry, workbench = bytes(self.saveGeometry().toBase64().data()).decode(), self.workbench
        look = (self._theme, geometry, workbench.folder, self._presenter.size)
        session = Session(
            workbench.die.without_body_odds(), self._tab_title(), *look, workbench.tabs, workbench.export
        )
        return self.lesson.without_lesson(session)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._presenter.present(False)
        self.workbench.closing.emit()
        # Some work cannot be interrupted, and nobody should have to watch it end.
        self.hide()
        for job in self.findChildren(Job):
            job.stop()
        super().closeEvent(event)
