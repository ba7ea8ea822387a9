"""Working the window as a user would."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QGraphicsView

from gbgui.document.edits import SetSettings
from gbgui.formats.examples import EXAMPLES
from gbgui.ui.plot.marks import Label
from gbgui.ui.widgets.theme import colour

LEFT = Qt.MouseButton.LeftButton


def example(title):
    return next(each for each in EXAMPLES if each.title.startswith(title)).load()


def change_settings(state, **changes):
    state.apply(SetSettings(replace(state.document.settings, **changes)))


def press(window, *keys):
    for key in keys:
        QTest.keySequence(window.focusWidget() or window, QKeySequence(key))


def surface(widget):
    """Where a real mouse's events arrive."""
    return widget.viewport() if isinstance(widget, QGraphicsView) else widget


def click(widget, at=None):
    QTest.mouseClick(surface(widget), LEFT, pos=at or widget.rect().center())


def choose(choice, text):
    index = next(i for i in range(choice.count()) if choice.itemText(i).startswith(text))
    choice.setCurrentIndex(index)
    choice.activated.emit(index)


def pixel(plot, x, y):
    return QPoint(*map(round, plot.view.pixel(x, y)))


def drag(widget, start, end, release=True):
    widget = surface(widget)
    QTest.mousePress(widget, LEFT, pos=start)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(widget, point)
    if release:
        QTest.mouseRelease(widget, LEFT, pos=end)


def labels(plot):
    return [mark.text for mark in plot.picture.marks if isinstance(mark, Label)]


def pixels(widget):
    return channels(widget.grab().toImage())


def channels(image):
    """Red, green and blue, by row and column."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def inked(widget, ink):
    """How many pixels have this colour."""
    return int((np.abs(pixels(widget) - colour(ink).getRgb()[:3]).max(axis=2) < 12).sum())
