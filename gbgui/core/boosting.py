"""The boosting loop."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from gbgui.core.arrays import Floats, total
from gbgui.core.booster import Booster, Point, Scores
from gbgui.core.line_search import Outcome
from gbgui.core.recipe import LeafOverride
from gbgui.core.stage import Stage
from gbgui.core.step_rules import Step, choose_step
from gbgui.core.training import draw_subsample
from gbgui.core.trees.grower import Grower
from gbgui.core.trees.tree import Tree


def boost(booster: Booster, stale: list[LeafOverride]) -> Iterator[tuple[Stage, Scores]]:
    """Every stage in turn, until one diverges. Overrides whose tree has changed are added to `stale`."""
    grower = Grower(booster.features, booster.codes, booster.training.w, booster.recipe.shape)
    with np.errstate(all="ignore"):
        point = booster.at(booster.start)
    for m in count(1):
        with np.errstate(all="ignore"):  # An overflow is an outcome.
            stage, point = _stage(m, point, booster, grower, stale)
        yield stage, point.F
        if stage.outcome is Outcome.DIVERGED:
            return


def _stage(
    m: int, before: Point, booster: Booster, grower: Grower, stale: list[LeafOverride]
) -> tuple[Stage, Point]:
    recipe = booster.recipe
    drawn = draw_subsample(len(before.score), recipe, m)

    # 1. Gradient
    g = before.evaluation.g

    # 2. Tree
    tree, leaf = grower.grow(g, drawn, booster.noise(before))
    h, edited = _overridden(tree, [each for each in recipe.overrides if each.stage == m], stale)

    # 3. Line search
    wh = tree.weights * h
    A, B = total(tree.means, wh), total(h, wh)
    direction = booster.direction(tree, h, before.score, leaf, drawn, before.evaluation)
    step = choose_step(recipe.step, direction, A, B, recipe.newton_reach / recipe.nu)

    # 4. Update
    update = recipe.nu * step.move
    after = booster.at(booster.moved(before.F, tree, update, leaf))

    if not math.isfinite(after.evaluation.loss + total(update)):
        step = Step.none(Outcome.DIVERGED, tree.leaf_count)
        update, after = step.move, before
    losses = before.evaluation.loss, after.evaluation.loss, booster.held_out_loss(after.F)
    search = step.gamma, A, B, step.outcome
    return Stage(m, tree, h, step.leaf_gamma, update, *search, *losses, edited, step.capped), after


def _overridden(
    tree: Tree, overrides: list[LeafOverride], stale: list[LeafOverride]
) -> tuple[Floats, frozenset[int]]:
    """h, and the leaves where it is the user's."""
    if not overrides:
        return tree.means, frozenset()
    h, edited = tree.means.copy(), set()
    for override in overrides:
        if override.tree == tree.signature and 0 <= override.leaf < tree.leaf_count:
            h[override.leaf] = override.h
            edited.add(override.leaf)
        else:
            stale.append(override)
    return h, frozenset(edited)
