"""The third phase: one step γ for the whole tree."""

import numpy as np

from gbgui.core.arrays import total, weighted
from gbgui.core.fit.curves import loss_along
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import CAP, Outcome
from gbgui.lessons.expressions import LONGEST_IN_FULL, Quotient, Vector, long_sum, times
from gbgui.lessons.line_search import Entry, LineSearch
from gbgui.lessons.line_search_steps import best_step, check_steps, derivations, sum_steps, why_downhill
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.adaboost import error_steps, has_plain_votes
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.leaf_search import leaf_search_steps
from gbgui.lessons.stage.outcomes import outcome_notes, why_gamma_is_one
from gbgui.lessons.stage.softmax import joint_search_steps
from gbgui.lessons.stage.sums import difference, settled_sum, slope_check
from gbgui.lessons.stage.tree import edit_notes, sampling_notes
from gbgui.lessons.steps import Step, chain, fold, on_a_new_line, say


def search_steps(facts: StageFacts) -> list[Step]:
    if facts.term.step.outcome is Outcome.DIVERGED:
        return list(outcome_notes(facts))
    if facts.run.recipe.step.by_leaf:
        return leaf_search_steps(facts)
    if facts.run.recipe.step is StepRule.ADABOOST and has_plain_votes(facts):
        return [*error_steps(facts), *sampling_notes(facts)]
    if facts.prepared.classes:
        steps = joint_search_steps(facts)
    else:
        steps = _on_a_parabola(facts) if facts.run.loss.is_quadratic else _on_a_curve(facts)
    if facts.run.recipe.step is StepRule.FIXED and facts.term.step.outcome.moves:
        return [say("The fixed rule takes γ = 1 with no search. For comparison, here is the search."), *steps]
    return steps


def _on_a_parabola(facts: StageFacts) -> list[Step]:
    search = _line_search(facts)
    notes = [*edit_notes(facts), *why_gamma_is_one(facts), *sampling_notes(facts)]
    checks = check_steps(search, summed=facts.small) if search.moves else []
    return [*best_step(search), *on_a_new_line(sum_steps(search)), *notes, *checks, *derivations(search)]


def _line_search(facts: StageFacts) -> LineSearch:
    term, vectors, nu = facts.term, facts.vectors, facts.vectors.nu
    shown = tuple(Entry(float(vectors.g[i]), _h(facts, i), facts.weight(i)) for i in facts.shown())
    gamma = term.A / term.B if term.B else None
    best = gamma if gamma is not None and term.step.outcome.moves else 0.0
    before, least, after = _parabola_losses(facts, 0.0, best, nu * best)
    return LineSearch(
        shown,
        facts.count(),
        nu,
        term.A,
        term.B,
        gamma,
        term.step.outcome,
        before,
        least,
        after,
        _overlap(facts, best),
    )


def _overlap(facts: StageFacts, gamma: float) -> float:
    if not facts.small:
        return settled_sum(np.array([facts.term.A, -gamma * facts.term.B]), None)
    line = facts.line()
    wh = weighted(line.h, line.w)
    return settled_sum(np.append((line.y - line.score) * wh, -gamma * line.h * wh), None)


def _parabola_losses(facts: StageFacts, *steps: float) -> list[float]:
    if facts.small:
        return _summed_losses(facts, *steps)
    term, before = facts.term, facts.stage.loss_before
    if facts.sampled and facts.vectors.drawn is not None:
        r = facts.vectors.g
        before = total(r * facts.vectors.drawn, weighted(r, facts.run.problem.weights)) / 2
    return [float(without_noise(before - step * (term.A - step * term.B / 2), before)) for step in steps]


def _summed_losses(facts: StageFacts, *steps: float) -> list[float]:
    line, loss = facts.line(), facts.run.loss
    totals = [total(loss.pointwise(line.y, line.score + step * line.h), line.w) for step in steps]
    return [float(without_noise(value, totals[0])) for value in totals]


def _fall(facts: StageFacts, name: str, gamma: float) -> list[Step]:
    if not facts.small:
        return []
    before, after = _summed_losses(facts, 0.0, gamma)
    return [difference(f"L(0) − L({name})", before, after)]


def _on_a_curve(facts: StageFacts) -> list[Step]:
    term, sums = facts.term, facts.sigma
    terms = (times(facts.weight(i), float(facts.vectors.g[i]), _h(facts, i)) for i in facts.shown())
    descent = chain("A", f"{sums}gᵢhᵢ", long_sum(terms, facts.count()), term.A)
    ending = [*edit_notes(facts), *sampling_notes(facts), why_downhill(term.A, "g", facts.weighted)]
    if not term.step.outcome.moves:
        return [*outcome_notes(facts), descent, *ending]
    searched = facts.run.recipe.step.searches_tree
    if not searched and not facts.small:
        return [say("The plot of L(γ) marks γ*."), descent, *ending]
    gamma = term.step.gamma if searched else loss_along(facts.vectors).best
    if gamma is None:
        return [say("L(γ) falls for ever along h, so it has no finite minimum."), descent, *ending]
    if term.step.outcome is not Outcome.STEP:
        capped = chain("γ", Quotient(CAP, "max|h|"), Quotient(CAP, float(np.abs(term.h).max())), gamma)
        return [capped, *_fall(facts, "γ", gamma), *outcome_notes(facts), descent, *ending]
    found = _at_a_kink(facts, gamma) if facts.kinked else _where_level(facts, gamma)
    why = fold(
        "Why γ* is not A/B",
        chain("L(γ)", f"{sums}ℓ(yᵢ, Fᵢ + γhᵢ)"),
        say("A/B is the lowest point of a parabola, and only squared error makes L(γ) one."),
    )
    return [*found, descent, *ending, why]


def _where_level(facts: StageFacts, gamma: float) -> list[Step]:
    level = f"{facts.sigma}g(yᵢ, Fᵢ + γhᵢ)hᵢ"
    steps: list[Step] = [
        chain(Quotient("dL", "dγ"), f"−{level} = 0 ⇒ γ*", gamma),
        *_fall(facts, "γ*", gamma),
        say("No formula gives γ*: Newton's method is repeated from γ = 0 until the slope is 0."),
    ]
    if facts.small:
        steps.append(slope_check(facts.run.loss, facts.line(), gamma, level.replace("γ", "γ*")))
    return steps


def _at_a_kink(facts: StageFacts, gamma: float) -> list[Step]:
    rule = "median" if facts.run.loss.name == "absolute" else "quantile"
    weights = "wᵢ|hᵢ|" if facts.weighted else "|hᵢ|"
    steps: list[Step] = [
        chain("γ*", gamma),
        *_fall(facts, "γ*", gamma),
        say(
            "L(γ) is made of straight pieces, with a kink wherever a row is fitted exactly. It stops falling "
            f"at a {rule} of the kinks, weighted by {weights}. A flat stretch gives its midpoint."
        ),
    ]
    if facts.count() <= LONGEST_IN_FULL:
        line = facts.line()
        kinks = Vector(tuple((facts.run.loss.kinks(line) + 0.0).tolist()))
        sizes = np.abs(line.h) if line.w is None else np.abs(line.h) * line.w
        steps += [
            chain("(yᵢ − Fᵢ)/hᵢ", kinks, label="Kinks"),
            chain(weights, Vector(tuple(sizes[line.h != 0].tolist())), label="Their weights"),
        ]
    return steps


def _h(facts: StageFacts, index: int) -> float:
    return float(facts.term.h[facts.vectors.leaf[index]])
