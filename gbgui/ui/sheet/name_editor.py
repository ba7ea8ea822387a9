"""A box over a heading, in which to rename a column or a row."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from gbgui.ui.widgets.theme import scaled


class NameEditor(QLineEdit):
    def __init__(self, sheet: QWidget) -> None:
        super().__init__(sheet)
        self._sheet = sheet
        self._rename: Callable[[str], object] | None = None
        self.setAccessibleName("New name")
        self.editingFinished.connect(self._finish)
        self.hide()

    def open(self, header: QHeaderView, section: int, name: str, rename: Callable[[str], object]) -> None:
        start, size = header.sectionViewportPosition(section), header.sectionSize(section)
        across = header.orientation() is Qt.Orientation.Horizontal
        box = QRect(start, 0, size, header.height()) if across else QRect(0, start, header.width(), size)
        box.setWidth(max(box.width(), scaled(130)))
        self._rename = rename
        self.setGeometry(box.translated(header.mapTo(self._sheet, QPoint())))
        self.setText(name)
        self.selectAll()
        self.show()
        self.raise_()
        self.setFocus()

    def abandon(self) -> None:
        self._rename = None
        if self.hasFocus():
            self._sheet.setFocus()
        self.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._finish()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.abandon()
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        rename = self._rename
        self.abandon()
        if rename and self.isModified():
            rename(self.text())
