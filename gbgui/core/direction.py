"""A tree's direction h, with the rows that it was fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bytes, Floats, weighted
from gbgui.core.losses import Line, Loss
from gbgui.core.trees.leaves import sum_by_leaf


@dataclass(eq=False)
class Direction:
    """`y`, `score`, `w` and `leaf` have an entry for each row, and the others one for each leaf."""

    loss: Loss
    y: Floats
    score: Floats
    w: Floats | None
    leaf: Bytes
    h: Floats
    mean: Floats
    """The mean of g, which is h unless the user has changed that."""
    weight: Floats
    noise: float
    """The rounding error in g."""

    def sums(self, values: Floats) -> Floats:
        """The weighted sum of a value for each row, in each leaf."""
        return sum_by_leaf(self.leaf, weighted(values, self.w), len(self.h))

    def _pooled(self) -> Line | None:
        """One row for each leaf that stands for all of its rows, if the loss allows that."""
        if self.loss.is_quadratic:
            return Line(self.mean, np.zeros(len(self.h)), self.h, self.weight)
        terms = self.loss.pooled(self.y, self.score)
        if terms is None:
            return None
        actual, expected = (self.sums(term) for term in terms)
        # Only underflow can make a weight 0.
        expected = np.maximum(expected, 1e-300)
        return Line(actual / expected, np.zeros(len(self.h)), self.h, expected)

    def line(self) -> Line:
        """The rows, moving along F + γh."""
        return self._pooled() or Line(self.y, self.score, self.h.take(self.leaf), self.w)

    def leaf_lines(self, leaves: list[int]) -> Iterator[Line]:
        """The rows of each of these leaves, moving along F + γ."""
        pooled = self._pooled()
        rows = pooled or Line(self.y, self.score, self.y, self.w)
        for leaf in leaves:
            part = rows.only(slice(leaf, leaf + 1) if pooled else np.flatnonzero(self.leaf == leaf))
            yield Line(part.y, part.score, np.ones(len(part.y)), part.w)
