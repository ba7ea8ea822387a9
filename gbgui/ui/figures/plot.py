"""The widget that shows a picture, and turns the mouse into clicks, drags, pans and zooms."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from gbgui.core.arrays import Floats
from gbgui.ui.figures.canvas import Span, Viewport
from gbgui.ui.figures.layers import Layer
from gbgui.ui.figures.marks import appearance
from gbgui.ui.figures.picture import LEGEND_GAP, Picture
from gbgui.ui.theme import Ink, colour, look, scaled
from gbgui.ui.widgets import button

_GRAB_PIXELS, _CLICK_PIXELS = 11, 4


class Plot(QWidget):
    """Positions in its signals are in the data's units. The axes stay still while a handle is dragged."""

    clicked = Signal(float, float)
    dragged = Signal(int, float, float)
    """A handle's index, and where the pointer is."""
    dropped = Signal(int)

    def __init__(self, name: str, zoomable: bool = False) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self._zoomable, self._zoomed = zoomable, False
        self._spans: tuple[Span, Span] = (0, 1), (0, 1)
        self._pressed: QPointF | None = None
        self._handle: int | None = None
        self._moved = False
        self._laid_out: tuple[object, Viewport] | None = None
        self._backdrop, self._legend = Layer(), Layer()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.refit_button = button(
            "Fit axes", "small link", "The axes hold still between steps. Fit them to this one."
        )
        self.refit_button.setParent(self)
        self.refit_button.hide()
        self.refit_button.clicked.connect(self.refit)

    @property
    def view(self) -> Viewport:
        bounds = QRectF(self.rect())
        if self.picture is None:
            return Viewport(bounds, *self._spans)
        layout = self.picture.layout(bounds.width()), bounds, self._spans, look.scale
        if self._laid_out is None or self._laid_out[0] != layout:
            self._laid_out = layout, self.picture.viewport(bounds, *self._spans)
        return self._laid_out[1]

    def show_picture(self, picture: Picture) -> None:
        held = picture.hold is not None and self.picture is not None and picture.hold == self.picture.hold
        self.picture = picture
        self.setAccessibleDescription(picture.caption)
        if self._handle is not None or (held and self._zoomed):
            self._set_spans(*self._spans)
        elif held:
            self._set_spans(
                _widened(self._spans[0], picture.x.span), _widened(self._spans[1], picture.y.span)
            )
        else:
            self.refit()

    def refit(self) -> None:
        self._zoomed = False
        if self.picture:
            self._set_spans(self.picture.x.span, self.picture.y.span)

    def nearest(self, x: Floats, y: Floats, to_x: float, to_y: float, within: float = 14) -> int | None:
        """Which of the points is closest on screen to a position, if any is within reach."""
        view = self.view
        at_x, at_y = view.pixel(to_x, to_y)
        distance = np.nan_to_num(np.hypot(view.x_pixels(x) - at_x, view.y_pixels(y) - at_y), nan=np.inf)
        return int(distance.argmin()) if len(distance) and distance.min() <= within else None

    def paint_on(self, painter: QPainter) -> None:
        """Paint on any device, with no pixels kept from before."""
        painter.fillRect(self.rect(), colour(Ink.CARD))
        if self.picture:
            self.picture.paint(painter, QRectF(self.rect()), self.view)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 60)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture:
                self._paint_in_layers(painter, self.picture)
            else:
                self.paint_on(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_button()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._moved, self._handle = (
                event.position(),
                False,
                self._handle_at(event.position()),
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._pressed is None:
            over = self._handle_at(at) is not None
            self.setCursor(Qt.CursorShape.OpenHandCursor if over else Qt.CursorShape.ArrowCursor)
        elif self._moved or (at - self._pressed).manhattanLength() > _CLICK_PIXELS:
            self._moved = True
            view = self.view
            x, y = view.data(at.x(), at.y())
            if self._handle is not None:
                self.dragged.emit(self._handle, x, y)
            elif self._zoomable:
                from_x, from_y = view.data(self._pressed.x(), self._pressed.y())
                self._pressed, self._zoomed = at, True
                self._set_spans(_moved(view.x, from_x - x), _moved(view.y, from_y - y))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        handle, self._pressed, self._handle = self._handle, None, None
        if not self._moved:
            self.clicked.emit(*self.view.data(event.position().x(), event.position().y()))
        elif handle is not None:
            self.dropped.emit(handle)
            if self.picture:
                self.show_picture(self.picture)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._zoomable:
            event.ignore()
            return
        view, factor = self.view, 0.998 ** event.angleDelta().y()
        x, y = view.data(event.position().x(), event.position().y())
        self._zoomed = True
        self._set_spans(_zoomed(view.x, x, factor), _zoomed(view.y, y, factor))

    def _paint_in_layers(self, painter: QPainter, picture: Picture) -> None:
        bounds, view = QRectF(self.rect()), self.view
        shown = self._laid_out, *map(appearance, picture.steady)
        draw = partial(picture.paint_backdrop, bounds=bounds, view=view)
        self._backdrop.paint(painter, self.rect(), shown, draw)
        if picture.legend:
            strip = QRect(0, 0, self.width(), int(view.area.top()) - LEGEND_GAP)
            draw = partial(picture.paint_legend, bounds=bounds)
            self._legend.paint(painter, strip, picture.legend_appearance, draw)
        picture.paint_marks(painter, view)

    def _handle_at(self, at: QPointF) -> int | None:
        if not self.picture or not len(self.picture.handles):
            return None
        x, y = np.asarray(self.picture.handles, dtype=float).T
        return self.nearest(x, y, *self.view.data(at.x(), at.y()), within=scaled(_GRAB_PIXELS))

    def _set_spans(self, x: Span, y: Span) -> None:
        self._spans = x, y
        picture = self.picture
        loose = picture is not None and (
            _width(y) > 1.6 * _width(picture.y.span) or _width(x) > 1.6 * _width(picture.x.span)
        )
        self.refit_button.setVisible(self._handle is None and (self._zoomed or bool(loose)))
        self._place_button()
        self.update()

    def _place_button(self) -> None:
        if not self.refit_button.isHidden():
            self.refit_button.adjustSize()
            ticks = scaled(14) if self.picture and self.picture.x.names != () else 0
            top = round(self.view.area.bottom()) + ticks
            self.refit_button.resize(self.refit_button.width(), scaled(20))
            self.refit_button.move(self.width() - self.refit_button.width() - 6, top)


def _width(span: Span) -> float:
    return span[1] - span[0]


def _widened(held: Span, needed: Span) -> Span:
    """The needed span has a margin, into which the data may stray before the axis gives way."""
    slack = 0.04 * _width(needed)
    return needed[0] if needed[0] + slack < held[0] else held[0], needed[1] if needed[1] - slack > held[
        1
    ] else held[1]


def _moved(span: Span, by: float) -> Span:
    return span[0] + by, span[1] + by


def _zoomed(span: Span, centre: float, factor: float) -> Span:
    drawable = max(1e-12 * abs(centre), 1e-280) < _width(span) * factor < 1e280
    return (centre + (span[0] - centre) * factor, centre + (span[1] - centre) * factor) if drawable else span
