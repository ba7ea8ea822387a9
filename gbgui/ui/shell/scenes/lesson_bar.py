"""The bar of a lesson: where the learner is, the scene's note and its question."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QSizePolicy

from gbgui.lessons.course import LESSONS
from gbgui.lessons.course.questions import FIGURE, Try
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.shell.scenes.lecture_bar import NOTE_SIZE
from gbgui.ui.shell.scenes.lesson_player import LessonPlayer
from gbgui.ui.shell.scenes.question_box import QuestionBox
from gbgui.ui.widgets.controls import Hint, button, label, row, set_role, stacked
from gbgui.ui.widgets.theme import Ink, font, scaled

# Enough for the longest question with its reply, so that the panels stand still.
_BODY_HEIGHT = 128
_CHANGED = "You have changed the scene, so its numbers may no longer hold."
_AS_ASKED = "The note's numbers are from before your change."


class LessonBar(View):
    def __init__(
        self, state: State, player: LessonPlayer, moves: tuple[QAction, QAction], leave: QAction
    ) -> None:
        super().__init__(state, state.frame_changed, state.document_changed, state.selection_changed)
        self._player = player
        self.place = Hint(align=Qt.AlignmentFlag.AlignLeft)
        self.heading, self.note = label(role="heading"), label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.box = QuestionBox()
        self.box.finished.connect(moves[1].trigger)
        self.departure = label()
        self.restore = button("Restore the scene", "link")
        self.restore.clicked.connect(self._restore)
        self.next, self.onward = button(moves[1], "primary"), button("", "primary")
        self.onward.clicked.connect(self._go_onward)
        self.leave = button(leave, "quiet")
        header = row(self.place, self.departure, self.restore, 8, self.leave, button(moves[0]), self.next)
        header.addWidget(self.onward)
        body = QHBoxLayout()
        body.setSpacing(24)
        body.addLayout(stacked(self.heading, self.note, spacing=4, growing=self.note), 1)
        body.addWidget(self.box, 1)
        for part in (self.heading, self.note, self.box):
            policy = part.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)
        self.departure.setMinimumWidth(1)
        bar = QFrame()
        bar.setProperty("role", "bar")
        bar.setLayout(stacked(header, body, spacing=4, margins=(20, 5, 12, 9)))
        self.setLayout(row(bar))
        player.changed.connect(self._show_scene)
        self.hide()

    def redraw(self) -> None:
        player, question = self._player, self.box.question
        self.note.setFont(font(NOTE_SIZE))
        self.box.setMinimumHeight(scaled(_BODY_HEIGHT))
        if not player.number:
            return
        departed = player.departures
        asked = set(question.changes) if isinstance(question, Try) else set()
        self.departure.setText(_CHANGED if departed - asked else _AS_ASKED)
        set_role(self.departure, "error" if departed - asked else "muted")
        has_figures = FIGURE.search(player.scenes[player.index].text) is not None
        self.departure.setVisible(bool(departed if has_figures else departed - asked))
        self.restore.setVisible(bool(departed) or player.panels_changed)
        set_role(self.note, "muted" if departed - asked else "")
        self.box.show_done(isinstance(question, Try) and question.is_done(player.live, departed))

    def _show_scene(self) -> None:
        player = self._player
        # Hidden with the focus, a control would pass it to the Reset button, which Space would then press.
        if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            focused.clearFocus()
        self.setVisible(player.number > 0)
        if not player.number:
            return
        shown, count = player.scenes[player.index], len(player.scenes)
        self.place.set_text(f"{player.title}  ·  {player.index + 1} of {count}", Ink.MUTED)
        self.heading.setText(shown.heading)
        self.note.setText(shown.scene.note)
        self.box.pose(shown.question)
        is_last = player.index == count - 1
        self.next.setVisible(not is_last)
        self.onward.setVisible(is_last)
        self.onward.setText(f"Lesson {player.number + 1}" if player.number < len(LESSONS) else "Finish")
        self.refresh()

    def _restore(self) -> None:
        self._player.go(self._player.index)

    def _go_onward(self) -> None:
        if self._player.number < len(LESSONS):
            self._player.start(self._player.number + 1)
        else:
            self._player.leave()
