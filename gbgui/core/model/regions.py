"""The region of a node: the conditions on its path, merged into one for each feature."""

import math
from itertools import pairwise
from typing import NamedTuple

from gbgui.core.model.tree import Split, Tree


class Condition(NamedTuple):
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


def leaf_regions(tree: Tree) -> list[tuple[Condition, ...]]:
    """The `conditions` of each leaf from the left, found in one walk down the tree."""
    regions: dict[int, dict[int, Condition]] = {0: {}}
    for node in tree.nodes:
        if split := node.split:
            region = regions[node.index]
            so_far = region.get(split.feature) or Condition(split.feature)
            for child in (split.left, split.right):
                regions[child] = region | {split.feature: _narrowed(so_far, split, child == split.left)}
    return [tuple(regions[node].values()) for node in tree.leaf_nodes]


def _narrowed(condition: Condition, split: Split, left: bool) -> Condition:
    missing = condition.missing and split.saw_missing and split.missing_left == left
    if split.threshold is None:
        levels = frozenset(split.left_levels if left else split.right_levels)
        levels = levels if condition.levels is None else levels & condition.levels
        return condition._replace(levels=levels, missing=missing, present=bool(levels))
    low, high = condition.low, condition.high
    low, high = (low, min(high, split.threshold)) if left else (max(low, split.threshold), high)
    if low >= high or not condition.present:
        return Condition(condition.feature, missing=missing, present=False)
    return Condition(condition.feature, low, high, missing=missing)
