"""What differs on a Mac, as far as it can be brought about elsewhere."""

import subprocess
import sys

import pytest
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenuBar

from gbgui.ui.shell.menus import commands
from gbgui.ui.widgets import keys

HAND_OVER = """
import sys
from PySide6.QtGui import QFileOpenEvent
from gbgui.ui.shell.application import Application

app = Application()
app.files.opened.connect(lambda path: print(path.name))
for name in (sys.argv[1], "clicked.gbgui", sys.argv[1]):
    app.sendEvent(app, QFileOpenEvent(name))
"""


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "ON_MAC", True)
    monkeypatch.setattr(QMenuBar, "isNativeMenuBar", lambda bar: True)


def test_a_mac_has_the_menus_in_its_bar_and_its_own_keys(mac, window):
    titles = [each.text().replace("&", "") for each in window.menus.bar.actions()]
    assert (titles[:2], titles[-1], len(titles)) == (
        ["File", "Edit"],
        "Help",
        len(window.menus.main.actions()),
    )
    by_text = {each.text(): each for each in commands(window.menus.main)}
    for text, key in (("Close", QKeySequence.Close), ("Full screen", QKeySequence.FullScreen)):
        assert by_text[text].shortcuts() == QKeySequence.keyBindings(key)
    assert by_text["Delete rows"].shortcut() == QKeySequence("Ctrl+Backspace")
    assert by_text["Quit"].menuRole() == QAction.MenuRole.QuitRole
    assert by_text["About gbgui"].menuRole() == QAction.MenuRole.AboutRole


def test_without_a_native_bar_the_window_has_none(window):
    assert not any(bar.isVisible() for bar in window.findChildren(QMenuBar))


def test_a_file_from_the_finder_is_opened_but_not_the_echo_of_the_command_line(pytestconfig):
    command = [sys.executable, "-c", HAND_OVER, "typed.csv"]
    printed = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True)
    assert printed.split() == ["clicked.gbgui", "typed.csv"]
