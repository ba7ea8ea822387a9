"""Compares the rows that reach each node with what the model recorded there in training."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from gbgui.core.arrays import Floats, weighted
from gbgui.core.fit.run import Run
from gbgui.core.fit.training import Point
from gbgui.core.kernels.by_leaf import sum_by_leaf
from gbgui.core.model.tree import Tree
from gbgui.document.trained_model import Cover, TrainedModel

_SINGLE_PRECISION = 2e-4
_MOST_EXTRA_ROWS = 2.0
"""A table with up to this many times the training rows may well hold them, among its test rows."""
_CHANCE = 5.0
"""Standard deviations by which another sample of rows could fall short of a node's cover."""


class Verdict(Enum):
    AGREES = auto()
    """Every node has its cover, or at least that if the table has extra rows."""
    DIFFERS = auto()
    OTHER_ROWS = auto()
    """The table cannot be the training table, so it shows nothing."""


@dataclass(frozen=True)
class CoverCheck:
    """`suspects` are the model's features at whose splits the rows first go astray, the worst first."""

    verdict: Verdict
    suspects: tuple[int, ...] = ()
    example: str = ""


def check_covers(
    trained: TrainedModel, run: Run, stages: int, progress: Callable[[float], None]
) -> CoverCheck:
    """`run` replays the model, and need not have grown."""
    if trained.cover is Cover.UNKNOWN:
        return CoverCheck(Verdict.OTHER_ROWS)
    training, strays, example = run.training, np.zeros(len(trained.features), int), ""
    point, is_whole, is_sure = training.start(run.f0), None, False
    for stage, F in run.method.stages(training, point):
        progress(stage.number / stages)
        for term, own in zip(stage.terms, trained.ensemble.stages[stage.number - 1], strict=True):
            tree, recorded = own.tree, own.tree.cover
            counted = _covers(trained, run, term.tree, point, term.output)
            slack = 0 if trained.cover is Cover.ROWS else _SINGLE_PRECISION * recorded + 1e-7 * recorded[0]
            short = recorded - counted > slack
            if is_whole is None:
                if short[0] or counted[0] > _MOST_EXTRA_ROWS * recorded[0]:
                    return CoverCheck(Verdict.OTHER_ROWS)
                is_whole = not (counted - recorded > slack)[0]
            splits = np.flatnonzero((tree.left > 0) & ~short)
            left = tree.left[splits]
            np.add.at(strays, tree.feature[splits], short[left] | short[left + 1])
            gaps = (recorded - counted) / np.sqrt(1e-300 + recorded * counted[0] / run.fitted_rows)
            if short.any() and not is_sure and (is_whole or gaps.max() > _CHANCE):
                is_sure, node = True, int(np.where(short, gaps, -np.inf).argmax())
                unit = "{:,.0f} rows" if trained.cover is Cover.ROWS else "a cover of {:,.5g}"
                example = (
                    f"a node of stage {stage.number:,} had {unit.format(recorded[node])} in training, "
                    f"and has {unit.format(counted[node])} here"
                )
        # After a wrong turn F is wrong, and so would be every later curvature.
        if stage.number >= stages or (strays.any() and trained.cover is Cover.CURVATURE):
            break
        if trained.cover is Cover.CURVATURE:
            with np.errstate(all="ignore"):
                point = training.at(F)
    if not is_sure:
        return CoverCheck(Verdict.OTHER_ROWS if strays.any() else Verdict.AGREES)
    worst = np.argsort(-strays, kind="stable")[: np.count_nonzero(strays)]
    return CoverCheck(Verdict.DIFFERS, tuple(worst.tolist()), example)


def _covers(trained: TrainedModel, run: Run, tree: Tree, point: Point, output: int) -> Floats:
    w, at = run.training.rows.w, point.outputs[output]
    if trained.cover is Cover.ROWS or (trained.cover is Cover.WEIGHT and w is None):
        return tree.rows.astype(float)
    values = np.ones(len(at.y))
    if trained.cover is Cover.CURVATURE:
        with np.errstate(all="ignore"):
            values = trained.cover_factor * run.loss.output_loss.curvature(at.y, at.score)
    return tree.summed(sum_by_leaf(run.training.leaves(tree), weighted(values, w), tree.leaf_count))
