"""Actual against expected, by level or band of a feature."""

from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Bytes, Floats, Ints
from gbgui.core.kernels.by_leaf import sum_by_leaf
from gbgui.core.threads import in_blocks
from gbgui.document.results import Entries
from gbgui.document.table import Kind
from gbgui.document.values import value_text
from gbgui.text.digits import equation, show_number
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.charts.fit.scatter import Fitted
from gbgui.ui.plot.marks import Box, Dots, Mark, Segments, Shape
from gbgui.ui.plot.picture import Axis, Picture, box_key, dot_key, span_of
from gbgui.ui.widgets.theme import Ink

_BANDS, _MOST_LEVELS = 8, 16


@dataclass(frozen=True, eq=False)
class Bands:
    band: Bytes
    """Each row's band."""
    names: list[str]
    label: str
    weights: Floats
    totals: Floats

    @classmethod
    def of(cls, scale: FeatureScale, weights: Floats) -> "Bands":
        present = ~np.isnan(scale.values)
        known, names, label = (_levels if scale.categorical else _ranges)(scale, scale.values[present])
        band = np.full(len(present), len(names), np.uint8)
        band[present] = known
        names += [] if present.all() else ["missing"]
        return cls(band, names, label, weights, np.bincount(band, weights, len(names)).astype(float))

    def means(self, values: Floats) -> Floats:
        def add_up(rows: slice) -> Floats:
            return sum_by_leaf(self.band[rows], self.weights[rows] * values[rows], len(self.names))

        sums = np.sum(in_blocks(len(values), add_up), axis=0)
        means: Floats = sums / np.where(self.totals > 0, self.totals, np.nan)
        return means


def bands_picture(fit: Fitted, bands: Bands, weight_name: str, rows_name: str) -> Picture:
    x, actual = np.arange(len(bands.names)), bands.means(fit.observed)
    before, after = (None if values is None else bands.means(values) for values in (fit.before, fit.after))
    low, high = span_of(0.0, *(means for means in (actual, before, after) if means is not None), margin=0)
    heights = 0.3 * (high - low) * bands.totals / bands.totals.max()
    marks: list[Mark] = [Box((at - 0.36, at + 0.36), (low, low + heights[at]), Ink.FAINT, 0.25) for at in x]
    legend = [dot_key("actual", Ink.TEXT)]
    if fit.selected is not None:
        at = float(bands.band[fit.selected])
        marks.append(Box((at - 0.46, at + 0.46), alpha=0.13))
    if before is not None:
        marks += [Segments(x, before, x, actual, Ink.FAINT), Dots(x, before, Ink.MUTED, 9, Shape.RING)]
        legend.append(dot_key("expected before", Ink.MUTED, Shape.RING))
    if after is not None:
        marks.append(Dots(x, after, Ink.AFTER, 20, Shape.DASH))
        legend.append(dot_key("expected" if before is None else "after", Ink.AFTER, Shape.DASH))
    marks.append(Dots(x, actual, Ink.TEXT, 9))
    legend.append(box_key(weight_name, Ink.FAINT, 0.4))
    expected = np.nansum(bands.totals * next(means for means in (after, before) if means is not None))
    ratio = float(np.nansum(bands.totals * actual) / expected) if expected else np.nan
    caption = f"Over {rows_name}, {equation('actual ÷ expected', ratio)}." if np.isfinite(ratio) else ""
    y_axis = Axis(fit.unit, (low - 0.03 * (high - low), high + 0.08 * (high - low)))
    x_axis = Axis(bands.label, (-0.5, len(x) - 0.5), bands.names)
    # The bars are drawn to a scale of their own.
    columns = {weight_name: bands.totals, "actual": actual, "expected before": before, "expected": after}
    numbers = [Entries.of_texts(bands.label, bands.names)]
    numbers += [Entries(name, values) for name, values in columns.items() if values is not None]
    return Picture(x_axis, y_axis, marks, legend, caption, fit.hold, numbers=lambda: numbers)


def _levels(scale: FeatureScale, values: Floats) -> tuple[Ints, list[str], str]:
    """The commonest levels, and the others as one."""
    levels, codes = scale.column.levels, values.astype(np.intp)
    kept = np.sort(np.argsort(-np.bincount(codes, minlength=len(levels)), kind="stable")[:_MOST_LEVELS])
    band_of_level = np.full(len(levels), len(kept))
    band_of_level[kept] = np.arange(len(kept))
    names = [levels[level] for level in kept] + ["others"] * (len(levels) > len(kept))
    return band_of_level[codes], names, scale.column.name


def _ranges(scale: FeatureScale, values: Floats) -> tuple[Ints, list[str], str]:
    """A band for each value if there are few, and otherwise bands of about equal numbers of rows."""
    column = scale.column
    tops = np.sort(values)
    banded = np.count_nonzero(tops[1:] != tops[:-1]) >= _MOST_LEVELS
    if banded:
        tops = tops[(np.arange(1, _BANDS + 1) * len(values) - 1) // _BANDS]
    tops = np.unique(tops)
    band = np.zeros(len(values), np.uint8)
    for top in tops[:-1]:
        band += values > top
    names = [value_text(column, top) if column.kind is Kind.DATE else show_number(top, 3) for top in tops]
    return band, names, column.name + (", in bands up to about" if banded else "")
