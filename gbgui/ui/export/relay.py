"""Qt's own widgets, painted as vectors and in either theme.

Left to itself Qt rasterises a widget for a PDF, and takes its colours from the window's style sheet.
"""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPicture,
    QPixmap,
    QRegion,
    QTextItem,
)
from PySide6.QtWidgets import QWidget

from gbgui.ui.widgets.theme import counterparts, font


def paint_widget(widget: QWidget, part: QRegion, painter: QPainter) -> None:
    """With the widget's top left corner at the painter's origin."""
    device = _Device(painter)
    with QPainter(device) as relayed:
        widget.render(relayed, part.boundingRect().topLeft(), part, QWidget.RenderFlag.DrawChildren)


class _Device(QPaintDevice):
    def __init__(self, target: QPainter) -> None:
        super().__init__()
        self._engine = _Relay(target)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return QPicture().metric(metric)


class _Relay(QPaintEngine):
    """Hands each shape on to `target`, with any colour of the other theme exchanged for this one's."""

    def __init__(self, target: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target, self._origin, self._colours = target, target.transform(), counterparts()

    def begin(self, device: QPaintDevice) -> bool:
        self._target.save()
        return True

    def end(self) -> bool:
        self._target.restore()
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: object) -> None:
        """The state is read from the painter instead, shape by shape."""

    def drawPath(self, path: QPainterPath) -> None:
        self._prepared().drawPath(path)

    def drawLines(self, lines: list[QLineF]) -> None:  # type: ignore[override]
        self._prepared().drawLines(lines)

    def drawPolygon(self, points: list[QPointF], mode: QPaintEngine.PolygonDrawMode) -> None:  # type: ignore[override]
        if mode == QPaintEngine.PolygonDrawMode.PolylineMode:
            self._prepared().drawPolyline(points)
        else:
            self._prepared().drawPolygon(points)

    def drawTextItem(self, at: QPointF, text: QTextItem) -> None:  # type: ignore[override]
        face, target = text.font(), self._prepared()
        face.setResolveMask(font().resolveMask())  # Or the target's font wins.
        target.setFont(face)
        target.drawText(at, text.text())

    def drawPixmap(self, box: QRectF, pixmap: QPixmap, part: QRectF) -> None:  # type: ignore[override]
        self._prepared().drawPixmap(box, pixmap, part)

    def _prepared(self) -> QPainter:
        source, target = self.painter(), self._target
        target.setTransform(self._origin)
        target.setClipRegion(self.systemClip())
        target.setTransform(source.deviceTransform() * self._origin)
        if source.hasClipping():
            target.setClipRect(source.clipBoundingRect(), Qt.ClipOperation.IntersectClip)
        pen, brush = source.pen(), source.brush()
        pen.setColor(self._exchanged(pen.color()))
        brush.setColor(self._exchanged(brush.color()))
        target.setPen(pen)
        target.setBrush(brush)
        target.setOpacity(source.opacity())
        target.setRenderHint(
            antialiasing := QPainter.RenderHint.Antialiasing, source.testRenderHint(antialiasing)
        )
        return target

    def _exchanged(self, given: QColor) -> QColor:
        result = QColor(self._colours.get(given.name(), given.name()))
        result.setAlpha(given.alpha())
        return result
