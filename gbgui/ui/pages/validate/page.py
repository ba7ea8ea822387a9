"""The Validate page: how good the finished stages are, on unseen rows beside the training rows."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt

from gbgui.core.judging.metrics import MEAN_LOSS
from gbgui.core.judging.row_sets import RowSets
from gbgui.ui.frame import Frame
from gbgui.ui.pages.validate.by_stage import ByStageCard
from gbgui.ui.pages.validate.classes import CalibrationPart, ConfusionPart, RocPart
from gbgui.ui.pages.validate.metrics import MetricsPart, WorkingPart, metrics_on_offer
from gbgui.ui.pages.validate.numbers import FittedPart, ResidualsPart
from gbgui.ui.pages.validate.part import Choices, Judged, Part, Show
from gbgui.ui.pages.validate.rates import FeatureBandsPart, LorenzPart, PredictionBandsPart
from gbgui.ui.pages.validate.worst_rows import WorstRowsPart
from gbgui.ui.session.state import State
from gbgui.ui.session.tasks import Task
from gbgui.ui.session.view import View
from gbgui.ui.widgets.controls import row, split

# The middle column's two rows. Each shows the parts that suit the loss.
PLOTS = (
    (FittedPart, RocPart, CalibrationPart, LorenzPart, PredictionBandsPart),
    (ResidualsPart, ConfusionPart, FeatureBandsPart),
)
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_KEY = "judging"


class ValidatePage(View):
    """One stage is worked out at a time, and then the latest, so that a moving slider still gets pictures."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.frame_changed, state.run_changed, state.selection_changed)
        self.metrics, self.by_stage = MetricsPart(state), ByStageCard(state)
        self.worst, self.working = WorstRowsPart(state), WorkingPart(state)
        plots: list[list[Part]] = [[kind(state) for kind in kinds] for kinds in PLOTS]
        self.parts = [self.metrics, self.worst, self.working, *plots[0], *plots[1]]
        self.judged: Judged | None = None
        self.choices = self._drawn = Choices(MEAN_LOSS)
        self._loss, self._busy = "", False
        for part in self.parts:
            part.chose.connect(self._choose)
        for part in (*plots[0][1:], *plots[1][1:]):
            part.set_applies(False)
        strips = [(1, split(f"row {y}", _ACROSS, [(1, each) for each in plots[y]])) for y in range(2)]
        columns = [
            (27, split("metrics", _DOWN, [(1, self.metrics), (1, self.by_stage)])),
            (46, split("plots", _DOWN, strips)),
            (27, split("rows", _DOWN, [(1, self.worst), (1, self.working)])),
        ]
        self.setLayout(row(split("columns", _ACROSS, columns), margins=(8, 8, 8, 0)))
        state.loaded.connect(self._start_afresh)

    def refresh(self) -> None:
        """A hidden page must not keep a replaced run in memory, or go on working for it."""
        frame, judged = self.state.frame, self.judged
        if judged and not self.isVisible() and (frame is None or frame.fit is not judged.fit):
            self._stand_in("")
        super().refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.judged:
            self.judged = replace(self.judged)
        super().changeEvent(event)

    def redraw(self) -> None:
        if (frame := self.state.frame) is None:
            self._stand_in(self.state.fitter.refusal or "Fitting…")
            return
        self.state.fitter.validate()
        self._settle_choices(frame)
        self.metrics.show_verdict()
        source, judged = RowSets(frame.run, frame.fit.folds), self.judged
        self.by_stage.follow(source, self.choices.metric)
        wanted = frame.fit, source.folds, frame.finished_stages
        if judged and (judged.fit, judged.source.folds, judged.stage) != wanted:
            judged = None
        due = [part for part in self.parts if part.suits(frame.run.loss) and self._is_due(part, judged)]
        if due and not self._busy:
            self._busy = True
            self.state.tasks.start("", partial(_work, frame, judged, due, self.choices), self._take, key=_KEY)

    def _is_due(self, part: Part, judged: Judged | None) -> bool:
        changed = (getattr(self.choices, name) != getattr(self._drawn, name) for name in part.reads)
        return judged is None or part.judged is not judged or any(changed)

    def _settle_choices(self, frame: Frame) -> None:
        loss, choices = frame.run.loss, self.choices
        if (kind := f"{loss.name} {loss.outputs} {frame.prepared.target.id}") != self._loss:
            self._loss, choices = kind, Choices(metrics_on_offer(loss)[0])
        selected = frame.index_of(self.state.selection.row)
        self.choices = replace(choices, output=frame.vectors.output, selected=selected)

    def _take(self, outcome: tuple[Judged, Choices, dict[Part, Show]]) -> None:
        self._busy = False
        self.judged, self._drawn, shows = outcome
        for part in self.parts:
            part.set_applies(part.suits(self.judged.fit.run.loss))
        for part, show in shows.items():
            part.judged = self.judged
            part.show_controls(True)
            show()
        self.refresh()

    def _choose(self, name: str, value: Any) -> None:
        self.choices = replace(self.choices, **{name: value})
        self.refresh()

    def _stand_in(self, text: str) -> None:
        self.state.tasks.drop(_KEY)
        self.judged, self._busy = None, False
        self.by_stage.stand_in(text)
        for part in self.parts:
            part.stand_in(text)

    def _start_afresh(self) -> None:
        self._loss = ""


@np.errstate(all="ignore")
def _work(
    frame: Frame, judged: Judged | None, parts: list[Part], choices: Choices, task: Task
) -> tuple[Judged, Choices, dict[Part, Show]]:
    if judged is None:
        source, stage = RowSets(frame.run, frame.fit.folds), frame.finished_stages
        judged = Judged(frame.fit, source, stage, source.at(stage))
    shows = {}
    for part in parts:
        task.pause(0)
        shows[part] = part.work(judged, choices)
    return judged, choices, shows
