"""How a score becomes a prediction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats

_LARGEST_EXPONENT = 700.0


@dataclass(frozen=True)
class Link:
    """`inverse` gives the prediction from the score. `symbol` names it, and `formula` defines it in words."""

    inverse: Callable[[Floats], Floats]
    symbol: str
    formula: str = ""
    gives_probability: bool = False
    takes_exposure: bool = False
    log_odds_factor: int = 1
    """What a probability's score is multiplied by to give the log-odds."""

    @property
    def is_identity(self) -> bool:
        return self is IDENTITY


def odds_of(log_odds: Floats) -> Floats:
    return np.exp(np.minimum(log_odds, _LARGEST_EXPONENT))


@np.errstate(over="ignore")
def _exp(score: Floats) -> Floats:
    return np.exp(score)


def relative_odds(scores: Floats) -> Floats:
    """e^score, as class × row, with each row's greatest scaled to 1 and none quite 0."""
    return np.asarray(np.exp(np.maximum(scores - scores.max(axis=0), -_LARGEST_EXPONENT)))


def _softmax(scores: Floats) -> Floats:
    odds = relative_odds(scores)
    return np.asarray(np.divide(odds, odds.sum(axis=0), out=odds))


IDENTITY = Link(lambda score: score, "F")
LOGIT = Link(lambda score: 1 / (1 + odds_of(-score)), "p", "1/(1 + e^−F)", gives_probability=True)
HALF_LOGIT = Link(
    lambda score: LOGIT.inverse(2 * score), "p", "1/(1 + e^−2F)", gives_probability=True, log_odds_factor=2
)
SOFTMAX = Link(_softmax, "p", "e^F over the sum of e^F for all classes", gives_probability=True)
LOG = Link(_exp, "μ", "e^F, times any exposure", takes_exposure=True)
