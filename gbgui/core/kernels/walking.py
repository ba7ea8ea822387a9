"""Takes rows down a tree by their raw values. A row costs its depth, however many nodes there are."""

from typing import Any

import numpy as np

from gbgui.core.arrays import Bytes, Floats, Ints
from gbgui.core.kernels.jit import helper
from gbgui.core.kernels.workspace import RIGHT, SEEN, Record, Records

BLOCK = 2048
"""Rows that go down together, so that their values stay in the cache."""

WAY = np.dtype(
    [
        ("left", np.int64),
        ("leaf", np.int64),
        ("feature", np.int64),
        ("bound", np.float64),  # The greatest number that goes left.
        ("zero", np.float64),  # A number up to this size is missing.
        ("first_level", np.int64),  # In `sides`.
        ("levels", np.int64),  # −1 for a number.
        ("missing_left", np.int64),
        ("unseen_left", np.int64),
    ]
)


def walk(
    values: Floats, start: int, ways: Records, sides: Bytes, leaf: Ints, lists: Ints, spans: Ints
) -> None:
    """The leaves of the rows from `start` on, where `values` is feature × row.

    Each node's rows are a span of one of the two `lists`. Its split deals them into that of the other.
    """
    for first in range(0, len(leaf), BLOCK):
        found = leaf[first : first + BLOCK]
        for row in range(len(found)):
            lists[0, row] = row
        spans[0, 0], spans[0, 1], spans[0, 2] = 0, len(found), 0
        for node in range(len(ways)):
            way, low, high, side = ways[node], spans[node, 0], spans[node, 1], spans[node, 2]
            rows, left = lists[side, low:high], way["left"]
            if left == 0:
                number = way["leaf"]
                for place in range(len(rows)):
                    found[rows[place]] = number
                continue
            x = values[way["feature"], start + first :]
            middle = low + _deal(x, way, sides, rows, lists[1 - side, low:high])
            spans[left, 0], spans[left, 1], spans[left, 2] = low, middle, 1 - side
            spans[left + 1, 0], spans[left + 1, 1], spans[left + 1, 2] = middle, high, 1 - side


@helper
def _deal(x: Floats, way: Record, sides: Bytes, rows: Any, dealt: Any) -> int:
    """Those that go left fill `dealt` from the front, and the rest from the back. Gives the first's count."""
    bound, zero, levels, missing_left = way["bound"], way["zero"], way["levels"], way["missing_left"] != 0
    lefts, last = 0, len(rows) - 1
    if levels < 0 and zero < 0:
        # Writing to both ends spares the processor a branch that it could not predict.
        for place in range(len(rows)):
            row = rows[place]
            dealt[np.uint32(lefts)] = dealt[np.uint32(last - place + lefts)] = row
            value = x[row]
            lefts += int((not value > bound) if missing_left else value <= bound)
        return lefts
    first, unseen_left = way["first_level"], way["unseen_left"] != 0
    for place in range(len(rows)):
        row = rows[place]
        dealt[np.uint32(lefts)] = dealt[np.uint32(last - place + lefts)] = row
        value = x[row]
        if levels < 0:
            left = value <= bound if abs(value) > zero else missing_left
        elif 0 <= value < levels:
            side = sides[np.uint32(first + int(value))]
            left = side & RIGHT == 0 if side & SEEN else unseen_left
        else:
            left = unseen_left if value == value else missing_left
        lefts += int(left)
    return lefts
