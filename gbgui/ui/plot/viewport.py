"""Where the data lands in a plot's pixels."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from gbgui.core.arrays import Floats
from gbgui.ui.plot.marks import Dots, Points, Span
from gbgui.ui.widgets.theme import look

# So many spans beyond the edge is out of sight, and still near enough for Qt's rasteriser.
_FAR = 100


@dataclass(frozen=True)
class Viewport:
    """`area`, in the plot's pixels, shows the spans `x` and `y`."""

    area: QRectF
    x: Span
    y: Span
    scale: tuple[float, float] = 1.0, 1.0
    """What x and y are divided by before pyqtgraph sees them: see `scale_of`."""

    @cached_property
    def unit(self) -> tuple[float, float]:
        """The width and height of a pixel, in the data's units."""
        return (self.x[1] - self.x[0]) / self.area.width(), (self.y[1] - self.y[0]) / self.area.height()

    @cached_property
    def bounds(self) -> QRectF:
        """The two spans, as pyqtgraph has them."""
        (left, right), (bottom, top) = self.for_item(self.x, self.y)
        return QRectF(left, bottom, right - left, top - bottom)

    def for_item(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Points for pyqtgraph: two vectors, with what is infinite or far off brought nearer."""
        x, y = _near(x, self.x) / self.scale[0], _near(y, self.y) / self.scale[1]
        return (x, y) if x.shape == y.shape else (x + 0 * y, y + 0 * x)

    def moved(self, points: Dots | Points) -> tuple[ArrayLike, ArrayLike]:
        """Where they are in the data's units, once their offsets are added."""
        if points.offsets is None:
            return points.x, points.y
        across, up = (points.offsets * look.scale * self.unit).T
        return across + points.x, up + points.y

    def pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        x, y = (_near(x, self.x) - self.x[0]) / self.unit[0], (_near(y, self.y) - self.y[0]) / self.unit[1]
        return self.area.left() + x + 0 * y, self.area.bottom() - y + 0 * x

    def data(self, pixel: QPointF) -> tuple[float, float]:
        across, up = pixel.x() - self.area.left(), self.area.bottom() - pixel.y()
        return self.x[0] + across * self.unit[0], self.y[0] + up * self.unit[1]

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        column, row = (float(x) - self.x[0]) / self.unit[0], (float(y) - self.y[0]) / self.unit[1]
        return self.area.left() + column, self.area.bottom() - row


def scale_of(span: Span) -> float:
    """1 for an ordinary span, and a power of two near its width for a vast or a tiny one.

    Qt's geometry takes 1e-12 for zero and refuses 1e128, and a loss can be far beyond either.
    """
    power = math.frexp(span[1] - span[0])[1]
    return 2.0**power if abs(power) > 20 else 1.0


def within(values: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    """np.clip takes several times as long on a few values."""
    return np.asarray(np.minimum(np.maximum(values, low), high))


def _near(values: ArrayLike, span: Span) -> Floats:
    reach = _FAR * (span[1] - span[0])
    return within(np.array(values, float, ndmin=1, copy=None), span[0] - reach, span[1] + reach)
