"""Counting a million points into a grid of screen cells."""

import numpy as np
from numba import njit

from gbgui.core.arrays import Floats, Ints


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def count_points(
    x: Floats, y: Floats, group: Ints, x_lines: Floats, y_lines: Floats, counts: Ints, groups: Ints
) -> None:
    """Add each point to its cell of `counts`, and note its group there.

    A point of group k is in column `x_lines[k, 0] + x_lines[k, 1]·x`, and likewise for its row, so that
    a caller can spread or shift the groups without a pass of its own. An empty `group` means one group.
    """
    height, width = counts.shape
    grouped = len(group) > 0
    for i in range(len(x)):
        k = np.uint32(group[i] if grouped else 0)
        column = x_lines[k, 0] + x_lines[k, 1] * x[i]
        row = y_lines[k, 0] + y_lines[k, 1] * y[i]
        if 0 <= column < width and 0 <= row < height:
            cell = np.uint32(row), np.uint32(column)
            counts[cell] += 1
            groups[cell] = k
