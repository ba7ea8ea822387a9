"""Rows explained: a table of their Shapley values."""

from collections.abc import Sequence

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.model.ensemble import Ensemble
from gbgui.core.model.shapley import explain
from gbgui.document.classes import classes_of
from gbgui.document.fitting import Prepared
from gbgui.document.results import Entries, results_table, unused_name
from gbgui.document.table import Table


def explanation_table(prepared: Prepared, model: Ensemble, columns: Sequence[Floats], rows: int) -> Table:
    """`base`, a column for each feature, and `F`, which is their sum, for rows as `encode_rows` gives them.

    With several classes, each row has a line for each `class`. A feature with one of those three names gets
    a number after it.
    """
    outputs = len(model.f0)
    bases, values = np.empty(outputs), np.empty((len(columns), rows, outputs))
    for output in range(outputs):
        found = explain(model, columns, output, rows)
        bases[output], values[:, :, output] = found.base, found.values
    entries = [Entries("base", np.tile(bases, rows))]
    if prepared.classes:
        stored = classes_of(prepared.target)
        classes = np.tile([stored[label] for label in prepared.classes], rows)
        entries.insert(0, Entries.like(prepared.target, classes)._replace(name="class"))
    ours = {"F", *(each.name for each in entries)}
    taken = ours | {column.name for column in prepared.columns}
    for column, each in zip(prepared.columns, values, strict=True):
        name = unused_name(column.name, taken) if column.name in ours else column.name
        entries.append(Entries(name, each.ravel()))
    return results_table([*entries, Entries("F", model.scores(columns, rows).T.ravel())])
