"""The widget that shows a tree diagram, with fit, zoom and pan."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from gbgui.ui.figures.tree_drawing import LEGIBLE, TreeDrawing
from gbgui.ui.figures.tree_layout import Knot
from gbgui.ui.theme import Ink, colour
from gbgui.ui.widgets import button, row, tooltip

_SCALE_STEPS = 25


class TreeDiagram(QWidget):
    """A tree too large to be both whole and legible starts legible, centred on the selected node."""

    node_clicked = Signal(object)
    """A node's index, or None for the background."""
    node_double_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.drawing: TreeDrawing | None = None
        self._knots: list[Knot] = []
        self._path: tuple[int, ...] = ()
        self._describe: Callable[[int], str] | None = None
        self._scale: float | None = None
        self._whole = False
        self._centre = QPointF()
        self._pressed: QPointF | None = None
        self._moved = False
        self.setAccessibleName("Tree diagram")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.fit_button = button("Fit", "small", "Show the whole tree")
        zoom_in, zoom_out = (
            button("+", "small", "Zoom in (Ctrl and the wheel)"),
            button("−", "small", "Zoom out"),
        )
        self.fit_button.clicked.connect(self.fit)
        zoom_in.clicked.connect(self.zoom_in)
        zoom_out.clicked.connect(self.zoom_out)
        self._tools = QWidget(self)
        self._tools.setLayout(row(zoom_out, zoom_in, self.fit_button, spacing=1))
        self._tools.hide()

    @property
    def scale(self) -> float:
        fitting = self.drawing.fitting_scale if self.drawing else 1.0
        # Glyphs are rendered anew for each scale, so one stage's tree shares its scale with the next.
        fitting = math.floor(fitting * _SCALE_STEPS) / _SCALE_STEPS if fitting > LEGIBLE else fitting
        return self._scale or (fitting if self._whole else max(fitting, LEGIBLE))

    @property
    def transform(self) -> QTransform:
        """From the drawing's coordinates to the widget's."""
        moved = QTransform.fromTranslate(self.width() / 2, self.height() / 2).scale(self.scale, self.scale)
        return moved.translate(-self._centre.x(), -self._centre.y())

    def show_tree(
        self, knots: list[Knot], path: tuple[int, ...], describe: Callable[[int], str] | None = None
    ) -> None:
        """`path` runs from the root to the selected node, and `describe` gives a node's tooltip."""
        reshaped = [knot.children for knot in knots] != [knot.children for knot in self._knots]
        follow = reshaped or path != self._path
        self._knots, self._path, self._describe = knots, path, describe
        self._lay_out()
        if self.drawing and follow:
            box = self.drawing.layout.boxes[path[-1] if path else 0]
            if reshaped or not self._visible().contains(box):
                self._move_to(box.center())

    def fit(self) -> None:
        self._scale, self._whole = None, True
        self._move_to(self._centre)

    def zoom_in(self) -> None:
        self._zoom(1.3, self._centre)

    def zoom_out(self) -> None:
        self._zoom(1 / 1.3, self._centre)

    def paint_on(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), colour(Ink.CARD))
        if self.drawing:
            painter.save()
            painter.setTransform(self.transform, combine=True)
            self.drawing.paint(painter, self._path, self._visible())
            painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scale = None
        self._lay_out()
        if self.drawing:
            self._move_to(self.drawing.layout.boxes[self._path[-1] if self._path else 0].center())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._describe:
            node = self._node_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if node is None else tooltip(self._describe(node)), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._moved = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and (
            self._moved or (event.position() - self._pressed).manhattanLength() > 4
        ):
            self._move_to(self._centre - (event.position() - self._pressed) / self.scale)
            self._pressed, self._moved = event.position(), True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._moved:
            self.node_clicked.emit(self._node_at(event.position()))
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (node := self._node_at(event.position())) is not None:
            self.node_double_clicked.emit(node)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(1.002 ** event.angleDelta().y(), self.transform.inverted()[0].map(event.position()))
        else:
            self._move_to(self._centre - QPointF(event.angleDelta()) / (2 * self.scale))

    def _lay_out(self) -> None:
        if self._knots:
            self.drawing = TreeDrawing(self._knots, QSizeF(self.size()))
            self._move_to(self._centre)

    def _visible(self) -> QRectF:
        return self.transform.inverted()[0].mapRect(QRectF(self.rect()))

    def _node_at(self, position: QPointF) -> int | None:
        return self.drawing.node_at(self.transform.inverted()[0].map(position)) if self.drawing else None

    def _zoom(self, factor: float, about: QPointF) -> None:
        if self.drawing:
            before = self.scale
            self._scale = min(max(before * factor, self.drawing.fitting_scale), 4.0)
            self._move_to(about + (self._centre - about) * (before / self._scale))

    def _move_to(self, centre: QPointF) -> None:
        """As near to `centre` as keeps the view on the tree."""
        if not self.drawing:
            return
        bounds = self.drawing.layout.bounds
        x_room = max(bounds.width() - self.width() / self.scale, 0) / 2
        y_room = max(bounds.height() - self.height() / self.scale, 0) / 2
        shift = centre - bounds.center()
        shift = QPointF(min(max(shift.x(), -x_room), x_room), min(max(shift.y(), -y_room), y_room))
        self._centre = bounds.center() + shift
        cramped = min(self.scale, self.drawing.fitting_scale) < LEGIBLE
        self._tools.setVisible(cramped or x_room + y_room > 1)
        self._tools.adjustSize()
        self._tools.move(4, 0)
        self.update()
