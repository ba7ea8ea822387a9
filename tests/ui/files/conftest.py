from functools import partial

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox, QWidget

from gbgui.ui.files.actions import FileActions
from gbgui.ui.files.import_dialog import ImportDialog
from gbgui.ui.shell.status_bar import StatusBar
from gbgui.ui.widgets.controls import show_message

PEOPLE = "name,age,sex,weight\nAl,54,M,57.1\nBo,59,F,55.6\nCy,42,F,95.7\nDi,46,M,98.1\n"


@pytest.fixture
def window(state):
    """Only as much of the main window as the file commands need, which is much quicker to make."""
    window = QWidget()
    window.files, window.status = FileActions(window, state), StatusBar(state)
    window.files.fill_menu(QMenu(window))
    window.status.setParent(window)
    state.tasks.refused.connect(partial(show_message, window, "gbgui"))
    window.resize(1280, 720)
    window.show()
    yield window
    window.files.close()
    window.hide()
    window.deleteLater()


@pytest.fixture
def people(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text(PEOPLE)
    return path


@pytest.fixture
def command(window, monkeypatch):
    """`command("save", path)` triggers a menu command, and answers its file dialog."""

    def trigger(name, path=""):
        for chooser in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, chooser, lambda *_: (str(path), ""))
        window.findChild(QAction, name).trigger()

    return trigger


@pytest.fixture
def shown(window, qtbot):
    """`shown(kind)` waits for a dialog of that class."""

    def wait(kind=ImportDialog):
        def visible():
            return [dialog for dialog in window.findChildren(kind) if dialog.isVisible()]

        qtbot.waitUntil(lambda: bool(visible()))
        return visible()[0]

    return wait


@pytest.fixture
def answer(window):
    """`answer("Discard")` presses that button of the next message box. It returns the texts of those met."""
    waiting, met = [], []

    def press():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox) and waiting:
            met.append(box.text())
            wanted = waiting.pop(0)
            next(button for button in box.buttons() if button.text().replace("&", "") == wanted).click()

    timer = QTimer(window, interval=5)
    timer.timeout.connect(press)
    timer.start()

    def expect(*labels):
        waiting.extend(labels)
        return met

    yield expect
    timer.stop()
    assert waiting == []
