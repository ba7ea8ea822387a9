"""Why a row has its score: each feature's exact path-dependent Shapley value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.kernels.shapley import BLOCK, NODE, Forest, kernel, new_scratch
from gbgui.core.kernels.warm_up import TINY
from gbgui.core.model.ensemble import Ensemble, Term
from gbgui.core.model.tree import ZERO
from gbgui.core.threads import in_blocks

# In splits × rows: a job that is done uncompiled in a blink, and one that is done compiled in a blink.
_SMALL_JOB, _BATCH = 3_000, 20_000_000
_MOST_BATCH_ROWS = 16 * BLOCK


@dataclass(frozen=True, eq=False)
class Explanation:
    """A row's F is `base` plus its column of `values`, which is feature × row."""

    base: float
    values: Floats


def explain(
    model: Ensemble,
    columns: Sequence[Floats],
    output: int = 0,
    rows: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Explanation:
    """Rows are as for `Ensemble.scores`. `progress` is told the share done, and may raise to cancel."""
    rows = len(columns[0]) if len(columns) else rows or 0
    terms, values = model.terms(output), np.zeros((len(columns), rows))
    base = float(model.f0[output]) + sum(float(term.update[0]) for term in terms if term.tree.leaf_count == 1)
    terms = [term for term in terms if term.tree.leaf_count > 1]
    if not terms:
        return Explanation(base, values)
    forest, used, depth = _forest(terms)
    splits = len(forest.nodes) // 2
    one_of_a_few = rows == 1 and terms[0].tree.rows[0] <= TINY
    add_values = kernel(worth_compiling=splits * rows > _SMALL_JOB and not one_of_a_few)

    def explain_batch(batch: slice) -> float:
        if progress:
            progress(batch.start / max(rows, 1))
        given = np.array([columns[feature][batch] for feature in used], float)
        if terms[0].tree.comparison.zero_is_missing:
            numbers = np.array([terms[0].tree.features[feature].levels is None for feature in used])
            given[numbers[:, None] & (np.abs(given) <= ZERO)] = np.nan
        found = np.zeros_like(given)
        mean = add_values(forest, given, found, new_scratch(depth, int(forest.points.max())))
        values[used, batch] = found
        return mean

    size = min(max(_BATCH // splits, BLOCK), _MOST_BATCH_ROWS)
    return Explanation(base + float(in_blocks(rows, explain_batch, size)[0]), values)


def _forest(terms: Sequence[Term]) -> tuple[Forest, Ints, int]:
    """With the features that it splits on, which its nodes count among, and its greatest depth."""
    trees = [term.tree for term in terms]

    def joined(name: str, kind: type = np.int64) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees]).astype(kind)

    sizes = np.array([len(tree.left) for tree in trees], np.int64)
    roots, tree_of = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(trees)), sizes)
    nodes, left, cover = np.zeros(sizes.sum(), NODE), joined("left"), joined("cover", float)
    splits = np.flatnonzero(left)
    nodes["left"][splits] = left = left[splits] + roots[tree_of[splits]]
    used, nodes["feature"][splits] = np.unique(joined("feature")[splits], return_inverse=True)
    # Below a node that no row reached, either way is as likely.
    both = cover[left] + cover[left + 1]
    nodes["share"][splits] = np.divide(cover[left], both, out=np.full(len(both), 0.5), where=both > 0)
    thresholds = joined("threshold", float)
    for comparison in {tree.comparison for tree in trees}:
        its = np.repeat([tree.comparison == comparison for tree in trees], sizes)
        nodes["bound"][its] = comparison.greatest_left(thresholds[its])
    levels = [trees[0].features[feature].levels for feature in used]
    nodes["levels"] = np.array([-1 if each is None else len(each) for each in levels])[nodes["feature"]]
    first_sides = np.cumsum([0, *(len(tree.sides) for tree in trees)])
    nodes["first_level"] = joined("first_side") + first_sides[tree_of] + 1
    nodes["missing_left"], nodes["unseen_left"] = joined("missing_left"), joined("unseen_left")

    depths, level = np.zeros(len(trees), np.int64), roots
    while len(level := level[nodes["left"][level] > 0]):
        depths[np.unique(tree_of[level])] += 1
        level = np.concatenate([nodes["left"][level], nodes["left"][level] + 1])
    # A path with D features gives a polynomial of degree D − 1, and n points are exact to degree 2n − 1.
    features = np.bincount(np.unique(tree_of[splits] * len(used) + nodes["feature"][splits]) // len(used))
    points = (np.minimum(depths, features) + 1) // 2
    leaf_values = np.concatenate([term.update for term in terms]).astype(float)
    forest = Forest(nodes, joined("sides", np.uint8), leaf_values, roots, points, _rules(int(points.max())))
    return forest, used, int(depths.max())


@cache
def _rules(most: int) -> Floats:
    """Gauss–Legendre rules on 0 to 1, of each size up to this."""
    rules = np.zeros((most + 1, 2, most))
    for size in range(1, most + 1):
        places, weights = np.polynomial.legendre.leggauss(size)
        rules[size, :, :size] = (places + 1) / 2, weights / 2
    return rules
