"""A laid-out sheet of working on any painter: the screen, a PDF or an SVG."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from html import escape

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QGlyphRun, QPaintEngine, QPainter, QPainterPath, QPolygonF, QRawFont

from gbgui.lessons.steps import Fold
from gbgui.ui.typeset.formulas import math_font
from gbgui.ui.typeset.layout import MARKER, Flow, Formula, TextLine, Words, in_bold
from gbgui.ui.widgets.text_cache import shaped_text
from gbgui.ui.widgets.theme import Ink, colour

_OUTLINE_EM = 1000


def paint_lines(painter: QPainter, sheet: Flow, lines: Iterable[TextLine] | None = None) -> None:
    """Each line lands at its own `top`. Choose some of `sheet.lines` to fill a page or a viewport."""
    runs: dict[tuple[float, Ink], tuple[list[int], list[QPointF]]] = defaultdict(lambda: ([], []))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    em = sheet.em
    for line in sheet.lines if lines is None else lines:
        y = round(line.baseline)
        for x, item in line.items:
            if isinstance(item, Words):
                painter.setFont(in_bold(sheet.font) if item.bold else sheet.font)
                _paint_words(painter, item, x, y, em)
                continue
            for glyph in item.box.glyphs:
                numbers, places = runs[glyph.scale, item.ink]
                numbers.append(glyph.number)
                places.append(QPointF(x + glyph.x * em, y + glyph.y * em))
            for rule in item.box.rules:
                bar = QRectF(
                    x + rule.x * em, round(y + rule.y * em), rule.width * em, max(rule.height * em, 1)
                )
                painter.fillRect(bar, colour(item.ink))
    for (scale, ink), (numbers, places) in runs.items():
        _paint_glyphs(painter, _raw_font(scale * em), numbers, places, ink)
    painter.restore()


def sheet_svg(sheet: Flow, description: str) -> str:
    """An <svg> element for a web page. Each glyph is defined once, and the sentences stay text."""
    body, used, em = [], set(), sheet.em
    for line in sheet.lines:
        for x, item in line.items:
            body.append(
                f'<g transform="translate({x:.1f} {line.baseline:.1f})" fill="{colour(item.ink).name()}">'
            )
            if isinstance(item, Formula):
                used |= {glyph.number for glyph in item.box.glyphs}
                body.append(_formula_svg(item, em))
            else:
                # A fixed length keeps the line whole in a browser that lacks the font.
                length = f'textLength="{item.width:.1f}" lengthAdjust="spacingAndGlyphs"'
                weight = ' font-weight="bold"' * item.bold
                body.append(f'<text xml:space="preserve" {length}{weight}>{escape(item.text)}</text>')
            body.append("</g>")
    outlines = "".join(f'<path id="glyph{number}" d="{_outline(number)}"/>' for number in sorted(used))
    width, height = round(sheet.width), round(sheet.height + 2)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{escape(description)}" '
        f'font-family="\'{sheet.font.family()}\', sans-serif" font-size="{sheet.font.pixelSize()}">'
        f"<defs>{outlines}</defs>{''.join(body)}</svg>"
    )


def _paint_glyphs(
    painter: QPainter, face: QRawFont, numbers: list[int], places: list[QPointF], ink: Ink
) -> None:
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        # Qt's SVG writer drops glyphs that come with no characters.
        for number, place in zip(numbers, places, strict=True):
            painter.fillPath(face.pathForGlyph(number).translated(place), colour(ink))
        return
    run = QGlyphRun()
    run.setRawFont(face)
    run.setGlyphIndexes(numbers)
    run.setPositions(places)
    painter.setPen(colour(ink))
    painter.drawGlyphRun(QPointF(), run)


def _paint_words(painter: QPainter, words: Words, x: float, y: float, em: float) -> None:
    if isinstance(words.offer, Fold):
        corners = (
            ((0, -0.48), (0.5, -0.48), (0.25, -0.1))
            if words.unfolded
            else ((0.1, -0.55), (0.48, -0.3), (0.1, -0.05))
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(words.ink))
        painter.drawPolygon(QPolygonF([QPointF(x + across * em, y + down * em) for across, down in corners]))
        x += MARKER * em
    painter.setPen(colour(words.ink))
    shaped_text(words.text, painter.font()).draw(painter, x, y)


@cache
def _raw_font(pixels: float) -> QRawFont:
    return QRawFont(str(math_font().info.filename), pixels, QFont.HintingPreference.PreferNoHinting)


def _formula_svg(formula: Formula, em: float) -> str:
    glyphs = (
        f'<use href="#glyph{number}" '
        f'transform="translate({x * em:.2f} {y * em:.2f}) scale({scale * em / _OUTLINE_EM:.4g})"/>'
        for number, x, y, scale in formula.box.glyphs
    )
    rules = (
        f'<rect x="{x * em:.2f}" y="{y * em:.2f}" width="{width * em:.2f}" height="{height * em:.2f}"/>'
        for x, y, width, height in formula.box.rules
    )
    return "".join((*glyphs, *rules))


@cache
def _outline(number: int) -> str:
    kinds = QPainterPath.ElementType
    commands = {kinds.MoveToElement: "M", kinds.LineToElement: "L", kinds.CurveToElement: "C"}
    path = _raw_font(_OUTLINE_EM).pathForGlyph(number)
    points = (path.elementAt(place) for place in range(path.elementCount()))
    return "".join(f"{commands.get(point.type, ' ')}{point.x:.0f} {point.y:.0f}" for point in points)
