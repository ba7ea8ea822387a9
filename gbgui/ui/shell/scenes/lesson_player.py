"""Plays a lesson in the window, while the user's own work waits."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gbgui.document.document import Scene
from gbgui.document.history import History
from gbgui.formats.lesson_tables import lesson_document
from gbgui.lessons.course import LESSONS
from gbgui.lessons.course.departures import departures
from gbgui.lessons.course.questions import Live
from gbgui.lessons.course.script import LessonScene
from gbgui.ui.files.saving import Saving
from gbgui.ui.session.state import State
from gbgui.ui.shell.scenes.lecture import Lecture
from gbgui.ui.shell.scenes.staging import Staging


@dataclass(frozen=True)
class _OwnWork:
    history: History
    view: Scene
    scene_index: int


class LessonPlayer(QObject):
    changed = Signal()

    def __init__(self, state: State, staging: Staging, lecture: Lecture, saving: Saving) -> None:
        super().__init__(staging)
        self._state, self._staging, self._lecture, self._saving = state, staging, lecture, saving
        self.number = 0
        """Counting from 1. It is 0 outside a lesson."""
        self.index = 0
        self._own: _OwnWork | None = None
        saving.own_work_needed.connect(self.leave)

    @property
    def title(self) -> str:
        return f"Lesson {self.number}: {LESSONS[self.number - 1].title}"

    @property
    def scenes(self) -> tuple[LessonScene, ...]:
        return LESSONS[self.number - 1].scenes if self.number else ()

    @property
    def live(self) -> Live:
        state = self._state
        return Live(state.document, state.position, state.trial_nu, state.trial_l2, state.selection.row)

    @property
    def departures(self) -> set[str]:
        shown = self.scenes[self.index]
        return departures(lesson_document(shown), shown.scene.position, self.live)

    @property
    def panels_changed(self) -> bool:
        return not self._staging.has_panels_of(self.scenes[self.index].scene)

    def start(self, number: int, checked: bool = False) -> None:
        self.number, self.index = number, 0
        self._saving.stand_aside(self.title)
        self._own = self._own or _OwnWork(self._state.history, self._staging.capture(), self._lecture.index)
        self._show(afresh=True)

    def start_once_loaded(self, number: int) -> None:
        """After the file that is being opened, which is then the work that the lesson gives back."""
        self._state.loaded.connect(
            lambda: QTimer.singleShot(0, self, lambda: self.start(number)),
            Qt.ConnectionType.SingleShotConnection,
        )

    def go(self, index: int) -> None:
        before, self.index = self.scenes[self.index], index
        self._show(afresh=self.scenes[index].table != before.table or "table" in self.departures)

    def leave(self) -> None:
        own, self._own, self.number = self._own, None, 0
        if own:
            self._state.resume(own.history, own.view.position)
            self._saving.take_back()
            self._lecture.index = own.scene_index
            self.changed.emit()
            self._staging.show(own.view)

    def _show(self, afresh: bool) -> None:
        shown = self.scenes[self.index]
        if afresh:
            self._state.load(lesson_document(shown), shown.scene.position)
        else:
            self._state.start_again(lesson_document(shown))
        self._staging.show(shown.scene)
        self.changed.emit()
