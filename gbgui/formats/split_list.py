"""A second-order tree's splits with their sums, for `fit` and for reports."""

from collections.abc import Sequence
from typing import NamedTuple

from gbgui.core.fit.grower import GrownTree
from gbgui.core.fit.second_order import node_sums
from gbgui.core.model.tree import Tree
from gbgui.document.rules import rule_text, split_text
from gbgui.document.table import Column


class ListedSplit(NamedTuple):
    """`question` was asked of the rows of `rule`. G, H and the score are theirs."""

    rule: str
    question: str
    rows: int
    G: float
    H: float
    score: float
    gain: float
    pruned: bool

    @property
    def text(self) -> str:
        return f"{self.question}, of {self.rule}" + " (pruned)" * self.pruned


def listed_splits(
    tree: Tree, columns: Sequence[Column], l2: float, most_levels: int | None
) -> list[ListedSplit]:
    """All that grew, each before those below it, and the left before the right."""
    assert isinstance(tree, GrownTree)
    whole, same = (tree.unpruned, tree.unpruned_nodes) if tree.unpruned else (tree, range(len(tree.left)))
    kept, sums = {same[node.index] for node in tree.nodes if node.split}, node_sums(whole, l2)
    return [
        ListedSplit(
            rule_text(whole, node.index, columns, most_levels, quoted=False),
            split_text(node.split, columns[node.split.feature], most_levels),
            node.rows,
            *sums.at(node.index),
            node.split.gain,
            pruned=node.index not in kept,
        )
        for node in sorted(whole.nodes, key=lambda node: (node.leaves[0], node.depth))
        if node.split
    ]
