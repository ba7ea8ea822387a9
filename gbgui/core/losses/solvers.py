"""Ways to find the least value of a convex function of one step γ, and the names of what can happen."""

import math
from collections.abc import Callable
from enum import StrEnum
from fractions import Fraction
from typing import TypeVar

import numpy as np

from gbgui.core.arrays import Floats, total

Number = TypeVar("Number", float, Fraction)

CAP = 2.0
"""The largest |γh| of a step whose search has no finite minimum."""

BALANCED = 1e-12
"""Two sums of weights this close, relative to their size, count as equal."""

_SAMPLE = 4096


class Outcome(StrEnum):
    STEP = "step"
    CAPPED = "capped"
    ZERO_DIRECTION = "zero-direction"
    UPHILL = "uphill"
    STALLED = "stalled"
    DIVERGED = "diverged"
    PERFECT = "perfect"
    """AdaBoost's ε = 0."""
    CHANCE = "chance"
    """AdaBoost's ε = ½."""

    @property
    def moves(self) -> bool:
        """Whether F changes."""
        return self in ("step", "capped", "perfect")


def solve_quadratic(A: Number, B: Number) -> tuple[Number | None, Outcome]:
    """The minimiser A/B of L(0) − γA + ½γ²B. It is given for an uphill direction too, but not taken."""
    if B == 0:
        return None, Outcome.ZERO_DIRECTION
    return A / B, Outcome.STEP if A > 0 else Outcome.UPHILL


def solve_kinked(kinks: Floats, jumps: Floats, descent: float) -> float:
    """The minimiser of a broken line whose slope starts at −descent and rises by `jumps` at `kinks`.

    This is a weighted quantile. A flat stretch gives its midpoint.
    """
    sought = descent * np.array([1 - BALANCED, 1 + BALANCED])
    if len(kinks) > 16 * _SAMPLE:
        # Sorting is the slow part, so keep only the kinks around a sample's answer, if the true one is there.
        some = slice(None, None, len(kinks) // _SAMPLE)
        shares = descent / total(jumps) + np.array([-0.03, 0.03])
        low, high = _first_reaching(kinks[some], jumps[some], shares * total(jumps[some]))
        near, passed = np.flatnonzero((low <= kinks) & (kinks <= high)), total(jumps * (kinks < low))
        if passed < sought[0] and sought[1] < passed + total(jumps[near]):
            kinks, jumps, sought = kinks[near], jumps[near], sought - passed
    return float(_first_reaching(kinks, jumps, sought).mean())


def _first_reaching(kinks: Floats, jumps: Floats, rises: Floats) -> Floats:
    order = np.argsort(kinks)
    return kinks[order.take(np.searchsorted(np.cumsum(jumps[order]), rises), mode="clip")]


def solve_smooth(
    derivatives: Callable[[float], tuple[float, float]],
    guess: float,
    reach: float,
    precision: float,
    tolerance: float,
) -> float:
    """The zero of a rising slope, by Newton's method from a guess, kept inside a shrinking bracket.

    `derivatives(γ)` gives the slope and the curvature. `reach` bounds the first step, and steps below
    `precision` are rounding error. The search ends with a step of less than `tolerance` × γ.
    """
    gamma, low, high, last_step = guess if abs(guess) < reach else 0.0, -math.inf, math.inf, math.inf
    while math.isfinite(gamma):
        slope, curvature = derivatives(gamma)
        if slope == 0:
            break
        low, high = (gamma, high) if slope < 0 else (low, gamma)
        step = abs(slope) / curvature if 0 < curvature < math.inf else math.inf
        # Each step doubles the correct digits, so the error left by this one is negligible.
        if step <= max(tolerance * abs(gamma), precision):
            return gamma - math.copysign(step, slope)
        if not step < min(last_step / 2, high - low, reach):
            if math.isinf(high - low):
                step, reach = reach, 4 * reach
            else:
                step = (high - low) / 2
                if step <= max(1e-15 * abs(gamma), precision):
                    break
        gamma -= math.copysign(step, slope)
        last_step = step
    return gamma
