"""One problem: its statement, the answer fields, and what came of checking them."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLineEdit, QVBoxLayout, QWidget

from gbgui.document.document import Lab
from gbgui.lessons.practice.exercise import LETTERS, Blank, Exercise, entry_text
from gbgui.lessons.practice.marking import Grade, Marking
from gbgui.lessons.render import equation_text, note_text
from gbgui.lessons.steps import Equation, Note
from gbgui.ui.pages.practice.attempt import Attempt
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Choice, button, label, row, set_role, stacked, tooltip
from gbgui.ui.widgets.scrolling import scrolling
from gbgui.ui.widgets.symbols import SYMBOLS
from gbgui.ui.widgets.theme import scaled

OPENING_SHOWS = (
    "Opening the problem in the lab or on Stages shows its answer, so it counts as seeing the solution."
)
_MARKS = {
    Grade.RIGHT: ("right", "good"),
    Grade.WRONG: ("not yet", "error"),
    Grade.UNREADABLE: ("not a number", "error"),
}


class ProblemCard(Card):
    changed = Signal()
    """The attempt has moved on."""
    next_requested = Signal()

    def __init__(self, attempt: Attempt) -> None:
        super().__init__("Problem")
        self.attempt = attempt
        self.statement, self.answers = Statement(attempt.exercise), Answers(attempt)
        self.check = button("Check", "primary", "Check the answer (Enter)")
        self.ask_hint, self.ask_solution = button("Hint"), button("Show solution")
        self.opener, self.next = (
            button("", "link", OPENING_SHOWS),
            button("Next problem", tip="Enter, once it is right"),
        )
        self.feedback, self.hint_text = label(wrap=True), label(role="muted", wrap=True)
        self._sheet = QWidget()
        buttons = row(self.check, self.ask_hint, self.ask_solution, None, self.next)
        parts = self.statement, self.answers, buttons, self.feedback, self.hint_text
        self._layout = stacked(*parts, spacing=scaled(16), margins=(22, 14, 22, 14))
        self._layout.addStretch(1)
        self._sheet.setLayout(self._layout)
        self._scroll = scrolling(self._sheet)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.add_controls(self.opener)
        self.add_bodies(self._scroll)
        self._size_text()
        self.check.clicked.connect(self._check)
        self.ask_hint.clicked.connect(self._show_hint)
        self.ask_solution.clicked.connect(self.show_solution)
        self.next.clicked.connect(self.next_requested)

    def show_attempt(self, attempt: Attempt, title: str) -> None:
        self.attempt = attempt
        self.title.setText(title)
        statement, answers = Statement(attempt.exercise), Answers(attempt)
        for old, new in ((self.statement, statement), (self.answers, answers)):
            self._layout.replaceWidget(old, new)
            old.hide()
            old.deleteLater()
            new.show()
        self.statement, self.answers = statement, answers
        answers.edited.connect(self._edit)
        answers.submitted.connect(self._submit)
        order = (*answers.fields, self.check, self.ask_hint, self.ask_solution, self.next, self.opener)
        for first, second in pairwise(order):
            self.setTabOrder(first, second)
        self.opener.setText(
            "Open in the lab" if isinstance(attempt.exercise.opens, Lab) else "Open on the Stages page"
        )
        self._scroll.verticalScrollBar().setValue(0)
        self._update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._size_text()

    def _size_text(self) -> None:
        style = f"QLabel, QLineEdit, QComboBox {{ font-size: {scaled(15)}px; }}"
        # Setting even the same sheet again restyles every child.
        if style != self._sheet.styleSheet():
            self._sheet.setStyleSheet(style)

    def _edit(self, place: int, entry: str | bool) -> None:
        self.attempt.enter(place, entry)
        self._update()

    def _submit(self) -> None:
        """Enter moves on to an empty field, then checks, and then goes to the next problem."""
        waiting = [
            field
            for field, entry in zip(self.answers.fields, self.attempt.entries, strict=True)
            if entry == ""
        ]
        if self.attempt.marking and self.attempt.marking.right:
            self.next_requested.emit()
        elif waiting and not any(field.hasFocus() for field in waiting):
            waiting[0].setFocus()
        else:
            self._check()

    def _check(self) -> None:
        self.attempt.check()
        self._update()
        self._scroll.ensureWidgetVisible(self.feedback)

    def _show_hint(self) -> None:
        self.attempt.hint_shown = True
        self._update()

    def show_solution(self) -> None:
        self.attempt.solution_shown = True
        self._update()

    def _update(self) -> None:
        attempt, marking = self.attempt, self.attempt.marking
        right = marking is not None and marking.right
        self.answers.show_marking(marking)
        self.feedback.setText(attempt.feedback)
        self.feedback.setVisible(marking is not None)
        set_role(self.feedback, "good" if right else "")
        set_role(self.check, "" if right else "primary")
        set_role(self.next, "primary" if right else "")
        self.hint_text.setText(f"Hint: {attempt.exercise.hint}")
        self.hint_text.setVisible(attempt.hint_shown)
        self.changed.emit()


class Statement(QWidget):
    """What a problem gives and asks."""

    def __init__(self, exercise: Exercise) -> None:
        super().__init__()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(scaled(14))
        for step in exercise.given:
            if isinstance(step, Note):
                layout.addWidget(_text(note_text(step), wrap=True))
        if equations := [step for step in exercise.given if isinstance(step, Equation)]:
            layout.addLayout(row(_shaded([[_equation(each)] for each in equations]), None))
        if exercise.grid:
            layout.addLayout(row(_shaded(_cells(exercise.grid)), None))
        layout.addWidget(_text(exercise.question, "title", wrap=True))
        for option in exercise.lettered_options:
            layout.addWidget(_text(option, wrap=True))


def _text(text: str, role: str = "", wrap: bool = False) -> QLabel:
    result = label(text, role, wrap)
    result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return result


def _equation(equation: Equation) -> QLabel:
    result = _text(equation_text(equation))
    result.setToolTip(tooltip(next((SYMBOLS[sign] for sign in result.text() if sign in SYMBOLS), "")))
    return result


def _cells(grid: Sequence[Sequence[str]]) -> list[list[QLabel]]:
    rows = [
        [_text(cell, "" if line and place else "muted") for place, cell in enumerate(cells)]
        for line, cells in enumerate(grid)
    ]
    for cell in (cell for cells in rows for cell in cells[1:]):
        cell.setAlignment(Qt.AlignmentFlag.AlignRight)
    return rows


def _shaded(rows: Sequence[Sequence[QLabel]]) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "tabs")
    grid = QGridLayout(frame)
    grid.setContentsMargins(16, 11, 18, 11)
    grid.setHorizontalSpacing(scaled(22))
    grid.setVerticalSpacing(scaled(8))
    for line, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            grid.addWidget(cell, line, place)
    return frame


class Answers(QWidget):
    """The fields in which a problem is answered, each with its mark."""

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
        if isinstance(blank.answer, bool | str):
            values = (True, False) if isinstance(blank.answer, bool) else LETTERS
            choice = Choice(blank.label)
            choice.offer([("—", ""), *((entry_text(value), value) for value in values)], entry)
            choice.chosen.connect(announce)
            return choice
        form = "two places or more" if isinstance(blank.answer, float) else "decimal or fraction"
        field = QLineEdit(str(entry), placeholderText="" if place else form)
        field.textEdited.connect(announce)
        return field
