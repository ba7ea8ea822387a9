"""Everything that a plot shows, as plain data, and how it is laid out and painted."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from gbgui.ui.figures.axes import Axis
from gbgui.ui.figures.canvas import Canvas, Span, Viewport, pen
from gbgui.ui.figures.dots import Dots, Shape
from gbgui.ui.figures.labels import Label
from gbgui.ui.figures.marks import Box, Line, Mark, Segments, appearance
from gbgui.ui.lettering import fitted, lettered
from gbgui.ui.theme import Ink, Paint, colour, font, scaled

LEGEND_GAP = 6
_Align = Qt.AlignmentFlag


@dataclass(frozen=True, eq=False)
class Key:
    """An entry of the legend. Its sample is drawn in a unit square."""

    text: str
    sample: Sequence[Mark]


def dot_key(text: str, ink: Paint, shape: Shape = Shape.DISC) -> Key:
    return Key(text, [Dots(0.5, 0.5, ink, 13 if shape is Shape.DASH else 8, shape)])


def line_key(text: str, ink: Paint, dashed: bool = False) -> Key:
    return Key(text, [Segments(0, 0.5, 1, 0.5, ink, 2, dashed)])


def arrow_key(text: str, ink: Paint) -> Key:
    return Key(text, [Segments(0.5, 0, 0.5, 1, ink, 1.8, head=6)])


def box_key(text: str, ink: Paint, alpha: float = 1.0) -> Key:
    return Key(text, [Box((0.1, 0.9), (0.1, 0.9), ink, alpha)])


@dataclass(frozen=True, eq=False)
class Picture:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: Sequence[Key] = ()
    caption: str = ""
    """A sentence under the plot."""
    hold: Hashable = None
    """While successive pictures have the same `hold`, other than None, the axes stay still."""
    handles: Sequence[tuple[float, float]] = ()
    """Points that can be dragged."""
    square: bool = False
    """Whether a unit is as long on one axis as on the other."""
    steady: Sequence[Line] = ()
    """Lines under the marks that seldom change from one picture to the next."""

    def viewport(self, bounds: QRectF, x: Span, y: Span) -> Viewport:
        top = bounds.top() + LEGEND_GAP + len(self._legend_rows(bounds.width())) * scaled(18)
        bottom = bounds.bottom() - self._caption_box(bounds).height()
        bottom -= (scaled(18) if self.x.names != () else 4) + (scaled(15) if self.x.label else 0)
        ticks = self._y_ticks(y, bottom - top)
        widest = min(_widest(ticks), bounds.width() / 3)
        left = (
            bounds.left() + max(widest, scaled(20) if ticks else 0) + 14 + (scaled(15) if self.y.label else 0)
        )
        area = QRectF(round(left), top, max(bounds.right() - 14 - round(left), 10), max(bottom - top, 10))
        if self.square:
            unit = max((x[1] - x[0]) / area.width(), (y[1] - y[0]) / area.height())
            x, y = _around(x, unit * area.width()), _around(y, unit * area.height())
        return Viewport(area, x, y)

    def paint(self, painter: QPainter, bounds: QRectF, view: Viewport | None = None) -> None:
        view = view or self.viewport(bounds, self.x.span, self.y.span)
        painter.save()
        # The legend comes first, since Qt's SVG writer keeps a clip after the painter is restored.
        self.paint_legend(painter, bounds)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.paint_backdrop(painter, bounds, view)
        self.paint_marks(painter, view)
        painter.restore()

    def paint_backdrop(self, painter: QPainter, bounds: QRectF, view: Viewport) -> None:
        """The axes, the caption and the steady lines."""
        painter.save()
        painter.setFont(font(12))
        self._paint_y_axis(painter, bounds, view)
        self._paint_x_axis(painter, bounds, view)
        painter.drawText(
            self._caption_box(bounds), Qt.TextFlag.TextWordWrap | _Align.AlignVCenter, self.caption
        )
        canvas = _canvas(painter, view)
        for line in self.steady:
            line.paint(canvas)
        painter.restore()

    def paint_marks(self, painter: QPainter, view: Viewport) -> None:
        canvas = _canvas(painter, view)
        for line in self.steady:
            line.obstruct(canvas)
        for mark in sorted(self.marks, key=lambda mark: isinstance(mark, Label)):
            mark.paint(canvas)

    def layout(self, width: float) -> object:
        """Equal for two pictures that have the same axes and caption when they show the same spans."""
        x, y = (vars(axis) | {"span": None} for axis in (self.x, self.y))
        return x, y, self.caption, len(self._legend_rows(width)), self.square

    @property
    def legend_appearance(self) -> object:
        """Equal for two pictures that have the same legend."""
        return [(key.text, *map(appearance, key.sample)) for key in self.legend]

    def _y_ticks(self, span: Span, height: float) -> list[tuple[float, str]]:
        return self.y.ticks(
            span, max(height / scaled(36), 4) if self.y.names is None else height / scaled(15)
        )

    def _paint_y_axis(self, painter: QPainter, bounds: QRectF, view: Viewport) -> None:
        area, face = view.area, font(12)
        left, right = bounds.left() + 4 + (scaled(15) if self.y.label else 0), area.left() - 7
        ticks = [(view.pixel(0, value)[1], text) for value, text in self._y_ticks(view.y, area.height())]
        painter.setPen(pen(Ink.GRID))
        for y, _ in ticks if self.y.names is None else ():
            painter.drawLine(QLineF(area.left(), round(y), area.right(), round(y)))
        painter.setPen(colour(Ink.MUTED))
        for y, text in ticks:
            number = fitted(text, face, right - left)
            number.draw_level_with(painter, right - number.width, y)
        painter.save()
        painter.translate(bounds.left() + 4, area.bottom())
        painter.rotate(-90)
        title = fitted(self.y.label, face, area.height())
        title.draw_level_with(painter, (area.height() - title.width) / 2, scaled(16) / 2)
        painter.restore()

    def _paint_x_axis(self, painter: QPainter, bounds: QRectF, view: Viewport) -> None:
        area, face = view.area, font(12)
        ticks = self.x.ticks(view.x, area.width() / scaled(64 if self.x.names is None else 16))
        widest = _widest(ticks) + 8
        if self.x.names is not None:
            widest = min(widest, scaled(48))
        if widest * len(ticks) > area.width():
            ticks = self.x.ticks(view.x, area.width() / widest * (0.75 if self.x.names is None else 1))
        room = area.width() / max(len(ticks), 1) - 4 if self.x.names is not None else 400
        for value, text in ticks:
            x, number = view.pixel(value, 0)[0], fitted(text, face, room)
            left = min(x - number.width / 2, bounds.right() - number.width - 1)
            number.draw(painter, left, area.bottom() + scaled(15))
        title, top = fitted(self.x.label, face, area.width()), scaled(17) if self.x.names != () else 3
        title.draw_level_with(
            painter, area.center().x() - title.width / 2, area.bottom() + top + scaled(16) / 2
        )

    def _legend_rows(self, width: float) -> list[list[tuple[float, Key]]]:
        x = width
        rows: list[list[tuple[float, Key]]] = []
        for key in self.legend:
            needed = scaled(19) + lettered(key.text, font(12)).width
            if x + needed > width - 4:
                rows.append([])
                x = 12
            rows[-1].append((x, key))
            x += needed + 13
        return rows

    def paint_legend(self, painter: QPainter, bounds: QRectF) -> None:
        painter.setFont(font(12))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, keys in enumerate(self._legend_rows(bounds.width())):
            for x, key in keys:
                sample = QRectF(
                    bounds.left() + x, bounds.top() + 2 + number * scaled(18), scaled(14), scaled(13)
                )
                for mark in key.sample:
                    mark.paint(Canvas(painter, Viewport(sample, (0, 1), (0, 1))))
                painter.setPen(colour(Ink.MUTED))
                lettered(key.text, font(12)).draw(
                    painter, sample.left() + scaled(19), sample.top() + scaled(11)
                )

    def _caption_box(self, bounds: QRectF) -> QRectF:
        if not self.caption:
            return QRectF()
        box = bounds.adjusted(10, 0, -8, 0)
        height = QFontMetricsF(font(12)).boundingRect(box, Qt.TextFlag.TextWordWrap, self.caption).height()
        box.setTop(bounds.bottom() - height - 4)
        return box


def _widest(ticks: list[tuple[float, str]]) -> float:
    return max((lettered(text, font(12)).width for _, text in ticks), default=0)


def _canvas(painter: QPainter, view: Viewport) -> Canvas:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(view.area.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
    return Canvas(painter, view)


def _around(span: Span, width: float) -> Span:
    middle = (span[0] + span[1]) / 2
    return middle - width / 2, middle + width / 2
