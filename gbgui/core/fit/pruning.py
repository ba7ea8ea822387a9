"""Cutting back the splits that gain too little, as XGBoost's exact method does."""

import numpy as np

from gbgui.core.fit.grower import Grown, GrownTree
from gbgui.core.kernels.leaf_values import number_leaves


def pruned(grown: Grown, min_gain: float) -> Grown:
    """From the leaves upwards, so a weak split stays if a strong one lies below it."""
    whole, records = grown.tree, grown.tree.records.copy()
    left, kept = records["left"], np.ones(len(records), bool)
    for node in reversed(np.flatnonzero(left).tolist()):
        children = slice(left[node], left[node] + 2)
        if records["gain"][node] < min_gain and not left[children].any():
            left[node], kept[children] = 0, False
    if kept.all():
        return grown
    records = records[kept]
    records["left"] = (np.cumsum(kept) - 1)[records["left"]]
    leaves = np.sort(records[records["left"] == 0], order="first_leaf")
    new_leaf = np.repeat(np.arange(len(leaves), dtype=np.uint8), leaves["leaves"])
    number_leaves(records)
    tree = GrownTree(whole.features, records, whole.sides, whole.noise)
    tree.unpruned, tree.unpruned_nodes = whole, tuple(np.flatnonzero(kept).tolist())
    return Grown(tree, leaves["mean"].copy(), leaves["weight"].copy(), new_leaf[grown.leaf])
