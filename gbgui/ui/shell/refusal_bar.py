"""A strip that appears while the loss refuses some rows, and offers to leave them out."""

from PySide6.QtWidgets import QFrame

from gbgui.document.editing import leave_out
from gbgui.text.phrases import counted
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import button, label, row


class RefusalBar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.cause = label()
        self.leave_out = button("", "primary", "They stay in the table, and Undo brings them back")
        self.setLayout(row(None, self.cause, self.leave_out, None, spacing=12, margins=(12, 8, 12, 2)))
        self.cause.setMinimumWidth(1)
        self.hide()
        self.leave_out.clicked.connect(self._accept)
        state.frame_changed.connect(self._follow)
        state.run_changed.connect(self._follow)

    def _follow(self) -> None:
        refused = self._state.fitter.refused_rows
        if refused:
            self.cause.setText(refused.brief)
            self.leave_out.setText(f"Leave out {counted(len(refused.rows), 'row')}")
        self.setVisible(refused is not None)

    def _accept(self) -> None:
        if refused := self._state.fitter.refused_rows:
            self._state.apply(leave_out(self._state.document, refused.rows, True))
