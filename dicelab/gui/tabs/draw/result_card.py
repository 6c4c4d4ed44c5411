"""The card shows a draw's order or teams, and has the ways to pass them on."""

from dataclasses import replace

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from dicelab.core import limits
from dicelab.core.text import counted, ordinal
from dicelab.draws.announcements import Dealing, announcement
from dicelab.draws.entries import DrawEntry
from dicelab.figures.draws import Board, TeamBoard
from dicelab.gui.widgets.basics import (
    button,
    described,
    drop_down,
    label,
    panel,
    row,
    whole_box,
)
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.widgets.tab import swap_in_present
from dicelab.gui.widgets.text_table import LazyRows, TextTable
from dicelab.gui.workbench import Watched, Workbench
from dicelab.store.settings import DrawSettings

_MOST_ON_THE_BOARD, _MOST_IN_TEAMS = 16, 48
_WAYS = {"order": "An order", "pairs": "Pairs", "teams of": "Teams of a size", "teams": "A number of teams"}


def _dealing(settings: DrawSettings) -> Dealing:
    size = {"pairs": 2, "teams of": settings.number}.get(settings.shown_as, 0)
    return Dealing(settings.number if settings.shown_as == "teams" else 0, size)


def settings_for(dealing: Dealing) -> DrawSettings:
    """Return the settings that show a draw dealt in this way."""
    if dealing.size == 2 or not dealing:
        return DrawSettings(shown_as="pairs" if dealing else "order")
    return DrawSettings(
        shown_as="teams" if dealing.teams else "teams of", number=dealing.teams or dealing.size
    )


class ResultCard(FigureCard[FigureView]):
    def __init__(self, workbench: Workbench, settings: Watched[DrawSettings], is_fixed: bool = False) -> None:
        """With `is_fixed`, the user can change neither the title nor the teams."""
        receipt = described(
            label(style="muted", wrap=True), "Receipt", "With it, the Log page verifies this draw"
        )
        listing = TextTable(workbench, "Whole order", text_columns=(1,))
        ways = drop_down("Show as", "Teams are dealt from the order", _WAYS)
        title = QLineEdit(maxLength=limits.MAX_NAME_LENGTH, placeholderText="Title, such as Club night")
        described(title, "Title", "For the screen and the chat. It is not in the log")
        title.textEdited.connect(lambda text: settings.change(title=text))
        number = settings.tie("number", whole_box("How many", "", 2, limits.MAX_TEAMS, 2))
        showing = panel(row((title, 1), label("Show as"), settings.tie("shown_as", ways), number))
        super().__init__("Order", FigureView(workbench), below=((listing, 1), showing, receipt))
        if is_fixed:
            showing.hide()
        else:
            swap_in_present(workbench, away=[showing])
        self._settings, self._title, self._number = settings, title, number
        self._listing, self._receipt, self._board = listing, receipt, Board([])
        settings.changed.connect(self._show)
        self.entry: DrawEntry | None = None
        self._as_text = button(
            "Copy as text", "Copy the order and its receipt, for a chat", self._copy_text, "quiet"
        )
        self.header.insertWidget(1, self._as_text)

    @property
    def teams_in_words(self) -> str:
        """Return a sentence such as `16 names make 8 pairs.`, or nothing if an order is shown."""
        dealing, names = _dealing(self._settings.value), [name for name, _ in self._board.ranking]
        if not dealing or len(names) < 2:
            return ""
        if dealing.size == 2:
            made = counted(len(names) // 2, "pair") + (
                f", with {names[-1]} left over" if len(names) % 2 else ""
            )
        else:
            made = counted(len(dealing.dealt(names)), "team")
        return f"{len(names):,} names make {made}."

    def show_entry(self, entry: DrawEntry) -> None:
        self.entry = entry
        self.show_board(Board(list(entry.values.items()), f"{entry.fields['time']} · {entry.receipt}"))
        self._receipt.setText(f"Receipt: {entry.receipt}")
        self._as_text.setEnabled(True)

    def show_board(self, board: Board) -> None:
        self._board = board
        self._show()
        self._receipt.setText(board.caption)
        self._as_text.setEnabled(False)

    def _show(self) -> None:
        settings, board = self._settings.value, self._board
        title, dealing, ranking = settings.title.strip(), _dealing(settings), board.ranking
        if self._title.text() != settings.title:
            self._title.setText(settings.title)
        self.heading.setText(title or "Order")
        self._number.setVisible(settings.shown_as in ("teams", "teams of"))
        if dealing:
            teams = dealing.dealt([name for name, _ in ranking])
            caption = f"{dealing.rule} {board.caption}"
            self.view.show_figure(TeamBoard(teams, caption, title or TeamBoard.title))
            names = list(teams)
            rows = LazyRows(len(names), lambda n: (names[n], ", ".join(teams[names[n]])))
            self._listing.show_rows(("Team", "Names"), rows, wide=[1])
        else:
            self.view.show_figure(replace(board, title=title or board.title))
            rows = LazyRows(len(ranking), lambda n: (ordinal(n + 1), ranking[n][0], f"{ranking[n][1]:,}"))
            self._listing.show_rows(("Place", "Name", "Number"), rows, [0], wide=[1])
        is_long = len(ranking) > (_MOST_IN_TEAMS if dealing else _MOST_ON_THE_BOARD)
        self._listing.setVisible(is_long)
        self.view.setVisible(not is_long)
        self.view.setAccessibleDescription(", ".join(name for name, _ in ranking[:20]))

    def _copy_text(self) -> None:
        if self.entry:
            settings = self._settings.value
            QGuiApplication.clipboard().setText(announcement(self.entry, settings.title, _dealing(settings)))
