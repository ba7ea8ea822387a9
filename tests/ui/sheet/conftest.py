import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gbgui.ui.pages.stages.panels.data_panel import DataPanel


class User:
    """Works the Data panel with the mouse and the keyboard."""

    def __init__(self, panel, settle):
        self.panel, self.state, self.sheet = panel, panel.state, panel.sheet
        self.notices = []
        self.state.noticed.connect(self.notices.append)
        self.settle = lambda: settle(self.state)

    def load(self, document):
        self.state.load(document)
        self.settle()

    def click(self, line, place, modifier=Qt.KeyboardModifier.NoModifier, grid=None):
        grid = grid or self.sheet.data
        at = grid.visualRect(grid.model().index(line, place)).center()
        grid.setFocus()
        QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, modifier, at)

    def select(self, first, last):
        self.click(*first)
        self.click(*last, Qt.KeyboardModifier.ShiftModifier)

    def type(self, text, end=Qt.Key.Key_Return):
        for character in text:
            QTest.keyClicks(QApplication.focusWidget(), character)
        QTest.keyClick(QApplication.focusWidget(), end)
        QApplication.processEvents()
        self.settle()

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget(), keys)
        self.settle()

    def action(self, name):
        return self.panel.findChild(QAction, name)

    def choose(self, name):
        assert self.action(name).isEnabled()
        self.action(name).trigger()
        self.settle()

    def shown(self, grid=None):
        """The text of every cell, by heading."""
        grid = grid or self.sheet.data
        model = grid.model()
        return {
            model.headerData(place, Qt.Orientation.Horizontal): [
                model.index(line, place).data() for line in range(model.rowCount())
            ]
            for place in range(model.columnCount())
            if not grid.isColumnHidden(place)
        }


@pytest.fixture
def user(state, settle):
    panel = DataPanel(state)
    panel.resize(470, 440)
    panel.show()
    QTest.qWaitForWindowActive(panel)
    yield User(panel, settle)
    QApplication.clipboard().clear()
    panel.hide()
    panel.deleteLater()
