"""The loss as a function of one step γ, for drawing and for checking by hand."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gbgui.core.arrays import Bytes, Floats, total, weighted
from gbgui.core.line_search import Outcome
from gbgui.core.losses import Line, Loss
from gbgui.core.run import Run
from gbgui.core.step_rules import StepRule

_EXACT_ROWS = 4096
"""Up to this many rows, every point of a curve is summed over all of them."""

_BLOCK_TERMS = 16_384


@dataclass(frozen=True, eq=False)
class LossCurve:
    """L(γ), measured from `origin`, where `line` stands and the loss is `at_origin`.

    `leaf` gives each row's leaf if their h differ, and `searched` the minimiser if the run has found it.
    """

    loss: Loss
    line: Line
    at_origin: float
    origin: float = 0.0
    leaf: Bytes | None = None
    searched: float | None = None

    def __call__(self, gammas: ArrayLike) -> Floats:
        return np.asarray(self.at_origin + self._moved(np.asarray(gammas, float) - self.origin))

    def change(self, gammas: ArrayLike) -> Floats:
        """L(γ) − L(0), accurate however shallow the dip."""
        if self.origin:
            return self(gammas) - self(0.0)
        return self._moved(np.asarray(gammas, float))

    def _moved(self, steps: Floats) -> Floats:
        """A few points are for labels, and exact. Many are for drawing, and may come from a sketch."""
        with np.errstate(all="ignore"):
            if steps.size <= 4 or len(self.line.y) <= _EXACT_ROWS:
                return _summed(self.loss, self.line, steps)
            sketch, lost_slope = self._sketch
            return _summed(self.loss, sketch, steps) + steps * lost_slope

    @cached_property
    def _sketch(self) -> tuple[Line, float]:
        """Rows merged if they share a leaf, the sign of g, and y − score to within 3%; and the slope lost."""
        line = self.line
        g = self.loss.negative_gradient(line.y, line.score)
        leading_bits = (line.y - line.score).astype(np.float32).view(np.uint32) >> 18
        kind = (2 * leading_bits + (g > 0)).astype(np.intp)
        ranks = np.cumsum(np.bincount(kind) > 0)
        group = ranks.take(kind)
        if self.leaf is not None:
            group += self.leaf * (ranks[-1] + 1)
        weight = np.bincount(group, line.w).astype(float)
        used, member = weight > 0, np.zeros(len(weight), np.intp)
        member[group] = np.arange(len(group))
        y, score = (
            np.bincount(group, weighted(each, line.w))[used] / weight[used] for each in (line.y, line.score)
        )
        sketch = Line(y, score, line.h[member[used]], weight[used])
        return sketch, -total(g, weighted(line.h, line.w)) - self.loss.along(sketch, 0.0)[0]

    @cached_property
    def _derivatives(self) -> tuple[float, float]:
        with np.errstate(all="ignore"):
            return self.loss.along(self.line, -self.origin)

    @property
    def slope(self) -> float:
        """L′(0) = −Σwgh."""
        return self._derivatives[0] + 0.0

    @property
    def curvature(self) -> float | None:
        """L″(0), if the loss is one for Newton steps."""
        return self._derivatives[1] if self.loss.has_curvature else None

    @cached_property
    def best(self) -> float | None:
        """The minimiser, of either sign, or None when there is no direction or no finite minimum."""
        if self.searched is not None:
            return self.searched
        with np.errstate(all="ignore"):
            gamma = self.loss.minimise(self.line) if (self.line.h**2).any() else math.nan
        return self.origin + gamma if math.isfinite(gamma) else None

    def kinks(self, low: float, high: float) -> Floats:
        """Where the slope jumps between `low` and `high`, ascending."""
        kinks = self.origin + self.loss.kinks(self.line)
        return np.unique(kinks[(low <= kinks) & (kinks <= high)])


def _summed(loss: Loss, line: Line, steps: Floats) -> Floats:
    flat, change = steps.reshape(-1, 1), np.zeros(steps.size)
    size = max(1, _BLOCK_TERMS // max(1, steps.size))
    for start in range(0, len(line.y), size):
        rows = line.only(slice(start, start + size))
        change += weighted(loss.change(rows.y, rows.score, flat * rows.h), rows.w).sum(axis=1)
    return change.reshape(steps.shape)


def loss_along(run: Run, m: int, leaf: int | None = None) -> LossCurve:
    """L(F + γh) on the rows drawn for stage m; or, for one leaf, the loss of its rows at F + γ."""
    stage, direction, rule = run.stages[m - 1], run.direction(m), run.recipe.step
    with np.errstate(all="ignore"):
        if leaf is not None:
            found = rule is StepRule.PER_LEAF and stage.outcome.moves and leaf not in stage.capped
            searched = float(stage.leaf_gamma[leaf]) if found else None
            return LossCurve(
                run.loss, direction.leaf_line(leaf), direction.leaf_losses[leaf], searched=searched
            )
        at_zero = stage.loss_before if len(direction.y) == run.fitted_rows else total(direction.leaf_losses)
        searched = stage.gamma if rule is StepRule.LINE_SEARCH and stage.outcome is Outcome.STEP else None
        return LossCurve(run.loss, direction.line(), at_zero, leaf=direction.leaf, searched=searched)


def loss_of_constant(run: Run) -> LossCurve:
    """The loss of the training rows when F is the constant γ.

    It is measured from its least point: from 0, the dip of targets far from 0 would be lost to rounding.
    """
    best = run.booster.best_constant
    line = run.booster.training.constant_line(best)
    least = total(run.loss.pointwise(line.y, line.score), line.w)
    if terms := run.loss.pooled(line.y, line.score):
        a, b = (np.array([total(term, line.w)]) for term in terms)
        line = Line.pooling(a, b, np.ones(1)) or line
    return LossCurve(run.loss, line, least, origin=best, searched=best)
