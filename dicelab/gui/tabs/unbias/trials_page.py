"""The trials as they happen, the acceptance rate, and the histograms before and after."""

from PySide6.QtWidgets import QGridLayout, QWidget

from dicelab.figures.trials import TrialStream
from dicelab.figures.unbias_charts import acceptance_chart, input_histogram, output_histogram
from dicelab.gui.widgets.basics import GAP
from dicelab.gui.widgets.chart_view import ChartView
from dicelab.gui.widgets.figure_card import FigureCard, FigureView
from dicelab.gui.workbench import Workbench
from dicelab.unbias.von_neumann import TrialSeries


class TrialsPage(QWidget):
    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._stream = FigureView(workbench)
        self._rate, self._input, self._output = (ChartView(workbench) for _ in range(3))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for index, (heading, view) in enumerate(
            (
                ("Trials", self._stream),
                ("Share accepted", self._rate),
                ("In: the die's rolls", self._input),
                ("Out: fair results", self._output),
            )
        ):
            grid.addWidget(FigureCard(heading, view), *divmod(index, 2))
            grid.setRowStretch(index // 2, 1)
            grid.setColumnStretch(index % 2, 1)

    def show_series(self, series: TrialSeries) -> None:
        rolls = input_histogram(series)
        self._stream.show_figure(TrialStream(series))
        self._rate.show_figure(acceptance_chart(series))
        self._input.show_figure(rolls)
        self._output.show_figure(output_histogram(series, rolls.y.high))
