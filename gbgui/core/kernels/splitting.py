"""Kernels that find a node's best split from its lists of occupied bins, and make it."""

import math
from typing import Any

import numpy as np

from gbgui.core.arrays import Bytes, Floats
from gbgui.core.kernels.histograms import row_list
from gbgui.core.kernels.jit import helper
from gbgui.core.kernels.workspace import (
    RIGHT,
    SEEN,
    SIDES,
    TIE,
    Codes,
    Limits,
    Record,
    Records,
    Sample,
    Sorting,
    Workspace,
)

_POWERS = np.array([float(10**power) for power in range(23)])


@helper
def to_beat(gain: Any, rounding: float) -> Any:
    """A later candidate must gain more than this, so that ties go to the earlier one."""
    return gain * (1 + TIE) + rounding


@helper
def gain_ratio(left_sum: Any, left_weight: Any, mean: float, whole: float) -> tuple[Any, Any]:
    """A split's gain is W·d²/(W_left·W_right), where d is the left sum of g less its share of the node's.

    This gives d² and W_left·W_right, for numbers or arrays, so that a scan need not divide.
    """
    d = left_sum - mean * left_weight
    return d * d, left_weight * (whole - left_weight)


@helper
def cost_of_a_leaf(total: float, weight: float, l2: float) -> float:
    """λ acts as a row of that weight at 0 in each leaf. This is what a split loses by having a second one."""
    return total * total * l2 / ((weight + l2) * (weight + 2 * l2)) if l2 else 0.0


@helper
def can_be_leaves(left_weight: Any, whole: float, least: float) -> Any:
    """Whether both children weigh at least so much, give or take rounding."""
    return np.minimum(left_weight, whole - left_weight) >= least - 1e-12 * whole


@helper
def beats_chance(between: float, groups: int, variance: float) -> bool:
    """Whether Σ W(group mean − mean)² is three standard deviations above what random groups would give."""
    return between > variance * (groups - 1 + 3 * math.sqrt(2 * (groups - 1)))


@helper
def _between_levels(entries: Records, mean: float) -> float:
    between = 0.0
    for entry in entries:
        if entry["weight"] > 0:
            between += (entry["sum"] - mean * entry["weight"]) ** 2 / entry["weight"]
    return between


@helper
def _chance_variance(work: Workspace, sample: Sample, index: int, mean: float) -> float:
    """Σw²(g − mean)²/Σw in a node: what each random group adds to the squares between groups."""
    squares, rows = 0.0, work.rows[row_list(work.nodes[index]["depth"])]
    for shard in range(len(work.spans)):
        for row in rows[work.spans[shard, index, 0] : work.spans[shard, index, 1]]:
            deviation = (sample.g[row] - mean) * (sample.w[row] if work.dense.shape[1] > 1 else 1.0)
            squares += deviation * deviation
    return float(squares / work.nodes[index]["weight"])


@helper
def find_split(codes: Codes, work: Workspace, limits: Limits, sample: Sample, index: int) -> None:
    """Note the node's best feature, its gain, and how many of the occupied bins go left."""
    node = work.nodes[index]
    rounding = node["weight"] * limits.noise * limits.noise
    cost = cost_of_a_leaf(node["sum"], node["weight"], limits.l2)
    bar, variance, mean = limits.least_gain + cost, -1.0, node["sum"] / node["weight"]
    for feature in range(len(codes.columns)):
        entries = work.entries[work.lists[index, feature, 0] : work.lists[index, feature, 1]]
        if codes.columns[feature]["levels"] > limits.few_levels:
            if variance < 0:
                variance = _chance_variance(work, sample, index, mean)
            if not beats_chance(_between_levels(entries, mean), len(entries), variance):
                continue
        missing, present = _in_order(
            entries, codes.columns[feature]["is_category"], work.sorting, limits.noise
        )
        gain, count = _scan(missing[:0], present, node, limits, bar, rounding)
        missing_left = False
        if len(missing):
            other, other_count = _scan(missing, present, node, limits, bar, rounding)
            if other_count and (
                count == 0
                or other > to_beat(gain, rounding)
                or (gain <= to_beat(other, rounding) and other_count <= count)
            ):
                gain, count, missing_left = other, other_count, True
        if count:
            bar = to_beat(gain, rounding)
            node["gain"], node["feature"], node["cut"] = gain - cost, feature, count
            node["missing_left"], node["saw_missing"] = missing_left, len(missing)


@helper
def _scan(
    first: Records, entries: Records, node: Record, limits: Limits, bar: float, rounding: float
) -> tuple[float, int]:
    """The best prefix of `entries` to send left with `first`: its gain and size, or 0 if none beats `bar`."""
    l2, min_leaf = limits.l2, limits.min_leaf
    whole, most = node["weight"] + 2 * l2, node["rows"] - min_leaf
    mean, scaled_bar = node["sum"] / whole, bar / whole
    total, weight, rows = 0.0, l2, 0
    for entry in first:
        total, weight, rows = entry["sum"], entry["weight"] + l2, entry["rows"]
    best, count = 0.0, 0
    for i in range(len(entries)):
        entry = entries[i]
        total += entry["sum"]
        weight += entry["weight"]
        rows += entry["rows"]
        square, balance = gain_ratio(total, weight, mean, whole)
        if (
            square > scaled_bar * balance
            and balance > 0
            and min_leaf <= rows <= most
            and can_be_leaves(weight, whole, limits.min_cover + l2)
        ):
            best, count = square / balance * whole, i + 1
            scaled_bar = to_beat(best, rounding) / whole
    return best, count


@helper
def _in_order(entries: Records, is_category: bool, sorting: Sorting, noise: float) -> tuple[Records, Records]:
    """The entry for missing values, if any, and the others: numbers by value, and levels by mean."""
    gaps = 1 if entries[0]["bin"] == 0 else 0
    if not is_category:
        return entries[:gaps], entries[gaps:]
    _sort_by_mean(entries[gaps:], sorting, noise)
    return entries[:gaps], sorting.entries[: len(entries) - gaps]


@helper
def _sort_by_mean(entries: Records, sorting: Sorting, noise: float) -> None:
    """A merge sort, so equal means keep the order of their levels. numba's own takes seconds to compile."""
    size, means, order, merged = len(entries), sorting.means, sorting.order[0], sorting.order[1]
    for i in range(size):
        means[i], order[i] = entries[i]["sum"] / entries[i]["weight"], i
    width = 1
    while width < size:
        for start in range(0, size, 2 * width):
            middle, stop = min(start + width, size), min(start + 2 * width, size)
            a, b = start, middle
            for i in range(start, stop):
                if b == stop or (a < middle and means[order[a]] <= means[order[b]] + noise):
                    merged[i], a = order[a], a + 1
                else:
                    merged[i], b = order[b], b + 1
        order, merged, width = merged, order, 2 * width
    for i in range(size):
        sorting.entries[i] = entries[order[i]]


@helper
def make_split(codes: Codes, work: Workspace, index: int, first_child: int, noise: float) -> None:
    """Give a node the split that `find_split` noted, and two children."""
    node, left, right = work.nodes[index], work.nodes[first_child], work.nodes[first_child + 1]
    column, span = codes.columns[node["feature"]], work.lists[index, node["feature"]]
    missing, present = _in_order(work.entries[span[0] : span[1]], column["is_category"], work.sorting, noise)
    count = node["cut"]
    total, weight, rows = 0.0, 0.0, 0
    for part in (missing[: node["missing_left"]], present[:count]):
        for entry in part:
            total, weight, rows = total + entry["sum"], weight + entry["weight"], rows + entry["rows"]
    start_node(left, index, node["depth"] + 1, total, weight, rows)
    start_node(
        right, index, node["depth"] + 1, node["sum"] - total, node["weight"] - weight, node["rows"] - rows
    )
    node["left"], node["unseen_left"] = first_child, to_beat(weight, 0.0) >= right["weight"]
    if not node["saw_missing"]:
        node["missing_left"] = node["unseen_left"]
    if column["is_category"]:
        node["sides"] = work.counters[SIDES]
        work.counters[SIDES] += column["bins"]
        _set_sides(work.sides[node["sides"] : work.counters[SIDES]], node, present)
    elif count == len(present):
        node["threshold"], node["cut"] = math.inf, column["bins"] - 1
    else:
        low, high = codes.low[column["first_bin"] :], codes.high[column["first_bin"] :]
        _set_threshold(low, high, node, present[count - 1]["bin"], present[count]["bin"])


@helper
def start_node(node: Record, parent: int, depth: int, total: float, weight: float, rows: int) -> None:
    node["parent"], node["depth"], node["sum"], node["weight"], node["rows"] = (
        parent,
        depth,
        total,
        weight,
        rows,
    )
    node["left"], node["gain"], node["sides"] = 0, -1.0, -1


@helper
def _set_sides(sides: Bytes, node: Record, present: Records) -> None:
    for code in range(len(sides)):
        sides[code] = 0 if node["unseen_left"] else RIGHT
    sides[0] = 0 if node["missing_left"] else RIGHT
    for i in range(len(present)):
        sides[present[i]["bin"]] = SEEN if i < node["cut"] else SEEN + RIGHT


@helper
def _set_threshold(low: Floats, high: Floats, node: Record, below: int, above: int) -> None:
    """Half way between two occupied bins. Rows that were not drawn may lie in the bins between them."""
    threshold, cut = midpoint(high[below], low[above]), int(below)
    while high[cut + 1] <= threshold:
        cut += 1
    if low[cut + 1] <= threshold:
        # It would divide a bin, and rows must go the same way by code as by value.
        threshold = midpoint(high[cut], low[cut + 1])
    node["threshold"], node["cut"] = threshold, cut


@helper
def midpoint(low: Any, high: Any) -> Any:
    """Half way between two numbers, or two arrays; but the lower, where that would round up to the higher.

    Short decimals are averaged as decimals. In binary, 0.1 and 0.7 give 0.39999999999999997, which
    would send a new row with 0.4 to the right.
    """
    size = np.maximum(np.maximum(np.abs(low), np.abs(high)), 2e-9)
    scale = _POWERS[np.int64(np.maximum(13 - np.floor(np.log10(size)), 0))]
    low_digits, high_digits = np.rint(low * scale), np.rint(high * scale)
    short = (low_digits / scale == low) & (high_digits / scale == high)
    middle = short * ((low_digits / 2 + high_digits / 2) / scale) + ~short * (low / 2 + high / 2)
    between = (low <= middle) & (middle < high)
    return between * middle + ~between * low
