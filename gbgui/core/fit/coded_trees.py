"""Bins rows by a model's own thresholds, so that its small trees replay as quickly as ours, in bytes."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from gbgui.core.arrays import Bytes, Floats, Ints
from gbgui.core.fit.recipe import MAX_LEAVES
from gbgui.core.kernels.warm_up import kernels
from gbgui.core.kernels.workspace import COLUMN, NARROW, NODE, Codes, Records
from gbgui.core.model.tree import ZERO, Tree
from gbgui.core.threads import in_blocks, share


@dataclass(eq=False, kw_only=True)
class CodedTree(Tree):
    """`records` place its splits among the `codes` of one run's training rows."""

    codes: Codes
    records: Records

    def leaves(self, rows: slice) -> Bytes:
        start, stop, _ = rows.indices(self.codes.narrow.shape[1])
        leaf, assign = np.empty(stop - start, np.uint8), kernels(self.codes.narrow.shape[1]).assign_leaves
        in_blocks(
            len(leaf), lambda at: assign(self.codes, self.records, self.sides, leaf[at], start + at.start)
        )
        return leaf


class Coder:
    """For trees that make the same comparison, and whose category splits have a side for every level."""

    def __init__(self, trees: Sequence[Tree], columns: Sequence[Floats], rows: int) -> None:
        feature, threshold, left = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("feature", "threshold", "left")
        )
        self._like = trees[0]
        self._thresholds = [np.unique(threshold[(feature == at) & (left > 0)]) for at in range(len(columns))]
        coded = share(len(columns), lambda at: self._coded(at, columns[at]))
        self._has_gaps = np.array([has_gaps for _, _, has_gaps in coded], bool)
        records, stacks = np.zeros(len(coded), COLUMN), (list[Ints](), list[Ints]())
        for at, (codes, bins, _) in enumerate(coded):
            records[at] = bins, self._like.features[at].levels is not None, 0, len(stacks[bins > NARROW]), 0
            stacks[bins > NARROW].append(codes)
        narrow, wide = np.array(stacks[0], np.uint8), np.array(stacks[1], np.uint32)
        unused = np.empty(0)
        self._codes = Codes(
            records,
            narrow.reshape(-1, rows),
            np.empty((0, 0), np.uint8),
            wide.reshape(-1, rows),
            unused,
            unused,
        )

    def _coded(self, feature: int, values: Floats) -> tuple[Ints, int, bool]:
        """Code 0 is for gaps only if there are any. XGBoost's 256 bins then still fit in a byte."""
        comparison, levels = self._like.comparison, self._like.features[feature].levels
        if levels is not None:
            codes, bins, has_gaps = np.fmax(values + 1, 0), len(levels) + 1, True
        else:
            gaps = ~(np.abs(values) > (ZERO if comparison.zero_is_missing else -1))
            bounds, has_gaps = (
                np.asarray(comparison.greatest_left(self._thresholds[feature])),
                bool(gaps.any()),
            )
            codes, bins = (np.searchsorted(bounds, values) + has_gaps) * ~gaps, len(bounds) + 1 + has_gaps
        return codes.astype(np.uint8 if bins <= NARROW else np.uint32), bins, has_gaps

    def tree(self, tree: Tree) -> Tree:
        """A copy, which is coded unless its leaves are too many for a byte."""
        arrays = {each.name: getattr(tree, each.name) for each in fields(Tree)}
        if not 1 < tree.leaf_count <= MAX_LEAVES:
            return Tree(**arrays)
        records, has_gaps = np.zeros(len(tree.left), NODE), self._has_gaps[tree.feature]
        records["left"], records["feature"], records["sides"] = tree.left, tree.feature, tree.first_side
        records["missing_left"] = tree.missing_left | ~has_gaps
        for feature in set(tree.feature[tree.left > 0].tolist()):
            its = tree.feature == feature
            records["cut"][its] = (
                np.searchsorted(self._thresholds[feature], tree.threshold[its]) + has_gaps[its]
            )
        coded = CodedTree(**arrays, codes=self._codes, records=records)
        records["first_leaf"] = [coded.leaves_under(node).start for node in range(len(records))]
        return coded
