"""A widget that draws the state."""

from PySide6.QtCore import QEvent, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gbgui.ui.session.state import State


class View(QWidget):
    """Redraws when a watched signal fires or the theme changes, or, if hidden then, when next shown."""

    def __init__(self, state: State, *watched: SignalInstance) -> None:
        super().__init__()
        self.state = state
        self._stale = True
        for signal in watched:
            signal.connect(self.refresh)

    def redraw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.refresh()
