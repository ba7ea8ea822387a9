"""Starts the application, and sees it safely to its end."""

import gc
import signal
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from gbgui.core.errors import InputError
from gbgui.core.kernels.warm_up import is_compiled, warm_up
from gbgui.document.document import Document
from gbgui.formats.examples import EXAMPLES
from gbgui.formats.tables import ReadOptions
from gbgui.ui.files.kept_lab import kept_lab
from gbgui.ui.session.state import State
from gbgui.ui.session.tasks import Task
from gbgui.ui.shell.appearance import apply_appearance
from gbgui.ui.shell.application import Application, exit_at_once
from gbgui.ui.shell.window import MainWindow, import_pages
from gbgui.ui.widgets.controls import show_message

_STOPPING_SECONDS = 0.3


class ErrorReporter(QObject):
    """Shows an exception that nothing caught, one at a time, and lets the window carry on."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        if not isinstance(error, InputError):
            print(details, file=sys.stderr)
        # Deferred, since the exception may have come in the middle of a paint.
        QTimer.singleShot(0, self, lambda: self._show(error, details))

    def _show(self, error: BaseException, details: str) -> None:
        if isinstance(error, InputError):
            show_message(self._window, "gbgui", str(error))
        elif not self._window.findChild(QMessageBox, "unexpected"):
            text = "Something went wrong inside gbgui. Your table and edits are still here, and can be saved."
            show_message(self._window, "Unexpected error", text, details).setObjectName("unexpected")


def make_application() -> Application:
    app = Application()
    apply_appearance()
    # Each kernel and each drawing call gives up the interpreter, and would wait 5 ms to have it back.
    sys.setswitchinterval(0.0002)
    # A collection on a worker would destroy Qt objects there, so the GUI thread does them all.
    gc.disable()
    collector = QTimer(app, interval=250)
    collector.timeout.connect(_collect)
    collector.start()
    return app


def run_window(
    path: Path | None,
    options: ReadOptions,
    configure: Callable[[Document], Document],
    ask_target: bool,
    ask_leaks: bool,
    lesson: int | None = None,
) -> int:
    """Opens `path`, or the first example, and returns the exit status. See `FileActions.open_path`."""
    example = EXAMPLES[0].load()

    def start(window: MainWindow) -> None:
        if path and lesson:
            window.scenes.lesson.start_once_loaded(lesson)
        if path:
            window.files.offer_recovery(
                partial(window.files.open_path, path, options, configure, ask_target, ask_leaks)
            )
        elif lesson:
            window.files.offer_recovery(partial(window.scenes.lesson.start, lesson))
        else:
            window.scenes.invite_once(window.status)
            window.files.offer_recovery()

    return run_application(example if path else configure(example), start, opens_another=path is not None)


def run_application(document: Document, start: Callable[[MainWindow], None], opens_another: bool) -> int:
    """`document` is the first example, and `start` is called once the window is on show."""
    gc.freeze()  # The modules live for ever, so no collection need look through them.
    app = make_application()
    state = State(replace(document, lab=kept_lab()), app)
    try:
        window = MainWindow(state)
        window.status.advise(EXAMPLES[0])
        sys.excepthook = ErrorReporter(window).report
        signal.signal(signal.SIGINT, lambda *_: window.close())
        app.files.opened.connect(window.files.open_path)
        window.layouts.show_window()
        QTimer.singleShot(0, window, lambda: start(window))
        QTimer.singleShot(0 if opens_another else 400, window, lambda: _load_the_rest(window))
        status = app.exec()
        if not state.tasks.close(_STOPPING_SECONDS):
            # A compile cannot be cancelled, and Python would wait for it. Closing the window saved all else.
            exit_at_once(status)
    finally:
        state.tasks.close()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status


def _load_the_rest(window: MainWindow) -> None:
    """Loads numba and the other pages in the background, since a first step needs neither."""

    def load(task: Task) -> None:
        # A compile would take half the interpreter's time from a file that is being read.
        while label and window.files.is_opening:
            task.pause(0.05)
        warm_up()
        import_pages()

    def finish(_: None) -> None:
        gc.freeze()
        window.build_pages()

    label = "" if is_compiled() else "Compiling the tree grower, once only"
    window.state.tasks.start(label, load, finish).cancellable = False


def _collect() -> None:
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else int(due[1]))
