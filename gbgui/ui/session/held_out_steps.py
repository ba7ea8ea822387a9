"""The held-out rows' view of a run's steps, worked out when a panel asks, and off the GUI thread if slow."""

import time
from collections.abc import Callable
from functools import partial

from gbgui.core.fit.best_scales import BestScales, best_scales
from gbgui.core.fit.run import Run
from gbgui.ui.charts.held_out_curve import StepComparison, compare_step
from gbgui.ui.frame import Frame
from gbgui.ui.session.tasks import Task, Tasks

_MOST_SCORES_AT_ONCE = 4000
# Whoever steps on within this time never pays for the stages passed.
_DELAY_SECONDS, _BATCH_SECONDS = 0.12, 0.25


class Comparer:
    """Keeps the `StepComparison` of one stage, and calls `arrived` when one that was not ready is."""

    def __init__(self, tasks: Tasks, arrived: Callable[[], object]) -> None:
        self._tasks, self._arrived = tasks, arrived
        self._subject: tuple[Run, int] | None = None
        self._comparison: StepComparison | None = None

    def of(self, frame: Frame) -> StepComparison | None:
        if self._subject != (subject := (frame.run, frame.position.stage)):
            self.forget()
            self._subject = subject
            if frame.vectors.all_before.size <= _MOST_SCORES_AT_ONCE:
                self._comparison = compare_step(frame)
            else:
                self._tasks.start("", partial(_compare, frame), self._take, key=self)
        return self._comparison

    def forget(self) -> None:
        self._tasks.drop(self)
        self._subject = self._comparison = None

    def _take(self, comparison: StepComparison) -> None:
        self._comparison = comparison
        self._arrived()


def _compare(frame: Frame, task: Task) -> StepComparison:
    task.pause(_DELAY_SECONDS)
    return compare_step(frame, partial(task.pause, 0))


class ScaleFinder:
    """Keeps the `BestScales` of one run's stages, and calls `arrived` as they come."""

    def __init__(self, tasks: Tasks, arrived: Callable[[], object]) -> None:
        self._tasks, self._arrived = tasks, arrived
        self._run: Run | None = None
        self._asked = 0
        self._scales: list[BestScales] = []

    def of(self, run: Run, stages: int, wait: bool) -> list[BestScales]:
        """Those known so far of the first so many stages. Unless told to `wait`, it looks for the rest."""
        if run is not self._run:
            self.forget()
            self._run = run
        if stages > self._asked and not wait:
            self._asked = stages
            work = partial(self._find, run, list(self._scales), stages)
            self._tasks.start("Finding each stage's best step", work, self._take, key=self)
        return self._scales[:stages]

    def forget(self) -> None:
        self._tasks.drop(self)
        self._run, self._asked, self._scales = None, 0, []

    def _find(self, run: Run, scales: list[BestScales], stages: int, task: Task) -> list[BestScales]:
        due = time.monotonic() + _BATCH_SECONDS
        for each in best_scales(run, len(scales) + 1, stages):
            scales.append(each)
            task.report(len(scales) / stages)
            if time.monotonic() > due:
                task.send(self._take, list(scales))
                due = time.monotonic() + _BATCH_SECONDS
        return scales

    def _take(self, scales: list[BestScales]) -> None:
        self._scales = scales
        self._arrived()
