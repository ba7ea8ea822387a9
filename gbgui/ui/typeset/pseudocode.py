"""The algorithm's lines, with the one in hand lit, beside the working of that line."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from gbgui.document.position import Phase
from gbgui.lessons.algorithm import CodeLine
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.controls import row, tooltip
from gbgui.ui.widgets.symbols import ISLR_SYMBOLS, SYMBOLS
from gbgui.ui.widgets.text_cache import elided, shaped_text
from gbgui.ui.widgets.theme import Ink, colour, font, look

_SYMBOL = re.compile("f̂ᵇ|f̂|γ[*ⱼ]|ℓ″|[A-Za-z][a-z']+|.")
_SIZE, _LEAST_SIZE, _ROOM_SIZE = 13, 10, 20
# In ems.
_LEFT, _INDENT, _PITCH, _LEAST_PITCH, _MOST_WIDTH = 0.8, 1.5, 1.7, 1.3, 25


class Pseudocode(QWidget):
    """It is never cut or scrolled: where room is short, its text is smaller."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[CodeLine] = ()
        self.lit: Phase | None = None
        self._size = _SIZE
        self.setAccessibleName("Algorithm")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_lines(self, lines: Sequence[CodeLine], lit: Phase | None) -> None:
        if (lines, lit) != (self.lines, self.lit):
            self.lines, self.lit = lines, lit
            self.setAccessibleDescription(
                "\n".join("Now: " * (line.phase is lit) + line.text for line in lines)
            )
            self.update()

    def fit_into(self, room: QSize) -> None:
        """Takes up to half of the width."""
        largest = _ROOM_SIZE if room.width() > 1100 and room.height() > 450 else _SIZE
        fitting = min(room.width() / 2 / _MOST_WIDTH, room.height() / (len(Phase) + 1) / _LEAST_PITCH)
        self._size = max(min(largest, int(fitting / look.scale)), int(_LEAST_SIZE / look.scale))
        self.setFixedWidth(min(round(_MOST_WIDTH * self._font.pixelSize()), room.width() * 3 // 5))
        self.update()

    def drawn_height(self) -> int:
        return round(self._pitch * len(self.lines))

    def meaning_at(self, y: float) -> str:
        """The definitions of the symbols in the line at that height."""
        place = int(y // self._pitch)
        if place not in range(len(self.lines)):
            return ""
        meanings = SYMBOLS | (ISLR_SYMBOLS if "f̂" in self.lines[0].text else {})
        names = dict.fromkeys(_SYMBOL.findall(self.lines[place].text))
        return "\n".join(f"{name}   {meanings[name]}" for name in names if name in meanings)

    def paint_on(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), colour(Ink.CARD))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        face, pitch = self._font, self._pitch
        em = face.pixelSize()
        painter.setFont(face)
        for place, line in enumerate(self.lines):
            lit, middle, left = line.phase is self.lit, (place + 0.5) * pitch, _LEFT * em
            if lit:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(Ink.SELECTED))
                painter.drawRoundedRect(QRectF(4, place * pitch, self.width() - 4, pitch), 4, 4)
            painter.setPen(colour(Ink.ACCENT if lit else Ink.MUTED))
            if line.phase:
                shaped_text(str(line.phase.value), face).draw_centred_on(painter, left + 0.3 * em, middle)
                left += _INDENT * em
            text = elided(line.text, face, self.width() - left)
            shaped_text(text, face).draw_centred_on(painter, left, middle)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.meaning_at(event.pos().y())), self)
            return True
        return super().event(event)

    @property
    def _font(self) -> QFont:
        return font(self._size)

    @property
    def _pitch(self) -> float:
        return min(_PITCH * self._font.pixelSize(), max(self.height(), 1) / (len(Phase) + 1))


class CodeAndWorking(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.code, self.view = Pseudocode(), WorkingView(packed=True)
        self.setLayout(row(self.code, self.view, spacing=4))

    def whole_drawing(self, width: int) -> tuple[QSize, Callable[[QPainter], None]]:
        left = self.view.x()
        size, paint_working = self.view.whole_drawing(width - left)

        def paint(painter: QPainter) -> None:
            painter.save()
            painter.setClipRect(0, 0, left, self.code.drawn_height() + 1)
            self.code.paint_on(painter)
            painter.restore()
            painter.save()
            painter.translate(left, 0)
            paint_working(painter)
            painter.restore()

        return QSize(width, max(size.height(), self.code.drawn_height())), paint

    def minimumSizeHint(self) -> QSize:
        return QSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.code.fit_into(self.size())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.code.fit_into(self.size())
