"""What the working says about each loss. One that has no entry here is told in general terms."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gbgui.core.arrays import total
from gbgui.core.losses import Huber, Line, Loss, Quantile, Tweedie
from gbgui.lessons.expressions import (
    LONGEST_IN_FULL,
    Call,
    Expression,
    Minus,
    Quotient,
    Symbol,
    Vector,
    minus,
    plus,
    times,
)
from gbgui.lessons.line_search_steps import sigma
from gbgui.lessons.rounding import subtractable
from gbgui.lessons.stage.sums import slope_check, written_sum
from gbgui.lessons.steps import Equation, Step, chain, say


@dataclass(frozen=True)
class Telling:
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

    def derivation(self) -> list[Step]:
        return []

    def curvature(self) -> Expression:
        return Symbol("∂²ℓ/∂F²", self.loss.curvature_latex)

    def parameters(self) -> list[Step]:
        return []

    def prediction(self, F: float, exposure: float | None, value: float, label: str) -> Equation | None:
        """From a score to a prediction, where the two differ."""
        if self.loss.link == "logit":
            formula = Quotient(1, plus(1, Call("exp", Minus("F"))))
            return chain("p", formula, Quotient(1, plus(1, Call("exp", -F))), value, label=label)
        if self.loss.link == "log":
            formula_text = "exp(F)" if exposure is None else "E·exp(F)"
            return chain("μ", formula_text, times(exposure, Call("exp", F)), value, label=label)
        return None

    def best_shift(self, name: str, line: Line, shift: float, start: bool, label: str = "") -> list[Step]:
        """How the best amount to add to all these rows was found. At the `start`, their F is 0."""
        check = slope_check(self.loss, line, shift, f"{sigma(line.w is not None)}gᵢ")
        return [chain(name, shift, label=label), check]

    def method(self, start: bool) -> str:
        return "No formula gives it, so Newton's method is repeated until the gradients there add up to 0."


class _Squared(Telling):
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


class _Absolute(Telling):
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


class _Quantile(_Absolute):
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


class _Huber(Telling):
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


class _Logistic(Telling):
    gradient_term = "(yᵢ − p)"
    curvature_term = "pᵢ(1 − pᵢ)"

    def formula(self) -> Expression:
        return Symbol("log(1 + exp(F)) − yF", self.loss.formula_latex)

    def gradient_at(self, y: float, mean: float) -> Expression:
        return minus(y, mean)

    def derivation(self) -> list[Step]:
        return [
            chain(Quotient("∂ℓ", "∂F"), minus(Quotient("exp(F)", plus(1, "exp(F)")), "y"), "p − y"),
            say("F is the log-odds and p the probability. g compares y with p, never with F."),
        ]

    def curvature(self) -> Expression:
        return "p(1 − p)"

    def best_shift(self, name: str, line: Line, shift: float, start: bool, label: str = "") -> list[Step]:
        if not start:
            return super().best_shift(name, line, shift, start, label)
        sums = sigma(line.w is not None)
        odds = Quotient(total(line.y, line.w), total(1 - line.y, line.w))
        formula = Call("log", Quotient(f"{sums}yᵢ", f"{sums}(1 − yᵢ)"))
        return [chain(name, formula, Call("log", odds), shift, label=label)]

    def method(self, start: bool) -> str:
        return (
            "So p is the share of rows with y = 1, and F₀ is its log-odds."
            if start
            else super().method(start)
        )


class _Poisson(Telling):
    _actual, _expected = "yᵢ", "μᵢ"
    gradient_term = "(yᵢ − Eᵢ·exp(c))"
    curvature_term = "μᵢ"

    def formula(self) -> Expression:
        return Symbol("y log(y/μ) − y + μ", self.loss.formula_latex)

    def gradient_at(self, y: float, mean: float) -> "Expression | None":
        return minus(y, mean)

    def derivation(self) -> list[Step]:
        by_mean = Quotient("∂ℓ", "∂μ")
        return [
            chain(Quotient("∂ℓ", "∂F"), times(by_mean, "μ"), times(self._by_mean(), "μ")),
            say(f"F is the {self.loss.score_name}, and μ is a constant times exp(F), so ∂μ/∂F = μ."),
        ]

    def curvature(self) -> Expression:
        return "μ"

    def best_shift(self, name: str, line: Line, shift: float, start: bool, label: str = "") -> list[Step]:
        terms = self.loss.pooled(line.y, line.score)
        assert terms is not None
        names = [sigma(line.w is not None) + term for term in (self._actual, self._expected)]
        names = ["n" if text == "Σ" else text for text in names]
        if start:
            names = [text.replace("μ", "E") for text in names]
        sums = [total(term, line.w) for term in terms]
        worked = Call("log", Quotient(*sums)) if subtractable(*sums) and sums[0] != sums[1] else None
        return [
            chain(name, Call("log", Quotient(*names)), worked, shift, label=label),
            *(
                chain(text, written_sum(term, line.w), value)
                for text, term, value in zip(names, terms, sums, strict=True)
                if text != "n" and len(term) > 1
            ),
        ]

    def method(self, start: bool) -> str:
        return f"Adding a constant to F multiplies every μ alike, so {'F₀' if start else 'γⱼ'} has a formula."

    def _by_mean(self) -> Expression:
        return "1 − y/μ"


class _Gamma(_Poisson):
    _actual, _expected = "(yᵢ/μᵢ)", ""
    gradient_term = "(yᵢ/μᵢ − 1)"
    curvature_term = "(yᵢ/μᵢ)"

    def formula(self) -> Expression:
        return Symbol("log(μ/y) + y/μ − 1", self.loss.formula_latex)

    def gradient_at(self, y: float, mean: float) -> Expression:
        return minus(Quotient(y, mean), 1)

    def curvature(self) -> Expression:
        return "y/μ"

    def _by_mean(self) -> Expression:
        return "1/μ − y/μ²"


class _Tweedie(_Poisson):
    loss: Tweedie
    _actual, _expected = "yᵢμᵢ¹⁻ᵖ", "μᵢ²⁻ᵖ"
    gradient_term = "(yᵢ − μᵢ)μᵢ¹⁻ᵖ"
    curvature_term = "ℓ″ᵢ"

    def formula(self) -> Expression:
        return Symbol("y²⁻ᵖ/((1 − p)(2 − p)) − yμ¹⁻ᵖ/(1 − p) + μ²⁻ᵖ/(2 − p)", self.loss.formula_latex)

    def gradient(self) -> Expression:
        return "(y − μ)μ¹⁻ᵖ"

    def gradient_at(self, y: float, mean: float) -> "Expression | None":
        power = Call("exp", times(minus(1, self.loss.power), Call("log", mean)))
        return times(minus(y, mean), power) if mean else None

    def curvature(self) -> Expression:
        return "(p − 1)yμ¹⁻ᵖ + (2 − p)μ²⁻ᵖ"

    def parameters(self) -> list[Step]:
        return [chain("p", self.loss.power, label="Power")]

    def _by_mean(self) -> Expression:
        return "μ¹⁻ᵖ − yμ⁻ᵖ"


_TELLINGS = {
    "squared": _Squared,
    "absolute": _Absolute,
    "quantile": _Quantile,
    "huber": _Huber,
    "logistic": _Logistic,
    "poisson": _Poisson,
    "gamma": _Gamma,
    "tweedie": _Tweedie,
}


def telling(loss: Loss) -> Telling:
    return _TELLINGS.get(loss.name, Telling)(loss)


def _mean(name: str, of: str, line: Line, mean: float, label: str) -> Equation:
    values, weighted = line.y - line.score, line.w is not None
    weight = len(values) if line.w is None else total(line.w)
    summed = Quotient(total(values, line.w), weight) if len(values) > LONGEST_IN_FULL or weighted else None
    formula = Quotient(f"{sigma(weighted)}{of}ᵢ", "Σwᵢ" if weighted else "n")
    return chain(name, formula, Quotient(written_sum(values, line.w), weight), summed, mean, label=label)
