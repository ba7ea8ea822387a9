"""Changes to the lab that are made by pointing, turned into its text."""

from dataclasses import replace
from fractions import Fraction
from itertools import count

from gbgui.document.document import Lab
from gbgui.lessons.lab import LabCase
from gbgui.lessons.line_search import leaf_order
from gbgui.lessons.typed import vector_text


def with_entry(case: LabCase, vector: str, row: int, value: Fraction) -> Lab:
    """`vector` is "r" or "h"."""
    if vector == "r":
        return _written(replace(case, r=(*case.r[:row], value, *case.r[row + 1 :])))
    return _written(replace(case, h=(*case.h[:row], value, *case.h[row + 1 :])))


def with_row_added(case: LabCase) -> Lab:
    leaves = case.leaves and (*case.leaves, case.leaves[-1])
    return _written(LabCase((*case.r, Fraction(1)), (*case.h, Fraction(1)), case.nu, leaves))


def with_row_removed(case: LabCase) -> Lab:
    return _written(LabCase(case.r[:-1], case.h[:-1], case.nu, case.leaves and case.leaves[:-1]))


def with_typed_h(case: LabCase) -> Lab:
    return _written(replace(case, leaves=None))


def with_leaves(case: LabCase) -> Lab:
    """Rows of equal h share a leaf. If that leaves each row alone, the two halves are the leaves."""
    levels, rows = list(dict.fromkeys(case.h)), len(case.h)
    if len(levels) < rows:
        leaves = [levels.index(value) for value in case.h]
    else:
        leaves = [2 * row // rows for row in range(rows)]
    return _written(replace(case, leaves=tuple(str(leaf + 1) for leaf in leaves)))


def with_row_in_next_leaf(case: LabCase, row: int) -> Lab:
    """After the last leaf comes a new one, unless the row is alone already."""
    assert case.leaves is not None
    names, own = leaf_order(case.leaves), case.leaves[row]
    if case.leaves.count(own) > 1:
        names.append(next(name for name in map(str, count(1)) if name not in names))
    moved = names[(names.index(own) + 1) % len(names)]
    return _written(replace(case, leaves=(*case.leaves[:row], moved, *case.leaves[row + 1 :])))


def _written(case: LabCase) -> Lab:
    return Lab(vector_text(case.r), vector_text(case.h), ", ".join(case.leaves or ()), float(case.nu))
