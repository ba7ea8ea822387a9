"""The window's size and its panels' shares, kept between launches."""

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, QSize
from PySide6.QtWidgets import QSplitter, QWidget

_COMFORTABLE = QSize(1440, 900)
# The most of the screen that a window takes unless it is maximised. The rest is for its frame.
_SCREEN_SHARE = 0.9


class SavedLayout(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._splitters: dict[str, tuple[QSplitter, QByteArray]] = {}

    def show_window(self) -> None:
        """As it was left. The first is of a comfortable size, or maximised on a small screen."""
        window, saved = self._window, QSettings().value("layout/window")
        window.installEventFilter(self)
        if isinstance(saved, QByteArray) and window.restoreGeometry(saved):
            window.show()
            return
        size = _COMFORTABLE.boundedTo(window.screen().availableSize() * _SCREEN_SHARE)
        window.resize(size)
        if size == _COMFORTABLE:
            window.show()
        else:
            window.showMaximized()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt can only guess at the frame until the desktop has drawn it.
        if event.type() == QEvent.Type.WindowActivate:
            self._window.removeEventFilter(self)
            self._bring_onto_the_screen()
        return False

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

    def _bring_onto_the_screen(self) -> None:
        window = self._window
        frame, room = window.frameGeometry(), window.screen().availableGeometry()
        if window.isMaximized() or window.isFullScreen() or room.contains(frame):
            return
        size = frame.size().boundedTo(room.size())
        window.resize(window.size() - frame.size() + size)
        window.move(
            max(room.left(), min(frame.left(), room.right() + 1 - size.width())),
            max(room.top(), min(frame.top(), room.bottom() + 1 - size.height())),
        )
