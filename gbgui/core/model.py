"""The first stages of a run, read as one model: F₀ plus a sum of trees."""

from collections.abc import Callable, Sequence

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.core.run import Run
from gbgui.core.threads import in_blocks
from gbgui.core.trees.binning import select
from gbgui.core.trees.tree import Tree

_BLOCK_ROWS = 65_536


def predict_scores(run: Run, columns: Sequence[Floats], stages: int, rows: int | None = None) -> Floats:
    """F, without any offset, for raw rows as `Tree.route` takes them."""
    F = np.full(len(columns[0]) if len(columns) else rows or 0, run.f0)

    def add_trees(block: slice) -> None:
        part, values = F[block], [each[block] for each in columns]
        for stage in run.stages[:stages]:
            part += stage.update[stage.tree.route(values, len(part))]

    in_blocks(len(F), add_trees)
    return F


def predictions(run: Run, F: Floats, offset: Floats | None) -> Floats:
    """In the target's units."""
    with np.errstate(over="ignore"):
        return run.loss.prediction(F if offset is None else F + offset)


def contributions(run: Run, row: Sequence[float], stages: int) -> tuple[Ints, Floats]:
    """The leaf that one raw row reaches in each tree, and what is added to F there."""
    columns, used = [np.array([value], float) for value in row], run.stages[:stages]
    leaves = [_leaf_of(stage.tree, columns) for stage in used]
    updates = [stage.update[leaf] for stage, leaf in zip(used, leaves, strict=True)]
    return np.array(leaves, np.intp), np.array(updates, float)


def _leaf_of(tree: Tree, row: Sequence[Floats]) -> int:
    node = tree.nodes[0]
    while split := node.split:
        node = tree.nodes[split.left if split.goes_left(row[split.feature])[0] else split.right]
    return node.leaf or 0


def influence(run: Run, stages: int) -> Floats:
    """Each feature's share of the gains of all the splits, in the stages that moved F."""
    gains = np.zeros(len(run.problem.features))
    for stage in run.stages[:stages]:
        if stage.outcome.moves:
            splits = stage.tree.records[stage.tree.records["left"] > 0]
            np.add.at(gains, splits["feature"], splits["gain"])
    return gains / gains.sum() if gains.any() else gains


def partial_dependence(
    run: Run, feature: int, grid: Floats, stages: int, progress: Callable[[float], None] | None = None
) -> Floats:
    """The weighted mean of F over the training rows, with one feature set to each value of the grid.

    `progress` is told the share done, and may raise to cancel.
    """
    training, grid = run.booster.training, np.asarray(grid, float)
    rows = run.problem.rows[training.index]
    sums = np.zeros(len(grid))
    for start in range(0, len(rows), _BLOCK_ROWS):
        block = rows[start : start + _BLOCK_ROWS]
        columns = [select(each.values, block) for each in run.problem.features]
        w = None if training.w is None else training.w[start : start + _BLOCK_ROWS]
        for stage in run.stages[:stages]:
            if progress:
                progress((start + len(block) * (stage.number - 1) / stages) / len(rows))
            for leaf, reached, points in _reach(stage.tree, columns, feature, grid):
                weight = np.count_nonzero(reached) if w is None else np.einsum("i,i", w, reached)
                sums += stage.update[leaf] * weight * points
    return run.f0 + sums / run.fitted_weight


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
