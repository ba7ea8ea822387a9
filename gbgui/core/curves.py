"""The loss as a function of one step γ, for drawing and for checking by hand."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gbgui.core.arrays import Floats, total, weighted
from gbgui.core.losses import Line, Loss
from gbgui.core.run import Run

_EXACT_TERMS = 2_000_000
"""Up to this many rows × points, a curve is summed over every row."""

_BLOCK_TERMS = 16_384


@dataclass(frozen=True, eq=False)
class LossCurve:
    """L(γ) = `at_zero` + the change in the loss of `line`."""

    loss: Loss
    line: Line
    at_zero: float

    def __call__(self, gammas: ArrayLike) -> Floats:
        return self.at_zero + self.change(gammas)

    def change(self, gammas: ArrayLike) -> Floats:
        """L(γ) − L(0), accurate however shallow the dip. Many points on many rows come from a sketch."""
        points = np.asarray(gammas, float)
        if points.size <= 4 or points.size * len(self.line.y) <= _EXACT_TERMS:
            return self._summed(points)
        return self._sketch._summed(points) + points * (self.slope - self._sketch.slope)

    def _summed(self, points: Floats) -> Floats:
        flat, change = points.reshape(-1, 1), np.zeros(points.size)
        size = max(1, _BLOCK_TERMS // max(1, points.size))
        with np.errstate(all="ignore"):
            for start in range(0, len(self.line.y), size):
                rows = self.line.only(slice(start, start + size))
                change += weighted(self.loss.change(rows.y, rows.score, flat * rows.h), rows.w).sum(axis=1)
        return change.reshape(points.shape)

    @cached_property
    def _sketch(self) -> "LossCurve":
        """Merges rows with the same h, the same sign of g, and y − score equal to within 3%."""
        line = self.line
        leaf = np.searchsorted(np.unique(line.h), line.h)
        with np.errstate(all="ignore"):
            leading_bits = (line.y - line.score).astype(np.float32).view(np.uint32) >> 18
        kind = 2 * leading_bits + (self.loss.negative_gradient(line.y, line.score) > 0)
        ranks = np.cumsum(np.bincount(kind) > 0)
        group = leaf * (ranks[-1] + 1) + ranks[kind]
        weight = np.bincount(group, line.w).astype(float)
        used = weight > 0
        y, score, h = (
            np.bincount(group, weighted(values, line.w))[used] / weight[used]
            for values in (line.y, line.score, line.h)
        )
        return LossCurve(self.loss, Line(y, score, h, weight[used]), self.at_zero)

    @cached_property
    def slope(self) -> float:
        """L′(0) = −Σwgh."""
        line = self.line
        return 0.0 - total(self.loss.negative_gradient(line.y, line.score), weighted(line.h, line.w))

    @cached_property
    def curvature(self) -> float | None:
        """L″(0), if the loss is one for Newton steps."""
        line = self.line
        if not self.loss.has_curvature:
            return None
        return total(self.loss.curvature(line.y, line.score), weighted(line.h * line.h, line.w))

    @cached_property
    def best(self) -> float | None:
        """The minimiser, of either sign, or None when there is no direction or no finite minimum."""
        with np.errstate(all="ignore"):
            gamma = self.loss.minimise(self.line) if (self.line.h**2).any() else math.nan
        return gamma + 0.0 if math.isfinite(gamma) else None

    def kinks(self, low: float, high: float) -> Floats:
        """Where the slope jumps between `low` and `high`, ascending."""
        kinks = self.loss.kinks(self.line)
        return np.unique(kinks[(low <= kinks) & (kinks <= high)])


def _loss_at_zero(loss: Loss, line: Line) -> float:
    return total(loss.pointwise(line.y, line.score), line.w)


def loss_along(run: Run, m: int, leaf: int | None = None) -> LossCurve:
    """L(F + γh) on the rows drawn for stage m; or, for one leaf, the loss of its rows at F + γ."""
    direction = run.direction(m)
    rows = Line(direction.y, direction.score, direction.y, direction.w)
    with np.errstate(all="ignore"):
        if leaf is not None:
            at_zero = _loss_at_zero(run.loss, rows.only(np.flatnonzero(direction.leaf == leaf)))
            return LossCurve(run.loss, next(direction.leaf_lines([leaf])), at_zero)
        all_drawn = len(rows.y) == run.fitted_rows
        at_zero = run.stages[m - 1].loss_before if all_drawn else _loss_at_zero(run.loss, rows)
        return LossCurve(run.loss, direction.line(), at_zero)


def loss_of_constant(run: Run) -> LossCurve:
    """The loss of the training rows when F is the constant γ."""
    line = run.booster.training.constant_line()
    return LossCurve(run.loss, line, _loss_at_zero(run.loss, line))
