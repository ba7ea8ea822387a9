"""Partial dependence: the model's mean score as one feature varies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.run import Run
from gbgui.core.losses import Loss
from gbgui.document.results import Entries
from gbgui.document.table import Column, Kind
from gbgui.formats.progress import part_of
from gbgui.text.bidi import isolated
from gbgui.text.labels import shortened
from gbgui.ui.charts.explaining.reading import LOW_TO_HIGH, brief_value, unlinked_name
from gbgui.ui.charts.explaining.sample import sample_of
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.plot.marks import Dots, Mark, Polyline, Segments, Shape
from gbgui.ui.plot.picture import Axis, Key, Picture, dot_key, line_key, span_of
from gbgui.ui.widgets.theme import Ink, Paint

_MOST_STEPS, _RUG_MARKS, _MOST_NAMED = 400, 100, 12
_SINGLE_ROWS, _MOST_CURVES = 30, 4
# A tail is left out of the frame if it has at most this share of the rows, and yet this share of the range.
_TAIL_ROWS, _TAIL_RANGE = 0.01, 0.4
_SHAPES = Shape.DISC, Shape.RING, Shape.DIAMOND, Shape.DASH


class Detail(NamedTuple):
    """What is shown besides the plain mean. `split_by` is a second feature."""

    single_rows: bool = False
    whole_range: bool = False
    split_by: int | None = None


MEAN = Detail()


@dataclass(frozen=True, eq=False)
class Dependence:
    """`scores[output, i]` holds between edges i and i + 1. `rug` is a spread of the training values.

    `curves` are like `scores`, one for each of `names`: single rows, or else values of the `second` feature.
    `beyond` is the share of rows outside the frame.
    """

    scale: FeatureScale
    loss: Loss
    classes: Sequence[str]
    f0: Floats
    edges: Floats
    scores: Floats
    rug: Floats
    beyond: float
    curves: Sequence[Floats]
    names: Sequence[str]
    second: Column | None


def measure_dependence(
    run: Run,
    columns: Sequence[Column],
    classes: Sequence[str],
    stages: int,
    feature: int,
    detail: Detail,
    progress: Callable[[float], None],
) -> Dependence:
    model, training, w = run.ensemble(stages), run.training.columns(), run.training.rows.w
    column, rows = columns[feature], run.problem.rows
    scale = FeatureScale(column, rows if detail.whole_range else _bulk(column, rows))
    edges, grid = scale.cells(model.thresholds(feature), _MOST_STEPS)
    second = None if detail.split_by is None else columns[detail.split_by]
    settings = (
        [] if detail.split_by is None else _typical(columns[detail.split_by], training[detail.split_by])
    )
    parts = [
        part_of(progress, k / (len(settings) + 1), (k + 1) / (len(settings) + 1))
        for k in range(len(settings) + 1)
    ]
    scores = model.partial_dependence(training, w, feature, grid, parts[0])
    curves, names = [], []
    if second:
        for value, part in zip(settings, parts[1:], strict=True):
            held = [np.full(len(x), value) if k == detail.split_by else x for k, x in enumerate(training)]
            curves.append(model.partial_dependence(held, w, feature, grid, part))
            names.append(brief_value(second, value))
    elif detail.single_rows:
        sample = sample_of(run, _SINGLE_ROWS)
        swept = [np.repeat(values, len(grid)) for values in sample.columns]
        swept[feature] = np.tile(grid, len(sample.rows))
        curves = np.split(model.scores(swept), len(sample.rows), axis=1)
        names = [f"row {row + 1}" for row in sample.rows.tolist()]
    values = np.zeros(0) if scale.categorical else np.sort(scale.values[~np.isnan(scale.values)])
    rug = values[np.linspace(0, len(values) - 1, min(len(values), _RUG_MARKS)).astype(int)]
    beyond = 1 - len(scale.rows) / len(rows)
    return Dependence(scale, run.loss, classes, run.f0, edges, scores, rug, beyond, curves, names, second)


def along_first(first: Column, second: Column) -> tuple[Column, Column]:
    """Of a pair, the one with more values goes along the axis, since a split shows only a few."""
    one, other = (
        len(np.unique(column.values[:: 1 + len(column.values) // 2000])) for column in (first, second)
    )
    return (first, second) if one >= other else (second, first)


def _bulk(column: Column, rows: Ints) -> Ints:
    """Without a thin, long tail, which would squeeze the rest into a corner."""
    values = column.values[rows]
    if column.kind is Kind.CATEGORY or not len(present := values[~np.isnan(values)]):
        return rows
    least, low, high, most = np.quantile(present, (0, _TAIL_ROWS, 1 - _TAIL_ROWS, 1), method="inverted_cdf")
    long = _TAIL_RANGE * (most - least) if low < high else np.inf
    outside = ((values < low) & (low - least > long)) | ((values > high) & (most - high > long))
    return rows[~outside] if outside.any() else rows


def _typical(column: Column, values: Floats) -> list[float]:
    """All of a few values, the commonest of many levels, or a low, a middle and a high number."""
    distinct, counts = np.unique(values, return_counts=True)
    if column.kind is Kind.CATEGORY or len(distinct) <= _MOST_CURVES:
        distinct = distinct[np.sort(np.argsort(-counts, kind="stable")[:_MOST_CURVES])]
    else:
        present = values[~np.isnan(values)]
        spread = np.unique(np.quantile(present, (0.1, 0.5, 0.9), method="inverted_cdf"))
        # Where nearly all rows have one value, the others' median stands against it.
        others = [np.quantile(present[present != spread[0]], 0.5, method="inverted_cdf")]
        distinct = spread if len(spread) > 1 else np.union1d(spread, others)
    return [float(value) for value in distinct]


def dependence_picture(dependence: Dependence, unlinked: bool, output: int = 0) -> Picture:
    scale, loss, axis = dependence.scale, dependence.loss, dependence.scale.axis

    def read(scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray((loss.prediction(scores) if unlinked else scores)[output])

    mean, start = read(dependence.scores), float(read(dependence.f0[:, None])[0])
    curves, order = [read(curve) for curve in dependence.curves], np.arange(len(mean))
    name = unlinked_name(loss) if unlinked else f"mean {loss.score_name}"
    name += f" of {isolated(dependence.classes[output])}" if dependence.classes else ""
    if scale.categorical and len(mean) > _MOST_NAMED and axis.names:
        order = np.argsort(mean, kind="stable")
        axis = replace(
            axis, label=f"{axis.label}, lowest to highest", names=[axis.names[k] for k in order.tolist()]
        )
    low, high = span_of(start, mean, *curves, margin=0.14)
    marks: list[Mark] = [*scale.gap_marks(), Segments(-np.inf, start, np.inf, start, Ink.FAINT, dashed=True)]
    marks.append(
        Segments(dependence.rug, low, dependence.rug, low + 0.045 * (high - low), Ink.MUTED, alpha=0.6)
    )
    legend: list[Key] = []
    if second := dependence.second:
        some = f", {len(curves)} of {len(second.levels):,}" if len(second.levels) > len(curves) else ""
        legend.append(Key(f"{isolated(shortened(second.name, 24))}{some}:", ()))
        for k, (curve, ink) in enumerate(zip(curves, _inks(second, len(curves)), strict=True)):
            shift = 0.16 * (k - (len(curves) - 1) / 2)
            marks += _curve(dependence, curve[order], ink, _SHAPES[k], shift, dashed=k % 2 == 1)
            text = isolated(shortened(dependence.names[k], 18))
            legend.append(
                dot_key(text, ink, _SHAPES[k]) if scale.categorical else line_key(text, ink, k % 2 == 1)
            )
    else:
        if curves:
            marks += _single_rows(dependence, np.array(curves)[:, order])
            legend = [line_key("mean", Ink.AFTER), line_key(f"{len(curves)} single rows", Ink.FAINT)]
        elif scale.categorical:
            marks.append(Segments(np.arange(len(mean)), start, np.arange(len(mean)), mean[order], Ink.FAINT))
        marks += _curve(dependence, mean[order], Ink.AFTER)
    if dependence.beyond:
        axis = replace(
            axis, label=f"{axis.label}, without the outer {max(round(100 * dependence.beyond, 1), 0.1):g}%"
        )
    return Picture(
        axis, Axis(name, (low, high)), marks, legend, numbers=lambda: _numbers(dependence, name, mean, curves)
    )


def _inks(second: Column, count: int) -> Sequence[Paint]:
    if second.kind is Kind.CATEGORY:
        return range(count)
    return [LOW_TO_HIGH[round(place)] for place in np.linspace(0, len(LOW_TO_HIGH) - 1, count)]


def _steps(dependence: Dependence) -> int:
    """How many cells hold numbers. Any last one is for missing values."""
    return len(dependence.edges) - 1 - (dependence.scale.gap_place is not None)


def _curve(
    dependence: Dependence,
    y: Floats,
    ink: Paint,
    shape: Shape = Shape.DISC,
    shift: float = 0.0,
    dashed: bool = False,
) -> Iterator[Mark]:
    if dependence.scale.categorical:
        yield Dots(np.arange(len(y)) + shift, y, ink, 9 if len(y) < 40 else 5, shape)
        return
    steps = _steps(dependence)
    yield Polyline(
        np.repeat(dependence.edges[: steps + 1], 2)[1:-1],
        np.repeat(y[:steps], 2),
        ink,
        1.5 if dependence.second else 2,
        dashed,
    )
    if dependence.scale.gap_place is not None:
        yield Dots(dependence.scale.gap_place, y[-1], ink, shape=shape)


def _single_rows(dependence: Dependence, curves: Floats) -> Iterator[Mark]:
    """As one line, with a break after each row."""
    if dependence.scale.categorical:
        x, y = np.arange(curves.shape[1], dtype=float), curves
    else:
        steps = _steps(dependence)
        x, y = np.repeat(dependence.edges[: steps + 1], 2)[1:-1], np.repeat(curves[:, :steps], 2, axis=1)
        if dependence.scale.gap_place is not None:
            yield Dots(np.full(len(curves), dependence.scale.gap_place), curves[:, -1], Ink.FAINT, 4)
    breaks = np.full(len(curves), np.nan)
    yield Polyline(np.tile(np.append(x, np.nan), len(y)), np.column_stack((y, breaks)).ravel(), Ink.FAINT, 1)


def _numbers(dependence: Dependence, name: str, mean: Floats, curves: list[Floats]) -> list[Entries]:
    """The line for missing values, if there is one, is last."""
    column, steps = dependence.scale.column, _steps(dependence)
    present = np.where(np.arange(len(mean)) < steps, 0, np.nan)
    if dependence.scale.categorical:
        entries = [Entries.like(column, np.arange(len(mean)) + present)]
    else:
        bounds = ("above", dependence.edges[:-1]), ("at most", dependence.edges[1:])
        whole = np.floor if column.kind is Kind.DATE else np.asarray
        entries = [
            Entries.like(column, whole(edges + present))._replace(name=f"{column.name}, {side}")
            for side, edges in bounds
        ]
    given = f"{dependence.second.name} = " if dependence.second else ""
    named = zip(dependence.names, curves, strict=True)
    return [*entries, Entries(name, mean), *(Entries(given + each, curve) for each, curve in named)]
