"""A card as a picture: PNG, SVG or PDF."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from gbgui.formats.atomic import write_atomically
from gbgui.formats.markup import without_controls
from gbgui.resources import ASSETS
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.theme import FAMILY, Ink, colour, font, scaled

_PNG_SCALE = 2


@dataclass(frozen=True)
class Drawing:
    """Something that can be painted, from the origin, on any device."""

    title: str
    size: QSize
    paint: Callable[[QPainter], None]

    def image(self) -> QImage:
        image = QImage(self.size * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PNG_SCALE)
        self._paint_on(QPainter(image))
        return image

    def png(self) -> bytes:
        buffer = QBuffer()
        self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def svg(self) -> bytes:
        buffer = QBuffer()
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setSize(self.size)
        generator.setViewBox(QRect(QPoint(), self.size))
        generator.setResolution(96)
        generator.setTitle(self.title)
        generator.setDescription("")
        self._paint_on(QPainter(generator))
        text = without_controls(bytes(buffer.data().data()).decode())
        text = text.replace(f'font-family="{FAMILY}"', f"font-family=\"'{FAMILY}', Inter, sans-serif\"")
        return text.replace("<defs>", f"<defs><style>{font_faces()}</style>", 1).encode()

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(self.title)
        writer.setResolution(96)
        writer.setPageSize(
            QPageSize(
                QSizeF(self.size) * 72 / 96, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
            )
        )
        writer.setPageMargins(QMarginsF())
        self._paint_on(QPainter(writer))
        return bytes(buffer.data().data())

    def save(self, path: Path) -> None:
        """The path's ending picks the format."""
        content = {".svg": self.svg, ".pdf": self.pdf}.get(path.suffix.lower(), self.png)()
        with write_atomically(path) as file:
            file.write(content)

    def _paint_on(self, painter: QPainter) -> None:
        with painter:
            painter.fillRect(QRect(QPoint(), self.size), colour(Ink.CARD))
            self.paint(painter)


def font_faces() -> str:
    """CSS that carries the product's font into a browser."""
    return "".join(
        f"@font-face{{font-family:'{FAMILY}';font-weight:{weight};src:url(data:font/otf;base64,"
        f"{base64.b64encode((ASSETS / 'fonts' / f'gbguiSans-{style}.otf').read_bytes()).decode()})}}"
        for style, weight in (("Regular", 400), ("Bold", 700))
    )


def card_drawing(card: Card, place: str = "") -> Drawing:
    """The title and the body, without the controls. A body that scrolls is drawn whole if it can be."""
    title = " · ".join(filter(None, (card.title.text(), place)))
    body = card.body
    if hasattr(body, "whole_drawing"):
        size, paint = body.whole_drawing(body.width())
    else:
        size, paint = body.size(), partial(_paint_body, body)
    top = scaled(33)

    def paint_card(painter: QPainter) -> None:
        painter.setFont(font(bold=True))
        painter.setPen(colour(Ink.TEXT))
        painter.drawText(QRect(14, 3, size.width(), scaled(30)), Qt.AlignmentFlag.AlignVCenter, title)
        painter.translate(3, top)
        paint(painter)

    return Drawing(title, size + QSize(6, top + 5), paint_card)


def _paint_body(body: QWidget, painter: QPainter) -> None:
    """Figures paint themselves as vectors. Whatever stands around them is rendered by Qt."""
    figures = [
        part for part in (body, *body.findChildren(QWidget)) if hasattr(part, "paint_on") and part.isVisible()
    ]
    if body not in figures:
        others = QRegion(body.rect())
        for figure in figures:
            others -= QRegion(QRect(figure.mapTo(body, QPoint()), figure.size()))
        if not others.isEmpty():
            painter.save()
            body.render(painter, others.boundingRect().topLeft(), others, QWidget.RenderFlag.DrawChildren)
            painter.restore()
    for figure in figures:
        painter.save()
        painter.translate(figure.mapTo(body, QPoint()))
        painter.setClipRect(figure.rect())
        figure.paint_on(painter)
        painter.restore()
