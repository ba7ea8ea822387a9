"""A legend in rows above the plot. pyqtgraph's LegendItem does not wrap, and shows one mark a key."""

from collections.abc import Sequence
from itertools import chain, repeat

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QGraphicsItemGroup, QGraphicsScene, QGraphicsSimpleTextItem

from gbgui.ui.plot.axis_item import PlotAxis, Ticks
from gbgui.ui.plot.items import MarkItems
from gbgui.ui.plot.marks import Segments, Span
from gbgui.ui.plot.picture import Axis, Key
from gbgui.ui.plot.viewport import Viewport
from gbgui.ui.widgets.text_cache import shaped_text
from gbgui.ui.widgets.theme import Ink, colour, font, scaled

# A scale's length, and the room that its first number may take beyond it.
_BAR, _OVERHANG = 140, 8


class Legend:
    def __init__(self, scene: QGraphicsScene, axis: PlotAxis) -> None:
        """The axis lends its choice of round numbers to any scale."""
        self._scene, self._axis = scene, axis
        self._entries: list[_Entry] = []
        self._texts: list[str] = []
        self._height = 0

    def show_keys(self, keys: Sequence[Key], width: float) -> float:
        """Returns the height that they take."""
        self._entries += [_Entry(self._scene) for _ in keys[len(self._entries) :]]
        left, top, bottom = width, 0, 0
        for key, entry in zip(keys, self._entries, strict=False):
            text = shaped_text(key.text, font(12)).width
            length = max(min(scaled(_BAR), width - text - scaled(50)), 40) if key.scale else scaled(14)
            length = length if key.sample else -scaled(5)  # A heading.
            inset = scaled(_OVERHANG) if key.scale else 0
            needed = inset + length + scaled(5) + text
            if left + needed > width - 4:
                left, top = 12, bottom
            ticks = self._ticks(key.scale, length) if key.scale else []
            entry.show_key(key, QRectF(round(left + inset), 2 + top, length, scaled(13)), ticks)
            left, bottom = left + needed + 13, max(bottom, top + scaled(31 if key.scale else 18))
        for entry in self._entries[len(keys) :]:
            entry.show_key(Key("", ()), QRectF(0, 0, 1, 1), [])
        if (texts := [key.text for key in keys]) != self._texts:
            # Qt can leave a moved or shortened text behind on screen.
            self._scene.update(0, 0, width, max(bottom, self._height) + 2)
        self._texts, self._height = texts, bottom
        return bottom

    def _ticks(self, span: Span, length: float) -> Ticks:
        """Round numbers that have room side by side, each at its share of the way along."""
        for most in (6, 4, 2):
            ticks = self._axis.round_ticks(Axis("", span), span, most)
            if all(len(ticks) * (shaped_text(text, font(12)).width + 10) <= length for _, text in ticks):
                break
        return [((value - span[0]) / (span[1] - span[0]), text) for value, text in ticks]


class _Entry:
    def __init__(self, scene: QGraphicsScene) -> None:
        square = self._square = QGraphicsItemGroup()
        scene.addItem(square)
        self._text, self._sample = scene.addSimpleText(""), MarkItems(lambda item: item.setParentItem(square))
        self._scene, self._numbers = scene, list[QGraphicsSimpleTextItem]()
        self._shown: object = None

    def show_key(self, key: Key, box: QRectF, ticks: Ticks) -> None:
        shown = key.text, ticks, box, colour(Ink.MUTED)
        if shown != self._shown:
            self._shown = shown
            self._square.setTransform(QTransform(box.width(), 0, 0, -box.height(), box.left(), box.bottom()))
            _write(self._text, key.text.replace("\n", " "), box.right() + scaled(5), box.top() + scaled(11))
            self._numbers += [self._scene.addSimpleText("") for _ in ticks[len(self._numbers) :]]
            for item, (share, text) in zip(self._numbers, chain(ticks, repeat((0.0, ""))), strict=False):
                left = box.left() + share * box.width() - shaped_text(text, font(12)).width / 2
                _write(item, text, max(left, 1), box.bottom() + scaled(13))
        marks = list(key.sample)
        if shares := [share for share, _ in ticks]:
            marks.append(Segments(shares, 0, shares, 0.45, Ink.CARD))
        self._sample.show_marks(marks, Viewport(box, (0, 1), (0, 1)))


def _write(item: QGraphicsSimpleTextItem, text: str, left: float, baseline: float) -> None:
    item.setText(text)
    item.setFont(font(12))
    item.setBrush(colour(Ink.MUTED))
    item.setPos(left, baseline - shaped_text("", font(12)).ascent)
