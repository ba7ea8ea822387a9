"""The third phase under the per-leaf and Newton rules: a step γⱼ for each leaf."""

import numpy as np

from gbgui.core.arrays import total
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import Outcome
from gbgui.lessons.expressions import Quotient, Vector, long_vector, shown_places, times
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.losses import loss_lesson
from gbgui.lessons.stage.outcomes import outcome_notes
from gbgui.lessons.stage.sums import settled_sum, written_sum
from gbgui.lessons.stage.tree import edit_notes, leaf_mean, sampling_notes
from gbgui.lessons.steps import Step, aside, chain, fold, on_a_new_line, say
from gbgui.text.digits import leaf_name, subscript


def leaf_search_steps(facts: StageFacts) -> list[Step]:
    term, loss = facts.term, facts.vectors.loss
    if term.step.outcome is Outcome.ZERO_DIRECTION:
        return list(outcome_notes(facts))
    newton = facts.run.recipe.step is StepRule.NEWTON
    # Each leaf worked needs a pass over its rows.
    leaves = facts.leaves_worked if facts.small else [facts.leaf]
    first, *others = (_newton_step(facts, leaf) if newton else _best_step(facts, leaf) for leaf in leaves)
    if loss.is_quadratic:
        method = "Under squared error a leaf's best step is its mean residual, so γⱼ is h(Rⱼ) again."
    elif newton:
        method = (
            "Each γⱼ is one Newton step: the lowest point of a parabola that matches the leaf's loss at 0."
        )
    else:
        method = "Each γⱼ minimises its own leaf's loss. " + loss_lesson(loss).method(start=False)
    return [
        *first,
        *outcome_notes(facts),
        say(method),
        *_class_notes(facts, newton),
        *(step for steps in others for step in (on_a_new_line(steps) if len(steps) > 1 else steps)),
        *([] if len(leaves) == len(term.h) else [chain("γⱼ", _every_step(facts), label="All leaves")]),
        *edit_notes(facts),
        *sampling_notes(facts),
        aside("γⱼ takes the place of h: the tree gives only the regions."),
        _why_newton(facts) if newton else _why_per_leaf(facts),
    ]


def _best_step(facts: StageFacts, leaf: int) -> list[Step]:
    name, gamma = f"γ{subscript(leaf + 1)}", float(facts.term.step.leaf_gamma[leaf])
    if facts.run.loss.is_quadratic:
        return [leaf_mean(facts, leaf, "γ")]
    if leaf in facts.term.step.capped:
        return [chain(name, gamma, label=f"{leaf_name(leaf)}, capped")]
    return loss_lesson(facts.vectors.loss).best_shift(name, facts.line(leaf), gamma, False, leaf_name(leaf))


def _newton_step(facts: StageFacts, leaf: int) -> list[Step]:
    loss, gamma = facts.vectors.loss, float(facts.term.step.leaf_gamma[leaf])
    if loss.is_quadratic:
        return _best_step(facts, leaf)
    line = facts.line(leaf)
    g, curvature = loss.derivatives(line.y, line.score)
    top, bottom = settled_sum(g, line.w), total(curvature, line.w)
    share = facts.run.loss.newton_share
    if not bottom or abs(gamma * bottom - share * top) > 1e-6 * total(np.abs(g), line.w):
        cause = f"{leaf_name(leaf)} has too little curvature for a safe Newton step, so it was searched."
        return [*_best_step(facts, leaf), aside(cause)]
    classes = len(facts.prepared.classes)
    above, below = (classes - 1, classes) if classes else (None, None)
    return [
        chain(
            f"γ{subscript(leaf + 1)}",
            _newton_formula(facts),
            Quotient(times(above, written_sum(g, line.w)), times(below, written_sum(curvature, line.w))),
            Quotient(times(above, top), times(below, bottom)) if len(g) > 1 else None,
            gamma if top else 0.0,
            label=leaf_name(leaf),
        )
    ]


def _class_notes(facts: StageFacts, newton: bool) -> list[Step]:
    if not facts.prepared.classes:
        return []
    reason = " All K move at once, and only K − 1 are free, so Friedman shortens it by (K − 1)/K."
    return [say("The step is found as if the other classes' scores stayed." + reason * newton)]


def _every_step(facts: StageFacts) -> Vector:
    steps = facts.term.step.leaf_gamma
    return long_vector((float(steps[leaf]) for leaf in shown_places(len(steps))), len(steps))


def _newton_formula(facts: StageFacts) -> Quotient:
    above, below = ("(K − 1)", "K") if facts.prepared.classes else ("", "")
    curvature = loss_lesson(facts.vectors.loss).curvature_term
    return Quotient(f"{above}{facts.sigma}gᵢ", f"{below}{facts.sigma}{curvature}")


def _why_newton(facts: StageFacts) -> Step:
    sums, least = facts.sigma, "γ" if facts.prepared.classes else "γⱼ"
    return fold(
        "Why this ratio",
        chain(f"Lⱼ(γ) ≈ Lⱼ(0) − γ{sums}gᵢ + ½γ²{sums}ℓ″ᵢ"),
        chain("ℓ″", Quotient("∂²ℓ", "∂F²"), loss_lesson(facts.vectors.loss).curvature()),
        chain(f"−{sums}gᵢ + γ{sums}ℓ″ᵢ = 0 ⇒ {least}", Quotient(f"{sums}gᵢ", f"{sums}ℓ″ᵢ")),
        *([chain("γⱼ", times(Quotient("K − 1", "K"), "γ"))] if facts.prepared.classes else []),
        say("Where the parabola fits the true curve badly, the step can overshoot and raise the loss."),
    )


def _why_per_leaf(facts: StageFacts) -> Step:
    return fold(
        "Why each leaf can be searched alone",
        chain("Lⱼ(γ)", f"{facts.sigma}ℓ(yᵢ, Fᵢ + γ)", label="Over one leaf"),
        say("No row is in two leaves, so L is the sum of the Lⱼ, and each can be made least by itself."),
    )
