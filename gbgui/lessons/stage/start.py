"""Stage 0: the constant that every row starts from."""

from dataclasses import replace

import numpy as np

from gbgui.core.fit.curves import loss_along
from gbgui.lessons.expressions import Quotient
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.losses import loss_lesson
from gbgui.lessons.stage.sums import summed_loss
from gbgui.lessons.steps import Equation, Step, aside, chain, fold, say
from gbgui.text.bidi import isolated
from gbgui.text.phrases import counted


def start_steps(facts: StageFacts) -> list[Step]:
    run, told = facts.run, loss_lesson(facts.run.loss)
    # At a kink the slope jumps over 0 and need never equal it.
    slope = chain(Quotient("dL", "dc"), f"−{facts.sigma}{told.gradient_term}", None if facts.kinked else "0")
    steps: list[Step]
    if run.recipe.start is None:
        line, offset = facts.line(), run.problem.offset
        at_zero = replace(line, score=np.zeros(len(line.y)) if offset is None else offset[facts.members()])
        found, *detail = told.best_shift("F₀", at_zero, _f0(facts), start=True)
        steps = [slope, found, *_prediction(facts), say(told.method(start=True) + _exposure(facts)), *detail]
    else:
        best = loss_along(facts.vectors).best
        better = () if best is None else (" The constant of least loss would be ", best, ".")
        steps = [
            chain("F₀", facts.vectors.f0),
            *_prediction(facts),
            say("The settings fix the start.", *better),
        ]
    steps += [summed_loss(facts, run.loss0), *told.parameters()]
    if run.held_out is not None:
        steps.append(aside(f"Only the {counted(run.fitted_rows, 'training row')} count here."))
    why = fold(
        "Why set the slope to 0",
        chain("L(c)", f"{facts.sigma}ℓ(yᵢ, c)"),
        chain("ℓ", told.formula()),
        chain("g", "−∂ℓ/∂F", told.gradient()),
        say("Every row gets the same score c. L(c) is convex, so it is least where it stops falling."),
    )
    return [*steps, why]


def _f0(facts: StageFacts) -> float:
    """A search for the log of 1 can stop a rounding error away from 0."""
    run = facts.run
    return facts.vectors.f0 if run.loss.link.is_identity else float(without_noise(facts.vectors.f0, 1.0))


def _exposure(facts: StageFacts) -> str:
    if not facts.run.loss.link.takes_exposure:
        return ""
    exposure = facts.prepared.exposure
    if exposure is None:
        return " With no exposure column, every E is 1."
    power = facts.run.loss.exposure_power
    weight = f" Each w has the factor {'E' if power == 1 else 'Eᵖ⁻¹'}, so a rate counts by its exposure."
    return f" E is the exposure, {isolated(exposure.name)}." + weight * bool(power)


def _prediction(facts: StageFacts) -> list[Equation]:
    loss, f0 = facts.run.loss, _f0(facts)
    name = loss.prediction_name.capitalize() + (" per unit of exposure" if facts.prepared.exposure else "")
    predicted = loss_lesson(loss).prediction(f0, None, float(loss.prediction(np.array([f0]))[0]), name)
    return [predicted] if predicted else []
