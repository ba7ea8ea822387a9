"""The kernel that grows a tree, best split first."""

from gbgui.core.arrays import Ints
from gbgui.core.kernels.bin_lists import list_children, list_root
from gbgui.core.kernels.histograms import fill_shard, row_list
from gbgui.core.kernels.jit import fetch_add, give_way, helper, observe, publish
from gbgui.core.kernels.leaf_values import number_leaves, settle_means, settle_shard
from gbgui.core.kernels.splitting import find_split, make_split, start_node, to_beat
from gbgui.core.kernels.workspace import (
    FINISHED,
    JOBS,
    NODES,
    SIDES,
    UNTAKEN,
    WHOLE,
    Codes,
    Limits,
    Sample,
    Workspace,
)

_PATIENCE = 4_000_000
"""How many times an idle thread looks for work before it leaves the tree to others: a few milliseconds."""

_COURTESY = 20_000


def grow(codes: Codes, work: Workspace, limits: Limits, sample: Sample, turns: Ints, leads: bool) -> None:
    """Grow one tree. One thread leads, and any number of others may call this meanwhile to help.

    Each round is a pass over the shards, which all threads share, after which the leader acts on the sums.
    Waking a sleeping thread takes as long as a round does, so threads wait here by looking.
    """
    counters, shards = work.counters, len(work.spans)
    if leads:
        start_node(work.nodes[0], -1, 0, 0.0, 0.0, sample.rows)
        counters[NODES], counters[SIDES], counters[JOBS], work.jobs[0] = 1, 0, 1, 0
        _start_round(turns, shards)
    idle = 0
    while not observe(turns, WHOLE) and (leads or idle < _PATIENCE):
        idle += 1
        # In ascending order, since a shard may wait for the one before it.
        shard = shards - fetch_add(turns, UNTAKEN, -1) if observe(turns, UNTAKEN) > 0 else shards
        if shard < shards:
            if counters[JOBS]:
                fill_shard(codes, work, sample, shard)
            else:
                settle_shard(codes, work, sample, shard)
            fetch_add(turns, FINISHED, 1)
            idle = 0
        elif leads and observe(turns, FINISHED) == shards:
            if counters[JOBS]:
                _examine_new_nodes(codes, work, limits, sample)
                _split_best_leaves(codes, work, limits)
                if counters[JOBS] == 0:
                    number_leaves(work.nodes[: counters[NODES]])
                _start_round(turns, shards)
            else:
                settle_means(work, limits.noise)
                publish(turns, WHOLE, 1)
        elif idle % _COURTESY == 0:
            give_way()


@helper
def _start_round(turns: Ints, shards: int) -> None:
    publish(turns, FINISHED, 0)
    publish(turns, UNTAKEN, shards)


@helper
def _examine_new_nodes(codes: Codes, work: Workspace, limits: Limits, sample: Sample) -> None:
    for job in range(work.counters[JOBS]):
        node = work.jobs[job]
        if node == 0:
            list_root(codes, work)
            first, stop = 0, min(1, len(codes.columns))
            for entry in work.entries[: work.lists[0, 0, 1] if stop else 0]:
                work.nodes[0]["sum"] += entry["sum"]
                work.nodes[0]["weight"] += entry["weight"]
        else:
            first = work.nodes[work.nodes[node]["parent"]]["left"]
            stop = first + 2
            list_children(codes, work, job, node, 2 * first + 1 - node)
        for index in range(first, stop):
            if work.nodes[index]["rows"] >= 2 * limits.min_leaf and _varies(work, sample, limits, index):
                find_split(codes, work, limits, sample, index)
    work.counters[JOBS] = 0


@helper
def _varies(work: Workspace, sample: Sample, limits: Limits, index: int) -> bool:
    """Whether g differs between the node's rows. This seldom has to read more than two of them."""
    least, greatest, rows = 1e308, -1e308, work.rows[row_list(work.nodes[index]["depth"])]
    for shard in range(len(work.spans)):
        for row in rows[work.spans[shard, index, 0] : work.spans[shard, index, 1]]:
            least, greatest = min(least, sample.g[row]), max(greatest, sample.g[row])
            if greatest - least > limits.noise:
                return True
    return False


@helper
def _split_best_leaves(codes: Codes, work: Workspace, limits: Limits) -> None:
    """Split until a batch of children is waiting to be examined, or the tree is whole."""
    nodes, counters = work.nodes, work.counters
    most = 2 * limits.leaves - 1
    rounding = nodes[0]["weight"] * limits.noise * limits.noise
    while counters[JOBS] < limits.batch and counters[NODES] < most:
        best, bar = -1, -0.5
        for index in range(counters[NODES]):
            if nodes[index]["left"] == 0 and nodes[index]["gain"] > bar:
                best, bar = index, to_beat(nodes[index]["gain"], rounding)
        if best < 0:
            break
        left = counters[NODES]
        make_split(codes, work, best, left, limits.noise)
        counters[NODES] += 2
        larger = max(nodes[left]["rows"], nodes[left + 1]["rows"])
        if nodes[left]["depth"] < limits.depth and counters[NODES] < most and larger >= 2 * limits.min_leaf:
            work.jobs[counters[JOBS]] = left + 1 if nodes[left]["rows"] == larger else left
            counters[JOBS] += 1
