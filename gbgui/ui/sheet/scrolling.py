"""A scroll bar that several grids share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollBar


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
