"""Sorts a problem's rows into those that train the model and those that only follow it."""

import math
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints, total
from gbgui.core.errors import InputError
from gbgui.core.losses import Line, Loss
from gbgui.core.problem import Problem
from gbgui.core.recipe import Recipe

_LARGEST = 1e100
"""Squares of sums of values up to this cannot overflow."""


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a problem's rows. `index` gives their places in it."""

    index: Ints
    y: Floats
    w: Floats | None
    offset: Floats | None

    @classmethod
    def of(cls, problem: Problem, chosen: Bools) -> "Rows":
        index = np.flatnonzero(chosen)
        part = slice(None) if len(index) == len(chosen) else index
        w, offset = (None if each is None else each[part] for each in (problem.weights, problem.offset))
        return cls(index, problem.y[part], w, offset)

    @property
    def weight(self) -> float:
        return float(len(self.y)) if self.w is None else total(self.w)

    def score(self, F: Floats) -> Floats:
        return F if self.offset is None else F + self.offset

    def constant_line(self, F: float) -> Line:
        """The rows at a constant F, all moving together."""
        return Line(self.y, self.score(np.full(len(self.y), F)), np.ones(len(self.y)), self.w)


def check(problem: Problem, recipe: Recipe) -> None:
    """Refuse what cannot be fitted."""
    loss = recipe.loss

    def refuse(wrong: Bools, values: Floats, what: str, remedy: str) -> None:
        if wrong.any():
            index = int(wrong.argmax())
            raise InputError(f"The {what} in row {problem.rows[index] + 1} is {values[index]:g}. {remedy}")

    y, w = problem.y, problem.weights
    refuse(~(np.abs(y) <= _LARGEST), y, "target", "It is too large to square and sum: use larger units.")
    remedy = f"{loss.title} loss needs it to be {loss.range_text}: change it, or choose another loss."
    refuse(loss.out_of_range(y), y, "target", remedy)
    if w is not None:
        refuse(~((w >= 0) & (w <= 1e30)), w, "weight", "Change it to a number from 0 to 1e30.")
    if not weighing(problem).any():
        raise InputError("There are no rows to fit. Add a row with a target, and a weight above 0.")
    if recipe.step == "newton" and not loss.has_curvature:
        raise InputError(f"{loss.title} loss has no curvature for Newton steps. Choose another step rule.")


def weighing(problem: Problem) -> Bools:
    """A row of weight 0 counts as absent."""
    return np.ones(len(problem.y), bool) if problem.weights is None else problem.weights > 0


def training_rows(problem: Problem, held_out: Bools | None) -> Bools:
    return weighing(problem) if held_out is None else weighing(problem) & ~held_out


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
    usable = np.flatnonzero(weighing(problem)) if recipe.holdout > 0 else np.empty(0, int)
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


def best_constant(rows: Rows, loss: Loss) -> float:
    best = loss.minimise(rows.constant_line(0.0)) + 0.0
    if not math.isfinite(best):
        raise InputError(
            f"{loss.title} loss has no best constant to start from, because {loss.no_start_text}. "
            "Choose another target or loss, or fit more of the rows."
        )
    return best
