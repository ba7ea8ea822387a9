"""Losses of the residual r = y − F."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from gbgui.core.arrays import EPSILON, Floats, total, weighted
from gbgui.core.losses.base import Evaluation, Evaluator, Line, Loss
from gbgui.core.losses.solvers import BALANCED, solve_kinked


@dataclass(frozen=True)
class SquaredError(Loss):
    """ℓ = ½r²."""

    name = "squared"
    title = "Squared error"
    mean_name = "½ {weighted}MSE"
    formula_latex = r"\frac{1}{2}(y - F)^2"
    gradient_latex = "y - F"
    gradient_text = "y − F"
    curvature_latex = "1"
    is_quadratic = True

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        return 0.5 * (y - score) ** 2

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        return y - score

    def curvature(self, y: Floats, score: Floats) -> Floats:
        return np.ones(np.broadcast(y, score).shape)

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        return step * (0.5 * step - (y - score))

    def pooled(self, y: Floats, score: Floats) -> tuple[Floats, Floats]:
        return self.derivatives(y, score)

    def evaluator(self, y: Floats, w: Floats | None) -> Evaluator:
        def evaluate(scores: Floats) -> tuple[float, list[Evaluation]]:
            r = y - (score := scores[0])
            return 0.5 * total(r, weighted(r, w)), [Evaluation(y, score, r)]

        return evaluate

    def minimise(self, line: Line, guess: float = 0.0) -> float:
        wh = weighted(line.h, line.w)
        r, B = line.y - line.score, total(line.h, wh)
        gamma = total(r, wh) / B
        # A second pass removes the first one's rounding, so that the mean of 0.1, 0.1, 0.1 is 0.1.
        return gamma + total(r - gamma * line.h, wh) / B


@dataclass(frozen=True)
class _Pinball(Loss):
    """Two straight lines that meet at r = 0, where the gradient is taken to be 0."""

    has_curvature = False
    has_kinks = True

    typical: float = field(default=0.0, kw_only=True, compare=False, repr=False)
    """The size of a usual target, which sets the rounding error in a score."""

    @property
    def slopes(self) -> tuple[float, float]:
        """The cost of a unit of positive residual, and of negative."""
        return 1.0, 1.0

    def settled(self, y: Floats, w: Floats | None) -> Self:
        return replace(self, typical=float(np.abs(y).mean()))

    def residual(self, y: Floats, score: Floats) -> Floats:
        """y − F, but 0 for a row that a step landed on, give or take rounding."""
        r = y - score
        return r * (np.abs(r) > 4 * EPSILON * (np.abs(y) + self.typical))

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        above, below = self.slopes
        r = y - score
        return np.maximum(above * r, -below * r) + 0.0

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        above, below = self.slopes
        r = self.residual(y, score)
        return above * (r > 0) - below * (r < 0)

    def curvature(self, y: Floats, score: Floats) -> Floats:
        return np.zeros(np.broadcast(y, score).shape)

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        above, below = self.slopes
        r = y - score
        # The part of the step that is made while the residual is negative.
        beyond = np.where(r > 0, np.maximum(step - r, 0), np.maximum(step, r))
        return below * beyond - above * (step - beyond)

    def kinks(self, line: Line) -> Floats:
        line = line.only(line.h != 0)
        return self.residual(line.y, line.score) / line.h

    def minimise(self, line: Line, guess: float = 0.0) -> float:
        above, below = self.slopes
        if not line.h.all():
            line = line.only(line.h != 0)
        pull = weighted(np.abs(line.h), line.w)
        descent = total(np.where(line.h > 0, above, below), pull)
        return solve_kinked(self.residual(line.y, line.score) / line.h, (above + below) * pull, descent)


@dataclass(frozen=True)
class AbsoluteError(_Pinball):
    """ℓ = |r|."""

    name = "absolute"
    title = "Absolute error"
    mean_name = "{weighted}MAE"
    formula_latex = "|y - F|"
    gradient_latex = r"\mathrm{sign}(y - F)"
    gradient_text = "sign(y − F)"


@dataclass(frozen=True)
class Quantile(_Pinball):
    """ℓ = αr above the score and (α − 1)r below it."""

    name = "quantile"
    title = "Quantile"
    mean_name = "{weighted}mean pinball loss"
    formula_latex = r"\max(\alpha (y - F), (\alpha - 1)(y - F))"
    gradient_latex = r"\alpha [y > F] - (1 - \alpha) [y < F]"
    gradient_text = "α if y > F, α − 1 if y < F"
    parameters = ("alpha",)

    alpha: float = 0.5

    @property
    def slopes(self) -> tuple[float, float]:
        return self.alpha, 1 - self.alpha


@dataclass(frozen=True)
class Huber(Loss):
    """ℓ = ½r² within δ of 0, and δ(|r| − ½δ) beyond. With no δ, `settled` takes one from the targets."""

    name = "huber"
    title = "Huber"
    mean_name = "{weighted}mean Huber loss"
    formula_latex = (
        r"\begin{cases} \frac{1}{2}(y - F)^2 & |y - F| \le \delta \\"
        r" \delta (|y - F| - \frac{1}{2}\delta) & |y - F| > \delta \end{cases}"
    )
    gradient_latex = r"\max(-\delta, \min(\delta, y - F))"
    gradient_text = "y − F, clipped to ±δ"
    parameters = ("delta",)
    has_curvature = False

    delta: float | None = None

    @property
    def _delta(self) -> float:
        assert self.delta is not None, "δ is not settled yet"
        return self.delta

    def settled(self, y: Floats, w: Floats | None) -> Self:
        if self.delta is not None:
            return self
        ones = np.ones(len(y))

        def median(values: Floats) -> float:
            return AbsoluteError().minimise(Line(values, 0 * ones, ones, w))

        distance = np.abs(y - median(y))
        # Each factor turns a deviation into the standard deviation of a normal sample.
        spread = 1.482602218505602 * median(distance) or 1.2533141373155 * np.average(distance, weights=w)
        return replace(self, delta=1.345 * float(spread) or 1.0)

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        g = self.negative_gradient(y, score)
        return g * (y - score - 0.5 * g)

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        return np.clip(y - score, -self._delta, self._delta)

    def curvature(self, y: Floats, score: Floats) -> Floats:
        return (np.abs(y - score) <= self._delta).astype(float)

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        r = y - score
        before, after = self.negative_gradient(y, score), self.negative_gradient(r, step)
        return (after - before) * (r - 0.5 * (after + before)) - after * step

    def score_unit(self) -> float:
        return self._delta

    def minimise(self, line: Line, guess: float = 0.0) -> float:
        gamma = super().minimise(line, guess)
        # With every row on a straight part and the two sides pulling equally, the minimum is a flat stretch.
        line = line.only(line.h != 0)
        centre, radius = (line.y - line.score) / line.h, self._delta / np.abs(line.h)
        pull, passed = weighted(np.abs(line.h), line.w), centre < gamma
        if abs(total(pull, 2.0 * passed - 1)) > BALANCED * total(pull):
            return gamma
        low, high = (centre + radius)[passed].max(), (centre - radius)[~passed].min()
        return float((low + high) / 2) if low < high else gamma
