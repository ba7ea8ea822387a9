"""What stays fixed through a run: its rows, bins, loss and start."""

import math
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import EPSILON, Bools, Bytes, Floats, Ints
from gbgui.core.direction import Direction
from gbgui.core.errors import InputError
from gbgui.core.losses import Evaluation
from gbgui.core.problem import Problem
from gbgui.core.recipe import EXACT_CELLS, Recipe
from gbgui.core.stage import Stage
from gbgui.core.training import Rows, best_constant, training_rows, weighing
from gbgui.core.trees.binning import BinCache, select
from gbgui.core.trees.leaves import replayed, updated
from gbgui.core.trees.tree import Tree
from gbgui.core.trees.warm_up import kernels

_NOISE_ROWS = 512


class Scores(NamedTuple):
    """F on the training rows, and on the others: those held out, and those of no weight."""

    training: Floats
    others: Floats


class Point(NamedTuple):
    """Where a run stands between stages. The score, F with the offset, is that of the training rows."""

    F: Scores
    score: Floats
    evaluation: Evaluation


class Booster:
    """Never changes once made, so any thread may use it."""

    def __init__(self, problem: Problem, recipe: Recipe, held_out: Bools | None, cache: BinCache) -> None:
        self.trains = trains = training_rows(problem, held_out)
        self.recipe, self.features = recipe, problem.features
        self.training, self.others = Rows.of(problem, trains), Rows.of(problem, ~trains)
        self._held_out = Rows.of(problem, np.zeros_like(trains) if held_out is None else held_out)
        self._held_out_places = slice(None) if problem.weights is None else weighing(problem)[~trains]
        cells = len(problem.y) * max(1, len(self.features))
        kernels(cells)  # If they must be compiled, wait now, so that no reader of the run has to.
        self.exact = cells <= EXACT_CELLS if recipe.exact is None else recipe.exact
        self.loss = recipe.loss.settled(self.training.y, self.training.w)
        with np.errstate(all="ignore"):
            self._evaluate = self.loss.evaluator(self.training.y, self.training.w)
            self._evaluate_held_out = self.loss.evaluator(self._held_out.y, self._held_out.w)
            self.best_constant = best_constant(self.training, self.loss)
            self.f0 = self.best_constant if recipe.start is None else float(recipe.start)
            self.start = Scores(np.full(len(self.training.y), self.f0), np.full(len(self.others.y), self.f0))
            self.loss0 = self.at(self.start).evaluation.loss
            self.held_out_loss0 = self.held_out_loss(self.start)
        if not math.isfinite(self.loss0):
            raise InputError(f"The loss overflows at F₀ = {self.f0:g}. Start from the best constant instead.")
        # A few units in the last place; or, with a small ν, the most that would vanish when added to F.
        self._precision = EPSILON * min(max(8, 1 / recipe.nu), 1e4)
        self.codes = cache.codes(self.features, problem.rows[self.training.index], self.exact)
        other_rows = problem.rows[self.others.index]
        self._other_columns = [select(feature.values, other_rows) for feature in self.features]

    def at(self, F: Scores) -> Point:
        score = self.training.score(F.training)
        return Point(F, score, self._evaluate(score))

    def noise(self, point: Point) -> float:
        """The rounding error in g: its own, and what it inherits from the score. A spread of rows will do."""
        score, g = point.score, point.evaluation.g
        some = slice(None, None, 1 + len(g) // _NOISE_ROWS)
        inherited = np.abs(score[some])
        if not self.loss.is_quadratic:
            inherited += self.loss.link != "identity"
            inherited *= self.loss.curvature(self.training.y[some], score[some])
        size = np.abs(g[some]) + inherited
        return self._precision * float(size[size.argmax()])

    def direction(
        self,
        tree: Tree,
        h: Floats,
        score: Floats,
        leaf: Bytes,
        drawn: Ints | None,
        known: Evaluation | None = None,
    ) -> Direction:
        direction = Direction(self.loss, tree, h, self.training.y, score, self.training.w, leaf, known)
        return direction if drawn is None else direction.only(drawn)

    def other_leaves(self, tree: Tree) -> Ints:
        """These rows had no say in the bins, so they go by their raw values."""
        return tree.route(self._other_columns, len(self.others.y))

    def moved(self, F: Scores, tree: Tree, update: Floats, leaf: Bytes) -> Scores:
        others = F.others + update[self.other_leaves(tree)] if len(F.others) else F.others
        return Scores(updated(F.training, leaf, update), others)

    def replayed(self, F: Scores, stages: list[Stage]) -> Scores:
        others = F.others
        for stage in stages if len(others) else ():
            others = others + stage.update[self.other_leaves(stage.tree)]
        steps = [(stage.tree, stage.update) for stage in stages]
        return Scores(replayed(F.training, self.codes, steps), others)

    def held_out_loss(self, F: Scores) -> float | None:
        if not len(self._held_out.y):
            return None
        return self._evaluate_held_out(self._held_out.score(F.others[self._held_out_places])).loss
