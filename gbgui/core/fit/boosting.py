"""The boosting loop."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Protocol

import numpy as np

from gbgui.core.arrays import EPSILON, Floats, Ints, total
from gbgui.core.fit.direction import Direction
from gbgui.core.fit.grower import Grower, Grown
from gbgui.core.fit.recipe import LeafOverride
from gbgui.core.fit.sampling import draw_subsample
from gbgui.core.fit.stage import FittedTerm, Stage
from gbgui.core.fit.step_rules import StepRecord, choose_step
from gbgui.core.fit.training import Point, Scores, Training
from gbgui.core.losses import Evaluation
from gbgui.core.losses.solvers import ENDINGS, Outcome

_NOISE_ROWS = 512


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
        grower = Grower(training.problem.features, training.codes, training.rows.w, training.recipe.shape)
        return _boost(training, start, grower)


def _boost(training: Training, point: Point, grower: Grower) -> Iterator[tuple[Stage, Scores]]:
    for m in count(1):
        with np.errstate(all="ignore"):  # An overflow is an outcome.
            stage, point = _stage(m, point, training, grower)
        yield stage, point.F
        if stage.outcome in ENDINGS:
            return


def _stage(m: int, before: Point, training: Training, grower: Grower) -> tuple[Stage, Point]:
    recipe, rows, loss = training.recipe, training.rows, training.loss.output_loss
    drawn = draw_subsample(len(rows.y), recipe, m)
    terms, leaves = [], []

    # 1. Gradient
    for output, at in enumerate(before.outputs):
        # 2. Tree
        tree, means, weights, leaf = grown = grower.grow(at.g, drawn, _noise(training, at))
        h, edited = _overridden(grown, [each for each in recipe.overrides if each.stage == m])

        # 3. Line search
        wh = weights * h
        A, B = total(means, wh), total(h, wh)
        direction = Direction(loss, means, weights, h, at.y, at.score, rows.w, leaf, at).only(drawn)
        step = choose_step(recipe.step, direction, A, B, recipe.newton_reach / recipe.nu)
        terms.append(
            FittedTerm(
                tree=tree,
                update=step.update(recipe.nu),
                output=output,
                means=means,
                weights=weights,
                h=h,
                A=A,
                B=B,
                step=step,
                edited=edited,
            )
        )
        leaves.append(leaf)

    # 4. Update
    return take_step(training, m, before, terms, leaves)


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
    return Stage(
        number=m, terms=terms, loss_before=before.loss, loss=after.loss, held_out_loss=held_out
    ), after


def _noise(training: Training, at: Evaluation) -> float:
    """The rounding error in g: its own, and what it inherits from the score. A spread of rows will do."""
    loss, some = training.loss.output_loss, slice(None, None, 1 + len(at.g) // _NOISE_ROWS)
    inherited = np.abs(at.score[some])
    if not loss.is_quadratic:
        inherited += not loss.link.is_identity
        inherited *= loss.curvature(at.y[some], at.score[some])
    size = np.abs(at.g[some]) + inherited
    # A few units in the last place; or, with a small ν, the most that would vanish when added to F.
    return EPSILON * min(max(8, 1 / training.recipe.nu), 1e4) * float(size[size.argmax()])


def _overridden(grown: Grown, overrides: list[LeafOverride]) -> tuple[Floats, frozenset[int]]:
    """h, and the leaves where it is the user's."""
    if not overrides:
        return grown.means, frozenset()
    values = {override.leaf: override.h for override in overrides if override.fits(grown.tree)}
    h = grown.means.copy()
    h[list(values)] = list(values.values())
    return h, frozenset(values)
