"""What one stage of boosting did."""

from collections.abc import Sequence
from dataclasses import dataclass

from gbgui.core.arrays import Floats
from gbgui.core.fit.direction import Direction
from gbgui.core.fit.step_rules import StepRecord
from gbgui.core.losses.solvers import Outcome
from gbgui.core.model.ensemble import Term
from gbgui.core.model.tree import Tree


@dataclass(eq=False, kw_only=True)
class FittedTerm(Term):
    """A tree with how its update came about. Arrays have an entry for each leaf.

    `means` are those of g over the drawn rows, and `weights` their Σw. `h` is the direction: the means, or
    AdaBoost's votes, but in the leaves that the user has `edited`.
    A = Σwgh and B = Σwh². The update is `step.update(ν)`.
    """

    means: Floats
    weights: Floats
    h: Floats
    A: float
    B: float
    step: StepRecord
    edited: frozenset[int] = frozenset()

    @classmethod
    def of(
        cls,
        tree: Tree,
        output: int,
        direction: Direction,
        step: StepRecord,
        nu: float,
        edited: frozenset[int],
    ) -> "FittedTerm":
        return cls(
            tree=tree,
            update=step.update(nu),
            output=output,
            means=direction.means,
            weights=direction.weights,
            h=direction.h,
            A=direction.A,
            B=direction.B,
            step=step,
            edited=edited,
        )


@dataclass(eq=False, kw_only=True)
class Stage:
    """`terms` has a tree for each output. The losses run over all training rows, drawn or not."""

    number: int
    terms: Sequence[FittedTerm]
    loss_before: float
    loss: float
    held_out_loss: float | None
    is_last: bool = False
    """Whether its outcome allows no further stage."""

    @property
    def outcome(self) -> Outcome:
        """Of several trees, that of one that was capped, or else of one that moved."""
        outcomes = (term.step.outcome for term in self.terms)
        return max(outcomes, key=lambda outcome: (outcome.moves, outcome is not Outcome.STEP))
