"""The titled, rounded frame around every panel."""

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLabel, QStackedLayout, QWidget

from gbgui.ui.widgets.controls import Hint, label, row, stacked, tooltip
from gbgui.ui.widgets.theme import Ink, colour, font, scaled


def paint_badge(painter: QPainter, box: QRectF, number: int, ink: Ink) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink))
    painter.drawEllipse(box)
    painter.setPen(colour(Ink.CARD))
    painter.setFont(font(11, bold=True))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))


class _Title(QLabel):
    """Gives way to the controls when the card is narrow."""

    def __init__(self, text: str) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.short = ""
        self.setProperty("role", "title")

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), scaled(44)), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.text() if self.width() >= self.sizeHint().width() else self.short or self.text()
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() + 1)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Card(QWidget):
    """A title, a hint and controls above a body. A message can stand in for the body."""

    title_double_clicked = Signal()
    menu_requested = Signal(QPoint)

    shows_a_stage = False
    """If so, the name of its picture says which."""
    applies = True
    """False while it is hidden because the run has no use for it."""

    def __init__(self, title: str, number: int | None = None) -> None:
        super().__init__()
        self._number, self.lit = number, False
        self.setAccessibleName(title)
        self.title, self.hint = _Title(title), Hint(ground=Ink.CARD)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setContentsMargins(24, 0, 24, 12)
        self._controls = QWidget()
        self._control_row = row(spacing=4)
        self._controls.setLayout(self._control_row)
        self._header = row(self.title, self.hint, self._controls, spacing=4)
        self._body = QStackedLayout()
        self._from_the_top = stacked(
            self._header, self._body, spacing=0, margins=(3, 3, 3, 5), growing=self._body
        )
        self.setLayout(self._from_the_top)
        # A stack shows its first widget at once, which without a parent would flash as a window.
        self._body.addWidget(self.message)
        self._fit_header()

    @property
    def body(self) -> QWidget:
        return self._body.currentWidget() or self.message

    def define(self, symbols: str) -> None:
        self.title.setToolTip(
            tooltip(f"{symbols}\n\nDouble-click to fill the window. Right-click to export.")
        )

    def add_controls(self, *controls: QWidget) -> None:
        for control in controls:
            self._control_row.addWidget(control)

    def add_second_row(self, controls: QWidget) -> None:
        """For controls that the header has no room for."""
        self._from_the_top.insertWidget(1, controls)

    def show_controls(self, shown: bool) -> None:
        self._controls.setVisible(shown)

    def add_bodies(self, *bodies: QWidget) -> None:
        """The first is shown."""
        for body in bodies:
            self._body.addWidget(body)
        self.show_body(bodies[0])

    def show_body(self, body: QWidget) -> None:
        self._body.setCurrentWidget(body)

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self.show_body(self.message)

    def set_lit(self, lit: bool) -> None:
        if lit != self.lit:
            self.lit = lit
            self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(180, 70)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fit_header()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().y() <= self._header.geometry().bottom():
            self.title_double_clicked.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_frame(painter)

    def paint_frame(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width = 1.6 if self.lit else 1.0
        painter.setPen(QPen(colour(Ink.ACCENT if self.lit else Ink.BORDER), width))
        painter.setBrush(colour(Ink.CARD))
        painter.drawRoundedRect(
            QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2), 7, 7
        )
        if self._number is not None:
            size = scaled(18)
            box = QRectF(12, self.title.geometry().center().y() + 1 - size / 2, size, size)
            paint_badge(painter, box, self._number, Ink.ACCENT if self.lit else Ink.FAINT)

    def _fit_header(self) -> None:
        self.title.setMinimumHeight(scaled(30))
        self._header.setContentsMargins(10 if self._number is None else 16 + scaled(18), 0, 8, 0)
