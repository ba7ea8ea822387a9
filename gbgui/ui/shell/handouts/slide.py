"""The layout of a slide, or of an animation's frame: words, the panels, and a footer."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextOption

from gbgui.ui.export.cards import paint_page
from gbgui.ui.export.images import Drawing
from gbgui.ui.export.options import Style
from gbgui.ui.shell.handouts.studio import Studio
from gbgui.ui.widgets.text_cache import elided
from gbgui.ui.widgets.theme import Ink, colour, font, look

_FOOTER_HEIGHT, _FOOTER_SIZE, _LEAST_NOTE_SIZE = 30, 13, 9
# A page has this much around its cards, but for the bottom.
_PAGE_MARGIN = 8
# The most of the height that the words take.
_WORDS_SHARE = 0.36
# As in the smallest window.
_LEAST_PAGE = QSize(1000, 470)
_Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class Words:
    heading: str = ""
    note: str = ""
    footer: str = ""
    number: str = ""


class Slide:
    """Making one arranges the studio's page in the room that the words leave."""

    def __init__(
        self,
        studio: Studio,
        style: Style,
        words: Words,
        text_size: float,
        margin: int,
        waiting: Callable[[], object],
    ) -> None:
        assert style.size is not None
        self._studio, self._size, self._dark, self._margin = studio, style.size, style.dark, margin
        self._width, self._text_size = style.size.width() - 2 * margin, round(text_size)
        while (
            self._text_size > _LEAST_NOTE_SIZE and self._height_of(words) > _WORDS_SHARE * style.size.height()
        ):
            self._text_size -= 1
        top, bottom = self._top + self._height_of(words), _FOOTER_HEIGHT if words.number else margin
        side = margin - _PAGE_MARGIN
        self._box = QRectF(side, top, style.size.width() - 2 * side, style.size.height() - top - bottom)
        # Text is enlarged only as far as leaves every panel its least size.
        least = studio.staging.page.minimumSizeHint().expandedTo(
            QSize(1, 1) if studio.maximiser.cards else _LEAST_PAGE
        )
        self._zoom = min(style.zoom, self._box.width() / least.width(), self._box.height() / least.height())
        studio.arrange((self._box.size() / self._zoom).toSize(), waiting)

    def drawing(self, words: Words, shrinks: bool = True) -> Drawing:
        """Of whatever the studio has on show when it is painted."""

        def paint(painter: QPainter) -> None:
            self._paint_words(painter, words)
            painter.translate(self._box.topLeft())
            painter.scale(self._zoom, self._zoom)
            paint_page(self._studio.staging.page, painter, self._studio.staging.lit, shrinks)

        return Drawing(words.heading, self._size, paint, self._dark)

    @property
    def _top(self) -> float:
        return 0.75 * self._margin

    def _paragraphs(self, words: Words) -> list[tuple[str, QFont, float]]:
        """Each with its height."""
        faces = _face(1.2 * self._text_size, bold=True), _face(self._text_size)
        room, flags = QRectF(0, 0, self._width, 0), Qt.TextFlag.TextWordWrap
        return [
            (text, face, QFontMetricsF(face).boundingRect(room, flags, text).height() + self._text_size / 4)
            for text, face in zip((words.heading, words.note.strip()), faces, strict=True)
            if text
        ]

    def _height_of(self, words: Words) -> float:
        heights = [height for *_, height in self._paragraphs(words)]
        # Past the least size, a note of very many lines is cut.
        return min(sum(heights), (_WORDS_SHARE + 0.2) * self._size.height())

    def _paint_words(self, painter: QPainter, words: Words) -> None:
        top = self._top
        painter.setPen(colour(Ink.TEXT))
        for text, face, height in self._paragraphs(words):
            painter.setFont(face)
            box = QRectF(self._margin, top, self._width, min(height, self._box.top() - top))
            painter.drawText(box, text, QTextOption())
            top += height
        box, face = QRectF(self._margin, self._box.bottom(), self._width, _FOOTER_HEIGHT), _face(_FOOTER_SIZE)
        painter.setFont(face)
        painter.setPen(colour(Ink.MUTED))
        painter.drawText(box, _Align.AlignVCenter, elided(words.footer, face, self._width - 70))
        painter.drawText(box, _Align.AlignVCenter | _Align.AlignRight, words.number)


def _face(pixels: float, bold: bool = False) -> QFont:
    """The same whether or not the window's text is enlarged."""
    return font(pixels / look.scale, bold)
