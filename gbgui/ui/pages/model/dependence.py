"""Partial dependence: the model's mean score as one feature varies."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.fit.run import Run
from gbgui.core.losses import Loss
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.plot.marks import Dots, Mark, Polyline, Segments
from gbgui.ui.plot.picture import Axis, Picture, span_of
from gbgui.ui.widgets.theme import Ink

_MOST_STEPS, _RUG_MARKS, _MOST_NAMED = 400, 100, 12


@dataclass(frozen=True, eq=False)
class Dependence:
    """`scores[output, i]` holds between edges i and i + 1. `rug` is a spread of the training values."""

    scale: FeatureScale
    loss: Loss
    f0: Floats
    edges: Floats
    scores: Floats
    rug: Floats


def measure_dependence(
    run: Run, stages: int, feature: int, scale: FeatureScale, progress: Callable[[float], None]
) -> Dependence:
    model, training = run.ensemble(stages), run.training
    edges, grid = scale.cells(model.thresholds(feature), _MOST_STEPS)
    scores = model.partial_dependence(training.columns(), training.rows.w, feature, grid, progress)
    values = np.zeros(0) if scale.categorical else np.sort(scale.values[~np.isnan(scale.values)])
    rug = values[np.linspace(0, len(values) - 1, min(len(values), _RUG_MARKS)).astype(int)]
    return Dependence(scale, run.loss, run.f0, edges, scores, rug)


def unlinked_name(loss: Loss) -> str:
    """What the score becomes when the link is undone, before any exposure."""
    return "probability" if loss.link.gives_probability else loss.score_name.removeprefix("log ")


def dependence_picture(dependence: Dependence, unlinked: bool, output: int = 0) -> Picture:
    scale, loss, edges = dependence.scale, dependence.loss, dependence.edges
    values = np.column_stack((dependence.scores, dependence.f0))
    with np.errstate(over="ignore"):
        values = (loss.prediction(values) if unlinked else values)[output]
    y, start, axis = values[:-1], values[-1], scale.axis
    low, high = span_of(values, margin=0.14)
    marks: list[Mark] = [*scale.gap_marks(), Segments(-np.inf, start, np.inf, start, Ink.FAINT, dashed=True)]
    if scale.categorical:
        levels = np.arange(len(y))
        if len(y) > _MOST_NAMED and axis.names:
            order = np.argsort(y, kind="stable")
            names = [axis.names[level] for level in order]
            y, axis = y[order], replace(axis, label=f"{axis.label}, lowest to highest", names=names)
        marks += [
            Segments(levels, start, levels, y, Ink.FAINT),
            Dots(levels, y, Ink.AFTER, 9 if len(y) < 40 else 5),
        ]
    else:
        steps = len(y) - (scale.gap_place is not None)
        marks += [
            Segments(dependence.rug, low, dependence.rug, low + 0.045 * (high - low), Ink.MUTED, alpha=0.6),
            Polyline(np.repeat(edges[: steps + 1], 2)[1:-1], np.repeat(y[:steps], 2), Ink.AFTER),
        ]
        if scale.gap_place is not None:
            marks.append(Dots(scale.gap_place, y[-1], Ink.AFTER))
    name = unlinked_name(loss) if unlinked else f"mean {loss.score_name}"
    return Picture(axis, Axis(name, (low, high)), marks)
