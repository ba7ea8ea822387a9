"""A finished run as text and as JSON."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from gbgui.core.line_search import Outcome
from gbgui.core.run import Run
from gbgui.core.stage import Stage
from gbgui.document.classes import listed
from gbgui.document.digits import counted, equation, leaf_name, show_number
from gbgui.document.document import Document
from gbgui.document.fitting import Prepared
from gbgui.document.rules import rule_text

_DIGITS = 6


@dataclass(frozen=True)
class _Leaf:
    rule: str
    rows: int
    h: float | None
    gamma: float | None
    update: float | None


def run_record(document: Document, prepared: Prepared, run: Run) -> dict[str, Any]:
    return {
        "target": prepared.target.name,
        "features": [column.name for column in prepared.columns],
        "weight": prepared.weight and prepared.weight.name,
        "exposure": prepared.exposure and prepared.exposure.name,
        "settings": asdict(document.settings)
        | asdict(run.loss)
        | {"positive": prepared.positive, "exact": run.exact},
        "rows": run.fitted_rows,
        "held_out_rows": len(prepared.problem.rows) - run.fitted_rows,
        "left_out": prepared.left_out,
        "f0": run.f0,
        "loss0": _finite(run.loss0),
        "held_out_loss0": _finite(run.held_out_loss0),
        "stages": [
            {
                "gamma": _finite(stage.gamma),
                "loss": _finite(stage.loss),
                "held_out_loss": _finite(stage.held_out_loss),
                "outcome": stage.outcome.value,
                "leaves": [vars(leaf) for leaf in _leaves(stage, prepared, most_levels=None)],
            }
            for stage in run.stages
        ],
    }


def run_lines(prepared: Prepared, run: Run) -> Iterator[str]:
    target = prepared.target.name + (f" = {prepared.positive}" if prepared.positive else "")
    features = listed([column.name for column in prepared.columns]) or "no features"
    yield f"{target} from {features}"
    yield (
        f"{counted(run.fitted_rows, 'row')}, {run.loss.name} loss, {run.recipe.step} step, "
        f"{equation('ν', run.recipe.nu, _DIGITS)}, {'exact' if run.exact else 'binned'} splits"
    )
    yield ""
    yield f"Stage 0: {equation('F₀', run.f0, _DIGITS)}, {_losses(run.loss0, run.held_out_loss0)}"
    for stage in run.stages:
        step = "" if stage.gamma is None else f"{equation('γ', stage.gamma, _DIGITS)}, "
        outcome = "" if stage.outcome is Outcome.STEP else f" ({stage.outcome})"
        if rose(stage.loss_before, stage.loss):
            outcome += " (the loss rose)"
        yield ""
        yield f"Stage {stage.number}: {step}{_losses(stage.loss, stage.held_out_loss)}{outcome}"
        yield _columns("leaf", "rows", "h", "γ", "update", "rule")
        for number, leaf in enumerate(_leaves(stage, prepared, most_levels=8)):
            values = (
                "–" if x is None else show_number(x, _DIGITS) for x in (leaf.h, leaf.gamma, leaf.update)
            )
            yield _columns(leaf_name(number), f"{leaf.rows:,}", *values, leaf.rule)


def rose(before: float, after: float) -> bool:
    """By more than rounding, which moves the loss of a converged run either way."""
    return after > before and not math.isclose(after, before, rel_tol=1e-9, abs_tol=1e-20)


def _leaves(stage: Stage, prepared: Prepared, most_levels: int | None) -> Iterator[_Leaf]:
    tree = stage.tree
    for node, h, gamma, update in zip(tree.leaf_nodes, stage.h, stage.leaf_gamma, stage.update, strict=True):
        rule = rule_text(tree, node, prepared.columns, most_levels)
        yield _Leaf(rule, tree.nodes[node].rows, _finite(h), _finite(gamma), _finite(update))


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _losses(loss: float, held_out: float | None) -> str:
    text = equation("loss", loss, _DIGITS)
    return text if held_out is None else f"{text}, {equation('held-out loss', held_out, _DIGITS)}"


def _columns(*cells: str) -> str:
    return "  {:<5}{:>9} {:>12} {:>12} {:>12}  {}".format(*cells)
