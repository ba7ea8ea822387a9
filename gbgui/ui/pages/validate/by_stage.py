"""The chosen metric at every stage."""

from gbgui.core.judging.metrics import Metric
from gbgui.core.judging.row_sets import RowSets
from gbgui.document.position import Position
from gbgui.ui.charts.judging.by_stage import MetricCurves
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.widgets.card import Card

_KEY = "metric by stage"


class ByStageCard(Card):
    """It takes a pass over the whole run, so it has a task of its own and holds up no other card."""

    def __init__(self, state: State) -> None:
        super().__init__("Metric by stage")
        self._state, self.plot = state, Plot("Metric by stage")
        self.curves: MetricCurves | None = None
        self._asked: tuple[object, ...] = ()
        self.define("Choose the metric in the table above. Click the plot to go to a stage.")
        self.add_bodies(self.plot)
        self.plot.clicked.connect(self._jump)

    def follow(self, source: RowSets, metric: Metric) -> None:
        state, last = self._state, min(self._state.last_stage, len(source.run.stages))
        if (asked := (source.run, source.folds, metric, last)) != self._asked:
            self.hint.set_text("updating…")
            if not state.fitter.growing:
                self._asked = asked
                state.tasks.start(
                    "Measuring every stage",
                    lambda task: MetricCurves.of(source, metric, last, task.report),
                    self._take,
                    key=_KEY,
                    on_cancel=self._cancelled,
                )
        self._draw()

    def stand_in(self, text: str) -> None:
        self._state.tasks.drop(_KEY)
        self._asked, self.curves = (), None
        self.hint.set_text("")
        self.show_message(text)

    def _take(self, curves: MetricCurves) -> None:
        self.curves = curves
        self.hint.set_text("click to jump")
        self._draw()

    def _draw(self) -> None:
        if self.curves and (frame := self._state.frame):
            self.title.setText(f"{self.curves.metric.title} by stage")
            self.plot.show_picture(self.curves.picture(frame.finished_stages))
            self.show_body(self.plot)

    def _cancelled(self) -> None:
        self.curves = None
        self.hint.set_text("")
        self.show_message("Cancelled. Choose another metric to try again.")

    def _jump(self, stage: float, _: float) -> None:
        self._state.go(Position(min(max(round(stage), 0), self._state.last_stage)))
