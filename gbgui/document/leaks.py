"""Features that alone give the target away, as a claim's cost does the number of claims.

Each test looks for a relation that is all but exact. A feature that is merely strong passes them all.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.document.document import Document
from gbgui.document.table import Column, Kind
from gbgui.document.values import value_text
from gbgui.text.bidi import isolated
from gbgui.text.labels import shortened
from gbgui.text.phrases import listed

# A smaller table is an exercise, in which an exact relation is usually the point.
FEWEST_ROWS = 30
_SAMPLE_ROWS = 4_000
# Fewer rows than this on one side of a split are too easily told apart by chance.
_FEWEST_APART = 5
# The share of exceptions that a copy may have, from slips in the data.
_SLIPS = 0.02
_MANY_VALUES = 10


@dataclass(frozen=True)
class Leak:
    """`reason` follows the feature's name: "rises with price".

    It is `sure` if more than an exact relation speaks for it, since an honest cause may have one too.
    """

    column: Column
    reason: str
    sure: bool

    def __str__(self) -> str:
        return f"{_name(self.column)} {self.reason}"


def may_leak(document: Document) -> bool:
    """Whether `find_leaks` has anything to look at."""
    roles = document.roles
    return roles.target is not None and len(roles.features) > 1 and len(document.table) >= FEWEST_ROWS


def find_leaks(document: Document, progress: Callable[[float], object] = lambda _: None) -> list[Leak]:
    """The features that give the target away. None does if that would leave nothing to predict from."""
    if document.roles.target is None or not may_leak(document):
        return []
    target, chosen = _Target(document.table.column(document.roles.target)), set(document.roles.features)
    if len(target.rows) < FEWEST_ROWS or target.column.kind is Kind.DATE:
        return []
    leaks = []
    for done, column in enumerate(column for column in document.table.columns if column.id in chosen):
        progress(done / len(chosen))
        if reason := _relabels(column, target) or _shares_zeros(column, target) or _follows(column, target):
            leaks.append(Leak(column, reason, _is_sure(column, target)))
    return leaks if len(leaks) < len(chosen) else []


def without_leaks(document: Document, leaks: Sequence[Leak]) -> Document:
    ids = {leak.column.id for leak in leaks}
    features = tuple(feature for feature in document.roles.features if feature not in ids)
    return replace(document, roles=replace(document.roles, features=features)) if ids else document


def leaks_heading(document: Document, leaks: Sequence[Leak]) -> str:
    """Such as "cost gives claims away"."""
    assert document.roles.target is not None
    names, target = (
        [_name(leak.column) for leak in leaks],
        _name(document.table.column(document.roles.target)),
    )
    if len(names) == 1:
        return f"{names[0]} gives {target} away"
    subject = f"{listed(names[:-1])} and {names[-1]}" if len(names) <= 4 else listed(names, 4)
    return f"{subject} each give {target} away"


class _Target:
    """What every feature is compared with."""

    def __init__(self, column: Column) -> None:
        self.column, self.name = column, _name(column)
        self.rows = np.flatnonzero(~np.isnan(column.values))

    @cached_property
    def sample(self) -> Ints:
        """In random order, so that the order of the file cannot pass for a relation."""
        random = np.random.default_rng(0)
        rows = random.choice(self.rows, min(len(self.rows), _SAMPLE_ROWS), replace=False)
        if self.event is not None and self.event[rows].sum() < _SAMPLE_ROWS / 20 < len(rows):
            rare = np.flatnonzero(self.event)
            rare = random.choice(rare, min(len(rare), _SAMPLE_ROWS // 20), replace=False)
            rows = random.permutation(np.union1d(rows, rare))
        return rows

    @cached_property
    def values(self) -> Floats:
        return self.column.values[self.sample]

    @cached_property
    def codes(self) -> Ints:
        return np.unique(self.values, return_inverse=True)[1]

    @cached_property
    def is_binary(self) -> bool:
        values = self.column.values[self.rows]
        return bool(((values == values.min()) | (values == values.max())).all())

    @cached_property
    def has_classes(self) -> bool:
        return self.column.kind is Kind.CATEGORY or (self.is_binary and set(self.values) <= {0, 1})

    @cached_property
    def event(self) -> Bools | None:
        """The rows where something happened: a number is not 0, or a label is the rarer of two."""
        values = self.column.values
        if self.column.kind is Kind.NUMBER:
            return (values > 0) | (values < 0) if (values == 0).any() else None
        if not self.is_binary:
            return None
        low, high = values == np.nanmin(values), values == np.nanmax(values)
        return np.asarray(low if low.sum() < high.sum() else high)

    @cached_property
    def no_event(self) -> Bools:
        assert self.event is not None
        return ~self.event & ~np.isnan(self.column.values)


def _is_sure(feature: Column, target: _Target) -> bool:
    """It is named after the target, as log_price is, or it measures the same events."""
    letters, own = (re.sub(r"[\W_]", "", column.name.casefold()) for column in (feature, target.column))
    if (len(own) > 2 and own in letters) or own in re.split(r"[\W_]", feature.name.casefold()):
        return True
    are_twins = target.is_binary and _codes(feature, target.sample).max() < 2
    return not are_twins and _shares_zeros(feature, target) is not None


def _relabels(feature: Column, target: _Target) -> str | None:
    """Sorted by the feature, the rows fall into one run for each value of the target."""
    x, y = _codes(feature, target.sample), target.codes
    levels, counts = int(x.max()) + 1, np.bincount(y)
    if len(y) - counts.max() < _FEWEST_APART or 3 * len(counts) > len(y):
        return None
    # An amount may well be a function of one feature. Only a copy has a value for each of its own.
    if not target.has_classes and levels != len(counts):
        return None
    if feature.kind is Kind.CATEGORY and 5 * levels <= len(y):
        # Labels have no order, so those of one class are put side by side.
        x = np.argsort(np.argsort(np.bincount(x, y) / np.bincount(x)))[x]
    elif feature.kind is Kind.CATEGORY and levels != len(counts):
        return None
    changes = np.count_nonzero(np.diff(y[np.argsort(x, kind="stable")]))
    by_chance = len(y) - counts @ counts / len(y)
    if changes - (len(counts) - 1) > _SLIPS * by_chance:
        return None
    if levels == len(counts):
        return f"is {target.name} under other labels"
    return f"tells the classes of {target.name} apart"


def _shares_zeros(feature: Column, target: _Target) -> str | None:
    """The feature keeps one value, or is empty, where nothing happened. Rare events need all the rows."""
    if target.event is None or not len(quiet := target.sample[target.no_event[target.sample]]):
        return None
    # A few zeros say little about an amount.
    if not target.is_binary and len(quiet) < len(target.sample) / 10:
        return None
    values, counts = np.unique(feature.values[quiet], return_counts=True)
    if counts.max() < 0.8 * len(quiet):
        return None
    usual = float(values[counts.argmax()])
    is_usual = np.isnan(feature.values) if np.isnan(usual) else feature.values == usual
    if is_amount := feature.kind is Kind.NUMBER and (usual == 0 or np.isnan(usual)):
        is_usual = np.isnan(feature.values) | (feature.values == 0)
    missed, neither = (np.count_nonzero(is_usual & rows) for rows in (target.event, target.no_event))
    both, extra = np.count_nonzero(target.event) - missed, np.count_nonzero(target.no_event) - neither
    fewer = min(both, neither)
    exact = fewer >= _FEWEST_APART and missed + extra <= _SLIPS * fewer
    # Some claims cost nothing, but no cost comes without a claim.
    one_way = is_amount and fewer >= 200 and min(missed, extra) <= fewer / 500 and missed + extra <= fewer / 2
    if not exact and not (one_way and not (target.is_binary and _codes(feature, target.sample).max() < 2)):
        return None
    value = isolated(shortened(value_text(feature, usual))) or "empty"
    nothing = isolated(shortened(value_text(target.column, target.column.values[quiet[0]])))
    if missed + extra == 0:
        return f"is {value} exactly where {target.name} is {nothing}"
    return f"is {value} in nearly the same rows as {target.name} is {nothing}"


def _follows(feature: Column, target: _Target) -> str | None:
    """The feature is the target on another scale, or cut into bands."""
    if target.has_classes:
        return None
    present = ~np.isnan(feature.values[target.sample])
    rows, y = target.sample[present], target.values[present]
    # The logarithm of 0 is a gap, so a copy may have many.
    if len(rows) < max(FEWEST_ROWS, np.count_nonzero(target.values) / 2) or len(np.unique(y)) < _MANY_VALUES:
        return None
    x = _codes(feature, rows)
    counts = np.bincount(x)
    if len(counts) < 2 or len(y) - counts.max() < _FEWEST_APART:
        return None
    if feature.kind is Kind.CATEGORY or len(counts) < _MANY_VALUES:
        return f"is {target.name} cut into bands" if _are_bands(x, y) else None
    agreement = np.corrcoef(_mean_ranks(x), _mean_ranks(target.codes[present]))[0, 1]
    rising = y if agreement > 0 else -y
    falls = np.count_nonzero(np.diff(rising[np.lexsort((rising, x))]) < 0)
    # A sawtooth also seldom falls, but its ranks do not agree.
    if falls > _SLIPS * len(counts) or abs(agreement) < 0.9:
        return None
    return f"{'rises' if agreement > 0 else 'falls'} whenever {target.name} rises"


def _mean_ranks(codes: Ints) -> Floats:
    """Spearman's. The codes themselves would understate a rounded copy, whose small values crowd together."""
    counts = np.bincount(codes)
    return np.asarray((np.cumsum(counts) - counts / 2)[codes])


def _are_bands(x: Ints, y: Floats) -> bool:
    """Each group has a range of y to itself, and they touch. Groups that lie far apart are a finding."""
    order, groups = np.argsort(y, kind="stable"), int(x.max()) + 1
    borders = np.flatnonzero(np.diff(x[order]))
    if len(borders) != groups - 1 or 2 * groups > len(np.unique(y)):
        return False
    return bool(np.median(np.diff(y[order])[borders]) < 0.25 * y.std())


def _codes(column: Column, rows: Ints) -> Ints:
    """Each value's rank among the distinct ones. A gap comes last."""
    return np.unique(column.values[rows], return_inverse=True)[1]


def _name(column: Column) -> str:
    return isolated(shortened(column.name))
