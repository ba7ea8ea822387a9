"""The top bar: the menu, the settings and the pages."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QIcon, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QSlider

from gbgui.resources import ASSETS
from gbgui.ui.settings.bar import SettingsBar
from gbgui.ui.widgets.controls import Tabs, button, menu_button, row

_SPACING, _MARGIN, _TAB_SLACK = 4, 8, 10


class TopBar(QFrame):
    """As room runs out the tabs close up. Then Open and Examples go, being in the menu too, then captions."""

    def __init__(
        self, menu: QMenu, open_action: QAction, examples: QMenu, settings: SettingsBar, tabs: Tabs
    ) -> None:
        super().__init__()
        self.menu_button = menu_button("Menu", menu, "icon", "Menu (F10)")
        self.menu_button.setIcon(QIcon(str(ASSETS / "icons" / "menu.svg")))
        self.menu_button.setAccessibleName("Menu")
        self._open = button(open_action)
        self._examples = menu_button("Examples", examples, tip="Tables to learn from")
        self._settings, self._tabs = settings, tabs
        self.setProperty("role", "bar")
        parts = self.menu_button, self._open, self._examples, settings, None, tabs
        layout = row(*parts, spacing=_SPACING, margins=(_MARGIN, 6, _MARGIN, 7))
        # Spare room widens the tabs before it opens a gap.
        layout.setStretchFactor(tabs, 1000)
        for tab in tabs.buttons:
            tab.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self.setLayout(layout)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a box hands the keys back to stepping."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setFocus()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            tabs = self._tabs.buttons
            fixed = sum(part.sizeHint().width() for part in (self.menu_button, *tabs)) + 3 * _SPACING
            room = self.width() - 2 * _MARGIN - fixed
            if not self._settings.isHidden():
                sliders = (each for each in self._settings.findChildren(QSlider) if each.isVisibleTo(self))
                slack = sum(each.sizeHint().width() - each.minimumWidth() for each in sliders)
                room = self._settings.fit_captions(room + slack - self._settings.bare_width)
            for spare in (self._examples, self._open):
                room -= spare.sizeHint().width() + _SPACING
                spare.setVisible(room >= 0)
            for tab in tabs:
                tab.setMaximumWidth(tab.sizeHint().width() + _TAB_SLACK)
            self._tabs.setMaximumWidth(self._tabs.sizeHint().width() + _TAB_SLACK * len(tabs))
        return super().event(event)
