"""The losses. A new one is a class and an entry in LOSSES."""

from gbgui.core.losses.base import Evaluation, Line, Loss
from gbgui.core.losses.deviance import Gamma, Poisson, Tweedie
from gbgui.core.losses.exponential import Exponential
from gbgui.core.losses.logistic import Logistic, TwoClassLoss
from gbgui.core.losses.regression import AbsoluteError, Huber, Quantile, SquaredError
from gbgui.core.losses.softmax import Softmax

__all__ = [
    "LOSSES",
    "AbsoluteError",
    "Evaluation",
    "Exponential",
    "Gamma",
    "Huber",
    "Line",
    "Logistic",
    "Loss",
    "Poisson",
    "Quantile",
    "Softmax",
    "SquaredError",
    "Tweedie",
    "TwoClassLoss",
]

_ALL: tuple[type[Loss], ...] = (
    SquaredError,
    AbsoluteError,
    Huber,
    Quantile,
    Logistic,
    Softmax,
    Exponential,
    Poisson,
    Gamma,
    Tweedie,
)
LOSSES = {loss.name: loss for loss in _ALL}
