"""Turns each feature into bin codes: 0 for a missing value, then the ranks of its values or quantiles."""

import threading
from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.errors import InputError
from gbgui.core.fit.problem import Feature
from gbgui.core.kernels.warm_up import kernels
from gbgui.core.kernels.workspace import COLUMN, NARROW, Codes
from gbgui.core.threads import share

_BINS = NARROW - 1
_WORTH_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class _Binned:
    """`low` and `high` are the least and greatest value in each bin."""

    feature: Feature
    codes: Ints
    low: Floats
    high: Floats
    levels: int = 0
    """How many of a category's levels occur."""


class BinCache:
    """Keeps the last codes that it made, so that a refit bins only the columns that have changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._rows: Ints = np.empty(0, int)
        self._exact = True
        self._binned: list[_Binned] = []
        self._codes: Codes | None = None

    def codes(self, features: tuple[Feature, ...], rows: Ints, exact: bool) -> Codes:
        with self._lock:
            same_rows = exact == self._exact and np.array_equal(rows, self._rows)
            known = {_key(old.feature): old for old in self._binned} if same_rows else {}
            keys = [_key(feature) for feature in features]
            if self._codes is None or not same_rows or keys != [_key(old.feature) for old in self._binned]:
                binned = share(
                    len(features),
                    lambda i: known.get(keys[i]) or _bin(features[i], rows, exact),
                    worthwhile=len(rows) >= _WORTH_THREADS,
                )
                self._codes, self._binned = _assemble(binned, len(rows))
                self._rows, self._exact = rows, exact
            return self._codes


def _key(feature: Feature) -> tuple[int, int | None]:
    """The cache holds on to each array of values, so its identity cannot be reused."""
    return id(feature.values), None if feature.levels is None else len(feature.levels)


def select(values: Floats, rows: Ints) -> Floats:
    """The values of some rows, which ascend: so when there are as many, there is nothing to copy."""
    return np.ascontiguousarray(values if len(rows) == len(values) else values[rows], float)


def _bin(feature: Feature, rows: Ints, exact: bool) -> _Binned:
    values = select(feature.values, rows)
    if feature.levels is not None:
        bounds = np.arange(-1.0, len(feature.levels))
        kind = np.uint8 if len(bounds) <= NARROW else np.uint32
        codes: Ints = np.fmax(values + 1, 0).astype(kind)
        return _Binned(feature, codes, bounds, bounds, int(np.count_nonzero(np.bincount(codes)[1:])))
    ordered = np.sort(values)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    if len(ordered) and (ordered[0] == -np.inf or ordered[-1] == np.inf):
        raise InputError(f"{feature.name} holds an infinite value. Replace it with a number, or clear it.")
    ends = _bin_ends(ordered, exact)
    high = np.concatenate([[np.nan], ordered[ends - 1]])
    low = np.concatenate([[np.nan], ordered[:1], ordered[ends[:-1]]])
    if len(high) > NARROW:
        codes = np.where(np.isnan(values), 0, np.searchsorted(high[1:], values) + 1).astype(np.uint32)
        return _Binned(feature, codes, low, high)
    narrow = np.empty(len(values), np.uint8)
    highs = np.full(NARROW, np.inf)
    highs[: len(ends)] = high[1:]
    kernels(len(values)).encode(values, highs, narrow)
    return _Binned(feature, narrow, low, high)


def _bin_ends(ordered: Floats, exact: bool) -> Ints:
    """Where each bin stops in the sorted values. Equal values always share a bin."""
    if not exact and len(ordered) > _BINS:
        quantiles = ordered[np.arange(1, _BINS + 1) * len(ordered) // _BINS - 1]
        if (quantiles[1:] > quantiles[:-1]).all():
            return np.asarray(np.searchsorted(ordered, quantiles, "right"))
    ends: Ints = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], len(ordered) > 0)) + 1
    if exact or len(ends) <= _BINS:
        return ends
    # A common value would swallow many quantiles. Counted as two bins at most, it also gets its own.
    counts = np.diff(ends, prepend=0).astype(float)
    size = len(ordered) / _BINS
    while True:
        mass = np.minimum(counts, 2 * size)
        size, before = mass.sum() / _BINS, size
        if size > 0.99 * before:
            break
    bins: Ints = ((np.cumsum(mass) - mass / 2) / size).astype(int)
    return np.extract(np.append(bins[1:] != bins[:-1], True), ends)


def _assemble(binned: list[_Binned], rows: int) -> tuple[Codes, list[_Binned]]:
    """Stack the columns. They are given back as views of the stack, so the cache holds no second copy."""
    narrow_count = sum(len(each.high) <= NARROW for each in binned)
    narrow = np.empty((narrow_count, rows), np.uint8)
    wide = np.empty((len(binned) - narrow_count, rows), np.uint32)
    size = sum(max(NARROW, len(each.high)) for each in binned)
    low, high, columns = np.zeros(size), np.zeros(size), np.empty(len(binned), COLUMN)
    views, narrow_slot, wide_slot, next_wide_bin = [], 0, 0, narrow_count * NARROW
    for index, each in enumerate(binned):
        bins = len(each.high)
        view: Ints
        if bins <= NARROW:
            view, slot, first = narrow[narrow_slot], narrow_slot, narrow_slot * NARROW
            narrow_slot += 1
        else:
            view, slot, first = wide[wide_slot], wide_slot, next_wide_bin
            wide_slot, next_wide_bin = wide_slot + 1, next_wide_bin + bins
        columns[index] = bins, each.feature.levels is not None, each.levels, slot, first
        view[:], low[first : first + bins], high[first : first + bins] = each.codes, each.low, each.high
        views.append(replace(each, codes=view))
    return Codes(columns, narrow, np.ascontiguousarray(narrow.T), wide, low, high), views
