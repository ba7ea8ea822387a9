"""Arithmetic between rows and their leaves."""

import numpy as np

from gbgui.core.arrays import Bytes, Floats
from gbgui.core.trees.layout import Codes
from gbgui.core.trees.replaying import LANES
from gbgui.core.trees.tree import Tree
from gbgui.core.trees.warm_up import kernels


def leaves_of(tree: Tree, codes: Codes) -> Bytes:
    """The leaf of each training row."""
    leaf = np.empty(codes.narrow.shape[1], np.uint8)
    kernels(len(leaf)).assign_leaves(codes, tree.records, tree.sides, leaf, 0, len(leaf))
    return leaf


def sum_by_leaf(leaf: Bytes, values: Floats, leaves: int) -> Floats:
    sums = np.zeros((LANES, leaves))
    kernels(len(leaf)).sum_leaves(leaf, values, sums)
    return np.add.reduce(sums)


def updated(F: Floats, leaf: Bytes, update: Floats) -> Floats:
    """F + update[leaf]."""
    after = np.empty(len(F))
    kernels(len(leaf)).add_update(F, leaf, update, after)
    return after
