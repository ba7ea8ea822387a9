"""Stage 0: the constant that every row starts from."""

from dataclasses import replace

import numpy as np

from gbgui.core.fit.curves import loss_of_constant
from gbgui.document.bidi import isolated
from gbgui.document.digits import counted
from gbgui.lessons.expressions import Quotient
from gbgui.lessons.rounding import without_noise
from gbgui.lessons.stage.losses import telling
from gbgui.lessons.stage.scene import Scene
from gbgui.lessons.stage.sums import summed_loss
from gbgui.lessons.steps import Equation, Step, aside, chain, fold, say


def start_steps(scene: Scene) -> list[Step]:
    run, told = scene.run, telling(scene.run.loss)
    # At a kink the slope jumps over 0 and need never equal it.
    slope = chain(Quotient("dL", "dc"), f"−{scene.sigma}{told.gradient_term}", None if scene.kinked else "0")
    steps: list[Step]
    if run.recipe.start is None:
        line, offset = scene.line(), run.problem.offset
        at_zero = replace(line, score=np.zeros(len(line.y)) if offset is None else offset[scene.members()])
        found, *detail = told.best_shift("F₀", at_zero, _f0(scene), start=True)
        steps = [slope, found, *_prediction(scene), say(told.method(start=True) + _exposure(scene)), *detail]
    else:
        best = loss_of_constant(run.training).best
        better = () if best is None else (" The constant of least loss would be ", best, ".")
        steps = [
            chain("F₀", scene.vectors.f0),
            *_prediction(scene),
            say("The settings fix the start.", *better),
        ]
    steps += [summed_loss(scene, run.loss0), *told.parameters()]
    if run.held_out is not None:
        steps.append(aside(f"Only the {counted(run.fitted_rows, 'training row')} count here."))
    why = fold(
        "Why set the slope to 0",
        chain("L(c)", f"{scene.sigma}ℓ(yᵢ, c)"),
        chain("ℓ", told.formula()),
        chain("g", "−∂ℓ/∂F", told.gradient()),
        say("Every row gets the same score c. L(c) is convex, so it is least where it stops falling."),
    )
    return [*steps, why]


def _f0(scene: Scene) -> float:
    """A search for the log of 1 can stop a rounding error away from 0."""
    run = scene.run
    return scene.vectors.f0 if run.loss.link.is_identity else float(without_noise(scene.vectors.f0, 1.0))


def _exposure(scene: Scene) -> str:
    if not scene.run.loss.link.takes_exposure:
        return ""
    exposure = scene.prepared.exposure
    if exposure is None:
        return " With no exposure column, every E is 1."
    power = scene.run.loss.exposure_power
    weight = f" Each w has the factor {'E' if power == 1 else 'Eᵖ⁻¹'}, so a rate counts by its exposure."
    return f" E is the exposure, {isolated(exposure.name)}." + weight * bool(power)


def _prediction(scene: Scene) -> list[Equation]:
    loss, f0 = scene.run.loss, _f0(scene)
    name = loss.prediction_name.capitalize() + (" per unit of exposure" if scene.prepared.exposure else "")
    predicted = telling(loss).prediction(f0, None, float(loss.prediction(np.array([f0]))[0]), name)
    return [predicted] if predicted else []
