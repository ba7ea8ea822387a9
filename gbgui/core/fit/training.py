"""What stays fixed through a run: its rows, their bins and the loss."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.errors import InputError
from gbgui.core.fit.binning import BinCache, select
from gbgui.core.fit.coded_trees import CodedTree
from gbgui.core.fit.grower import GrownTree
from gbgui.core.fit.problem import Problem, Rows
from gbgui.core.fit.recipe import EXACT_CELLS, Recipe
from gbgui.core.kernels.by_leaf import add_update
from gbgui.core.kernels.warm_up import kernels
from gbgui.core.kernels.workspace import Codes
from gbgui.core.losses import Evaluation
from gbgui.core.model.ensemble import Term
from gbgui.core.model.tree import Tree
from gbgui.core.threads import in_blocks

MOST_SCORES = 30_000_000

_LARGEST = 1e100
"""Squares of sums of values up to this cannot overflow."""


class Scores(NamedTuple):
    """F as output × row: on the training rows, and on the others, which are held out or have no weight."""

    training: Floats
    others: Floats


class Point(NamedTuple):
    """Where a run stands between stages: its loss, and each output on the training rows."""

    F: Scores
    loss: float
    outputs: Sequence[Evaluation]


class Training:
    """Never changes once made, so any thread may use it."""

    def __init__(self, problem: Problem, recipe: Recipe, held_out: Bools | None, cache: BinCache) -> None:
        self.problem, self.recipe, self.held_out, self._cache = problem, recipe, held_out, cache
        self.trains = trains = training_rows(problem, held_out)
        self.rows, self.others = Rows.of(problem, trains), Rows.of(problem, ~trains)
        self._held_out = Rows.of(problem, np.zeros_like(trains) if held_out is None else held_out)
        self._held_out_places = slice(None) if problem.weights is None else problem.has_weight[~trains]
        cells = len(problem.y) * max(1, len(problem.features))
        kernels(cells)  # If they must be compiled, wait now, so that no reader of the run has to.
        self.exact = cells <= EXACT_CELLS if recipe.exact is None else recipe.exact
        self.loss = recipe.loss.settled(self.rows.y, self.rows.w)
        with np.errstate(all="ignore"):
            self._evaluate = self.loss.evaluator(self.rows.y, self.rows.w)
            self._evaluate_held_out = self.loss.evaluator(self._held_out.y, self._held_out.w)
        self._other_columns = self._columns_of(self.others)

    def _columns_of(self, rows: Rows) -> list[Floats]:
        table_rows = self.problem.rows[rows.index]
        return [select(feature.values, table_rows) for feature in self.problem.features]

    def columns(self) -> list[Floats]:
        """Each feature's raw values on the training rows."""
        return self._columns_of(self.rows)

    @cached_property
    def _values(self) -> Floats:
        return np.array(self.columns(), float).reshape(-1, len(self.rows.y))

    @cached_property
    def _other_values(self) -> Floats:
        return np.array(self._other_columns, float).reshape(-1, len(self.others.y))

    @cached_property
    def codes(self) -> Codes:
        return self._cache.codes(self.problem.features, self.problem.rows[self.rows.index], self.exact)

    @cached_property
    def best_constant(self) -> Floats:
        """For each output."""
        loss, rows = self.loss, self.rows
        with np.errstate(all="ignore"):
            best = loss.best_constant(rows.y, rows.score(np.zeros(len(rows.y))), rows.w) + 0.0
        if not np.isfinite(best).all():
            raise InputError(
                f"{loss.title} loss has no best constant to start from, because {loss.no_start_text}. "
                "Choose another target or loss, or fit more of the rows."
            )
        return best

    def start(self, f0: Floats) -> Point:
        F = Scores(*(np.repeat(f0[:, None], len(rows.y), axis=1) for rows in (self.rows, self.others)))
        with np.errstate(all="ignore"):
            point = self.at(F)
        if not math.isfinite(point.loss):
            raise InputError(f"The loss overflows at F₀ = {f0[0]:g}. Start from the best constant instead.")
        return point

    def at(self, F: Scores) -> Point:
        return Point(F, *self._evaluate(self.rows.score(F.training)))

    def held_out_loss(self, F: Scores) -> float | None:
        if not len(self._held_out.y):
            return None
        with np.errstate(all="ignore"):
            return self._evaluate_held_out(self._held_out.score(F.others[:, self._held_out_places]))[0]

    def leaves(self, tree: Tree, rows: slice = slice(None)) -> Ints:
        """The leaf of each training row."""
        if isinstance(tree, GrownTree):
            return tree.leaves_by_code(self.codes, rows)
        return tree.leaves(rows) if isinstance(tree, CodedTree) else tree.walk(self._values, rows)

    def other_leaves(self, tree: Tree) -> Ints:
        """These rows had no say in the bins, so they go by their raw values."""
        if not (rows := len(self.others.y)):
            return np.zeros(0, np.intp)
        if isinstance(tree, GrownTree):
            return tree.route(self._other_columns, rows)
        return tree.walk(self._other_values).astype(np.intp)

    def moved(self, F: Scores, terms: Sequence[Term], leaves: Sequence[Ints] = ()) -> Scores:
        """F after whole stages' terms. `leaves` gives each term's `leaves`, if they are known."""
        after, others = np.empty(F.training.shape), F.others.copy() if F.others.size else F.others

        def add_terms(rows: slice) -> None:
            added = set()
            for place, term in enumerate(terms):
                leaf = leaves[place] if leaves else self.leaves(term.tree, rows)
                source = after if term.output in added else F.training
                add_update(source[term.output, rows], leaf, term.update, after[term.output, rows])
                added.add(term.output)

        if leaves:
            add_terms(slice(None))
        else:
            in_blocks(len(self.rows.y), add_terms)  # A block goes through every tree while it is cached.
        for term in terms if others.size else ():
            others[term.output] += term.update[self.other_leaves(term.tree)]
        return Scores(after, others)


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
    if not problem.has_weight.any():
        raise InputError("There are no rows to fit. Add a row with a target, and a weight above 0.")
    if not recipe.step.suits(type(loss)):
        lack = (
            "is not AdaBoost's" if recipe.step == "adaboost" else f"has no curvature for {recipe.step} steps"
        )
        raise InputError(f"{loss.title} loss {lack}. Choose another step rule.")
    if len(y) * loss.outputs > MOST_SCORES:
        raise InputError(
            f"{len(y):,} rows of {loss.outputs} classes are over the limit of {MOST_SCORES:,} scores. "
            "Use fewer rows, or fit one class against the rest."
        )


def training_rows(problem: Problem, held_out: Bools | None) -> Bools:
    return problem.has_weight if held_out is None else problem.has_weight & ~held_out
