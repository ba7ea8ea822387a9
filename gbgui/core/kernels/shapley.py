"""Exact path-dependent Shapley values, by one walk of each tree for a block of rows.

Let each feature be known with probability t, and an unknown one send a row both ways, by cover. A feature's
Shapley value is the integral over t of what knowing it adds to the tree's mean. That is a polynomial in t,
so a few Gauss–Legendre points give it exactly. docs/mathematics.md derives the steps.
"""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gbgui.core.arrays import Bytes, Floats
from gbgui.core.kernels.workspace import RIGHT, SEEN

BLOCK = 256
"""Rows that go through a tree together. Their scratch stays in the cache."""

NODE = np.dtype(
    [
        ("left", np.int64),  # In the whole forest, or 0 in a leaf.
        ("feature", np.int64),
        ("bound", np.float64),  # The greatest number that goes left.
        ("share", np.float64),  # Of the cover, on the left.
        ("first_level", np.int64),  # In `sides`.
        ("levels", np.int64),  # −1 for a number.
        ("missing_left", np.int64),
        ("unseen_left", np.int64),
    ]
)
_STEP = np.dtype(
    [
        ("node", np.int64),
        ("children_done", np.int64),
        ("allowed", np.float64),  # The share of cover that earlier splits on its feature let through.
        ("reach", np.float64),  # The share that all earlier splits did.
    ]
)


class Forest(NamedTuple):
    """The trees of one output, end to end. `points` gives the size of the rule that each tree needs."""

    nodes: Any
    sides: Bytes
    leaf_values: Floats
    roots: Any
    points: Any
    rules: Floats
    """Size × (t, weight) × point."""


class Scratch(NamedTuple):
    """Each has an entry for every depth on the path to the node in hand, and the last axis is the row."""

    path: Any
    went: Floats
    """1 for left, −1 for right, and 0 for a row that left the path at an earlier split on this feature."""
    pull: Floats
    """What knowing the feature adds to the share that goes left."""
    reached: Floats
    """At each point t, the chance of coming this far."""
    means: Floats
    """For each child and each t, the mean value from there down."""


def new_scratch(depth: int, points: int) -> Scratch:
    rows = np.zeros((depth + 1, BLOCK))
    reached, means = np.ones((depth + 1, points, BLOCK)), np.zeros((depth + 1, 2, points, BLOCK))
    return Scratch(np.zeros(depth + 1, _STEP), rows, rows.copy(), reached, means)


def add_values(forest: Forest, columns: Floats, values: Floats, scratch: Scratch) -> float:
    """Add to `values`, which like `columns` is feature × row. Returns the sum of the trees' means."""
    nodes, path, base = forest.nodes, scratch.path, 0.0
    for start in range(0, max(columns.shape[1], 1), BLOCK):
        rows, leaf, base = min(BLOCK, columns.shape[1] - start), 0, 0.0
        for tree in range(len(forest.roots)):
            points, depth = forest.points[tree], 0
            path[0]["node"], path[0]["children_done"], path[0]["reach"] = forest.roots[tree], 0, 1.0
            while depth >= 0:
                step, pull = path[depth], scratch.pull[depth]
                node, side = nodes[step["node"]], step["children_done"]
                share = node["share"]

                if side == 0:  # Just arrived: see which way each row goes.
                    x, went = columns[node["feature"], start:], scratch.went[depth]
                    missing = 1.0 if node["missing_left"] else -1.0
                    if node["levels"] < 0:
                        bound = node["bound"]
                        for i in range(rows):
                            went[i] = 1.0 if x[i] <= bound else -1.0 if x[i] > bound else missing
                    else:
                        sides = forest.sides[node["first_level"] :][: node["levels"]]
                        levels, unseen = len(sides), 1.0 if node["unseen_left"] else -1.0
                        for i in range(rows):
                            if 0 <= x[i] < levels:
                                byte = sides[np.uint32(x[i])]
                                went[i] = 1.0 - 2.0 * (byte & RIGHT) if byte & SEEN else unseen
                            else:
                                went[i] = unseen if x[i] == x[i] else missing
                    above = depth - 1
                    while above >= 0 and nodes[path[above]["node"]]["feature"] != node["feature"]:
                        above -= 1
                    step["allowed"] = 1.0
                    if above >= 0:
                        earlier, before = path[above], scratch.went[above]
                        way = 1.0 if earlier["children_done"] == 1 else -1.0
                        its = nodes[earlier["node"]]["share"]
                        step["allowed"] = earlier["allowed"] * (its if way > 0 else 1 - its)
                        for i in range(rows):
                            went[i] = went[i] if before[i] == way else 0.0
                    for i in range(rows):
                        pull[i] = went[i] * (1 - share if went[i] > 0 else share)

                allowed = step["allowed"]
                if side < 2:  # Go down to a child.
                    step["children_done"] = side + 1
                    child, part = node["left"] + side, 1 - share if side else share
                    if nodes[child]["left"] == 0:
                        value, mean = forest.leaf_values[leaf], scratch.means[depth + 1, side, 0]
                        leaf, base = leaf + 1, base + step["reach"] * part * value
                        for i in range(rows):
                            mean[i] = value
                        continue
                    for point in range(points):
                        t = forest.rules[points, 0, point]
                        known = (1 - 2 * side) * t / (t + (1 - t) * allowed)
                        here, there = scratch.reached[depth, point], scratch.reached[depth + 1, point]
                        for i in range(rows):
                            there[i] = here[i] * (part + known * pull[i])
                    depth += 1
                    below = path[depth]
                    below["node"], below["children_done"], below["reach"] = child, 0, step["reach"] * part
                    continue

                # Both children are done: credit the feature, and hand the mean up.
                credit = values[node["feature"], start:]
                own_side = path[depth - 1]["children_done"] - 1 if depth else 0
                for point in range(points):
                    t = forest.rules[points, 0, point]
                    chance = t + (1 - t) * allowed
                    known, weight = t / chance, forest.rules[points, 1, point] * allowed / (chance * chance)
                    # A leaf's mean is the same at every point.
                    left = scratch.means[depth + 1, 0, point if nodes[node["left"]]["left"] else 0]
                    right = scratch.means[depth + 1, 1, point if nodes[node["left"] + 1]["left"] else 0]
                    here, mean = scratch.reached[depth, point], scratch.means[depth, own_side, point]
                    for i in range(rows):
                        gap = left[i] - right[i]
                        credit[i] += weight * pull[i] * here[i] * gap
                        mean[i] = right[i] + (share + known * pull[i]) * gap
                depth -= 1
    return base


Kernel = Callable[[Forest, Floats, Floats, Scratch], float]
_compiled: Kernel | None = None
_lock = threading.Lock()


def kernel(worth_compiling: bool) -> Kernel:
    """`add_values`, compiled if it is worth the wait or that was done before. Both agree to the last bit."""
    global _compiled
    if worth_compiling:
        with _lock:
            if _compiled is None:
                import numba

                from gbgui.core.kernels.caching import cached_kernel

                whole, grid = np.zeros(0, np.int64), np.zeros((1, 1))
                forest = Forest(np.zeros(0, NODE), np.zeros(0, np.uint8), grid[0], whole, whole, grid[None])
                types = tuple(map(numba.typeof, (forest, grid, grid, new_scratch(0, 1))))
                _compiled = cached_kernel(add_values, types, _nrt=False, error_model="numpy")
    return _compiled or add_values
