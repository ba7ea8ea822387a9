"""The window's size and its panels' shares, kept between launches."""

from PySide6.QtCore import QByteArray, QObject, QSettings
from PySide6.QtWidgets import QSplitter, QWidget


class Layouts(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._splitters: dict[str, tuple[QSplitter, QByteArray]] = {}

    def restore_window(self) -> None:
        saved = QSettings().value("layout/window")
        if not (isinstance(saved, QByteArray) and self._window.restoreGeometry(saved)):
            room = self._window.screen().availableSize()
            self._window.resize(min(1440, room.width()), min(900, room.height()))

    def adopt(self, title: str, page: QWidget) -> None:
        for number, splitter in enumerate(page.findChildren(QSplitter)):
            key = f"layout/{title}/{splitter.objectName() or number}"
            self._splitters[key] = splitter, splitter.saveState()
            if isinstance(saved := QSettings().value(key), QByteArray):
                splitter.restoreState(saved)

    def reset(self) -> None:
        for splitter, original in self._splitters.values():
            splitter.restoreState(original)

    def save(self) -> None:
        settings = QSettings()
        settings.setValue("layout/window", self._window.saveGeometry())
        for key, (splitter, _) in self._splitters.items():
            settings.setValue(key, splitter.saveState())
