"""Every split that a node could have made, to show why it made the one that it did."""

from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints, total, weighted
from gbgui.core.fit.grower import GrownTree
from gbgui.core.fit.recipe import TreeShape
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.fit.vectors import StageVectors
from gbgui.core.kernels.by_leaf import sum_by_leaf
from gbgui.core.kernels.splitting import (
    beats_chance,
    can_be_leaves,
    cost_of_a_leaf,
    gain_ratio,
    midpoint,
    to_beat,
)
from gbgui.core.kernels.workspace import NARROW, Codes
from gbgui.core.losses import Evaluation


@dataclass(frozen=True, eq=False)
class FeatureCandidates:
    """The splits on one feature that leave enough rows on each side. Each array has an entry for each.

    Candidate i sends left the first `counts[i]` of the node's values: for a number those up to
    `thresholds[i]` (+inf for present against missing), and for a category `levels[:counts[i]]`, where the
    thresholds are NaN. If the node has missing values, each is listed with them on either side.
    """

    feature: int
    levels: tuple[int, ...] | None
    has_missing: bool
    error_before: float
    """Σw(g − mean)² in the node. Here and below, g and w are as `StepRule.tree_target` gives them."""
    thresholds: Floats
    counts: Ints
    missing_left: Bools
    left_rows: Ints
    left_means: Floats
    right_means: Floats
    left_weights: Floats
    right_weights: Floats
    gains: Floats
    screened: bool
    """A category of many levels that differ here by no more than chance. It has no candidates."""
    winner: int | None = None
    """The candidate that the tree took, if it is on this feature."""
    ties: tuple[int, ...] = ()
    """The others that gain as much as the one that the tree took."""

    @property
    def errors(self) -> Floats:
        """Σw(g − mean)² over the two children, where there is no penalty λ."""
        with np.errstate(invalid="ignore"):
            left = self.error_before - self.gains
        return np.where(left > 1e-13 * self.error_before, left, 0.0)


@dataclass(frozen=True, eq=False)
class _NodeRows:
    """`index` is among the training rows. `deviations` is w(g − mean), which keeps the sums small."""

    index: Ints
    mean: float
    deviations: Floats
    w: Floats | None
    error: float


def candidates(vectors: StageVectors, node: int) -> tuple[FeatureCandidates, ...]:
    """One for each feature, for any node of a tree that we grew. A leaf has candidates but no winner."""
    tree, direction, training = vectors.term.tree, vectors.direction, vectors.training
    assert isinstance(tree, GrownTree)
    leaves, split, drawn = tree.leaves_under(node), tree.nodes[node].split, vectors.drawn_places
    inside = np.flatnonzero((direction.leaf >= leaves[0]) & (direction.leaf <= leaves[-1]))
    with np.errstate(all="ignore"):
        y, score = direction.y[inside], direction.score[inside]
        at = Evaluation(y, score, direction.loss.negative_gradient(y, score))
        g, w = training.recipe.step.tree_target(
            training.loss, at, None if direction.w is None else direction.w[inside]
        )
        if w is not None and training.recipe.step is StepRule.ADABOOST:
            w *= tree.cover[node]  # They add up to 1 over the tree, and not over this node.
        mean = float(np.average(g, weights=w))
        index = inside if drawn is None else drawn[inside]
        rows = _NodeRows(index, mean, weighted(g - mean, w), w, total((g - mean) ** 2, w))
        found = [
            _list(
                training.codes,
                feature,
                rows,
                training.recipe.shape,
                tree.noise,
                split.left_levels if split and split.feature == feature else (),
            )
            for feature in range(len(tree.features))
        ]
    if split is None:
        return tuple(found)
    own = found[split.feature]
    same_gaps = own.missing_left == (split.missing_left and split.saw_missing)
    matches = np.flatnonzero(same_gaps & (own.left_rows == tree.nodes[split.left].rows)).tolist()
    if not matches:  # The split was between rows whose weights vanish beside the others'.
        return tuple(found)
    winner = matches[0]
    rounding = tree.nodes[node].cover * tree.noise * tree.noise
    marked = []
    for each in found:
        taken = winner if each is own else None
        level = np.flatnonzero(to_beat(each.gains, rounding) >= own.gains[winner]).tolist()
        marked.append(replace(each, winner=taken, ties=tuple(i for i in level if i != taken)))
    return tuple(marked)


def _histogram(codes: Codes, feature: int, rows: _NodeRows) -> Floats:
    """Three rows: the count, the weight and the sum of deviations in each bin."""
    bins, slot = codes.columns[["bins", "slot"]][feature].tolist()
    column = (codes.narrow if bins <= NARROW else codes.wide)[slot]
    column = column if len(rows.index) == len(column) else column[rows.index]

    def by_bin(values: Floats) -> Floats:
        if bins <= NARROW:
            return sum_by_leaf(column, values, bins)
        return np.bincount(column, values, bins).astype(float)

    counts = by_bin(np.ones(len(column)))
    return np.array([counts, counts if rows.w is None else by_bin(rows.w), by_bin(rows.deviations)])


def _list(
    codes: Codes, feature: int, rows: _NodeRows, shape: TreeShape, noise: float, taken: tuple[int, ...]
) -> FeatureCandidates:
    histogram = _histogram(codes, feature, rows)
    bins, is_category, levels, _, first = codes.columns[feature].tolist()
    screened = levels > shape.unscreened_levels(codes.narrow.shape[1]) and not _levels_differ(histogram, rows)
    occupied: Ints = np.flatnonzero(histogram[0, 1:]) + 1
    if is_category:
        occupied = _by_mean(occupied, histogram[2, occupied] / histogram[1, occupied], noise, taken)
        thresholds = np.full(len(occupied), np.nan)
    else:
        thresholds = _thresholds(codes.low[first : first + bins], codes.high[first : first + bins], occupied)
    has_missing = bool(histogram[0, 0])
    sides = [True, False] if has_missing else [False]
    place, missing_left = np.repeat(np.arange(len(occupied)), len(sides)), np.tile(sides, len(occupied))
    left = np.cumsum(histogram[:, occupied], axis=1)[:, place] + histogram[:, :1] * missing_left
    right = histogram.sum(axis=1, keepdims=True) - left
    l2, min_cover = (shape.penalties.l2, shape.penalties.min_cover) if shape.penalties else (0.0, 0.0)
    _, weight, deviation = histogram.sum(axis=1)
    allowed = (np.minimum(left[0], right[0]) >= shape.min_leaf) & (right[1] > 0) & (not screened)
    allowed &= can_be_leaves(left[1], weight, min_cover)
    left, right, place = left[:, allowed], right[:, allowed], place[allowed]
    # Each child has λ as a row at 0, which deviates by −mean.
    whole, pull = weight + 2 * l2, l2 * rows.mean
    squares, balances = gain_ratio(left[2] - pull, left[1] + l2, (deviation - 2 * pull) / whole, whole)
    return FeatureCandidates(
        feature,
        levels=tuple((occupied - 1).tolist()) if is_category else None,
        has_missing=has_missing,
        error_before=rows.error,
        thresholds=thresholds[place],
        counts=place + 1,
        missing_left=missing_left[allowed],
        left_rows=left[0].astype(int),
        left_means=rows.mean + left[2] / left[1],
        right_means=rows.mean + right[2] / right[1],
        left_weights=left[1],
        right_weights=right[1],
        gains=squares / balances * whole - cost_of_a_leaf(rows.mean * weight, weight, l2),
        screened=screened,
    )


def _levels_differ(histogram: Floats, rows: _NodeRows) -> bool:
    _, weights, sums = histogram[:, histogram[0] > 0]
    return beats_chance(total(sums**2 / weights), len(sums), total(rows.deviations**2) / total(weights))


def _by_mean(bins: Ints, means: Floats, noise: float, taken: tuple[int, ...]) -> Ints:
    """Equal means keep the order of their levels. Those that the tree sent left come first regardless."""
    order = np.argsort(means)
    rank = np.cumsum(np.diff(means[order], prepend=-np.inf) > noise)
    bins = bins[order]
    return bins[np.lexsort((bins, rank, ~np.isin(bins - 1, taken)))]


def _thresholds(low: Floats, high: Floats, occupied: Ints) -> Floats:
    """The threshold after each occupied bin, as the grower would set it."""
    middle = midpoint(high[occupied[:-1]], low[occupied[1:]])
    cut = np.searchsorted(high[1:], middle, "right")
    return np.append(np.where(low[cut + 1] <= middle, midpoint(high[cut], low[cut + 1]), middle), np.inf)
