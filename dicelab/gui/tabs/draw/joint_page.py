"""The page of a joint draw leads a player through commit and reveal, step by step."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from dicelab.core.errors import DiceError
from dicelab.core.text import displayed, listed
from dicelab.draws.joint import (
    TERMS,
    JointDraw,
    Stage,
    advice_after,
    comparison_of,
    find_tokens,
    terms_in,
    without_noise,
)
from dicelab.draws.terms import Terms
from dicelab.gui.tabs.draw.result_card import ResultCard
from dicelab.gui.tabs.draw.terms_form import TermsForm
from dicelab.gui.widgets.basics import (
    STRETCH,
    TIGHT,
    Notice,
    button,
    card,
    checkbox,
    column,
    described,
    form,
    label,
    row,
    scrolled,
    shrinkable,
)
from dicelab.gui.widgets.dialogs import FormDialog, confirm
from dicelab.gui.widgets.tab import TabPage
from dicelab.gui.widgets.text_table import TextTable
from dicelab.gui.workbench import Watched, Workbench
from dicelab.store.draws.joint import SHORT_ID, JointDraws
from dicelab.store.settings import DrawSettings

_STEPS = {
    "Agree on the terms": "One player starts a draw and sends its terms. The others paste them.",
    "Commit": (
        "Your computer makes a secret. Send its commitment, which gives nothing away, and paste the others'."
    ),
    "Pin the list, and compare": (
        "Once every commitment is in, pin the list. All players must see the same fingerprint."
    ),
    "Reveal": "Send your secret, and paste the others'. Together they decide the order, so no one can.",
}
_STEP_OF = {Stage.COMMITTING: 1, Stage.PINNING: 2, Stage.COMPARING: 2, Stage.REVEALING: 3}
_ORGANISER = "Only the organiser"


class JointPage(TabPage):
    question = None

    def __init__(self, workbench: Workbench, terms_form: TermsForm) -> None:
        super().__init__(workbench)
        self._form, self._draws = terms_form, JointDraws()
        self.draw: JointDraw | None = None
        # The tokens that were copied here, or came back in a pasted chat.
        self._passed_on: set[str] = set()
        self._notice, self._copied = Notice(), label(style="muted", wrap=True)
        self._choice = shrinkable(described(QComboBox(), "Joint draws", "The draws that this computer is in"))
        self._choice.setPlaceholderText("No draw yet")
        self._choice.activated.connect(self.refresh)
        self._players = TextTable(workbench, "Players", text_columns=range(3))
        self._void = button(
            "Record as void…", "End the draw without a result, naming who did not go on", self._give_up
        )
        start = button("Start a draw…", "Choose the players and the die", self._start)
        paste = button(
            "Paste from the chat",
            "Terms, commitments or reveals; a whole chat will do (Ctrl+V)",
            self._paste,
            "primary",
        )
        self.set_controls(
            (card(self._choice, start, paste, (self._players, 1), self._void), 1), are_presented=True
        )

        self._terms = described(label(wrap=True), "Terms", "")
        self._fingerprint = described(label(style="figure", wrap=True), "Fingerprint", "")
        self._agreed = checkbox(
            "Every player has this same fingerprint",
            "Ask them, in the chat or aloud",
            lambda _on: self._show(),
        )
        self._send_terms = self._copier("Copy the terms", lambda draw: draw.terms_token)
        self._send_commitment = self._copier("Copy my commitment", lambda draw: draw.commit_token)
        self._send_fingerprint = self._copier("Copy the fingerprint", lambda draw: draw.fingerprint)
        self._take_part = button(
            "Take part…", "You joined only as the organiser. Choose your name", self._join_late
        )
        self._pin = button("Pin the list", "After this, no other list is accepted", self._pin_list)
        self._reveal = button(
            "Reveal, and copy", "Release your secret, and copy it for the chat", self._release
        )
        parts: tuple[tuple[list[QWidget], list[QWidget]], ...] = (
            ([self._terms], [self._send_terms]),
            ([], [self._send_commitment, self._take_part]),
            ([self._fingerprint, self._agreed], [self._pin, self._send_fingerprint]),
            ([], [self._reveal]),
        )
        self._reveal.setMinimumWidth(160)
        self._headings, self._cards = [label(style="heading") for _ in _STEPS], []
        for heading, text, (shown, actions) in zip(self._headings, _STEPS.values(), parts, strict=True):
            words = column(heading, label(text, "muted", wrap=True), *shown, spacing=TIGHT)
            self._cards.append(card(row((words, 1), column(*actions, STRETCH, spacing=TIGHT))))
        self._steps = scrolled(column(*self._cards, STRETCH), "Steps")
        QShortcut(QKeySequence.StandardKey.Paste, self, self._paste)
        # Each joint draw has a title and teams of its own, so that no player shows it by an earlier habit.
        self._showing = Watched(self, DrawSettings())
        self._showings: dict[str, DrawSettings] = {}
        self.result = ResultCard(workbench, self._showing)
        self._resend = self._copier("Copy my reveal", lambda draw: draw.reveal_token)
        self._resend.setObjectName("primary")
        self.arrange(self._notice, (self._steps, 1), (self.result, 1), row((self._copied, 1), self._resend))

    def _copier(self, text: str, token: Callable[[JointDraw], str]) -> QPushButton:
        made = button(text, "To paste into the chat", lambda: self._copy(token))
        made.setMinimumWidth(160)
        return made

    def _copy(self, token: Callable[[JointDraw], str]) -> None:
        if self.draw and token(self.draw):
            QGuiApplication.clipboard().setText(token(self.draw))
            self._copied.setText("Copied. Paste it into the chat, for everyone.")
            self._passed_on.add(token(self.draw))
            self._show()

    def show_now(self) -> None:
        self._list(self._choice.currentData())

    def _list(self, chosen: str | None) -> None:
        try:
            draws = self._draws.all()
        except DiceError as error:
            draws = []
            self._notice.say(str(error))
        self._choice.clear()
        for draw in draws:
            players = displayed(listed(list(draw.terms.players), most=3))
            self._choice.addItem(f"{draw.terms.id[:SHORT_ID]}: {players}", draw.terms.id)
        self._choice.setCurrentIndex(max(self._choice.findData(chosen), 0))
        before, self.draw = self.draw, draws[self._choice.currentIndex()] if draws else None
        if not (before and self.draw and before.terms == self.draw.terms):
            self._agreed.setChecked(False)
        self._copied.clear()
        self._show()

    def _current_step(self) -> int:
        """Return the step that the player is at.

        A step is not ticked off while the player's own part of it may be unsent.
        """
        if (draw := self.draw) is None:
            return 0
        if draw.stage <= Stage.PINNING:
            has_company = any(name != draw.me for name in draw.commitments)
            if not (has_company or draw.terms_token in self._passed_on):
                return 0
            if draw.me and draw.commit_token not in self._passed_on:
                return 1
        if draw.stage is Stage.COMPARING and self._agreed.isChecked():
            return _STEP_OF[Stage.REVEALING]
        return _STEP_OF.get(draw.stage, -1)

    def _note_own_tokens(self, chat: str) -> None:
        if self.draw:
            own, plain = (self.draw.terms_token, self.draw.commit_token), without_noise(chat)
            self._passed_on.update(token for token in own if token and token in plain)
            self._show()

    def _show(self) -> None:
        draw = self.draw
        stage = draw.stage if draw else None
        self.say(
            advice_after(draw, self._passed_on)
            if draw
            else "Draw with players on their own computers, so that nobody has to be trusted."
        )
        step = self._current_step()
        for number, (title, heading, frame) in enumerate(
            zip(_STEPS, self._headings, self._cards, strict=True)
        ):
            heading.setText(f"{'✓' if number < step else number + 1}  {title}")
            frame.setProperty("current", number == step)
            frame.style().polish(frame)
        is_open = stage is not None and stage < Stage.DONE
        self._terms.setText(draw.terms.summary if draw else "")
        self._fingerprint.setText(draw.fingerprint if draw else "")
        self._terms.setVisible(draw is not None)
        self._fingerprint.setVisible(bool(draw and draw.pinned))
        self._agreed.setVisible(stage is Stage.COMPARING)
        for control, is_due in (
            (self._send_terms, is_open),
            (self._send_commitment, is_open and draw and draw.me),
            (self._pin, stage is Stage.PINNING),
            (self._send_fingerprint, is_open and draw and draw.pinned),
            (
                self._reveal,
                stage is Stage.REVEALING or (stage is Stage.COMPARING and self._agreed.isChecked()),
            ),
            (self._void, is_open),
        ):
            control.setEnabled(bool(is_due))
        self._take_part.setVisible(bool(stage is Stage.COMMITTING and draw and not draw.me))
        self._resend.setVisible(bool(stage is Stage.DONE and draw and draw.me))
        players = draw.terms.players if draw else ()
        rows = [
            (
                f"{n} (you)" if n == draw.me else n,
                *("✓" if n in have else "–" for have in (draw.commitments, draw.reveals)),
            )
            for n in players
            if draw
        ]
        self._players.show_rows(("Player", "Commit", "Reveal"), rows, wide=[0])
        entry = None
        with suppress(DiceError):
            entry = self._draws.log_of(draw).find(draw.terms.id) if draw and stage is Stage.DONE else None
        self._steps.setVisible(entry is None)
        self.result.setVisible(entry is not None)
        if entry:
            if self.result.entry:
                self._showings[self.result.entry.receipt] = self._showing.value
            self._showing.set(self._showings.get(entry.receipt, DrawSettings()))
            self.result.show_entry(entry)

    def _ask_to_join(self, terms: Terms, title: str, verb: str) -> None:
        dialog, me = (
            FormDialog(self, title, verb),
            described(QComboBox(), "I am", "Your own name among the players"),
        )
        me.setPlaceholderText("Choose your name")
        for name in (*terms.players, ""):
            me.addItem(name or _ORGANISER, name)
        dialog.arrange(label("The terms", "heading"), label(terms.summary, wrap=True), form(me))
        dialog.notice.say(" ".join(self._draws.warnings(terms)))
        dialog.setFixedWidth(480)
        dialog.resize(480, dialog.heightForWidth(480))

        def join() -> None:
            if me.currentIndex() < 0:
                raise DiceError("Choose your own name.")
            self._list(self._draws.join(terms, me.currentData()).terms.id)

        dialog.run(join)

    def _join_late(self) -> None:
        if self.draw:
            self._ask_to_join(self.draw.terms, "Take part", "Join")

    def _start(self) -> None:
        dialog, editor = FormDialog(self, "Start a joint draw", "Next"), TermsForm()
        with suppress(DiceError):
            editor.show_terms(self._draws.log.terms(**self._form.arguments()))
        dialog.arrange((editor, 1))
        chosen: list[Terms] = []
        dialog.run(lambda: chosen.append(self._draws.log.terms(**editor.arguments())))
        with self._notice.catching():
            for terms in chosen:
                self._ask_to_join(terms, "Start a joint draw", "Start")

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        with self._notice.catching():
            kinds = {found.kind for found in find_tokens(text)}
            if not kinds and self.draw and (comparison := comparison_of(self.draw, text)):
                self._notice.say(comparison)
                return
            if TERMS in kinds or not self.draw:
                terms = terms_in(text)
                if terms not in [draw.terms for draw in self._draws.all()]:
                    self._ask_to_join(terms, "Join a draw", "Join")
                self._list(terms.id)
                if not (self.draw and self.draw.terms == terms):
                    return
            self._note_own_tokens(text)
            if kinds == {TERMS}:
                return
            draw, refusals = self._draws.take(self.draw, text)
            self._list(draw.terms.id)
            self._notice.say(" ".join(refusals))

    def _change(self, change: Callable[[JointDraw], JointDraw]) -> None:
        with self._notice.catching():
            if self.draw:
                self._list(change(self.draw).terms.id)

    def _pin_list(self) -> None:
        self._change(self._draws.pin)

    def _release(self) -> None:
        self._change(lambda draw: self._draws.reveal(draw, draw.fingerprint))
        self._copy(lambda draw: draw.reveal_token)

    def _give_up(self) -> None:
        question = f"The log will say: {self.draw.voided().standing}" if self.draw else ""
        if question and confirm(self, question, "Record as void"):
            self._change(self._draws.void)
