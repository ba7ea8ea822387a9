"""A run whose trees were grown elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Floats, Ints, total, weighted
from gbgui.core.fit.boosting import take_step
from gbgui.core.fit.coded_trees import Coder
from gbgui.core.fit.stage import FittedTerm, Stage
from gbgui.core.fit.step_rules import StepRecord
from gbgui.core.fit.training import Point, Scores, Training
from gbgui.core.kernels.by_leaf import sum_by_leaf
from gbgui.core.losses.solvers import Outcome
from gbgui.core.model.ensemble import Ensemble, Term


@dataclass(frozen=True, eq=False)
class Replay:
    """Takes a model's own steps. The recipe's ν is its learning rate, so h is the leaves ÷ ν, and γ is 1."""

    model: Ensemble

    def f0(self, training: Training) -> Floats:
        return self.model.f0

    def stages(self, training: Training, start: Point) -> Iterator[tuple[Stage, Scores]]:
        point, ones = start, np.ones(len(training.rows.y))
        coder = Coder([term.tree for term in self.model.terms()], training.columns(), len(ones))
        for m, own in enumerate(self.model.stages, 1):
            terms = [replace(term, tree=coder.tree(term.tree)) for term in own]
            with np.errstate(all="ignore"):  # An overflow is an outcome.
                leaves = [training.leaves(term.tree) for term in terms]
                fitted = [_measured(*each, training, point, ones) for each in zip(terms, leaves, strict=True)]
                stage, point = take_step(training, m, point, fitted, leaves)
            yield stage, point.F
            if stage.is_last:
                return


def _measured(term: Term, leaf: Ints, training: Training, point: Point, ones: Floats) -> FittedTerm:
    """The rows and sums are the table's. The covers stay the model's, which is what explains its scores."""
    w, leaves, h = training.rows.w, len(term.update), term.update / training.recipe.nu
    counts = sum_by_leaf(leaf, ones, leaves)
    weights = counts if w is None else sum_by_leaf(leaf, w, leaves)
    sums = sum_by_leaf(leaf, weighted(point.outputs[term.output].g, w), leaves)
    tree = term.tree
    tree.rows = tree.summed(counts).astype(np.int64)
    return FittedTerm(
        tree=tree,
        update=term.update,
        output=term.output,
        means=np.divide(sums, weights, out=np.zeros(leaves), where=weights > 0),
        weights=weights,
        h=h,
        A=total(sums, h),
        B=total(h * h, weights),
        step=StepRecord(Outcome.STEP, 1.0, np.ones(leaves), h),
    )
