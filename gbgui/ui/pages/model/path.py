"""The card that shows the new row's path through one tree."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gbgui.lessons.model.trace import Trace
from gbgui.text.digits import subscript
from gbgui.ui.charts.tree.boxes import node_boxes
from gbgui.ui.charts.tree.diagram import TreeDiagram
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import button, label
from gbgui.ui.widgets.scrolling import scrolling

_OWN_RULES = (
    "A value on a threshold answers yes. A blank or a level that a node never saw in training "
    "follows its heavier side: the one that took more rows, or more weight."
)
_GIVEN_RULES = "Thresholds, blanks and new levels go as they do in the library that trained the model."


class PathCard(Card):
    def __init__(self) -> None:
        super().__init__("Path")
        self.diagram, self.answers = TreeDiagram(), label(wrap=True)
        self.answers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.answers.setContentsMargins(10, 4, 8, 4)
        self._scroll = scrolling(self.answers)
        self._scroll.setAccessibleName("The row's answers")
        self._scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.opener = button("Open stage", "link", "Go to this stage on the Stages page")
        self._body_widget = QWidget()
        layout = QVBoxLayout(self._body_widget)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.diagram, 1)
        layout.addWidget(self._scroll)
        self.add_controls(self.opener)
        self.add_bodies(self._body_widget)
        self.define(_OWN_RULES)

    def show_trace(self, trace: Trace, number: int) -> None:
        self.title.setText(f"Path through h{subscript(number)}" if number else "Path")
        self.define(_GIVEN_RULES if trace.prepared.replay else _OWN_RULES)
        if not number:
            self.show_message("Stage 0 has no tree: every row starts from the same score, F₀.")
            return
        term, rule = trace.term(number), trace.run.recipe.step
        path = trace.path(number)
        boxes = node_boxes(
            term, trace.columns_for(number), rule, focus=path[-1] if trace.prepared.replay else None
        )
        self.diagram.show_tree(boxes, path)
        self.answers.setText("\n".join((*trace.answers(number), trace.added(number))))
        self._share_room()
        self.show_body(self._body_widget)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        """The answers take what they need, up to a third of the card."""
        needed = max(self.answers.heightForWidth(self.width() - 20), 0)
        self._scroll.setFixedHeight(min(max(needed, 0), self.height() // 3))
