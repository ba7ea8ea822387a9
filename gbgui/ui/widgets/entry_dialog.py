"""Asks for one line of text, and stays open until it is one that can be used."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from gbgui.core.errors import InputError
from gbgui.ui.widgets.controls import DIALOG_MARGINS, label, row, set_role, stacked
from gbgui.ui.widgets.theme import scaled


class EntryDialog(QDialog):
    entered = Signal(object)
    """What `read` made of the text."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        advice: str,
        prompt: str,
        text: str,
        verb: str,
        read: Callable[[str], object],
    ) -> None:
        super().__init__(parent)
        self._read = read
        self.setWindowTitle("gbgui")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(scaled(400))
        self.entry = QLineEdit(text)
        self.entry.setAccessibleName(prompt)
        self.entry.selectAll()
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setProperty("role", "primary")
        self.buttons.accepted.connect(self._enter)
        self.buttons.rejected.connect(self.reject)
        texts = label(title, "title", wrap=True), label(advice, "muted", wrap=True)
        parts = *texts, row(label(prompt), self.entry), self.problem, self.buttons
        self.setLayout(stacked(*parts, spacing=10, margins=DIALOG_MARGINS))

    def offer_none(self, text: str) -> None:
        """Adds a button that enters None."""
        self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(self._enter_none)

    def _enter(self) -> None:
        try:
            value = self._read(self.entry.text())
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            set_role(self.entry, "error")
            self.resize(self.width(), self.heightForWidth(self.width()))
            return
        self.accept()
        self.entered.emit(value)

    def _enter_none(self) -> None:
        self.accept()
        self.entered.emit(None)
