"""Arithmetic between rows and their leaves."""

import numpy as np

from gbgui.core.arrays import Bytes, Floats


def sum_by_leaf(leaf: Bytes, values: Floats, leaves: int) -> Floats:
    return np.bincount(leaf, values, leaves).astype(float)
