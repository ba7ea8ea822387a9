"""Half the unit deviance of a Tweedie distribution, with a log link: μ = e^score."""

import math
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats, total, weighted
from gbgui.core.losses.base import Evaluation, Evaluator, Line, Loss
from gbgui.core.losses.links import LOG


def _growth(rate: float, step: Floats) -> Floats:
    """The integral of e^(rate × t) from 0 to `step`."""
    return np.expm1(rate * step) / rate if rate else step


def _log_or_zero(y: Floats) -> Floats:
    return np.log(np.where(y == 0, 1.0, y))


def _times(amount: Floats, factor: Floats) -> Floats:
    """A target of 0 adds nothing, even when its factor has overflowed."""
    product = amount * factor
    return np.where(amount == 0, 0.0, product) if np.isnan(product).any() else product


@dataclass(frozen=True)
class _Deviance(Loss):
    """The variance is μᵖ, and g = yμ¹⁻ᵖ − μ²⁻ᵖ: an actual amount less an expected one."""

    link = LOG
    mean_name = "½ {weighted}mean deviance"
    score_name = "log mean"
    prediction_name = "expected value"
    range_text = "0 or more"
    no_start_text = "the target is 0 in every fitted row"

    @property
    def p(self) -> float:
        raise NotImplementedError

    @property
    def exposure_power(self) -> float:
        """With this weight, y with an offset has the loss of the rate y/E weighted by the exposure E."""
        return self.p - 1

    def pooled(self, y: Floats, score: Floats) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore", invalid="ignore"):
            return _times(y, np.exp((1 - self.p) * score)), np.exp((2 - self.p) * score)

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        actual, expected = self.pooled(y, score)
        return actual - expected

    def curvature(self, y: Floats, score: Floats) -> Floats:
        return self.derivatives(y, score)[1]

    def derivatives(self, y: Floats, score: Floats) -> tuple[Floats, Floats]:
        actual, expected = self.pooled(y, score)
        return actual - expected, (self.p - 1) * actual + (2 - self.p) * expected

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        actual, expected = self.pooled(y, score)
        return expected * _growth(2 - self.p, step) - _times(actual, _growth(1 - self.p, step))

    def out_of_range(self, y: Floats) -> Bools:
        return ~np.isfinite(y) | (y < 0)

    def falls_for_ever(self, y: Floats, h: Floats) -> bool:
        return not (h > 0).any() and not y[h < 0].any()

    def minimise(self, line: Line, guess: float = 0.0) -> float:
        if (line.h == 1).all():
            actual, expected = (total(term, line.w) for term in self.pooled(line.y, line.score))
            if 0 < actual < math.inf and 1e-200 < expected < math.inf:
                return math.log(actual / expected)
        return super().minimise(line, guess)


@dataclass(frozen=True)
class Poisson(_Deviance):
    """ℓ = y log(y/μ) − y + μ."""

    name = "poisson"
    title = "Poisson"
    formula_latex = r"y \log\frac{y}{\mu} - y + \mu"
    gradient_latex = r"y - \mu"
    gradient_text = "y − μ"
    curvature_latex = r"\mu"
    score_name = "log rate"
    prediction_name = "expected count"

    @property
    def p(self) -> float:
        return 1.0

    def pooled(self, y: Floats, score: Floats) -> tuple[Floats, Floats]:
        return y, self.prediction(score)

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        return np.maximum(y * (_log_or_zero(y) - score) + (self.prediction(score) - y), 0)

    def evaluator(self, y: Floats, w: Floats | None) -> Evaluator:
        log_y, wy = _log_or_zero(y), weighted(y, w)

        def evaluate(scores: Floats) -> tuple[float, list[Evaluation]]:
            score = scores[0]
            mu, spare = np.exp(score), log_y - score
            loss = total(spare, wy)
            g = np.subtract(y, mu, out=spare)
            return max(loss - total(g, w), 0.0), [Evaluation(y, score, g, mu, (y, mu))]

        return evaluate


@dataclass(frozen=True)
class Gamma(_Deviance):
    """ℓ = log(μ/y) + y/μ − 1."""

    name = "gamma"
    title = "Gamma"
    formula_latex = r"\log\frac{\mu}{y} + \frac{y}{\mu} - 1"
    gradient_latex = r"\frac{y}{\mu} - 1"
    gradient_text = "y/μ − 1"
    curvature_latex = r"\frac{y}{\mu}"
    range_text = "greater than 0"

    @property
    def p(self) -> float:
        return 2.0

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        log_ratio = np.log(y) - score
        return _growth(1, log_ratio) - log_ratio

    def out_of_range(self, y: Floats) -> Bools:
        return ~np.isfinite(y) | (y <= 0)


@dataclass(frozen=True)
class Tweedie(_Deviance):
    """ℓ = y²⁻ᵖ/((1 − p)(2 − p)) − yμ¹⁻ᵖ/(1 − p) + μ²⁻ᵖ/(2 − p), for 1 < p < 2."""

    name = "tweedie"
    title = "Tweedie"
    formula_latex = r"\frac{y^{2-p}}{(1-p)(2-p)} - \frac{y \mu^{1-p}}{1-p} + \frac{\mu^{2-p}}{2-p}"
    gradient_latex = r"y \mu^{1-p} - \mu^{2-p}"
    gradient_text = "(y − μ) μ¹⁻ᵖ"
    curvature_latex = r"(p - 1) y \mu^{1-p} + (2 - p) \mu^{2-p}"
    parameters = ("power",)

    power: float = 1.5

    @property
    def p(self) -> float:
        return self.power

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        # Measured from the perfect score log y, the three large terms do not have to cancel.
        perfect = _log_or_zero(y)
        at_zero = np.exp((2 - self.p) * score) / (2 - self.p)
        miss = (score - perfect) * (y > 0)
        shape = np.maximum(_growth(2 - self.p, miss) - _growth(1 - self.p, miss), 0)
        return np.where(y == 0, at_zero, np.exp((2 - self.p) * perfect) * shape)
