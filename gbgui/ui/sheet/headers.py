"""The names of the columns and of the rows."""

from math import ceil

from PySide6.QtCore import QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from gbgui.ui.sheet.model import NOTE_SIZE, PADDING, TEXT_SIZE, SheetModel, padded_width
from gbgui.ui.widgets.text_cache import shaped_text
from gbgui.ui.widgets.theme import Ink, colour, font, scaled
from gbgui.ui.widgets.whole_numbers import part_in_view, shortened_to

HEADER_HEIGHT = 30
_MARK_WIDTH, _WIDEST_NAME, _GAP = 12, 84, 2
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def draw_text(painter: QPainter, box: QRect, text: str, squeeze: bool = False) -> None:
    """Right-aligned. Text that is too long is shortened or, with `squeeze`, narrowed."""
    padding, shaped = scaled(PADDING), shaped_text(text, painter.font())
    room, needed = box.width() - padding, shaped.width
    if squeeze and needed + _GAP > room > padding:
        painter.save()
        painter.translate(box.x() + _GAP, 0)
        painter.scale((room - _GAP) / needed, 1)
        painter.drawText(0, box.y(), ceil(needed) + 1, box.height(), _RIGHT, text)
        painter.restore()
        return
    if needed > room:
        shaped = shaped_text(shortened_to(room - padding, text, painter.font()), painter.font())
    shaped.draw_centred_on(painter, box.x() + room - shaped.width, box.y() + box.height() / 2)


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, sheet: SheetModel, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self.sheet = sheet
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(16)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def ignore_selection(self) -> None:
        """Qt's header would otherwise visit every selected cell, to see whether a whole column is."""
        self.setSelectionModel(QItemSelectionModel(self.sheet, self))


class ColumnHeader(_Header):
    def __init__(self, sheet: SheetModel, ground: Ink, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, sheet, parent)
        self._ground = ground
        # A shaded header's sections always fill it.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, ground is Ink.SHADE)

    def sizeHint(self) -> QSize:
        return QSize(0, scaled(HEADER_HEIGHT))

    def paintSection(self, painter: QPainter, box: QRect, place: int) -> None:
        self.paint_heading(painter, box, place, self.viewport().rect())

    def paint_heading(self, painter: QPainter, box: QRect, place: int, view: QRect) -> None:
        """A column with too little room in `view` has only an arrow, to say that there is more."""
        heading = self.sheet.heading(place)
        painter.fillRect(box, colour(self._ground))
        painter.fillRect(box.x(), box.bottom(), box.width(), 1, colour(Ink.BORDER))
        if part_in_view(box, view).isEmpty():
            if (box & view).width() >= scaled(_MARK_WIDTH):
                painter.setPen(colour(Ink.FAINT))
                painter.setFont(font(TEXT_SIZE, bold=True))
                painter.drawText(box & view, Qt.AlignmentFlag.AlignCenter, "←" if box.x() < view.x() else "→")
            return
        box = box & view
        painter.setPen(colour(heading.ink))
        if heading.note:
            painter.setFont(font(NOTE_SIZE))
            draw_text(painter, box.adjusted(0, scaled(14), 0, -1), heading.note)
            box = box.adjusted(0, 0, 0, -scaled(13))
        painter.setFont(font(TEXT_SIZE, bold=True))
        draw_text(painter, box, heading.title, squeeze=self._ground is Ink.SHADE)


class RowHeader(_Header):
    def __init__(self, sheet: SheetModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, sheet, parent)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._width = self._name_width = 0

    def measure(self) -> None:
        rows = self.sheet.rows
        settings, labels = rows.document.settings, rows.document.table.row_labels
        names = list(labels.levels[:50]) if labels else []
        if labels and not names and len(rows):
            names = list(filter(None, map(rows.name_of, (0, len(rows) // 2, len(rows) - 1))))
        self._name_width = min(padded_width(*names), scaled(_WIDEST_NAME)) if names else 0
        has_marks = rows.document.holds_out or settings.subsample < 1
        self._width = padded_width(str(len(rows)), "00") + self._name_width + has_marks * scaled(_MARK_WIDTH)
        self.setFixedWidth(self._width)

    def sizeHint(self) -> QSize:
        return QSize(self._width, 0)

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        self.paint_name(painter, box, section, self.viewport().rect())

    def paint_name(self, painter: QPainter, box: QRect, section: int, view: QRect) -> None:
        rows = self.sheet.rows
        line = rows[section]
        painter.fillRect(box, colour(Ink.SELECTED if line.row == rows.selection.row else Ink.CARD))
        if line.lit_leaf is not None:
            painter.fillRect(box, colour(line.lit_leaf, 0.14))
        painter.fillRect(box.x(), box.bottom(), box.width(), 1, colour(Ink.GRID))
        if part_in_view(box, view).isEmpty():
            return
        if line.mark:
            painter.setFont(font(NOTE_SIZE - 1))
            painter.setPen(colour(line.mark.ink))
            painter.drawText(
                box.adjusted(scaled(4), 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, line.mark.symbol
            )
            box = box.adjusted(scaled(_MARK_WIDTH), 0, 0, 0)
        painter.setFont(font(TEXT_SIZE))
        painter.setPen(colour(Ink.FAINT if line.excluded else Ink.MUTED))
        # Messages and the other panels speak of a row by its number, so that shows beside any name.
        draw_text(painter, box.adjusted(0, 0, -self._name_width, 0), str(line.row + 1))
        if line.name:
            draw_text(painter, box.adjusted(box.width() - self._name_width, 0, 0, 0), line.name)
