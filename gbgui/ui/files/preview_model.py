"""What the import dialog previews: columns under their types and roles, or the raw rows around a question."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import (
    QWidget,
)

from gbgui.document.document import Document, Role
from gbgui.document.table import Column, Kind
from gbgui.document.usable import why_not_a_feature
from gbgui.document.values import cell_text
from gbgui.formats.tables.options import Row
from gbgui.text.labels import shortened
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink, colour

PREVIEW_ROWS = 200
LEAK_USE = "ignored: leak"
_Data, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class PreviewHeading:
    """`role` is None over raw rows."""

    name: str
    kind: str = ""
    use: str = ""
    role: Role | None = None

    @property
    def ink(self) -> Ink:
        return (
            Ink.ACCENT if self.role is Role.TARGET else Ink.MUTED if self.role is Role.IGNORED else Ink.TEXT
        )

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return (_Align.AlignRight if self.kind == Kind.NUMBER else _Align.AlignLeft) | _Align.AlignVCenter


class PreviewModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headings: list[PreviewHeading] = []
        self.columns: Sequence[Column] = ()
        self._raw: Sequence[Row] = ()
        self._row_names: list[str] = []
        self._lit_row: int | None = None

    def show_document(self, document: Document, leaking: Collection[Column] = ()) -> None:
        table = document.table
        headings = [
            _heading(column, document.roles.of(column.id), column in leaking) for column in table.columns
        ]
        if table.columns is self.columns:
            # A reset would lose the scroll position and the keyboard's place.
            self.headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, len(headings) - 1))
            return
        self.beginResetModel()
        self.headings, self.columns, self._raw, self._lit_row = headings, table.columns, (), None
        labels, rows = table.row_labels, range(min(len(table), PREVIEW_ROWS))
        self._row_names = [shortened(cell_text(labels, row), 24) if labels else str(row + 1) for row in rows]
        self.endResetModel()

    def show_rows(self, rows: Sequence[Row], lit_line: int | None) -> None:
        self.beginResetModel()
        self.headings = [PreviewHeading("")] * max((len(row.cells) for row in rows), default=0)
        self.columns, self._raw, self._row_names = (), rows, [str(row.line) for row in rows]
        self._lit_row = next((at for at, row in enumerate(rows) if row.line == lit_line), None)
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        if self.columns:
            return shortened(cell_text(self.columns[column], row), 200)
        cells = self._raw[row].cells
        return shortened(cells[column], 200) if column < len(cells) else ""

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._row_names)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        heading = self.headings[index.column()]
        if role == _Data.DisplayRole:
            return self.text(index.row(), index.column())
        if role == _Data.TextAlignmentRole:
            return heading.alignment
        if role == _Data.ForegroundRole:
            return colour(Ink.MUTED if heading.role is Role.IGNORED else Ink.TEXT)
        if role == _Data.BackgroundRole and (heading.role is Role.TARGET or index.row() == self._lit_row):
            return colour(Ink.SELECTED)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            if role == _Data.TextAlignmentRole:
                return _Align.AlignRight | _Align.AlignVCenter
            return self._row_names[section] if role == _Data.DisplayRole else None
        if section >= len(self.headings) or role not in (_Data.AccessibleTextRole, _Data.ToolTipRole):
            return None
        heading = self.headings[section]
        text = f"{heading.name}\n{heading.kind}, {heading.use}"
        return tooltip(text) if role == _Data.ToolTipRole else text


def _heading(column: Column, role: Role, leaks: bool) -> PreviewHeading:
    if leaks:
        return PreviewHeading(column.name, column.kind, LEAK_USE, role)
    reason = why_not_a_feature(column) if role is Role.IGNORED else None
    return PreviewHeading(column.name, column.kind, f"ignored: {reason}" if reason else role, role)
