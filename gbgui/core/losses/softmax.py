"""The loss for several classes."""

from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats, largest, total
from gbgui.core.losses.base import Evaluation, Evaluator, Line, Loss
from gbgui.core.losses.links import SOFTMAX, relative_odds
from gbgui.core.losses.logistic import Logistic
from gbgui.core.threads import in_blocks

MOST_SOFTMAX_CLASSES = 50
_BLOCK_SCORES = 40_000


@dataclass(frozen=True)
class Softmax(Loss):
    """ℓ = log Σₖ e^Fₖ − F_y, where y counts the classes from 0. Scores and directions are class × row.

    While the other scores stay, this is logistic loss in one class's log-odds, Fₖ − log Σⱼ≠ₖ e^Fⱼ, plus a
    constant. So each class's tree is fitted, searched and shown as a logistic one.
    """

    name = "softmax"
    title = "Softmax"
    mean_name = "{weighted}log loss"
    formula_latex = r"\log \sum_k e^{F_k} - F_y"
    gradient_latex = "y - p"
    gradient_text = "y − p"
    curvature_latex = "p(1 - p)"
    link = SOFTMAX
    prediction_name = "probability"
    range_text = "a class"
    no_start_text = "every fitted row is in the same class"
    second_order_factor = 2.0

    classes: int = 3

    @property
    def outputs(self) -> int:
        return self.classes

    @property
    def newton_share(self) -> float:
        return (self.classes - 1) / self.classes

    @property
    def output_loss(self) -> Loss:
        return Logistic()

    def output_target(self, y: Floats, output: int) -> Floats:
        return np.asarray(y == output, float)

    def output_score(self, scores: Floats, output: int) -> Floats:
        odds = relative_odds(scores)
        return np.asarray(np.log(odds[output] / (odds[:output].sum(axis=0) + odds[output + 1 :].sum(axis=0))))

    def pointwise(self, y: Floats, score: Floats) -> Floats:
        lead = _over_own(y, score)
        top = lead.max(axis=-2)
        others = (np.exp(lead - top[..., None, :]) * ~self._is_own(y)).sum(axis=-2)
        return np.asarray(top + np.log1p(others + np.expm1(-top)))

    def negative_gradient(self, y: Floats, score: Floats) -> Floats:
        p, rest = _shares(score)
        return np.where(self._is_own(y), rest, -p)

    def curvature(self, y: Floats, score: Floats) -> Floats:
        p, rest = _shares(score)
        return p * rest

    def change(self, y: Floats, score: Floats, step: Floats) -> Floats:
        lead = _over_own(y, step)
        near: Floats = np.log1p((self.prediction(score) * np.expm1(np.clip(lead, -1, 1))).sum(axis=-2))
        if largest(lead) <= 1:
            return near
        far = self.pointwise(y, score + step) - self.pointwise(y, score)
        return np.where(np.abs(lead).max(axis=-2) <= 1, near, far)

    def out_of_range(self, y: Floats) -> Bools:
        return ~np.isin(y, np.arange(self.classes))

    def falls_for_ever(self, y: Floats, h: Floats) -> bool:
        return not (_over_own(y, h) > 0).any()

    def along(self, line: Line, gamma: float) -> tuple[float, float]:
        p, lead = self.prediction(line.score + gamma * line.h), _over_own(line.y, line.h)
        mean = (p * lead).sum(axis=0)
        return total(mean, line.w), total((p * (lead - mean) ** 2).sum(axis=0), line.w)

    def best_constant(self, y: Floats, offset: Floats, w: Floats | None) -> Floats:
        """The centred log shares. A class with no training row counts as half of the lightest one."""
        weights = np.bincount(y.astype(np.intp), w, self.classes)
        if np.count_nonzero(weights) < 2:
            return np.full(self.classes, np.inf)
        logs = np.log(np.where(weights > 0, weights, 0.5 * (1 if w is None else w.min())))
        return np.asarray(logs - logs.mean())

    def evaluator(self, y: Floats, w: Floats | None) -> Evaluator:
        targets = self._is_own(y).astype(float)

        def evaluate(scores: Floats) -> tuple[float, list[Evaluation]]:
            log_odds, g, curvature = np.empty((3, *scores.shape))

            def fill(rows: slice) -> float:
                p, rest = _shares(scores[:, rows])
                np.multiply(p, rest, out=curvature[:, rows])
                # Each product is exact, and a choice by np.where would take longer than all the rest.
                np.multiply(targets[:, rows] - 1, p, out=g[:, rows])
                g[:, rows] += targets[:, rows] * rest
                odds = np.divide(p, rest, out=p)
                np.log(odds, out=log_odds[:, rows])
                own = np.einsum("ki,ki->i", odds, targets[:, rows])
                if own.min(initial=1) < 1e-290:  # Past the reach of `relative_odds`.
                    return total(self.pointwise(y[rows], scores[:, rows]), None if w is None else w[rows])
                return total(np.log1p(1 / own), None if w is None else w[rows])

            loss = sum(in_blocks(len(y), fill, _BLOCK_SCORES // self.classes))
            return loss, [Evaluation(*each) for each in zip(targets, log_odds, g, curvature, strict=True)]

        return evaluate

    def _is_own(self, y: Floats) -> Bools:
        return np.asarray(y == np.arange(self.classes)[:, None])


def _over_own(y: Floats, values: Floats) -> Floats:
    """Each class's value less that of the row's own class."""
    return np.asarray(values - values[..., y.astype(np.intp), np.arange(len(y))][..., None, :])


def _shares(scores: Floats) -> tuple[Floats, Floats]:
    """p and 1 − p. The second is summed from the other classes, since a subtraction loses it as p nears 1."""
    p = SOFTMAX.inverse(scores)
    rest, later = np.zeros(p.shape), np.zeros(p.shape[1])
    for output in range(1, len(p)):
        np.add(rest[output - 1], p[output - 1], out=rest[output])
    for output in reversed(range(len(p) - 1)):
        later += p[output + 1]
        rest[output] += later
    return p, rest
