"""A tree diagram laid out for the room there is, and painted."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from gbgui.ui.charts.tree.layout import (
    INDENT,
    SUMS_HEIGHT,
    Hanging,
    NodeBox,
    PrunedBox,
    TreeLayout,
    downward,
    sideways,
    walk,
)
from gbgui.ui.widgets.text_cache import shaped_text
from gbgui.ui.widgets.theme import Ink, Paint, colour, font, look, scaled
from gbgui.ui.widgets.whole_numbers import shortened_to

LEGIBLE = 0.8
"""The smallest scale at which the text can be read."""
_COMFORTABLE = LEGIBLE * 1.05
_SHORTEST_QUESTION, _LONGEST_QUESTION, _NARROWEST_CARD = 125, 200, 104
_ELIDE = Qt.TextElideMode.ElideRight
_Line = tuple[str, int, bool, Paint]
"""Text, with its size, boldness and colour."""


class TreeDrawing:
    """Downward if that is legible in `room`, and otherwise sideways."""

    boxes: list[NodeBox]
    layout: TreeLayout

    def __init__(self, boxes: list[NodeBox], room: QSizeF) -> None:
        self._room = room
        self._columns: dict[int, float] = {}
        self._turn_sideways(boxes)
        turned, turned_scale = (self.boxes, self.layout), self.fitting_scale
        # Most trees have so many leaves that a downward drawing need not even be tried.
        best_downward = room.width() / (_NARROWEST_CARD * (len(boxes) + 1) / 2)
        if best_downward < _COMFORTABLE and best_downward <= turned_scale:
            return
        self.boxes = [
            replace(box, heading=_elided(box.heading, box.subject, _LONGEST_QUESTION, scaled(12)))
            for box in boxes
        ]
        self.layout = downward(
            self.boxes, [self._card_size(box) for box in self.boxes], self._room, _pruned_size
        )
        if self.fitting_scale < _COMFORTABLE and self.fitting_scale <= turned_scale:
            self.boxes, self.layout = turned

    @property
    def fitting_scale(self) -> float:
        """The scale that shows the whole tree."""
        bounds, largest = self.layout.bounds, max(1.15, self._room.height() / 420)
        return min(self._room.width() / bounds.width(), self._room.height() / bounds.height(), largest)

    def node_at(self, point: QPointF) -> int | None:
        """A pruned split counts as its leaf."""
        rects = *self.layout.rects.items(), *((each.stem.child, each.rect) for each in self.layout.pruned)
        return next((node for node, rect in rects if rect.contains(point)), None)

    def paint(self, painter: QPainter, path: Collection[int], visible: QRectF) -> None:
        """`path` holds the nodes from the root to the selected one."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(_face(11))
        for branch in sorted(self.layout.branches, key=lambda branch: branch.child in path):
            line, lit = QPolygonF(list(branch.points)), branch.child in path
            if line.boundingRect().adjusted(-20, -20, 20, 20).intersects(visible):
                painter.setPen(QPen(colour(Ink.ACCENT if lit else Ink.FAINT), 2.2 if lit else 1))
                painter.drawPolyline(line)
                painter.setPen(colour(Ink.ACCENT if lit else Ink.MUTED))
                answer, at = shaped_text(branch.answer, _face(11)), branch.answer_at
                answer.draw_centred_on(painter, at.x() - answer.width / 2, at.y())
        for each in self.layout.pruned:
            if each.rect.adjusted(-40, -200, 0, 0).intersects(visible):
                _paint_pruned(painter, each)
        for node, rect in self.layout.rects.items():
            if rect.intersects(visible):
                self._paint_box(painter, self.boxes[node], rect, node in path and node == max(path))

    def _turn_sideways(self, boxes: list[NodeBox]) -> None:
        """To stay legible it gives up an unused h, then the updates, then parts of long questions.

        Tooltips have them all.
        """
        leaves = [_lines(box) for box in boxes if not box.children]
        widths = [max(_width(*line[:3]) for line in column) + 9 for column in zip(*leaves, strict=True)]
        depths, used = dict(walk(boxes)), 1 + max(box.used for box in boxes)
        choices = {
            tuple(range(len(widths))): _LONGEST_QUESTION,
            (0, *range(used, len(widths))): _LONGEST_QUESTION,
            (0, used): _SHORTEST_QUESTION,
        }
        for kept, least in choices.items():
            self._columns = {line: widths[line] for line in kept}
            leaf = _with_sums(
                QSizeF(sum(self._columns.values()) + 6, 23), *(b for b in boxes if not b.children)
            )
            room = self._room.width() / LEGIBLE - leaf.width() - 58
            self.boxes = [
                replace(
                    box,
                    heading=_elided(
                        box.heading,
                        box.subject,
                        round(max(room - INDENT * depths[node], least)),
                        scaled(12),
                    ),
                )
                for node, box in enumerate(boxes)
            ]
            sizes = [
                _with_sums(QSizeF(_width(box.heading, scaled(12), True) + 14, 20), box)
                if box.children
                else leaf
                for box in self.boxes
            ]
            self.layout = sideways(self.boxes, sizes, self._room.height(), _pruned_size)
            if self.layout.bounds.width() * LEGIBLE <= self._room.width():
                break

    def _card_size(self, box: NodeBox) -> QSizeF:
        width = max(_width(*line[:3]) for line in _lines(box))
        height = scaled(39) if box.children else 26 + 19 * len(box.details)
        return _with_sums(QSizeF(max(width + 22, _NARROWEST_CARD), height), box)

    def _paint_box(self, painter: QPainter, box: NodeBox, rect: QRectF, selected: bool) -> None:
        edge: Paint = Ink.ACCENT if selected else Ink.FAINT
        painter.setPen(Qt.PenStyle.NoPen)
        if box.leaf is None or box.folded:
            painter.setBrush(colour(Ink.CARD))
        else:
            edge = box.leaf
            painter.setBrush(colour(box.leaf, 0.2 if selected else 0.09))
        style = Qt.PenStyle.DashLine if box.edited or box.folded else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour(edge), 2.2 if selected else 1.6 if box.edited else 1, style))
        painter.drawRoundedRect(rect, 5, 5)
        lines, left = _lines(box), self.layout.sideways and not box.children
        if box.sums and not self.layout.sideways:
            lines.insert(2 if box.children else 1, (box.sums, scaled(11), False, Ink.TEXT))
        elif box.sums:
            rect = rect.adjusted(0, 0, 0, -SUMS_HEIGHT)
            strip = QRectF(rect.left() + 8 * left, rect.bottom() - 3, rect.width(), SUMS_HEIGHT)
            _write(painter, (box.sums, scaled(11), False, Ink.TEXT), strip, left)
        if not self.layout.sideways:
            pitch = (rect.height() - 7) / len(lines)
            cells = [
                QRectF(rect.left(), rect.top() + 3.5 + n * pitch, rect.width(), pitch)
                for n in range(len(lines))
            ]
        elif box.children:
            cells = [rect]
        else:
            lines = [lines[line] for line in self._columns]
            cells = [rect.adjusted(x, 0, 0, 0) for x in accumulate(self._columns.values(), initial=8.0)]
        for line, cell in zip(lines, cells, strict=False):
            _write(painter, line, cell, left)


def _write(painter: QPainter, line: _Line, cell: QRectF, left: bool = False) -> None:
    text, size, bold, ink = line
    painter.setFont(_face(size, bold))
    painter.setPen(colour(ink))
    x = cell.left() if left else cell.center().x() - _width(text, size, bold) / 2
    painter.drawText(QPointF(x, cell.center().y() + _below_middle(size)), text)


def _with_sums(size: QSizeF, *boxes: NodeBox) -> QSizeF:
    """With room at the foot for the sums of any of these boxes."""
    if not boxes[0].sums:
        return size
    widest = max(_width(box.sums, scaled(11), False) for box in boxes)
    return QSizeF(max(size.width(), widest + 16), size.height() + SUMS_HEIGHT)


def _pruned_lines(box: PrunedBox) -> list[_Line]:
    question = _elided(box.heading, box.subject, _SHORTEST_QUESTION, scaled(11))
    return [(text, scaled(11), False, Ink.MUTED) for text in (f"pruned: {question}", box.gain)]


def _pruned_size(box: PrunedBox) -> QSizeF:
    return QSizeF(max(_width(*line[:3]) for line in _pruned_lines(box)) + 14, 2 * SUMS_HEIGHT + 4)


def _paint_pruned(painter: QPainter, hanging: Hanging) -> None:
    rect, stem = hanging.rect, hanging.stem
    painter.setPen(QPen(colour(Ink.FAINT), 1, Qt.PenStyle.DashLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolyline(QPolygonF(list(stem.points)))
    painter.drawRoundedRect(rect, 5, 5)
    _write(painter, (stem.answer, 11, False, Ink.MUTED), QRectF(stem.answer_at, stem.answer_at))
    for number, line in enumerate(_pruned_lines(hanging.box)):
        _write(
            painter,
            line,
            QRectF(rect.left(), rect.top() + 2 + number * SUMS_HEIGHT, rect.width(), SUMS_HEIGHT),
        )


def _lines(box: NodeBox) -> list[_Line]:
    if box.leaf is None:
        return [(box.heading, scaled(12), True, Ink.TEXT), (box.details[0], scaled(11), False, Ink.MUTED)]
    if box.folded:
        return [(text, scaled(12), False, Ink.MUTED) for text in (box.heading, *box.details)]
    details = (
        (text, scaled(12), line == box.used, Ink.TEXT if line == box.used else Ink.MUTED)
        for line, text in enumerate(box.details)
    )
    return [(box.heading, scaled(12), True, box.leaf), *details]


def _face(size: int, bold: bool = False) -> QFont:
    """In pixels. Larger text grows within boxes of the same height, or scaling to fit would undo it."""
    return font(size / look.scale, bold)


@lru_cache(maxsize=2048)
def _width(text: str, size: int, bold: bool) -> float:
    """A tree's numbers are new at each stage, so `shaped_text` would only add its own cost."""
    return QFontMetricsF(_face(size, bold)).horizontalAdvance(text)


@cache
def _below_middle(size: int) -> float:
    """Where the baseline lies in a line."""
    metrics = QFontMetricsF(_face(size))
    return (metrics.ascent() - metrics.descent()) / 2


@lru_cache(maxsize=2048)
def _elided(heading: str, subject: str, width: int, size: int) -> str:
    """The feature's name gives way first, and then a list of levels. A threshold stays whole.

    There is never room for a character a pixel, so no more than that are measured.
    """
    if len(heading) < width and _width(heading, size, True) <= width:
        return heading
    metrics, test = QFontMetricsF(_face(size, True)), heading.removeprefix(subject)[:width]
    name = metrics.elidedText(subject, _ELIDE, max(width - metrics.horizontalAdvance(test), 0.4 * width))
    room = width + 1 - metrics.horizontalAdvance(name)
    return name + (test if test.startswith(" ≤") else shortened_to(room, test, _face(size, True)))
