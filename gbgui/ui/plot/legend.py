"""A legend in rows above the plot. pyqtgraph's LegendItem does not wrap, and shows one mark a key."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QGraphicsItemGroup, QGraphicsScene

from gbgui.ui.plot.items import MarkItems
from gbgui.ui.plot.picture import Key
from gbgui.ui.plot.viewport import Viewport
from gbgui.ui.widgets.text_cache import lettered
from gbgui.ui.widgets.theme import Ink, colour, font, scaled


class Legend:
    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self._entries: list[_Entry] = []

    def show_keys(self, keys: Sequence[Key], width: float) -> float:
        """Returns the height that they take."""
        self._entries += [_Entry(self._scene) for _ in keys[len(self._entries) :]]
        left, rows = width, 0
        for key, entry in zip(keys, self._entries, strict=False):
            needed = scaled(19) + lettered(key.text, font(12)).width
            if left + needed > width - 4:
                left, rows = 12, rows + 1
            entry.show_key(key, QRectF(round(left), 2 + (rows - 1) * scaled(18), scaled(14), scaled(13)))
            left += needed + 13
        for entry in self._entries[len(keys) :]:
            entry.show_key(Key("", ()), QRectF(0, 0, 1, 1))
        return rows * scaled(18)


class _Entry:
    def __init__(self, scene: QGraphicsScene) -> None:
        square = self._square = QGraphicsItemGroup()
        scene.addItem(square)
        self._text, self._sample = scene.addSimpleText(""), MarkItems(lambda item: item.setParentItem(square))
        self._shown: object = None

    def show_key(self, key: Key, box: QRectF) -> None:
        shown = key.text, box, colour(Ink.MUTED)
        if shown != self._shown:
            self._shown = shown
            self._square.setTransform(QTransform(box.width(), 0, 0, -box.height(), box.left(), box.bottom()))
            self._text.setText(key.text.replace("\n", " "))
            self._text.setFont(font(12))
            self._text.setBrush(colour(Ink.MUTED))
            self._text.setPos(box.left() + scaled(19), box.top() + scaled(11) - lettered("", font(12)).ascent)
        self._sample.show_marks(key.sample, Viewport(box, (0, 1), (0, 1)))
