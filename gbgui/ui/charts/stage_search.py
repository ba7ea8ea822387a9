"""Phase 3 of a frame, under each step rule, and the search for F₀."""

import numpy as np

from gbgui.core.fit.curves import LossCurve, loss_along
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import Outcome
from gbgui.document.endings import ENDINGS, outcome_text
from gbgui.text.digits import leaf_name, show_number
from gbgui.text.phrases import listed
from gbgui.ui.charts.penalised_search import penalised_picture
from gbgui.ui.charts.search_curves import (
    Curve,
    Stop,
    constant_picture,
    leaf_searches_picture,
    line_search_picture,
)
from gbgui.ui.frame import Frame, Selection
from gbgui.ui.plot.marks import Shape
from gbgui.ui.plot.picture import Picture, span_of
from gbgui.ui.widgets.theme import Ink

_MOST_CURVES = 8
_OUTCOMES = {
    Outcome.CAPPED: "Capped: the loss falls for ever this way, so γ is set to move no score by more than 2.",
    Outcome.ZERO_DIRECTION: "No direction: h is 0 in every row, so γ* is undefined and F stays.",
    Outcome.UPHILL: "Uphill: no positive step lowers the loss, so this direction is rejected and F stays.",
    Outcome.STALLED: "Stalled: the least loss is at γ = 0, on a kink, so F stays.",
    Outcome.DIVERGED: "Diverged: the step would overflow, so F stays and the run ends.",
}


def search_picture(frame: Frame, selection: Selection) -> Picture:
    """Its first handle, if it has one, is at the step taken."""
    if frame.term is None:
        return _start_picture(frame)
    if frame.run.recipe.step is StepRule.SECOND_ORDER:
        return penalised_picture(frame, selection, _caption(frame, frame.term))
    if frame.run.recipe.step.by_leaf:
        return _leaves_picture(frame, frame.term, selection)
    return _tree_picture(frame, frame.term)


def _tree_picture(frame: Frame, term: FittedTerm) -> Picture:
    run, nu = frame.run, frame.vectors.nu
    if run.loss.is_quadratic and run.recipe.subsample == 1 and frame.vectors.parts == 1:
        curve = Curve.parabola(frame.vectors.stage.loss_before, term.A, term.B)
    else:
        curve = _curve(loss_along(frame.vectors))
    fixed, stops = frame.run.recipe.step is StepRule.FIXED, []
    gamma = term.step.gamma or 0.0
    if term.step.outcome is Outcome.ZERO_DIRECTION:
        curve = Curve.parabola(curve.at_zero, 0, 0)
    elif term.step.outcome is Outcome.CHANCE:
        stops.append(Stop("γ*", 0.0, Ink.ACCENT, Shape.RING))
    elif term.step.outcome in (Outcome.CAPPED, Outcome.PERFECT):
        stops.append(Stop("capped γ", gamma, Ink.ACCENT))
    elif term.step.outcome.moves and not fixed:
        stops.append(Stop("γ*", gamma, Ink.ACCENT))
    elif curve.best is not None and np.isfinite(curve.best):
        # Behind the start, the least loss is no step that boosting would take.
        name = "γ*" if term.step.outcome is not Outcome.UPHILL else "A/B" if run.loss.is_quadratic else "γ"
        stops.append(Stop(name, curve.best, Ink.ACCENT, Shape.RING))
    if term.step.outcome.moves:
        name = (
            "taken γ"
            if frame.library
            else "ν × 1"
            if fixed
            else "νγ*"
            if term.step.outcome is Outcome.STEP
            else "νγ"
        )
        stops.append(Stop(name, nu * gamma, Ink.AFTER, draggable=True))
    is_told = frame.library and term.step.outcome.moves
    return line_search_picture(
        curve, stops, asked_of_model(frame, curve.best) if is_told else _caption(frame, term)
    )


def asked_of_model(frame: Frame, best: float | None) -> str:
    """The training rows' γ*, as a multiple of a trained model's step."""
    if best is None or not np.isfinite(best):
        return "No γ is best for the training rows."
    if best <= 0:
        return "Training rows ask for no step at all."
    return f"Training rows ask for {show_number(best, 2)} × {frame.whole_step}."


def _leaves_picture(frame: Frame, term: FittedTerm, selection: Selection) -> Picture:
    """The leaves that move furthest, and the selected one."""
    ranked = np.argsort(-np.abs(term.step.leaf_gamma * term.h) * term.tree.leaf_rows, kind="stable").tolist()
    node = frame.lit_node(selection)
    under = range(len(ranked)) if node is None else term.tree.leaves_under(node)
    focus = next(leaf for leaf in ranked if leaf in under)
    newton = frame.run.recipe.step is StepRule.NEWTON
    curves = {
        leaf: _leaf_curve(loss_along(frame.vectors, leaf), leaf == focus, newton)
        for leaf in {focus, *ranked[:_MOST_CURVES]}
    }
    return leaf_searches_picture(curves, term.step.leaf_gamma, frame.vectors.nu, focus, _caption(frame, term))


def _curve(curve: LossCurve) -> Curve:
    return Curve(curve.change, curve.at_origin(), curve.slope, curve.best, curve.kinks)


def _leaf_curve(curve: LossCurve, labelled: bool, newton: bool) -> Curve:
    """Only its change is shown, and only a labelled one's need be exact."""
    best, curvature = (curve.best, curve.curvature) if labelled and newton else (None, None)
    return Curve(curve.change if labelled else curve.sketched, 0.0, curve.slope, best, curve.kinks, curvature)


def _start_picture(frame: Frame) -> Picture:
    run, curve = frame.run, loss_along(frame.vectors)
    # Adding one number to every class's score changes nothing, and the curve is of centred scores.
    f0 = frame.vectors.f0 - (float(run.f0.mean()) if frame.library and frame.class_name else 0.0)
    reach = float(np.std(run.problem.y[:100_000])) if run.loss.link.is_identity else 1.0
    best = curve.best if curve.best is not None and np.isfinite(curve.best) else f0
    reach = max(reach, abs(f0 - best), 1e-6 * abs(best)) or 1.0
    least = "the mean" if run.loss.is_quadratic else "the best constant"
    caption = f"Stage 0 gives every row one score. The loss is least at {least}, so that is F₀."
    if frame.class_name:
        caption = "Each class starts from one score. With the others at their best, the loss is least at F₀."
    if frame.library or run.recipe.start is not None:
        own = "the model's" + ", less the mean of its starts" * bool(frame.class_name)
        caption = f"F₀ is {own if frame.library else 'as you set it'}. "
        caption += f"The loss would be least at {least}, {show_number(best)}."
        caption += " The other classes are at their best here." * bool(frame.class_name)
    return constant_picture(curve, f0, span_of(best - reach, best + reach, margin=0.1), caption)


def _caption(frame: Frame, term: FittedTerm) -> str:
    rule = frame.run.recipe.step
    if term.step.outcome is Outcome.CAPPED and rule.by_leaf:
        leaves = listed([leaf_name(leaf) for leaf in sorted(term.step.capped)], 3)
        return f"Capped: the loss falls for ever in {leaves}, so γⱼ is ±2 there."
    if term.step.outcome in _OUTCOMES:
        return _OUTCOMES[term.step.outcome]
    if term.step.outcome in ENDINGS:
        return outcome_text(term.step.outcome, frame.vectors.stage.is_last)
    if frame.vectors.stage.loss > frame.vectors.stage.loss_before * (1 + 1e-12):
        return "This step raises the loss on the training rows as a whole."
    if frame.vectors.drawn is not None and frame.run.recipe.subsample < 1:
        return "L here is the loss of the drawn rows alone."
    if rule is StepRule.FIXED:
        return "The fixed rule takes γ = 1. A search would have found γ*."
    if rule is StepRule.ADABOOST and not term.edited:
        return "The curve is least at ½ log((1 − ε)/ε), for the tree's weighted error ε."
    if rule is StepRule.SECOND_ORDER:
        return "A larger λ shortens the step." + " H counts the curvature twice." * bool(frame.class_name)
    if rule is StepRule.NEWTON and (classes := len(frame.prepared.classes)):
        return f"With {classes} classes, γⱼ goes {classes - 1}/{classes} of the way to the parabola's foot."
    if rule.by_leaf:
        return "Each leaf has a curve, and a step γⱼ, of its own."
    if frame.class_name:
        return f"One γ moves the trees of all {len(frame.prepared.classes)} classes together."
    if term.edited:
        return "With a changed leaf value, A need not equal B, so γ* can leave 1."
    return "γ* is 1 because leaf means already fit r best, so A = B." if frame.run.loss.is_quadratic else ""
