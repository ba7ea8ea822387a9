"""A frame's whole run, as its loss at each stage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gbgui.core.run import Run
from gbgui.document.digits import counted, show_number
from gbgui.ui.figures.loss_by_stage import LossCurves, loss_picture
from gbgui.ui.figures.picture import Picture
from gbgui.ui.frame import Frame


def losses_picture(
    frame: Frame, curves: LossCurves, pinned: Sequence[LossCurves], last_stage: int
) -> Picture:
    """A lone curve shows the sum L, as the other panels do. Several show it per row, so that they compare."""
    run, stage = frame.run, frame.finished_stages
    loss = run.stages[stage - 1].loss if stage else run.loss0
    if curves.unseen_name or pinned:
        unit = "L per row" if run.problem.weights is None else "L per unit weight"
        return loss_picture(curves, pinned, stage, loss / run.fitted_weight, last_stage, unit)
    summed = replace(curves, training=curves.training * run.fitted_weight)
    return loss_picture(summed, (), stage, loss, last_stage, "L")


def loss_curves(frame: Frame, last_stage: int) -> LossCurves:
    run = frame.fit.run
    stages = run.stages[:last_stage]
    training = np.array([run.loss0, *(stage.loss for stage in stages)]) / run.fitted_weight
    if run.held_out is not None:
        losses = np.array([run.held_out_loss0, *(stage.held_out_loss for stage in stages)], float)
        return LossCurves(training, losses / run.held_out_weight, "held out", _name(run))
    unseen = np.array(frame.fit.validation[: last_stage + 1])
    return LossCurves(training, unseen, "cross-validated" if frame.fit.validated else "", _name(run))


def _name(run: Run) -> str:
    shape = run.recipe.shape
    size = f"depth {shape.depth}" if shape.splits is None else counted(shape.splits, "split")
    return f"ν = {show_number(run.recipe.nu)}, {size}"
