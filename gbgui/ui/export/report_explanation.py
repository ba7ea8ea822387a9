"""The part of a report that says what the features do, and traces a row."""

from collections.abc import Iterator
from typing import NamedTuple

from gbgui.formats.progress import Progress, part_of
from gbgui.formats.report import ReportHeading, ReportTable
from gbgui.lessons.steps import Working
from gbgui.text.bidi import isolated
from gbgui.text.digits import show_number
from gbgui.ui.charts.explaining.beeswarm import beeswarm_picture, measure_swarm
from gbgui.ui.charts.explaining.by_feature import by_feature_picture, measure_row
from gbgui.ui.charts.explaining.dependence import (
    MEAN,
    Detail,
    along_first,
    dependence_picture,
    measure_dependence,
)
from gbgui.ui.charts.explaining.reading import converts
from gbgui.ui.charts.explaining.sample import measure_pairs
from gbgui.ui.export.report_trace import traced_row
from gbgui.ui.frame import Fit
from gbgui.ui.plot.picture import Picture

_FEATURES, _PAIRS, _CLASSES = 20, 5, 5
# What a report's figure has room for.
_LINES, _LETTERS = 8, 70


class TitledPicture(NamedTuple):
    title: str
    picture: Picture


Part = str | ReportHeading | ReportTable | Working | TitledPicture


def explanation(fit: Fit, last: int, digits: int, row: int | None, progress: Progress) -> Iterator[Part]:
    """Of the model at stage `last`, and of one row of the table: by default the first in use.

    It paints nothing, so any thread may run it.
    """
    row = int(fit.run.problem.rows[0]) if row is None else row
    yield from _features(fit, last, digits, row, progress)
    yield from traced_row(fit, last, digits, row)


def _features(fit: Fit, last: int, digits: int, row: int, progress: Progress) -> Iterator[Part]:
    """A model of one feature has nothing to share out."""
    columns, classes = fit.prepared.columns, fit.prepared.classes
    shares = fit.run.ensemble(last).influence(len(columns))
    if len(columns) < 2 or not shares.any():
        return
    yield ReportHeading("What the features do")
    leading = (-shares).argsort(kind="stable")[:_FEATURES]
    yield ReportTable(
        [["feature", "share of the gain"], *([columns[k].name, f"{shares[k]:.1%}"] for k in leading)]
    )
    yield (
        "A row's score is the base, which is the mean score, plus a Shapley value for each feature. "
        "A pair's strength is 0 where its features' effects only add up."
    )
    if len(classes) > _CLASSES:
        yield f"The first {_CLASSES} of {len(classes)} classes are shown."
    outputs = min(len(fit.run.f0), _CLASSES)
    for output in range(outputs):
        part = part_of(progress, output / outputs, (output + 1) / outputs)
        yield from _one_output(fit, last, digits, row, output, part)


def _one_output(
    fit: Fit, last: int, digits: int, row: int, output: int, progress: Progress
) -> Iterator[Part]:
    run, columns, classes = fit.run, fit.prepared.columns, fit.prepared.classes
    if classes:
        yield ReportHeading(f"The score of {isolated(classes[output])}", 3)
    values = [float(column.values[row]) for column in columns]
    shares = measure_row(run.ensemble(last), run.loss, columns, values, output)
    yield TitledPicture(f"Row {row + 1:,}, by feature", by_feature_picture(shares, _LINES, _LETTERS))
    swarm = measure_swarm(
        run, columns, classes[output] if classes else None, last, output, part_of(progress, 0, 0.2)
    )
    yield TitledPicture("Shapley values, row by row", beeswarm_picture(swarm, _LINES))
    feature, detail = int(swarm.order[0]), MEAN
    if pairs := measure_pairs(run, last, output, part_of(progress, 0.2, 0.5))[:_PAIRS]:
        lines = (
            [columns[j].name, columns[k].name, show_number(strength, digits)] for j, k, strength in pairs
        )
        yield ReportTable([["feature", "together with", "strength"], *lines])
        feature, second = map(columns.index, along_first(columns[pairs[0].first], columns[pairs[0].second]))
        detail = Detail(split_by=second)
    found = measure_dependence(run, columns, classes, last, feature, detail, part_of(progress, 0.5, 1))
    yield TitledPicture("Partial dependence", dependence_picture(found, converts(run.loss), output))
