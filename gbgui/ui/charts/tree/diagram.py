"""The view that shows a tree diagram, with fit, zoom and pan."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QToolTip, QWidget

from gbgui.ui.charts.tree.drawing import LEGIBLE, TreeDrawing
from gbgui.ui.charts.tree.layout import NodeBox
from gbgui.ui.widgets.controls import button, row, tooltip
from gbgui.ui.widgets.keys import control_name
from gbgui.ui.widgets.theme import Ink, colour

_SCALE_STEPS = 25
# In pixels. Enlarged and doubled for a PNG, it is still within the 32,767 that Qt can paint.
_LONGEST_EXPORT = 8000


class TreeDiagram(QGraphicsView):
    """A tree too large to be both whole and legible starts legible, centred on the selected node.

    The scene holds no items, because each step has a new tree, and reports paint the same drawing.
    """

    node_clicked = Signal(object)
    """A node's index, or None for the background."""
    node_double_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.drawing: TreeDrawing | None = None
        self._knots: list[NodeBox] = []
        self._nodes: list[int] = []
        self._path: tuple[int, ...] = ()
        self._describe: Callable[[int], str] | None = None
        self.zoomed: float | None = None
        self._whole = False
        self._pressed: QPoint | None = None
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName("Tree diagram")
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.fit_button = button("Fit", "small", "Show the whole tree")
        zoom_in, zoom_out = (
            button("+", "small", f"Zoom in ({control_name()} and the wheel)"),
            button("−", "small", "Zoom out"),
        )
        self.fit_button.clicked.connect(self.fit)
        zoom_in.clicked.connect(self.zoom_in)
        zoom_out.clicked.connect(self.zoom_out)
        self._tools = QWidget(self)
        self._tools.setLayout(row(zoom_out, zoom_in, self.fit_button, spacing=1, margins=(4, 0, 0, 0)))
        self._tools.hide()

    def show_tree(
        self, boxes: list[NodeBox], path: tuple[int, ...], describe: Callable[[int], str] | None = None
    ) -> None:
        """`path` runs from the root to the selected node, and `describe` gives a node's tooltip."""
        self._nodes = [place if box.node is None else box.node for place, box in enumerate(boxes)]
        path = tuple(map(self._nodes.index, path))
        reshaped = [box.children for box in boxes] != [box.children for box in self._knots]
        moved = path != self._path
        self._knots, self._path, self._describe = boxes, path, describe
        lit = self._lay_out()
        if reshaped or (moved and not self._visible().contains(lit)):
            self.centerOn(lit.center())

    def fit(self) -> None:
        self.zoomed, self._whole = None, True
        self._apply_scale()

    def zoom_in(self) -> None:
        self._zoom(1.3)

    def zoom_out(self) -> None:
        self._zoom(1 / 1.3)

    def zoom_to(self, scale: float | None) -> None:
        self.zoomed = scale
        self._apply_scale()

    def paint_on(self, painter: QPainter) -> None:
        """The whole tree, however it is panned or zoomed."""
        self._paint_whole(self.size(), painter)

    def whole_drawing(self, width: int) -> tuple[QSize, Callable[[QPainter], None]]:
        """Larger than the view, if the tree needs that to be legible."""
        size = QSize(width, self.height())
        if self.drawing and self.drawing.fitting_scale < LEGIBLE:
            needed = self.drawing.layout.bounds.size()
            needed *= min(1, _LONGEST_EXPORT / max(needed.width(), needed.height()))
            size = size.expandedTo(needed.toSize())
        return size, partial(self._paint_whole, size)

    def drawBackground(self, painter: QPainter, area: QRectF | QRect) -> None:
        painter.fillRect(area, colour(Ink.CARD))
        if self.drawing:
            self.drawing.paint(painter, self._path, QRectF(area).adjusted(-2, -2, 2, 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.zoomed = None
        if self._knots:
            self.centerOn(self._lay_out().center())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._describe:
            node = self._node_at(event.pos())
            QToolTip.showText(event.globalPos(), "" if node is None else tooltip(self._describe(node)), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed = self._pressed, None
        if pressed is not None and (event.position().toPoint() - pressed).manhattanLength() <= 4:
            self.node_clicked.emit(self._node_at(pressed))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (node := self._node_at(event.position().toPoint())) is not None:
            self.node_double_clicked.emit(node)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
            self._zoom(1.002 ** event.angleDelta().y())
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        else:
            super().wheelEvent(event)

    def _paint_whole(self, size: QSize, painter: QPainter) -> None:
        if self.drawing:
            bounds = self.drawing.layout.bounds
            filling = min(size.width() / bounds.width(), size.height() / bounds.height())
            scale = min(filling, max(self.drawing.fitting_scale, 1))
            painter.save()
            painter.translate(size.width() / 2, size.height() / 2)
            painter.scale(scale, scale)
            painter.translate(-bounds.center())
            self.drawing.paint(painter, self._path, bounds)
            painter.restore()

    def _lay_out(self) -> QRectF:
        """Gives the box of the selected node, or else of the root."""
        self.drawing = TreeDrawing(self._knots, QSizeF(self.size()))
        self.setSceneRect(self.drawing.layout.bounds)
        self._apply_scale()
        self.viewport().update()
        return self.drawing.layout.rects[self._path[-1] if self._path else 0]

    def _visible(self) -> QRectF:
        return self.mapToScene(self.rect()).boundingRect()

    def _node_at(self, position: QPoint) -> int | None:
        place = self.drawing.node_at(self.mapToScene(position)) if self.drawing else None
        return None if place is None else self._nodes[place]

    def _zoom(self, factor: float) -> None:
        self.zoom_to(min(self.transform().m11() * factor, 4.0))

    def _apply_scale(self) -> None:
        fitting = self.drawing.fitting_scale if self.drawing else 1.0
        # Glyphs are rendered anew for each scale, so one stage's tree shares its scale with the next.
        stepped = math.floor(fitting * _SCALE_STEPS) / _SCALE_STEPS
        scale = fitting if self._whole and fitting < LEGIBLE else max(stepped, LEGIBLE)
        scale = max(self.zoomed, fitting) if self.zoomed else scale
        if scale != self.transform().m11():
            self.setTransform(QTransform.fromScale(scale, scale))
        can_pan = scale > fitting
        self.setDragMode(self.DragMode.ScrollHandDrag if can_pan else self.DragMode.NoDrag)
        self._tools.setVisible(can_pan or fitting < LEGIBLE)
        self._tools.adjustSize()
