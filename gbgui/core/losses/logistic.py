"""The loss for two classes."""

import math
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats, largest, total, weighted
from gbgui.core.losses.base import Evaluation, Evaluator, Line, Loss
from gbgui.core.losses.links import LOGIT, odds_of
from gbgui.core.threads import in_blocks


def _softplus(x: Floats) -> Floats:
    """log(1 + eˣ). np.logaddexp is several times slower."""
    return np.log1p(np.exp(-np.abs(x))) + np.maximum(x, 0)


@dataclass(frozen=True)
class TwoClassLoss(Loss):
    """A loss of the margin, for y in {0, 1}."""

    prediction_name = "probability"
    range_text = "0 or 1"
    no_start_text = "every fitted row is in the same class"

    def out_of_range(self, y: Floats) -> Bools:
        return np.asarray((y != 0) & (y != 1))

    def falls_for_ever(self, y: Floats, h: Floats) -> bool:
        return not ((y - 0.5) * h < 0).any()


@dataclass(frozen=True)
class Logistic(TwoClassLoss):
    """ℓ = log(1 + e^F) − yF, for y in {0, 1}.

    The formulas work from the odds of each row's own class, since 1 − p is lost to rounding as p nears 1.
    """

    name = "logistic"
    title = "Logistic"
    mean_name = "{weighted}log loss"
    formula_latex = r"\log(1 + e^{F}) - yF"
    gradient_latex = "y - p"
    gradient_text = "y − p"
    curvature_latex = "p(1 - p)"
    link = LOGIT
    score_name = "log-odds"

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        return _softplus((1 - 2 * y) * score)

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        sign = 2 * y - 1
        return sign / (1 + odds_of(sign * score))

    def curvature(self, y: Floats, score: Floats) -> Floats:
        odds = np.exp(-np.abs(score))
        return np.asarray(odds / (1 + odds) ** 2)

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        wrong = np.abs(self.negative_gradient(y, score))
        near: Floats = np.log1p(wrong * np.expm1(np.clip((1 - 2 * y) * step, -1, 1)))
        if largest(step) <= 1:
            return near
        return np.where(np.abs(step) <= 1, near, self.pointwise(y, score + step) - self.pointwise(y, score))

    def evaluator(self, y: Floats, w: Floats | None) -> Evaluator:
        against, carefully = 1 - 2 * y, super().evaluator(y, w)

        def evaluate(scores: Floats) -> tuple[float, list[Evaluation]]:
            score, g, curvature = scores[0], np.empty(len(y)), np.empty(len(y))

            def fill(rows: slice) -> float:
                odds, spare = g[rows], curvature[rows]
                np.exp(np.multiply(against[rows], score[rows], out=odds), out=odds)
                loss = total(np.log1p(odds, out=spare), None if w is None else w[rows])
                minus_wrong = np.divide(odds, np.subtract(-1, odds, out=spare), out=odds)
                np.divide(minus_wrong, spare, out=spare)
                minus_wrong *= against[rows]
                return loss

            loss = sum(in_blocks(len(y), fill))
            return (loss, [Evaluation(y, score, g, curvature)]) if math.isfinite(loss) else carefully(scores)

        return evaluate

    def along(self, line: Line, gamma: float) -> tuple[float, float]:
        # In place, since this is most of the time of a line search.
        sign, odds = line.y + line.y, gamma * line.h
        sign -= 1
        odds += line.score
        odds *= sign
        np.exp(odds, out=odds)
        odds += 1
        signed_h = np.multiply(sign, line.h, out=sign)
        gh = np.divide(signed_h, odds, out=odds)
        wgh = weighted(gh, line.w)
        return -total(wgh), total(wgh, signed_h) - total(wgh, gh)  # p(1 − p) = |g| − g²
