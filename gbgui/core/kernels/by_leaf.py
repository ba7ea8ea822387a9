"""Arithmetic between rows and their leaves. Leaves in bytes, as our own trees have them, go quickest."""

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.kernels.warm_up import kernels
from gbgui.core.kernels.workspace import LANES
from gbgui.core.threads import in_blocks


def sum_by_leaf(leaf: Ints, values: Floats, leaves: int) -> Floats:
    if leaf.itemsize > 1:
        return np.bincount(leaf, values, leaves).astype(float)
    sums = np.zeros((LANES, leaves))
    kernels(len(leaf)).sum_leaves(leaf, values, sums)
    return np.asarray(sums.sum(axis=0))


def add_update(F: Floats, leaf: Ints, update: Floats, after: Floats) -> None:
    """after = F + update[leaf]."""
    if leaf.itemsize > 1:
        np.add(F, update[leaf], out=after)
    else:
        kernels(len(F)).add_update(F, leaf, update, after)


def by_row(values: Floats, leaf: Ints) -> Floats:
    """values[leaf], without numpy's widened copy of every index."""
    spread = np.empty(len(leaf))
    in_blocks(len(leaf), lambda rows: values.take(leaf[rows], out=spread[rows], mode="clip"))
    return spread
