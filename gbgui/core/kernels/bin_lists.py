"""Kernels that turn dense histograms into each node's list of occupied bins.

Only the child with fewer rows is summed. Its sibling is the parent less that child, and takes over the
parent's list. Work and memory therefore follow the smaller of a node's rows and a feature's bins, which
lets one algorithm serve both exact and binned splits.

A histogram holds (sum, count) pairs. With weights a second plane holds (weight, count) pairs, so a bin's
weight is in the last plane either way: in lane 0 if there are two planes, and in lane 1 if there is one.
"""

import numpy as np

from gbgui.core.kernels.jit import helper
from gbgui.core.kernels.workspace import ENTRIES, Codes, Workspace


@helper
def list_root(codes: Codes, work: Workspace) -> None:
    top, lane = np.uint64(0), work.dense.shape[1] & 1
    for feature in range(len(codes.columns)):
        start = 2 * codes.columns[feature]["first_bin"]
        sums, weights = work.dense[0, 0, start:], work.dense[0, -1, start:]
        work.lists[0, feature, 0] = top
        for code in range(codes.columns[feature]["bins"]):
            entry = work.entries[top]
            entry["bin"], entry["sum"], entry["rows"] = code, sums[2 * code], sums[2 * code + 1]
            entry["weight"] = weights[2 * code + lane]
            top += np.uint64(sums[2 * code + 1] > 0)
            sums[2 * code] = sums[2 * code + 1] = weights[2 * code + lane] = 0.0
        work.lists[0, feature, 1] = top
    work.counters[ENTRIES] = top


@helper
def list_children(codes: Codes, work: Workspace, job: int, light: int, heavy: int) -> None:
    """One walk along the parent's list writes both children's, and leaves the histogram clear."""
    entries, lists, parent = work.entries, work.lists, work.nodes[light]["parent"]
    top, lane = np.uint64(work.counters[ENTRIES]), work.dense.shape[1] & 1
    for feature in range(len(codes.columns)):
        start = 2 * codes.columns[feature]["first_bin"]
        sums, weights = work.dense[job, 0, start:], work.dense[job, -1, start:]
        kept = np.uint64(lists[parent, feature, 0])
        lists[light, feature, 0], lists[heavy, feature, 0] = top, kept
        for old in entries[kept : lists[parent, feature, 1]]:
            code = old["bin"]
            place = 2 * int(code)
            total, rows, weight = sums[place], int(sums[place + 1]), weights[place + lane]
            sums[place] = sums[place + 1] = weights[place + lane] = 0.0
            # Both entries are always written, and an empty one is then overwritten.
            new = entries[top]
            new["sum"], new["weight"], new["bin"], new["rows"] = total, weight, code, rows
            top += np.uint64(rows > 0)
            total, weight, rows = old["sum"] - total, old["weight"] - weight, old["rows"] - rows
            new = entries[kept]
            new["sum"], new["weight"], new["bin"], new["rows"] = total, weight, code, rows
            kept += np.uint64(rows > 0)
        lists[light, feature, 1], lists[heavy, feature, 1] = top, kept
    work.counters[ENTRIES] = top
