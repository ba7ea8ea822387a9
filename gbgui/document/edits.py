"""Changes to a document. Each returns its inverse, so undo needs no copy of the table."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gbgui.core.arrays import Floats, Ints
from gbgui.core.errors import InputError
from gbgui.core.fit.recipe import LeafOverride
from gbgui.document.document import Document, Lab, Pin, Roles
from gbgui.document.settings import Settings
from gbgui.document.table import Column, Table
from gbgui.document.trained_model import OpenedModel
from gbgui.text.phrases import counted


class Edit(Protocol):
    @property
    def label(self) -> str:
        """Completes "Undo …" in a menu."""

    def apply(self, document: Document) -> tuple[Document, "Edit"]:
        """The changed document, and the edit that changes it back."""


@dataclass(frozen=True)
class Together:
    label: str
    edits: Sequence[Edit]

    def apply(self, document: Document) -> tuple[Document, Edit]:
        inverses = []
        for edit in self.edits:
            document, inverse = edit.apply(document)
            inverses.append(inverse)
        return document, Together(self.label, inverses[::-1])


@dataclass(frozen=True)
class SetSettings:
    settings: Settings
    label: str = "change settings"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, settings=self.settings), SetSettings(document.settings)


@dataclass(frozen=True)
class SetRoles:
    roles: Roles
    label: str = "change roles"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, roles=self.roles), SetRoles(document.roles)


@dataclass(frozen=True)
class SetLeafEdits:
    edits: tuple[LeafOverride, ...]
    label: str = "change leaf value"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, leaf_edits=self.edits), SetLeafEdits(document.leaf_edits)


@dataclass(frozen=True)
class SetModel:
    model: OpenedModel | None
    label: str = "change model"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, model=self.model), SetModel(document.model)


@dataclass(frozen=True)
class SetLab:
    lab: Lab
    label: str = "change lab"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, lab=self.lab), SetLab(document.lab)


@dataclass(frozen=True)
class SetPins:
    pins: tuple[Pin, ...]
    label: str = "pin run"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, pins=self.pins), SetPins(document.pins)


@dataclass(frozen=True, eq=False)
class SetLeftOut:
    row_ids: Ints
    label: str = "leave out rows"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        return replace(document, left_out=self.row_ids), SetLeftOut(document.left_out)


@dataclass(frozen=True)
class SetRowLabels:
    labels: Column | None
    label: str = "rename row"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        table = replace(document.table, row_labels=self.labels)
        return replace(document, table=table), SetRowLabels(document.table.row_labels)


@dataclass(frozen=True, eq=False)
class NewCells:
    """New values for some rows of a column, or one for them all.

    Afterwards the column has the first `kept` of its levels, and then `levels`.
    """

    values: Floats
    levels: tuple[str, ...] = ()
    kept: int = 0


@dataclass(frozen=True, eq=False)
class SetCells:
    """`cells` is keyed by column id."""

    rows: Ints
    cells: Mapping[int, NewCells]
    label: str = "edit cells"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        columns, former = [], {}
        for column in document.table.columns:
            if cells := self.cells.get(column.id):
                column, former[column.id] = _with_cells(column, self.rows, cells)
            columns.append(column)
        return _with_columns(document, columns), SetCells(self.rows, former)


@dataclass(frozen=True, eq=False)
class RenameRows:
    """`cells` are for the table's `row_labels`."""

    rows: Ints
    cells: NewCells
    label: str = "rename row"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        assert document.table.row_labels
        labels, former = _with_cells(document.table.row_labels, self.rows, self.cells)
        return SetRowLabels(labels).apply(document)[0], RenameRows(self.rows, former)


def _with_cells(column: Column, rows: Ints, cells: NewCells) -> tuple[Column, NewCells]:
    """The changed column, and the cells that change it back. Those hold only the levels that differ."""
    height, levels = len(column.values), column.levels[: cells.kept] + cells.levels
    shared = min(len(levels), len(column.levels))
    kept = shared if levels[:shared] == column.levels[:shared] else 0
    # Whole columns change hands without a copy.
    if len(rows) == height and np.array_equal(rows, np.arange(height)):
        former = column.values
        values = cells.values if len(cells.values) == height else np.full(height, cells.values[0])
    else:
        former, values = column.values[rows], column.values.copy()
        values[rows] = cells.values
    return replace(column, values=values, levels=levels), NewCells(former, column.levels[kept:], kept)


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


def _with_columns(document: Document, columns: Iterable[Column]) -> Document:
    return replace(document, table=replace(document.table, columns=tuple(columns)))


@dataclass(frozen=True)
class ReplaceColumn:
    """Puts `column` in the place of the one with its id: a new name, or a new type."""

    column: Column
    label: str = "change column"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        new, columns = self.column, document.table.columns
        if not new.name:
            raise InputError("A column needs a name. Type one.")
        if any(other.name == new.name and other.id != new.id for other in columns):
            raise InputError(f"There is already a column called {new.name}. Choose another name.")
        changed = _with_columns(document, (new if old.id == new.id else old for old in columns))
        return changed, ReplaceColumn(document.table.column(new.id))


@dataclass(frozen=True)
class InsertColumns:
    """`columns` is keyed by the places that they will have."""

    columns: Mapping[int, Column]

    @property
    def label(self) -> str:
        return f"insert {counted(len(self.columns), 'column')}"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        columns = list(document.table.columns)
        for place in sorted(self.columns):
            columns.insert(place, self.columns[place])
        return _with_columns(document, columns), DeleteColumns({new.id for new in self.columns.values()})


@dataclass(frozen=True)
class DeleteColumns:
    column_ids: Collection[int]

    @property
    def label(self) -> str:
        return f"delete {counted(len(self.column_ids), 'column')}"

    def apply(self, document: Document) -> tuple[Document, Edit]:
        columns, roles = document.table.columns, document.roles
        deleted = {place: column for place, column in enumerate(columns) if column.id in self.column_ids}
        for column_id in self.column_ids:
            roles = roles.without(column_id)
        kept = _with_columns(
            document, (column for place, column in enumerate(columns) if place not in deleted)
        )
        inverse = Together(self.label, (InsertColumns(deleted), SetRoles(document.roles)))
        return replace(kept, roles=roles), inverse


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
