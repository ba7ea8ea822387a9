"""The working with several classes: a row's K scores, their probabilities, and a step along K trees."""

from collections.abc import Sequence

import numpy as np

from gbgui.core.arrays import Floats, total
from gbgui.core.fit.curves import loss_along
from gbgui.core.losses.links import SOFTMAX
from gbgui.core.losses.solvers import CAP, Outcome
from gbgui.lessons.expressions import (
    Call,
    Expression,
    Minus,
    Quotient,
    Symbol,
    Vector,
    long_sum,
    long_vector,
    minus,
    plus,
    shown_places,
    times,
)
from gbgui.lessons.line_search_steps import why_downhill
from gbgui.lessons.rounding import subtractable, without_noise
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.outcomes import outcome_notes
from gbgui.lessons.stage.sums import difference, settled_sum, summed_loss
from gbgui.lessons.stage.tree import edit_notes, sampling_notes
from gbgui.lessons.steps import Equation, Note, Step, aside, chain, fold, on_a_new_line, say
from gbgui.text.bidi import isolated
from gbgui.text.digits import leaf_name
from gbgui.text.phrases import counted, listed

_MOST_CLASSES_WORKED = 5
# Past this a calculator's exp overflows.
_LARGEST_KEYED_SCORE = 200


def class_start_steps(facts: StageFacts) -> list[Step]:
    run = facts.run
    if run.recipe.start is None:
        steps = _centred_logs(facts)
    else:
        steps = [chain("F₀", facts.vectors.f0), say("The settings fix the start, the same for every class.")]
    steps += [*_probabilities(facts, _settled(run.f0), _worked(facts)), summed_loss(facts, run.loss0)]
    if run.held_out is not None:
        steps.append(aside(f"Only the {counted(run.fitted_rows, 'training row')} count here."))
    why = fold(
        "Why the logs of the counts",
        chain("ℓ", _formula(facts)),
        chain(Quotient("∂L", "∂Fₖ"), f"−{facts.sigma}(yᵢₖ − pₖ)", "0"),
        say("So each pₖ is its class's share. Adding one number to every score changes no probability."),
    )
    return [*steps, why]


def _centred_logs(facts: StageFacts) -> list[Step]:
    rows, f0 = facts.run.training.rows, facts.run.f0
    found = np.bincount(rows.y.astype(np.intp), rows.w, len(f0)).astype(float)
    counts = np.where(found > 0, found, found.max() * np.exp(f0 - f0.max())).tolist()
    logs, centre = [Call("log", count) for count in counts], float(np.log(counts).mean())
    steps: list[Step] = [
        chain("nₖ", _vector(np.array(counts)), label="Class weights" if facts.weighted else "Class counts"),
        chain("c", Quotient("Σlog(nₖ)", "K"), Quotient(_sum(logs), len(f0)), without_noise(centre, 1.0)),
    ]
    for k in _worked(facts):
        start = float(_settled(f0)[k])
        worked = minus(logs[k], centre) if start else None
        steps.append(chain("F₀", "log(nₖ) − c", worked, start, label=_name(facts, k)))
    if absent := [_name(facts, k) for k in np.flatnonzero(found == 0).tolist()]:
        half = "half of the lightest row" if facts.weighted else "half a row"
        steps.append(aside(f"A class with no training row counts as {half}: {listed(absent)}."))
    return steps


def class_gradient_steps(facts: StageFacts) -> list[Step]:
    vectors, own = facts.vectors, _own_class(facts)
    scores = _settled(vectors.all_before[:, facts.index])
    p = facts.run.loss.prediction(scores[:, None])[:, 0]
    g = facts.run.loss.negative_gradient(np.array([own]), scores[:, None])[:, 0]
    steps: list[Step] = [
        chain(facts.old, _vector(scores), label=f"{facts.row_name} is {_name(facts, own)}. Its scores"),
        sum_of_exps(scores),
    ]
    for k in _worked(facts, own):
        y = float(k == own)
        worked = minus(y, float(p[k])) if subtractable(y, p[k]) and y != p[k] else None
        steps += on_a_new_line(
            [class_probability(scores, k, _name(facts, k)), chain("g", "y − p", worked, float(g[k]))]
        )
    steps += [
        say("y is 1 for the row's own class and 0 for the others, so its gradients add up to 0."),
        chain("g", _vector(vectors.g), label=f"All rows, for {_name(facts, vectors.output)}"),
        _order(facts),
    ]
    if facts.weighted:
        steps.append(aside("A row's weight is no part of its gradient. It enters the sums that follow."))
    why = fold(
        "The derivative of ℓ",
        chain("ℓ", _formula(facts)),
        chain("gₖ", Minus(Quotient("∂ℓ", "∂Fₖ")), minus("yₖ", Quotient("exp(Fₖ)", "Z")), "yₖ − pₖ"),
        say("Each class gets a tree for its own g. All of a stage's trees start from the same p."),
    )
    return [*steps, why]


def joint_search_steps(facts: StageFacts) -> list[Step]:
    """One γ for all the stage's trees."""
    terms, step, vectors = facts.stage.terms, facts.term.step, facts.vectors
    products = (
        times(facts.weight(i), float(vectors.g[i]), float(facts.term.h[vectors.leaf[i]]))
        for i in facts.shown()
    )
    share = long_sum(products, facts.count())
    A = sum(term.A for term in terms)
    ending = [
        chain("Aₖ", f"{facts.sigma}gᵢhᵢ", share, facts.term.A, label=_name(facts, vectors.output)),
        chain("A", "ΣAₖ", _sum([term.A for term in terms]), A),
        *edit_notes(facts),
        *sampling_notes(facts),
        why_downhill(A, "g", facts.weighted),
    ]
    if not step.outcome.moves:
        return [*outcome_notes(facts), *ending]
    if step.outcome is Outcome.CAPPED:
        largest = max(float(np.abs(term.h).max()) for term in terms)
        capped = chain("γ", Quotient(CAP, "max|h|"), Quotient(CAP, largest), step.gamma)
        return [capped, *outcome_notes(facts), *ending]
    searched = facts.run.recipe.step.searches_tree
    if not searched and not facts.small:
        return [say("The plot of L(γ) marks γ*."), *ending]
    gamma = step.gamma if searched else loss_along(vectors).best
    if gamma is None:
        return [say("L(γ) falls for ever along these trees, so it has no finite minimum."), *ending]
    slope = f"−Σₖ{facts.sigma}gₖ(yᵢ, Fᵢ + γhᵢ)hᵢₖ"
    return [
        chain(Quotient("dL", "dγ"), f"{slope} = 0 ⇒ γ*", gamma),
        say(f"One γ* serves all {len(terms)} trees. Newton's method is repeated until the slope is 0."),
        *(_level_checks(facts, gamma) if facts.small else []),
        *ending,
    ]


def _level_checks(facts: StageFacts, gamma: float) -> list[Step]:
    line, loss = facts.vectors.joint_line(), facts.run.loss
    moved = line.score + gamma * line.h
    before, after = (total(loss.pointwise(line.y, scores), line.w) for scores in (line.score, moved))
    by_class = [settled_sum(each, line.w) for each in loss.negative_gradient(line.y, moved) * line.h]
    level = settled_sum(np.array(by_class), None)
    return [
        difference("L(0) − L(γ*)", before, after),
        chain(f"Σₖ{facts.sigma}gᵢₖhᵢₖ", _sum(by_class), level, label="Check at that point, class by class"),
    ]


def class_update_steps(facts: StageFacts) -> list[Step]:
    """The row's new scores, probabilities and predicted class."""
    vectors, problem, own = facts.vectors, facts.run.problem, _own_class(facts)
    before, after = (_settled(scores[:, facts.index]) for scores in (vectors.all_before, vectors.all_after))
    values = [float(feature.values[problem.rows[facts.index]]) for feature in problem.features]
    likeliest = int(vectors.all_after[:, facts.index].argmax())
    worked, moves = _worked(facts, own, likeliest), []
    for k in worked:
        term = facts.stage.terms[k]
        leaf = term.tree.leaf_of(values)
        gamma, by_leaf = float(term.step.leaf_gamma[leaf]), facts.run.recipe.step.by_leaf
        move = times(vectors.nu, gamma) if by_leaf else times(vectors.nu * gamma, float(term.h[leaf]))
        label = f"{facts.row_name}, {_name(facts, k)}'s {leaf_name(leaf)}"
        moves.append(chain(facts.new, plus(float(before[k]), move), float(after[k]), label=label))
    verdict = "which is right" if likeliest == own else f"but it is {_name(facts, own)}"
    return [
        *on_a_new_line(moves),
        *on_a_new_line(_probabilities(facts, after, worked)),
        say(f"{facts.row_name} is predicted to be {_name(facts, likeliest)}, {verdict}."),
    ]


def _probabilities(facts: StageFacts, scores: Floats, classes: list[int]) -> list[Step]:
    return [sum_of_exps(scores), *(class_probability(scores, k, _name(facts, k)) for k in classes)]


def sum_of_exps(scores: Floats) -> Equation:
    if np.abs(scores).max() > _LARGEST_KEYED_SCORE:
        return chain("Z", "Σexp(Fₖ)")
    exps = [Call("exp", score) for score in scores.tolist()]
    return chain("Z", "Σexp(Fₖ)", _sum(exps), float(np.exp(scores).sum()))


def class_probability(scores: Floats, k: int, label: str) -> Equation:
    """Class k's, from one row's scores."""
    keyed = np.abs(scores).max() <= _LARGEST_KEYED_SCORE
    worked = Quotient(Call("exp", float(scores[k])), float(np.exp(scores).sum())) if keyed else None
    p = float(SOFTMAX.inverse(scores)[k])
    return chain("p", Quotient("exp(F)", "Z"), worked, p, label=label)


def _worked(facts: StageFacts, *notable: int) -> list[int]:
    """The class on show comes first. Of many classes, only the notable ones follow."""
    count = len(facts.prepared.classes)
    return list(
        dict.fromkeys((facts.vectors.output, *(range(count) if count <= _MOST_CLASSES_WORKED else notable)))
    )


def _order(facts: StageFacts) -> Note:
    names = [isolated(name) for name in facts.prepared.classes]
    return aside(f"The scores are in the order {listed(names)}.")


def _formula(facts: StageFacts) -> Symbol:
    return Symbol("log(Σexp(Fₖ)) − F(y)", facts.run.loss.formula_latex)


def _own_class(facts: StageFacts) -> int:
    return int(facts.run.problem.y[facts.index])


def _name(facts: StageFacts, k: int) -> str:
    return isolated(facts.prepared.classes[k])


def _settled(scores: Floats) -> Floats:
    """Centring can leave a score a rounding error away from 0."""
    return np.array([without_noise(score, 0.01) for score in scores.tolist()], float)


def _vector(values: Floats) -> Vector:
    return long_vector((float(values[place]) for place in shown_places(len(values))), len(values))


def _sum(terms: Sequence[Expression]) -> Expression:
    return long_sum((terms[place] for place in shown_places(len(terms))), len(terms))
