"""An immutable table whose versions share their unchanged columns."""

from dataclasses import dataclass
from enum import StrEnum

from gbgui.core.arrays import Floats, Ints


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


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
