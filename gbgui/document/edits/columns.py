"""Edits to whole columns."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from gbgui.core.errors import InputError
from gbgui.document.document import Document
from gbgui.document.edits.edit import Edit, Together
from gbgui.document.edits.parts import SetRoles
from gbgui.document.table import Column
from gbgui.text.phrases import counted


def with_columns(document: Document, columns: Iterable[Column]) -> Document:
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
        changed = with_columns(document, (new if old.id == new.id else old for old in columns))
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
        return with_columns(document, columns), DeleteColumns({new.id for new in self.columns.values()})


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
        kept = with_columns(
            document, (column for place, column in enumerate(columns) if place not in deleted)
        )
        inverse = Together(self.label, (InsertColumns(deleted), SetRoles(document.roles)))
        return replace(kept, roles=roles), inverse
