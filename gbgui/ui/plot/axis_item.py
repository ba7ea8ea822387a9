"""An `Axis` on pyqtgraph's AxisItem: which ticks it has, and how they are spelled."""

import html
import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from gbgui.text.digits import show_number
from gbgui.ui.plot.marks import Span
from gbgui.ui.plot.picture import Axis
from gbgui.ui.widgets.text_cache import elided, shaped_text
from gbgui.ui.widgets.theme import Ink, colour, font, pen, scaled

Ticks = list[tuple[float, str]]
_LAST_DAY, _FIRST_DAY = 2_932_896, -719_162


class PlotAxis(pg.AxisItem):  # type: ignore[misc]
    """An axis whose ticks are chosen here. The left one also draws the grid."""

    _bounds = QRectF()

    def __init__(self, side: str, view_box: pg.ViewBox) -> None:
        super().__init__(side, pen=pg.mkPen(None), maxTickLength=0)
        self._upright = side == "left"
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickAlpha=255 * self._upright, autoExpandTextSpace=False)
        self.linkToView(view_box)
        self.setZValue(view_box.zValue() - 1)
        self._ticks: Ticks = []

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out any tick whose text is not wholly inside this."""
        return self._bounds

    def restyle(self) -> None:
        self.label.setFont(font(12))
        self.setStyle(tickFont=font(12), tickTextOffset=7 if self._upright else scaled(3))
        self.setTickPen(pen(Ink.GRID))
        self.setTextPen(colour(Ink.MUTED))

    def choose_vertical_ticks(self, axis: Axis, span: Span, height: float, most_width: float) -> float:
        """Returns the width that they and the title need."""
        most = max(height / scaled(36), 4) if axis.names is None else height / scaled(15)
        ticks = self.round_ticks(axis, span, most)
        self._ticks = [(value, elided(text, font(12), most_width)) for value, text in ticks]
        self.setGrid(255 if axis.names is None else False)
        return max(_widest(self._ticks), scaled(20) if ticks else 0) + 14 + (scaled(15) if axis.label else 0)

    def choose_horizontal_ticks(self, axis: Axis, span: Span, width: float) -> None:
        """As many as have room side by side. Names are shortened before any is left out."""
        named = axis.names is not None
        ticks = self.round_ticks(axis, span, width / scaled(16 if named else 64))
        widest = min(_widest(ticks) + 8, scaled(48) if named else math.inf)
        if widest * len(ticks) > width:
            ticks = self.round_ticks(axis, span, width / widest * (1 if named else 0.7))
        room = width / max(len(ticks), 1) - 4 if named else math.inf
        self._ticks = [(value, elided(text, font(12), room)) for value, text in ticks]

    def place(self, title: str, box: QRectF, scale: float) -> None:
        """Shows the ticks last chosen, and the title, in `box`."""
        self.setTicks([[(value / scale, text) for value, text in self._ticks]])
        width, height = box.width(), box.height()
        title = html.escape(elided(title, font(12), height if self._upright else width))
        if title != self.labelText:
            self.setLabel(title)
        self.setWidth(width) if self._upright else self.setHeight(height)
        self.setGeometry(box)
        self.prepareGeometryChange()
        overhang = scaled(6) if self._upright else 0
        self._bounds = QRectF(-box.left(), -overhang, self.getViewWidget().width(), height + 2 * overhang)
        text = self.label.boundingRect()
        if self._upright:
            self.label.setPos(4 + (scaled(16) - text.height()) / 2, (height + text.width()) / 2)
        else:
            self.label.setPos((width - text.width()) / 2, height - (scaled(16) + text.height()) / 2)

    def round_ticks(self, axis: Axis, span: Span, most: float) -> Ticks:
        """About `most` round positions within `span`, with their texts."""
        low, high = span
        if axis.ticks is not None:
            return list(axis.ticks[:: math.ceil(len(axis.ticks) / max(most + 1, 2)) or 1])
        if axis.names is not None:
            first, last = max(math.ceil(low), 0), min(math.floor(high), len(axis.names) - 1)
            stride = max(math.ceil((last - first + 1) / max(most, 1)), 1)
            return [(position, axis.names[position]) for position in range(first, last + 1, stride)]
        # pyqtgraph gives an axis of this length between 0.57 and 1.43 times `most` intervals.
        step = self.tickSpacing(low, high, size=300 * (most / 3.94) ** 2)[0][0]
        step = max(step, 1) if axis.whole or axis.dates else step
        counts = range(math.ceil(max(low, axis.first) / step), math.floor(min(high, axis.last) / step) + 1)
        values = [count * step for count in counts]
        if axis.dates:
            days = (day for day in values if _FIRST_DAY <= day <= _LAST_DAY)
            return [(day, str(np.datetime64(int(day), "D"))) for day in days]
        largest = max(abs(low), abs(high))
        digits = min(max(math.ceil(math.log10(largest / step)) + 1, 2), 16)
        units = (1e9, "bn"), (1e6, "M")
        unit, suffix = next(((unit, suffix) for unit, suffix in units if unit <= largest < 1e12), (1, ""))
        return [(value, show_number(value / unit, digits) + (suffix if value else "")) for value in values]


def _widest(ticks: Ticks) -> float:
    return max((shaped_text(text, font(12)).width for _, text in ticks), default=0)
