"""Edits that add and remove rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbgui.core.arrays import Ints
from gbgui.document.document import Document
from gbgui.document.edits.edit import Edit, Together
from gbgui.document.edits.parts import SetLeftOut
from gbgui.document.table import Table
from gbgui.text.phrases import counted


@dataclass(frozen=True, eq=False)
class InsertRows:
    """`rows` are the places that the new rows will have, ascending. With no `content` they are blank."""

    rows: Ints
    content: Table | None = None

    @property
    def label(self) -> str:
        return f"insert {counted(len(self.rows), 'row')}"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        table = document.table
        content = self._blank_rows(table) if self.content is None else self.content
        is_old = np.ones(len(table) + len(self.rows), bool)
        is_old[self.rows] = False
        additions = iter(_arrays(content))

        def merged(old: NDArray[Any]) -> NDArray[Any]:
            values = np.empty(len(is_old), old.dtype)
            values[is_old] = old
            values[self.rows] = next(additions)
            return values

        return replace(document, table=_mapped(table, merged)), DeleteRows(self.rows)

    def _blank_rows(self, table: Table) -> Table:
        blank = np.full(len(self.rows), np.nan)
        row_ids = table.row_ids.max(initial=-1) + 1 + np.arange(len(self.rows))
        return replace(_mapped(table, lambda _: blank), row_ids=row_ids)


@dataclass(frozen=True, eq=False)
class DeleteRows:
    """`rows` is ascending."""

    rows: Ints

    @property
    def label(self) -> str:
        return f"delete {counted(len(self.rows), 'row')}"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        table = document.table
        stays = np.ones(len(table), bool)
        stays[self.rows] = False
        deleted = _mapped(table, lambda values: values[self.rows])
        left_out = document.left_out[~np.isin(document.left_out, deleted.row_ids, assume_unique=True)]
        inverse = Together(self.label, (InsertRows(self.rows, deleted), SetLeftOut(document.left_out)))
        return replace(
            document, table=_mapped(table, lambda values: values[stays]), left_out=left_out
        ), inverse


def _arrays(table: Table) -> list[NDArray[Any]]:
    """Every array that has an entry for each row, in the order that `_mapped` visits them."""
    labels = [table.row_labels.values] if table.row_labels else []
    return [*(column.values for column in table.columns), table.row_ids, *labels]


def _mapped(table: Table, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Table:
    columns = tuple(replace(column, values=change(column.values)) for column in table.columns)
    labels = table.row_labels
    return Table(columns, change(table.row_ids), labels and replace(labels, values=change(labels.values)))
