"""The working of exponential loss, whose y is ±1 and whose score is half the log-odds."""

from gbgui.core.arrays import total
from gbgui.core.losses import Line
from gbgui.lessons.expressions import HALF, Call, Expression, Minus, Quotient, Symbol, times
from gbgui.lessons.rounding import subtractable
from gbgui.lessons.stage.losses.base import LossLesson
from gbgui.lessons.stage.sums import written_sum
from gbgui.lessons.steps import Step, chain, say


def row_loss(y: float, score: float) -> Expression:
    """exp(−yF), for y = ±1."""
    return Call("exp", Minus(times(y, score)))


class ExponentialLesson(LossLesson):
    gradient_term = "yᵢ·exp(−yᵢc)"
    curvature_term = "exp(−yᵢFᵢ)"

    def formula(self) -> Expression:
        return Symbol("exp(−yF)", self.loss.formula_latex)

    def gradient(self) -> Expression:
        return Symbol("y·exp(−yF)", self.loss.gradient_latex)

    def gradient_from_score(self, y: float, score: float) -> Expression:
        return times(y, row_loss(y, score))

    def derivation(self) -> list[Step]:
        return [
            chain(Quotient("∂ℓ", "∂F"), "−y·exp(−yF)"),
            say("The margin yF is above 0 where F has the right sign. g has y's sign, and the size of ℓ."),
        ]

    def curvature(self) -> Expression:
        return "y²·exp(−yF) = ℓ"

    def best_shift(self, name: str, line: Line, shift: float, start: bool, label: str = "") -> list[Step]:
        losses, names = self.loss.pointwise(line.y, line.score), ("P", "N")
        classes = [line.only(line.y == 1), line.only(line.y == 0)]
        terms = [losses[line.y == 1], losses[line.y == 0]]
        sums = [total(each, rows.w) for each, rows in zip(terms, classes, strict=True)]
        is_workable = all(sums) and subtractable(*sums)
        worked = times(HALF, Call("log", Quotient(*sums))) if is_workable else None
        return [
            chain(name, times(HALF, Call("log", Quotient(*names))), worked, shift, label=label),
            *(
                chain(text, written_sum(each, rows.w), value)
                for text, each, rows, value in zip(names, terms, classes, sums, strict=True)
                if len(each) > 1 and not start
            ),
        ]

    def method(self, start: bool) -> str:
        if start:
            return (
                "P and N are the losses at F = 0 of the rows with y = +1 and with y = −1. Each ℓ is 1 "
                "there, so F₀ is half the log-odds."
            )
        return "P and N are the losses of its rows with y = +1 and with y = −1."
