"""The working of the losses whose prediction differs from the score."""

from gbgui.core.arrays import total
from gbgui.core.losses import Line, Tweedie
from gbgui.lessons.expressions import (
    Call,
    Expression,
    Quotient,
    Symbol,
    minus,
    plus,
    times,
)
from gbgui.lessons.line_search_steps import sigma
from gbgui.lessons.rounding import subtractable
from gbgui.lessons.stage.losses.base import LossLesson
from gbgui.lessons.stage.sums import written_sum
from gbgui.lessons.steps import Step, chain, say


class LogisticLesson(LossLesson):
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

    def curvature_at(self, y: float, mean: float) -> Expression:
        return times(mean, minus(1, mean))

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


class PoissonLesson(LossLesson):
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


class GammaLesson(PoissonLesson):
    _actual, _expected = "(yᵢ/μᵢ)", ""
    gradient_term = "(yᵢ/μᵢ − 1)"
    curvature_term = "(yᵢ/μᵢ)"

    def formula(self) -> Expression:
        return Symbol("log(μ/y) + y/μ − 1", self.loss.formula_latex)

    def gradient_at(self, y: float, mean: float) -> Expression:
        return minus(Quotient(y, mean), 1)

    def curvature(self) -> Expression:
        return "y/μ"

    def curvature_at(self, y: float, mean: float) -> Expression:
        return Quotient(y, mean)

    def _by_mean(self) -> Expression:
        return "1/μ − y/μ²"


class TweedieLesson(PoissonLesson):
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
