"""Kernels that pass over the rows of one shard: share them between two children, and sum them by bin."""

from typing import Any

import numpy as np

from gbgui.core.arrays import Bytes, Floats
from gbgui.core.kernels.jit import add_pair, give_way, helper, observe, prefetch, publish
from gbgui.core.kernels.workspace import JOBS, NARROW, RIGHT, Codes, Indices, Record, Sample, Workspace

_SPARSE = 10
"""A node with less than one row in this many reads its codes by row."""

_BLOCK = 8192
"""The values of this many scattered rows stay in the cache from one pass to the next."""

_LOOK_AHEAD = 32


@helper
def row_list(depth: int) -> int:
    """Which of Workspace.rows holds the nodes of this depth. Children never overwrite their parent."""
    return 2 - depth % 2 if depth else 0


@helper
def fill_shard(codes: Codes, work: Workspace, sample: Sample, shard: int) -> None:
    """Add this shard's part to the histogram of each waiting node."""
    spans = work.spans[shard]
    for job in range(work.counters[JOBS]):
        node = work.jobs[job]
        if node > 0:
            _partition(codes, work, shard, work.nodes[node]["parent"])
        rows = work.rows[row_list(work.nodes[node]["depth"]), spans[node, 0] : spans[node, 1]]
        sparse = work.nodes[node]["rows"] * _SPARSE < len(work.leaf)
        for plane in range(work.dense.shape[1]):
            values = sample.w if plane else sample.wg
            histogram = work.parts[shard - 1, plane] if shard else work.dense[job, plane]
            if node == 0 and sample.everything:
                _sum_by_column(
                    codes.narrow, range(np.uint64(spans[0, 0]), np.uint64(spans[0, 1])), values, histogram
                )
            elif sparse:
                _sum_by_row(codes.by_row, rows, values, histogram)
            else:
                for start in range(0, len(rows), _BLOCK):
                    _sum_by_column(codes.narrow, rows[start : start + _BLOCK], values, histogram)
            for column in codes.columns:
                if column["bins"] > NARROW:
                    wide, place = codes.wide[column["slot"]], column["first_bin"]
                    for row in rows:
                        add_pair(histogram, place, wide[row], values[row])
        _merge(work, job, shard)


@helper
def _merge(work: Workspace, job: int, shard: int) -> None:
    """Add a shard's part while it is in the cache, and clear it. Shards take turns, so sums round alike."""
    while observe(work.merged, job) < shard:
        give_way()
    for plane in range(work.dense.shape[1] if shard else 0):
        whole, part = work.dense[job, plane], work.parts[shard - 1, plane]
        for i in range(len(part)):
            whole[i] += part[i]
            part[i] = 0.0
    publish(work.merged, job, (shard + 1) % len(work.spans))


@helper
def _sum_by_column(narrow: Bytes, rows: Indices | range, values: Floats, histogram: Floats) -> None:
    """Up to five columns a pass share the reading of each value, and their bins fit in the fastest cache."""
    passes = (len(narrow) + 4) // 5
    for each in range(passes):
        slot, last = each * len(narrow) // passes, (each + 1) * len(narrow) // passes - 1
        a, b, c = narrow[slot], narrow[min(slot + 1, last)], narrow[min(slot + 2, last)]
        d, e = narrow[min(slot + 3, last)], narrow[last]
        place, others = slot * NARROW, last - slot
        for row in rows:
            value = values[row]
            add_pair(histogram, place, a[row], value)
            if others >= 1:
                add_pair(histogram, place + NARROW, b[row], value)
            if others >= 2:
                add_pair(histogram, place + 2 * NARROW, c[row], value)
            if others >= 3:
                add_pair(histogram, place + 3 * NARROW, d[row], value)
            if others >= 4:
                add_pair(histogram, place + 4 * NARROW, e[row], value)


@helper
def _sum_by_row(by_row: Bytes, rows: Indices, values: Floats, histogram: Floats) -> None:
    for i in range(len(rows)):
        soon = rows[min(i + _LOOK_AHEAD, len(rows) - 1)]
        prefetch(by_row, soon)
        prefetch(by_row, soon + 1)  # A row may end in the next cache line.
        prefetch(values, soon)
        row = rows[i]
        value = values[row]
        for slot in range(by_row.shape[1]):
            add_pair(histogram, slot * NARROW, by_row[row, slot], value)


@helper
def _partition(codes: Codes, work: Workspace, shard: int, parent: int) -> None:
    node = work.nodes[parent]
    column = codes.columns[node["feature"]]
    spans = work.spans[shard]
    start, stop = spans[parent, 0], spans[parent, 1]
    rows = work.rows[row_list(node["depth"]), start:stop]
    shared = work.rows[row_list(node["depth"] + 1), start:stop]
    if column["bins"] > NARROW:
        middle = start + _share_out(codes.wide[column["slot"]], node, work.sides, rows, shared)
    else:
        middle = start + _share_out(codes.narrow[column["slot"]], node, work.sides, rows, shared)
    left = node["left"]
    spans[left, 0], spans[left, 1] = start, middle
    spans[left + 1, 0], spans[left + 1, 1] = middle, stop


@helper
def _share_out(column: Any, node: Record, all_sides: Bytes, rows: Indices, shared: Indices) -> int:
    """Copy the rows that go left to the front and the rest to the back, and count the first.

    No branch depends on a row. The counters are unsigned, or each use would be tested for a negative index.
    """
    is_category, cut, missing_right = node["sides"] >= 0, node["cut"], node["missing_left"] == 0
    sides = all_sides[max(node["sides"], 0) :]
    front, back = np.uint64(0), np.uint64(max(len(rows) - 1, 0))
    for row in rows:
        code = column[row]
        right = np.uint64(
            sides[code] & RIGHT if is_category else (code > cut) | ((code == 0) & missing_right)
        )
        shared[front] = shared[back] = row
        front += np.uint64(1) - right
        back -= right
    return len(rows[:front])
