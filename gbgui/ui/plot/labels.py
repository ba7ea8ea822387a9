"""A picture's labels, each placed where it covers least. pyqtgraph's TextItem stays wherever it is put."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter

from gbgui.core.arrays import Floats
from gbgui.ui.plot.items import FEW_DOTS, MarkItem
from gbgui.ui.plot.marks import Box, Dots, Label, Mark, Polyline
from gbgui.ui.plot.viewport import Viewport, within
from gbgui.ui.widgets.text_cache import ShapedText, elided, shaped_text
from gbgui.ui.widgets.theme import Ink, colour, font, look, scaled

_AROUND = np.array([(x / 4, y / 2) for x in range(-6, 7) for y in range(-4, 5) if abs(x) >= 4 or abs(y) >= 2])
_MIDDLE = Qt.TextElideMode.ElideMiddle
_ALONG = np.linspace(0, 1, 160)
# For each pixel by which another dot is nearer than a label's own. A point of a line under it costs 11.
_COST_OF_STRAYING = 120


class LabelsItem(MarkItem, pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._placed: list[tuple[Label, QRectF, list[tuple[ShapedText, QFont]]]] = []
        self.setZValue(math.inf)

    def show_mark(self, marks: Sequence[Mark], view: Viewport) -> None:
        """Shows the labels among `marks`, clear of the others."""
        labels = [mark for mark in marks if isinstance(mark, Label)]
        self._placed = []
        self.set_bounds(view)
        self.setVisible(bool(labels))
        self.update()
        if not labels:
            return
        obstacles, room = _Obstacles(marks, view), view.area.width() - 4
        for label in labels:
            faces = ((line, font(12, label.bold and not n)) for n, line in enumerate(label.text.split("\n")))
            lines = [(shaped_text(elided(line, face, room, _MIDDLE), face), face) for line, face in faces]
            size = max(line.width for line, _ in lines) + 4, scaled(15) * len(lines)
            if box := _place(label, *size, view, obstacles):
                obstacles.boxes.append(box.getCoords())
                self._placed.append((label, box, lines))

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.resetTransform()
        for label, box, lines in self._placed:
            if not label.optional:
                painter.fillRect(box, colour(Ink.CARD, 0.75))
            painter.setPen(colour(label.ink))
            for number, (line, face) in enumerate(lines):
                painter.setFont(face)
                middle = box.top() + (number + 0.5) * scaled(15)
                line.draw_centred_on(painter, box.center().x() - line.width / 2, middle)


class _Obstacles:
    """What labels keep clear of, in pixels: points along lines, and the boxes of dots, bars and labels."""

    def __init__(self, marks: Sequence[Mark], view: Viewport) -> None:
        self.boxes: list[object] = []
        points, dots = [np.empty((2, 0))], [np.empty((2, 0))]
        for mark in marks:
            if isinstance(mark, Polyline) and (count := np.size(mark.x)) > 1:
                along, places = _ALONG * (count - 1), np.arange(count)
                points.append(
                    np.array([np.interp(along, places, each) for each in view.pixels(mark.x, mark.y)])
                )
            elif isinstance(mark, Dots) and np.size(mark.x) <= FEW_DOTS:
                dots.append(np.array(view.pixels(*view.moved(mark))))
                half, centres = mark.size * look.scale / 2, dots[-1].T.tolist()
                self.boxes += [(x - half, y - half, x + half, y + half) for x, y in centres if x + y == x + y]
            elif isinstance(mark, Box) and mark.outline:
                across, down = np.sort(view.pixels(mark.x, mark.y))
                self.boxes.append((across[0], down[0], across[1], down[1]))
        self._points, self._dots = np.concatenate(points, axis=1), np.concatenate(dots, axis=1)

    def astray(self, x: float, y: float, left: Floats, top: Floats, width: float, height: float) -> Floats:
        """For a label of the dot at (x, y), how much nearer each box is to some other dot. Otherwise 0."""
        (across, down), left, top = self._dots, left[:, None], top[:, None]
        is_own = np.hypot(across - x, down - y) < 1
        if not is_own.any():
            return np.zeros(len(left))
        away = np.hypot(within(across, left, left + width) - across, within(down, top, top + height) - down)
        nearer: Floats = away[:, is_own.argmax()] - np.fmin.reduce(away, axis=1)
        return nearer

    def under(self, left: Floats, top: Floats, width: float, height: float) -> Floats:
        """How much each box covers: other boxes by area, and lines by length."""
        (x, y), left, top = self._points, left[:, None], top[:, None]
        near = (x > left.min()) & (x < left.max() + width) & (y > top.min()) & (y < top.max() + height)
        x, y = x[near], y[near]
        crossed = ((x > left) & (x < left + width) & (y > top) & (y < top + height)).sum(axis=1)
        lefts, tops, rights, bottoms = np.array(self.boxes).reshape(-1, 4).T
        wide = np.maximum(np.minimum(rights, left + width) - np.maximum(lefts, left), 0)
        tall = np.maximum(np.minimum(bottoms, top + height) - np.maximum(tops, top), 0)
        covered: Floats = 4 * (wide * tall).sum(axis=1) + 11 * crossed
        return covered


def _place(label: Label, width: float, height: float, view: Viewport, obstacles: _Obstacles) -> QRectF | None:
    """None for a label whose point is out of sight, and for an optional one that has no room."""
    area = view.area
    x, y = view.pixel(label.x, label.y)
    x = min(max(x, area.left()), area.right()) if math.isinf(label.x) else x
    y = min(max(y, area.top()), area.bottom()) if math.isinf(label.y) else y
    if not (area.left() - 1 <= x <= area.right() + 1 and area.top() - 1 <= y <= area.bottom() + 1):
        return None
    room = area.adjusted(0, 0, -min(width, area.width()), -min(height, area.height()))
    # The first side that is clear will do. Only if none is are the places all around weighed.
    for places in (label.sides, *(() if label.optional else (np.vstack((label.sides, _AROUND)),))):
        across, down = np.asarray(places).T
        left = within(x + across * (label.gap + width / 2) - width / 2, room.left(), room.right())
        top = within(y + down * (label.gap + height / 2) - height / 2, room.top(), room.bottom())
        if label.fixed:
            return QRectF(left[0], top[0], width, height)
        cost = obstacles.under(left, top, width, height)
        if not label.optional:
            cost = cost + _COST_OF_STRAYING * obstacles.astray(x, y, left, top, width, height)
        if not cost[best := cost.argmin()] and places is label.sides:
            break
    else:
        away = np.hypot(within(x, left, left + width) - x, within(y, top, top + height) - y)
        best = np.argmin(cost + 1.5 * away)
    return None if label.optional and cost[best] > 10 else QRectF(left[best], top[best], width, height)
