"""One problem: its statement, the answer fields, and what came of checking them."""

from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gbgui.document.document import Lab
from gbgui.ui.pages.practice.answers import Answers
from gbgui.ui.pages.practice.attempt import Attempt
from gbgui.ui.pages.practice.statement import Statement
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import button, label, row, set_role
from gbgui.ui.widgets.scrolling import scrolling
from gbgui.ui.widgets.theme import scaled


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
        self.opener, self.next = button("", "link"), button("Next problem", tip="Enter, once it is right")
        self.feedback, self.hint_text = label(wrap=True), label(role="muted", wrap=True)
        self._sheet = QWidget()
        self._layout = QVBoxLayout(self._sheet)
        self._layout.setContentsMargins(22, 14, 22, 14)
        self._layout.setSpacing(scaled(16))
        self._layout.addWidget(self.statement)
        self._layout.addWidget(self.answers)
        self._layout.addLayout(row(self.check, self.ask_hint, self.ask_solution, None, self.next))
        self._layout.addWidget(self.feedback)
        self._layout.addWidget(self.hint_text)
        self._layout.addStretch(1)
        self._scroll = scrolling(self._sheet)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.add_controls(self.opener)
        self.add_bodies(self._scroll)
        self._size_text()
        self.check.clicked.connect(self._check)
        self.ask_hint.clicked.connect(self._show_hint)
        self.ask_solution.clicked.connect(self._show_solution)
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

    def _show_solution(self) -> None:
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
