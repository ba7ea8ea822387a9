"""Arithmetic between rows and their leaves."""

import numpy as np

from gbgui.core.arrays import Bytes, Floats
from gbgui.core.threads import in_blocks
from gbgui.core.trees.layout import LANES, Codes
from gbgui.core.trees.tree import Tree
from gbgui.core.trees.warm_up import kernels


def leaves_of(tree: Tree, codes: Codes) -> Bytes:
    """The leaf of each training row."""
    leaf = np.empty(codes.narrow.shape[1], np.uint8)
    kernels(len(leaf)).assign_leaves(codes, tree.records, tree.sides, leaf, 0)
    return leaf


def replayed(F: Floats, codes: Codes, steps: list[tuple[Tree, Floats]]) -> Floats:
    """F after each tree's update in turn. A block of rows goes through them all while it is in the cache."""
    after, compiled = np.empty(len(F)), kernels(len(F))

    def replay(rows: slice) -> None:
        source, block = F[rows], after[rows]
        leaf = np.empty(len(block), np.uint8)
        for tree, update in steps:
            compiled.assign_leaves(codes, tree.records, tree.sides, leaf, rows.start)
            compiled.add_update(source, leaf, update, block)
            source = block

    in_blocks(len(F), replay)
    return after


def sum_by_leaf(leaf: Bytes, values: Floats, leaves: int) -> Floats:
    sums = np.zeros((LANES, leaves))
    kernels(len(leaf)).sum_leaves(leaf, values, sums)
    return np.asarray(sums.sum(axis=0))


def updated(F: Floats, leaf: Bytes, update: Floats) -> Floats:
    """F + update[leaf]."""
    after = np.empty(len(F))
    kernels(len(F)).add_update(F, leaf, update, after)
    return after


def by_row(values: Floats, leaf: Bytes) -> Floats:
    """values[leaf], without numpy's widened copy of every index."""
    spread = np.empty(len(leaf))
    in_blocks(len(leaf), lambda rows: values.take(leaf[rows], out=spread[rows], mode="clip"))
    return spread
