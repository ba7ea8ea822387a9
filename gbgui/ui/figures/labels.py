"""Text on a plot, placed where it covers least."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt

from gbgui.core.arrays import Floats
from gbgui.ui.figures.canvas import Canvas, within
from gbgui.ui.lettering import fitted
from gbgui.ui.theme import Ink, Paint, colour, font, scaled

Side = tuple[int, int]
ABOVE, BELOW, LEFT, RIGHT, CENTRE = (0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)
ABOVE_RIGHT, ABOVE_LEFT, BELOW_RIGHT, BELOW_LEFT = (1, -1), (-1, -1), (1, 1), (-1, 1)
ANY_SIDE = (ABOVE_RIGHT, ABOVE, ABOVE_LEFT, RIGHT, LEFT, BELOW_RIGHT, BELOW_LEFT, BELOW)

_AROUND = np.array([(x / 4, y / 2) for x in range(-6, 7) for y in range(-4, 5) if abs(x) >= 4 or abs(y) >= 2])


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
        faces = ((line, font(12, self.bold and not n)) for n, line in enumerate(self.text.split("\n")))
        lines = [(fitted(line, face, room, Qt.TextElideMode.ElideMiddle), face) for line, face in faces]
        widths = [line.width for line, _ in lines]
        pitch = scaled(15)
        box, cost = self._place(canvas, QSizeF(max(widths) + 4, pitch * len(lines)))
        if self.optional and cost > 10:
            return
        canvas.taken.append(box)
        painter = canvas.painter
        if not self.optional:
            painter.fillRect(box, colour(Ink.CARD, 0.75))
        painter.setPen(colour(self.ink))
        for number, (line, face) in enumerate(lines):
            painter.setFont(face)
            line.draw_level_with(
                painter, box.center().x() - line.width / 2, box.top() + (number + 0.5) * pitch
            )

    def _place(self, canvas: Canvas, size: QSizeF) -> tuple[QRectF, float]:
        area = canvas.view.area
        x, y = canvas.view.pixel(self.x, self.y)
        x = min(max(x, area.left()), area.right()) if math.isinf(self.x) else x
        y = min(max(y, area.top()), area.bottom()) if math.isinf(self.y) else y
        if not area.adjusted(-1, -1, 1, 1).contains(x, y):
            return QRectF(QPointF(x, y), size).translated(1e5, 0), np.inf
        width, height = size.width(), size.height()
        room = area.adjusted(0, 0, -min(width, area.width()), -min(height, area.height()))
        # The first side that is clear will do. Only if none is are the places all around weighed.
        for places in (self.sides, *(() if self.optional else (np.vstack((self.sides, _AROUND)),))):
            across, down = np.asarray(places).T
            left = within(x + across * (self.gap + width / 2) - width / 2, room.left(), room.right())
            top = within(y + down * (self.gap + height / 2) - height / 2, room.top(), room.bottom())
            first = QRectF(left[0], top[0], width, height)
            if not canvas.obstacles and not any(map(first.intersects, canvas.taken)):
                return first, 0.0
            cost = _clutter(canvas, left[:, None], top[:, None], width, height)
            if not cost[best := cost.argmin()] and places is self.sides:
                break
        else:
            away = np.hypot(within(x, left, left + width) - x, within(y, top, top + height) - y)
            best = np.argmin(cost + 1.5 * away)
        return QRectF(left[best], top[best], width, height), float(cost[best])


def _clutter(canvas: Canvas, left: Floats, top: Floats, width: float, height: float) -> Floats:
    """How much each box covers: other labels and points by area, and lines by length."""
    x, y = np.concatenate([np.empty((2, 0)), *canvas.obstacles], axis=1)
    near = (x > left.min()) & (x < left.max() + width) & (y > top.min()) & (y < top.max() + height)
    x, y = x[near], y[near]
    crossed = ((x > left) & (x < left + width) & (y > top) & (y < top + height)).sum(axis=1)
    lefts, tops, rights, bottoms = np.array([box.getCoords() for box in canvas.taken]).reshape(-1, 4).T
    wide = np.maximum(np.minimum(rights, left + width) - np.maximum(lefts, left), 0)
    tall = np.maximum(np.minimum(bottoms, top + height) - np.maximum(tops, top), 0)
    clutter: Floats = 4 * (wide * tall).sum(axis=1) + 11 * crossed
    return clutter
