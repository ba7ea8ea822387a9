"""Scoring a whole file of new rows."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QWidget

from gbgui.core.errors import InputError
from gbgui.core.judging.unseen_loss import best_stage
from gbgui.document.document import Document
from gbgui.document.fitting import encode_rows, input_table, new_run, notes_on_labels, prepare
from gbgui.document.matching import LabelNote
from gbgui.document.prediction_names import probability_text
from gbgui.document.results import unused_name
from gbgui.document.scored_columns import class_column, scored_columns
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.progress import Progress, part_of
from gbgui.formats.tables import Question, ReadOptions, read_table, write_csv
from gbgui.text.phrases import counted
from gbgui.ui.files.waiting import wait_for
from gbgui.ui.frame import Fit
from gbgui.ui.session.state import State
from gbgui.ui.session.tasks import Task
from gbgui.ui.widgets import prompts
from gbgui.ui.widgets.controls import Choice, show_message, tooltip

# Rows times trees between two chances to cancel.
_BLOCK_WORK = 13_000_000
_WHOLE, _BEST, _ON_SHOW = range(3)


def scored_table(fit: Fit, stages: int, table: Table, progress: Progress) -> Table:
    """The rows as they came, with F and the prediction as more columns."""
    model = fit.run.ensemble(stages)
    columns, offset = encode_rows(fit.prepared, table)
    scores, size = np.empty((len(model.f0), len(table))), max(_BLOCK_WORK // max(len(model.terms()), 1), 4096)
    for start in range(0, len(table), size):
        progress(start / len(table))
        part = scores[:, start : start + size]
        part[:] = model.scores([each[start : start + size] for each in columns], part.shape[1])
    taken, first_id = (
        {column.name for column in table.columns},
        max(column.id for column in table.columns) + 1,
    )
    added = [
        Column(first_id + place, unused_name(name, taken), Kind.NUMBER, values)
        for place, (name, values) in enumerate(scored_columns(fit.prepared, model, scores, offset).items())
    ]
    if fit.prepared.classes:
        added[-1] = class_column(fit.prepared, added[-1])
    return replace(table, columns=(*table.columns, *added))


@dataclass(frozen=True)
class _Scored:
    table: Table
    stages: int
    probability: str | None
    reading_notes: tuple[str, ...]
    label_notes: list[LabelNote]


@dataclass(frozen=True)
class _Job:
    """It keeps its document, so that an edit while the file is read does not change the model."""

    document: Document
    fit: Fit | None
    stages: int
    path: Path
    options: ReadOptions
    at_best: bool = False

    def score(self, task: Task) -> _Scored:
        like = input_table(self.document)
        reading = read_table(self.path, self.options, part_of(task.report, 0, 0.4), like=like)
        fit = self._fitted(part_of(task.report, 0.4, 0.5))
        stages = min(self.stages, len(fit.run.stages))
        if self.at_best:
            stages = best_stage(fit.run, stages, fit.folds, part_of(task.report, 0.5, 0.6))
        table = scored_table(fit, stages, reading.table, part_of(task.report, 0.6, 1))
        label_notes = notes_on_labels(fit.prepared, reading.table)
        return _Scored(table, stages, probability_text(fit.prepared), reading.notes, label_notes)

    def _fitted(self, progress: Progress) -> Fit:
        """The window's fit may be under way still, or not begun."""
        if (fit := self.fit) is None:
            prepared = prepare(self.document)
            fit = Fit(self.document, prepared, new_run(prepared))
        for stage in fit.run.grow(self.stages):
            progress(stage.number / self.stages)
        return fit


class Scoring(QObject):
    """`extent` chooses the whole model, its best stage or those on show. With no choice it is hidden."""

    def __init__(self, page: QWidget, state: State) -> None:
        super().__init__(page)
        self._page, self._state = page, state
        self.extent = Choice("Stages to score with", "quiet", widest=260)
        self.extent.setToolTip(tooltip("The stages that a file is scored with"))
        state.loaded.connect(self._use_whole_model)
        state.run_changed.connect(self.show_extent)

    def show_extent(self) -> None:
        state, total = self._state, self._state.document.settings.stages
        shown = state.frame.finished_stages if state.frame else total
        options = [("with the whole model", _WHOLE)]
        if (fit := state.frame and state.frame.fit) and (fit.validated or fit.run.held_out is not None):
            unseen = fit.unseen(total)
            is_known = unseen and len(unseen.losses) > state.last_stage
            options.append(
                ("at the best stage" + (f", {unseen.best_stage:,}" if unseen and is_known else ""), _BEST)
            )
        if shown < total:
            options.append((f"with the {counted(shown, 'stage')} on show", _ON_SHOW))
        self.extent.offer(options, self.extent.value)
        self.extent.setVisible(len(options) > 1)

    def choose_file(self) -> None:
        state = self._state
        if state.frame and (path := prompts.choose_to_open(self._page, "Rows to score")):
            on_show = state.frame if self.extent.value == _ON_SHOW else None
            stages = on_show.finished_stages if on_show else state.document.settings.stages
            self._start(
                _Job(
                    state.document, state.fitter.fit, stages, path, ReadOptions(), self.extent.value == _BEST
                )
            )

    def _use_whole_model(self) -> None:
        self.extent.setCurrentIndex(0)

    def _start(self, job: _Job) -> None:
        done, failed = partial(self._save, job), partial(self._ask_or_refuse, job)
        self._state.tasks.start(f"Scoring {job.path.name}", job.score, done, failed, key="score")

    def _ask_or_refuse(self, job: _Job, error: InputError) -> None:
        if not isinstance(error, Question):
            show_message(self._page, "gbgui", f"Could not score {job.path.name}.\n\n{error}")
            return
        labels = [answer.label for answer in error.answers]
        chosen, accepted = QInputDialog.getItem(
            self._page, job.path.name, tooltip(error.text), labels, editable=False
        )
        if accepted:
            self._start(
                replace(job, options=job.options.updated(error.answers[labels.index(chosen)].changes))
            )

    def _save(self, job: _Job, scored: _Scored) -> None:
        table, notes = scored.table, (*(note.text for note in scored.label_notes), *scored.reading_notes)
        suggested = job.path.with_name(f"{job.path.stem} scored.csv")
        path = prompts.choose_to_save(self._page, "Save the scored rows", suggested, {".csv": "CSV table"})
        if path and wait_for(
            self._page, self._state.tasks, f"Writing {path.name}", partial(write_csv, table, path)
        ):
            done = f"Scored {counted(len(table), 'row')} with {counted(scored.stages, 'stage')}"
            meaning = [f"The prediction is {scored.probability}."] if scored.probability else []
            self._state.notify(" ".join((f"{done} into {path.name}.", *meaning, *notes)))
            if grave := [note.text for note in scored.label_notes if note.is_grave]:
                lead = f"Check {job.path.name} before you use these predictions."
                show_message(self._page, "gbgui", "\n\n".join((lead, *grave)))
