"""Makes frames. Those of a large table are made off the GUI thread, and one stage ahead."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gbgui.core.fit.vectors import StageVectors
from gbgui.document.position import Position
from gbgui.ui.charts.fit.predictions import fitted, likeliest_classes, row_bands
from gbgui.ui.charts.fit.views import Way, leading_features, usual_way
from gbgui.ui.charts.stage_search import search_picture
from gbgui.ui.frame import Fit, Frame, Selection
from gbgui.ui.plot.picture import span_of
from gbgui.ui.session.tasks import Task, Tasks

MOST_SCORES_AT_ONCE = 250_000


class Trial(NamedTuple):
    """What the user tries on one stage, in place of the run's own ν and λ."""

    nu: float | None = None
    l2: float | None = None


class _Subject(NamedTuple):
    fit: Fit
    stage: int
    output: int
    part: int
    trial: Trial

    def vectors(self) -> StageVectors:
        vectors = self.fit.run.vectors(self.stage, self.output).of_part(self.part)
        nu, l2 = self.trial
        vectors = vectors if l2 is None else vectors.with_l2(l2)
        return vectors if nu is None else vectors.with_nu(nu)


class Framer:
    """Calls `arrived` with each frame that was asked for and was not ready."""

    def __init__(self, tasks: Tasks, arrived: Callable[[Frame], object]) -> None:
        self._tasks, self._arrived = tasks, arrived
        self._subject: _Subject | None = None
        self._vectors: StageVectors | None = None
        self._awaited: Position | None = None

    @property
    def is_awaited(self) -> bool:
        return self._awaited is not None and any(task.key is self for task in self._tasks.running)

    def frame(self, fit: Fit, position: Position, output: int, part: int, trial: Trial) -> Frame | None:
        """None if it is not ready. An awaited frame is finished first, so a held key still shows some."""
        subject = _Subject(fit, position.stage, output, part, trial)
        if len(fit.run.problem.y) * len(fit.run.f0) <= MOST_SCORES_AT_ONCE:
            self.forget()
            return Frame(fit, position, subject.vectors())
        if subject == self._subject and self._vectors:
            frame = Frame(fit, position, self._vectors)
            if position.stage < len(fit.run.stages) and trial == Trial():
                self._start(subject._replace(stage=position.stage + 1))
            return frame
        if subject != self._subject:
            if self.is_awaited and self._subject and self._subject.fit is fit:
                return None
            self._start(subject)
        self._awaited = position
        return None

    def forget(self) -> None:
        self._tasks.drop(self)
        self._subject = self._vectors = self._awaited = None

    def _start(self, subject: _Subject) -> None:
        self._subject, self._vectors, self._awaited = subject, None, None
        self._tasks.start("", partial(_worked_out, subject), self._take, key=self)

    def _take(self, frame: Frame) -> None:
        self._vectors, awaited, self._awaited = frame.vectors, self._awaited, None
        if awaited is not None:
            self._arrived(Frame(frame.fit, awaited, frame.vectors))


def _worked_out(subject: _Subject, task: Task) -> Frame:
    """Makes the passes over the rows that the panels will ask for. Their results stay with the vectors."""
    frame = Frame(subject.fit, Position(subject.stage), subject.vectors())
    task.pause(0)
    span_of(frame.vectors.g, frame.vectors.g_after)
    task.pause(0)
    span_of(fitted(frame, Selection(), None).latest)
    if frame.class_name:
        likeliest_classes(frame)
    if usual_way(frame) is Way.BANDS:
        across, _ = leading_features(frame)
        row_bands(frame, next(each for each in frame.prepared.columns if each.id == across), False)
    task.pause(0)
    search_picture(frame, Selection())
    return frame
