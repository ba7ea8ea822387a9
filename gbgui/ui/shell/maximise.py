"""Lets one card, or a few, fill their page."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from gbgui.ui.widgets.card import Card


class Maximiser(QObject):
    changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.cards: list[Card] = []
        """Empty while all are on show."""
        self._before: list[Card] = []
        self._hidden: list[QWidget] = []
        self._turned: tuple[QSplitter, QByteArray] | None = None

    @property
    def card(self) -> Card | None:
        return self.cards[0] if len(self.cards) == 1 else None

    def toggle(self, card: Card, page: QWidget) -> None:
        """Fills the page with the card, or goes back to those that it took the place of."""
        if card is self.card:
            self.show_only(self._before, page)
        else:
            before = self.cards
            self.show_only([card], page)
            self._before = before

    def show_only(self, cards: Sequence[Card], page: QWidget) -> None:
        """No cards means all."""
        others = [card for card in page.findChildren(Card) if card not in cards] if cards else []
        self._arrange(list(cards), list(dict.fromkeys(_part_without(other, cards) for other in others)))

    def restore(self) -> None:
        self._arrange([], [])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Cards come and go with the run. That must neither leave the page blank, nor add to it."""
        if event.type() == QEvent.Type.HideToParent and not any(card.applies for card in self.cards):
            self.restore()
        elif event.type() == QEvent.Type.ShowToParent and isinstance(watched, Card):
            watched.setVisible(watched not in self._hidden)
        return False

    def _arrange(self, cards: list[Card], parts: list[QWidget]) -> None:
        was_hidden = self._hidden
        for part in (*self.cards, *was_hidden):
            part.removeEventFilter(self)
        self.cards, self._before = cards, []
        self._hidden = [
            part for part in parts if part in was_hidden or isinstance(part, Card) or not part.isHidden()
        ]
        for part in self._hidden:
            part.hide()
        for part in was_hidden:
            if part not in self._hidden:
                part.setVisible(not isinstance(part, Card) or part.applies)
        for part in (*self.cards, *self._hidden):
            part.installEventFilter(self)
        self._turn_pair()
        self.changed.emit(bool(cards))

    def _turn_pair(self) -> None:
        """Two cards alone stand side by side, since one above the other each would be a flat strip."""
        if self._turned:
            splitter, before = self._turned
            splitter.restoreState(before)
        self._turned = None
        shared = _part_without(self.cards[0], self.cards[1:]).parentWidget() if len(self.cards) == 2 else None
        if isinstance(shared, QSplitter) and shared.orientation() is Qt.Orientation.Vertical:
            self._turned = shared, shared.saveState()
            shared.setOrientation(Qt.Orientation.Horizontal)
            shared.setSizes([shared.window().width()] * shared.count())


def _part_without(other: Card, cards: Sequence[Card]) -> QWidget:
    """The largest part of the page that holds the other card and none of these."""
    part: QWidget = other
    while (parent := part.parentWidget()) and not any(map(parent.isAncestorOf, cards)):
        part = parent
    return part
