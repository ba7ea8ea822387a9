"""The row to predict: a table row or a blank one, with whatever has been typed over it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from gbgui.core.errors import InputError
from gbgui.document.fitting import Prepared
from gbgui.document.table import Column, Kind, Table
from gbgui.document.values import cell_text, parse_cells


class FieldError(InputError):
    def __init__(self, column: Column, text: str) -> None:
        super().__init__(text)
        self.column_id = column.id


@dataclass(frozen=True)
class NewRow:
    """`start` is the table row that it began as, and `typed` holds the changed fields by column id."""

    start: int | None = 0
    typed: Mapping[int, str] = field(default_factory=dict)

    @property
    def table_row(self) -> int | None:
        """The row of the table that this still is."""
        return None if self.typed else self.start

    def within(self, table: Table) -> "NewRow":
        """As near as a table that has lost rows or columns allows."""
        ids = {column.id for column in table.columns}
        start = None if self.start is None else min(self.start, len(table) - 1)
        return NewRow(start, {column_id: text for column_id, text in self.typed.items() if column_id in ids})

    def with_text(self, column: Column, text: str) -> "NewRow":
        typed = {**self.typed, column.id: text}
        if text == self._original(column):
            del typed[column.id]
        return replace(self, typed=typed)

    def text(self, column: Column) -> str:
        return self.typed.get(column.id, self._original(column))

    def value(self, column: Column) -> float:
        """As the trees read it: NaN for a blank, and −1 for a level that the table does not have."""
        if column.id not in self.typed:
            return math.nan if self.start is None else float(column.values[self.start])
        try:
            value = float(parse_cells(column, [self.typed[column.id]])[0][0])
        except InputError as error:
            raise FieldError(column, str(error)) from None
        return -1 if column.kind is Kind.CATEGORY and value >= len(column.levels) else value

    def exposure(self, prepared: Prepared) -> float:
        """1 when the model has none, and NaN for a blank."""
        column = prepared.exposure
        if column is None:
            return 1.0
        if (value := self.value(column)) < 0:
            raise FieldError(column, f"{column.name}, the exposure, cannot be negative. Give 1 for a rate.")
        return value

    def _original(self, column: Column) -> str:
        return "" if self.start is None else cell_text(column, self.start)
