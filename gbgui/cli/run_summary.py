"""A finished run as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

from gbgui.cli.leaf_conditions import leaf_conditions
from gbgui.core.fit.best_scales import best_scales
from gbgui.core.fit.run import Run
from gbgui.core.fit.second_order import leaf_sums
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.judging.metrics import metrics_for
from gbgui.core.judging.row_sets import RowSets
from gbgui.core.judging.unseen_loss import UnseenLoss, best_stage
from gbgui.core.losses.solvers import Outcome
from gbgui.document.document import Document
from gbgui.document.fitting import Prepared, settings_used
from gbgui.document.leaks import Leak
from gbgui.document.rules import leaf_rules
from gbgui.formats.split_list import listed_splits
from gbgui.lessons.judging import metrics_table, verdict, warning
from gbgui.scripting.run_facts import (
    DIGITS,
    class_of,
    finite,
    influence_record,
    metrics_record,
    rose,
    stage_record,
    why_unused,
)
from gbgui.text.bidi import isolated
from gbgui.text.digits import equation, leaf_name, show_number
from gbgui.text.phrases import counted, listed


class _Leaf(NamedTuple):
    rule: str
    rows: int
    h: float | None
    gamma: float | None
    update: float | None


def run_record(document: Document, prepared: Prepared, run: Run, leaks: Sequence[Leak]) -> dict[str, Any]:
    features = [column.name for column in prepared.columns]
    return {
        "target": prepared.target.name,
        "features": features,
        "weight": prepared.weight and prepared.weight.name,
        "exposure": prepared.exposure and prepared.exposure.name,
        "holdout_where": _holdout_where(document),
        **_model_record(document),
        "settings": settings_used(document.settings, prepared, run),
        "rows": run.fitted_rows,
        "held_out_rows": len(prepared.problem.rows) - run.fitted_rows,
        "left_out": prepared.left_out,
        "leaks": [
            {"feature": leak.column.name, "reason": leak.reason, "kept": leak.column in prepared.columns}
            for leak in leaks
        ],
        "changed_leaves": [
            {"stage": edit.stage, "leaf": edit.leaf, "h": edit.h, "used": why_unused(edit, run) is None}
            | class_of(prepared, edit.output)
            for edit in run.recipe.overrides
        ],
        **({"classes": prepared.classes} if prepared.classes else {}),
        "f0": run.f0.tolist() if prepared.classes else float(run.f0[0]),
        "loss0": finite(run.loss0),
        "held_out_loss0": finite(run.held_out_loss0),
        "influence": influence_record(prepared, run),
        "best_stage": None if run.held_out is None else best_stage(run),
        "metrics": metrics_record(run, len(run.stages)),
        "stages": [
            stage_record(stage, best)._asdict()
            | {
                "leaves": [
                    class_of(prepared, term.output) | leaf._asdict() | sums | {"conditions": conditions}
                    for term in stage.terms
                    for leaf, sums, conditions in zip(
                        _leaves(term, prepared, most_levels=None),
                        _sums(term, prepared),
                        leaf_conditions(term.tree, prepared.columns),
                        strict=True,
                    )
                ],
            }
            | _splits(stage.terms, prepared)
            for stage, best in zip(run.stages, best_scales(run), strict=True)
        ],
    }


def _holdout_where(document: Document) -> dict[str, str] | None:
    if (where := document.roles.holdout_where) is None:
        return None
    return {"column": document.table.column(where.column).name, "value": where.value}


def _model_record(document: Document) -> dict[str, Any]:
    if (model := document.model) is None:
        return {}
    trained = model.trained
    facts = {"file": model.name, "library": trained.library, "learning_rate": model.rate}
    return {"model": facts | {"stages": len(trained.ensemble.stages), "best_stage": trained.best_stage}}


def run_lines(prepared: Prepared, run: Run) -> Iterator[str]:
    target = isolated(prepared.target.name) + (
        f" = {isolated(prepared.positive)}" if prepared.positive else ""
    )
    features = listed([isolated(column.name) for column in prepared.columns]) or "no features"
    yield f"{target} from {features}"
    splits = "a trained model's" if prepared.replay else "exact" if run.exact else "binned"
    yield (
        f"{counted(run.fitted_rows, 'row')}, {run.loss.name} loss, {run.recipe.step} step, "
        f"{equation('ν', run.recipe.nu, DIGITS)}, {splits} splits"
    )
    if penalties := run.recipe.shape.penalties:
        names = "λ", "least gain", "least cover"
        yield ", ".join(equation(*each, DIGITS) for each in zip(names, astuple(penalties), strict=True))
    yield ""
    start = "" if prepared.classes else f"{equation('F₀', run.f0[0], DIGITS)}, "
    yield f"Stage 0: {start}{_losses(run.loss0, run.held_out_loss0)}"
    for name, f0 in zip(prepared.classes, run.f0, strict=False):
        yield f"  {isolated(name)}: {equation('F₀', f0, DIGITS)}"
    for stage in run.stages:
        step = (
            ""
            if stage.terms[0].step.gamma is None
            else f"{equation('γ', stage.terms[0].step.gamma, DIGITS)}, "
        )
        outcome = "" if stage.outcome is Outcome.STEP else f" ({stage.outcome})"
        if rose(stage.loss_before, stage.loss):
            outcome += " (the loss rose)"
        yield ""
        yield f"Stage {stage.number}: {step}{_losses(stage.loss, stage.held_out_loss)}{outcome}"
        for term in stage.terms:
            yield from _tree_lines(prepared, term)
    yield ""
    yield from _metric_lines(run)


def _metric_lines(run: Run) -> Iterator[str]:
    last = len(run.stages)
    table = metrics_table(metrics_for(run.loss), RowSets(run).at(last), DIGITS)
    table[0][0] = f"At stage {last:,}"
    for place, (title, *values) in enumerate(table):
        yield f"{'  ' * bool(place) + title:<20}" + "".join(f"{value:>14}" for value in values)
    if unseen := UnseenLoss.of(run):
        best = unseen.best_stage
        least = equation("held-out loss", unseen.losses[best] * run.held_out_weight, DIGITS)
        yield f"Best stage: {best:,}, with {least}."
        if warning(unseen, last):
            yield verdict(unseen, last)


def _tree_lines(prepared: Prepared, term: FittedTerm) -> Iterator[str]:
    if prepared.classes:
        yield f" Class {isolated(prepared.classes[term.output])}"
    penalties, sums = prepared.recipe.shape.penalties, _sums(term, prepared)
    if penalties and (splits := listed_splits(term.tree, prepared.columns, penalties.l2, most_levels=8)):
        yield _columns("split", "rows", "G", "H", "score", "gain", "question")
        for each in splits:
            values = _numbers(each.G, each.H, each.score, each.gain)
            yield _columns("", f"{each.rows:,}", *values, each.text)
    yield _columns("leaf", "rows", *sums[0], "h", "γ", "update", "rule")
    for number, leaf in enumerate(_leaves(term, prepared, most_levels=8)):
        values = _numbers(*sums[number].values(), leaf.h, leaf.gamma, leaf.update)
        yield _columns(leaf_name(number), f"{leaf.rows:,}", *values, leaf.rule)


def _sums(term: FittedTerm, prepared: Prepared) -> list[dict[str, float | None]]:
    """Each leaf's G, H and score under the second-order rule, and otherwise nothing."""
    if not (penalties := prepared.recipe.shape.penalties):
        return [{}] * len(term.h)
    sums = zip(*leaf_sums(term.tree, penalties.l2), strict=True)
    return [{"G": finite(G), "H": finite(H), "score": finite(S)} for G, H, S in sums]


def _splits(terms: Sequence[FittedTerm], prepared: Prepared) -> dict[str, Any]:
    if not (penalties := prepared.recipe.shape.penalties):
        return {}
    splits = [
        class_of(prepared, term.output)
        | {
            key: finite(value) if isinstance(value, float) else value
            for key, value in split._asdict().items()
        }
        for term in terms
        for split in listed_splits(term.tree, prepared.columns, penalties.l2, most_levels=None)
    ]
    return {"splits": splits}


def _leaves(term: FittedTerm, prepared: Prepared, most_levels: int | None) -> Iterator[_Leaf]:
    tree = term.tree
    numbers = (map(finite, values.tolist()) for values in (term.h, term.step.leaf_gamma, term.update))
    rules = leaf_rules(tree, prepared.columns, most_levels)
    return map(_Leaf, rules, tree.leaf_rows.tolist(), *numbers)


def _losses(loss: float, held_out: float | None) -> str:
    text = equation("loss", loss, DIGITS)
    return text if held_out is None else f"{text}, {equation('held-out loss', held_out, DIGITS)}"


def _numbers(*values: float | None) -> list[str]:
    return ["–" if value is None else show_number(value, DIGITS) for value in values]


def _columns(name: str, rows: str, *cells: str) -> str:
    *numbers, words = cells
    return f"  {name:<5}{rows:>9}{''.join(f' {number:>12}' for number in numbers)}  {words}"
