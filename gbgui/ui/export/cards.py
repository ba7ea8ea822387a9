"""A card, or a page of them, as a drawing: titles and bodies, without the controls."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QLinearGradient, QPainter, QRegion
from PySide6.QtWidgets import QAbstractScrollArea, QScrollBar, QWidget

from gbgui.ui.charts.tree.diagram import TreeDiagram
from gbgui.ui.export.images import Drawing
from gbgui.ui.export.options import Style
from gbgui.ui.export.relay import paint_widget
from gbgui.ui.plot.plot import Plot
from gbgui.ui.sheet.sheet import Sheet
from gbgui.ui.typeset.pseudocode import CodeAndWorking
from gbgui.ui.typeset.view import WorkingView
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.text_cache import elided
from gbgui.ui.widgets.theme import Ink, colour, font, look, pen, scaled, themed

_Whole = TreeDiagram | Sheet | CodeAndWorking | WorkingView
_Figure = Plot | _Whole
# The scales at which text is tried in a box that is too short for it.
_SHRINKING = 1.0, 0.9, 0.8, 0.7, 0.6, 0.5
_LEAST_LEGIBLE = 0.7


def card_drawing(card: Card, place: str = "", style: Style | None = None) -> Drawing:
    """A table, a tree or a working is drawn whole, even if that takes more than the size."""
    style = style or Style()
    title, body, zoom = " · ".join(filter(None, (card.title.text(), place))), card.body, style.zoom
    on_screen = look.dark
    around = QSize(6, scaled(33) + 5)
    size = style.size or body.size() + around
    room = (size / zoom - around).expandedTo(QSize(120, 60))
    paint_whole: Callable[[QPainter], None] | None = None
    if isinstance(body, _Whole):
        with _resized(body, room, on_screen):
            needed, paint_whole = body.whole_drawing(room.width())
        drawn = (needed + around) * zoom
        size = drawn.expandedTo(style.size) if style.size else drawn

    def paint(painter: QPainter) -> None:
        painter.scale(zoom, zoom)
        _paint_title(painter, QRect(14, 3, round(size.width() / zoom) - 20, scaled(30)), title)
        painter.translate(3, scaled(33))
        with _resized(body, room, on_screen):
            paint_whole(painter) if paint_whole else _paint_body(body, painter, _SHRINKING)

    return Drawing(title, size, paint, style.dark)


def paint_page(page: QWidget, painter: QPainter, lit: QWidget | None = None, shrinks: bool = True) -> None:
    """The cards where they stand, with a ring around the `lit` part. Long working `shrinks` to fit."""
    for card in page.findChildren(Card):
        if card.isVisible():
            painter.save()
            painter.translate(card.mapTo(page, QPoint()))
            card.paint_frame(painter)
            title = card.title.geometry()
            title.setRight(card.width() - 10)
            _paint_title(painter, title, card.title.text())
            painter.translate(card.body.mapTo(card, QPoint()))
            _paint_body(card.body, painter, _SHRINKING if shrinks else _SHRINKING[:1])
            painter.restore()
    # A control in a header is not drawn, so its card takes the ring.
    cards = [card for card in page.findChildren(Card) if lit and (card is lit or card.isAncestorOf(lit))]
    if lit and cards and lit.isVisible():
        part = lit if cards[0].body.isAncestorOf(lit) else cards[0]
        box = QRectF(QRect(part.mapTo(page, QPoint()), part.size())).adjusted(1.5, 1.5, -1.5, -1.5)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(Ink.LIT, 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 6, 6)


@contextmanager
def _resized(body: QWidget, size: QSize, dark: bool) -> Iterator[None]:
    """No event is handled meanwhile, so the screen never shows it."""
    with ExitStack() as undo:
        # A sheet is drawn at any size as it stands.
        if size != body.size() and not isinstance(body, Sheet):
            for part in (body, *body.findChildren(QWidget)):
                if isinstance(part, QScrollBar):
                    undo.callback(part.setValue, part.value())
            for part in (body, *body.findChildren(TreeDiagram)):
                if isinstance(part, TreeDiagram):
                    undo.callback(part.zoom_to, part.zoomed)
            undo.callback(_resize, body, body.size(), dark)
            _resize(body, size, dark)
        yield


def _resize(body: QWidget, size: QSize, dark: bool) -> None:
    """In the window's own theme, since plots redraw."""
    with themed(dark):
        body.resize(size)
        # Layouts and scroll bars would otherwise follow only with the next events.
        for part in (body, *body.findChildren(QWidget)):
            QCoreApplication.sendPostedEvents(part, QEvent.Type.LayoutRequest)
            if isinstance(part, QAbstractScrollArea):
                QCoreApplication.sendPostedEvents(part, QEvent.Type.MetaCall)


def _paint_title(painter: QPainter, box: QRect, text: str) -> None:
    painter.setFont(face := font(bold=True))
    painter.setPen(colour(Ink.TEXT))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, elided(text, face, box.width()))


def _paint_body(body: QWidget, painter: QPainter, scales: tuple[float, ...]) -> None:
    """Figures paint themselves. Whatever stands around them is rendered by Qt."""
    boxes = {figure: QRect(figure.mapTo(body, QPoint()), figure.size()) for figure in _figures(body)}
    others = QRegion(body.rect())
    for box in boxes.values():
        others -= QRegion(box)
    if not others.isEmpty():
        paint_widget(body, others, painter)
    for figure, box in boxes.items():
        painter.save()
        painter.translate(box.topLeft())
        painter.setClipRect(figure.rect())
        if isinstance(figure, Plot | TreeDiagram):
            figure.paint_on(painter)
        elif isinstance(figure, Sheet):
            _paint_sheet(figure, painter)
        else:
            _paint_working(figure, painter, scales)
        painter.restore()


def _figures(part: QWidget) -> Iterator[_Figure]:
    if isinstance(part, _Figure):
        yield part
        return
    for child in part.children():
        if isinstance(child, QWidget) and child.isVisible():
            yield from _figures(child)


def _paint_sheet(sheet: Sheet, painter: QPainter) -> None:
    """Every row if that is legible, and otherwise as many as there is room for."""
    needed, _ = sheet.whole_drawing(sheet.width())
    scale, for_all = min(sheet.width() / needed.width(), 1), sheet.height() / (needed.height() + 1)
    if for_all * painter.transform().m11() >= _LEAST_LEGIBLE:
        scale = min(scale, for_all)
    painter.scale(scale, scale)
    sheet.whole_drawing(int(sheet.width() / scale), int(sheet.height() / scale))[1](painter)


def _paint_working(view: CodeAndWorking | WorkingView, painter: QPainter, scales: tuple[float, ...]) -> None:
    """What does not fit at the least legible scale fades out, as on screen."""
    legible = [each for each in scales if each * painter.transform().m11() >= _LEAST_LEGIBLE]
    for scale in legible or scales[:1]:
        size, paint = view.whole_drawing(int(view.width() / scale))
        if fits := size.height() * scale <= view.height():
            break
    painter.save()
    painter.scale(scale, scale)
    paint(painter)
    painter.restore()
    if not fits:
        left = view.view.x() * scale if isinstance(view, CodeAndWorking) else 0
        strip = QRectF(view.rect()).adjusted(left, view.height() - 14, 0, 0)
        fade = QLinearGradient(QPointF(strip.topLeft()), QPointF(strip.bottomLeft()))
        fade.setStops([(0.0, colour(Ink.CARD, 0)), (1.0, colour(Ink.CARD))])
        painter.fillRect(strip, fade)
