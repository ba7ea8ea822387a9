"""The open document's scenes: which is on show, and the commands that change them."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from gbgui.document.document import Scene
from gbgui.document.scenes import SetScenes, holds_work, move_to
from gbgui.ui.session.state import State
from gbgui.ui.shell.scenes.staging import Staging

# A run of moves undoes as one.
_MOVING = "go to scene"


class Lecture(QObject):
    changed = Signal()

    def __init__(self, state: State, staging: Staging) -> None:
        super().__init__(staging)
        self._state, self._staging = state, staging
        self.index = -1
        """Of the scene on show. A document opens before its first."""
        self._known: tuple[Scene, ...] = ()
        state.loaded.connect(self._start_afresh)
        state.document_changed.connect(self._follow_scenes)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._state.document.scenes

    @property
    def scene(self) -> Scene | None:
        return self.scenes[self.index] if 0 <= self.index < len(self.scenes) else None

    @property
    def departed(self) -> bool:
        """Whether the numbers on show are no longer the scene's."""
        state, scene = self._state, self.scene
        return scene is not None and (
            state.position != scene.position or not holds_work(scene, state.document)
        )

    def go(self, index: int) -> None:
        self.index = index
        self._show(self.scenes[index])

    def go_back(self) -> None:
        """To the view that was last set aside."""
        self.index = -1
        self._show(self._state.document.set_aside[-1])

    def add(self) -> None:
        """After the scene on show, or else at the end."""
        at = self.index + 1 if self.scene else len(self.scenes)
        self._set((*self.scenes[:at], self._captured(), *self.scenes[at:]), at, "add scene")

    def update(self) -> None:
        self._put(replace(self._captured(), note=self.scenes[self.index].note), "update scene")

    def write_note(self, note: str) -> None:
        self._put(replace(self.scenes[self.index], note=note), "write note", merge=("note", self.index))

    def move(self, by: int) -> None:
        scenes = list(self.scenes)
        scenes.insert(self.index + by, scenes.pop(self.index))
        self._set(tuple(scenes), self.index + by, "move scene")

    def delete(self) -> None:
        """The view stays as it is, to be added again or left behind."""
        self._set(self.scenes[: self.index] + self.scenes[self.index + 1 :], self.index - 1, "delete scene")

    def _captured(self) -> Scene:
        scene = self._staging.capture()
        return scene if scene.page == "Lab" else replace(scene, lab=None)

    def _show(self, scene: Scene) -> None:
        state, aside = self._state, self._state.document.set_aside
        if edit := move_to(state.document, scene, leaving=self._staging.capture()):
            state.apply(edit, _MOVING)
        self._staging.show(scene)
        if self.scene and state.document.set_aside != aside:
            state.notify("Your own settings are kept in the document.", "Back to my own view", self._go_back)
        self.changed.emit()

    def _go_back(self) -> None:
        """The offer may outlast what it offered."""
        if self._state.document.set_aside:
            self.go_back()

    def _put(self, scene: Scene, label: str, merge: object = None) -> None:
        at = self.index
        self._set((*self.scenes[:at], scene, *self.scenes[at + 1 :]), at, label, merge)

    def _set(self, scenes: tuple[Scene, ...], index: int, label: str, merge: object = None) -> None:
        self._state.apply(SetScenes(scenes, label), merge)
        self.index = index
        self.changed.emit()

    def _start_afresh(self) -> None:
        self.index, self._known = -1, self.scenes
        self._staging.clear()

    def _follow_scenes(self) -> None:
        """After an undo, the scene on show may stand elsewhere, or be gone."""
        known, self._known = self._known, self.scenes
        if known is not self.scenes:
            shown = known[self.index] if 0 <= self.index < len(known) else None
            places = (place for place, scene in enumerate(self.scenes) if scene is shown)
            self.index = next(places, min(self.index, len(self.scenes) - 1))
            if not self.scenes:
                self._staging.clear()
        self.changed.emit()
