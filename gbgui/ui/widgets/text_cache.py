"""Lines of plain text, shaped once and kept, since most come back from one step to the next."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText, QTransform


class ShapedText(NamedTuple):
    shaped: QStaticText
    width: float
    ascent: float
    height: float

    def draw(self, painter: QPainter, left: float, baseline: float) -> None:
        """The painter must have the font that this was shaped in."""
        painter.drawStaticText(QPointF(left, baseline - self.ascent), self.shaped)

    def draw_centred_on(self, painter: QPainter, left: float, middle: float) -> None:
        painter.drawStaticText(QPointF(left, middle - self.height / 2), self.shaped)


@lru_cache(maxsize=4096)
def shaped_text(text: str, face: QFont) -> ShapedText:
    shaped = QStaticText(text.replace("\n", " "))
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    shaped.prepare(QTransform(), face)
    size = shaped.size()
    return ShapedText(shaped, size.width(), QFontMetricsF(face).ascent(), size.height())


def elided(text: str, face: QFont, room: float, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> str:
    """On one line, and shortened if it is wider than `room`."""
    text = text.replace("\n", " ")
    return text if shaped_text(text, face).width <= room else QFontMetricsF(face).elidedText(text, cut, room)
