"""How far pairs of features act together: the numerator of Friedman and Popescu's H."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.model.ensemble import Ensemble
from gbgui.core.model.tree import Tree

MOST_FEATURES = 30
_ROUNDING = 1e-12


class Pair(NamedTuple):
    """`strength` is in the units of F."""

    first: int
    second: int
    strength: float


def strongest_pairs(
    model: Ensemble,
    columns: Sequence[Floats],
    w: Floats | None = None,
    output: int = 0,
    progress: Callable[[float], None] | None = None,
) -> list[Pair]:
    """The pairs that interact, strongest first, among the most influential features.

    A strength is the standard deviation, over the rows, of the pair's joint partial dependence less each
    feature's own. That is 0 wherever the two only add up, however they are correlated.
    """
    if len(columns) < 2:
        return []
    rows, terms = len(columns[0]), model.terms(output)
    w = np.full(rows, 1 / rows) if w is None else w / w.sum()
    kept = np.sort(np.argsort(-model.influence(len(columns)), kind="stable")[:MOST_FEATURES])
    # Every other feature shares a last place, which is never read.
    place = np.full(len(columns), len(kept))
    place[kept] = np.arange(len(kept))
    joint, size = np.zeros((len(kept) + 1, len(kept) + 1, rows)), 0.0
    for done, term in enumerate(terms):
        if progress:
            progress(done / len(terms))
        size += float(np.abs(term.update).max())
        for leaf, features, fails in _failures(term.tree, columns):
            j, k = _pairs_among(len(features))
            joint[place[features[j]], place[features[k]]] += _joint_part(fails, w, term.update[leaf])
    j, k = _pairs_among(len(kept))
    parts = joint[j, k]
    strengths = np.sqrt((parts - (parts @ w)[:, None]) ** 2 @ w)
    return [
        Pair(int(kept[j[pair]]), int(kept[k[pair]]), float(strengths[pair]))
        for pair in np.argsort(-strengths, kind="stable")
        if strengths[pair] > _ROUNDING * size
    ]


def _failures(tree: Tree, columns: Sequence[Floats]) -> Iterator[tuple[int, Ints, Bools]]:
    """Each leaf with several features on its path, those in order, and the rows that fail their tests."""
    waiting: list[tuple[int, dict[int, Bools]]] = [(0, {})]
    while waiting:
        index, fails = waiting.pop()
        node = tree.nodes[index]
        if split := node.split:
            left, before = split.goes_left(columns[split.feature]), fails.get(split.feature, np.False_)
            waiting.append((split.left, fails | {split.feature: before | ~left}))
            waiting.append((split.right, fails | {split.feature: before | left}))
        elif len(fails) > 1:
            features = sorted(fails)
            yield node.leaves[0], np.array(features), np.array([fails[feature] for feature in features])


def _joint_part(fails: Bools, w: Floats, value: float) -> Floats:
    """One leaf's joint dependence less the two single ones, up to a constant: pair × row.

    With some features set, a row reaches the leaf if those pass and it fails no others.
    """
    j, k = _pairs_among(len(fails))
    failed, count = fails.astype(float), fails.sum(axis=0)
    none, only = value * (w @ (count == 0)), value * (failed @ (w * (count == 1)))
    both = value * ((failed * (w * (count == 2))) @ failed.T)[j, k]
    with_j, with_k = (only[j] + both)[:, None], (only[k] + both)[:, None]
    together = with_j + with_k + (none - both)[:, None]
    part: Floats = failed[j] * (together * failed[k] - with_k) - with_j * failed[k]
    return part


@cache
def _pairs_among(count: int) -> tuple[Ints, Ints]:
    first, second = np.triu_indices(count, 1)
    return first, second
