"""Text on a plot, placed where it covers least."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from gbgui.core.arrays import Floats
from gbgui.ui.figures.canvas import Canvas
from gbgui.ui.theme import Ink, Paint, colour, font, scaled, text_width

Side = tuple[int, int]
ABOVE, BELOW, LEFT, RIGHT, CENTRE = (0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)
ABOVE_RIGHT, ABOVE_LEFT, BELOW_RIGHT, BELOW_LEFT = (1, -1), (-1, -1), (1, 1), (-1, 1)
ANY_SIDE = (ABOVE_RIGHT, ABOVE, ABOVE_LEFT, RIGHT, LEFT, BELOW_RIGHT, BELOW_LEFT, BELOW)

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_AROUND = [(x / 4, y / 2) for x in range(-6, 7) for y in range(-4, 5) if abs(x) >= 4 or abs(y) >= 2]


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
        room = canvas.view.area.width() - 4
        lines = [_fitted(line, self.bold and not n, room) for n, line in enumerate(self.text.split("\n"))]
        widths = [width for _, _, width in lines]
        pitch = scaled(15)
        box, cost = self._place(canvas, QSizeF(max(widths) + 4, pitch * len(lines)))
        if self.optional and cost > 10:
            return
        canvas.taken.append(box)
        painter = canvas.painter
        if not self.optional:
            painter.fillRect(box, colour(Ink.CARD, 0.75))
        painter.setPen(colour(self.ink))
        for number, (line, face, _) in enumerate(lines):
            painter.setFont(face)
            strip = QRectF(box.left(), box.top() + number * pitch, box.width(), pitch)
            painter.drawText(strip, _CENTRED, line)

    def _place(self, canvas: Canvas, size: QSizeF) -> tuple[QRectF, float]:
        area = canvas.view.area
        x, y = canvas.view.pixel(self.x, self.y)
        x = min(max(x, area.left()), area.right()) if math.isinf(self.x) else x
        y = min(max(y, area.top()), area.bottom()) if math.isinf(self.y) else y
        if not area.adjusted(-1, -1, 1, 1).contains(x, y):
            return QRectF(QPointF(x, y), size).translated(1e5, 0), np.inf
        width, height = size.width(), size.height()
        right, bottom = max(area.right() - width, area.left()), max(area.bottom() - height, area.top())
        # The first side that is clear will do. Only if none is are the places all around weighed.
        for places in (self.sides, *(() if self.optional else ((*self.sides, *_AROUND),))):
            corners = [
                (
                    min(max(x + across * (self.gap + width / 2) - width / 2, area.left()), right),
                    min(max(y + down * (self.gap + height / 2) - height / 2, area.top()), bottom),
                )
                for across, down in places
            ]
            first = QRectF(*corners[0], width, height)
            if not canvas.obstacles and not any(map(first.intersects, canvas.taken)):
                return first, 0.0
            left, top = np.array(corners).T
            cost = _clutter(canvas, left[:, None], top[:, None], width, height)
            if not cost[best := cost.argmin()] and places is self.sides:
                break
        else:
            away = np.hypot(np.clip(x, left, left + width) - x, np.clip(y, top, top + height) - y)
            best = np.argmin(cost + 1.5 * away)
        return QRectF(*corners[best], width, height), float(cost[best])


def _fitted(line: str, bold: bool, room: float) -> tuple[str, QFont, float]:
    face = font(12, bold)
    if text_width(line, 12, bold) > room:
        line = QFontMetricsF(face).elidedText(line, Qt.TextElideMode.ElideMiddle, room)
    return line, face, text_width(line, 12, bold)


def _clutter(canvas: Canvas, left: Floats, top: Floats, width: float, height: float) -> Floats:
    """How much each box covers: other labels and points by area, and lines by length."""
    x, y = np.concatenate([np.empty((2, 0)), *map(np.array, canvas.obstacles)], axis=1)
    crossed = ((x > left) & (x < left + width) & (y > top) & (y < top + height)).sum(axis=1)
    lefts, tops, rights, bottoms = np.array([box.getCoords() for box in canvas.taken]).reshape(-1, 4).T
    wide = np.maximum(np.minimum(rights, left + width) - np.maximum(lefts, left), 0)
    tall = np.maximum(np.minimum(bottoms, top + height) - np.maximum(tops, top), 0)
    clutter: Floats = 4 * (wide * tall).sum(axis=1) + 11 * crossed
    return clutter
