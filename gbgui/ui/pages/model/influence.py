"""Each feature's share of the model's gain, as a list of bars."""

from collections.abc import Sequence

import numpy as np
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

from gbgui.core.arrays import Floats
from gbgui.document.table import Column
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink, colour, font, scaled

Index = QModelIndex | QPersistentModelIndex
_COLUMN, _SHARE, _LENGTH = (Qt.ItemDataRole.UserRole + place for place in range(3))
_MOST_LISTED = 200


class InfluenceList(QListWidget):
    picked = Signal(int)
    """A column's id."""

    def __init__(self) -> None:
        super().__init__()
        self._lit: int | None = None
        self.setAccessibleName("Relative influence of each feature")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(_Bar(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemSelectionChanged.connect(self._announce)

    def show_shares(self, columns: Sequence[Column], shares: Floats, lit: int) -> None:
        self._lit, scrolled = lit, self.verticalScrollBar().value()
        # clear() takes the items out one by one, and each would be selected in turn.
        self.setCurrentRow(-1)
        self.clear()
        for feature in np.argsort(-shares, kind="stable")[:_MOST_LISTED].tolist():
            column, share = columns[feature], float(shares[feature])
            item = QListWidgetItem(column.name, self)
            item.setData(_COLUMN, column.id)
            item.setData(_SHARE, "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}")
            item.setData(_LENGTH, share / float(shares.max()))
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, item.data(_SHARE))
            item.setToolTip(tooltip(f"{column.name}: {share:.3%} of the gain of all the splits"))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.light(lit)

    def light(self, column_id: int) -> None:
        self._lit = column_id
        ids = [self.item(place).data(_COLUMN) for place in range(self.count())]
        self.setCurrentRow(ids.index(column_id) if column_id in ids else -1)

    def _announce(self) -> None:
        for item in self.selectedItems():
            if item.data(_COLUMN) != self._lit:
                self.picked.emit(item.data(_COLUMN))


class _Bar(QStyledItemDelegate):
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
        painter.drawText(inner, Qt.AlignmentFlag.AlignRight, index.data(_SHARE))
        name = painter.fontMetrics().elidedText(
            index.data(), Qt.TextElideMode.ElideRight, int(inner.width()) - scaled(50)
        )
        painter.setPen(colour(Ink.TEXT))
        painter.drawText(inner, Qt.AlignmentFlag.AlignLeft, name)
        painter.restore()
