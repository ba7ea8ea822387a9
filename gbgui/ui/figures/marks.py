"""The lines and shapes of a picture. Positions are in the data's units, and sizes in pixels."""

from dataclasses import dataclass
from math import ceil
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPolygonF

from gbgui.core.arrays import Floats, Ints
from gbgui.ui.figures.canvas import Canvas, Span, pen
from gbgui.ui.theme import Ink, Paint, colour, look, tint

# Thick antialiased strokes cost about 50 µs each, so crowds are drawn with plain hairlines.
_CROWD = 150
_ALONG = np.linspace(0, 1, 160)
EVERYWHERE = (-np.inf, np.inf)


class Mark(Protocol):
    def paint(self, canvas: Canvas) -> None: ...


def appearance(mark: Mark) -> object:
    """Equal for two marks that look the same."""
    parts = vars(mark).values()
    return type(mark), [
        (part.shape, part.tobytes()) if isinstance(part, np.ndarray) else part for part in parts
    ]


@dataclass(frozen=True, eq=False)
class Line:
    """Joins points in order, with a gap at NaN. Labels avoid it."""

    x: ArrayLike
    y: ArrayLike
    ink: Paint = Ink.TEXT
    width: float = 2.0
    dashed: bool = False
    alpha: float = 1.0

    def obstruct(self, canvas: Canvas) -> tuple[Floats, Floats]:
        """Make labels avoid the line. Returns its pixels."""
        x, y = canvas.view.x_pixels(self.x), canvas.view.y_pixels(self.y)
        if len(x) > 1:
            along, places = _ALONG * (len(x) - 1), np.arange(len(x))
            canvas.obstacles.append(np.array((np.interp(along, places, x), np.interp(along, places, y))))
        return x, y

    def paint(self, canvas: Canvas) -> None:
        x, y = self.obstruct(canvas)
        if len(x) < 2:
            return
        stroke = pen(self.ink, self.width, self.dashed, self.alpha)
        if canvas.raster and len(x) > 4 * _CROWD and not self.dashed:
            # Outlining one long thick path is far slower than two hairlines side by side.
            stroke.setWidthF(1)
            _join(canvas.painter, x + 0.7, y + 0.7, stroke)
        _join(canvas.painter, x, y, stroke)


def _join(painter: QPainter, x: Floats, y: Floats, stroke: QPen) -> None:
    if np.isnan(x + y).any():
        painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), stroke)
        return
    corners = pg.functions.create_qpolygonf(len(x))
    table = pg.functions.ndarray_from_qpolygonf(corners)
    table[:, 0], table[:, 1] = x, y
    painter.setPen(stroke)
    painter.drawPolyline(corners)


@dataclass(frozen=True, eq=False)
class Segments:
    """Separate strokes from (x0, y0) to (x1, y1). The four broadcast against each other."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    ink: Paint = Ink.TEXT
    width: float = 1.0
    dashed: bool = False
    alpha: float = 1.0
    head: float = 0.0
    """The length of an arrowhead at (x1, y1)."""
    packed: bool = False
    """Upright strokes one unit apart, made wide enough to touch: gaps of part of a pixel would shimmer."""

    def paint(self, canvas: Canvas) -> None:
        view, painter = canvas.view, canvas.painter
        ends: tuple[Any, ...] = self.x0, self.y0, self.x1, self.y1
        if not (self.head or self.packed) and all(isinstance(end, float | int) for end in ends):
            painter.setPen(pen(self.ink, self.width, self.dashed, self.alpha))
            painter.drawLine(QLineF(*view.pixel(*ends[:2]), *view.pixel(*ends[2:])))
            return
        x0, y0, x1, y1 = np.broadcast_arrays(
            view.x_pixels(self.x0), view.y_pixels(self.y0), view.x_pixels(self.x1), view.y_pixels(self.y1)
        )
        if (missing := np.isnan(x0 + y0 + x1 + y1)).any():
            x0, y0, x1, y1 = (end[~missing] for end in (x0, y0, x1, y1))
        if not len(x0):
            return
        crowded = self.packed or len(x0) > _CROWD
        width = 1 if crowded else self.width
        if self.packed:
            pitch = view.area.width() / (view.x[1] - view.x[0])
            width = ceil(pitch) if pitch < 3 else min(round(pitch) - 1, 4)
        if self.head and not crowded:
            x1, y1 = self._paint_heads(painter, x0, y0, x1, y1)
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(x0))
        lines.ndarray().T[:] = x0, y0, x1, y1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
        stroke = pen(self.ink, width, self.dashed, self.alpha)
        if self.packed:
            stroke.setColor(tint(self.ink, self.alpha))
        painter.setPen(stroke)
        painter.drawLines(*lines.drawargs())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_heads(
        self, painter: QPainter, x0: Floats, y0: Floats, x1: Floats, y1: Floats
    ) -> tuple[Floats, Floats]:
        """Returns where the shafts end. A short arrow gets a small head, so that it never overshoots."""
        length = np.maximum(np.hypot(x1 - x0, y1 - y0), 1e-9)
        share = np.minimum(self.head * look.scale / length, 1)
        dx, dy = (x1 - x0) * share, (y1 - y0) * share
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(self.ink, self.alpha))
        for x, y, u, v in zip(x1.tolist(), y1.tolist(), dx.tolist(), dy.tolist(), strict=True):
            wings = QPointF(x - u - v / 2, y - v + u / 2), QPointF(x - u + v / 2, y - v - u / 2)
            painter.drawPolygon(QPolygonF([QPointF(x, y), *wings]))
        return x1 - 0.9 * dx, y1 - 0.9 * dy


@dataclass(frozen=True, eq=False)
class Box:
    """A filled rectangle, at least `least` pixels wide. An infinite side stops at the plot's edge."""

    x: Span
    y: Span = EVERYWHERE
    ink: Paint = Ink.ACCENT
    alpha: float = 0.1
    outline: float = 0.0
    least: float = 1.0

    def paint(self, canvas: Canvas) -> None:
        (left, bottom), (right, top) = map(canvas.view.pixel, self.x, self.y)
        grow = max(self.least - abs(right - left), 0) / 2
        box = QRectF(QPointF(left, top), QPointF(right, bottom)).normalized().adjusted(-grow, 0, grow, 0)
        box = box.intersected(canvas.view.area)
        canvas.painter.fillRect(box, colour(self.ink, self.alpha))
        if self.outline:
            canvas.painter.setPen(pen(self.ink, self.outline))
            canvas.painter.setBrush(Qt.BrushStyle.NoBrush)
            canvas.painter.drawRect(box)


@dataclass(frozen=True, eq=False)
class Tiles:
    """A grid of colours. Cell [j, i] lies between edges i and i + 1 of x, and j and j + 1 of y."""

    x_edges: Floats
    y_edges: Floats
    shades: Ints
    """Indices into `colours`."""
    colours: Ints
    """Packed as 0xAARRGGBB."""

    def paint(self, canvas: Canvas) -> None:
        area, view = canvas.view.area, canvas.view
        across = np.linspace(*view.x, max(round(area.width()), 2))
        down = np.linspace(*view.y, max(round(area.height()), 2))[::-1]
        columns, rows = np.searchsorted(self.x_edges[1:-1], across), np.searchsorted(self.y_edges[1:-1], down)
        canvas.painter.drawImage(area, packed_image(self.colours[self.shades][rows][:, columns]))


def packed_image(pixels: Ints) -> QImage:
    image: QImage = pg.functions.ndarray_to_qimage(
        np.ascontiguousarray(pixels, dtype=np.uint32), QImage.Format.Format_ARGB32
    )
    return image.copy()
