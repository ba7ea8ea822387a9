"""A model: F₀ plus a sum of trees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.losses.links import Link
from gbgui.core.model.tree import Tree
from gbgui.core.threads import in_blocks

_BLOCK_ROWS = 65_536
# Routing a node costs as much as so many more rows. Past so much work, it pays to wait for the compiled walk.
_NODE_ROWS, _WORTH_COMPILING = 3_000, 300_000_000


@dataclass(eq=False, kw_only=True)
class Term:
    """A tree, and what each of its leaves adds to one of the model's scores."""

    tree: Tree
    update: Floats
    output: int = 0


@dataclass(frozen=True, eq=False)
class Ensemble:
    """`f0` has an entry for each output: one, or one for each class.

    Rows are given as `Tree.route` takes them, an array for each feature. F never includes an offset.
    """

    f0: Floats
    stages: Sequence[Sequence[Term]]
    link: Link

    def terms(self, output: int | None = None) -> list[Term]:
        """In order: those of one output, or all."""
        return [term for stage in self.stages for term in stage if output in (None, term.output)]

    def thresholds(self, feature: int) -> Floats:
        """Those of every split on a numeric feature."""
        trees = (term.tree for term in self.terms())
        parts = [tree.threshold[(tree.feature == feature) & (tree.left > 0)] for tree in trees]
        return np.concatenate([np.zeros(0), *parts])

    def scores(self, columns: Sequence[Floats], rows: int | None = None) -> Floats:
        """F, as output × row."""
        F = np.repeat(self.f0[:, None], len(columns[0]) if len(columns) else rows or 0, axis=1)
        terms = self.terms()
        work = sum(len(term.tree.left) for term in terms) * (F.shape[1] + _NODE_ROWS)

        def add_trees(block: slice) -> None:
            part, values = F[:, block], [each[block] for each in columns]
            table = np.array(values, float) if values and work > _WORTH_COMPILING else None
            for term in terms:
                leaf = term.tree.route(values, part.shape[1]) if table is None else term.tree.walk(table)
                part[term.output] += term.update[leaf]

        in_blocks(F.shape[1], add_trees)
        return F

    def predictions(self, F: Floats, offset: Floats | None = None) -> Floats:
        """From `scores` to the target's units, or to probabilities."""
        return self.link.inverse(F if offset is None else F + offset)

    def contributions(self, row: Sequence[float], output: int = 0) -> tuple[Ints, Floats]:
        """The leaf that one row reaches in each tree of an output, and what is added to F there."""
        terms = self.terms(output)
        leaves = [term.tree.leaf_of(row) for term in terms]
        updates = [term.update[leaf] for term, leaf in zip(terms, leaves, strict=True)]
        return np.array(leaves, np.intp), np.array(updates, float)

    def influence(self, features: int) -> Floats:
        """Each feature's share of the gains of all the splits, in the trees that moved F."""
        gains = np.zeros(features)
        for tree in (term.tree for term in self.terms() if term.update.any()):
            np.add.at(gains, tree.feature[tree.left > 0], tree.gain[tree.left > 0])
        return gains / gains.sum() if gains.any() else gains

    def partial_dependence(
        self,
        columns: Sequence[Floats],
        w: Floats | None,
        feature: int,
        grid: Floats,
        progress: Callable[[float], None] | None = None,
    ) -> Floats:
        """The weighted mean of F over the rows with one feature set to each value of a grid: output × value.

        `progress` is told the share done, and may raise to cancel.
        """
        grid, rows, terms = np.asarray(grid, float), len(columns[0]), self.terms()
        sums = np.zeros((len(self.f0), len(grid)))
        for start in range(0, rows, _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            values = [each[block] for each in columns]
            for done, term in enumerate(terms):
                if progress:
                    progress((start + len(values[0]) * done / len(terms)) / rows)
                for leaf, reached, points in _reach(term.tree, values, feature, grid):
                    weight = np.count_nonzero(reached) if w is None else np.einsum("i,i", w[block], reached)
                    sums[term.output] += term.update[leaf] * weight * points
        return self.f0[:, None] + sums / (rows if w is None else w.sum())


def _reach(tree: Tree, columns: list[Floats], feature: int, grid: Floats) -> list[tuple[int, Bools, Bools]]:
    """For each leaf, the rows that its other conditions allow, and the grid points that this feature's do.

    Any such row with any such point reaches the leaf, so the rows need not be routed once for each point.
    """
    allowed = {0: (np.ones(len(columns[0]), bool), np.ones(len(grid), bool))}
    for node in tree.nodes:
        if split := node.split:
            rows, points = allowed.pop(node.index)
            if split.feature == feature:
                left = split.goes_left(grid)
                allowed[split.left], allowed[split.right] = (rows, points & left), (rows, points & ~left)
            else:
                left = split.goes_left(columns[split.feature])
                allowed[split.left], allowed[split.right] = (rows & left, points), (rows & ~left, points)
    return [(leaf, *allowed[node]) for leaf, node in enumerate(tree.leaf_nodes)]
