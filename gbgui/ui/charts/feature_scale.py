"""A column laid along an axis, with a place for its missing values."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.document.table import Column, Kind
from gbgui.ui.plot.marks import ABOVE, EVERYWHERE, MOST_MARKS, RIGHT, Box, Label, Mark
from gbgui.ui.plot.picture import Axis, span_of
from gbgui.ui.widgets.theme import Ink

# Multiples of these two fill a square evenly.
_GOLDEN, _SILVER = 0.6180339887498949, 0.4142135623730951
_FEW_VALUES = 40


@dataclass(frozen=True, eq=False)
class FeatureScale:
    """The given rows of a column. Keep one for as long as they stay the same: it caches its passes."""

    column: Column
    rows: Ints

    @cached_property
    def values(self) -> Floats:
        return (
            self.column.values if len(self.rows) == len(self.column.values) else self.column.values[self.rows]
        )

    @property
    def categorical(self) -> bool:
        return self.column.kind is Kind.CATEGORY

    @cached_property
    def gap_place(self) -> float | None:
        """Where rows with no value stand, if there are any."""
        if not np.isnan(self.values).any():
            return None
        low, high = span_of(self.values, margin=0)
        return len(self.column.levels) if self.categorical else high + 0.14 * (high - low)

    @cached_property
    def whole(self) -> bool:
        return bool(np.all(np.nan_to_num(self.values[:1000]) % 1 == 0))

    @cached_property
    def places(self) -> Floats:
        """Along the x axis. Rows of one level are spread across its width, always in the same way."""
        return self._spread(_GOLDEN)

    @cached_property
    def heights(self) -> Floats:
        """As `places`, for the y axis. Spread the same way on both, rows would fall on a diagonal."""
        return self._spread(_SILVER)

    def _spread(self, stride: float) -> Floats:
        places = self.values if self.gap_place is None else np.nan_to_num(self.values, nan=self.gap_place)
        if not (self.categorical or self._crowded):
            return places
        return places + 0.64 * (scattered(len(places), stride) - 0.5)

    @cached_property
    def _crowded(self) -> bool:
        """In a cloud, all the rows of a small count would share one cell, and the last would colour it."""
        counts = len(self.values) > MOST_MARKS and self.whole and np.ptp(self.values) <= _FEW_VALUES
        return bool(counts) and not (self.values % 1).any()

    @cached_property
    def axis(self) -> Axis:
        if self.categorical:
            names = self.column.levels + (() if self.gap_place is None else ("missing",))
            return Axis(self.column.name, (-0.5, max(len(names), 1) - 0.5), names)
        return Axis(
            self.column.name,
            span_of(self.places, margin=0.05),
            whole=self.whole,
            dates=self.column.kind is Kind.DATE,
            last=np.inf if self.gap_place is None else self.gap_edge,
            spread=self._crowded,
        )

    @cached_property
    def gap_edge(self) -> float:
        """Where the values end and the strip of missing ones begins."""
        if self.gap_place is None:
            return np.inf
        low, high = span_of(self.values, margin=0)
        return self.gap_place - (0.5 if self.categorical else 0.07 * (high - low))

    def gap_marks(self, vertical: bool = False) -> list[Mark]:
        if self.gap_place is None or self.categorical:
            return []
        strip = self.gap_edge, np.inf
        if vertical:
            return [
                Box(EVERYWHERE, strip, Ink.MUTED, 0.08),
                Label(-np.inf, self.gap_place, "missing", Ink.MUTED, (RIGHT,)),
            ]
        return [
            Box(strip, EVERYWHERE, Ink.MUTED, 0.08),
            Label(self.gap_place, -np.inf, "missing", Ink.MUTED, (ABOVE,), gap=2),
        ]

    def cells(self, thresholds: Floats, most: int) -> tuple[Floats, Floats]:
        """Cut the axis where a model changes. Returns the edges, and a value from within each cell."""
        low, high = self.axis.span
        if self.categorical:
            edges: Floats = np.arange(-0.5, len(self.column.levels), dtype=float)
            values = edges[1:] - 0.5
        else:
            high = min(high, self.gap_edge)
            cuts = np.unique(thresholds[(thresholds > low) & (thresholds < high)])
            if len(cuts) > most:
                cuts = np.unique(cuts[np.searchsorted(cuts, np.linspace(cuts[0], cuts[-1], most))])
            edges = np.concatenate(([low], cuts, [high]))
            # A value on a threshold goes left, so each cell's upper edge belongs to it.
            values = edges[1:]
        if self.gap_place is None:
            return edges, values
        return np.append(edges, self.axis.span[1]), np.append(values, np.nan)


@lru_cache(maxsize=2)
def scattered(count: int, stride: float = _GOLDEN) -> Floats:
    """Shares from 0 to 1 that look random, yet are evenly spread and the same each time."""
    shares: Floats = (np.arange(count) * stride + 0.5) % 1
    return shares


class Scales:
    """The scales of the columns on show."""

    def __init__(self) -> None:
        self._kept: list[FeatureScale] = []

    def of(self, column: Column, rows: Ints) -> FeatureScale:
        for scale in self._kept:
            if scale.column is column and scale.rows is rows:
                return scale
        self._kept = [FeatureScale(column, rows), *(kept for kept in self._kept[:1] if kept.rows is rows)]
        return self._kept[0]
