"""A ring around the part that a note speaks of."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from gbgui.ui.widgets.theme import Ink, pen

_WIDTH, _RADIUS = 3, 7


class Spotlight(QWidget):
    """Lies over its parent, and lets the mouse through."""

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self.target = target
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        target.installEventFilter(self)
        self._cover()
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._cover()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(ring := pen(Ink.LIT, _WIDTH))
            inset = ring.widthF() / 2
            box = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
            painter.drawRoundedRect(box, _RADIUS - 1, _RADIUS - 1)

    def _cover(self) -> None:
        """Only the edge, so that a plot inside repaints without it."""
        box = self.target.rect()
        self.setGeometry(box)
        self.setMask(QRegion(box) - QRegion(box.adjusted(_RADIUS, _RADIUS, -_RADIUS, -_RADIUS)))
        self.raise_()
