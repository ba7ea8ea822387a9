"""Keeps a run up with the document, off the GUI thread."""

import time
from functools import partial

from PySide6.QtCore import QObject, Signal

from gbgui.core.errors import InputError
from gbgui.core.fit.binning import BinCache
from gbgui.core.fit.curves import prepare_curves
from gbgui.core.fit.run import Run
from gbgui.core.fit.stage import Stage
from gbgui.core.fit.validation import can_cross_validate, cross_validate
from gbgui.document.document import Document, same_fit
from gbgui.document.fitting import prepare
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
_VALIDATION_ROWS = 100
_CANCELLED = "Fitting was cancelled. Press Step to start it again."


class Fitter(QObject):
    """`fit` is for the latest document. It is None until that has started to arrive, or if it was refused."""

    advanced = Signal()
    validated = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks)
        self.fit: Fit | None = None
        self.refusal = ""
        self.growing = False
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
        self._tasks.drop("validation")
        work = partial(self._grow, document, self.fit, until, needed)
        self._tasks.start("Fitting", work, self._finish, self._refuse, key="fit", on_cancel=self._stop)

    def _grow(self, document: Document, fit: Fit | None, until: int, needed: int, task: Task) -> Fit:
        due = time.monotonic() + _FIRST_BATCH_SECONDS
        if fit is None:
            prepared = prepare(document)
            task.report()
            run = Run(prepared.problem, prepared.recipe, self._cache)
            validated = (
                can_cross_validate(run) and run.held_out is None and run.fitted_rows >= _VALIDATION_ROWS
            )
            fit = Fit(document, prepared, run, validated)
        large = len(fit.prepared.problem.rows) > MOST_MARKS
        if large:
            _load_drawing_aids(fit.run)
        for stage in fit.run.grow(until):
            task.report(stage.number / until)
            if large:
                _look_ahead(fit, stage, needed)
            if time.monotonic() > due:
                task.send(self._advance, fit)
                due = time.monotonic() + (_BATCH_SECONDS if stage.number >= needed else _FIRST_BATCH_SECONDS)
        return fit

    def _advance(self, fit: Fit) -> None:
        self.fit = fit
        self.advanced.emit()

    def _finish(self, fit: Fit) -> None:
        self.growing = False
        run = fit.run
        if fit.validated and len(fit.validation) <= len(run.stages):
            self._tasks.start("", partial(_validate, run), self._show_validation, _ignore, key="validation")
        self._advance(fit)

    def _show_validation(self, losses: list[float]) -> None:
        if self.fit:
            self.fit.validation = losses
            self.validated.emit()

    def _refuse(self, error: InputError) -> None:
        self.fit, self.refusal, self.growing = None, str(error), False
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


def _look_ahead(fit: Fit, stage: Stage, needed: int) -> None:
    """The passes over the rows that showing this stage would otherwise leave to the GUI thread."""
    # From the arrays, since building every tree's nodes would take longer than growing it.
    for tree in (term.tree for term in stage.terms):
        for feature in set(tree.feature[(tree.left > 0) & (tree.first_side < 0)].tolist()):
            sorted_values(fit.prepared.columns[feature])
    if stage.number == needed:
        vectors = fit.run.vectors(needed)
        _ = vectors.g, vectors.g_after


def _validate(run: Run, task: Task) -> list[float]:
    task.pause(_VALIDATION_DELAY_SECONDS)
    task.label = "Cross-validating"
    return list(cross_validate(run, len(run.stages), task.report).losses)


def _ignore(error: InputError) -> None:
    """A fold can be unfittable, such as one with no claims, when the whole table is not. It gets no curve."""
