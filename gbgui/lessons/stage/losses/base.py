"""What the working says about a loss, in terms that hold for any."""

from dataclasses import dataclass
from typing import ClassVar

from gbgui.core.losses import Line, Loss
from gbgui.core.losses.links import Link
from gbgui.lessons.expressions import (
    Call,
    Expression,
    Minus,
    Quotient,
    Symbol,
    plus,
    times,
)
from gbgui.lessons.line_search_steps import sigma
from gbgui.lessons.stage.sums import slope_check
from gbgui.lessons.steps import Equation, Step, chain


def probability(link: Link, score: float | str) -> Expression:
    """Of one class against the other, from a score or from its symbol."""
    if link.log_odds_factor != 1:
        exponent: Expression = Minus(times(link.log_odds_factor, score))
    else:
        exponent = Minus(score) if isinstance(score, str) else -score
    return Quotient(1, plus(1, Call("exp", exponent)))


@dataclass(frozen=True)
class LossLesson:
    """`mean` stands for the prediction: F itself, the probability p or the expected value μ."""

    loss: Loss
    gradient_term: ClassVar[str] = "gᵢ"
    """Row i's g when its score is the constant c."""
    curvature_term: ClassVar[str] = "ℓ″ᵢ"

    def formula(self) -> Expression:
        return Symbol(f"{self.loss.title} loss", self.loss.formula_latex)

    def gradient(self) -> Expression:
        return Symbol(self.loss.gradient_text, self.loss.gradient_latex)

    def gradient_at(self, y: float, mean: float) -> "Expression | None":
        return None

    def gradient_from_score(self, y: float, score: float) -> "Expression | None":
        """For a loss whose g is worked without the prediction."""
        return None

    def derivation(self) -> list[Step]:
        return []

    def curvature(self) -> Expression:
        return Symbol("∂²ℓ/∂F²", self.loss.curvature_latex)

    def curvature_at(self, y: float, mean: float) -> "Expression | None":
        """None where it is no sum to work, but a number already shown."""
        return None

    def parameters(self) -> list[Step]:
        return []

    def prediction(self, F: float, exposure: float | None, value: float, label: str) -> Equation | None:
        """From a score to a prediction, where the two differ."""
        if self.loss.link.gives_probability:
            formula, worked = (probability(self.loss.link, score) for score in ("F", F))
            return chain("p", formula, worked, value, label=label)
        if self.loss.link.takes_exposure:
            formula_text = "exp(F)" if exposure is None else "E·exp(F)"
            return chain("μ", formula_text, times(exposure, Call("exp", F)), value, label=label)
        return None

    def best_shift(self, name: str, line: Line, shift: float, start: bool, label: str = "") -> list[Step]:
        """How the best amount to add to all these rows was found. At the `start`, their F is 0."""
        found = chain(name, shift, label=label)
        if self.loss.has_kinks:  # There the slope jumps over 0, and need never equal it.
            return [found]
        return [found, slope_check(self.loss, line, shift, f"{sigma(line.w is not None)}gᵢ")]

    def method(self, start: bool) -> str:
        if self.loss.has_kinks:
            return "The slope of this loss jumps at its kinks, and the loss is least where it passes 0."
        return "No formula gives it, so Newton's method is repeated until the gradients there add up to 0."
