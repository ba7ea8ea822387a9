"""A tree's questions and regions, in words."""

import math
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.model.regions import Condition, conditions
from gbgui.core.model.tree import Split, Tree
from gbgui.document.table import Column, Kind
from gbgui.document.values import value_text
from gbgui.text.bidi import isolated
from gbgui.text.digits import relation, show_number
from gbgui.text.phrases import listed

_DIGITS_SHOWN_WHOLE = 7
_SYMBOLS = frozenset("yFrghpLμγν")
_sorted_values: WeakKeyDictionary[Column, Floats] = WeakKeyDictionary()


def feature_name(column: Column) -> str:
    """In quotes if it is also one of the working's symbols, lest a feature named y be read as the target."""
    return f"“{column.name}”" if column.name in _SYMBOLS else isolated(column.name)


def split_text(split: Split, column: Column, most_levels: int | None = 4) -> str:
    """The question whose "yes" goes left."""
    name, missing = feature_name(column), split.saw_missing and split.missing_left
    if split.threshold is not None:
        return _or_missing(_interval_text(name, column, -math.inf, split.threshold), missing)
    if not split.right_levels:
        return f"{name} is present"
    if not split.left_levels:
        return f"{name} is missing"
    return _or_missing(_levels_text(name, column, split.left_levels, most_levels), missing)


def rule_text(
    tree: Tree, node: int, columns: Sequence[Column], most_levels: int | None = 4, quoted: bool = True
) -> str:
    """The region of a node, with one merged condition for each feature on its path."""
    merged = conditions(tree, node)
    parts = []
    for condition in merged:
        column = columns[condition.feature]
        name = feature_name(column) if quoted else isolated(column.name)
        text = _condition_text(condition, name, column, most_levels)
        has_alternative = condition.present and condition.missing
        parts.append(f"({text})" if has_alternative and len(merged) > 1 else text)
    return " and ".join(parts) or "all rows"


def threshold_text(column: Column, threshold: float) -> str:
    """The threshold itself if it is short. Otherwise it is rounded, but never past a value in the column."""
    if column.kind is Kind.NUMBER and relation(threshold, _DIGITS_SHOWN_WHOLE) == "=":
        fewest = _DIGITS_SHOWN_WHOLE
    else:
        fewest = max(4, len(f"{abs(threshold):.0f}") if abs(threshold) < 1e12 else 0)
    below, above = _neighbours(column, threshold)
    if column.kind is Kind.DATE:
        return value_text(column, max(math.floor(threshold), below))
    for digits in range(fewest, 17):
        if below <= (rounded := float(f"{threshold:.{digits - 1}e}")) < above:
            return show_number(rounded, digits)
    return show_number(threshold, 17)


def sorted_values(column: Column) -> Floats:
    """Its distinct values, which are kept: every threshold on the column is written from them."""
    if column not in _sorted_values:
        _sorted_values[column] = np.unique(column.values)
    return _sorted_values[column]


def _neighbours(column: Column, threshold: float) -> tuple[float, float]:
    values = sorted_values(column)
    place = int(np.searchsorted(values, threshold, side="right"))
    has_above = place < len(values) and not math.isnan(values[place])
    return float(values[place - 1]) if place else -math.inf, float(values[place]) if has_above else math.inf


def _condition_text(condition: Condition, name: str, column: Column, most_levels: int | None) -> str:
    if not condition.present:
        return f"{name} is missing"
    if condition.levels is None:
        return _or_missing(_interval_text(name, column, condition.low, condition.high), condition.missing)
    return _or_missing(_levels_text(name, column, condition.levels, most_levels), condition.missing)


def _interval_text(name: str, column: Column, low: float, high: float) -> str:
    if high == math.inf:
        return f"{name} " + ("is present" if low == -math.inf else f"> {threshold_text(column, low)}")
    upper = f"{name} ≤ {threshold_text(column, high)}"
    return upper if low == -math.inf else f"{threshold_text(column, low)} < {upper}"


def _levels_text(name: str, column: Column, levels: Iterable[int], most_levels: int | None) -> str:
    labels = list(map(isolated, sorted((column.levels[level] for level in levels), key=str.casefold)))
    if len(labels) == 1:
        return f"{name} is {labels[0]}"
    return f"{name} in {{{listed(labels, most_levels)}}}"


def _or_missing(text: str, missing: bool) -> str:
    return f"{text} or missing" if missing else text
