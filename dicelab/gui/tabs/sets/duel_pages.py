"""Two pages show who beats whom: one as a table, and one as a game to play."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QComboBox

from dicelab.core.text import chance, counted, displayed, listed
from dicelab.figures.charts.grid import Grid
from dicelab.figures.drawing import pen
from dicelab.figures.page import SQUARE_PAGE
from dicelab.figures.sets import Arrows, duel_grid, duel_outcomes, score_chart, solid_of
from dicelab.gui.jobs import LatestJob, once
from dicelab.gui.tabs.sets.draft import Draft, MatchPage, SetPage
from dicelab.gui.widgets.basics import (
    STRETCH,
    WIDE,
    button,
    checkbox,
    described,
    label,
    panel,
    row,
    shrinkable,
)
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.workbench import Watched, Workbench
from dicelab.sets.dice_set import DiceSet
from dicelab.sets.duels import Duels, Rounds, duels
from dicelab.store.settings import SetsSettings

_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_RULES = "You pick a die first, and then I pick one. The higher roll wins the round."
_MOST_FACES_AT_ONCE = 300
# Grime's five are the smallest published set that can beat two players at once.
_FEWEST_DICE_FOR_A_FRIEND = 5
_CHOOSE_A_CELL = "Choose a cell of the table to see every outcome of those two dice."


def _doubling_box(settings: Watched[SetsSettings]) -> QCheckBox:
    box = checkbox("Two of each", "Each player rolls two copies of the die, and adds them")
    box.clicked.connect(lambda is_ticked: settings.change(copies=2 if is_ticked else 1))
    return box


class _WinsView(FigureView):
    """A click or an arrow key picks a cell of the table of wins. Enter opens one, or closes it again."""

    picked = Signal(object)

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        described(self, "Pairs of dice", "Click a cell, or use the arrow keys, to see its outcomes")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.pair: tuple[int, int] | None = None

    @property
    def cells(self) -> dict[tuple[int, int], QRectF]:
        """Return where each cell lies in the view."""
        if not isinstance(self.figure, Grid):
            return {}
        zoom = self.zoom
        cells = self.figure.cells(QRectF(QPointF(), self.size().toSizeF() / zoom))
        return {pair: QRectF(cell.topLeft() * zoom, cell.size() * zoom) for pair, cell in cells.items()}

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pair = next((pair for pair, cell in self.cells.items() if cell.contains(event.position())), None)
        self.picked.emit(None if pair == self.pair else pair)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if step and self.pair:
            # The second try steps over the place where a die would meet itself.
            ahead = ((self.pair[0] + far * step[0], self.pair[1] + far * step[1]) for far in (1, 2))
            self.picked.emit(next((pair for pair in ahead if pair in self.cells), self.pair))
        elif step or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.picked.emit(None if self.pair else (0, 1))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (self.pair or self.hasFocus()) and (cell := self.cells.get(self.pair or (0, 1))):
            with QPainter(self) as painter:
                painter.setPen(pen(self.workbench.palette.text, 3 if self.pair else 1, dashed=not self.pair))
                painter.drawRect(cell.adjusted(1, 1, -1, -1))


class DuelsPage(SetPage[list[Duels]]):
    question = "Which die beats which? Is one of them the best?"

    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft)
        self._doubling = _doubling_box(self.settings)
        self._circle = shrinkable(
            described(QComboBox(maxVisibleItems=20), "Circle", "The circle to pick out")
        )
        self._circle.activated.connect(lambda index: self.settings.change(circle=index))
        self._circles = panel(row(label("Circle"), (self._circle, 1)))
        self._back = button("Back to the arrows", "Close this pair's outcomes", self._close_pair, "quiet")
        self._picture = FigureCard("Arrows from the winner", FigureView(workbench), page=SQUARE_PAGE)
        self._key = label(style="muted", wrap=True)
        self._wins = FigureCard("Chance to win", _WinsView(workbench), below=(self._key,))
        self._wins.view.picked.connect(lambda pair: self.settings.change(pair=pair))
        header = row(self._doubling, self._back, (self._circles, 100), STRETCH, spacing=WIDE)
        self.arrange(header, (row((self._picture, 1), (self._wins, 1)), 1))
        workbench.look_changed.connect(self.refresh)

    def work_out(self, dice_set: DiceSet) -> list[Duels]:
        both = [duels(dice_set, copies) for copies in (1, 2)]
        for one in both:
            # The search for circles is slow, and is done here so that it is off the window's thread.
            one.finding()
        return both

    def _close_pair(self) -> None:
        self._wins.view.setFocus()
        self.settings.change(pair=None)

    def show_answer(self, answer: list[Duels]) -> None:
        settings = self.settings.value
        shown, pair = answer[settings.copies - 1], settings.pair
        names = shown.dice_set.names
        if pair and (max(pair) >= len(names) or pair[0] == pair[1]):
            pair = None
        self._doubling.setChecked(settings.copies == 2)
        self._wins.view.pair = pair
        self._wins.view.show_figure(grid := duel_grid(shown))
        is_hidden = self.workbench.hides_answer
        self._key.setText(
            "How often does the die on the left beat the die above?" if is_hidden else grid.caption
        )
        outcomes = duel_outcomes(shown, *pair) if pair else None
        self._back.setVisible(outcomes is not None)
        self._circles.setVisible(len(shown.circles) > 1 and not (outcomes or is_hidden))
        if pair and outcomes:
            first, second = (names[die] for die in pair)
            self._picture.show_as(f"{first} against {second}", outcomes)
            self._wins.view.setAccessibleDescription(f"{first} against {second}")
            self.say(outcomes.caption, "Each cell's area is its chance.")
            each = ", with two of each die" if shown.copies > 1 else ""
            self.ask(f"Which wins more often{each}: {first} or {second}?")
            return
        chosen = settings.circle if settings.circle < len(shown.circles) else 0
        circle = shown.circles[chosen] if shown.circles else ()
        self._circle.clear()
        self._circle.addItems([displayed(shown.circle_text(one)) for one in shown.circles])
        self._circle.setCurrentIndex(chosen)
        self._picture.show_as("Arrows from the winner", Arrows(shown, circle, answer[0]))
        if pair:
            self.say(shown.pair_finding(*pair), "These outcomes are too many to draw.")
        else:
            self.say(shown.finding(circle), "" if self.workbench.is_presenting else _CHOOSE_A_CELL)
        self.ask(DuelsPage.question if shown.copies == 1 else "With two of each die, which beats which?")


class GamePage(MatchPage):
    question = "Who will win more often?"
    _seated: tuple[Duels, list[int]]

    def __init__(self, workbench: Workbench, draft: Draft) -> None:
        super().__init__(workbench, draft, workbench.sets_runs, "Score")
        self._duels: Duels | None = None
        self._yours = shrinkable(
            described(QComboBox(), "Your die", "Pick any die, and I will try to beat it")
        )
        self._yours.activated.connect(lambda index: self.settings.change(yours=index))
        self._friends = shrinkable(
            described(QComboBox(), "A friend's die", "Some sets can beat two players at once")
        )
        self._friends.activated.connect(
            lambda index: self.settings.change(friend=index - 1 if index else None)
        )
        self._doubling = _doubling_box(self.settings)
        self._friend = panel(row(label("A friend's"), (self._friends, 1)))
        yours = row(label("Your die"), (self._yours, 1))
        picks = row((yours, 1), (self._friend, 1), self._doubling, STRETCH, spacing=WIDE)
        self.arrange(picks, (row((self.tray, 6), (self.chart, 5)), 1))
        self._job = LatestJob(self)
        self._job.answered.connect(self._take)

    def _take(self, found: Duels) -> None:
        self._duels = found
        self.refresh()

    def show_set(self, dice_set: DiceSet) -> None:
        settings, found = self.settings.value, self._duels
        if found and (found.dice_set, found.copies) == (dice_set, settings.copies):
            self._job.forget()
            self._seat(found)
        elif sum(map(len, dice_set.dice)) <= _MOST_FACES_AT_ONCE:
            # A clicker's next press must already roll these dice.
            self._take(duels(dice_set, settings.copies))
        else:
            self.transport.setEnabled(False)
            self._job.request((dice_set, settings.copies), once(partial(duels, dice_set, settings.copies)))

    def _seat(self, found: Duels) -> None:
        dice_set, settings = found.dice_set, self.settings.value
        names = dice_set.names
        seats = {"You": settings.yours if settings.yours < len(names) else 0}
        if settings.friend is not None and max(settings.friend, 2) < len(names):
            seats["Friend"] = settings.friend
        seats["Me"] = found.best_answer(list(seats.values()))
        for box, entries, index in (
            (self._yours, names, seats["You"]),
            (self._friends, ("No friend", *names), seats.get("Friend", -1) + 1),
        ):
            box.clear()
            box.addItems(list(map(displayed, entries)))
            box.setCurrentIndex(index)
        self._friend.setVisible("Friend" in seats or len(names) >= _FEWEST_DICE_FOR_A_FRIEND)
        self._doubling.setChecked(found.copies == 2)
        self._seated = found, list(seats.values())
        self.open(
            [(dice_set.dice[die],) * found.copies for die in seats.values()],
            [
                (f"{who}: {names[die]}", [solid_of(dice_set, die)] * found.copies)
                for who, die in seats.items()
            ],
        )

    def show_rounds(self, rounds: Rounds) -> None:
        found, players = self._seated
        (*picked, mine), names = players, found.dice_set.names
        if all(found.edge(mine, die) > 0 for die in picked):
            odds = [f"{chance(found.wins[mine][die])} against {names[die]}" for die in dict.fromkeys(picked)]
            claim = f"I take {names[mine]}. Its chance to win is {listed(odds)}."
        elif not any(found.edge(mine, die) for die in picked):
            claim = f"I take {names[mine]}, and the game is even: no die does better."
        else:
            rivals = "both" if len(set(picked)) > 1 else names[picked[0]]
            claim = f"Well picked: no other die beats {rivals}. I take {names[mine]}, the best of the rest."
        (won, tied, lost), *friend = rounds.scores
        score = f"After {counted(rounds.n, 'round')}, you have won {won:,} and I have won {lost:,}"
        score += f", with {counted(tied, 'tie')}." if tied else "."
        score += "".join(
            f" Against your friend I have won {me:,} and lost {they:,}." for they, _, me in friend
        )
        self.say(*((score, claim) if rounds.n else (claim, _RULES)))
        question = f"You have {names[picked[0]]}, and I take {names[mine]}. Who will win more often?"
        self.ask(question, score if rounds.n else _RULES)
        self.chart.view.show_figure(score_chart(found, players, rounds))
