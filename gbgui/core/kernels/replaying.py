"""Kernels between rows and leaves: find each row's bin and leaf, sum by leaf, and add a leaf's update."""

from typing import Any

import numpy as np

from gbgui.core.arrays import Bytes, Floats
from gbgui.core.kernels.jit import helper
from gbgui.core.kernels.workspace import LANES, NARROW, RIGHT, Codes, Record, Records


def encode(values: Floats, highs: Floats, codes: Bytes) -> None:
    """1 + the number of `highs` below each value, or 0 if it is missing. `highs` has NARROW entries."""
    for i in range(len(values)):
        value, below = values[i], np.uint64(0)
        for half in (128, 64, 32, 16, 8, 4, 2, 1):
            below += np.uint64(half * (highs[below + np.uint64(half - 1)] < value))
        codes[i] = below + np.uint64(value == value)


@helper
def assign_leaves(codes: Codes, nodes: Records, sides: Bytes, leaf: Bytes, start: int) -> None:
    """For the rows from `start` on. Each waits at the first leaf under its node until it is moved right."""
    for i in range(len(leaf)):
        leaf[i] = 0
    for node in nodes:
        if node["left"]:
            column, to = codes.columns[node["feature"]], nodes[node["left"] + 1]["first_leaf"]
            if column["bins"] > NARROW:
                _move_right(codes.wide[column["slot"], start:], node, sides, leaf, to)
            elif column["is_category"] and column["bins"] <= 32:
                _move_levels_right(codes.narrow[column["slot"], start:], node, sides, leaf, to)
            else:
                _move_right(codes.narrow[column["slot"], start:], node, sides, leaf, to)


@helper
def _move_right(column: Any, node: Record, all_sides: Bytes, leaf: Bytes, to: int) -> None:
    """Every operand is as narrow as the codes, so that the compiler can take 32 rows at a time."""
    here, there = np.uint8(node["first_leaf"]), np.uint8(to)
    if node["sides"] >= 0:
        sides = all_sides[node["sides"] :]
        for i in range(len(leaf)):
            leaf[i] += np.uint8(there - here) * np.uint8((leaf[i] == here) & (sides[column[i]] & RIGHT))
    else:
        cut, missing_right = column.dtype.type(node["cut"]), node["missing_left"] == 0
        for i in range(len(leaf)):
            right = (column[i] > cut) | ((column[i] == 0) & missing_right)
            leaf[i] = there if (leaf[i] == here) & right else leaf[i]


@helper
def _move_levels_right(column: Bytes, node: Record, all_sides: Bytes, leaf: Bytes, to: int) -> None:
    """A few levels' sides fit in the bits of one word, which can also be read for many rows at a time."""
    here, there, word = np.uint8(node["first_leaf"]), np.uint8(to), 0
    sides = all_sides[node["sides"] :][:32]
    for code in range(len(sides)):
        word |= int(sides[code] & RIGHT) << code
    bits = np.uint32(word)
    for i in range(len(leaf)):
        right = np.uint32(np.uint32(1) << np.uint32(column[i] & 31)) & bits != 0
        leaf[i] = there if (leaf[i] == here) & right else leaf[i]


@helper
def sum_leaves(leaf: Bytes, values: Floats, sums: Floats) -> None:
    """Add to `sums`, which is lane × leaf."""
    whole = len(leaf) - len(leaf) % LANES
    for i in range(whole // LANES):
        for lane in range(LANES):
            sums[lane, leaf[LANES * i + lane]] += values[LANES * i + lane]
    for i in range(whole, len(leaf)):
        sums[0, leaf[i]] += values[i]


def add_update(F: Floats, leaf: Bytes, update: Floats, after: Floats) -> None:
    for i in range(len(F)):
        after[i] = F[i] + update[leaf[i]]


def largest_sum(a: Floats, b: Floats) -> float:
    """The greatest |a| + |b|. In numpy this is a tenth of the time of a small stage."""
    largest = 0.0
    for i in range(len(a)):
        largest = max(largest, abs(a[i]) + abs(b[i]))
    return largest
