"""The sheet's commands as actions, with their keys and their context menus."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gbgui.document.document import Role
from gbgui.document.editing import enter_texts
from gbgui.ui.session.edit_worker import attempt
from gbgui.ui.session.state import State
from gbgui.ui.sheet.clipboard import Clipboard
from gbgui.ui.sheet.commands import ColumnCommands, RowCommands
from gbgui.ui.sheet.data_model import KIND_TITLES
from gbgui.ui.sheet.name_editor import NameEditor
from gbgui.ui.sheet.sheet import Sheet
from gbgui.ui.widgets.controls import action
from gbgui.ui.widgets.keys import by_platform

_Key = QKeySequence.StandardKey


class SheetActions(QObject):
    """`all` is for a menu. The keys work only while the sheet has the focus."""

    def __init__(self, state: State, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._state, self._sheet = state, sheet
        self._needs: dict[QAction, str] = {}
        names = NameEditor(sheet)
        self._rows, columns = RowCommands(state, sheet, names), ColumnCommands(state, sheet, names)
        self._columns = columns
        self._context_menu = QMenu(sheet)
        self._cell_actions = self._for_cells(Clipboard(state, sheet))
        self._row_actions, self._column_actions = self._for_rows(self._rows), self._for_columns(columns)
        self.all = [*self._cell_actions, self._gap(), *self._row_actions, self._gap(), *self._column_actions]

        sheet.data_model.typed.connect(self._enter)
        sheet.data.row_wanted.connect(self._rows.add_for_typing)
        sheet.selected.connect(self.update)
        state.document_changed.connect(names.abandon)
        sheet.data.column_header.sectionDoubleClicked.connect(columns.rename_at)
        sheet.data.row_header.sectionDoubleClicked.connect(self._rename_row.trigger)
        for grid in (sheet.data, sheet.stage):
            for part in (grid, grid.row_header, grid.column_header):
                part.customContextMenuRequested.connect(self._show_menu)

    def update(self) -> None:
        sheet, document = self._sheet, self._sheet.rows.document
        blocks, in_data = sheet.active.blocks(), sheet.active is sheet.data
        places = sheet.active.selected_places()
        met = {
            "": True,
            "any": bool(blocks),
            "data": bool(blocks) and in_data,
            "no stage": in_data or not blocks,
            "one column": len(places) == 1,
            "one data column": len(places) == 1 and in_data,
            "sorted": bool(sheet.sorted_by),
            "left out": len(document.left_out) > 0,
        }
        for each, need in self._needs.items():
            each.setEnabled(sheet.isVisible() and met[need])
        # Every corner is a cheap stand-in for the whole selection, which the command itself examines.
        rows = sheet.rows.rows_at(np.array([lines[end] for lines, _ in blocks for end in (0, -1)], int))
        is_out = (
            len(rows) > 0
            and document.is_left_out(rows).all()
            and document.is_left_out(self._rows.selected()).all()
        )
        self._leave_out.setText("Bring rows back into the fit" if is_out else "Leave rows out of the fit")
        columns = self._columns.selected() if met["one data column"] else []
        for role, each in self._roles.items():
            each.setChecked(any(document.roles.of(column.id) is role for column in columns))
        for kind, each in self._kinds.items():
            each.setChecked(any(column.kind is kind for column in columns))

    def _for_cells(self, clipboard: Clipboard) -> list[QAction]:
        return [
            self._action("cut", "Cut", clipboard.cut, "data", _Key.Cut),
            self._action("copy", "Copy", clipboard.copy, "any", _Key.Copy),
            self._action(
                "copy_with_names", "Copy with column names", clipboard.copy_with_names, "any", "Ctrl+Shift+C"
            ),
            self._action("paste", "Paste", clipboard.paste, "no stage", _Key.Paste),
            self._action("clear", "Clear", clipboard.clear, "data", "Del", "Backspace"),
        ]

    def _for_rows(self, rows: RowCommands) -> list[QAction]:
        self.add_row = self._action("add_row", "Add a row", rows.add, "", "Ctrl+Return")
        self._leave_out = self._action("leave_out", "", rows.leave_out, "any", "Ctrl+L")
        self._rename_row = self._action("rename_row", "Rename row", rows.rename, "any")
        return [
            self.add_row,
            self._action("insert_rows", "Insert rows above", rows.insert, "any", "Ctrl+I"),
            self._action(
                "delete_rows",
                "Delete rows",
                rows.delete,
                "any",
                *by_platform("Ctrl+Del", mac="Ctrl+Backspace"),
            ),
            self._rename_row,
            self._leave_out,
            self._action("bring_back", "Bring all rows back", rows.bring_all_back, "left out"),
        ]

    def _for_columns(self, columns: ColumnCommands) -> list[QAction]:
        self._roles = {
            role: self._action(
                f"role_{role}",
                role.capitalize(),
                partial(columns.set_role, role),
                "data" if role in (Role.FEATURE, Role.IGNORED) else "one data column",
            )
            for role in Role
        }
        self._kinds = {
            kind: self._action(f"type_{kind}", title, partial(columns.set_kind, kind), "one data column")
            for kind, title in KIND_TITLES.items()
        }
        self._sorts = [
            self._action("sort_up", "Sort ascending", partial(columns.sort, False), "one column"),
            self._action("sort_down", "Sort descending", partial(columns.sort, True), "one column"),
            self._action("unsort", "Show rows in their own order", columns.unsort, "sorted"),
        ]
        stage = self._action("show_stage", "Show the stage's numbers", self._show_stage, "")
        stage.setCheckable(True)
        stage.setChecked(True)
        self._stage_shown = stage
        return [
            self._action("add_column", "Add a column", columns.add, ""),
            self._action("insert_columns", "Insert columns to the left", columns.insert, "data"),
            self._action("delete_columns", "Delete columns", columns.delete, "data"),
            self._action("rename_column", "Rename column", columns.rename, "one data column", "Shift+F2"),
            self._submenu("Column role", list(self._roles.values())),
            self._submenu("Column type", list(self._kinds.values())),
            self._gap(),
            *self._sorts,
            stage,
        ]

    def _action(
        self, name: str, text: str, slot: Callable[..., object], need: str, *keys: str | _Key
    ) -> QAction:
        made = action(self, text, self._sheet.finish_typing, *keys, name=name)
        made.triggered.connect(slot)
        made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._sheet.addAction(made)
        self._needs[made] = need
        return made

    def _submenu(self, title: str, choices: list[QAction]) -> QAction:
        menu = QMenu(title, self._sheet)
        menu.addActions(choices)
        for choice in choices:
            choice.setCheckable(True)
            # Qt ticks whatever was clicked, even if the change was refused.
            choice.triggered.connect(self.update)
        self._needs[menu.menuAction()] = "data"
        return menu.menuAction()

    def _gap(self) -> QAction:
        gap = QAction(self)
        gap.setSeparator(True)
        return gap

    def _show_stage(self) -> None:
        self._sheet.show_stage(self._stage_shown.isChecked())

    def _enter(self, row: int, place: int, text: str) -> None:
        attempt(
            self._state,
            partial(enter_texts, self._state.document, np.array([row]), [place], [[text]], "edit cell"),
        )

    def _show_menu(self, at: QPoint) -> None:
        """A right click on a heading outside the selection selects that row or column first."""
        sheet, source = self._sheet, self.sender()
        assert isinstance(source, QWidget)
        grid = sheet.data if source is sheet.data or source.parent() is sheet.data else sheet.stage
        actions = self.all
        if source is grid.column_header:
            if (place := grid.column_header.logicalIndexAt(at)) >= 0 and place not in grid.selected_places():
                grid.selectColumn(place)
            actions = self._column_actions
        elif source is grid.row_header:
            line = grid.row_header.logicalIndexAt(at)
            if line >= 0 and not any(line in lines for lines, _ in grid.blocks()):
                grid.selectRow(line)
            actions = self._row_actions
        self._context_menu.clear()
        self._context_menu.addActions([each for each in actions if each.isEnabled()])
        self._context_menu.popup((grid.viewport() if source is grid else source).mapToGlobal(at))
