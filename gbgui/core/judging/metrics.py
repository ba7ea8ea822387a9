"""The metrics. Each is a ratio of two sums, so that its working is the very arithmetic that gave it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from gbgui.core.arrays import Floats, total
from gbgui.core.judging.ranking import Ranking
from gbgui.core.judging.scored import Scored
from gbgui.core.losses import Exponential, Logistic, Loss


class Over(Enum):
    """What a tally has an entry for."""

    ROWS = "row"
    PREDICTIONS = "rank"
    CLASSES = "class"


@dataclass(frozen=True, eq=False)
class Tally:
    """Named columns. The last two are summed, and the first sum is divided by the second."""

    columns: dict[str, Floats]
    over: Over = Over.ROWS

    @property
    def sums(self) -> tuple[float, float]:
        *_, top, bottom = self.columns.values()
        return total(top), total(bottom)


@dataclass(frozen=True)
class Form:
    """What is done to the ratio, and how that is written."""

    apply: Callable[[float], float]
    text: str


_AS_IS, _ROOT = Form(float, "{}"), Form(math.sqrt, "√({})")
_SHORTFALL = Form(lambda ratio: 1 - ratio, "1 − {}")


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    definition: str
    _tally: Callable[[Scored], Tally]
    form: Form = _AS_IS
    rises: bool = False
    """Whether more is better."""

    @np.errstate(all="ignore")
    def tally(self, scored: Scored) -> Tally:
        return self._tally(scored)

    @np.errstate(all="ignore")
    def value(self, tally: Tally) -> float:
        """NaN where it is undefined, as AUC is on rows of one class."""
        top, bottom = tally.sums
        return self.form.apply(top / bottom) if bottom > 0 else math.nan

    def of(self, scored: Scored) -> float:
        return self.value(self.tally(scored))


def _squared_errors(scored: Scored) -> Tally:
    y, F, w = scored.observed, scored.predicted[0], scored.weights
    return Tally({"y": y, "F": F, "w(y − F)²": w * (y - F) ** 2, "w": w})


def _absolute_errors(scored: Scored) -> Tally:
    y, F, w = scored.observed, scored.predicted[0], scored.weights
    return Tally({"y": y, "F": F, "w|y − F|": w * np.abs(y - F), "w": w})


def _against_the_mean(scored: Scored) -> Tally:
    y, F, w = scored.observed, scored.predicted[0], scored.weights
    shifted = y - y[0]  # A constant target then has a spread of exactly 0.
    spread = shifted - total(shifted, w) / total(w)
    return Tally({"y": y, "F": F, "w(y − F)²": w * (y - F) ** 2, "w(y − ȳ)²": w * spread**2})


def _surprises(scored: Scored) -> Tally:
    y, w = scored.observed, scored.weights
    is_halved = isinstance(scored.loss, Exponential)
    surprise = Logistic().pointwise(y, 2 * scored.score) if is_halved else scored.losses
    return Tally({"class": y, "p(class)": np.exp(-surprise), "−w log p": w * surprise, "w": w})


def _hits(scored: Scored) -> Tally:
    y, predicted, w = scored.observed, scored.classes().astype(float), scored.weights
    return Tally({"class": y, "predicted": predicted, "w if right": w * (y == predicted), "w": w})


def _pairs(ranking: Ranking) -> Tally:
    positives, negatives, below = ranking.actual, ranking.negatives, ranking.negatives_below
    given = {"p": ranking.prediction, "pos.": positives, "neg.": negatives}
    pairs = {"pairs won": positives * (below[:-1] + negatives / 2), "pairs": positives * below[-1]}
    return Tally(given | pairs, Over.PREDICTIONS)


def _ranked_pairs(scored: Scored) -> Tally:
    if scored.loss.outputs == 1:
        return _pairs(scored.ranking())
    areas = np.array([class_auc(scored.ranking(output)) for output in range(scored.loss.outputs)])
    return Tally({"AUC": np.nan_to_num(areas), "counts": 1.0 * np.isfinite(areas)}, Over.CLASSES)


def class_auc(ranking: Ranking) -> float:
    return AUC.value(_pairs(ranking))


def _deviances(scored: Scored) -> Tally:
    y, w, loss = scored.rows.y, scored.loss_weights, scored.loss
    rate = total(scored.observed, scored.weights) / total(scored.weights)
    flat = scored.rows.score(np.full(len(y), np.log(rate)))
    null = loss.pointwise(y, flat) if np.ptp(scored.observed) else np.zeros(len(y))
    mu = loss.prediction(scored.score)
    return Tally({"y": y, "μ": mu, "deviance": 2 * w * scored.losses, "of the mean": 2 * w * null})


def _trapezoids(scored: Scored) -> Tally:
    ranking = scored.ranking()
    width, height = ranking.weight / ranking.weight_below[-1], ranking.lorenz()[1]
    given = {"e^F": ranking.prediction, "width": width, "height": height[1:]}
    # Without any actual amount there is no curve.
    areas = {"area": width * (height[:-1] + height[1:]) / 2, "if level": width / 2 * height[-1]}
    return Tally(given | areas, Over.PREDICTIONS)


def _losses(scored: Scored) -> Tally:
    w = scored.loss_weights
    return Tally({"ℓ": scored.losses, "wℓ": w * scored.losses, "w": w})


RMSE = Metric(
    "rmse",
    "RMSE",
    "Root mean squared error: √(Σw(y − F)²/Σw), in the target's units. Large misses count most.",
    _squared_errors,
    _ROOT,
)
MAE = Metric("mae", "MAE", "Mean absolute error: Σw|y − F|/Σw, in the target's units.", _absolute_errors)
R2 = Metric(
    "r2",
    "R²",
    "R² = 1 − Σw(y − F)²/Σw(y − ȳ)², where ȳ is these rows' mean. 1 is perfect, and 0 no better than ȳ.",
    _against_the_mean,
    _SHORTFALL,
    rises=True,
)
LOG_LOSS = Metric(
    "log_loss",
    "Log loss",
    "Log loss = −Σw log p/Σw, where p is the probability given to the row's own class. 0 is perfect.",
    _surprises,
)
ACCURACY = Metric(
    "accuracy",
    "Accuracy",
    "Accuracy is the share of the rows, by weight, in their likeliest class. Of two, the threshold is 0.5.",
    _hits,
    rises=True,
)
AUC = Metric(
    "auc",
    "AUC",
    "AUC is the area under the ROC curve: the share of the pairs of a positive and a negative row where the "
    "positive has the greater p. A tie counts half, so 0.5 is chance. With more than two classes, it is the "
    "mean over the classes that occur, each against the rest.",
    _ranked_pairs,
    rises=True,
)
DEVIANCE_EXPLAINED = Metric(
    "deviance_explained",
    "Deviance explained",
    "Deviance explained = 1 − D/D₀. D = 2Σwℓ is the deviance of the expected values μ, and D₀ is that of one "
    "mean rate for all these rows. 0 is no better than that rate.",
    _deviances,
    _SHORTFALL,
    rises=True,
)
GINI = Metric(
    "gini",
    "Gini",
    "Gini = 1 − the area under the Lorenz curve ÷ that under the diagonal. The curve takes the rows from the "
    "lowest predicted rate e^F up: its width is their share of the exposure, and its height their share of "
    "the actual total. 0 is no better than one level rate.",
    _trapezoids,
    _SHORTFALL,
    rises=True,
)
MEAN_LOSS = Metric(
    "mean_loss",
    "Mean loss",
    "Mean loss = Σwℓ/Σw. It is the loss being fitted, and it decides the best stage.",
    _losses,
)


def metrics_for(loss: Loss) -> tuple[Metric, ...]:
    if loss.link.gives_probability:
        return LOG_LOSS, ACCURACY, AUC
    return (DEVIANCE_EXPLAINED, GINI) if loss.link.takes_exposure else (RMSE, MAE, R2)
