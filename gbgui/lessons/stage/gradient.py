"""The first phase: the negative gradient, worked for one row."""

from gbgui.document.bidi import isolated
from gbgui.lessons.expressions import Call, Minus, Quotient, long_vector, shown_places, times
from gbgui.lessons.rounding import subtractable
from gbgui.lessons.stage.losses import telling
from gbgui.lessons.stage.scene import Scene
from gbgui.lessons.stage.sums import difference
from gbgui.lessons.steps import Equation, Note, Step, aside, chain, fold, on_a_new_line, say


def gradient_steps(scene: Scene) -> list[Step]:
    loss, told, vectors = scene.run.loss, telling(scene.run.loss), scene.vectors
    y, g = float(scene.vectors.y[scene.index]), float(vectors.g[scene.index])
    count = len(vectors.g)
    steps: list[Step] = [
        chain("ℓ", told.formula()),
        chain("g", Minus(Quotient("∂ℓ", "∂F")), told.gradient(), "r" if loss.is_quadratic else None),
        *told.parameters(),
    ]
    mean = predicted(scene, after=False)
    # In a row that is fitted to within rounding error, no calculator could reproduce g.
    worked = told.gradient_at(y, mean) if subtractable(y, mean) and (y == mean) == (g == 0) else None
    if link := prediction_step(scene, f"{scene.row_name}, {loss.prediction_name}", after=False):
        steps += on_a_new_line([link, chain("g", worked, g)])
    else:
        formula = f"y − {scene.old}" if loss.is_quadratic else None
        steps.append(chain(scene.g, formula, worked, g, label=scene.row_name))
    every = long_vector((float(vectors.g[place]) for place in shown_places(count)), count)
    steps += [_meaning(scene, y, g), chain(scene.g, every, label="All rows")]
    if scene.weighted:
        steps += _exposure_weight(scene)
        steps.append(aside("A row's weight is no part of its gradient. It enters the sums that follow."))
    derivation = told.derivation()
    return [*steps, fold("The derivative of ℓ", *derivation)] if derivation else steps


def _exposure_weight(scene: Scene) -> list[Step]:
    prepared, power = scene.prepared, scene.run.loss.exposure_power
    if prepared.exposure is None or not power:
        return []
    row = scene.run.problem.rows[scene.index]
    exposure = float(prepared.exposure.values[row])
    given = float(prepared.weight.values[row]) if prepared.weight else None
    formula = "weight × " * bool(prepared.weight) + ("E" if power == 1 else "Eᵖ⁻¹")
    factor = exposure if power == 1 else Call("exp", times(power, Call("log", exposure)))
    return [chain("w", formula, times(given, factor), scene.weight(scene.index), label="Its weight")]


def predicted(scene: Scene, after: bool) -> float:
    return float(scene.vectors.loss.prediction(scene.score([scene.index], after))[0])


def prediction_step(scene: Scene, label: str, after: bool) -> Equation | None:
    column = scene.prepared.exposure
    exposure = None if column is None else float(column.values[scene.run.problem.rows[scene.index]])
    F = float((scene.vectors.after if after else scene.vectors.before)[scene.index])
    return telling(scene.run.loss).prediction(F, exposure, predicted(scene, after), label)


def _meaning(scene: Scene, y: float, g: float) -> Note:
    loss, F = scene.run.loss, float(scene.vectors.before[scene.index])
    pull = (
        f"This row's loss falls if F {'rises' if g > 0 else 'falls'}" if g else "This row asks for no change"
    )
    if loss.is_quadratic:
        return say(f"Under squared error the negative gradient is the residual. {pull}.")
    if loss.link.is_identity:
        return say("g is not always the residual, ", difference("y − F", y, F), f". {pull}.")
    positive, exposure = scene.prepared.positive, scene.prepared.exposure
    detail = (
        f", and y is 1 for {isolated(positive)}"
        if positive
        else f", and E is {isolated(exposure.name)}"
        if exposure
        else ""
    )
    return say("The score ", chain(scene.old, F), f" is the {loss.score_name}{detail}. {pull}.")
