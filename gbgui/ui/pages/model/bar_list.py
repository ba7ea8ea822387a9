"""Features, or pairs of them, as a list of bars from the longest down."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink, colour, font, scaled

Index = QModelIndex | QPersistentModelIndex
_AMOUNT, _LENGTH = (Qt.ItemDataRole.UserRole + place for place in range(2))
_MOST_LISTED = 200


class Bar(NamedTuple):
    """`ids` are those of its columns, and `amount` is its length in writing."""

    ids: tuple[int, ...]
    name: str
    length: float
    amount: str
    meaning: str


class BarList(QListWidget):
    picked = Signal(object)
    """A bar's ids."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._bars: list[Bar] = []
        self._lit: Set[int | None] = set()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(_BarPainter(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemSelectionChanged.connect(self._announce)

    def show_bars(self, bars: Iterable[Bar]) -> None:
        scrolled = self.verticalScrollBar().value()
        # clear() takes the items out one by one, and each would be selected in turn.
        self.setCurrentRow(-1)
        self.clear()
        self._bars = sorted(bars, key=lambda bar: -bar.length)[:_MOST_LISTED]
        for bar in self._bars:
            item = QListWidgetItem(bar.name, self)
            item.setData(_AMOUNT, bar.amount)
            item.setData(_LENGTH, bar.length / self._bars[0].length)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, bar.amount)
            item.setToolTip(tooltip(f"{bar.name}: {bar.meaning}"))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.light(self._lit)

    def light(self, ids: Set[int | None]) -> None:
        self._lit = ids
        self.setCurrentRow(next((place for place, bar in enumerate(self._bars) if set(bar.ids) == ids), -1))

    def _announce(self) -> None:
        for item in self.selectedItems():
            if set(ids := self._bars[self.row(item)].ids) != self._lit:
                self.picked.emit(ids)


class _BarPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, scaled(35))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        lit = bool(option.state & QStyle.StateFlag.State_Selected)
        box = QRectF(option.rect).adjusted(4, 0, -4, 0)
        inner = box.adjusted(6, 3, -6, -scaled(6))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if lit:
            painter.setBrush(colour(Ink.SELECTED))
            painter.drawRoundedRect(box, 5, 5)
        bar = QRectF(inner.left(), inner.bottom() - scaled(6), inner.width() * index.data(_LENGTH), scaled(6))
        painter.setBrush(colour(Ink.ACCENT if lit else Ink.FAINT))
        painter.drawRoundedRect(bar, 2, 2)
        painter.setFont(font())
        painter.setPen(colour(Ink.MUTED))
        painter.drawText(inner, Qt.AlignmentFlag.AlignRight, index.data(_AMOUNT))
        name = painter.fontMetrics().elidedText(
            index.data(), Qt.TextElideMode.ElideRight, int(inner.width()) - scaled(50)
        )
        painter.setPen(colour(Ink.TEXT))
        painter.drawText(inner, Qt.AlignmentFlag.AlignLeft, name)
        painter.restore()
