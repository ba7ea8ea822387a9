"""A problem on the negative gradient under a loss other than squared error."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from gbgui.lessons.expressions import Call, Expression, Quotient, Value, minus, plus
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.directions import Numbers
from gbgui.lessons.practice.exercise import Blank, Exercise, Slip
from gbgui.lessons.practice.tables import ascending, stump_document, table_grid
from gbgui.lessons.steps import Step, chain, say
from gbgui.text.digits import subscript


@dataclass(frozen=True)
class _Case:
    """`work` gives a row's sum and its g, from its y. Each slip has a title, a reason and its own g."""

    settings: Mapping[str, Any]
    given: tuple[Step, ...]
    y: Numbers
    score: Fraction
    lead: tuple[Step, ...]
    work: Callable[[Fraction], tuple["Expression | None", Value]]
    slips: tuple[tuple[str, str, Callable[[Fraction], Value]], ...]


def gradient_exercise(dice: Dice) -> Exercise:
    case = dice.in_turn((_absolute, _logistic, _huber, _poisson, _quantile))(dice)
    names, worked = [f"g{subscript(row + 1)}" for row in range(len(case.y))], [*map(case.work, case.y)]
    g = [value for _, value in worked]
    columns = {"x": ascending(dice, len(case.y)), "y": case.y}
    return Exercise(
        given=(*case.given, chain("F", float(case.score))),
        grid=table_grid({"y": case.y}),
        question="Every row has the score F. Find each negative gradient, g = −∂ℓ/∂F.",
        blanks=tuple(map(Blank, names, g)),
        hint="Differentiate ℓ by F, and change the sign. g is positive where F should rise.",
        steps=(*case.lead, *(chain(name, *sides) for name, sides in zip(names, worked, strict=True))),
        candidate_slips=(
            Slip(
                "The residual", "g is y − F only under squared error.", tuple(y - case.score for y in case.y)
            ),
            Slip(
                "Sign reversed",
                "That is the gradient. The tree is fitted to its negative.",
                tuple(-v for v in g),
            ),
            *(Slip(title, why, tuple(map(wrong, case.y))) for title, why, wrong in case.slips),
        ),
        opens=stump_document(columns, 5, start=float(case.score), **case.settings),
    )


def _around(dice: Dice, near: int) -> tuple[Fraction, Numbers]:
    """A score, and targets far below it, far above it and less than `near` from it."""
    score = Fraction(10 * dice.whole(3, 8))
    r = -near - dice.whole(1, 9), near + dice.whole(1, 20), dice.whole(1, near - 1) * dice.pick((-1, 1))
    return score, tuple(score + each for each in dice.sample(r, 3))


def _sign(value: Fraction) -> Fraction:
    return Fraction(1 if value > 0 else -1)


def _absolute(dice: Dice) -> _Case:
    F, y = _around(dice, 5)
    return _Case(
        {"loss": "absolute"},
        (say("The loss is absolute error, ℓ = |y − F|."),),
        y,
        F,
        (say("ℓ is a V with slopes of ±1, so only the side of F that y lies on counts."),),
        lambda y: (Call("sign", minus(y, F)), _sign(y - F)),
        (("The loss itself", "g is the slope of ℓ, and not its height.", lambda y: abs(y - F)),),
    )


def _huber(dice: Dice) -> _Case:
    delta = dice.whole(3, 6)
    F, y = _around(dice, delta)
    return _Case(
        {"loss": "huber", "delta": float(delta)},
        (
            say("The loss is Huber's. With r = y − F, ℓ is ½r² while |r| ≤ δ, and δ(|r| − δ/2) beyond."),
            chain("δ", delta),
        ),
        y,
        F,
        (say("Within δ of F the gradient is the residual. Beyond that it stays at ±δ."),),
        lambda y: (minus(y, F), y - F) if abs(y - F) <= delta else (None, delta * _sign(y - F)),
        (
            ("Every row clipped", "A residual within δ is kept as it is.", lambda y: delta * _sign(y - F)),
            (
                "Clipped to 1",
                "The straight parts have the slope δ.",
                lambda y: y - F if abs(y - F) <= delta else _sign(y - F),
            ),
        ),
    )


def _quantile(dice: Dice) -> _Case:
    alpha = Fraction(dice.pick((10, 25, 75, 80, 90)), 100)
    F, y = _around(dice, 5)
    return _Case(
        {"loss": "quantile", "alpha": float(alpha)},
        (
            say("The loss is quantile loss: ℓ is α(y − F) where y is above F, and (1 − α)(F − y) below."),
            chain("α", float(alpha)),
        ),
        y,
        F,
        (say("g is α where y is above F, and α − 1 where it is below."),),
        lambda y: (None, alpha) if y > F else (minus(alpha, 1), alpha - 1),
        (
            ("α and 1 − α swapped", "Rows above F pull with α.", lambda y: 1 - alpha if y > F else -alpha),
            ("No sign", "A row below F pulls it down.", lambda y: alpha if y > F else 1 - alpha),
        ),
    )


def _logistic(dice: Dice) -> _Case:
    F = Fraction(dice.whole(2, 20) * dice.pick((-1, 1)), 10)
    p = 1 / (1 + math.exp(-F))
    return _Case(
        {"loss": "logistic"},
        (say("The loss is logistic, ℓ = log(1 + exp(F)) − yF, so F is the log-odds that y is 1."),),
        tuple(map(Fraction, dice.sample((0, 1), 2))),
        F,
        (chain("g", "y − p"), chain("p", Quotient(1, plus(1, Call("exp", float(-F)))), p)),
        lambda y: (minus(y, p), float(y) - p),
        (
            ("The other class's p", "p is 1/(1 + exp(−F)), with a minus.", lambda y: float(y) - 1 + p),
            ("The odds for p", "exp(F) is the odds. p is odds/(1 + odds).", lambda y: float(y) - math.exp(F)),
        ),
    )


def _poisson(dice: Dice) -> _Case:
    F = Fraction(dice.whole(2, 15), 10)
    mu = math.exp(F)
    return _Case(
        {"loss": "poisson"},
        (say("The loss is Poisson's. Up to a constant ℓ = exp(F) − yF, so F is the log of the mean count."),),
        tuple(map(Fraction, dice.sample(range(7), 3))),
        F,
        (chain("g", "y − μ"), chain("μ", Call("exp", float(F)), mu)),
        lambda y: (minus(y, mu), float(y) - mu),
        (
            (
                "Divided by μ",
                "y/μ − 1 is the slope in μ, and the slope in F is asked.",
                lambda y: float(y) / mu - 1,
            ),
        ),
    )
