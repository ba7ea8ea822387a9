"""A drawing written as PNG, SVG or PDF."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gbgui.formats.atomic import write_atomically
from gbgui.formats.markup import without_controls
from gbgui.resources import ASSETS
from gbgui.ui.widgets.theme import FAMILY, Ink, colour, themed

_PNG_SCALE = 2


@dataclass(frozen=True)
class Drawing:
    """Something that can be painted, from the origin, on any device."""

    title: str
    size: QSize
    paint: Callable[[QPainter], None]
    dark: bool = False

    def image(self, scale: int = _PNG_SCALE) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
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
        return pdf_of(self.title, self.size, [self])

    def save(self, path: Path) -> None:
        """The path's ending picks the format."""
        content = {".svg": self.svg, ".pdf": self.pdf}.get(path.suffix.lower(), self.png)()
        with write_atomically(path) as file:
            file.write(content)

    def paint_with_ground(self, painter: QPainter) -> None:
        with themed(self.dark):
            painter.save()
            painter.fillRect(QRect(QPoint(), self.size), colour(Ink.CARD))
            self.paint(painter)
            painter.restore()

    def _paint_on(self, painter: QPainter) -> None:
        with painter:
            self.paint_with_ground(painter)


def pdf_of(title: str, size: QSize, pages: Iterable[Drawing]) -> bytes:
    """Each page is painted before the next is asked for."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setResolution(96)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(size) * 72 / 96, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for place, page in enumerate(pages):
            if place:
                writer.newPage()
            page.paint_with_ground(painter)
    return bytes(buffer.data().data())


def font_faces() -> str:
    """CSS that carries the product's font into a browser."""
    return "".join(
        f"@font-face{{font-family:'{FAMILY}';font-weight:{weight};src:url(data:font/otf;base64,"
        f"{base64.b64encode((ASSETS / 'fonts' / f'gbguiSans-{style}.otf').read_bytes()).decode()})}}"
        for style, weight in (("Regular", 400), ("Bold", 700))
    )
