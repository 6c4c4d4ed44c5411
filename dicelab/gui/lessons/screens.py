"""A step's screen is captured from a tab, and shown in one."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from dicelab.figures.palette import Palette
from dicelab.gui.runner import Runner
from dicelab.gui.tabs import TABS
from dicelab.gui.widgets.figure_card import FigureCard
from dicelab.gui.widgets.tab import Pages, Tab
from dicelab.gui.workbench import Workbench
from dicelab.store.lessons import Screen
from dicelab.store.settings import Session


def _pages_in_front(tab: QWidget) -> list[Pages]:
    """Return the rows of pages that can be seen, from the outside in."""
    return [pages for pages in tab.findChildren(Pages) if pages.isVisibleTo(tab)]


def whole_screen(workbench: Workbench, title: str, tab: QWidget) -> Screen:
    """Return the screen of the tab in front, with the die and all the other tabs' settings too."""
    card = tab.stage.enlarged if isinstance(tab, Tab) else None
    pages = tuple(pages.title for pages in _pages_in_front(tab))
    enlarged = card.name if isinstance(card, FigureCard) else ""
    die, example = workbench.die.without_body_odds(), tab.example if isinstance(tab, Tab) else ""
    return Screen(title, die, workbench.tabs, pages, enlarged, example, is_whole=True)


def captured_screen(workbench: Workbench, title: str, tab: QWidget) -> Screen:
    """Return only what the tab in front shows. Of its runs, that is the one in hand."""
    screen = whole_screen(workbench, title, tab)
    in_hand = {runner.settings: runner.run for runner in tab.findChildren(Runner)}
    playing = {
        name: replace(watched.value, runs=(run,) if (run := in_hand.get(watched)) else ())
        for name, watched in workbench.settings.items()
        if hasattr(watched.value, "runs")
    }
    return replace(screen, tabs=replace(screen.tabs, **playing)).pared()


def show_pages(tab: QWidget, screen: Screen) -> None:
    """Turn to the screen's pages, or else to the first, and enlarge its figure."""
    if isinstance(tab, Tab):
        tab.stage.restore()
        tab.show_example(screen.example)
    depth = 0
    while depth < len(rows := _pages_in_front(tab)):
        titles = rows[depth].titles
        wanted = screen.pages[depth] if depth < len(screen.pages) else ""
        rows[depth].turn_to(wanted if wanted in titles else titles[0])
        depth += 1
    if isinstance(tab, Tab):
        tab.finding.fit()
    # Present may have put the card itself away.
    cards = (card for card in tab.findChildren(FigureCard) if (card.parentWidget() or card).isVisibleTo(tab))
    card = next((card for card in cards if card.name == screen.enlarged), None)
    if card and screen.enlarged and isinstance(tab, Tab):
        tab.stage.enlarge(card)


def tab_showing(screen: Screen, parent: QWidget, palette: Palette) -> tuple[Workbench, QWidget]:
    """Return a new workbench and a tab that shows the screen, apart from the user's window and settings.

    The tab comes to life when it is shown. `roll_wanted` and `hide_answer` then do what a clicker would.
    """
    workbench = Workbench(parent, Session(), palette)
    workbench.take_over(screen.die, screen.parts)
    tab = next(entry for entry in TABS if entry.title == screen.tab).create(workbench)
    tab.setParent(parent)
    show_pages(tab, screen)
    return workbench, tab
