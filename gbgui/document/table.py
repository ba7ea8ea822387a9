"""An immutable table whose versions share their unchanged columns."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gbgui.core.arrays import Floats, Ints


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


@dataclass(frozen=True)
class Spelling:
    """How a file wrote a column, so that new rows are read alike.

    `dates` is their order, `first_year` starts the century of two-digit years, `units` are the signs or
    suffixes on the numbers, and `missing` the texts and codes that were said to be gaps.
    """

    dates: str | None = None
    first_year: int | None = None
    units: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    dash_is_zero: bool = False


@dataclass(frozen=True, eq=False)
class Column:
    """NaN is missing. A category holds indices into `levels`, and a date holds days since 1970.

    `decimal` is the mark that the column's file used, if it showed one. It bears on entries such as 14.000.
    """

    id: int
    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    decimal: str | None = None
    spelling: Spelling = Spelling()

    def __post_init__(self) -> None:
        self.values.flags.writeable = False


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns keep their ids through every edit. `row_labels` holds names such as R writes."""

    columns: tuple[Column, ...]
    row_ids: Ints
    row_labels: Column | None = None

    def __len__(self) -> int:
        return len(self.row_ids)

    def column(self, column_id: int) -> Column:
        return {column.id: column for column in self.columns}[column_id]


def same_table(a: Table, b: Table) -> bool:
    """By content, since undoing an edit makes a new table."""
    return a is b or (len(a.columns) == len(b.columns) and all(map(_same_column, a.columns, b.columns)))


def _same_column(a: Column, b: Column) -> bool:
    if a is b:
        return True
    same_head = (a.name, a.kind, a.levels, len(a.values)) == (b.name, b.kind, b.levels, len(b.values))
    return same_head and bool(((a.values == b.values) | (np.isnan(a.values) & np.isnan(b.values))).all())
