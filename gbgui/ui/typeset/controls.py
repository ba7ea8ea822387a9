"""The controls that go with a view of working: its digits, and copying it."""

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QWidget

from gbgui.lessons.render import as_latex
from gbgui.lessons.rounding import DEFAULT_DIGITS, DIGITS
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.controls import Choice, button, row, tooltip

_DIGITS_KEY = "working/digits"


def chosen_digits() -> int:
    """The user's choice holds for every working, and from one launch to the next."""
    saved = str(QSettings().value(_DIGITS_KEY))
    return next((digits for digits in DIGITS if str(digits) == saved), DEFAULT_DIGITS)


class WorkingControls(QWidget):
    copied = Signal(str)
    """A sentence for the status bar."""

    def __init__(self, view: WorkingView) -> None:
        super().__init__()
        self._view = view
        self.digits = Choice("Digits shown", "quiet")
        self.digits.setToolTip(
            tooltip("Significant digits. A number gets more where a calculator would need them.")
        )
        self.digits.chosen.connect(self._choose_digits)
        self.copy_text = button("Copy as text", "quiet", "Copy this working, with its derivations")
        self.copy_latex = button("LaTeX", "quiet", "Copy this working as LaTeX, for use with amsmath")
        self.copy_latex.setAccessibleName("Copy as LaTeX")
        self.copy_text.clicked.connect(self._copy_text)
        self.copy_latex.clicked.connect(self._copy_latex)
        self.setLayout(row(self.digits, self.copy_text, self.copy_latex, spacing=0))
        self._show_digits()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_digits()

    def _choose_digits(self, digits: int) -> None:
        QSettings().setValue(_DIGITS_KEY, digits)
        self._show_digits()

    def _show_digits(self) -> None:
        self.digits.offer([(f"{digits} digits", digits) for digits in DIGITS], chosen_digits())
        self._view.set_digits(self.digits.value)

    def _copy_text(self) -> None:
        self._copy(self._view.text(), "text")

    def _copy_latex(self) -> None:
        working = self._view.working
        self._copy(as_latex(working, self._view.digits) if working else "", "LaTeX")

    def _copy(self, text: str, form: str) -> None:
        if text:
            QGuiApplication.clipboard().setText(text)
            self.copied.emit(f"Copied the working as {form}.")
