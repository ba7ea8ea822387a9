"""The boosting loop: gradient, tree, line search, update."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import EPSILON, Bools, Bytes, Floats, Ints, total, weighted
from gbgui.core.direction import Direction
from gbgui.core.errors import InputError
from gbgui.core.line_search import Outcome
from gbgui.core.problem import Problem
from gbgui.core.recipe import EXACT_CELLS, LeafOverride, Recipe
from gbgui.core.stage import Stage
from gbgui.core.step_rules import Step, choose_step
from gbgui.core.training import Rows, draw_subsample, first_score, weighing
from gbgui.core.trees.binning import BinCache, select
from gbgui.core.trees.grower import Grower
from gbgui.core.trees.leaves import leaves_of, sum_by_leaf, updated
from gbgui.core.trees.tree import Tree
from gbgui.core.trees.warm_up import kernels

_NOISE_ROWS = 512


class Scores(NamedTuple):
    """F on the training rows, and on the others: those held out, and those of no weight."""

    training: Floats
    others: Floats


class Booster:
    """What stays fixed through a run. It never changes, so any thread may use it."""

    def __init__(self, problem: Problem, recipe: Recipe, held_out: Bools | None, cache: BinCache) -> None:
        trains = weighing(problem) if held_out is None else weighing(problem) & ~held_out
        self.recipe, self.features, self.has_held_out = recipe, problem.features, held_out is not None
        self.training, self.others = Rows.of(problem, trains), Rows.of(problem, ~trains)
        cells = len(self.training.y) * len(self.features)
        kernels(max(cells, len(problem.y)))  # Load them now if they will be needed, not in a reader.
        self.exact = (
            len(problem.y) * len(self.features) <= EXACT_CELLS if recipe.exact is None else recipe.exact
        )
        self.loss = recipe.loss.settled(self.training.y, self.training.w)
        with np.errstate(all="ignore"):
            self.f0 = first_score(self.training, self.loss, recipe.start)
            self.start = Scores(np.full(len(self.training.y), self.f0), np.full(len(self.others.y), self.f0))
            self.loss0 = self.training.loss(self.loss, self.start.training)
            self.held_out_loss0 = self.held_out_loss(self.start)
        if not math.isfinite(self.loss0):
            raise InputError(f"The loss overflows at F₀ = {self.f0:g}. Start from the best constant instead.")
        self.codes = cache.codes(self.features, problem.rows[self.training.index], self.exact)
        other_rows = problem.rows[self.others.index]
        self._other_columns = [select(feature.values, other_rows) for feature in self.features]

    def stages(self, stale: list[LeafOverride]) -> Iterator[tuple[Stage, Scores]]:
        """Every stage in turn, until one diverges. Overrides whose tree has changed are added to `stale`."""
        grower = Grower(self.features, self.codes, self.training.w, self.recipe.shape)
        F, loss, number = self.start, self.loss0, 1
        while True:
            with np.errstate(all="ignore"):
                stage, F = self._stage(grower, number, F, loss, stale)
            yield stage, F
            if stage.outcome is Outcome.DIVERGED:
                return
            loss, number = stage.loss, number + 1

    def _stage(
        self, grower: Grower, number: int, F: Scores, loss_before: float, stale: list[LeafOverride]
    ) -> tuple[Stage, Scores]:
        rows, recipe = self.training, self.recipe
        drawn = draw_subsample(len(rows.y), recipe, number)
        score = rows.score(F.training)

        g = self.loss.negative_gradient(rows.y, score)

        noise = self.noise(score, g)
        tree = grower.grow(g, drawn, noise)
        leaf = leaves_of(tree, self.codes)
        direction = self.direction(tree, score, g, leaf, drawn, noise)
        edited = self._override(direction, tree, number, stale)

        wh = direction.weight * direction.h
        A, B = total(direction.mean, wh), total(direction.h, wh)
        step = choose_step(recipe.step, direction, A, B)

        update = recipe.nu * step.move
        after = self.moved(F, tree, update, leaf)
        loss = rows.loss(self.loss, after.training)

        if not math.isfinite(loss + total(update)):
            step = Step.none(Outcome.DIVERGED, tree.leaf_count)
            update, after, loss = step.move, F, loss_before
        fit = direction.h, step.leaf_gamma, update, step.gamma, A, B, step.outcome
        losses = loss_before, loss, self.held_out_loss(after)
        return Stage(number, tree, *fit, *losses, edited, step.capped), after

    def noise(self, score: Floats, g: Floats) -> float:
        """The rounding error in g: its own, and what it inherits from the score. A spread of rows will do."""
        some = slice(None, None, 1 + len(g) // _NOISE_ROWS)
        curvature = self.loss.curvature(self.training.y[some], score[some])
        size = np.abs(score[some]) + (self.loss.link != "identity")
        return 8 * EPSILON * float((np.abs(g[some]) + curvature * size).max())

    def direction(
        self, tree: Tree, score: Floats, g: Floats, leaf: Bytes, drawn: Ints | None, noise: float
    ) -> Direction:
        """h is the mean of g in each leaf, summed afresh: the grower's sums come from subtractions."""
        y, w, leaves = self.training.y, self.training.w, tree.leaf_count
        if drawn is not None:
            y, score, g, leaf, w = (
                y[drawn],
                score[drawn],
                g[drawn],
                leaf[drawn],
                None if w is None else w[drawn],
            )
        weight = tree.leaf_rows.astype(float) if w is None else sum_by_leaf(leaf, w, leaves)
        mean = sum_by_leaf(leaf, weighted(g, w), leaves) / weight
        mean[np.abs(mean) <= noise] = 0
        return Direction(self.loss, y, score, w, leaf, mean, mean, weight, noise)

    def _override(
        self, direction: Direction, tree: Tree, number: int, stale: list[LeafOverride]
    ) -> frozenset[int]:
        edited = set()
        for override in self.recipe.overrides:
            if override.stage != number:
                continue
            if override.tree == tree.signature and 0 <= override.leaf < tree.leaf_count:
                direction.h = direction.h.copy()
                direction.h[override.leaf] = override.h
                edited.add(override.leaf)
            else:
                stale.append(override)
        return frozenset(edited)

    def other_leaves(self, tree: Tree) -> Ints:
        """These rows had no say in the bins, so they go by their raw values."""
        return tree.route(self._other_columns, len(self.others.y))

    def moved(self, F: Scores, tree: Tree, update: Floats, leaf: Bytes) -> Scores:
        others = F.others + update[self.other_leaves(tree)] if len(F.others) else F.others
        return Scores(updated(F.training, leaf, update), others)

    def held_out_loss(self, F: Scores) -> float | None:
        return self.others.loss(self.loss, F.others) if self.has_held_out else None
