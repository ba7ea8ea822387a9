"""The first phase: the negative gradient, worked for one row."""

from gbgui.core.fit.step_rules import StepRule
from gbgui.lessons.expressions import Call, Minus, Quotient, long_vector, shown_places, times
from gbgui.lessons.rounding import subtractable
from gbgui.lessons.stage.adaboost import weight_steps
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.losses import loss_lesson
from gbgui.lessons.stage.sums import difference
from gbgui.lessons.steps import Equation, Note, Step, aside, chain, fold, on_a_new_line, say
from gbgui.text.bidi import isolated


def gradient_steps(facts: StageFacts) -> list[Step]:
    loss, told, vectors = facts.run.loss, loss_lesson(facts.run.loss), facts.vectors
    y, g = float(loss.shown_target(vectors.y[[facts.index]])[0]), float(vectors.g[facts.index])
    count = len(vectors.g)
    steps: list[Step] = [
        chain("ℓ", told.formula()),
        chain("g", Minus(Quotient("∂ℓ", "∂F")), told.gradient(), "r" if loss.is_quadratic else None),
        *told.parameters(),
    ]
    mean = predicted(facts, after=False)
    # In a row that is fitted to within rounding error, no calculator could reproduce g.
    worked = told.gradient_at(y, mean) if subtractable(y, mean) and (y == mean) == (g == 0) else None
    if direct := told.gradient_from_score(y, float(vectors.before[facts.index])):
        steps += on_a_new_line([chain("g", direct, g, label=facts.row_name)])
    elif link := prediction_step(facts, f"{facts.row_name}, {loss.prediction_name}", after=False):
        steps += on_a_new_line([link, chain("g", worked, g)])
    else:
        formula = f"y − {facts.old}" if loss.is_quadratic else None
        steps.append(chain(facts.g, formula, worked, g, label=facts.row_name))
    every = long_vector((float(vectors.g[place]) for place in shown_places(count)), count)
    steps += [_meaning(facts, y, g), chain(facts.g, every, label="All rows")]
    if facts.run.recipe.step is StepRule.ADABOOST:
        steps += weight_steps(facts)
    if facts.weighted:
        steps += _exposure_weight(facts)
        steps.append(aside("A row's weight is no part of its gradient. It enters the sums that follow."))
    derivation = told.derivation()
    return [*steps, fold("The derivative of ℓ", *derivation)] if derivation else steps


def _exposure_weight(facts: StageFacts) -> list[Step]:
    prepared, power = facts.prepared, facts.run.loss.exposure_power
    if prepared.exposure is None or not power:
        return []
    row = facts.run.problem.rows[facts.index]
    exposure = float(prepared.exposure.values[row])
    given = float(prepared.weight.values[row]) if prepared.weight else None
    formula = "weight × " * bool(prepared.weight) + ("E" if power == 1 else "Eᵖ⁻¹")
    factor = exposure if power == 1 else Call("exp", times(power, Call("log", exposure)))
    return [chain("w", formula, times(given, factor), facts.weight(facts.index), label="Its weight")]


def predicted(facts: StageFacts, after: bool) -> float:
    return float(facts.vectors.loss.prediction(facts.score([facts.index], after))[0])


def prediction_step(facts: StageFacts, label: str, after: bool) -> Equation | None:
    column = facts.prepared.exposure
    exposure = None if column is None else float(column.values[facts.run.problem.rows[facts.index]])
    F = float((facts.vectors.after if after else facts.vectors.before)[facts.index])
    return loss_lesson(facts.run.loss).prediction(F, exposure, predicted(facts, after), label)


def _meaning(facts: StageFacts, y: float, g: float) -> Note:
    loss, F = facts.run.loss, float(facts.vectors.before[facts.index])
    pull = (
        f"This row's loss falls if F {'rises' if g > 0 else 'falls'}" if g else "This row asks for no change"
    )
    if loss.is_quadratic:
        return say(f"Under squared error the negative gradient is the residual. {pull}.")
    if loss.link.is_identity:
        return say("g is not always the residual, ", difference("y − F", y, F), f". {pull}.")
    positive, exposure = facts.prepared.positive, facts.prepared.exposure
    detail = (
        f", and y is 1 for {isolated(positive)}"
        if positive
        else f", and E is {isolated(exposure.name)}"
        if exposure
        else ""
    )
    if loss.negative_label != "0":
        detail = f", and y is +1 for {isolated(positive)} and otherwise −1" if positive else ", and y is ±1"
    return say("The score ", chain(facts.old, F), f" is the {loss.score_name}{detail}. {pull}.")
