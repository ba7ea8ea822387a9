"""A painter that knows where data lands in pixels."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPen

from gbgui.core.arrays import Floats
from gbgui.ui.theme import Paint, colour, look

Span = tuple[float, float]
# Far enough off to be out of sight, and near enough for Qt's rasteriser. Infinity lands here.
_FAR = 30_000.0


@dataclass(frozen=True)
class Viewport:
    """`area`, in pixels, shows the spans `x` and `y` of the data."""

    area: QRectF
    x: Span
    y: Span

    @cached_property
    def _lines(self) -> tuple[float, float, float, float]:
        """For x and then y, the pixel at the start of the span and the pixels to a unit."""
        across, up = self.area.width() / (self.x[1] - self.x[0]), self.area.height() / (self.y[1] - self.y[0])
        return self.area.left(), across, self.area.bottom(), -up

    def x_pixels(self, x: ArrayLike) -> Floats:
        return _near((np.array(x, float, ndmin=1) - self.x[0]) * self._lines[1] + self._lines[0])

    def y_pixels(self, y: ArrayLike) -> Floats:
        return _near((np.array(y, float, ndmin=1) - self.y[0]) * self._lines[3] + self._lines[2])

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """Many times quicker, for one point, than going through arrays."""
        left, across, bottom, up = self._lines
        column, row = (float(x) - self.x[0]) * across + left, (float(y) - self.y[0]) * up + bottom
        return float(min(max(column, -_FAR), _FAR)), float(min(max(row, -_FAR), _FAR))

    def data(self, x_pixel: float, y_pixel: float) -> tuple[float, float]:
        return (
            self.x[0] + (x_pixel - self.area.left()) / self.area.width() * (self.x[1] - self.x[0]),
            self.y[0] + (self.area.bottom() - y_pixel) / self.area.height() * (self.y[1] - self.y[0]),
        )


@dataclass
class Canvas:
    """`taken` and `obstacles` record what has been drawn, so that labels can keep clear of it."""

    painter: QPainter
    view: Viewport
    taken: list[QRectF] = field(default_factory=list)
    obstacles: list[Floats] = field(default_factory=list)
    """Each has a row of x and a row of y."""

    @cached_property
    def raster(self) -> bool:
        """False when drawing into an SVG or a PDF, where shortcuts made of pixels would show."""
        return self.painter.paintEngine().type() == QPaintEngine.Type.Raster


def _near(pixels: Floats) -> Floats:
    return within(pixels, -_FAR, _FAR)


def within(values: Floats | float, low: Floats | float, high: Floats | float) -> Floats:
    """np.clip takes several times as long on a few values."""
    return np.asarray(np.minimum(np.maximum(values, low), high))


def pen(paint: Paint, width: float = 1.0, dashed: bool = False, alpha: float = 1.0) -> QPen:
    result = QPen(colour(paint, alpha), width * look.scale if width > 1 else width)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([4 / width, 3 / width])
    return result
