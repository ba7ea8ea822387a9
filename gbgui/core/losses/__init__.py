"""The losses. A new one is a class and an entry in LOSSES."""

from gbgui.core.losses.base import Evaluation, Line, Loss
from gbgui.core.losses.deviance import Gamma, Poisson, Tweedie
from gbgui.core.losses.logistic import Logistic
from gbgui.core.losses.regression import AbsoluteError, Huber, Quantile, SquaredError

__all__ = [
    "LOSSES",
    "AbsoluteError",
    "Evaluation",
    "Gamma",
    "Huber",
    "Line",
    "Logistic",
    "Loss",
    "Poisson",
    "Quantile",
    "SquaredError",
    "Tweedie",
]

_ALL: tuple[type[Loss], ...] = (
    SquaredError,
    AbsoluteError,
    Huber,
    Quantile,
    Logistic,
    Poisson,
    Gamma,
    Tweedie,
)
LOSSES = {loss.name: loss for loss in _ALL}
