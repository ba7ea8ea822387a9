"""A small table of text that cannot be edited."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from gbgui.core.judging.row_sets import HELD_OUT, OUT_OF_FOLD
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink, colour, font, scaled

_LINE, _PADDING, _WIDEST = 23, 16, 150
_LEFT, _RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class TextTable(QTableWidget):
    picked = Signal(int)
    """A line, by the mouse or the keys."""

    def __init__(self, name: str, selectable: bool = True) -> None:
        super().__init__()
        self.lines: Sequence[Sequence[str]] = []
        self._widths: list[int] = []
        self.setAccessibleName(name)
        self.setFrameShape(self.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(
            self.SelectionMode.SingleSelection if selectable else self.SelectionMode.NoSelection
        )
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.setStyleSheet("QTableView { outline: none; } QTableView::item { padding: 0 3px; }")
        self.itemSelectionChanged.connect(self._announce)

    def show_lines(
        self, table: Sequence[Sequence[str]], tips: Sequence[str] = (), summed: bool = False
    ) -> None:
        """The first line is the heading. `tips` has one for each of the others."""
        heading, *self.lines = table
        self.blockSignals(True)
        self.setColumnCount(len(heading))
        self.setRowCount(len(self.lines))
        self.verticalHeader().setDefaultSectionSize(scaled(_LINE))
        for place, text in enumerate(heading):
            self.setHorizontalHeaderItem(place, _item(text, place, bold=True))
        for number, line in enumerate(self.lines):
            for place, text in enumerate(line):
                item = _item(text, place, bold=summed and line is self.lines[-1])
                item.setToolTip(tooltip(tips[number] if tips else text))
                if heading[place] in (HELD_OUT, OUT_OF_FOLD):
                    item.setForeground(colour(Ink.UNSEEN))
                self.setItem(number, place, item)
        self.blockSignals(False)
        measure = self.fontMetrics().horizontalAdvance
        self._widths = [
            min(max(round(1.06 * measure(title)), *map(measure, texts), 0) + _PADDING, scaled(_WIDEST))
            for title, *texts in zip(*table, strict=True)
        ]
        self._share_width()

    def light(self, line: int | None) -> None:
        self.blockSignals(True)
        self.clearSelection() if line is None else self.selectRow(line)
        self.blockSignals(False)

    def whole_height(self) -> int:
        return self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self._share_width()
        return super().viewportEvent(event)

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0)
        self.horizontalHeader().setStretchLastSection(spare > 0)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + spare // len(self._widths))

    def _announce(self) -> None:
        if chosen := self.selectionModel().selectedRows():
            self.picked.emit(chosen[0].row())


def _item(text: str, place: int, bold: bool) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setTextAlignment(_RIGHT if place else _LEFT)
    if bold:
        item.setFont(font(12, bold=True))
    return item
