"""Metrics as tables of text, their working, and the verdict on a stage."""

from collections.abc import Mapping, Sequence

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.boosting import Boosting
from gbgui.core.judging.metrics import Metric, Over, Tally
from gbgui.core.judging.row_sets import HELD_OUT, TRAINING, RowSets
from gbgui.core.judging.scored import Scored
from gbgui.core.judging.unseen_loss import Standing, UnseenLoss
from gbgui.document.classes import classes_of
from gbgui.document.fitting import Prepared
from gbgui.lessons.expressions import GAP
from gbgui.text.digits import relation, show_number
from gbgui.text.phrases import counted

_LINES_IN_FULL, _LINES_BEFORE_GAP = 30, 5
_OPERAND_DIGITS = 6
_CLASS_COLUMNS = ("class", "predicted")


def class_names(prepared: Prepared) -> Sequence[str]:
    """In the order that the loss numbers them."""
    if prepared.classes or prepared.positive is None:
        return prepared.classes or ("0", "1")
    others = [label for label in classes_of(prepared.target) if label != prepared.positive]
    return others[0] if len(others) == 1 else f"not {prepared.positive}", prepared.positive


def metrics_table(metrics: Sequence[Metric], sets: Mapping[str, Scored], digits: int = 4) -> list[list[str]]:
    """A heading, and then a line for each metric."""
    lines = (
        [each.title, *(show_number(each.of(rows), digits) for rows in sets.values())] for each in metrics
    )
    return [["", *sets], *lines]


def rows_judged(source: RowSets, sets: Mapping[str, Scored]) -> str:
    """Which rows the first set holds."""
    name, scored = next(iter(sets.items()))
    rows = counted(len(scored), "row")
    if not isinstance(source.run.method, Boosting):
        text = "Only training rows are on show: the model may have learnt from any of them."
        if name == HELD_OUT:
            text = f"Held out: {rows}. They are a fair test only if the model was trained without them."
        if source.run.problem.unbalanced:
            text += " The best stage counts its class weights, and the metrics do not."
        return text
    if name == HELD_OUT:
        return f"Held out: {rows} that the fit did not see."
    if name == TRAINING or source.folds is None:
        return "Only training rows are on show, and they flatter a model."
    if source.folds.count == 1:
        return f"Out of fold: {rows}, a fifth of the table, scored by a run fitted without them."
    return f"Out of fold: each fifth of the {rows} is scored by a run fitted without it."


def warning(unseen: UnseenLoss, stage: int) -> str:
    """A few words, or none if nothing is amiss."""
    return {
        Standing.PAST_BEST: "past its best",
        Standing.WORSE_THAN_CONSTANT: "worse than a constant",
    }.get(unseen.standing(stage), "")


def verdict(unseen: UnseenLoss, stage: int) -> str:
    best, last = unseen.best_stage, len(unseen.losses) - 1
    named = f"stage {best:,}"
    match unseen.standing(stage):
        case Standing.WORSE_THAN_CONSTANT:
            better = (
                f"The best is {named}." if unseen.losses[best] < unseen.constant else "No stage beats it."
            )
            return f"Stage {stage:,} is worse than a constant on unseen rows. {better}"
        case Standing.PAST_BEST:
            lost = f"{unseen.gain_lost(stage):.0%}"
            return (
                f"Stage {stage:,} is past its best. It has lost {lost} of what {named} gains on unseen rows."
            )
        case Standing.NEAR_BEST:
            return f"Stage {stage:,} does about as well on unseen rows as the best, {named}."
        case Standing.BEST:
            more = " It is the last, so more stages may help." if stage == last else ""
            return f"Stage {stage:,} does best on unseen rows.{more}"
        case Standing.START:
            return f"Stage 0 is a constant. On unseen rows the best is {named}."
    return f"Stage {stage:,} has more to gain. On unseen rows the best is {named}."


def metric_equation(metric: Metric, tally: Tally) -> str:
    sums, value = tally.sums, metric.value(tally)
    ratio = metric.form.text.format(" ÷ ".join(show_number(each, _OPERAND_DIGITS) for each in sums))
    if not np.isfinite(value):
        return f"{metric.title} is {show_number(value)} on these rows."
    first = "=" if all(relation(each, _OPERAND_DIGITS) == "=" for each in sums) else "≈"
    return f"{metric.title} {first} {ratio} {relation(value) if first == '=' else '≈'} {show_number(value)}"


def tally_table(tally: Tally, scored: Scored, prepared: Prepared) -> list[list[str]]:
    """A heading, the entries and the two sums. Of many entries, the first few and the last stand for all."""
    count, classes = len(next(iter(tally.columns.values()))), class_names(prepared)
    shown = list(range(count)) if count <= _LINES_IN_FULL else [*range(_LINES_BEFORE_GAP), count - 1]
    if tally.over is Over.CLASSES:
        names = [classes[place] for place in shown]
    else:
        numbers = prepared.problem.rows[scored.rows.index[shown]] if tally.over is Over.ROWS else shown
        names = [f"{number + 1:,}" for number in numbers]

    def texts(name: str, values: Floats) -> list[str]:
        return [classes[int(each)] if name in _CLASS_COLUMNS else show_number(each) for each in values[shown]]

    lines = [
        list(line) for line in zip(names, *(texts(*each) for each in tally.columns.items()), strict=True)
    ]
    if len(shown) < count:
        lines.insert(-1, [GAP] * len(lines[0]))
    sums = [show_number(each, _OPERAND_DIGITS) for each in tally.sums]
    return [[tally.over.value, *tally.columns], *lines, ["Σ", *[""] * (len(tally.columns) - 2), *sums]]
