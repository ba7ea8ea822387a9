"""The choice of a set, and the list of its problems."""

import random
from collections.abc import Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from gbgui.lessons.practice.sets import LARGEST_SEED, MIXES, TOPICS, PracticeSet
from gbgui.ui.pages.practice.attempt import Attempt
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Choice, button, label, row, stacked, tooltip
from gbgui.ui.widgets.theme import Ink, colour

_NUMBER, _TITLE, _STATUS = range(3)


class SetCard(Card):
    """The list always runs a round of topics past the problem in hand, so it never ends."""

    chosen = Signal()

    def __init__(self, problems: PracticeSet, number: int) -> None:
        super().__init__("Problems")
        self.problems, self.number = problems, number
        self._attempts: Mapping[int, Attempt] = {}
        self.seed = QSpinBox(maximum=LARGEST_SEED, value=self.problems.seed)
        self.seed.setKeyboardTracking(False)
        self.seed.setAccessibleName("Set number")
        self.seed.setToolTip(tooltip("The seed. It gives the same problems on every computer."))
        self.shuffle = button("New set", tip="Pick another seed at random")
        self.topic = Choice("Kind of problem", widest=260)
        self.topic.offer([(kind.title, kind) for kind in (*MIXES, *TOPICS)], problems.kind)
        self.worksheet = button("Worksheet…", tip="Write problems to a PDF, with a separate answer key")
        self.hand_in = button("Save answers…", tip="Save your work on this set as a CSV, to hand in")
        self.list = _list()
        body, seeding = QWidget(), row(label("Set", "muted"), self.seed, self.shuffle, None)
        parts = seeding, self.topic, self.list, row(self.hand_in, self.worksheet, None)
        body.setLayout(stacked(*parts, margins=(10, 2, 10, 5), growing=self.list))
        self.add_bodies(body)
        self._list_around(number)
        self.seed.valueChanged.connect(self._change_set)
        self.topic.chosen.connect(self._change_set)
        self.shuffle.clicked.connect(self._shuffle)
        self.list.itemSelectionChanged.connect(self._follow_list)

    def go(self, number: int) -> None:
        self.number = number
        self._list_around(number)
        self.chosen.emit()

    def show_progress(self, attempts: Mapping[int, Attempt]) -> None:
        self._attempts = attempts
        for number, attempt in attempts.items():
            self._list_through(number)
            if item := self.list.topLevelItem(number - 1):
                item.setText(_STATUS, attempt.status)
                item.setForeground(_STATUS, colour(Ink.GOOD if attempt.solved else Ink.MUTED))
        solved = sum(attempt.solved for attempt in attempts.values())
        self.hint.set_text(f"{solved} solved" if solved else "")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.show_progress(self._attempts)

    def _list_through(self, last: int) -> None:
        for number in range(self.list.topLevelItemCount() + 1, last + 1):
            item = QTreeWidgetItem(self.list, [str(number), self.problems.topic_of(number).title, ""])
            item.setTextAlignment(_NUMBER, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _list_around(self, number: int) -> None:
        self._list_through((number // len(TOPICS) + 2) * len(TOPICS))
        self.list.setCurrentIndex(self.list.model().index(number - 1, _TITLE))

    def _follow_list(self) -> None:
        for item in self.list.selectedItems():
            if (number := int(item.text(_NUMBER))) != self.number:
                self.go(number)

    def _change_set(self) -> None:
        problems = PracticeSet(self.seed.value(), self.topic.value)
        if problems != self.problems:
            self.problems = problems
            self.list.clearSelection()
            self.list.clear()
            self.go(1)

    def _shuffle(self) -> None:
        self.seed.setValue(random.randrange(1000, 10_000))


def _list() -> QTreeWidget:
    view = QTreeWidget()
    view.setAccessibleName("Problems")
    view.setColumnCount(3)
    view.setHeaderHidden(True)
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setFrameShape(QFrame.Shape.NoFrame)
    view.setStyleSheet("QTreeView::item { padding: 5px 2px; }")
    view.header().setStretchLastSection(False)
    view.header().setMinimumSectionSize(0)
    view.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    view.header().setSectionResizeMode(_TITLE, QHeaderView.ResizeMode.Stretch)
    return view
