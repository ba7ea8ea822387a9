"""The boosting loop."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Protocol

import numpy as np

from gbgui.core.arrays import EPSILON, Floats, Ints, weighted
from gbgui.core.fit.direction import Direction
from gbgui.core.fit.grower import Grower, Grown
from gbgui.core.fit.pruning import pruned
from gbgui.core.fit.recipe import Penalties, Recipe
from gbgui.core.fit.sampling import draw_subsample
from gbgui.core.fit.stage import FittedTerm, Stage
from gbgui.core.fit.step_rules import StepRecord, StepRule, shared_step, step_by_leaf
from gbgui.core.fit.training import Point, Scores, Training
from gbgui.core.kernels.by_leaf import sum_by_leaf
from gbgui.core.kernels.warm_up import kernels
from gbgui.core.losses import Evaluation
from gbgui.core.losses.solvers import CAP, Outcome
from gbgui.core.model.tree import Tree

_NOISE_ROWS = 512
_NO_PENALTIES = Penalties(0.0, 0.0, 0.0)


class Method(Protocol):
    """Where a run's trees come from."""

    def f0(self, training: Training) -> Floats:
        """The start, for each output."""

    def stages(self, training: Training, start: Point) -> Iterator[tuple[Stage, Scores]]:
        """Each stage in turn, with F after it."""


class Boosting:
    """Grows a tree for the gradient, and steps along it."""

    def f0(self, training: Training) -> Floats:
        best, start = training.best_constant, training.recipe.start
        return best if start is None else np.full(len(best), float(start))

    def stages(self, training: Training, start: Point) -> Iterator[tuple[Stage, Scores]]:
        has_weights = training.rows.w is not None or (
            training.recipe.step.reweighs and not training.loss.is_quadratic
        )
        grower = Grower(training.problem.features, training.codes, has_weights, training.recipe.shape)
        return _boost(training, start, grower)


def _boost(training: Training, point: Point, grower: Grower) -> Iterator[tuple[Stage, Scores]]:
    for m in count(1):
        stage, point = _stage(m, point, training, grower)
        yield stage, point.F
        if stage.is_last:
            return


@np.errstate(all="ignore")  # An overflow is an outcome.
def _stage(m: int, before: Point, training: Training, grower: Grower) -> tuple[Stage, Point]:
    recipe, rows, loss, rule = training.recipe, training.rows, training.loss, training.recipe.step
    drawn = draw_subsample(len(rows.y), recipe, m)
    trees, edits, directions = [], [], []

    for output, at in enumerate(before.outputs):
        # 1. Gradient
        values, weights = rule.tree_target(loss, at, rows.w)

        # 2. Tree
        trees.append(grown := _tree(training, grower, at, values, weights, drawn))
        edits.append(edited := _edits(recipe, m, output, grown.tree))
        directions.append(_direction(training, at, grown, edited, drawn))

    # 3. Line search
    if rule.by_leaf:
        l2, reach = (recipe.shape.penalties or _NO_PENALTIES).l2, recipe.newton_reach / recipe.nu
        steps = [
            step_by_leaf(rule, direction, grown.weights + l2, loss.newton_share, reach)
            for direction, grown in zip(directions, trees, strict=True)
        ]
    else:
        steps = shared_step(rule, loss, directions, rows.y, before.F.training, drawn)

    # 4. Update
    terms = [
        FittedTerm.of(
            trees[output].tree, output, directions[output], step, recipe.nu, frozenset(edits[output])
        )
        for output, step in enumerate(steps)
    ]
    return take_step(training, m, before, terms, [grown.leaf for grown in trees])


def _tree(
    training: Training,
    grower: Grower,
    at: Evaluation,
    values: Floats,
    weights: Floats | None,
    drawn: Ints | None,
) -> Grown:
    rule, penalties = training.recipe.step, training.recipe.shape.penalties
    grown = grower.grow(values, weights, drawn, 8 * EPSILON if rule == "adaboost" else _noise(training, at))
    if penalties and penalties.min_gain:
        grown = pruned(grown, penalties.min_gain)
    return grown if training.loss.outputs == 1 else grown._replace(leaf=grown.leaf.copy())


def _direction(
    training: Training, at: Evaluation, grown: Grown, edits: dict[int, float], drawn: Ints | None
) -> Direction:
    rule, w, (tree, means, weights, leaf) = training.recipe.step, training.rows.w, grown
    h = means
    if not training.loss.is_quadratic and rule.reweighs:
        # The tree's own means and weights are of another target.
        some = slice(None) if drawn is None else drawn
        weights = tree.leaf_rows.astype(float) if w is None else sum_by_leaf(leaf[some], w[some], len(h))
        if rule is StepRule.ADABOOST:
            h, means = (
                np.where(means > 0, 1.0, -1.0),
                sum_by_leaf(leaf[some], weighted(at.g, w)[some], len(h)) / weights,
            )
        else:
            h = means = means * grown.weights / weights
    if edits:
        h = h.copy()
        h[list(edits)] = list(edits.values())
    return Direction(training.loss.output_loss, means, weights, h, at.y, at.score, w, leaf, at).only(drawn)


def take_step(
    training: Training, m: int, before: Point, terms: Sequence[FittedTerm], leaves: Sequence[Ints] = ()
) -> tuple[Stage, Point]:
    """Add the terms' updates to F, unless that overflows."""
    after = training.at(training.moved(before.F, terms, leaves))
    if not math.isfinite(after.loss + sum([sum(term.update.tolist()) for term in terms])):
        steps = (StepRecord.none(Outcome.DIVERGED, term.tree.leaf_count) for term in terms)
        terms = [replace(term, step=step, update=step.move) for term, step in zip(terms, steps, strict=True)]
        after = before
    held_out = training.held_out_loss(after.F)
    stage = Stage(
        number=m,
        terms=terms,
        loss_before=before.loss,
        loss=after.loss,
        held_out_loss=held_out,
        is_last=_ends_run(terms[0].step.outcome, training.recipe, after),
    )
    return stage, after


def _ends_run(outcome: Outcome, recipe: Recipe, after: Point) -> bool:
    """After either of AdaBoost's endings the same tree would come again, unless other rows are drawn."""
    if outcome is Outcome.PERFECT and recipe.subsample == 1:
        # A shrunken step may not outweigh F, so the tree is taken until every margin is a whole step.
        return float(np.abs(after.outputs[0].g).max()) <= math.exp(-CAP) * (1 + 1e-9)
    return outcome is Outcome.DIVERGED or (outcome is Outcome.CHANCE and recipe.subsample == 1)


def _noise(training: Training, at: Evaluation) -> float:
    """The rounding error in g: its own, and what it inherits from the score. A spread of rows will do."""
    loss, some = training.loss.output_loss, slice(None, None, 1 + len(at.g) // _NOISE_ROWS)
    inherited = at.score[some]
    if not loss.is_quadratic:
        inherited = (np.abs(inherited) + (not loss.link.is_identity)) * loss.curvature(at.y[some], inherited)
    size = kernels(len(at.g)).largest_sum(at.g[some], inherited)
    # A few units in the last place; or, with a small ν, the most that would vanish when added to F.
    return EPSILON * min(max(8, 1 / training.recipe.nu), 1e4) * float(size)


def _edits(recipe: Recipe, m: int, output: int, tree: Tree) -> dict[int, float]:
    """The user's own h, by leaf."""
    if not recipe.overrides:
        return {}
    here = (each for each in recipe.overrides if (each.stage, each.output) == (m, output))
    return {each.leaf: each.h for each in here if each.fits(tree)}
