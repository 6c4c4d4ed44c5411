"""A `Tab` has controls on the left, a finding above its figures, and a footer.

Its figures usually lie on `Pages`, each a `TabPage` that may bring its own controls, footer and finding.
"""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, Signal, SignalInstance
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from dicelab.figures.questions import ANY_QUESTION
from dicelab.gui.widgets.answers import AnswerLabel, CoverView
from dicelab.gui.widgets.basics import (
    GAP,
    STRETCH,
    WIDE,
    Part,
    column,
    described,
    panel,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.figure_card import FigureCard, FigureStage
from dicelab.gui.workbench import Workbench

# A page may be given as a function, which builds it when it is first shown.
PagesByTitle = Mapping[str, QWidget | Callable[[], QWidget]]


def swap_in_present(
    workbench: Workbench, away: Sequence[QWidget] = (), instead: Sequence[QWidget] = ()
) -> None:
    """Put some widgets `away` whenever Present hides the controls, and show others `instead`.

    They must be in their layouts already.
    """

    def follow() -> None:
        for widget in away:
            widget.setVisible(not workbench.hides_controls)
        for widget in instead:
            widget.setVisible(workbench.hides_controls)

    workbench.look_changed.connect(follow)
    follow()


class TabPage(QWidget):
    """A page follows the given `changes`, but only while it can be seen.

    While the answer is hidden, its `question` stands for the finding, and `observed` for the aside. A page
    that asks nothing or `is_all_answer` is covered whole. One whose question is None hides nothing.
    """

    said = Signal()
    question: str | None = ""
    observed = ""
    is_all_answer = False

    def __init__(self, workbench: Workbench, *changes: SignalInstance) -> None:
        super().__init__()
        self.workbench = workbench
        self.finding = self.aside = ""
        self.controls: QWidget | None = None
        self.footer: QWidget | None = None
        for changed in (*changes, workbench.hiding_changed):
            changed.connect(self.refresh)

    def show_now(self) -> None:
        """Bring the page up to date."""

    def refresh(self) -> None:
        if self.isVisible():
            self.show_now()

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()

    def say(self, sentence: str, aside: str = "") -> None:
        self.finding, self.aside = sentence, aside
        self.said.emit()

    def ask(self, question: str | None, observed: str = "") -> None:
        """Say what the class is to predict, and what it has seen so far. Neither may tell the answer."""
        self.question, self.observed = question, observed
        self.said.emit()

    def set_controls(self, *parts: Part, are_presented: bool = False) -> None:
        """Give the page its own controls. They stay in Present only if working them is what is shown."""
        self.controls = scrolled(column(*parts, spacing=WIDE), "Controls")
        self.controls.setProperty("is_presented", are_presented)

    def arrange(self, *picture: Part) -> None:
        self.setLayout(column(*picture))


class Pages(TabPage):
    """A row of titles turns the pages beneath it.

    It has the controls, the footer and the finding of the page in front, and so can itself be a page.
    """

    turned = Signal(QWidget)
    front: QWidget

    def __init__(self, workbench: Workbench, name: str, pages: PagesByTitle) -> None:
        super().__init__(workbench)
        self._pages = dict(pages)
        self._stack = QStackedWidget()
        self._cover = CoverView(workbench)
        self._bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._bar.setObjectName("pages")
        self._bar.setAccessibleName(name)
        self.setFocusProxy(self._bar)
        for title, page in pages.items():
            self._bar.addTab(title)
            if isinstance(page, QWidget):
                self._add(page)
        self._bar.currentChanged.connect(lambda index: self.turn_to(self._bar.tabText(index)))
        self.header = row(self._bar, STRETCH, spacing=0)
        self._titles = panel(self.header)
        self.arrange(self._titles, (self._stack, 1))
        self._stack.addWidget(self._cover)
        self.turn_to(self._bar.tabText(0))
        workbench.hiding_changed.connect(self._follow_front)

    @property
    def titles(self) -> list[str]:
        return list(self._pages)

    @property
    def title(self) -> str:
        """Return the title of the page in front."""
        return self._bar.tabText(self._bar.currentIndex())

    def show_titles(self, are_shown: bool) -> None:
        """Show the titles and the controls beside them, or give their row to the page."""
        self._titles.setVisible(are_shown)

    def _add(self, page: QWidget) -> None:
        self._stack.addWidget(page)
        if isinstance(page, TabPage):
            page.said.connect(self._follow_front)

    def turn_to(self, title: str) -> QWidget:
        page = self._pages[title]
        if not isinstance(page, QWidget):
            page = self._pages[title] = page()
            self._add(page)
        self.front = page
        self._show_front()
        self._bar.setCurrentIndex(list(self._pages).index(title))
        self._follow_front()
        self.turned.emit(page)
        return page

    def _show_front(self) -> None:
        page = self.front
        # A figure hides its own answer.
        asks_nothing = getattr(page, "question", "") == "" and not isinstance(page, FigureCard)
        is_answer = asks_nothing or getattr(page, "is_all_answer", False)
        self._stack.setCurrentWidget(self._cover if is_answer and self.workbench.hides_answer else page)

    def _follow_front(self) -> None:
        self._show_front()
        question = getattr(self.front, "question", "")
        self.question = ANY_QUESTION if question == "" else question
        self.observed = getattr(self.front, "observed", "")
        if isinstance(page := self._stack.currentWidget(), TabPage):
            self.controls, self.footer = page.controls, page.footer
            self.say(page.finding, page.aside)
        else:
            self.controls = self.footer = None
            self.say("")


class _Finding(AnswerLabel):
    """The finding takes a second line when it must, and keeps it, so that a live sentence moves nothing."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench, ANY_QUESTION, "finding")
        self.setAccessibleName("Finding")

    def say(self, sentence: str) -> None:
        self.setText(sentence)

    def _show(self) -> None:
        super()._show()
        # A check that has failed must not be taken for a pass at a glance.
        if (has_failed := self.text().startswith("✗")) != bool(self.property("failed")):
            self.setProperty("failed", has_failed)
            self.setIndent(GAP if has_failed else -1)
            self.style().polish(self)
        if self.isVisible() and self.heightForWidth(self.width()) > self.height():
            self.fit()

    def fit(self) -> None:
        self.setMinimumHeight(0)
        self.setFixedHeight(max(self.heightForWidth(self.width()), self.fontMetrics().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit()


class Tab(QWidget):
    """A tab lays itself out once, with `arrange_pages`, or with `arrange` if it words its own finding.

    `aside` is a second, smaller line under the finding. `footer` has room for a row of controls.
    """

    controls_width = 288
    presents_own_controls = False
    """Without this, the tab's own controls are put away while presenting."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.workbench = workbench
        self.finding = shrinkable(_Finding(workbench))
        self.aside = shrinkable(described(AnswerLabel(workbench, style="aside"), "Aside", ""))
        self.aside.hide()
        self.footer = column()
        # The tab's own controls come first, and serve the pages that have none.
        self._controls = QStackedWidget()
        self._page_footer: QWidget | None = None

    def arrange(self, controls: QWidget, *picture: Part) -> None:
        self._controls.addWidget(controls)
        self.stage = FigureStage(self.workbench, column(*picture))
        words = column(self.finding, self.aside, spacing=0)
        body = row(self._controls, (column(words, (self.stage, 1), spacing=GAP), 1), spacing=WIDE)
        self.setLayout(column((body, 1), self.footer, margin=WIDE))
        for changed in (self.workbench.look_changed, self.stage.changed):
            changed.connect(self.fit_controls)
        self.fit_controls()

    def arrange_pages(self, name: str, controls: QWidget, pages: PagesByTitle) -> None:
        self.pages = Pages(self.workbench, name, pages)
        self.arrange(controls, (self.pages, 1))
        self.pages.said.connect(self._follow_page)
        self._follow_page()

    @property
    def page(self) -> QWidget:
        return self.pages.front

    @property
    def example(self) -> str:
        """Return the name of the published example that stands in for the user's own records, if any."""
        return ""

    def show_example(self, name: str) -> None:
        """Show the example that a lesson names, or without a name the user's own records."""

    def fit_controls(self) -> None:
        is_own, front = self._controls.currentIndex() == 0, self._controls.currentWidget()
        are_presented = self.presents_own_controls if is_own else front and front.property("is_presented")
        are_spare = self.workbench.hides_controls and not are_presented
        self._controls.setFixedWidth(round(self.controls_width * self.workbench.control_scale))
        self._controls.setVisible(not (are_spare or self.stage.enlarged))

    def _follow_page(self) -> None:
        self.finding.ask(self.pages.question)
        self.aside.ask(None if self.pages.question is None else self.pages.observed)
        self.finding.say(self.pages.finding)
        self.aside.setText(self.pages.aside)
        # While the answer is hidden, what was observed is the main news.
        is_news = self.workbench.hides_answer and bool(self.pages.observed)
        if (style := "finding" if is_news else "aside") != self.aside.objectName():
            self.aside.setObjectName(style)
            self.aside.style().unpolish(self.aside)
            self.aside.style().polish(self.aside)
        self.aside.setVisible(bool(self.aside.text() or self.pages.aside))
        self._show_controls(self.pages.controls)
        if self.pages.footer is not self._page_footer:
            self._show_footer(self.pages.footer)

    def _show_controls(self, controls: QWidget | None) -> None:
        if controls and self._controls.indexOf(controls) < 0:
            self._controls.addWidget(controls)
        self._controls.setCurrentIndex(self._controls.indexOf(controls) if controls else 0)
        self.fit_controls()

    def _show_footer(self, footer: QWidget | None) -> None:
        if old := self._page_footer:
            if old.isAncestorOf(self.focusWidget() or self):
                # Qt would pass the focus on to the die's name, ready to be typed over.
                self.pages.setFocus()
            old.hide()
            self.footer.removeWidget(old)
        self._page_footer = footer
        if footer:
            self.footer.addWidget(footer)
            footer.show()
