"""Why a stage did what it did, when that was not an ordinary step."""

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import CAP, Outcome
from gbgui.document.classes import listed
from gbgui.document.digits import leaf_name
from gbgui.lessons.line_search_steps import WHY_ONE
from gbgui.lessons.stage.scene import CHANGE_LEAF, Scene
from gbgui.lessons.steps import Note, Step, chain, warn

_STAYS = "F stays as it is."


def outcome_notes(scene: Scene) -> list[Note]:
    term, by_leaf = scene.term, scene.run.recipe.step.by_leaf
    match term.step.outcome:
        case Outcome.ZERO_DIRECTION:
            return [warn(f"No direction: h is 0 in every leaf, to within rounding error. {_STAYS}")]
        case Outcome.UPHILL:
            slope = chain("A", term.A)
            return [warn("Not downhill: ", slope, f" is not above 0, so h is rejected. {_STAYS}")]
        case Outcome.STALLED:
            best = "every γⱼ is 0" if by_leaf else "γ* is 0"
            cause = (
                "rows that are fitted exactly sit on a kink, and any step costs them all that the others gain"
            )
            return [warn(f"Stalled: {best}" + (f", because {cause}" if scene.kinked else "") + f". {_STAYS}")]
        case Outcome.DIVERGED:
            remedy = "Lower ν, or choose the line search."
            return [warn(f"Diverged: this step would overflow, so the run ends here. {_STAYS} {remedy}")]
        case Outcome.CAPPED:
            return [warn(*_capped(scene))]
    return []


def raised_loss_notes(scene: Scene) -> list[Note]:
    rule = scene.run.recipe.step
    if scene.stage.loss <= scene.stage.loss_before * (1 + 1e-12):
        return []
    if scene.sampled and rule in (StepRule.NEWTON, StepRule.FIXED):
        cause = "this rule does not search for the best step, and it saw only the drawn rows"
    elif scene.sampled:
        cause = "the step was chosen on the drawn rows alone, and L counts all training rows"
    elif rule is StepRule.NEWTON:
        cause = "Newton's parabola misjudged the curve, and the step overshot"
    else:
        cause = "a fixed step is not searched for, and this one overshot"
    return [warn(f"The loss rose: {cause}.")]


def why_gamma_is_one(scene: Scene) -> list[Step]:
    if not scene.run.loss.is_quadratic or scene.term.edited or not scene.term.step.outcome.moves:
        return []
    return [WHY_ONE, CHANGE_LEAF]


def _capped(scene: Scene) -> tuple[str | float, ...]:
    kind = "one class" if scene.run.loss.link.gives_probability else "only zeros"
    if not scene.run.recipe.step.by_leaf:
        return (
            "Capped: the loss falls for ever along h, so no γ is best. The largest |γh| is set to ",
            CAP,
            ".",
        )
    names = listed([leaf_name(leaf) for leaf in sorted(scene.term.step.capped)])
    holds = "holds" if len(scene.term.step.capped) == 1 else "each hold"
    return f"Capped: {names} {holds} {kind}, so the loss there falls for ever. |γⱼ| is set to ", CAP, "."
