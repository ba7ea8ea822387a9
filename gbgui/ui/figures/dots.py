"""Points drawn one by one."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from math import ceil, isnan

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from gbgui.core.arrays import Floats
from gbgui.ui.figures.canvas import Canvas, Viewport
from gbgui.ui.theme import Ink, Paint, colour, look

_FEW = 24


class Shape(Enum):
    DISC = auto()
    RING = auto()
    DASH = auto()
    DIAMOND = auto()
    HALO = auto()
    """A ring with nothing inside, to go round another point."""


@dataclass(frozen=True, eq=False)
class Dots:
    x: ArrayLike
    y: ArrayLike
    ink: Paint | QColor = Ink.TEXT
    size: float = 9.0
    shape: Shape = Shape.DISC
    alpha: float = 1.0

    def paint(self, canvas: Canvas) -> None:
        size, painter = self.size * look.scale, canvas.painter
        ink = (self.ink if isinstance(self.ink, QColor) else colour(self.ink, self.alpha)).rgba()
        style = self.shape, size, ink, colour(Ink.CARD).rgba()
        x, y = self._pixels(canvas.view)
        if len(x) <= _FEW:
            canvas.taken += [
                QRectF(u - size / 2, v - size / 2, size, size) for u, v in zip(x, y, strict=True)
            ]
        if len(x) <= _FEW or not canvas.raster:
            for u, v in zip(x, y, strict=True):
                _draw(painter, QPointF(u, v), *style)
            return
        ratio = painter.deviceTransform().m11()
        stamp = _stamp(ratio, *style)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(x))
        # Centre; source rectangle; scale; rotation; opacity.
        table = fragments.ndarray()
        table[:, 0], table[:, 1] = x, y
        table[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1 / ratio, 1 / ratio, 0, 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(*fragments.drawargs(), stamp)  # type: ignore[call-arg]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _pixels(self, view: Viewport) -> tuple[list[float], list[float]] | tuple[Floats, Floats]:
        """Of the points that are not missing."""
        if isinstance(self.x, float | int) and isinstance(self.y, float | int):
            u, v = view.pixel(self.x, self.y)
            return ([], []) if isnan(u + v) else ([u], [v])
        x, y = view.x_pixels(self.x), view.y_pixels(self.y)
        known = ~np.isnan(x + y)
        if len(x) == len(y) and known.all():
            return x, y
        x, y = np.broadcast_arrays(x, y)
        return x[known], y[known]


@lru_cache(maxsize=512)
def _stamp(ratio: float, shape: Shape, size: float, ink: int, paper: int) -> QPixmap:
    side = ceil((size + 3) * ratio)
    stamp = QPixmap(side, side)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        _draw(painter, QPointF(side, side) / (2 * ratio), shape, size, ink, paper)
    return stamp


def _draw(painter: QPainter, centre: QPointF, shape: Shape, size: float, ink: int, paper: int) -> None:
    fore, back, radius = QColor.fromRgba(ink), QColor.fromRgba(paper), size / 2
    if shape is Shape.DASH:
        painter.setPen(QPen(fore, min(size / 4, 2.6), c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(centre - QPointF(radius - 1, 0), centre + QPointF(radius - 1, 0))
    elif shape is Shape.DISC:
        painter.setPen(QPen(back, 1) if size > 5 else Qt.PenStyle.NoPen)
        painter.setBrush(fore)
        painter.drawEllipse(centre, radius, radius)
    else:
        painter.setPen(QPen(fore, 2 if shape is Shape.HALO else min(size / 5, 1.4)))
        painter.setBrush(Qt.BrushStyle.NoBrush if shape is Shape.HALO else back)
        if shape is Shape.DIAMOND:
            corners = (radius, 0), (0, radius), (-radius, 0), (0, -radius)
            painter.drawPolygon(QPolygonF([centre + QPointF(*corner) for corner in corners]))
        else:
            painter.drawEllipse(centre, radius - 0.7, radius - 0.7)
