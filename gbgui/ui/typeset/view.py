"""Worked steps, typeset to fit the width. Derivations unfold on request."""

import re
from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QFont, QHelpEvent, QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolButton, QToolTip, QWidget

from gbgui.lessons.render import as_text
from gbgui.lessons.rounding import DEFAULT_DIGITS
from gbgui.lessons.steps import Command, Fold, Working
from gbgui.ui.typeset.formulas import finish_loading, is_loaded, start_loading
from gbgui.ui.typeset.layout import Flow, Formula, Words, lay_out
from gbgui.ui.typeset.paint import paint_lines
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.symbols import SYMBOLS, defined
from gbgui.ui.widgets.theme import Ink, colour, font

_LEFT, _RIGHT, _TOP, _BOTTOM = 11, 14, 3, 6
_SYMBOL = re.compile("γ[*ⱼ₀-₉]|R[ⱼ₀-₉]|[a-z]{3,}|.")


class WorkingView(QAbstractScrollArea):
    commanded = Signal(str)
    """A link was followed."""

    def __init__(self, text_size: int = 13, packed: bool = False) -> None:
        super().__init__()
        self.working: Working | None = None
        self.sheet: Flow | None = None
        self.digits = DEFAULT_DIGITS
        self._text_size, self._packed, self._was_shown = text_size, packed, False
        self._unfolded: set[str] = set()
        self._offers: list[tuple[QRect, Fold | Command]] = []
        self._buttons: list[QToolButton] = []
        self._waiting = QTimer(self, interval=15)
        self._waiting.timeout.connect(self._await_typesetter)
        # A thread that outlived the window could collect its objects, which Qt does not survive.
        self.destroyed.connect(finish_loading)
        self.setAccessibleName("Working")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(12)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def offers(self) -> list[QToolButton]:
        """A button for each fold and link on show."""
        return self._buttons[: len(self._offers)]

    def text(self) -> str:
        return as_text(self.working, self.digits) if self.working else ""

    def show_working(self, working: Working | None, from_the_top: bool = False) -> None:
        self.working = working
        if from_the_top:
            self.verticalScrollBar().setValue(0)
        self._lay_out()

    def set_digits(self, digits: int) -> None:
        if digits != self.digits:
            self.digits = digits
            self._lay_out()

    def paint_on(self, painter: QPainter) -> None:
        area, bar = self.viewport().rect(), self.verticalScrollBar()
        painter.fillRect(area, colour(Ink.CARD))
        if self.sheet is None:
            return
        top = bar.value() - _TOP
        painter.save()
        painter.translate(_LEFT, -top)
        in_view = (line for line in self.sheet.lines if line.bottom > top and line.top < top + area.height())
        paint_lines(painter, self.sheet, in_view)
        painter.restore()
        if bar.value() < bar.maximum():
            # A line that the edge cuts through fades out, which also says that there is more.
            strip = area.adjusted(0, area.height() - 10, 0, 0)
            fade = QLinearGradient(QPointF(strip.topLeft()), QPointF(strip.bottomLeft()))
            fade.setStops([(0.0, colour(Ink.CARD, 0)), (1.0, colour(Ink.CARD))])
            painter.fillRect(strip, fade)

    def whole_drawing(self, width: int) -> tuple[QSize, Callable[[QPainter], None]]:
        """Every line, however far it is scrolled, with the folds as they are."""
        start_loading()
        finish_loading()
        steps = self.working.steps if self.working else ()
        sheet = lay_out(steps, _room_in(width), self._font, self.digits, self._unfolded, self._packed)

        def paint(painter: QPainter) -> None:
            painter.save()
            painter.translate(_LEFT, _TOP)
            paint_lines(painter, sheet)
            painter.restore()

        return QSize(width, round(sheet.height) + _TOP + _BOTTOM), paint

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.paint_on(painter)
        # New symbols are slow to set, so a page's first paint does not wait for them.
        self._was_shown = True
        if self.working and self.sheet is None and not self._waiting.isActive():
            self._waiting.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.sheet is None or self.sheet.width != self._room or self.sheet.font != self._font:
            self._lay_out()
        else:
            self._fit_scroll_bar()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._place_buttons()
        self.viewport().update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.StyleChange:
            self._lay_out()
        elif event.type() == QEvent.Type.FocusIn:
            self.setAccessibleDescription(self.text())
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.meaning_at(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def meaning_at(self, at: QPointF) -> str:
        """The definitions of the symbols under a point."""
        if self.sheet is None:
            return ""
        x, y, em = at.x() - _LEFT, at.y() - _TOP + self.verticalScrollBar().value(), self.sheet.em
        words = "".join(
            text
            for line in self.sheet.lines
            if line.top <= y <= line.bottom
            for start, item in line.items
            if isinstance(item, Formula)
            for left, right, text in item.box.symbols
            if left <= (x - start) / em <= right
        )
        names = (re.sub("[₀-₉]", "ⱼ", name) for name in _SYMBOL.findall(words))
        return defined(*dict.fromkeys(name for name in names if name in SYMBOLS))

    @property
    def _room(self) -> int:
        """The same with a scroll bar as without, so that its coming and going never moves the text."""
        return _room_in(self.width())

    @property
    def _font(self) -> QFont:
        """Larger when the working fills a window, to be read from the back of a room."""
        fills = self.width() > (600 if self._packed else 1100) and self.height() > 450
        return font(self._text_size * (1.5 if fills else 1))

    def _await_typesetter(self) -> None:
        """It loads in the background once the window is up, and so delays neither the launch nor a key."""
        start_loading()
        if is_loaded():
            self._waiting.stop()
            self._lay_out()

    def _lay_out(self) -> None:
        self.sheet, self._offers = None, []
        if self.working and self._was_shown and is_loaded():
            face = self._font
            self.sheet = lay_out(
                self.working.steps, self._room, face, self.digits, self._unfolded, self._packed
            )
            reach = face.pixelSize()
            self._offers = [
                (
                    QRect(round(x) - 3, round(line.baseline) - reach - 1, round(item.width) + 7, reach + 7),
                    item.offer,
                )
                for line in self.sheet.lines
                for x, item in line.items
                if isinstance(item, Words) and item.offer
            ]
        self._fit_scroll_bar()
        self._place_buttons()
        self.viewport().update()

    def _fit_scroll_bar(self) -> None:
        needed = round(self.sheet.height) + _TOP + _BOTTOM if self.sheet else 0
        self.verticalScrollBar().setRange(0, max(needed - self.viewport().height(), 0))
        self.verticalScrollBar().setPageStep(self.viewport().height())

    def _place_buttons(self) -> None:
        """The sheet draws their words. The buttons add the click, the focus and a name."""
        while len(self._buttons) < len(self._offers):
            self._buttons.append(_LinkButton(self))
        for place, button in enumerate(self._buttons):
            button.setVisible(place < len(self._offers))
        for button, (box, offer) in zip(self._buttons, self._offers, strict=False):
            button.setGeometry(box.translated(_LEFT, _TOP - self.verticalScrollBar().value()))
            button.setAccessibleName(offer.title if isinstance(offer, Fold) else offer.text)

    def follow(self, button: QToolButton) -> None:
        place = self._buttons.index(button)
        offer = self._offers[place][1]
        if isinstance(offer, Command):
            self.commanded.emit(offer.command)
            return
        self._unfolded ^= {offer.title}
        self._lay_out()
        if offer.title in self._unfolded:
            self.verticalScrollBar().setValue(self._offers[place][0].top())

    def reveal(self, button: QToolButton) -> None:
        if not self.viewport().rect().contains(button.geometry()):
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + button.y())


def _room_in(width: int) -> int:
    return max(width - _LEFT - _RIGHT, 120)


class _LinkButton(QToolButton):
    def __init__(self, view: WorkingView) -> None:
        super().__init__(view.viewport())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._follow)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setPen(colour(Ink.ACCENT))
                painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 3, 3)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._view.reveal(self)

    @property
    def _view(self) -> WorkingView:
        return cast(WorkingView, cast(QWidget, self.parent()).parent())

    def _follow(self) -> None:
        self._view.follow(self)
