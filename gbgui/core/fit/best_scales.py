"""How much of a stage's update would have been best, for the training rows and for the held-out ones.

The scale t runs along F + t × update, so 1 is the step taken under every rule. Only a stage's trees and
updates are read, so this serves a trained model as it does our own.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Ints
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import Stage
from gbgui.core.fit.training import Scores, Training
from gbgui.core.losses import Line, Loss


class BestScales(NamedTuple):
    """None where no t is best, or no row is held out."""

    training: float | None
    held_out: float | None


class UpdateLines(NamedTuple):
    """All the training rows, drawn or not, and the held-out ones, moving along a stage's update."""

    training: Line
    held_out: Line | None

    @classmethod
    def of(cls, training: Training, stage: Stage, F: Scores, leaves: Sequence[Ints] = ()) -> "UpdateLines":
        """`F` is from before the stage. `leaves` gives each term's leaf for the training rows, if known."""
        updates = training.moved(Scores(*(np.zeros(part.shape) for part in F)), stage.terms, leaves)
        outputs = 0 if training.loss.outputs == 1 else slice(None)
        fitted, others = (
            Line(rows.y, rows.score(scores[outputs]), update[outputs], rows.w)
            for rows, scores, update in zip((training.rows, training.others), F, updates, strict=True)
        )
        if training.held_out is None:
            return cls(fitted, None)
        return cls(fitted, others if others.w is None else others.only(others.w > 0))

    def best(self, loss: Loss, nu: float) -> BestScales:
        return BestScales(*(None if line is None else _least(loss, line, 1 / nu) for line in self))


def _least(loss: Loss, line: Line, guess: float) -> float | None:
    with np.errstate(all="ignore"):
        scale = loss.minimise(line, guess) if (line.h**2).any() else math.nan
    return float(scale) + 0.0 if math.isfinite(scale) else None


def best_scales(run: Run, first: int = 1, last: int | None = None) -> Iterator[BestScales]:
    """For each stage from `first` to `last`. It replays the run by itself, so any thread may call it."""
    training = run.training
    F = training.start(run.f0).F
    for stage in run.stages[:last]:
        leaves = [training.leaves(term.tree) for term in stage.terms]
        if stage.number >= first:
            yield UpdateLines.of(training, stage, F, leaves).best(run.loss, run.recipe.nu)
        F = training.moved(F, stage.terms, leaves)


def step_taken(run: Run, m: int) -> float:
    """What t = 1 is as a step γ along h. A rule by leaf has no one γ, so its steps stay in units of t."""
    if run.recipe.step.by_leaf:
        return 1.0
    return run.recipe.nu * float(run.stages[m - 1].terms[0].step.leaf_gamma[0])
