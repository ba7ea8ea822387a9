"""A fitted tree: its splits, and the way that raw values go through them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Bools, Bytes, Floats, Ints
from gbgui.core.problem import Feature
from gbgui.core.trees.layout import RIGHT, SEEN, Records


@dataclass(frozen=True)
class Split:
    """`threshold` is None for a category, and +inf for present against missing.

    The levels are those seen in the node. Any other follows `unseen_left`, which names the heavier child,
    and so does a missing value unless `saw_missing`. `gain` is the fall in Σw(g − mean)².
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

    def goes_left(self, values: Floats) -> Bools:
        if self.threshold is not None:
            return ~(values > self.threshold) if self.missing_left else values <= self.threshold
        # Place 0 is for a missing value, and the next and the last are for levels that the node never saw.
        left = np.full(max(self.left_levels + self.right_levels) + 4, self.unseen_left)
        left[0] = self.missing_left
        left[2:][list(self.left_levels)] = True
        left[2:][list(self.right_levels)] = False
        return left.take(np.fmax(values + 2, 0).astype(np.intp), mode="clip")


@dataclass(frozen=True)
class Node:
    """`rows`, `weight` and `mean` (of g) describe the drawn rows that reached it."""

    index: int
    depth: int
    parent: int | None
    rows: int
    weight: float
    mean: float
    leaf: int | None
    split: Split | None


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and children come after their parents. Leaves count from 0, left to right."""

    features: tuple[Feature, ...]
    records: Records
    sides: Bytes
    means: Floats
    """Of g, in each leaf."""
    weights: Floats
    noise: float
    """The rounding error in g. A mean no larger than this is 0."""

    @property
    def leaf_count(self) -> int:
        return (len(self.records) + 1) // 2

    @property
    def leaf_rows(self) -> Ints:
        """How many drawn rows each leaf has."""
        rows = np.empty(self.leaf_count, int)
        # A leaf comes after the nodes that it is the first leaf of, and so has the last word.
        rows[self.records["first_leaf"]] = self.records["rows"]
        return rows

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        names = self.records.dtype.names or ()
        return tuple(
            self._node(index, dict(zip(names, record, strict=True)))
            for index, record in enumerate(self.records.tolist())
        )

    def _node(self, index: int, record: dict[str, float]) -> Node:
        split = self._split(record) if record["left"] else None
        return Node(
            index,
            int(record["depth"]),
            int(record["parent"]) if index else None,
            int(record["rows"]),
            record["weight"],
            record["mean"],
            None if split else int(record["first_leaf"]),
            split,
        )

    def _split(self, record: dict[str, float]) -> Split:
        feature, left, start = int(record["feature"]), int(record["left"]), int(record["sides"])
        levels = self.features[feature].levels
        sides = self.sides[start + 1 : start + 1 + len(levels or ())]
        return Split(
            feature,
            record["threshold"] if levels is None else None,
            tuple(np.flatnonzero(sides == SEEN).tolist()) if levels else (),
            tuple(np.flatnonzero(sides == SEEN + RIGHT).tolist()) if levels else (),
            bool(record["missing_left"]),
            bool(record["saw_missing"]),
            bool(record["unseen_left"]),
            record["gain"],
            left,
            left + 1,
        )

    @cached_property
    def leaf_nodes(self) -> tuple[int, ...]:
        nodes = np.flatnonzero(self.records["left"] == 0)
        return tuple(nodes[np.argsort(self.records["first_leaf"][nodes])].tolist())

    @cached_property
    def signature(self) -> str:
        """Equal for trees with the same splits on features of the same names."""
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

    def leaves_under(self, node: int) -> range:
        first = int(self.records["first_leaf"][node])
        return range(first, first + int(self.records["leaves"][node]))

    def route(self, columns: Sequence[Floats], rows: int | None = None) -> Ints:
        """The leaf of each row, given an array of raw values for each feature.

        A category holds indices into the training levels, or −1 for a new level. NaN is missing.
        `rows` is needed only when there are no features to count them from.
        """
        leaf = np.zeros(len(columns[0]) if len(columns) else rows or 0, np.uint8)
        first = self.records["first_leaf"].tolist()
        # A row waits at the first leaf under its node until a split moves it to the right.
        for node in self.nodes:
            if split := node.split:
                moves = (leaf == first[node.index]) > split.goes_left(columns[split.feature])
                leaf += moves.view(np.uint8) * np.uint8(first[split.right] - first[node.index])
        return leaf.astype(np.intp)
