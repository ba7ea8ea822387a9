"""The conditions of a tree's leaves as exact data, from which another program can route any row."""

import math
from collections.abc import Sequence
from typing import Any

from gbgui.core.model.tree import Split, Tree
from gbgui.document.table import Column

Condition = dict[str, Any]


def leaf_conditions(tree: Tree, columns: Sequence[Column]) -> list[list[Condition]]:
    """For each leaf from the left, one condition for each feature on its path."""
    regions: dict[int, dict[int, Condition]] = {0: {}}
    for node in tree.nodes:
        if split := node.split:
            region, column = regions[node.index], columns[split.feature]
            narrow = _narrow_levels if split.threshold is None else _narrow_interval
            for child in (split.left, split.right):
                so_far, left = region.get(split.feature, {}), child == split.left
                condition = {
                    "feature": column.name,
                    "type": column.kind.value,
                    **narrow(so_far, split, left, column),
                    "missing": so_far.get("missing", True) and split.missing_left == left,
                }
                regions[child] = region | {split.feature: condition}
    return [list(regions[node].values()) for node in tree.leaf_nodes]


def _narrow_interval(so_far: Condition, split: Split, left: bool, column: Column) -> Condition:
    """A bound is the greatest number that goes left, whatever comparison the tree makes."""
    assert split.threshold is not None
    condition = {"above": so_far.get("above"), "at_most": so_far.get("at_most")}
    present = so_far.get("present", True)
    if split.comparison.zero_is_missing:
        condition["zero_is_missing"] = True
    if split.threshold == math.inf:
        return condition | {"present": present and left}
    if split.threshold == -math.inf:
        return condition | {"present": present and not left}
    key, tighter = ("at_most", min) if left else ("above", max)
    bound, earlier = float(split.comparison.greatest_left(split.threshold)), condition[key]
    return condition | {key: bound if earlier is None else tighter(bound, earlier), "present": present}


def _narrow_levels(so_far: Condition, split: Split, left: bool, column: Column) -> Condition:
    ours, theirs = (split.left_levels, split.right_levels)[:: 1 if left else -1]
    passes, fails = {column.levels[level] for level in ours}, {column.levels[level] for level in theirs}
    takes_unseen = split.unseen_left == left
    # A label that an earlier split let through may have had no rows at this node.
    (passes if takes_unseen else fails).update(set(so_far.get("levels", ())) - passes - fails)
    if so_far and so_far["unseen"]:
        passes -= set(so_far["excluded"])
    elif so_far:
        passes &= set(so_far["levels"])
    unseen = so_far.get("unseen", True) and takes_unseen
    # The labels that fail need naming only to tell them from unseen ones that pass.
    excluded = fails.union(so_far.get("excluded", ())) if unseen else set()
    return {"levels": sorted(passes), "excluded": sorted(excluded), "unseen": unseen}
