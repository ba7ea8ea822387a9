"""Kernels that finish a tree: number its leaves, put each row in one, and sum g there afresh.

The sums that chose the splits come from subtractions, which can lose a small leaf's mean altogether.
"""

from gbgui.core.kernels.jit import helper
from gbgui.core.kernels.replaying import assign_leaves, sum_leaves
from gbgui.core.kernels.workspace import LANES, NODES, Codes, Records, Sample, Workspace


@helper
def number_leaves(nodes: Records) -> None:
    for node in nodes[::-1]:
        node["first_leaf"], node["leaves"] = 0, 1
        if node["left"]:
            node["leaves"] = nodes[node["left"]]["leaves"] + nodes[node["left"] + 1]["leaves"]
    for node in nodes:
        if node["left"]:
            left, right = nodes[node["left"]], nodes[node["left"] + 1]
            left["first_leaf"], right["first_leaf"] = node["first_leaf"], node["first_leaf"] + left["leaves"]


@helper
def settle_shard(codes: Codes, work: Workspace, sample: Sample, shard: int) -> None:
    start, stop = work.edges[shard], work.edges[shard + 1]
    leaf = work.leaf[start:stop]
    assign_leaves(codes, work.nodes[: work.counters[NODES]], work.sides, leaf, start)
    for plane in range(work.leaf_sums.shape[1]):
        values, sums = sample.w if plane else sample.wg, work.leaf_sums[shard, plane]
        if sample.everything:
            sum_leaves(leaf, values[start:stop], sums)
        else:
            rows = work.rows[0, work.spans[shard, 0, 0] : work.spans[shard, 0, 1]]
            for i in range(len(rows)):
                sums[i % LANES, work.leaf[rows[i]]] += values[rows[i]]


@helper
def settle_means(work: Workspace, noise: float) -> None:
    nodes, sums = work.nodes, work.leaf_sums
    for node in nodes[: work.counters[NODES]][::-1]:
        leaf, total, weight = node["first_leaf"], 0.0, 0.0
        if node["left"]:
            left, right = nodes[node["left"]], nodes[node["left"] + 1]
            total, weight = left["sum"] + right["sum"], left["weight"] + right["weight"]
        else:
            for shard in range(len(sums)):
                for lane in range(LANES):
                    total += sums[shard, 0, lane, leaf]
                    weight += sums[shard, -1, lane, leaf]
                    sums[shard, 0, lane, leaf] = sums[shard, -1, lane, leaf] = 0.0
            if sums.shape[1] == 1:
                weight = float(node["rows"])
        node["sum"], node["weight"] = total, weight
        node["mean"] = 0.0 if abs(total / weight) <= noise else total / weight
        if not node["left"]:
            work.leaves[0, leaf], work.leaves[1, leaf] = node["mean"], weight
