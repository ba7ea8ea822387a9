"""How a run is fitted."""

import math
from dataclasses import dataclass, field

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import Loss, SquaredError
from gbgui.core.model.tree import Tree

MAX_LEAVES = 256
"""A row's leaf is kept in one byte."""

EXACT_CELLS = 200_000
"""Splits are exact up to this many rows × features, unless the recipe says otherwise."""


FEW_LEVELS, FEW_ROWS = 12, 100
"""Past both, a category can fit noise better than a real feature fits the signal."""


@dataclass(frozen=True)
class Penalties:
    """The second-order rule's λ, the least gain that survives pruning, and the least H in a leaf."""

    l2: float = 1.0
    min_gain: float = 0.0
    min_cover: float = 1.0


@dataclass(frozen=True)
class TreeShape:
    """With `screen_levels`, a category of many levels is split only where they differ by more than chance."""

    depth: int | None = 3
    splits: int | None = None
    min_leaf: int = 1
    screen_levels: bool = True
    penalties: Penalties | None = None

    def unscreened_levels(self, rows: int) -> int:
        """The most levels that a category can have among so many training rows, and always be tried."""
        return FEW_LEVELS if self.screen_levels and rows > FEW_ROWS else rows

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
    output: int = 0

    def fits(self, tree: Tree) -> bool:
        return self.tree == tree.signature and 0 <= self.leaf < tree.leaf_count


@dataclass(frozen=True)
class Recipe:
    """`start` is F₀, or None for the best constant. `exact` is None to choose by the size of the table.

    A leaf that Newton's step would move by more than `newton_reach`, after shrinkage, is searched instead.
    """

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
    newton_reach: float = math.inf
