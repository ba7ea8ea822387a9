"""Two grids that scroll as one: the data, and the stage's numbers, which stay in view."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit, QScrollBar, QWidget

from gbgui.core.arrays import Ints
from gbgui.document.document import Document
from gbgui.ui.frame import NamedRows, Selection
from gbgui.ui.session.state import State
from gbgui.ui.sheet.data_model import DataModel
from gbgui.ui.sheet.drawing import sheet_drawing
from gbgui.ui.sheet.grid import CellGrid
from gbgui.ui.sheet.headers import HEADER_HEIGHT
from gbgui.ui.sheet.rows import SheetRows
from gbgui.ui.sheet.sizes import Widths, line_height
from gbgui.ui.sheet.stage_model import StageModel
from gbgui.ui.widgets.theme import scaled


class Sheet(QWidget):
    selected = Signal()
    """The selection changed, or what it holds."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.rows = SheetRows(state.document)
        self.sorted_by = ""
        self.data_model, self.stage_model = DataModel(self.rows, self), StageModel(self.rows, self)
        self.data = CellGrid(self.data_model, "Data", shaded=False)
        self.stage = CellGrid(self.stage_model, "This stage's numbers for each row", shaded=True)
        self.active = self.data
        self._widths = Widths(self.stage_model)
        self._data_widths: dict[int, int] = {}
        self._applied_widths: list[int] = []
        self._dragged_widths: dict[int, int] = {}
        self._shown: Document | None = None
        self._selection = Selection()
        self._is_arranging = self._is_gathering = False

        self._down = _OuterScrollBar(
            Qt.Orientation.Vertical, self.data.verticalScrollBar(), self.stage.verticalScrollBar()
        )
        self._across = _OuterScrollBar(Qt.Orientation.Horizontal, self.data.horizontalScrollBar())
        self._layout = layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        for place, widget in enumerate((self.data, self.stage, self._down)):
            layout.addWidget(widget, 0, place)
        layout.addWidget(self._across, 1, 0)
        self.setFocusProxy(self.data)
        self.stage.column_header.setSectionResizeMode(self.stage.column_header.ResizeMode.Fixed)
        self.stage.column_header.setMinimumSectionSize(1)
        self.data.column_header.sectionResized.connect(self._keep_width)
        self._down.rangeChanged.connect(self._rearrange)
        # Showing this bar resizes the grid in the middle of its own layout, which leaves the range stale.
        self._across.rangeChanged.connect(lambda: QTimer.singleShot(0, self, self.data.updateGeometries))
        for grid in (self.data, self.stage):
            grid.selectionModel().selectionChanged.connect(self._take_selection)
            grid.escaped.connect(self._deselect)
        self.stage.doubleClicked.connect(self._edit_target)
        state.loaded.connect(self._start_afresh)

    def redraw(self) -> None:
        """Repaints the data only if it can look different: a step changes just the stage's numbers."""
        state, before = self._state, self._shown
        document = self._shown = state.document
        was_lit = self.rows.selection
        self.rows.follow(document, state.frame, state.selection)
        blocks = self.active.blocks()
        if document is not before:
            self._show_document(before)
        self.stage_model.refresh(state.position)
        self._arrange()
        if state.selection.group and state.selection.group is not self._selection.group:
            self._gather(state.selection.group)
        elif blocks and before and not self.active.blocks():
            self._select_again(blocks[0][0].start, blocks[0][1].start)
        elif state.selection != self._selection:
            self._follow_selection(max(self.active.currentIndex().column(), self.active.columnAt(0), 0))
        if was_lit != state.selection or state.selection.node is not None:
            self.data.viewport().update()
            self.data.row_header.viewport().update()
        elif document is not before or document.holds_out or document.settings.subsample < 1:
            self.data.row_header.viewport().update()
        self.stage.column_header.viewport().update()
        if document is not before:
            self.selected.emit()

    def finish_typing(self) -> None:
        """Keeps a half-typed entry, which a change to the rows or columns would throw away."""
        if isinstance(focused := QApplication.focusWidget(), QLineEdit) and self.isAncestorOf(focused):
            self.setFocus()

    def sort(self, order: Ints | None, description: str = "") -> None:
        self.rows.sort(order)
        self.sorted_by = description
        self.active.selectionModel().clear()
        self._down.setValue(0)
        self.update()
        self.selected.emit()

    def show_stage(self, shown: bool) -> None:
        """Without the stage's numbers, the data has the whole width."""
        self._widths.shows_stage = shown
        self._arrange()

    def whole_drawing(
        self, width: int, height: int | None = None
    ) -> tuple[QSize, Callable[[QPainter], None]]:
        stage_widths = self.stage_model.widths(self.stage_model.digits)
        data_widths = list(self._data_widths.values())
        return sheet_drawing(self.data, self.stage, data_widths, stage_widths, width, height)

    def event(self, event: QEvent) -> bool:
        is_key = event.type() == QEvent.Type.ShortcutOverride
        if is_key and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            self.finish_typing()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._shown:
            self._widths.forget()
            self._data_widths = {}
            self._measure()

    def _start_afresh(self) -> None:
        self._shown, self._data_widths, self._dragged_widths = None, {}, {}
        self.data.reset()
        self.data.horizontalScrollBar().setValue(0)
        self.sort(None)
        QTimer.singleShot(0, self, self._focus_if_blank)

    def _focus_if_blank(self) -> None:
        if all(np.isnan(column.values).all() for column in self._state.document.table.columns):
            self._state.page_requested.emit("Stages")
            self.data.select(range(1), range(1))
            self.setFocus()

    def _show_document(self, before: Document | None) -> None:
        document = self.rows.document
        self.data_model.refresh()
        if before is None or (before.roles.target, before.settings.loss, before.settings.step) != (
            document.roles.target,
            document.settings.loss,
            document.settings.step,
        ):
            self._widths.forget()
        if before is None or (before.table, before.roles, before.exposure_in_use) != (
            document.table,
            document.roles,
            document.exposure_in_use,
        ):
            self._measure()
        self.data.row_header.measure()
        self.data.column_header.viewport().update()

    def _measure(self) -> None:
        # A column never narrows under the user's hands.
        self._data_widths = {
            column.id: max(self.data_model.width(place), self._data_widths.get(column.id, 0))
            for place, column in enumerate(self.rows.document.table.columns)
        }
        self._applied_widths = []
        self.data.row_header.measure()

    def _arrange(self) -> None:
        if self._shown is None or not self.stage_model.columnCount():
            return
        bar = self._down.sizeHint().width() if self._down.maximum() else 0
        room = self.width() - bar - self.data.row_header.width()
        data, stage = self._widths.share(room, list(self._data_widths.values()))
        across = self._across.sizeHint().height() if sum(data) + sum(stage) > room else 0
        height = line_height(self.height() - across - scaled(HEADER_HEIGHT), len(self.rows))
        for grid in (self.data, self.stage):
            if grid.row_header.defaultSectionSize() != height:
                grid.row_header.setDefaultSectionSize(height)
        if data != self._applied_widths:
            self._applied_widths, self._is_arranging = data, True
            for place, (column, width) in enumerate(zip(self.rows.document.table.columns, data, strict=True)):
                self.data.setColumnWidth(place, self._dragged_widths.get(column.id, width))
            self._is_arranging = False
        for place, width in enumerate(stage):
            self.stage.setColumnHidden(place, width == 0)
            self.stage.setColumnWidth(place, width)
        self.stage.setFixedWidth(sum(stage))
        # Now, since Windows delivers the grid's own timer before a request for layout.
        self._layout.activate()

    def _rearrange(self) -> None:
        """The range changes while Qt is laying the grid out, which is no time to resize its columns."""
        QTimer.singleShot(0, self, self._arrange)

    def _keep_width(self, place: int, _: int, width: int) -> None:
        if not self._is_arranging:
            self._dragged_widths[self.data_model.column(place).id] = width

    def _edit_target(self, index: QModelIndex) -> None:
        document = self.rows.document
        if index.column() == 0 and document.roles.target is not None:
            place = document.table.columns.index(document.table.column(document.roles.target))
            self.data.select(range(index.row(), index.row() + 1), range(place, place + 1))
            self.data.edit(self.data.currentIndex())

    def _take_selection(self) -> None:
        grid = self.data if self.sender() is self.data.selectionModel() else self.stage
        if blocks := grid.blocks():
            self.active = grid
            (self.stage if grid is self.data else self.data).selectionModel().clear()
            is_whole_column = len(blocks[-1][0]) == len(self.rows) > 1
            if not (is_whole_column or self._is_gathering) and grid.currentIndex().isValid():
                self._selection = Selection(self.rows[grid.currentIndex().row()].row)
                self._state.select(self._selection.row)
        self.selected.emit()

    def _select_again(self, line: int, place: int) -> None:
        """Qt clears its selection when rows or columns come or go."""
        if self._state.selection.row is None:
            self.active.select(range(line, line + 1), range(place, place + 1))
        else:
            self._follow_selection(place)

    def _follow_selection(self, place: int) -> None:
        self._selection = self._state.selection
        if self._selection.row is None:
            self.active.selectionModel().clear()
        else:
            line = self.rows.line_of(self._selection.row)
            self.active.select(range(line, line + 1), range(place, place + 1))

    def _gather(self, group: NamedRows) -> None:
        """Sorted to the top, they are one block, which can be copied or left out however many they are."""
        is_other = np.ones(len(self.rows), bool)
        is_other[group.rows] = False
        self._selection, self._is_gathering = self._state.selection, True
        self.sort(np.argsort(is_other, kind="stable"), group.name)
        self.data.select(range(len(group.rows)), range(self.data_model.columnCount()))
        self._is_gathering = False

    def _deselect(self) -> None:
        """Escape gives the arrow keys back to stepping."""
        self.active.selectionModel().clear()
        self._state.select()
        if focused := QApplication.focusWidget():
            focused.clearFocus()


class _OuterScrollBar(QScrollBar):
    """Stands in for the grids' own bars, so that they scroll as one and neither alone loses room to it."""

    def __init__(self, orientation: Qt.Orientation, *bars: QScrollBar) -> None:
        super().__init__(orientation)
        self._leader = bars[0]
        self._leader.rangeChanged.connect(self._follow)
        for bar in bars:
            bar.valueChanged.connect(self.setValue)
            self.valueChanged.connect(bar.setValue)
        self._follow(0, 0)

    def _follow(self, low: int, high: int) -> None:
        self.setRange(low, high)
        self.setPageStep(max(self._leader.pageStep(), 1))
        self.setVisible(high > low)
