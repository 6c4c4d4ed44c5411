"""Von Neumann's method on the current die."""

import math
from functools import partial

from dicelab.core.die import Die
from dicelab.core.text import approximate, chance
from dicelab.gui.tabs.unbias.cost_page import CostPage
from dicelab.gui.tabs.unbias.trials_page import TrialsPage
from dicelab.gui.tabs.unbias.why_page import WhyPage
from dicelab.gui.widgets.basics import (
    STRETCH,
    WIDE,
    Notice,
    button,
    card,
    column,
    label,
    row,
    scrolled,
)
from dicelab.gui.widgets.pages import Pages
from dicelab.gui.widgets.tab import Tab
from dicelab.gui.widgets.transport import Transport
from dicelab.gui.workbench import Workbench
from dicelab.shapes.bias import teaching_dice
from dicelab.unbias.cost import FULL_SPEED, Speed, outlook, von_neumann_cost
from dicelab.unbias.von_neumann import TrialSeries, VonNeumann

# The tab opens on the current die if it accepts at least this share of trials, and otherwise on a coin.
_WORTH_WATCHING = 1 / 2000
_EXAMPLE_RESULTS, _MOST_EXAMPLE_TRIALS = 300, 30_000


class UnbiasTab(Tab):
    series: TrialSeries

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        examples = teaching_dice()
        self._die = (
            workbench.die if von_neumann_cost(workbench.die).accept >= _WORTH_WATCHING else examples[2]
        )
        self._rule = label(wrap=True)
        self._example_note = label(style="muted", wrap=True)
        self._use_current = button("Use the current die", "Leave the example", self._follow_die)
        tries = (
            (button(text, f"Make {die.name} the current die", partial(self._try, die)), 1)
            for text, die in zip(("4:1 coin", "d3", "d6"), examples.values(), strict=True)
        )
        self._warning = Notice()
        self._transport = Transport(
            lambda seed: VonNeumann(self._die, seed),
            "trial",
            "One trial",
            rate=5,
            steps_for=VonNeumann.rolls_to_finish,
        )
        method = card(
            label("Von Neumann's method", "heading"),
            self._rule,
            label("Try a loaded die", "muted"),
            row(*tries),
            self._example_note,
            self._use_current,
        )
        controls = column(
            method, card(label("Roll", "heading"), self._transport), self._warning, STRETCH, spacing=WIDE
        )

        self._trials, self._why, self._cost = TrialsPage(workbench), WhyPage(workbench), CostPage(workbench)
        pages = Pages(
            "Unbias pages", {"Trials": self._trials, "Why it works": self._why, "What it costs": self._cost}
        )
        self.arrange(scrolled(controls, "Controls"), (pages, 1))

        self._transport.state_changed.connect(self._show)
        self._transport.speed_changed.connect(self._warn)
        workbench.die_changed.connect(self._follow_die)
        self._show_die()

    def _try(self, die: Die) -> None:
        self.workbench.choose_die(die)
        if self._die != die:
            self._follow_die()

    def _follow_die(self) -> None:
        self._die = self.workbench.die
        self._show_die()

    def _show_die(self) -> None:
        die, current = self._die, self.workbench.die
        times = "twice" if die.sides == 2 else f"{die.sides} times"
        self._rule.setText(
            f"Roll {'the example' if die != current else 'the die'} {times}. If every value shows "
            "once, the first is your fair result. Otherwise discard the whole trial.\nShare accepted: "
            f"{chance(von_neumann_cost(die).accept)}."
        )
        for widget in (self._example_note, self._use_current):
            widget.setVisible(die != current)
        if die != current:
            accept = von_neumann_cost(current).accept
            rate = f"only 1 trial in {approximate(1 / accept)}" if accept else "no trial at all"
            self._example_note.setText(f"This is an example, a {die.name}. The current die accepts {rate}.")
        self._why.show_die(die)
        self._cost.show_die(current)
        self._warn()
        accept = von_neumann_cost(die).accept
        trials = math.ceil(_EXAMPLE_RESULTS / accept) if accept >= _WORTH_WATCHING else _EXAMPLE_RESULTS
        self._transport.follow(die, min(trials, _MOST_EXAMPLE_TRIALS))

    def _warn(self) -> None:
        rate = self._transport.rate
        self._warning.say(outlook(self._die, FULL_SPEED if math.isinf(rate) else Speed.of_rolls(rate)))

    def _show(self, series: TrialSeries) -> None:
        self.series = series
        is_example = series.die != self.workbench.die
        self.finding.say(f"With a {series.die.name} as an example, " * is_example + series.finding)
        self._trials.show_series(series)
