"""Cross-validation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gbgui.core.booster import Booster
from gbgui.core.boosting import boost
from gbgui.core.errors import InputError
from gbgui.core.problem import Problem
from gbgui.core.recipe import Recipe
from gbgui.core.training import Rows, check, draw_held_out, lots, training_rows
from gbgui.core.trees.binning import BinCache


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
    boosters = [Booster(problem, recipe, fold == each, BinCache()) for each in range(folds)]
    yield sum(booster.held_out_loss0 or 0.0 for booster in boosters) / rows.weight
    for _, *fits in zip(range(stages), *(boost(booster, []) for booster in boosters), strict=False):
        yield sum(stage.held_out_loss or 0.0 for stage, _ in fits) / rows.weight
