"""A document saves its seed and not its draws, so these must never change, whatever numpy's version."""

import numpy as np

from gbgui.core.fit.problem import Problem
from gbgui.core.fit.recipe import Recipe
from gbgui.core.fit.sampling import draw_held_out, draw_subsample


def test_a_seed_always_draws_the_same_rows():
    recipe, problem = Recipe(holdout=0.3, subsample=0.5, seed=4), Problem((), np.arange(20), np.zeros(20))
    assert np.flatnonzero(draw_held_out(problem, recipe)).tolist() == [0, 5, 11, 12, 13, 14]
    assert draw_subsample(14, recipe, 3).tolist() == [0, 2, 3, 4, 5, 10, 12]
