"""What one stage of boosting did."""

from collections.abc import Sequence
from dataclasses import dataclass

from gbgui.core.arrays import Floats
from gbgui.core.fit.step_rules import StepRecord
from gbgui.core.losses.solvers import Outcome
from gbgui.core.model.ensemble import Term


@dataclass(eq=False, kw_only=True)
class FittedTerm(Term):
    """A tree with how its update came about. Arrays have an entry for each leaf.

    `means` are those of g over the drawn rows, and `weights` their Σw. `h` is the direction: the means, but
    in the leaves that the user has `edited`. A = Σwgh and B = Σwh². The update is `step.update(ν)`.
    """

    means: Floats
    weights: Floats
    h: Floats
    A: float
    B: float
    step: StepRecord
    edited: frozenset[int] = frozenset()


@dataclass(eq=False, kw_only=True)
class Stage:
    """`terms` has a tree for each output. The losses run over all training rows, drawn or not."""

    number: int
    terms: Sequence[FittedTerm]
    loss_before: float
    loss: float
    held_out_loss: float | None

    @property
    def outcome(self) -> Outcome:
        return self.terms[0].step.outcome
