"""The seeded draws: the rows held out, and those of each stage. Saved documents depend on them."""

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.fit.problem import Problem
from gbgui.core.fit.recipe import Recipe


def lots(problem: Problem, seed: int) -> Floats:
    """A random number for each row that depends on its id alone, so an edit does not deal the rest anew."""
    ids = problem.rows if problem.ids is None else problem.ids
    # SplitMix64's mixing of a counter.
    mixed = (ids.astype(np.uint64) + np.uint64((seed << 32) + 1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)), float)


def held_out_count(rows: int, share: float) -> int:
    """At least one row on each side, if there are two."""
    return min(max(1, round(share * rows)), rows - 1) if share > 0 else 0


def draw_held_out(problem: Problem, recipe: Recipe) -> Bools | None:
    if problem.held_out is not None:
        return problem.held_out & problem.has_weight
    usable = np.flatnonzero(problem.has_weight) if recipe.holdout > 0 else np.empty(0, int)
    if len(usable) < 2:
        return None
    count = held_out_count(len(usable), recipe.holdout)
    held_out = np.zeros(len(problem.y), bool)
    held_out[usable[np.argpartition(lots(problem, recipe.seed)[usable], count)[:count]]] = True
    return held_out


def draw_subsample(rows: int, recipe: Recipe, stage: int) -> Ints | None:
    """The training rows of one stage, ascending, or None for all. Any stage can be drawn again by itself."""
    count = max(1, round(recipe.subsample * rows))
    if count >= rows:
        return None
    # Tossing a coin for each row and then mending the count is as fair as a shuffle, and much quicker.
    random = np.random.default_rng([recipe.seed, stage])
    drawn = random.random(rows, np.float32) < count / rows
    if surplus := int(np.count_nonzero(drawn)) - count:
        drawn[random.choice(np.flatnonzero(drawn == (surplus > 0)), abs(surplus), replace=False)] = (
            surplus < 0
        )
    return np.flatnonzero(drawn)
