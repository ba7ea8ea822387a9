"""Logistic loss as Spark has it. Only a trained model brings it, so it is not in LOSSES."""

from dataclasses import dataclass

from gbgui.core.arrays import Floats
from gbgui.core.losses.links import HALF_LOGIT
from gbgui.core.losses.logistic import Logistic, TwoClassLoss

_WHOLE = Logistic()


@dataclass(frozen=True)
class HalfLogistic(TwoClassLoss):
    """ℓ = log(1 + e^2F) − 2yF, so that F is half the log-odds."""

    name = "half-logistic"
    title = "Logistic"
    mean_name = "{weighted}log loss"
    formula_latex = r"\log(1 + e^{2F}) - 2yF"
    gradient_latex = "2(y - p)"
    gradient_text = "2(y − p)"
    curvature_latex = "4p(1 - p)"
    link = HALF_LOGIT
    score_name = "half log-odds"

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        return _WHOLE.pointwise(y, 2 * score)

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        return 2 * _WHOLE.negative_gradient(y, 2 * score)

    def curvature(self, y: Floats, score: Floats) -> Floats:
        return 4 * _WHOLE.curvature(y, 2 * score)

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        return _WHOLE.change(y, 2 * score, 2 * step)
