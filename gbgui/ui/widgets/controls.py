"""Small widgets in the product's style. All of them show text as text, never as markup."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QMenu,
    QMessageBox,
    QSizePolicy,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gbgui.ui.widgets.theme import Ink, colour, scaled

DIALOG_MARGINS = (11, 11, 11, 11)


def tooltip(text: str) -> str:
    """Qt guesses at markup in a tooltip, so plain text has to be escaped and declared."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def menu_text(text: str) -> str:
    """Menus and buttons read a lone ampersand as a mnemonic."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    """Choose one of the style sheet's variants."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


def action(
    parent: QObject,
    text: str,
    slot: Callable[..., object],
    *keys: str | QKeySequence.StandardKey,
    name: str = "",
) -> QAction:
    """`name` is its object name. `slot` is passed `checked` if it takes an argument."""
    result = QAction(text, parent)
    result.setObjectName(name)
    # Or a Mac would move a command whose text starts with About or Options, say.
    result.setMenuRole(QAction.MenuRole.NoRole)
    bindings = [
        [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys
    ]
    result.setShortcuts(list({key.toString(): key for group in bindings for key in group}.values()))
    result.triggered.connect(slot)
    return result


class _Button(QToolButton):
    """Qt pads a tool button's text with spaces, which the crowded bars have no room for."""

    def sizeHint(self) -> QSize:
        size = super().sizeHint()
        return size if self.menu() or not self.icon().isNull() else size - QSize(4, 0)


def button(source: QAction | str, role: str = "", tip: str = "") -> QToolButton:
    """A text button. A click leaves the focus where it was, so that the stepping keys go on working."""
    result = _Button()
    if isinstance(source, str):
        result.setText(source)
        result.setToolTip(tooltip(tip))
    else:
        result.setDefaultAction(source)
    result.setProperty("role", role)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return result


def menu_button(text: str, menu: QMenu, role: str = "", tip: str = "") -> QToolButton:
    result = button(text, role, tip)
    result.setMenu(menu)
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return result


def row(*items: QWidget | int | None, spacing: int = 6, margins: Sequence[int] = (0, 0, 0, 0)) -> QHBoxLayout:
    """Widgets side by side. A number is a gap, and None a stretch."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        else:
            layout.addWidget(item)
    return layout


def stacked(
    *items: QWidget | QLayout, spacing: int = 6, margins: Sequence[int] = (0, 0, 0, 0), growing: object = None
) -> QVBoxLayout:
    """Widgets and layouts one above another. The `growing` one takes the height that is left over."""
    layout = QVBoxLayout()
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if isinstance(item, QLayout):
            layout.addLayout(item, item is growing)
        else:
            layout.addWidget(item, item is growing)
    return layout


def split(name: str, orientation: Qt.Orientation, parts: Sequence[tuple[int, QWidget]]) -> QSplitter:
    """Resizable parts, each with its share of the room. The name is the key of the remembered layout."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=7)
    splitter.setObjectName(name)
    for index, (_, part) in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(index, 1)
    # Sizes that add up to more than there is are taken as proportions.
    splitter.setSizes([share * 4000 // sum(share for share, _ in parts) for share, _ in parts])
    return splitter


def show_message(parent: QWidget | None, title: str, text: str, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    if details:
        box.setDetailedText(details)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


class Hint(QWidget):
    """One quiet line that shortens itself to the room there is. Changing it never disturbs the layout."""

    def __init__(
        self, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignRight, ground: Ink | None = None
    ) -> None:
        """Naming the `ground` that it stands on spares what lies beneath a repaint."""
        super().__init__()
        self._text, self._align, self._ink, self._ground = "", align, Ink.MUTED, ground
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, ground is not None)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return self._text

    def set_text(self, text: str, ink: Ink = Ink.MUTED) -> None:
        if (text, ink) != (self._text, self._ink):
            self._text, self._ink = text, ink
            self.setToolTip(tooltip(text))
            self.setAccessibleName(text)
            self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._ground:
                painter.fillRect(self.rect(), colour(self._ground))
            painter.setPen(colour(self._ink))
            text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._align | Qt.AlignmentFlag.AlignVCenter, text)


class Choice(QComboBox):
    """A drop-down of (text, value) pairs, as wide as its current text. `chosen` comes from the user alone."""

    chosen = Signal(object)

    def __init__(self, name: str, role: str = "", widest: int = 190) -> None:
        super().__init__()
        self._options: list[tuple[str, Any]] = []
        self._widest, self._padding = widest, 30 if role else 34
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setView(QListView(self))
        self.setMaxVisibleItems(24)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.activated.connect(self._announce)
        self.currentIndexChanged.connect(self.updateGeometry)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    @property
    def closed_text(self) -> str:
        """An automatic choice is shown as what it came to."""
        return self.currentText().removeprefix("Auto: ") if self.value == "auto" else self.currentText()

    def offer(self, options: Sequence[tuple[str, Any]], current: Any) -> None:
        """Selects `current`, or else the first option."""
        if list(options) != self._options:
            self._options = list(options)
            self.clear()
            self.addItems([text for text, _ in options])
        values = [value for _, value in options]
        self.setCurrentIndex(values.index(current) if current in values else 0)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.closed_text) + self._padding
        return QSize(min(width, scaled(self._widest)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(scaled(70), 1000))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 520))
        super().showPopup()

    def _announce(self) -> None:
        self.chosen.emit(self.value)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long text in mid-letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.closed_text, Qt.TextElideMode.ElideRight, self.width() - self._padding + 2
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class Tabs(QFrame):
    """A row of buttons of which one is down. Unlike in a QButtonGroup, Tab reaches each of them."""

    switched = Signal(int)

    def __init__(self, titles: Sequence[str], role: str = "quiet") -> None:
        super().__init__()
        self.index = 0
        self.buttons = [button(title, role) for title in titles]
        for tab in self.buttons:
            tab.setCheckable(True)
            tab.setChecked(tab is self.buttons[0])
            tab.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            tab.toggled.connect(self._keep_one_down)
            tab.clicked.connect(self._announce)
        self.setProperty("role", "tabs" if role == "tab" else "")
        self.setLayout(row(*self.buttons, spacing=0, margins=[2 if role == "tab" else 0] * 4))

    def _keep_one_down(self, down: bool) -> None:
        if down:
            self.index = [tab is self.sender() for tab in self.buttons].index(True)
        for index, tab in enumerate(self.buttons):
            tab.setChecked(index == self.index)

    def _announce(self) -> None:
        self.switched.emit(self.index)
