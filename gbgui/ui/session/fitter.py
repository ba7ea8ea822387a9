"""Keeps a run up with the document, off the GUI thread."""

import time
from functools import partial

from PySide6.QtCore import QObject, Signal

from gbgui.core.errors import InputError
from gbgui.core.fit.binning import BinCache
from gbgui.core.fit.curves import prepare_curves
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import Stage
from gbgui.core.fit.validation import Folds, constant_loss, cross_validate
from gbgui.document.document import Document, same_fit
from gbgui.document.fitting import RefusedRows, new_run, prepare
from gbgui.document.rules import sorted_values
from gbgui.ui.charts.feature_scale import scattered
from gbgui.ui.frame import Fit
from gbgui.ui.plot.images import prepare_clouds
from gbgui.ui.plot.marks import MOST_MARKS
from gbgui.ui.session.tasks import Task, Tasks

# A quick run arrives whole. A slow one shows itself early, then seldom, to leave the worker the GIL.
_FIRST_BATCH_SECONDS, _BATCH_SECONDS = 0.04, 0.25
# Cross-validation waits until the user's hand has paused.
_VALIDATION_DELAY_SECONDS = 0.3
_VALIDATION = "validation"
_CANCELLED = "Fitting was cancelled. Press Step to start it again."


class Fitter(QObject):
    """`fit` is for the latest document. It is None until that has started to arrive, or if it was refused."""

    advanced = Signal()
    validated = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks)
        self.fit: Fit | None = None
        self.refusal = ""
        self.refused_rows: RefusedRows | None = None
        self.growing = self.validation_cancelled = False
        self._until = 0
        self._tasks = tasks
        self._cache = BinCache()

    @property
    def cancelled(self) -> bool:
        return self.refusal == _CANCELLED

    def request(self, document: Document, until: int, needed: int) -> None:
        """Fit `until` stages, reporting as soon as there are `needed`. The same fit resumes where it was."""
        if self.fit and not same_fit(self.fit.document, document):
            self.fit = None
        self.refusal, self.growing = "", True
        self.refused_rows, self.validation_cancelled, self._until = None, False, until
        self._tasks.drop(_VALIDATION)
        work = partial(self._grow, document, self.fit, until, needed)
        self._tasks.start("Fitting", work, self._finish, self._refuse, key="fit", on_cancel=self._stop)

    def validate(self) -> None:
        """Cross-validate, unless rows are held out, or that is done, under way, impossible or cancelled."""
        fit, is_running = self.fit, any(task.key == _VALIDATION for task in self._tasks.running)
        if fit is None or self.growing or is_running or self.validation_cancelled or fit.why_no_folds:
            return
        stages = min(self._until, len(fit.run.stages))
        if fit.run.held_out is None and (fit.folds is None or fit.folds.stages < stages):
            work, take = partial(_validate, fit.run, stages), self._take_folds
            self._tasks.start("", work, take, take, key=_VALIDATION, on_cancel=self._stop_validating)

    def validate_again(self) -> None:
        self.validation_cancelled = False
        self.validate()
        self.validated.emit()

    def _grow(self, document: Document, fit: Fit | None, until: int, needed: int, task: Task) -> Fit:
        due = time.monotonic() + _FIRST_BATCH_SECONDS
        if fit is None:
            prepared = prepare(document)
            task.report()
            run = new_run(prepared, self._cache)
            fit = Fit(document, prepared, run)
            if run.held_out is not None:
                constant_loss(run.training)
        large = len(fit.prepared.problem.rows) > MOST_MARKS
        if large:
            _load_drawing_aids(fit.run)
        for stage in fit.run.grow(until):
            task.report(stage.number / until)
            if large:
                _sort_split_columns(fit, stage)
            if time.monotonic() > due:
                task.send(self._advance, fit)
                due = time.monotonic() + (_BATCH_SECONDS if stage.number >= needed else _FIRST_BATCH_SECONDS)
        return fit

    def _advance(self, fit: Fit) -> None:
        self.fit = fit
        self.advanced.emit()

    def _finish(self, fit: Fit) -> None:
        self.growing = False
        self._advance(fit)
        if fit.validated:
            self.validate()

    def _take_folds(self, outcome: Folds | InputError) -> None:
        """A fold can be unfittable, such as one with no claims, when the whole table is not."""
        if self.fit and isinstance(outcome, Folds):
            self.fit.folds = outcome
        elif self.fit:
            self.fit.why_no_folds = str(outcome)
        self.validated.emit()

    def _stop_validating(self) -> None:
        self.validation_cancelled = True
        self.validated.emit()

    def _refuse(self, error: InputError) -> None:
        self.fit, self.refusal, self.growing = None, str(error), False
        self.refused_rows = error if isinstance(error, RefusedRows) else None
        self.advanced.emit()

    def _stop(self) -> None:
        self.growing = False
        if self.fit is None:
            self.refusal = _CANCELLED
        self.advanced.emit()


def _load_drawing_aids(run: Run) -> None:
    prepare_clouds()
    prepare_curves(run.training)
    scattered(len(run.problem.rows))


def _sort_split_columns(fit: Fit, stage: Stage) -> None:
    """Writing this stage's thresholds would otherwise leave that to the GUI thread."""
    # From the arrays, since building every tree's nodes would take longer than growing it.
    for tree in (term.tree for term in stage.terms):
        for feature in set(tree.feature[(tree.left > 0) & (tree.first_side < 0)].tolist()):
            sorted_values(fit.prepared.columns[feature])


def _validate(run: Run, stages: int, task: Task) -> Folds:
    task.pause(_VALIDATION_DELAY_SECONDS)
    task.label = "Cross-validating"
    return cross_validate(run, stages, task.report)
