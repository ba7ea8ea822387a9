"""The Scenes and Lessons menus, and the keys that move through either."""

from functools import partial
from typing import cast

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QBoxLayout, QMenu, QWidget

from gbgui.lessons.course import LESSONS
from gbgui.ui.files.saving import Saving
from gbgui.ui.session.state import State
from gbgui.ui.shell.scenes.lecture import Lecture
from gbgui.ui.shell.scenes.lecture_bar import LectureBar
from gbgui.ui.shell.scenes.lesson_bar import LessonBar
from gbgui.ui.shell.scenes.lesson_player import LessonPlayer
from gbgui.ui.shell.scenes.staging import Pages, Staging
from gbgui.ui.shell.status_bar import StatusBar
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import action, button
from gbgui.ui.widgets.keys import key_name

_INVITED = "lessons/invited"


class Scenes(QObject):
    def __init__(
        self, window: QWidget, state: State, parts: Pages, saving: Saving, titles: tuple[str, ...]
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._parts = window, state, parts
        self.staging = Staging(window, state, parts, titles)
        self.lecture = lecture = Lecture(state, self.staging)
        self.lesson = LessonPlayer(state, self.staging, lecture, saving)
        self._leave = action(self, "Leave the lesson", self.lesson.leave, name="leave_lesson")
        self._leave.setToolTip("Go back to your own work, as you left it")
        self.previous = action(self, "Previous scene", partial(self._move, -1), name="previous_scene")
        self.next = action(self, "Next scene", partial(self._move, 1), name="next_scene")
        self.add = action(self, "Add this view as a scene", self._add, "Ctrl+Shift+A", name="add_scene")
        for each, text, tip in (
            (self.previous, "Previous", "Previous scene (Page Up)"),
            (self.next, "Next", "Next scene (Page Down)"),
            (self.add, "Add scene", "Add this view as a scene, after the one on show"),
        ):
            each.setIconText(text)
            each.setToolTip(tip)
        self._write = action(self, "Write the note", self._focus_note, name="write_note")
        self._update = action(self, "Update the scene to this view", lecture.update, name="update_scene")
        self._earlier = action(self, "Move earlier", partial(self._reorder, -1), name="move_scene_earlier")
        self._later = action(self, "Move later", partial(self._reorder, 1), name="move_scene_later")
        self._delete = action(self, "Delete the scene", lecture.delete, name="delete_scene")
        self._back = action(self, "Back to my own view", lecture.go_back, name="own_view")
        self.menu = QMenu(window)
        """The scene bar's."""
        self.fill_menu(self.menu)
        self.lecture_bar = LectureBar(state, lecture, (self.previous, self.next), self.menu, self.add)
        self.lesson_bar = LessonBar(state, self.lesson, (self.previous, self.next), self._leave)
        parts.maximiser.changed.connect(self.lesson_bar.refresh, Qt.ConnectionType.QueuedConnection)
        self.bars = self.lecture_bar, self.lesson_bar
        self._has_clicker = False
        lecture.changed.connect(self._describe)
        self.lesson.changed.connect(self._describe)
        self._describe()

    @property
    def playing(self) -> Lecture | LessonPlayer:
        return self.lesson if self.lesson.number else self.lecture

    def invite_once(self, status: StatusBar) -> None:
        """On the first launch only."""
        if not QSettings().contains(_INVITED):
            QSettings().setValue(_INVITED, True)
            link = button("New to boosting? Start lesson 1.", "link")
            link.setObjectName("invitation")
            link.clicked.connect(partial(self.lesson.start, 1))
            self._state.loaded.connect(link.deleteLater)
            line = cast(QBoxLayout, status.layout())
            line.insertWidget(line.indexOf(status.offer), link)

    def fill_lessons_menu(self, menu: QMenu) -> None:
        for number, lesson in enumerate(LESSONS, start=1):
            start = partial(self.lesson.start, number)
            menu.addAction(action(self, f"{number}. {lesson.title}", start, name=f"lesson_{number}"))
        menu.addSeparator()
        menu.addAction(self._leave)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addActions([self.add, self._write, self._update, self._earlier, self._later, self._delete])
        menu.addSeparator()
        menu.addActions([self.previous, self.next, self._back])

    def fill_card_menu(self, menu: QMenu, card: Card) -> None:
        others = [each for each in self.staging.cards_on_show() if each is not card]
        if others:
            menu.addAction("Hide this panel", partial(self._show_only, others))
        if self.lecture.scenes:
            is_lit = self.staging.lit is card
            light = partial(self.staging.light, None if is_lit else card)
            menu.addAction("Put out the light" if is_lit else "Light this panel", light)

    def _show_only(self, cards: list[Card]) -> None:
        self._parts.maximiser.show_only(cards, self.staging.page)

    def _move(self, by: int, checked: bool = False) -> None:
        # Leaving a half-typed box enters it, while it still belongs to this scene.
        if focused := QApplication.focusWidget():
            focused.clearFocus()
        self.playing.go(self.playing.index + by)

    def _add(self) -> None:
        self.lecture.add()
        self._focus_note()

    def _focus_note(self) -> None:
        self.lecture_bar.note.setFocus()

    def _reorder(self, by: int, checked: bool = False) -> None:
        self.lecture.move(by)

    def _describe(self) -> None:
        index, count = self.lecture.index, len(self.lecture.scenes)
        self.lecture_bar.setVisible(count > 0)
        for each in (self._write, self._update, self._delete):
            each.setEnabled(self.lecture.scene is not None)
        self._earlier.setEnabled(index > 0)
        self._later.setEnabled(0 <= index < count - 1)
        self._back.setEnabled(bool(self._state.document.set_aside))
        self.add.setEnabled(not self.lesson.number)
        self._leave.setEnabled(self.lesson.number > 0)
        index, count = self.playing.index, len(self.playing.scenes)
        self.previous.setEnabled(index > 0)
        self.next.setEnabled(index < count - 1)
        self._take_clicker(count > 0)

    def _take_clicker(self, take: bool) -> None:
        """A clicker sends Page Down and Page Up. They step through phases, unless there are scenes."""
        if take == self._has_clicker:
            return
        self._has_clicker, stepping = take, self._parts.stepping
        for name, ours, theirs in (
            ("PgDown", self.next, stepping.step),
            ("PgUp", self.previous, stepping.back),
        ):
            key, (giver, taker) = QKeySequence(name), (theirs, ours) if take else (ours, theirs)
            giver.setShortcuts([each for each in giver.shortcuts() if each != key])
            taker.setShortcuts([*taker.shortcuts(), key])
            theirs.setToolTip(
                f"{theirs.text().partition(':')[0]} ({' or '.join(map(key_name, theirs.shortcuts()))})"
            )
