"""The fields in which a problem is answered, each with its mark."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from gbgui.lessons.practice.exercise import Blank
from gbgui.lessons.practice.marking import Grade, Marking
from gbgui.ui.pages.practice.attempt import Attempt
from gbgui.ui.widgets.controls import Choice, label, set_role
from gbgui.ui.widgets.theme import scaled

_MARKS = {
    Grade.RIGHT: ("right", "good"),
    Grade.WRONG: ("not yet", "error"),
    Grade.UNREADABLE: ("not a number", "error"),
}


class Answers(QWidget):
    edited = Signal(int, object)
    """A blank's place, and its text or its yes or no."""
    submitted = Signal()

    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        blanks = attempt.exercise.blanks
        self.fields = [
            self._field(place, blank, attempt.entries[place]) for place, blank in enumerate(blanks)
        ]
        self.marks = [label() for _ in blanks]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(10)
        grid.setColumnStretch(2, 1)
        for place, (blank, field) in enumerate(zip(blanks, self.fields, strict=True)):
            field.setAccessibleName(blank.label)
            field.setFixedWidth(scaled(190))
            for column, part in enumerate((label(blank.label), field, self.marks[place])):
                grid.addWidget(part, place, column)

    def show_marking(self, marking: Marking | None) -> None:
        for place, (field, shown) in enumerate(zip(self.fields, self.marks, strict=True)):
            text, role = _MARKS.get(marking.marks[place], ("", "")) if marking else ("", "")
            shown.setText(text)
            set_role(shown, role)
            set_role(field, role)
            field.setAccessibleDescription(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.submitted.emit()
        else:
            super().keyPressEvent(event)

    def _field(self, place: int, blank: Blank, entry: str | bool) -> QWidget:
        announce = partial(self.edited.emit, place)
        if isinstance(blank.answer, bool):
            choice = Choice(blank.label)
            choice.offer([("choose", ""), ("yes", True), ("no", False)], entry)
            choice.chosen.connect(announce)
            return choice
        field = QLineEdit(str(entry), placeholderText="" if place else "decimal or fraction")
        field.textEdited.connect(announce)
        return field
