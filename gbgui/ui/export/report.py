"""A report's content written out, as HTML or as PDF."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from gbgui.formats.atomic import write_atomically
from gbgui.formats.markup import without_controls
from gbgui.formats.report import Image, Part, ReportHeading, ReportTable, Svg, report_html
from gbgui.lessons.render import as_text
from gbgui.lessons.steps import Working
from gbgui.ui.export.images import Drawing, font_faces
from gbgui.ui.export.pages import WIDTH, Pages, Strip, on_paper, step_strips, table_strips, text_strip
from gbgui.ui.export.report_content import Block
from gbgui.ui.typeset.layout import lay_out
from gbgui.ui.typeset.paint import sheet_svg
from gbgui.ui.widgets.theme import font

REPORT_KINDS = {".html": "Web page", ".pdf": "PDF"}
_HTML_WIDTH, _TALLEST_FIGURE = 860, 860


def start_off_screen() -> None:
    """Figures need Qt's fonts, but no screen."""
    if QApplication.instance() is None:
        # The off-screen platform finds no fonts on Windows, which always has a screen.
        QApplication(["gbgui"] if os.name == "nt" else ["gbgui", "-platform", "offscreen"])


def write_report(path: Path, title: str, blocks: Iterable[Block], digits: int) -> None:
    """The path's ending picks the format."""
    with write_atomically(path) as file:
        if path.suffix.lower() == ".pdf":
            file.write(_pdf(without_controls(title), blocks, digits))
        else:
            parts = (_part(block, digits) for block in blocks)
            file.writelines(
                without_controls(text).encode() for text in report_html(title, parts, font_faces())
            )


@on_paper()
def _part(block: Block, digits: int) -> Part:
    if isinstance(block, Working):
        return Svg(sheet_svg(lay_out(block.steps, _HTML_WIDTH, font(14), digits), as_text(block, digits)))
    if isinstance(block, Drawing):
        return Image(block.title, block.png(), block.size.width())
    return block


def _pdf(title: str, blocks: Iterable[Block], digits: int) -> bytes:
    pages, waiting = Pages(title), list(_strips(ReportHeading(title, 1), digits))
    try:
        for block in blocks:
            with on_paper():
                waiting += _strips(block, digits)
                # A heading goes onto the page with what follows it.
                if not isinstance(block, ReportHeading):
                    pages.add(waiting)
                    waiting = []
    finally:
        content = pages.finish()
    return content


@on_paper()
def _strips(block: Block, digits: int) -> list[Strip]:
    match block:
        case ReportHeading(text, level):
            return [Strip(24 - 6 * level, keep=True), text_strip(text, (20, 17, 14)[level - 1], bold=True)]
        case ReportTable(rows):
            return table_strips(rows)
        case Working(_, steps):
            return step_strips(steps, digits)
        case Drawing(_, size, _):
            scale = min(0.9, WIDTH / size.width(), _TALLEST_FIGURE / size.height())
            return [Strip(size.height() * scale + 10, partial(_paint_scaled, block, scale))]
        case text:
            return [text_strip(text)]


def _paint_scaled(drawing: Drawing, scale: float, painter: QPainter) -> None:
    painter.scale(scale, scale)
    drawing.paint(painter)
