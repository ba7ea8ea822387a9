"""Grows one tree after another on the same codes, reusing the memory."""

import numpy as np

from gbgui.core.arrays import Floats, Ints, weighted
from gbgui.core.problem import Feature
from gbgui.core.recipe import MAX_LEAVES, TreeShape
from gbgui.core.trees.layout import NODES, SIDES, Codes, Limits, Sample, new_workspace
from gbgui.core.trees.threads import share, thread_count
from gbgui.core.trees.tree import Tree
from gbgui.core.trees.warm_up import kernels

_SHARD_ROWS = 24_000
_MOST_SHARDS = 8
_BATCH_BYTES = 4 << 20


class Grower:
    def __init__(
        self, features: tuple[Feature, ...], codes: Codes, w: Floats | None, shape: TreeShape
    ) -> None:
        self._features, self._codes = features, codes
        self._w = None if w is None else np.array(w)
        rows, bins = codes.narrow.shape[1], max(1, len(codes.low))
        self._cells = rows * max(1, len(features))
        # A shard must be worth a thread, and cheap to merge: its rows × features well above the bins.
        worthwhile = min(_MOST_SHARDS, rows // _SHARD_ROWS, self._cells // (32 * bins))
        shards = 1 << max(0, worthwhile.bit_length() - 1)
        self._edges = np.arange(shards + 1) * rows // shards
        # When only depth limits the tree, the order of splits is of no account, and threads need meet less often.
        any_order = shards > 1 and shape.depth is not None and shape.max_leaves == 1 << shape.depth
        batch = max(1, min(shape.max_leaves // 4, _BATCH_BYTES // (16 * bins))) if any_order else 1
        depth = MAX_LEAVES if shape.depth is None else shape.depth
        self._limits = Limits(depth, shape.max_leaves, shape.min_leaf, batch, 0.0)
        self._work = new_workspace(codes, self._limits, shards, w is not None)
        self._span_root(self._edges)

    def _span_root(self, edges: Ints) -> None:
        self._work.spans[:, 0, 0], self._work.spans[:, 0, 1] = edges[:-1], edges[1:]

    def grow(self, g: Floats, drawn: Ints | None, noise: float) -> Tree:
        """A least-squares tree for g on the drawn rows, which ascend. Differences up to `noise` are ignored."""
        work, shards = self._work, len(self._edges) - 1
        if drawn is not None:
            work.rows[: len(drawn)] = drawn
            self._span_root(np.searchsorted(drawn, self._edges))
        rows = len(g if drawn is None else drawn)
        sample = Sample(g, weighted(g, self._w), g if self._w is None else self._w, rows, drawn is None)
        given = self._codes, work, Limits(*self._limits[:-1], noise), sample
        grow = kernels(self._cells).grow
        work.counters[NODES] = 0
        if shards == 1 or thread_count() == 1:
            grow(*given, 0, shards, MAX_LEAVES)
        else:
            waiting = grow(*given, 0, 0, 0)
            while waiting:
                share(shards, lambda first, stop: grow(*given, first, stop, 0))
                waiting = grow(*given, 0, 0, 1)
        records, sides = work.nodes[: work.counters[NODES]], work.sides[: work.counters[SIDES]]
        return Tree(self._features, records.copy(), sides.copy())
