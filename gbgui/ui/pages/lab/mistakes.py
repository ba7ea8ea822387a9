"""The common mistakes as a table, above the working of the chosen one."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from gbgui.lessons.expressions import Value
from gbgui.lessons.mistakes import LETTERS, Mistake, mistakes_working
from gbgui.text.digits import show_number
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.controls import row, stacked, tooltip
from gbgui.ui.widgets.theme import Ink, colour, scaled

_HEADINGS = "", "mistake", "γ", "loss", "costs"
_NAME, _LOSS = 1, 3
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class MistakeList(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._mistakes: Sequence[Mistake] = ()
        self.table = QTreeWidget()
        self.table.setAccessibleName("Common mistakes")
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(_HEADINGS)
        self.table.headerItem().setToolTip(4, "How far the loss lies above the lowest point of L(γ)")
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items = [QTreeWidgetItem(self.table, [letter]) for letter in LETTERS]
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(18)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        for item in (self.table.headerItem(), *self._items):
            for column in range(2, len(_HEADINGS)):
                item.setTextAlignment(column, _RIGHT)
        self.table.itemSelectionChanged.connect(self._announce)
        self.detail = WorkingView()
        self.detail.setAccessibleName("The chosen mistake, worked")
        self.setLayout(stacked(row(self.table, margins=(6, 0, 6, 0)), self.detail, growing=self.detail))

    @property
    def mistake(self) -> Mistake | None:
        return next(
            (each for each, item in zip(self._mistakes, self._items, strict=False) if item.isSelected()), None
        )

    def show_mistakes(self, mistakes: Sequence[Mistake], digits: int) -> None:
        self._mistakes = mistakes
        for item, mistake in zip(self._items, mistakes, strict=True):
            if mistake.cost is None:
                numbers, ink = ["", "", "undefined"], Ink.MUTED
            else:
                numbers = [_shown(value, digits) for value in (mistake.gamma, mistake.loss, mistake.cost)]
                # A slip that costs nothing on these numbers is still a slip, so it gets no praise.
                numbers[2] = numbers[2] if mistake.cost and not mistake.happens_to_be_right else "0, by luck"
                ink = Ink.ERROR if mistake.cost else Ink.MUTED
            for column, text in enumerate((mistake.title, *numbers), start=1):
                item.setText(column, text if column == _NAME else f"   {text}")
                item.setToolTip(column, tooltip(f"{mistake.title}\n{mistake.remark or mistake.why}"))
            item.setForeground(0, colour(Ink.ERROR))
            item.setForeground(4, colour(ink))
            item.setSizeHint(0, QSize(scaled(18), scaled(23)))
        self.table.setFixedHeight(self.table.header().sizeHint().height() + len(mistakes) * scaled(23) + 2)
        self._make_room_for_names()
        self.detail.digits = digits
        self._show_detail()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room_for_names()

    def _make_room_for_names(self) -> None:
        """The loss gives way, since the working below states it."""
        metrics, rows = self.table.fontMetrics(), (self.table.headerItem(), *self._items)
        needed = sum(
            max(metrics.horizontalAdvance(item.text(column)) for item in rows) + scaled(9)
            for column in range(len(_HEADINGS))
        )
        self.table.setColumnHidden(_LOSS, needed > self.table.width())

    def _announce(self) -> None:
        self._show_detail()
        self.chosen.emit()

    def _show_detail(self) -> None:
        mistake = self.mistake
        self.detail.show_working(
            mistakes_working([mistake] if mistake else self._mistakes), from_the_top=True
        )


def _shown(value: Value | None, digits: int) -> str:
    return "" if value is None else show_number(float(value), digits)
