"""A tree as plain arrays, and the way that raw values go through it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Bools, Bytes, Floats, Ints
from gbgui.core.kernels.walking import BLOCK, WAY
from gbgui.core.kernels.warm_up import kernels
from gbgui.core.kernels.workspace import RIGHT, SEEN, Records
from gbgui.core.threads import in_blocks

ZERO = float(np.float32(1e-35))
"""LightGBM takes any number up to this size for 0."""
BELOW_ZERO = float(np.nextafter(-ZERO, -np.inf))


class FeatureName(NamedTuple):
    """What a model knows of a feature. A category's values are indices into `levels`."""

    name: str
    levels: tuple[str, ...] | None = None


class Comparison(NamedTuple):
    """A number goes left if it is ≤ the threshold, or < if `strict`; if `single`, once rounded to float32."""

    strict: bool = False
    single: bool = False
    zero_is_missing: bool = False

    def goes_left(self, values: Floats, bound: float, missing_left: bool) -> Bools:
        """`bound` is the threshold's `greatest_left`."""
        left = ~(values > bound) if missing_left else values <= bound
        return np.where(np.abs(values) <= ZERO, bool(missing_left), left) if self.zero_is_missing else left

    def greatest_left(self, thresholds: Floats | float) -> Floats | float:
        """The greatest 64-bit number that goes left of each, so that routing is always a plain ≤."""
        if self.strict:
            thresholds = np.where(np.isfinite(thresholds), np.nextafter(thresholds, -np.inf), thresholds)
        if not self.single:
            return thresholds
        within = np.abs(thresholds) < float(np.finfo(np.float32).max)
        low = np.where(within, thresholds, 0).astype(np.float32)
        low = np.where(low.astype(float) > thresholds, np.nextafter(low, np.float32(-np.inf)), low)
        middle = (low.astype(float) + np.nextafter(low, np.float32(np.inf)).astype(float)) / 2
        greatest = np.where(middle.astype(np.float32) == low, middle, np.nextafter(middle, -np.inf))
        return np.where(within, greatest, thresholds)


AT_MOST = Comparison()


@dataclass(frozen=True)
class Split:
    """`threshold` is None for a category, and +inf for present against missing.

    The levels are those seen in the node. Any other follows `unseen_left`, and a missing value follows
    `missing_left`, which was learned only if `saw_missing`. `left` and `right` are nodes.
    """

    feature: int
    threshold: float | None
    left_levels: tuple[int, ...]
    right_levels: tuple[int, ...]
    missing_left: bool
    saw_missing: bool
    unseen_left: bool
    gain: float
    left: int
    right: int
    comparison: Comparison = AT_MOST

    @cached_property
    def _bound(self) -> float:
        assert self.threshold is not None
        return float(self.comparison.greatest_left(self.threshold))

    def goes_left(self, values: Floats) -> Bools:
        if self.threshold is not None:
            return self.comparison.goes_left(values, self._bound, self.missing_left)
        # Place 0 is for a missing value, and the next and the last are for levels that the node never saw.
        left = np.full(max(self.left_levels + self.right_levels, default=0) + 4, self.unseen_left)
        left[0] = self.missing_left
        left[2:][list(self.left_levels)] = True
        left[2:][list(self.right_levels)] = False
        return left.take(np.fmax(values + 2, 0).astype(np.intp), mode="clip")


@dataclass(frozen=True)
class Node:
    """`rows` and `cover` are the count and the weight of the rows that reached it in training.

    In another library's tree, `cover` is what that library recorded, and `rows` counts the table's.
    """

    index: int
    depth: int
    parent: int | None
    rows: int
    cover: float
    leaves: range
    """Those under it."""
    split: Split | None

    @property
    def leaf(self) -> int | None:
        return None if self.split else self.leaves[0]


@dataclass(eq=False, kw_only=True)
class Tree:
    """Each array but `sides` has an entry for each node. Leaves count from 0, left to right.

    Node 0 is the root, and children come after their parent. `left` is 0 in a leaf, and the right child is
    the node after the left. From `first_side` on, a category split has a byte of `sides` for missing values
    and then one for each level: SEEN if the node saw it, plus RIGHT if it goes right.
    """

    features: tuple[FeatureName, ...]
    left: Ints
    feature: Ints
    threshold: Floats
    first_side: Ints
    sides: Bytes
    missing_left: Bytes
    saw_missing: Bytes
    unseen_left: Bytes
    gain: Floats
    rows: Ints
    cover: Floats
    comparison: Comparison = AT_MOST

    @property
    def leaf_count(self) -> int:
        return (len(self.left) + 1) // 2

    @cached_property
    def _leaves(self) -> list[range]:
        lefts, counts = self.left.tolist(), [1] * len(self.left)
        for node in reversed(range(len(lefts))):
            if left := lefts[node]:
                counts[node] = counts[left] + counts[left + 1]
        leaves = [range(counts[0])] * len(lefts)
        for node, left in enumerate(lefts):
            if left:
                leaves[left], leaves[left + 1] = leaves[node][: counts[left]], leaves[node][counts[left] :]
        return leaves

    def leaves_under(self, node: int) -> range:
        return self._leaves[node]

    @property
    def depth(self) -> int:
        depths = [0] * len(self.left)
        for node, left in enumerate(self.left.tolist()):
            if left:
                depths[left] = depths[left + 1] = depths[node] + 1
        return max(depths)

    def summed(self, by_leaf: Floats) -> Floats:
        """For each node, the sum over the leaves under it."""
        ends = [end for leaves in self._leaves for end in (leaves.start, leaves.stop)]
        return np.add.reduceat(np.append(by_leaf, 0.0), ends)[::2]

    @cached_property
    def leaf_nodes(self) -> tuple[int, ...]:
        return tuple(sorted(np.flatnonzero(self.left == 0).tolist(), key=lambda node: self._leaves[node][0]))

    @property
    def leaf_rows(self) -> Ints:
        return self.rows[list(self.leaf_nodes)]

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        nodes: list[Node] = []
        parents: dict[int, int] = {}
        for index, (left, rows, cover) in enumerate(
            zip(self.left.tolist(), self.rows.tolist(), self.cover.tolist(), strict=True)
        ):
            parent, split = parents.get(index), self._split(index, left) if left else None
            depth = 0 if parent is None else nodes[parent].depth + 1
            nodes.append(Node(index, depth, parent, rows, cover, self._leaves[index], split))
            if left:
                parents[left] = parents[left + 1] = index
        return tuple(nodes)

    def _split(self, node: int, left: int) -> Split:
        feature, start = int(self.feature[node]), int(self.first_side[node]) + 1
        levels = self.features[feature].levels
        sides = self.sides[start : start + len(levels or ())]
        return Split(
            feature,
            threshold=float(self.threshold[node]) if levels is None else None,
            left_levels=tuple(np.flatnonzero(sides == SEEN).tolist()) if levels else (),
            right_levels=tuple(np.flatnonzero(sides == SEEN + RIGHT).tolist()) if levels else (),
            missing_left=bool(self.missing_left[node]),
            saw_missing=bool(self.saw_missing[node]),
            unseen_left=bool(self.unseen_left[node]),
            gain=float(self.gain[node]),
            left=left,
            right=left + 1,
            comparison=self.comparison,
        )

    @cached_property
    def signature(self) -> str:
        """Equal for trees with the same splits on features of the same names. Saved documents hold it."""
        return hashlib.sha256(ascii(self._outline(0)).encode()).hexdigest()[:16]

    def _outline(self, node: int) -> tuple[object, ...]:
        split = self.nodes[node].split
        if split is None:
            return ()
        feature = self.features[split.feature]
        levels = feature.levels or ()
        labels = [sorted(levels[level] for level in side) for side in (split.left_levels, split.right_levels)]
        gaps = split.missing_left if split.saw_missing else None
        return feature.name, split.threshold, labels, gaps, *map(self._outline, (split.left, split.right))

    def path(self, leaf: int) -> tuple[int, ...]:
        """The nodes from the root down to a leaf."""
        return self.ancestry(self.leaf_nodes[leaf])

    def ancestry(self, node: int) -> tuple[int, ...]:
        """The nodes from the root down to any node."""
        parent = self.nodes[node].parent
        return (node,) if parent is None else (*self.ancestry(parent), node)

    def route(self, columns: Sequence[Floats], rows: int | None = None) -> Ints:
        """The leaf of each row, given an array of raw values for each feature.

        A category holds indices into the training levels, or −1 for a new level. NaN is missing.
        `rows` is needed only when there are no features to count them from.
        """
        narrowest = np.min_scalar_type(self.leaf_count - 1)
        leaf = np.zeros(len(columns[0]) if len(columns) else rows or 0, narrowest)
        # A row waits at the first leaf under its node until a split moves it to the right.
        for node in self.nodes:
            if split := node.split:
                moves = (leaf == node.leaves[0]) & ~split.goes_left(columns[split.feature])
                leaf += moves.view(np.uint8) * narrowest.type(len(self._leaves[split.left]))
        return leaf.astype(np.intp)

    @cached_property
    def _ways(self) -> Records:
        ways, splits = np.zeros(len(self.left), WAY), np.flatnonzero(self.left)
        for name in ("left", "feature", "missing_left", "unseen_left"):
            ways[name] = getattr(self, name)
        ways["leaf"], ways["first_level"] = [leaves.start for leaves in self._leaves], self.first_side + 1
        ways["bound"] = self.comparison.greatest_left(self.threshold)
        ways["zero"] = ZERO if self.comparison.zero_is_missing else -1
        levels = (self.features[feature].levels for feature in self.feature[splits].tolist())
        ways["levels"][splits] = [-1 if each is None else len(each) for each in levels]
        return ways

    def walk(self, values: Floats, rows: slice = slice(None)) -> Ints:
        """As `route`, for some rows of one array, feature × row. This is much quicker for a large tree."""
        start, stop, _ = rows.indices(values.shape[1])
        leaf, ways, walk = np.empty(stop - start, np.int32), self._ways, kernels(values.size).walk

        def walk_block(block: slice) -> None:
            lists, spans = np.empty((2, BLOCK), np.uint16), np.empty((len(ways), 3), np.int64)
            walk(values, start + block.start, ways, self.sides, leaf[block], lists, spans)

        in_blocks(len(leaf), walk_block)
        return leaf.astype(np.uint8) if self.leaf_count <= 256 else leaf

    def leaf_of(self, row: Sequence[float]) -> int:
        """As `route`, for one row."""
        node = self.nodes[0]
        while split := node.split:
            node = self.nodes[
                split.left if split.goes_left(np.array([row[split.feature]]))[0] else split.right
            ]
        return node.leaves[0]
