"""Problems on the start of a run and on one tree."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from statistics import mean, median

from gbgui.document.document import Lab
from gbgui.lessons.expressions import Quotient, Square, minus, plus
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.directions import SQUARED_ERROR, Numbers
from gbgui.lessons.practice.exercise import Blank, Exercise, Slip, number_text
from gbgui.lessons.practice.tables import (
    SUBJECTS,
    ascending,
    grid_row,
    mean_step,
    row_numbers,
    stump_document,
    table_grid,
)
from gbgui.lessons.steps import Equation, aside, chain, say
from gbgui.lessons.typed import vector_text
from gbgui.text.digits import leaf_name, subscript

_TOTALS = ("Leaf totals, not means", "Divide each leaf's sum by its number of rows.")


def leaf_values_exercise(dice: Dice) -> Exercise:
    while True:
        sizes = [dice.whole(1, 4) for _ in range(dice.whole(2, 3))]
        groups = [dice.vector(size, -7, 8) for size in sizes]
        means = tuple(map(mean, groups))
        kind = all(value and value.denominator <= 2 for value in means) and len(set(means)) == len(means)
        if kind and 5 <= sum(sizes) <= 7:
            break
    rows = dice.sample([(leaf, value) for leaf, group in enumerate(groups) for value in group], sum(sizes))
    r, leaves = [value for _, value in rows], [leaf for leaf, _ in rows]
    totals = tuple(sum(group, Fraction(0)) for group in groups)
    return Exercise(
        given=(
            say(f"{SQUARED_ERROR} A tree has sorted the rows, with residuals r, into {len(sizes)} leaves."),
        ),
        grid=(row_numbers(len(r)), grid_row("r", r), ("leaf", *map(leaf_name, leaves))),
        question="What value h does each leaf hold?",
        blanks=tuple(Blank(f"h in {leaf_name(leaf)}", value) for leaf, value in enumerate(means)),
        hint="Take one leaf at a time. Which single number is nearest to its residuals, in squared error?",
        steps=(
            *(
                mean_step(f"h({leaf_name(leaf)})", group, f"Leaf {leaf + 1}")
                for leaf, group in enumerate(groups)
            ),
            aside("The slope of ½Σ(rᵢ − h)² within a leaf is −Σ(rᵢ − h), which is 0 at the mean."),
        ),
        candidate_slips=(
            Slip(*_TOTALS, totals),
            Slip("Divided by all the rows", "Count only the leaf's own.", tuple(t / len(r) for t in totals)),
            Slip("The median", "That suits absolute error, not squared error.", tuple(map(median, groups))),
            Slip("Sign reversed", "The tree is fitted to r as it stands.", tuple(-value for value in means)),
        ),
        opens=Lab(r=vector_text(r), leaves=", ".join(str(leaf + 1) for leaf in leaves)),
    )


def start_exercise(dice: Dice) -> Exercise:
    feature, target = dice.pick(SUBJECTS)
    while True:
        y = dice.vector(dice.whole(3, 4), 10, 60)
        if mean(y).denominator == 1 and len({*y, mean(y)}) > len(y):
            break
    f0 = mean(y)
    names = [f"r{subscript(row + 1)}" for row in range(len(y))]
    columns = {feature: ascending(dice, len(y)), target: y}

    def starting_at(start: Fraction) -> Numbers:
        return start, *(value - start for value in y)

    return Exercise(
        given=(
            say(f"{SQUARED_ERROR} The target y is {target}, and boosting starts from the best constant."),
        ),
        grid=table_grid(columns),
        question="Find F₀, and the residuals that the first tree is fitted to.",
        blanks=tuple(map(Blank, ["F₀", *names], starting_at(f0))),
        hint=f"F₀ is one number for all rows, so {feature} plays no part. Where is Σ(yᵢ − F₀) zero?",
        steps=(
            mean_step("F₀", y),
            *(chain(name, minus(value, f0), value - f0) for name, value in zip(names, y, strict=True)),
            aside("As a check, residuals about the mean add up to 0."),
        ),
        candidate_slips=(
            Slip("Residual reversed", "The residual is y − F.", (f0, *(f0 - value for value in y))),
            Slip("The median", "That suits absolute error, not squared error.", starting_at(median(y))),
            Slip("The total, not the mean", "Divide by the number of rows.", starting_at(f0 * len(y))),
            Slip("Started from zero", "Some books do, but the best constant is asked.", starting_at(f0 * 0)),
        ),
        opens=stump_document(columns, stages=5),
    )


@dataclass(frozen=True)
class _Stump:
    below: Fraction
    above: Fraction
    left: Numbers
    right: Numbers

    @property
    def threshold(self) -> Fraction:
        return (self.below + self.above) / 2

    @property
    def answers(self) -> Numbers:
        return self.threshold, mean(self.left), mean(self.right)

    @property
    def gain(self) -> Fraction:
        return sum((len(side) * mean(side) ** 2 for side in (self.left, self.right)), Fraction(0))

    @property
    def gain_step(self) -> Equation:
        terms = (Quotient(Square(sum(side, Fraction(0))), len(side)) for side in (self.left, self.right))
        return chain(plus(*terms), self.gain, label=f"t = {number_text(self.threshold)}")


def stump_exercise(dice: Dice) -> Exercise:
    feature, target = dice.pick(SUBJECTS)
    x = ascending(dice, dice.whole(4, 5))
    while True:
        free = dice.vector(len(x) - 1, -8, 8)
        r = (*free, -sum(free, Fraction(0)))
        stumps = [_Stump(*pair, r[:cut], r[cut:]) for cut, pair in enumerate(pairwise(x), start=1)]
        best, *others = sorted(stumps, key=lambda stump: -stump.gain)
        if (
            abs(r[-1]) < 10
            and best.gain >= others[0].gain + 1
            and all(h.denominator < 3 for h in best.answers)
        ):
            break
    threshold, left, right = best.answers
    f0, shown = 10 * dice.whole(2, 6), number_text(threshold)
    midpoint = ("Not the midpoint", "These are the right rows, but t lies halfway between two neighbours.")
    return Exercise(
        given=(say(f"{SQUARED_ERROR} A stump sends the rows with {feature} ≤ t left and the others right."),),
        grid=table_grid({feature: x, "r": r}),
        question="Find the stump that fits the residuals r best, with t halfway between neighbouring values.",
        blanks=(Blank("t", threshold), Blank("h on the left", left), Blank("h on the right", right)),
        hint="Try each gap. A leaf of n rows whose residuals add up to S takes S²/n off the sum of squares.",
        steps=(
            say(
                "A leaf of n rows with sum S takes S²/n off Σr². Add that over both sides of each threshold:"
            ),
            *(stump.gain_step for stump in stumps),
            say(f"{feature} ≤ {shown} removes the most, so it leaves the least squared error."),
            mean_step("h", best.left, "Left"),
            mean_step("h", best.right, "Right"),
        ),
        candidate_slips=(
            Slip(*_TOTALS, (threshold, left * len(best.left), right * len(best.right))),
            Slip(
                "Sides swapped", f"The left leaf holds the rows with {feature} ≤ t.", (threshold, right, left)
            ),
            Slip(*midpoint, (best.below, left, right)),
            *(
                Slip("A weaker split", f"It takes only {number_text(other.gain)} off Σr².", other.answers)
                for other in others
            ),
        ),
        opens=stump_document({feature: x, target: [f0 + value for value in r]}, stages=5),
    )
