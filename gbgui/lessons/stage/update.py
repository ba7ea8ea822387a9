"""The fourth phase: the shrunken step, one row's new score, and the new loss."""

from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import Outcome
from gbgui.document.digits import leaf_name, subscript
from gbgui.lessons.expressions import Minus, Quotient, Value, plus, times
from gbgui.lessons.line_search_steps import gain_share
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.gradient import predicted, prediction_step
from gbgui.lessons.stage.outcomes import outcome_notes, raised_loss_notes, why_gamma_is_one
from gbgui.lessons.stage.scene import Scene
from gbgui.lessons.stage.sums import difference, summed_loss
from gbgui.lessons.stage.tree import edit_notes
from gbgui.lessons.steps import Equation, Step, aside, chain, fold, on_a_new_line, say


def update_steps(scene: Scene) -> list[Step]:
    term = scene.term
    if not term.step.outcome.moves:
        unmoved = [chain(scene.new, scene.old), chain(f"L({scene.new})", f"L({scene.old})", scene.stage.loss)]
        return [*unmoved, *outcome_notes(scene), *edit_notes(scene)]
    searched = scene.run.recipe.step is StepRule.LINE_SEARCH
    steps: list[Step] = [
        *_step_taken(scene),
        _new_loss(scene),
        *raised_loss_notes(scene),
        *on_a_new_line(_row(scene)),
    ]
    steps += [*outcome_notes(scene), *edit_notes(scene), *(why_gamma_is_one(scene) if searched else [])]
    if not scene.run.loss.link.is_identity:
        loss, before = scene.run.loss, predicted(scene, after=False)
        steps.append(
            say(f"The step is added to the {loss.score_name}. The {loss.prediction_name} was ", before, ".")
        )
    return [*steps, *_gain(scene)]


def _step_taken(scene: Scene) -> list[Step]:
    term, rule, nu = scene.term, scene.run.recipe.step, scene.vectors.nu
    gamma = float(term.step.leaf_gamma[scene.leaf])
    if rule.by_leaf:
        name = f"νγ{subscript(scene.leaf + 1)}"
        taken = chain(name, times(nu, gamma), float(term.update[scene.leaf]), label=leaf_name(scene.leaf))
        return [chain(scene.new, f"{scene.old} + νγⱼ"), taken]
    name = "νγ*" if rule is StepRule.LINE_SEARCH and term.step.outcome is Outcome.STEP else "νγ"
    return [chain(name, times(nu, gamma), nu * gamma), chain(scene.new, f"{scene.old} + {name}h")]


def _new_loss(scene: Scene) -> Equation:
    term, name = scene.term, f"L({scene.new})"
    if not scene.run.loss.is_quadratic or scene.run.recipe.step.by_leaf or scene.sampled:
        return chain(name, _loss(scene), label="New loss")
    step = scene.vectors.nu * float(term.step.leaf_gamma[0])
    terms = plus(scene.stage.loss_before, Minus(step * term.A), step * step * term.B / 2)
    formula = (
        "L(0) − νγ*A + ½(νγ*)²B" if scene.run.recipe.step is StepRule.LINE_SEARCH else "L(0) − νA + ½ν²B"
    )
    return chain(name, formula, terms, _loss(scene))


def _loss_checks(scene: Scene) -> list[Step]:
    stage = scene.stage
    steps: list[Step] = [
        difference(f"L({scene.old}) − L({scene.new})", stage.loss_before, _loss(scene), "Gain")
    ]
    if not scene.sampled:
        steps.append(summed_loss(scene, _loss(scene)))
    if stage.held_out_loss is not None:
        steps.append(chain("L", stage.held_out_loss, label="Held-out rows"))
    return steps


def _loss(scene: Scene) -> Value:
    return without_noise(scene.stage.loss, scene.stage.loss_before)


def _row(scene: Scene) -> list[Step]:
    term, vectors, loss, nu = scene.term, scene.vectors, scene.run.loss, scene.vectors.nu
    before, after = float(vectors.before[scene.index]), float(vectors.after[scene.index])
    y, gamma = float(scene.vectors.y[scene.index]), float(term.step.leaf_gamma[scene.leaf])
    by_leaf = scene.run.recipe.step.by_leaf
    move = times(nu, gamma) if by_leaf else times(nu * gamma, float(term.h[scene.leaf]))
    label = scene.row_name if loss.link.is_identity else f"{scene.row_name}, {loss.score_name}"
    moved = chain(scene.new, plus(before, move), without_noise(after, before), label=label)
    if link := prediction_step(scene, loss.prediction_name.capitalize(), after=True):
        return [moved, link]
    return [moved, difference(f"y − {scene.new}", y, after, "New residual")]


def _gain(scene: Scene) -> list[Step]:
    """Only on a parabola, and only from its lowest point, does ν fix the share of the gain."""
    if not scene.run.loss.is_quadratic or (scene.run.recipe.step is StepRule.FIXED and scene.term.edited):
        return _loss_checks(scene)
    drawn = [aside("That share is of the gain on the drawn rows.")] if scene.sampled else []
    why = fold(
        "Why ν(2 − ν)",
        chain("L(0) − L(νγ*)", "νγ*A − ½(νγ*)²B", Quotient("ν(2 − ν)A²", times(2, "B"))),
        say("A²/(2B) is what the whole step γ* would gain. Shrinkage leaves some of it to later trees."),
    )
    return [gain_share(scene.vectors.nu), *drawn, *_loss_checks(scene), why]
