"""A tree's direction h, with the rows that it was fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Floats, Ints, total, weighted
from gbgui.core.kernels.by_leaf import by_row, sum_by_leaf
from gbgui.core.losses import Evaluation, Line, Loss
from gbgui.core.threads import row_by_row


@dataclass(eq=False)
class Direction:
    """`means` (of g), `weights` and `h` have an entry for each leaf. h is the means, unless it was changed.

    The other arrays have an entry for each drawn row. `known` saves working out again what the loop has.
    """

    loss: Loss
    means: Floats
    weights: Floats
    h: Floats
    y: Floats
    score: Floats
    w: Floats | None
    leaf: Ints
    known: Evaluation | None = None

    def __post_init__(self) -> None:
        wh = self.weights * self.h
        self.A, self.B = total(self.means, wh), total(self.h, wh)

    def only(self, rows: Ints | None) -> "Direction":
        if rows is None:
            return self
        w = None if self.w is None else self.w[rows]
        return replace(self, y=self.y[rows], score=self.score[rows], w=w, leaf=self.leaf[rows], known=None)

    def _sums(self, values: Floats) -> Floats:
        return sum_by_leaf(self.leaf, weighted(values, self.w), len(self.h))

    @cached_property
    def leaf_losses(self) -> Floats:
        return self._sums(row_by_row(self.loss.pointwise, self.y, self.score))

    def leaf_curvatures(self) -> Floats:
        curvature = self.known and self.known.curvature
        return self._sums(self.loss.curvature(self.y, self.score) if curvature is None else curvature)

    @cached_property
    def pooled(self) -> Line | None:
        """One row for each leaf that stands for all of its rows, if the loss allows that."""
        if self.loss.is_quadratic:
            return Line(self.means, np.zeros(len(self.h)), self.h, self.weights)
        terms = (self.known and self.known.pooled) or self.loss.pooled(self.y, self.score)
        return terms and Line.pooling(self._sums(terms[0]), self._sums(terms[1]), self.h)

    def line(self) -> Line:
        """The rows, moving along F + γh."""
        return self.pooled or Line(self.y, self.score, by_row(self.h, self.leaf), self.w)

    @cached_property
    def _by_leaf(self) -> list[Ints]:
        order = np.argsort(self.leaf, kind="stable")
        return np.split(
            order, np.searchsorted(self.leaf[order], np.arange(1, len(self.h), dtype=self.leaf.dtype))
        )

    def leaf_line(self, leaf: int, alone: bool = False) -> Line:
        """The rows of one leaf, moving along F + γ. `alone` is quicker if no other leaf's are wanted."""
        if self.pooled:
            return _moving_together(self.pooled.only(slice(leaf, leaf + 1)))
        return _moving_together(
            self.only(np.flatnonzero(self.leaf == leaf) if alone else self._by_leaf[leaf])
        )

    @cached_property
    def _merged(self) -> tuple[Line, Ints]:
        return merged_line(self.y, self.score, self.w, self.leaf, self.h)

    def sketch(self, leaf: int | None) -> Line:
        """Like `line`, or a leaf's, with similar rows merged."""
        line, leaves = self._merged
        return line if leaf is None else _moving_together(line.only(leaves == leaf))


def joint_line(directions: Sequence[Direction], y: Floats, scores: Floats, drawn: Ints | None) -> Line:
    """The drawn rows with all their outputs moving together, each along its own tree.

    A trained model may have several trees for each output. They come an output at a time, in turn.
    """
    y, scores = (y, scores) if drawn is None else (y[drawn], scores[:, drawn])
    h = np.array([by_row(each.h, each.leaf) for each in directions])
    if len(h) > len(scores):
        h = h.reshape(-1, *scores.shape).sum(axis=0)
    return Line(y, scores, h, directions[0].w) if len(h) > 1 else Line(y, scores[0], h[0], directions[0].w)


def merged_line(y: Floats, score: Floats, w: Floats | None, leaf: Ints, h: Floats) -> tuple[Line, Ints]:
    """A few thousand rows that give nearly the same loss along h as all of these, and each one's leaf."""
    from gbgui.core.kernels.merging import merged

    (y, score, w), leaf = merged(y, score, w, leaf, len(h))
    return Line(y, score, h[leaf], w), leaf


def _moving_together(rows: Line | Direction) -> Line:
    return Line(rows.y, rows.score, np.ones(len(rows.y)), rows.w)
