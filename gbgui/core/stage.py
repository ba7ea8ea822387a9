"""What one stage of boosting did."""

from dataclasses import dataclass

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.line_search import Outcome
from gbgui.core.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Stage:
    """`h`, `leaf_gamma` and `update` have one entry for each leaf, and `update` is what is added to F there.

    Under a line search or a fixed step, `leaf_gamma` repeats γ and the update is νγh. Under the per-leaf and
    Newton rules it holds each leaf's own step γⱼ, the update is νγⱼ, and `gamma` is None. When F stays,
    `leaf_gamma` and `update` are 0.

    A = Σwgh and B = Σwh² run over the drawn rows, and the losses over all training rows.
    """

    number: int
    tree: Tree
    h: Floats
    leaf_gamma: Floats
    update: Floats
    gamma: float | None
    A: float
    B: float
    outcome: Outcome
    loss_before: float
    loss: float
    held_out_loss: float | None = None
    edited: frozenset[int] = frozenset()
    capped: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class StageVectors:
    """One entry for each row of the problem, held-out rows included. F is without the offset.

    `drawn` marks the rows that the tree and the step were fitted on, and is None when that is all of them.
    """

    before: Floats
    g: Floats
    leaf: Ints
    after: Floats
    drawn: Bools | None
