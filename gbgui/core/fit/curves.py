"""The loss as a function of one step γ, for drawing and for checking by hand."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from gbgui.core.arrays import Floats, total, weighted
from gbgui.core.fit.direction import merged_line
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.fit.training import Training
from gbgui.core.fit.vectors import StageVectors
from gbgui.core.losses import Line, Loss
from gbgui.core.losses.solvers import Outcome
from gbgui.core.threads import in_blocks, row_by_row

_EXACT_ROWS = 4096
"""Up to this many rows, every point of a curve is summed over all of them."""

_BLOCK_TERMS = 65_536
# By leaf, or None for the whole stage. A curve must not refer to its vectors, or they would never be freed.
_curves: WeakKeyDictionary[StageVectors, dict[int | None, "LossCurve"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class LossCurve:
    """L(γ), measured from `origin`. What takes a pass over the rows is given as a function, to be spared.

    `searched` is the minimiser if the run has found it.
    """

    loss: Loss
    make_line: Callable[[], Line]
    make_sketch: Callable[[], Line] | None
    """For a line of many rows, a short one that is as good to draw."""
    at_origin: Callable[[], float]
    slope_at_origin: float
    origin: float = 0.0
    searched: float | None = None
    _exact: dict[tuple[float, ...], Floats] = field(default_factory=dict, init=False)

    def __call__(self, gammas: ArrayLike) -> Floats:
        return np.asarray(self.at_origin() + self._moved(np.asarray(gammas, float) - self.origin))

    def change(self, gammas: ArrayLike) -> Floats:
        """L(γ) − L(0), accurate however shallow the dip."""
        if self.origin:
            return self(gammas) - self(0.0)
        return self._moved(np.asarray(gammas, float))

    def sketched(self, steps: Floats) -> Floats:
        """The change from the origin, to within a pixel."""
        with np.errstate(all="ignore"):
            return _summed(self.loss, self._sketch, steps) + steps * self._lost_slope

    def _moved(self, steps: Floats) -> Floats:
        """A few points are for labels, and exact. Many are for drawing."""
        if not steps.any():
            return np.zeros(steps.shape)
        if steps.size > 4:
            return self.sketched(steps)
        if (points := tuple(steps.flat)) not in self._exact:
            with np.errstate(all="ignore"):
                self._exact[points] = _summed(self.loss, self.line, steps)
        return self._exact[points].reshape(steps.shape).copy()

    @cached_property
    def line(self) -> Line:
        return self.make_line()

    @cached_property
    def _sketch(self) -> Line:
        return self.make_sketch() if self.make_sketch else self.line

    @cached_property
    def _lost_slope(self) -> float:
        return self.slope_at_origin - self.loss.along(self._sketch, 0.0)[0] if self.make_sketch else 0.0

    @cached_property
    def _derivatives(self) -> tuple[float, float]:
        with np.errstate(all="ignore"):
            return self.loss.along(self.line, -self.origin)

    @property
    def slope(self) -> float:
        """L′(0) = −Σwgh."""
        return (self._derivatives[0] if self.origin else self.slope_at_origin) + 0.0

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
        """Where the slope of the drawn curve jumps between `low` and `high`, ascending."""
        kinks = self.origin + self.loss.kinks(self._sketch)
        return np.unique(kinks[(low <= kinks) & (kinks <= high)])


def _summed(loss: Loss, line: Line, steps: Floats) -> Floats:
    def change(block: slice) -> Floats:
        rows = line.only(block)
        return np.asarray(
            weighted(loss.change(rows.y, rows.score, np.multiply.outer(steps.ravel(), rows.h)), rows.w).sum(
                axis=1
            )
        )

    size = max(1, _BLOCK_TERMS // max(1, steps.size * loss.outputs))
    return np.asarray(np.sum(in_blocks(len(line.y), change, size), axis=0)).reshape(steps.shape)


def loss_along(vectors: StageVectors, leaf: int | None = None) -> LossCurve:
    """L(F + γh) on the rows drawn for a stage; or, for one leaf, the loss of its rows at F + γ.

    At stage 0 it is the `loss_of_constant`. A curve is kept, with what it has summed, as long as the vectors.
    """
    kept = _curves.setdefault(vectors, {})
    if leaf not in kept:
        kept[leaf] = (
            _curve(vectors, leaf) if vectors.stages else loss_of_constant(vectors.training, vectors.output)
        )
    return kept[leaf]


def _curve(vectors: StageVectors, leaf: int | None) -> LossCurve:
    term, direction, rule = vectors.term, vectors.direction, vectors.training.recipe.step
    rows, step = len(direction.y) if leaf is None else term.tree.leaf_rows[leaf], term.step
    with np.errstate(all="ignore"):
        sketch = partial(direction.sketch, leaf) if not direction.pooled and rows > _EXACT_ROWS else None

    all_drawn, loss_before = vectors.drawn_places is None, vectors.stage.loss_before

    def at_zero() -> float:
        if leaf is None and all_drawn:
            return loss_before
        with np.errstate(all="ignore"):
            return total(direction.leaf_losses) if leaf is None else float(direction.leaf_losses[leaf])

    if leaf is None:
        searched = step.gamma if rule.searches_tree and step.outcome is Outcome.STEP else None
        if len(vectors.stage.terms) > 1:
            return _joint_curve(vectors, searched)
        return LossCurve(direction.loss, direction.line, sketch, at_zero, -term.A, searched=searched)
    found = rule is StepRule.PER_LEAF and step.outcome.moves and leaf not in step.capped
    return LossCurve(
        direction.loss,
        partial(direction.leaf_line, leaf, alone=True),
        sketch,
        at_zero,
        -float(term.means[leaf] * term.weights[leaf]),
        searched=float(step.leaf_gamma[leaf]) if found else None,
    )


def _joint_curve(vectors: StageVectors, searched: float | None) -> LossCurve:
    loss, line, slope = (
        vectors.training.loss,
        vectors.joint_line(),
        -sum(term.A for term in vectors.stage.terms),
    )

    def sketch() -> Line:
        some = line.only(np.random.default_rng(0).integers(0, len(line.y), _EXACT_ROWS))
        return replace(some, w=weighted(np.full(_EXACT_ROWS, len(line.y) / _EXACT_ROWS), some.w))

    all_drawn, loss_before = vectors.drawn_places is None, vectors.stage.loss_before

    @cache
    def at_zero() -> float:
        return loss_before if all_drawn else total(loss.pointwise(line.y, line.score), line.w)

    return LossCurve(
        loss, lambda: line, sketch if len(line.y) > _EXACT_ROWS else None, at_zero, slope, searched=searched
    )


def loss_of_constant(training: Training, output: int = 0) -> LossCurve:
    """The loss of the training rows when one output's F is the constant γ, and any others are at their best.

    It is measured from its least point: from 0, the dip of targets far from 0 would be lost to rounding.
    """
    start, loss = training.start(training.best_constant), training.loss.output_loss
    at, best = start.outputs[output], float(training.best_constant[output])
    rows = line = Line(at.y, at.score, np.ones(len(at.y)), training.rows.w)
    if terms := loss.pooled(rows.y, rows.score):
        a, b = (np.array([total(term, rows.w)]) for term in terms)
        line = Line.pooling(a, b, np.ones(1)) or rows

    def sketch() -> Line:
        return merged_line(rows.y, rows.score, rows.w, np.zeros(len(rows.y), np.uint8), np.ones(1))[0]

    least = start.loss
    with np.errstate(all="ignore"):
        slope = -total(row_by_row(loss.negative_gradient, line.y, line.score), line.w)
    many = len(line.y) > _EXACT_ROWS
    return LossCurve(loss, lambda: line, sketch if many else None, lambda: least, slope, best, best)


def prepare_curves(training: Training) -> None:
    """If the run needs the merging kernel, load it on the calling thread, so the first curve need not."""
    one = np.ones(1)
    if len(training.rows.y) > _EXACT_ROWS and training.loss.output_loss.pooled(one, one) is None:
        merged_line(one, one, None, np.zeros(1, np.uint8), one)
