"""A widget that is shown before it has a parent flashes on the desktop as a window of its own."""

import traceback

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QAbstractButton, QDialog, QLabel, QStackedLayout, QWidget

from gbgui.formats.examples import EXAMPLES
from gbgui.resources import ASSETS
from gbgui.ui.files.import_dialog import ImportDialog
from gbgui.ui.shell.menus import commands
from gbgui.ui.shell.window import PAGES, MainWindow


class Watcher(QObject):
    def __init__(self):
        super().__init__()
        self.strays = []

    def eventFilter(self, watched, event):
        shown = event.type() == QEvent.Type.Show and isinstance(watched, QWidget)
        if shown and watched.parentWidget() is None and not isinstance(watched, MainWindow):
            caller = traceback.extract_stack()[-2]
            self.strays.append(f"{type(watched).__name__} at {caller.filename}:{caller.lineno}")
        return False


@pytest.fixture
def strays(app):
    watcher = Watcher()
    app.installEventFilter(watcher)
    yield watcher.strays
    app.removeEventFilter(watcher)


def test_the_watcher_sees_a_stray(strays):
    stack, label = QStackedLayout(), QLabel()
    stack.addWidget(label)
    label.hide()
    assert len(strays) == 1


def test_no_page_or_dialog_shows_a_widget_before_it_has_a_parent(strays, window, state, settle, qtbot):
    for example in (EXAMPLES[0], EXAMPLES[-1]):
        state.load(example.load())
        for title in PAGES:
            window.show_page(title)
            settle(state)
            for button in window.pages[title].findChildren(QAbstractButton):
                if button.isCheckable() and button.isVisible():
                    button.click()
    window.show_page("Stages")
    window.settings.show_more()
    for command in commands(window.menus.main):
        if command.text() in ("Shortcuts", "Symbols", "About gbgui", "Change a leaf value…"):
            command.trigger()
    window.files.open_path(ASSETS / "examples" / "penguins.csv")
    qtbot.waitUntil(lambda: window.findChild(ImportDialog) is not None)
    dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
    for dialog in dialogs:
        dialog.reject()
    assert len(dialogs) >= 5
    assert strays == []
