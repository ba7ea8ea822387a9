"""What the second-order rule made a tree from: each node's sums and score, and the splits that it pruned."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Floats, largest
from gbgui.core.fit.grower import GrownTree
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses import Evaluation, Loss
from gbgui.core.model.tree import Split, Tree


class NodeSums(NamedTuple):
    """G = Σwg, H = Σwℓ″ and the similarity score S = G²/(H + λ), each with an entry for each node."""

    G: Floats
    H: Floats
    S: Floats

    def at(self, node: int) -> tuple[float, float, float]:
        return float(self.G[node]), float(self.H[node]), float(self.S[node])


class PrunedSplit(NamedTuple):
    """`depth` counts from the leaf that took its place, and `answer` is the one that led to it from there."""

    split: Split
    depth: int
    answer: bool | None


@np.errstate(all="ignore")
def node_sums(tree: Tree, l2: float) -> NodeSums:
    """A G that is only rounding error is 0, as the root's is after the best constant."""
    assert isinstance(tree, GrownTree)
    noise = tree.noise * tree.cover + 1e-13 * largest(tree.sums)
    G = np.where(np.abs(tree.sums) > noise, tree.sums, 0.0)
    return NodeSums(G, tree.cover, G * G / (tree.cover + l2))


def leaf_sums(tree: Tree, l2: float) -> NodeSums:
    """With an entry for each leaf."""
    return NodeSums(*(each[list(tree.leaf_nodes)] for each in node_sums(tree, l2)))


@np.errstate(all="ignore")
def row_curvatures(loss: Loss, y: Floats, score: Floats) -> Floats:
    """What each row adds to H, before its weight. `y` and `score` are as one output sees them."""
    at = Evaluation(y, score, loss.output_loss.negative_gradient(y, score))
    curvatures = StepRule.SECOND_ORDER.tree_target(loss, at, None)[1]
    return np.ones(len(y)) if curvatures is None else curvatures


def curvature_name(factor: float) -> str:
    """The symbol for `row_curvatures`, given the loss's `second_order_factor`."""
    return "ℓ″" if factor == 1 else f"{factor:g}ℓ″"


def pruned_splits(tree: Tree, node: int) -> list[PrunedSplit]:
    """Those that grew from what is now a leaf, each before the ones below it."""
    if not isinstance(tree, GrownTree) or tree.unpruned is None or tree.left[node]:
        return []
    return list(_splits_from(tree.unpruned, tree.unpruned_nodes[node], 0, None))


def _splits_from(tree: Tree, node: int, depth: int, answer: bool | None) -> Iterator[PrunedSplit]:
    if split := tree.nodes[node].split:
        yield PrunedSplit(split, depth, answer)
        yield from _splits_from(tree, split.left, depth + 1, True)
        yield from _splits_from(tree, split.right, depth + 1, False)
