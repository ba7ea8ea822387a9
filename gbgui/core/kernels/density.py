"""Counting a million points into a grid of screen cells."""

import numpy as np

from gbgui.core.arrays import Bools, Bytes, Floats, Ints, frozen
from gbgui.core.kernels.caching import cached_kernel
from gbgui.core.threads import in_blocks

_BLOCK_POINTS = 500_000


def count_points(
    x: Floats, y: Floats, group: Ints, chosen: Bools, lines: Floats, shape: tuple[int, int]
) -> tuple[Ints, Bytes]:
    """How many of the chosen points each cell has, and the group of the last point in it.

    A point of group k is in column `lines[0, k, 0] + lines[0, k, 1]·x`, and in the row that `lines[1]` gives,
    so a caller can spread or shift the groups without a pass of its own. An empty `group` means one group,
    and an empty `chosen` every point.
    """
    points = frozen(x, np.float64), frozen(y, np.float64), frozen(group, np.uint8), frozen(chosen, bool)

    def count(block: slice) -> tuple[Ints, Bytes]:
        cells = np.zeros(shape, np.int32), np.zeros(shape, np.uint8)
        _count(*(each[block] for each in points), frozen(lines, np.float64), *cells)
        return cells

    (counts, groups), *others = in_blocks(len(x), count, _BLOCK_POINTS)
    for more, their_groups in others:
        counts += more
        np.copyto(groups, their_groups, where=more > 0)
    return counts, groups


@cached_kernel
def _count(
    x: Floats, y: Floats, group: Ints, chosen: Bools, lines: Floats, counts: Ints, groups: Bytes
) -> None:
    height, width = counts.shape
    grouped, sifted = len(group) > 0, len(chosen) > 0
    for i in range(len(x)):
        k = np.uint32(group[i] if grouped else 0)
        column = lines[0, k, 0] + lines[0, k, 1] * x[i]
        row = lines[1, k, 0] + lines[1, k, 1] * y[i]
        if 0 <= column < width and 0 <= row < height:
            cell = np.uint32(row), np.uint32(column)
            counts[cell] += chosen[i] if sifted else True
            groups[cell] = k
