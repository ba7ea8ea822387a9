"""The loss for two classes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats, total, weighted
from gbgui.core.losses.base import Evaluation, Line, Loss

_LARGEST_EXPONENT = 700.0


def _softplus(x: Floats) -> Floats:
    """log(1 + eˣ). np.logaddexp is several times slower."""
    return np.log1p(np.exp(-np.abs(x))) + np.maximum(x, 0)


def _odds(log_odds: Floats) -> Floats:
    return np.exp(np.minimum(log_odds, _LARGEST_EXPONENT))


@dataclass(frozen=True)
class Logistic(Loss):
    """ℓ = log(1 + e^F) − yF, for y in {0, 1}.

    The formulas work from the odds of each row's own class, since 1 − p is lost to rounding as p nears 1.
    """

    name = "logistic"
    title = "Logistic"
    formula_latex = r"\log(1 + e^{F}) - yF"
    gradient_latex = "y - p"
    gradient_text = "y − p"
    curvature_latex = "p(1 - p)"
    link = "logit"
    score_name = "log-odds"
    prediction_name = "probability"
    range_text = "0 or 1"
    no_start_text = "every fitted row is in the same class"

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        return _softplus((1 - 2 * y) * score)

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        sign = 2 * y - 1
        return sign / (1 + _odds(sign * score))

    def curvature(self, y: Floats, score: Floats) -> Floats:
        odds = np.exp(-np.abs(score))
        return np.asarray(odds / (1 + odds) ** 2)

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        wrong = np.abs(self.negative_gradient(y, score))
        near = np.log1p(wrong * np.expm1(np.clip((1 - 2 * y) * step, -1, 1)))
        return np.where(np.abs(step) <= 1, near, self.pointwise(y, score + step) - self.pointwise(y, score))

    def prediction(self, score: Floats) -> Floats:
        return 1 / (1 + _odds(-score))

    def out_of_range(self, y: Floats) -> Bools:
        return np.asarray((y != 0) & (y != 1))

    def falls_for_ever(self, y: Floats, h: Floats) -> bool:
        return not ((y - 0.5) * h < 0).any()

    def evaluator(self, y: Floats, w: Floats | None) -> Callable[[Floats], Evaluation]:
        sign, carefully = 2 * y - 1, super().evaluator(y, w)
        opposite = -sign

        def evaluate(score: Floats) -> Evaluation:
            odds_against = opposite * score
            if not odds_against.max() < _LARGEST_EXPONENT:
                return carefully(score)
            np.exp(odds_against, out=odds_against)
            spare = np.log1p(odds_against)
            loss = total(spare, w)
            wrong = np.divide(odds_against, np.add(odds_against, 1, out=spare), out=odds_against)
            curvature = np.divide(wrong, spare, out=spare)
            return Evaluation(loss, np.multiply(wrong, sign, out=wrong), curvature)

        return evaluate

    def along(self, line: Line) -> Callable[[float], tuple[float, float]]:
        sign = 2 * line.y - 1
        margin, rate = sign * line.score, np.multiply(sign, line.h, out=sign)
        root_w = None if line.w is None else np.sqrt(line.w)
        pull, spare = weighted(rate, root_w), np.empty(len(rate))

        def derivatives(gamma: float) -> tuple[float, float]:
            odds = np.exp(np.add(np.multiply(rate, gamma, out=spare), margin, out=spare), out=spare)
            wgh = np.divide(pull, np.add(odds, 1, out=spare), out=spare)
            # p(1 − p) = |g| − g²
            return -total(wgh, root_w), total(wgh, pull) - total(wgh, wgh)

        return derivatives
