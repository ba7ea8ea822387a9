"""A frame's whole run, as its loss at each stage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gbgui.document.classes import listed
from gbgui.document.digits import counted
from gbgui.document.document import Document
from gbgui.document.settings import DECLARATIONS, Settings
from gbgui.ui.figures.loss_by_stage import LossCurves, loss_picture
from gbgui.ui.figures.picture import Picture
from gbgui.ui.frame import Frame


@dataclass(frozen=True, eq=False)
class Pin:
    """A run's curves, with enough of its making to say how a later run differs."""

    curves: LossCurves
    settings: Settings
    features: tuple[int, ...]

    def beside(self, document: Document) -> LossCurves:
        changed = [
            name for name in DECLARATIONS if getattr(self.settings, name) != getattr(document.settings, name)
        ]
        parts = [_setting(name, getattr(self.settings, name)) for name in changed if name != "stages"]
        if set(self.features) != set(document.roles.features):
            parts.append(counted(len(self.features), "feature"))
        return replace(self.curves, name=listed(parts, 2) or "pinned")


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
        return LossCurves(training, losses / run.held_out_weight, "held out")
    unseen = np.array(frame.fit.validation[: last_stage + 1])
    return LossCurves(training, unseen, "cross-validated" if frame.fit.validated else "")


def _setting(name: str, value: object) -> str:
    declared = DECLARATIONS[name]
    return f"{'ν =' if name == 'nu' else declared.label.lower()} {declared.describe(value).lower()}"
