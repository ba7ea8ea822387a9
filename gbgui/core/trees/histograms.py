"""Kernels that pass over the rows of one shard: share them between two children, and sum them by bin."""

from typing import Any

from gbgui.core.arrays import Bytes, Floats
from gbgui.core.trees.jit import add_pair, helper, prefetch
from gbgui.core.trees.layout import JOBS, NARROW, RIGHT, Codes, Indices, Record, Sample, Workspace

_SPARSE = 5
"""A node with less than one row in this many reads its codes by row."""

_LOOK_AHEAD = 12


@helper
def fill_shard(codes: Codes, work: Workspace, sample: Sample, shard: int) -> None:
    """Make this shard's part of the histogram of each waiting node."""
    spans = work.spans[shard]
    for job in range(work.counters[JOBS]):
        node = work.jobs[job]
        if node > 0:
            _partition(codes, work, shard, work.nodes[node]["parent"])
        elif sample.everything:
            for row in range(spans[0, 0], spans[0, 1]):
                work.rows[row] = row
        rows = work.rows[spans[node, 0] : spans[node, 1]]
        sparse = work.nodes[node]["rows"] * _SPARSE < len(work.rows)
        for plane in range(work.dense.shape[2]):
            values = sample.w if plane else sample.wg
            histogram = work.dense[shard, job, plane]
            if sparse:
                _sum_by_row(codes.by_row, rows, values, histogram)
            else:
                _sum_by_column(codes.narrow, rows, values, histogram)
            for column in codes.columns:
                if column["bins"] > NARROW:
                    wide, place = codes.wide[column["slot"]], column["first_bin"]
                    for row in rows:
                        add_pair(histogram, place, wide[row], values[row])


@helper
def _sum_by_column(narrow: Bytes, rows: Indices, values: Floats, histogram: Floats) -> None:
    """Four columns a pass share the reading of each value, and their bins fit in the fastest cache."""
    whole = len(narrow) - len(narrow) % 4
    for slot in range(0, whole, 4):
        a, b, c, d = narrow[slot], narrow[slot + 1], narrow[slot + 2], narrow[slot + 3]
        place = slot * NARROW
        for row in rows:
            value = values[row]
            add_pair(histogram, place, a[row], value)
            add_pair(histogram, place + NARROW, b[row], value)
            add_pair(histogram, place + 2 * NARROW, c[row], value)
            add_pair(histogram, place + 3 * NARROW, d[row], value)
    for slot in range(whole, len(narrow)):
        a = narrow[slot]
        for row in rows:
            add_pair(histogram, slot * NARROW, a[row], values[row])


@helper
def _sum_by_row(by_row: Bytes, rows: Indices, values: Floats, histogram: Floats) -> None:
    for i in range(len(rows)):
        soon = rows[min(i + _LOOK_AHEAD, len(rows) - 1)]
        prefetch(by_row, soon)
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
    rows, spare = work.rows[start:stop], work.spare[start:stop]
    if column["bins"] > NARROW:
        middle = start + _share_out(codes.wide[column["slot"]], node, work.sides, rows, spare)
    else:
        middle = start + _share_out(codes.narrow[column["slot"]], node, work.sides, rows, spare)
    left = node["left"]
    spans[left, 0], spans[left, 1] = start, middle
    spans[left + 1, 0], spans[left + 1, 1] = middle, stop


@helper
def _share_out(column: Any, node: Record, all_sides: Bytes, rows: Indices, spare: Indices) -> int:
    """Move the rows that go left to the front, in order, and count them. No branch depends on a row."""
    is_category, cut, missing_right = node["sides"] >= 0, node["cut"], node["missing_left"] == 0
    sides = all_sides[max(node["sides"], 0) :]
    lefts = rights = 0
    for row in rows:
        code = column[row]
        right = (sides[code] & RIGHT) != 0 if is_category else (code > cut) | ((code == 0) & missing_right)
        rows[lefts] = spare[rights] = row
        lefts += 1 - int(right)
        rights += int(right)
    behind = rows[lefts:]
    for i in range(rights):
        behind[i] = spare[i]
    return lefts
