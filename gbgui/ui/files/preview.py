"""The import dialog's table: columns with their types and roles, or the raw rows around a question."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QStyleOptionViewItem, QTableView, QWidget

from gbgui.document.document import Document, Role
from gbgui.document.table import Column, Kind
from gbgui.document.usable import why_not_a_feature
from gbgui.document.values import cell_text
from gbgui.formats.tables.options import Row
from gbgui.text.labels import shortened
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink, colour, font, scaled
from gbgui.ui.widgets.whole_numbers import WholeNumbers, part_in_view

PREVIEW_ROWS = 200
_LEAK_USE = "ignored: leak"
_Data, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
Index = QModelIndex | QPersistentModelIndex
_PADDING = 9
_MORE = " ▾"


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
        self.columns, self._raw, self._row_names = (), rows, [str(row.line or "") for row in rows]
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
        return PreviewHeading(column.name, column.kind, _LEAK_USE, role)
    reason = why_not_a_feature(column) if role is Role.IGNORED else None
    return PreviewHeading(column.name, column.kind, f"ignored: {reason}" if reason else role, role)


class _Header(QHeaderView):
    """A column's name, and below it its type and role, which open a menu."""

    menu_requested = Signal(int)

    def __init__(self, model: PreviewModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._model = model
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, scaled(62))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        section = self.logicalIndexAt(at)
        resizing = self.cursor().shape() is Qt.CursorShape.SplitHCursor
        if (
            section >= 0
            and not resizing
            and (at.y() > scaled(24) or event.button() is Qt.MouseButton.RightButton)
        ):
            self.menu_requested.emit(section)
        else:
            super().mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        heading = self._model.headings[section]
        painter.fillRect(rect, colour(Ink.SELECTED if heading.role is Role.TARGET else Ink.CARD))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), colour(Ink.BORDER))
        if part_in_view(_inner(rect), self.viewport().rect()).isEmpty():
            # A name above cells left blank would make them look like gaps.
            return
        detail_ink = Ink.ACCENT if heading.role is Role.TARGET else Ink.MUTED
        for text, face, ink, top in (
            (heading.name, font(bold=True), heading.ink, 6),
            (heading.kind + _MORE, font(11), detail_ink, 24),
            (heading.use + _MORE, font(11), detail_ink, 39),
        ):
            box = QRect(rect.left() + _PADDING, scaled(top), rect.width() - 2 * _PADDING, scaled(18))
            painter.setFont(face)
            painter.setPen(colour(ink))
            text = QFontMetrics(face).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, heading.alignment, text)


class Preview(QTableView):
    """A click or Space makes a column the target. Its lower heading offers the rest."""

    role_chosen = Signal(str, object)
    kind_chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.contents = PreviewModel(self)
        self._header = _Header(self.contents, self)
        self.setHorizontalHeader(self._header)
        self.setModel(self.contents)
        self.setAccessibleName("Preview")
        self.setAccessibleDescription("Space predicts a column. Menu sets its type and role.")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(scaled(26))
        card, border = colour(Ink.CARD).name(), colour(Ink.BORDER).name()
        self.setStyleSheet(
            f"QTableView {{ border: 1px solid {border}; border-radius: 7px; padding: 3px;"
            f" background: {card}; }}"
            f"QHeaderView, QTableCornerButton::section {{ background: {card}; border: none; }}"
            "QHeaderView::section { border: none; }"
        )
        self.setItemDelegate(_Padded(self))
        self.contents.modelReset.connect(self._size_columns)
        self.clicked.connect(lambda index: self._choose_target(index.column()))
        self._header.sectionClicked.connect(self._choose_target)
        self._header.menu_requested.connect(self._offer)
        self.customContextMenuRequested.connect(self._offer_here)

    def reveal(self, column: int) -> None:
        self.setCurrentIndex(self.contents.index(max(self.rowAt(0), 0), column))
        self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._choose_target(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def _size_columns(self) -> None:
        model, rows = self.contents, range(min(self.contents.rowCount(), 20))
        plain, bold, small = (QFontMetrics(face) for face in (font(), font(bold=True), font(11)))
        self._header.setVisible(bool(model.columns))
        for at, heading in enumerate(model.headings):
            widths = [plain.horizontalAdvance(model.text(row, at)) for row in rows]
            widths += [bold.horizontalAdvance(heading.name)]
            if heading.role:
                # Room for any role, so that choosing one does not shift the columns.
                widths += [small.horizontalAdvance(text + _MORE) for text in (heading.use, _LEAK_USE, *Role)]
            self.setColumnWidth(at, min(max(widths), scaled(200)) + 2 * _PADDING + 6)

    def _choose_target(self, position: int) -> None:
        if self.contents.columns and position >= 0:
            self.role_chosen.emit(self.contents.columns[position].name, Role.TARGET)

    def _offer_here(self, at: QPoint) -> None:
        self._offer(self.currentIndex().column())

    def _offer(self, position: int) -> None:
        if not self.contents.columns or position < 0:
            return
        column, menu = self.contents.columns[position], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for verb, choices, current, signal in (
            ("Use as", Role, self.contents.headings[position].role, self.role_chosen),
            ("Read as", Kind, column.kind, self.kind_chosen),
        ):
            for choice in choices:
                text = "Ignore" if choice is Role.IGNORED else f"{verb} {choice}"
                entry = menu.addAction(text, partial(signal.emit, column.name, choice))
                entry.setCheckable(True)
                entry.setChecked(choice is current)
                entry.setEnabled(column.kind is Kind.NUMBER or choice not in (Role.WEIGHT, Role.EXPOSURE))
            menu.addSeparator()
        corner = QPoint(max(self._header.sectionViewportPosition(position), 0), self._header.height())
        menu.popup(self._header.mapToGlobal(corner))


class _Padded(WholeNumbers):
    """A style sheet's padding would discard the model's background."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if background := index.data(Qt.ItemDataRole.BackgroundRole):
            painter.fillRect(option.rect, background)
        inner = QStyleOptionViewItem(option)
        inner.rect = _inner(option.rect)
        super().paint(painter, inner, index)


def _inner(cell: QRect) -> QRect:
    return cell.adjusted(_PADDING - 3, 0, 3 - _PADDING, 0)
