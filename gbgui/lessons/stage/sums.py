"""Sums over rows, written term by term."""

import numpy as np

from gbgui.core.arrays import Floats, total
from gbgui.core.losses import Line, Loss
from gbgui.lessons.expressions import HALF, Expression, Square, Value, long_sum, minus, shown_places, times
from gbgui.lessons.rounding import subtractable, without_noise
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.steps import Equation, chain

_SETTLED = 1e-9


def written_sum(values: Floats, w: Floats | None, *more: Floats) -> Expression:
    """Σ w × values × more."""
    factors = [factor for factor in (w, values, *more) if factor is not None]
    places = shown_places(len(values))
    return long_sum((times(*(float(factor[i]) for factor in factors)) for i in places), len(values))


def settled_sum(values: Floats, w: Floats | None) -> float:
    """0 when the terms cancel and leave only rounding error."""
    value = total(values, w)
    return 0.0 if abs(value) <= _SETTLED * total(np.abs(values), w) else value


def slope_check(loss: Loss, line: Line, gamma: float, name: str) -> Equation:
    """Σ g h after the whole step, which is 0 at the lowest point."""
    g = loss.negative_gradient(line.y, line.score + gamma * line.h)
    terms = written_sum(g, line.w) if (line.h == 1).all() else written_sum(g, line.w, line.h)
    return chain(name, terms, settled_sum(g * line.h, line.w), label="Check, at that point")


def difference(name: str, first: Value, second: Value, label: str = "") -> Equation:
    worked = minus(first, second) if subtractable(first, second) else None
    value = without_noise(first - second, first)
    return chain(name, worked, value, label=label)


def summed_loss(facts: StageFacts, loss: Value) -> Equation:
    """The loss after the stage, over its fitted rows."""
    run, name = facts.run, f"L({facts.new})"
    shown = facts.shown()
    y, score = facts.vectors.y[shown], facts.score(shown, after=True)
    if run.loss.is_quadratic:
        residuals = dict(zip(shown, map(without_noise, (y - score).tolist(), y.tolist()), strict=True))
        squares = facts.weighted_sum(lambda i: Square(residuals[i]))
        return chain(name, f"½{facts.sigma}(yᵢ − {facts.new})²", times(HALF, squares), loss)
    terms = dict(zip(shown, facts.row_losses(shown).tolist(), strict=True))
    return chain(name, f"{facts.sigma}ℓ(yᵢ, {facts.new})", facts.weighted_sum(terms.__getitem__), loss)
