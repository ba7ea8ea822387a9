"""F₀ and a small drawing of each tree in a row, with the path that the new row takes."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QWheelEvent
from PySide6.QtWidgets import QFrame, QListView, QStyledItemDelegate, QStyleOptionViewItem

from gbgui.lessons.model.trace import Trace
from gbgui.text.digits import leaf_name, show_number, subscript
from gbgui.ui.charts.explaining.reading import signed
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink, colour, font, pen, scaled

Index = QModelIndex | QPersistentModelIndex
_WIDTH, _HEIGHT = 112, 86
_Align = Qt.AlignmentFlag
_MOST_LEAVES = 64


class TreeStrip(QListView):
    """Item m is stage m. Only the ones in view are drawn, so their number does not matter."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self.stage = 0
        self._stages = _Stages(self)
        self.setModel(self._stages)
        self.setItemDelegate(_Tile(self))
        self.setAccessibleName("The model's trees")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(7, 0, 7, 0)

    def show_trace(self, trace: Trace, stage: int) -> None:
        self.setFixedHeight(scaled(_HEIGHT) + 11)
        resized = self.trace is None or trace.stages != self.trace.stages
        if resized:
            self._stages.beginResetModel()
        self.trace, self.stage = trace, stage
        if resized:
            self._stages.endResetModel()
        self.setCurrentIndex(self._stages.index(stage))
        self.viewport().update()

    def clear(self) -> None:
        self._stages.beginResetModel()
        self.trace = None
        self._stages.endResetModel()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != self.stage:
            self.picked.emit(current.row())

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - event.angleDelta().x() - event.angleDelta().y())


class _Stages(QAbstractListModel):
    def __init__(self, strip: TreeStrip) -> None:
        super().__init__(strip)
        self._strip = strip

    def rowCount(self, parent: Index | None = None) -> int:
        return self._strip.trace.stages + 1 if self._strip.trace else 0

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        trace, stage = self._strip.trace, index.row()
        if trace is None or role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        lines = ["F₀, the score that every row starts from"]
        if stage:
            lines = [f"Stage {stage:,}.", *trace.answers(stage), f"Leaf {trace.added(stage)}"]
        return tooltip("\n".join(lines)) if role == Qt.ItemDataRole.ToolTipRole else " ".join(lines)


class _Tile(QStyledItemDelegate):
    def __init__(self, strip: TreeStrip) -> None:
        super().__init__(strip)
        self._strip = strip

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(scaled(_WIDTH), scaled(_HEIGHT))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        trace, stage = self._strip.trace, index.row()
        if trace is None:
            return
        lit, box = stage == self._strip.stage, QRectF(option.rect).adjusted(3.5, 1.5, -3.5, -1.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(Ink.ACCENT, 2 if self._strip.hasFocus() else 1.2) if lit else pen(Ink.BORDER))
        painter.setBrush(colour(Ink.ACCENT, 0.06) if lit else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 6, 6)
        inner = box.adjusted(7, 3, -7, -4)
        painter.setFont(font(13, bold=True))
        painter.setPen(colour(Ink.ACCENT if lit else Ink.TEXT))
        painter.drawText(inner, _Align.AlignLeft, ("h" if stage else "F") + subscript(stage))
        painter.setFont(font(12, bold=True))
        if stage:
            leaf = int(trace.leaves[stage - 1])
            painter.setPen(colour(leaf))
            painter.drawText(inner, _Align.AlignRight, leaf_name(leaf))
            painter.setPen(colour(Ink.AFTER))
            painter.drawText(
                inner, _Align.AlignHCenter | _Align.AlignBottom, signed(trace.updates[stage - 1])
            )
            _paint_tree(painter, inner.adjusted(0, scaled(14), 0, -scaled(23)), trace, stage)
        else:
            painter.setPen(colour(Ink.TEXT))
            painter.drawText(inner, _Align.AlignCenter, show_number(trace.scores[0]))
        painter.restore()


def _paint_tree(painter: QPainter, box: QRectF, trace: Trace, stage: int) -> None:
    tree, path = trace.term(stage).tree, trace.path(stage)
    levels, pitch = max(node.depth for node in tree.nodes), box.width() / tree.leaf_count

    def place(index: int) -> QPointF:
        node, under = tree.nodes[index], tree.leaves_under(index)
        down = node.depth / levels if node.split else 1
        return box.topLeft() + QPointF(pitch * (under.start + under.stop) / 2, down * box.height())

    # A tile has no room for the twigs of a large tree.
    seen = (
        node
        for node in tree.nodes
        if node.index in path
        or tree.leaf_count <= _MOST_LEAVES
        or len(tree.leaves_under(node.index)) * _MOST_LEAVES >= tree.leaf_count
    )
    for node in sorted(seen, key=lambda node: node.index in path):
        if node.parent is not None:
            painter.setPen(pen(Ink.ACCENT, 2) if node.index in path else pen(Ink.FAINT))
            painter.drawLine(place(node.parent), place(node.index))
    painter.setPen(Qt.PenStyle.NoPen)
    for leaf, index in sorted(enumerate(tree.leaf_nodes), key=lambda pair: pair[1] in path):
        radius = scaled(4) if index in path else min(2.5, pitch / 2)
        painter.setBrush(colour(leaf, 1 if index in path else 0.55))
        painter.drawEllipse(place(index), radius, radius)
