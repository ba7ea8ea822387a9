"""Cross-validation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gbgui.core.errors import InputError
from gbgui.core.fit.binning import BinCache
from gbgui.core.fit.boosting import Boosting
from gbgui.core.fit.problem import Problem, Rows
from gbgui.core.fit.recipe import Recipe
from gbgui.core.fit.sampling import draw_held_out, lots
from gbgui.core.fit.training import Training, check, training_rows


def cross_validate(problem: Problem, recipe: Recipe, stages: int, folds: int = 5) -> Iterator[float]:
    """The out-of-fold loss per unit of weight at stage 0, 1, 2 and so on, until `stages` or a divergence.

    The folds divide the training rows, so held-out rows have no say here either. Changed leaf values belong
    to the trees of the whole run, and are not applied.
    """
    check(problem, recipe)
    rows = Rows.of(problem, training_rows(problem, draw_held_out(problem, recipe)))
    if len(rows.y) < folds:
        raise InputError(f"Cross-validation needs at least {folds} rows. Add rows.")
    ranks = np.argsort(np.argsort(lots(problem, recipe.seed)[rows.index]))
    problem = Problem(problem.features, problem.rows[rows.index], rows.y, rows.w, rows.offset)
    # One δ for every fold, or their losses could not be added.
    recipe = replace(recipe, loss=recipe.loss.settled(rows.y, rows.w), overrides=())
    fold = ranks * folds // len(ranks)
    trainings, method = (
        [Training(problem, recipe, fold == each, BinCache()) for each in range(folds)],
        Boosting(),
    )
    starts = [(training, training.start(method.f0(training))) for training in trainings]
    yield sum(training.held_out_loss(start.F) or 0.0 for training, start in starts) / rows.weight
    for _, *fits in zip(range(stages), *(method.stages(*each) for each in starts), strict=False):
        yield sum(stage.held_out_loss or 0.0 for stage, _ in fits) / rows.weight
