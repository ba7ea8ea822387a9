"""The loss at every stage, with the loss on unseen rows and on pinned runs."""

from dataclasses import replace

import numpy as np

from gbgui.core.run import Run
from gbgui.document.digits import counted, show_number
from gbgui.document.position import Position
from gbgui.ui.figures.loss_by_stage import LossCurves, loss_picture
from gbgui.ui.figures.plot import Plot
from gbgui.ui.fitter import is_cross_validated
from gbgui.ui.frame import Frame
from gbgui.ui.panels.base import Panel
from gbgui.ui.state import State
from gbgui.ui.widgets import button

_MOST_PINS = 3


class LossPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Loss by stage", None, state.run_changed)
        self.curves: LossCurves | None = None
        self.pinned: list[LossCurves] = []
        self._pinned_for: object = None
        self.plot = Plot("Loss by stage")
        self.plot.clicked.connect(self._jump)
        self.best = button(
            "Go to best", "link", "Go to the stage with the least loss on rows that the fit did not see"
        )
        self.best.clicked.connect(self._go_to_best)
        self.pin = button("Pin", "quiet", "Keep this run's curves, to compare with those of other settings")
        self.pin.clicked.connect(self._pin)
        self.unpin = button("Unpin", "quiet", "Remove the pinned curves")
        self.unpin.clicked.connect(self._unpin)
        self.best.hide()
        self.unpin.hide()
        self.card.add_controls(self.best, self.pin, self.unpin)
        self.card.add_bodies(self.plot)

    def draw(self, frame: Frame) -> None:
        run, stage = frame.fit.run, frame.finished_stages
        # Curves compare only while they measure the same thing.
        measure = self.state.history, frame.prepared.target.id, frame.prepared.positive, run.recipe.loss
        if measure != self._pinned_for:
            self.pinned, self._pinned_for = [], measure
        self.curves = _per_row(frame, self.state.last_stage)
        curves, unit = self.curves, "L per row" if run.problem.weights is None else "L per unit weight"
        loss = frame.run.stages[stage - 1].loss if stage else run.loss0
        if curves.unseen_name or self.pinned:
            loss /= run.fitted_weight
        else:
            curves, unit = replace(curves, training=curves.training * run.fitted_weight), "L"
        self.plot.show_picture(loss_picture(curves, self.pinned, stage, loss, self.state.last_stage, unit))
        self.best.setVisible(curves.best_stage is not None)
        self.unpin.setVisible(bool(self.pinned))
        self.card.hint.set_text("click to jump")
        self.card.show_body(self.plot)

    def _jump(self, stage: float, loss: float) -> None:
        self.state.go(Position(min(max(round(stage), 0), self.state.last_stage)))

    def _go_to_best(self) -> None:
        if self.curves and self.curves.best_stage is not None:
            self._jump(self.curves.best_stage, 0)

    def _pin(self) -> None:
        if self.curves:
            self.pinned = [*self.pinned, self.curves][-_MOST_PINS:]
            self.refresh()

    def _unpin(self) -> None:
        self.pinned = []
        self.refresh()


def _per_row(frame: Frame, last_stage: int) -> LossCurves:
    run = frame.fit.run
    stages = run.stages[:last_stage]
    training = np.array([run.loss0, *(stage.loss for stage in stages)]) / run.fitted_weight
    if run.held_out is not None:
        losses = np.array([run.held_out_loss0, *(stage.held_out_loss for stage in stages)], float)
        return LossCurves(training, losses / run.held_out_weight, "held out", _name(run))
    unseen = np.array(frame.fit.validation[: last_stage + 1])
    return LossCurves(training, unseen, "cross-validated" if is_cross_validated(run) else "", _name(run))


def _name(run: Run) -> str:
    shape = run.recipe.shape
    size = f"depth {shape.depth}" if shape.splits is None else counted(shape.splits, "split")
    return f"ν = {show_number(run.recipe.nu)}, {size}"
