"""Scoring a whole file of new rows."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QWidget

from gbgui.core.errors import InputError
from gbgui.core.model import predict_scores, predictions
from gbgui.document.digits import counted
from gbgui.document.fitting import encode_rows, notes_on_labels
from gbgui.document.matching import LabelNote
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.progress import Progress, part_of
from gbgui.formats.tables import Question, ReadOptions, read_table, write_csv
from gbgui.ui.files import prompts
from gbgui.ui.files.waiting import wait_for
from gbgui.ui.frame import Frame
from gbgui.ui.state import State
from gbgui.ui.tasks import Task
from gbgui.ui.widgets import show_message, tooltip

# Rows times stages between two chances to cancel.
_BLOCK_WORK = 13_000_000


def scored_table(frame: Frame, table: Table, progress: Progress) -> Table:
    """The rows as they came, with F and the prediction as two more columns."""
    run, stages = frame.fit.run, frame.finished_stages
    columns, offset = encode_rows(frame.prepared, table)
    scores, size = np.empty(len(table)), max(_BLOCK_WORK // max(stages, 1), 4096)
    for start in range(0, len(table), size):
        progress(start / len(table))
        part = scores[start : start + size]
        part[:] = predict_scores(run, [each[start : start + size] for each in columns], stages, len(part))
    taken, first_id = (
        {column.name for column in table.columns},
        max(column.id for column in table.columns) + 1,
    )
    added = (
        Column(first_id + place, _unused(name, taken), Kind.NUMBER, values)
        for place, (name, values) in enumerate(
            (("F", scores), ("prediction", predictions(run, scores, offset)))
        )
    )
    return replace(table, columns=(*table.columns, *added))


def _unused(name: str, taken: set[str]) -> str:
    return name if name not in taken else next(new for n in count(2) if (new := f"{name} {n}") not in taken)


@dataclass(frozen=True)
class _Scored:
    table: Table
    reading_notes: tuple[str, ...]
    label_notes: list[LabelNote]


@dataclass(frozen=True)
class _Job:
    """It keeps its frame, so that stepping on while the file is read does not change the model."""

    frame: Frame
    path: Path
    options: ReadOptions

    def score(self, task: Task) -> _Scored:
        like = self.frame.document.table
        reading = read_table(self.path, self.options, part_of(task.report, 0, 0.5), like=like)
        table = scored_table(self.frame, reading.table, part_of(task.report, 0.5, 1))
        return _Scored(table, reading.notes, notes_on_labels(self.frame.prepared, reading.table))


class Scoring(QObject):
    def __init__(self, page: QWidget, state: State) -> None:
        super().__init__(page)
        self._page, self._state = page, state

    def choose_file(self) -> None:
        frame = self._state.frame
        if frame and (path := prompts.choose_to_open(self._page, "Rows to score")):
            self._start(_Job(frame, path, ReadOptions()))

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
            done = f"Scored {counted(len(table), 'row')} with {counted(job.frame.finished_stages, 'stage')}"
            self._state.notify(" ".join((f"{done} into {path.name}.", *notes)))
            if grave := [note.text for note in scored.label_notes if note.is_grave]:
                lead = f"Check {job.path.name} before you use these predictions."
                show_message(self._page, "gbgui", "\n\n".join((lead, *grave)))
