"""The widget that shows a picture, and turns the mouse into clicks, drags, pans and zooms."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene

from gbgui.ui.plot.axis_item import PlotAxis
from gbgui.ui.plot.export import paint_scene
from gbgui.ui.plot.items import MarkItems
from gbgui.ui.plot.labels import LabelsItem
from gbgui.ui.plot.legend import Legend
from gbgui.ui.plot.marks import Points, Span
from gbgui.ui.plot.picture import Axis, Picture
from gbgui.ui.plot.viewport import Viewport, scale_of
from gbgui.ui.widgets.controls import button
from gbgui.ui.widgets.theme import Ink, colour, font, look, scaled

_GRAB_PIXELS, _LEGEND_GAP, _RIGHT_MARGIN = 11, 6, 14
# Or the last move of a drag may be dropped, and the point left behind the pointer.
pg.setConfigOption("mouseRateLimit", 0)


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Positions in its signals are in the data's units. The axes stay still while a handle is dragged."""

    clicked = Signal(float, float)
    dragged = Signal(int, float, float)
    """A handle's index, and where the pointer is."""
    dropped = Signal(int)
    resized = Signal()
    picture: Picture | None = None

    def __init__(self, name: str, zoomable: bool = False) -> None:
        super().__init__()
        self.view = Viewport(QRectF(0, 0, 1, 1), (0, 1), (0, 1))
        self._spans, self._zoomed = (self.view.x, self.view.y), False
        self._handle: int | None = None
        self._frame: object = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setCacheMode(self.CacheModeFlag.CacheNone)

        self.view_box = _ViewBox(zoomable)
        self.view_box.clicked.connect(self._report_click)
        self.view_box.dragging.connect(self._drag_handle)
        self.view_box.sigRangeChangedManually.connect(self._follow_box)
        self._x_axis, self._y_axis = PlotAxis("bottom", self.view_box), PlotAxis("left", self.view_box)
        scene = self.scene()
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        scene.sigMouseMoved.connect(self._set_cursor)
        for item in (self.view_box, self._x_axis, self._y_axis):
            scene.addItem(item)
        self._marks, self._labels = MarkItems(self.view_box.addItem), LabelsItem()
        self.view_box.addItem(self._labels)
        self._legend, self._caption = Legend(scene, self._x_axis), scene.addText("")
        self._caption.document().setDocumentMargin(2)

        tip = "The axes hold still between steps. Fit them to this one."
        self.refit_button = button("Fit axes", "small link", tip)
        self.refit_button.setParent(self)
        self.refit_button.hide()
        self.refit_button.clicked.connect(self.refit)
        self._look: object = None
        self._restyle()

    def show_picture(self, picture: Picture) -> None:
        held = picture.hold is not None and self.picture is not None and picture.hold == self.picture.hold
        self.picture = picture
        if self._handle is None and not held:
            self._spans, self._zoomed = (picture.x.span, picture.y.span), False
        elif self._handle is None and not self._zoomed:
            self._spans = _widened(self._spans[0], picture.x.span), _widened(self._spans[1], picture.y.span)
        self._lay_out()

    def refit(self) -> None:
        if self.picture:
            self._spans, self._zoomed = (self.picture.x.span, self.picture.y.span), False
            self._lay_out()

    def nearest(self, points: Points, x: float, y: float, within: float = 14) -> int | None:
        """Which of the points is closest on screen to a position, if any is within reach."""
        (across, up), (own_x, own_y) = self.view.unit, self.view.moved(points)
        with np.errstate(over="ignore"):
            distance = np.hypot(np.subtract(own_x, x) / across, np.subtract(own_y, y) / up)
        distance = np.nan_to_num(distance, nan=np.inf)
        return int(distance.argmin()) if len(distance) and distance.min() <= within else None

    def paint_on(self, painter: QPainter) -> None:
        """Paint what is on show, as vectors, on any device."""
        if self.picture:
            x, y = self._axes_on_show(self.picture)
            paint_picture(replace(self.picture, x=x, y=y), self.size(), painter)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 60)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._lay_out()
        if self.picture:
            self.resized.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        handled: bool = super().viewportEvent(event)
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            event.accept()  # pyqtgraph acts on these, yet would pass them on.
        return handled

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_look"):
            self._restyle()

    def _restyle(self) -> None:
        if self._look == (look.dark, look.scale):
            return
        self._look, self._frame = (look.dark, look.scale), None
        self.setBackground(colour(Ink.CARD))
        self._x_axis.restyle()
        self._y_axis.restyle()
        self._caption.setFont(font(12))
        self._caption.setDefaultTextColor(colour(Ink.MUTED))
        self._lay_out()

    def _lay_out(self) -> None:
        if (picture := self.picture) is None:
            return
        top = self._legend.show_keys(picture.legend, self.width()) + _LEGEND_GAP
        frame = self._axes_on_show(picture), picture.caption, picture.square, top, self.size()
        if frame != self._frame:
            self._frame = frame
            self._place_axes(picture, top, self._place_caption(picture.caption))
        self._marks.show_marks(picture.marks, self.view)
        self._labels.show_mark(picture.marks, self.view)
        self._place_button(picture)

    def _axes_on_show(self, picture: Picture) -> tuple[Axis, Axis]:
        return replace(picture.x, span=self._spans[0]), replace(picture.y, span=self._spans[1])

    def _place_caption(self, text: str) -> float:
        """Returns where it begins."""
        if text != self._caption.toPlainText():
            self._caption.setPlainText(text)
            self.setAccessibleDescription(text)
        if self._caption.textWidth() != self.width() - 14:
            self._caption.setTextWidth(self.width() - 14)
        top: float = self.height() - (round(self._caption.boundingRect().height()) if text else 0)
        self._caption.setPos(8, top)
        return top

    def _place_axes(self, picture: Picture, top: float, bottom: float) -> None:
        below = (scaled(18) if picture.x.names != () else 4) + (scaled(15) if picture.x.label else 0)
        height = max(bottom - below - top, 10)
        left = round(self._y_axis.choose_vertical_ticks(picture.y, self._spans[1], height, self.width() / 3))
        area = QRectF(left, top, max(self.width() - _RIGHT_MARGIN - left, 10), height)
        self.view_box.setAspectLocked(picture.square)
        self.view_box.setGeometry(area)
        x, y = self._spans
        scale = scale_of(x), scale_of(x if picture.square else y)
        self.view_box.setRange(xRange=np.divide(x, scale[0]), yRange=np.divide(y, scale[1]), padding=0)
        self.view = Viewport(area, *self._spans_of_box(scale), scale)
        self._x_axis.choose_horizontal_ticks(picture.x, self.view.x, area.width())
        self._x_axis.place(picture.x.label, QRectF(left, area.bottom(), area.width(), below), scale[0])
        self._y_axis.place(picture.y.label, QRectF(0, top, left, height), scale[1])
        self.view_box.updateMatrix()

    def _place_button(self, picture: Picture) -> None:
        spans = zip(self._spans, (picture.x.span, picture.y.span), strict=True)
        loose = any(_width(shown) > 1.6 * _width(needed) for shown, needed in spans)
        self.refit_button.setVisible(self._handle is None and (self._zoomed or loose))
        if not self.refit_button.isHidden():
            width = self.refit_button.sizeHint().width()
            top = round(self.view.area.bottom()) + (scaled(14) if picture.x.names != () else 0)
            self.refit_button.setGeometry(self.width() - width - 6, top, width, scaled(20))

    def _spans_of_box(self, scale: tuple[float, float]) -> tuple[Span, Span]:
        x, y = (np.array(self.view_box.viewRange()).T * scale).T.tolist()
        return tuple(x), tuple(y)

    def _follow_box(self) -> None:
        """The user has panned or zoomed."""
        x, y = self._spans_of_box(self.view.scale)
        if all(max(1e-12 * abs(span[0]), 1e-280) < _width(span) < 1e302 for span in (x, y)):
            self._spans, self._zoomed = (x, y), True
        self._frame = None
        self._lay_out()

    def _report_click(self, position: QPointF) -> None:
        self.clicked.emit(*self.view.data(position))

    def _handle_at(self, position: QPointF) -> int | None:
        if not self.picture or not len(self.picture.handles):
            return None
        x, y = np.asarray(self.picture.handles, dtype=float).T
        handles = Points(x, y, self.picture.handle_offsets)
        return self.nearest(handles, *self.view.data(position), within=scaled(_GRAB_PIXELS))

    def _set_cursor(self, position: QPointF) -> None:
        over = self._handle is not None or self._handle_at(position) is not None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if over else Qt.CursorShape.ArrowCursor)

    def _drag_handle(self, event: Any) -> None:
        """Accepts a drag that began on a handle."""
        if event.isStart():
            self._handle = self._handle_at(event.buttonDownScenePos())
        if (handle := self._handle) is None:
            return
        event.accept()
        if not event.isFinish():
            self.dragged.emit(handle, *self.view.data(event.scenePos()))
            return
        self._handle = None
        self.dropped.emit(handle)
        if self.picture:
            self.show_picture(self.picture)


class _ViewBox(pg.ViewBox):  # type: ignore[misc]
    """Offers each drag to the plot's handles before it pans."""

    clicked = Signal(QPointF)
    dragging = Signal(object)

    def __init__(self, zoomable: bool) -> None:
        super().__init__(enableMouse=zoomable, enableMenu=False)
        self.disableAutoRange()
        self._zoomable = zoomable

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(event.scenePos())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.dragging.emit(event)
            if self._zoomable and not event.isAccepted():
                super().mouseDragEvent(event, axis)


def paint_picture(picture: Picture, size: QSize, painter: QPainter) -> None:
    """Paint a picture from the origin, as vectors, on any device."""
    plot = Plot("")
    try:
        plot.resize(size)
        plot.show_picture(picture)
        paint_scene(plot, plot.view_box, painter)
    finally:
        shiboken6.delete(plot)


def _width(span: Span) -> float:
    return span[1] - span[0]


def _widened(held: Span, needed: Span) -> Span:
    """The needed span has a margin, into which the data may stray before the axis gives way."""
    slack = 0.04 * _width(needed)
    low = needed[0] if needed[0] + slack < held[0] else held[0]
    return low, needed[1] if needed[1] - slack > held[1] else held[1]
