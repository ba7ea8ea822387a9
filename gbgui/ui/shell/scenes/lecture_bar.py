"""The bar of a document's own scenes, where the note is also written."""

from PySide6.QtCore import QRect, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit

from gbgui.document.scenes import LONGEST_NOTE
from gbgui.text.phrases import counted
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.shell.scenes.lecture import Lecture
from gbgui.ui.widgets.controls import Choice, button, label, menu_button, row, stacked, tooltip
from gbgui.ui.widgets.theme import font

NOTE_SIZE = 16
_MOST_LINES = 6


class _Note(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter hands the keys back to the window. With Shift it starts a line."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.clearFocus()


class LectureBar(View):
    def __init__(
        self, state: State, lecture: Lecture, moves: tuple[QAction, QAction], commands: QMenu, add: QAction
    ) -> None:
        super().__init__(state, lecture.changed, state.frame_changed)
        self._lecture, self._shown = lecture, ""
        self.chooser = Choice("Scene", widest=130)
        self.chooser.chosen.connect(self._choose)
        self.note = _Note(tabChangesFocus=True)
        self.note.setAccessibleName("The scene's note")
        self.note.setFrameShape(QFrame.Shape.NoFrame)
        self.note.textChanged.connect(self._write)
        self.departure = label("Changed", "muted")
        self.restore = button("Restore", "link", "Show the scene as it was kept")
        self.restore.clicked.connect(self._restore)
        self.keep = button("Update", "link", "Keep the view as it is now in this scene")
        self.keep.clicked.connect(lecture.update)
        for part in (self.departure, self.restore, self.keep):
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)
        left = row(button(moves[0]), self.chooser, button(moves[1]), spacing=4)
        right = row(self.departure, self.restore, self.keep, 4, button(add), menu_button("Scenes", commands))
        inner = row(spacing=14, margins=(10, 6, 12, 7))
        for side in (left, right):
            column = stacked(side)
            column.addStretch()
            inner.addLayout(column)
        inner.insertWidget(1, self.note, 1)
        bar = QFrame()
        bar.setProperty("role", "bar")
        bar.setLayout(inner)
        self.setLayout(row(bar))

    def redraw(self) -> None:
        lecture, scene = self._lecture, self._lecture.scene
        count = len(lecture.scenes)
        self.chooser.offer(
            [(counted(count, "scene"), -1)] * (scene is None)
            + [(f"Scene {place + 1} of {count}", place) for place in range(count)],
            lecture.index,
        )
        for place, each in enumerate(lecture.scenes, start=scene is None):
            self.chooser.setItemData(place, tooltip(each.note), Qt.ItemDataRole.ToolTipRole)
        note = scene.note if scene else ""
        if note != self._shown:
            self._show_note(note)
        self.note.setReadOnly(scene is None)
        self.note.setPlaceholderText(
            "Write this scene's note here." if scene else "Press Next, or Page Down, for the first scene."
        )
        for part in (self.departure, self.restore, self.keep):
            part.setVisible(lecture.departed)
        self._fit_note()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_note()

    def _show_note(self, note: str) -> None:
        self._shown = note
        with QSignalBlocker(self.note):
            self.note.setPlainText(note)

    def _fit_note(self) -> None:
        """As tall as the longest note needs, so that the panels stand still from scene to scene."""
        self.note.setFont(font(NOTE_SIZE))
        metrics, margins = self.note.fontMetrics(), 2 * round(self.note.document().documentMargin())
        room = QRect(0, 0, max(self.note.width() - 2 * margins, 1), 0)
        needed = max(
            (
                metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, note + " ").height()
                for note in {scene.note for scene in self._lecture.scenes}
            ),
            default=0,
        )
        lines = min(max(round(needed / metrics.lineSpacing()), 1), _MOST_LINES)
        self.note.setFixedHeight(lines * (metrics.lineSpacing() + 1) + margins + 2)

    def _write(self) -> None:
        text = self.note.toPlainText()
        if len(text) > LONGEST_NOTE:
            self.state.notify(f"A note holds up to {LONGEST_NOTE:,} characters.", error=True)
            self._show_note(self._shown)
            self.note.moveCursor(QTextCursor.MoveOperation.End)
        elif self._lecture.scene and text != self._shown:
            self._shown = text
            self._lecture.write_note(text)

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._lecture.go(index)

    def _restore(self) -> None:
        self._lecture.go(self._lecture.index)
