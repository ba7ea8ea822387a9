"""The main window: two bars, a page and a status line."""

from functools import partial
from pkgutil import resolve_name
from typing import cast

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QWidget

from gbgui.resources import ASSETS
from gbgui.ui.export.actions import ExportActions
from gbgui.ui.files.actions import FileActions
from gbgui.ui.pages.stages.panels.data_panel import DataPanel
from gbgui.ui.session.state import State
from gbgui.ui.settings.bar import SettingsBar
from gbgui.ui.shell.guard import guard_overrides
from gbgui.ui.shell.handouts.commands import Handouts
from gbgui.ui.shell.maximise import Maximiser
from gbgui.ui.shell.menus import Menus, commands
from gbgui.ui.shell.refusal_bar import RefusalBar
from gbgui.ui.shell.saved_layout import SavedLayout
from gbgui.ui.shell.scenes.commands import Scenes
from gbgui.ui.shell.status_bar import StatusBar
from gbgui.ui.shell.stepping import Stepping
from gbgui.ui.shell.stepping_bar import SteppingBar
from gbgui.ui.shell.top_bar import TopBar
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Tabs, action, show_message, stacked
from gbgui.ui.widgets.keys import by_platform

# Each page's class, and whether it shows the run. Only the first is built before the window shows.
PAGES = {
    "Stages": ("gbgui.ui.pages.stages.page:StagesPage", True),
    "Model": ("gbgui.ui.pages.model.page:ModelPage", True),
    "Validate": ("gbgui.ui.pages.validate.page:ValidatePage", True),
    "Lab": ("gbgui.ui.pages.lab.page:LabPage", False),
    "Practice": ("gbgui.ui.pages.practice.page:PracticePage", False),
}
_BUILDING_PAUSE_MS = 100


def import_pages() -> None:
    """Any thread may do this, to shorten their building."""
    for source, _ in PAGES.values():
        resolve_name(source)


class MainWindow(QWidget):
    def __init__(self, state: State) -> None:
        guard_overrides()
        super().__init__()
        self.state = state
        self.pages: dict[str, QWidget] = {}
        self._page: QWidget = self
        self.stack = QStackedWidget()
        self.stack.setAccessibleName("Page")
        self.tabs, self.settings = Tabs(list(PAGES), "tab"), SettingsBar(state)
        self.stepping = Stepping(state, self)
        self.stepping_bar, self.status = SteppingBar(state, self.stepping), StatusBar(state)
        self.refusal_bar = RefusalBar(state)
        self.maximiser, self.layouts = Maximiser(self), SavedLayout(self)
        self.files = FileActions(self, state)
        self.settings.model.offer(self.files.models.all, self.files.models.fit)
        self.exports = ExportActions(self, state, self.files, self.cards)
        self._build_page("Stages")
        self.data_panel = cast(DataPanel, self.pages["Stages"].findChild(DataPanel))
        self.table_actions = self.data_panel.edit_actions
        self.scenes = Scenes(self, state, self, self.files.saving, tuple(PAGES))
        self.handouts = Handouts(self, state, self.scenes, self.files.saving, PAGES, self.pages)
        self.menus = Menus(self, state, parts=self)
        self.top_bar = TopBar(
            self.menus.main, self.files.open_action, self.menus.examples, self.settings, self.tabs
        )
        menu_keys = by_platform("F10", "Alt+M", mac="F10")  # There, Option and M types µ.
        self.addAction(action(self, "Menu", self.top_bar.menu_button.showMenu, *menu_keys))
        # The table's own keys, such as Delete, stay with the table.
        self.addActions([each for each in commands(self.menus.main) if each not in self.table_actions])

        rows = self.top_bar, *self.scenes.bars, self.stepping_bar, self.stack, self.refusal_bar, self.status
        self.setLayout(stacked(*rows, spacing=0, growing=self.stack))
        for part in rows:
            # A click on a button or a plot enters whatever was being typed, and lets the plain keys step.
            part.setFocusPolicy(
                Qt.FocusPolicy.StrongFocus if part is self.stack else Qt.FocusPolicy.ClickFocus
            )
        self.setMinimumSize(1000, 600)
        self.setWindowIcon(QIcon(str(ASSETS / "icons" / "gbgui.svg")))
        self.show_page("Stages")
        self.tabs.switched.connect(self._switch_page)
        state.page_requested.connect(self.show_page)
        state.document_requested.connect(self.files.replace)
        state.loaded.connect(self._show_the_run)
        state.tasks.refused.connect(self._explain)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self.stepping.follow_focus)

    @property
    def page_title(self) -> str:
        return list(PAGES)[self.tabs.index]

    def cards(self) -> list[Card]:
        """Those of the page on show, in reading order."""
        cards = [
            card for card in self.stack.findChildren(Card) if self._page.isAncestorOf(card) and card.applies
        ]
        return sorted(
            cards, key=lambda card: (card.mapTo(self, QPoint()).y(), card.mapTo(self, QPoint()).x())
        )

    def build_pages(self) -> None:
        """One at a time, between other events, so that each then opens at once."""
        if title := next((title for title in PAGES if title not in self.pages), None):
            self._build_page(title)
            QTimer.singleShot(_BUILDING_PAUSE_MS, self, self.build_pages)

    def show_page(self, title: str) -> None:
        _, shows_run = PAGES[title]
        if title not in self.pages:
            self._build_page(title)
        if self._page is not self.pages[title]:
            self._page = self.pages[title]
            self.maximiser.restore()
            self.stack.setCurrentWidget(self.pages[title])
            self.stepping_bar.setVisible(shows_run)
            self.settings.setVisible(shows_run)
            self.stack.setFocus()
        self.tabs.buttons[list(PAGES).index(title)].setChecked(True)
        self.stepping.set_active(shows_run)
        self.status.set_run_shown(shows_run)

    def closeEvent(self, event: QCloseEvent) -> None:
        # Leaving a half-typed cell enters it.
        self.stack.setFocus()
        if not self.files.saving.confirm_discard():
            event.ignore()
            return
        self.stepping.pause()
        self.maximiser.restore()
        self.layouts.save()
        self.files.close()

    def _build_page(self, title: str) -> None:
        kind = resolve_name(PAGES[title][0])
        guard_overrides()
        self.pages[title] = page = kind(self.state)
        self.stack.addWidget(page)
        self.layouts.adopt(title, page)
        for card in page.findChildren(Card):
            card.title_double_clicked.connect(partial(self.maximiser.toggle, card, page))
            card.menu_requested.connect(partial(self._show_card_menu, card))

    def _switch_page(self, index: int) -> None:
        self.show_page(list(PAGES)[index])

    def _show_the_run(self) -> None:
        if not self.stepping_bar.isVisibleTo(self):
            self.show_page("Stages")

    def _show_card_menu(self, card: Card, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill = "Show all panels" if card is self.maximiser.card else "Fill the window"
        menu.addAction(fill, card.title_double_clicked.emit)
        self.scenes.fill_card_menu(menu, card)
        self.exports.fill_card_menu(menu, card)
        menu.popup(at)

    def _explain(self, cause: str) -> None:
        show_message(self, "gbgui", cause)
