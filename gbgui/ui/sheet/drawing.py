"""The sheet as a picture to export: whole columns and rows, with no scroll bars."""

from collections.abc import Callable
from itertools import accumulate

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter

from gbgui.text.phrases import counted
from gbgui.ui.sheet.grid import CellGrid
from gbgui.ui.sheet.headers import HEADER_HEIGHT
from gbgui.ui.sheet.model import PADDING, TEXT_SIZE
from gbgui.ui.widgets.theme import Ink, colour, font, scaled

_MOST_LINES, _LINE_HEIGHT, _ROOM_FOR_DATA = 60, 25, 760


def sheet_drawing(
    data: CellGrid,
    stage: CellGrid,
    data_widths: list[int],
    stage_widths: list[int],
    width: int,
    height: int | None,
) -> tuple[QSize, Callable[[QPainter], None]]:
    """Rows from the first in view, or all of a short table. It is wider than `width` if the data needs it."""
    count, pitch, top = data.sheet.rowCount(), scaled(_LINE_HEIGHT), scaled(HEADER_HEIGHT)
    fitting = sum(edge <= scaled(_ROOM_FOR_DATA) for edge in accumulate(data_widths))
    most = _MOST_LINES
    if height is not None:
        room = (height - top) // pitch
        # The last line may have to say what is left out.
        most = max(room - (count > room or fitting < len(data_widths)), 1)
    first = max(data.rowAt(0), 0) if count > most else 0
    lines = range(first, min(first + most, count))
    widths = {data: dict(enumerate(data_widths[:fitting])), stage: dict(enumerate(stage_widths))}
    if fitting == len(data_widths):
        # The target is among the data.
        widths[stage].pop(0, None)
    margin, columns = data.row_header.width(), sum(map(len, widths.values()))
    needed = margin + sum(sum(each.values()) for each in widths.values())
    spare = max((width - needed) // max(columns, 1), scaled(PADDING))
    left_out = _left_out(count - len(lines), len(data_widths) - fitting)
    size = QSize(needed + spare * columns, top + pitch * (len(lines) + bool(left_out)))

    def paint(painter: QPainter) -> None:
        painter.save()
        whole = QRect(QPoint(), size)
        bands = {line: QRect(0, top + pitch * (line - first), margin, pitch) for line in lines}
        for line, band in bands.items():
            data.row_header.paint_name(painter, band, line, whole)
        left = margin
        for grid, natural in widths.items():
            edges = list(accumulate((each + spare for each in natural.values()), initial=left))
            spans = {
                place: (edge, natural[place] + spare) for place, edge in zip(natural, edges, strict=False)
            }
            for place, (edge, extent) in spans.items():
                grid.column_header.paint_heading(painter, QRect(edge, 0, extent, top), place, whole)
            for line, band in bands.items():
                grid.paint_ground(painter, line, QRect(left, band.y(), edges[-1] - left, pitch))
            grid.paint_cells(painter, bands, spans)
            left = edges[-1]
        painter.setFont(font(TEXT_SIZE))
        painter.setPen(colour(Ink.MUTED))
        foot = QRect(margin, size.height() - pitch, size.width() - margin, pitch)
        painter.drawText(foot, Qt.AlignmentFlag.AlignVCenter, left_out)
        painter.restore()

    return size, paint


def _left_out(rows: int, columns: int) -> str:
    parts = [counted(number, noun) for number, noun in ((rows, "row"), (columns, "column")) if number]
    return f"Not shown: {' and '.join(parts)}." if parts else ""
