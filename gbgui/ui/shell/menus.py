"""The window's menus."""

from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from gbgui.document.document import Lab
from gbgui.document.edits import SetLab
from gbgui.formats.examples import EXAMPLE_GROUPS, Example
from gbgui.lessons.lab import LAB_EXAMPLES
from gbgui.ui.export.actions import ExportActions
from gbgui.ui.files.actions import FileActions
from gbgui.ui.session.state import State
from gbgui.ui.shell import help
from gbgui.ui.shell.appearance import Appearance
from gbgui.ui.shell.handouts.commands import Handouts
from gbgui.ui.shell.maximise import Maximiser
from gbgui.ui.shell.saved_layout import SavedLayout
from gbgui.ui.shell.scenes.commands import Scenes
from gbgui.ui.shell.status_bar import StatusBar
from gbgui.ui.shell.stepping import Stepping
from gbgui.ui.shell.stepping_bar import SteppingBar
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Tabs, action, menu_text, tooltip
from gbgui.ui.widgets.keys import by_platform

_Key = QKeySequence.StandardKey


class WindowParts(Protocol):
    """What the menus' commands act on. Importing the window itself would make a circle."""

    files: FileActions
    exports: ExportActions
    table_actions: list[QAction]
    stepping: Stepping
    stepping_bar: SteppingBar
    tabs: Tabs
    maximiser: Maximiser
    layouts: SavedLayout
    status: StatusBar
    scenes: Scenes
    handouts: Handouts

    def cards(self) -> list[Card]: ...


class Menus(QObject):
    def __init__(self, window: QWidget, state: State, parts: WindowParts) -> None:
        super().__init__(window)
        self._window, self._state, self._parts = window, state, parts
        self.appearance = Appearance(self)
        self.main = QMenu(window)
        self.undo = action(self, "Undo", self._state.undo, _Key.Undo, name="undo")
        self.redo = action(self, "Redo", self._state.redo, _Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y", name="redo")
        self._restore = action(self, "Show all panels", parts.maximiser.restore, "Esc")
        self._restore.setEnabled(False)
        parts.maximiser.changed.connect(self._restore.setEnabled)
        self._fill_file(self.main.addMenu("&File"))
        self._fill_edit(self.main.addMenu("&Edit"))
        self.examples = self.main.addMenu("E&xamples")
        self._fill_examples(self.examples)
        parts.scenes.fill_lessons_menu(self.main.addMenu("&Lessons"))
        self._fill_stages(self.main.addMenu("&Stages"))
        parts.scenes.fill_menu(self.main.addMenu("S&cenes"))
        self._fill_view(self.main.addMenu("&View"))
        self._fill_help(self.main.addMenu("&Help"))
        self.bar = _native_bar(window, self.main)
        self._state.document_changed.connect(self._name_undo)
        self._name_undo()

    def _fill_file(self, menu: QMenu) -> None:
        self._parts.files.fill_menu(menu)
        menu.addSeparator()
        self._parts.exports.fill_menu(menu)
        menu.addActions([self._parts.handouts.slides, self._parts.handouts.animation])
        menu.addSeparator()
        # A Mac moves Quit to the application's menu, and its users close a window with ⌘W.
        for key in by_platform(mac=_Key.Close):
            menu.addAction(action(self, "Close", self._window.close, key))
        leave = action(self, "Quit", self._window.close, "Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        menu.addAction(leave)

    def _fill_edit(self, menu: QMenu) -> None:
        menu.addActions([self.undo, self.redo])
        menu.addSeparator()
        menu.addActions(self._parts.table_actions)
        menu.addSeparator()
        menu.addAction(action(self, "Change a leaf value…", self._edit_leaf, "Ctrl+T", name="change_leaf"))

    def _fill_examples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for group in EXAMPLE_GROUPS:
            for example in group:
                entry = action(self, menu_text(example.title), partial(self._open_example, example))
                entry.setToolTip(tooltip(f"{example.hint}\n{example.credit}"))
                menu.addAction(entry)
            menu.addSeparator()
        searches = menu.addMenu("Line searches, in the lab")
        for title, lab in LAB_EXAMPLES:
            searches.addAction(action(self, menu_text(title), partial(self._open_lab, lab)))

    def _fill_stages(self, menu: QMenu) -> None:
        bar = self._parts.stepping_bar
        menu.addActions(self._parts.stepping.actions)
        menu.addAction(action(self, "Go to stage…", bar.type_stage, "Ctrl+G"))
        menu.addSeparator()
        menu.addAction(action(self, "Play slower", partial(self._change_speed, -1), "["))
        menu.addAction(action(self, "Play faster", partial(self._change_speed, 1), "]"))

    def _fill_view(self, menu: QMenu) -> None:
        for number, tab in enumerate(self._parts.tabs.buttons, start=1):
            menu.addAction(action(self, tab.text(), tab.click, f"Ctrl+{number}"))
        menu.addSeparator()
        self._panels = menu.addMenu("Fill the window with")
        self._panels.aboutToShow.connect(self._list_panels)
        menu.addAction(self._restore)
        menu.addAction(action(self, "Reset the layout", self._parts.layouts.reset))
        keys = by_platform("F11", mac=_Key.FullScreen)
        menu.addAction(action(self, "Full screen", self._toggle_full_screen, *keys))
        menu.addSeparator()
        self.appearance.fill_menu(menu)

    def _fill_help(self, menu: QMenu) -> None:
        menu.addAction(
            action(self, "Shortcuts", self._show_shortcuts, *by_platform("F1", mac=_Key.HelpContents))
        )
        menu.addAction(action(self, "Symbols", self._show_symbols))
        menu.addAction(action(self, "XGBoost's names", self._show_xgboost_names))
        about = action(self, "About gbgui", self._show_about)
        about.setMenuRole(QAction.MenuRole.AboutRole)
        menu.addAction(about)

    def _name_undo(self) -> None:
        history = self._state.history
        for entry, verb, what in (
            (self.undo, "Undo", history.undo_label),
            (self.redo, "Redo", history.redo_label),
        ):
            entry.setText(menu_text(f"{verb}: {what}") if what else verb)
            entry.setEnabled(what is not None)

    def _list_panels(self) -> None:
        self._panels.clear()
        for card in self._parts.cards():
            self._panels.addAction(menu_text(card.title.text()), card.title_double_clicked.emit)

    def _open_example(self, example: Example, checked: bool = False) -> None:
        if self._parts.files.replace(example.load(), example.title):
            self._parts.status.advise(example)

    def _open_lab(self, lab: Lab, checked: bool = False) -> None:
        self._state.apply(SetLab(lab))
        self._state.page_requested.emit("Lab")

    def _edit_leaf(self) -> None:
        self._state.page_requested.emit("Stages")
        self._state.leaf_edit_requested.emit()

    def _change_speed(self, by: int, checked: bool = False) -> None:
        self._parts.stepping_bar.change_speed(by)

    def _toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _show_shortcuts(self) -> None:
        help.show_shortcuts(self._window, [*self._window.actions(), *commands(self.main)])

    def _show_symbols(self) -> None:
        help.show_symbols(self._window)

    def _show_xgboost_names(self) -> None:
        help.show_xgboost_names(self._window)

    def _show_about(self) -> None:
        help.show_about(self._window)


def _native_bar(window: QWidget, menu: QMenu) -> QMenuBar | None:
    """Only where the desktop shows it outside the window, as macOS does."""
    bar = QMenuBar(window)
    if not bar.isNativeMenuBar():
        bar.hide()
        bar.deleteLater()
        return None
    bar.addActions(menu.actions())
    return bar


def commands(menu: QMenu) -> list[QAction]:
    """Every command in a menu and its submenus, in order."""
    submenus = {sub.menuAction(): sub for sub in menu.findChildren(QMenu)}
    return [
        each
        for entry in menu.actions()
        for each in (commands(submenus[entry]) if entry in submenus else [entry])
    ]
