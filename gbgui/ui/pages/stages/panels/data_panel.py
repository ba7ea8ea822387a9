"""The Data panel: the table to edit, beside the stage's numbers for each row."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QToolButton

from gbgui.text.phrases import counted
from gbgui.ui.pages.stages.panel import Panel
from gbgui.ui.session.state import State
from gbgui.ui.sheet.actions import SheetActions
from gbgui.ui.sheet.rows import RowBadge
from gbgui.ui.sheet.sheet import Sheet
from gbgui.ui.widgets.controls import button


class DataPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Data", None, state.document_changed)
        self.sheet = Sheet(state)
        self._actions = SheetActions(state, self.sheet)
        self.edit_actions = self._actions.all
        add_row = button("+ Row", "quiet", "Add a row at the end")
        add_row.setAccessibleName(self._actions.add_row.text())
        add_row.clicked.connect(self._actions.add_row.trigger)
        edit = button("Edit", "quiet", "Change the selected cells, rows or columns")
        menu = QMenu(edit)
        menu.addActions(self.edit_actions)
        edit.setMenu(menu)
        edit.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.card.add_controls(add_row, edit)
        self.card.add_bodies(self.sheet)
        self.sheet.selected.connect(self._describe)

    def redraw(self) -> None:
        """Unlike other panels it needs no fit: the table is where a refusal gets put right."""
        self.sheet.redraw()
        self._describe()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._actions.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._actions.update()

    def _describe(self) -> None:
        document, parts = self.state.document, []
        if self.sheet.sorted_by:
            parts.append(f"sorted by {self.sheet.sorted_by}")
        for mark, is_used in (
            (RowBadge.HELD_OUT, document.holds_out),
            (RowBadge.DRAWN, document.settings.subsample < 1),
        ):
            if is_used:
                parts.append(f"{mark.symbol} {mark.meaning}")
        self.card.hint.set_text(
            " · ".join([counted(len(document.table), "row"), *(parts or ["double-click to edit"])])
        )
