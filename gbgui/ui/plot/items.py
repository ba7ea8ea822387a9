"""The pyqtgraph item that shows each kind of mark. Items are kept, and given the next picture's marks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import ceil
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from gbgui.core.arrays import Floats
from gbgui.ui.plot.images import cloud_pixels, tile_pixels
from gbgui.ui.plot.marks import MOST_MARKS, Box, Cloud, Dots, Label, Mark, Polyline, Segments, Shape, Tiles
from gbgui.ui.plot.viewport import Viewport
from gbgui.ui.widgets.theme import Ink, Paint, colour, look, pen, tint

# Thick antialiased strokes cost about 50 µs each, so crowds are drawn with plain hairlines.
_CROWD = 150
# Up to this many dots are drawn exactly. More are stamped, to the nearest pixel.
FEW_DOTS = 24
_NO_PEN = QPen(Qt.PenStyle.NoPen)


class MarkItem:
    """Goes before a pyqtgraph item among a class's bases. It takes the view for its bounds, since pyqtgraph
    would work them out afresh at every step, for an automatic range that is never used."""

    _bounds = _in_view = QRectF()
    prepareGeometryChange: Callable[[], None]
    getViewWidget: Callable[[], QWidget]

    def boundingRect(self) -> QRectF:
        return self._bounds

    def viewRect(self) -> QRectF:
        return self._in_view

    def shape(self) -> QPainterPath:
        """Nothing for the mouse to hit, so that every click and drag reaches the view box."""
        return QPainterPath()

    def set_bounds(self, view: Viewport) -> None:
        self.prepareGeometryChange()
        # A key's dots overhang its square.
        across, up = 2 * view.unit[0] / view.scale[0], 2 * view.unit[1] / view.scale[1]
        self._in_view, self._bounds = view.bounds, view.bounds.adjusted(-across, -up, across, up)

    def show_mark(self, mark: Any, view: Viewport) -> None:
        raise NotImplementedError

    def _pen(self, ink: Paint, width: float, dashed: bool = False, alpha: float = 1.0) -> QPen:
        return _cosmetic(pen(ink, width, dashed, alpha), self.getViewWidget().devicePixelRatioF())


class PolylineItem(MarkItem, pg.PlotCurveItem):  # type: ignore[misc]
    def show_mark(self, line: Polyline, view: Viewport) -> None:
        x, y = view.for_item(line.x, line.y)
        stroke = self._pen(line.ink, line.width, line.dashed, line.alpha)
        # Outlining one long thick path is far slower than drawing its pieces.
        in_pieces = len(x) > _CROWD and not line.dashed and line.alpha == 1
        self.setSegmentedLineMode("on" if in_pieces else "off")
        if in_pieces:
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
        gaps = bool(np.isnan(x + y).any())
        connect = "finite" if gaps else "all"
        self.setData(x, y, pen=stroke, connect=connect, skipFiniteCheck=not gaps, antialias=True)


class SegmentsItem(MarkItem, pg.PlotCurveItem):  # type: ignore[misc]
    def show_mark(self, mark: Segments, view: Viewport) -> None:
        x, y = _ends(mark, view.for_item)
        crowded = mark.packed or len(x) > _CROWD
        width = 1 if crowded else mark.width
        if mark.packed:
            pitch = 1 / view.unit[0]
            width = ceil(pitch) if pitch < 3 else min(round(pitch) - 1, 4)
        stroke = self._pen(mark.ink, width, mark.dashed, mark.alpha)
        if mark.packed:
            stroke.setColor(tint(mark.ink, mark.alpha))
        self.setSegmentedLineMode("on")
        self.setData(x.ravel(), y.ravel(), pen=stroke, connect="pairs", antialias=not crowded)


class LevelItem(MarkItem, pg.InfiniteLine):  # type: ignore[misc]
    """A level line from edge to edge. Its bounds are its own, since they say where it ends."""

    boundingRect = pg.InfiniteLine.boundingRect

    def __init__(self) -> None:
        super().__init__(angle=0)

    def show_mark(self, mark: Segments, view: Viewport) -> None:
        self.setPen(self._pen(mark.ink, mark.width, mark.dashed, mark.alpha))
        self.setValue(float(view.for_item(0, mark.y0)[1][0]))
        self.viewTransformChanged()


class ArrowsItem(MarkItem, pg.GraphicsObject):  # type: ignore[misc]
    """pyqtgraph's ArrowItem is one arrow of a set length in pixels. These join points of the data."""

    def show_mark(self, mark: Segments, view: Viewport) -> None:
        self._pen_of_shafts = pen(mark.ink, mark.width, mark.dashed, mark.alpha)
        self._shafts, self._heads = [], []
        for (x0, x1), (y0, y1) in zip(*(ends.tolist() for ends in _ends(mark, view.pixels)), strict=True):
            tail, tip = QPointF(x0, y0), QPointF(x1, y1)
            # A short arrow gets a small head, so that it never overshoots.
            back = (tail - tip) * min(mark.head * look.scale / max(QLineF(tail, tip).length(), 1e-9), 1)
            wing = QPointF(-back.y(), back.x()) / 2
            self._shafts.append(QLineF(tail, tip + back * 0.9))
            self._heads.append(QPolygonF([tip, tip + back + wing, tip + back - wing]))
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.resetTransform()
        painter.setPen(self._pen_of_shafts)
        painter.drawLines(self._shafts)
        painter.setPen(_NO_PEN)
        painter.setBrush(self._pen_of_shafts.color())
        for head in self._heads:
            painter.drawPolygon(head)


class BoxesItem(MarkItem, pg.BarGraphItem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(x0=[], x1=[], y0=[], y1=[])

    def show_mark(self, boxes: Sequence[Box], view: Viewport) -> None:
        x, y = np.sort([box.x for box in boxes]), np.array([box.y for box in boxes])
        least = np.array([box.least for box in boxes]) * view.unit[0]
        x = x + np.maximum(least - (x[:, 1] - x[:, 0]), 0)[:, None] * (-0.5, 0.5)
        (x0, x1), (y0, y1) = view.for_item(x.clip(*view.x).T, y.clip(*view.y).T)
        pens = [self._pen(box.ink, box.outline) if box.outline else _NO_PEN for box in boxes]
        brushes = [QBrush(colour(box.ink, box.alpha)) for box in boxes]
        self.setOpts(x0=x0, x1=x1, y0=y0, y1=y1, pens=pens, brushes=brushes)


class DotsItem(MarkItem, pg.ScatterPlotItem):  # type: ignore[misc]
    _stamp: object = None

    def show_mark(self, dots: Dots, view: Viewport) -> None:
        x, y = view.for_item(*view.moved(dots))
        ratio = self.getViewWidget().devicePixelRatioF()
        style = _dot_style(dots.shape, dots.size * look.scale, dots.ink, dots.alpha, look.dark, ratio)
        stamped = len(x) > FEW_DOTS
        # setData takes 1 µs a point to look up stamps. So it gets points to spare, which are then moved.
        if (style, stamped) != self._stamp or len(x) > len(self.getData()[0]):
            self._stamp, room = (style, stamped), np.zeros(min(2 * len(x), max(len(x), MOST_MARKS)))
            self.setData(x=room, y=room, useCache=stamped, antialias=True, **style)
        for kept, new in zip(self.getData(), (x, y), strict=True):
            kept[: len(new)], kept[len(new) :] = new, np.nan
        self.update()


class ImageItem(MarkItem, pg.ImageItem):  # type: ignore[misc]
    """Its bounds are its own, since it counts in its pixels."""

    boundingRect = pg.ImageItem.boundingRect

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")

    def show_mark(self, mark: Cloud | Tiles, view: Viewport) -> None:
        pixels = cloud_pixels(mark, view) if isinstance(mark, Cloud) else tile_pixels(mark, view)
        self.setImage(pixels, levels=None, rect=view.bounds)


class MarkItems:
    """The items of one view. `add` puts a new item into that view."""

    def __init__(self, add: Callable[[Any], None]) -> None:
        self._add = add
        self._items: dict[object, list[Any]] = defaultdict(list)
        self._shown: dict[MarkItem, object] = {}

    def show_marks(self, marks: Sequence[Mark], view: Viewport) -> None:
        """Labels are left to `LabelsItem`."""
        spare = {pool: items[::-1] for pool, items in self._items.items()}
        setting = view, look.dark, look.scale
        for depth, (kind, mark) in enumerate(_with_kinds(marks)):
            # Dots keep to an item that has their stamp.
            pool = (mark.shape, mark.ink, np.size(mark.x) > FEW_DOTS) if isinstance(mark, Dots) else kind
            item = spare[pool].pop() if spare.get(pool) else self._new(kind, pool)
            if item.zValue() != depth:
                item.setZValue(depth)
            shown = setting, _appearance(mark)
            if shown != self._shown.get(item):
                self._shown[item] = shown
                item.set_bounds(view)
                item.show_mark(mark, view)
                item.show()
        for items in spare.values():
            for item in items:
                if self._shown.pop(item, None):
                    item.hide()

    def _new(self, kind: type, pool: object) -> Any:
        item = kind()
        self._items[pool].append(item)
        self._add(item)
        return item


def _with_kinds(marks: Sequence[Mark]) -> Iterator[tuple[type, Any]]:
    """Boxes that follow one another share an item."""
    for kind, run in groupby((mark for mark in marks if _needs_item(mark)), _kind):
        alike = list(run)
        yield from [(kind, alike)] if kind is BoxesItem else ((kind, mark) for mark in alike)


def _needs_item(mark: Mark) -> bool:
    empty = any(isinstance(part, np.ndarray) and not part.size for part in vars(mark).values())
    return not (empty or isinstance(mark, Label))


def _kind(mark: Mark) -> type:
    if not isinstance(mark, Segments):
        return {Polyline: PolylineItem, Box: BoxesItem, Dots: DotsItem}.get(type(mark), ImageItem)
    if mark.head:
        return ArrowsItem
    return LevelItem if isinstance(mark.x0, float) and mark.x0 == -np.inf else SegmentsItem


def _appearance(mark: Mark | list[Mark]) -> object:
    """Equal only for marks that look the same."""
    if isinstance(mark, list):
        return [_appearance(each) for each in mark]
    if isinstance(mark, Cloud):
        return object()  # It is too large to compare, and its counts are kept anyway.
    return [part.tobytes() if isinstance(part, np.ndarray) else part for part in vars(mark).values()]


def _ends(mark: Segments, convert: Callable[..., tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """x and y, each of shape (segments, 2), without the segments that have a NaN."""
    ends = np.column_stack(np.broadcast_arrays(*convert(mark.x0, mark.y0), *convert(mark.x1, mark.y1)))
    ends = ends[~np.isnan(ends.sum(axis=1))]
    return ends[:, 0::2], ends[:, 1::2]


def _cosmetic(stroke: QPen, pixel_ratio: float) -> QPen:
    """A cosmetic pen ignores the axes' scales, and also the screen's."""
    stroke.setWidthF(stroke.widthF() * pixel_ratio)
    stroke.setCosmetic(True)
    return stroke


@lru_cache(maxsize=512)
def _dot_style(
    shape: Shape, size: float, ink: Paint, alpha: float, dark: bool, ratio: float
) -> dict[str, object]:
    """Kept, because pyqtgraph knows its stamps by the identity of their pens and brushes."""
    fore, back, outline = colour(ink, alpha), colour(Ink.CARD), QPainterPath()
    radius = 0.5 if shape in (Shape.DISC, Shape.DIAMOND) else 0.5 - 0.7 / size
    if shape is Shape.DASH:
        thickness = min(0.25, 2.6 / size)
        outline.addRoundedRect(-0.5, -thickness / 2, 1, thickness, thickness / 2, thickness / 2)
    elif shape is Shape.DIAMOND:
        outline.addPolygon([QPointF(*corner) / 2 for corner in ((1, 0), (0, 1), (-1, 0), (0, -1))])
        outline.closeSubpath()
    else:
        outline.addEllipse(QPointF(), radius, radius)
    if shape in (Shape.DISC, Shape.DASH):
        # A dark disc on the dark theme's map would be lost without a pale rim.
        rim = colour(Ink.MUTED) if dark and fore.lightnessF() < 0.35 else back
        edge, fill = QPen(rim, 1) if shape is Shape.DISC and size > 5 else _NO_PEN, QBrush(fore)
    elif shape is Shape.HALO:
        edge, fill = QPen(fore, 2), QBrush()
    else:
        edge, fill = QPen(fore, min(size / 5, 1.4)), QBrush(back)
    return {"symbol": outline, "size": size, "pen": _cosmetic(QPen(edge), ratio), "brush": fill}
