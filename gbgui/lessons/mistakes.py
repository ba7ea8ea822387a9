"""Common wrong ways to find γ*: where each one lands, and what loss it costs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from gbgui.lessons.expressions import Expression, Quotient, Value, times
from gbgui.lessons.line_search import LineSearch, search_line
from gbgui.lessons.rounding import agree
from gbgui.lessons.steps import Equation, Heading, Note, Step, Working, aside, chain, say

LETTERS = "abcde"


@dataclass(frozen=True)
class Mistake:
    """`gamma` is the wrong answer for γ*, or None where the formula is undefined.

    `step` is the multiple of h that it lands on, or None when it leaves the line of h. `loss` is the loss
    there, and `cost` is how far that lies above the lowest point of L(γ). `remark` says why the mistake is
    undefined or harmless for this r and h, when it is. `letter` marks it on the curve.
    """

    key: str
    title: str
    why: str
    formula: Equation | None = None
    gamma: Value | None = None
    step: Value | None = None
    loss: Value | None = None
    cost: Value | None = None
    happens_to_be_right: bool = False
    remark: str = ""
    letter: str = ""

    @property
    def verdict(self) -> Note:
        if self.loss is None or self.cost is None or self.happens_to_be_right:
            return say(self.remark)
        if not self.cost:
            return say(self.remark or "It lands on the same loss.")
        excess = ("It lands at ", chain("L", self.loss), ", which is ", self.cost, " above the least.")
        return say(*excess, f" {self.remark}".rstrip())

    @property
    def steps(self) -> tuple[Step, ...]:
        worked = (self.formula,) if self.formula else ()
        return (Heading(f"{self.letter}. {self.title}"), *worked, self.verdict, aside(self.why))


def common_mistakes(
    r: Sequence[Value], h: Sequence[Value], nu: Value = Fraction(1), leaves: Sequence[str] | None = None
) -> tuple[Mistake, ...]:
    """Always the same five, in the same order."""
    search = search_line(r, h, nu)
    sum_r, sum_h = sum(r, Fraction(0)), sum(h, Fraction(0))
    sums = Mistake(
        "sums",
        "Sums alone (Σr/Σh)",
        "Each residual must be multiplied by its own hᵢ before anything is added.",
    )
    squares = Mistake(
        "sum-over-squares", "No h on top (Σr/Σh²)", "The top of the fraction is Σrᵢhᵢ. This one drops the hᵢ."
    )
    shrunk = Mistake(
        "nu-inside",
        "ν inside γ*",
        "γ* is the lowest point of L(γ) whatever ν is. The update applies ν, and would now apply it twice.",
    )
    flipped = Mistake("sign", "Residual reversed", "The residual is y − F. Taking F − y flips the sign of A.")
    same = "h is constant" if len(set(h)) == 1 else "leaf means have the same sum as r" if leaves else ""
    mistakes = (
        _landed(sums, search, Quotient("Σrᵢ", "Σhᵢ"), sum_r, sum_h, "Σh", same),
        _landed(squares, search, Quotient("Σrᵢ", "Σhᵢ²"), sum_r, search.B, "Σh²", "Σr equals Σrᵢhᵢ"),
        _leaf_totals(r, h, leaves, search),
        _landed(
            shrunk,
            search,
            Quotient("νA", "B"),
            nu * search.A,
            search.B,
            "B",
            "ν is 1" if nu == 1 else "A is 0",
            shown_top=times(nu, search.A),
        ),
        _landed(flipped, search, Quotient("−A", "B"), -search.A, search.B, "B", "A is 0"),
    )
    return tuple(replace(each, letter=letter) for letter, each in zip(LETTERS, mistakes, strict=True))


def mistakes_working(mistakes: Sequence[Mistake]) -> Working:
    return Working("Common mistakes", tuple(step for mistake in mistakes for step in mistake.steps))


def _landed(
    mistake: Mistake,
    search: LineSearch,
    formula: Expression,
    top: Value,
    bottom: Value,
    bottom_name: str,
    luck: str,
    shown_top: "Expression | None" = None,
) -> Mistake:
    if not bottom or search.gamma is None:
        return replace(mistake, remark=f"Undefined here, because {bottom_name} is 0.")
    gamma = top / bottom
    right = agree(gamma, search.gamma)
    return replace(
        mistake,
        formula=chain(formula, Quotient(top if shown_top is None else shown_top, bottom), gamma),
        gamma=gamma,
        step=gamma,
        loss=search.loss_at(gamma),
        cost=search.B * (gamma - search.gamma) ** 2 / 2,
        happens_to_be_right=right,
        remark=_lucky(f"because {luck}" if luck else "by chance") if right else "",
    )


def _lucky(reason: str) -> str:
    return f"The method is wrong. It gives γ* on these numbers only {reason}."


def _leaf_totals(
    r: Sequence[Value], h: Sequence[Value], leaves: Sequence[str] | None, search: LineSearch
) -> Mistake:
    mistake = Mistake(
        "leaf-totals",
        "Leaf totals, not means",
        "A leaf holds the mean of its residuals. Totals t stretch each leaf by its number of rows.",
    )
    if leaves is None:
        return replace(mistake, remark="Undefined here, because the rows are not assigned to leaves.")
    sizes = Counter(leaves)
    wrong = search_line(r, [mean * sizes[leaf] for mean, leaf in zip(h, leaves, strict=True)])
    if wrong.gamma is None:
        return replace(mistake, remark="Undefined here, because every leaf's total is 0.")
    stretches = {sizes[leaf] for mean, leaf in zip(h, leaves, strict=True) if mean}
    if stretches == {1}:
        remark = _lucky("because each leaf's total is its mean")
    elif len(stretches) == 1:
        remark = "γ is wrong, but these leaves are of one size, so it undoes the stretch and costs nothing."
    else:
        remark = "The totals point in another direction, off this curve."
    return replace(
        mistake,
        formula=chain(Quotient("Σrᵢtᵢ", "Σtᵢ²"), Quotient(wrong.A, wrong.B), wrong.gamma),
        gamma=wrong.gamma,
        step=search.gamma if len(stretches) == 1 else None,
        loss=wrong.least_loss,
        cost=wrong.least_loss - search.least_loss,
        happens_to_be_right=stretches == {1},
        remark=remark,
    )
