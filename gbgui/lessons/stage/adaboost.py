"""What each phase says under AdaBoost's rule: weights, votes, ε and α."""

import math

import numpy as np

from gbgui.core.arrays import Ints, total
from gbgui.core.fit.adaboost import misclassified, row_weights, weighted_error
from gbgui.core.losses.solvers import CAP, Outcome
from gbgui.lessons.expressions import (
    HALF,
    LONGEST_IN_FULL,
    Call,
    Expression,
    Minus,
    Quotient,
    Vector,
    long_sum,
    long_vector,
    minus,
    plus,
    shown_places,
    times,
)
from gbgui.lessons.rounding import subtractable, without_noise
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.losses.exponential import row_loss
from gbgui.lessons.stage.outcomes import outcome_notes
from gbgui.lessons.steps import Equation, Step, aside, chain, fold, on_a_new_line, say
from gbgui.text.digits import leaf_name, subscript
from gbgui.text.phrases import counted, listed

_LEAST_LOSS = 1e-290


def has_plain_votes(facts: StageFacts) -> bool:
    """Whether the textbook's sums hold: no vote was changed, and the weights have not underflowed."""
    return not facts.term.edited and facts.stage.loss > _LEAST_LOSS


def weight_steps(facts: StageFacts) -> list[Step]:
    """Phase 1."""
    if facts.stage.loss_before <= _LEAST_LOSS:
        return []
    name, index, w = _weight_name(facts, after=False), facts.index, "w·" * facts.weighted
    steps: list[Step] = []
    if math.isfinite(weight := _weight(facts, index)):
        formula = Quotient(f"{w}exp(−y{facts.old})", f"L({facts.old})")
        top = times(facts.weight(index), row_loss(_sign(facts, index), float(facts.vectors.before[index])))
        steps.append(chain(name, formula, Quotient(top, facts.stage.loss_before), weight, label="Its weight"))
    return [
        *steps,
        chain(name, _every_weight(facts, after=False), label="All weights"),
        say("AdaBoost's weight D is a row's share of the loss, so the worst-fitted rows weigh most."),
    ]


def vote_step(facts: StageFacts, leaf: int) -> Equation:
    """Phase 2, for one leaf. Σwg over the leaf is L times its ΣDy."""
    term, rows = facts.term, facts.shown(leaf)
    name = f"h({leaf_name(leaf)})"
    vote, weights = float(term.h[leaf]), row_weights(facts.vectors, np.array(rows)).tolist()
    if leaf in term.edited or facts.stage.loss_before <= _LEAST_LOSS:
        return chain(name, vote)
    balance = float(term.means[leaf] * term.weights[leaf]) / facts.stage.loss_before
    if not without_noise(balance, max(weights) * facts.count(leaf)):
        return chain(name, vote, label="A tie")
    terms = (D if _sign(facts, i) > 0 else Minus(D) for i, D in zip(rows, weights, strict=True))
    written = Call("sign", long_sum(terms, facts.count(leaf))) if len(rows) > 1 else None
    return chain(name, Call("sign", "ΣDᵢyᵢ"), written, Call("sign", balance), vote)


def why_votes() -> list[Step]:
    return [
        aside("A leaf votes +1 or −1, for the class that has more weight D in it."),
        fold(
            "How the splits are chosen",
            chain("S(c)", "ΣDᵢ(yᵢ − c)²", label="Over one leaf"),
            say(
                "The tree is fitted to y by least squares, with the weights D. For y = ±1 that picks the "
                "splits of least Gini impurity, as scikit-learn does, which are not always those of least ε."
            ),
        ),
    ]


def error_steps(facts: StageFacts) -> list[Step]:
    """Phase 3."""
    step, error = facts.term.step, weighted_error(facts.vectors)
    wrong = facts.members()
    wrong = wrong[misclassified(facts.vectors)[wrong]]
    found: list[Step] = [_error_sum(facts, wrong, error), say(_wrong_rows(facts, wrong))]
    if step.outcome is not Outcome.STEP or step.gamma is None:
        capped = [chain("γ", CAP, label="Capped")] if step.outcome.moves else []
        return [found[0], *capped, *outcome_notes(facts), found[1], _why_this_step()]
    odds = Call("log", Quotient(minus(1, error), error)) if subtractable(error, 0.5) else None
    formula = times(HALF, Call("log", Quotient("1 − ε", "ε")))
    return [
        found[0],
        chain("γ*", formula, odds and times(HALF, odds), step.gamma),
        found[1],
        chain("L(γ)", "L(0)((1 − ε)exp(−γ) + ε·exp(γ))"),
        say("The line search lands on AdaBoost's formula, because that is where this curve is least."),
        _why_this_step(),
    ]


def new_weight_steps(facts: StageFacts) -> list[Step]:
    """Phase 4."""
    vectors, index, step = facts.vectors, facts.index, facts.term.step
    if step.outcome is not Outcome.STEP or step.gamma is None or not has_plain_votes(facts):
        return []
    alpha, old, new = 2 * vectors.nu * step.gamma, _weight_name(facts, False), _weight_name(facts, True)
    steps: list[Step] = [chain("α", "2νγ*", times(2, vectors.nu, step.gamma), alpha, label="The tree's say")]
    # Every D is multiplied by exp(∓α/2) and divided by the fall in L, which is this with exp(α/2) taken out.
    Z = facts.stage.loss / facts.stage.loss_before * math.exp(alpha / 2)
    if facts.sampled:
        steps.append(chain("Z", Z))
    else:
        error = weighted_error(vectors)
        grown = times(error, Call("exp", alpha))
        steps.append(chain("Z", "1 − ε + ε·exp(α)", plus(1, Minus(error), grown), Z))
    if math.isfinite(before := _weight(facts, index)):
        is_wrong = _sign(facts, index) * facts.term.h[facts.leaf] < 0
        top = times(before, Call("exp", alpha) if is_wrong else None)
        label = f"{facts.row_name}, {'wrong' if is_wrong else 'right'}"
        formula = Quotient(old + "·exp(α)" * bool(is_wrong), "Z")
        steps.append(chain(new, formula, Quotient(top, Z), _weight(facts, index, True), label=label))
    return [
        *on_a_new_line(steps),
        chain(new, _every_weight(facts, after=True), label="New weights"),
        say("Each wrong row's weight is multiplied by exp(α). Dividing all by their sum Z makes it 1 again."),
        aside("This is the α of ESL and scikit-learn. Freund and Schapire's is half as large: it is νγ*."),
    ]


def _error_sum(facts: StageFacts, wrong: Ints, error: float) -> Equation:
    if not len(wrong):
        return chain("ε", 0.0, label="Weighted error")
    shown = row_weights(facts.vectors, wrong[shown_places(len(wrong))]).tolist()
    terms: Expression | None = long_sum(shown, len(wrong))
    if facts.sampled and terms is not None:
        terms = Quotient(terms, total(row_weights(facts.vectors, facts.members())))
    elif len(wrong) == 1:
        terms = None
    return chain("ε", terms, error, label="Weighted error")


def _wrong_rows(facts: StageFacts, wrong: Ints) -> str:
    if not len(wrong):
        return "The tree misclassifies no row."
    rows = counted(len(wrong), "row")
    if len(wrong) <= LONGEST_IN_FULL:
        numbers = listed([str(row + 1) for row in facts.run.problem.rows[wrong].tolist()], None)
        rows = f"row{'s' * (len(wrong) > 1)} {numbers}"
    return f"The tree misclassifies {rows}, and ε is their share of the weight D{' drawn' * facts.sampled}."


def _why_this_step() -> Step:
    return fold(
        "Why ½ log((1 − ε)/ε)",
        say("yh is +1 in a right row and −1 in a wrong one, so a step γ multiplies each ℓ by exp(∓γ)."),
        chain(Quotient("dL", "dγ"), "L(0)(−(1 − ε)exp(−γ) + ε·exp(γ))", "0"),
        chain("exp(2γ*)", Quotient("1 − ε", "ε")),
    )


def _sign(facts: StageFacts, index: int) -> float:
    return float(facts.run.loss.shown_target(facts.vectors.y[index : index + 1])[0])


def _weight_name(facts: StageFacts, after: bool) -> str:
    return "D" + subscript(facts.m - (not after))


def _weight(facts: StageFacts, index: int, after: bool = False) -> float:
    return float(row_weights(facts.vectors, slice(index, index + 1), after)[0])


def _every_weight(facts: StageFacts, after: bool) -> Vector:
    """Of the training rows."""
    rows = facts.run.training.rows.index
    return long_vector(row_weights(facts.vectors, rows[shown_places(len(rows))], after).tolist(), len(rows))
