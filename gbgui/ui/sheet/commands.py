"""What can be done to the selected rows and columns."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from gbgui.core.arrays import Ints
from gbgui.document import editing
from gbgui.document.document import Role
from gbgui.document.edits import DeleteColumns, DeleteRows
from gbgui.document.table import Column, Kind
from gbgui.ui.session.edit_worker import attempt, compute
from gbgui.ui.session.state import State
from gbgui.ui.settings.target import choose_target
from gbgui.ui.sheet.name_editor import NameEditor
from gbgui.ui.sheet.rows import sorted_rows
from gbgui.ui.sheet.sheet import Sheet


class RowCommands(QObject):
    def __init__(self, state: State, sheet: Sheet, names: NameEditor) -> None:
        super().__init__(sheet)
        self._state, self._sheet, self._names = state, sheet, names

    def selected(self) -> Ints:
        """In the table's order."""
        return np.sort(self._sheet.rows.rows_at(self._sheet.active.selected_lines()))

    def add(self) -> None:
        self._insert(len(self._sheet.rows), 1)

    def add_for_typing(self, place: int) -> None:
        """A row at the end, with the cursor at this place in it."""
        self._insert(len(self._sheet.rows), 1, place)

    def insert(self) -> None:
        """As many as are selected, above the first."""
        rows = self.selected()
        self._insert(int(rows[0]), len(rows))

    def delete(self) -> None:
        self._state.apply(DeleteRows(self.selected()))

    def leave_out(self) -> None:
        """Brings them back instead when all are already out."""
        document, rows = self._state.document, self.selected()
        self._state.apply(editing.leave_out(document, rows, not document.is_left_out(rows).all()))

    def bring_all_back(self) -> None:
        document = self._state.document
        self._state.apply(
            editing.leave_out(document, np.flatnonzero(document.is_left_out(slice(None))), False)
        )

    def rename(self) -> None:
        grid, line = self._sheet.data, int(self._sheet.active.selected_lines()[0])
        grid.scrollTo(grid.sheet.index(line, max(grid.columnAt(0), 0)))
        shown = self._sheet.rows[line]
        self._names.open(grid.row_header, line, shown.name, partial(self._rename, shown.row))

    def _rename(self, row: int, name: str) -> None:
        attempt(self._state, partial(editing.rename_row, self._state.document.table, row, name))

    def _insert(self, place: int, number: int, cursor: int = 0) -> None:
        if attempt(self._state, partial(editing.insert_rows, self._state.document.table, place, number)):
            line = self._sheet.rows.line_of(place)
            self._sheet.data.select(range(line, line + 1), range(cursor, cursor + 1))
            self._sheet.setFocus()


class ColumnCommands(QObject):
    def __init__(self, state: State, sheet: Sheet, names: NameEditor) -> None:
        super().__init__(sheet)
        self._state, self._sheet, self._names = state, sheet, names

    def selected(self) -> list[Column]:
        return [self._sheet.data_model.column(place) for place in self._sheet.data.selected_places()]

    def add(self) -> None:
        self._insert(self._sheet.data_model.columnCount(), 1)

    def insert(self) -> None:
        """As many as are selected, to the left of the first."""
        places = self._sheet.data.selected_places()
        self._insert(places[0], len(places))

    def delete(self) -> None:
        self._state.apply(DeleteColumns({column.id for column in self.selected()}))

    def rename(self) -> None:
        self.rename_at(self._sheet.data.selected_places()[0])

    def rename_at(self, place: int) -> None:
        grid, column = self._sheet.data, self._sheet.data_model.column(place)
        grid.scrollTo(grid.sheet.index(max(grid.rowAt(0), 0), place))
        self._names.open(grid.column_header, place, column.name, partial(self._rename, column))

    def set_role(self, role: Role, checked: bool = True) -> None:
        document = self._state.document
        ids = [column.id for column in self.selected() if document.roles.of(column.id) is not role]
        if ids and role is Role.TARGET:
            choose_target(self._sheet, self._state, ids[-1])
        elif ids:
            attempt(self._state, partial(editing.change_role, document, ids, role))

    def set_kind(self, kind: Kind, checked: bool = True) -> None:
        document, column = self._state.document, self.selected()[0]
        if column.kind is not kind:
            change = partial(editing.change_kind, document, column, kind)
            compute(self._state, "Converting", len(column.values), lambda _: change(), self._state.apply)

    def sort(self, descending: bool, checked: bool = False) -> None:
        sheet = self._sheet
        column = sheet.active.sheet.column(sheet.active.selected_places()[0])
        stage = f" of stage {self._state.position.stage:,}" if sheet.active is sheet.stage else ""
        show = partial(sheet.sort, description=f"{column.name}{stage} {'↓' if descending else '↑'}")
        compute(self._state, "Sorting", len(column.values), lambda _: sorted_rows(column, descending), show)

    def unsort(self) -> None:
        self._sheet.sort(None)

    def _rename(self, column: Column, name: str) -> None:
        attempt(self._state, partial(editing.rename_column, column, name))

    def _insert(self, place: int, number: int) -> None:
        if attempt(self._state, partial(editing.insert_columns, self._state.document, place, number)):
            self._sheet.data.select(range(1), range(place, place + 1))
            self.rename_at(place)
