"""Lets one card fill its page."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from gbgui.ui.widgets.card import Card


class Maximiser(QObject):
    changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.card: Card | None = None
        self._hidden: list[QWidget] = []

    def toggle(self, card: Card, page: QWidget) -> None:
        again = card is self.card
        self.restore()
        if again:
            return
        for other in page.findChildren(Card):
            # The largest part of the page that holds the other card and not this one.
            part: QWidget = other
            while (parent := part.parentWidget()) and not parent.isAncestorOf(card):
                part = parent
            if other is not card and not part.isHidden():
                part.hide()
                self._hidden.append(part)
        self.card = card
        card.installEventFilter(self)
        self.changed.emit(True)

    def restore(self) -> None:
        if self.card:
            self.card.removeEventFilter(self)
        for part in self._hidden:
            part.setVisible(not isinstance(part, Card) or part.applies)
        self.card, self._hidden = None, []
        self.changed.emit(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A card that no longer applies would leave the page blank."""
        if event.type() == QEvent.Type.HideToParent:
            self.restore()
        return False
