"""Many rows' Shapley values: a line of dots for each feature, coloured by the feature's value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.fit.run import Run
from gbgui.core.model.shapley import explain
from gbgui.document.results import Entries
from gbgui.document.table import Column, Kind
from gbgui.text.bidi import isolated
from gbgui.ui.charts.explaining.reading import LOW_TO_HIGH
from gbgui.ui.charts.explaining.sample import Sample, sample_of
from gbgui.ui.charts.feature_scale import scattered
from gbgui.ui.plot.marks import Mark, Points, Segments, Shape
from gbgui.ui.plot.picture import Axis, Picture, dot_key, span_of
from gbgui.ui.widgets.theme import Ink

_BINS, _HALF_LINE = 60, 0.4


@dataclass(frozen=True, eq=False)
class Swarm:
    """`values` is feature × row of the sample. `order` ranks the features by their values' mean size."""

    columns: Sequence[Column]
    unit: str
    sample: Sample
    training_rows: int
    values: Floats
    order: Ints


def measure_swarm(
    run: Run,
    columns: Sequence[Column],
    class_name: str | None,
    stages: int,
    output: int,
    progress: Callable[[float], None],
) -> Swarm:
    sample = sample_of(run)
    values = explain(run.ensemble(stages), sample.columns, output, progress=progress).values
    order = np.argsort(-np.average(np.abs(values), axis=1, weights=sample.w), kind="stable")
    unit = run.loss.score_name + (f" of {isolated(class_name)}" if class_name else "")
    return Swarm(columns, unit, sample, run.fitted_rows, values, order)


def beeswarm_picture(swarm: Swarm, lines: int, selected: int | None = None) -> Picture:
    """The leading features, the first on top. Its `rows` run through the sample once for each, from below."""
    shown, count = swarm.order[: max(lines, 1)][::-1], len(swarm.sample.rows)
    span = span_of(0.0, swarm.values[shown])
    heights = [line + _piled(swarm.values[feature], span) for line, feature in enumerate(shown)]
    points = Points(swarm.values[shown].ravel(), np.concatenate(heights))
    shades = np.concatenate([_shades(swarm.columns[each], swarm.sample.columns[each]) for each in shown])
    size = float(np.interp(count, (20, 150, 1000), (7, 4.5, 3)))
    marks: list[Mark] = [Segments(0, -np.inf, 0, np.inf, Ink.FAINT)]
    marks.append(points[shades < 0].dots(Ink.MUTED, size, alpha=0.6))
    # In two rounds, the second in reverse, so that neither end of the scale hides the other.
    scale, rounds = list(enumerate(LOW_TO_HIGH)), np.arange(len(shades)) % 2
    for turn, order in enumerate((scale, scale[::-1])):
        marks += [
            points[(shades == shade) & (rounds == turn)].dots(ink, size, alpha=0.7) for shade, ink in order
        ]
    if selected is not None and (lit := swarm.sample.rows == selected).any():
        marks.append(points[np.tile(lit, len(shown))].dots(Ink.TEXT, size + 7, Shape.HALO))
    legend = []
    if (shades >= 0).any():
        legend += [dot_key("low value", LOW_TO_HIGH[0]), dot_key("high", LOW_TO_HIGH[-1])]
    if (shades < 0).any():
        grey = (
            each for each, line in zip(shown, shades.reshape(len(shown), -1), strict=True) if line.min() < 0
        )
        kinds = {"category" if swarm.columns[each].kind is Kind.CATEGORY else "blank" for each in grey}
        legend.append(dot_key(" or ".join(sorted(kinds, reverse=True)), Ink.MUTED))
    parts = [f"{count:,} of {swarm.training_rows:,} rows"] if count < swarm.training_rows else []
    if len(shown) < len(swarm.columns):
        parts.append(f"{len(shown)} of {len(swarm.columns):,} features")
    return Picture(
        Axis(f"Shapley value, in {swarm.unit}", span),
        Axis("", (-0.5, len(shown) - 0.5), [swarm.columns[each].name for each in shown]),
        marks,
        legend,
        ", ".join(parts),
        rows=points,
        numbers=lambda: _numbers(swarm),
    )


def _piled(values: Floats, span: tuple[float, float]) -> Floats:
    """Offsets from the line. Rows with much the same value spread out further, the more there are."""
    bins = ((values - span[0]) * (_BINS / (span[1] - span[0]))).astype(int)
    order, counts = np.argsort(bins, kind="stable"), np.bincount(bins)
    rank = np.empty(len(bins), int)
    rank[order] = np.arange(len(bins)) - (np.cumsum(counts) - counts)[bins[order]]
    width = np.sqrt((counts[bins] - 1) / max(counts.max() - 1, 4))
    offsets: Floats = 2 * _HALF_LINE * width * (scattered(len(bins))[rank] - 0.5)
    return offsets


def _shades(column: Column, values: Floats) -> Ints:
    """By rank, so that outliers do not take all the colours. −1 for a category or a blank."""
    present = np.unique(values[~np.isnan(values)], return_counts=True)
    if column.kind is Kind.CATEGORY or not len(present[0]):
        return np.full(len(values), -1)
    ranks = np.cumsum(present[1]) - present[1] / 2
    shares = (ranks - ranks[0]) / (ranks[-1] - ranks[0]) if len(ranks) > 1 else np.array([0.5])
    shades = np.minimum(np.interp(values, present[0], shares) * len(LOW_TO_HIGH), len(LOW_TO_HIGH) - 1)
    return np.where(np.isnan(values), -1, shades).astype(int)


def _numbers(swarm: Swarm) -> list[Entries]:
    entries = [Entries("row", swarm.sample.rows + 1)]
    for feature in swarm.order:
        column = swarm.columns[feature]
        entries.append(Entries.like(column, swarm.sample.columns[feature]))
        entries.append(Entries(f"Shapley value of {column.name}", swarm.values[feature]))
    return entries
