"""The boosting loop: gradient, tree, line search, update."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import EPSILON, Bools, Bytes, Floats, Ints, total
from gbgui.core.direction import Direction
from gbgui.core.errors import InputError
from gbgui.core.line_search import Outcome
from gbgui.core.losses import Evaluation
from gbgui.core.problem import Problem
from gbgui.core.recipe import EXACT_CELLS, LeafOverride, Recipe
from gbgui.core.stage import Stage
from gbgui.core.step_rules import Step, choose_step
from gbgui.core.training import Rows, best_constant, draw_subsample, training_rows, weighing
from gbgui.core.trees.binning import BinCache, select
from gbgui.core.trees.grower import Grower
from gbgui.core.trees.leaves import replayed, updated
from gbgui.core.trees.tree import Tree
from gbgui.core.trees.warm_up import kernels

_NOISE_ROWS = 512
_NO_LEAVES: frozenset[int] = frozenset()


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
    """What stays fixed through a run. It never changes, so any thread may use it."""

    def __init__(self, problem: Problem, recipe: Recipe, held_out: Bools | None, cache: BinCache) -> None:
        self.trains = trains = training_rows(problem, held_out)
        self.recipe, self.features, self.has_held_out = recipe, problem.features, held_out is not None
        self.training, self.others = Rows.of(problem, trains), Rows.of(problem, ~trains)
        self._held_out = self.others if held_out is None else Rows.of(problem, held_out)
        self._held_out_places = slice(None) if problem.weights is None else weighing(problem)[~trains]
        cells = len(self.training.y) * len(self.features)
        kernels(max(cells, len(problem.y)))  # Load them now if they will be needed, not in a reader.
        self.exact = (
            len(problem.y) * len(self.features) <= EXACT_CELLS if recipe.exact is None else recipe.exact
        )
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

    def stages(self, stale: list[LeafOverride]) -> Iterator[tuple[Stage, Scores]]:
        """Every stage in turn, until one diverges. Overrides whose tree has changed are added to `stale`."""
        grower = Grower(self.features, self.codes, self.training.w, self.recipe.shape)
        with np.errstate(all="ignore"):
            point = self.at(self.start)
        for number in count(1):
            with np.errstate(all="ignore"):
                stage, point = self._stage(number, point, grower, stale)
            yield stage, point.F
            if stage.outcome is Outcome.DIVERGED:
                return

    def _stage(
        self, number: int, before: Point, grower: Grower, stale: list[LeafOverride]
    ) -> tuple[Stage, Point]:
        recipe = self.recipe
        drawn = draw_subsample(len(self.training.y), recipe, number)

        # 1. Gradient
        g = before.evaluation.g

        # 2. Tree
        tree, leaf = grower.grow(g, drawn, self._noise(before.score, g))
        h, edited = self._overridden(tree, number, stale)

        # 3. Line search
        wh = tree.weights * h
        A, B = total(tree.means * wh), total(h * wh)
        direction = self.direction(tree, h, before.score, leaf, drawn, before.evaluation)
        step = choose_step(recipe.step, direction, A, B)

        # 4. Update
        update = recipe.nu * step.move
        after = self.at(self.moved(before.F, tree, update, leaf))

        if not math.isfinite(after.evaluation.loss + total(update)):
            step = Step.none(Outcome.DIVERGED, tree.leaf_count)
            update, after = step.move, before
        losses = before.evaluation.loss, after.evaluation.loss, self.held_out_loss(after.F)
        search = step.gamma, A, B, step.outcome
        return Stage(number, tree, h, step.leaf_gamma, update, *search, *losses, edited, step.capped), after

    def at(self, F: Scores) -> Point:
        score = self.training.score(F.training)
        return Point(F, score, self._evaluate(score))

    def _noise(self, score: Floats, g: Floats) -> float:
        """The rounding error in g: its own, and what it inherits from the score. A spread of rows will do."""
        some = slice(None, None, 1 + len(g) // _NOISE_ROWS)
        inherited = np.abs(score[some])
        if not self.loss.is_quadratic:
            inherited += self.loss.link != "identity"
            inherited *= self.loss.curvature(self.training.y[some], score[some])
        return self._precision * float((np.abs(g[some]) + inherited).max())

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

    def _overridden(
        self, tree: Tree, number: int, stale: list[LeafOverride]
    ) -> tuple[Floats, frozenset[int]]:
        """h, and the leaves where it is the user's."""
        h, edited = tree.means, _NO_LEAVES
        for override in self.recipe.overrides:
            if override.stage != number:
                continue
            if override.tree == tree.signature and 0 <= override.leaf < tree.leaf_count:
                h, edited = h.copy(), edited | {override.leaf}
                h[override.leaf] = override.h
            else:
                stale.append(override)
        return h, edited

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
        return Scores(
            replayed(F.training, self.codes, [(stage.tree, stage.update) for stage in stages]), others
        )

    def held_out_loss(self, F: Scores) -> float | None:
        return (
            self._evaluate_held_out(self._held_out.score(F.others[self._held_out_places])).loss
            if self.has_held_out
            else None
        )
