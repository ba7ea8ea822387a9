"""AdaBoost's loss."""

import math
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats, total, weighted
from gbgui.core.losses.base import Evaluation, Evaluator, Line
from gbgui.core.losses.links import HALF_LOGIT
from gbgui.core.losses.logistic import TwoClassLoss


@dataclass(frozen=True)
class Exponential(TwoClassLoss):
    """ℓ = e^(−yF) for y = ±1. As for every two-class loss, y arrives as 0 or 1."""

    name = "exponential"
    title = "Exponential"
    mean_name = "{weighted}mean exponential loss"
    formula_latex = "e^{-yF}"
    gradient_latex = "y e^{-yF}"
    gradient_text = "y·e^(−yF)"
    curvature_latex = "e^{-yF}"
    link = HALF_LOGIT
    score_name = "half log-odds"
    negative_label = "−1"

    def shown_target(self, y: Floats) -> Floats:
        return 2 * y - 1

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp((1 - 2 * y) * score)

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        return (2 * y - 1) * self.pointwise(y, score)

    def curvature(self, y: Floats, score: Floats) -> Floats:
        return self.pointwise(y, score)

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        return self.pointwise(y, score) * np.expm1((1 - 2 * y) * step)

    def minimise(self, line: Line, guess: float = 0.0) -> float:
        """Where every |h| is 1, this is ½ log((1 − ε)/ε), for the share ε of the loss that h gets wrong."""
        size = abs(float(line.h[0]))
        if size and (np.abs(line.h) == size).all():
            losses, is_right = (
                weighted(self.pointwise(line.y, line.score), line.w),
                (line.y - 0.5) * line.h > 0,
            )
            right, wrong = total(losses * is_right), total(losses * ~is_right)
            if 0 < right < math.inf and 0 < wrong < math.inf:
                return (math.log(right) - math.log(wrong)) / (2 * size)
        return super().minimise(line, guess)

    def evaluator(self, y: Floats, w: Floats | None) -> Evaluator:
        against, sign = 1 - 2 * y, 2 * y - 1

        def evaluate(scores: Floats) -> tuple[float, list[Evaluation]]:
            losses = np.exp(against * scores[0])
            return total(losses, w), [Evaluation(y, scores[0], sign * losses, losses)]

        return evaluate
