"""A table view that paints its cells in one pass, without a delegate call and seven roles for each."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractItemDelegate, QFrame, QTableView, QWidget

from gbgui.core.arrays import Ints
from gbgui.ui.sheet.headers import ColumnHeader, RowHeader, draw_text
from gbgui.ui.sheet.model import TEXT_SIZE, SheetModel, padded_width
from gbgui.ui.widgets.theme import Ink, colour, font
from gbgui.ui.widgets.whole_numbers import part_in_view

_Hint = QAbstractItemDelegate.EndEditHint
_PLAIN_GROUND = """
QHeaderView, QTableCornerButton::section { background: transparent; border: none; }
QTableCornerButton::section { border-bottom: 1px solid palette(mid); }
"""


class CellGrid(QTableView):
    """A shaded grid is read-only. It has no row names, and gives the reason where a row has no numbers."""

    escaped = Signal()
    row_wanted = Signal(int)
    """Typing ran on past the last row, and wants a new one at this place."""

    def __init__(self, sheet: SheetModel, name: str, shaded: bool) -> None:
        super().__init__()
        self.sheet, self._shaded = sheet, shaded
        # Where the last Tab landed, and the place at which its run of Tabs began.
        self._tabbed: dict[tuple[int, int], int] = {}
        self.column_header = ColumnHeader(sheet, Ink.SHADE if shaded else Ink.CARD, self)
        self.row_header = RowHeader(sheet, self)
        self.setHorizontalHeader(self.column_header)
        self.setVerticalHeader(self.row_header)
        self.setModel(sheet)
        self.column_header.ignore_selection()
        self.row_header.ignore_selection()
        self.row_header.setVisible(not shaded)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setShowGrid(False)
        self.setStyleSheet(_PLAIN_GROUND)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def blocks(self) -> list[tuple[range, range]]:
        """The lines and places of each selected rectangle."""
        selection = self.selectionModel().selection()
        return [
            (range(part.top(), part.bottom() + 1), range(part.left(), part.right() + 1))
            for part in map(selection.at, range(selection.count()))
        ]

    def selected_lines(self) -> Ints:
        selected = np.zeros(self.sheet.rowCount(), bool)
        for lines, _ in self.blocks():
            selected[lines.start : lines.stop] = True
        return np.flatnonzero(selected)

    def selected_places(self) -> list[int]:
        return sorted({place for _, places in self.blocks() for place in places})

    def select(self, lines: range, places: range) -> None:
        """Whatever lies outside the table is moved to its edge."""
        last_line, last_place = self.sheet.rowCount() - 1, self.sheet.columnCount() - 1
        first, last = (
            self.sheet.index(min(lines[end], last_line), min(places[end], last_place)) for end in (0, -1)
        )
        self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(
            QItemSelection(first, last), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def keyboardSearch(self, search: str) -> None:
        """Qt's search would read every row."""

    def sizeHintForColumn(self, place: int) -> int:
        """For a double click on the edge of a heading."""
        texts = [
            self.sheet.cell(place, self.sheet.rows[line])[0]
            for line in self._visible(self.viewport().rect())[0]
        ]
        return max(padded_width(*texts), self.sheet.heading(place).width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() is QTableView.State.EditingState
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not is_editing and not self._shaded and self.currentIndex().isValid():
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Tab moves across, and Enter down to where the Tabs began, unless the entry was refused.

        Entering a row or filling a gap runs on into a new last row. Correcting one value does not.
        """
        if self.sheet.refused_last_entry:
            super().closeEditor(editor, _Hint.NoHint)
            return
        line, place = self.currentIndex().row(), self.currentIndex().column()
        start = self._tabbed.get((line, place), place)
        is_last, is_tab = line == self.sheet.rowCount() - 1, hint is _Hint.EditNextItem
        self._tabbed = {(line, place + 1): start} if is_tab else {}
        if is_tab and is_last and place == self.sheet.columnCount() - 1:
            super().closeEditor(editor, _Hint.NoHint)
            self.row_wanted.emit(0)
            return
        super().closeEditor(editor, hint)
        if hint is _Hint.SubmitModelCache:
            if not is_last:
                self.setCurrentIndex(self.sheet.index(line + 1, start))
            elif start != place or self.sheet.filled_a_gap:
                self.row_wanted.emit(start)

    def paintEvent(self, event: QPaintEvent) -> None:
        lines, places = self._visible(event.rect())
        bands = {line: self._band(line) for line in lines}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour(Ink.CARD))
            for line, band in bands.items():
                self.paint_ground(painter, line, band)
            self._paint_selection(painter, lines)
            view = self.viewport().rect()
            boxes = {place: part_in_view(self._stripe(place), view) for place in places}
            self.paint_cells(
                painter,
                {line: band for line, band in bands.items() if not part_in_view(band, view).isEmpty()},
                {place: (box.x(), box.width()) for place, box in boxes.items()},
            )

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Qt moves the old pixels, but what fits at the edges has changed."""
        super().scrollContentsBy(dx, dy)
        for view in (self, self.column_header, self.row_header):
            view.viewport().update()

    def _visible(self, area: QRect) -> tuple[range, range]:
        def between(first: int, last: int, count: int) -> range:
            return range(0) if first < 0 else range(first, count if last < 0 else last + 1)

        return (
            between(self.rowAt(area.top()), self.rowAt(area.bottom()), self.sheet.rowCount()),
            between(self.columnAt(area.left()), self.columnAt(area.right()), self.sheet.columnCount()),
        )

    def _band(self, line: int) -> QRect:
        return QRect(0, self.rowViewportPosition(line), self.viewport().width(), self.rowHeight(line))

    def _stripe(self, place: int) -> QRect:
        return QRect(self.columnViewportPosition(place), 0, self.columnWidth(place), self.viewport().height())

    def paint_ground(self, painter: QPainter, number: int, band: QRect) -> None:
        rows = self.sheet.rows
        line = rows[number]
        if line.row == rows.selection.row:
            painter.fillRect(band, colour(Ink.SELECTED))
        elif self._shaded:
            painter.fillRect(band, colour(Ink.SHADE))
        if line.lit_leaf is not None:
            painter.fillRect(band, colour(line.lit_leaf, 0.14))
        painter.fillRect(band.x(), band.bottom(), band.width(), 1, colour(Ink.GRID))
        if self._shaded and line.excluded:
            painter.setFont(font(TEXT_SIZE))
            painter.setPen(colour(Ink.MUTED, 0.8))
            painter.drawText(band, Qt.AlignmentFlag.AlignCenter, line.excluded)

    def _paint_selection(self, painter: QPainter, visible: range) -> None:
        for lines, places in self.blocks():
            top, bottom = max(lines.start, visible.start), min(lines.stop, visible.stop) - 1
            if top <= bottom and len(lines) * len(places) > 1:
                first, last = self.sheet.index(top, places[0]), self.sheet.index(bottom, places[-1])
                painter.fillRect(
                    self.visualRect(first).united(self.visualRect(last)), colour(Ink.ACCENT, 0.13)
                )
        if self.hasFocus() and self.currentIndex().isValid():
            painter.setPen(QPen(colour(Ink.ACCENT), 1))
            painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -1, -1))

    def paint_cells(
        self, painter: QPainter, lines: dict[int, QRect], columns: dict[int, tuple[int, int]]
    ) -> None:
        """`lines` gives each line's band, and `columns` each place's left edge and width."""
        bands = [(self.sheet.rows[line], band) for line, band in lines.items()]
        pen = None
        for place, (left, width) in columns.items():
            if not width:
                continue
            for line, band in bands:
                text, paint = self.sheet.cell(place, line)
                if paint != pen:
                    pen = paint
                    painter.setPen(colour(paint))
                    painter.setFont(font(TEXT_SIZE, bold=isinstance(paint, int)))
                draw_text(painter, QRect(left, band.y(), width, band.height()), text, squeeze=self._shaded)
