"""Fitting text into a cell or a box, so that no part of a number is ever shown for the whole."""

import re
from decimal import ROUND_HALF_UP, Context

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionFrame,
    QStyleOptionViewItem,
)

from gbgui.ui.widgets.theme import scaled

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d{1,3})?")
_NUMBER_IN_TEXT = re.compile(r"[-−]?\d+([.,]\d+)*(e[-+−]?\d+|×10[⁻⁰¹²³⁴-⁹]+)?")
_LEAST_DIGITS, _LEAST_CUT_WIDTH, _TEXT_HEIGHT = 2, 56, 12
# What QLineEdit leaves on each side of its text.
_EDIT_MARGIN = 2


def shortened_to(room: float, text: str, face: QFont) -> str:
    """A number that is too wide is rounded. Other text gets an ellipsis, never within a number.

    In a tree's question, the feature's name gives way before the threshold.
    """
    metrics = QFontMetricsF(face)
    if metrics.horizontalAdvance(text) <= room:
        return text
    if _NUMBER.fullmatch(text):
        roundings = (_rounded(text, digits) for digits in range(min(len(text), 17), _LEAST_DIGITS - 1, -1))
        return next((each for each in roundings if metrics.horizontalAdvance(each) <= room), "…")
    name, sign, threshold = text.rpartition(" ≤ ")
    if name and (left := room - metrics.horizontalAdvance(sign + threshold)) > metrics.horizontalAdvance(
        "M…"
    ):
        return shortened_to(left, name, face) + sign + threshold
    kept = len(metrics.elidedText(text, Qt.TextElideMode.ElideRight, room).removesuffix("…"))
    cut = (
        number.start() for number in _NUMBER_IN_TEXT.finditer(text) if number.start() < kept < number.end()
    )
    return text[: next(cut, kept)] + "…"


def part_in_view(cell: QRect, view: QRect) -> QRect:
    """Where a cell's text goes. It is empty where an edge would cut the text, or leaves it little room."""
    left, right = max(cell.left(), view.left()), min(cell.right(), view.right())
    spare = max(cell.height() - scaled(_TEXT_HEIGHT), 0) // 2
    is_level = view.top() <= cell.top() + spare and cell.bottom() - spare <= view.bottom()
    is_wide = right + 1 - left >= min(cell.width(), scaled(_LEAST_CUT_WIDTH), view.width())
    return QRect(left, cell.top(), right + 1 - left, cell.height()) if is_level and is_wide else QRect()


class WholeNumbers(QStyledItemDelegate):
    """Paints the cells of one of Qt's own views with `shortened_to` and `part_in_view`."""

    def __init__(self, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._view = view
        # Scrolling moves the old pixels, but what fits has changed.
        for bar in (view.horizontalScrollBar(), view.verticalScrollBar()):
            bar.valueChanged.connect(self._repaint)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        cell = QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        style, box = self._view.style(), part_in_view(cell.rect, self._view.viewport().rect())
        if box.isEmpty():
            cell.text = ""
        else:
            cell.rect = box
            inner = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, cell, self._view)
            margin = style.pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin, None, self._view) + 1
            cell.text = shortened_to(inner.width() - 2 * margin + 1, cell.text, cell.font)
            cell.textElideMode = Qt.TextElideMode.ElideNone
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, self._view)

    def _repaint(self) -> None:
        self._view.viewport().update()


class WholeNumberEdit(QLineEdit):
    """Shows its text as a cell would, until it has the focus. The text itself keeps every digit."""

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = QStyleOptionFrame()
        self.initStyleOption(frame)
        box = self.style().subElementRect(QStyle.SubElement.SE_LineEditContents, frame, self)
        box.adjust(_EDIT_MARGIN, 0, -_EDIT_MARGIN, 0)
        shown = shortened_to(box.width(), self.text(), self.font())
        if self.hasFocus() or shown == self.text():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelLineEdit, frame, painter, self)
            # Level with the line that QLineEdit draws, so that the text does not jump on a click.
            box.setTop(box.top() + (box.height() - self.fontMetrics().height() + 1) // 2)
            painter.drawText(box, Qt.AlignmentFlag.AlignTop, shown)


def _rounded(number: str, digits: int) -> str:
    value = Context(digits, ROUND_HALF_UP).create_decimal(number)
    if -5 < value.adjusted() < digits:
        return f"{value:f}"
    return f"{value.normalize():e}".replace("e+", "e")
