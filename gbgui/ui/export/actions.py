"""The export commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from gbgui.ui.card import Card
from gbgui.ui.state import State
from gbgui.ui.widgets import menu_text


class ExportActions(QObject):
    def __init__(self, window: QWidget, state: State, cards: Callable[[], list[Card]]) -> None:
        super().__init__(window)
        self._window, self._state, self._cards = window, state, cards

    def fill_menu(self, menu: QMenu) -> None:
        self._panels = menu.addMenu("Export a panel")
        self._panels.aboutToShow.connect(self._list_panels)

    def fill_card_menu(self, menu: QMenu, card: Card) -> None:
        menu.addAction("Copy as a picture", partial(self._copy, card))

    def _list_panels(self) -> None:
        self._panels.clear()
        for card in self._cards():
            if card.isVisible():
                self.fill_card_menu(self._panels.addMenu(menu_text(card.title.text())), card)

    def _copy(self, card: Card) -> None:
        from gbgui.ui.export.images import card_drawing

        QGuiApplication.clipboard().setImage(card_drawing(card).image())
        self._state.notify(f"Copied {card.title.text()} as a picture.")
