"""The bottom line: what was fitted, passing notices, and the progress of background work."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer

from gbgui.document.endings import ENDINGS
from gbgui.formats.examples import Example
from gbgui.text.phrases import counted
from gbgui.ui.files.waiting import TaskProgress
from gbgui.ui.frame import Frame
from gbgui.ui.session.state import Notice, State
from gbgui.ui.session.tasks import Task
from gbgui.ui.session.view import View
from gbgui.ui.widgets.controls import Hint, button, label, row
from gbgui.ui.widgets.theme import Ink

# Work that ends sooner than this never flashes a progress bar.
_PROGRESS_DELAY_MS = 200
_NOTICE_MS = 12_000


class StatusBar(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.frame_changed, state.run_changed, state.tasks.changed)
        self._advice, self._run_shown = "", True
        self._notice: Notice | None = None
        self._delaying, self._in_same_action = True, False
        self.summary, self.activity = label(role="muted"), Hint()
        self.message = Hint(align=Qt.AlignmentFlag.AlignLeft)
        self.offer, self.cancel = button("", "link"), button("Cancel", "link")
        self.offer.clicked.connect(self._accept)
        self.cancel.clicked.connect(self._cancel)
        self.progress = TaskProgress()
        self.progress.setFixedWidth(110)
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self._forget_notice)
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY_MS)
        self._progress_timer.timeout.connect(self._show_progress)
        self.activity.setMinimumWidth(150)
        layout = row(self.summary, 14, self.offer, self.message, self.activity, self.progress, self.cancel)
        layout.setContentsMargins(12, 1, 12, 1)
        layout.addStrut(self.cancel.sizeHint().height())
        layout.setStretchFactor(self.message, 1)
        self.setLayout(layout)
        state.noticed.connect(self._show_notice)
        state.document_changed.connect(self._forget_error)
        state.loaded.connect(self._forget_all)

    def advise(self, example: Example) -> None:
        """Shown whenever there is no notice, until another document is opened."""
        self._advice = f"{example.hint}  {example.credit}"
        self._forget_notice()  # Whatever was said about its target, the example's own hint says better.

    def set_run_shown(self, shown: bool) -> None:
        self._run_shown = shown
        self.refresh()

    def redraw(self) -> None:
        state, notice, task = self.state, self._notice, self._task
        frame = state.frame if self._run_shown else None
        self.summary.setText(_summary(frame) if frame else "")
        if notice:
            self.message.set_text(notice.text, Ink.ERROR if notice.error else Ink.TEXT)
            self.offer.setText(notice.offer)
        else:
            self.message.set_text(self._advice if self._run_shown else "")
        self.offer.setVisible(bool(notice and notice.offer))
        if task is None:
            self._delaying = True
            self._progress_timer.stop()
        elif self._delaying and not self._progress_timer.isActive():
            self._progress_timer.start()
        busy = task is not None and not self._delaying
        self.progress.setVisible(busy)
        self.cancel.setVisible(busy and task is not None and task.cancellable)
        if task and busy:
            self.progress.follow(task)
            text = "Updating…" if state.updating and state.frame and task.key == "fit" else f"{task.label}…"
        else:
            text = (
                "" if frame is None else "Updating…" if state.updating else _stages(frame, state.last_stage)
            )
        ink = Ink.ACCENT if state.updating or busy else Ink.MUTED
        if frame and ink is Ink.MUTED and (warning := frame.warning(state.last_stage)):
            text, ink = f"{text} · stage {frame.finished_stages:,} is {warning}", Ink.ERROR
        self.activity.set_text(text, ink)
        self.activity.setFixedWidth(max(self.fontMetrics().horizontalAdvance(text) + 4, 150))

    @property
    def _task(self) -> Task | None:
        """The oldest, since the others may be waiting for it."""
        return next((task for task in self.state.tasks.running if task.label), None)

    def _show_notice(self, notice: Notice) -> None:
        earlier = self._notice if self._in_same_action else None
        self._notice, self._in_same_action = notice, True
        QTimer.singleShot(0, self, self._end_action)
        if earlier and earlier.text != notice.text:
            # Two from one action, such as opening a file, are both shown. One with an offer comes first.
            first, second = (earlier, notice) if earlier.offer else (notice, earlier)
            self._notice = notice = replace(first, text=f"{first.text}  {second.text}")
        self._notice_timer.start(_NOTICE_MS * (3 if notice.offer else 1))
        self.refresh()

    def _end_action(self) -> None:
        self._in_same_action = False

    def _forget_notice(self) -> None:
        self._notice = None
        self.refresh()

    def _forget_error(self) -> None:
        if self._notice and self._notice.error and not self._in_same_action:
            self._forget_notice()

    def _forget_all(self) -> None:
        self._advice = ""
        self._forget_notice()

    def _show_progress(self) -> None:
        self._delaying = False
        self.refresh()

    def _accept(self) -> None:
        notice = self._notice
        self._forget_notice()
        if notice and notice.accept:
            notice.accept()

    def _cancel(self) -> None:
        if task := self._task:
            self.state.tasks.cancel(task)


def _stages(frame: Frame, last_stage: int) -> str:
    run = frame.run
    count = min(len(run.stages), last_stage)
    fitted = f"{counted(count, 'stage')} {'replayed' if frame.library else 'fitted'}"
    if run.ended and count == len(run.stages):
        return f"{fitted}, {ENDINGS[run.stages[-1].outcome].brief}"
    rose = count > 0 and run.stages[count - 1].loss > run.loss0 * (1 + 1e-9)
    return f"{fitted}; the loss ends above its start" if rose else fitted


def _summary(frame: Frame) -> str:
    run, rows = frame.run, len(frame.document.table)
    parts = [f"{run.fitted_rows:,} of {counted(rows, 'row')} used"]
    parts += [
        f"{count:,} {reason}".replace(" no ", " with no ")
        for reason, count in frame.prepared.left_out.items()
    ]
    if run.held_out is not None:
        parts.append(f"{len(run.problem.rows) - run.fitted_rows:,} held out")
    if frame.prepared.classes:
        parts.append(f"{len(frame.prepared.classes)} classes")
    splits = f"{frame.library}'s trees" if frame.library else "exact splits" if run.exact else "binned splits"
    parts.append(splits if run.problem.features else "no features")
    return " · ".join(parts)
