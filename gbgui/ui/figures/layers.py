"""Parts of a plot that seldom change, kept as pixels from one paint to the next."""

from collections.abc import Callable

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPixmap

from gbgui.ui.theme import Ink, colour, look


class Layer:
    """An opaque rectangle, painted afresh only when what it shows has changed."""

    def __init__(self) -> None:
        self._shown: object = None
        self._pixels: QPixmap | None = None

    def paint(self, painter: QPainter, box: QRect, shown: object, draw: Callable[[QPainter], None]) -> None:
        """`shown` must compare equal only if `draw` would paint the same."""
        ratio = painter.device().devicePixelRatioF()
        shown = shown, box, ratio, look.dark, look.scale
        if shown != self._shown:
            # What changes at every step is not worth keeping.
            self._shown, self._pixels = shown, None
            _on_card(painter, box, draw)
            return
        if self._pixels is None:
            self._pixels = QPixmap(box.size() * ratio)
            self._pixels.setDevicePixelRatio(ratio)
            self._pixels.fill(colour(Ink.CARD))
            with QPainter(self._pixels) as keeper:
                keeper.translate(-box.topLeft())
                draw(keeper)
        painter.drawPixmap(box.topLeft(), self._pixels)


def _on_card(painter: QPainter, box: QRect, draw: Callable[[QPainter], None]) -> None:
    painter.save()
    painter.fillRect(box, colour(Ink.CARD))
    draw(painter)
    painter.restore()
