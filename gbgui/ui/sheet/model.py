"""What a grid shows. Qt's item interface serves editing and screen readers; painting asks more directly."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QFontMetrics

from gbgui.document.table import Column
from gbgui.ui.sheet.rows import SheetRow, SheetRows
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink, Paint, font, scaled

Index = QModelIndex | QPersistentModelIndex
TEXT_SIZE, NOTE_SIZE, PADDING = 12, 10, 5
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
# Looking an enum member up costs more than the rest of `data`.
_TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole)
_TIP_ROLE = Qt.ItemDataRole.ToolTipRole


@dataclass(frozen=True)
class ColumnHeading:
    title: str
    tip: str
    ink: Ink = Ink.MUTED
    note: str = ""

    @property
    def width(self) -> int:
        return max(padded_width(self.title, bold=True), padded_width(self.note, size=NOTE_SIZE))


def padded_width(*texts: str, bold: bool = False, size: int = TEXT_SIZE) -> int:
    """Digits are measured as zeros, so that a number stands for every other of its length."""
    metrics = QFontMetrics(font(size, bold))
    widths = map(metrics.horizontalAdvance, {text.translate(_AS_ZEROS) for text in texts})
    return max(widths, default=0) + 2 * scaled(PADDING)


class SheetModel(QAbstractTableModel):
    """A `place` is the position of a column."""

    def __init__(self, rows: SheetRows, parent: QObject) -> None:
        super().__init__(parent)
        self.rows = rows
        self.refused_last_entry = self.filled_a_gap = False
        self._shape = 0, 0

    def heading(self, place: int) -> ColumnHeading:
        raise NotImplementedError

    def cell(self, place: int, line: SheetRow) -> tuple[str, Paint]:
        raise NotImplementedError

    def full_text(self, place: int, line: SheetRow) -> str:
        """The cell with every digit."""
        raise NotImplementedError

    def column(self, place: int) -> Column:
        """All its values, to copy or to sort by."""
        raise NotImplementedError

    def announce(self, columns: int) -> None:
        """Tell the views that anything may have changed."""
        shape = len(self.rows), columns
        if shape != self._shape:
            self.beginResetModel()
            self._shape = shape
            self.endResetModel()
        elif all(shape):
            self.dataChanged.emit(self.index(0, 0), self.index(shape[0] - 1, columns - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self._shape[1]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in _TEXT_ROLES:
            return self.cell(index.column(), self.rows[index.row()])[0]
        return tooltip(self.full_text(index.column(), self.rows[index.row()])) if role == _TIP_ROLE else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT_ROLES[0]) -> Any:
        if role not in (*_TEXT_ROLES, _TIP_ROLE):
            return None
        if orientation is Qt.Orientation.Horizontal:
            heading = self.heading(section)
            return tooltip(heading.tip) if role == _TIP_ROLE else heading.title
        line = self.rows[section]
        if role != _TIP_ROLE:
            return line.name or str(line.row + 1)
        name = line.name and f", {line.name}"
        status = f"not fitted: {line.excluded}" if line.excluded else line.mark and line.mark.meaning
        return tooltip(f"Row {line.row + 1:,}{name}" + (f" ({status})" if status else ""))
