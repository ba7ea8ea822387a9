"""The working of stage 0 and of each phase of a stage, with the run's own numbers put in."""

from collections.abc import Callable

import numpy as np

from gbgui.core.fit.run import Run
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.fit.vectors import StageVectors
from gbgui.document.fitting import Prepared
from gbgui.document.position import Phase, Position
from gbgui.lessons.stage.facts import StageFacts
from gbgui.lessons.stage.gradient import gradient_steps
from gbgui.lessons.stage.islr import ISLR_NAMES, islr_summary
from gbgui.lessons.stage.replayed import (
    given_search_steps,
    given_start_steps,
    given_tree_steps,
    given_update_steps,
)
from gbgui.lessons.stage.search import search_steps
from gbgui.lessons.stage.second_order import penalised_steps, scored_tree_steps, with_curvature
from gbgui.lessons.stage.softmax import class_gradient_steps, class_start_steps
from gbgui.lessons.stage.start import start_steps
from gbgui.lessons.stage.summary import summary
from gbgui.lessons.stage.tree import tree_steps
from gbgui.lessons.stage.update import update_steps
from gbgui.lessons.steps import Step, Working
from gbgui.text.bidi import isolated

_PHASES: dict[Phase, Callable[[StageFacts], list[Step]]] = {
    Phase.GRADIENT: gradient_steps,
    Phase.TREE: tree_steps,
    Phase.LINE_SEARCH: search_steps,
    Phase.UPDATE: update_steps,
}
_CLASS_PHASES = _PHASES | {Phase.GRADIENT: class_gradient_steps}
_REPLAYED_PHASES = {
    Phase.TREE: given_tree_steps,
    Phase.LINE_SEARCH: given_search_steps,
    Phase.UPDATE: given_update_steps,
}
_SECOND_ORDER_PHASES = {Phase.TREE: scored_tree_steps, Phase.LINE_SEARCH: penalised_steps}


# A run on its way to diverging overflows here as it did there.
@np.errstate(all="ignore")
def stage_working(
    prepared: Prepared,
    run: Run,
    position: Position,
    vectors: StageVectors,
    index: int | None = None,
    leaf: int | None = None,
) -> Working:
    """`index` is the row to work, and `leaf` the leaf to put first. Either one suggests the other."""
    facts = StageFacts(prepared, run, position.stage, vectors, index, leaf)
    if prepared.replay and position.stage == 0:
        return Working("Stage 0: the model's start", tuple(given_start_steps(facts)))
    if prepared.classes:
        return _class_working(facts, position)
    if position.stage == 0:
        return Working("Stage 0: the starting constant", tuple(start_steps(facts)))
    title = f"Stage {position.stage:,}: {position.phase.title.lower()}"
    return Working(title, _phase_steps(facts, position.phase))


def narrated_working(
    prepared: Prepared,
    run: Run,
    position: Position,
    vectors: StageVectors,
    index: int | None = None,
    leaf: int | None = None,
    as_islr: bool = False,
) -> Working:
    """`stage_working`, led by a plain sentence on what has just happened."""
    facts = StageFacts(prepared, run, position.stage, vectors, index, leaf)
    lead = (islr_summary(facts, position.phase), ISLR_NAMES) if as_islr else (summary(facts, position.phase),)
    working = stage_working(prepared, run, position, vectors, index, leaf)
    return Working(working.title, (*lead, *working.steps))


def _class_working(facts: StageFacts, position: Position) -> Working:
    if position.stage == 0:
        return Working("Stage 0: the starting scores", tuple(class_start_steps(facts)))
    name = isolated(facts.prepared.classes[facts.vectors.output])
    title = f"Stage {position.stage:,}, {name}: {position.phase.title.lower()}"
    return Working(title, _phase_steps(facts, position.phase))


def _phase_steps(facts: StageFacts, phase: Phase) -> tuple[Step, ...]:
    steps = (_CLASS_PHASES if facts.prepared.classes else _PHASES)[phase]
    if facts.prepared.replay:
        return tuple(_REPLAYED_PHASES.get(phase, steps)(facts))
    if facts.run.recipe.step is not StepRule.SECOND_ORDER:
        return tuple(steps(facts))
    if phase is Phase.GRADIENT:
        return tuple(with_curvature(facts, steps(facts)))
    return tuple(_SECOND_ORDER_PHASES.get(phase, steps)(facts))
