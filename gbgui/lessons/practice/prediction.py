"""A problem on a whole model: predict a new row from three stumps.

The stumps are the ones that boosting really fits to the table that the problem opens. That table holds
every combination of its features, and its target adds one effect for each, so that the effects are at
right angles: each stage takes the largest that is left and shrinks it by 1 − ν.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from gbgui.lessons.expressions import Sum, plus, times
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.exercise import Blank, Exercise, Slip, number_text
from gbgui.lessons.practice.tables import stump_document
from gbgui.lessons.steps import chain, say
from gbgui.text.digits import subscript

_STAGES = 3
_SUBJECTS = (
    ("cost", ("age", "mileage", "power")),
    ("rent", ("area", "age", "distance")),
    ("harvest", ("rain", "sun", "nitrogen")),
)


@dataclass(frozen=True)
class _Effect:
    """The first `cut` of a feature's `values` add `left` to the target, and the rest add `right`."""

    feature: str
    values: tuple[Fraction, ...]
    cut: int
    left: Fraction
    right: Fraction

    @property
    def threshold(self) -> Fraction:
        return (self.values[self.cut - 1] + self.values[self.cut]) / 2

    @property
    def question(self) -> str:
        return f"{self.feature} ≤ {number_text(self.threshold)}"

    @property
    def gain(self) -> Fraction:
        """Per row. The effect has mean 0, so this is its variance."""
        return -self.left * self.right

    def at(self, value: Fraction) -> Fraction:
        return self.left if value <= self.threshold else self.right


def prediction_exercise(dice: Dice) -> Exercise:
    target, features = dice.pick(_SUBJECTS)
    nu, f0 = dice.pick((Fraction(1, 2), Fraction(1, 5), Fraction(1, 10))), Fraction(10 * dice.whole(6, 12))
    while True:
        effects = [_effect(dice, name, count) for name, count in zip(features, (3, 2, 2), strict=True)]
        trees = _boosted(effects, nu)
        row = {effect.feature: effect.threshold + dice.pick((-7, -3, 0, 0, 4, 6)) for effect in effects}
        h = [tree.at(row[tree.feature]) for tree in trees]
        whole = all(tree.left.denominator == tree.right.denominator == 1 for tree in trees)
        if whole and len({tree.feature for tree in trees}) > 1 and sum(h) != 0:
            break
    total = sum(h, Fraction(0))
    answer = f0 + nu * total
    strictly = sum(tree.left if row[tree.feature] < tree.threshold else tree.right for tree in trees)
    backwards = sum(tree.left + tree.right for tree in trees) - total
    names = [f"h{subscript(stage + 1)}" for stage in range(_STAGES)]
    combinations = list(product(*(effect.values for effect in effects)))
    columns = dict(zip(features, zip(*combinations, strict=True), strict=True))
    y = tuple(f0 + sum(map(_Effect.at, effects, values)) for values in combinations)
    return Exercise(
        given=(
            say(f"A model of {target} has three stumps, each with γ* = 1."),
            chain("F₀", f0),
            chain("ν", float(nu)),
        ),
        grid=(
            ("tree", "question", "h if yes", "h if no"),
            *(
                (name, tree.question, number_text(tree.left), number_text(tree.right))
                for name, tree in zip(names, trees, strict=True)
            ),
        ),
        question=f"Predict {target} for a row with "
        + ", ".join(f"{name} = {number_text(value)}" for name, value in row.items())
        + ".",
        blanks=(Blank("F₃", answer),),
        hint="Find the row's leaf in each tree. Every tree adds ν times its leaf's value to F₀.",
        steps=(
            *(
                chain(f"{name}(x)", value, label=_path(tree, row[tree.feature]))
                for name, tree, value in zip(names, trees, h, strict=True)
            ),
            chain("F₃", "F₀ + ν(h₁(x) + h₂(x) + h₃(x))", plus(f0, times(nu, Sum(tuple(h)))), answer),
        ),
        candidate_slips=(
            Slip("No shrinkage", "Each leaf value is multiplied by ν.", (f0 + total,)),
            Slip("F₀ left out", "The trees only correct the starting value.", (nu * total,)),
            Slip("F₀ shrunk too", "ν multiplies the trees and not F₀.", (nu * (f0 + total),)),
            Slip(
                "Trees averaged", "A forest averages its trees. Boosting adds them.", (f0 + nu * total / 3,)
            ),
            Slip("Only the last tree", "Every stage's update stays in the model.", (f0 + nu * h[-1],)),
            Slip("A tie sent right", "A value equal to the threshold answers yes.", (f0 + nu * strictly,)),
            Slip("Yes and no swapped", "Values up to the threshold answer yes.", (f0 + nu * backwards,)),
        ),
        opens=stump_document({**columns, target: y}, _STAGES, float(nu)),
        opens_at=_STAGES,
    )


def _effect(dice: Dice, feature: str, count: int) -> _Effect:
    values = tuple(sorted(map(Fraction, dice.sample(range(10, 100, 10), count))))
    cut = dice.whole(1, count - 1)
    size = Fraction(dice.whole(4, 20) // (count - 1) * dice.pick((-1, 1)))
    return _Effect(feature, values, cut, -size * (count - cut), size * cut)


def _boosted(effects: list[_Effect], nu: Fraction) -> list[_Effect]:
    """The stumps in the order fitted, or none if rounding could decide a tie between two."""
    trees = []
    for _ in range(_STAGES):
        best, *effects = sorted(effects, key=lambda effect: -effect.gain)
        if best.gain == effects[0].gain:
            return []
        trees.append(best)
        effects.append(replace(best, left=best.left * (1 - nu), right=best.right * (1 - nu)))
    return trees


def _path(tree: _Effect, value: Fraction) -> str:
    answer = "yes" if value <= tree.threshold else "no"
    return f"{tree.feature} = {number_text(value)} answers {answer} to {tree.question}"
