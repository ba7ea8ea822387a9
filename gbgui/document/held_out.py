"""The rows that the user holds out by naming a column's value."""

import re

import numpy as np

from gbgui.core.arrays import Bools, Ints
from gbgui.core.errors import InputError
from gbgui.document.classes import classes_of
from gbgui.document.table import Column
from gbgui.document.values import parse_cells
from gbgui.text.bidi import isolated
from gbgui.text.phrases import listed

_HELD_OUT_LABEL = re.compile(r"test|val|hold|held|true|yes", re.IGNORECASE)


def condition_text(column: Column, value: str) -> str:
    name = isolated(column.name)
    return f"{name} = {isolated(value)}" if value else f"{name} missing"


def rows_where(column: Column, value: str, rows: Ints) -> Bools:
    """Which of `rows` have the value, read as if typed into the column. An empty one stands for a gap."""
    values = column.values[rows]
    try:
        (wanted,), _ = parse_cells(column, [value])
    except InputError:  # Such as a word, in a column of numbers.
        wanted = np.inf
    matches: Bools = np.isnan(values) if np.isnan(wanted) else values == wanted
    condition = condition_text(column, value)
    if not matches.any():
        known = listed([isolated(label) for label in classes_of(column)]) or "no values"
        raise InputError(
            f"No row in use has {condition}, so none would be held out. The column holds {known}."
        )
    if matches.all():
        raise InputError(
            f"Every row in use has {condition}, so none would be left to fit. Hold out by another column."
        )
    return matches


def usual_value(column: Column) -> str:
    """One that reads as a test set's label, or else the last, such as the latest year."""
    labels = list(classes_of(column)) or [""]
    return next(filter(_HELD_OUT_LABEL.match, labels), labels[-1])
