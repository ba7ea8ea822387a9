"""The Practice page: a set of problems, the one in hand, and its solution."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gbgui.document.document import Lab
from gbgui.document.edits import SetLab
from gbgui.document.position import Position
from gbgui.ui.pages.practice.attempt import Attempt
from gbgui.ui.pages.practice.hand_in import save_answers
from gbgui.ui.pages.practice.kept import KeptAttempts, keep_place, kept_place
from gbgui.ui.pages.practice.problem_card import OPENING_SHOWS, ProblemCard
from gbgui.ui.pages.practice.set_card import SetCard
from gbgui.ui.pages.practice.worksheet import export_worksheet
from gbgui.ui.session.state import State
from gbgui.ui.typeset.controls import WorkingControls
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import row, split


class PracticePage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._kept = KeptAttempts()
        self.set_card, self.solution = SetCard(*kept_place()), WorkingView(text_size=15)
        self.problem, self.solution_card = ProblemCard(self._attempt), Card("Solution")
        self.controls = WorkingControls(self.solution)
        self.solution_card.add_controls(self.controls)
        self.solution_card.add_bodies(self.solution)
        parts = [(22, self.set_card), (40, self.problem), (38, self.solution_card)]
        self.setLayout(row(split("page", Qt.Orientation.Horizontal, parts), margins=(8, 8, 8, 0)))
        self.set_card.chosen.connect(self._show_problem)
        self.set_card.worksheet.clicked.connect(self._export)
        self.set_card.hand_in.clicked.connect(self._hand_in)
        self.problem.changed.connect(self._follow_attempt)
        self.problem.next_requested.connect(self._next)
        self.problem.opener.clicked.connect(self._open)
        self.controls.copied.connect(state.notify)
        self._show_problem()

    @property
    def _attempt(self) -> Attempt:
        return self._kept.attempt(self.set_card.problems, self.set_card.number)

    def _show_problem(self) -> None:
        number = self.set_card.number
        keep_place(self.set_card.problems, number)
        self.problem.show_attempt(self._attempt, f"{number}. {self.set_card.problems.topic_of(number).title}")

    def _follow_attempt(self) -> None:
        attempt = self._attempt
        self._kept.keep(self.set_card.problems, self.set_card.number)
        self.set_card.show_progress(self._kept.listed_in(self.set_card.problems))
        self.set_card.hand_in.setEnabled(bool(self._kept.begun(self.set_card.problems.seed)))
        self.controls.setVisible(attempt.solution_shown)
        if not attempt.solution_shown:
            self.solution.show_working(None)
            self.solution_card.show_message(
                f"The full solution appears here when you get it right, or ask for it.\n\n{OPENING_SHOWS}"
            )
        elif self.solution.working != (solution := attempt.exercise.solution):
            self.solution.show_working(solution, from_the_top=True)
            self.solution_card.show_body(self.solution)

    def _next(self) -> None:
        self.set_card.go(self.set_card.number + 1)
        self.problem.answers.fields[0].setFocus()

    def _open(self) -> None:
        opens = self._attempt.exercise.opens
        if isinstance(opens, Lab):
            self.problem.show_solution()
            self._state.apply(SetLab(opens))
            self._state.page_requested.emit("Lab")
        else:
            title = f"Practice set {self.set_card.problems.seed}, problem {self.set_card.number}"
            self._state.document_requested.emit(opens, title)
            if self._state.document.table is opens.table:
                self.problem.show_solution()
                self._state.go(Position(self._attempt.exercise.opens_at))

    def _hand_in(self) -> None:
        seed = self.set_card.problems.seed
        if done := save_answers(self, seed, self._kept.begun(seed)):
            self._state.notify(done)

    def _export(self) -> None:
        if done := export_worksheet(self, self.set_card.problems):
            self._state.notify(done)
