"""The fourth phase: the shrunken step, one row's new score, and the new loss."""

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import Outcome
from gbgui.lessons.expressions import Minus, Quotient, Value, plus, times
from gbgui.lessons.line_search_steps import gain_share
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.adaboost import new_weight_steps
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.gradient import predicted, prediction_step
from gbgui.lessons.stage.outcomes import outcome_notes, raised_loss_notes, why_gamma_is_one
from gbgui.lessons.stage.softmax import class_update_steps
from gbgui.lessons.stage.sums import difference, summed_loss
from gbgui.lessons.stage.tree import edit_notes
from gbgui.lessons.steps import Equation, Step, aside, chain, fold, on_a_new_line, say
from gbgui.text.digits import leaf_name, subscript


def update_steps(facts: StageFacts) -> list[Step]:
    if not facts.stage.outcome.moves:
        unmoved = [chain(facts.new, facts.old), chain(f"L({facts.new})", f"L({facts.old})", facts.stage.loss)]
        return [*unmoved, *outcome_notes(facts), *edit_notes(facts)]
    if facts.prepared.classes:
        notes = [*raised_loss_notes(facts), *outcome_notes(facts), *edit_notes(facts)]
        return [*_step_taken(facts), _new_loss(facts), *class_update_steps(facts), *notes, *_gain(facts)]
    searched = facts.run.recipe.step is StepRule.LINE_SEARCH
    steps: list[Step] = [
        *_step_taken(facts),
        *raised_loss_notes(facts),
        *(new_weight_steps(facts) if facts.run.recipe.step is StepRule.ADABOOST else []),
        *on_a_new_line(_row(facts)),
    ]
    steps += [*outcome_notes(facts), *edit_notes(facts), *(why_gamma_is_one(facts) if searched else [])]
    if not facts.run.loss.link.is_identity:
        loss, before = facts.run.loss, predicted(facts, after=False)
        steps.append(
            say(f"The step is added to the {loss.score_name}. The {loss.prediction_name} was ", before, ".")
        )
    return [*steps, _new_loss(facts), *_gain(facts)]


def _step_taken(facts: StageFacts) -> list[Step]:
    term, rule, nu = facts.term, facts.run.recipe.step, facts.vectors.nu
    gamma = float(term.step.leaf_gamma[facts.leaf])
    if rule.by_leaf:
        name = f"νγ{subscript(facts.leaf + 1)}"
        taken = chain(name, times(nu, gamma), float(term.update[facts.leaf]), label=leaf_name(facts.leaf))
        return [chain(facts.new, f"{facts.old} + νγⱼ"), taken]
    if rule is StepRule.FIXED and gamma == 1:
        return [chain("ν", nu), chain(facts.new, f"{facts.old} + νh")]
    name = "νγ*" if rule.searches_tree and term.step.outcome is Outcome.STEP else "νγ"
    return [chain(name, times(nu, gamma), nu * gamma), chain(facts.new, f"{facts.old} + {name}h")]


def _new_loss(facts: StageFacts) -> Equation:
    term, name = facts.term, f"L({facts.new})"
    if not facts.run.loss.is_quadratic or facts.run.recipe.step is not StepRule.LINE_SEARCH or facts.sampled:
        return chain(name, _loss(facts), label="New loss")
    step = facts.vectors.nu * float(term.step.leaf_gamma[0])
    terms = plus(facts.stage.loss_before, Minus(step * term.A), step * step * term.B / 2)
    return chain(name, "L(0) − νγ*A + ½(νγ*)²B", terms, _loss(facts))


def _loss_checks(facts: StageFacts) -> list[Step]:
    # The second-order rule keeps the word gain for its splits.
    stage, label = facts.stage, "Fall" if facts.run.recipe.step is StepRule.SECOND_ORDER else "Gain"
    steps: list[Step] = [
        difference(f"L({facts.old}) − L({facts.new})", stage.loss_before, _loss(facts), label)
    ]
    if not facts.sampled:
        steps.append(summed_loss(facts, _loss(facts)))
    if stage.held_out_loss is not None:
        steps.append(chain("L", stage.held_out_loss, label="Held-out rows"))
    return steps


def _loss(facts: StageFacts) -> Value:
    return without_noise(facts.stage.loss, facts.stage.loss_before)


def _row(facts: StageFacts) -> list[Step]:
    term, vectors, loss, nu = facts.term, facts.vectors, facts.run.loss, facts.vectors.nu
    before, after = float(vectors.before[facts.index]), float(vectors.after[facts.index])
    y, gamma = float(facts.vectors.y[facts.index]), float(term.step.leaf_gamma[facts.leaf])
    by_leaf = facts.run.recipe.step.by_leaf
    move = times(nu, gamma) if by_leaf else times(nu * gamma, float(term.h[facts.leaf]))
    label = facts.row_name if loss.link.is_identity else f"{facts.row_name}, {loss.score_name}"
    moved = chain(facts.new, plus(before, move), without_noise(after, before), label=label)
    if link := prediction_step(facts, loss.prediction_name.capitalize(), after=True):
        return [moved, link]
    return [moved, difference(f"y − {facts.new}", y, after, "New residual")]


def _gain(facts: StageFacts) -> list[Step]:
    """Only on a parabola, and only from its lowest point, does ν fix the share of the gain."""
    off_the_lowest = facts.vectors.l2 or (facts.run.recipe.step is StepRule.FIXED and facts.term.edited)
    if not facts.run.loss.is_quadratic or off_the_lowest:
        return _loss_checks(facts)
    drawn = [aside("That share is of the gain on the drawn rows.")] if facts.sampled else []
    why = fold(
        "Why ν(2 − ν)",
        chain("L(0) − L(νγ*)", "νγ*A − ½(νγ*)²B", Quotient("ν(2 − ν)A²", times(2, "B"))),
        say("A²/(2B) is what the whole step γ* would gain. Shrinkage leaves some of it to later trees."),
    )
    return [gain_share(facts.vectors.nu), *drawn, *_loss_checks(facts), why]
