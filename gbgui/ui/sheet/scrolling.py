"""What the sheet shows of its scrolling."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar, QTableView, QWidget

from gbgui.ui.theme import Ink, colour

_FADE_WIDTH = 22


class OuterScrollBar(QScrollBar):
    """Stands outside a grid for the grid's own bar, so that it takes no height from one grid alone."""

    def __init__(self, orientation: Qt.Orientation, *bars: QScrollBar) -> None:
        super().__init__(orientation)
        self._leader = bars[0]
        self._leader.rangeChanged.connect(self._follow)
        for bar in bars:
            bar.valueChanged.connect(self.setValue)
            self.valueChanged.connect(bar.setValue)
        self._follow(0, 0)

    def _follow(self, low: int, high: int) -> None:
        self.setRange(low, high)
        self.setPageStep(max(self._leader.pageStep(), 1))
        self.setVisible(high > low)


class Fade(QWidget):
    """Lies over a grid and fades a column where an edge cuts it, lest half a number be read as whole."""

    def __init__(self, grid: QTableView) -> None:
        super().__init__()
        self._grid = grid
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        grid.horizontalScrollBar().valueChanged.connect(self._follow)

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, view = self._grid, self._grid.viewport().geometry()
        for edge, inwards in ((0, 1), (view.width() - 1, -1)):
            if grid.columnAt(edge) == grid.columnAt(edge - inwards) >= 0:
                outer = view.x() + edge + (inwards < 0)
                gradient = QLinearGradient(outer, 0, outer + inwards * _FADE_WIDTH, 0)
                gradient.setStops([(0.1, colour(Ink.CARD)), (1, colour(Ink.CARD, 0))])
                with QPainter(self) as painter:
                    painter.fillRect(
                        QRect(outer, 0, inwards * _FADE_WIDTH, self.height()).normalized(), gradient
                    )

    def _follow(self) -> None:
        self.update()
