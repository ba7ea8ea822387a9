"""What the working says about each loss. One that has no entry here is told in general terms."""

from gbgui.core.losses import Loss
from gbgui.lessons.stage.losses.base import LossLesson
from gbgui.lessons.stage.losses.exponential import ExponentialLesson
from gbgui.lessons.stage.losses.linked import GammaLesson, LogisticLesson, PoissonLesson, TweedieLesson
from gbgui.lessons.stage.losses.residual import AbsoluteLesson, HuberLesson, QuantileLesson, SquaredLesson

_LESSONS = {
    "squared": SquaredLesson,
    "absolute": AbsoluteLesson,
    "quantile": QuantileLesson,
    "huber": HuberLesson,
    "logistic": LogisticLesson,
    "exponential": ExponentialLesson,
    "poisson": PoissonLesson,
    "gamma": GammaLesson,
    "tweedie": TweedieLesson,
}


def loss_lesson(loss: Loss) -> LossLesson:
    return _LESSONS.get(loss.name, LossLesson)(loss)
