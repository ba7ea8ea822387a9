"""The import dialog. It asks one thing at a time: whatever the file leaves open, and then what to predict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QPushButton, QScrollArea, QWidget

from gbgui.core.errors import InputError
from gbgui.document.document import Document, Role
from gbgui.document.leaks import Leak, leaks_heading, may_leak, without_leaks
from gbgui.document.table import Kind
from gbgui.formats.tables import Question, ReadOptions
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted
from gbgui.ui.files.importing import Import, Proposal, plan_text
from gbgui.ui.files.options_form import OptionsForm
from gbgui.ui.files.preview import Preview
from gbgui.ui.files.waiting import TaskProgress
from gbgui.ui.session.tasks import Task, Tasks
from gbgui.ui.settings.target import KEEPING_ADVICE, pronoun
from gbgui.ui.widgets.controls import Choice, Hint, button, label, menu_text, row, set_role, stacked
from gbgui.ui.widgets.theme import scaled

_MOST_ANSWERS = 4
_NOTE_LINES = 5


class ImportDialog(QDialog):
    """`install` puts the document in the window, and says whether the user let it."""

    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        job: Import,
        title: str,
        outcome: Proposal | Question,
        install: Callable[[Document], bool],
    ) -> None:
        super().__init__(parent)
        self._tasks, self._job, self._title, self._install = tasks, job, title, install
        self._first_options, self._outcome = job.options, outcome
        self._roles: dict[str, Role] = {}
        self._leaks: list[Leak] = []
        self._kept: set[tuple[str, str]] = set()
        """The names of a target, and of a feature that the user keeps though it gives that target away."""
        self._task: Task | None = None
        self.document: Document | None = None
        self.setWindowTitle(f"Open {title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._build()
        self._connect()
        self.resize(min(scaled(940), parent.width() - 40), min(scaled(600), parent.height() - 150))
        self._show(outcome)

    def accept(self) -> None:
        if self.document and self._install(self.document):
            super().accept()

    def done(self, result: int) -> None:
        self._tasks.drop(self)
        super().done(result)

    def _build(self) -> None:
        self.heading, self.facts = label(role="heading"), Hint()
        self.problem = label(wrap=True)
        self.target, self.plan = Choice("Column to predict", widest=320), label(role="muted", wrap=True)
        self.target.setStyleSheet("QComboBox { font-weight: bold; }")
        self.answers = [QPushButton(autoDefault=False) for _ in range(_MOST_ANSWERS)]
        self._leak_row = self._build_leak_row()
        self.preview, self.form = Preview(), OptionsForm()
        self.notes = label(role="muted", wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notes_area = QScrollArea(widgetResizable=True)
        self._notes_area.setFrameShape(QFrame.Shape.NoFrame)
        self._notes_area.setAccessibleName("What was dropped or converted")
        self._notes_area.setWidget(self.notes)
        self.more = button(
            "Reading options", "link", "Encoding, separator, decimal mark, header and date order"
        )
        self.more.setCheckable(True)
        self.start_again = button("Start again", "link", "Forget the choices made here")
        self._progress = TaskProgress()
        self._progress.setFixedWidth(scaled(140))
        self.cancel = QPushButton("Cancel", autoDefault=False)
        self.confirm = QPushButton("Open", default=True)
        set_role(self.confirm, "primary")
        self.confirm.setMinimumWidth(scaled(90))

        asking = row(self.target, *self.answers, self.plan, spacing=8)
        asking.setStretchFactor(self.plan, 1000)
        asking.addStretch(1)
        heading = row(self.heading, 16, self.facts)
        # Below the preview, so that its columns do not move from under a click.
        below = self._leak_row, self._notes_area, self.form
        foot = row(self.more, self.start_again, None, self._progress, 8, self.cancel, self.confirm)
        parts = heading, self.problem, asking, self.preview, *below, foot
        self.setLayout(stacked(*parts, spacing=12, margins=(22, 18, 22, 16), growing=self.preview))
        self.form.hide()
        self._progress.hide()

    def _build_leak_row(self) -> QWidget:
        self.leak_heading, self._leak_reasons = label(role="title", wrap=True), label(wrap=True)
        self.keep, holder = QPushButton(autoDefault=False), QWidget()
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(2)
        grid.addWidget(self.leak_heading, 0, 0)
        grid.addWidget(self._leak_reasons, 1, 0)
        grid.addWidget(self.keep, 0, 1, 2, 1)
        grid.setColumnStretch(0, 1)
        return holder

    def _connect(self) -> None:
        self.target.chosen.connect(self._choose_target)
        self.preview.role_chosen.connect(self._set_role)
        self.preview.kind_chosen.connect(self._set_kind)
        self.keep.clicked.connect(self._keep_leaks)
        self.form.changed.connect(self._set_option)
        self.more.toggled.connect(self.form.setVisible)
        self.start_again.clicked.connect(self._start_again)
        self.cancel.clicked.connect(self.reject)
        self.confirm.clicked.connect(self.accept)
        self._tasks.changed.connect(self._follow_reading)
        for number, answer in enumerate(self.answers):
            answer.clicked.connect(partial(self._answer, number))

    def _choose_target(self, name: str) -> None:
        self._set_role(name, Role.TARGET)
        self._reveal_target()

    def _set_role(self, name: str, role: Role) -> None:
        """Chosen roles go by name, so that they outlast a new reading."""
        shared = role in (Role.FEATURE, Role.IGNORED)
        others = {other: held for other, held in self._roles.items() if shared or held is not role}
        self._roles = others | {name: role}
        if role is Role.FEATURE:
            self._kept.add((self.target.value, name))
        self._show_roles()

    def _keep_leaks(self) -> None:
        self._kept.update((self.target.value, leak.column.name) for leak in self._leaks)
        self._show_roles()
        self.confirm.setFocus()

    def _set_kind(self, name: str, kind: Kind) -> None:
        if kind is not Kind.NUMBER and self._roles.get(name) in (Role.WEIGHT, Role.EXPOSURE):
            del self._roles[name]
        self._read(self._job.options.updated(ReadOptions(types=((name, kind),))))

    def _set_option(self, field: str, value: object) -> None:
        options = self._job.options
        if field == "sheet":
            options = self._first_options
        elif field in ("separator", "header", "encoding"):
            # The columns will have other names.
            options = replace(options, types=())
        self._read(replace(options, **{field: value}))  # type: ignore[arg-type]

    def _answer(self, number: int, checked: bool = False) -> None:
        if isinstance(self._outcome, Question):
            self._read(self._job.options.updated(self._outcome.answers[number].changes))

    def _start_again(self) -> None:
        self._roles, self._kept = {}, set()
        self._read(self._first_options)

    def _read(self, options: ReadOptions) -> None:
        self._job, self.document = replace(self._job, options=options), None
        for control in (self.confirm, self.target, self.preview, self._leak_row, *self.answers):
            control.setEnabled(False)
        self._task = self._tasks.start("", self._job.read, self._show, self._show_failure, key=self)
        self._follow_reading()

    def _follow_reading(self) -> None:
        self._progress.setVisible(self._task in self._tasks.running)
        if self._task:
            self._progress.follow(self._task)

    def _show(self, outcome: Proposal | Question) -> None:
        self._outcome = outcome
        if isinstance(outcome, Question):
            self._show_question(outcome)
            return
        reading = outcome.reading
        self._arrange("Which column do you want to predict?", outcome.objection, notes=reading.notes)
        size = f"{counted(len(reading.table), 'row')} · {counted(len(reading.table.columns), 'column')}"
        self.facts.set_text(f"{shortened(self._title, 50)} · {size}")
        self.form.show_options(self._job.options, reading.options, reading.sheets, reading.typed)
        for control in (self.target, self.plan, self._leak_row):
            control.setEnabled(True)
        self.target.show()
        self.plan.show()
        self._show_roles()
        self.target.setFocus()
        if len(reading.sheets) > 1:
            self.more.setChecked(True)
        QTimer.singleShot(0, self, self._reveal_target)

    def _show_roles(self, _result_of_check: None = None) -> None:
        if not isinstance(proposal := self._outcome, Proposal):
            return
        document = proposal.with_roles(self._roles)
        table, target = document.table, document.roles.target
        names = [(shortened(column.name, 80), column.name) for column in table.columns]
        if target is None:
            self.target.offer([("Choose…", ""), *names], "")
        else:
            self.target.offer(names, table.column(target).name)
        self._leaks = [
            leak
            for leak in proposal.leaks.get(target, ())
            if leak.column.id in document.roles.features
            and (self.target.value, leak.column.name) not in self._kept
        ]
        document = without_leaks(document, self._leaks)
        self.plan.setText(plan_text(document))
        self.preview.contents.show_document(document, [leak.column for leak in self._leaks])
        self._show_leaks(document)
        is_checked = target in proposal.leaks or not may_leak(document)
        self.document = document if is_checked else None
        self.confirm.setEnabled(is_checked)
        if not is_checked:
            self._task = self._tasks.start("", partial(proposal.check, target), self._show_roles, key=self)

    def _show_leaks(self, document: Document) -> None:
        self._leak_row.setVisible(bool(self._leaks))
        if self._leaks:
            outcome = "it is" if len(self._leaks) == 1 else "they are"
            self.leak_heading.setText(f"{leaks_heading(document, self._leaks)}, so {outcome} left out.")
            self._leak_reasons.setText(f"{'; '.join(map(str, self._leaks[:2]))}.\n{KEEPING_ADVICE}")
            self.keep.setText(f"Keep {pronoun(self._leaks)}")

    def _reveal_target(self) -> None:
        names = [column.name for column in self.preview.contents.columns]
        if self.target.value in names:
            self.preview.reveal(names.index(self.target.value))

    def _show_question(self, question: Question) -> None:
        self._arrange("This file can be read in more than one way", question.text, is_error=False)
        self.form.show_options(self._job.options, self._job.options, question.sheets, question.typed)
        self.preview.contents.show_rows(question.excerpt, question.line)
        if len(question.answers) > _MOST_ANSWERS:  # sheets, which the form lists
            self.more.setChecked(True)
        for control, answer in zip(self.answers, question.answers, strict=False):
            control.setText(menu_text(answer.label))
            control.setEnabled(True)
            control.show()
        self.answers[0].setFocus()

    def _show_failure(self, error: InputError) -> None:
        self._arrange("The file cannot be read this way", str(error))
        self.preview.contents.show_rows((), None)
        self.more.setChecked(True)

    def _arrange(
        self, heading: str, problem: str, is_error: bool = True, notes: tuple[str, ...] = ()
    ) -> None:
        """Clears the dialog for its next state."""
        self.heading.setText(heading)
        self.facts.set_text(self._title)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        set_role(self.problem, "error" if is_error else "")
        self.notes.setText("\n".join(f"•  {note}" for note in notes))
        self._notes_area.setVisible(bool(notes))
        height = self.notes.heightForWidth(self.width() - 60)
        self._notes_area.setFixedHeight(min(height, _NOTE_LINES * self.fontMetrics().lineSpacing()) + 2)
        self.start_again.setVisible(self._job.options != self._first_options)
        self.preview.setEnabled(True)
        self.confirm.setEnabled(False)
        for control in (self.target, self.plan, self._leak_row, *self.answers):
            control.hide()
