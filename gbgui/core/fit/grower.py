"""Grows one tree after another on the same codes, reusing the memory."""

from bisect import bisect
from typing import Any, NamedTuple

import numpy as np

from gbgui.core.arrays import Bytes, Floats, Ints, weighted
from gbgui.core.fit.problem import Feature
from gbgui.core.fit.recipe import MAX_LEAVES, TreeShape
from gbgui.core.kernels.warm_up import kernels, unchecked
from gbgui.core.kernels.workspace import NODE, NODES, SIDES, Codes, Limits, Records, Sample, new_workspace
from gbgui.core.model.tree import FeatureName, Tree
from gbgui.core.threads import pool, thread_count

_SHARD_ROWS = (32_768, 200_000, 500_000)
"""The number of shards doubles at each of these sizes."""

_BATCH_BYTES = 4 << 20

_LEAST_GAIN = 1e-6
"""What a split must gain under the second-order rule, as in XGBoost."""


def _field(name: str) -> Any:
    """Read on demand: to make every view at once takes a tenth of the time of a small stage."""
    return property(lambda tree: tree.records[name])


class GrownTree(Tree):
    """One of our own. The kernel's `records` place each split among the bins, which is quicker to replay.

    `noise` is the rounding error in the g that it was grown on. Under the second-order rule `sums` and
    `cover` are each node's G and H, and if splits were pruned, `unpruned` is the tree as it grew, in which
    `unpruned_nodes` finds each of these nodes.
    """

    left, feature, threshold, gain = _field("left"), _field("feature"), _field("threshold"), _field("gain")
    first_side, rows, cover = _field("sides"), _field("rows"), _field("weight")
    missing_left, saw_missing = _field("missing_left"), _field("saw_missing")
    unseen_left, sums = _field("unseen_left"), _field("sum")
    unpruned: "GrownTree | None" = None
    unpruned_nodes: tuple[int, ...] = ()

    def __init__(
        self, features: tuple[FeatureName, ...], records: Records, sides: Bytes, noise: float
    ) -> None:
        self.features, self.records, self.sides, self.noise = features, records, sides, noise

    @property
    def leaf_rows(self) -> Ints:
        rows = np.empty(self.leaf_count, int)
        # A leaf comes after the nodes that it is the first leaf of, and so has the last word.
        rows[self.records["first_leaf"]] = self.rows
        return rows

    def leaves_by_code(self, codes: Codes, rows: slice) -> Bytes:
        start, stop, _ = rows.indices(codes.narrow.shape[1])
        leaf = np.empty(stop - start, np.uint8)
        kernels(codes.narrow.shape[1]).assign_leaves(codes, self.records, self.sides, leaf, start)
        return leaf


class Grown(NamedTuple):
    """The mean of g and the weight in each leaf, and the leaf of every training row."""

    tree: GrownTree
    means: Floats
    weights: Floats
    leaf: Bytes


class Grower:
    def __init__(
        self, features: tuple[Feature, ...], codes: Codes, has_weights: bool, shape: TreeShape
    ) -> None:
        self._features, self._codes = tuple(FeatureName(each.name, each.levels) for each in features), codes
        rows, bins = codes.narrow.shape[1], max(1, len(codes.low))
        self._cells = rows * max(1, len(features))
        # Each shard has its own histograms, which would cost more to merge than to fill if bins were many.
        shards = 1 << bisect(_SHARD_ROWS, rows) if self._cells > 64 * bins else 1
        # If only depth limits a tree, the order of splits is of no account: threads can meet once a level.
        any_order = shards > 1 and shape.depth is not None and shape.max_leaves == 1 << shape.depth
        batch = max(1, min(shape.max_leaves // 4, _BATCH_BYTES // (16 * bins))) if any_order else 1
        penalties = shape.penalties
        self._limits = (
            MAX_LEAVES if shape.depth is None else shape.depth,
            shape.max_leaves,
            shape.min_leaf,
            batch,
            shape.unscreened_levels(rows),
            float(penalties.l2) if penalties else 0.0,
            float(penalties.min_cover) if penalties else 0.0,
            _LEAST_GAIN if penalties else -1.0,
        )
        self._work = new_workspace(codes, Limits(*self._limits, 0.0), shards, has_weights)
        self._node_bytes = self._work.nodes.view(np.uint8)
        self._tried: object = None
        self._span_root(self._work.edges)

    def _span_root(self, edges: Ints) -> None:
        self._work.spans[:, 0, 0], self._work.spans[:, 0, 1] = edges[:-1], edges[1:]

    def grow(self, g: Floats, w: Floats | None, drawn: Ints | None, noise: float) -> Grown:
        """A least-squares tree for g on the drawn rows. The rows' leaves are good until the next call.

        `drawn` ascends. Differences in g up to `noise` are ignored.
        """
        work, shards = self._work, len(self._work.spans)
        if drawn is not None:
            work.rows[0, : len(drawn)] = drawn
            self._span_root(np.searchsorted(drawn, work.edges))
        g, rows = np.ascontiguousarray(g, float), len(g if drawn is None else drawn)
        sample = Sample(
            g, weighted(g, w), g if w is None else np.require(w, float, ["C", "W"]), rows, drawn is None
        )
        given = self._codes, work, Limits(*self._limits, noise), sample
        # Only g and the noise differ between trees, so a kernel that has taken the arguments once is trusted.
        kernel = kernels(self._cells).grow
        grow = unchecked(kernel) if kernel is self._tried else kernel
        # Each tree has its own counters, so a helper that comes too late finds its tree whole, and goes.
        turns = np.zeros(3, np.int64)
        for _ in range(min(shards, thread_count()) - 1 if shards > 1 else 0):
            pool().submit(grow, *given, turns, False)
        grow(*given, turns, True)
        self._tried = kernel
        counters = work.counters.tolist()
        sides, leaves = work.sides[: counters[SIDES]], work.leaves[:, : (counters[NODES] + 1) // 2].copy()
        # Copied as bytes, because numpy copies records one field at a time.
        records = np.frombuffer(self._node_bytes[: counters[NODES] * NODE.itemsize].copy(), NODE)
        return Grown(GrownTree(self._features, records, sides.copy(), noise), leaves[0], leaves[1], work.leaf)
