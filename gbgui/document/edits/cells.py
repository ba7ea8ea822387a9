"""Edits to the values in cells."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.document.document import Document
from gbgui.document.edits.columns import with_columns
from gbgui.document.edits.edit import Edit


@dataclass(frozen=True, eq=False)
class NewCells:
    """New values for some rows of a column, or one for them all, and the column's levels afterwards."""

    values: Floats
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class SetCells:
    """`cells` is keyed by column id."""

    rows: Ints
    cells: Mapping[int, NewCells]
    label: str = "edit cells"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        columns, former, height = [], {}, len(document.table)
        # Whole columns change hands without a copy.
        is_whole = len(self.rows) == height and np.array_equal(self.rows, np.arange(height))
        for column in document.table.columns:
            if cells := self.cells.get(column.id):
                former[column.id] = NewCells(
                    column.values if is_whole else column.values[self.rows], column.levels
                )
                if is_whole:
                    values = cells.values if len(cells.values) == height else np.full(height, cells.values[0])
                else:
                    values = column.values.copy()
                    values[self.rows] = cells.values
                column = replace(column, values=values, levels=cells.levels)
            columns.append(column)
        return with_columns(document, columns), SetCells(self.rows, former)


@dataclass(frozen=True)
class SetCell:
    row: int
    column_id: int
    value: float
    label: str = "edit cell"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        column = document.table.column(self.column_id)
        cells = {column.id: NewCells(np.array([self.value]), column.levels)}
        changed, _ = SetCells(np.array([self.row]), cells).apply(document)
        return changed, replace(self, value=float(column.values[self.row]))
