"""What the pictures of a fit need from the model: predictions for rows, on a line and on a plane."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.problem import Problem
from gbgui.core.fit.stage import FittedTerm
from gbgui.core.model.ensemble import Ensemble
from gbgui.core.threads import in_blocks
from gbgui.document.fitting import Prepared
from gbgui.document.position import Phase
from gbgui.document.table import Column
from gbgui.text.bidi import isolated
from gbgui.text.digits import subscript
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.charts.fit.bands import Bands, bands_picture
from gbgui.ui.charts.fit.classes import class_map, confusion_picture
from gbgui.ui.charts.fit.feature_map import Plane, model_picture, regions_picture
from gbgui.ui.charts.fit.scatter import Fitted, Staircase
from gbgui.ui.charts.fit.weighting import Weighting
from gbgui.ui.frame import Frame, Selection
from gbgui.ui.plot.array_key import ArrayKey
from gbgui.ui.plot.picture import Picture, span_of

# A model with more thresholds than this on a feature is drawn from an even choice of them.
_MOST_STAIRS, _MOST_MAP_CELLS = 500, 80


def fitted(frame: Frame, selection: Selection, hold: Hashable) -> Fitted:
    """With an exposure, both observations and predictions are rates."""
    run, prepared, term, m = frame.run, frame.prepared, frame.term, frame.position.stage
    unit, symbol = isolated(prepared.target.name), run.loss.link.symbol
    if prepared.exposure:
        unit, symbol = f"{unit} ÷ {isolated(prepared.exposure.name)}", "rate"
    elif run.loss.link.gives_probability:
        unit = f"P({unit} is {isolated(frame.class_name or prepared.positive or '1')})"
    before = symbol + subscript(max(m - 1, 0)) + (" before" if frame.position.finished else "")
    return Fitted(
        frame.vectors.y if prepared.classes else _observed(run.problem),
        frame.vectors.predicted if term else None,
        frame.vectors.predicted_after if frame.position.finished else None,
        unit,
        (before, symbol + subscript(m) + (" after" if term else "")),
        frame.vectors.leaf if frame.reached(Phase.TREE) else None,
        term.tree.leaf_count if term else 1,
        frame.row_groups,
        frame.index_of(selection.row),
        frame.lit_leaves(selection),
        hold,
        Weighting.of(frame),
    )


def staircase(frame: Frame, scale: FeatureScale) -> Staircase:
    model, m = frame.vectors.ensemble, frame.position.stage
    edges, values = scale.cells(model(m).thresholds(0), _MOST_STAIRS)
    before = frame.vectors.predicted_from(model(m - 1).scores([values])) if m else None
    after = frame.vectors.predicted_from(model(m).scores([values])) if frame.position.finished else None
    return Staircase(edges, before, after)


def regions_map(
    frame: Frame, term: FittedTerm, fit: Fitted, across: FeatureScale, up: FeatureScale
) -> Picture:
    plane, columns = _plane(frame, Ensemble(frame.run.f0, [[term]], frame.run.loss.link), fit, across, up)
    return regions_picture(fit, plane, term.tree.route(columns).reshape(len(plane.y_edges) - 1, -1))


def model_map(frame: Frame, fit: Fitted, across: FeatureScale, up: FeatureScale) -> Picture:
    model = frame.vectors.ensemble(frame.finished_stages)
    plane, columns = _plane(frame, model, fit, across, up)
    predictions = frame.vectors.predicted_from(model.scores(columns)).reshape(len(plane.y_edges) - 1, -1)
    # A few outliers, or a rate from a short exposure, would leave the model no colours.
    if model.link.takes_exposure:
        ends = np.append(0.0, 3 * np.exp(frame.vectors.f0))
    elif model.link.gives_probability:
        ends = np.array([0.0, 1.0])
    else:
        some = fit.observed[:: 1 + len(fit.observed) // 5000]
        ends = np.quantile(some, (0.02, 0.98), method="inverted_cdf")
        ends = ends if ends[0] < ends[1] else some
    return model_picture(fit, plane, predictions, span_of(ends, margin=0))


def predicted_class_map(frame: Frame, fit: Fitted, across: FeatureScale, up: FeatureScale) -> Picture:
    model = frame.vectors.ensemble(frame.finished_stages)
    plane, columns = _plane(frame, model, fit, across, up)
    return class_map(
        fit, plane, model.predictions(model.scores(columns)), *_classes(frame), frame.prepared.classes
    )


def confusion(frame: Frame, unseen: bool) -> Picture:
    (actual, predicted), held_out, rows = _classes(frame), frame.run.held_out, "row"
    if held_out is not None:
        chosen, rows = held_out == unseen, "held-out row" if unseen else "training row"
        actual, predicted = actual[chosen], predicted[chosen]
    return confusion_picture(actual, predicted, frame.prepared.classes, rows)


def _classes(frame: Frame) -> tuple[Ints, Ints]:
    """Each row's actual class, and its likeliest."""
    return _actual(frame.run.problem), likeliest_classes(frame)


@lru_cache(maxsize=1)
def _actual(problem: Problem) -> Ints:
    return problem.y.astype(np.intp)


def likeliest_classes(frame: Frame) -> Ints:
    return _likeliest(ArrayKey(frame.latest_scores))


@lru_cache(maxsize=3)
def _likeliest(kept: ArrayKey) -> Ints:
    scores = kept.array
    return np.concatenate(in_blocks(scores.shape[1], lambda rows: scores[:, rows].argmax(axis=0)))


def actual_against_expected(frame: Frame, fit: Fitted, scale: FeatureScale, unseen: bool) -> Picture:
    prepared = frame.prepared
    weight = "exposure" if prepared.exposure else "weight" if prepared.weight else "rows"
    rows = (
        "all rows" if frame.run.held_out is None else "the held-out rows" if unseen else "the training rows"
    )
    return bands_picture(fit, row_bands(frame, scale.column, unseen), weight, rows)


def row_bands(frame: Frame, column: Column, unseen: bool) -> Bands:
    held_out = None if frame.run.held_out is None else ArrayKey(frame.run.held_out)
    return _bands(frame.prepared, held_out, unseen, column)


def forget_views() -> None:
    """Let go of the last table."""
    for cached in (_actual, _bands, _likeliest, _observed, _typical):
        cached.cache_clear()


@lru_cache(maxsize=2)
def _bands(prepared: Prepared, held_out: ArrayKey | None, unseen: bool, along: Column) -> Bands:
    scale, weights = FeatureScale(along, prepared.problem.rows), np.ones(len(prepared.problem.y))
    for column in filter(None, (prepared.weight, prepared.exposure)):
        weights = weights * column.values[prepared.problem.rows]
    return Bands.of(scale, weights if held_out is None else weights * (held_out.array == unseen))


@lru_cache(maxsize=1)
def _observed(problem: Problem) -> Floats:
    return problem.y if problem.offset is None else problem.y / np.exp(problem.offset)


@lru_cache(maxsize=1)
def _typical(problem: Problem) -> list[float]:
    """Each feature's median or commonest level, among evenly spaced rows."""
    rows, typical = problem.rows[:: max(len(problem.rows) // 5000, 1)], []
    for feature in problem.features:
        values = feature.values[rows]
        values = values[~np.isnan(values)]
        if not len(values):
            typical.append(np.nan)
        else:
            typical.append(
                float(np.bincount(values.astype(np.intp)).argmax() if feature.levels else np.median(values))
            )
    return typical


def _plane(
    frame: Frame, model: Ensemble, fit: Fitted, across: FeatureScale, up: FeatureScale
) -> tuple[Plane, list[Floats]]:
    """The cells within which these trees are constant, and a row of features for each cell."""
    problem, columns = frame.run.problem, frame.prepared.columns
    first, second = columns.index(across.column), columns.index(up.column)
    x_edges, x = across.cells(model.thresholds(first), _MOST_MAP_CELLS)
    y_edges, y = up.cells(model.thresholds(second), _MOST_MAP_CELLS)
    caption, others = "A slice, with the other features at typical values.", _typical(problem)
    if fit.selected is not None:
        row = frame.row_of(fit.selected)
        caption = f"A slice, with the other features as in row {row + 1:,}."
        others = [float(feature.values[row]) for feature in problem.features]
    grid = [np.broadcast_to(value, len(x) * len(y)) for value in others]
    grid[first], grid[second] = np.tile(x, len(y)), np.repeat(y, len(x))
    return Plane(across, up, x_edges, y_edges, caption if len(columns) > 2 else ""), grid
