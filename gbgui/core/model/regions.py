"""The region of a node: the conditions on its path, merged into one for each feature."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from gbgui.core.model.tree import Split, Tree


@dataclass(frozen=True)
class Condition:
    """A number with low < x ≤ high, or low ≤ x < high in a strict tree; or a category in `levels`.

    `levels` holds those that the splits saw in training. `missing` says that training rows with no value
    are in the region, and `present` is false when they are the only ones.
    """

    feature: int
    low: float = -math.inf
    high: float = math.inf
    levels: frozenset[int] | None = None
    missing: bool = True
    present: bool = True


def conditions(tree: Tree, node: int) -> tuple[Condition, ...]:
    """In the order that the features first appear on the way down."""
    merged: dict[int, Condition] = {}
    path = tree.ancestry(node)
    for parent, child in pairwise(path):
        split = tree.nodes[parent].split
        assert split is not None
        so_far = merged.get(split.feature, Condition(split.feature))
        merged[split.feature] = _narrowed(so_far, split, child == split.left)
    return tuple(merged.values())


def _narrowed(condition: Condition, split: Split, left: bool) -> Condition:
    missing = condition.missing and split.saw_missing and split.missing_left == left
    if split.threshold is None:
        levels = frozenset(split.left_levels if left else split.right_levels)
        levels = levels if condition.levels is None else levels & condition.levels
        return replace(condition, levels=levels, missing=missing, present=bool(levels))
    low, high = condition.low, condition.high
    low, high = (low, min(high, split.threshold)) if left else (max(low, split.threshold), high)
    if low >= high or not condition.present:
        return Condition(condition.feature, missing=missing, present=False)
    return replace(condition, low=low, high=high, missing=missing)
