"""How far a stage moves along its tree: the textbooks' four answers."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gbgui.core.arrays import Floats, largest, total
from gbgui.core.fit.direction import Direction
from gbgui.core.losses import Loss
from gbgui.core.losses.solvers import CAP, Outcome, solve_quadratic

NO_CURVATURE = 1e-150
"""A leaf whose mean curvature is no more than this takes the per-leaf step in place of Newton's."""


class StepRule(StrEnum):
    LINE_SEARCH = "line-search"
    PER_LEAF = "per-leaf"
    NEWTON = "newton"
    FIXED = "fixed"

    @property
    def by_leaf(self) -> bool:
        """Whether each leaf has a step γⱼ of its own, which replaces h."""
        return self in ("per-leaf", "newton")

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()

    @property
    def update_name(self) -> str:
        """What is added to F in a leaf, as this rule writes it."""
        return "νγⱼ" if self.by_leaf else "νh" if self is StepRule.FIXED else "νγ*h"

    def suits(self, loss: type[Loss]) -> bool:
        return self is not StepRule.NEWTON or loss.has_curvature


@dataclass(eq=False)
class StepRecord:
    """How far a tree was followed. `move` is what the whole step, unshrunk, would add to F in each leaf.

    Under a line search or a fixed step, `leaf_gamma` repeats γ and the move is γh. Under a rule by leaf it
    holds each leaf's γⱼ, which is the move, and `gamma` is None. When F stays, both arrays are 0.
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


def choose_step(rule: StepRule, direction: Direction, A: float, B: float, reach: float) -> StepRecord:
    leaves = len(direction.h)
    if not math.isfinite(A + B):
        return StepRecord.none(Outcome.DIVERGED, leaves)
    if rule.by_leaf:
        return _step_by_leaf(rule, direction, reach)
    gamma, outcome = solve_quadratic(A, B)
    searched = rule is StepRule.LINE_SEARCH
    if gamma is None or outcome is Outcome.UPHILL:
        return StepRecord.none(outcome, leaves, gamma if searched and direction.loss.is_quadratic else None)
    capped: frozenset[int] = frozenset()
    if not searched:
        gamma = 1.0
    elif not direction.loss.is_quadratic:
        gamma = direction.loss.minimise(direction.line(), _guess(direction, A))
        if gamma <= 0:
            return StepRecord.none(Outcome.STALLED, leaves, 0.0)
        if math.isinf(gamma):
            gamma, outcome = CAP / largest(direction.h), Outcome.CAPPED
            capped = frozenset(np.flatnonzero(direction.h).tolist())
    return StepRecord(outcome, gamma, np.array([gamma] * leaves), gamma * direction.h, capped)


def _guess(direction: Direction, A: float) -> float:
    """One Newton step, where taking it from the leaves' sums saves the search a pass over the rows."""
    if direction.pooled or not direction.loss.has_curvature:
        return 0.0
    curvature = total(direction.h**2 * direction.leaf_curvatures())
    return A / curvature if curvature else 0.0


def _step_by_leaf(rule: StepRule, direction: Direction, reach: float) -> StepRecord:
    """These rules take only the regions from the tree, so a changed h has no say."""
    loss, means, leaves = direction.loss, direction.means, len(direction.h)
    if not (means**2).any():
        return StepRecord.none(Outcome.ZERO_DIRECTION, leaves)
    if loss.is_quadratic:
        return StepRecord(Outcome.STEP, None, means, means)
    gamma, to_search = np.zeros(leaves), list(range(leaves))
    if rule is StepRule.NEWTON:
        curvature = direction.leaf_curvatures() / direction.weights
        flat = curvature <= NO_CURVATURE
        np.divide(means, curvature, out=gamma, where=~flat)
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
