"""Asks for a leaf's new value."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QVBoxLayout, QWidget

from gbgui.core.errors import InputError
from gbgui.document.digits import show_number
from gbgui.document.values import parse_number
from gbgui.ui.widgets import label, row, set_role


class LeafDialog(QDialog):
    entered = Signal(object)
    """The new h, or None to go back to the leaf's mean."""

    def __init__(self, parent: QWidget, name: str, rule: str, h: float, mean: float, edited: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Change {name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(380)
        self._shown = f"{h:.10g}"
        self.entry = QLineEdit(self._shown)
        self.entry.setAccessibleName(f"The value h of {name}")
        self.entry.selectAll()
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Change", QDialogButtonBox.ButtonRole.AcceptRole).setProperty("role", "primary")
        buttons.accepted.connect(self._enter)
        buttons.rejected.connect(self.reject)
        if edited:
            buttons.addButton("Use the mean", QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(
                self._restore
            )
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(label(f"{name}: {rule}", "title", wrap=True))
        advice = (
            f"The leaf's mean is {show_number(mean)}. Give it another value, and watch γ* make up for it."
        )
        layout.addWidget(label(advice, "muted", wrap=True))
        layout.addLayout(row(label("h ="), self.entry))
        layout.addWidget(self.problem)
        layout.addWidget(buttons)

    def _enter(self) -> None:
        try:
            h = parse_number(self.entry.text())
            if math.isnan(h):
                raise InputError("Type a number.")
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            set_role(self.entry, "error")
            return
        if self.entry.text() != self._shown:
            self.entered.emit(h)
        self.accept()

    def _restore(self) -> None:
        self.entered.emit(None)
        self.accept()
