"""The kernel that grows a tree, best split first."""

from gbgui.core.trees.bin_lists import list_children, list_root, merge_shards
from gbgui.core.trees.histograms import fill_shard, row_list
from gbgui.core.trees.jit import helper
from gbgui.core.trees.layout import (
    DONE,
    JOBS,
    NODES,
    PHASE,
    SETTLING,
    SIDES,
    SPLITTING,
    STARTING,
    Codes,
    Limits,
    Sample,
    Workspace,
)
from gbgui.core.trees.settling import number_leaves, settle_means, settle_shard
from gbgui.core.trees.splitting import find_split, make_split, start_node, to_beat


def grow(
    codes: Codes, work: Workspace, limits: Limits, sample: Sample, first: int, stop: int, rounds: int
) -> bool:
    """Pass over shards `first` to `stop` and act on their sums, up to `rounds` times. True if unfinished.

    One call with every shard grows a whole tree. Threads instead pass over their own shards with no
    rounds, and then one of them does a round with no shards. One entry point keeps the compile short.
    """
    counters = work.counters
    if counters[PHASE] == STARTING:
        start_node(work.nodes[0], -1, 0, 0.0, 0.0, sample.rows)
        counters[PHASE], counters[NODES], counters[SIDES], counters[JOBS], work.jobs[0] = (
            SPLITTING,
            1,
            0,
            1,
            0,
        )
    for _ in range(max(rounds, 1)):
        for shard in range(first, stop):
            if counters[PHASE] == SPLITTING:
                fill_shard(codes, work, sample, shard)
            else:
                settle_shard(codes, work, sample, shard)
        if rounds == 0:
            break
        if counters[PHASE] == SETTLING:
            settle_means(work, limits.noise)
            counters[PHASE] = DONE
            return False
        _examine_new_nodes(codes, work, limits, sample)
        _split_best_leaves(codes, work, limits)
        if counters[JOBS] == 0:
            number_leaves(work.nodes[: counters[NODES]])
            counters[PHASE] = SETTLING
    return True


@helper
def _examine_new_nodes(codes: Codes, work: Workspace, limits: Limits, sample: Sample) -> None:
    for job in range(work.counters[JOBS]):
        merge_shards(work, job)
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
                find_split(codes, work, limits, index)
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
