"""The lab's text: read as a line search, and written from a stage or from a change made by pointing."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

import numpy as np

from gbgui.core.errors import InputError
from gbgui.core.fit.boosting import Boosting
from gbgui.core.fit.run import Run
from gbgui.document.document import Lab
from gbgui.lessons.line_search import leaf_means, leaf_order
from gbgui.lessons.rounding import DIGITS
from gbgui.lessons.typed import MOST_ENTRIES, parse_fraction, parse_vector, split_entries, vector_text
from gbgui.text.phrases import counted

LAB_EXAMPLES: tuple[tuple[str, Lab], ...] = (
    ("A step beyond h", Lab("3, -1, 2", "2, 0, 1")),
    ("Two leaves, so γ* is 1", Lab("4, 0, -2, -2", "2, 2, -2, -2", leaves="1, 1, 2, 2")),
    ("A constant direction", Lab("5, -1, 3, 1", "2, 2, 2, 2")),
    ("A row that h ignores", Lab("2, -1, 3", "1, 0, 2")),
    ("Leaf values that are not the means", Lab("3, 1, -2, -2", "2, 2, -1, -1")),
    ("A constant that overshoots", Lab("4, -1, 1, 2", "3, 3, 3, 3")),
    ("A direction of signs", Lab("2, 0, -1", "1, 1, -1")),
    ("A shrunken step along r", Lab("4, -2", "2, -1", nu=0.25)),
)


class LabError(InputError):
    """`field` names the part of the lab to put right: "r", "h", "leaves" or "nu"."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class LabCase:
    r: tuple[Fraction, ...]
    h: tuple[Fraction, ...]
    nu: Fraction
    leaves: tuple[str, ...] | None


def read_lab(lab: Lab) -> LabCase:
    """The entries as exact fractions. Raises `LabError`, which names the field at fault."""
    _check_nu(lab.nu)
    field = "r"
    try:
        r = parse_vector(lab.r, "r")
        if lab.leaves:
            field = "leaves"
            leaves = tuple(split_entries(lab.leaves, "the leaf list"))
            _check_length(len(r), len(leaves), "the leaf list")
            return LabCase(
                r, tuple(Fraction(mean) for mean in leaf_means(r, leaves)), _simplest(lab.nu), leaves
            )
        field = "h"
        h = parse_vector(lab.h, "h")
        _check_length(len(r), len(h), "h")
        return LabCase(r, h, _simplest(lab.nu), None)
    except InputError as error:
        message = str(error)
        raise LabError(
            field, message.replace("the", "The", 1) if message.startswith("the ") else message
        ) from None


def read_nu(text: str) -> float:
    try:
        nu = float(parse_fraction(text))
    except InputError as error:
        raise LabError("nu", f"ν: {error}") from None
    _check_nu(nu)
    return nu


def why_not_in_lab(run: Run, m: int) -> str | None:
    if m == 0:
        return "Stage 0 has no line search. Step to a later stage."
    if not run.loss.is_quadratic or run.problem.weights is not None:
        return "The lab works with squared error and no weights. Change the settings to match."
    if run.recipe.shape.penalties and run.recipe.shape.penalties.l2:
        return "The lab has no penalty λ. Set it to 0, or choose another step."
    if run.recipe.nu > 1:
        return "The lab takes a ν of at most 1."
    if run.fitted_rows > MOST_ENTRIES:
        return f"The lab takes up to {MOST_ENTRIES} rows. Use a smaller table."
    return None


def lab_for_stage(run: Run, m: int) -> Lab:
    """Stage m's residuals, with its leaves, or with h itself where that is not their means."""
    if reason := why_not_in_lab(run, m):
        raise InputError(reason)
    vectors = run.vectors(m)
    term = vectors.term
    fitted = np.arange(len(vectors.g)) if vectors.drawn is None else np.flatnonzero(vectors.drawn)
    leaves, are_means = vectors.leaf[fitted], isinstance(run.method, Boosting) and not term.edited
    return Lab(
        r=vector_text(map(_simplest, vectors.g[fitted].tolist())),
        h=vector_text(map(_simplest, vectors.h(fitted).tolist())),
        leaves=", ".join(str(leaf + 1) for leaf in leaves.tolist()) if are_means else "",
        nu=run.recipe.nu,
    )


def _simplest(value: float) -> Fraction:
    """19/3 for the float nearest to it, and otherwise as many digits as the working can show."""
    simple = Fraction(value).limit_denominator(1000)
    return simple if abs(simple - value) <= 1e-12 * abs(value) else Fraction(f"{value:.{DIGITS[-1]}g}")


def _check_nu(nu: float) -> None:
    if not 0 < nu <= 1:
        raise LabError("nu", f"ν is {nu:g}. Give a shrinkage above 0 and at most 1.")


def _check_length(rows: int, entries: int, name: str) -> None:
    if rows != entries:
        raise InputError(
            f"r has {counted(rows, 'entry', 'entries')} and {name} has {entries}. Give both one for each row."
        )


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
