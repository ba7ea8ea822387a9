"""Small documents for tests, and a plain form in which to compare them."""

from dataclasses import replace

import numpy as np

from gbgui.document.document import Role, assign_role, new_document
from gbgui.document.table import Table
from gbgui.document.values import cell_text, column_from_text


def table_of(**columns):
    """None is a gap."""
    made = tuple(
        column_from_text(id, name, ["" if entry is None else str(entry) for entry in entries])
        for id, (name, entries) in enumerate(columns.items())
    )
    return Table(made, np.arange(len(made[0].values)))


def document_of(settings=None, **columns):
    """The column called y is the target, w the weight and e the exposure."""
    document = new_document(table_of(**columns))
    for name, role in (("y", Role.TARGET), ("w", Role.WEIGHT), ("e", Role.EXPOSURE)):
        if name in columns:
            document = assign_role(document, list(columns).index(name), role)
    return replace(document, settings=replace(document.settings, **(settings or {})))


def texts(column):
    return [cell_text(column, row) for row in range(len(column.values))]


def cells(document):
    return {column.name: texts(column) for column in document.table.columns}


def snapshot(document):
    table = document.table
    return (
        [(column.id, column.name, column.kind, column.levels, texts(column)) for column in table.columns],
        table.row_ids.tolist(),
        table.row_labels and texts(table.row_labels),
        document.left_out.tolist(),
        document.roles,
        document.settings,
        document.leaf_edits,
        document.lab,
        [(pin.settings, pin.roles, pin.training.tobytes(), pin.unseen.tobytes()) for pin in document.pins],
    )
