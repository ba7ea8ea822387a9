"""Text on a plot, placed where it covers least."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF

from gbgui.ui.figures.canvas import Canvas
from gbgui.ui.theme import Ink, Paint, colour, font, scaled

Side = tuple[int, int]
ABOVE, BELOW, LEFT, RIGHT, CENTRE = (0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)
ABOVE_RIGHT, ABOVE_LEFT, BELOW_RIGHT, BELOW_LEFT = (1, -1), (-1, -1), (1, 1), (-1, 1)
ANY_SIDE = (ABOVE_RIGHT, ABOVE, ABOVE_LEFT, RIGHT, LEFT, BELOW_RIGHT, BELOW_LEFT, BELOW)


@dataclass(frozen=True, eq=False)
class Label:
    """Lines of text beside a point, on the first of `sides` that is clear. `bold` is for the first line.

    Labels are painted after all other marks, in order, so list the important ones first.
    """

    x: float
    y: float
    text: str
    ink: Paint = Ink.TEXT
    sides: tuple[Side, ...] = ANY_SIDE
    bold: bool = False
    optional: bool = False
    """Left out when no side is clear."""
    gap: float = 7.0

    def paint(self, canvas: Canvas) -> None:
        fonts = [font(12, self.bold and not number) for number in range(self.text.count("\n") + 1)]
        lines = [
            QFontMetricsF(face).elidedText(line, Qt.TextElideMode.ElideMiddle, canvas.view.area.width() - 4)
            for face, line in zip(fonts, self.text.split("\n"), strict=True)
        ]
        widths = [
            QFontMetricsF(face).horizontalAdvance(line) for face, line in zip(fonts, lines, strict=True)
        ]
        pitch = scaled(15)
        box, cost = self._place(canvas, QSizeF(max(widths) + 4, pitch * len(lines)))
        if self.optional and cost > 10:
            return
        canvas.taken.append(box)
        painter = canvas.painter
        if not self.optional:
            painter.fillRect(box, colour(Ink.CARD, 0.75))
        painter.setPen(colour(self.ink))
        for number, (face, line) in enumerate(zip(fonts, lines, strict=True)):
            painter.setFont(face)
            strip = QRectF(box.left(), box.top() + number * pitch, box.width(), pitch)
            painter.drawText(strip, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, line)

    def _place(self, canvas: Canvas, size: QSizeF) -> tuple[QRectF, float]:
        area = canvas.view.area
        x, y = canvas.view.pixel(self.x, self.y)
        x = min(max(x, area.left()), area.right()) if np.isinf(self.x) else x
        y = min(max(y, area.top()), area.bottom()) if np.isinf(self.y) else y
        if not area.adjusted(-1, -1, 1, 1).contains(x, y):
            return QRectF(QPointF(x, y), size).translated(1e5, 0), np.inf
        lines_x, lines_y = np.concatenate([np.empty((2, 0)), *map(np.array, canvas.obstacles)], axis=1)
        best = QRectF(), np.inf
        for reach in (0,) if self.optional else (0, size.height()):
            for across, down in self.sides:
                left = x + across * (self.gap + size.width() / 2) - size.width() / 2
                top = y + down * (self.gap + reach + size.height() / 2) - size.height() / 2
                left = max(min(left, area.right() - size.width()), area.left())
                top = max(min(top, area.bottom() - size.height()), area.top())
                box = QRectF(QPointF(left, top), size)
                overlaps = [box.intersected(other) for other in canvas.taken]
                crossed = (
                    (lines_x > left) & (lines_x < box.right()) & (lines_y > top) & (lines_y < box.bottom())
                )
                cost = sum(part.width() * part.height() for part in overlaps) + 11 * np.count_nonzero(crossed)
                if cost == 0:
                    return box, 0
                if cost < best[1]:
                    best = box, float(cost)
        return best
