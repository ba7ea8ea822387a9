"""One plain sentence on what a phase has just done. None of them needs a pass over the rows."""

import math

import numpy as np

from gbgui.core.fit.adaboost import row_weights
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.losses.solvers import Outcome
from gbgui.document.position import Phase
from gbgui.lessons.expressions import Value
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.gradient import predicted
from gbgui.lessons.steps import Note, say
from gbgui.text.bidi import isolated
from gbgui.text.digits import leaf_name
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted

Parts = tuple[str | Value, ...]


@np.errstate(all="ignore")
def summary(facts: StageFacts, phase: Phase) -> Note:
    if facts.m == 0:
        return say(*_start(facts))
    tell = {Phase.GRADIENT: _gradient, Phase.TREE: _tree, Phase.LINE_SEARCH: _step, Phase.UPDATE: _update}
    return say(*tell[phase](facts))


def loss_change(facts: StageFacts) -> Parts:
    before = facts.stage.loss_before
    after = without_noise(facts.stage.loss, before)
    if not without_noise(after - before, before):
        return "the loss stayed at ", after
    verb = "fell" if after < before else "rose"
    # Rounded, two near losses would read the same.
    if math.isclose(before, after, rel_tol=0.1):
        return f"the loss {verb} by ", math.fabs(after - before), ", to ", after
    return f"the loss {verb} from ", before, " to ", after


def _start(facts: StageFacts) -> Parts:
    prepared, run = facts.prepared, facts.run
    what = f"the same {run.loss.score_name}{_for_class(facts)}"
    if run.loss.is_quadratic and run.recipe.start is None and not prepared.replay:
        mean = "weighted mean" if facts.weighted else "mean"
        what = f"the {mean} of {_name(prepared.target.name)}"
    return f"With no trees yet, every row gets {what}, ", facts.vectors.f0, "."


def _gradient(facts: StageFacts) -> Parts:
    loss, vectors, row = facts.run.loss, facts.vectors, facts.row_name
    y, g = float(vectors.y[facts.index]), float(vectors.g[facts.index])
    if facts.run.recipe.step is StepRule.ADABOOST:
        weight = float(row_weights(vectors, slice(facts.index, facts.index + 1))[0])
        if math.isfinite(weight):
            return f"The worse a row is fitted, the more it weighs: {row.lower()} has D = ", weight, "."
    mean = predicted(facts, after=False)
    if loss.is_quadratic:
        target = _name(facts.prepared.target.name)
        return f"{row} has {target} ", y, " and is predicted ", mean, ", which leaves a residual of ", g, "."
    given = f" and its {loss.prediction_name}{_for_class(facts)} is "
    pull = f" asks for a {'higher' if g > 0 else 'lower'} F." if g else " asks for no change."
    shown = float(loss.shown_target(np.array([y]))[0])
    return f"{row} has y = ", shown, given, mean, ", so its gradient of ", g, pull


def _tree(facts: StageFacts) -> Parts:
    term, rule = facts.term, facts.run.recipe.step
    tree = f"Tree {facts.m:,}{_for_class(facts)}{' of the model' * bool(facts.prepared.replay)}"
    if facts.vectors.parts > 1:
        tree = f"Tree {facts.vectors.part + 1:,} of this stage's {facts.vectors.parts:,}{_for_class(facts)}"
    leaves = counted(term.tree.leaf_count, "leaf", "leaves")
    sorts = f"{tree} sorts the rows into {leaves}, and {facts.row_name.lower()} is in {leaf_name(facts.leaf)}"
    h = float(without_noise(float(term.h[facts.leaf]), float(np.abs(term.h).max())))
    if rule is StepRule.SECOND_ORDER:
        G = float(term.means[facts.leaf] * term.weights[facts.leaf])
        return sorts, ", whose gradients add up to G = ", G, "."
    if facts.prepared.replay or facts.leaf in term.edited:
        return sorts, ", which holds h = ", h, "."
    if rule is StepRule.ADABOOST:
        return sorts, f", which votes {'+' * (h > 0)}", h, "."
    mean = f"{'weighted ' * facts.weighted}mean {'residual' if facts.run.loss.is_quadratic else 'gradient'}"
    return sorts, f", whose {mean} is ", h, "."


def _step(facts: StageFacts) -> Parts:
    step, rule = facts.term.step, facts.run.recipe.step
    if step.outcome is Outcome.DIVERGED:
        return ("This step would be too large to hold as a number, so none is taken.",)
    if not step.outcome.moves:
        return ("This tree offers no way to lower the loss, so no step is taken.",)
    gamma, leaf = float(step.leaf_gamma[facts.leaf]), leaf_name(facts.leaf)
    if facts.leaf in step.capped if rule.by_leaf else step.outcome is not Outcome.STEP:
        return "The loss would fall for ever in this direction, so the step is capped at ", gamma, "."
    if rule.by_leaf:
        return f"Each leaf has a step of its own, and that of {leaf}, with {_row(facts)}, is ", gamma, "."
    if rule is StepRule.FIXED:
        took = (
            "The model's whole step is γ = 1"
            if facts.prepared.replay
            else "The step is γ = 1, with no search"
        )
        if facts.run.loss.is_quadratic and facts.term.B and facts.vectors.parts == 1:
            return took, ", and on these rows the loss is least at ", facts.term.A / facts.term.B, "."
        slope = -sum(term.A for term in facts.stage.terms)
        return took, ", and on these rows the loss sets out along h with a slope of ", slope, "."
    trees = "the trees' corrections" if facts.prepared.classes else "the tree's correction"
    return "Of all the steps along h, the loss is least at ", gamma, f" times {trees}."


def _update(facts: StageFacts) -> Parts:
    if not facts.stage.outcome.moves:
        return f"Stage {facts.m:,} took no step, so the loss is still ", facts.stage.loss, "."
    loss, before = facts.run.loss, predicted(facts, after=False)
    after = without_noise(predicted(facts, after=True), before)
    trees = f"Stage {facts.m:,}'s trees" if len(facts.stage.terms) > 1 else f"Tree {facts.m:,}"
    moved = f"{trees} moved {_row(facts)}'s {loss.prediction_name} from "
    if facts.prepared.classes:
        moved = f"{trees} moved the probability that {_row(facts)} is {_class(facts)} from "
    return moved, before, " to ", after, ", and ", *loss_change(facts), "."


def _row(facts: StageFacts) -> str:
    return f"row {facts.run.problem.rows[facts.index] + 1:,}"


def _class(facts: StageFacts) -> str:
    return _name(facts.prepared.classes[facts.vectors.output])


def _for_class(facts: StageFacts) -> str:
    return f" for {_class(facts)}" if facts.prepared.classes else ""


def _name(text: str) -> str:
    return isolated(shortened(text))
