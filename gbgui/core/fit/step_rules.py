"""How far a stage moves along its trees: the answers of the textbooks, of XGBoost and of AdaBoost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gbgui.core.arrays import EPSILON, Floats, Ints, largest, total, weighted
from gbgui.core.fit.direction import Direction, joint_line
from gbgui.core.losses import Evaluation, Exponential, Loss
from gbgui.core.losses.solvers import BALANCED, CAP, Outcome, solve_quadratic

NO_CURVATURE = 1e-150
"""A leaf whose mean curvature is no more than this takes the per-leaf step in place of Newton's."""

_LEAST_CURVATURE = 1e-16
"""Of a row under the second-order rule, as in XGBoost."""


class StepRule(StrEnum):
    LINE_SEARCH = "line-search"
    PER_LEAF = "per-leaf"
    NEWTON = "newton"
    FIXED = "fixed"
    SECOND_ORDER = "second-order"
    ADABOOST = "adaboost"

    @property
    def by_leaf(self) -> bool:
        """Whether each leaf has a step γⱼ of its own, which replaces h."""
        return self in ("per-leaf", "newton", "second-order")

    @property
    def searches_tree(self) -> bool:
        """Whether γ is the γ* of one search along h."""
        return self in ("line-search", "adaboost")

    @property
    def reweighs(self) -> bool:
        """Whether the tree weighs each row by the curvature of its loss."""
        return self in ("second-order", "adaboost")

    @property
    def label(self) -> str:
        return "AdaBoost" if self is StepRule.ADABOOST else self.replace("-", " ").capitalize()

    @property
    def update_name(self) -> str:
        """What is added to F in a leaf, as this rule writes it."""
        return "νγⱼ" if self.by_leaf else "νh" if self is StepRule.FIXED else "νγ*h"

    def suits(self, loss: type[Loss]) -> bool:
        if self is StepRule.ADABOOST:
            return issubclass(loss, Exponential)
        return loss.has_curvature or self not in (StepRule.NEWTON, StepRule.SECOND_ORDER)

    def tree_target(self, loss: Loss, at: Evaluation, w: Floats | None) -> tuple[Floats, Floats | None]:
        """What the least-squares tree is fitted to, and each row's weight in it."""
        if loss.is_quadratic or not self.reweighs:
            return at.g, w
        curvature = loss.output_loss.curvature(at.y, at.score) if at.curvature is None else at.curvature
        if self is StepRule.ADABOOST:
            weights = weighted(curvature, w)
            return 2 * at.y - 1, np.maximum(weights / total(weights), EPSILON**4)
        curvature = np.maximum(loss.second_order_factor * curvature, _LEAST_CURVATURE)
        return at.g / curvature, weighted(curvature, w)


@dataclass(eq=False)
class StepRecord:
    """How far a tree was followed. `move` is what the whole step, unshrunk, would add to F in each leaf.

    Where one γ serves the tree, `leaf_gamma` repeats it and the move is γh. Under a rule by leaf it holds
    each leaf's γⱼ, which is the move, and `gamma` is None. When F stays, both arrays are 0.
    """

    outcome: Outcome
    gamma: float | None
    leaf_gamma: Floats
    move: Floats
    capped: frozenset[int] = frozenset()

    @classmethod
    def none(cls, outcome: Outcome, leaves: int, gamma: float | None = None) -> "StepRecord":
        return cls(outcome, gamma, np.zeros(leaves), np.zeros(leaves))

    def update(self, nu: float) -> Floats:
        return nu * self.move


def shared_step(
    rule: StepRule, loss: Loss, directions: Sequence[Direction], y: Floats, scores: Floats, drawn: Ints | None
) -> list[StepRecord]:
    """One γ for a stage's trees together. `y` and `scores` (output × row) are the training rows'."""
    gamma, outcome = _shared_gamma(rule, loss, directions, y, scores, drawn)
    if gamma is None or not outcome.moves:
        return [StepRecord.none(outcome, len(each.h), gamma) for each in directions]
    return [
        StepRecord(
            outcome,
            gamma,
            np.array([gamma] * len(each.h)),
            gamma * each.h,
            frozenset() if outcome is Outcome.STEP else frozenset(np.flatnonzero(each.h).tolist()),
        )
        for each in directions
    ]


def _shared_gamma(
    rule: StepRule, loss: Loss, directions: Sequence[Direction], y: Floats, scores: Floats, drawn: Ints | None
) -> tuple[float | None, Outcome]:
    first, A, B = directions[0], 0.0, 0.0
    for each in directions:
        A, B = A + each.A, B + each.B
    if not math.isfinite(A + B):
        return None, Outcome.DIVERGED
    if rule == "adaboost" and B and abs(A) <= BALANCED * total(first.leaf_losses, np.abs(first.h)):
        return 0.0, Outcome.CHANCE
    gamma, outcome = solve_quadratic(A, B)
    if gamma is None or outcome is Outcome.UPHILL:
        return gamma if rule.searches_tree and loss.is_quadratic else None, outcome
    if not rule.searches_tree:
        return 1.0, outcome
    if loss.is_quadratic:
        return gamma, outcome
    if len(directions) == 1:
        gamma = loss.minimise(first.line(), _guess(first))
    else:
        gamma = loss.minimise(joint_line(directions, y, scores, drawn))
    if gamma <= 0:
        return 0.0, Outcome.STALLED
    if math.isinf(gamma):
        is_perfect = rule is StepRule.ADABOOST and first.h.all()
        return CAP / max(
            largest(each.h) for each in directions
        ), Outcome.PERFECT if is_perfect else Outcome.CAPPED
    return gamma, outcome


def _guess(direction: Direction) -> float:
    """One Newton step, where taking it from the leaves' sums saves the search a pass over the rows."""
    if direction.pooled or not direction.loss.has_curvature:
        return 0.0
    curvature = total(direction.h**2 * direction.leaf_curvatures())
    return direction.A / curvature if curvature else 0.0


def step_by_leaf(
    rule: StepRule, direction: Direction, covers: Floats, share: float, reach: float
) -> StepRecord:
    """These rules take only the regions from the tree, so a changed h has no say.

    `covers` is each leaf's H + λ, for the second-order rule. Newton's steps are multiplied by `share`, and a
    leaf whose step is then longer than `reach` is searched instead.
    """
    loss, means, leaves = direction.loss, direction.means, len(direction.h)
    if not math.isfinite(direction.A + direction.B):
        return StepRecord.none(Outcome.DIVERGED, leaves)
    if not (means**2).any():
        return StepRecord.none(Outcome.ZERO_DIRECTION, leaves)
    if rule is StepRule.SECOND_ORDER or loss.is_quadratic:
        gamma = means * direction.weights / covers if rule is StepRule.SECOND_ORDER else means
        return StepRecord(Outcome.STEP, None, gamma, gamma)
    gamma, to_search = np.zeros(leaves), list(range(leaves))
    if rule is StepRule.NEWTON:
        curvature = direction.leaf_curvatures() / direction.weights
        flat = curvature <= NO_CURVATURE
        np.divide(share * means, curvature, out=gamma, where=~flat)
        to_search = np.flatnonzero(flat | (np.abs(gamma) > reach)).tolist()
    capped = set()
    for leaf in to_search:
        gamma[leaf] = loss.minimise(direction.leaf_line(leaf))
        if math.isinf(gamma[leaf]):
            gamma[leaf] = math.copysign(CAP, gamma[leaf])
            capped.add(leaf)
    if not gamma.any():
        return StepRecord.none(Outcome.STALLED, leaves)
    return StepRecord(Outcome.CAPPED if capped else Outcome.STEP, None, gamma, gamma, frozenset(capped))
