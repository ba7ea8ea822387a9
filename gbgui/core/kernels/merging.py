"""Merging a million rows into a few thousand that give nearly the same loss along a line."""

import numpy as np

from gbgui.core.arrays import Floats, Ints, frozen
from gbgui.core.kernels.caching import cached_kernel

_KINDS = 1 << 15


def merged(y: Floats, score: Floats, w: Floats | None, leaf: Ints, leaves: int) -> tuple[Floats, Ints]:
    """Rows merged if they share a leaf, the sign of y, and y − score to within 3%.

    Gives their y, score and weight as the three rows of an array, and their leaves.
    """
    # Only the start of this is ever touched, so only that takes up memory.
    sums = np.zeros((_KINDS, leaves, 3))
    weights = frozen(np.zeros(0) if w is None else w, np.float64)
    kinds = _add_up(frozen(y, np.float64), frozen(score, np.float64), weights, frozen(leaf, np.uint16), sums)
    kind, leaf = np.nonzero(sums[:kinds, :, 0])
    weight, y_sums, score_sums = sums[kind, leaf].T
    return np.array([y_sums / weight, score_sums / weight, weight]), leaf


@cached_kernel
def _add_up(y: Floats, score: Floats, w: Floats, leaf: Ints, sums: Floats) -> int:
    """Fill `sums`, kind × leaf × (w, wy, w·score), numbering kinds as they are met. Returns how many were."""
    places, kinds = np.full(_KINDS, -1, np.int32), 0
    for i in range(len(y)):
        leading_bits = np.float32(y[i] - score[i]).view(np.uint32) >> 18
        kind = np.uint32(2 * leading_bits + (y[i] > 0))
        if places[kind] < 0:
            places[kind], kinds = kinds, kinds + 1
        place, weight = np.uint32(places[kind]), w[i] if len(w) else 1.0
        sums[place, leaf[i], 0] += weight
        sums[place, leaf[i], 1] += weight * y[i]
        sums[place, leaf[i], 2] += weight * score[i]
    return kinds
