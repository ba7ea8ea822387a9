"""A tree's questions and regions, in words."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.model.regions import Condition, conditions, leaf_regions
from gbgui.core.model.tree import AT_MOST, BELOW_ZERO, ZERO, Comparison, Split, Tree
from gbgui.document.table import Column, Kind
from gbgui.document.values import value_text
from gbgui.text.bidi import isolated
from gbgui.text.digits import relation, show_number
from gbgui.text.phrases import listed

_DIGITS_SHOWN_WHOLE = 7
_SYMBOLS = frozenset("yFrghpLμγν")
_sorted_values: WeakKeyDictionary[Column, Floats] = WeakKeyDictionary()
_threshold_texts: WeakKeyDictionary[Column, dict[tuple[float, Comparison], str]] = WeakKeyDictionary()


def feature_name(column: Column) -> str:
    """In quotes if it is also one of the working's symbols, lest a feature named y be read as the target."""
    return f"“{column.name}”" if column.name in _SYMBOLS else isolated(column.name)


def split_text(split: Split, column: Column, most_levels: int | None = 4) -> str:
    """The question whose "yes" goes left."""
    name, missing = feature_name(column), split.saw_missing and split.missing_left
    if split.threshold is not None:
        return _interval_text(
            name, column, Condition(0, high=split.threshold, missing=missing), split.comparison
        )
    if not split.right_levels:
        return f"{name} is present"
    if not split.left_levels:
        return f"{name} is missing"
    return _or_missing(_levels_text(name, column, split.left_levels, most_levels), missing)


def rule_text(
    tree: Tree, node: int, columns: Sequence[Column], most_levels: int | None = 4, quoted: bool = True
) -> str:
    """The region of a node, with one merged condition for each feature on its path."""
    return _region_text(conditions(tree, node), _speller(tree, columns, most_levels, quoted))


def leaf_rules(tree: Tree, columns: Sequence[Column], most_levels: int | None) -> list[str]:
    """Each leaf's `rule_text`, with no name in quotes. A condition that leaves share is written once."""
    spell = cache(_speller(tree, columns, most_levels, quoted=False))
    return [_region_text(region, spell) for region in leaf_regions(tree)]


def _speller(
    tree: Tree, columns: Sequence[Column], most_levels: int | None, quoted: bool
) -> Callable[[Condition], str]:
    def spell(condition: Condition) -> str:
        column = columns[condition.feature]
        name = feature_name(column) if quoted else isolated(column.name)
        return _condition_text(condition, name, column, most_levels, tree.comparison)

    return spell


def _region_text(merged: Sequence[Condition], spell: Callable[[Condition], str]) -> str:
    parts = []
    for condition in merged:
        if not (condition.present or condition.missing):
            return "no rows"  # A trained model's splits may contradict one another.
        text = spell(condition)
        has_alternative = condition.present and condition.missing
        parts.append(f"({text})" if has_alternative and len(merged) > 1 else text)
    return " and ".join(parts) or "all rows"


def threshold_text(column: Column, threshold: float, comparison: Comparison = AT_MOST) -> str:
    """The threshold itself if it is short. Otherwise it is rounded, but never past a value in the column."""
    known, key = _threshold_texts.setdefault(column, {}), (threshold, comparison)
    if (text := known.get(key)) is None:
        text = known[key] = _shortest_text(column, threshold, comparison)
    return text


def _shortest_text(column: Column, threshold: float, comparison: Comparison) -> str:
    below, above = _neighbours(column, float(comparison.greatest_left(threshold)))
    if comparison.single and abs(threshold) < 1e38:
        threshold = float(str(np.float32(threshold)))
    if threshold in (ZERO, BELOW_ZERO):
        return "0"
    if column.kind is Kind.NUMBER and relation(threshold, _DIGITS_SHOWN_WHOLE) == "=":
        fewest = _DIGITS_SHOWN_WHOLE
    else:
        fewest = max(4, len(f"{abs(threshold):.0f}") if abs(threshold) < 1e12 else 0)
    if column.kind is Kind.DATE:
        day = min(math.ceil(threshold), above) if comparison.strict else max(math.floor(threshold), below)
        return value_text(column, day)
    for digits in range(fewest, 18):
        rounded = float(f"{threshold:.{digits - 1}e}")
        if below < rounded <= above if comparison.strict else below <= rounded < above:
            return show_number(rounded, digits)
    return show_number(above if comparison.strict else below, 17)  # 32 bits rounded this value across.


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


def _condition_text(
    condition: Condition, name: str, column: Column, most_levels: int | None, comparison: Comparison
) -> str:
    if not condition.present:
        return f"{name} is missing" + " or 0" * (comparison.zero_is_missing and condition.levels is None)
    if condition.levels is None:
        return _interval_text(name, column, condition, comparison)
    return _or_missing(_levels_text(name, column, condition.levels, most_levels), condition.missing)


def _interval_text(name: str, column: Column, condition: Condition, comparison: Comparison) -> str:
    low, high = condition.low, condition.high
    # LightGBM writes x < 0 as x ≤ BELOW_ZERO.
    low_in, high_out = (comparison.strict or end == BELOW_ZERO for end in (low, high))
    start = "" if low == -math.inf else threshold_text(column, low, comparison)
    if high == math.inf:
        text = f"{name} {'≥' if low_in else '>'} {start}" if start else f"{name} is present"
    else:
        text = f"{name} {'<' if high_out else '≤'} {threshold_text(column, high, comparison)}"
        text = f"{start} {'≤' if low_in else '<'} {text}" if start else text
    if comparison.zero_is_missing:
        has_zero = comparison.greatest_left(low) < 0 <= comparison.greatest_left(high)
        text += "" if has_zero == condition.missing else " but not 0" if has_zero else " or 0"
    return _or_missing(text, condition.missing)


def _levels_text(name: str, column: Column, levels: Iterable[int], most_levels: int | None) -> str:
    levels = set(levels)
    if (
        most_levels
        and len(levels) > most_levels
        and len(others := set(range(len(column.levels))) - levels) == 1
    ):
        return f"{name} is not {isolated(column.levels[others.pop()])}"
    labels = list(map(isolated, sorted((column.levels[level] for level in levels), key=str.casefold)))
    if len(labels) == 1:
        return f"{name} is {labels[0]}"
    return f"{name} in {{{listed(labels, most_levels)}}}"


def _or_missing(text: str, missing: bool) -> str:
    return f"{text} or missing" if missing else text
