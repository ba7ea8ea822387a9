"""Facts about a finished run, as plain values and sentences."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from gbgui.core.fit.adaboost import own_values
from gbgui.core.fit.best_scales import BestScales
from gbgui.core.fit.recipe import LeafOverride
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import Stage
from gbgui.core.judging.metrics import metrics_for
from gbgui.core.judging.row_sets import HELD_OUT, TRAINING, RowSets
from gbgui.document.fitting import Prepared
from gbgui.text.bidi import isolated
from gbgui.text.digits import equation, leaf_name, show_number

DIGITS = 6


class StageRecord(NamedTuple):
    gamma: float | None
    loss: float | None
    held_out_loss: float | None
    best_scale: float | None
    held_out_best_scale: float | None
    outcome: str


def stage_record(stage: Stage, best: BestScales) -> StageRecord:
    numbers = stage.terms[0].step.gamma, stage.loss, stage.held_out_loss
    gamma, loss, held_out_loss = map(finite, numbers)
    return StageRecord(gamma, loss, held_out_loss, best.training, best.held_out, stage.outcome.value)


def influence_record(prepared: Prepared, run: Run) -> dict[str, float]:
    features = [column.name for column in prepared.columns]
    return dict(zip(features, run.ensemble().influence(len(features)).tolist(), strict=True))


def metrics_record(run: Run, stage: int) -> dict[str, dict[str, float | None] | None]:
    sets, metrics = RowSets(run).at(stage), metrics_for(run.loss)
    return {
        key: {metric.name: finite(metric.of(sets[name])) for metric in metrics} if name in sets else None
        for key, name in (("training", TRAINING), ("held_out", HELD_OUT))
    }


def class_of(prepared: Prepared, output: int) -> dict[str, str]:
    """Empty for one output, and for a changed leaf whose class has gone."""
    return {"class": prepared.classes[output]} if output < len(prepared.classes) else {}


def changed_leaf_notes(prepared: Prepared, run: Run) -> Iterator[str]:
    """What became of each leaf value that the user changed in a saved document."""
    for edit in run.recipe.overrides:
        value = equation("h", edit.h, DIGITS)
        whose = "".join(f"{isolated(name)}, " for name in class_of(prepared, edit.output).values())
        change = f"Stage {edit.stage:,}, {whose}{leaf_name(edit.leaf)}: {value}, changed by hand,"
        if cause := why_unused(edit, run):
            yield f"{change} is not used: {cause}."
        else:
            name, own = own_values(run.stages[edit.stage - 1].terms[edit.output], run.recipe.step)
            yield f"{change} is used in place of the leaf's {name}, {show_number(own[edit.leaf], DIGITS)}."


def why_unused(edit: LeafOverride, run: Run) -> str | None:
    if not 0 < edit.stage <= len(run.stages):
        return f"the run ends at stage {len(run.stages):,}"
    if edit in run.stale_overrides:
        return "the tree has changed"
    return f"the {run.recipe.step} step uses only the tree's regions" if run.recipe.step.by_leaf else None


def rose(before: float, after: float) -> bool:
    """By more than rounding, which moves the loss of a converged run either way."""
    return after > before and not math.isclose(after, before, rel_tol=1e-9, abs_tol=1e-20)


def finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
