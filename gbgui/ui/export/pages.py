"""Text, worked steps, tables and pictures, flowed onto the pages of a PDF.

Lengths are pixels at 96 to the inch, as on screen. Build and add strips inside `on_paper()`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPageSize, QPainter, QPdfWriter

from gbgui.formats.report import SHORT_TABLE
from gbgui.lessons.rounding import DEFAULT_DIGITS
from gbgui.lessons.steps import Step
from gbgui.ui.typeset.layout import Flow, TextLine, lay_out
from gbgui.ui.typeset.paint import paint_lines
from gbgui.ui.widgets.theme import Ink, colour, font, look, pen
from gbgui.ui.widgets.whole_numbers import shortened_to

WIDTH = 660
"""Of the text, which is centred on A4 or on Letter."""
_MARGIN, _TEXT_SIZE, _LINE_GAP, _ROW_HEIGHT, _CELL_PADDING = 64, 13, 6, 22, 22
# Letter is the shorter paper.
_LEAST_ROOM = 11 * 96 - 2 * _MARGIN
_Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class Strip:
    """Something that no page break cuts. It paints from the origin, and a gap paints nothing.

    `keep` holds it on the same page as the next strip. `heading` is repeated above it at the top of a page.
    """

    height: float
    paint: Callable[[QPainter], None] | None = None
    keep: bool = False
    heading: "Strip | None" = None


@contextmanager
def on_paper() -> Iterator[None]:
    """The light theme at its ordinary size, whatever the window has."""
    was = look.dark, look.scale
    look.dark, look.scale = False, 1.0
    try:
        yield
    finally:
        look.dark, look.scale = was


def text_strip(text: str, size: int = _TEXT_SIZE, bold: bool = False, ink: Ink = Ink.TEXT) -> Strip:
    """A paragraph. A heading, in bold, and one that ends in a colon stay with what follows."""
    face, flags = font(size, bold), Qt.TextFlag.TextWordWrap
    height = QFontMetricsF(face).boundingRect(QRectF(0, 0, WIDTH, 0), flags, text).height() + _LINE_GAP

    def paint(painter: QPainter) -> None:
        painter.setFont(face)
        painter.setPen(colour(ink))
        painter.drawText(QRectF(0, 0, WIDTH, height), flags | Qt.TextFlag.TextDontClip, text)

    return Strip(height, paint, keep=bold or text.endswith(":"))


def step_strips(steps: Iterable[Step], digits: int = DEFAULT_DIGITS) -> list[Strip]:
    sheet = lay_out(steps, WIDTH, font(_TEXT_SIZE), digits)
    return [
        Strip(line.bottom - line.top + _LINE_GAP, partial(_paint_line, sheet, line), line.runs_on)
        for line in sheet.lines
    ]


def table_strips(rows: Sequence[Sequence[str]]) -> list[Strip]:
    """The first row is the heading. Columns that do not fit are narrowed, the widest first."""
    metrics = QFontMetricsF(font(12, bold=True))
    wanted = [max(map(metrics.horizontalAdvance, cells)) + _CELL_PADDING for cells in zip(*rows, strict=True)]
    widest = max((WIDTH - sum(sorted(wanted)[:kept])) / (len(wanted) - kept) for kept in range(len(wanted)))
    widths = [min(width, widest) for width in wanted]
    heading = Strip(_ROW_HEIGHT, partial(_paint_row, widths, rows[0], True), keep=True)
    body = (
        Strip(_ROW_HEIGHT, partial(_paint_row, widths, cells, False), heading=heading) for cells in rows[1:]
    )
    lines = [heading, *body]
    return [*(together(lines) if len(rows) <= SHORT_TABLE else lines), Strip(2 * _LINE_GAP)]


def together(strips: Sequence[Strip]) -> list[Strip]:
    """On one page, if a page can hold them. Otherwise they keep their own places to break."""
    if sum(strip.height for strip in strips) > _LEAST_ROOM:
        return list(strips)
    return [*(replace(strip, keep=True) for strip in strips[:-1]), *strips[-1:]]


class Pages:
    """Add strips a section at a time, so that a long job can show progress between them, and then finish."""

    def __init__(self, title: str) -> None:
        self._title, self._buffer = title, QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setTitle(title)
        self._writer.setCreator("gbgui")
        self._writer.setResolution(96)
        letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        self._writer.setPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
        self._writer.setPageMargins(QMarginsF())
        self._room = self._writer.height() - 2 * _MARGIN
        self._painter = QPainter(self._writer)
        self._painter.translate((self._writer.width() - WIDTH) // 2, _MARGIN)
        self._page, self._y = 1, 0.0

    def add(self, strips: Iterable[Strip]) -> None:
        block: list[Strip] = []
        for strip in strips:
            block.append(strip)
            if not strip.keep:
                self._add_block(block)
                block = []
        self._add_block(block)

    def start_part(self, title: str) -> None:
        """On a fresh page, numbered 1, with this title in its footers."""
        if self._y:
            self._turn_page()
        self._title, self._page = title, 1

    def finish(self) -> bytes:
        """Always call this, even to give up: Qt must not destroy a page that is being painted."""
        with on_paper():
            self._paint_footer()
        self._painter.end()
        return bytes(self._buffer.data().data())

    def _add_block(self, block: Sequence[Strip]) -> None:
        height = sum(strip.height for strip in block)
        if self._y + height > self._room >= height and any(strip.paint for strip in block):
            self._turn_page()
        for strip in block:
            if strip.paint and self._y and self._y + strip.height > self._room:
                self._turn_page()
            if strip.heading and not self._y:
                self._place(strip.heading)
            self._place(strip)

    def _place(self, strip: Strip) -> None:
        if strip.paint:
            self._painter.save()
            self._painter.translate(0, self._y)
            strip.paint(self._painter)
            self._painter.restore()
        self._y += strip.height

    def _turn_page(self) -> None:
        self._paint_footer()
        self._writer.newPage()
        self._page, self._y = self._page + 1, 0.0

    def _paint_footer(self) -> None:
        box, face = QRectF(0, self._room + 20, WIDTH, 20), font(11)
        self._painter.setFont(face)
        self._painter.setPen(colour(Ink.MUTED))
        title = QFontMetricsF(face).elidedText(self._title, Qt.TextElideMode.ElideRight, WIDTH - 60)
        self._painter.drawText(box, _Align.AlignLeft, title)
        self._painter.drawText(box, _Align.AlignRight, str(self._page))


def _paint_line(sheet: Flow, line: TextLine, painter: QPainter) -> None:
    painter.translate(0, -line.top)
    paint_lines(painter, sheet, [line])


def _paint_row(widths: Sequence[float], cells: Sequence[str], heading: bool, painter: QPainter) -> None:
    face, x = font(12, heading), 0.0
    painter.setFont(face)
    painter.setPen(pen(Ink.FAINT if heading else Ink.BORDER))
    painter.drawLine(QPointF(0, _ROW_HEIGHT), QPointF(sum(widths), _ROW_HEIGHT))
    painter.setPen(colour(Ink.MUTED if heading else Ink.TEXT))
    for place, (width, cell) in enumerate(zip(widths, cells, strict=True)):
        box = QRectF(x + 3, 0, width - 6, _ROW_HEIGHT)
        text = shortened_to(box.width(), cell, face)
        painter.drawText(box, _Align.AlignVCenter | (_Align.AlignRight if place else _Align.AlignLeft), text)
        x += width
