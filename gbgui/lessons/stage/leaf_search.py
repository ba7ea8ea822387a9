"""The third phase under the per-leaf and Newton rules: a step γⱼ for each leaf."""

import numpy as np

from gbgui.core.arrays import total
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import Outcome
from gbgui.document.digits import leaf_name, subscript
from gbgui.lessons.expressions import Quotient, Vector, long_vector, shown_places
from gbgui.lessons.stage.losses import telling
from gbgui.lessons.stage.outcomes import outcome_notes
from gbgui.lessons.stage.scene import Scene
from gbgui.lessons.stage.sums import settled_sum, written_sum
from gbgui.lessons.stage.tree import edit_notes, leaf_mean, sampling_notes
from gbgui.lessons.steps import Step, aside, chain, fold, on_a_new_line, say


def leaf_search_steps(scene: Scene) -> list[Step]:
    term, loss = scene.term, scene.run.loss
    if term.step.outcome is Outcome.ZERO_DIRECTION:
        return list(outcome_notes(scene))
    newton = scene.run.recipe.step is StepRule.NEWTON
    # Each leaf worked needs a pass over its rows.
    leaves = scene.leaves_worked if scene.small else [scene.leaf]
    first, *others = (_newton_step(scene, leaf) if newton else _best_step(scene, leaf) for leaf in leaves)
    if loss.is_quadratic:
        method = "Under squared error a leaf's best step is its mean residual, so γⱼ is h(Rⱼ) again."
    elif newton:
        method = (
            "Each γⱼ is one Newton step: the lowest point of a parabola that matches the leaf's loss at 0."
        )
    else:
        method = "Each γⱼ minimises its own leaf's loss. " + telling(loss).method(start=False)
    return [
        *first,
        *outcome_notes(scene),
        say(method),
        *(step for steps in others for step in (on_a_new_line(steps) if len(steps) > 1 else steps)),
        *([] if len(leaves) == len(term.h) else [chain("γⱼ", _every_step(scene), label="All leaves")]),
        *edit_notes(scene),
        *sampling_notes(scene),
        aside("γⱼ takes the place of h: the tree gives only the regions."),
        _why_newton(scene) if newton else _why_per_leaf(scene),
    ]


def _best_step(scene: Scene, leaf: int) -> list[Step]:
    name, gamma = f"γ{subscript(leaf + 1)}", float(scene.term.step.leaf_gamma[leaf])
    if scene.run.loss.is_quadratic:
        return [leaf_mean(scene, leaf, "γ")]
    if leaf in scene.term.step.capped:
        return [chain(name, gamma, label=f"{leaf_name(leaf)}, capped")]
    return telling(scene.run.loss).best_shift(name, scene.line(leaf), gamma, False, leaf_name(leaf))


def _newton_step(scene: Scene, leaf: int) -> list[Step]:
    loss, gamma = scene.run.loss, float(scene.term.step.leaf_gamma[leaf])
    if loss.is_quadratic:
        return _best_step(scene, leaf)
    line = scene.line(leaf)
    g, curvature = loss.derivatives(line.y, line.score)
    top, bottom = settled_sum(g, line.w), total(curvature, line.w)
    if not bottom or abs(gamma * bottom - top) > 1e-6 * total(np.abs(g), line.w):
        cause = f"{leaf_name(leaf)} has too little curvature for a safe Newton step, so it was searched."
        return [*_best_step(scene, leaf), aside(cause)]
    return [
        chain(
            f"γ{subscript(leaf + 1)}",
            _newton_formula(scene),
            Quotient(written_sum(g, line.w), written_sum(curvature, line.w)),
            Quotient(top, bottom) if len(g) > 1 else None,
            gamma if top else 0.0,
            label=leaf_name(leaf),
        )
    ]


def _every_step(scene: Scene) -> Vector:
    steps = scene.term.step.leaf_gamma
    return long_vector((float(steps[leaf]) for leaf in shown_places(len(steps))), len(steps))


def _newton_formula(scene: Scene) -> Quotient:
    return Quotient(f"{scene.sigma}gᵢ", f"{scene.sigma}{telling(scene.run.loss).curvature_term}")


def _why_newton(scene: Scene) -> Step:
    sums = scene.sigma
    return fold(
        "Why this ratio",
        chain(f"Lⱼ(γ) ≈ Lⱼ(0) − γ{sums}gᵢ + ½γ²{sums}ℓ″ᵢ"),
        chain("ℓ″", Quotient("∂²ℓ", "∂F²"), telling(scene.run.loss).curvature()),
        chain(f"−{sums}gᵢ + γ{sums}ℓ″ᵢ = 0 ⇒ γⱼ", Quotient(f"{sums}gᵢ", f"{sums}ℓ″ᵢ")),
        say("Where the parabola fits the true curve badly, the step can overshoot and raise the loss."),
    )


def _why_per_leaf(scene: Scene) -> Step:
    return fold(
        "Why each leaf can be searched alone",
        chain("Lⱼ(γ)", f"{scene.sigma}ℓ(yᵢ, Fᵢ + γ)", label="Over one leaf"),
        say("No row is in two leaves, so L is the sum of the Lⱼ, and each can be made least by itself."),
    )
