"""The one dialog in which a trained model meets its table. Each answer is checked as it is given."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from gbgui.document.document import Document, Role, assign_role
from gbgui.document.model_opening import ModelRequest, Topic
from gbgui.text.labels import shortened
from gbgui.text.phrases import counted
from gbgui.ui.files.model_check import Check, check_model
from gbgui.ui.files.model_features import FeatureMatches
from gbgui.ui.files.model_form import ModelForm
from gbgui.ui.files.waiting import TaskProgress
from gbgui.ui.session.tasks import Task, Tasks
from gbgui.ui.widgets.controls import button, label, row, set_role, stacked
from gbgui.ui.widgets.theme import scaled


class ModelDialog(QDialog):
    """`install` puts the document in the window, and says whether the user let it."""

    def __init__(
        self, parent: QWidget, tasks: Tasks, request: ModelRequest, install: Callable[[Document], bool]
    ) -> None:
        super().__init__(parent)
        self._tasks, self._install = tasks, install
        self._task: Task | None = None
        self._check: Check | None = None
        self._accepting = False
        self.setWindowTitle("Trained model")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form, self.features = ModelForm(_with_usual_roles(request)), FeatureMatches()
        self._build(request)
        self.form.changed.connect(self._start_check)
        self.features.answered.connect(self.form.answer)
        self.show_features.toggled.connect(self.features.setVisible)
        self.follow.clicked.connect(self._follow_covers)
        self.trust.clicked.connect(self._trust)
        self.cancel.clicked.connect(self.reject)
        self.confirm.clicked.connect(self.accept)
        tasks.changed.connect(self._follow_check)
        self._start_check()

    def accept(self) -> None:
        """Pressed during a check, it takes effect if that finds nothing to ask."""
        self._accepting = self._task in self._tasks.running
        opening = self._check and self._check.opening
        if not self._accepting and opening and self.form.rate_is_valid and self._install(opening.document):
            super().accept()

    def done(self, result: int) -> None:
        self._tasks.drop(self)
        super().done(result)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Its buttons stay on a short screen when the features unfold."""
        below = self.frameGeometry().bottom() - self.screen().availableGeometry().bottom()
        if self.isVisible() and below > 0:
            self.move(self.x(), max(self.y() - below, self.screen().availableGeometry().top()))

    def _build(self, request: ModelRequest) -> None:
        trained = request.trained
        heading = label(shortened(request.name, 60), "heading")
        stages, rows = counted(len(trained.ensemble.stages), "stage"), len(request.document.table)
        facts = label(
            f"{trained.library} · {trained.loss.title} · {stages} · on {counted(rows, 'row')}", "muted"
        )
        self.matched, self.show_features = label(), button("Show features", "link")
        self.show_features.setCheckable(True)
        self.verdict, self._progress = label(wrap=True), TaskProgress()
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.verdict.setFixedWidth(scaled(660))
        self.verdict.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.features.setFixedHeight(scaled(170))
        self._progress.setFixedWidth(scaled(140))
        self.follow = QPushButton("Use that", autoDefault=False)
        self.trust = QPushButton("The match is right", autoDefault=False)
        self.cancel = QPushButton("Cancel", autoDefault=False)
        self.confirm = QPushButton("Apply" if request.document.model else "Open", default=True)
        set_role(self.confirm, "primary")
        self.confirm.setMinimumWidth(scaled(90))
        foot = row(self.follow, self.trust, None, self._progress, 8, self.cancel, self.confirm)
        parts = self.form, row(self.matched, self.show_features, None), self.features, self.verdict, foot
        layout = stacked(row(heading, None, facts), *parts, spacing=12, margins=(22, 18, 22, 16))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        for part in (self.features, self.follow, self.trust):
            part.hide()

    def _start_check(self) -> None:
        self._accepting = False
        for control in (self.follow, self.trust):
            control.setEnabled(False)
        self.confirm.setEnabled(self.form.rate_is_valid)
        self._task = self._tasks.start("", partial(check_model, self.form.request), self._show, key=self)
        self._follow_check()

    def _follow_check(self) -> None:
        self._progress.setVisible(self._task in self._tasks.running)
        if self._task:
            self._progress.follow(self._task)

    def _show(self, check: Check) -> None:
        self._check, question, used = check, check.question, len(check.request.trained.used)
        self.form.show_check(check)
        self.features.show_check(check)
        self.matched.setText(
            f"{used - len(check.unmatched):,} of {counted(used, 'feature')} matched to columns."
        )
        self.show_features.setVisible(used > 0)
        if check.unmatched or (question and question.features):
            self.show_features.setChecked(True)
        self.verdict.setText(check.text)
        is_calm = check.opening or (question and question.topic is Topic.TARGET)
        set_role(self.verdict, "good" if check.agrees else "muted" if is_calm else "error")
        for control, applies in (
            (self.follow, question and question.suggestion),
            (self.trust, check.can_be_trusted),
        ):
            control.setVisible(bool(applies))
            control.setEnabled(True)
        self.confirm.setEnabled(check.opening is not None and self.form.rate_is_valid)
        if self._accepting:
            self.accept()

    def _follow_covers(self) -> None:
        if self._check and (question := self._check.question) and question.suggestion:
            self.form.answer(question.suggestion)

    def _trust(self) -> None:
        self.form.answer(self.form.request.answers, trust=True)


def _with_usual_roles(request: ModelRequest) -> ModelRequest:
    """The target that the model names, if none is chosen, and no exposure that its loss cannot take."""
    document, trained = request.document, request.trained
    named = [column.id for column in document.table.columns if column.name == trained.target]
    roles = document.roles
    if named and roles.target is None:
        roles = assign_role(document, named[0], Role.TARGET).roles
    if not trained.loss.link.takes_exposure:
        roles = replace(roles, exposure=None)
    return request._replace(document=replace(document, roles=roles))
