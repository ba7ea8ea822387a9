"""A scene painted into a PNG, an SVG or a PDF, in the page's own coordinates.

pyqtgraph paints in the data's units with cosmetic pens, and resets the painter's transform for dots. Written
straight to a file, that loses digits, gives giant strokes in some viewers and cannot be moved or scaled.
"""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPicture,
    QTextItem,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsView, QGraphicsWidget

from gbgui.ui.widgets.theme import font


def paint_scene(view: QGraphicsView, view_box: QGraphicsWidget, painter: QPainter) -> None:
    """With the view's top left corner at the painter's origin. It leaves the scene unfit for the screen."""
    scene, bounds = view.scene(), QRectF(view.rect())
    for item in scene.items():
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True})
    outermost = [item for item in scene.items() if item.topLevelItem() is item]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    # What is clipped comes last, since Qt's SVG writer keeps a clip after the painter is restored.
    for clipped in (False, True):
        for item in outermost:
            item.setOpacity((item is view_box) == clipped)
        if clipped:
            painter.setClipRect(view_box.geometry(), Qt.ClipOperation.IntersectClip)
        page = _Page(painter, view.devicePixelRatioF())
        with QPainter(page) as scene_painter:
            scene.render(scene_painter, bounds, bounds)
    painter.restore()


class _Page(QPaintDevice):
    def __init__(self, target: QPainter, pixel_ratio: float) -> None:
        super().__init__()
        self._engine = _Flattener(target, pixel_ratio)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        """pyqtgraph replays axes and bars from a QPicture, which is rescaled on any other resolution."""
        return QPicture().metric(metric)


class _Flattener(QPaintEngine):
    """Hands each shape on to `target` with the transform already applied."""

    def __init__(self, target: QPainter, pixel_ratio: float) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target, self._pixel_ratio, self._origin = target, pixel_ratio, target.transform()

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        self._prepare(QTransform())
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: object) -> None:
        """The state is read from the painter instead, shape by shape."""

    def drawPath(self, path: QPainterPath, filled: bool = True) -> None:
        source = self.painter()
        transform, pen = source.transform(), source.pen()
        pen.setWidthF(pen.widthF() * (1 / self._pixel_ratio if pen.isCosmetic() else abs(transform.m11())))
        pen.setCosmetic(False)
        self._prepare(QTransform())
        self._target.setPen(pen)
        self._target.setBrush(source.brush() if filled else Qt.BrushStyle.NoBrush)
        self._target.drawPath(transform.map(path))

    def drawLines(self, lines: list[QLineF]) -> None:  # type: ignore[override]
        path = QPainterPath()
        for line in lines:
            path.addPolygon([line.p1(), line.p2()])
        self.drawPath(path, filled=False)

    def drawPolygon(self, points: list[QPointF], mode: QPaintEngine.PolygonDrawMode) -> None:  # type: ignore[override]
        path = QPainterPath()
        path.addPolygon(points)
        self.drawPath(path)

    def drawTextItem(self, at: QPointF, text: QTextItem) -> None:  # type: ignore[override]
        self._prepare(self.painter().transform())
        self._target.setPen(self.painter().pen().color())
        face = text.font()
        face.setResolveMask(font().resolveMask())  # Or the target's font wins.
        self._target.setFont(face)
        self._target.drawText(at, text.text())

    def drawImage(self, box: QRectF, image: QImage, *_: object) -> None:  # type: ignore[override]
        self._prepare(self.painter().transform())
        self._target.drawImage(box, image)

    def _prepare(self, transform: QTransform) -> None:
        self._target.setTransform(transform * self._origin)
