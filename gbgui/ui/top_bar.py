"""The top bar: the menu, the settings and the pages."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from gbgui.resources import ASSETS
from gbgui.ui.widgets import button, row

_SPACING, _MARGIN = 4, 10


class TopBar(QFrame):
    """When the settings need the room, Open and then Examples step aside. Both are in the menu too."""

    def __init__(
        self, menu: QMenu, open_action: QAction, examples: QMenu, settings: QWidget, tabs: QWidget
    ) -> None:
        super().__init__()
        self.menu_button = button("Menu", "icon", "Menu (F10)")
        self.menu_button.setIcon(QIcon(str(ASSETS / "icons" / "menu.svg")))
        self.menu_button.setAccessibleName("Menu")
        self._open, self._examples = button(open_action), button("Examples", tip="Tables to learn from")
        for opener, contents in ((self.menu_button, menu), (self._examples, examples)):
            opener.setMenu(contents)
            opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._essentials = self.menu_button, settings, tabs
        self.setProperty("role", "bar")
        parts = self.menu_button, self._open, self._examples, _SPACING, settings, None, tabs
        self.setLayout(row(*parts, spacing=_SPACING, margins=(_MARGIN, 6, _MARGIN, 7)))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            # The settings can give up a little, from their slider.
            needs = (part.sizeHint().width() + _SPACING for part in self._essentials if not part.isHidden())
            room = self.width() + 24 - 2 * _MARGIN - sum(needs)
            for spare in (self._examples, self._open):
                room -= spare.sizeHint().width() + _SPACING
                spare.setVisible(room >= 0)
        return super().event(event)
