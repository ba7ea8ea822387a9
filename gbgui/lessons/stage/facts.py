"""One stage as the working sees it: a few rows picked out without a pass over all of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import FittedTerm, Stage
from gbgui.core.fit.vectors import StageVectors
from gbgui.core.losses import Line
from gbgui.document.fitting import Prepared
from gbgui.lessons.expressions import LONGEST_IN_FULL, Expression, long_sum, shown_places, times
from gbgui.lessons.line_search_steps import sigma
from gbgui.lessons.steps import Command
from gbgui.text.digits import subscript

CHANGE_LEAF = Command("Change a leaf value and watch it move.", "change-leaf")
_MOST_SUMMED_AFRESH = 20_000
_MOST_LEAVES_WORKED = 8
_GLANCE = 4096


@dataclass(frozen=True, eq=False)
class StageFacts:
    prepared: Prepared
    run: Run
    m: int
    vectors: StageVectors
    chosen_index: int | None
    chosen_leaf: int | None

    @property
    def stage(self) -> Stage:
        return self.vectors.stage

    @property
    def term(self) -> FittedTerm:
        return self.vectors.term

    @property
    def weighted(self) -> bool:
        return self.run.problem.weights is not None

    @property
    def kinked(self) -> bool:
        return self.run.loss.has_kinks

    @property
    def sampled(self) -> bool:
        return self.count() < self.run.fitted_rows

    @property
    def sigma(self) -> str:
        return sigma(self.weighted)

    @property
    def g(self) -> str:
        return "r" if self.run.loss.is_quadratic else "g"

    @property
    def old(self) -> str:
        return "F" + subscript(max(self.m - 1, 0))

    @property
    def new(self) -> str:
        return "F" + subscript(self.m)

    @property
    def small(self) -> bool:
        """Whether the working can afford to add up every row for itself."""
        return len(self.vectors.g) <= _MOST_SUMMED_AFRESH

    @cached_property
    def index(self) -> int:
        if self.chosen_index is not None:
            return self.chosen_index
        # A trained model's leaf may hold none of these rows.
        return self.shown(self.chosen_leaf if self.count(self.chosen_leaf) else None)[0]

    @property
    def leaf(self) -> int:
        return int(self.vectors.leaf[self.index])

    @property
    def row_name(self) -> str:
        held_out = self.run.held_out is not None and self.run.held_out[self.index]
        return f"Row {self.run.problem.rows[self.index] + 1:,}" + (" (held out)" if held_out else "")

    @property
    def leaves_worked(self) -> list[int]:
        """The row's leaf comes first, and a large tree's later leaves are left out."""
        others = [leaf for leaf in range(self.term.tree.leaf_count) if leaf != self.leaf]
        if self.chosen_index is None and self.chosen_leaf is None:
            return sorted([self.leaf, *others])[:_MOST_LEAVES_WORKED]
        return [self.leaf, *others][:_MOST_LEAVES_WORKED]

    def count(self, leaf: int | None = None) -> int:
        """How many rows were fitted, in all or in one leaf."""
        if self.m == 0:
            return self.run.fitted_rows
        tree = self.term.tree
        return tree.nodes[0 if leaf is None else tree.leaf_nodes[leaf]].rows

    def shown(self, leaf: int | None = None) -> list[int]:
        """The fitted rows whose terms a long sum writes out."""
        count, length = self.count(leaf), len(self.vectors.g)
        if count > LONGEST_IN_FULL and length > 2 * _GLANCE:
            first = np.flatnonzero(self._member(leaf, slice(_GLANCE)))
            last = np.flatnonzero(self._member(leaf, slice(-_GLANCE, None))) + length - _GLANCE
            if len(first) > LONGEST_IN_FULL and len(last):
                return [*first[shown_places(count)[:-1]].tolist(), int(last[-1])]
        return [int(index) for index in self.members(leaf)[shown_places(count)]]

    def members(self, leaf: int | None = None) -> Ints:
        return np.flatnonzero(self._member(leaf, slice(None)))

    def weight(self, index: int) -> float | None:
        weights = self.run.problem.weights
        return None if weights is None else float(weights[index])

    def weighted_sum(self, term: Callable[[int], Expression], leaf: int | None = None) -> Expression:
        return long_sum((times(self.weight(i), term(i)) for i in self.shown(leaf)), self.count(leaf))

    def score(self, indices: Ints | list[int], after: bool = False) -> Floats:
        return self.vectors.score(np.asarray(indices, np.intp), after)

    def row_losses(self, indices: list[int]) -> Floats:
        """ℓ after the stage, from the scores of every output."""
        problem, loss, at = self.run.problem, self.run.loss, np.asarray(indices, np.intp)
        scores = problem.score(self.vectors.all_after[:, at], at)
        return loss.pointwise(problem.y[at], scores if loss.outputs > 1 else scores[0])

    def line(self, leaf: int | None = None) -> Line:
        """The fitted rows moving along h, or those of one leaf moving together."""
        rows, problem = self.members(leaf), self.run.problem
        h = self.term.h[self.vectors.leaf[rows]] if leaf is None and self.m else np.ones(len(rows))
        w = None if problem.weights is None else problem.weights[rows]
        return Line(self.vectors.y[rows], self.score(rows), h, w)

    def _member(self, leaf: int | None, part: slice) -> Bools:
        leaves = self.vectors.leaf[part]
        member = np.ones(len(leaves), bool) if leaf is None else leaves == leaf
        if self.vectors.drawn is not None:
            member &= self.vectors.drawn[part]
        return member
