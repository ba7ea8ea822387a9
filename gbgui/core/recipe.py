"""How a run is fitted."""

from dataclasses import dataclass, field

from gbgui.core.losses import Loss, SquaredError
from gbgui.core.step_rules import StepRule

MAX_LEAVES = 256
"""A row's leaf is kept in one byte."""

EXACT_CELLS = 200_000
"""Splits are exact up to this many rows × features, unless the recipe says otherwise."""


@dataclass(frozen=True)
class TreeShape:
    depth: int | None = 3
    splits: int | None = None
    min_leaf: int = 1

    @property
    def max_leaves(self) -> int:
        by_depth = MAX_LEAVES if self.depth is None else 1 << self.depth
        return min(MAX_LEAVES, by_depth, MAX_LEAVES if self.splits is None else self.splits + 1)


@dataclass(frozen=True)
class LeafOverride:
    """A value of h chosen by the user. It holds only while the stage's tree has the signature `tree`."""

    stage: int
    tree: str
    leaf: int
    h: float


@dataclass(frozen=True)
class Recipe:
    """`start` is F₀, or None for the best constant. `exact` is None to choose by the size of the table."""

    loss: Loss = field(default_factory=SquaredError)
    step: StepRule = StepRule.LINE_SEARCH
    start: float | None = None
    nu: float = 0.1
    shape: TreeShape = field(default_factory=TreeShape)
    exact: bool | None = None
    holdout: float = 0.0
    subsample: float = 1.0
    seed: int = 0
    overrides: tuple[LeafOverride, ...] = ()
