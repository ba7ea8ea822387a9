"""The method in use, as a few lines of pseudocode."""

from dataclasses import dataclass

from gbgui.core.fit.step_rules import StepRule
from gbgui.document.document import Document
from gbgui.document.fitting import Prepared
from gbgui.document.position import Phase
from gbgui.document.presets import follows_islr
from gbgui.text.digits import show_number


@dataclass(frozen=True)
class CodeLine:
    """The line with no phase is the start, and the others are the loop."""

    phase: Phase | None
    text: str


_STEPS = {
    StepRule.LINE_SEARCH: "Find the step γ* along h with the least loss",
    StepRule.PER_LEAF: "Find each leaf's step γⱼ with the least loss",
    StepRule.NEWTON: "Give each leaf Newton's step: γⱼ = Σg/Σℓ″",
    StepRule.FIXED: "Take the step γ = 1, with no search",
    StepRule.SECOND_ORDER: "Give each leaf the step γⱼ = G/(H + λ)",
    StepRule.ADABOOST: "From its error ε, find γ* = ½ log((1 − ε)/ε)",
}
_CLASS_STEPS = _STEPS | {
    StepRule.LINE_SEARCH: "Find one best step γ* for all the trees",
    StepRule.NEWTON: "Give each leaf γⱼ = (K − 1)/K × Σg/Σp(1 − p)",
}


def pseudocode(document: Document, prepared: Prepared) -> tuple[CodeLine, ...]:
    if follows_islr(document):
        return _islr(document)
    loop = _replayed(prepared) if prepared.replay else _boosted(prepared)
    return CodeLine(None, f"{_start(prepared)}, then repeat:"), *map(CodeLine, Phase, loop)


def _start(prepared: Prepared) -> str:
    recipe = prepared.recipe
    if prepared.replay:
        return "Start from the model's own F₀"
    if recipe.start is not None:
        return f"Start every score F at {show_number(recipe.start)}"
    if recipe.loss.is_quadratic:
        return "Start every prediction F at the mean"
    return "Start every F at the best constant"


def _boosted(prepared: Prepared) -> tuple[str, ...]:
    rule, classes = prepared.recipe.step, len(prepared.classes)
    g = "r" if prepared.recipe.loss.is_quadratic else "g"
    gradient, tree = _gradient(prepared), f"Fit a small tree h to {g}"
    if classes:
        tree = f"Fit a tree h to g for each of the K = {classes} classes"
    if rule is StepRule.SECOND_ORDER:
        gradient = "Find each row's gradient g and curvature ℓ″"
        tree = f"Grow {'K trees' if classes else 'a tree'} by the gain in G²/(H + λ)"
    elif rule is StepRule.ADABOOST:
        gradient, tree = "Weigh each row by its share D of the loss", "Fit a tree h that votes ±1, using D"
    step = (_CLASS_STEPS if classes else _STEPS)[rule]
    return gradient, tree, step, f"Add a share ν of that step: F ← F + {rule.update_name}"


def _replayed(prepared: Prepared) -> tuple[str, ...]:
    return (
        _gradient(prepared),
        f"Read the model's next tree h{' for each class' * bool(prepared.classes)}",
        "Compare its step, γ = 1, with the best, γ*",
        "Add it as it was trained: F ← F + νh",
    )


def _gradient(prepared: Prepared) -> str:
    if prepared.classes:
        return "Find each class's gradient: g = y − p"
    if prepared.recipe.loss.is_quadratic:
        return "Find what F still misses: r = y − F"
    return "Find which way each F should go: g = −∂ℓ/∂F"


def _islr(document: Document) -> tuple[CodeLine, ...]:
    settings = document.settings
    size = f"d = {settings.splits} split{'s' * (settings.splits != 1)}"
    if settings.depth is not None or settings.splits is None:
        size = "d splits"
    return (
        CodeLine(None, f"Set f̂ = 0. Then for b = 1 to B = {settings.stages:,}:"),
        CodeLine(Phase.GRADIENT, "Take the residuals r, which start as y"),
        CodeLine(Phase.TREE, f"Fit a tree f̂ᵇ with {size} to r"),
        CodeLine(Phase.UPDATE, "Update: f̂ ← f̂ + λf̂ᵇ and r ← r − λf̂ᵇ"),
    )
