"""The model's equation, and one row's sum, as worked steps."""

import math

from gbgui.core.fit.stage import FittedTerm
from gbgui.core.fit.step_rules import StepRule
from gbgui.lessons.expressions import Call, Expression, Minus, long_sum, times
from gbgui.lessons.model.trace import Trace
from gbgui.lessons.stage.losses.base import probability
from gbgui.lessons.stage.softmax import class_probability, sum_of_exps
from gbgui.lessons.steps import Step, Working, aside, chain, on_a_new_line
from gbgui.text.bidi import isolated
from gbgui.text.digits import subscript

_MOST_TERMS = 4


def model_working(trace: Trace) -> Working:
    count, recipe = trace.stages, trace.run.recipe
    numbers = range(1, count + 1) if count <= _MOST_TERMS else (1, 2, count)
    terms = [_term(number, trace.term(number), recipe.step, recipe.nu) for number in numbers]
    updates = [float(trace.updates[number - 1]) for number in numbers]
    f0, score = float(trace.scores[0]), trace.score_symbol
    symbols = long_sum(("F₀", *(symbol for symbol, _ in terms)), count + 1) if count else None
    steps: list[Step] = [
        chain(f"{score}(x)", symbols, long_sum((f0, *(term for _, term in terms)), count + 1))
    ]
    if count:
        added = (Minus(-update) if update < 0 else update for update in updates)
        steps.append(chain(score, long_sum((f0, *added), count + 1), trace.score, label="This row"))
    steps += _link_steps(trace)
    if idle := [number for number in range(1, count + 1) if not trace.term(number).step.outcome.moves]:
        subject = f"Stage {idle[0]:,}" + (f" and {len(idle) - 1:,} more" if len(idle) > 1 else "")
        steps.append(aside(f"{subject} took no step, and so added 0."))
    if count and trace.prepared.replay:
        several = ", summed over the stage's trees" * (len(trace.run.stages[0].terms) > len(trace.all_scores))
        steps.append(aside(f"νh is the leaf value that the model holds{several}."))
    if count and recipe.step.by_leaf:
        steps.append(aside("Tₘ(x) is the step γⱼ of the leaf that x reaches in tree m."))
    if count and recipe.step is StepRule.ADABOOST:
        steps.append(aside("Each tree votes h = ±1, and the sign of F is the class that wins the vote."))
    return Working("The model", tuple(steps))


def _term(number: int, fitted: FittedTerm, rule: StepRule, nu: float) -> tuple[Expression, Expression]:
    """One stage's term, in symbols and with its numbers."""
    m = subscript(number)
    if rule.by_leaf:
        symbol, term = f"νT{m}(x)", times(nu, f"T{m}(x)")
    elif rule is StepRule.FIXED:
        symbol, term = f"νh{m}(x)", times(nu, f"h{m}(x)")
    else:
        symbol, term = f"νγ*{m}h{m}(x)", times(nu, float(fitted.step.leaf_gamma[0]), Call(f"h{m}", "x"))
    return symbol, term if fitted.step.outcome.moves else 0.0


def _link_steps(trace: Trace) -> list[Step]:
    link, score = trace.run.loss.link, trace.score
    if classes := [isolated(name) for name in trace.prepared.classes]:
        scores = trace.all_scores[:, -1]
        others = [chain(trace.score_symbol, float(scores[k]), label=name) for k, name in enumerate(classes)]
        chances = [class_probability(scores, k, name) for k, name in enumerate(classes)]
        return [*on_a_new_line(others), *on_a_new_line([sum_of_exps(scores), *chances])]
    if link.is_identity or not math.isfinite(trace.prediction):
        return []
    if link.gives_probability:
        return [chain("p", probability(link, score), trace.prediction)]
    exposure = trace.exposure if trace.prepared.exposure else None
    return [chain("μ", times(exposure, Call("exp", score)), trace.prediction)]
