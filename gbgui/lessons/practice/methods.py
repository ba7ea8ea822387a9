"""Problems on other methods: ISLR's zero start, Newton's step, XGBoost's gain and AdaBoost's α.

Each gives the stump that its table really grows, so that the Stages page shows the same numbers.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from statistics import mean

from gbgui.lessons.expressions import Call, Expression, Minus, Quotient, Square, Sum, minus, plus, times
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.directions import SQUARED_ERROR, Numbers
from gbgui.lessons.practice.exercise import Blank, Exercise, Slip, number_text
from gbgui.lessons.practice.tables import SUBJECTS, ascending, mean_step, stump_document, table_grid
from gbgui.lessons.steps import Step, aside, chain, say
from gbgui.text.digits import subscript

_ZERO = Fraction(0)
_BASE_TEN = ("Logarithm to base 10", "log is the natural logarithm, ln on a calculator.")


def two_trees_exercise(dice: Dice) -> Exercise:
    feature, target = dice.pick(SUBJECTS)
    x, nu = ascending(dice, 4), dice.pick((Fraction(1, 2), Fraction(1, 5), Fraction(1, 10)))
    while True:
        y, row = tuple(10 * value for value in dice.vector(4, 1, 9)), dice.whole(0, 3)
        if not (first := _best_cut(y)):
            continue
        r = _left_over(y, first, nu)
        second = _best_cut(r)
        if (
            second
            and second != first
            and all(10 % h.denominator == 0 for h in _fit(y, first) + _fit(r, second))
        ):
            break
    h1, h2, r1, r2 = _fit(y, first)[row], _fit(r, second)[row], r[row], _left_over(r, second, nu)[row]

    def after_each(start: Numbers, share: Fraction) -> Numbers:
        once = _left_over(start, first, share)
        return once[row], _left_over(once, second, share)[row]

    leaf = range(second) if row < second else range(second, len(y))
    return Exercise(
        given=(
            say(
                f"Boosting predicts {target} under squared error. As in ISLR it starts from 0, so the first "
                "residuals are y, and it adds ν times each tree. ISLR writes λ for ν."
            ),
            say(f"Tree 1 splits at {_rule(feature, x, first)}, and tree 2 at {_rule(feature, x, second)}."),
            chain("ν", float(nu)),
        ),
        grid=table_grid({feature: x, target: y}),
        question=f"Find the residual of row {row + 1} after each tree.",
        blanks=(Blank("r after tree 1", r1), Blank("r after tree 2", r2)),
        hint="A leaf holds the mean of its rows' residuals. Tree 2 needs the other rows' new residuals too.",
        steps=(
            mean_step("h", y[:first], "Tree 1, left"),
            mean_step("h", y[first:], "Tree 1, right"),
            *(
                chain("r", minus(y[i], times(nu, _fit(y, first)[i])), r[i], label=f"Row {i + 1} after tree 1")
                for i in leaf
            ),
            mean_step("h", tuple(r[i] for i in leaf), f"Tree 2, the leaf of row {row + 1}"),
            chain("r", minus(r1, times(nu, h2)), r2, label=f"Row {row + 1} after tree 2"),
        ),
        candidate_slips=(
            Slip("No shrinkage", "Only ν times each leaf's value is taken off.", after_each(y, Fraction(1))),
            Slip(
                "Started from the mean",
                "Here the model starts from 0.",
                after_each(tuple(value - mean(y) for value in y), nu),
            ),
            Slip(
                "Tree 2 fitted to y",
                "Each tree is fitted to what the trees before it left.",
                (r1, r1 - nu * _fit(y, second)[row]),
            ),
            Slip("Tree 1 forgotten", "Both trees stay in the model.", (r1, y[row] - nu * h2)),
            Slip("The prediction", "The residual is y less the prediction.", (nu * h1, nu * (h1 + h2))),
        ),
        opens=stump_document({feature: x, target: y}, 5, float(nu), step="fixed", start="zero"),
        opens_at=2,
    )


def newton_exercise(dice: Dice) -> Exercise:
    feature, target = dice.pick((("age", "claimed"), ("hours", "passed"), ("balance", "defaulted")))
    while True:
        y = dice.vector(dice.pick((5, 6, 8)), 0, 1)
        p, cut = mean(y), _best_cut(y)
        if cut and p != Fraction(1, 2) and any(mixed := [0 < mean(side) < 1 for side in (y[:cut], y[cut:])]):
            break
    x, leaf, side = ascending(dice, len(y)), y[:cut] if mixed[0] else y[cut:], "left" if mixed[0] else "right"
    ones, odds = sum(y, _ZERO), p / (1 - p)
    f0, G, H = math.log(odds), sum(leaf, _ZERO) - len(leaf) * p, len(leaf) * p * (1 - p)
    return Exercise(
        given=(
            say(f"The loss is logistic, so F is the log-odds that {target} is 1. F₀ is the best constant."),
            say(f"The first tree sends the rows with {_rule(feature, x, cut)} left and the others right."),
        ),
        grid=table_grid({feature: x, target: y}),
        question=f"Find F₀, and Newton's step γ in the {side} leaf, before any shrinkage.",
        blanks=(Blank("F₀", f0), Blank("γ", G / H)),
        hint="At first p is the share of 1s in every row. Newton's step is Σ(y − p)/Σp(1 − p).",
        steps=(
            chain("p", p, label="The share of 1s"),
            chain("F₀", Call("log", Quotient("p", "1 − p")), Call("log", Quotient(ones, len(y) - ones)), f0),
            chain("Σ(yᵢ − p)", minus(sum(leaf, _ZERO), times(len(leaf), p)), G, label=f"The {side} leaf"),
            chain("Σp(1 − p)", times(len(leaf), p, 1 - p), H),
            chain("γ", Quotient(G, H), G / H),
        ),
        candidate_slips=(
            Slip("The probability", "F is the log-odds, log(p/(1 − p)), and not p.", (p, G / H)),
            Slip("The odds", "Take their logarithm.", (odds, G / H)),
            Slip("Odds upside down", "The 1s go on top.", (-f0, G / H)),
            Slip(*_BASE_TEN, (math.log10(odds), G / H)),
            Slip(
                "The mean gradient",
                "Divide by Σp(1 − p), and not by the number of rows.",
                (f0, G / len(leaf)),
            ),
            Slip("One row's curvature", "Add up p(1 − p) over the leaf.", (f0, G / (p * (1 - p)))),
            Slip("Sign reversed", "The negative gradient is y − p.", (f0, -G / H)),
        ),
        opens=stump_document({feature: x, target: y}, 5, loss="logistic", step="newton", min_leaf=1),
    )


def gain_exercise(dice: Dice) -> Exercise:
    feature, target = dice.pick(SUBJECTS)
    x, l2, f0 = ascending(dice, dice.whole(4, 5)), dice.whole(1, 3), 10 * dice.whole(2, 6)

    def score(side: Numbers, penalty: int = l2) -> Fraction:
        return sum(side, _ZERO) ** 2 / (len(side) + penalty)

    while True:
        r = dice.vector(len(x), -9, 9)
        cut = _best_cut(r, l2=l2)
        left, right = r[:cut], r[cut:]
        gain = score(left) + score(right) - score(r)
        if (
            cut
            and gain >= 1
            and sum(r, _ZERO)
            and sum(left, _ZERO)
            and all(100 % score(s).denominator == 0 for s in (left, right, r))
        ):
            break
    G = sum(left, _ZERO)
    step = G / (len(left) + l2)

    def score_step(label: str, side: Numbers) -> Step:
        total: Expression = Sum(side) if side[1:] else side[0]
        return chain("S", Quotient(Square(total), plus(len(side), l2)), score(side), label=label)

    def squares(side: Numbers) -> Fraction:
        return sum((value**2 for value in side), _ZERO) / (len(side) + l2)

    return Exercise(
        given=(
            say(f"{SQUARED_ERROR} The tree grows by XGBoost's second-order rule, whose gain has no ½."),
            say(f"A split sends the rows with {_rule(feature, x, cut)} left and the others right."),
            chain("λ", l2),
        ),
        grid=table_grid({feature: x, "r": r}),
        question="Find the gain of the split, and the step γ in its left leaf.",
        blanks=(Blank("gain", gain), Blank("γ", step)),
        hint="G is a node's Σr, and H its number of rows. Its score is G²/(H + λ), and its step G/(H + λ).",
        steps=(
            say("Each row has g = r and a curvature of 1. A node's score is S = G²/(H + λ)."),
            score_step("Left", left),
            score_step("Right", right),
            score_step("Unsplit", r),
            chain("gain", plus(score(left), score(right), Minus(score(r))), gain),
            chain("γ", Quotient("G", "H + λ"), Quotient(G, plus(len(left), l2)), step),
        ),
        candidate_slips=(
            Slip(
                "λ left out",
                "λ is added to H in every score and step.",
                (score(left, 0) + score(right, 0) - score(r, 0), mean(left)),
            ),
            Slip("The parent kept", "Take off the score of the unsplit node.", (gain + score(r), step)),
            Slip(
                "Halved",
                "XGBoost's paper has a ½, but its program and this problem do not.",
                (gain / 2, step),
            ),
            Slip(
                "Squared, then added",
                "Add up the residuals first, and square the sum.",
                (squares(left) + squares(right) - squares(r), step),
            ),
            Slip("The leaf's mean", "λ shortens the step too.", (gain, mean(left))),
        ),
        opens=stump_document(
            {feature: x, target: [f0 + value for value in r]},
            5,
            step="second-order",
            start=float(f0),
            l2=float(l2),
        ),
    )


def alpha_exercise(dice: Dice) -> Exercise:
    x = ascending(dice, 5)
    while True:
        y, w = tuple(Fraction(dice.pick((-1, 1))) for _ in x), dice.vector(len(x), 1, 7)
        if sum(w) != 20 or not (cut := _best_cut(y, w)):
            continue
        signed = [a * b for a, b in zip(y, w, strict=True)]
        if sum(signed[:cut]) * sum(signed[cut:]) >= 0:
            continue
        vote = 1 if sum(signed[:cut]) > 0 else -1
        wrong = [i for i in range(len(x)) if y[i] != (vote if i < cut else -vote)]
        if wrong:
            break
    D = tuple(each / 20 for each in w)
    error, share = sum((D[i] for i in wrong), _ZERO), Fraction(len(wrong), len(x))
    odds = (1 - error) / error
    alpha, votes = math.log(odds), ("+1", "−1")[::vote]
    return Exercise(
        given=(
            say(
                "In a round of AdaBoost the rows have the weights D. As in ESL and scikit-learn, "
                "each wrong row's weight will be multiplied by exp(α)."
            ),
            say(f"The stump votes {votes[0]} where {_rule('x', x, cut)}, and {votes[1]} elsewhere."),
        ),
        grid=table_grid({"x": x, "y": y, "D": D}),
        question="Find the stump's weighted error ε, and its say α in the vote.",
        blanks=(Blank("ε", error), Blank("α", alpha)),
        hint="ε is the total weight of the rows that the stump gets wrong. α is the log-odds of being right.",
        steps=(
            chain(
                "ε",
                " + ".join("D" + subscript(i + 1) for i in wrong),
                Sum(tuple(D[i] for i in wrong)) if wrong[1:] else None,
                error,
                label="The wrong rows",
            ),
            chain("α", Call("log", Quotient("1 − ε", "ε")), Call("log", Quotient(1 - error, error)), alpha),
            aside("The line search under exponential loss finds γ* = α/2."),
        ),
        candidate_slips=(
            Slip(
                "Weights ignored",
                "Add the wrong rows' weights. Do not count them.",
                (share, math.log(1 / share - 1)),
            ),
            Slip("The right rows", "ε is the weight of the wrong ones.", (1 - error, -alpha)),
            Slip(
                "Halved",
                "That is Freund and Schapire's α, which also shrinks the right rows.",
                (error, alpha / 2),
            ),
            Slip("Odds upside down", "1 − ε goes on top, so that a good stump has α > 0.", (error, -alpha)),
            Slip("The odds", "Take their logarithm.", (error, odds)),
            Slip(*_BASE_TEN, (error, math.log10(odds))),
        ),
        opens=stump_document(
            {"x": x, "weight": D, "y": y},
            5,
            1.0,
            "weight",
            loss="exponential",
            step="adaboost",
            start="zero",
            positive="1",
        ),
    )


def _best_cut(values: Numbers, weights: Numbers | None = None, l2: int = 0) -> int:
    """How many rows the best stump sends left, or 0 if rounding could decide a tie."""
    w = weights or (Fraction(1),) * len(values)
    terms = [a * b for a, b in zip(values, w, strict=True)]

    def score(side: slice) -> Fraction:
        return sum(terms[side], _ZERO) ** 2 / (sum(w[side], _ZERO) + l2)

    scores = ((score(slice(cut)) + score(slice(cut, None)), cut) for cut in range(1, len(values)))
    (best, cut), (runner_up, _), *_ = sorted(scores, reverse=True)
    return cut if best > runner_up else 0


def _fit(values: Numbers, cut: int) -> Numbers:
    return (mean(values[:cut]),) * cut + (mean(values[cut:]),) * (len(values) - cut)


def _left_over(values: Numbers, cut: int, nu: Fraction) -> Numbers:
    return tuple(value - nu * h for value, h in zip(values, _fit(values, cut), strict=True))


def _rule(feature: str, x: Sequence[Fraction], cut: int) -> str:
    return f"{feature} ≤ {number_text((x[cut - 1] + x[cut]) / 2)}"
