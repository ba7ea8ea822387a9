"""The records and arrays that the kernels share. Kernels allocate nothing, so all of their memory is here."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gbgui.core.arrays import Bytes, Floats

Records = NDArray[Any]
Record = Any
Indices = NDArray[np.uint32]

NARROW = 256
"""A feature with at most this many bins, counting bin 0 for missing values, is coded in bytes."""

LANES = 4
"""Sums by leaf are kept this many times over, or each addition would wait for the one before."""

TIE = 1e-11
"""Gains this close, relative to their size, are equal."""

COLUMN = np.dtype(
    [
        ("bins", "i8"),
        ("is_category", "i8"),
        ("levels", "i8"),  # of a category, those that occur
        ("slot", "i8"),  # its row of `narrow` or of `wide`
        ("first_bin", "i8"),  # its place in `low`, `high` and a dense histogram
    ]
)

ENTRY = np.dtype([("sum", "f8"), ("weight", "f8"), ("bin", "u4"), ("rows", "i4")])
"""An occupied bin of one node."""

NODE = np.dtype(
    [
        ("sum", "f8"),
        ("weight", "f8"),
        ("mean", "f8"),
        ("gain", "f8"),  # of its best split, or −1 when it has none
        ("threshold", "f8"),
        ("rows", "i4"),
        ("parent", "i4"),
        ("depth", "i4"),
        ("left", "i4"),  # 0 in a leaf; the right child comes next
        ("feature", "i4"),
        ("cut", "i4"),  # the last bin that goes left, or for a category how many levels do
        ("sides", "i4"),  # where a category's sides start, or −1 for a number
        ("first_leaf", "i4"),
        ("leaves", "i4"),
        ("missing_left", "u1"),
        ("saw_missing", "u1"),
        ("unseen_left", "u1"),
    ],
    align=True,
)

# The side of each bin of a category split is a sum of these.
RIGHT = 1
SEEN = 2


class Codes(NamedTuple):
    """The bin of every training row, for every feature."""

    columns: Records
    narrow: Bytes  # feature × row
    by_row: Bytes  # the same, row × feature, for nodes whose rows lie far apart
    wide: Indices
    low: Floats  # the least and greatest training value in each bin
    high: Floats


class Limits(NamedTuple):
    depth: int
    leaves: int
    min_leaf: int
    batch: int  # how many nodes may be split at once
    few_levels: int  # a category with more must beat chance
    l2: float  # λ
    min_cover: float
    least_gain: float  # a split must gain more; negative if any will do
    noise: float  # differences in g up to this are rounding error


class Sample(NamedTuple):
    """What a tree is fitted to. `w` is not read unless the workspace is weighted."""

    g: Floats
    wg: Floats
    w: Floats
    rows: int  # how many were drawn
    everything: bool  # if not, Workspace.rows lists them


class Sorting(NamedTuple):
    """Room to sort a category's entries by their means."""

    entries: Records
    means: Floats
    order: Indices


class Workspace(NamedTuple):
    """Rows are cut into shards that threads can work on apart. Each node has a span of `rows` in each."""

    nodes: Records
    sides: Bytes
    counters: NDArray[np.int64]
    jobs: NDArray[np.int64]  # the nodes whose histograms are wanted next
    rows: Indices  # the root's, then those of nodes at odd depths and at even ones
    edges: NDArray[np.int64]  # of the shards, among all training rows
    spans: NDArray[np.int64]  # shard × node × (start, stop)
    dense: Floats  # job × plane × (bin, lane)
    parts: Floats  # the same for each shard but the first, which sums straight into `dense`
    merged: NDArray[np.int64]  # for each job, how many shards have added their part
    entries: Records
    lists: NDArray[np.int64]  # node × feature × (start, stop) in `entries`
    sorting: Sorting
    leaf: Bytes  # of every training row
    leaf_sums: Floats  # shard × (wg, w) × lane × leaf
    leaves: Floats  # (mean, weight) × leaf


# Places in Workspace.counters.
NODES, JOBS, ENTRIES, SIDES = range(4)

# Places in the counters by which threads share one tree: the shards of this round that are yet to be taken,
# those that are finished, and whether the tree is whole.
UNTAKEN, FINISHED, WHOLE = range(3)


def empty_codes() -> Codes:
    narrow, bounds = np.empty((0, 0), np.uint8), np.empty(0)
    return Codes(np.empty(0, COLUMN), narrow, narrow, np.empty((0, 0), np.uint32), bounds, bounds)


def new_workspace(codes: Codes, limits: Limits, shards: int, weighted: bool) -> Workspace:
    rows, nodes, bins = codes.narrow.shape[1], 2 * limits.leaves - 1, codes.columns["bins"]
    levels = int(bins[codes.columns["is_category"] == 1].max(initial=0))
    # A new list is for the smaller child, so a row is in at most log₂(leaves) of them, half the time.
    lists = min(limits.leaves - 1, 1 << min(limits.depth - 1, 8))
    entries = np.minimum(bins * max(lists, 1), bins + (rows * (lists - 1).bit_length() + 1) // 2).sum() + 1
    return Workspace(
        nodes=np.zeros(nodes, NODE),
        sides=np.zeros(levels * (limits.leaves - 1), np.uint8),
        counters=np.zeros(4, np.int64),
        jobs=np.zeros(limits.batch, np.int64),
        rows=np.tile(np.arange(rows, dtype=np.uint32), (3, 1)),
        edges=np.arange(shards + 1, dtype=np.int64) * rows // shards,
        spans=np.zeros((shards, nodes, 2), np.int64),
        dense=np.zeros((limits.batch, 1 + weighted, 2 * len(codes.low))),
        parts=np.zeros((shards - 1, 1 + weighted, 2 * len(codes.low))),
        merged=np.zeros(limits.batch, np.int64),
        entries=np.zeros(entries, ENTRY),
        lists=np.zeros((nodes, len(bins), 2), np.int64),
        sorting=Sorting(np.zeros(levels, ENTRY), np.zeros(levels), np.zeros((2, levels), np.uint32)),
        leaf=np.zeros(rows, np.uint8),
        leaf_sums=np.zeros((shards, 1 + weighted, LANES, limits.leaves + 8)),  # apart, for threads' sake
        leaves=np.zeros((2, limits.leaves)),
    )
