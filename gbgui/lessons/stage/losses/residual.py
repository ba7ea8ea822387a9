"""The working of the losses that depend on y − F alone."""

import numpy as np

from gbgui.core.arrays import total
from gbgui.core.losses import Huber, Line, Quantile
from gbgui.lessons.expressions import (
    LONGEST_IN_FULL,
    Call,
    Expression,
    Quotient,
    Symbol,
    Vector,
    minus,
    times,
)
from gbgui.lessons.line_search_steps import sigma
from gbgui.lessons.stage.losses.base import LossLesson
from gbgui.lessons.stage.sums import written_sum
from gbgui.lessons.steps import Equation, Step, chain, say


class SquaredLesson(LossLesson):
    gradient_term = "(yᵢ − c)"

    def formula(self) -> Expression:
        return "½(y − F)²"

    def gradient(self) -> Expression:
        return "y − F"

    def gradient_at(self, y: float, mean: float) -> Expression:
        return minus(y, mean)

    def derivation(self) -> list[Step]:
        return [
            chain(Quotient("∂ℓ", "∂F"), "½·2(y − F)·(−1)", "−(y − F)"),
            say("The ½ cancels the 2 from the square, which leaves the plain residual."),
        ]

    def best_shift(self, name: str, line: Line, shift: float, start: bool, label: str = "") -> list[Step]:
        return [_mean(name, "y" if start else "r", line, shift, label)]

    def method(self, start: bool) -> str:
        return f"The loss is least at the mean of {'y' if start else 'the residuals'}."


class AbsoluteLesson(LossLesson):
    gradient_term = "sign(yᵢ − c)"

    def formula(self) -> Expression:
        return "|y − F|"

    def gradient_at(self, y: float, mean: float) -> Expression:
        return Call("sign", minus(y, mean))

    def derivation(self) -> list[Step]:
        return [
            say(
                "ℓ is two straight lines that meet at F = y, so g depends on the side that F is on and not "
                "on the distance. At the kink itself g is taken to be 0."
            )
        ]

    def best_shift(self, name: str, line: Line, shift: float, start: bool, label: str = "") -> list[Step]:
        listed: Expression = "(y)" if start else "(y − F)"
        if len(line.y) <= LONGEST_IN_FULL and line.w is None:
            listed = Vector(tuple(np.sort(line.y - line.score).tolist()))
        label = ", ".join(filter(None, (label, "weighted" * (line.w is not None))))
        return [chain(name, times(self._statistic(), listed), shift, label=label[:1].upper() + label[1:])]

    def method(self, start: bool) -> str:
        return (
            f"The slope changes sign at the {self._statistic()}, {self._balance()}. "
            "Where the lowest part is flat, its midpoint is taken."
        )

    def _statistic(self) -> str:
        return "median"

    def _balance(self) -> str:
        return "where the rows above balance those below"


class QuantileLesson(AbsoluteLesson):
    loss: Quantile
    gradient_term = "g(yᵢ, c)"

    def formula(self) -> Expression:
        return Symbol("max(α(y − F), (α − 1)(y − F))", self.loss.formula_latex)

    def gradient_at(self, y: float, mean: float) -> Expression:
        return "α" if y > mean else "α − 1"

    def parameters(self) -> list[Step]:
        return [chain("α", self.loss.alpha)]

    def _statistic(self) -> str:
        return "quantile"

    def _balance(self) -> str:
        return "which has a share α of the rows below it"


class HuberLesson(LossLesson):
    loss: Huber
    gradient_term = "clip(yᵢ − c, −δ, δ)"

    def formula(self) -> Expression:
        return Symbol(
            "½(y − F)² within ±δ, else δ(|y − F| − ½δ)",
            r"\tfrac{1}{2}(y - F)^2 \;\text{within}\; {\pm\delta}, \;\text{else}\; "
            r"\delta(|y - F| - \tfrac{1}{2}\delta)",
        )

    def gradient_at(self, y: float, mean: float) -> Expression:
        inside = abs(y - mean) <= (self.loss.delta or 0)
        return minus(y, mean) if inside else "δ" if y > mean else "−δ"

    def derivation(self) -> list[Step]:
        return [
            say("Within δ of y this is squared error. Beyond, ℓ is straight, so no row pulls harder than δ.")
        ]

    def parameters(self) -> list[Step]:
        return [chain("δ", self.loss.delta)]


def _mean(name: str, of: str, line: Line, mean: float, label: str) -> Equation:
    values, weighted = line.y - line.score, line.w is not None
    weight = len(values) if line.w is None else total(line.w)
    summed = Quotient(total(values, line.w), weight) if len(values) > LONGEST_IN_FULL or weighted else None
    formula = Quotient(f"{sigma(weighted)}{of}ᵢ", "Σwᵢ" if weighted else "n")
    return chain(name, formula, Quotient(written_sum(values, line.w), weight), summed, mean, label=label)
