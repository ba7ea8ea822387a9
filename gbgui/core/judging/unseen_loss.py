"""The loss on rows that the fit did not see, and where a stage stands on it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.run import Run
from gbgui.core.fit.validation import Folds, constant_loss, cross_validate

NOTICEABLE = 0.02
"""The share of the best gain that a later stage must lose to be past its best."""


class Standing(Enum):
    START = auto()
    BEFORE_BEST = auto()
    BEST = auto()
    NEAR_BEST = auto()
    PAST_BEST = auto()
    WORSE_THAN_CONSTANT = auto()


@dataclass(frozen=True, eq=False)
class UnseenLoss:
    """Per unit of weight: at stage 0, 1, 2…, and under the constant that fits the training rows best."""

    losses: Floats
    constant: float

    @classmethod
    def of(cls, run: Run, folds: Folds | None = None, last: int | None = None) -> "UnseenLoss | None":
        """That of the held-out rows, or else of the folds, up to the stage `last`."""
        stages = run.stages[:last]
        if run.held_out is None:
            return cls(folds.losses[: len(stages) + 1], folds.constant_loss) if folds else None
        losses = np.array([run.held_out_loss0, *(stage.held_out_loss for stage in stages)], float)
        return cls(losses / run.held_out_weight, constant_loss(run.training) / run.held_out_weight)

    @property
    def best_stage(self) -> int:
        return least_stage(self.losses)

    def gain_lost(self, stage: int) -> float:
        """As a share of what the best stage gains over the constant."""
        least = self.losses[self.best_stage]
        return float((self.losses[stage] - least) / (self.constant - least)) if least < self.constant else 0.0

    def standing(self, stage: int) -> Standing:
        best = self.best_stage
        if not self.losses[stage] <= self.constant * (1 + 1e-9) and not np.isnan(self.constant):
            return Standing.WORSE_THAN_CONSTANT
        if stage <= best:
            return Standing.BEST if stage == best else Standing.BEFORE_BEST if stage else Standing.START
        return Standing.PAST_BEST if self.gain_lost(stage) >= NOTICEABLE else Standing.NEAR_BEST


def least_stage(losses: Floats) -> int:
    """The first, if several tie."""
    return int(np.where(np.isnan(losses), np.inf, losses).argmin())


def best_stage(
    run: Run,
    last: int | None = None,
    folds: Folds | None = None,
    progress: Callable[[float], None] | None = None,
) -> int:
    """Up to `last`: by the held-out rows, or else by the folds, which are fitted now if they stop short."""
    stages = len(run.stages[:last])
    if run.held_out is None and (folds is None or folds.stages < stages):
        folds = cross_validate(run, stages, progress)
    unseen = UnseenLoss.of(run, folds, stages)
    assert unseen
    return unseen.best_stage
