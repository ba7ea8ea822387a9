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

    @property
    def is_identity(self) -> bool:
        return self is IDENTITY


def odds_of(log_odds: Floats) -> Floats:
    return np.exp(np.minimum(log_odds, _LARGEST_EXPONENT))


@np.errstate(over="ignore")
def _exp(score: Floats) -> Floats:
    return np.exp(score)


IDENTITY = Link(lambda score: score, "F")
LOGIT = Link(lambda score: 1 / (1 + odds_of(-score)), "p", "1/(1 + e^−F)", gives_probability=True)
LOG = Link(_exp, "μ", "e^F, times any exposure", takes_exposure=True)
