"""Work in the background, with progress and Cancel."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from gbgui.core.errors import InputError

_REPORT_SECONDS = 0.1


class Cancelled(Exception):
    """Unwinds a task's work."""


@dataclass(eq=False)
class Task:
    """What the work sees of its task. A task with no label does not appear in the status bar."""

    label: str
    key: Hashable
    on_cancel: Callable[[], None] | None
    _post: Callable[["Task", Callable[[], object] | None], None]
    fraction: float | None = None
    cancellable: bool = True
    _cancelled: threading.Event = field(default_factory=threading.Event)
    _reported: float = field(default_factory=time.monotonic)

    def report(self, fraction: float | None = None) -> None:
        """Call often: this is where cancelled work stops."""
        self.pause(0)
        self.fraction = fraction
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self._post(self, None)

    def pause(self, seconds: float) -> None:
        if self._cancelled.wait(seconds):
            raise Cancelled

    def send(self, receiver: Callable[..., object], *values: object) -> None:
        """Call `receiver` on the GUI thread, unless the task has been cancelled by then."""
        self._post(self, partial(receiver, *values))


class Tasks(QObject):
    """A new task cancels the one with the same key, and starts when that one has stopped."""

    changed = Signal()
    refused = Signal(str)
    _posted = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._threads: dict[Hashable, threading.Thread] = {}
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        label: str,
        work: Callable[[Task], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[InputError], object] | None = None,
        key: Hashable = None,
        on_cancel: Callable[[], None] | None = None,
    ) -> Task:
        """`done` gets the result, and `failed` an InputError, which is otherwise shown in a message."""
        key = object() if key is None else key
        self.drop(key)
        task = Task(label, key, on_cancel, self._posted.emit)
        self._threads = {key: thread for key, thread in self._threads.items() if thread.is_alive()}
        arguments = task, work, done, failed, self._threads.get(key)
        thread = threading.Thread(target=self._run, args=arguments, name="task")
        self._threads[key] = thread
        self.running.append(task)
        thread.start()
        self.changed.emit()
        return task

    def drop(self, key: Hashable) -> None:
        """Stop a task whose result is no longer wanted."""
        for task in [task for task in self.running if task.key == key]:
            task._cancelled.set()
            self._forget(task)

    def cancel(self, task: Task) -> None:
        """Stop a task because the user asked."""
        self.drop(task.key)
        if task.on_cancel:
            task.on_cancel()

    def close(self, seconds: float | None = None) -> bool:
        """Cancels every task, and waits at most `seconds` for each. Whether they have all stopped."""
        for task in list(self.running):
            self.drop(task.key)
        for thread in self._threads.values():
            thread.join(seconds)
        return not any(thread.is_alive() for thread in self._threads.values())

    def _run(
        self,
        task: Task,
        work: Callable[[Task], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[InputError], object] | None,
        predecessor: threading.Thread | None,
    ) -> None:
        if predecessor:
            predecessor.join()
        try:
            task.pause(0)
            task.send(self._finish, task, done, work(task))
        except Cancelled:
            pass
        except InputError as error:
            task.send(self._finish, task, failed or self._refuse, error)
        except Exception as error:
            task.send(self._finish, task, _raise, error)

    def _deliver(self, task: Task, call: Callable[[], object] | None) -> None:
        # A queued result outlives the cancelling of its task.
        if task in self.running:
            (call or self.changed.emit)()

    def _finish(self, task: Task, receiver: Callable[[Any], object] | None, value: object) -> None:
        self._forget(task)
        if receiver:
            receiver(value)

    def _forget(self, task: Task) -> None:
        self.running.remove(task)
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.refused.emit(str(error))


def _raise(error: Exception) -> None:
    raise error
