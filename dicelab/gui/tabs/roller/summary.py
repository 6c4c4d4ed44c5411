"""The figures of a run, and its latest rolls."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from dicelab.core.rolling import RollSeries
from dicelab.core.text import approximate
from dicelab.figures.chips import CHIP_HEIGHT, Role, chip_width, paint_chips
from dicelab.gui.widgets.basics import GAP, WIDE, column, described, label, panel, row
from dicelab.gui.workbench import Workbench

_MOST_DICE_SPELLED_OUT = 3
_FIGURES = {
    "n": ("How many rolls or throws this run has had", 108),
    "Mean": ("The average so far. It tends to the true mean", 76),
    "χ²": (
        "Pearson's chi-square: how far the faces' counts are from a fair die's. "
        "For a fair die it stays near its degrees of freedom (df)",
        84,
    ),
    "p": (
        "How often a fair die gives a χ² this large. "
        "It holds for one look: watch long enough, and a fair die too dips below 0.05",
        84,
    ),
}


class LatestRolls(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        described(self, "Latest rolls", "The newest is on the left")
        self.setMinimumHeight(CHIP_HEIGHT + 4)
        self._workbench = workbench
        self.texts: list[str] = []

    def show_rolls(self, series: RollSeries) -> None:
        spell = 1 < series.dice <= _MOST_DICE_SPELLED_OUT
        self.texts = [
            f"{'+'.join(map(str, throw))} = " * spell + str(sum(throw)) for throw in reversed(series.latest)
        ]
        self.setAccessibleDescription(", ".join(self.texts[:5]))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.texts:
            chips = [(text, Role.PLAIN if index else Role.RESULT) for index, text in enumerate(self.texts)]
            with QPainter(self) as painter:
                paint_chips(
                    painter,
                    QRectF(self.rect()).adjusted(0, 0, -2, 0),
                    chips,
                    chip_width(self.texts),
                    self._workbench.palette,
                )


class Summary(QFrame):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.setObjectName("card")
        self._figures: dict[str, tuple[QLabel, QLabel]] = {}
        layout = row(spacing=WIDE)
        layout.setContentsMargins(WIDE, GAP - 2, WIDE, GAP - 2)
        for name, (tooltip, width) in _FIGURES.items():
            heading, figure = self._figures[name] = (
                label(name, "muted"),
                described(label(style="figure"), name, tooltip),
            )
            figure.setMinimumWidth(width)
            layout.addWidget(described(panel(column(heading, figure, spacing=0)), "", tooltip))
        self.latest = LatestRolls(workbench)
        layout.addLayout(column(label("Latest", "muted"), self.latest, spacing=0), 1)
        self.setLayout(layout)

    def show_series(self, series: RollSeries) -> None:
        test = series.test
        shown = {
            "n": ("Rolls" if series.dice == 1 else "Throws", f"{series.n:,}"),
            "Mean": (
                f"Mean (true {approximate(series.die.mean * series.dice, 4)})",
                "–" if series.mean is None else approximate(series.mean, 4),
            ),
            "χ²": (f"χ² ({series.die.sides - 1} df)", approximate(test.chi2) if series.n else "–"),
            "p": ("p", test.p_text if test.is_reliable else "–"),
        }
        for name, texts in shown.items():
            for widget, text in zip(self._figures[name], texts, strict=True):
                widget.setText(text)
                # Growing only, so that the row does not shiver as the digits change.
                widget.setMinimumWidth(max(widget.minimumWidth(), widget.sizeHint().width()))
        self.latest.show_rolls(series)
