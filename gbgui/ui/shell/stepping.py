"""The commands that move through a run."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QWidget,
)

from gbgui.document.position import Position
from gbgui.document.presets import skipped_phases
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import action
from gbgui.ui.widgets.keys import key_name

# Each speed's name, the milliseconds between its moves, and whether it moves a whole stage at a time.
SPEEDS = (
    ("¼×", 1200, False),
    ("½×", 450, False),
    ("1×", 450, True),
    ("4×", 120, True),
    ("30×", 16, True),
)
_KEYS_OF_A_LIST = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Space)


class Stepping(QObject):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self._state = state
        self.speed = 2
        self.reset = action(self, "Reset", self._reset, "Home", "Ctrl+R", name="reset")
        self.previous_stage = action(
            self, "Previous stage", self._previous, "Shift+Left", "Shift+PgUp", name="previous_stage"
        )
        self.back = action(self, "Back", self._back, "Left", "PgUp", name="back")
        self.step = action(self, "Step", self._step, "Right", "PgDown", name="step")
        self.next_stage = action(
            self, "Next stage", self._next, "Shift+Right", "Shift+PgDown", name="next_stage"
        )
        self.play = action(self, "Play", self._toggle_play, "Space", "F5", name="play")
        self.run_to_end = action(self, "Run to end", self._run_to_end, "End", "Ctrl+E", name="run_to_end")
        self.actions = (
            self.reset,
            self.previous_stage,
            self.back,
            self.step,
            self.next_stage,
            self.play,
            self.run_to_end,
        )
        for each in self.actions:
            each.triggered.connect(self._finish_typing)
            each.setToolTip(f"{each.text()} ({' or '.join(map(key_name, each.shortcuts()))})")
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._active = True
        state.loaded.connect(self.pause)
        state.document_changed.connect(self._leave_skipped_phase)
        state.frame_changed.connect(self._describe)
        state.run_changed.connect(self._describe)
        self._describe()

    def set_active(self, active: bool) -> None:
        """The keys do nothing on a page that does not show the run."""
        self._active = active
        if not active:
            self._timer.stop()
        self._describe()

    def set_speed(self, speed: int) -> None:
        self.speed = min(max(speed, 0), len(SPEEDS) - 1)
        self._timer.setInterval(SPEEDS[self.speed][1])

    def pause(self) -> None:
        self._timer.stop()
        self._describe()

    def go(self, position: Position) -> None:
        self._timer.stop()
        self._state.go(position)
        self._describe()

    def follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A focused control keeps the plain keys that it has a use for. Page Down and Page Up always step."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            list_like = isinstance(watched, QAbstractItemView | QAbstractSlider | QAbstractScrollArea)
            pressable = isinstance(watched, QAbstractButton | QComboBox)
            if (list_like and event.key() in _KEYS_OF_A_LIST) or (
                pressable and event.key() == Qt.Key.Key_Space
            ):
                event.accept()
                return True
        return False

    @property
    def _ahead(self) -> Position:
        return self._state.position.forward(skipped_phases(self._state.document))

    def _leave_skipped_phase(self) -> None:
        if self._state.position.phase in skipped_phases(self._state.document):
            self._back()

    def _finish_typing(self) -> None:
        """A value left in a box would disagree with the stages that are stepped through."""
        if isinstance(box := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
            box.clearFocus()

    def _reset(self) -> None:
        self.go(Position(0))

    def _previous(self) -> None:
        self.go(self._state.position.previous_stage())

    def _back(self) -> None:
        self.go(self._state.position.backward(skipped_phases(self._state.document)))

    def _step(self) -> None:
        self.go(self._ahead)

    def _next(self) -> None:
        self.go(self._state.position.next_stage())

    def _run_to_end(self) -> None:
        self.go(Position(self._state.last_stage))

    def _toggle_play(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        self._timer.start(SPEEDS[self.speed][1])
        if self._state.position >= Position(self._state.last_stage):
            self._state.go(Position(0))
        else:
            self._tick()
        self._describe()

    def _tick(self) -> None:
        state = self._state
        if not state.updating and state.frame and state.position < Position(state.last_stage):
            state.go(state.position.next_stage() if SPEEDS[self.speed][2] else self._ahead)
        if state.fitter.refusal or state.position >= Position(state.last_stage):
            self.pause()

    def _describe(self) -> None:
        state = self._state
        usable = self._active and (not state.fitter.refusal or state.fitter.cancelled)
        self.step.setText(f"Step: {self._ahead.phase.title.lower()}")
        self.play.setText("Pause" if self._timer.isActive() else "Play")
        for each in (self.reset, self.previous_stage, self.back):
            each.setEnabled(usable and state.position.stage > 0)
        for each in (self.step, self.next_stage, self.play):
            each.setEnabled(usable)
        self.run_to_end.setEnabled(usable and state.position < Position(state.last_stage))
