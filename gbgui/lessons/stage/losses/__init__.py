"""What the working says about each loss. One that has no entry here is told in general terms."""

from gbgui.core.losses import Loss
from gbgui.lessons.stage.losses.base import Telling
from gbgui.lessons.stage.losses.linked import GammaTelling, LogisticTelling, PoissonTelling, TweedieTelling
from gbgui.lessons.stage.losses.residual import AbsoluteTelling, HuberTelling, QuantileTelling, SquaredTelling

_TELLINGS = {
    "squared": SquaredTelling,
    "absolute": AbsoluteTelling,
    "quantile": QuantileTelling,
    "huber": HuberTelling,
    "logistic": LogisticTelling,
    "poisson": PoissonTelling,
    "gamma": GammaTelling,
    "tweedie": TweedieTelling,
}


def telling(loss: Loss) -> Telling:
    return _TELLINGS.get(loss.name, Telling)(loss)
