"""Asks what a worksheet is to hold."""

import secrets
from collections.abc import Container
from dataclasses import dataclass
from string import ascii_uppercase

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from gbgui.lessons.practice.sets import LARGEST_SEED, MIXES, Mix, PracticeSet, Topic
from gbgui.ui.widgets.controls import DIALOG_MARGINS, label, row, set_role, stacked

MOST_PROBLEMS = 200
_USUAL_TITLE, _USUAL_COUNT = "Gradient boosting practice", 9


@dataclass(frozen=True)
class Plan:
    """Each version has `count` problems, of the `topics` in turn."""

    title: str
    topics: tuple[Topic, ...]
    count: int
    versions: int
    seed: int

    @property
    def sets(self) -> dict[str, PracticeSet]:
        """By the letter of their version."""
        return {
            letter: PracticeSet((self.seed + place) % (LARGEST_SEED + 1), Mix("", "", self.topics))
            for place, letter in enumerate(ascii_uppercase[: self.versions])
        }


class WorksheetDialog(QDialog):
    def __init__(self, parent: QWidget, ticked: Container[Topic]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Worksheet")
        self.title = QLineEdit(placeholderText=_USUAL_TITLE, maxLength=120)
        self.title.setAccessibleName("Title")
        self.count = QSpinBox(minimum=1, maximum=MOST_PROBLEMS, value=_USUAL_COUNT)
        self.versions = QSpinBox(minimum=1, maximum=len(ascii_uppercase))
        # A student would soon come upon the page's own set, or any short number.
        self.seed = QSpinBox(
            maximum=LARGEST_SEED, value=LARGEST_SEED - secrets.randbelow(LARGEST_SEED * 9 // 10)
        )
        self.kinds: dict[Topic, QCheckBox] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        for column, mix in enumerate(MIXES):
            grid.addWidget(label(mix.title, "title"), 0, column)
            for line, topic in enumerate(mix.topics, 1):
                box = self.kinds[topic] = QCheckBox(topic.title)
                box.setChecked(topic in ticked)
                box.toggled.connect(self._follow_kinds)
                grid.addWidget(box, line, column)
        heading, numbers = row(label("Title"), self.title), row()
        for name, field in (("Problems", self.count), ("Versions", self.versions), ("Set", self.seed)):
            field.setAccessibleName(name)
            numbers.addLayout(row(label(name), field, 10))
        advice = (
            "The ticked kinds take turns.\nThe set's number gives the answers, so only the key prints it."
        )
        buttons = QDialogButtonBox()
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        set_role(self.save, "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        parts = heading, grid, numbers, label(advice, "muted"), buttons
        self.setLayout(stacked(*parts, spacing=12, margins=DIALOG_MARGINS))

    @property
    def plan(self) -> Plan:
        topics = tuple(topic for topic, box in self.kinds.items() if box.isChecked())
        title = self.title.text().strip() or _USUAL_TITLE
        return Plan(title, topics, self.count.value(), self.versions.value(), self.seed.value())

    def _follow_kinds(self) -> None:
        kinds = len(self.plan.topics)
        self.save.setEnabled(kinds > 0)
        self.count.setValue(max(self.count.value(), kinds))
