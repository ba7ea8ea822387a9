"""Background work that the user waits for, as they must for a save before the window closes."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from gbgui.formats.progress import Progress
from gbgui.ui.session.tasks import Task, Tasks
from gbgui.ui.widgets.controls import DIALOG_MARGINS, label, row, stacked
from gbgui.ui.widgets.theme import scaled

_PROGRESS_DELAY_MS = 300


class TaskProgress(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setTextVisible(False)
        self.setAccessibleName("Progress")

    def follow(self, task: Task) -> None:
        self.setRange(0, 0 if task.fraction is None else 1000)
        self.setValue(round(1000 * (task.fraction or 0)))


class _Wait(QDialog):
    def __init__(self, parent: QWidget, tasks: Tasks, text: str, work: Callable[[Progress], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("gbgui")
        self.setMinimumWidth(scaled(380))
        self._tasks, self._bar, self._succeeded = tasks, TaskProgress(), False
        self._at_once = QEventLoop(self)
        cancel = QPushButton("Cancel")
        cancel.clicked.connect(self.reject)
        parts = label(f"{text}…", wrap=True), self._bar, row(None, cancel)
        self.setLayout(stacked(*parts, margins=DIALOG_MARGINS))
        self._task = tasks.start("", lambda task: work(task.report), self._succeed, key="write")
        tasks.changed.connect(self._follow)

    def wait(self) -> bool:
        QTimer.singleShot(_PROGRESS_DELAY_MS, self._at_once, self._at_once.quit)
        self._at_once.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        if self._task in self._tasks.running:
            self.exec()
            self._tasks.drop(self._task.key)
        self._tasks.changed.disconnect(self._follow)
        self.deleteLater()
        return self._succeeded

    def _succeed(self, _: object) -> None:
        self._succeeded = True

    def _follow(self) -> None:
        self._bar.follow(self._task)
        if self._task not in self._tasks.running:
            self._at_once.quit()
            self.accept()


def wait_for(parent: QWidget, tasks: Tasks, text: str, work: Callable[[Progress], object]) -> bool:
    """Whether the work ran to its end. The window keeps painting, and slow work shows progress and Cancel."""
    return _Wait(parent, tasks, text, work).wait()
