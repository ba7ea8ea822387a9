"""The rows that a run is judged on, and their scores at any stage."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.problem import Rows
from gbgui.core.fit.run import Run
from gbgui.core.fit.validation import Folds
from gbgui.core.judging.scored import Scored

TRAINING, HELD_OUT, OUT_OF_FOLD = "training", "held out", "out of fold"


@dataclass(frozen=True, eq=False)
class RowSets:
    """The rows that the fit did not see, if there are any, and then the training rows."""

    run: Run
    folds: Folds | None = None

    def through(self, stages: Sequence[int]) -> Iterator[dict[str, Scored]]:
        """By name, after each of these stages. The folds are left out if they stop short of the last."""
        run, rows = self.run, self.run.training.rows
        if run.problem.unbalanced:
            rows = Rows.of(run.problem.unbalanced, run.training.trains)
        unseen = self._unseen(stages)
        for F in run.replay(stages):
            yield unseen(F.others) | {TRAINING: Scored(run.loss, rows, F.training)}

    def at(self, stage: int) -> dict[str, Scored]:
        return next(self.through([stage]))

    def _unseen(self, stages: Sequence[int]) -> Callable[[Floats], dict[str, Scored]]:
        run, folds = self.run, self.folds
        if run.held_out is not None:
            chosen = run.held_out & run.problem.has_weight
            rows = Rows.of(run.problem.unbalanced or run.problem, chosen)
            places = np.flatnonzero(chosen[run.training.others.index])
            return lambda F: {HELD_OUT: Scored(run.loss, rows, F.take(places, axis=1))}
        if folds is None or folds.stages < max(stages):
            return lambda _: {}
        chosen = np.zeros(len(run.problem.y), bool)
        chosen[folds.index] = True
        rows, scores = Rows.of(run.problem, chosen), folds.replay(stages)
        return lambda _: {OUT_OF_FOLD: Scored(run.loss, rows, next(scores))}
