"""Why a stage did what it did, when that was not an ordinary step."""

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import CAP, Outcome
from gbgui.document.endings import outcome_text
from gbgui.lessons.line_search_steps import WHY_ONE
from gbgui.lessons.stage.facts import CHANGE_LEAF, StageFacts
from gbgui.lessons.steps import Note, Step, chain, warn
from gbgui.text.digits import leaf_name
from gbgui.text.phrases import listed

_STAYS = "F stays as it is."


def outcome_notes(facts: StageFacts) -> list[Note]:
    term, by_leaf = facts.term, facts.run.recipe.step.by_leaf
    match term.step.outcome:
        case Outcome.ZERO_DIRECTION:
            return [warn(f"No direction: h is 0 in every leaf, to within rounding error. {_STAYS}")]
        case Outcome.UPHILL:
            slope = chain("A", sum(each.A for each in facts.stage.terms))
            return [warn("Not downhill: ", slope, f" is not above 0, so h is rejected. {_STAYS}")]
        case Outcome.STALLED:
            best = "every γⱼ is 0" if by_leaf else "γ* is 0"
            cause = (
                "rows that are fitted exactly sit on a kink, and any step costs them all that the others gain"
            )
            return [warn(f"Stalled: {best}" + (f", because {cause}" if facts.kinked else "") + f". {_STAYS}")]
        case Outcome.DIVERGED:
            remedy = "Lower ν, or choose the line search."
            return [warn(f"Diverged: this step would overflow, so the run ends here. {_STAYS} {remedy}")]
        case Outcome.PERFECT | Outcome.CHANCE:
            return [warn(outcome_text(term.step.outcome, facts.stage.is_last))]
        case Outcome.CAPPED:
            return [warn(*_capped(facts))]
    return []


def raised_loss_notes(facts: StageFacts) -> list[Note]:
    rule = facts.run.recipe.step
    if facts.stage.loss <= facts.stage.loss_before * (1 + 1e-12):
        return []
    if facts.sampled and rule in (StepRule.NEWTON, StepRule.SECOND_ORDER, StepRule.FIXED):
        cause = "this rule does not search for the best step, and it saw only the drawn rows"
    elif facts.sampled:
        cause = "the step was chosen on the drawn rows alone, and L counts all training rows"
    elif facts.prepared.classes and rule.by_leaf:
        cause = "each class's steps were chosen as if the other scores stayed, and together they overshot"
    elif rule is StepRule.SECOND_ORDER:
        cause = "the parabola misjudged the curve, and the step overshot. A larger λ would shorten it"
    elif rule is StepRule.NEWTON:
        cause = "Newton's parabola misjudged the curve, and the step overshot"
    else:
        cause = "a fixed step is not searched for, and this one overshot"
    return [warn(f"The loss rose: {cause}.")]


def why_gamma_is_one(facts: StageFacts) -> list[Step]:
    if not facts.run.loss.is_quadratic or facts.term.edited or not facts.term.step.outcome.moves:
        return []
    return [WHY_ONE, CHANGE_LEAF]


def _capped(facts: StageFacts) -> tuple[str | float, ...]:
    kind = "one class" if facts.run.loss.link.gives_probability else "only zeros"
    if facts.prepared.classes:
        kind = "only this class or none of it"
    if not facts.run.recipe.step.by_leaf:
        return (
            "Capped: the loss falls for ever along h, so no γ is best. The largest |γh| is set to ",
            CAP,
            ".",
        )
    names = listed([leaf_name(leaf) for leaf in sorted(facts.term.step.capped)])
    holds = "holds" if len(facts.term.step.capped) == 1 else "each hold"
    return f"Capped: {names} {holds} {kind}, so the loss there falls for ever. |γⱼ| is set to ", CAP, "."
